//! A toy engine, which shows that one folder and one line in the list make an engine.
//!
//! A project is one file, `toy.txt`, of lines such as `jump_speed = 4`. Its process is the test binary, which
//! answers a run with one line for each tick: the player's height in metres.

mod process;
mod tests;

use crate::cvar::{Declaration, Value, Values};
use crate::engines::project::DriverContext;
use crate::engines::write_back::{self, Base, Ledger, Merge, Proposal, Versions};
use crate::engines::{Engine, FileEdit, GameRef, Imported, PlannedFile, Project, StoredNames};
use crate::game::CommandLine;
use crate::game::driver::{Decoder, Driver, Heard, Invocation, Mode, Request};
use crate::job::Progress;
use crate::preset::Preset;
use crate::preset::schema::{Entry, declaration};
use crate::record::Metric;
use crate::record::report::{Body, PlayerKind, PlayerState, Space, TickReport, WorldChange, player_metrics};
use crate::run::RunError;
use crate::scene::{GameInfo, GameSyntax};
use crate::text::{FileError, read_text};
use glam::{Affine3A, Vec3};
use std::sync::{Arc, LazyLock};

const FILE: &str = "toy.txt";
static METRICS: LazyLock<Vec<Metric>> = LazyLock::new(|| player_metrics(&[Space::METRES_Y_UP]));

pub(in crate::engines) static ENGINE: Engine = Engine {
    syntax: GameSyntax {
        actor: "Toy",
        folder_key: "project",
        project_file: Some(FILE),
        option_keys: &[],
        check: |_| Ok(()),
        metrics: || &METRICS,
        has_user_folder: false,
        has_frames: false,
        takes_edits: false,
    },
    program: None,
    timeout_sec: 10.0,
    can_be_watched: false,
    // Each request carries the whole project, as it was read at the launch.
    plays_a_copy: true,
    command: |_| process::command(),
    source_files: |game| vec![game.folder.join(FILE)],
    watched_files: |game| vec![game.folder.join(FILE)],
    jump_control: |_| Ok(Some("jump")),
    read: |game| Ok(Arc::new(ToyProject::read(game)?)),
};

struct ToyProject {
    game: GameRef,
    /// One for each line.
    cvars: Vec<Declaration>,
}

impl ToyProject {
    fn read(game: &GameRef) -> Result<Self, FileError> {
        let path = game.folder.join(FILE);
        let cvar = |line: &str| {
            let (name, number) = line.split_once(" = ")?;
            let default = Some(Value::Float(number.parse().ok()?));
            declaration(Entry { name: format!("toy.{name}"), default, ..Entry::default() }).ok()
        };
        let cvars = read_text(&path)?.0.lines().map(cvar).collect::<Option<_>>();
        Ok(Self {
            game: game.clone(),
            cvars: cvars.ok_or(FileError::new(path.display(), "expected `name = number`"))?,
        })
    }

    /// The file's text, with whatever value `pick` gives each line.
    fn text_with(&self, mut pick: impl FnMut(&Declaration) -> Option<Value>) -> String {
        let line = |cvar: &Declaration| {
            format!("{} = {}\n", cvar.short_name(), pick(cvar).unwrap_or(cvar.default.clone()))
        };
        self.cvars.iter().map(line).collect()
    }
}

/// The value that is set for a CVar, if any is.
fn set_value(values: &Values, cvar: &Declaration) -> Option<Value> {
    values.registry().find_exact(&cvar.name).filter(|id| values.is_set(*id)).map(|id| values.get(id).clone())
}

impl Project for ToyProject {
    fn info(&self, _: &Arc<GameInfo>, _: StoredNames) -> Arc<GameInfo> {
        Arc::new(GameInfo {
            name: "Toy".into(),
            hz: self.hz(),
            cvars: self.cvars.clone(),
            abilities: crate::scene::GameAbilities { is_played_by_hand: true, ..Default::default() },
            has_defaults_in_files: true,
            metrics: METRICS.clone(),
            ..GameInfo::default()
        })
    }

    fn driver(self: Arc<Self>, context: DriverContext) -> Result<Arc<dyn Driver>, RunError> {
        Ok(Arc::new(ToyDriver { project: self, command: context.command.clone() }))
    }

    fn propose(&self, request: &write_back::Request, merge: &mut Merge) -> Result<Proposal, String> {
        let mut ledger = Ledger::of_preset(request.own_folder, request.preset, &self.game.folder, None)?;
        let mut edit = FileEdit::open(&self.game.folder.join(FILE))?;
        edit.new_text = self.text_with(|cvar| {
            let mine = set_value(request.values, cvar)?;
            let base = request.preset.bases.get(&cvar.name).or(ledger.base(&cvar.name));
            let base = base.cloned().map_or(Base::Unknown, Base::Value);
            let versions = Versions { base, mine: &mine, theirs: Some(&cvar.default), is_asked_for: false };
            merge.takes_mine(&cvar.name, versions, || FILE.into()).then(|| ledger.note(&cvar.name, &mine))?;
            Some(mine)
        });
        let file = PlannedFile { diff: edit.diff(), edit, summary: "written".into() };
        Ok(Proposal { files: vec![file], ledgers: vec![ledger], ..Proposal::default() })
    }

    fn import(&self, _: Option<&Preset>) -> Result<Imported, String> {
        Ok(Imported::of_project(&self.game, &self.cvars, Vec::new(), self.game.source_files()))
    }
}

struct ToyDriver {
    project: Arc<ToyProject>,
    command: CommandLine,
}

impl Driver for ToyDriver {
    fn prepare_process(&self, _: Mode, _fps: u32, _: &Progress) -> Result<Invocation, RunError> {
        Ok(Invocation::in_place(self.command.clone()))
    }

    /// The process plays the very text that a write back would save.
    fn complete_request(&self, request: &mut Request) -> Result<(), RunError> {
        request.message.driver = Some(self.project.text_with(|cvar| set_value(&request.values, cvar)).into());
        Ok(())
    }

    fn decoder(&self, _: &Request) -> Box<dyn Decoder> {
        let player = Body { world_from_body: Affine3A::IDENTITY, parts: Vec::new() };
        let world =
            vec![WorldChange::Space(Space::METRES_Y_UP), WorldChange::Player(player, PlayerKind::Character)];
        Box::new(ToyDecoder { world, height_m: None })
    }

    fn script_error(&self, line: &str, _: &str) -> Option<String> {
        line.split_once("toy error: ").map(|(_, cause)| cause.into())
    }
}

struct ToyDecoder {
    /// What the first report is to say of the world.
    world: Vec<WorldChange>,
    height_m: Option<f32>,
}

impl Decoder for ToyDecoder {
    fn take_in(&mut self, line: &[u8], number: usize) -> Result<(), String> {
        let height_m = String::from_utf8_lossy(line).trim().parse();
        self.height_m = Some(height_m.map_err(|_| format!("sent no height on line {number}"))?);
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Heard>, String> {
        let Some(height_m) = self.height_m.take() else { return Ok(None) };
        let player = PlayerState::at(Vec3::Z * height_m);
        let report = TickReport {
            world: std::mem::take(&mut self.world),
            player: Some(player),
            ..TickReport::default()
        };
        Ok(Some(Heard::Tick(report.into())))
    }
}
