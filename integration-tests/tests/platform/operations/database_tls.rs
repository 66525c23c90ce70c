//! Each `sslmode`, beside libpq's own `psql` on the same URL.

use std::fs;
use std::process::Command;

use futures::future::join_all;
use qipan_db::Db;

use crate::harness::*;

on_the_stack!(every_sslmode_connects_exactly_when_and_how_libpq_does);

const IS_ENCRYPTED: &str = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

async fn by_libpq(url: &str) -> Option<bool> {
    let mut psql = Command::new(postgres_programs().join("psql"));
    psql.env_clear().args(["-X", "-A", "-t", "-c", IS_ENCRYPTED, url]);
    let answer = finish(psql, "").await;
    (answer.code == Some(0)).then(|| answer.stdout.trim() == "t")
}

async fn by_qipan(url: &str) -> Option<bool> {
    Db::postgres(url, 2).ok()?.read(IS_ENCRYPTED, &[]).one().await.ok()
}

async fn every_sslmode_connects_exactly_when_and_how_libpq_does() {
    let (mut postgres, authority, stranger) = (Postgres::start().await, Authority::generate(), Authority::generate());
    postgres.execute("CREATE ROLE either LOGIN; CREATE ROLE encrypted LOGIN; CREATE ROLE plain LOGIN").await;
    let (certificate, key) = authority.issue("localhost");
    postgres.write("server.crt", &fs::read_to_string(certificate).unwrap());
    postgres.write("server.key", &fs::read_to_string(key).unwrap());
    let rules = ["host all qipan,either", "hostssl all encrypted", "hostnossl all plain"];
    postgres.write("pg_hba.conf", &rules.map(|rule| format!("{rule} all trust\n")).concat());
    postgres.write("postgresql.auto.conf", "ssl = on");
    postgres.crash();
    postgres.launch().await;

    let (right, wrong) = (authority.file(), stranger.file());
    let mut outcomes = Vec::new();
    for mode in ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] {
        for (user, host) in
            [("either", "localhost"), ("either", "other.test"), ("encrypted", "localhost"), ("plain", "localhost")]
        {
            let compare = async |roots: Option<&String>| {
                let roots = roots.map(|file| format!("&sslrootcert={file}")).unwrap_or_default();
                let url = format!(
                    "postgres://{user}@{host}:{}/postgres?hostaddr=127.0.0.1&sslmode={mode}{roots}",
                    postgres.port()
                );
                let (ours, libpqs) = tokio::join!(by_qipan(&url), by_libpq(&url));
                // Here libpq gives up encryption, and Qipan keeps it.
                let is_stricter = mode == "prefer" && url.ends_with(&wrong) && user != "plain";
                assert_eq!(ours, if is_stricter { Some(true) } else { libpqs }, "{url}");
                ours
            };
            outcomes.extend(join_all([None, Some(&right), Some(&wrong)].map(compare)).await);
        }
    }
    assert!([None, Some(false), Some(true)].iter().all(|outcome| outcomes.contains(outcome)));
}
