//! Play coins. A wallet is opened with its grant when it is first needed; after that only settling changes it.

use qipan_table::{GameId, PlayerId, Timestamp};
use qipan_wire::pb::CoinEntryKind;
use uuid::Uuid;

use crate::{Db, Result};

pub const STARTING_GRANT: i64 = 10_000;

const KINDS: [(CoinEntryKind, &str); 3] =
    [(CoinEntryKind::Grant, "grant"), (CoinEntryKind::Game, "game"), (CoinEntryKind::Correction, "correction")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wallet {
    /// The length of its ledger.
    pub entries: i64,
    pub balance: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoinEntry {
    pub player: PlayerId,
    pub number: i64,
    pub at: Timestamp,
    pub amount: i64,
    pub balance: i64,
    pub game: Option<GameId>,
    pub kind: CoinEntryKind,
}

impl CoinEntry {
    pub(crate) fn kind_name(&self) -> Option<&'static str> {
        KINDS.iter().find(|(kind, _)| *kind == self.kind).map(|(_, name)| *name)
    }
}

/// Gives the grant, in a transaction, to those of the players who have not had it.
macro_rules! open_wallets {
    ($transaction:ident, $players:expr, $now:expr) => {
        let grant = $crate::STARTING_GRANT;
        insert_rows!(
            $transaction,
            "wallets (player_id, entries, balance)",
            $players,
            |player| [player.0, 1_i64, grant],
            "ON CONFLICT DO NOTHING"
        );
        insert_rows!(
            $transaction,
            "coin_ledger (player_id, number, at_ms, amount, balance, kind)",
            $players,
            |player| [player.0, 1_i64, $now.0, grant, grant, "grant"],
            "ON CONFLICT DO NOTHING"
        );
    };
}
pub(crate) use open_wallets;

#[derive(Clone, Debug)]
pub struct Coins(pub(crate) Db);

impl Coins {
    /// Opens the wallet if this is its first use.
    pub async fn balance(&self, player: PlayerId, now: Timestamp) -> Result<i64> {
        const SQL: &str = "SELECT balance FROM wallets WHERE player_id = $1";
        let known: Option<i64> =
            read!(self, |pool| sqlx::query_scalar(SQL).bind(player.0).fetch_optional(pool).await?)?;
        if let Some(balance) = known {
            return Ok(balance);
        }
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            open_wallets!(transaction, [player], now);
            let balance = sqlx::query_scalar(SQL).bind(player.0).fetch_one(&mut *transaction).await?;
            transaction.commit().await?;
            balance
        })
    }

    /// The entries numbered below `before`, newest first.
    pub async fn ledger(&self, player: PlayerId, before: i64, limit: u32) -> Result<Vec<CoinEntry>> {
        const SQL: &str = "SELECT number, at_ms, amount, balance, game_id, kind FROM coin_ledger
            WHERE player_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
        type Row = (i64, i64, i64, i64, Option<Uuid>, String);
        let rows: Vec<Row> = read!(self, |pool| {
            sqlx::query_as(SQL).bind(player.0).bind(before).bind(i64::from(limit)).fetch_all(pool).await?
        })?;
        let entry = |(number, at, amount, balance, game, name): Row| {
            let kind = KINDS.iter().find(|kind| kind.1 == name).map_or(CoinEntryKind::Unspecified, |kind| kind.0);
            CoinEntry { player, number, at: Timestamp(at), amount, balance, game: game.map(GameId), kind }
        };
        Ok(rows.into_iter().map(entry).collect())
    }
}
