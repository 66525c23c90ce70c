//! The bridge, against small engines written in shell.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod faults;
mod gtp;
mod uci;

use std::time::Duration;

use qipan_engines::{Dialect, Engine, EngineError, Line, Settings};
use qipan_games::{FastChance, Seat, registry};
use tempfile::NamedTempFile;

const THINK: Duration = Duration::from_millis(20);

/// An engine that notes each command and then runs the first arm of a shell `case` that fits it.
struct Mock {
    settings: Settings,
    heard: NamedTempFile,
}

impl Mock {
    fn new(arms: &str) -> Self {
        let heard = NamedTempFile::new().unwrap();
        let script = format!(r#"while read -r line; do echo "$line" >>"$0"; case $line in {arms} esac; done"#);
        let command = shlex::try_join(["sh", "-c", &script, heard.path().to_str().unwrap()]).unwrap();
        let patience = Duration::from_secs(120);
        Self { settings: Settings { program: command.parse().unwrap(), options: Vec::new(), patience }, heard }
    }

    /// Its name is its process id.
    fn uci(options: &str, on_go: &str) -> Self {
        Self::new(&format!(
            r#"uci|usi) printf 'a banner\r\nid name %s\r\n{options}\r\n%sok\r\n' $$ "$line";;
            isready) echo readyok;; go*) {on_go};;"#
        ))
    }

    fn gtp(arms: &str) -> Self {
        Self::new(&format!(r#"{arms} *) printf '=\n\n';;"#))
    }

    async fn start(&self, game: &str) -> Result<Engine, EngineError> {
        Engine::start(&self.settings, Dialect::of(registry::find(game).unwrap())?).await
    }

    fn heard(&self, prefixes: &[&str]) -> Vec<String> {
        let all = std::fs::read_to_string(&self.heard).unwrap();
        all.lines().filter(|line| prefixes.iter().any(|prefix| line.starts_with(prefix))).map(str::to_owned).collect()
    }
}

/// Each action is by the lowest seat that may act.
fn line(game: &str, options: &[(&str, &str)], position: Option<&str>, actions: &str) -> Line {
    let (game, chance) = (registry::find(game).unwrap(), &mut FastChance::new(0));
    let options = game.options(options.iter().copied()).unwrap();
    let mut state = game.start(&options, position, chance).unwrap();
    let mut line = Line::new(game, &options, state.clone()).unwrap();
    for action in actions.split_whitespace() {
        let seat: Seat = state.to_act().first().unwrap();
        state.play(seat, action, chance).unwrap();
        line.play(seat, action).unwrap();
    }
    line
}
