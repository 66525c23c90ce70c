//! Plays the referee's part: holds the log, and passes in the time, the heartbeats and who is connected.

use qipan_games::{FastChance, Millis, Seat, SeatSet, Seed, TimeControl, Viewer, registry};
use qipan_table::{
    Answer, Audience, Charter, ClockReading, Command, Decision, Enforcement, Entry, GameId, Grounds, Intent, OfferKind,
    Outage, PlayerId, Refusal, RequestId, RulingRequest, SeatStatus, Seq, Step, Table, Terms, Timestamp, Uptime, Uuid,
};

pub const SECOND: i64 = 1000;
pub const DAY: i64 = 24 * 3600 * SECOND;
pub const NEXT_GAME: GameId = GameId(Uuid::from_u128(77));

pub fn seat(index: usize) -> Seat {
    Seat::new(index).unwrap()
}

pub fn seats(indices: &[usize]) -> SeatSet {
    indices.iter().copied().map(seat).collect()
}

pub fn player(number: usize) -> PlayerId {
    PlayerId(Uuid::from_u128(number as u128 + 1))
}

/// From text such as `go size=9`, with the game's own clock.
pub fn terms(text: &str) -> Terms {
    let mut words = text.split(' ');
    let game = registry::find(words.next().unwrap()).unwrap();
    Terms::new(game, game.options(words.map(|word| word.split_once('=').unwrap())).unwrap())
}

pub fn charter(terms: Terms) -> Charter {
    let players = (0..terms.game.layout(&terms.options).unwrap().seats()).map(player).collect();
    Charter::new(terms, players)
}

pub fn total(seconds: u64) -> TimeControl {
    TimeControl::total(Millis::seconds(seconds))
}

pub fn per_move(seconds: u64) -> TimeControl {
    TimeControl::per_move(Millis::seconds(seconds))
}

pub fn act(action: &str, turn: Seq) -> Intent {
    Intent::Act { action: action.to_owned(), turn, lag: Millis::ZERO }
}

