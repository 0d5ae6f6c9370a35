//! Everything that the menus, the palette and the keyboard can do, each with its label and shortcut.
//!
//! This is only the list. `action_state` says when an action can be used, `action_widgets` shows it,
//! and `perform` carries it out.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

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
        Open "Open…" [COMMAND O] "Open a preset, a scene, a schema, a glTF level, a recording or a play log. Files can also be dropped on the window";
        OpenProject "Open a Godot project…" "Tune a Godot 4 game as it is. Nothing is added to it";
        OpenLog "Open a play log…" "Plot a CSV or text file that any game has written, and fit values to it";
        ShowStartBar "Start bar" "Offer the ways in and the recent files, above the scene";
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
        RemapLog "Choose the log's columns…" "Say which column of the open log is the time, and what each of the others is";
        OpenLinkedRecording "Open the last game's recording" "A linked game's run is saved as it grows, and outlives the editor";
    } {
        SavePicture "Save a picture…" "The viewport and the plots at the playhead, titled with the scene and the values";
        SaveClip "Save a clip…" "A GIF of the selected stretch, or else of the run from its start; at most its first 30 s";
    } {
        Import "Import a file…" [COMMAND I] "Make a preset from an ini file, DumpCVars output or a C++ file";
        ImportFolder "Import an Unreal project…" "Make a preset from the CVars in a project's C++, and their values in its Config";
    } {
        ExportInto "Write back to the project…" [COMMAND_SHIFT I] "Show the lines of your project or your game's source that would change, and then change only those";
        ExportIni "Export for Unreal…" "A new ini file, under the engine's names";
        ExportConfigFile "Export for Godot…" "A ConfigFile";
        ExportUnity "Export for Unity…" "JSON for JsonUtility";
        ExportUnityClass "Export Unity's class…" "The C# class that the JSON fills";
        ExportJson "Export as JSON…" "One object, with each value under its full name";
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
        Inspect "Inspect the game…" [COMMAND_SHIFT P] "Tune or plot any property of the game's nodes and resources, as they are at the playhead";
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
        Loop "Loop" [NONE L] "Repeat the stretch around the playhead, or the measured stretch. Shift-drag a plot to choose one";
        Measure "Measure" [NONE M] "Leave a second cursor here, to measure time and value up to the playhead";
        AddNote "Note" [NONE N] "Pin a note to the playhead, or edit the one there. It is saved with the scene, take or recording";
    } {
        UseScript "Script" [NONE Num1] "Show the scene's own script";
        UseTake "Take" [NONE Num2] "Replay what you last played by hand";
        UseHand "Play by hand" [NONE Num3] "Take over from the playhead; any walking key does so too. Your own game is launched in its window, from its start";
        PlayFromHere "Play from here" [NONE F7] "Take the controls at the playhead, or at the start of the loop that is playing. While you play, this tries again from the same place";
    } {
        Moment "Make it the moment" [NONE K] "Tune and measure the selected stretch alone: up to its start, the take keeps its own values. Shift-drag the timeline to select one. Use it again to go back to the whole";
        TrimTake "Trim the take here" [SHIFT K] "Drop all of the take that comes after the playhead";
    } {
        Launch "Launch the game again" [NONE F5] "End the scene's game, and start it afresh";
        Watch "Watch in game" [NONE F6] "Play this input in the window of your Godot game, from the playhead, or the loop again and again. A drag reaches it as it runs";
        Listen "Listen for a game" [COMMAND L] "Let a running game connect, or stop listening";
        UseLinked "Game, live" [NONE Num4] "Show the linked game, at its newest frame";
        UseRecording "Recording" [NONE Num5] "Show the recording or the log that was last opened";
    }
    "Compare" {
        KeepVariant "Keep as a variant" [NONE B] "Keep what is on show as a ghost, to compare further edits with";
        AddVariantFile "Compare with a file…" "Add a preset, a recording or a log as a variant";
        Swap "Swap with the last variant" [NONE X] "Exchange the current values with those of the variant that was last kept";
        RemoveVariant "Remove the last variant" [SHIFT B] "Undo brings it back";
    } {
        LayOver "Lay it over the scene" "Show the scene, with the log or the recording on show as a ghost, shifted to where the two are most alike";
        DrawCurve "Draw a curve…" "Draw the curve that you want in a plot, and fit the values to it";
        ShowFit "Fit to a log or a curve…" "Find the values that bring the scene's curves closest to those of a log, a recording or a drawing";
    } {
        SolveGrid "Solve for the grid…" "Search for values that meet a target, and keep the checks, in every cell of the grid";
    } {
        SwapSides "Feel the other side" [NONE F8] "While you play or watch, swap between the current values and the last variant's. The key works in the game's window too";
        Blind "Blind trial" [SHIFT F8] "Feel the current values against the last variant's without knowing which is which, and learn whether you can tell them apart";
        PickSide "This side feels better" [NONE F9] "In a blind trial, pick the side that is on, and go on to the next round";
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
        ViewCamera "Camera view" [NONE C] "Look through the actor's follow camera or the game's own, or stop doing so";
    } {
        ViewGame "Game view" [NONE Y] "Show the picture that the game itself drew at the playhead, or go back to the shapes";
        VariantBeside "Variant beside" "In the Game view, show the variant's picture beside the current one";
        VariantWipe "Variant under a wipe" "In the Game view, show the variant's picture right of a line that you can drag";
        VariantGhost "Variant as a ghost" "In the Game view, show the variant as an outline in the current picture";
        ShowSource "Source view" [COMMAND P] "The game's script at the playhead: which lines ran, and with what values. Click a number in it to tune that";
    }
    "Window" {
        FitTime "Fit the timeline" [NONE T] "Show the whole run. Scroll on the ruler to zoom";
        FitEvent "Fit the timeline to the event" [NONE Period] "Zoom to the event at the playhead and loop it, so that a drag is seen on that one knock. Use it again to go back";
        ZoomTime "Zoom the timeline" [SHIFT T] "Show half as much, around the playhead";
        PlotAgainst "Plot one signal against another" "Show a plot beside the timeline, with a signal on each axis";
    } {
        ShowCVars "CVars" [COMMAND Num1] "The values to tune";
        ShowScene "Scene" [COMMAND Num2] "The bodies, the actor and the expectations";
        ShowStudy "Study" [COMMAND Num3] "Sweep values, rank what matters, solve for a target, or compare tick rates";
        ShowGame "Game" [COMMAND Num4] "Tune a running game: over the link, or through Unreal's Remote Control";
        ShowMetrics "Metrics" [COMMAND Num5] "What the run measured, and the scene's checks";
        ShowCompare "Compare" [COMMAND Num6] "The current values against up to six variants";
        ShowGrid "Grid" [COMMAND G] "The preset in every condition at once: scenes and takes, by items, by tick rates";
        ShowTakes "Takes" [COMMAND Num9] "What you have played in this scene, and whether each still passes its checks";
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
}
