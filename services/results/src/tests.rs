//! Settles real games into players' records, without a database.

use std::collections::BTreeMap;

use qipan_games::{FastChance, Millis, Seed, Viewer, registry};
use qipan_interfaces::FeedPosition;
use qipan_table::{
    Charter, Command, Decision, GameId, Grounds, Intent, PlayerId, RulingRequest, Table, Terms, Timestamp, Uptime,
};
use qipan_wire::internal::{Effects, Skill};
use qipan_wire::{ending, pb};
use uuid::Uuid;

use crate::store::{INITIAL_SKILL, PlayerRecords, Settlement, Wallet};
use crate::{settler, skill};

fn player(number: u128) -> PlayerId {
    PlayerId(Uuid::from_u128(number))
}

fn rated(game: &str, players: &[u128]) -> Charter {
    let game = registry::find(game).unwrap();
    let terms = Terms { rated: true, ..Terms::new(game, game.default_options()) };
    Charter::new(terms, players.iter().copied().map(player).collect())
}

fn casual(mut charter: Charter) -> Charter {
    charter.terms.rated = false;
    charter
}

/// Four players with 5,000 coins each.
struct Fixture {
    records: PlayerRecords,
    games: BTreeMap<GameId, (Table, Effects)>,
    now: Timestamp,
}

impl Fixture {
    fn new() -> Self {
        let wallets = (0..4).map(|number| (player(number), Wallet { entries: 1, balance: 5000 })).collect();
        Self { records: PlayerRecords { wallets, ..Default::default() }, games: BTreeMap::new(), now: Timestamp(0) }
    }

    /// Each seat plays one action, unless the game is to be aborted.
    fn start(&mut self, charter: Charter, is_played: bool) -> GameId {
        let id = GameId(Uuid::from_u128(self.games.len() as u128));
        let mut table = Table::create(charter.clone(), Seed::from_number(1), self.now).unwrap().table;
        for seat in charter.seats().iter().filter(|_| is_played) {
            let player = charter.players[seat.index()];
            let turn = table.turns(table.audience(player, Some(Viewer::Seat(seat))).unwrap()).next().unwrap().token;
            let action = table.true_state().random_action(seat, &mut FastChance::new(1)).unwrap();
            let intent = Intent::Act { action, turn, lag: Millis::ZERO };
            let command = Command { player, seat: Some(seat), request: None, intent };
            let decision = table.decide(&command, self.now, &Uptime::new(Vec::new(), self.now), || id).unwrap();
            let Decision::Append(step) = decision else { panic!("{decision:?}") };
            table = step.table;
        }
        self.games.insert(id, (table, Effects::default()));
        id
    }

    fn settle(&mut self, id: GameId, decision: Decision) -> pb::GameResult {
        let Decision::Append(step) = decision else { panic!("{decision:?}") };
        let ending = ending::from_bytes(&ending::to_bytes(id, &step).unwrap().unwrap()).unwrap();
        let mut settlement =
            Settlement { position: FeedPosition::default(), ending, effects: self.games[&id].1.clone() };
        settler::apply(&mut settlement, &mut self.records).unwrap();
        self.games.insert(id, (step.table, settlement.effects));
        settlement.ending.result
    }

    /// Starts a game that its second seat ends at once.
    fn end(&mut self, charter: Charter, intent: Intent) -> (GameId, pb::GameResult) {
        let command = Command { player: charter.players[1], seat: None, request: None, intent };
        let id = self.start(charter, !matches!(command.intent, Intent::Abort));
        let decision = self.games[&id].0.decide(&command, self.now, &Uptime::new(Vec::new(), self.now), || id);
        (id, self.settle(id, decision.unwrap()))
    }

    fn first_seat_wins(&mut self, charter: Charter) -> GameId {
        self.end(charter, Intent::Resign).0
    }

    fn rule(&mut self, id: GameId, ranks: Option<&[u32]>) -> pb::GameResult {
        let (grounds, ranks) = (Grounds::parse("a test").unwrap(), ranks.map(<[_]>::to_vec));
        let correction = RulingRequest { operator: player(9), request: None, grounds, ranks };
        let decision = self.games[&id].0.correct(&correction, self.now, &Uptime::new(Vec::new(), self.now));
        self.settle(id, decision.unwrap())
    }

    fn rating(&self, number: u128, game: &str) -> (Skill, u32) {
        let rating = &self.records.ratings[&(player(number), game.to_owned())];
        (rating.skill, rating.games)
    }

    fn balances(&self) -> Vec<i64> {
        self.records.wallets.values().map(|wallet| wallet.balance).collect()
    }
}

#[test]
fn only_a_rated_contest_with_a_result_is_rated() {
    let mut fixture = Fixture::new();
    let mut is_rated = |charter, intent| {
        let (_, result) = fixture.end(charter, intent);
        assert_eq!(result.rating_changes.len(), if result.rated { 2 } else { 0 });
        result.rated
    };
    let paired = |charter| Charter { organiser: Some(player(9)), ..charter };
    assert!(is_rated(rated("chess", &[0, 1]), Intent::Resign));
    assert!(!is_rated(casual(rated("chess", &[0, 1])), Intent::Resign));
    assert!(!is_rated(rated("chess", &[0, 1]), Intent::Abort));
    assert!(!is_rated(rated("jungle", &[0, 1]), Intent::Resign));
    assert!(is_rated(paired(rated("jungle", &[0, 1])), Intent::Resign));
}

