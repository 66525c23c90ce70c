//! The keys whose tokens are accepted: those that any accounts replica has announced lately.

use std::collections::BTreeSet;

use qipan_db::Db;
use qipan_games::Millis;
use qipan_log::Result;
use qipan_table::Timestamp;

/// Counted back from the latest announcement, so that no key lapses while accounts is down.
const KEPT: Millis = Millis::seconds(10);

#[derive(Clone, Debug)]
pub struct TokenKeys {
    pub(crate) db: Db,
}

impl TokenKeys {
    pub async fn announce(&self, keys: &[String], now: Timestamp) -> Result<()> {
        const SQL: &str = "INSERT INTO token_keys VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET announced_ms = $2";
        // In one commit and one order, so that no reader sees only some of them, and two replicas cannot deadlock.
        let mut transaction = self.db.begin().await?;
        for key in BTreeSet::from_iter(keys) {
            transaction.query(SQL, &[key, &now.0]).execute().await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn accepted(&self) -> Result<Vec<String>> {
        const SQL: &str = "SELECT key FROM token_keys WHERE announced_ms >= (SELECT max(announced_ms) FROM token_keys) - $1 ORDER BY key";
        Ok(self.db.read(SQL, &[&(KEPT.0 as i64)]).all().await?)
    }
}
