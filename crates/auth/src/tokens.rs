//! Signs and verifies callers' tokens, and other short texts such as lag tickets.

use std::num::NonZeroUsize;
use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use lru::LruCache;
use parking_lot::{Mutex, RwLock};
use qipan_games::Millis;
use qipan_table::{Bot, PlayerId, Timestamp};
use qipan_wire::{ApiError, Reason};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha512};
use tonic::metadata::MetadataMap;

use crate::keys::AcceptedKeys;
use crate::{Caller, Credential, Role, Scopes, Secret, SecretError, SigningKey, console, key_id};

const ISSUER: &str = "qipan";
const MAX_TOKEN_BYTES: usize = 2048;
const CACHED_TOKENS: NonZeroUsize = NonZeroUsize::new(250_000).unwrap();
const MAC_BYTES: usize = 16;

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
    /// An API token with scopes. It is a kind of its own, so that a release which would ignore them refuses it.
    Scoped {
        jti: String,
        scopes: i32,
    },
}

#[derive(Clone)]
pub struct Tokens {
    keys: Arc<Keys>,
    signing_key: Option<Arc<SigningKey>>,
}

struct Keys {
    encoding: EncodingKey,
    current: VerifyingKey,
    /// Another secret that is accepted while one is being changed.
    other: Option<VerifyingKey>,
    accepted: RwLock<AcceptedKeys>,
    /// Tokens whose signatures have been checked, by their SHA-256, which is much shorter.
    verified: Mutex<LruCache<[u8; 32], Caller>>,
}

struct VerifyingKey {
    decoding: DecodingKey,
    text_mac: Hmac<Sha256>,
}

impl VerifyingKey {
    fn new(secret: &Secret) -> Result<Self, SecretError> {
        // Texts are signed with a derived key, so that their signatures can never be used as a token's.
        let text_key = Sha512::digest(format!("qipan seals {}", secret.expose()));
        Ok(Self { decoding: DecodingKey::from_secret(secret.expose().as_bytes())?, text_mac: Hmac::new(&text_key) })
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
        let keys = Keys {
            encoding: EncodingKey::from_secret(secret.expose().as_bytes())?,
            current: VerifyingKey::new(secret)?,
            other: other.map(VerifyingKey::new).transpose()?,
            accepted: RwLock::default(),
            verified: Mutex::new(LruCache::sparse(CACHED_TOKENS)),
        };
        Ok(Self { keys: Arc::new(keys), signing_key: None })
    }

    /// Signs callers' tokens with `key`, and not with the secret.
    #[must_use]
    pub fn signing_with(self, key: SigningKey) -> Self {
        Self { signing_key: Some(Arc::new(key)), ..self }
    }

    /// Sets the keys whose tokens are accepted. Without [`SHARED_KEY`](crate::SHARED_KEY) among them, the secret is good
    /// only for the built-in bots and the players of `qipan load`.
    pub fn accept_only(&self, keys: &[String]) {
        if self.keys.accepted.read().list != keys {
            let mut accepted = self.keys.accepted.write();
            *accepted = AcceptedKeys::new(keys);
            self.keys.verified.lock().clear();
        }
    }

    pub fn public_keys(&self) -> Vec<String> {
        self.keys.accepted.read().public.iter().map(|(key, _)| key.clone()).collect()
    }

