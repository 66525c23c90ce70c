//! The bound on how many games one command has the server replay.

use qipan_terminal::progress::games;

#[derive(Clone, Copy, clap::Args)]
pub struct ScanLimit {
    /// Stop once the server has replayed this many games to look for a position or a pattern
    #[arg(long, value_name = "N", default_value_t = 1_000_000, conflicts_with = "input")]
    scan_limit: u32,
}

impl ScanLimit {
    pub fn allows_more(self, scanned: u32) -> bool {
        scanned < self.scan_limit
    }

    pub fn reached(scanned: u32) -> anyhow::Error {
        let scanned = games(scanned.into());
        anyhow::anyhow!("there may be more: the scan stopped after {scanned}. Narrow the filter, or raise --scan-limit")
    }
}
