//! Games played without a server, and snapshots of text.
#![allow(clippy::panic, clippy::unwrap_used, reason = "only tests call this")]

use qipan_games::{Millis, Seed, registry};
use qipan_table::{
    Answer, Charter, Command, Decision, Entry, Event, GameId, Head, Intent, PlayerId, Step, Table, Terms, Timestamp,
    Uptime, Uuid,
};
use qipan_wire::{catalogue, pb};

const THINK_TIME: Millis = Millis(1500);

pub struct Match {
    pub table: Table,
    pub log: Vec<Entry>,
}

fn player(seat: u32) -> PlayerId {
    PlayerId(Uuid::from_u128(seat.into()))
}

impl Match {
    pub fn new(game: &str, options: &[(&str, &str)]) -> Self {
        let game = registry::find(game).unwrap();
        let terms = Terms::new(game, game.options(options.iter().copied()).unwrap());
        let players = (0..terms.check().unwrap() as u32).map(player).collect();
        let Step { entry, table } =
            Table::create(Charter::new(terms, players), Seed::from_number(1), Timestamp(0)).unwrap();
        Self { table, log: vec![entry] }
    }

    pub fn described(&self) -> pb::DescribeGameResponse {
        let terms = &self.table.charter().terms;
        catalogue::describe(terms.game, &terms.options).unwrap()
    }

    pub fn view(&self, seat: u32) -> pb::GameView {
        let audience = self.table.audience(player(seat), None).unwrap();
        qipan_wire::view::snapshot(GameId(Uuid::nil()), &self.table, audience).unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, seat: u32, intent: Intent) {
        let now = self.table.head().at + THINK_TIME;
        let command = Command { player: player(seat), seat: None, request: None, intent };
        match self.table.decide(&command, now, &Uptime::new(Vec::new(), now), || GameId(Uuid::max())).unwrap() {
            Decision::Append(step) => {
                self.table = step.table;
                self.log.push(step.entry);
            }
            other => panic!("{}: {other:?}", self.table.charter().terms.game.id),
        }
    }

    /// The open turn of the lowest seat that has one.
    pub fn turn(&self) -> Option<pb::Turn> {
        self.view(self.table.to_act().first()?.into()).table?.turns.pop()
    }

    #[track_caller]
    pub fn play(&mut self, actions: &[&str]) {
        for action in actions {
            let pb::Turn { seat, token, .. } = self.turn().unwrap();
            let turn = qipan_table::Seq(token);
            self.ask(seat, Intent::Act { action: (*action).to_owned(), turn, lag: Millis::ZERO });
        }
    }

    pub fn accept(&mut self, seat: u32) {
        let offer = self.table.offers().next().unwrap().id;
        self.ask(seat, Intent::Answer { offer, answer: Answer::Accept });
    }

    pub fn append(&mut self, events: Vec<Event>) {
        let head = Head { seq: self.table.head().seq.next(), ..self.table.head() };
        let entry = Entry { head, receipt: None, events };
        self.table.apply(&entry).unwrap();
        self.log.push(entry);
    }
}

/// Compares with `tests/snapshots/NAME.txt` in the package under test, which `UPDATE_SNAPSHOTS=1` writes afresh.
#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let path = format!("tests/snapshots/{name}.txt");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let kept = std::fs::read_to_string(&path).unwrap();
    assert!(kept == text, "{name} has changed; UPDATE_SNAPSHOTS=1 accepts it.\nKept:\n{kept}\nNow:\n{text}");
}
