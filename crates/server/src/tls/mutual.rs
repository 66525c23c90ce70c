//! Mutual TLS between the gateway and the services behind it. tonic's own cannot take a renewed certificate.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use http::Uri;
use hyper_util::rt::TokioIo;
use rustls::pki_types::ServerName;
use rustls::server::WebPkiClientVerifier;
use rustls::{ClientConfig, ServerConfig};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tower::Service;

use super::files::{Identity, TlsError, authorities, fault, provider};
use super::{PlainText, Tls};
use crate::Lifecycle;

/// What every service's certificate must name, since the gateway dials replicas by their addresses.
const SERVICE_NAME: &str = "qipan.internal";

type Connecting = BoxFuture<'static, io::Result<TokioIo<TlsStream<TcpStream>>>>;

#[derive(Clone)]
pub struct ServiceTls {
    server: Arc<ServerConfig>,
    client: TlsConnector,
}

impl ServiceTls {
    /// All three files are PEM. The certificate and key may be renewed while it runs.
    pub async fn start(
        certificate: &Path,
        key: &Path,
        authority: &Path,
        lifecycle: &Lifecycle,
    ) -> Result<Self, TlsError> {
        let (identity, roots) =
            (Identity::follow(certificate, key, lifecycle).await?, Arc::new(authorities(authority)?));
        let verifier = WebPkiClientVerifier::builder_with_provider(Arc::clone(&roots), provider()).build();
        let server = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(verifier.map_err(|error| fault(authority, &error))?)
            .with_cert_resolver(Arc::clone(&identity) as _);
        let mut client = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_client_cert_resolver(identity);
        client.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Self { server: Arc::new(server), client: Arc::new(client).into() })
    }

    pub fn acceptor(&self, plain_text: PlainText) -> Tls {
        Tls::new(ServerConfig::clone(&self.server), plain_text)
    }

    /// For tonic's `Endpoint`, whose own time limit would not be reported as a failure to connect.
    pub fn connector(
        &self,
        limit: Duration,
    ) -> impl Service<Uri, Response = TokioIo<TlsStream<TcpStream>>, Error = io::Error, Future = Connecting> + use<>
    {
        let client = self.client.clone();
        tower::service_fn(move |uri: Uri| {
            timeout(limit, connect(client.clone(), uri)).map(|connected| connected?).boxed()
        })
    }
}

async fn connect(client: TlsConnector, uri: Uri) -> io::Result<TokioIo<TlsStream<TcpStream>>> {
    let socket = TcpStream::connect(uri.authority().map_or("", |address| address.as_str())).await?;
    socket.set_nodelay(true)?;
    let name = ServerName::try_from(SERVICE_NAME).map_err(io::Error::other)?;
    let connected = client.connect(name, socket).await;
    connected.inspect_err(|error| tracing::warn!(%error, %uri, "mutual TLS failed")).map(TokioIo::new)
}
