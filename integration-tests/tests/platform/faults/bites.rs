//! Shows that the checker finds what it is for.

use std::collections::BTreeSet;

use qipan_table::{Entry, GameId};

use super::audit::{check_books, check_matches, kinds};
use super::checker::{Breach, check_game, forfeits};
use super::cluster::Cluster;
use super::evidence::{Books, Content, Witnessed};
use super::parties::Taste;
use super::proxy::Trap;
use super::run::{Record, flows_to, play_through};
use crate::harness::{pb, terms_with};

/// The real services acknowledge and show an action whose transaction is never committed.
pub async fn on_an_early_acknowledgement(cluster: &mut Cluster) {
    let endless = pb::Terms { clock: Some(pb::TimeControl::default()), ..terms_with("go", &[("auto-end", "false")]) };
    let record = play_through(cluster, &[Taste::plain(endless, 9000..9001)], 1, async |cluster, _, traffic| {
        assert!(flows_to(traffic, 5).await);
        cluster.proxy.spring(Trap::HastyAppend).await;
        flows_to(traffic, traffic.actions.get() + 5).await
    })
    .await;
    let violations = record.check_games();
    assert!(kinds(&violations).is_superset(&[Breach::Lost, Breach::Uncommitted].into()), "{violations:?}");
}

type Forgery = fn(&mut Witnessed, &mut Vec<Entry>);

/// `record` must be free of violations.
pub fn on_doctored_games(record: &Record) {
    let is_fit = |game: &&Witnessed| game.testimonies.len() == 3 && game.testimonies[0].acks.len() > 2;
    let watched_fog_game = record.games.iter().find(is_fit).unwrap();
    let forgeries: [(Breach, Forgery); 11] = [
        (Breach::Lost, |game, _| game.testimonies[0].acks[1].action = "zz".to_owned()),
        (Breach::Lost, |game, log| log.truncate(game.testimonies[0].acks[1].seq as usize - 1)),
        (Breach::Doubled, |game, log| {
            let (first, last) = (&game.testimonies[0].acks[0], game.testimonies[0].acks.last().unwrap());
            log[last.seq as usize - 1].receipt = log[first.seq as usize - 1].receipt.clone();
        }),
        (Breach::Refused, |game, _| game.testimonies[0].refusals.push("not your turn".to_owned())),
        (Breach::Gap, |game, _| {
            let shown = &mut game.testimonies[0].shown;
            let is_update = |index: usize| matches!(shown[index].content, Content::Update(_));
            shown.remove((1..shown.len() - 1).find(|index| is_update(*index) && is_update(index + 1)).unwrap());
        }),
        (Breach::Uncommitted, |game, _| game.testimonies[1].shown[1].time_ms += 1),
        (Breach::Leak, |game, _| game.testimonies[2].shown = game.testimonies[0].shown.clone()),
        (Breach::Leak, |game, _| {
            let other = game.testimonies[1].shown.iter().filter(|shown| matches!(shown.content, Content::Update(_)));
            game.testimonies[0].shown = other.cloned().collect();
        }),
        (Breach::Mistimed, |game, _| game.testimonies[0].acks[0].sent_ms += 3_600_000),
        (Breach::Stuck, |_, log| log.truncate(2)),
        (Breach::Match, |game, _| game.players[0] = game.testimonies[2].viewer),
    ];
    for (breach, forge) in forgeries {
        let (mut game, mut log) = (watched_fog_game.clone(), record.logs[&watched_fog_game.id].clone());
        forge(&mut game, &mut log);
        assert!(kinds(&check_game(&game, &log, &[])).contains(&breach), "{breach:?} was not found");
    }

    let flagged = record.games.iter().find(|game| forfeits(&record.logs[&game.id]).next().is_some()).unwrap();
    let log = &record.logs[&flagged.id];
    let uncredited = log[0].head.at.0 - 1000..log[log.len() - 1].head.at.0;
    assert_eq!(kinds(&check_game(flagged, log, &[uncredited])), [Breach::LossByOutage].into());
    let diligent = Witnessed { is_prompt: true, ..flagged.clone() };
    assert_eq!(kinds(&check_game(&diligent, log, &[])), [Breach::LossByOutage].into());
}

type Fraud = fn(&mut Books);

pub fn on_doctored_books(record: &Record) {
    let told: Vec<_> = record.games.iter().map(|game| game.id).collect();
    let with = |id| [&told[..], &[id]].concat();
    for told in [told[1..].to_vec(), with(told[0]), with(GameId(uuid::Uuid::nil()))] {
        assert_eq!(kinds(&check_matches(&told, &record.logs)), [Breach::Match].into());
    }
    let frauds: [(Breach, Fraud); 9] = [
        (Breach::Result, |books| books.results.push(books.results[0].clone())),
        (Breach::Result, |books| drop(books.results.pop())),
        (Breach::Rating, |books| books.rating_history.push(books.rating_history[0].clone())),
        (Breach::Rating, |books| drop(books.rating_history.pop())),
        (Breach::Rating, |books| books.ratings[0].2 += 1.0),
        (Breach::Coins, |books| books.ledger.push(*books.ledger.iter().find(|line| line.1.is_some()).unwrap())),
        (Breach::Coins, |books| books.results.iter_mut().for_each(|result| result.coin_changes.clear())),
        (Breach::Coins, |books| books.wallets[0].1 += 1),
        (Breach::Stuck, |books| books.backlogs.push("endings".to_owned())),
    ];
    for (breach, commit) in frauds {
        let mut books = record.books.clone();
        commit(&mut books);
        let found: BTreeSet<_> = kinds(&check_books(&books, &record.logs));
        assert!(found.contains(&breach), "{breach:?} was not found");
    }
}
