//! One group, which plays game after game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures::stream::FuturesUnordered;
use futures::{StreamExt, TryStreamExt};
use parking_lot::Mutex;
use qipan_client::pb::ForfeitCause;
use qipan_client::{Change, Client, Error, GameWatch, Reason, inputs};
use tokio::task::JoinSet;

use super::Scenario;
use super::group::{Game, Group, is_opening};
use super::pacer::Pacer;
use super::stats::{Observer, Stats};

/// So that a table which fails at once does not hammer the server.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);

/// What all the tables share.
pub struct Run {
    pub scenario: Scenario,
    pub pacer: Pacer,
    pub stats: Stats,
}

pub struct Table {
    run: Arc<Run>,
    group: Group,
}

/// By seat, when each of its actions in one game was sent.
type Sent = Mutex<Vec<Vec<Instant>>>;

struct Seat {
    run: Arc<Run>,
    client: Client,
    game_id: String,
    sent: Arc<Sent>,
    /// The seat before this one, whose actions this one times.
    timed: usize,
    opening: usize,
}

/// What one stream has shown of a game's history.
#[derive(Default)]
struct Seen {
    plies: usize,
    by_seat: [usize; qipan_games::Seat::LIMIT],
}

impl Seen {
    fn after(opening: usize) -> Self {
        Self { plies: opening, ..Self::default() }
    }

    /// The seat of each action that is new on the stream, and when it was sent.
    fn new_actions<'a>(&'a mut self, watch: &'a GameWatch, sent: &'a Sent) -> impl Iterator<Item = (usize, Instant)> {
        let history = &watch.view().history;
        let known = self.plies;
        self.plies = known.max(history.len());
        history.iter().skip(known).filter_map(|ply| {
            let (seat, count) = (ply.seat as usize, self.by_seat.get_mut(ply.seat as usize)?);
            *count += 1;
            Some((seat, *sent.lock().get(seat)?.get(*count - 1)?))
        })
    }
}

impl Table {
    /// Starts a group's first game, which waits for the run to begin.
    pub async fn start(run: &Arc<Run>, group: Group) -> anyhow::Result<(Self, Game)> {
        let game = group.open(run.scenario.terms.clone(), &run.scenario.board).await?;
        Ok((Self { run: Arc::clone(run), group }, game))
    }

    /// Plays until the run stops.
    pub async fn play(self, first: Game) {
        let mut started = Some(first);
        while started.is_some() || !self.run.stats.is_stopped() {
            if let Err(error) = self.play_one(started.take()).await {
                self.run.stats.fail(&error);
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }

    async fn play_one(&self, started: Option<Game>) -> anyhow::Result<()> {
        let Game { id, seats, spectators, opening } = match started {
            Some(game) => game,
            None => Box::pin(self.group.start(self.run.scenario.terms.clone())).await?,
        };
        let count = seats.len();
        let sent = Arc::new(Sent::new(vec![Vec::new(); count]));
        let watching: JoinSet<_> = spectators
            .into_iter()
            .map(|watch| spectate(Arc::clone(&self.run), Arc::clone(&sent), watch, opening))
            .collect();
        let mut playing = JoinSet::new();
        for (number, (client, watch)) in self.group.players.iter().zip(seats).enumerate() {
            let (run, client, game_id, sent) = (Arc::clone(&self.run), client.clone(), id.clone(), Arc::clone(&sent));
            playing
                .spawn(Seat { run, client, game_id, sent, timed: (number + count - 1) % count, opening }.play(watch));
        }
        while let Some(played) = playing.join_next().await {
            if let Err(error) = played? {
                playing.abort_all();
                Box::pin(self.resign_all(&id)).await;
                return Err(error);
            }
        }
        self.run.stats.finish_game();
        watching.join_all().await.into_iter().collect()
    }

    async fn resign_all(&self, game_id: &str) {
        for guest in &self.group.players {
            match guest.resign(game_id).await {
                Err(error) if !matches!(error.reason(), Some(Reason::GameOver | Reason::SeatOut | Reason::NotNow)) => {
                    self.run.stats.fail(&anyhow::Error::new(error).context("cannot resign"));
                }
                _ => {}
            }
        }
    }
}

async fn spectate(run: Arc<Run>, sent: Arc<Sent>, mut watch: GameWatch, opening: usize) -> anyhow::Result<()> {
    let mut seen = Seen::after(opening);
    while watch.outcome().is_none() {
        watch.next().await.context("a stream failed")?.context("a stream ended before its game")?;
        seen.new_actions(&watch, &sent).for_each(|(_, at)| run.stats.record(Observer::Spectator, at.elapsed()));
    }
    Ok(())
}

impl Seat {
    async fn play(self, mut watch: GameWatch) -> anyhow::Result<()> {
        let mut rng = inputs::fresh_rng();
        // The stream is read while replies are on their way, since the next turn may come before them.
        let mut replies = FuturesUnordered::new();
        let (mut seen, mut last_turn) = (Seen::after(self.opening), None);
        while watch.outcome().is_none() {
            if let Some(turn) = watch.turn().filter(|turn| last_turn != Some(turn.token)) {
                last_turn = Some(turn.token);
                let action = inputs::random_action(&turn.inputs, &self.run.scenario.board, &mut rng);
                replies.push(self.take_turn(
                    turn.seat,
                    turn.token,
                    action.context("a turn offered no action")?,
                    is_opening(&watch),
                ));
            }
            tokio::select! {
                biased;
                Some(reply) = replies.next() => reply?,
                change = watch.next() => {
                    check(change.context("a stream failed")?.context("a stream ended before its game")?)?;
                    let timed = seen.new_actions(&watch, &self.sent).filter(|(seat, _)| *seat == self.timed);
                    timed.for_each(|(_, at)| self.run.stats.record(Observer::NextSeat, at.elapsed()));
                }
            }
        }
        replies.try_collect().await
    }

    /// Once the run has stopped, a seat resigns in its turn, or plays on until all have acted and the rules let it.
    async fn take_turn(&self, seat: u32, turn: u32, action: String, is_opening: bool) -> anyhow::Result<()> {
        let permit = self.run.pacer.acquire().await;
        let _in_flight = match self.run.scenario.in_flight.get() {
            Some(in_flight) => Some(in_flight.acquire().await?),
            None => None,
        };
        if self.run.stats.is_stopped() && !is_opening {
            match Box::pin(self.client.resign(&self.game_id)).await {
                Err(error) if error.reason() == Some(Reason::NotNow) => {}
                resigned => return self.ignore_game_over(resigned).context("cannot resign"),
            }
        }
        self.sent.lock().get_mut(seat as usize).context("a turn was for no seat")?.push(permit.due);
        self.ignore_game_over(self.client.act_as(&self.game_id, seat, turn, &action).await).context("an action failed")
    }

    /// Where seats act at once, one's resignation may overtake another's request.
    fn ignore_game_over(&self, reply: Result<u32, Error>) -> Result<(), Error> {
        match reply {
            Err(error) if error.reason() == Some(Reason::GameOver) && self.run.stats.is_stopped() => Ok(()),
            reply => reply.map(drop),
        }
    }
}

/// These seats act at once and stay connected, so a timeout or a disconnection is the server's fault.
fn check(change: Change) -> anyhow::Result<()> {
    if let Change::Update(notices) = change {
        for notice in notices {
            ensure!(notice.cause() != ForfeitCause::Timeout, "a seat ran out of time");
            ensure!(notice.cause() != ForfeitCause::Disconnection, "a seat lost as disconnected");
        }
    }
    Ok(())
}
