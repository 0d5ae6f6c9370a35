//! A stand-in for Unreal's Remote Control.

use serde_json::{Value as Json, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// Answers each call with a status and a body, on a free loopback port. Returns its URL.
pub fn serve(mut answer: impl FnMut(&Json) -> (u16, String) + Send + 'static) -> String {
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
pub fn game(names: &[&str]) -> (String, Receiver<String>) {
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