    fn verifying_keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        std::iter::once(&self.keys.current).chain(&self.keys.other)
    }

    /// A JWT. Its expiry is `caller.expires`, rounded down to the second.
    pub fn issue(&self, caller: Caller) -> Result<String, ApiError> {
        let (sub, exp) = (caller.player.to_string(), caller.expires.0.div_euclid(1000));
        let kind = match caller.credential {
            Credential::Guest => Kind::Guest,
            Credential::Account { ends } => Kind::Account { ends_ms: ends.0 },
            Credential::Console => Kind::Console { issued_ms: None },
            Credential::Named { issued } => Kind::Console { issued_ms: Some(issued.0) },
            Credential::Api(id, Scopes(0)) => Kind::Api { jti: id.to_string(), role_is_bounded: true },
            Credential::Api(id, Scopes(scopes)) => Kind::Scoped { jti: id.to_string(), scopes },
        };
        let claims = Claims { iss: ISSUER.to_owned(), sub, role: caller.role, exp, kind };
        let (header, key) = match &self.signing_key {
            Some(key) => {
                (Header { kid: Some(key_id(key.public()).to_owned()), ..Header::new(Algorithm::EdDSA) }, &key.encoding)
            }
            None => (Header::new(Algorithm::HS256), &self.keys.encoding),
        };
        jsonwebtoken::encode(&header, &claims, key).map_err(ApiError::internal)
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
        self.verify(bearer_token(headers)?)
    }

    /// Checks the signature alone.
    pub fn verify(&self, token: &str) -> Result<Caller, ApiError> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(invalid());
        }
        let digest: [u8; 32] = Sha256::digest(token).into();
        if let Some(caller) = self.keys.verified.lock().get(&digest) {
            return Ok(*caller);
        }
        // Held until the token is cached, so that one whose key is being withdrawn does not stay there.
        let accepted = self.keys.accepted.read();
        let header = jsonwebtoken::decode_header(token).map_err(|_| invalid())?;
        let is_shared = header.alg == Algorithm::HS256;
        let claims = if is_shared {
            self.verifying_keys().find_map(|key| decode(token, &key.decoding, Algorithm::HS256))
        } else {
            let mut named = accepted.public.iter().filter(|(key, _)| header.kid.as_deref() == Some(key_id(key)));
            named.find_map(|(_, key)| decode(token, key, Algorithm::EdDSA))
        };
        let claims = claims.ok_or_else(invalid)?;
        let player = claims.sub.parse().map_err(|_| invalid())?;
        let is_program = claims.role == Role::Player && (Bot::of(player).is_some() || console::is_load_player(player));
        if is_shared && !is_program && !accepted.trusts_shared() {
            return Err(ApiError::new(
                Reason::TokenInvalid,
                "the token is not signed with this platform's signing key",
            ));
        }
        let role =
            if matches!(claims.kind, Kind::Api { role_is_bounded: false, .. }) { Role::Player } else { claims.role };
        let credential = match claims.kind {
            Kind::Guest => Credential::Guest,
            Kind::Account { ends_ms } => Credential::Account { ends: Timestamp(ends_ms) },
            Kind::Console { issued_ms: None } => Credential::Console,
            Kind::Console { issued_ms: Some(issued) } => Credential::Named { issued: Timestamp(issued) },
            Kind::Api { jti, .. } => Credential::Api(jti.parse().map_err(|_| invalid())?, Scopes::default()),
            Kind::Scoped { jti, scopes } => Credential::Api(jti.parse().map_err(|_| invalid())?, Scopes(scopes)),
        };
        let caller = Caller { player, role, expires: Timestamp(claims.exp.saturating_mul(1000)), credential };
        self.keys.verified.lock().put(digest, caller);
        Ok(caller)
    }

    /// Appends a signature that is valid only for `purpose`. The text is not encrypted.
    pub fn sign_text(&self, purpose: &str, text: &str) -> String {
        format!("{text}.{}", hex::encode(&self.keys.current.mac(purpose, text).finalize().into_bytes()[..MAC_BYTES]))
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

fn decode(token: &str, key: &DecodingKey, algorithm: Algorithm) -> Option<Claims> {
    let mut validation = Validation::new(algorithm);
    validation.set_issuer(&[ISSUER]);
    // Expiry is checked at every call instead, against the platform's clock.
    validation.validate_exp = false;
    jsonwebtoken::decode(token, key, &validation).ok().map(|token| token.claims)
}

/// What a token that cannot be checked here says that it is limited to. Scopes only take rights away, so they count too:
/// a service may know a key that this process does not yet.
pub fn unverified_scopes(headers: &http::HeaderMap) -> Scopes {
    let claims = bearer_token(headers).ok().and_then(|it| jsonwebtoken::dangerous::insecure_decode::<Claims>(it).ok());
    match claims.map(|token| token.claims.kind) {
        Some(Kind::Scoped { scopes, .. }) => Scopes(scopes),
        _ => Scopes::default(),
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

/// The token that a call carries, unchecked.
pub fn bearer_token(headers: &http::HeaderMap) -> Result<&str, ApiError> {
    let missing = || ApiError::new(Reason::TokenMissing, "send a token as `authorization: Bearer TOKEN`");
    let header = headers.get(http::header::AUTHORIZATION).ok_or_else(missing)?.to_str().map_err(|_| invalid())?;
    match header.trim().split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim_start()),
        _ => Err(missing()),
    }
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
        let (tokens, api) = (tokens("a"), Credential::Api(crate::ApiTokenId(Uuid::from_u128(7)), Scopes::default()));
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
