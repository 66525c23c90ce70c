//! Records when a seat is cut off: all its streams run through gateways that have gone silent, because they are frozen,
//! out of reach or overloaded. The rules service gives that time back to the seat's clock.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use qipan_bus::topics;
use qipan_games::{Millis, Seat, SeatSet};
use qipan_log::{GatewayId, StoreError};
use qipan_platform::Platform;
use qipan_table::{GameId, Outage, Timestamp};
use qipan_wire::bus::encode_ids;

use crate::store::{PresenceWriter, Route};

const POLL: Duration = Duration::from_millis(200);
const CLEAN_UP: Duration = Duration::from_secs(600);
/// After an outage of the whole platform, all gateways but the first to come back seem silent for a moment.
const CONFIRMED_AFTER: Millis = Millis(400);
/// By then a client has noticed that its stream is silent, and has opened another.
const LONGEST: Millis = Millis::seconds(30);
/// A seat's return is written again for this long, since another replica may just be opening its cutoff.
const RETURN_REPEATED: Millis = Millis::seconds(2);
const GAMES_PER_MESSAGE: usize = 1000;

pub(crate) struct Cutoffs {
    platform: Platform,
    store: Arc<dyn PresenceWriter>,
    state: Mutex<State>,
}

/// It is empty unless a gateway has gone silent lately.
#[derive(Default)]
struct State {
    silences: BTreeMap<GatewayId, Silence>,
    /// When seats have shown that they can see their games.
    returns: BTreeMap<(GameId, Seat), Timestamp>,
    actions: HashMap<(GameId, Seat), u8>,
}

#[derive(Clone, Copy)]
struct Silence {
    last_heartbeat: Timestamp,
    noticed: Timestamp,
    has_cutoffs: bool,
}

impl Cutoffs {
    pub(crate) fn start(platform: &Platform, store: Arc<dyn PresenceWriter>) -> Arc<Self> {
        let cutoffs = Arc::new(Self { platform: platform.clone(), store, state: Mutex::default() });
        let this = Arc::clone(&cutoffs);
        platform.lifecycle.every("cutoffs", POLL, move || Arc::clone(&this).poll());
        let this = Arc::clone(&cutoffs);
        platform.lifecycle.every("old cutoffs", CLEAN_UP, move || {
            let this = Arc::clone(&this);
            async move { this.store.delete_old_cutoffs(this.platform.clock.now()).await }
        });
        cutoffs
    }

    /// A player who sees the game through a gateway that works is not cut off, whatever other streams they keep.
    pub(crate) fn seen(&self, game: GameId, seats: SeatSet, through: Option<GatewayId>) {
        let mut state = self.state.lock();
        if !state.silences.is_empty() && through.is_none_or(|gateway| !state.silences.contains_key(&gateway)) {
            state.returns.extend(seats.iter().map(|seat| ((game, seat), self.platform.clock.now())));
        }
    }

    /// A first action may answer a turn that the player saw before the cutoff. A second shows that they see the game.
    pub(crate) fn acted(&self, game: GameId, seat: Seat, at: Timestamp) {
        let mut state = self.state.lock();
        if !state.silences.is_empty() {
            let count = state.actions.entry((game, seat)).or_default();
            *count = count.saturating_add(1);
            if *count == 2 {
                state.returns.insert((game, seat), at);
            }
        }
    }

    async fn poll(self: Arc<Self>) -> Result<(), StoreError> {
        let all_silent = self.platform.log.heartbeats.silent_gateways().await?;
        let now = self.platform.clock.now();
        let silent: BTreeMap<_, _> = all_silent.into_iter().filter(|(_, last)| now < *last + LONGEST).collect();
        let known = self.state.lock().silences.clone();
        for (gateway, silence) in known {
            if silent.get(&gateway) != Some(&silence.last_heartbeat) {
                self.announce(self.store.end_cutoffs_of(gateway, now).await?).await;
                self.state.lock().silences.remove(&gateway);
            } else if !silence.has_cutoffs && now.since(silence.noticed) >= CONFIRMED_AFTER {
                let games = self.store.routes_of_games_on(gateway).await?;
                let outage = Outage { from: silence.last_heartbeat, to: silence.last_heartbeat + LONGEST };
                self.store.open_cutoffs(gateway, &cut_off(&games, gateway, &silent), outage).await?;
                self.state.lock().silences.insert(gateway, Silence { has_cutoffs: true, ..silence });
            }
        }
        let returns = self.update(&silent, now);
        if !returns.is_empty() {
            self.announce(self.store.end_cutoffs(&returns).await?).await;
            self.state.lock().returns.retain(|_, at| now.since(*at) < RETURN_REPEATED);
        }
        Ok(())
    }

    /// Notes new silences, and lists the returns that are to be written.
    fn update(&self, silent: &BTreeMap<GatewayId, Timestamp>, now: Timestamp) -> Vec<(GameId, Seat, Timestamp)> {
        let mut state = self.state.lock();
        if state.silences.is_empty() {
            state.actions = HashMap::new();
        }
        for (&gateway, &last_heartbeat) in silent {
            state.silences.entry(gateway).or_insert(Silence { last_heartbeat, noticed: now, has_cutoffs: false });
        }
        state.returns.iter().map(|(&(game, seat), &at)| (game, seat, at)).collect()
    }

    /// So that the players see their time come back.
    async fn announce(&self, games: Vec<GameId>) {
        for games in games.chunks(GAMES_PER_MESSAGE) {
            self.platform.bus.notify(topics::ENFORCE, &encode_ids(games.iter().map(|game| game.0))).await;
        }
    }
}

/// The seats that have a stream through `gateway`, and none through one that works.
fn cut_off(
    games: &BTreeMap<GameId, Vec<Route>>,
    gateway: GatewayId,
    silent: &BTreeMap<GatewayId, Timestamp>,
) -> Vec<(GameId, Seat)> {
    let mut seats = BTreeSet::new();
    for (game, routes) in games {
        let with = |wanted: &dyn Fn(Option<GatewayId>) -> bool| {
            Route::all_seats(&Vec::from_iter(routes.iter().copied().filter(|route| wanted(route.gateway))))
        };
        let served = with(&|through| through.is_none_or(|through| !silent.contains_key(&through)));
        seats.extend(with(&|through| through == Some(gateway)).minus(served).iter().map(|seat| (*game, seat)));
    }
    seats.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use qipan_table::Uuid;

    use super::*;

    #[test]
    fn a_seat_is_cut_off_only_if_all_its_gateways_are_silent() {
        let [frozen, also_frozen, healthy] = [1, 2, 3].map(|number| GatewayId(Uuid::from_u128(number)));
        let silent = BTreeMap::from([(frozen, Timestamp(0)), (also_frozen, Timestamp(0))]);
        for (gateways, is_cut_off) in [
            (vec![Some(frozen)], true),
            (vec![Some(frozen), Some(also_frozen)], true),
            (vec![Some(frozen), Some(healthy)], false),
            (vec![Some(frozen), None], false),
            (vec![Some(also_frozen)], false),
        ] {
            let own = gateways.iter().map(|&gateway| Route { gateway, seats: Seat::FIRST.into() });
            let opponent = Route { gateway: Some(healthy), seats: Seat::FIRST.opponent().into() };
            let (game, routes) = (GameId(Uuid::nil()), own.chain([opponent]).collect());
            let expected = Vec::from_iter(is_cut_off.then_some((game, Seat::FIRST)));
            assert_eq!(cut_off(&[(game, routes)].into(), frozen, &silent), expected, "{gateways:?}");
        }
    }
}
