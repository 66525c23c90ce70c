//! What an operator does: failovers, poolers, roles, keys, restores and old partitions.

mod database_tls;
mod failover;
mod keys;
mod mutual_tls;
mod partitions;
mod pooler;
mod restore;
mod roles;
mod settings;
mod slow_statements;
mod standby;
mod upgrade;
mod waiting;

use futures::future::join_all;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::harness::*;

async fn execute(connection: &mut PgConnection, sql: &str) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.map(drop)
}

/// `qipan serve` on a Postgres of the test's own.
async fn serve_on(url: &str) -> Platform {
    Platform::setup(Mode::Embedded).env("QIPAN_DATABASE_URL", url).env("QIPAN_NO_BOTS", "true").start().await
}

async fn until_replayed(primary: &Postgres, standby: &Postgres) {
    let written = primary.number("SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint").await;
    let replayed = async || standby.number("SELECT (pg_last_wal_replay_lsn() - '0/0')::bigint").await;
    eventually("the standby to catch up", async || (replayed().await >= written).then_some(())).await;
}

fn kill_backends(platform: &mut Platform) {
    for service in Service::BEHIND_THE_GATEWAY {
        platform.replicas_mut(service).iter_mut().for_each(Process::kill);
    }
}

async fn restart_backends(platform: &mut Platform) {
    for service in Service::BEHIND_THE_GATEWAY {
        join_all(platform.replicas_mut(service).iter_mut().map(Process::restart)).await;
    }
}

fn actions(log: &[pb::LogEntry]) -> String {
    acted(log).iter().map(|acted| acted.action.as_str()).collect::<Vec<_>>().join(" ")
}
