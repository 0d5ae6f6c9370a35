//! `push` against a stand-in for Unreal's Remote Control.

use super::Folder;
use super::stand_in::{game, serve};
use serde_json::{Value as Json, json};

fn imported(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.ini", format!("[Startup]\n{lines}"));
    folder.ok("import a.ini --out a.ron");
    folder
}

#[test]
fn values_of_each_type_are_set_and_confirmed() {
    let folder = imported("Carry.WallBounce=0.35\ng.On=True\ng.Count=3\ng.Mode=Roll\n");
    let (url, commands) = game(&["TC.GrabV2.WallBounce", "g.On", "g.Count", "g.Mode"]);
    assert_eq!(folder.ok(&format!("push a.ron --unreal {url}")).matches("confirmed").count(), 4);
    let commands: Vec<_> = commands.try_iter().collect();
    assert_eq!(commands, ["TC.GrabV2.WallBounce 0.35", "g.On 1", "g.Count 3", "g.Mode Roll"]);
}

#[test]
fn a_value_that_does_not_take_fails_and_an_unknown_name_is_never_sent() {
    // An unknown name reads as the float 0, which must not pass for a confirmation.
    let (folder, (url, commands)) = (imported("g.Locked=2.5\ng.Gone=0.0\nquit=1\n"), game(&["g.Locked"]));
    let output = folder.run(&format!("push a.ron --unreal {url} --json"));
    let rows: Vec<Json> = serde_json::from_str(&output.out).unwrap();
    assert_eq!(
        rows.iter().map(|row| &row["status"]).collect::<Vec<_>>(),
        ["different", "unknown", "unknown"]
    );
    assert_eq!((output.status, &rows[0]["in_game"]), (1, &json!("0")));
    assert_eq!(commands.try_iter().collect::<Vec<_>>(), ["g.Locked 2.5"]);
}

#[test]
fn text_never_becomes_a_second_command() {
    let folder = imported("g.A=\"x|quit\"\ng.B=\"x\\nquit\"\ng.C=\"x; quit\"\n");
    let (url, commands) = game(&["g.A", "g.B", "g.C"]);
    assert_eq!(folder.run(&format!("push a.ron --unreal {url}")).status, 1);
    assert_eq!(commands.try_iter().count(), 0);
}

#[test]
fn a_refusal_names_its_cure_and_junk_is_no_answer() {
    let refusal = |message: &str| json!({"errorMessage": message}).to_string();
    for (status, body, words) in [
        (
            400,
            refusal("Executing console commands remotely is not enabled"),
            "bAllowConsoleCommandRemoteExecution",
        ),
        (400, refusal("It is not allowed by remote control settings"), "CustomAllowedRemoteFunctionCalls"),
        (404, String::new(), "404"),
        (200, "<html>".into(), "gave no value"),
    ] {
        let url = serve(move |_| (status, body.clone()));
        Folder::new().refuses(&format!("push heavy.ron --unreal {url}"), &[words]);
    }
}

#[test]
fn a_refusal_gives_every_setting_at_once_and_lists_what_was_sent() {
    let url = serve(|call| match call["functionName"].as_str().unwrap() {
        "GetConsoleVariableFloatValue" => {
            (400, json!({"errorMessage": "It is not allowed by remote control settings"}).to_string())
        }
        _ => (200, json!({"ReturnValue": "3"}).to_string()),
    });
    let output = imported("g.Count=3\ng.Share=0.5\ng.Later=1\n").run(&format!("push a.ron --unreal {url}"));
    let rows: Vec<_> = output.out.split_whitespace().collect();
    assert_eq!(
        (output.status, &rows[..]),
        (2, &["g.Count", "3", "confirmed", "g.Share", "0.5", "unanswered"][..])
    );
    let settings: Vec<_> = output.err.lines().skip_while(|line| !line.starts_with('[')).collect();
    assert_eq!(
        settings[..2],
        ["[/Script/RemoteControlCommon.RemoteControlSettings]", "bAllowConsoleCommandRemoteExecution=True"]
    );
    assert_eq!(
        settings.iter().filter(|line| line.starts_with("+CustomAllowedRemoteFunctionCalls=(")).count(),
        3
    );
}
