//! A Postgres server that belongs to one test, which may crash, copy or promote it.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::net::TcpSocket;

use super::{eventually, finish};

/// What a line of shell prints, with the functions of `scripts/lib/servers.sh` at hand.
pub fn shell(line: &str) -> Option<String> {
    let mut bash = Command::new("bash");
    bash.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let output = bash.args(["-c", &format!("source scripts/lib/servers.sh && {line}")]).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
}

/// A port for a server that cannot pick its own. Linux lets the server bind beside the reservation.
pub struct Port {
    pub number: u16,
    _reservation: TcpSocket,
}

impl Port {
    pub fn reserve() -> Self {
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

/// A temporary folder, and the user who owns it if this process is root.
pub fn database_folder() -> (TempDir, Option<u32>) {
    let folder = TempDir::new().unwrap();
    let is_root = fs::metadata(&folder).unwrap().uid() == 0;
    let user = is_root.then(|| shell("{ id -u postgres || id -u nobody; }").unwrap().parse().unwrap());
    chown(&folder, user, None).unwrap();
    (folder, user)
}

pub fn postgres_programs() -> PathBuf {
    let initdb = fs::canonicalize(shell("find_initdb").expect("initdb is not installed: run scripts/test")).unwrap();
    initdb.parent().unwrap().to_owned()
}

impl Postgres {
    fn unmade() -> Self {
        let (folder, user) = database_folder();
        Self { programs: postgres_programs(), user, port: Port::reserve(), server: None, folder }
    }

    pub async fn start() -> Self {
        let mut postgres = Self::unmade();
        let mut initdb = postgres.command("initdb");
        initdb.args(["-U", "qipan", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]);
        finish(initdb, "").await.success();
        postgres.launch().await;
        postgres
    }

    /// An asynchronous standby of this server.
    pub async fn start_standby(&self) -> Self {
        let mut standby = Self::unmade();
        let mut copy = standby.command("pg_basebackup");
        copy.args(["-d", &self.url(), "--write-recovery-conf", "--checkpoint=fast", "--no-sync"]);
        finish(copy, "").await.success();
        standby.launch().await;
        standby
    }

    /// Writes a file in the data folder that only the server can read. It takes effect at the next launch.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join("data").join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&path, self.user, None).unwrap();
    }

    /// As the superuser.
    pub async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connect().await).await.unwrap();
    }

    pub async fn number(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connect().await).await.unwrap()
    }

    pub fn url(&self) -> String {
        url_at(&[self.port()])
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
        let url = self.url();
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
        PgConnection::connect(&self.url()).await.unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

pub fn url_at(ports: &[u16]) -> String {
    let hosts: Vec<_> = ports.iter().map(|port| format!("127.0.0.1:{port}")).collect();
    format!("postgres://qipan@{}/postgres?sslmode=disable", hosts.join(","))
}
