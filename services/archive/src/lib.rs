//! Finished games. Nothing of a live game leaves through this service.

mod api;
mod backfill;
mod cursor;
pub mod grants;
pub mod positions;
pub mod store;
mod throttle;

use std::sync::Arc;

use qipan_db::Db;
use qipan_interfaces::{PlayerDirectory, ResultFeed, TournamentNames};
use qipan_platform::Platform;
use qipan_wire::pb::review_service_server::ReviewServiceServer;
use tonic::service::Routes;

use crate::api::review::ReviewApi;
use crate::store::ArchiveStore;

/// What this service asks of the others' tables. These are constructors, since long reads use
/// [`Db::for_long_reads`].
#[derive(Clone, Copy)]
pub struct Dependencies {
    pub players: fn(&Db) -> Arc<dyn PlayerDirectory>,
    pub results: fn(&Db) -> Arc<dyn ResultFeed>,
    pub tournaments: fn(&Db) -> Arc<dyn TournamentNames>,
}

impl Dependencies {
    pub fn store(self, db: &Db) -> ArchiveStore {
        ArchiveStore::new(db, (self.players)(db), (self.results)(db), (self.tournaments)(db))
    }
}

pub fn start(platform: Platform, db: &Db, dependencies: Dependencies) -> Routes {
    backfill::start(&platform, dependencies.store(db));
    positions::indexer::start(&platform, dependencies.store(db));
    let reviews = Arc::new(ReviewApi::new(platform.clone(), db, dependencies));
    Routes::new(api::archive::service(platform, db, dependencies, Arc::clone(&reviews)))
        .add_service(ReviewServiceServer::from_arc(reviews))
        .prepare()
}
