//! The form for a fit: what it aims for, which signals go together, and over which stretches.

use super::form::{FIELD_WIDTH, field};
use crate::editor::{Command, FitRequest, PathPurpose, Variant, VariantCommand, VariantSource, Workspace};
use crate::gui::icons::Icon;
use crate::gui::request::{Cx, Request};
use crate::gui::theme::{self, ROW};
use crate::gui::widgets::{self, Columns};
use crate::record::{Run, SignalOf, SignalPair};
use crate::study::fit::{Matching, Shift, WHOLE_SEC, parse_seconds};
use crate::study::{Setup, Vary};
use eframe::egui::{Align, Id, Sense, Ui, vec2};

const LABEL_WIDTH: f32 = 72.0;
/// How many of the values that were last changed by hand are varied, where the mechanic suggests none.
const LAST_TUNED_COUNT: usize = 3;

#[derive(Default)]
pub(super) struct FitForm {
    pub varies: Vec<Vary>,
    /// The slot of the variant that it aims for. Without one, it is the newest that is a finished run.
    slot: Option<usize>,
    /// The stretches that the user has chosen, of the scene and of the reference.
    stretches_sec: [Option<[f64; 2]>; 2],
    /// Whether the reference stays at the shift that it has, if the user has said.
    keeps_shift: Option<bool>,
    /// The names that were last suggested for `varies`. Until the user changes those, they follow the pairs.
    suggested: Vec<String>,
}

/// A row that starts with a label. Returns the room after it.
fn labelled(ui: &mut Ui, label: &str) -> Columns {
    let mut columns = Columns::of(&widgets::row(ui, ROW + 2.0, Sense::hover(), false, String::new));
    widgets::text(ui, columns.left(LABEL_WIDTH), Align::Min, label, theme::BODY, theme::of(ui).text);
    columns
}

fn references(workspace: &Workspace) -> impl DoubleEndedIterator<Item = &Variant> {
    workspace.document.variants.iter().filter(|variant| !variant.is_replayed())
}

fn is_drawn(variant: &Variant) -> bool {
    variant.drawn_run().is_some()
}

