//! `push` against a stand-in for Unreal's Remote Control.

use super::Folder;
use serde_json::{Value as Json, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// Answers each call with a status and a body, on a free loopback port. Returns its URL.
fn serve(mut answer: impl FnMut(&Json) -> (u16, String) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<_> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            assert_eq!(head[0], "PUT /remote/object/call HTTP/1.1");
            let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
            let call = serde_json::from_reader(reader.take(head.iter().find_map(length).unwrap())).unwrap();
            let (status, body) = answer(&call);
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    url
}

/// A game with these variables, of which `g.Locked` ignores writes, and the commands that it ran.
fn game(names: &[&str]) -> (String, Receiver<String>) {
    let mut variables: HashMap<_, _> = names.iter().map(|name| (name.to_string(), "0".to_owned())).collect();
    let (log, commands) = channel();
    let url = serve(move |call| {
        let held = call["parameters"]["VariableName"].as_str().and_then(|name| variables.get(name).cloned());
        let returned = match call["functionName"].as_str().unwrap() {
            "GetConsoleVariableStringValue" => json!(held.unwrap_or_default()),
            "GetConsoleVariableFloatValue" => json!(held.map_or(0.0, |text| text.parse::<f32>().unwrap())),
            _ => {
                let command = call["parameters"]["Command"].as_str().unwrap();
                let (name, value) = command.split_once(' ').unwrap();
                variables.extend((name != "g.Locked").then(|| (name.into(), value.into())));
                log.send(command.to_owned()).unwrap();
                return (200, String::new());
            }
        };
        (200, json!({"ReturnValue": returned}).to_string())
    });
    (url, commands)
}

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
