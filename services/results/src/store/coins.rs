//! Play coins. A wallet is opened with its grant when it is first needed; after that only settling changes it.

use std::collections::BTreeMap;

use qipan_db::{Db, Transaction};
use qipan_log::Result;
use qipan_table::{GameId, PlayerId, Timestamp};
use qipan_wire::pb::CoinEntryKind;
use uuid::Uuid;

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
    fn kind_name(&self) -> Option<&'static str> {
        KINDS.iter().find(|(kind, _)| *kind == self.kind).map(|(_, name)| *name)
    }
}

/// Gives the grant, in a transaction, to those of the players who have not had it.
pub(crate) async fn open_wallets(transaction: &mut Transaction, players: &[PlayerId], now: Timestamp) -> Result<()> {
    let mut insert = transaction.insert("INSERT INTO wallets (player_id, entries, balance)");
    for player in players {
        insert.row(&[&player.0, &1_i64, &STARTING_GRANT]);
    }
    insert.execute_with("ON CONFLICT DO NOTHING").await?;
    let mut insert = transaction.insert("INSERT INTO coin_ledger (player_id, number, at_ms, amount, balance, kind)");
    for player in players {
        insert.row(&[&player.0, &1_i64, &now.0, &STARTING_GRANT, &STARTING_GRANT, &"grant"]);
    }
    Ok(insert.execute_with("ON CONFLICT DO NOTHING").await?)
}

#[derive(Clone, Debug)]
pub struct Coins {
    pub(crate) db: Db,
}

impl Coins {
    /// Opens the wallet if this is its first use.
    pub async fn balance(&self, player: PlayerId, now: Timestamp) -> Result<i64> {
        const SQL: &str = "SELECT balance FROM wallets WHERE player_id = $1";
        let known: Option<i64> = self.db.read(SQL, &[&player.0]).optional().await?;
        if let Some(balance) = known {
            return Ok(balance);
        }
        let mut transaction = self.db.begin().await?;
        open_wallets(&mut transaction, &[player], now).await?;
        let balance = transaction.query(SQL, &[&player.0]).one().await?;
        transaction.commit().await?;
        Ok(balance)
    }

    /// The entries numbered below `before`, newest first.
    pub async fn ledger(&self, player: PlayerId, before: i64, limit: u32) -> Result<Vec<CoinEntry>> {
        const SQL: &str = "SELECT number, at_ms, amount, balance, game_id, kind FROM coin_ledger
            WHERE player_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
        type Row = (i64, i64, i64, i64, Option<Uuid>, String);
        let rows: Vec<Row> = self.db.read(SQL, &[&player.0, &before, &i64::from(limit)]).all().await?;
        let entry = |(number, at, amount, balance, game, name): Row| {
            let kind = KINDS.iter().find(|kind| kind.1 == name).map_or(CoinEntryKind::Unspecified, |kind| kind.0);
            CoinEntry { player, number, at: Timestamp(at), amount, balance, game: game.map(GameId), kind }
        };
        Ok(rows.into_iter().map(entry).collect())
    }
}

pub(crate) async fn write_coins(
    transaction: &mut Transaction,
    wallets: &BTreeMap<PlayerId, Wallet>,
    ledger: &[CoinEntry],
) -> Result<()> {
    const REPLACE: &str =
        "ON CONFLICT (player_id) DO UPDATE SET entries = excluded.entries, balance = excluded.balance";
    let mut insert = transaction.insert("INSERT INTO wallets (player_id, entries, balance)");
    for (player, wallet) in wallets {
        insert.row(&[&player.0, &wallet.entries, &wallet.balance]);
    }
    insert.execute_with(REPLACE).await?;
    let mut insert =
        transaction.insert("INSERT INTO coin_ledger (player_id, number, at_ms, amount, balance, game_id, kind)");
    for row in ledger {
        let game = row.game.map(|id| id.0);
        insert.row(&[&row.player.0, &row.number, &row.at.0, &row.amount, &row.balance, &game, &row.kind_name()]);
    }
    Ok(insert.execute().await?)
}
