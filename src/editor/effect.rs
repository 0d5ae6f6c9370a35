//! What one part of the editor needs another to do.

use super::Notice;
use super::document::logs::KnownLayout;
use super::document::{OpenPreset, OpenScene, VariantSource};
use crate::cvar::{CVarId, Value};
use crate::engines::Program;
use crate::game::CommandLine;
use crate::record::{Run, SignalPair, Tone};
use crate::run::Scene;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A change outside the part that asks for it. The workspace carries it out.
pub(super) enum Effect {
    Say(Notice),
    /// Replaces the open preset, and forgets its undo steps.
    OpenPreset(OpenPreset),
    /// Replaces the open scene, and shows its script from the start.
    OpenScene(OpenScene),
    /// Gives a built-in scene the item that the preset remembers.
    UsePresetLoadout,
    /// Replaces the open scene with another version of it, and leaves the playhead alone.
    ReloadScene(OpenScene),
    EditScene(Box<Scene>),
    /// The open preset has been saved, and this is how it now stands.
    PresetSaved(OpenPreset),
    /// The open scene has been saved, and this is how it now stands.
    SceneSaved(OpenScene),
    /// Sets some values as an undo step of their own.
    SetValues(Vec<(CVarId, Value)>),
    /// The project now has the `agreed` values, and the preset is to have `theirs`, or none where they have no line.
    WrittenBack {
        agreed: BTreeMap<String, Value>,
        theirs: Vec<(String, Option<Value>)>,
    },
    AddVariant(String, VariantSource),
    /// Adds a variant in place of any that has its name.
    ReplaceVariant(String, VariantSource),
    /// Adds a finished run as a variant, shifted to where it is most like the run on show within a stretch of its own.
    LayOver {
        name: String,
        run: Arc<Run>,
        stretch_sec: [f64; 2],
    },
    /// Lays a finished run over the scene as a fit has found it to lie.
    PlaceAsFitted {
        run_id: u64,
        shift_sec: f64,
        /// The pairs whose signs the fit has turned, as they now are.
        turned: Vec<SignalPair>,
    },
    RememberLayout(KnownLayout),
    ShowRecording(PathBuf, Box<Run>),
    ShowLinked,
    /// The linked game has declared CVars, which the preset must take in.
    DeclareLinkedCVars,
    /// A game has linked while the open preset is that of `owner`.
    AskToSendPreset {
        game: String,
        owner: String,
    },
    /// The open preset is the linked game's from now on.
    GivePresetToGame,
    AskToLaunch(CommandLine),
    AgreeToLaunch(CommandLine),
    /// The scene's game needs this program, which was not found.
    AskForProgram(&'static Program),
    UseProgram(&'static Program, PathBuf),
    /// The scene's game has been launched, and can be replayed.
    GameStarted,
    /// The scene's game is being launched again. Its last run stays on show.
    GameRelaunching {
        /// Whether the old build can go on with a study, since it plays a copy of its files.
        had_a_copy: bool,
    },
    /// The scene has another game than before, or none.
    GameReplaced,
    /// Play by hand has come to its end by itself.
    EndHand,
}

/// The effects of one step, in order.
#[derive(Default)]
pub(super) struct Effects(pub Vec<Effect>);

impl Effects {
    pub fn push(&mut self, effect: Effect) {
        self.0.push(effect);
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.push(Effect::Say(Notice { tone, text: text.into() }));
    }
}

impl Notice {
    /// Says that something is done, with whatever there is to warn of.
    pub fn done(text: String, warnings: &[String]) -> Self {
        match warnings {
            [] => Self { tone: Tone::Good, text },
            _ => Self { tone: Tone::Caution, text: format!("{text}. But {}", warnings.join("; ")) },
        }
    }
}
