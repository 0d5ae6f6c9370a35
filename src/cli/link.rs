use super::options::assignment;
use super::sent::Report;
use super::{Outcome, Result, output};
use crate::cvar::{Origin, Values};
use crate::engines::export::Scope;
use crate::game::Admission;
use crate::game::live::SyncStatus;
use crate::game::live::{LinkServer, LinkState, Purpose};
use crate::link::DEFAULT_ADDRESS;
use crate::mechanics::Library;
use crate::preset::Preset;
use crate::record::report::RunBuilder;
use crate::record::{Columns, Detail, Run, RunCVar, Tone};
use crate::text::{Inputs, excerpt};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the end of a recording waits for the game to answer the last values.
const ANSWER_WITHIN: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A preset file or a shipped preset, to apply to the game
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Set a CVar over the preset; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Write every signal, state and event to a file, one row a tick
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the whole run to a recording, which opens with no game at hand
    #[arg(long, value_name = "FILE.fbrun")]
    record: Option<PathBuf>,
    #[command(flatten)]
    metrics: super::metrics::MetricFlags,
    /// A port, or an address and a port. Port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// What the game must greet with. A web page needs one, as does any address but loopback [default: $FEELBENCH_TOKEN]
    #[arg(long)]
    token: Option<String>,
    /// Let in web pages of this origin, such as https://my.game, beside the loopback ones; may be repeated
    #[arg(long, value_name = "URL")]
    origin: Vec<String>,
    /// End once this much of the game's time is recorded
    #[arg(long, value_name = "SEC", value_parser = seconds)]
    duration: Option<Duration>,
    /// Give up after this long with no game, or with a silent one
    #[arg(long, value_name = "SEC", value_parser = seconds)]
    wait: Option<Duration>,
    /// When the game leaves, wait for it to come back
    #[arg(long)]
    stay: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let sec = text.parse().ok().and_then(|sec| Duration::try_from_secs_f64(sec).ok());
    sec.filter(|sec| !sec.is_zero()).ok_or("expected a number of seconds above 0")
}

/// The preset and `--set`, whose names mean something only once the game has declared them.
struct Wanted<'a> {
    preset: Preset,
    assignments: &'a [String],
    values: Values,
}

impl Wanted<'_> {
    fn take_declarations(&mut self, server: &LinkServer) {
        self.preset.declare(&server.cvars.declarations());
        self.values = self.preset.values();
        let registry = self.values.registry().clone();
        let in_use = server.cvars.ids_in(&registry);
        for (id, value) in
            self.assignments.iter().filter_map(|text| assignment(&registry, text, &in_use).ok())
        {
            self.values.set(id, value, Origin::CommandLine);
        }
    }

    fn is_answered(&self, server: &LinkServer) -> bool {
        server.cvars.ids().all(|id| server.cvars.status(id, &self.values) != Some(SyncStatus::Waiting))
    }

    fn report(&mut self, server: &LinkServer) -> Report {
        let registry = self.values.registry();
        let mut report = Report::default();
        for (id, cvar) in Scope::Set.cvars(&self.values) {
            let status = server.cvars.status(id, &self.values).unwrap_or(SyncStatus::Unknown);
            report.add(&cvar.name, self.values.get(id), status);
        }
        output::warn(&self.preset.declare(&server.cvars.declarations()));
        output::warn(self.preset.warnings());
        for (name, value) in self.preset.unknown_entries() {
            report.add(&name, &value, SyncStatus::Unknown);
        }
        let in_use = server.cvars.ids_in(registry);
        for text in self.assignments {
            if let (Err(cause), Some((name, value))) =
                (assignment(registry, text, &in_use), text.split_once('='))
            {
                output::warn(&[format!("--set {cause}")]);
                report.add_unsent(name, value, registry.find_among(name, &in_use).is_some());
            }
        }
        report
    }
}

