use super::*;
use crate::cvar::{Origin, Values};
use crate::engines::DiffLine;
use crate::engines::WriteBack;
use crate::engines::export::Scope;
use crate::engines::write_back::{Destination, Request};
use crate::run::tests::values;
use proptest::prelude::*;

fn plan(
    file: &str,
    text: &str,
    (values, preset): (&Values, &Preset),
    section: Option<&str>,
) -> Result<WriteBack, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(file);
    std::fs::write(&path, text).unwrap();
    WriteBack::plan(&Request {
        preset,
        values,
        scope: Scope::Set,
        destination: &Destination::Unreal(path, section.map(String::from)),
        choices: &Default::default(),
        inputs: &Default::default(),
        own_folder: None,
    })
}

fn written(file: &str, text: &str, assignments: &str, section: Option<&str>) -> Result<String, String> {
    plan(file, text, (&values(assignments), &Preset::blank(registry())), section)
        .map(|mut plan| plan.files.remove(0).edit.new_text)
}

fn updated(text: &str, assignments: &str, section: Option<&str>) -> String {
    written("a.ini", text, assignments, section).unwrap()
}

/// Imports the text, sets one CVar, and plans to write back.
fn round_trip(file: &str, text: &str, section: Option<&str>, (name, typed): (&str, &str)) -> WriteBack {
    let folder = tempfile::tempdir().unwrap();
    let preset = saved_in(folder.path(), &import(file, text, section).unwrap());
    let (mut values, id) = (preset.values(), preset.registry().resolve(name).unwrap());
    values.set(id, preset.registry().get(id).parse(typed).unwrap(), Origin::CommandLine);
    plan(file, text, (&values, &preset), None).unwrap()
}

#[test]
fn an_update_changes_the_winning_line_and_adds_to_the_right_section() {
    let text = "[Startup]\r\ntc.grabv2.wallbounce = .5 ; soft\r\nTC.GrabV2.WallDamage=8.0f\r\n\r\n[ConsoleVariables]\r\nTC.GrabV2.WallBounce=1\r\n\r\n; next\r\n[Other]\r\nx=1";
    let expected =
        text.replace(".5 ;", "0.25 ;").replace("Bounce=1\r\n", "Bounce=1\r\nCarry.WobbleHz=2.0\r\n");
    assert_eq!(updated(text, "WallBounce=0.25 Damage=8 WobbleHz=2", None), expected);
    assert_eq!(
        updated("[A]\nx=1", "WobbleHz=2", None),
        "[A]\nx=1\n\n[ConsoleVariables]\nCarry.WobbleHz=2.0\n"
    );
    assert_eq!(
        updated("[Low DeviceProfile]\n+CVars=a=1\\\n", "WobbleHz=2", Some("Low")),
        "[Low DeviceProfile]\n+CVars=a=1\\\n\n+CVars=Carry.WobbleHz=2.0\n"
    );
}

#[test]
fn a_new_line_goes_where_that_file_is_read() {
    let (both, line) =
        ("[Startup]\nCarry.WobbleHz=1\n[ConsoleVariables]\nCarry.WobbleHz=1\n", "Carry.WobbleHz=2.0\n");
    for (file, text, expected) in [
        ("ConsoleVariables.ini", "", format!("[Startup]\n{line}")),
        ("ConsoleVariables.ini", both, both.replacen("=1", "=2.0", 1)),
        ("DefaultEngine.ini", both, format!("[Startup]\nCarry.WobbleHz=1\n[ConsoleVariables]\n{line}")),
        (
            "DefaultEngine.ini",
            "Carry.WobbleHz=2\n",
            format!("Carry.WobbleHz=2\n\n[ConsoleVariables]\n{line}"),
        ),
        (
            "Engine.ini",
            "[ConsoleVariables] ; x\n",
            format!("[ConsoleVariables] ; x\n\n[ConsoleVariables]\n{line}"),
        ),
        (
            "Engine.ini",
            "[ConsoleVariables]\n;{\nCarry.WobbleHz=1",
            format!("[ConsoleVariables]\n;{{\nCarry.WobbleHz=1\n{line}"),
        ),
    ] {
        assert_eq!(written(file, text, "WobbleHz=2", None).unwrap(), expected);
    }
}

#[test]
fn a_line_that_unreal_would_not_read_is_refused_with_the_reason() {
    for (file, text, section, words) in [
        ("DefaultGame.ini", "", None, "no CVars from this file"),
        ("DefaultGame.ini", "", Some("ConsoleVariables"), "only from an Engine.ini"),
        ("DefaultGame.ini", "", Some("/Script/Dock.Settings"), "is a CVar"),
        ("DefaultEngine.ini", "", Some("Startup"), "only from ConsoleVariables.ini"),
        (
            "DefaultEngine.ini",
            "[ConsoleVariables]\nCarry.WobbleHz=1\n",
            Some("SystemSettings"),
            "wins over it",
        ),
        ("DefaultEngine.ini", "[ConsoleVariables]\nCarry.WobbleHz=1\n-Carry.WobbleHz=2.0\n", None, "removes"),
        ("DefaultScalability.ini", "[Shadows@0]\na=1\n", None, "Shadows@0"),
    ] {
        let cause = written(file, text, "WobbleHz=2", section).unwrap_err();
        assert!(cause.contains(words), "{cause}");
    }
}

