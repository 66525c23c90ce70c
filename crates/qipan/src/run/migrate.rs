//! `qipan migrate`: brings a Postgres database up to this release.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use qipan_db::RolePrefix;

use super::process;
use super::roles::grant;
use super::settings::{DatabaseSettings, ProcessSettings, span_up_to};

const PAUSE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseSettings,
    /// Grant the roles WORD_rules, WORD_analyst and so on what each needs, making any that is missing
    #[arg(long, env = "QIPAN_ROLE_PREFIX", value_name = "WORD", value_parser = RolePrefix::new)]
    role_prefix: Option<RolePrefix>,
    /// How long to go on trying while the database is not there or its tables are locked [default: one try]
    #[arg(long, env = "QIPAN_MIGRATE_WAIT", value_name = "SPAN", value_parser = span_up_to(1))]
    wait: Option<Duration>,
    #[command(flatten)]
    process: ProcessSettings,
}

pub fn run(args: &Args) -> Result<()> {
    process::run("qipan-migrate", &args.process, async {
        let db = args.database.postgres()?;
        let deadline = Instant::now() + args.wait.unwrap_or_default();
        persist("--database-url (QIPAN_DATABASE_URL)", deadline, async || db.migrate().await).await?;
        if let Some(prefix) = &args.role_prefix {
            let roles =
                persist("--role-prefix (QIPAN_ROLE_PREFIX)", deadline, async || grant(&db, prefix).await).await?;
            process::say(&format!("granted: {}", roles.join(", ")));
        }
        db.close().await;
        process::say("the schema is up to date");
        Ok(())
    })
}

async fn persist<T>(setting: &str, deadline: Instant, change: impl AsyncFn() -> qipan_db::Result<T>) -> Result<T> {
    loop {
        let error = match change().await {
            Ok(done) => return Ok(done),
            Err(error) => error,
        };
        if error.is_transient() && Instant::now() < deadline {
            tracing::warn!(cause = %error, "waiting for the database");
            tokio::time::sleep(PAUSE).await;
        } else if error.is_lock_timeout() {
            bail!("a long transaction is using a table: try again, or give --wait ({error})");
        } else {
            bail!("{setting}: {error}");
        }
    }
}