pub(super) fn main(arguments: Arguments, out: &mut impl std::io::Write) -> Result {
    let library = Library::new();
    let read = |path: &PathBuf| library.file_or_shipped_preset(path);
    let preset = arguments.preset.as_ref().map_or_else(|| Ok(library.blank_preset()), read)?;
    if let Some(text) = arguments.set.iter().find(|text| !text.contains('=')) {
        return Err(format!("--set {}: expected NAME=VALUE", excerpt(text)).into());
    }
    // Found out now, and not after an hour of recording.
    let inputs: Inputs = preset.files().collect();
    super::run::check_outputs(&inputs, &arguments.csv, &arguments.record)?;
    let mut wanted = Wanted { values: preset.values(), preset, assignments: &arguments.set };

    let thread = std::thread::current();
    let token = arguments.token.clone().or(std::env::var("FEELBENCH_TOKEN").ok()).unwrap_or_default();
    let admission = Admission { token, origins: arguments.origin.clone(), ..Admission::default() };
    let purpose = Purpose::File(if arguments.record.is_some() { Detail::Full } else { Detail::Signals });
    let mut server =
        LinkServer::listen(&arguments.listen, admission, purpose, Arc::new(move || thread.unpark()))?;
    wanted.take_declarations(&server);
    let (Some(linked), outcome) = record(&arguments, &mut server, &mut wanted) else {
        output::say("error: no game connected");
        return Ok(Outcome::Failed);
    };

    let mut run = linked.into_run();
    let report = wanted.report(&server);
    warn_of_late_values(&run, &wanted.values);
    arguments.metrics.measure_or_warn(&mut run);
    if let Some(path) = &arguments.record {
        run.save(path, &inputs)?;
    }
    if let Some(path) = &arguments.csv {
        inputs.save(path, &run.to_csv(Columns::WithEvents)?)?;
    }
    let game = &run.conditions.title;
    let hz = run.hz;
    let ticks = run.ticks;
    if arguments.json {
        let events = super::run::events_json(&run);
        let metrics = super::run::metrics_json(&run);
        output::json(
            out,
            &serde_json::json!({
                "game": game, "hz": hz, "ticks": ticks, "hash": run.hash(), "values": report,
                "metrics": metrics, "events": events,
            }),
        )?;
    } else {
        writeln!(out, "{game}: {ticks} ticks at {hz} Hz, {} events", run.events.len())?;
        super::run::print_metrics(&run, out)?;
        report.print(out)?;
    }
    Ok(if report.is_all_confirmed() { outcome } else { Outcome::Failed })
}

/// Says so if the game played some of the run before it had our values.
fn warn_of_late_values(run: &Run, values: &Values) {
    let first_tick_with = |cvar: &RunCVar| {
        let id = values.registry().find_exact(&cvar.name).filter(|id| values.is_set(*id))?;
        cvar.history.changed_on().filter(|_| cvar.at(0) != values.get(id))
    };
    if let Some(tick) = run.conditions.cvars.iter().filter_map(first_tick_with).max() {
        output::warn(&[format!(
            "the game did not wait for its values, and played up to tick {tick} without them; see `ready` in the protocol"
        )]);
    }
}

/// Records the linked game's run until it ends. The outcome is a failure if that is short of `--duration`.
fn record(
    arguments: &Arguments,
    server: &mut LinkServer,
    wanted: &mut Wanted,
) -> (Option<RunBuilder>, Outcome) {
    let progress = Arc::new(crate::job::Progress::default());
    crate::cleanup::cancel_on_signal(&progress);
    output::say(format!("listening on {}; Ctrl-C ends it", server.address()));

    let mut linked = None;
    let mut heard_at = Instant::now();
    let mut complete_at = None;
    loop {
        std::thread::park_timeout(Duration::from_millis(100));
        let news = server.poll(&mut linked);
        for (tone, text) in news.notices {
            output::say(format!("{}{text}", if tone < Tone::Caution { "" } else { "warning: " }));
        }
        if news.has_declared {
            wanted.take_declarations(server);
            server.reconcile(&wanted.values);
            server.release_game();
        }
        if let Some((linked, duration)) = linked.as_mut().zip(arguments.duration) {
            linked.most_ticks =
                linked.most_ticks.min((duration.as_secs_f64() * f64::from(linked.run().hz)).ceil() as usize);
        }
        if linked.as_ref().is_some_and(RunBuilder::is_full) {
            complete_at.get_or_insert_with(Instant::now);
        }
        if server.state == LinkState::Linked {
            heard_at = Instant::now();
        }
        let is_over = complete_at
            .is_some_and(|at| wanted.is_answered(server) || at.elapsed() > ANSWER_WITHIN)
            || matches!(server.state, LinkState::Gone(_)) && !arguments.stay
            || arguments.wait.is_some_and(|wait| heard_at.elapsed() > wait)
            || progress.is_cancelled();
        if is_over {
            break;
        }
    }
    let recorded_sec = linked.as_ref().map_or(0.0, |linked| linked.run().time_sec(linked.run().ticks));
    let is_short = arguments.duration.is_some_and(|duration| recorded_sec < duration.as_secs_f64() - 1e-6);
    if complete_at.is_some() && (is_short || arguments.duration.is_none()) {
        output::warn(&[format!("the recording is full at {recorded_sec:.0} s")]);
    } else if is_short && linked.is_some() {
        output::warn(&[format!("only {recorded_sec:.2} s were recorded")]);
    }
    (linked, if is_short { Outcome::Failed } else { Outcome::Success })
}
