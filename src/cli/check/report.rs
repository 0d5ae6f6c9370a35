//! What `check` found, as a table and as JSON.

use crate::cli::output;
use crate::cli::run::problem_json;
use crate::cvar::Value;
use crate::record::{Checked, Problem, ProblemKind, Results, Run};
use serde_json::json;

/// How one run came out.
pub(super) struct Verdict {
    scene: String,
    /// In lower case, if one was swapped in.
    loadout: Option<String>,
    pub hz: u32,
    pub results: Results,
}

impl Verdict {
    pub fn of(scene: String, loadout: Option<&str>, mut run: Run) -> Self {
        let vain_wait = run.vain_wait().map(|detail| Problem::new(ProblemKind::InputNeverCame, detail));
        run.results.problems.extend(vain_wait);
        Self { scene, loadout: loadout.map(str::to_lowercase), hz: run.hz, results: run.results }
    }

    /// The scene, with its loadout if one was swapped in.
    pub fn title(&self) -> String {
        self.loadout.as_ref().map_or(self.scene.clone(), |loadout| format!("{}, {loadout}", self.scene))
    }
}

/// A value of a scene's that stands in place of its game's own.
#[derive(PartialEq, serde::Serialize)]
pub(super) struct Hidden {
    pub scene: String,
    pub name: String,
    pub value: Value,
    pub own: Value,
}

impl std::fmt::Display for Hidden {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { scene, name, value, own } = self;
        write!(f, "{scene} sets {name} to {value}, which hides the game's own {own}")
    }
}

pub(super) struct Report {
    pub verdicts: Vec<Verdict>,
    pub hidden: Vec<Hidden>,
    /// The names that were set, and that no checked scene reads.
    pub unread: Vec<String>,
}

impl Report {
    fn checks(&self) -> impl Iterator<Item = (&Verdict, &Checked)> {
        self.verdicts
            .iter()
            .flat_map(|verdict| verdict.results.checks.iter().map(move |check| (verdict, check)))
    }

    fn problems(&self) -> impl Iterator<Item = (&Verdict, &Problem)> {
        self.verdicts
            .iter()
            .flat_map(|verdict| verdict.results.problems.iter().map(move |own| (verdict, own)))
    }

    fn failing_problems(&self) -> impl Iterator<Item = (&Verdict, &Problem)> {
        self.problems().filter(|(_, problem)| !problem.is_allowed)
    }

    pub fn has_passed(&self) -> bool {
        self.checks().all(|(_, check)| check.passed()) && self.failing_problems().next().is_none()
    }

    pub fn to_json(&self) -> serde_json::Value {
        let check = |(verdict, check): (&Verdict, &Checked)| {
            let expected = &check.expectation;
            json!({
                "scene": verdict.scene, "loadout": verdict.loadout, "hz": verdict.hz,
                "metric": expected.metric, "event": expected.event,
                "reason": expected.reason, "min": expected.min, "max": expected.max,
                "measured": output::json_number(check.measured), "passed": check.passed(),
            })
        };
        let problems = |is_allowed| -> Vec<_> {
            let listed = self.problems().filter(|(_, problem)| problem.is_allowed == is_allowed);
            listed.map(|(verdict, problem)| problem_json(&verdict.scene, problem)).collect()
        };
        json!({
            "passed": self.has_passed(), "checks": self.checks().map(check).collect::<Vec<_>>(),
            "problems": problems(false), "allowed": problems(true), "hidden": self.hidden, "unread": self.unread,
        })
    }

    pub fn print(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        // Failures go last, where a log is read from.
        let (passed, failed): (Vec<_>, Vec<_>) = self.checks().partition(|(_, check)| check.passed());
        let row = |(verdict, check): &(&Verdict, &Checked)| {
            [
                if check.passed() { "ok" } else { "FAIL" }.into(),
                verdict.title(),
                format!("{} Hz", verdict.hz),
                check.expectation.subject(),
                format!("expected {}", check.expectation.bounds()),
                format!("measured {}", output::measured(check.measured, "")),
            ]
        };
        output::table(out, passed.iter().chain(&failed).map(row))?;
        let (allowed, failing): (Vec<_>, Vec<_>) =
            self.problems().partition(|(_, problem)| problem.is_allowed);
        let row = |(verdict, problem): &(&Verdict, &Problem)| {
            let status = if problem.is_allowed { "allowed" } else { "FAIL" };
            [status.into(), verdict.title(), format!("{} Hz", verdict.hz), problem.to_string()]
        };
        output::table(out, allowed.iter().chain(&failing).map(row))?;
        let count = format!("{} of {} checks", passed.len(), passed.len() + failed.len());
        let verdict = match failing.first() {
            Some((_, problem)) => {
                format!("Failed, since {}. {count} are within their bounds", problem.kind.title())
            }
            None => format!("{count} passed"),
        };
        writeln!(out, "\n{verdict}{}", self.caveats())
    }

    /// What a pass does not cover, to follow the count.
    fn caveats(&self) -> String {
        let mut caveats = Vec::new();
        if !self.unread.is_empty() {
            caveats.push(format!("no checked scene reads {} of the values", self.unread.len()));
        }
        if !self.hidden.is_empty() {
            let names: Vec<_> = self.hidden.iter().map(|hidden| &*hidden.name).collect();
            caveats.push(format!("a scene hides the game's own {}", names.join(", ")));
        }
        if caveats.is_empty() { String::new() } else { format!(", but {}", caveats.join(", and ")) }
    }
}