impl FitForm {
    fn reference<'a>(&self, workspace: &'a Workspace) -> Option<&'a Variant> {
        references(workspace)
            .find(|variant| Some(variant.slot) == self.slot)
            .or(references(workspace).next_back())
    }

    /// Aims for a variant, or for the newest, with nothing left of what was chosen for another.
    fn aim_at(&mut self, slot: Option<usize>) {
        self.slot = slot;
        self.stretches_sec = [None; 2];
        self.keeps_shift = None;
    }

    /// Aims for a stretch of the recording or the log that is open, which has just been laid over the scene.
    pub fn aim_at_laid_over(&mut self, workspace: &Workspace, stretch_sec: [f64; 2]) {
        let name = workspace.playback.recording_path().and_then(|path| path.file_name()?.to_str());
        self.aim_at(
            references(workspace).rfind(|variant| Some(&*variant.name) == name).map(|variant| variant.slot),
        );
        self.stretches_sec[1] = Some(stretch_sec);
    }

    pub fn aim_at_drawing(&mut self, workspace: &Workspace) {
        self.aim_at(references(workspace).find(|variant| is_drawn(variant)).map(|variant| variant.slot));
    }

    fn matching(&self, workspace: &Workspace) -> Option<Matching> {
        let variant = self.reference(workspace)?;
        let usual = variant.matching(workspace.playback.run())?;
        // A curve is wanted where it was drawn.
        let keeps_shift = self.keeps_shift.unwrap_or(is_drawn(variant));
        Some(Matching {
            scene_sec: self.stretches_sec[0].unwrap_or(usual.scene_sec),
            reference_sec: self.stretches_sec[1].unwrap_or(WHOLE_SEC),
            shift: if keeps_shift { Shift::Sec(variant.placement.shift_sec) } else { Shift::Unknown },
            ..usual
        })
    }

    /// The fit that it describes, if it has all that one needs.
    pub fn request(&self, workspace: &Workspace) -> Option<FitRequest> {
        let VariantSource::Run(reference) = self.reference(workspace)?.source.clone() else { return None };
        let matching = self.matching(workspace).filter(|matching| !matching.pairs.is_empty())?;
        (!self.varies.is_empty()).then(|| FitRequest { varies: self.varies.clone(), reference, matching })
    }

    /// Varies the values that shape the paired signals, unless the user has chosen others.
    pub fn suggest_values(&mut self, workspace: &Workspace, setup: &Setup) {
        if !self.varies.iter().map(|vary| vary.knob.name()).eq(&self.suggested) {
            return;
        }
        let pairs = self.matching(workspace).map(|matching| matching.pairs).unwrap_or_default();
        let groups = setup.scene.actor.mechanic().map_or(&[][..], |mechanic| mechanic.first_fit);
        let paired =
            groups.iter().filter(|(signals, _)| pairs.iter().any(|pair| signals.contains(&&*pair.ours)));
        let mut names: Vec<String> = Vec::new();
        for name in paired.flat_map(|(_, cvars)| *cvars) {
            if names.iter().all(|other| other != name) {
                names.push((*name).into());
            }
        }
        if names.is_empty() && !pairs.is_empty() {
            names = super::solving::last_tuned(workspace, LAST_TUNED_COUNT);
        }
        if names != self.suggested {
            self.varies = names.iter().filter_map(|name| Vary::parse(name, setup).ok()).collect();
            self.suggested = self.varies.iter().map(|vary| vary.knob.name().into()).collect();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.show_reference(ui, cx);
        let workspace = cx.workspace;
        let Some((variant, matching)) = self.reference(workspace).zip(self.matching(workspace)) else {
            return;
        };
        let Some(reference) = variant.kept_run() else { return };
        let mut pairs = matching.pairs.clone();
        let shown = workspace.playback.run();
        pairs.retain_mut(|pair| show_pair(ui, cx, pair, reference));
        if pairs != matching.pairs {
            cx.ask(Command::Variant(VariantCommand::Pair(variant.slot, pairs)));
        }
        if matching.pairs.is_empty() {
            widgets::hint(
                ui,
                "None of its signals has the name of one of the scene's. Choose one under Pair.",
            );
        }
        let selected = cx.selected_sec();
        let scene = show_stretch(ui, cx, "Scene", matching.scene_sec, shown.duration_sec(), selected);
        self.stretches_sec[0] = scene.or(self.stretches_sec[0]);
        if !is_drawn(variant) {
            let own =
                show_stretch(ui, cx, "Reference", matching.reference_sec, reference.duration_sec(), None);
            self.stretches_sec[1] = own.or(self.stretches_sec[1]);
        }
        let mut is_found = matching.shift == Shift::Unknown;
        let place = labelled(ui, "Shift").0;
        let tick = widgets::cell(ui, place, Id::unique("fit's shift"))
            .checkbox(&mut is_found, "Find the shift in time too");
        if tick.on_hover_text("Without this, it stays where it lies in the plots").changed() {
            self.keeps_shift = Some(!is_found);
        }
    }

    fn show_reference(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let workspace = cx.workspace;
        let label = |variant: &Variant| format!("{} {}", variant.letter(), variant.name);
        let shown = self.reference(workspace).map_or("Choose a reference".into(), label);
        let menu = |ui: &mut Ui| {
            for variant in references(workspace) {
                if ui.selectable_label(label(variant) == shown, label(variant)).clicked() {
                    self.aim_at(Some(variant.slot));
                }
            }
            let mut offer = |ui: &mut Ui, label: &str, request: Request| {
                if ui.selectable_label(false, label).clicked() {
                    self.aim_at(None);
                    cx.ask(request);
                }
            };
            offer(ui, "A log or a recording…", Command::AskPath(PathPurpose::Variant).into());
            offer(ui, "A curve that you draw…", crate::gui::action::Action::DrawCurve.into());
            if workspace.playback.run().catalog.signals.iter().any(|signal| signal.name.starts_with("height"))
            {
                ui.weak("The jump of a preset");
                for name in crate::preset::shipped::names().filter(|name| name.starts_with("jump-")) {
                    offer(ui, name, Command::Variant(VariantCommand::AddJump(name.into())).into());
                }
            }
        };
        let place = labelled(ui, "Fit to").0;
        widgets::dropdown(
            &mut widgets::cell(ui, place, Id::unique("fit's reference")),
            "Fit to",
            &shown,
            menu,
        )
        .on_hover_text("The reference: a log, a recording, a jump preset, or a curve that you draw");
    }

    /// Offers to pair another of the scene's signals, with the reference's that is most like it by name.
    pub fn show_pairing(&self, ui: &mut Ui, cx: &mut Cx) {
        let workspace = cx.workspace;
        let Some((variant, Matching { mut pairs, .. })) =
            self.reference(workspace).zip(self.matching(workspace))
        else {
            return;
        };
        let shown = workspace.playback.run();
        let unpaired =
            shown.each_signal().filter(|own| pairs.iter().all(|pair| pair.ours != own.signal.name));
        let names = ("Pair a signal", "Compare another of the scene's signals with one of the reference's");
        let picked = widgets::choose(ui, names, "Pair", unpaired.map(|own| (&own.signal.name, own)));
        let Some((ours, reference)) = picked.zip(variant.kept_run()) else { return };
        let unlikeness = |theirs: &SignalOf| {
            (theirs.range().is_none_or(|range| range == 0.0), theirs.signal.unit != ours.signal.unit)
        };
        let by_unit = || Some(SignalPair::new(ours, reference.each_signal().min_by_key(unlikeness)?));
        pairs.extend(SignalPair::find(ours, reference).or_else(by_unit));
        cx.ask(Command::Variant(VariantCommand::Pair(variant.slot, pairs)));
    }
}

