//! Where each panel goes: what the user changes on the left, what comes of it on the right.

use super::action::Action;
use super::focus::{Focus, InputTab, Pane, ReasonTab, ResultTab};
use super::panels::console::Console;
use super::panels::cvars::CVarPanel;
use super::panels::dialogs::Dialogs;
use super::panels::events::EventLog;
use super::panels::game::{self, GamePanel};
use super::panels::inspector::Inspector;
use super::panels::metrics::MetricsPanel;
use super::panels::palette::CommandPalette;
use super::panels::remarks::Remark;
use super::panels::scene::ScenePanel;
use super::panels::source::SourceView;
use super::panels::study::StudyPanel;
use super::panels::top_bar::TopBar;
use super::panels::why::KnownParting;
use super::panels::{compare, crash_bar, grid, help, queries, recorded_values, start_bar};
use super::remembered::Remembered;
use super::request::Cx;
use super::theme;
use super::timeline::Timeline;
use super::viewport::Viewport;
use super::widgets::tight;
use crate::crash::Crash;
use eframe::egui::{CentralPanel, Frame, Panel, Ui};

/// With less room than these two together, the Source view takes the viewport's place.
const LEAST_SOURCE_WIDTH: f32 = 520.0;
const LEAST_VIEWPORT_WIDTH: f32 = 380.0;

/// Each panel's own state.
pub(super) struct Panels {
    pub top_bar: TopBar,
    pub cvars: CVarPanel,
    pub scene: ScenePanel,
    pub study: StudyPanel,
    pub game: GamePanel,
    pub metrics: MetricsPanel,
    pub events: EventLog,
    /// For the Compare tab.
    parting: KnownParting,
    pub viewport: Viewport,
    pub timeline: Timeline,
    pub console: Console,
    pub palette: CommandPalette,
    pub source: SourceView,
    pub inspector: Inspector,
    pub dialogs: Dialogs,
    pub remark: Option<Remark>,
    pub shows_help: bool,
    pub shows_start_bar: bool,
    /// How the last editor crashed, until the user has closed the news.
    pub crash: Option<Crash>,
    /// Whether a text field had the keyboard in the last frame, and so has the use of Escape.
    pub was_typing: bool,
}

impl Panels {
    pub fn new(
        creation: &eframe::CreationContext,
        stored: &Remembered,
        library: &crate::mechanics::Library,
        has_file_dialogs: bool,
    ) -> Self {
        Self {
            top_bar: TopBar::new(library),
            cvars: CVarPanel::default(),
            scene: ScenePanel::default(),
            study: StudyPanel::default(),
            game: GamePanel::new(stored.addresses.clone()),
            metrics: MetricsPanel::default(),
            events: EventLog::default(),
            parting: KnownParting::default(),
            viewport: Viewport::new(
                &creation.egui_ctx,
                creation.wgpu_render_state.as_ref(),
                stored.layers.clone(),
            ),
            timeline: Timeline::new(stored.lanes.clone(), stored.arrangement.clone()),
            console: Console::new(stored.console_history.clone()),
            palette: CommandPalette::default(),
            dialogs: Dialogs::new(has_file_dialogs),
            source: SourceView::default(),
            inspector: Inspector::default(),
            remark: None,
            shows_help: false,
            shows_start_bar: false,
            crash: None,
            was_typing: false,
        }
    }

