//! Who made a call, and what their token allows.

use qipan_games::Millis;
use qipan_table::{PlayerId, Timestamp};
use qipan_wire::{ApiError, Reason, pb};
use serde::{Deserialize, Serialize};

/// No token lives longer, so no revocation need be remembered for longer.
pub const MAX_TOKEN_TTL: Millis = Millis::days(365);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Player,
    Analyst,
    Operator,
}

impl From<Role> for pb::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Player => Self::Player,
            Role::Analyst => Self::Analyst,
            Role::Operator => Self::Operator,
        }
    }
}

impl From<pb::Role> for Role {
    fn from(role: pb::Role) -> Self {
        match role {
            pb::Role::Unspecified | pb::Role::Player => Self::Player,
            pb::Role::Analyst => Self::Analyst,
            pb::Role::Operator => Self::Operator,
        }
    }
}

qipan_table::uuid_id!(ApiTokenId);

/// Where a token came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Credential {
    Guest,
    /// The provider must vouch for the player again when the session `ends`.
    Account {
        ends: Timestamp,
    },
    /// Made from the secret, for a player who has no name to ask for another by, or for a built-in bot.
    Console,
    /// From `qipan token`, for a player who outlasts the token.
    Named {
        issued: Timestamp,
    },
    Api(ApiTokenId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    pub player: PlayerId,
    pub role: Role,
    pub expires: Timestamp,
    pub credential: Credential,
}

impl Caller {
    /// Each role may do all that those below it may.
    pub fn require(self, role: Role) -> Result<Self, ApiError> {
        let refusal =
            || ApiError::new(Reason::RoleRequired, format!("this call needs the {role:?} role").to_lowercase());
        (self.role >= role).then_some(self).ok_or_else(refusal)
    }

    /// The time past which no refresh takes this token. A guest has no other way back in, and so no end.
    pub fn session_end(self) -> Option<Timestamp> {
        match self.credential {
            Credential::Guest => None,
            Credential::Account { ends } => Some(ends),
            Credential::Console | Credential::Named { .. } | Credential::Api(_) => Some(self.expires),
        }
    }

    pub fn session(self) -> pb::Session {
        let kind = match self.credential {
            Credential::Guest => pb::TokenKind::Guest,
            Credential::Account { .. } => pb::TokenKind::Account,
            Credential::Console | Credential::Named { .. } => pb::TokenKind::Console,
            Credential::Api(_) => pb::TokenKind::Api,
        };
        pb::Session {
            kind: kind.into(),
            role: pb::Role::from(self.role).into(),
            expire_time_ms: self.expires.0,
            end_time_ms: self.session_end().map(|at| at.0),
        }
    }
}
