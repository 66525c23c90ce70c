//! The commands that need no server, run as a script would run them.
#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};

const REQUEST: &str = r#"{"game":"tic-tac-toe","actions":["b2"]}"#;

fn start(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qipan"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(args: &[&str], input: &[u8]) -> Output {
    let mut child = start(args);
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn printed(args: &[&str], input: &[u8]) -> String {
    let output = run(args, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn failure(args: &[&str], input: &[u8]) -> String {
    let output = run(args, input);
    assert_eq!((output.status.code(), output.stdout), (Some(1), Vec::new()));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn games_lists_every_game_with_its_options() {
    let games: Vec<Value> = serde_json::from_str(&printed(&["games", "--json"], b"")).unwrap();
    assert_eq!(games.len(), qipan_games::registry::all().len());
    let rules = &games.iter().find(|game| game["id"] == "xiangqi").unwrap()["options"]["rules"];
    assert_eq!([&rules["type"], &rules["default"]], ["choice", "platform"]);
    assert_eq!(rules["values"], json!(["platform", "standard"]));
    assert_eq!(printed(&["games"], b"").lines().count(), games.len() + 1);
}

#[test]
fn perft_prints_the_count_alone() {
    assert_eq!(printed(&["perft", "chess", "3"], b""), "8902\n");
    assert_eq!(printed(&["perft", "go", "1", "--option", "size=9"], b""), "82\n");
    assert_eq!(printed(&["perft", "chess", "1", "--position", "k7/8/8/8/8/8/8/KR6 w - - 0 1"], b""), "15\n");
    assert!(!run(&["perft", "chess", "33"], b"").status.success());
}

#[test]
fn perft_takes_a_revision() {
    let last_animal_in_a_trap = ["perft", "jungle", "1", "--position", "7/3E3/7/7/7/7/7/7/r6 w"];
    assert_eq!(printed(&last_animal_in_a_trap, b""), "4\n");
    assert_eq!(printed(&[&last_animal_in_a_trap[..], &["--revision", "1"]].concat(), b""), "0\n");
    assert!(failure(&["perft", "chess", "1", "--revision", "99"], b"").contains("revision 99"));
}

#[test]
fn a_failure_is_one_plain_line() {
    assert_eq!(failure(&["perft", "poker", "1"], b""), "error: there is no game `poker`\n");
    for address in ["ftp://127.0.0.1:1", "127.0.0.1:port", "127.0.0.1:99999", "http://"] {
        let error = failure(&["play", "chess", "--server", address], b"");
        assert!(error.contains("is not a server's address") && error.lines().count() == 1, "{error}");
    }
}

#[test]
fn analyze_answers_each_line_whatever_came_before() {
    let (request, too_long) = (REQUEST.as_bytes(), vec![b'x'; (1 << 20) + 1]);
    let input = ["\u{feff}".as_bytes(), request, b"\r\n \r\n\n\xe9\n", &too_long, b"\n{\n", request].concat();
    let replies: Vec<Value> =
        printed(&["analyze"], &input).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let errors: Vec<_> = replies.iter().map(|reply| reply["error"]["message"].as_str().unwrap_or("none")).collect();
    assert_eq!(errors[..3], ["none", "the line is not UTF-8 at byte 1", "the line is longer than 1048576 bytes"]);
    assert!(errors[3].starts_with("not a request"));
    assert_eq!(replies[4..], replies[..1]);
}

#[test]
fn analyze_names_utf16_as_the_fault() {
    for mark in ["\u{feff}", ""] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let input: Vec<_> = format!("{mark}{REQUEST}\n").encode_utf16().flat_map(bytes).collect();
            assert!(failure(&["analyze"], &input).contains("UTF-16: save it as UTF-8"));
        }
    }
}

#[test]
fn analyze_replies_before_its_input_ends_and_stops_quietly_when_unread() {
    let mut child = start(&["analyze"]);
    let (mut input, mut reply) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "{REQUEST}").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut reply).unwrap();
    assert!(reply.starts_with(r#"{"steps":"#));
    writeln!(input, "{REQUEST}").unwrap();
    drop(input);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn convert_keeps_the_good_games_and_names_the_refused() {
    let pgn = b"1. e4 (1. d4) *\n1. e5 *\n1. c4 (1. d4) *\n";
    let output = run(&["convert", "-", "--to", "actions"], pgn);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(printed(&["analyze"], &output.stdout).matches(r#""outcome":null}"#).count(), 2);
    let complaints = String::from_utf8(output.stderr).unwrap();
    assert!(complaints.contains("error: -: game 2, line 2, ply 1: `e5`"), "{complaints}");
    assert!(complaints.contains("note: -: game 1 and 1 more: side lines are left out"), "{complaints}");
    assert!(printed(&["convert", "-", "--to", "pgn", "--only", "3"], pgn).ends_with("\n1. c4 *\n"));
    assert!(failure(&["convert", "-", "--to", "sgf", "--only", "1"], pgn).contains("actions, text, pgn"));
    assert!(failure(&["convert", "-", "--to", "pgn"], b"Dear reader,").contains("--from"));
}
