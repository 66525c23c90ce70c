//! Caches the provider's keys, and fetches them again when they expire or a token names an unknown one.
//!
//! `jwks_client_rs` refetches for every unknown key, and `jwt-authorizer` blocks all sign-ins while it fetches.

use std::time::Duration;

use futures::future::BoxFuture;
use jsonwebtoken::{DecodingKey, Header};
use parking_lot::Mutex;
use qipan_wire::{ApiError, Reason};
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::ProviderError;
use super::keys::Key;

/// The least time between two fetches, however many unknown keys callers name.
const MIN_FETCH_INTERVAL: Duration = Duration::from_secs(2);
/// How long expired keys are still used while the provider cannot be reached.
const OUTAGE_GRACE: Duration = Duration::from_secs(3600);
/// After a failed fetch, expired keys are used for this long without trying another.
const RETRY_INTERVAL: Duration = Duration::from_secs(30);
const MAX_WAITING: usize = 1000;

type Fetched = BoxFuture<'static, Result<Vec<Key>, ProviderError>>;

pub(super) struct KeyCache {
    ttl: Duration,
    fetch: Box<dyn Fn() -> Fetched + Send + Sync>,
    state: Mutex<State>,
    /// Held while fetching.
    next_fetch: tokio::sync::Mutex<Instant>,
    waiting: Semaphore,
}

/// `fetched` and `failed` are when the last successful fetch and the last failed one began.
#[derive(Default)]
struct State {
    keys: Vec<Key>,
    fetched: Option<Instant>,
    failed: Option<Instant>,
}

impl State {
    fn matching(&self, header: &Header) -> Vec<DecodingKey> {
        self.keys.iter().filter(|key| key.matches(header)).map(|key| key.decoding.clone()).collect()
    }
}

impl KeyCache {
    pub(super) fn new(ttl: Duration, fetch: impl Fn() -> Fetched + Send + Sync + 'static) -> Self {
        let (next_fetch, waiting) = (Instant::now().into(), Semaphore::new(MAX_WAITING));
        Self { ttl, fetch: Box::new(fetch), state: Mutex::default(), next_fetch, waiting }
    }

    /// The keys that may have signed a token. Empty only if a fetch that began after this call found none.
    pub(super) async fn matching(&self, header: &Header) -> Result<Vec<DecodingKey>, ApiError> {
        let asked = Instant::now();
        if let Some(keys) = self.cached(header) {
            return Ok(keys);
        }
        let overloaded = |_| ApiError::new(Reason::Overloaded, "too many sign-ins are waiting for the provider");
        let _permit = self.waiting.try_acquire().map_err(overloaded)?;
        let mut next_fetch = self.next_fetch.lock().await;
        loop {
            if let Some(answer) = self.cached(header).map(Ok).or_else(|| self.result_since(header, asked)) {
                return answer;
            }
            tokio::time::sleep_until(*next_fetch).await;
            let began = Instant::now();
            *next_fetch = began + MIN_FETCH_INTERVAL;
            match (self.fetch)().await {
                Ok(keys) => *self.state.lock() = State { keys, fetched: Some(began), failed: None },
                Err(error) => {
                    tracing::warn!(%error, "the OpenID Connect provider's keys cannot be fetched");
                    self.state.lock().failed = Some(began);
                }
            }
        }
    }

    fn cached(&self, header: &Header) -> Option<Vec<DecodingKey>> {
        let state = self.state.lock();
        let is_down = state.failed.is_some_and(|at| at.elapsed() < RETRY_INTERVAL);
        let ttl = if is_down { self.ttl + OUTAGE_GRACE } else { self.ttl };
        (state.fetched?.elapsed() < ttl).then(|| state.matching(header)).filter(|keys| !keys.is_empty())
    }

