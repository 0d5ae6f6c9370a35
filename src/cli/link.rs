use super::options::assignment;
use super::sent::Report;
use super::{Outcome, Result, output};
use crate::cvar::{Origin, Values};
use crate::engines::Standing;
use crate::engines::export::Scope;
use crate::link::DEFAULT_ADDRESS;
use crate::link::host::{Host, Presence, Purpose, Stream};
use crate::mechanics::registry;
use crate::preset::{Preset, shipped};
use crate::record::{Columns, Tone};
use crate::text::{Inputs, excerpt};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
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
    /// A port, or an address and a port. Port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// What the game must greet with. Any address but loopback needs one [default: $FEELBENCH_TOKEN]
    #[arg(long)]
    token: Option<String>,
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
    fn take_declarations(&mut self, host: &Host) {
        self.preset.declare(&host.cvars.declarations());
        self.values = self.preset.values();
        let registry = self.values.registry().clone();
        let in_use = host.cvars.ids_in(&registry);
        for (id, value) in
            self.assignments.iter().filter_map(|text| assignment(&registry, text, &in_use).ok())
        {
            self.values.set(id, value, Origin::CommandLine);
        }
    }

    fn is_answered(&self, host: &Host) -> bool {
        host.cvars.ids().all(|id| host.cvars.standing(id, &self.values) != Some(Standing::Waiting))
    }

    fn report(&mut self, host: &Host) -> Report {
        let (registry, mut report) = (self.values.registry(), Report::default());
        for (id, cvar) in Scope::Set.cvars(&self.values) {
            let standing = host.cvars.standing(id, &self.values).unwrap_or(Standing::Unknown);
            report.add(&cvar.name, self.values.get(id), standing);
        }
        output::warn(&self.preset.declare(&host.cvars.declarations()));
        output::warn(self.preset.warnings());
        for (name, value) in self.preset.unknown_entries() {
            report.add(&name, &value, Standing::Unknown);
        }
        let in_use = host.cvars.ids_in(registry);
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
    let read = |path: &PathBuf| shipped::file_or_named(path, registry());
    let preset = arguments.preset.as_ref().map_or_else(|| Ok(Preset::blank(registry())), read)?;
    if let Some(text) = arguments.set.iter().find(|text| !text.contains('=')) {
        return Err(format!("--set {}: expected NAME=VALUE", excerpt(text)).into());
    }
    // Found out now, and not after an hour of recording.
    let inputs: Inputs = preset.files().collect();
    arguments.csv.iter().try_for_each(|path| inputs.check(path))?;
    let mut wanted = Wanted { values: preset.values(), preset, assignments: &arguments.set };

    let thread = std::thread::current();
    let token = &arguments.token.clone().or(std::env::var("FEELBENCH_TOKEN").ok()).unwrap_or_default();
    let mut host = Host::listen(&arguments.listen, token, Purpose::File, Arc::new(move || thread.unpark()))?;
    wanted.take_declarations(&host);
    let (Some(stream), outcome) = record(&arguments, &mut host, &mut wanted) else {
        output::say("error: no game connected");
        return Ok(Outcome::Failed);
    };

    let (recording, report) = (stream.recording(), wanted.report(&host));
    if let Some(path) = &arguments.csv {
        inputs.save(path, &recording.to_csv(Columns::WithEvents)?)?;
    }
    if arguments.json {
        let (game, hz, ticks, values) = (&stream.game, recording.hz, recording.ticks, &report);
        let events = super::run::events_json(recording);
        output::json(
            out,
            &serde_json::json!({"game": game, "hz": hz, "ticks": ticks, "values": values, "events": events}),
        )?;
    } else {
        let (ticks, hz, events) = (recording.ticks, recording.hz, recording.events.len());
        writeln!(out, "{}: {ticks} ticks at {hz} Hz, {events} events", stream.game)?;
        report.print(out)?;
    }
    Ok(if report.is_all_confirmed() { outcome } else { Outcome::Failed })
}

/// It has failed if it ends short of `--duration`.
fn record(arguments: &Arguments, host: &mut Host, wanted: &mut Wanted) -> (Option<Stream>, Outcome) {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    let flag = is_interrupted.clone();
    let _ = ctrlc::set_handler(move || flag.store(true, Relaxed));
    output::say(format!("listening on {}; Ctrl-C ends it", host.address()));

    let (mut stream, mut heard_at, mut complete_at) = (None, Instant::now(), None);
    loop {
        std::thread::park_timeout(Duration::from_millis(100));
        let news = host.poll(&mut stream);
        for (tone, text) in news.notices {
            output::say(format!("{}{text}", if tone < Tone::Caution { "" } else { "warning: " }));
        }
        if news.has_declared {
            wanted.take_declarations(host);
            host.reconcile(&wanted.values);
        }
        if let Some((stream, duration)) = stream.as_mut().zip(arguments.duration) {
            stream.most_ticks = stream
                .most_ticks
                .min((duration.as_secs_f64() * f64::from(stream.recording().hz)).ceil() as usize);
        }
        if stream.as_ref().is_some_and(Stream::is_full) {
            complete_at.get_or_insert_with(Instant::now);
        }
        if host.presence == Presence::Linked {
            heard_at = Instant::now();
        }
        let is_over = complete_at.is_some_and(|at| wanted.is_answered(host) || at.elapsed() > ANSWER_WITHIN)
            || matches!(host.presence, Presence::Gone(_)) && !arguments.stay
            || arguments.wait.is_some_and(|wait| heard_at.elapsed() > wait)
            || is_interrupted.load(Relaxed);
        if is_over {
            break;
        }
    }
    let recorded_sec = stream.as_ref().map_or(0.0, |own| own.recording().time_sec(own.recording().ticks));
    let is_short = arguments.duration.is_some_and(|duration| recorded_sec < duration.as_secs_f64() - 1e-6);
    if complete_at.is_some() && (is_short || arguments.duration.is_none()) {
        output::warn(&[format!("the recording is full at {recorded_sec:.0} s")]);
    } else if is_short && stream.is_some() {
        output::warn(&[format!("only {recorded_sec:.2} s were recorded")]);
    }
    (stream, if is_short { Outcome::Failed } else { Outcome::Success })
}
