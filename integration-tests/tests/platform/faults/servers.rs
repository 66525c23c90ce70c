//! A Postgres and a NATS cluster that belong to one test, which may crash them.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use futures::future::join_all;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::net::TcpSocket;

use crate::harness::{Process, eventually, finish};

/// What a line of shell prints, with the functions of `scripts/lib/servers.sh` at hand.
pub fn shell(line: &str) -> Option<String> {
    let mut bash = Command::new("bash");
    bash.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let output = bash.args(["-c", &format!("source scripts/lib/servers.sh && {line}")]).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
}

/// A port for a server that cannot pick its own. Linux lets the server bind beside the reservation.
struct Port {
    number: u16,
    _reservation: TcpSocket,
}

impl Port {
    fn reserve() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self { number: socket.local_addr().unwrap().port(), _reservation: socket }
    }
}

/// With `fsync` and `synchronous_commit` on, as they are by default.
pub struct Postgres {
    programs: PathBuf,
    /// To run as, since Postgres refuses root.
    user: Option<u32>,
    port: Port,
    server: Option<Child>,
    folder: TempDir,
}

impl Postgres {
    pub async fn start() -> Self {
        let initdb = PathBuf::from(shell("find_initdb").expect("initdb is not installed: run scripts/test"));
        let folder = TempDir::new().unwrap();
        let is_root = fs::metadata(&folder).unwrap().uid() == 0;
        let user = is_root.then(|| shell("{ id -u postgres || id -u nobody; }").unwrap().parse().unwrap());
        chown(&folder, user, None).unwrap();
        let programs = initdb.parent().unwrap().to_owned();
        let mut postgres = Self { programs, user, port: Port::reserve(), server: None, folder };
        let mut initdb = postgres.command("initdb");
        initdb.args(["-U", "qipan", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]);
        finish(initdb, "").await.success();
        postgres.launch().await;
        postgres
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(&self.folder).args(["-D", "data"]);
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub async fn launch(&mut self) {
        let path = self.folder.path().join("log");
        let log = || File::options().create(true).append(true).open(&path).unwrap();
        let mut command = self.command("postgres");
        command.args(["-h", "127.0.0.1", "-k", "", "-p", &self.port().to_string()]);
        // Frequent checkpoints keep recovery short.
        command.args(["-c", "max_connections=200", "-c", "checkpoint_timeout=30s"]);
        let url = url_at(self.port());
        let server = self.server.insert(command.stdout(log()).stderr(log()).spawn().unwrap());
        eventually("Postgres to take connections", async || {
            assert_eq!(server.try_wait().unwrap(), None, "Postgres ended: {}", fs::read_to_string(&path).unwrap());
            PgConnection::connect(&url).await.ok()
        })
        .await;
    }

    /// On SIGQUIT every process of Postgres exits where it stands, and writes nothing more.
    pub fn crash(&mut self) {
        if let Some(mut server) = self.server.take() {
            shell(&format!("kill -s QUIT {}", server.id()));
            server.wait().unwrap();
        }
    }

    pub fn port(&self) -> u16 {
        self.port.number
    }

    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(&url_at(self.port())).await.unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

pub fn url_at(port: u16) -> String {
    format!("postgres://qipan@127.0.0.1:{port}/postgres?sslmode=disable")
}

pub struct NatsCluster {
    pub nodes: Vec<Process>,
    storage: TempDir,
    _routes: Vec<Port>,
}

impl NatsCluster {
    pub async fn start(size: usize) -> Self {
        let program = std::env::var("QIPAN_TEST_NATS_SERVER").expect("QIPAN_TEST_NATS_SERVER: run scripts/test");
        let (storage, ports) = (TempDir::new().unwrap(), (0..size).map(|_| Port::reserve()).collect::<Vec<_>>());
        let routes: Vec<_> = ports.iter().map(|port| format!("nats://127.0.0.1:{}", port.number)).collect();
        let nodes = (0..size).map(|node| {
            let (program, routes, folder) = (program.clone(), routes.clone(), storage.path().join(node.to_string()));
            Process::start_any("nats", "Listening for client connections on ", move |address| {
                let port = if address.port() == 0 { -1 } else { address.port().into() };
                let mut command = Command::new(&program);
                command.args(["-a", "127.0.0.1", "-p", &port.to_string(), "-js", "-sd"]).arg(&folder);
                if size > 1 {
                    command.args(["-n", &format!("node{node}"), "--cluster_name", "faults"]);
                    command.args(["--cluster", &routes[node], "--routes", &routes.join(",")]);
                }
                command
            })
        });
        Self { nodes: join_all(nodes).await, storage, _routes: ports }
    }

    pub fn urls(&self) -> String {
        self.nodes.iter().map(|node| format!("nats://{}", node.address())).collect::<Vec<_>>().join(",")
    }

    /// Kill every node first.
    pub fn wipe(&self) {
        fs::read_dir(&self.storage).unwrap().for_each(|node| fs::remove_dir_all(node.unwrap().path()).unwrap());
    }
}
