//! `check --junit`.

use super::Folder;
use quick_xml::events::Event;
use std::collections::BTreeMap;

/// Each element's name, with its attributes.
fn elements(xml: &str) -> Vec<(String, BTreeMap<String, String>)> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let text =
        |bytes: &[u8]| quick_xml::escape::unescape(str::from_utf8(bytes).unwrap()).unwrap().into_owned();
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let attributes = tag.attributes().map(Result::unwrap);
                let attributes = attributes.map(|pair| (text(pair.key.as_ref()), text(&pair.value)));
                elements.push((text(tag.name().as_ref()), attributes.collect()));
            }
            Event::Eof => return elements,
            _ => {}
        }
    }
}

#[test]
fn each_check_is_a_case_and_a_failure_says_what_was_measured() {
    let folder = Folder::new();
    // Standing still for a second has no impact.
    let scene = r#"Scene(version: 2, duration_sec: 1,
        actor: Carrier(at: (0, 0, 0), item: (size: (50, 40, 30), reach: 75, height: 25, health: 52)),
        bodies: [(shape: Box(size: (900, 900, 20)), at: (0, 0, -10))],
        expect: [(metric: "impacts", max: 0), (metric: "impacts", min: 2)])"#;
    folder.write("벽&'창'.ron", scene);
    assert_eq!(folder.run("check 벽&'창'.ron --hz 30,60 --junit feel.xml").status, 1);
    let elements = elements(&folder.read("feel.xml"));
    let tags: Vec<_> = elements.iter().map(|(tag, _)| tag.as_str()).collect();
    let suite = ["testsuite", "testcase", "testcase", "failure"];
    assert_eq!(tags, [&["testsuites"][..], &suite, &suite].concat());
    let suite = &elements[5].1;
    assert_eq!([&suite["name"], &suite["tests"], &suite["failures"]], ["벽&'창'.ron at 60 Hz", "2", "1"]);
    assert_eq!(elements[4].1["message"], "measured 0");
}

#[test]
fn a_game_that_does_not_repeat_fails_there_too() {
    let folder = Folder::with_game("random", "");
    assert_eq!(folder.run("check game.ron --trust --junit feel.xml").status, 1);
    let elements = elements(&folder.read("feel.xml"));
    assert_eq!(elements[1].1["failures"], "1");
    assert_eq!(elements[3].1["name"], "the game is not repeatable");
}

#[test]
fn the_report_replaces_an_old_one_and_no_other_file() {
    let folder = Folder::new();
    let before = folder.read("vault.scene.ron");
    folder.refuses("check --junit vault.scene.ron wall.scene.ron", &["vault.scene.ron", "not XML"]);
    folder.refuses("check vault.scene.ron --junit vault.scene.ron", &["left alone"]);
    assert_eq!(folder.read("vault.scene.ron"), before);
    folder.write("feel.xml", "<testsuites/>");
    folder.ok("check wall.scene.ron --junit feel.xml");
    assert!(folder.read("feel.xml").contains("<testcase"));
}
