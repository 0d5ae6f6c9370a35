use super::options::SentFlags;
use super::{Outcome, Result, output};

use crate::engines::export::{Exported, Format, select};
use crate::engines::remote_control::{ReadBack, Unreal};
use crate::text::excerpt;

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
    let (values, game) = (sent.values()?, Unreal::at(&unreal)?);
    let wanted = sent.scope().cvars(&values).count();
    if wanted == 0 {
        return Err("the preset sets no values; --all sends the defaults too".to_owned().into());
    }
    let (selected, warnings) = select(&values, sent.scope(), Format::Console);
    output::warn(&warnings);
    // What was sent before a failure has changed the game, so it is still reported.
    let mut rows = Vec::new();
    let ended = selected.iter().try_for_each(|own| game.set(own).map(|read| rows.push((own, read))));
    if !rows.is_empty() || ended.is_ok() {
        print(&rows, json, out)?;
    }
    ended?;
    let confirmed = rows.iter().filter(|(_, read)| *read == ReadBack::Confirmed).count();
    Ok(if confirmed == wanted { Outcome::Success } else { Outcome::Failed })
}

fn print(
    rows: &[(&Exported, ReadBack)],
    as_json: bool,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    let rows = rows.iter().map(|(own, read)| match read {
        ReadBack::Confirmed => (own, "confirmed", None),
        ReadBack::Different(held) => (own, "different", Some(held)),
        ReadBack::Unknown => (own, "unknown", None),
    });
    if as_json {
        let rows = rows.map(|(own, status, held)| {
            serde_json::json!({"name": own.name, "value": own.value, "status": status, "in_game": held})
        });
        return output::json(out, &rows.collect::<Vec<_>>());
    }
    output::table(
        out,
        rows.map(|(own, status, held)| {
            let held = held.map(|held| format!(": the game has {}", excerpt(held))).unwrap_or_default();
            [own.name.to_owned(), own.value.to_string(), format!("{status}{held}")]
        }),
    )
}
