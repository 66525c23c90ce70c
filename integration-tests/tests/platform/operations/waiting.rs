//! Whatever starts first waits for the rest, and says for what. A missing database is in `lifecycle`.

use tokio::net::TcpSocket;

use crate::harness::*;

on_the_stack!(services_wait_unready_for_nats, services_wait_unready_for_postgres, a_migration_waits_for_its_database);

async fn start_backends(database_url: &str, nats_url: &str) -> Vec<Process> {
    let start = async |service: Service| {
        let (database_url, nats_url) = (database_url.to_owned(), nats_url.to_owned());
        Process::start(&service.name(), move || {
            let mut command = qipan(&["service", &service.name(), "--token-secret", SECRET]);
            command.args(["--database-url", &database_url, "--nats-url", &nats_url]);
            command
        })
        .await
    };
    futures::future::join_all(Service::BEHIND_THE_GATEWAY.map(start)).await
}

async fn assert_waiting(process: &Process, cause: &str) {
    let is_explained = |(status, text): &(u16, String)| *status == 503 && text.contains(cause);
    eventually(cause, async || http_get(process.address(), "/readyz").await.filter(is_explained)).await;
    assert!(process.log().contains(cause), "{}", process.log());
    assert_eq!(http_get(process.address(), "/livez").await.unwrap().0, 200);
}

async fn services_wait_unready_for_nats() {
    let (database, mut nats) = tokio::join!(Database::migrated(), Nats::start());
    nats.process.kill();
    let services = start_backends(&database.url(), &nats.url()).await;
    for service in &services {
        assert_waiting(service, "not connected to NATS").await;
    }
    nats.process.launch().await;
    for service in &services {
        service.ready().await;
    }
}

async fn services_wait_unready_for_postgres() {
    let (nats, deaf) = (Nats::start().await, TcpSocket::new_v4().unwrap());
    deaf.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("postgres://ada:hunter2@{}/qipan", deaf.local_addr().unwrap());
    for service in start_backends(&url, &nats.url()).await {
        assert_waiting(&service, "no connection to the database").await;
        assert!(!service.log().contains("hunter2"));
    }
}

async fn a_migration_waits_for_its_database() {
    let (database, log) = (Database::unmade(), tempfile::NamedTempFile::new().unwrap());
    let mut migrate = tokio::process::Command::from(qipan(&["migrate", "--wait", "5m"]));
    migrate.env("QIPAN_DATABASE_URL", database.url()).stdout(std::process::Stdio::null()).kill_on_drop(true);
    let mut migration = migrate.stderr(log.reopen().unwrap()).spawn().unwrap();
    let has_said_why = async || std::fs::read_to_string(&log).unwrap().contains("does not exist").then_some(());
    eventually("the migration to say why it waits", has_said_why).await;
    database.create().await;
    assert!(migration.wait().await.unwrap().success());
    qipan_db::Db::postgres(&database.url(), 2).unwrap().check_schema().await.unwrap();
}
