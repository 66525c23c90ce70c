//! `qipan migrate`: brings a Postgres database up to this release.

use anyhow::Result;

use super::process;
use super::settings::{DatabaseSettings, ProcessSettings};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseSettings,
    #[command(flatten)]
    process: ProcessSettings,
}

pub fn run(args: &Args) -> Result<()> {
    process::run("qipan-migrate", &args.process, async {
        let store = args.database.postgres()?;
        store.migrate().await.map_err(|error| anyhow::anyhow!("--database-url (QIPAN_DATABASE_URL): {error}"))?;
        store.close().await;
        process::say("the schema is up to date");
        Ok(())
    })
}