#[test]
fn coins_move_only_in_a_contest_with_stakes() {
    let mut fixture = Fixture::new();
    let fanfan = casual(rated("fanfan", &[0, 1]));
    let dealt = fixture.start(fanfan.clone(), false);
    let position = Some(fixture.games[&dealt].0.true_state().position());
    fixture.first_seat_wins(Charter { position, ..fanfan.clone() });
    fixture.first_seat_wins(casual(rated("fanfan", &[0, 0])));
    fixture.first_seat_wins(rated("banqi", &[0, 1]));
    fixture.end(fanfan.clone(), Intent::Abort);
    assert_eq!(fixture.records.ledger, []);
    assert_eq!(fixture.end(fanfan, Intent::Resign).1.coin_changes, [3800, -4000]);
}

#[test]
fn the_deviation_grows_between_games() {
    let mut fixture = Fixture::new();
    fixture.first_seat_wins(rated("chess", &[0, 1]));
    let (rested, _) = fixture.rating(0, "chess");
    fixture.now = fixture.now + Millis::days(100);
    let change = fixture.end(rated("chess", &[0, 1]), Intent::Resign).1.rating_changes[0];
    assert!(change.deviation_before > rested.deviation + 10.0);
    assert_eq!(change.deviation_before, skill::aged(rested, Millis::days(100)).deviation);
}

#[test]
fn correcting_a_latest_game_is_as_if_it_had_ended_so() {
    let mut fixture = Fixture::new();
    let game = fixture.first_seat_wins(rated("chess", &[0, 1]));
    let (winner, loser) = (fixture.rating(0, "chess"), fixture.rating(1, "chess"));
    fixture.rule(game, None);
    assert_eq!((fixture.rating(0, "chess"), fixture.rating(1, "chess")), ((INITIAL_SKILL, 0), (INITIAL_SKILL, 0)));
    assert_eq!(fixture.rule(game, None).rating_changes, []);
    for _ in 0..2 {
        fixture.rule(game, Some(&[2, 1]));
        assert_eq!((fixture.rating(0, "chess"), fixture.rating(1, "chess")), (loser, winner));
    }
}

#[test]
fn voiding_an_earlier_game_takes_back_its_points_and_leaves_later_games() {
    let mut fixture = Fixture::new();
    let game = fixture.first_seat_wins(rated("chess", &[0, 1]));
    let gained = fixture.rating(0, "chess").0.rating - INITIAL_SKILL.rating;
    fixture.first_seat_wins(rated("chess", &[0, 2]));
    let ((before, _), bystander) = (fixture.rating(0, "chess"), fixture.rating(2, "chess"));
    fixture.rule(game, None);
    assert_eq!(fixture.rating(0, "chess"), (Skill { rating: before.rating - gained, ..before }, 1));
    assert_eq!(fixture.rating(2, "chess"), bystander);
}

#[test]
fn allies_are_rated_together() {
    let mut fixture = Fixture::new();
    let game = fixture.start(rated("four-junqi", &[0, 1, 2, 3]), true);
    let changes = fixture.rule(game, Some(&[2, 1, 2, 1])).rating_changes;
    assert_eq!((changes[0], changes[1]), (changes[2], changes[3]));
    // Each team has two newcomers, and an even chance.
    let spread = (4.0 * 350.0_f64.powi(2) + 173.7178_f64.powi(2)).sqrt();
    assert!((changes[1].rating_after - (1500.0 + 350.0_f64.powi(2) / spread * 0.5)).abs() < 1e-6, "{changes:?}");
}

#[test]
fn a_void_refunds_the_loser_in_full_and_takes_what_the_winner_has_left() {
    let mut fixture = Fixture::new();
    let game = fixture.first_seat_wins(rated("fanfan", &[0, 1]));
    fixture.first_seat_wins(rated("fanfan", &[2, 0]));
    fixture.first_seat_wins(rated("fanfan", &[3, 0]));
    assert_eq!(fixture.balances(), [800, 1000, 8800, 8800]);
    assert_eq!(fixture.rule(game, None).coin_changes, [-800, 4000]);
    assert_eq!(fixture.rule(game, None).coin_changes, [0, 0]);
    assert_eq!(fixture.balances(), [0, 5000, 8800, 8800]);
}

#[test]
fn adjudicating_a_game_that_was_not_played_moves_nothing_and_blames_nobody_twice() {
    let mut fixture = Fixture::new();
    let (game, _) = fixture.end(rated("fanfan", &[0, 1]), Intent::Abort);
    let cooldowns = fixture.records.cooldowns.clone();
    assert_eq!(cooldowns.keys().collect::<Vec<_>>(), [&player(1)]);
    let result = fixture.rule(game, Some(&[1, 2]));
    assert_eq!((result.rated, result.coin_changes, fixture.records.cooldowns), (false, vec![], cooldowns));
}