#[test]
fn a_value_goes_back_to_its_class_profile_or_spelling() {
    for (file, text, section, name) in [
        ("DefaultGame.ini", "[/Script/A.B]\nRun=1.0\n[/Script/A.C]\nRun=7.5\n", Some("/Script/A.C"), "Run"),
        (
            "DefaultDeviceProfiles.ini",
            "[A DeviceProfile]\n+CVars=r.X=1.0\n[B DeviceProfile]\n+CVars=r.X=7.5\n",
            Some("B"),
            "r.X",
        ),
        ("Engine.ini", "[SystemSettings]\nCarry.BounceSpin=7.5\n", None, "BounceSpin"),
    ] {
        assert_eq!(
            round_trip(file, text, section, (name, "2.5")).files[0].edit.new_text,
            text.replace("7.5", "2.5")
        );
    }
}

#[test]
fn a_flag_is_not_left_for_a_comment_to_spoil() {
    let text = "[ConsoleVariables]\na=False ; why\n";
    assert_eq!(
        round_trip("Engine.ini", text, None, ("a", "true")).files[0].edit.new_text,
        text.replace("False", "True //")
    );
    let text = "[ConsoleVariables]\nCarry.BlockOnProps=0 ; why\n";
    assert_eq!(updated(text, "BlockOnProps=on", None), text.replace('0', "1"));
}

/// What Unreal makes of a key in an Engine.ini, worked out from its rules alone.
fn in_unreal(text: &str, key: &str) -> Option<f64> {
    let order = ["[/script/engine.renderersettings]", "[systemsettings]", "[consolevariables]"];
    let (mut rank, mut lists) = (None, [const { Vec::new() }; 3]);
    for line in text.lines().map(|line| line.split("//").next().unwrap().trim().to_lowercase()) {
        if line.starts_with('[') && line.ends_with(']') {
            rank = order.iter().position(|own| *own == line);
        } else if let (Some(rank), Some((name, value))) = (rank, line.split_once('=')) {
            let digits: String =
                value.trim().chars().take_while(|c| c.is_ascii_digit() || *c == '.').collect();
            match name.trim().strip_suffix(&key.to_lowercase()) {
                Some("" | "+") => lists[rank].push(digits.parse().unwrap()),
                Some("!") => lists[rank].clear(),
                _ => {}
            }
        }
    }
    lists.concat().pop()
}

fn any_line() -> impl Strategy<Value = String> {
    prop_oneof![
        6 => "[ \t]?\\+?(g|G)\\.[a-d] ?= ?([1-8]\\.[0-9]f?|\\.5)( ; n| // n| # n|//n)?",
        3 => "\\[(ConsoleVariables|consolevariables|SystemSettings|/Script/Engine\\.RendererSettings|Startup|Core\\.Log)\\]( // n| ; n)?",
        1 => "|; g\\.a=1|# n|!g\\.[a-d]=x|o\\.Flag=(True|off)|o\\.Text=\"a; b\"",
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]
    #[test]
    fn import_one_edit_and_export_change_exactly_one_line(
        lines in prop::collection::vec(any_line(), 0..16),
        newline in "\r?\n",
        last_end in "\n?",
        pick in any::<prop::sample::Index>(),
    ) {
        let text = format!("{}{newline}[ConsoleVariables]{newline}g.e=1.5{last_end}", lines.join(&newline));
        let cvars = import("DefaultEngine.ini", &text, None).unwrap().cvars;
        let names: Vec<_> = cvars.iter().map(|own| &*own.name).filter(|name| !name.starts_with('o')).collect();
        let name = *pick.get(&names);
        let file = round_trip("DefaultEngine.ini", &text, None, (name, "9.25")).files.remove(0);
        prop_assert!(matches!(file.diff[..], [DiffLine::New(..)] | [DiffLine::Old(..), DiffLine::New(..)]), "{:?}", file.diff);
        for other in names {
            let expected = if other == name { Some(9.25) } else { in_unreal(&text, other) };
            prop_assert_eq!(in_unreal(&file.edit.new_text, other), expected, "{}", other);
        }
    }

    #[test]
    fn an_update_changes_only_its_own_value(value in 0.001..1.0f64, lead in "([;#] [a-z=]{0,5}\r?\n|\r?\n){0,3}", pad in "[ \t]{0,2}", tail in "( ; note)?") {
        let file = |value: &str| format!("{lead}[systemsettings]\nr.A=1\n{pad}TC.GrabV2.WallBounce{pad}={pad}{value}{tail}\r\n{lead}r.B=.5");
        let assignment = format!("WallBounce={value}");
        prop_assert_eq!(updated(&file("2.f"), &assignment, None), file(&value.to_string()));
    }
}
