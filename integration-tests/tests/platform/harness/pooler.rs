//! PgBouncer in transaction mode, with its other settings as they come.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::postgres::database_folder;
use super::{Port, Process, shell};

pub struct PgBouncer {
    _process: Process,
    port: Port,
    _folder: TempDir,
}

impl PgBouncer {
    /// It passes everybody on as the superuser.
    pub async fn start(server_port: u16) -> Self {
        let ((folder, user), port) = (database_folder(), Port::reserve());
        let config = folder.path().join("pgbouncer.ini");
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={server_port} user=qipan\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
            listen_port = {}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\n\
            max_prepared_statements = 200\nserver_login_retry = 0.2\n\
            # So that a client's next transaction runs on another connection, as it does under load.\n\
            server_round_robin = 1\nlog_connections = 0\nlog_disconnections = 0\n",
            port.number
        );
        fs::write(&config, settings).unwrap();
        let program = shell("find_pgbouncer").expect("PgBouncer is not installed: run scripts/test");
        let user = user.map(|id| shell(&format!("id -un {id}")).unwrap());
        let process = Process::start_any("pgbouncer", "listening on ", move |_| {
            let mut words = program.split(' ');
            let mut command = Command::new(words.next().unwrap());
            command.args(words).args(user.iter().flat_map(|user| ["--user", user])).arg(&config);
            command
        });
        Self { _process: process.await, port, _folder: folder }
    }

    pub fn port(&self) -> u16 {
        self.port.number
    }
}
