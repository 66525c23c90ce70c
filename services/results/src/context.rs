//! What every part of this service is given.

use std::ops::Deref;
use std::sync::Arc;

use qipan_db::Db;
use qipan_interfaces::{GameIndex, PlayerDirectory};
use qipan_platform::Platform;

use crate::store::ResultsStore;

/// What this service asks of the others' tables.
#[derive(Clone)]
pub struct Dependencies {
    pub players: Arc<dyn PlayerDirectory>,
    pub index: Arc<dyn GameIndex>,
}

/// The [`Platform`], this service's own tables, and its dependencies.
#[derive(Clone)]
pub struct Context {
    platform: Platform,
    pub(crate) store: ResultsStore,
    pub(crate) players: Arc<dyn PlayerDirectory>,
    pub(crate) index: Arc<dyn GameIndex>,
}

impl Context {
    pub fn new(platform: Platform, db: &Db, Dependencies { players, index }: Dependencies) -> Self {
        Self { platform, store: ResultsStore::new(db), players, index }
    }
}

impl Deref for Context {
    type Target = Platform;

    fn deref(&self) -> &Platform {
        &self.platform
    }
}
