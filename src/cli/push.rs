use super::options::SentFlags;
use super::sent::Report;
use super::{Outcome, Result, output};
use crate::engines::export::{Format, select};
use crate::engines::unreal::remote_control::{Unreal, as_sent};
use crate::game::live::{CVarSync, Precision};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sent: SentFlags,
    /// Where Remote Control listens, such as http://127.0.0.1:30010
    #[arg(long, value_name = "URL")]
    unreal: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(Arguments { sent, unreal, json }: Arguments, out: &mut impl std::io::Write) -> Result {
    let values = sent.preset_and_values()?.1;
    let link = Unreal::at(&unreal)?;
    let wanted = sent.scope().cvars(&values).count();
    if wanted == 0 {
        return Err("the preset sets no values; --all sends the defaults too".to_owned().into());
    }
    let (selected, warnings) = select(&values, sent.scope(), Format::Console);
    output::warn(&warnings);
    let mut sync = CVarSync::new(Precision::Exact);
    let mut due = Vec::new();
    sync.track_only(selected.iter().map(as_sent));
    sync.reconcile(&values, |cvar, value| due.push((cvar.name.clone(), value)));
    // What was sent before a failure has changed the game, so it is still reported.
    let mut report = Report::default();
    let ended = due.iter().try_for_each(|(name, value)| {
        let answer = link.set(name, value);
        if let Ok(held) = &answer {
            sync.count_answer(name);
            sync.hear(name, held.clone());
        }
        let is_sent = answer.as_ref().err().is_none_or(|error| error.was_sent);
        if let Some(status) =
            values.registry().find_exact(name).filter(|_| is_sent).and_then(|id| sync.status(id, &values))
        {
            report.add(name, value, status);
        }
        answer.map(drop).map_err(|error| error.cause)
    });
    if !report.is_empty() || ended.is_ok() {
        if json { output::json(out, &report)? } else { report.print(out)? }
    }
    ended?;
    Ok(if report.confirmed() == wanted { Outcome::Success } else { Outcome::Failed })
}
