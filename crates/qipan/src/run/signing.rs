//! The settings of the key that signs tokens, which only the accounts service and `qipan token` take.

use anyhow::{Context, Result, ensure};
use qipan_auth::{SHARED_KEY, Secret, SigningKey, Tokens};

use super::settings::TokenSettings;

const NAME: &str = "--signing-key (QIPAN_SIGNING_KEY)";
const OLD_NAME: &str = "--old-signing-key (QIPAN_OLD_SIGNING_KEY)";

#[derive(clap::Args)]
pub struct SigningKeySetting {
    /// The private key that signs tokens: at least 32 random bytes [default: sign with the token secret]
    #[arg(long, env = "QIPAN_SIGNING_KEY", value_name = "TEXT", hide_env_values = true)]
    signing_key: Option<String>,
}

#[derive(clap::Args)]
pub struct SigningSettings {
    #[command(flatten)]
    current: SigningKeySetting,
    /// An earlier signing key whose tokens are still accepted, or `shared` for those that the token secret signed
    #[arg(long, env = "QIPAN_OLD_SIGNING_KEY", value_name = "TEXT", hide_env_values = true)]
    old_signing_key: Option<String>,
}

fn given(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}

fn key(text: &str, name: &'static str, shared: &TokenSettings) -> Result<SigningKey> {
    ensure!(!shared.has_secret(text), "{name} must differ from the token secret, which every process has");
    Secret::new(text).and_then(|secret| SigningKey::new(&secret)).context(name)
}

impl SigningKeySetting {
    pub fn is_given(&self) -> bool {
        given(self.signing_key.as_ref()).is_some()
    }

    fn key(&self, shared: &TokenSettings) -> Result<Option<SigningKey>> {
        given(self.signing_key.as_ref()).map(|text| key(text, NAME, shared)).transpose()
    }

    pub fn add_to(&self, tokens: Tokens, shared: &TokenSettings) -> Result<Tokens> {
        Ok(self.key(shared)?.into_iter().fold(tokens, Tokens::signing_with))
    }
}

impl SigningSettings {
    pub fn current(&self) -> &SigningKeySetting {
        &self.current
    }

    /// The public keys to announce.
    pub fn accepted_keys(&self, shared: &TokenSettings) -> Result<Vec<String>> {
        let mut keys = vec![self.current.key(shared)?.as_ref().map_or(SHARED_KEY, SigningKey::public).to_owned()];
        match given(self.old_signing_key.as_ref()) {
            Some(SHARED_KEY) => keys.push(SHARED_KEY.to_owned()),
            Some(text) => keys.push(key(text, OLD_NAME, shared)?.public().to_owned()),
            None => {}
        }
        Ok(keys)
    }
}
