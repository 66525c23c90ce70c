//! Signs and verifies callers' tokens, and other short texts such as lag tickets.

use std::num::NonZeroUsize;
use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use lru::LruCache;
use parking_lot::Mutex;
use qipan_games::Millis;
use qipan_table::{PlayerId, Timestamp};
use qipan_wire::{ApiError, Reason};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tonic::metadata::MetadataMap;

use crate::{Caller, Credential, Role};

const ISSUER: &str = "qipan";
const MIN_SECRET_BYTES: usize = 32;
const MAX_TOKEN_BYTES: usize = 2048;
const CACHED_TOKENS: NonZeroUsize = NonZeroUsize::new(250_000).unwrap();
const MAC_BYTES: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error("it must be at least {MIN_SECRET_BYTES} bytes, such as the output of `openssl rand -hex 32`")]
    TooShort,
    #[error("the system gave no randomness: {0}")]
    NoRandomness(getrandom::Error),
    #[error("it cannot be used as a key: {0}")]
    Key(#[from] jsonwebtoken::errors::Error),
}

/// The key that every service signs and checks with.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// Space around the text, such as a file's last line break, is not part of it.
    pub fn new(text: &str) -> Result<Self, SecretError> {
        let text = text.trim();
        if text.len() < MIN_SECRET_BYTES { Err(SecretError::TooShort) } else { Ok(Self(text.to_owned())) }
    }

    pub fn generate() -> Result<Self, SecretError> {
        let mut bytes = [0; MIN_SECRET_BYTES];
        getrandom::fill(&mut bytes).map_err(SecretError::NoRandomness)?;
        Ok(Self(hex::encode(bytes)))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

#[derive(Serialize, Deserialize)]
struct Claims {
    iss: String,
    sub: String,
    role: Role,
    /// In seconds.
    exp: i64,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind {
    Guest,
    Account {
        ends_ms: i64,
    },
    Console {
        #[serde(skip_serializing_if = "Option::is_none")]
        issued_ms: Option<i64>,
    },
    Api {
        jti: String,
        /// Whether its expiry was capped at the end of its issuer's session. If not, it is given only the player role,
        /// since the issuer may since have lost a higher one.
        #[serde(default)]
        role_is_bounded: bool,
    },
}

#[derive(Clone)]
pub struct Tokens(Arc<Keys>);

struct Keys {
    encoding: EncodingKey,
    current: VerifyingKey,
    /// Another secret that is accepted while one is being changed.
    other: Option<VerifyingKey>,
    validation: Validation,
    /// Tokens whose signatures have been checked.
    verified: Mutex<LruCache<Box<str>, Caller>>,
}

struct VerifyingKey {
    decoding: DecodingKey,
    text_mac: Hmac<Sha256>,
}

impl VerifyingKey {
    fn new(secret: &Secret) -> Result<Self, SecretError> {
        // Texts are signed with a derived key, so that their signatures can never be used as a token's.
        let text_key = <sha2::Sha512 as sha2::Digest>::digest(format!("qipan seals {}", secret.0));
        Ok(Self { decoding: DecodingKey::from_secret(secret.0.as_bytes())?, text_mac: Hmac::new(&text_key) })
    }

    fn mac(&self, purpose: &str, text: &str) -> Hmac<Sha256> {
        self.text_mac.clone().chain_update(purpose).chain_update([0]).chain_update(text)
    }
}

impl Tokens {
    pub fn new(secret: &Secret) -> Result<Self, SecretError> {
        Self::accepting(secret, None)
    }

    /// Signs with `secret`, and also accepts what `other` has signed.
    pub fn accepting(secret: &Secret, other: Option<&Secret>) -> Result<Self, SecretError> {
        let mut validation = Validation::new(Algorithm::HS256);
        validation.set_issuer(&[ISSUER]);
        // Expiry is checked at every call instead, against the platform's clock.
        validation.validate_exp = false;
        Ok(Self(Arc::new(Keys {
            encoding: EncodingKey::from_secret(secret.0.as_bytes())?,
            current: VerifyingKey::new(secret)?,
            other: other.map(VerifyingKey::new).transpose()?,
            validation,
            verified: Mutex::new(LruCache::sparse(CACHED_TOKENS)),
        })))
    }

    fn verifying_keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        std::iter::once(&self.0.current).chain(&self.0.other)
    }

    /// A JWT. Its expiry is `caller.expires`, rounded down to the second.
    pub fn issue(&self, caller: Caller) -> Result<String, ApiError> {
        let (sub, exp) = (caller.player.to_string(), caller.expires.0.div_euclid(1000));
        let kind = match caller.credential {
            Credential::Guest => Kind::Guest,
            Credential::Account { ends } => Kind::Account { ends_ms: ends.0 },
            Credential::Console => Kind::Console { issued_ms: None },
            Credential::Named { issued } => Kind::Console { issued_ms: Some(issued.0) },
            Credential::Api(id) => Kind::Api { jti: id.to_string(), role_is_bounded: true },
        };
        let claims = Claims { iss: ISSUER.to_owned(), sub, role: caller.role, exp, kind };
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.0.encoding).map_err(ApiError::internal)
    }

    /// Checks the signature and the expiry. Revocation is checked by the [`Denylist`](crate::Denylist).
    pub fn caller(&self, metadata: &MetadataMap, now: Timestamp) -> Result<Caller, ApiError> {
        let caller = self.bearer(metadata.as_ref())?;
        if caller.expires <= now {
            return Err(expired());
        }
        Ok(caller)
    }

    /// The player and role in a call's token. Do not authorize with this: the token may be expired or revoked.
    pub fn bearer(&self, headers: &http::HeaderMap) -> Result<Caller, ApiError> {
        let missing = || ApiError::new(Reason::TokenMissing, "send a token as `authorization: Bearer TOKEN`");
        let header = headers.get(http::header::AUTHORIZATION).ok_or_else(missing)?.to_str().map_err(|_| invalid())?;
        let (scheme, token) = header.trim().split_once(' ').ok_or_else(missing)?;
        if !scheme.eq_ignore_ascii_case("bearer") {
            return Err(missing());
        }
        self.verify(token.trim_start())
    }

    fn verify(&self, token: &str) -> Result<Caller, ApiError> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(invalid());
        }
        if let Some(caller) = self.0.verified.lock().get(token) {
            return Ok(*caller);
        }
        let decode = |key: &VerifyingKey| jsonwebtoken::decode(token, &key.decoding, &self.0.validation).ok();
        let claims: Claims = self.verifying_keys().find_map(decode).ok_or_else(invalid)?.claims;
        let player = claims.sub.parse().map_err(|_| invalid())?;
        let role =
            if matches!(claims.kind, Kind::Api { role_is_bounded: false, .. }) { Role::Player } else { claims.role };
        let credential = match claims.kind {
            Kind::Guest => Credential::Guest,
            Kind::Account { ends_ms } => Credential::Account { ends: Timestamp(ends_ms) },
            Kind::Console { issued_ms: None } => Credential::Console,
            Kind::Console { issued_ms: Some(issued) } => Credential::Named { issued: Timestamp(issued) },
            Kind::Api { jti, .. } => Credential::Api(jti.parse().map_err(|_| invalid())?),
        };
        let caller = Caller { player, role, expires: Timestamp(claims.exp.saturating_mul(1000)), credential };
        self.0.verified.lock().put(token.into(), caller);
        Ok(caller)
    }

    /// Appends a signature that is valid only for `purpose`. The text is not encrypted.
    pub fn sign_text(&self, purpose: &str, text: &str) -> String {
        format!("{text}.{}", hex::encode(&self.0.current.mac(purpose, text).finalize().into_bytes()[..MAC_BYTES]))
    }

    /// The original text, if it was signed for `purpose`.
    pub fn verify_text<'a>(&self, purpose: &str, signed: &'a str) -> Option<&'a str> {
        let (text, mac) = signed.rsplit_once('.').filter(|_| signed.len() <= MAX_TOKEN_BYTES)?;
        let mut tag = [0; MAC_BYTES];
        hex::decode_to_slice(mac, &mut tag).ok()?;
        self.verifying_keys().any(|key| key.mac(purpose, text).verify_truncated_left(&tag).is_ok()).then_some(text)
    }

    /// A signed statement that the platform measured `lag` to `player` at `now`.
    pub fn lag_ticket(&self, player: PlayerId, lag: Millis, now: Timestamp) -> String {
        self.sign_text(&format!("lag {player}"), &format!("{}.{}", now.0, lag.0))
    }

    /// The lag that a ticket states: zero if it has expired, and an error if it is not this player's.
    pub fn lag(&self, player: PlayerId, ticket: &str, now: Timestamp) -> Result<Millis, ApiError> {
        const TTL: Millis = Millis::minutes(2);
        if ticket.is_empty() {
            return Ok(Millis::ZERO);
        }
        let read = || {
            let (at, lag) = self.verify_text(&format!("lag {player}"), ticket)?.split_once('.')?;
            Some((Timestamp(at.parse().ok()?), Millis(lag.parse().ok()?)))
        };
        let (at, lag) = read().ok_or_else(|| ApiError::field("lag_ticket", "must come from your own SyncTime call"))?;
        Ok(if now.since(at) <= TTL { lag } else { Millis::ZERO })
    }

    /// The credential with which a gateway asks the rules service to record its heartbeat.
    pub fn gateway_proof(&self) -> String {
        self.sign_text("gateway", "")
    }

    pub fn is_gateway_proof(&self, proof: &str) -> bool {
        self.verify_text("gateway", proof).is_some()
    }
}

