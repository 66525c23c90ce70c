//! Finds the right server among a URL's hosts.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use parking_lot::Mutex;
use sqlx::{Connection, PgConnection, Row};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::tls;
use super::url::{Host, Target, Url};
use crate::{Error, LatestTimeline, Result, Timeline};

/// How long one host has to answer before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(200);
const CLOSE_LIMIT: Duration = Duration::from_secs(1);

/// An open connection, and where it leads.
pub(super) struct Session {
    pub(super) raw: PgConnection,
    /// `None` if the pool only reads, or the server does not tell.
    pub(super) timeline: Option<Timeline>,
    pub(super) opened: Instant,
}

impl Session {
    /// Says goodbye, which spares the server's log a complaint.
    pub(super) async fn close(self) {
        if !matches!(timeout(CLOSE_LIMIT, self.raw.close()).await, Ok(Ok(()))) {
            tracing::debug!("a connection was not closed cleanly");
        }
    }
}

pub(super) struct Servers {
    url: Url,
    pub(super) latest: LatestTimeline,
    /// The index of the host that was last right.
    preferred: AtomicUsize,
}

impl Servers {
    pub(super) fn new(url: Url) -> Self {
        Self { url, latest: LatestTimeline::default(), preferred: 0.into() }
    }

    pub(super) fn must_be_writable(&self) -> bool {
        self.url.target == Target::ReadWrite
    }

    /// Whether a newer primary than this session's is known.
    pub(super) fn is_superseded(&self, timeline: Option<Timeline>) -> bool {
        timeline.is_some() && timeline != self.latest.get()
    }

    /// Keeps trying every host until one is right. It gives up early if each has refused for good.
    pub(super) async fn connect(&self, deadline: Instant) -> Result<Session> {
        let (hosts, first) = (&self.url.hosts, self.preferred.load(Ordering::Relaxed));
        let errors = Mutex::new(Vec::from_iter(hosts.iter().map(|_| Error::TimedOut)));
        let keep_trying = async |place: usize| {
            let (index, mut is_first_try) = ((first + place) % hosts.len(), true);
            if place > 0 {
                sleep(HEAD_START * place as u32).await;
            }
            loop {
                let error = match self.open(index, std::mem::take(&mut is_first_try)).await {
                    Ok(session) if session.timeline.is_none_or(|found| self.latest.adopt(found)) => {
                        self.preferred.store(index, Ordering::Relaxed);
                        return Some(session);
                    }
                    Ok(session) => session.close().map(|()| Error::OldPrimary).await,
                    Err(error) => error,
                };
                let may_pass = error.is_server_missing();
                errors.lock()[index] = error;
                if !may_pass {
                    return None;
                }
                sleep(RETRY).await;
            }
        };
        let mut tries: FuturesUnordered<_> = (0..hosts.len()).map(|place| keep_trying(place).boxed()).collect();
        while let Ok(Some(found)) = timeout_at(deadline, tries.next()).await {
            if let Some(session) = found {
                return Ok(session);
            }
        }
        drop(tries);
        Err(Error::NoServer(hosts.iter().map(|host| host.name.clone()).zip(errors.into_inner()).collect()))
    }

    pub(super) fn host_count(&self) -> usize {
        self.url.hosts.len()
    }

    /// Opens a new connection to one host, to learn of a promotion. Returns it if the pool could use that server.
    pub(super) async fn probe(&self, index: usize, limit: Duration) -> Result<Session> {
        let session = timeout(limit, self.open(index, false)).await.map_err(|_| Error::TimedOut)??;
        match session.timeline {
            // A lone name may have been pointed at another system.
            Some(found) if self.host_count() == 1 => drop(self.latest.adopt(found)),
            Some(found) => self.latest.advance(found),
            None => {}
        }
        if self.is_superseded(session.timeline) {
            return session.close().map(|()| Err(Error::OldPrimary)).await;
        }
        Ok(session)
    }

    /// Connects to one host, if it suits the target.
    async fn open(&self, host: usize, is_first_try: bool) -> Result<Session> {
        const ROLE: &str = "SELECT pg_is_in_recovery(), current_setting('transaction_read_only')::boolean";
        let open = async {
            let mut session =
                Session { raw: dial(&self.url.hosts[host]).await?, timeline: None, opened: Instant::now() };
            let row = sqlx::raw_sql(ROLE).fetch_one(&mut session.raw).await?;
            let (is_standby, is_read_only): (bool, bool) = (row.try_get(0)?, row.try_get(1)?);
            let unsuitable = match self.url.target {
                Target::ReadWrite if is_read_only => "it is read-only",
                Target::ReadOnly if !is_read_only => "it is not read-only",
                Target::Primary if is_standby => "it is a standby",
                Target::Standby if !is_standby => "it is not a standby",
                Target::PreferStandby if !is_standby && is_first_try => "it is not a standby",
                Target::ReadWrite => return Ok(Session { timeline: timeline(&mut session.raw).await?, ..session }),
                _ => return Ok(session),
            };
            session.close().await;
            Err(Error::Unsuitable(unsuitable))
        };
        timeout(self.url.connect_timeout, open).await.map_err(|_| Error::TimedOut)?
    }
}

async fn dial(host: &Host) -> sqlx::Result<PgConnection> {
    let mut first_error = None;
    for options in &host.attempts {
        match PgConnection::connect_with(options).await {
            Err(error) if tls::is_wrong_way(&error) => first_error = first_error.or(Some(error)),
            connected => return connected,
        }
    }
    Err(first_error.unwrap_or(sqlx::Error::PoolClosed))
}

/// The WAL's file name has the timeline from the moment of a promotion. `pg_control_checkpoint` has it only later.
async fn timeline(primary: &mut PgConnection) -> sqlx::Result<Option<Timeline>> {
    const SQL: &str = "SELECT system_identifier, ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int
        FROM pg_control_system()";
    match sqlx::raw_sql(SQL).fetch_one(primary).await {
        Ok(row) => Ok(Some(Timeline { system: row.try_get(0)?, number: row.try_get(1)? })),
        // Hosted variants that keep no ordinary WAL may refuse these functions.
        Err(sqlx::Error::Database(error)) if !error.code().is_some_and(|code| code.starts_with("57")) => {
            tracing::debug!(%error, "the server does not tell its timeline");
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
