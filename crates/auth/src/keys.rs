//! The private key that signs tokens, and the set of keys whose tokens are accepted.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::pkcs8::EncodePrivateKey;
use jsonwebtoken::{DecodingKey, EncodingKey};
use sha2::{Digest, Sha256};

use crate::{Secret, SecretError};

/// Stands for the token secret in a list of public keys.
pub const SHARED_KEY: &str = "shared";
const KEY_ID_CHARS: usize = 8;

/// An Ed25519 key. Only the accounts service has it, so no other process can make a token for a person.
#[derive(Clone)]
pub struct SigningKey {
    pub(crate) encoding: EncodingKey,
    public: String,
}

impl SigningKey {
    /// Derived from random text, so that it is made, stored and passed as the other secrets are.
    pub fn new(secret: &Secret) -> Result<Self, SecretError> {
        let seed = Sha256::digest(format!("qipan signing key {}", secret.expose()));
        let key = ed25519_dalek::SigningKey::from_bytes(&seed.into());
        let encoding = EncodingKey::from_ed_der(key.to_pkcs8_der().map_err(SecretError::Encoding)?.as_bytes());
        Ok(Self { encoding, public: URL_SAFE_NO_PAD.encode(key.verifying_key()) })
    }

    /// In base64url.
    pub fn public(&self) -> &str {
        &self.public
    }
}

/// What a token's header names its public key by.
pub fn key_id(public: &str) -> &str {
    public.get(..KEY_ID_CHARS).unwrap_or(public)
}

#[derive(Default)]
pub(crate) struct AcceptedKeys {
    pub(crate) list: Vec<String>,
    pub(crate) public: Vec<(String, DecodingKey)>,
}

impl AcceptedKeys {
    pub(crate) fn new(list: &[String]) -> Self {
        let read = |key: &String| {
            let is_whole =
                URL_SAFE_NO_PAD.decode(key).is_ok_and(|bytes| bytes.len() == ed25519_dalek::PUBLIC_KEY_LENGTH);
            let decoding = DecodingKey::from_ed_components(key).ok().filter(|_| is_whole);
            if decoding.is_none() {
                tracing::warn!(key, "this is no public key, so its tokens are refused");
            }
            Some((key.clone(), decoding?))
        };
        Self { list: list.to_vec(), public: list.iter().filter(|key| *key != SHARED_KEY).filter_map(read).collect() }
    }

    /// Whether the token secret may sign any token. It may until accounts has announced anything.
    pub(crate) fn trusts_shared(&self) -> bool {
        self.list.is_empty() || self.list.iter().any(|key| key == SHARED_KEY)
    }
}
