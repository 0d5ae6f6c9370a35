//! Playing a run again with its code traced, and finding the scripts that play differently for that.

use crate::record::trace::Untraced;
use crate::record::{ProblemKind, Run};
use crate::run::RunError;
use crate::text::one_line;

/// How many scripts are searched for in one go. Each search takes several runs.
const MAX_SEARCHES: usize = 8;

/// Plays the run with all scripts traced but those that are given.
pub(super) type PlayTraced<'a> = &'a dyn Fn(&[Untraced]) -> Result<Run, RunError>;

/// What a run with some scripts traced is to the plain one.
enum Trial {
    Same(Box<Run>),
    /// What went wrong, which may name a script.
    Differs(String),
}

fn errors(run: &Run) -> impl Iterator<Item = &str> {
    let problems = run.results.problems.iter().filter(|problem| problem.kind == ProblemKind::ScriptError);
    problems.map(|problem| &*problem.detail)
}

/// The place in the code that an error starts with.
fn place_of(error: &str) -> &str {
    error.split(": ").next().unwrap_or(error)
}

fn try_without(left_out: &[Untraced], plain: &Run, play: PlayTraced) -> Result<Trial, RunError> {
    let traced = match play(left_out) {
        Ok(run) => run,
        Err(RunError::Failed(cause)) => return Ok(Trial::Differs(cause)),
        Err(other) => return Err(other),
    };
    // An error of the game's own may be worded in another way where a tracepoint hides a type.
    let is_new = |error: &&str| errors(plain).all(|old| place_of(old) != place_of(error));
    let new_errors: Vec<_> = errors(&traced).filter(is_new).collect();
    Ok(match new_errors.is_empty() && traced.hash() == plain.hash() {
        true => Trial::Same(traced.into()),
        false => Trial::Differs(new_errors.join("\n")),
    })
}

/// Some scripts that are left out, and more of them. `how` is what went wrong when those were traced.
fn with_more(left_out: &[Untraced], files: &[&String], how: &str) -> Vec<Untraced> {
    let cause = |file: &str| match how.lines().find_map(|line| line.split_once(file)) {
        Some((_, error)) => {
            format!("with tracepoints in it, it fails at line {}", one_line(error.trim_start_matches(':')))
        }
        None => "with tracepoints in it, the game does not play as it does without".into(),
    };
    let more = files.iter().map(|file| Untraced { file: file.to_string(), cause: cause(file) });
    left_out.iter().cloned().chain(more).collect()
}

/// A script whose tracing changes the game, by halving. `None` if the game differs even with none traced.
fn search<'f>(
    files: &[&'f String],
    left_out: &[Untraced],
    plain: &Run,
    play: PlayTraced,
) -> Result<Option<&'f String>, RunError> {
    let differs_with_first = |count: usize| {
        try_without(&with_more(left_out, &files[count..], ""), plain, play)
            .map(|trial| matches!(trial, Trial::Differs(_)))
    };
    if differs_with_first(0)? {
        return Ok(None);
    }
    let (mut sound, mut unsound) = (0, files.len());
    while unsound - sound > 1 {
        let middle = sound.midpoint(unsound);
        *(if differs_with_first(middle)? { &mut unsound } else { &mut sound }) = middle;
    }
    Ok(files.get(sound).copied())
}

/// The traced run that is the same as a plain one. `left_out` gains the scripts that had to be played as they are.
pub(super) fn trace_as_far_as_possible(
    plain: &Run,
    files: &[String],
    left_out: &mut Vec<Untraced>,
    play: PlayTraced,
) -> Result<Run, RunError> {
    let mut trial = try_without(left_out, plain, play)?;
    // A failure that passes, such as a timeout on a busy machine, must not be laid on a script.
    if let Trial::Differs(_) = trial {
        trial = try_without(left_out, plain, play)?;
    }
    for _ in 0..MAX_SEARCHES {
        let Trial::Differs(how) = &trial else { break };
        let mut traced: Vec<_> =
            files.iter().filter(|file| left_out.iter().all(|script| script.file != **file)).collect();
        // A script that an error names is likeliest to be at fault, and spares the search.
        traced.sort_by_key(|file| how.find(&**file).unwrap_or(usize::MAX));
        if let Some(named) = traced.first().filter(|file| how.contains(&***file)) {
            let without_it = with_more(left_out, &[named], how);
            if let Trial::Same(run) = try_without(&without_it, plain, play)? {
                *left_out = without_it;
                return Ok(*run);
            }
        }
        let unrepeated =
            "the game does not play the same way twice, so a second run cannot tell what its lines did";
        let found =
            search(&traced, left_out, plain, play)?.ok_or_else(|| RunError::Failed(unrepeated.into()))?;
        *left_out = with_more(left_out, &[found], how);
        trial = try_without(left_out, plain, play)?;
    }
    match trial {
        Trial::Same(run) => Ok(*run),
        Trial::Differs(_) => Err(RunError::Failed(format!(
            "more than {MAX_SEARCHES} of the game's scripts play differently with tracepoints in them"
        ))),
    }
}
