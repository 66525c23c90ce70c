//! An OpenID Connect provider on loopback: a discovery document, keys, and ID tokens signed with them.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::Algorithm;
use parking_lot::Mutex;
use ring::hmac;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::harness::{Mode, Platform, Setup};

pub const DISCOVERY: &str = "/.well-known/openid-configuration";
pub const KEYS: &str = "/keys";

/// A signing key. The same id always gives the same key.
pub struct Key(pub &'static str, pub Algorithm);

pub const FIRST_KEY: Key = Key("first", Algorithm::ES256);

fn base64(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

impl Key {
    fn ed25519(&self) -> Ed25519KeyPair {
        Ed25519KeyPair::from_seed_unchecked(&Sha256::digest(self.0)).unwrap()
    }

    /// `ring` cannot derive these from a seed, so each is generated once and kept.
    fn p256(&self) -> EcdsaKeyPair {
        static KEYS: LazyLock<Mutex<HashMap<&str, ring::pkcs8::Document>>> = LazyLock::new(Mutex::default);
        let (algorithm, random, mut keys) = (&ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new(), KEYS.lock());
        let key = keys.entry(self.0).or_insert_with(|| EcdsaKeyPair::generate_pkcs8(algorithm, &random).unwrap());
        EcdsaKeyPair::from_pkcs8(algorithm, key.as_ref(), &random).unwrap()
    }

    /// As a JSON Web Key.
    pub fn public(&self) -> Value {
        let mut jwk = match self.1 {
            Algorithm::EdDSA => json!({"kty": "OKP", "crv": "Ed25519", "x": base64(self.ed25519().public_key())}),
            Algorithm::ES256 => {
                let key = self.p256();
                let (x, y) = key.public_key().as_ref()[1..].split_at(32);
                json!({"kty": "EC", "crv": "P-256", "x": base64(x), "y": base64(y)})
            }
            _ => json!({"kty": "oct", "k": base64(self.0)}),
        };
        (jwk["kid"], jwk["alg"]) = (json!(self.0), json!(self.1));
        jwk
    }

    /// Signs under the id `named`, which need not be its own.
    pub fn sign_as(&self, named: &str, claims: &Value) -> String {
        let header = json!({"typ": "JWT", "alg": self.1, "kid": named});
        let message = format!("{}.{}", base64(header.to_string()), base64(claims.to_string()));
        let signature = match self.1 {
            Algorithm::EdDSA => base64(self.ed25519().sign(message.as_bytes())),
            Algorithm::ES256 => base64(self.p256().sign(&SystemRandom::new(), message.as_bytes()).unwrap()),
            _ => base64(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.0.as_bytes()), message.as_bytes())),
        };
        format!("{message}.{signature}")
    }

    pub fn sign(&self, claims: &Value) -> String {
        self.sign_as(self.0, claims)
    }
}

/// By path. A request for `None` is never answered.
type Documents = Arc<Mutex<HashMap<&'static str, Option<String>>>>;

/// It serves until the test's runtime ends.
pub struct Issuer {
    pub url: String,
    documents: Documents,
}

impl Issuer {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let issuer =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), documents: Documents::default() };
        issuer.serve(DISCOVERY, Some(issuer.discovery()));
        issuer.publish(&[&FIRST_KEY]);
        let documents = Arc::clone(&issuer.documents);
        tokio::spawn(async move {
            loop {
                tokio::spawn(answer(listener.accept().await.unwrap().0, Arc::clone(&documents)));
            }
        });
        issuer
    }

    /// A platform that trusts this provider.
    pub fn platform(&self, mode: Mode) -> Setup {
        Platform::setup(mode)
            .env("QIPAN_OIDC_ISSUER", &self.url)
            .env("QIPAN_OIDC_AUDIENCE", "qipan")
            .env("QIPAN_OIDC_ROLES_CLAIM", "realm.roles")
            .env("QIPAN_OIDC_ANALYSTS", "research")
            .env("QIPAN_OIDC_OPERATORS", "owners, admins")
    }

    pub fn discovery(&self) -> Value {
        json!({"issuer": self.url, "jwks_uri": format!("{}{KEYS}", self.url)})
    }

    pub fn serve(&self, path: &'static str, document: Option<Value>) {
        self.documents.lock().insert(path, document.map(|document| document.to_string()));
    }

    pub fn publish(&self, keys: &[&Key]) {
        self.serve(KEYS, Some(json!({"keys": keys.iter().map(|key| key.public()).collect::<Vec<_>>()})));
    }

    /// Good for an hour.
    pub fn claims(&self, subject: &str, roles: &[&str]) -> Value {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        let realm = json!({"roles": roles});
        json!({"iss": self.url, "aud": "qipan", "sub": subject, "iat": now, "exp": now + 3600, "realm": realm})
    }

    pub fn id_token(&self, subject: &str, roles: &[&str]) -> String {
        FIRST_KEY.sign(&self.claims(subject, roles))
    }
}

async fn answer(stream: TcpStream, documents: Documents) -> std::io::Result<()> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head).await? > "\r\n".len() {}
    let document = documents.lock().get(head.split(' ').nth(1).unwrap_or_default()).cloned();
    let (status, body) = match document {
        Some(Some(body)) => ("200 OK", body),
        Some(None) => return stream.read_to_string(&mut head).await.map(drop),
        None => ("404 Not Found", String::new()),
    };
    stream.write_all(format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes()).await
}
