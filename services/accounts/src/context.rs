//! What every part of this service is given.

use std::ops::Deref;
use std::sync::Arc;

use qipan_db::Db;
use qipan_interfaces::{CooldownReader, ImportedNames, Withdrawal};
use qipan_platform::Platform;

use crate::store::AccountsStore;

/// What this service asks of the others' tables.
#[derive(Clone)]
pub struct Dependencies {
    pub cooldowns: Arc<dyn CooldownReader>,
    pub imported_names: Arc<dyn ImportedNames>,
    pub withdrawal: Arc<dyn Withdrawal>,
}

/// The [`Platform`], this service's own tables, and its dependencies.
#[derive(Clone)]
pub struct Context {
    platform: Platform,
    pub(crate) store: AccountsStore,
    pub(crate) cooldowns: Arc<dyn CooldownReader>,
    pub(crate) imported_names: Arc<dyn ImportedNames>,
    pub(crate) withdrawal: Arc<dyn Withdrawal>,
}

impl Context {
    pub fn new(
        platform: Platform,
        db: &Db,
        Dependencies { cooldowns, imported_names, withdrawal }: Dependencies,
    ) -> Self {
        Self { platform, store: AccountsStore::new(db), cooldowns, imported_names, withdrawal }
    }
}

impl Deref for Context {
    type Target = Platform;

    fn deref(&self) -> &Platform {
        &self.platform
    }
}
