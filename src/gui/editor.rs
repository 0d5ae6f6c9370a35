//! The order of a frame: input, time, panels, then what they asked for.

use super::action::Action;
use super::bindings::{Bindings, key_of};
use super::event_order::EventOrder;
use super::film::Film;
use super::focus::{Focus, InputTab, Pane, ResultTab, Viewpoint};
use super::gamepad::{Button, Gamepad};
use super::layout::Panels;
use super::missing_font::MissingFonts;
use super::pilot::Pilot;
use super::remembered::{self, Remembered};
use super::request::{Cx, Request};
use super::theme;
use super::window_size::fitted_size;
use crate::crash;
use crate::editor::{Answer, Command, Place, RunSource, TransportCommand, Workspace};
use crate::mechanics::Library;
use crate::record::Tone;
use eframe::egui::{self, Key, ViewportCommand};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Where the editor runs.
pub(crate) enum Platform {
    /// In a window, with the system's file dialogs. It keeps its own files in `folder`.
    Desktop { folder: Option<PathBuf> },
    /// In a test or a picture. Every frame waits for its replay.
    Offscreen,
}

pub(crate) struct Editor {
    pub(crate) workspace: Workspace,
    pub(super) focus: Focus,
    pub(super) panels: Panels,
    pub(super) pilot: Pilot,
    pub(super) gamepad: Gamepad,
    /// Where Tab goes when nothing has the keyboard: to the panel that was last asked for.
    pub(super) first_stop: Action,
    pub(crate) platform: Platform,
    /// The scene that the panels are set up for.
    scene: Place,
    /// The title of the run on show, if it cannot be replayed. The panels are then set up for it instead.
    other_run: Option<String>,
    /// When the last frame began, if time was passing then.
    last_frame_sec: Option<f64>,
    title: String,
    /// Whether the window is the first ever, and has yet to be fitted to the screen.
    must_fit: bool,
    /// The picture or the clip that is being made, a frame at a time.
    pub(super) film: Option<Film>,
    missing_fonts: Arc<MissingFonts>,
    /// Whether the user has clicked, typed or dropped anything yet.
    has_been_used: bool,
}

impl Editor {
    pub(crate) fn new(creation: &eframe::CreationContext, platform: Platform, files: &[PathBuf]) -> Self {
        let ctx = creation.egui_ctx.clone();
        theme::install(&ctx);
        let missing_fonts = MissingFonts::watch(&ctx);
        ctx.add_plugin(EventOrder::default());
        let stored =
            creation.storage.and_then(|storage| eframe::get_value::<Remembered>(storage, remembered::KEY));
        let must_fit = stored.is_none();
        if stored.is_none() {
            ctx.set_theme(egui::Theme::Dark);
        }
        let stored = stored.unwrap_or_default();
        let folder = match &platform {
            Platform::Desktop { folder } => folder.as_deref(),
            Platform::Offscreen => None,
        };
        let wake: crate::job::Waker = Arc::new(move || ctx.request_repaint());
        let gamepad = Gamepad::new(wake.clone());
        let mut workspace = Workspace::new(Library::new(), wake, folder);
        // A warning about recovered work matters more than any notice from opening the files.
        let warning = workspace.notice.clone().filter(|notice| notice.tone >= Tone::Caution);
        let named = files.iter().map(|file| Place::typed(file));
        let crash = folder.and_then(crash::unreported_crash);
        // What was open may be what crashed, and would then do so at every start. It is among the recent files.
        let reopens = files.is_empty() && crash.as_ref().is_none_or(|crash| !crash.is_at_start);
        workspace.apply(Command::OpenAll(if reopens { stored.last_open() } else { named.collect() }));
        workspace.notice = warning.or(workspace.notice.take());
        workspace.files.add_older(&stored.recent);
        workspace.catch_up(Duration::from_millis(200));

        let scene = workspace.document.scene.place();
        let mut panels = Panels::new(
            creation,
            &stored,
            workspace.files.library(),
            matches!(platform, Platform::Desktop { .. }),
        );
        panels.crash = crash;
        panels.shows_start_bar = files.is_empty() && matches!(platform, Platform::Desktop { .. });
        let mut focus = stored.focus;
        if focus.viewpoint == Viewpoint::Game && !workspace.game.has_pictures() {
            focus.viewpoint = Viewpoint::Orbit;
        }
        match stored.camera.filter(|camera| camera.is_sound() && stored.scene.as_ref() == Some(&scene)) {
            Some(camera) => panels.viewport.camera = camera,
            None => {
                panels.viewport.start_view(&workspace);
                focus.is_camera_free = false;
            }
        }
        Self {
            workspace,
            focus,
            panels,
            pilot: Pilot::default(),
            gamepad,
            first_stop: Action::ShowCVars,
            platform,
            scene,
            other_run: None,
            last_frame_sec: None,
            title: String::new(),
            must_fit,
            film: None,
            missing_fonts,
            has_been_used: false,
        }
    }

