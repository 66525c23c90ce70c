//! A game with a player and a watch at each seat.

use futures::future::join_all;
use qipan_client::{GameWatch, inputs};
use qipan_table::Table;
use qipan_wire::{log, view};

use super::{Client, Guest, Platform, Reason, pb};

/// A game's default options, with an hour for each seat and as long a grace and a first action as there can be.
pub fn terms(game: &str) -> pb::Terms {
    terms_with(game, &[])
}

pub fn terms_with(game: &str, options: &[(&str, &str)]) -> pb::Terms {
    pb::Terms {
        game: game.to_owned(),
        options: options.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        clock: Some(pb::TimeControl { total_ms: 3_600_000, ..Default::default() }),
        grace_ms: 1_800_000,
        first_action_ms: 1_800_000,
        ..Default::default()
    }
}

pub struct Seat {
    pub guest: Guest,
    pub watch: GameWatch,
}

pub struct Game {
    pub id: String,
    pub board: pb::Board,
    pub seats: Vec<Seat>,
}

impl Game {
    /// Between new guests.
    pub async fn start(platform: &Platform, terms: pb::Terms) -> Self {
        let seats = platform.client().describe(&terms).await.unwrap().teams.len();
        Self::between(&platform.guests(seats).await, terms).await
    }

    /// Seats the guests in order, through a room.
    pub async fn between(guests: &[Guest], terms: pb::Terms) -> Self {
        let mut room = guests[0].client.create_room(terms).await.unwrap();
        for guest in &guests[1..] {
            room = guest.client.join_room(&room.id, None).await.unwrap();
        }
        Self::join(guests, &room.game_id).await
    }

    /// Watches a game that has been agreed. The guests are its players, in any order.
    pub async fn join(guests: &[Guest], id: &str) -> Self {
        let sit =
            async |guest: &Guest| Seat { guest: guest.clone(), watch: guest.client.watch_game(id).await.unwrap() };
        let mut seats = join_all(guests.iter().map(sit)).await;
        seats.sort_by_key(|seat| seat.watch.view().info.as_ref().unwrap().your_seats[0]);
        let terms = seats[0].watch.view().info.as_ref().unwrap().terms.as_ref().unwrap();
        let board = guests[0].client.describe(terms).await.unwrap().board.unwrap();
        Self { id: id.to_owned(), board, seats }
    }

    /// By seat.
    pub fn guests(&self) -> Vec<Guest> {
        self.seats.iter().map(|seat| seat.guest.clone()).collect()
    }

    pub fn client(&self, seat: usize) -> &Client {
        &self.seats[seat].guest.client
    }

    /// As far as the seat's watch has been read.
    pub fn view(&self, seat: usize) -> &pb::GameView {
        self.seats[seat].watch.view()
    }

    /// As seat 0 sees it.
    pub fn table(&self) -> &pb::TableState {
        self.seats[0].watch.table()
    }

    /// The open turn of the lowest seat that has one.
    pub fn turn(&self) -> pb::Turn {
        self.seats.iter().find_map(|seat| seat.watch.turn()).expect("some seat is to act").clone()
    }

    pub fn cell(&self, name: &str) -> u32 {
        self.board.cells.iter().position(|cell| cell.name == name).expect("the board has the cell") as u32
    }

    /// Reads every watch up to entry `seq`.
    pub async fn reach(&mut self, seq: u32) {
        self.until(|table| table.seq >= seq).await;
    }

    /// Reads every watch until its table satisfies `is_reached`.
    pub async fn until(&mut self, is_reached: impl Fn(&pb::TableState) -> bool) {
        let read = async |seat: &mut Seat| {
            seat.watch.until(|view| view.table.as_ref().is_some_and(&is_reached)).await.unwrap();
        };
        join_all(self.seats.iter_mut().map(read)).await;
    }

    /// Plays an action for the seat that is to act, waits until every seat has seen it, and returns its `seq`.
    pub async fn act(&mut self, action: &str) -> u32 {
        let turn = self.turn();
        let played = self.client(turn.seat as usize).act(&self.id, &turn, action).await;
        let seq = played.unwrap_or_else(|error| panic!("{action} was refused: {error}"));
        self.reach(seq).await;
        seq
    }

    /// Plays actions that are split by spaces.
    pub async fn play(&mut self, actions: &str) {
        for action in actions.split_whitespace() {
            self.act(action).await;
        }
    }

    /// One of the actions that the open turn offers.
    pub fn random_action(&self, rng: &mut inputs::Rng) -> String {
        inputs::random_action(&self.turn().inputs, &self.board, rng).expect("a turn offers an action")
    }

    /// Plays at random until every seat has acted, after which the game can have a result. `false` if it ends first.
    pub async fn begin(&mut self) -> bool {
        let mut rng = inputs::Rng::with_seed(1);
        let has_acted = |game: &Self, seat| game.view(0).history.iter().any(|ply| ply.seat == seat);
        while !(0..self.seats.len() as u32).all(|seat| has_acted(self, seat)) {
            if self.table().outcome.is_some() {
                return false;
            }
            let turn = self.turn();
            match self.client(turn.seat as usize).act(&self.id, &turn, &self.random_action(&mut rng)).await {
                Err(error) if error.reason() == Some(Reason::GameOver) => return false,
                played => self.reach(played.unwrap()).await,
            }
        }
        true
    }

    /// As [`Game::between`], once every seat has acted. On a busy machine a short clock may need another game.
    pub async fn begun(guests: &[Guest], terms: pb::Terms) -> Self {
        loop {
            let mut game = Self::between(guests, terms.clone()).await;
            if game.begin().await {
                return game;
            }
        }
    }

    /// Plays at random until the game ends.
    pub async fn play_out(&mut self, seed: u64) -> pb::Outcome {
        let mut rng = inputs::Rng::with_seed(seed);
        while self.table().outcome.is_none() {
            self.act(&self.random_action(&mut rng)).await;
        }
        self.outcome().await
    }

    /// Waits until every seat has seen the end.
    pub async fn outcome(&mut self) -> pb::Outcome {
        self.until(|table| table.outcome.is_some()).await;
        self.table().outcome.clone().unwrap()
    }

    /// Waits for the end, and reads the log from the archive. Checks that it replays to what each seat was shown.
    pub async fn log(&mut self) -> Vec<pb::LogEntry> {
        self.outcome().await;
        let entries = self.client(0).read_log(&self.id).await.unwrap();
        self.reach(entries.last().unwrap().seq).await;
        for seat in &self.seats {
            assert_eq!(&replayed(&self.id, &entries, &seat.guest), seat.watch.view());
        }
        entries
    }
}

/// What the guest should see once it has these entries of a game's log.
pub fn replayed(game_id: &str, entries: &[pb::LogEntry], guest: &Guest) -> pb::GameView {
    let entries: Vec<_> = entries.iter().map(|entry| log::decode(entry.clone()).unwrap()).collect();
    let table = Table::replay(&entries).unwrap();
    let audience = table.audience(guest.player.id.parse().unwrap(), None).unwrap();
    view::snapshot(game_id.parse().unwrap(), &table, audience).unwrap()
}

pub fn events(entries: &[pb::LogEntry]) -> impl Iterator<Item = &pb::event::Kind> {
    entries.iter().flat_map(|entry| &entry.events).filter_map(|event| event.kind.as_ref())
}

/// Every action that was logged, those taken back included.
pub fn acted(entries: &[pb::LogEntry]) -> Vec<&pb::Acted> {
    events(entries)
        .filter_map(|event| if let pb::event::Kind::Acted(acted) = event { Some(acted) } else { None })
        .collect()
}
