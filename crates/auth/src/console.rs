//! The ids of console players, whose tokens are signed directly with the secret and not at a sign-in. The ids are
//! version 8 UUIDs, and need no row in the database.

use qipan_table::PlayerId;
use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid, Version};

use crate::Role;

/// The last bytes of the id of every player that `qipan load` makes.
const LOAD_MARK: &[u8; 7] = b"loadrun";

/// The player that a name stands for. It never changes, even if the secret does.
pub fn named(name: &str) -> PlayerId {
    let mut bytes = [0; 16];
    bytes.copy_from_slice(&Sha256::digest(format!("qipan token {name}"))[..16]);
    PlayerId(Builder::from_custom_bytes(bytes).into_uuid())
}

/// A new player, for a token that is made without a name.
pub fn unnamed() -> PlayerId {
    PlayerId(Builder::from_custom_bytes(Uuid::new_v4().into_bytes()).into_uuid())
}

/// The name that `qipan token` takes when given none. Players' tokens go to different people, so they have no default.
pub fn default_name(role: Role) -> Option<&'static str> {
    match role {
        Role::Player => None,
        Role::Analyst => Some("analyst"),
        Role::Operator => Some("operator"),
    }
}

pub fn has_default_name(player: PlayerId) -> bool {
    [Role::Analyst, Role::Operator].into_iter().filter_map(default_name).any(|name| named(name) == player)
}

pub fn is_console_player(player: PlayerId) -> bool {
    player.0.get_version() == Some(Version::Custom)
}

/// A new player for `qipan load`, who is exempt from rate limits.
pub fn load_player() -> PlayerId {
    let mut bytes = Uuid::new_v4().into_bytes();
    bytes[16 - LOAD_MARK.len()..].copy_from_slice(LOAD_MARK);
    PlayerId(Builder::from_custom_bytes(bytes).into_uuid())
}

pub fn is_load_player(player: PlayerId) -> bool {
    is_console_player(player) && player.0.as_bytes().ends_with(LOAD_MARK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_id() {
        assert_eq!(named("operator").to_string(), "b5f0ee44-c757-8cab-bd05-6540e6bd8e83");
        assert!(has_default_name(named("analyst")) && !has_default_name(named("nightly")));
    }

    #[test]
    fn only_the_players_of_a_load_are_marked() {
        assert!(is_load_player(load_player()) && load_player() != load_player());
        assert!(!is_load_player(named("loadrun")) && !is_load_player(unnamed()));
    }
}
