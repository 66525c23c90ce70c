//! `qipan verify` of the whole store, and `qipan rebuild`. Both read the database itself, and are safe during play.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use qipan_archive::positions::indexer;
use qipan_archive::store::{Diagnosis, GameSnapshot, Maintenance};
use qipan_db::{Access, Db};
use qipan_results::store::ResultsStore;
use qipan_terminal::args;
use qipan_terminal::print::{note, say};
use qipan_terminal::progress::{self, games};

use crate::run::backends::ARCHIVE_DEPENDENCIES;

/// Each has a connection, so this also bounds the load on the database.
const MAX_THREADS: usize = 8;

#[derive(clap::Args)]
pub struct Database {
    /// Postgres, as postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "QIPAN_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// Without Postgres: the folder of `qipan serve`
    #[arg(long, env = "QIPAN_DATA", value_name = "DIR", default_value = "qipan-data")]
    data: PathBuf,
}

impl Database {
    async fn open(&self, access: Access) -> Result<Db> {
        let db = match &self.database_url {
            Some(url) => {
                Db::postgres_for(access, url, threads() as u32 + 3).context("--database-url (QIPAN_DATABASE_URL)")?
            }
            None => {
                let file = self.data.join("qipan.sqlite");
                ensure!(file.is_file(), "there is no {}: give --data or --database-url", file.display());
                Db::sqlite(&file)
            }
        };
        db.check_schema().await.context("cannot use the database")?;
        Ok(db)
    }
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

#[derive(Default)]
struct Tally {
    games: u64,
    live: u64,
    actions: u64,
    corrupt: u64,
    stale: u64,
    without_log: u64,
}

/// Replays every game, several batches at a time, and hands over those whose derived rows are wrong.
async fn replay_all(
    maintenance: &Maintenance,
    mut on_stale: impl AsyncFnMut(&[Diagnosis], &ProgressBar) -> Result<()>,
) -> Result<Tally> {
    let batches = stream::try_unfold(None, |after| async move {
        let ids = maintenance.games_after(after).await?;
        anyhow::Ok(ids.last().copied().map(|last| (ids, Some(last))))
    });
    let diagnose = |ids: Result<Vec<_>>| {
        let maintenance = maintenance.clone();
        let task = tokio::spawn(async move {
            let snapshots = maintenance.snapshots(&ids?).await?;
            let replay = || snapshots.into_iter().map(GameSnapshot::diagnose).collect::<Vec<_>>();
            anyhow::Ok(tokio::task::spawn_blocking(replay).await?)
        });
        async { task.await? }
    };
    let mut found = std::pin::pin!(batches.map(diagnose).buffered(threads() + 1));
    let (bar, mut tally) = (progress::count("replaying", Some(maintenance.count().await?)), Tally::default());
    while let Some(mut batch) = found.try_next().await? {
        bar.inc(batch.len() as u64);
        for game in &batch {
            match &game.corruption {
                Some(corruption) => {
                    tally.corrupt += 1;
                    progress::note(&bar, format!("error: game {}: {corruption}", game.id));
                }
                None if game.entries == 0 => tally.without_log += 1,
                None => {
                    tally.games += 1;
                    tally.live += u64::from(game.is_live);
                    tally.actions += u64::from(game.plies);
                }
            }
        }
        batch.retain(|game| game.corruption.is_none() && !game.stale_tables().is_empty());
        tally.stale += batch.len() as u64;
        on_stale(&batch, &bar).await?;
    }
    bar.finish_and_clear();
    if tally.without_log > 0 {
        note(format!("note: no log is stored for {}", games(tally.without_log)));
    }
    Ok(tally)
}

pub fn verify(database: &Database) -> Result<()> {
    args::runtime(2)?.block_on(async {
        let (maintenance, began) =
            (ARCHIVE_DEPENDENCIES.store(&database.open(Access::ReadOnly).await?).maintenance, Instant::now());
        let report = async |stale: &[Diagnosis], bar: &ProgressBar| {
            for game in stale {
                let tables = game.stale_tables().join(", ");
                progress::note(bar, format!("error: game {}: its log disagrees with {tables}", game.id));
            }
            Ok(())
        };
        let Tally { games: sound, live, actions, corrupt, stale, .. } = replay_all(&maintenance, report).await?;
        let seconds = began.elapsed().as_secs_f64();
        let (sound, speed) = (games(sound), actions as f64 / seconds);
        say(format!(
            "{sound} verified ({live} live), with {actions} actions, in {seconds:.1} s: {speed:.0} actions/s"
        ))?;
        ensure!(corrupt == 0, "{} failed", games(corrupt));
        ensure!(stale == 0, "the derived rows of {} are wrong: run `qipan rebuild`", games(stale));
        Ok(())
    })
}

pub fn rebuild(database: &Database) -> Result<()> {
    args::runtime(2)?.block_on(async {
        let db = database.open(Access::ReadWrite).await?;
        let (maintenance, results, mut left) =
            (ARCHIVE_DEPENDENCIES.store(&db).maintenance, ResultsStore::new(&db).rebuild, 0);
        let repair = async |stale: &[Diagnosis], bar: &ProgressBar| {
            for id in maintenance.repair(stale).await? {
                left += 1;
                let cause = "it has moved on meanwhile, or has lost its result but not its ratings and coins";
                progress::note(bar, format!("error: game {id}: {cause}"));
            }
            Ok(())
        };
        let tally = replay_all(&maintenance, repair).await?;
        say(format!("{} replayed, and {} mended", games(tally.games), tally.stale - left))?;

        let bar = progress::count("rating", Some(maintenance.count().await?));
        let ratings = results.rebuild_ratings(qipan_results::settle_ending, |done| bar.set_position(done)).await?;
        bar.finish_and_clear();
        say(format!("{ratings} ratings and {} wallets mended", results.rebuild_wallets().await?))?;

        let bar = progress::count("indexing", Some(maintenance.count().await?));
        let indexed = indexer::rebuild(&ARCHIVE_DEPENDENCIES.store(&db), &mut |done| bar.set_position(done)).await;
        bar.finish_and_clear();
        indexed.map_err(|error| anyhow::anyhow!(error.message)).context("cannot rebuild the position index")?;
        note("the position index has been made again");
        ensure!(tally.corrupt + left == 0, "{} could not be rebuilt", games(tally.corrupt + left));
        Ok(())
    })
}