    /// Pauses at this time.
    pub(crate) fn seek(&mut self, time_sec: f64) {
        self.workspace.catch_up(crate::job::UNTIL_DONE);
        self.workspace
            .analysis
            .other_scenes
            .collect(crate::job::UNTIL_DONE)
            .unwrap_or_else(|cause| self.workspace.say(Tone::Alarm, cause));
        self.workspace.apply(Command::Transport(TransportCommand::Seek(time_sec)));
    }

    pub(crate) fn fit_timeline(&mut self) {
        self.panels.timeline.fit();
    }

    pub(crate) fn show_grid(&mut self) {
        self.focus.result_tab = ResultTab::Grid;
    }

    pub(crate) fn show_source_and_game(&mut self) {
        self.follow_document();
        self.focus.is_source_shown = true;
        self.focus.viewpoint = Viewpoint::Game;
    }

    /// What went wrong last, if anything did.
    pub(crate) fn error(&self) -> Option<&str> {
        self.workspace.notice.as_ref().filter(|notice| notice.tone == Tone::Alarm).map(|notice| &*notice.text)
    }

    fn read_input(&mut self, ctx: &egui::Context, requests: &mut Vec<Request>) {
        let is_modal =
            self.workspace.files.question().is_some() || self.panels.is_modal() || self.film.is_some();
        let playback = &self.workspace.playback;
        // Each lap of a loop has a window of its own, and the system gives that the keyboard.
        let has_lost_keyboard = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(false)));
        if has_lost_keyboard && playback.has_lap_just_begun() {
            ctx.send_viewport_cmd(egui::ViewportCommand::Focus);
        }
        // An open list takes the keyboard, as a text field does.
        let has_popup = egui::Popup::is_any_open(ctx);
        let is_by_hand = playback.abilities().takes_keys;
        let bindings = Bindings { controls: playback.controls(), is_by_hand };
        if !is_modal && !has_popup {
            requests.extend(Action::take_pressed(ctx, bindings).into_iter().map(Request::from));
        }
        if let Some(id) = self
            .first_stop
            .tab_id()
            .filter(|_| !is_modal && !has_popup && ctx.memory(|memory| memory.focused().is_none()))
            && ctx.input(|input| input.key_pressed(Key::Tab) && !input.modifiers.shift)
        {
            ctx.memory_mut(|memory| {
                memory.move_focus(egui::FocusDirection::None);
                memory.request_focus(id);
            });
        }
        let is_typing = ctx.text_edit_focused();
        ctx.plugin::<EventOrder>().lock().bindings = bindings;
        let pad = self.gamepad.read();
        self.panels.viewport.sticks = pad.as_ref().map(|pad| pad.sticks);
        let pad = pad.unwrap_or_default();
        let is_blocked = is_modal || is_typing || has_popup;
        ctx.input_mut(|input| {
            if self.pilot.listen(input, &pad, bindings, is_blocked) {
                requests.push(Action::UseHand.into());
            }
            for (button, action) in
                [(Button::Select, Action::SwapSides), (Button::LeftShoulder, Action::PickSide)]
            {
                if input.focused
                    && pad.pressed.contains(&button)
                    && key_of(button, bindings.controls).is_none()
                {
                    requests.push(action.into());
                }
            }
            if !is_blocked && bindings.has(Key::Space, input.modifiers) {
                // Space is a jump here, and must not also press the button that has the keyboard.
                input.consume_key(input.modifiers, Key::Space);
            }
            if is_by_hand && self.workspace.playback.transport.is_playing && (is_modal || !input.focused) {
                requests.push(TransportCommand::Pause.into());
            }
            let lets_go =
                input.key_pressed(Key::Escape) || input.focused && pad.pressed.contains(&Button::Start);
            if lets_go && !(is_modal || has_popup || self.panels.was_typing) {
                requests.extend([Request::Select(None), Request::Isolate(None)]);
                if self.workspace.document.trial.is_some() || !self.workspace.document.watched.is_empty() {
                    requests.push(Command::Try(None).into());
                }
                if self.workspace.playback.source() == RunSource::Hand {
                    requests.extend([
                        Action::UseTake.into(),
                        TransportCommand::Restart.into(),
                        TransportCommand::Play.into(),
                    ]);
                }
            }
            if input.viewport().close_requested() && !self.workspace.files.may_quit {
                requests.push(Command::Quit.into());
            }
        });
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| Place::file(file.path())).collect());
        self.has_been_used |= !dropped.is_empty()
            || ctx.input(|input| input.pointer.any_pressed() || !input.keys_down.is_empty());
        if !dropped.is_empty() {
            // A drop answers a question about which file to open.
            requests.extend([Command::Answer(Answer::Cancel), Command::OpenAll(dropped)].map(Request::from));
        }
        self.panels.was_typing = is_typing;
    }

    fn pass_time(&mut self, ctx: &egui::Context) -> f64 {
        let now_sec = ctx.input(|input| input.time);
        let playback = &self.workspace.playback;
        // The first frame after a pause has no last frame to be measured from.
        let frame_sec = self.last_frame_sec.map_or(0.0, |last_sec| now_sec - last_sec);
        self.last_frame_sec = playback.transport.is_playing.then_some(now_sec);
        let yaw_deg = self.panels.viewport.turned_camera(playback, self.focus.viewpoint).yaw_deg;
        let actor = playback.run().actor(playback.tick());
        let intent = self.pilot.intent(playback.controls(), yaw_deg.into(), playback.intent(), actor);
        if self.workspace.advance(frame_sec, intent) || !self.workspace.playback.abilities().takes_keys {
            self.pilot.forget_taps();
        }
        if matches!(self.platform, Platform::Offscreen) {
            self.workspace.catch_up(crate::job::UNTIL_DONE);
        }
        frame_sec
    }

    /// Resets the view when another scene or run is shown, and deselects bodies that are gone.
    fn follow_document(&mut self) {
        let scene = &self.workspace.document.scene;
        let playback = &self.workspace.playback;
        let other_run = (!playback.abilities().replays).then(|| playback.run().conditions.title.clone());
        let is_other_scene = std::mem::replace(&mut self.scene, scene.place()) != self.scene
            && other_run.is_none()
            && !playback.has_bodies_of(&scene.edited);
        if std::mem::replace(&mut self.other_run, other_run) != self.other_run || is_other_scene {
            self.panels.viewport.start_view(&self.workspace);
            self.panels.timeline.start_afresh();
            self.focus.select_bodies(&[]);
            self.focus.measure_sec = None;
            self.focus.is_camera_free = false;
            self.focus.picked_line = None;
            // What is reopened at the start may arrive some frames late, with no click or key.
            self.panels.shows_start_bar &= !self.has_been_used;
            if matches!(self.focus.viewpoint, Viewpoint::Camera | Viewpoint::Game) {
                self.focus.viewpoint = Viewpoint::Orbit;
            }
            if self.other_run.is_some() {
                self.focus.input_tab = InputTab::CVars;
            }
        }
        self.focus.forget_bodies_from(scene.edited.bodies.len());
    }

    /// Tells the workspace whether the grid is looked at, and which of the game's own pictures and lines are.
    fn tell_what_is_seen(&mut self) {
        self.workspace.analysis.grid.is_shown =
            self.focus.result_tab == ResultTab::Grid && self.focus.shows(Pane::Results);
        self.workspace.playback.are_lines_shown = self.focus.is_source_shown;
        let cx = Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut Vec::new() };
        let is_seen = !self.panels.source.is_alone && !self.workspace.playback.sides.is_blind();
        self.workspace.pictures.wish = cx.picture_wish().filter(|_| is_seen || self.film.is_some());
    }

    /// Draws one more frame of the film, if there is one, under a progress bar. After the last it asks where to save.
    fn go_on_filming(&mut self, ctx: &egui::Context) {
        let Some(mut film) = self.film.take() else { return };
        let dialog = egui::Modal::new(egui::Id::unique("film")).show(ctx, |ui| {
            ui.set_width(300.0);
            ui.add(egui::ProgressBar::new(film.progress()).text("Drawing"))
                .accessible_name("Drawing progress");
            ui.button("Cancel").clicked()
        });
        if dialog.inner || dialog.should_close() {
            return ctx.request_repaint();
        }
        let title = self.workspace.playback.run().conditions.title.clone();
        let stem = title
            .rsplit(['/', '\\'])
            .next()
            .and_then(|name| name.split('.').next())
            .filter(|stem| !stem.is_empty());
        let name = format!("{}.{}", stem.unwrap_or("run"), film.extension());
        let progress = film.progress();
        let outcome = film.step(&mut self.workspace);
        // While it waits for a game's picture, frames without a pause would take the cores from that game.
        let is_waiting = outcome == Ok(None) && film.progress() == progress;
        ctx.request_repaint_after_secs(if is_waiting { 0.5 } else { 0.0 });
        match outcome {
            Ok(None) => self.film = Some(film),
            Ok(Some(bytes)) => self.workspace.apply(Command::Export(name, bytes)),
            Err(cause) => self.workspace.say(Tone::Alarm, cause),
        }
    }

    fn tell_window(&mut self, ctx: &egui::Context) {
        if let Some(monitor) =
            ctx.input(|input| input.viewport().monitor_size).filter(|_| std::mem::take(&mut self.must_fit))
            && let Some(size) = fitted_size(monitor)
        {
            ctx.send_viewport_cmd(ViewportCommand::InnerSize(size));
            ctx.send_viewport_cmd(ViewportCommand::OuterPosition(
                ((monitor - size) * egui::vec2(0.5, 0.2)).to_pos2(),
            ));
        }
        let document = &self.workspace.document;
        let subject = self.other_run.clone().unwrap_or_else(|| document.scene.title());
        let title = format!("{} · {subject} · Feelbench", document.preset.title());
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
        if self.workspace.files.may_quit {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
    }
}

