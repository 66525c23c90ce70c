//! PlayerService.

use qipan_games::Millis;
use qipan_runtime::{Caller, Platform, Reply, Role};
use qipan_store::Player;
use qipan_table::{PlayerId, Timestamp};
use qipan_wire::pb::player_service_server::PlayerService;
use qipan_wire::{ApiError, field, pb};
use tonic::{Request, Response};
use uuid::Uuid;

const GUEST_TOKEN_LIFE: Millis = Millis::days(30);
const MAX_NAME_CHARS: usize = 40;
const MAX_LOOKUPS: usize = 200;

pub(crate) struct Players(pub(crate) Platform);

#[tonic::async_trait]
impl PlayerService for Players {
    async fn sign_in_guest(&self, request: Request<pb::SignInGuestRequest>) -> Reply<pb::SignInGuestResponse> {
        let (id, now) = (PlayerId(Uuid::new_v4()), self.0.clock.now());
        let player = Player { id, display_name: display_name(&request.get_ref().display_name, id)? };
        self.0.store.players().add(&player, now).await?;
        // Tokens count in whole seconds.
        let expires = Timestamp((now + GUEST_TOKEN_LIFE).0 / 1000 * 1000);
        let token = self.0.tokens.issue(Caller { player: id, role: Role::Player, expires })?;
        Ok(Response::new(pb::SignInGuestResponse { player: Some(encode(player)), token, expire_time_ms: expires.0 }))
    }

    async fn get_players(&self, request: Request<pb::GetPlayersRequest>) -> Reply<pb::GetPlayersResponse> {
        self.0.caller(&request)?;
        let ids = &request.get_ref().player_ids;
        if ids.len() > MAX_LOOKUPS {
            return Err(ApiError::field("player_ids", format_args!("must hold at most {MAX_LOOKUPS}")).into());
        }
        let ids = ids.iter().map(|id| field::id("player_ids", id)).collect::<Result<Vec<_>, _>>()?;
        let players = self.0.store.players().get(&ids).await?.into_iter().map(encode).collect();
        Ok(Response::new(pb::GetPlayersResponse { players }))
    }
}

pub(crate) fn encode(player: Player) -> pb::Player {
    pb::Player { id: player.id.to_string(), display_name: player.display_name }
}

fn display_name(text: &str, player: PlayerId) -> Result<String, ApiError> {
    // These would break the line that a name stands in, or reorder the text around it.
    let is_disruptive = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    match text.trim() {
        "" => Ok(format!("Guest {:04x}", player.0.as_u128() >> 112)),
        name if name.chars().count() > MAX_NAME_CHARS => {
            Err(ApiError::field("display_name", format_args!("must be at most {MAX_NAME_CHARS} characters")))
        }
        name if name.contains(is_disruptive) => Err(ApiError::field("display_name", "must hold no control characters")),
        name => Ok(name.to_owned()),
    }
}
