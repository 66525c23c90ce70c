//! One group of guests, who play game after game.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures::future::try_join_all;
use futures::stream::FuturesUnordered;
use futures::{StreamExt, TryStreamExt};
use parking_lot::Mutex;
use qipan_client::pb::{self, ForfeitCause};
use qipan_client::{Change, Client, Error, GameWatch, Reason, inputs};

use super::players::Players;
use super::tally::Tally;

/// So that a table which fails at once does not hammer the server.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);

/// What all the tables share.
pub struct Run {
    pub players: Players,
    pub terms: pb::Terms,
    pub board: pb::Board,
    pub tally: Tally,
}

pub struct Table {
    run: Arc<Run>,
    /// By seat.
    guests: Vec<Client>,
}

pub struct Game {
    id: String,
    /// By seat.
    watches: Vec<GameWatch>,
}

/// When each of one seat's actions was sent, until the next seat sees it. A seat may act again before that.
type Unseen = Mutex<VecDeque<Instant>>;

struct Seat<'a> {
    run: &'a Run,
    client: &'a Client,
    game_id: &'a str,
    sent: &'a Unseen,
    /// The seat before this one, whose actions this one times.
    timed: (u32, &'a Unseen),
}

impl Table {
    /// Signs in a guest on each connection, and starts their first game.
    pub async fn set(run: &Arc<Run>, connections: Vec<&Client>) -> anyhow::Result<(Self, Game)> {
        let guests = try_join_all(connections.into_iter().map(|client| run.players.add(client))).await;
        let guests = guests.context("cannot sign in")?;
        let table = Self { run: Arc::clone(run), guests };
        let game = table.start().await?;
        Ok((table, game))
    }

    /// Plays until the run stops.
    pub async fn play(self, first: Game) {
        let mut started = Some(first);
        while started.is_some() || !self.run.tally.is_stopped() {
            if let Err(error) = self.play_one(started.take()).await {
                self.run.tally.fail(&error);
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }

    async fn start(&self) -> anyhow::Result<Game> {
        let (host, others) = self.guests.split_first().context("the game has no seats")?;
        let mut room = host.create_room(self.run.terms.clone()).await.context("cannot open a room")?;
        for (seat, guest) in (1..).zip(others) {
            room = guest.join_room(&room.id, Some(seat)).await.context("cannot join a room")?;
        }
        let id = host.wait_for_game(room).await.context("cannot start a game")?;
        let watches = try_join_all(self.guests.iter().map(|guest| guest.watch_game(&id))).await;
        Ok(Game { watches: watches.context("cannot watch a game")?, id })
    }

    async fn play_one(&self, started: Option<Game>) -> anyhow::Result<()> {
        let Game { id, watches } = match started {
            Some(game) => game,
            None => self.start().await?,
        };
        let unseen: Vec<_> = self.guests.iter().map(|_| Unseen::default()).collect();
        let seats = self.guests.iter().zip(watches).enumerate().map(|(number, (client, watch))| {
            let before = (number + unseen.len() - 1) % unseen.len();
            let timed = (before as u32, &unseen[before]);
            Seat { run: &self.run, client, game_id: &id, sent: &unseen[number], timed }.play(watch)
        });
        let seats: FuturesUnordered<_> = seats.collect();
        let played = seats.try_collect::<()>().await;
        match played {
            Ok(()) => self.run.tally.finish_game(),
            Err(_) => self.give_up(&id).await,
        }
        played
    }

    async fn give_up(&self, game_id: &str) {
        for guest in &self.guests {
            match guest.resign(game_id).await {
                Err(error) if !matches!(error.reason(), Some(Reason::GameOver | Reason::SeatOut | Reason::NotNow)) => {
                    self.run.tally.fail(&anyhow::Error::new(error).context("cannot resign"));
                }
                _ => {}
            }
        }
    }
}

impl Seat<'_> {
    async fn play(self, mut watch: GameWatch) -> anyhow::Result<()> {
        let mut rng = inputs::fresh_rng();
        // The stream is read while replies are on their way, since the next turn may come before them.
        let mut replies = FuturesUnordered::new();
        let (mut plies_seen, mut last_turn) = (0, None);
        while watch.outcome().is_none() {
            if let Some(turn) = watch.turn().filter(|turn| last_turn != Some(turn.token)) {
                last_turn = Some(turn.token);
                let action = inputs::random_action(&turn.inputs, &self.run.board, &mut rng);
                replies.push(self.take_turn(turn.seat, turn.token, action.context("a turn offered no action")?));
            }
            tokio::select! {
                biased;
                Some(reply) = replies.next() => reply?,
                change = watch.next() => {
                    check(change.context("a stream failed")?.context("a stream ended before its game")?)?;
                    let history = &watch.view().history;
                    history.iter().skip(plies_seen).for_each(|ply| self.see(ply));
                    plies_seen = history.len();
                }
            }
        }
        replies.try_collect().await
    }

    fn see(&self, ply: &pb::Ply) {
        let (seat, unseen) = self.timed;
        if ply.seat == seat
            && let Some(sent_at) = unseen.lock().pop_front()
        {
            self.run.tally.record(sent_at.elapsed());
        }
    }

    /// Once the run has stopped, a seat resigns in its turn, or plays on until the rules let it.
    async fn take_turn(&self, seat: u32, turn: u32, action: String) -> anyhow::Result<()> {
        if self.run.tally.is_stopped() {
            match self.client.resign(self.game_id).await {
                Err(error) if error.reason() == Some(Reason::NotNow) => {}
                resigned => return self.settle(resigned).context("cannot resign"),
            }
        }
        self.sent.lock().push_back(Instant::now());
        self.settle(self.client.act_as(self.game_id, seat, turn, &action).await).context("an action failed")
    }

    /// Where seats act at once, one's resignation may overtake another's request.
    fn settle(&self, reply: Result<u32, Error>) -> Result<(), Error> {
        match reply {
            Err(error) if error.reason() == Some(Reason::GameOver) && self.run.tally.is_stopped() => Ok(()),
            reply => reply.map(drop),
        }
    }
}

/// These seats never think and never leave, so neither can be how they lose.
fn check(change: Change) -> anyhow::Result<()> {
    if let Change::Update(notices) = change {
        for notice in notices {
            ensure!(notice.cause() != ForfeitCause::Timeout, "a seat ran out of time");
            ensure!(notice.cause() != ForfeitCause::Disconnection, "a seat lost as disconnected");
        }
    }
    Ok(())
}
