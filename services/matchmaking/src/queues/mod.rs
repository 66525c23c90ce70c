//! Queues. Every replica pairs all that waits; the store lets only one of them use each ticket.

mod api;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use api::QueueApi;
use qipan_bus::{Topic, topics};
use qipan_games::Millis;
use qipan_log::StoreError;
use qipan_server::metrics;
use qipan_table::{Charter, GameId, PlayerId, Terms, Timestamp};
use qipan_wire::ApiError;
use qipan_wire::internal::Ids;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::Context;
use crate::store::{Claim, Match, MatchmakingStore, Queue, Seeker, Ticket, TicketId, TicketState};
use crate::waiting::{self, Awaited, BATCH};
use crate::{matches, pairing};

/// A pass follows a join on this replica, but no sooner than this after the last.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// Windows widen, tickets lapse, and a replica that took a join may have died.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const TICKETS_PER_PASS: u32 = 100_000;
const GAMES_PER_COMMIT: usize = 50;

/// Returns the bell to ring after a join.
fn start_pairing(context: &Context) -> Arc<Notify> {
    let joined = Arc::new(Notify::new());
    let (this, bell) = (context.clone(), Arc::clone(&joined));
    context.lifecycle.every("pairing", SHORTEST_PAUSE, move || {
        let (this, bell) = (this.clone(), Arc::clone(&bell));
        async move {
            tokio::select! {
                () = bell.notified() => {}
                () = tokio::time::sleep(LONGEST_PAUSE) => {}
            }
            pass(&this).await
        }
    });
    joined
}

async fn pass(context: &Context) -> Result<(), ApiError> {
    let waiting = context.store.tickets.waiting(TICKETS_PER_PASS).await?;
    if waiting.is_empty() {
        return Ok(());
    }
    let (lapsed, mut queues) = (lapse(context).await?, HashMap::<_, Vec<_>>::new());
    for (queue, seeker) in waiting.into_iter().filter(|(_, seeker)| !lapsed.contains(&seeker.ticket)) {
        queues.entry(queue).or_default().push(seeker);
    }
    for (queue, seekers) in queues.into_iter().filter(|(_, seekers)| seekers.len() > 1) {
        match table_of(&queue) {
            Ok((terms, teams)) => {
                let seekers = if terms.rated { without_cooldowns(context, seekers).await? } else { seekers };
                start_games(context, terms, teams, seekers).await?;
            }
            Err(error) => tracing::debug!(%error, "a queue is left to a replica that knows its game"),
        }
    }
    Ok(())
}

async fn lapse(context: &Context) -> Result<HashSet<TicketId>, StoreError> {
    let mut all = HashSet::new();
    loop {
        let lapsed = context.store.tickets.lapse(context.clock.now(), BATCH).await?;
        waiting::announce::<Ticket>(context, lapsed.iter().map(|id| id.0)).await;
        all.extend(&lapsed);
        if lapsed.len() < BATCH as usize {
            return Ok(all);
        }
    }
}

/// Cancels the tickets of players who have earned a cooldown since they joined.
async fn without_cooldowns(context: &Context, mut seekers: Vec<Seeker>) -> Result<Vec<Seeker>, StoreError> {
    let (players, now) = (seekers.iter().map(|seeker| seeker.player).collect::<Vec<_>>(), context.clock.now());
    let cooling = context.cooldowns.in_force(&players, now).await?;
    let cancelled: Vec<_> = seekers.extract_if(.., |seeker| cooling.contains_key(&seeker.player)).collect();
    for Seeker { ticket, player, .. } in cancelled {
        context.store.tickets.cancel(ticket, player, now).await?;
        waiting::announce::<Ticket>(context, [ticket.0]).await;
    }
    Ok(seekers)
}

fn table_of(queue: &Queue) -> Result<(Terms, Vec<u8>), ApiError> {
    let terms = queue.terms()?;
    let teams = terms.game.layout(&terms.options)?.teams;
    Ok((terms, teams))
}

async fn start_games(context: &Context, terms: Terms, teams: Vec<u8>, seekers: Vec<Seeker>) -> Result<(), ApiError> {
    let (game, clock) = (terms.game.id, context.clock.clone());
    let joined: HashMap<_, _> = seekers.iter().map(|seeker| (seeker.ticket, seeker.since)).collect();
    let claims = tokio::task::spawn_blocking(move || {
        let claim = |group: Vec<&Seeker>| {
            let charter = Charter::new(terms.clone(), group.iter().map(|seeker| seeker.player).collect());
            let seats = group.iter().map(|seeker| (seeker.ticket, seeker.player)).collect();
            Claim { made: Match::new(GameId(clock.new_id()), &charter), seats }
        };
        pairing::pair(&seekers, &teams, clock.now()).into_iter().map(claim).collect::<Vec<_>>()
    });
    for claims in claims.await.map_err(ApiError::internal)?.chunks(GAMES_PER_COMMIT) {
        let mut matched = Vec::new();
        for claim in context.store.tickets.claim(game, claims, context.clock.now()).await? {
            matches::send(context, claim.made.clone()).await;
            matched.extend(claim.seats.iter().map(|(ticket, _)| ticket.0));
            for since in claim.seats.iter().filter_map(|(ticket, _)| joined.get(ticket)) {
                metrics().ticket_matched(context.clock.now().since(*since));
            }
        }
        waiting::announce::<Ticket>(context, matched).await;
    }
    Ok(())
}

impl Awaited for Ticket {
    const TOPIC: Topic<Ids> = topics::TICKETS;

    fn id(&self) -> Uuid {
        self.id.0
    }

    fn version(&self) -> i32 {
        i32::from(!self.is_waiting())
    }

    fn is_waiting(&self) -> bool {
        self.state == TicketState::Waiting
    }

    fn is_kept_by(&self, player: PlayerId) -> bool {
        self.player == player
    }

    fn life(&self) -> Millis {
        self.life
    }

    fn touched_at(&self) -> Timestamp {
        self.touched_at
    }

    async fn read(store: &MatchmakingStore, ids: &[Uuid]) -> Result<Vec<Self>, StoreError> {
        store.tickets.among(&ticket_ids(ids)).await
    }

    async fn touch(store: &MatchmakingStore, ids: &[Uuid], now: Timestamp) -> Result<(), StoreError> {
        store.tickets.touch(&ticket_ids(ids), now).await
    }

    async fn forget(store: &MatchmakingStore, cutoff: Timestamp) -> Result<u64, StoreError> {
        store.tickets.forget(cutoff, BATCH).await
    }
}

fn ticket_ids(ids: &[Uuid]) -> Vec<TicketId> {
    ids.iter().copied().map(TicketId).collect()
}
