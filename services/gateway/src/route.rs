//! Which service a call is for, and whether it is let in.

use std::sync::Arc;

use bytes::Bytes;
use http::request::Parts;
use http::{Request, Response};
use qipan_runtime::Lifecycle;
use qipan_wire::{ApiError, Reason};
use tokio::sync::{Semaphore, SemaphorePermit};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tower::ServiceExt;

use crate::limits::{Allowance, Meter};
use crate::pool::Affinity;
use crate::relay::Relay;
use crate::request::{self, MAX_REQUEST_BYTES};
use crate::{Pool, Upstreams};

const MAX_IMPORT_BYTES: usize = (4 << 20) + MAX_REQUEST_BYTES;
const IMPORTS_AT_ONCE: usize = 8;
/// The calls that lead to new games. They are the first to be refused, so that the games in progress go on.
const STARTS: [&str; 5] = ["CreateRoom", "JoinQueue", "JoinRoom", "PairPlayers", "SeatBot"];

pub(crate) struct Router {
    upstreams: Arc<Upstreams>,
    reflection: Routes,
    meter: Arc<Meter>,
    imports: Semaphore,
    lifecycle: Lifecycle,
}

/// A call that has been let in.
pub(crate) struct Route<'a> {
    pub(crate) max_bytes: usize,
    pool: &'a Pool,
    affinity: Affinity,
    allowance: Allowance,
    lifecycle: &'a Lifecycle,
    _import: Option<SemaphorePermit<'a>>,
}

impl Router {
    pub(crate) fn new(upstreams: Arc<Upstreams>, reflection: Routes, meter: Arc<Meter>, lifecycle: Lifecycle) -> Self {
        Self { upstreams, reflection, meter, imports: Semaphore::new(IMPORTS_AT_ONCE), lifecycle }
    }

    /// Answers a gRPC call.
    pub(crate) async fn route(&self, request: Request<Body>) -> Response<Body> {
        let (head, body) = request.into_parts();
        let answer = async {
            if head.uri.path().starts_with("/grpc.reflection.") {
                self.meter.charge(&head, Allowance::Other)?;
                let Ok(response) = self.reflection.clone().oneshot(Request::from_parts(head, body)).await;
                return Ok(response);
            }
            let route = self.admit(&head)?;
            let message = request::read(body, route.max_bytes).await?;
            Ok(route.send(&head, message).await)
        };
        answer.await.unwrap_or_else(|status: Status| status.into_http())
    }

    pub(crate) fn admit(&self, head: &Parts) -> Result<Route<'_>, Status> {
        let Upstreams { archive, clocks, matchmaking, projection, rules } = &*self.upstreams;
        let name = head.uri.path().strip_prefix("/qipan.v1.").and_then(|name| name.split_once('/')).unwrap_or_default();
        let (pool, affinity) = match name {
            ("PlayService" | "RulingService", _) => (rules, Affinity::Game),
            ("ViewService", "GetGame" | "WatchGame") => (projection, Affinity::Game),
            ("ViewService", _) => (projection, Affinity::None),
            ("CatalogueService", _) => (rules, Affinity::None),
            (
                "CoinService" | "PairingService" | "PlayerService" | "QueueService" | "RatingService" | "ResultService"
                | "RoomService",
                _,
            ) => (matchmaking, Affinity::None),
            ("ClockService", _) => (clocks, Affinity::None),
            ("ArchiveService" | "ReviewService", _) => (archive, Affinity::None),
            _ => return Err(Status::unimplemented("no such service")),
        };
        let allowance = match name {
            ("PlayService" | "ClockService", _) | (_, "WatchGame" | "RefreshToken") => Allowance::Play,
            (_, "SignIn" | "SignInGuest") => Allowance::SignIn,
            _ => Allowance::Other,
        };
        self.meter.charge(head, allowance)?;
        if STARTS.contains(&name.1) && (rules.is_crowded() || projection.is_crowded()) {
            return Err(ApiError::new(Reason::Overloaded, "the games in progress leave no room for new ones").into());
        }
        let import = (name.1 == "ImportGames").then(|| self.admit_import(head)).transpose()?;
        let max_bytes = if import.is_some() { MAX_IMPORT_BYTES } else { MAX_REQUEST_BYTES };
        Ok(Route { max_bytes, pool, affinity, allowance, lifecycle: &self.lifecycle, _import: import })
    }

    /// An import is held in memory, so a stranger's is not read at all.
    fn admit_import(&self, head: &Parts) -> Result<SemaphorePermit<'_>, ApiError> {
        self.meter.tokens().bearer(&head.headers)?;
        self.imports.try_acquire().map_err(|_| ApiError::new(Reason::Overloaded, "too many imports are under way"))
    }
}

impl Route<'_> {
    /// `message` is framed as gRPC frames it, and so is the response.
    pub(crate) async fn send(self, head: &Parts, message: Bytes) -> Response<Body> {
        let _place = match self.pool.take_place(self.allowance) {
            Ok(place) => place,
            Err(refusal) => return Status::from(refusal).into_http(),
        };
        let mut response = self.pool.call(head, message, self.affinity).await;
        let recall = response.extensions_mut().remove();
        response.map(|body| Body::new(Relay::new(body, self.lifecycle.clone(), recall)))
    }
}
