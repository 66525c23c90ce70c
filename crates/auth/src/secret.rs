//! Random text from which keys are made.

const MIN_SECRET_BYTES: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error("it must be at least {MIN_SECRET_BYTES} bytes, such as the output of `openssl rand -hex 32`")]
    TooShort,
    #[error("the system gave no randomness: {0}")]
    NoRandomness(getrandom::Error),
    #[error("it cannot be used as a key: {0}")]
    Key(#[from] jsonwebtoken::errors::Error),
    #[error("it cannot be used as a key: {0}")]
    Encoding(ed25519_dalek::pkcs8::Error),
}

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
