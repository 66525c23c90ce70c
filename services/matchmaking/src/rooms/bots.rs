//! Seating the built-in bots.

use qipan_games::Seat;
use qipan_store::{Room, RoomId};
use qipan_table::{Bot, BotLevel, PlayerId};
use qipan_wire::{ApiError, Reason};

use super::{Key, MAX_ATTEMPTS, Rooms, kept_changing, require_open, take_seat};

/// Bots start a game for anyone at once, so the cap on open rooms does not bound what one player costs them.
const MAX_GAMES_WITH_BOTS: usize = 100;
const GAMES_COUNTED: u32 = 1000;

impl Rooms {
    pub(super) async fn require_room_for_bots(&self, player: PlayerId) -> Result<(), ApiError> {
        let live = self.0.store.games().live_of(player, GAMES_COUNTED).await?;
        let with_bots = live.iter().filter(|game| game.players.iter().any(|seated| Bot::of(*seated).is_some()));
        if with_bots.count() >= MAX_GAMES_WITH_BOTS {
            let limit = format_args!("a player may have at most {MAX_GAMES_WITH_BOTS} games with bots in progress");
            return Err(ApiError::new(Reason::LimitReached, limit));
        }
        Ok(())
    }

    pub(super) async fn seat_bot(
        &self,
        id: RoomId,
        caller: PlayerId,
        seat: Seat,
        level: BotLevel,
    ) -> Result<Room, ApiError> {
        for _ in 0..MAX_ATTEMPTS {
            let mut room = self.get(&Key::Id(id), caller).await?;
            if !room.seats_player(caller) {
                return Err(ApiError::new(Reason::NotSeated, "you have no seat in this room"));
            }
            if caller != room.host && room.seats_player(room.host) {
                return Err(ApiError::new(Reason::NotAllowed, "only the host can seat a bot"));
            }
            if levels(&room).nth(seat.index()) == Some(Some(level)) {
                return Ok(room);
            }
            require_open(&room)?;
            self.require_room_for_bots(caller).await?;
            add(&mut room, level, Some(seat))?;
            self.start_if_full(&mut room);
            if self.save(&room).await? {
                return Ok(room);
            }
            self.0.store.suspensions().check(room.terms.game.id).await?;
        }
        Err(kept_changing())
    }
}

/// By seat.
pub(super) fn levels(room: &Room) -> impl Iterator<Item = Option<BotLevel>> + '_ {
    room.seats.iter().map(|seat| seat.and_then(Bot::of).map(|bot| bot.level))
}

pub(super) fn add(room: &mut Room, level: BotLevel, seat: Option<Seat>) -> Result<(), ApiError> {
    if room.terms.rated {
        return Err(ApiError::new(Reason::NotAllowed, "a rated game has no bots"));
    }
    if !room.access.challenged().is_empty() {
        return Err(ApiError::new(Reason::NotAllowed, "a challenge's seats are kept for the players that it names"));
    }
    // The random end of the room's id spreads games evenly over the bots.
    let skipped = usize::from(room.id.0.as_bytes()[15] % Bot::PER_LEVEL);
    let mut bots = Bot::of_level(level).map(Bot::id).cycle().skip(skipped).take(Bot::PER_LEVEL.into());
    let bot = bots.find(|bot| !room.seats_player(*bot)).ok_or_else(|| ApiError::internal("every bot is seated"))?;
    take_seat(room, bot, seat)
}
