//! TLS for a public port, from files that may be renewed while it runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio::net::TcpStream;
use tokio_rustls::{Accept, TlsAcceptor};

use crate::Lifecycle;

const REREAD: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum TlsError {
    #[error("{0}: {1}")]
    File(PathBuf, String),
    #[error("the certificate and key cannot be used together: {0}")]
    Unusable(#[from] rustls::Error),
}

#[derive(Clone)]
pub struct Tls(TlsAcceptor);

#[derive(Debug)]
struct Identity(RwLock<Arc<CertifiedKey>>);

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.0.read()))
    }
}

impl Tls {
    /// Both files are PEM. While a renewed pair cannot be used, the last good one is kept.
    pub async fn start(certificate: &Path, key: &Path, lifecycle: &Lifecycle) -> Result<Self, TlsError> {
        let identity = Arc::new(Identity(RwLock::new(read(certificate, key).await?)));
        let mut config = ServerConfig::builder_with_provider(Arc::new(provider()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(Arc::clone(&identity) as _);
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        let files = (certificate.to_owned(), key.to_owned());
        lifecycle.every("TLS renewal", REREAD, move || {
            let ((certificate, key), identity) = (files.clone(), Arc::clone(&identity));
            async move { read(&certificate, &key).await.map(|renewed| *identity.0.write() = renewed) }
        });
        Ok(Self(Arc::new(config).into()))
    }

    pub(crate) fn accept(&self, socket: TcpStream) -> Accept<TcpStream> {
        self.0.accept(socket)
    }
}

async fn read(certificate: &Path, key: &Path) -> Result<Arc<CertifiedKey>, TlsError> {
    let fault = |path: &Path, cause: &dyn ToString| TlsError::File(path.to_owned(), cause.to_string());
    let chain = tokio::fs::read(certificate).await.map_err(|error| fault(certificate, &error))?;
    let chain = CertificateDer::pem_slice_iter(&chain).collect::<Result<Vec<_>, _>>();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    let chain = chain.ok_or_else(|| fault(certificate, &"it holds no PEM certificate"))?;
    let secret = tokio::fs::read(key).await.map_err(|error| fault(key, &error))?;
    // The parser's own error may quote the key.
    let secret = PrivateKeyDer::from_pem_slice(&secret).map_err(|_| fault(key, &"it holds no PEM private key"))?;
    Ok(Arc::new(CertifiedKey::from_der(chain, secret, &provider())?))
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is the one provider that is linked")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
