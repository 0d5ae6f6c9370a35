//! What `check` found, as the JUnit XML that build servers show.

use super::report::Verdict;
use crate::cli::output;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};
use std::io;

/// One check, or one problem of a game's run.
struct Case {
    name: String,
    message: String,
    status: Status,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failed,
    /// A problem that the scene allows.
    Skipped,
}

fn cases_of(verdict: &Verdict) -> Vec<Case> {
    let checks = verdict.results.checks.iter().map(|check| Case {
        name: format!("{} is {}", check.expectation.subject(), check.expectation.bounds()),
        message: format!("measured {}", output::measured(check.measured, "")),
        status: if check.passed() { Status::Passed } else { Status::Failed },
    });
    let problems = verdict.results.problems.iter().map(|problem| Case {
        name: problem.kind.title().into(),
        message: problem.to_string(),
        status: if problem.is_allowed { Status::Skipped } else { Status::Failed },
    });
    checks.chain(problems).collect()
}

/// XML has no way to write most control characters, which a game's errors may hold.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The file's bytes, with a test suite for each run.
pub(super) fn to_xml(verdicts: &[Verdict]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attribute(("name", "feelbench"))
        .write_inner_content(|xml| verdicts.iter().try_for_each(|verdict| write_suite(xml, verdict)))?;
    Ok(xml.into_inner())
}

fn write_suite(xml: &mut Writer<Vec<u8>>, verdict: &Verdict) -> io::Result<()> {
    let suite = printable(&format!("{} at {} Hz", verdict.title(), verdict.hz));
    let cases = cases_of(verdict);
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    xml.create_element("testsuite")
        .with_attribute(("name", &*suite))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*count(Status::Failed)))
        .with_attribute(("errors", "0"))
        .with_attribute(("skipped", &*count(Status::Skipped)))
        .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, &suite, case)))?;
    Ok(())
}

fn write_case(xml: &mut Writer<Vec<u8>>, suite: &str, case: &Case) -> io::Result<()> {
    let element = xml
        .create_element("testcase")
        .with_attribute(("classname", suite))
        .with_attribute(("name", &*printable(&case.name)));
    let tag = match case.status {
        Status::Passed => return element.write_empty().map(drop),
        Status::Failed => "failure",
        Status::Skipped => "skipped",
    };
    let message = printable(&case.message);
    element.write_inner_content(|xml| {
        xml.create_element(tag).with_attribute(("message", &*message)).write_empty().map(drop)
    })?;
    Ok(())
}