/// Tokens count in whole seconds.
pub fn whole_seconds(at: Timestamp) -> Timestamp {
    Timestamp(at.0 - at.0.rem_euclid(1000))
}

pub fn expired() -> ApiError {
    ApiError::new(Reason::TokenExpired, "the token has expired: sign in again")
}

fn invalid() -> ApiError {
    ApiError::new(Reason::TokenInvalid, "the token was not issued by this platform")
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    const ALICE: Caller = Caller {
        player: PlayerId(Uuid::from_u128(1)),
        role: Role::Player,
        expires: Timestamp(9000),
        credential: Credential::Guest,
    };

    fn tokens(letter: &str) -> Tokens {
        Tokens::new(&Secret::new(&letter.repeat(32)).unwrap()).unwrap()
    }

    fn check(tokens: &Tokens, header: &str, now: i64) -> Result<Caller, Reason> {
        let mut metadata = MetadataMap::new();
        metadata.insert("authorization", header.parse().unwrap());
        tokens.caller(&metadata, Timestamp(now)).map_err(|error| error.reason)
    }

    #[test]
    fn a_token_works_until_it_expires_even_when_cached() {
        let tokens = tokens("a");
        let header = format!("bearer {}", tokens.issue(ALICE).unwrap());
        assert_eq!(check(&tokens, &header, 8999), Ok(ALICE));
        assert_eq!(check(&tokens, &header, 9000), Err(Reason::TokenExpired));
    }

    #[test]
    fn a_token_says_where_it_came_from() {
        let (tokens, api) = (tokens("a"), Credential::Api(crate::ApiTokenId(Uuid::from_u128(7))));
        let named = Credential::Named { issued: Timestamp(123) };
        for credential in [Credential::Account { ends: Timestamp(12_345) }, Credential::Console, named, api] {
            let caller = Caller { role: Role::Analyst, credential, ..ALICE };
            assert_eq!(check(&tokens, &format!("Bearer {}", tokens.issue(caller).unwrap()), 0), Ok(caller));
        }
    }

    #[test]
    fn a_token_from_another_secret_or_without_a_signature_is_refused() {
        let token = tokens("b").issue(ALICE).unwrap();
        let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", token.split('.').nth(1).unwrap());
        for token in [token.as_str(), &unsigned, "x"] {
            assert_eq!(check(&tokens("a"), &format!("Bearer {token}"), 0), Err(Reason::TokenInvalid));
        }
        assert_eq!(check(&tokens("b"), &token, 0), Err(Reason::TokenMissing));
    }

    #[test]
    fn during_a_rotation_the_other_secret_is_accepted_but_signs_nothing() {
        let [new, old] = ["a", "b"].map(|letter| Secret::new(&letter.repeat(32)).unwrap());
        let both = Tokens::accepting(&new, Some(&old)).unwrap();
        let header = |tokens: &Tokens| format!("Bearer {}", tokens.issue(ALICE).unwrap());
        assert_eq!(check(&both, &header(&tokens("b")), 0), Ok(ALICE));
        assert!(both.is_gateway_proof(&tokens("b").gateway_proof()));
        assert_eq!(check(&tokens("a"), &header(&both), 0), Ok(ALICE));
        assert_eq!(check(&tokens("b"), &header(&both), 0), Err(Reason::TokenInvalid));
        assert_eq!(check(&both, &header(&tokens("c")), 0), Err(Reason::TokenInvalid));
    }

    #[test]
    fn a_lag_ticket_serves_one_player_for_two_minutes() {
        let tokens = tokens("a");
        let ticket = tokens.lag_ticket(ALICE.player, Millis(80), Timestamp(0));
        assert_eq!(tokens.lag(ALICE.player, &ticket, Timestamp(120_000)), Ok(Millis(80)));
        assert_eq!(tokens.lag(ALICE.player, &ticket, Timestamp(120_001)), Ok(Millis::ZERO));
        assert!(tokens.lag(PlayerId(Uuid::from_u128(2)), &ticket, Timestamp(0)).is_err());
        assert!(tokens.lag(ALICE.player, &ticket.replacen(".80.", ".500.", 1), Timestamp(0)).is_err());
        assert!(!tokens.is_gateway_proof(&ticket));
    }
}