impl eframe::App for Editor {
    /// Keeps recording a game, and keeps its take, while the editor's window is covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().visible()) == Some(false) {
            self.workspace.hear_link();
            self.workspace.catch_up(Duration::ZERO);
            self.workspace.end_gesture();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        let mut requests = Vec::new();
        self.read_input(&ctx, &mut requests);
        for request in requests.drain(..) {
            self.perform(request, &ctx);
        }
        self.follow_document();
        self.tell_what_is_seen();
        let frame_sec = self.pass_time(&ctx);

        let cx = &mut Cx { workspace: &self.workspace, focus: &self.focus, requests: &mut requests };
        self.panels.show(ui, cx, frame_sec);
        let is_stale = !requests.is_empty();
        for request in requests {
            self.perform(request, &ctx);
        }
        self.follow_document();
        self.go_on_filming(&ctx);
        if self.error().is_none()
            && let Some(advice) = self.missing_fonts.take_advice()
        {
            self.workspace.say(Tone::Caution, advice);
            ctx.request_repaint();
        }

        if !ctx.input(|input| input.pointer.any_down()) {
            self.workspace.end_gesture();
        }
        self.tell_window(&ctx);
        if is_stale || self.workspace.is_busy() {
            ctx.request_repaint();
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        // eframe first saves 30 s after the start.
        crash::mark_editor_settled();
        let document = &self.workspace.document;
        let panels = &self.panels;
        let playback = &self.workspace.playback;
        let files = &self.workspace.files;
        let abilities = playback.abilities();
        let recording =
            if abilities.grows { files.last_linked_recording() } else { playback.recording_path() };
        // A preset that was never saved comes back as its schema, if it is over one.
        let schema = document.preset.saved.linked.first().map(|path| Place::file(path));
        let remembered = Remembered {
            scene: Some(document.scene.place()),
            preset: Some(document.preset.place()).filter(Place::can_be_reopened).or(schema),
            recording: recording
                .filter(|_| !abilities.replays && playback.run().ticks > 0)
                .map(PathBuf::from),
            recent: self.workspace.files.recent.clone(),
            focus: self.focus.clone(),
            camera: abilities.replays.then_some(panels.viewport.camera),
            layers: panels.viewport.layers.clone(),
            lanes: panels.timeline.lanes.clone(),
            arrangement: panels.timeline.arrangement.clone(),
            addresses: panels.game.addresses.clone(),
            console_history: panels.console.history.clone(),
        };
        eframe::set_value(storage, remembered::KEY, &remembered);
    }
}
