//! ClockService.

use qipan_games::Millis;
use qipan_platform::Platform;
use qipan_server::Reply;
use qipan_table::{Refusal, Timestamp};
use qipan_wire::pb::clock_service_server::ClockService;
use qipan_wire::{ApiError, field, pb};
use tonic::{Request, Response};

/// A client that took longer to return a probe was holding it, so its round trip earns no lag ticket.
const MAX_ROUND_TRIP: Millis = Millis::seconds(10);

pub(crate) struct ClockApi(pub(crate) Platform);

#[tonic::async_trait]
impl ClockService for ClockApi {
    async fn get_clocks(&self, request: Request<pb::GetClocksRequest>) -> Reply<pb::GetClocksResponse> {
        let player = self.0.caller(&request)?.player;
        let (game, games) = (field::id("game_id", &request.get_ref().game_id)?, &self.0.log.games);
        let Some(clocks) = games.clocks(game).await? else { return Err(self.0.missing_game(game).await.into()) };
        if !clocks.is_watchable && !clocks.players.contains(&player) {
            return Err(ApiError::from(Refusal::NoSpectators).into());
        }
        let server_time_ms = self.0.clock.now().0;
        Ok(Response::new(pb::GetClocksResponse { server_time_ms, seq: clocks.seq.0, seats: clocks.seats }))
    }

    async fn sync_time(&self, request: Request<pb::SyncTimeRequest>) -> Reply<pb::SyncTimeResponse> {
        let player = self.0.caller(&request)?.player;
        let (tokens, now, purpose) = (&self.0.tokens, self.0.clock.now(), format!("probe {player}"));
        let probe = tokens.sign_text(&purpose, &now.0.to_string());
        let mut response = pb::SyncTimeResponse { server_time_ms: now.0, probe, ..Default::default() };
        if !request.get_ref().probe.is_empty() {
            let sent = tokens.verify_text(&purpose, &request.get_ref().probe).and_then(|text| text.parse().ok());
            let sent = sent.ok_or_else(|| ApiError::field("probe", "must come from your own SyncTime call"))?;
            let round_trip = now.since(Timestamp(sent));
            response.round_trip_ms = field::span(round_trip);
            if round_trip <= MAX_ROUND_TRIP {
                response.lag_ticket = tokens.lag_ticket(player, round_trip, now);
            }
        }
        Ok(Response::new(response))
    }
}
