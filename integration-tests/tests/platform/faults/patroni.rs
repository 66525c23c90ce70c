//! Three Postgres servers under Patroni, with a synchronous standby, so that a failover loses no commit.

use std::cell::RefCell;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

use crate::harness::*;

const NODES: usize = 3;

pub struct Patroni {
    pub promotions_ms: RefCell<Vec<i64>>,
    nodes: Vec<Node>,
    etcd: Child,
    /// For clients, and for peers.
    etcd_ports: [Port; 2],
    folder: TempDir,
}

struct Node {
    agent: Child,
    api: Port,
    postgres: Port,
}

fn spawn(command: &mut Command, folder: &TempDir, name: &str) -> Child {
    let log = || File::options().create(true).append(true).open(folder.path().join(format!("{name}.log"))).unwrap();
    command.current_dir(folder).stdout(log()).stderr(log()).spawn().unwrap()
}

fn signal(name: &str, id: impl std::fmt::Display) {
    shell(&format!("kill -s {name} {id}"));
}

impl Patroni {
    pub async fn start() -> Self {
        let ((folder, user), etcd_ports) = (database_folder(), [Port::reserve(), Port::reserve()]);
        let [clients, peers] = etcd_ports.each_ref().map(|port| format!("http://127.0.0.1:{}", port.number));
        let mut etcd =
            Command::new(shell("PATH=$PATH:$tools/debian/usr/bin command -v etcd").expect("etcd: run scripts/test"));
        etcd.args([
            "--listen-client-urls",
            &clients,
            "--advertise-client-urls",
            &clients,
            "--listen-peer-urls",
            &peers,
        ]);
        etcd.args(["--initial-advertise-peer-urls", &peers, "--initial-cluster", &format!("default={peers}")]);
        let etcd = spawn(&mut etcd, &folder, "etcd");
        let mut patroni = Self { promotions_ms: RefCell::default(), nodes: Vec::new(), etcd, etcd_ports, folder };
        let etcd_address = ([127, 0, 0, 1], patroni.etcd_ports[0].number).into();
        eventually("etcd", async || http_get(etcd_address, "/health").await.filter(|(status, _)| *status == 200)).await;

        // A copy, since the database's user may not be able to read the checkout.
        let packages = patroni.folder.path().join("packages");
        shell(&format!("cp -R \"$tools/patroni\" {}", packages.display())).expect("Patroni: run scripts/test");
        for index in 0..NODES {
            let (name, api, postgres) = (format!("node{index}"), Port::reserve(), Port::reserve());
            let config = patroni.folder.path().join(format!("{name}.yml"));
            fs::write(&config, patroni.config(&name, &api, &postgres).to_string()).unwrap();
            let mut command = Command::new(shell("patroni_python").unwrap());
            command.args(["-S", "-m", "patroni"]).arg(config).env("PYTHONPATH", &packages);
            if let Some(user) = user {
                command.uid(user).gid(user);
            }
            patroni.nodes.push(Node { agent: spawn(&mut command, &patroni.folder, &name), api, postgres });
        }
        patroni.settled().await;
        patroni
    }

    fn config(&self, name: &str, api: &Port, postgres: &Port) -> Value {
        let [api, postgres, etcd] =
            [api, postgres, &self.etcd_ports[0]].map(|port| format!("127.0.0.1:{}", port.number));
        let parameters =
            json!({ "checkpoint_timeout": "30s", "wal_keep_size": "1GB", "wal_retrieve_retry_interval": "200ms" });
        json!({
            "scope": "qipan",
            "name": name,
            "restapi": { "listen": api, "connect_address": api },
            "etcd3": { "host": etcd },
            "watchdog": { "mode": "off" },
            "bootstrap": {
                "dcs": {
                    "ttl": 60, "loop_wait": 1, "retry_timeout": 20, "primary_start_timeout": 0,
                    "synchronous_mode": true, "synchronous_mode_strict": true,
                    "postgresql": { "use_pg_rewind": true, "use_slots": false, "parameters": parameters },
                },
                "initdb": [{ "encoding": "UTF8" }, "no-locale", "no-sync"],
            },
            "postgresql": {
                "listen": postgres,
                "connect_address": postgres,
                "data_dir": self.folder.path().join(name),
                "bin_dir": postgres_programs(),
                "pgpass": self.folder.path().join(format!("{name}.pgpass")),
                "authentication": { "superuser": { "username": "qipan" }, "replication": { "username": "replicator" } },
                "pg_hba": ["host all all 127.0.0.1/32 trust", "host replication all 127.0.0.1/32 trust"],
                "parameters": { "unix_socket_directories": "" },
                "basebackup": [{ "checkpoint": "fast" }, "no-sync"],
            },
        })
    }

