//! What an operator does to the database: roles, restores and old partitions.

mod partitions;
mod restore;
mod roles;
mod settings;
mod upgrade;
mod waiting;

use futures::future::join_all;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::harness::*;

async fn execute(connection: &mut PgConnection, sql: &str) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.map(drop)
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