pub fn correction(request: &str, ranks: Option<&[u32]>) -> RulingRequest {
    let (request, grounds) = (RequestId::parse(request).unwrap(), Grounds::parse("a test").unwrap());
    RulingRequest { operator: player(99), request, grounds, ranks: ranks.map(<[_]>::to_vec) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Nothing,
    Wait,
    Appended,
}

/// A game that starts at time 0, with everyone connected and the heartbeats current.
#[derive(Clone)]
pub struct Driver {
    pub table: Table,
    pub log: Vec<Entry>,
    pub now: i64,
    pub present: SeatSet,
    pub outages: Vec<Outage>,
    /// The last heartbeat, while they have stopped.
    pub silent_since: Option<i64>,
}

impl Driver {
    pub fn seeded(charter: Charter, seed: u64) -> Self {
        let present = charter.seats();
        let Step { entry, table } = Table::create(charter, Seed::from_number(seed), Timestamp(0)).unwrap();
        Self { table, log: vec![entry], now: 0, present, outages: Vec::new(), silent_since: None }
    }

    pub fn of(charter: Charter) -> Self {
        Self::seeded(charter, 1)
    }

    pub fn new(game: &str) -> Self {
        Self::of(charter(terms(game)))
    }

    pub fn clocked(game: &str, clock: TimeControl) -> Self {
        Self::of(charter(Terms { clock, ..terms(game) }))
    }

    pub fn from_position(game: &str, position: &str) -> Self {
        Self::of(Charter { position: Some(position.to_owned()), ..charter(terms(game)) })
    }

    pub fn one_device(game: &str) -> Self {
        let mut charter = charter(terms(game));
        charter.players.fill(player(0));
        Self::of(charter)
    }

    /// Past the limit on first actions: each seat has played one, in no time.
    pub fn underway(mut self) -> Self {
        match self.table.charter().terms.game.id {
            "xiangqi" => self.play("a3a4 i6i5"),
            "go" => self.play("K10 K12"),
            _ => self.play_any(self.table.charter().players.len() as u64),
        };
        self
    }

    pub fn at(&mut self, now: i64) -> &mut Self {
        self.now = now;
        self
    }

    pub fn outage(&mut self, from: i64, to: i64) -> &mut Self {
        self.outages.push(Outage { from: Timestamp(from), to: Timestamp(to) });
        self
    }

    fn uptime(&self) -> Uptime {
        Uptime::new(self.outages.clone(), Timestamp(self.silent_since.unwrap_or(self.now)))
    }

    pub fn commit(&mut self, step: Step) -> Seq {
        self.log.push(step.entry);
        self.table = step.table;
        self.table.head().seq
    }

    pub fn command(&self, by: usize, request: &str, intent: Intent) -> Command {
        let player = self.table.charter().player(seat(by)).unwrap();
        Command { player, seat: None, request: RequestId::parse(request).unwrap(), intent }
    }

    pub fn decide(&self, command: &Command) -> Decision {
        self.table.decide(command, Timestamp(self.now), &self.uptime(), || NEXT_GAME).unwrap()
    }

    /// The entry that holds the command, whether it is new or not.
    #[track_caller]
    pub fn submit(&mut self, command: &Command) -> Result<Seq, Refusal> {
        self.carry_out(self.decide(command))
    }

    #[track_caller]
    pub fn correct(&mut self, correction: &RulingRequest) -> Result<Seq, Refusal> {
        self.carry_out(self.table.correct(correction, Timestamp(self.now), &self.uptime()).unwrap())
    }

    /// Adjudicates, or without ranks voids.
    #[track_caller]
    pub fn rule(&mut self, ranks: Option<&[u32]>) -> Result<Seq, Refusal> {
        self.correct(&correction("", ranks))
    }

    #[track_caller]
    fn carry_out(&mut self, decision: Decision) -> Result<Seq, Refusal> {
        match decision {
            Decision::Append(step) => Ok(self.commit(*step)),
            Decision::Repeat(seq) => Ok(seq),
            Decision::Refuse(refusal) => Err(refusal),
            Decision::Overdue => panic!("a flag is down"),
        }
    }

    #[track_caller]
    pub fn send(&mut self, by: usize, intent: Intent) -> Result<Seq, Refusal> {
        self.submit(&self.command(by, "", intent))
    }

    pub fn is_overdue(&self) -> bool {
        matches!(self.decide(&self.command(0, "", Intent::Resign)), Decision::Overdue)
    }

    pub fn audience(&self, of: usize) -> Audience {
        self.table.audience(self.table.charter().player(seat(of)).unwrap(), Some(Viewer::Seat(seat(of)))).unwrap()
    }

    #[track_caller]
    pub fn token(&self, of: usize) -> Seq {
        self.table.turns(self.audience(of)).next().expect("the seat has no turn").token
    }

    /// Plays for the lowest seat that is to act.
    #[track_caller]
    pub fn play_lagging(&mut self, action: &str, lag: u64) -> &mut Self {
        let by = self.to_act()[0];
        self.send(by, Intent::Act { action: action.to_owned(), turn: self.token(by), lag: Millis(lag) }).unwrap();
        self
    }

    #[track_caller]
    pub fn play(&mut self, actions: &str) -> &mut Self {
        for action in actions.split(' ') {
            self.play_lagging(action, 0);
        }
        self
    }

    #[track_caller]
    pub fn play_any(&mut self, plies: u64) -> &mut Self {
        let chance = &mut FastChance::new(plies);
        for _ in 0..plies {
            let action = self.table.true_state().random_action(seat(self.to_act()[0]), chance).unwrap();
            self.play_lagging(&action, 0);
        }
        self
    }

    #[track_caller]
    pub fn offer(&mut self, by: usize, kind: OfferKind) -> Result<Seq, Refusal> {
        self.send(by, Intent::Offer(kind))
    }

    #[track_caller]
    pub fn answer(&mut self, by: usize, offer: Seq, answer: Answer) -> Result<Seq, Refusal> {
        self.send(by, Intent::Answer { offer, answer })
    }

    /// One seat offers, and every other accepts.
    #[track_caller]
    pub fn agree(&mut self, by: usize, kind: OfferKind) -> &mut Self {
        let offer = self.offer(by, kind).unwrap();
        for other in self.table.voters().without(seat(by)).iter() {
            self.answer(other.index(), offer, Answer::Accept).unwrap();
        }
        self
    }

    pub fn enforce(&mut self) -> Verdict {
        match self.table.enforce(Timestamp(self.now), &self.uptime(), self.present).unwrap() {
            Enforcement::Nothing => Verdict::Nothing,
            Enforcement::Wait => Verdict::Wait,
            Enforcement::Append(step) => {
                self.commit(*step);
                Verdict::Appended
            }
        }
    }

    /// Enforces deadlines with only these seats connected.
    pub fn connected(&mut self, present: &[usize]) -> Verdict {
        self.present = seats(present);
        self.enforce()
    }

    /// Checks that the next verdict comes at this instant and no sooner, and logs it.
    #[track_caller]
    pub fn expect_verdict_at(&mut self, instant: i64) -> &mut Self {
        assert_eq!(self.deadline(), Some(instant));
        assert_eq!(self.at(instant - 1).enforce(), Verdict::Nothing);
        assert!(!self.is_overdue());
        assert_eq!(self.at(instant).enforce(), Verdict::Appended);
        self
    }

    pub fn deadline(&self) -> Option<i64> {
        self.table.summary().deadline.map(|deadline| deadline.0)
    }

    pub fn to_act(&self) -> Vec<usize> {
        self.table.to_act().iter().map(Seat::index).collect()
    }

    pub fn status(&self, of: usize) -> SeatStatus {
        self.table.seat_statuses().nth(of).unwrap()
    }

    pub fn clock(&self, of: usize) -> ClockReading {
        self.status(of).clock
    }

    pub fn remaining(&self, of: usize) -> i64 {
        self.clock(of).remaining.unwrap().0 as i64
    }

    pub fn open_offers(&self) -> Vec<OfferKind> {
        self.table.offers().map(|offer| offer.kind).collect()
    }

    /// The reason and the ranks.
    pub fn ending(&self) -> Option<(&str, &[u8])> {
        self.table.outcome().map(|outcome| (&*outcome.reason, &outcome.ranks[..]))
    }

    #[track_caller]
    pub fn expect_ending(&self, reason: &str, ranks: &[u8]) {
        assert_eq!(self.ending(), Some((reason, ranks)));
        assert_eq!(self.deadline(), None);
        self.expect_replay_agrees();
    }

    /// The last entry's events, such as `acted(0) ended`.
    pub fn last_events(&self) -> String {
        self.log.last().unwrap().events.iter().map(|event| format!("{event:?}")).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn expect_replay_agrees(&self) {
        let whole = |table: &Table| (format!("{table:?}"), table.true_state().position(), table.outcome().cloned());
        assert_eq!(whole(&Table::replay(&self.log).unwrap()), whole(&self.table));
    }
}