    pub fn ports(&self) -> Vec<u16> {
        self.nodes.iter().map(|node| node.postgres.number).collect()
    }

    /// The role and the state of each node, as one node's agent knows them.
    async fn members(&self, asked: usize) -> Option<Vec<(String, String)>> {
        let (_, body) = http_get(([127, 0, 0, 1], self.nodes[asked].api.number).into(), "/cluster").await?;
        let cluster: Value = serde_json::from_str(&body).ok()?;
        let member = |index| {
            let member =
                cluster["members"].as_array()?.iter().find(|member| member["name"] == format!("node{index}"))?;
            Some((member["role"].as_str()?.to_owned(), member["state"].as_str()?.to_owned()))
        };
        (0..NODES).map(member).collect()
    }

    /// Waits until both standbys follow the primary. Returns the primary and the synchronous standby.
    pub async fn settled(&self) -> (usize, usize) {
        const FOLLOWERS: &str = "SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming'";
        eventually("Patroni to settle", async || {
            let members = self.members(0).await?;
            let with_role = |wanted: &str| members.iter().position(|(role, _)| role == wanted);
            let (primary, synchronous) = (with_role("leader")?, with_role("sync_standby")?);
            let mut connection = self.try_connect(primary).await?;
            let followers: i64 = sqlx::query_scalar(FOLLOWERS).fetch_one(&mut connection).await.ok()?;
            let streaming = members.iter().filter(|(_, state)| state == "streaming").count();
            (followers == 2 && streaming == 2).then_some((primary, synchronous))
        })
        .await
    }

    async fn try_connect(&self, node: usize) -> Option<PgConnection> {
        PgConnection::connect(&url_at(&[self.nodes[node].postgres.number])).await.ok()
    }

    pub async fn connect(&self) -> PgConnection {
        self.try_connect(self.settled().await.0).await.unwrap()
    }

    /// Returns once the node has committed something, which takes a synchronous standby too.
    async fn until_promoted(&self, node: usize) {
        const WRITE: &str = "CREATE TABLE promoted (); DROP TABLE promoted";
        eventually("a promotion", async || sqlx::raw_sql(WRITE).execute(&mut self.try_connect(node).await?).await.ok())
            .await;
        self.promotions_ms.borrow_mut().push(now_ms());
    }

    pub async fn switch_over(&self) {
        let (primary, standby) = self.settled().await;
        let url = format!("http://127.0.0.1:{}/switchover", self.nodes[primary].api.number);
        let request = json!({ "leader": format!("node{primary}"), "candidate": format!("node{standby}") });
        let (answer, ()) = tokio::join!(http("POST", &url, &[], request.to_string()), self.until_promoted(standby));
        // It answers 503 if it has not seen the outcome within two of its loops.
        assert!([200, 503].contains(&answer.status), "{answer:?}");
        self.settled().await;
    }

    fn crash(&self, node: usize) {
        let ids = fs::read_to_string(self.folder.path().join(format!("node{node}/postmaster.pid"))).unwrap_or_default();
        ids.lines().take(1).for_each(|id| signal("QUIT", id));
    }

    pub async fn crash_primary(&self) {
        let (primary, standby) = self.settled().await;
        self.crash(primary);
        self.until_promoted(standby).await;
    }

    /// Freezes the primary's agent and ends its lease, so that a standby is promoted while the old primary stays up. The
    /// old one is demoted only after `meanwhile`.
    pub async fn leave_old_primary_up(&self, meanwhile: impl Future<Output = ()>) {
        let (primary, standby) = self.settled().await;
        signal("STOP", self.nodes[primary].agent.id());
        let url = format!("http://127.0.0.1:{}/v3/kv/deleterange", self.etcd_ports[0].number);
        let deleted =
            http("POST", &url, &[], json!({ "key": STANDARD.encode("/service/qipan/leader") }).to_string()).await;
        assert_eq!(deleted.json()["deleted"], "1");
        self.until_promoted(standby).await;
        meanwhile.await;
        let mut old = self.try_connect(primary).await.unwrap();
        assert!(!sqlx::query_scalar::<_, bool>("SELECT pg_is_in_recovery()").fetch_one(&mut old).await.unwrap());
        signal("CONT", self.nodes[primary].agent.id());
        self.settled().await;
    }
}

impl Drop for Patroni {
    fn drop(&mut self) {
        for child in self.nodes.iter_mut().map(|node| &mut node.agent).chain([&mut self.etcd]) {
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        for node in 0..self.nodes.len() {
            self.crash(node);
            if std::thread::panicking() {
                let log =
                    shell(&format!("grep -v 'no action' {}/node{node}.log | tail -n 30", self.folder.path().display()));
                eprintln!("--- Patroni's node{node} ---\n{}", log.unwrap_or_default());
            }
        }
    }
}
