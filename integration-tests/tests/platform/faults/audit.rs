//! Checks that each ending was settled once.

use std::collections::BTreeMap;

use qipan_table::{Charter, Entry, Event};

use super::stored::Settlements;
use crate::checker::history::Logs;
use crate::checker::{Violation, Violations, compare};

pub fn check_settlements(settlements: &Settlements, logs: &Logs) -> Violations {
    let endings = || logs.iter().filter_map(|(id, log)| ending(log).map(|(charter, outcome)| (id.0, charter, outcome)));
    let settled = || settlements.results.iter().map(|result| (result.game_id.parse::<uuid::Uuid>().unwrap(), result));
    let mut found = compare(Violation::Result, endings().map(|(id, ..)| id), settled().map(|(id, _)| id));
    found.extend(settlements.backlogs.iter().map(|name| (Violation::Stuck, format!("{name} is not empty"))));

    let rated = endings().filter(|(_, charter, outcome)| charter.terms.rated && !outcome.unrated);
    let rated = rated.flat_map(|(id, charter, _)| charter.players.iter().map(move |player| (player.0, id)));
    found.extend(compare(Violation::Rating, rated, settlements.rating_history.iter().map(|line| (line.0, line.2))));
    let mut ratings = BTreeMap::new();
    for (player, kind, game, before, after) in &settlements.rating_history {
        let (rating, games) = ratings.entry((player, kind)).or_insert((before.to_bits(), 0));
        if *rating != before.to_bits() {
            found.push((Violation::Rating, format!("{player}'s rating changed without a result before {game}")));
        }
        (*rating, *games) = (after.to_bits(), *games + 1);
    }
    let stored =
        settlements.ratings.iter().map(|(player, kind, rating, games)| ((player, kind), (rating.to_bits(), *games)));
    found.extend(compare(Violation::Rating, ratings.into_iter(), stored));

    let staked = endings().filter(|(.., outcome)| outcome.stakes.is_some()).map(|(id, ..)| id);
    let paid = settled().filter(|(_, result)| !result.coin_changes.is_empty()).map(|(id, _)| id);
    found.extend(compare(Violation::Coins, staked, paid));
    let changes = settled().flat_map(|(id, result)| {
        let changes = result.player_ids.iter().zip(&result.coin_changes).filter(|(_, amount)| **amount != 0);
        changes.map(move |(player, amount)| (player.parse().unwrap(), Some(id), *amount))
    });
    found.extend(compare(
        Violation::Coins,
        changes,
        settlements.ledger.iter().copied().filter(|line| line.1.is_some()),
    ));
    let mut balances = BTreeMap::new();
    settlements.ledger.iter().for_each(|(player, _, amount)| *balances.entry(*player).or_default() += amount);
    found.extend(compare(Violation::Coins, balances.into_iter(), settlements.wallets.iter().copied()));
    found
}

fn ending(log: &[Entry]) -> Option<(&Charter, &qipan_games::Outcome)> {
    let Event::Created { charter, .. } = &log[0].events[0] else { return None };
    log.iter().rev().flat_map(|entry| &entry.events).find_map(|event| match event {
        Event::Ended(outcome) => Some((&**charter, outcome)),
        _ => None,
    })
}
