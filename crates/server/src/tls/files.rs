//! Certificates and keys, from PEM files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use rustls::client::ResolvesClientCert;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{RootCertStore, SignatureScheme};

use crate::Lifecycle;

const REREAD: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("{0}: {1}")]
    File(PathBuf, String),
    #[error("the certificate and key cannot be used together: {0}")]
    Unusable(#[from] rustls::Error),
    #[error("no root certificates were found: install them, or name a file of them in SSL_CERT_FILE")]
    NoRoots,
}

/// A certificate chain with its key.
#[derive(Debug)]
pub(super) struct Identity(RwLock<Arc<CertifiedKey>>);

impl Identity {
    pub(super) fn read(certificate: &Path, key: &Path) -> Result<Self, TlsError> {
        let (chain, secret) = (certificates(certificate)?, std::fs::read(key).map_err(|error| fault(key, &error))?);
        // The parser's own error may quote the key.
        let secret = PrivateKeyDer::from_pem_slice(&secret).map_err(|_| fault(key, &"it holds no PEM private key"))?;
        Ok(Self(RwLock::new(Arc::new(CertifiedKey::from_der(chain, secret, &provider())?))))
    }

    /// Reads the files again from time to time. While a renewed pair cannot be used, the last good one is kept.
    pub(super) async fn follow(certificate: &Path, key: &Path, lifecycle: &Lifecycle) -> Result<Arc<Self>, TlsError> {
        let files = (certificate.to_owned(), key.to_owned());
        let identity = Arc::new(read_off_thread(files.clone()).await?);
        let this = Arc::clone(&identity);
        lifecycle.every("TLS renewal", REREAD, move || {
            let (files, this) = (files.clone(), Arc::clone(&this));
            async move { read_off_thread(files).await.map(|renewed| *this.0.write() = renewed.0.into_inner()) }
        });
        Ok(identity)
    }
}

async fn read_off_thread((certificate, key): (PathBuf, PathBuf)) -> Result<Identity, TlsError> {
    let path = certificate.clone();
    tokio::task::spawn_blocking(move || Identity::read(&certificate, &key))
        .await
        .map_err(|error| fault(&path, &error))?
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.0.read()))
    }
}

impl ResolvesClientCert for Identity {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.0.read()))
    }

    fn has_certs(&self) -> bool {
        true
    }
}

pub(super) fn authorities(path: &Path) -> Result<RootCertStore, TlsError> {
    let mut roots = RootCertStore::empty();
    certificates(path)?.into_iter().try_for_each(|root| roots.add(root)).map_err(|error| fault(path, &error))?;
    Ok(roots)
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    let pem = std::fs::read(path).map_err(|error| fault(path, &error))?;
    let chain = CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>();
    chain.ok().filter(|chain| !chain.is_empty()).ok_or_else(|| fault(path, &"it holds no PEM certificate"))
}

pub(super) fn fault(path: &Path, cause: &dyn ToString) -> TlsError {
    TlsError::File(path.to_owned(), cause.to_string())
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is the one provider that is linked")]
pub(super) fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
