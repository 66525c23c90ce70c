use std::process::{Command, Stdio};

use super::*;

/// A zombie counts too.
fn exists(process: &str) -> bool {
    Command::new("sh").args(["-c", "kill -0 $0", process]).stderr(Stdio::null()).status().unwrap().success()
}

/// Asks for a move, and checks that the process is gone once the engine is dropped.
async fn fault(mock: Mock) -> String {
    let mut engine = mock.start("chess").await.unwrap();
    let process = engine.name().to_owned();
    assert!(exists(&process));
    let error = engine.choose(&line("chess", &[], None, ""), Seat::FIRST, THINK).await.unwrap_err();
    drop(engine);
    assert!(!exists(&process));
    error.to_string()
}

#[tokio::test]
async fn a_crash_is_reported_with_its_last_words() {
    let crash = Mock::uci("", "yes noise | head -c 300000 >&2; echo out of memory >&2; exit 3");
    assert_eq!(fault(crash).await, "the engine stopped at `go`, saying: out of memory");
}

#[tokio::test]
async fn a_reason_on_standard_output_is_reported() {
    let cases = [
        (
            "echo info string 1 thread; echo info string ERROR: no net; echo info string ERROR: bye; echo oops >&2",
            ", saying: ERROR: no net | ERROR: bye | oops",
        ),
        ("echo cannot open the book; echo info depth 1; echo", ", saying: cannot open the book"),
        // Its banner belongs to an earlier command.
        ("echo info depth 1", ""),
    ];
    for (on_go, said) in cases {
        assert_eq!(
            fault(Mock::uci("", &format!("{on_go}; exit 1"))).await,
            format!("the engine stopped at `go`{said}")
        );
    }
}

#[tokio::test]
async fn a_reason_outlives_a_long_command_and_a_closed_input() {
    let reason = r#"printf 'info string CRITICAL ERROR: Command %s failed. Reason: no king\n\n' \
        "$(yes 棋 | head -500 | tr -d '\n')""#;
    let mock = Mock::uci("", &format!("exec <&-; echo bestmove e2e4; {reason}; exit 1"));
    let (mut engine, start) = (mock.start("chess").await.unwrap(), line("chess", &[], None, ""));
    engine.choose(&start, Seat::FIRST, THINK).await.unwrap();
    let error = engine.choose(&start, Seat::FIRST, THINK).await.unwrap_err().to_string();
    assert!(error.contains("saying: CRITICAL ERROR: Command 棋") && error.ends_with("Reason: no king"), "{error}");
    assert!(error.chars().count() < 250, "{error}");
}

#[tokio::test]
async fn illegal_and_garbled_moves_are_refused() {
    for action in ["e2e5", "e7e5", "999999", "棋"] {
        let error = fault(Mock::uci("", &format!("echo bestmove {action}"))).await;
        assert!(error.starts_with(&format!("the engine chose `{action}`: ")), "{error}");
    }
}

#[tokio::test]
async fn an_endless_line_is_cut_off() {
    let error = fault(Mock::uci("", r"while :; do printf %01000d 0; done")).await;
    assert_eq!(error, "the engine wrote more than 64 KiB on one line");
}

#[tokio::test]
async fn silence_and_endless_chatter_both_run_out_of_time() {
    for arms in ["uci) trap '' TERM;;", "uci) exec yes info;;", "uci) echo uciok;; isready) echo readyok;;"] {
        let mut mock = Mock::new(arms);
        mock.settings.patience = Duration::from_millis(300);
        let asked =
            async { mock.start("chess").await?.choose(&line("chess", &[], None, ""), Seat::FIRST, THINK).await };
        assert!(matches!(asked.await, Err(EngineError::Silent { .. })), "{arms}");
    }
}

#[tokio::test]
async fn no_shell_reads_the_command() {
    let mut mock = Mock::new("");
    mock.settings.program = "'no such;engine' $HOME".parse().unwrap();
    let error = mock.start("chess").await.err().unwrap().to_string();
    assert!(error.starts_with("cannot start the engine `no such;engine`: "), "{error}");
    assert!("'open".parse::<qipan_engines::Program>().is_err() && " ".parse::<qipan_engines::Program>().is_err());
    let error = mock.start("jungle").await.err().unwrap().to_string();
    assert_eq!(error, "no engine protocol covers jungle, only chess, xiangqi, shogi, go");
}
