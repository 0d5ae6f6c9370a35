use super::options::SentFlags;
use super::sent::Report;
use super::{Outcome, Result, output};
use crate::engines::Standing;
use crate::engines::export::{Format, select};
use crate::engines::unreal::remote_control::Unreal;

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
    let (values, game) = (sent.preset_and_values()?.1, Unreal::at(&unreal)?);
    let wanted = sent.scope().cvars(&values).count();
    if wanted == 0 {
        return Err("the preset sets no values; --all sends the defaults too".to_owned().into());
    }
    let (selected, warnings) = select(&values, sent.scope(), Format::Console);
    output::warn(&warnings);
    // What was sent before a failure has changed the game, so it is still reported.
    let mut report = Report::default();
    let ended = selected.iter().try_for_each(|own| {
        let standing = game.set(own).map_err(|error| {
            if error.was_sent {
                report.add(own.name, own.value, Standing::Waiting);
            }
            error.cause
        });
        standing.map(|standing| report.add(own.name, own.value, standing))
    });
    if !report.is_empty() || ended.is_ok() {
        if json { output::json(out, &report)? } else { report.print(out)? }
    }
    ended?;
    Ok(if report.confirmed() == wanted { Outcome::Success } else { Outcome::Failed })
}
