//! The settings of mutual TLS between the gateway and the services behind it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use qipan_server::{Lifecycle, PlainText, ServiceTls, Tls};

const NAME: &str = "--service-cert, --service-key and --service-ca (QIPAN_SERVICE_CERT and so on)";

#[derive(clap::Args)]
pub struct ServiceTlsSettings {
    /// This process's certificate for mutual TLS, as PEM, with the DNS name qipan.internal
    #[arg(long, env = "QIPAN_SERVICE_CERT", value_name = "FILE", requires_all = ["service_key", "service_ca"])]
    service_cert: Option<PathBuf>,
    /// Its private key, as PEM
    #[arg(long, env = "QIPAN_SERVICE_KEY", value_name = "FILE", requires = "service_cert")]
    service_key: Option<PathBuf>,
    /// The authority that signs the other processes' certificates, as PEM
    #[arg(long, env = "QIPAN_SERVICE_CA", value_name = "FILE", requires = "service_cert")]
    service_ca: Option<PathBuf>,
    /// To turn mutual TLS on with no outage, roll out each of these in order
    #[arg(long, env = "QIPAN_SERVICE_TLS", value_enum, default_value_t = Stage::Require)]
    service_tls: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stage {
    /// The services take calls with or without TLS, and the gateway makes them without
    Accept,
    /// The gateway makes its calls with TLS
    Use,
    /// The services take no call without TLS
    Require,
}

impl ServiceTlsSettings {
    async fn load(&self, lifecycle: &Lifecycle) -> Result<Option<ServiceTls>> {
        let (Some(certificate), Some(key), Some(authority)) = (&self.service_cert, &self.service_key, &self.service_ca)
        else {
            return Ok(None);
        };
        ServiceTls::start(certificate, key, authority, lifecycle).await.map(Some).context(NAME)
    }

    pub async fn for_server(&self, lifecycle: &Lifecycle) -> Result<Option<Tls>> {
        let plain_text = if self.service_tls == Stage::Require { PlainText::HealthOnly } else { PlainText::Served };
        Ok(self.load(lifecycle).await?.map(|tls| tls.acceptor(plain_text)))
    }

    pub async fn for_gateway(&self, lifecycle: &Lifecycle) -> Result<Option<ServiceTls>> {
        Ok(self.load(lifecycle).await?.filter(|_| self.service_tls != Stage::Accept))
    }
}
