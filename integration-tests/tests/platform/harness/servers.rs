//! A database and a NATS server of one test's own.

use std::process::Command;

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection};
use tempfile::TempDir;

use super::{Process, finish, qipan, runtime};

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run scripts/test"))
}

/// A Postgres database, which is dropped with this, and its roles too.
pub struct Database {
    name: String,
}

impl Database {
    /// Only names it: it does not exist until [`Database::create`].
    pub fn unmade() -> Self {
        Self { name: format!("qipan_test_{}", uuid::Uuid::new_v4().simple()) }
    }

    pub async fn migrated() -> Self {
        let database = Self::unmade();
        database.create().await;
        database.migrate().await;
        database
    }

    pub async fn create(&self) {
        administer(format!("CREATE DATABASE {}", self.name)).await.unwrap();
    }

    pub async fn migrate(&self) {
        finish(qipan(&["migrate", "--database-url", &self.url(), "--role-prefix", &self.name]), "").await.success();
    }

    /// Drops it and makes it again.
    pub async fn empty(&self) {
        administer(format!("DROP DATABASE {} WITH (FORCE)", self.name)).await.unwrap();
        self.create().await;
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The role of a service, or another of this database's own.
    pub fn role(&self, name: &str) -> String {
        format!("{}_{name}", self.name)
    }

    pub fn url(&self) -> String {
        let server: sqlx::postgres::PgConnectOptions = setting("QIPAN_TEST_POSTGRES_URL").parse().unwrap();
        server.database(&self.name).to_url_lossy().into()
    }

    /// As the superuser.
    pub async fn connect(&self) -> PgConnection {
        PgConnection::connect(&self.url()).await.unwrap()
    }
}

pub const ROLES: [&str; 6] = ["analyst", "archive", "clocks", "matchmaking", "projection", "rules"];

impl Drop for Database {
    fn drop(&mut self) {
        let statement = format!("DROP DATABASE IF EXISTS {} WITH (FORCE)", self.name);
        let roles = ROLES.map(|name| self.role(name)).join(", ");
        let roles = format!("DROP ROLE IF EXISTS {roles}, {}", self.role("owner"));
        let drop_all = async { administer(statement).await.and(administer(roles).await) };
        // On a thread of its own, since the test's runtime cannot be entered again from inside.
        if let Ok(Err(error)) = std::thread::spawn(|| runtime().block_on(drop_all)).join() {
            eprintln!("{} could not be dropped: {error}", self.name);
        }
    }
}

async fn administer(statement: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(&setting("QIPAN_TEST_POSTGRES_URL")).await?;
    sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await?;
    connection.close().await
}

/// A `nats-server` with JetStream. After [`Process::kill`], start it again with [`Process::launch`].
pub struct Nats {
    pub process: Process,
    storage: TempDir,
}

impl Nats {
    pub async fn start() -> Self {
        let (program, storage) = (setting("QIPAN_TEST_NATS_SERVER"), TempDir::new().unwrap());
        let folder = storage.path().join("nats");
        let process = Process::start_any("nats", "Listening for client connections on ", move |address| {
            // To nats-server, 0 means its usual port.
            let port = if address.port() == 0 { -1 } else { address.port().into() };
            let mut command = Command::new(&program);
            command.args(["-a", "127.0.0.1", "-p", &port.to_string(), "-js", "-sd"]).arg(&folder);
            command
        });
        Self { process: process.await, storage }
    }

    pub fn url(&self) -> String {
        format!("nats://{}", self.process.address())
    }

    /// Deletes all that it has stored. Kill it first.
    pub fn wipe(&self) {
        std::fs::remove_dir_all(self.storage.path().join("nats")).unwrap();
    }
}
