//! The operator's OpenID Connect provider, whose ID tokens are exchanged for the platform's own.

mod claims;
mod fetch;
mod key_cache;
mod keys;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use claims::Identity;
pub use fetch::{ProviderError, provider_url};
use futures::FutureExt;
use http::Uri;
use jsonwebtoken::AlgorithmFamily;
use key_cache::KeyCache;
use qipan_games::Millis;
use qipan_platform::Clock;
use qipan_wire::{ApiError, Reason};

const MAX_ID_TOKEN_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub struct ProviderConfig {
    /// Exactly as ID tokens give it.
    pub issuer: String,
    /// The client ids. A site may have several, such as for its page and its app.
    pub audiences: Vec<String>,
    /// A PEM file of the authorities to trust, in place of the system's.
    pub authorities: Option<PathBuf>,
    /// A dotted path to the claim that a new account is named by.
    pub name_claim: String,
    /// Without it, the issuer's discovery document says where the keys are.
    pub jwks_url: Option<Uri>,
    /// How long keys are trusted before the provider is asked again.
    pub key_ttl: Duration,
    /// A dotted path to the claim that holds the values below.
    pub roles_claim: String,
    pub analyst_values: Vec<String>,
    pub operator_values: Vec<String>,
    /// How long after an ID token was issued its holder must bring another.
    pub session_ttl: Millis,
}

#[derive(Clone)]
pub struct Provider {
    config: Arc<ProviderConfig>,
    keys: Arc<KeyCache>,
}

impl Provider {
    /// Asks the provider nothing yet, so that the platform starts while it is down.
    pub fn new(config: ProviderConfig) -> Result<Self, ProviderError> {
        let source = Arc::new(fetch::KeySource::new(&config)?);
        let fetch = move || {
            let source = Arc::clone(&source);
            async move { source.fetch().await }.boxed()
        };
        let keys = KeyCache::new(config.key_ttl, fetch);
        Ok(Self { config: Arc::new(config), keys: Arc::new(keys) })
    }

    pub(super) fn config(&self) -> &ProviderConfig {
        &self.config
    }

    pub(super) async fn identify(&self, id_token: &str, clock: &Clock) -> Result<Identity, ApiError> {
        let Self { config, keys } = self;
        let id_token = id_token.trim();
        if id_token.is_empty() || id_token.len() > MAX_ID_TOKEN_BYTES {
            return Err(ApiError::field("id_token", format_args!("must be from 1 to {MAX_ID_TOKEN_BYTES} bytes")));
        }
        let header = jsonwebtoken::decode_header(id_token).map_err(|_| invalid("is not a signed JWT"))?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(invalid("must be signed with a key pair, not a shared secret"));
        }
        let claims = keys.matching(&header).await?.iter().find_map(|key| keys::signed_claims(id_token, &header, key));
        let claims = claims.ok_or_else(|| invalid("is not signed with any of the provider's keys"))?;
        claims::identity(&claims, config, clock.now())
    }
}

fn invalid(cause: &str) -> ApiError {
    ApiError::new(Reason::TokenInvalid, format_args!("the ID token {cause}"))
}
