//! The manual is read from an archive too, so its links must lead to what is packed there.

use std::path::{Path, PathBuf};

const PACKED: [&str; 6] = ["README.md", "CHANGELOG.md", "docs", "examples", "presets", "clients"];

fn pages() -> Vec<PathBuf> {
    let docs = Path::new("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    docs.chain(["README.md".into(), "CHANGELOG.md".into()]).collect()
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    std::fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn links(page: &Path) -> Vec<String> {
    let targets = prose(page)
        .split("](")
        .skip(1)
        .map(|rest| rest.split(')').next().unwrap().to_owned())
        .collect::<Vec<_>>();
    targets.into_iter().filter(|target| !target.contains("://")).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_packed_file_and_a_heading_that_it_has() {
    let packed = PACKED.map(|name| dunce::canonicalize(name).unwrap());
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page) {
            let (name, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let is_packed =
                dunce::canonicalize(&file).is_ok_and(|file| packed.iter().any(|top| file.starts_with(top)));
            if !is_packed || !anchor.is_empty() && !anchors(&file).iter().any(|known| known == anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let links = links(Path::new("README.md"));
    let is_linked =
        |page: &PathBuf| links.iter().any(|link| Path::new(link.split('#').next().unwrap()) == page);
    let unlinked: Vec<_> =
        pages().into_iter().filter(|page| !page.ends_with("README.md") && !is_linked(page)).collect();
    assert!(unlinked.is_empty(), "{unlinked:?}");
}