    /// The result of a fetch that began no earlier than `asked`, if one has finished.
    fn result_since(&self, header: &Header, asked: Instant) -> Option<Result<Vec<DecodingKey>, ApiError>> {
        let state = self.state.lock();
        if state.fetched >= Some(asked) {
            return Some(Ok(state.matching(header)));
        }
        let unreachable = || Err(ApiError::new(Reason::TryAgain, "the provider's keys cannot be fetched: try again"));
        (state.failed >= Some(asked)).then(unreachable)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures::FutureExt;
    use futures::future::join_all;
    use jsonwebtoken::Algorithm;
    use serde_json::json;
    use tokio::time::advance;

    use super::*;

    const TTL: Duration = Duration::from_secs(300);
    const MOMENT: Duration = Duration::from_millis(1);

    #[derive(Default)]
    struct Remote {
        /// `None` while it is down.
        key_ids: Option<Vec<&'static str>>,
        fetches: Vec<Instant>,
    }

    fn cache(key_ids: &[&'static str]) -> (KeyCache, Arc<Mutex<Remote>>) {
        let remote = Arc::new(Mutex::new(Remote { key_ids: Some(key_ids.to_vec()), ..Remote::default() }));
        let shared = Arc::clone(&remote);
        let fetch = move || {
            let mut remote = shared.lock();
            remote.fetches.push(Instant::now());
            let key = |id| Key::read(&json!({"kty": "OKP", "crv": "Ed25519", "x": "A".repeat(43), "kid": id})).unwrap();
            let keys = remote.key_ids.clone().map(|ids| ids.into_iter().map(key).collect());
            std::future::ready(keys.ok_or(ProviderError::TimedOut)).boxed()
        };
        (KeyCache::new(TTL, fetch), remote)
    }

    async fn knows(cache: &KeyCache, key_id: &str) -> Result<bool, Reason> {
        let header = Header { kid: Some(key_id.to_owned()), ..Header::new(Algorithm::EdDSA) };
        cache.matching(&header).await.map(|keys| !keys.is_empty()).map_err(|error| error.reason)
    }

    #[tokio::test(start_paused = true)]
    async fn a_removed_key_serves_only_until_the_cache_is_old() {
        let (cache, remote) = cache(&["old"]);
        assert_eq!(knows(&cache, "old").await, Ok(true));
        remote.lock().key_ids = Some(vec!["new"]);
        advance(TTL - MOMENT).await;
        assert_eq!((knows(&cache, "old").await, remote.lock().fetches.len()), (Ok(true), 1));
        advance(MOMENT).await;
        assert_eq!(knows(&cache, "old").await, Ok(false));
    }

    #[tokio::test(start_paused = true)]
    async fn unknown_keys_share_one_fetch_after_the_interval_and_hold_up_no_known_key() {
        let (cache, remote) = cache(&["old"]);
        let start = Instant::now();
        assert_eq!(knows(&cache, "old").await, Ok(true));
        advance(MOMENT).await;
        remote.lock().key_ids = Some(vec!["old", "new"]);
        let unknown = join_all((0..=MAX_WAITING).map(|n| knows(&cache, if n == 0 { "new" } else { "other" })));
        let known = async { (knows(&cache, "old").await, start.elapsed()) };
        let (unknown, known) = tokio::join!(unknown, known);
        let count = |answer| unknown.iter().filter(|got| **got == answer).count();
        assert_eq!([Ok(true), Ok(false), Err(Reason::Overloaded)].map(count), [1, MAX_WAITING - 1, 1]);
        assert_eq!(known, (Ok(true), MOMENT));
        assert_eq!(remote.lock().fetches, [start, start + MIN_FETCH_INTERVAL]);
    }

    #[tokio::test(start_paused = true)]
    async fn known_keys_outlast_an_outage_by_an_hour_at_most() {
        let (cache, remote) = cache(&["old"]);
        assert_eq!(knows(&cache, "old").await, Ok(true));
        remote.lock().key_ids = None;
        advance(TTL).await;
        assert_eq!([knows(&cache, "old").await, knows(&cache, "old").await], [Ok(true); 2]);
        assert_eq!(remote.lock().fetches.len(), 2);
        assert_eq!(knows(&cache, "new").await, Err(Reason::TryAgain));
        advance(OUTAGE_GRACE).await;
        assert_eq!(knows(&cache, "old").await, Err(Reason::TryAgain));
        remote.lock().key_ids = Some(vec!["old"]);
        advance(MOMENT).await;
        assert_eq!(knows(&cache, "old").await, Ok(true));
    }
}