/// Shows one pair of signals. Returns false if the user removed it.
fn show_pair(ui: &mut Ui, cx: &mut Cx, pair: &mut SignalPair, reference: &Run) -> bool {
    let ours = pair.ours.clone();
    let palette = theme::of(ui);
    let mut columns =
        Columns::of(&widgets::row(ui, ROW + 2.0, Sense::hover(), false, || format!("{ours} in the fit")));
    let cell = &mut widgets::cell(ui, columns.right(ROW - 2.0), Id::unique(("leave out pair", &ours)));
    let remove = widgets::icon_button(cell, Icon::Close, &format!("Leave out {ours}"), false);
    let help = "What its values are multiplied by: 100 from metres to centimetres, or -1 to turn its sign";
    let shown = crate::text::rounded(pair.factor, 4);
    let typed =
        field(ui, &mut Columns(columns.right(46.0)), 46.0, &format!("Factor for {ours}"), help, &shown);
    match typed.map(|text| SignalPair::parse_factor(&text)) {
        Some(Ok(factor)) => pair.factor = factor,
        Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
        None => {}
    }
    widgets::text(ui, columns.right(14.0), Align::Center, "×", theme::BODY, palette.weak);
    widgets::name(ui, columns.left(0.42 * columns.0.width()), &ours, palette.strong);
    widgets::text(ui, columns.left(14.0), Align::Center, "=", theme::BODY, palette.weak);
    let cell = &mut widgets::cell(ui, columns.0, Id::unique(("their signal", &ours)));
    let names =
        (&*format!("Reference's signal for {ours}"), "The signal of the reference that stands for it");
    let choices = reference.each_signal().map(|theirs| (&theirs.signal.name, theirs));
    let our_signal = cx.workspace.playback.run().each_signal().find(|own| own.signal.name == ours);
    if let Some((our_signal, theirs)) = our_signal.zip(widgets::choose(cell, names, &pair.theirs, choices)) {
        *pair = SignalPair::new(our_signal, theirs);
    }
    !remove.on_hover_text("Leave it out").clicked()
}

/// Shows a stretch of a run of some length, and offers the `selected` one. Returns a new one if the user has given it.
fn show_stretch(
    ui: &mut Ui,
    cx: &mut Cx,
    owner: &str,
    stretch_sec: [f64; 2],
    length_sec: f64,
    selected_sec: Option<[f64; 2]>,
) -> Option<[f64; 2]> {
    let weak = theme::of(ui).weak;
    let mut columns = labelled(ui, owner);
    let mut chosen = None;
    for (end, (name, after)) in [("from", "to"), ("to", "s")].into_iter().enumerate() {
        let shown = crate::text::rounded(stretch_sec[end].min(length_sec), 3);
        let typed = field(
            ui,
            &mut columns,
            FIELD_WIDTH,
            &format!("{owner} {name}"),
            "Only this stretch is compared",
            &shown,
        );
        match typed.map(|text| parse_seconds(&text)) {
            Some(Ok(time_sec)) => chosen.get_or_insert(stretch_sec)[end] = time_sec,
            Some(Err(cause)) => cx.ask(Request::Refuse(cause)),
            None => {}
        }
        widgets::text(
            ui,
            columns.left(18.0).translate(vec2(2.0, 0.0)),
            Align::Min,
            after,
            theme::SMALL,
            weak,
        );
    }
    if let Some(selected_sec) = selected_sec.filter(|selected| *selected != stretch_sec) {
        let button = widgets::cell(ui, columns.0, Id::unique(("use selection", owner))).button("Selection");
        if button.on_hover_text("Compare the stretch that is selected on the timeline").clicked() {
            chosen = Some(selected_sec);
        }
    }
    chosen
}
