//! `qipan analyze`: the rules without a server.

use std::io::{self, Write};

use anyhow::Context;
use qipan_games::analysis::{Reply, analyze_line};
use qipan_terminal::lines::Lines;

const MAX_LINE_BYTES: usize = 1 << 20;

pub fn run() -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    for line in Lines::new(io::stdin().lock(), MAX_LINE_BYTES) {
        let reply = line.context("cannot read the requests")?.map_or_else(Reply::refused, |line| analyze_line(&line));
        let mut json = serde_json::to_vec(&reply)?;
        json.push(b'\n');
        out.write_all(&json)?;
        out.flush()?;
    }
    Ok(())
}
