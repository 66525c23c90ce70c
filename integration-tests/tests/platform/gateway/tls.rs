//! The port with TLS.

use std::fs;

use tonic::transport::{Certificate, Channel, ClientTlsConfig};

use super::*;

when_embedded!(a_renewed_certificate_is_served_without_a_restart_and_a_broken_one_is_not);

async fn a_renewed_certificate_is_served_without_a_restart_and_a_broken_one_is_not() {
    let folder = tempfile::TempDir::new().unwrap();
    let [certificate, key] = ["tls.crt", "tls.key"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let issue = || {
        let pair = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        fs::write(&key, pair.signing_key.serialize_pem()).unwrap();
        fs::write(&certificate, pair.cert.pem().replace('\n', "\r\n")).unwrap();
        pair.cert.pem()
    };
    let first = issue();
    let setup = Platform::setup(Mode::Embedded).env("QIPAN_TLS_LISTEN", "127.0.0.1:0");
    let platform = setup.env("QIPAN_TLS_CERT", &certificate).env("QIPAN_TLS_KEY", &key).start().await;
    let logs = platform.logs();
    let address = logs.lines().find_map(|line| line.strip_prefix("listening on https://")).unwrap();
    let games_trusting = async |pem: &str| {
        let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)).domain_name("localhost");
        let endpoint = Channel::from_shared(format!("https://{address}")).unwrap().tls_config(tls).unwrap();
        let mut catalogue = pb::catalogue_service_client::CatalogueServiceClient::new(endpoint.connect().await.ok()?);
        Some(catalogue.list_games(pb::ListGamesRequest {}).await.unwrap().into_inner().games.len())
    };
    assert_eq!(games_trusting(&first).await, Some(25));

    fs::write(&key, "half a key").unwrap();
    eventually("a complaint", async || platform.logs().contains("holds no PEM private key").then_some(())).await;
    assert_eq!(games_trusting(&first).await, Some(25));
    let restart = finish(platform.command(&["service", "gateway", "--listen", "127.0.0.1:0"]), "").await;
    assert!(restart.code == Some(1) && restart.stderr.contains("--tls-key"), "{restart:?}");

    let second = issue();
    eventually("the new certificate", async || games_trusting(&second).await).await;
    assert_eq!(games_trusting(&first).await, None);
}
