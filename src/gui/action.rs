//! Everything that the menus, the palette and the keyboard can do, each with its label and shortcut.

use super::icons::Icon;
use super::request::{Cx, InputTab, Pane, ReasonTab, ResultTab, Selection, Tool};
use super::viewport::Viewpoint;
use super::widgets;
use crate::editor::{LaunchState, RunSource, Variant};
use eframe::egui::{self, Button, Key, KeyboardShortcut, Modifiers, Ui};

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);

/// Declares menus of sections of `Action "Label" [MODIFIERS Key] "help";`.
macro_rules! actions {
    ($($menu:literal $({ $($action:ident $label:literal $([$modifiers:ident $key:ident])? $help:literal;)* })*)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Action { $($($($action,)*)*)* }

        pub(super) const MENUS: &[(&str, &[&[Action]])] = &[$(($menu, &[$(&[$(Action::$action),*]),*])),*];

        impl Action {
            pub fn label(self) -> &'static str {
                match self { $($($(Self::$action => $label,)*)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($($(Self::$action => $help,)*)*)* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $($($(Self::$action => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)*)*)*
                }
            }
        }
    };
}

actions! {
    "File" {
        NewPreset "New preset" [COMMAND N] "Start again from the defaults";
        NewScene "New scene" [COMMAND_SHIFT N] "Start a room of your own: a floor, and a carrier who walks ahead";
        Open "Open…" [COMMAND O] "Open a preset, a scene, a schema, a glTF level or a recording. Files can also be dropped on the window";
        OpenProject "Open a Godot project…" "Tune a Godot 4 game as it is. Nothing is added to it";
    } {
        SavePreset "Save preset" [COMMAND S] "Write the values to the preset's file";
        SavePresetAs "Save preset as…" [COMMAND_SHIFT S] "Write the values to another file";
        PresetDetails "Preset details…" "Its name, its description and the item that it is for";
        Revert "Revert preset" "Go back to the values as they were saved";
    } {
        SaveScene "Save scene" [COMMAND E] "Write the scene to its file";
        SaveSceneAs "Save scene as…" [COMMAND_SHIFT E] "Write the scene to another file";
        SaveTake "Save take as…" "Write the run, with its input, values and tick rate, as one scene file";
    } {
        SaveRecording "Save recording as…" [COMMAND R] "Write the whole run on show to one file, which opens with no scene, preset or game at hand";
        OpenGameRecording "Open the last game's recording" "A linked game's run is saved as it grows, and outlives the editor";
    } {
        SavePicture "Save a picture…" "The viewport and the plots at the playhead, titled with the scene and the values";
        SaveClip "Save a clip…" "A GIF of the selected stretch, or else of the run from its start; at most its first 30 s";
    } {
        Import "Import a file…" [COMMAND I] "Make a preset from an ini file, DumpCVars output or a C++ file";
        ImportFolder "Import an Unreal project…" "Make a preset from the CVars in a project's C++, and their values in its Config";
    } {
        ExportInto "Write back to the project…" [COMMAND_SHIFT I] "Show the lines of a Godot or Unreal project that would change, and then change only those";
        ExportIni "Export for Unreal…" "A new ini file, under the engine's names";
        ExportGodot "Export for Godot…" "A ConfigFile";
        ExportUnity "Export for Unity…" "JSON for JsonUtility";
        ExportUnityClass "Export Unity's class…" "The C# class that the JSON fills";
        CopyCommands "Copy as console commands" "Put the preset's values on the clipboard, one command a line";
    } {
        Quit "Quit" [COMMAND Q] "Close the editor";
    }
    "Edit" {
        Undo "Undo" [COMMAND Z] "Take back the last edit";
        Redo "Redo" [COMMAND_SHIFT Z] "Make the edit again";
    } {
        AddBox "Add a box" "Put a box in the scene, ahead of the actor";
        AddRamp "Add a ramp" "Put a ramp in the scene, ahead of the actor";
        AddStairs "Add stairs" "Put a staircase in the scene, ahead of the actor";
        AddDoorway "Add a doorway" "Put a wall with an opening in the scene, ahead of the actor";
        Duplicate "Duplicate bodies" [COMMAND D] "Copy the selected bodies";
        Delete "Delete bodies" [NONE Delete] "Remove the selected bodies";
    } {
        ToolMove "Move handles" [NONE I] "Drag an arrow to move the selection";
        ToolResize "Resize handles" [NONE O] "Drag a face of the selected body";
        ToolTurn "Turn handle" [NONE P] "Drag round the ring to turn the selection";
        Snap "Snap" [NONE U] "Keep drags to steps of 10 cm and 15 degrees";
    } {
        FindCVar "Find a CVar" [COMMAND F] "Search names and help";
        PickNumber "Pick a number…" [COMMAND P] "Make a slider of any number in a Godot project's scripts";
        AddMetric "Add a metric" [COMMAND M] "Measure something of your own, such as max(z_cm) - first(z_cm)";
        Console "Console" [NONE Backtick] "Type a name and a value";
        Palette "Command palette" [COMMAND K] "Find any command, scene, preset or CVar";
    }
    "Run" {
        PlayPause "Play or pause" [NONE Space] "Start or stop the playhead";
        Restart "Restart" [NONE R] "Go back to the start";
        StepBack "Step back" [NONE ArrowLeft] "One tick back";
        StepForward "Step forward" [NONE ArrowRight] "One tick on";
        EventBack "Previous event" [SHIFT ArrowLeft] "Jump to the event before the playhead";
        EventForward "Next event" [SHIFT ArrowRight] "Jump to the event after the playhead";
    } {
        Loop "Loop" [NONE L] "Repeat the moment around the playhead, or the measured stretch. Shift-drag a plot to choose one";
        Measure "Measure" [NONE M] "Leave a second cursor here, to measure time and value up to the playhead";
        AddNote "Note" [NONE N] "Pin a note to the playhead, or edit the one there. It is saved with the scene, take or recording";
    } {
        UseScript "Script" [NONE Num1] "Show the scene's own script";
        UseTake "Take" [NONE Num2] "Replay what you last played by hand";
        UseHand "Play by hand" [NONE Num3] "Take over from the playhead; any walking key does so too. Your own game is launched in its window, from its start";
    } {
        Launch "Launch the game again" [NONE F5] "End the scene's game, and start it afresh";
        Watch "Watch in game" [NONE F6] "Play this input in the window of your Godot game, with the current values";
        Listen "Listen for a game" [COMMAND L] "Let a running game connect, or stop listening";
        UseGame "Game, live" [NONE Num4] "Show the linked game, at its newest frame";
        UseRecording "Recording" [NONE Num5] "Show the recording that was last opened";
    }
    "Compare" {
        KeepVariant "Keep as a variant" [NONE B] "Keep what is on show as a ghost, to compare further edits with";
        AddVariantFile "Compare with a file…" "Add a preset or a recording as a variant";
        Swap "Swap with the last variant" [NONE X] "Exchange the current values with those of the variant that was last kept";
        RemoveVariant "Remove the last variant" [SHIFT B] "Undo brings it back";
    }
    "View" {
        Follow "Follow the actor" [NONE F] "Keep the camera on the actor";
        FrameAll "Frame all" [SHIFT F] "Show all that stands on the floor";
        OrbitLeft "Orbit left" [ALT ArrowLeft] "Turn the camera around what it looks at";
        OrbitRight "Orbit right" [ALT ArrowRight] "Turn the camera around what it looks at";
        OrbitUp "Orbit up" [ALT ArrowUp] "Look from higher up";
        OrbitDown "Orbit down" [ALT ArrowDown] "Look from lower down";
        ZoomIn "Move closer" [NONE Z] "Bring the camera in";
        ZoomOut "Move away" [SHIFT Z] "Take the camera back";
    } {
        ViewOrbit "3D view" [NONE Num0] "Look in perspective, and orbit by dragging";
        ViewSection "Section view" [NONE Num6] "Cut the scene along the sweep, and show its heights to scale";
        ViewTop "Top view" [NONE Num7] "Look straight down";
        ViewSide "Side view" [NONE Num8] "Look along +Y, with +X to the right";
        ViewFront "Front view" [NONE Num9] "Look along -X";
        ViewCamera "Camera view" [NONE C] "Look through the actor's follow camera, or stop doing so";
    }
    "Window" {
        FitTime "Fit the timeline" [NONE T] "Show the whole run. Scroll on the ruler to zoom";
        ZoomTime "Zoom the timeline" [SHIFT T] "Show half as much, around the playhead";
        PlotAgainst "Plot one signal against another" "Show a plot beside the timeline, with a signal on each axis";
    } {
        ShowCVars "CVars" [COMMAND Num1] "The values to tune";
        ShowScene "Scene" [COMMAND Num2] "The bodies, the actor and the expectations";
        ShowStudy "Study" [COMMAND Num3] "Sweep values, rank what matters, solve for a target, or compare tick rates";
        ShowGame "Game" [COMMAND Num4] "Tune a running game: over the link, or through Unreal's Remote Control";
        ShowMetrics "Metrics" [COMMAND Num5] "What the run measured, and the scene's checks";
        ShowCompare "Compare" [COMMAND Num6] "The current values against up to six variants";
        ShowEvents "Events" [COMMAND Num7] "What happened, and why";
        ShowQueries "Queries" [COMMAND Num8] "Every cast of the tick at the playhead";
    } {
        ToggleInputs "Left panel" [NONE F2] "Show or hide what you change";
        ToggleResults "Right panel" [NONE F3] "Show or hide the metrics and the reasons";
        ToggleTimeline "Timeline" [NONE F4] "Show or hide the plots";
        Maximise "Maximise the viewport" [SHIFT Space] "Hide every panel, or bring them back";
        ResetLayout "Reset the layout" "Put every panel and lane back as it was at first";
        ToggleTheme "Light or dark" "Switch the colour theme";
    }
    "Help" {
        Shortcuts "Keys and mouse" [NONE F1] "List every shortcut";
    }
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|(_, sections)| sections.iter().copied().flatten().copied())
    }

    /// Whether it is off while the run on show cannot be replayed.
    fn needs_scene(self) -> bool {
        matches!(self, Self::SaveTake | Self::AddBox | Self::AddRamp | Self::AddStairs | Self::AddDoorway)
    }

    pub fn is_enabled(self, cx: &Cx) -> bool {
        let (document, playback) = (&cx.workspace.document, &cx.workspace.playback);
        match self {
            _ if self.needs_scene() && !playback.abilities().replays => false,
            Self::AddBox | Self::AddRamp | Self::AddStairs | Self::AddDoorway => {
                playback.abilities().has_bodies_to_edit
            }
            Self::Launch => document.game_spec().is_some(),
            Self::Watch | Self::PickNumber => {
                let game = cx.workspace.connections.launcher.game.as_ref();
                game.is_some_and(|game| game.project.is_some() && game.state == LaunchState::Ready)
                    && playback.abilities().replays
                    && !playback.abilities().grows
            }
            Self::UseHand => cx
                .workspace
                .connections
                .launcher
                .game
                .as_ref()
                .is_none_or(|game| game.state == LaunchState::Ready),
            Self::ViewCamera => playback.run().eye(playback.tick()).is_some(),
            Self::UseGame => playback.game.is_some(),
            Self::Undo => document.can_undo(),
            Self::Redo => document.can_redo(),
            Self::Revert => document.preset.is_modified(),
            Self::Duplicate | Self::Delete => matches!(cx.focus.selection, Some(Selection::Body(_))),
            Self::UseTake => document.take.is_some() || playback.source() == RunSource::Hand,
            Self::UseRecording => playback.recording_path().is_some(),
            Self::OpenGameRecording => cx.workspace.files.last_game_recording().is_some(),
            Self::SaveRecording | Self::SavePicture | Self::SaveClip | Self::AddNote => {
                playback.run().ticks > 0
            }
            Self::Swap => document.variants.iter().any(Variant::has_values),
            Self::RemoveVariant => !document.variants.is_empty(),
            _ => true,
        }
    }

    pub fn is_on(self, cx: &Cx) -> bool {
        let (playback, focus) = (&cx.workspace.playback, cx.focus);
        match self {
            Self::Loop => playback.transport.loop_sec.is_some(),
            Self::Measure => focus.measure_sec.is_some(),
            Self::UseScript => playback.source() == RunSource::Script,
            Self::UseTake => playback.source() == RunSource::Take,
            Self::UseHand => playback.source() == RunSource::Hand,
            Self::UseGame => playback.source() == RunSource::Game,
            Self::UseRecording => playback.source() == RunSource::Recording,
            Self::Listen => cx.workspace.connections.game.server.is_some(),
            Self::Follow => !focus.is_camera_free,
            Self::ViewOrbit => focus.viewpoint == Viewpoint::Orbit,
            Self::ViewSection => focus.viewpoint == Viewpoint::Section,
            Self::ViewTop => focus.viewpoint == Viewpoint::Top,
            Self::ViewSide => focus.viewpoint == Viewpoint::Side,
            Self::ViewFront => focus.viewpoint == Viewpoint::Front,
            Self::ViewCamera => focus.viewpoint == Viewpoint::Camera,
            Self::ToolMove => focus.tool == Tool::Move,
            Self::ToolResize => focus.tool == Tool::Resize,
            Self::ToolTurn => focus.tool == Tool::Turn,
            Self::Snap => !focus.is_snap_off,
            Self::ToggleInputs => focus.shows(Pane::Inputs),
            Self::ToggleResults => focus.shows(Pane::Results),
            Self::ToggleTimeline => focus.shows(Pane::Timeline),
            Self::Maximise => focus.is_maximised,
            Self::ShowCVars => focus.input_tab == InputTab::CVars,
            Self::ShowScene => focus.input_tab == InputTab::Scene,
            Self::ShowGame => focus.input_tab == InputTab::Game,
            Self::ShowStudy => focus.input_tab == InputTab::Study,
            Self::ShowMetrics => focus.result_tab == ResultTab::Metrics,
            Self::ShowCompare => focus.result_tab == ResultTab::Compare,
            Self::ShowEvents => focus.reason_tab == ReasonTab::Events,
            Self::ShowQueries => focus.reason_tab == ReasonTab::Queries,
            _ => false,
        }
    }

    pub fn keys(self, ctx: &egui::Context) -> String {
        self.shortcut().map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    /// Asks for the action if the widget was clicked, and gives it the action's tooltip.
    pub fn offer(self, response: egui::Response, cx: &mut Cx) {
        let is_off = self.needs_scene() && !cx.workspace.playback.abilities().replays;
        let tooltip = |ui: &mut Ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.horizontal(|ui| (ui.strong(self.label()), ui.weak(self.keys(ui.ctx()))));
            ui.label(self.help());
            if is_off {
                ui.weak("Off for now: the run on show cannot be replayed");
            }
        };
        if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
            cx.ask(self);
        }
    }

    pub fn menu_entry(self, ui: &mut Ui, cx: &mut Cx) {
        let button = Button::selectable(self.is_on(cx), self.label()).shortcut_text(self.keys(ui.ctx()));
        let entry = ui.add_enabled(self.is_enabled(cx), button).accessible_name(self.label());
        if entry.clicked() {
            ui.close();
        }
        self.offer(entry, cx);
    }

    pub fn button(self, ui: &mut Ui, cx: &mut Cx, label: &str) {
        self.offer(ui.add_enabled(self.is_enabled(cx), Button::new(label).selected(self.is_on(cx))), cx);
    }

    pub fn icon_button(self, ui: &mut Ui, cx: &mut Cx, icon: Icon) {
        self.offer(widgets::icon_button(ui, icon, self.label(), self.is_on(cx)), cx);
    }

    /// A bar of tabs, each of which is an action.
    pub fn tabs(ui: &mut Ui, cx: &mut Cx, actions: &[Self]) {
        let tabs: Vec<_> = actions.iter().map(|action| (*action, action.label(), action.help())).collect();
        let current = actions.iter().find(|action| action.is_on(cx)).unwrap_or(&actions[0]);
        cx.requests.extend(widgets::tabs(ui, *current, &tabs).map(Into::into));
    }

    /// The id of its tab, if it has one.
    pub fn tab_id(self) -> Option<egui::Id> {
        use Action::*;
        matches!(
            self,
            ShowCVars
                | ShowScene
                | ShowStudy
                | ShowGame
                | ShowMetrics
                | ShowCompare
                | ShowEvents
                | ShowQueries
        )
        .then(|| widgets::tab_id(self.help()))
    }
}