    pub fn is_modal(&self) -> bool {
        self.palette.is_open() || self.shows_help || self.remark.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, frame_sec: f64) {
        let frame = Frame::new().fill(theme::of(ui).panel);
        let size = ui.available_size();
        let bar = |panel: Panel| panel.frame(frame).resizable(false).exact_size(theme::BAR);
        let side = |panel: Panel, least: f32, width| {
            panel.frame(frame).default_size(width).size_range(least..=(size.x * 0.38).max(least))
        };
        let lower = |id, height: f32| {
            let heights = 110.0..=(size.y - 220.0).max(110.0);
            Panel::bottom(id).frame(frame).resizable(true).default_size(height).size_range(heights)
        };
        // The panels would give away which side of a blind trial is on.
        let (focus, is_blind) = (cx.focus, cx.workspace.playback.sides.is_blind());
        let shows = |pane| focus.shows(pane) && !is_blind;
        let extra_width = ((size.x - 1280.0) * 0.08).clamp(0.0, 80.0);

        bar(Panel::top("top bar")).show(ui, |ui| self.top_bar.show(ui, cx));
        let sunken = frame.fill(theme::of(ui).sunken);
        let offer = |id| bar(Panel::top(id)).frame(sunken);
        if let Some(crash) = &self.crash
            && !offer("crash bar").show(ui, |ui| crash_bar::show(ui, crash)).inner
        {
            self.crash = None;
        }
        if self.shows_start_bar {
            self.shows_start_bar =
                offer("start bar").show(ui, |ui| start_bar::show(ui, cx, &self.top_bar)).inner;
        }
        bar(Panel::bottom("console")).show(ui, |ui| self.console.show(ui, cx));
        // A study's picture wants more room, so it has a width of its own.
        let (id, width) = if cx.focus.input_tab == InputTab::Study {
            ("study", 420.0 + 3.0 * extra_width)
        } else {
            ("inputs", 316.0 + 0.8 * extra_width)
        };
        if shows(Pane::Inputs) {
            side(Panel::left(id), 300.0, width).show(ui, |ui| self.show_inputs(tight(ui), cx));
        }
        if shows(Pane::Results) {
            side(Panel::right("results"), 260.0, 270.0 + 0.7 * extra_width).show(ui, |ui| {
                lower("reasons", size.y * 0.4).show(tight(ui), |ui| self.show_reasons(tight(ui), cx));
                CentralPanel::no_frame().show(ui, |ui| self.show_results(tight(ui), cx));
            });
        }
        if shows(Pane::Timeline) {
            lower("timeline", (100.0 + size.y * 0.19).max(240.0))
                .show(ui, |ui| self.timeline.show(tight(ui), cx));
        }
        let shows_source = Action::ShowSource.is_on(cx) && !is_blind;
        let width = ui.available_width();
        self.source.is_alone = shows_source && width < LEAST_SOURCE_WIDTH + LEAST_VIEWPORT_WIDTH;
        if self.source.is_alone {
            CentralPanel::default().frame(frame).show(ui, |ui| self.source.show(tight(ui), cx));
        } else {
            if shows_source {
                let widths = LEAST_SOURCE_WIDTH..=width - LEAST_VIEWPORT_WIDTH;
                let panel = Panel::right("source").frame(frame).default_size(width * 0.58).size_range(widths);
                panel.show(ui, |ui| self.source.show(tight(ui), cx));
            }
            CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, cx, frame_sec));
        }

        self.inspector.show(ui.ctx(), cx);
        self.palette.show(ui, cx);
        self.dialogs.show(ui, cx);
        self.remark.take_if(|remark| !remark.show(ui, cx));
        if self.shows_help {
            self.shows_help = help::show(ui, cx);
        }
    }

    fn show_inputs(&mut self, ui: &mut Ui, cx: &mut Cx) {
        Action::tabs(ui, cx, &[Action::ShowCVars, Action::ShowScene, Action::ShowStudy, Action::ShowGame]);
        let abilities = cx.workspace.playback.abilities();
        match cx.focus.input_tab {
            InputTab::Scene if !abilities.replays => {
                game::say_off(ui, cx, "The run on show cannot be replayed, so there is no scene to edit.")
            }
            InputTab::Study if !abilities.replays => game::say_off(
                ui,
                cx,
                "Studies are off: they run the same input hundreds of times, and the run on show cannot be replayed.",
            ),
            InputTab::CVars if !abilities.takes_values => recorded_values::show(ui, cx),
            InputTab::CVars => self.cvars.show(ui, cx),
            InputTab::Scene => self.scene.show(ui, cx),
            InputTab::Study => self.study.show(ui, cx),
            InputTab::Game => self.game.show(ui, cx),
        }
    }

    fn show_results(&mut self, ui: &mut Ui, cx: &mut Cx) {
        Action::tabs(
            ui,
            cx,
            &[Action::ShowMetrics, Action::ShowGrid, Action::ShowCompare, Action::ShowTakes],
        );
        match cx.focus.result_tab {
            ResultTab::Metrics => self.metrics.show(ui, cx),
            ResultTab::Compare => compare::show(ui, cx, &mut self.parting),
            ResultTab::Grid => grid::show(ui, cx),
            ResultTab::Takes => super::panels::takes::show(ui, cx),
        }
    }

    fn show_reasons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        // A label under the pointer shows its row for as long as it is there.
        let pointed = self.viewport.pointed_query;
        let tab = if pointed.is_some() { ReasonTab::Queries } else { cx.focus.reason_tab };
        let focus = Focus { reason_tab: tab, ..cx.focus.clone() };
        let cx = &mut Cx { workspace: cx.workspace, focus: &focus, requests: cx.requests };
        Action::tabs(ui, cx, &[Action::ShowEvents, Action::ShowQueries]);
        match tab {
            ReasonTab::Events => self.events.show(ui, cx),
            ReasonTab::Queries => queries::show(ui, cx, pointed),
        }
    }
}
