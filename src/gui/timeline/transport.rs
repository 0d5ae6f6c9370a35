//! The bar of playback controls.

use super::{Lane, Timeline};
use crate::editor::{Command, TransportCommand};
use crate::gui::action::Action;
use crate::gui::icons::Icon;
use crate::gui::request::Cx;
use crate::gui::{theme, widgets};
use eframe::egui::{Align, Id, Layout, Sense, Ui, vec2};

const SPEEDS: [f64; 6] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0];
/// The room for the three lists at the right. A button that would reach them is left to the menus.
const LISTS_WIDTH: f32 = 205.0;
const MOMENT_WIDTH: f32 = 68.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, lanes: &[Lane], timeline: &mut Timeline) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::BAR), Sense::hover());
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::of(ui).line));
    let ui = &mut widgets::cell(ui, rect.shrink2(vec2(theme::PAD, 0.0)), Id::unique("transport"));
    let playback = &cx.workspace.playback;
    ui.spacing_mut().item_spacing.x = 2.0;
    for (action, icon) in [
        (Action::Restart, Icon::Restart),
        (Action::EventBack, Icon::EventBack),
        (Action::StepBack, Icon::StepBack),
        (Action::PlayPause, if playback.transport.is_playing { Icon::Pause } else { Icon::Play }),
        (Action::StepForward, Icon::StepForward),
        (Action::EventForward, Icon::EventForward),
    ] {
        action.icon_button(ui, cx, icon);
    }
    ui.add_space(theme::PAD);
    for (action, icon) in [
        (Action::Loop, Icon::Loop),
        (Action::Measure, Icon::Measure),
        (Action::FitTime, Icon::Fit),
        (Action::FitEvent, Icon::FitEvent),
        (Action::AddNote, Icon::Note),
    ] {
        if ui.available_width() > LISTS_WIDTH + MOMENT_WIDTH + theme::ROW {
            action.icon_button(ui, cx, icon);
        }
    }
    if playback.abilities().replays && ui.available_width() > LISTS_WIDTH + MOMENT_WIDTH {
        ui.add_space(theme::PAD);
        Action::Moment.button(ui, cx, "Moment");
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let menu = |ui: &mut Ui| {
            let mut search = widgets::Search::show(ui, "Search lanes", lanes.len());
            Action::PlotAgainst.menu_entry(ui, cx);
            if let Some(presses) = &cx.workspace.presses {
                ui.menu_button("Add a press at the playhead", |ui| {
                    for control in presses.lanes.keys() {
                        if ui.button(control).clicked() {
                            let ticks = super::presses::new_press(playback.run(), playback.tick());
                            cx.ask(crate::editor::TakeCommand::AddPress(control.clone(), ticks));
                        }
                    }
                });
            }
            ui.separator();
            for lane in lanes {
                let is_on = timeline.lanes.is_on(&lane.key, lane.shown_at_first);
                if search.finds(&lane.title) && search.picks(&ui.checkbox(&mut is_on.clone(), &lane.title)) {
                    timeline.lanes.set(&lane.key, !is_on);
                    timeline.unfolded.insert(lane.key.clone());
                    timeline.revealed = (!is_on).then(|| lane.key.clone());
                }
            }
        };
        widgets::checklist(ui, "Signals", "Signals", menu)
            .on_hover_text("Choose the plots, bands and controls");

        let rate = |hz| format!("{hz} Hz");
        let names = ("Tick rate", "Ticks a second. A feel should hold at every rate that the game runs at");
        if playback.abilities().replays {
            let picked = widgets::choose(
                ui,
                names,
                &rate(playback.run().hz),
                widgets::RATES_HZ.map(|hz| (rate(hz), hz)),
            );
            if let Some(hz) = picked {
                cx.ask(Command::SetTickRate(hz));
            }
        } else {
            ui.weak(rate(playback.run().hz)).on_hover_text(match playback.run().conditions.provenance {
                crate::record::Provenance::Log => {
                    "The ticks that the log is laid on. Uneven rows get several each"
                }
                _ => "The run on show cannot be replayed at another rate",
            });
        }

        let times = |speed| format!("{speed}×");
        let names = ("Playback speed", "Slow motion");
        let picked = widgets::choose(
            ui,
            names,
            &times(playback.transport.speed),
            SPEEDS.map(|speed| (times(speed), speed)),
        );
        if let Some(speed) = picked {
            cx.ask(TransportCommand::SetSpeed(speed));
        }
    });
}
