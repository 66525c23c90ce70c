//! `jsonwebtoken`, with `ring` as its cryptography. Use these functions: its own panic until a provider is installed.
//!
//! Its two built-in providers would each add a second cryptography library to the build, while `ring` is linked already.

use jsonwebtoken::crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{ErrorKind, Result};
use jsonwebtoken::signature::{self, Signer, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind, EncodingKey, Header, Validation};
use ring::error::Unspecified;
use ring::hmac;
use ring::signature::{self as algorithms, RsaPublicKeyComponents, UnparsedPublicKey};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Signs with HS256, as all the platform's own tokens are.
pub fn encode(claims: &impl Serialize, key: &EncodingKey) -> Result<String> {
    install_provider();
    jsonwebtoken::encode(&Header::new(Algorithm::HS256), claims, key)
}

/// Checks the signature and what `validation` asks for, and returns the claims.
pub fn decode<T: DeserializeOwned>(token: &str, key: &DecodingKey, validation: &Validation) -> Result<T> {
    install_provider();
    Ok(jsonwebtoken::decode(token, key, validation)?.claims)
}

fn install_provider() {
    static RING: CryptoProvider =
        CryptoProvider { signer_factory: signer, verifier_factory: verifier, key_utils: KeyUtils::new_unimplemented() };
    // It fails only if a provider is installed already.
    RING.install_default().ok();
}

struct Hs256Signer(hmac::Key);

fn signer(algorithm: &Algorithm, key: &EncodingKey) -> Result<Box<dyn JwtSigner>> {
    if *algorithm != Algorithm::HS256 || key.family() != algorithm.family() {
        return Err(ErrorKind::InvalidAlgorithm.into());
    }
    Ok(Box::new(Hs256Signer(hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()))))
}

impl Signer<Vec<u8>> for Hs256Signer {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Vec<u8>> {
        Ok(hmac::sign(&self.0, message).as_ref().to_vec())
    }
}

impl JwtSigner for Hs256Signer {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

struct RingVerifier {
    algorithm: Algorithm,
    key: DecodingKey,
}

fn verifier(algorithm: &Algorithm, key: &DecodingKey) -> Result<Box<dyn JwtVerifier>> {
    // Otherwise a public key could be passed off as an HMAC secret.
    if key.family() != algorithm.family() {
        return Err(ErrorKind::InvalidKeyFormat.into());
    }
    Ok(Box::new(RingVerifier { algorithm: *algorithm, key: key.clone() }))
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> signature::Result<()> {
        let verified = match self.key.kind() {
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                let key = RsaPublicKeyComponents { n: without_leading_zeros(n), e: without_leading_zeros(e) };
                let verify = |parameters| key.verify(parameters, message, signature);
                match self.algorithm {
                    Algorithm::RS256 => verify(&algorithms::RSA_PKCS1_2048_8192_SHA256),
                    Algorithm::RS384 => verify(&algorithms::RSA_PKCS1_2048_8192_SHA384),
                    Algorithm::RS512 => verify(&algorithms::RSA_PKCS1_2048_8192_SHA512),
                    Algorithm::PS256 => verify(&algorithms::RSA_PSS_2048_8192_SHA256),
                    Algorithm::PS384 => verify(&algorithms::RSA_PSS_2048_8192_SHA384),
                    Algorithm::PS512 => verify(&algorithms::RSA_PSS_2048_8192_SHA512),
                    _ => Err(Unspecified),
                }
            }
            DecodingKeyKind::SecretOrDer(key) => {
                let verify = |algorithm| UnparsedPublicKey::new(algorithm, key).verify(message, signature);
                match self.algorithm {
                    Algorithm::HS256 => hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, key), message, signature),
                    Algorithm::ES256 => verify(&algorithms::ECDSA_P256_SHA256_FIXED),
                    Algorithm::ES384 => verify(&algorithms::ECDSA_P384_SHA384_FIXED),
                    Algorithm::EdDSA => verify(&algorithms::ED25519),
                    _ => Err(Unspecified),
                }
            }
        };
        verified.map_err(|Unspecified| signature::Error::new())
    }
}

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}

/// Some OpenID Connect providers publish a modulus with a leading zero, which `ring` refuses.
fn without_leading_zeros(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|byte| **byte == 0).count()..]
}

#[cfg(test)]
mod tests {
    use jsonwebtoken::jwk::Jwk;
    use serde_json::{Value, json};

    use super::*;

    /// Keys, each with tokens for `{"sub":"ada"}` that Python's `cryptography` package signed.
    fn vectors() -> Vec<(DecodingKey, Vec<String>)> {
        let vectors: Vec<(Jwk, _)> = serde_json::from_str(include_str!("vectors.json")).unwrap();
        vectors.into_iter().map(|(jwk, tokens)| (DecodingKey::from_jwk(&jwk).unwrap(), tokens)).collect()
    }

    fn claims(token: &str, key: &DecodingKey) -> Option<Value> {
        let mut validation = Validation::new(jsonwebtoken::decode_header(token).unwrap().alg);
        validation.required_spec_claims.clear();
        decode(token, key, &validation).ok()
    }

    #[test]
    fn each_algorithm_accepts_only_an_unchanged_token_under_its_own_key() {
        let vectors = vectors();
        assert_eq!(vectors.iter().map(|(_, tokens)| tokens.len()).collect::<Vec<_>>(), [1, 6, 1, 1, 1, 1]);
        for (signer, (_, tokens)) in vectors.iter().enumerate() {
            for token in tokens {
                for (number, (key, _)) in vectors.iter().enumerate() {
                    assert_eq!(claims(token, key), (number == signer).then(|| json!({"sub": "ada"})), "{token}");
                    assert_eq!(claims(&token.replace("eyJzdWIiOiJhZGEifQ", "eyJzdWIiOiJib2IifQ"), key), None);
                }
            }
        }
    }

    #[test]
    fn a_public_key_is_no_hmac_secret() {
        let (key, _) = vectors().pop().unwrap();
        let secret = EncodingKey::from_secret(key.try_get_as_bytes().unwrap()).unwrap();
        assert_eq!(claims(&encode(&json!({"sub": "ada"}), &secret).unwrap(), &key), None);
    }

    #[test]
    fn a_token_is_signed_as_another_library_signs_it() {
        let token = encode(&json!({"sub": "ada"}), &EncodingKey::from_secret(b"secret").unwrap()).unwrap();
        assert_eq!([token], *vectors()[0].1);
    }
}
