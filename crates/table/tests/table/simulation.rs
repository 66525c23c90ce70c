//! Arbitrary commands, times, outages and connections, from a seed. `QIPAN_SEEDS=FROM..TO` runs other seeds.

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use qipan_games::{BySeat, ByoYomi, Chance, FastChance, Forfeit, Millis, Seat, SeatSet, TimeControl};
use qipan_table::{
    Answer, Command, Decision, Event, IDLE_LIMIT, Intent, MAX_LAG_CREDIT, OfferKind, Outage, SeatStatus, Seq, Table,
    Terms, Timestamp,
};

use crate::driver::{DAY, Driver, SECOND, Verdict, charter, correction, per_move, player, seat, terms, total};

const STEPS: usize = 250;
const GAMES: [&str; 12] = [
    "xiangqi",
    "fog-xiangqi",
    "jieqi rules=strict",
    "banqi",
    "chess",
    "go size=5 dead-stones=agreed",
    "renju",
    "tic-tac-toe",
    "junqi",
    "four-junqi",
    "chinese-checkers seats=3",
    "aeroplane seats=4",
];

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("QIPAN_SEEDS") else { return 0..720 };
    let (from, to) = text.split_once("..").expect("QIPAN_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
fn the_table_keeps_its_promises_whatever_happens() {
    let mut logged = BTreeSet::new();
    for seed in seeds() {
        let run = catch_unwind(AssertUnwindSafe(|| logged.extend(Simulation::new(seed).run())));
        assert!(run.is_ok(), "seed {seed} failed: repeat it with QIPAN_SEEDS={seed}..{}", seed + 1);
    }
    assert!(seeds().count() < 720 || logged.len() == 21, "some kind of event never happened: {logged:?}");
}

/// The simulation's own account of one seat's time, kept apart from the table's arithmetic.
#[derive(Clone, Copy, Default)]
struct Account {
    /// The open turn's token, and its start.
    turn: Option<(Seq, i64)>,
    /// Up-time in its finished turns, deployments under their own limit aside.
    used: i64,
    actions: i64,
    last_seen: i64,
}

struct Simulation {
    game: Driver,
    chance: FastChance,
    accounts: BySeat<Account>,
    /// The commands that were carried out, to retry.
    done: Vec<(Command, Seq)>,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut chance = FastChance::new(seed);
        let usual = terms(GAMES[seed as usize % GAMES.len()]);
        let period = Millis::seconds(10);
        let clocks = [
            usual.clock,
            per_move(20),
            total(120),
            TimeControl { increment: Some(Millis::seconds(2)), ..total(60) },
            TimeControl { byo_yomi: Some(ByoYomi { periods: 3, period }), ..total(30) },
            TimeControl::per_move(Millis::days(1)),
            TimeControl::NONE,
        ];
        let clock = clocks[chance.below(clocks.len() as u32) as usize];
        let mut charter = charter(Terms { clock, grace: Millis::seconds(30), ..usual });
        if charter.terms.game.traits.one_device && chance.below(6) == 0 {
            charter.players.fill(player(0));
        }
        let mut simulation =
            Self { game: Driver::seeded(charter, seed), chance, accounts: BySeat::default(), done: vec![] };
        simulation.note_turns();
        simulation
    }

    fn below(&mut self, bound: i64) -> i64 {
        self.chance.below(bound as u32).into()
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as i64) as usize].clone()
    }

    fn any_seat(&mut self, seats: SeatSet) -> Seat {
        self.pick(&seats.iter().collect::<Vec<_>>())
    }

    /// Returns the kinds of event that were logged.
    fn run(mut self) -> Vec<&'static str> {
        for _ in 0..STEPS {
            match self.below(20) {
                0..=4 => self.pass_time(),
                5 => self.toggle_outage(),
                6 => self.toggle_presence(),
                7..=8 => self.enforce_fully(),
                9 => self.retry(),
                10 if self.below(if self.game.ending().is_some() { 4 } else { 80 }) == 0 => self.rule(),
                _ => self.command(),
            }
            if self.game.table.is_closed(Timestamp(self.game.now)) {
                break;
            }
        }
        // Left alone, every game ends: at worst each seat of four times out five times.
        if self.game.silent_since.is_some() {
            self.toggle_outage();
        }
        for _ in 0..100 {
            let Some(deadline) = self.game.deadline() else { break };
            self.game.now = self.game.now.max(deadline);
            self.enforce_fully();
        }
        assert!(self.game.ending().is_some(), "the game is stuck");
        self.game.expect_replay_agrees();
        qipan_table::audit(&self.game.log).unwrap();
        self.game.log.iter().flat_map(|entry| &entry.events).map(Event::kind).collect()
    }

    fn pass_time(&mut self) {
        let now = self.game.now;
        self.game.now = match (self.below(60), self.game.deadline()) {
            (0, Some(deadline)) => now.max(deadline - 600 + self.below(1200)),
            (1, Some(deadline)) => now.max(deadline - self.below(2)),
            (2, _) if self.game.silent_since.is_some() => now + self.below(40) * DAY,
            _ => now + self.below(3 * SECOND),
        };
    }

    fn toggle_outage(&mut self) {
        let now = self.game.now;
        match self.game.silent_since.take() {
            // As with real heartbeats, a short gap is no outage, and several services may record a long one.
            Some(from) if now - from > SECOND => {
                self.game.outage(from, now).outage((from + now) / 2, now);
            }
            Some(_) => {}
            None => self.game.silent_since = (self.below(3) == 0).then_some(now),
        }
    }

    fn toggle_presence(&mut self) {
        let all = self.game.table.charter().seats();
        self.game.present = match self.below(6) {
            0 => SeatSet::EMPTY,
            1 | 2 => self.game.present.without(self.any_seat(all)),
            _ => all,
        };
    }

    /// Enforces deadlines until there is nothing more to log, which must be soon.
    fn enforce_fully(&mut self) {
        for _ in 0..40 {
            let before = self.game.table.clone();
            match self.game.enforce() {
                Verdict::Appended => self.check(&before),
                Verdict::Wait => {
                    let silence = self.game.now - self.game.silent_since.expect("the heartbeats are current");
                    // A seat that plays on after its total time is due again as soon as its turn begins.
                    let has_no_time =
                        |status: SeatStatus| status.to_act && status.clock.remaining == Some(Millis::ZERO);
                    return assert!(silence <= SECOND || self.game.table.seat_statuses().any(has_no_time));
                }
                Verdict::Nothing => {
                    let is_due = self.game.deadline().is_some_and(|deadline| deadline <= self.game.now);
                    assert!(!is_due || self.game.silent_since.is_some(), "a deadline has passed for nothing");
                    return assert!(!self.game.is_overdue(), "a flag is down with no verdict");
                }
            }
        }
        panic!("enforcements never come to rest");
    }

    fn retry(&mut self) {
        if !self.done.is_empty() {
            let index = self.below(self.done.len() as i64) as usize;
            let (command, seq) = &self.done[index];
            assert!(matches!(self.game.decide(command), Decision::Repeat(first) if first == *seq));
        }
    }

    /// Voids the game or gives it arbitrary places, and then retries that.
    fn rule(&mut self) {
        let before = self.game.table.clone();
        let seats = before.charter().players.len();
        let ranks: Vec<_> = (0..seats).map(|_| self.below(seats as i64) as u32 + 1).collect();
        let ranks = (self.below(3) > 0).then_some(&ranks[..]);
        let correction = correction(&before.head().seq.to_string(), ranks);
        let Ok(seq) = self.game.correct(&correction) else { return };
        self.check(&before);
        assert_eq!(self.game.correct(&correction), Ok(seq));
        let table = &self.game.table;
        let order =
            |ranks: Vec<u32>| ranks.iter().flat_map(|a| ranks.iter().map(move |b| a.cmp(b))).collect::<Vec<_>>();
        let logged = table.outcome().unwrap().ranks.iter().map(|rank| u32::from(*rank)).collect();
        assert_eq!(order(logged), order(correction.ranks.unwrap_or_default()));
        assert_eq!((table.head().seq, table.ended_at()), (seq, before.ended_at().or(Some(table.head().at))));
    }

    fn command(&mut self) {
        let table = self.game.table.clone();
        let mut by = self.any_seat(table.charter().seats());
        let stray = Seq(self.below(i64::from(table.head().seq.0) + 2) as u32);
        let offers: Vec<_> = table.offers().map(|offer| offer.id).collect();
        let intent = match self.below(200) {
            0 => Intent::Resign,
            1 => Intent::Abort,
            2..=5 => Intent::Offer(self.pick(&[OfferKind::Draw, OfferKind::Restart])),
            6..=20 => Intent::Offer(OfferKind::Takeback),
            21..=30 => {
                Intent::Act { action: self.pick(&["", "roll", "random", "h2e2"]).into(), turn: stray, lag: Millis(9) }
            }
            31..=120 if !offers.is_empty() => {
                let answer = self.pick(&[Answer::Accept, Answer::Accept, Answer::Decline, Answer::Withdraw]);
                Intent::Answer { offer: self.pick(&[&offers[..], &offers[..], &[stray]].concat()), answer }
            }
            _ if table.outcome().is_some() => Intent::Offer(OfferKind::Restart),
            _ => {
                by = self.any_seat(table.to_act());
                let action = table.true_state().random_action(by, &mut self.chance).unwrap();
                Intent::Act { action, turn: self.game.token(by.index()), lag: Millis(self.below(900) as u64) }
            }
        };
        let request = self.done.len().to_string();
        let command = Command { seat: Some(by), ..self.game.command(by.index(), &request, intent) };
        match self.game.decide(&command) {
            Decision::Append(step) => {
                let seq = self.game.commit(*step);
                self.done.push((command, seq));
                self.check(&table);
            }
            Decision::Overdue => self.enforce_fully(),
            Decision::Refuse(_) => {}
            Decision::Repeat(_) => panic!("a new request is taken for a retry"),
        }
    }

    /// The time since `start` at which the platform was up, as far as the heartbeats tell.
    fn up_since(&self, start: i64) -> i64 {
        let now = self.game.now;
        let ongoing = self.game.silent_since.filter(|since| now - since > SECOND).map(|since| (since, now));
        let closed = self.game.outages.iter().step_by(2).map(|Outage { from, to }| (from.0, to.0));
        now - start - closed.chain(ongoing).map(|(from, to)| (to - from.max(start)).max(0)).sum::<i64>()
    }

    /// Checks the entry that has just been added to `before`.
    fn check(&mut self, before: &Table) {
        let entry = self.game.log.last().unwrap().clone();
        let mut folded = before.clone();
        folded.apply(&entry).unwrap();
        let table = &self.game.table;
        assert_eq!(folded.summary(), table.summary());
        assert_eq!(table.summary().deadline.is_none(), table.outcome().is_some());
        assert_eq!(table.to_act().is_empty(), table.outcome().is_some());
        assert!(table.seat_statuses().all(|status| status.to_act == status.clock.running_since.is_some()));
        let is_ruled = table.ruling().is_some() || table.charter().is_one_device();
        assert!(is_ruled || table.was_played() || table.outcome().is_none_or(|outcome| outcome.ranks.is_empty()));
        for event in &entry.events {
            self.check_time(before, event);
        }
        self.note_ended_turns(before);
        self.note_turns();
    }

    fn check_time(&mut self, before: &Table, event: &Event) {
        let Terms { clock, grace, .. } = before.charter().terms;
        let ms = |span: Millis| span.0 as i64;
        let by = event.seat().unwrap_or(seat(0));
        let account = self.accounts[by];
        let thought = account.turn.map(|(_, start)| self.up_since(start));
        let deployment = clock.deployment.filter(|_| before.true_state().is_deploying()).map(ms);
        let period = clock.byo_yomi.map_or(0, |byo_yomi| ms(byo_yomi.period));
        let earned = clock.total.map(|total| ms(total) + account.actions * clock.increment.map_or(0, ms));
        match event {
            Event::Forfeited { cause: Forfeit::TimedOut, .. } => {
                let bank = earned.map(|earned| (earned - account.used).max(0) + period);
                let least = deployment.or(bank.into_iter().chain(clock.per_move.map(ms)).min());
                assert!(thought.unwrap() >= least.unwrap(), "flagged after {thought:?} of {least:?} ms");
            }
            Event::Forfeited { cause: Forfeit::Left, .. } => {
                assert!(!self.game.present.contains(by) && self.up_since(account.last_seen) >= ms(grace));
            }
            Event::Abandoned if before.charter().terms.clock == TimeControl::NONE => {
                let mut starts = before.to_act().iter().map(|seat| self.accounts[seat].turn.unwrap().1);
                assert!(starts.all(|start| self.up_since(start) >= ms(IDLE_LIMIT)));
            }
            Event::Acted { lag_credit, .. } => {
                let most = deployment.or(clock.per_move.map(ms)).map_or(i64::MAX, |limit| limit + ms(*lag_credit));
                assert!(*lag_credit <= MAX_LAG_CREDIT && thought.unwrap() <= most, "acted after {thought:?} ms");
                self.accounts[by].actions += i64::from(deployment.is_none());
                self.accounts[by].last_seen = self.game.now;
            }
            Event::PresenceChanged { .. } => self.accounts[by].last_seen = self.game.now,
            _ => {}
        }
    }

    fn open_turn(&self, of: Seat) -> Option<Seq> {
        self.game.table.to_act().contains(of).then(|| self.game.token(of.index()))
    }

    fn note_ended_turns(&mut self, before: &Table) {
        let is_free = before.true_state().is_deploying() && before.charter().terms.clock.deployment.is_some();
        for seat in before.to_act().iter() {
            let (token, start) = self.accounts[seat].turn.unwrap();
            if self.open_turn(seat) != Some(token) {
                self.accounts[seat].used += if is_free { 0 } else { self.up_since(start) };
                self.accounts[seat].turn = None;
            }
        }
    }

    fn note_turns(&mut self) {
        for seat in self.game.table.to_act().iter() {
            let opened = (self.game.token(seat.index()), self.game.now);
            self.accounts[seat].turn.get_or_insert(opened);
        }
    }
}
