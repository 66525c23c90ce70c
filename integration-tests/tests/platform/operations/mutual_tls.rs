//! Mutual TLS between the gateway and the services.

use std::fs;

use tonic::transport::{Certificate, Channel, ClientTlsConfig, Identity};

use crate::harness::*;

on_the_stack!(mutual_tls_is_turned_on_in_stages_and_then_keeps_strangers_out);

const NAME: &str = "qipan.internal";

async fn mutual_tls_is_turned_on_in_stages_and_then_keeps_strangers_out() {
    let (authority, stranger) = (Authority::generate(), Authority::generate());
    let ((certificate, key), trusted) = (authority.issue(NAME), authority.file());
    let mut platform = Platform::setup(Mode::Stack).replicas(Service::Rules, 1).start().await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let mut moves = "h2e2 h9g7 h0g2 i9h9 i0h0 b9c7".split(' ');
    for stage in ["accept", "use", "require"] {
        let files =
            [("QIPAN_SERVICE_CERT", &*certificate), ("QIPAN_SERVICE_KEY", &key), ("QIPAN_SERVICE_CA", &trusted)];
        let variables = [&files[..], &[("QIPAN_SERVICE_TLS", stage)]].concat();
        // The order that fails if one stage cannot talk to the one before it.
        let mut order = [&Service::BEHIND_THE_GATEWAY[..], &[Service::Gateway]];
        order.rotate_left(usize::from(stage != "require"));
        for services in order {
            for service in services {
                platform.reconfigure(*service, &variables).await;
            }
            game.play(moves.next().unwrap()).await;
        }
    }

    let address = platform.process(Service::Rules, 0).address();
    let is_served = async |scheme: &str, identity: Option<(String, String)>| {
        let mut tls =
            ClientTlsConfig::new().ca_certificate(Certificate::from_pem(fs::read(&trusted).unwrap())).domain_name(NAME);
        if let Some((certificate, key)) = identity {
            tls = tls.identity(Identity::from_pem(fs::read(certificate).unwrap(), fs::read(key).unwrap()));
        }
        let channel =
            Channel::from_shared(format!("{scheme}://{address}")).unwrap().tls_config(tls).unwrap().connect_lazy();
        Client::from_channel(channel).catalogue_stub().list_games(pb::ListGamesRequest {}).await.is_ok()
    };
    assert!(is_served("https", Some(authority.issue("another.pod"))).await);
    assert!(!is_served("https", Some(stranger.issue(NAME))).await);
    assert!(!is_served("https", None).await && !is_served("http", None).await);
}
