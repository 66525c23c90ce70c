//! The keys of a JSON Web Key Set that can check a signature.

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, DecodingKeyKind, Header, Validation};
use serde::Deserialize;
use serde_json::Value;

const MIN_RSA_BYTES: usize = 2048 / 8;
const ED25519_BYTES: usize = 32;

pub(super) struct Key {
    id: Option<String>,
    /// The one algorithm that the provider uses it with, if it says.
    algorithm: Option<String>,
    pub(super) decoding: DecodingKey,
}

impl Key {
    /// `None` for a key of an unknown kind, for encryption, or too weak. A set may hold such keys beside good ones.
    pub(super) fn read(entry: &Value) -> Option<Self> {
        let jwk = Jwk::deserialize(entry).ok()?;
        let decoding = DecodingKey::from_jwk(&jwk).ok()?;
        let is_usable = match (decoding.family(), decoding.kind()) {
            (AlgorithmFamily::Rsa, DecodingKeyKind::RsaModulusExponent { n, .. }) => n.len() >= MIN_RSA_BYTES,
            // The library panics on a shorter one.
            (AlgorithmFamily::Ed, DecodingKeyKind::SecretOrDer(point)) => point.len() == ED25519_BYTES,
            (family, _) => family == AlgorithmFamily::Ec,
        };
        let signs = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
        let algorithm = entry["alg"].as_str().map(str::to_owned);
        (is_usable && signs).then_some(Self { id: jwk.common.key_id, algorithm, decoding })
    }

    pub(super) fn matches(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.id)
            && header.alg.family() == self.decoding.family()
            && self.algorithm.as_ref().is_none_or(|name| name.parse().ok() == Some(header.alg))
    }
}

/// A token's claims, if `key` signed it. They are validated elsewhere, since `jsonwebtoken` would use the wall clock.
pub(super) fn signed_claims(token: &str, header: &Header, key: &DecodingKey) -> Option<Value> {
    let mut validation = Validation::new(header.alg);
    (validation.validate_exp, validation.validate_aud) = (false, false);
    validation.required_spec_claims.clear();
    jsonwebtoken::decode(token, key, &validation).ok().map(|token| token.claims)
}

#[cfg(test)]
mod tests {
    use jsonwebtoken::Algorithm;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_sound_public_signing_keys_are_read() {
        let digits = |bytes: usize| "w".repeat((bytes * 4).div_ceil(3));
        for (entry, is_read) in [
            (json!({"kty": "RSA", "n": digits(256), "e": "AQAB", "use": "sig"}), true),
            (json!({"kty": "RSA", "n": digits(256), "e": "AQAB", "use": "enc"}), false),
            (json!({"kty": "RSA", "n": digits(128), "e": "AQAB"}), false),
            (json!({"kty": "OKP", "crv": "Ed25519", "x": digits(32)}), true),
            (json!({"kty": "OKP", "crv": "Ed25519", "x": digits(3)}), false),
            (json!({"kty": "oct", "k": digits(32)}), false),
            (json!({"kty": "AKP"}), false),
            (json!(7), false),
        ] {
            assert_eq!(Key::read(&entry).is_some(), is_read, "{entry}");
        }
    }

    #[test]
    fn an_rs256_signature_made_by_openssl_is_checked() {
        const MODULUS: &str = "\
            zM6ytT52GgNrdAnOf3Rhz2cZ508UTFl2cnzoNFRD0PBPVHADwSHwCMih3E6kyWGuUiVYmtfbzYvz8TRJDE86aMH3tbEFhb8A01uj\
            SOdXH4Z1RhWmYsnA-LlaF_t-KLnzkEprGqdqORJY1b3XnzPr9STVXG8f39MM8jjlV_wIu8SrYzoK2A4UrQaSRltneHlzA5Sk5tdE\
            V7ftVGkgXDRZqYQYW7uEUDiVgeaRDf6VQ83ENcCXXuPg-BkTuqk3zBldJf3EdQZIOlAHYcjpblA6QB043Jijpy03TDhZlWNInW9F\
            TxMfOG1XQ_OB_82a5uVxnHlpXcIoD7_P4Dj5fYkpxw";
        const TOKEN: &str = "\
            eyJhbGciOiJSUzI1NiIsImtpZCI6ImEifQ.eyJzdWIiOiJhZGEifQ.OgYfJt4ctEfCYoBmc2wg-IK6ze57PNUjWLXc91tyEDe0k1\
            4SlyaFrm16zpyDNm1k1vdXOg0OYd6JN0pFUNL6o139ttciszdmBxVXPkM3ONFurlYcYMQJSCTQQRi7WqFYEg5OQ5TcISVDo6r_uN\
            PVxMaFN4NEnzI3JHS8fZZENHz1X5VPuBwP_FZQZtEB1VZZgo4EzZwRLMzwYNj69kv7QgpEcktxcpstaCf0D3bWPOTfuO6UKi6wJZ\
            UdF5B_07ry7PG-ZoGtwrA8xBUainewC7hke7XTu28ZmVPv6TyDz_5XTJVScaz99v-zO9cap3ApxV_nTQ1GJ6SS9GOKSDhzIQ";
        let key = Key::read(&json!({"kty": "RSA", "n": MODULUS, "e": "AQAB"})).unwrap();
        let claims = |token| signed_claims(token, &Header::new(Algorithm::RS256), &key.decoding);
        assert_eq!(claims(TOKEN), Some(json!({"sub": "ada"})));
        assert_eq!(claims(&TOKEN.replace("eyJzdWIiOiJhZGEifQ", "eyJzdWIiOiJib2IifQ")), None);
    }

    #[test]
    fn a_key_matches_its_own_id_and_algorithm() {
        let entry = json!({"kty": "RSA", "n": "w".repeat(342), "e": "AQAB", "kid": "a", "alg": "RS256"});
        let key = Key::read(&entry).unwrap();
        let matches = |alg, kid: Option<&str>| key.matches(&Header { kid: kid.map(str::to_owned), ..Header::new(alg) });
        assert!(matches(Algorithm::RS256, Some("a")) && matches(Algorithm::RS256, None));
        assert!(!matches(Algorithm::RS256, Some("b")));
        assert!(!matches(Algorithm::PS256, Some("a")) && !matches(Algorithm::HS256, Some("a")));
    }
}
