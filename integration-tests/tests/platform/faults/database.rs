//! A cluster's Postgres: one server, or three under Patroni with a PgBouncer before each.

use futures::future::join_all;
use sqlx::PgConnection;

use super::patroni::Patroni;
use crate::harness::{PgBouncer, Postgres};

pub enum Database {
    Single(Postgres),
    Replicated(Vec<PgBouncer>, Patroni),
}

impl Database {
    pub async fn start(is_replicated: bool) -> Self {
        if !is_replicated {
            return Self::Single(Postgres::start().await);
        }
        let patroni = Patroni::start().await;
        Self::Replicated(join_all(patroni.ports().into_iter().map(PgBouncer::start)).await, patroni)
    }

    /// Where the services connect.
    pub fn ports(&self) -> Vec<u16> {
        match self {
            Self::Single(postgres) => vec![postgres.port()],
            Self::Replicated(poolers, _) => poolers.iter().map(PgBouncer::port).collect(),
        }
    }

    /// Straight to the primary.
    pub async fn connect(&self) -> PgConnection {
        match self {
            Self::Single(postgres) => postgres.connect().await,
            Self::Replicated(_, patroni) => patroni.connect().await,
        }
    }

    /// Crashes the primary. A single server stays down until [`Database::recover`], but Patroni promotes another.
    pub async fn crash(&mut self) {
        match self {
            Self::Single(postgres) => postgres.crash(),
            Self::Replicated(_, patroni) => patroni.crash_primary().await,
        }
    }

    pub async fn recover(&mut self) {
        match self {
            Self::Single(postgres) => postgres.launch().await,
            Self::Replicated(_, patroni) => drop(patroni.settled().await),
        }
    }

    pub fn promotions_ms(&self) -> Vec<i64> {
        if let Self::Replicated(_, patroni) = self { patroni.promotions_ms.take() } else { Vec::new() }
    }

    pub fn patroni(&self) -> &Patroni {
        let Self::Replicated(_, patroni) = self else { panic!("this cluster has no Patroni") };
        patroni
    }
}
