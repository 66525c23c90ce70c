//! Child processes: servers that can be killed and started again, and commands that run to their end.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

use super::eventually;

const LINES_SHOWN: usize = 60;

/// `qipan ARGS`, with nothing of this process's environment.
pub fn qipan(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_qipan-under-test"));
    command.args(args).env_clear().env("QIPAN_THREADS", "1");
    // Where a coverage run collects its counts.
    command.envs(std::env::var_os("LLVM_PROFILE_FILE").map(|pattern| ("LLVM_PROFILE_FILE", pattern)));
    command
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}

/// Runs a command to its end, with `input` as its standard input.
pub async fn finish(command: Command, input: &str) -> Finished {
    let stdin = NamedTempFile::new().unwrap();
    fs::write(&stdin, input).unwrap();
    let mut command = tokio::process::Command::from(command);
    let output = command.stdin(stdin.reopen().unwrap()).kill_on_drop(true).output().await.unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code(), stdout, stderr }
}

/// The status and the body, or `None` if nothing answers.
pub async fn http_get(address: SocketAddr, path: &str) -> Option<(u16, String)> {
    let (mut stream, mut response) = (TcpStream::connect(address).await.ok()?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.ok()?;
    stream.read_to_string(&mut response).await.ok()?;
    let (head, body) = response.split_once("\r\n\r\n")?;
    Some((head.split(' ').nth(1)?.parse().ok()?, body.to_owned()))
}

/// A server on loopback, which keeps its address through restarts. It is killed when dropped.
pub struct Process {
    name: String,
    command: Box<dyn Fn(SocketAddr) -> Command>,
    /// Added to those of `command`.
    variables: Vec<(String, String)>,
    /// What it prints just before its address.
    announcement: &'static str,
    address: SocketAddr,
    child: Option<Child>,
    log: NamedTempFile,
    /// Where the present run's part of the log begins.
    log_start: usize,
    /// Bound but not listening: connections are refused, and no other test is handed the port.
    reservation: Option<TcpSocket>,
}

impl Process {
    /// Starts `qipan serve` or `qipan service NAME` on a free port. It listens, but need not be ready.
    pub async fn start(name: &str, command: impl Fn() -> Command + 'static) -> Self {
        let listening = move |address: SocketAddr| {
            let mut command = command();
            command.args(["--listen", &address.to_string()]);
            command
        };
        Self::start_any(name, "listening on http://", listening).await
    }

    /// `command` is given the address to listen on, whose port is 0 the first time.
    pub async fn start_any(
        name: &str,
        announcement: &'static str,
        command: impl Fn(SocketAddr) -> Command + 'static,
    ) -> Self {
        let mut process = Self {
            name: name.to_owned(),
            command: Box::new(command),
            variables: Vec::new(),
            announcement,
            address: ([127, 0, 0, 1], 0).into(),
            child: None,
            log: NamedTempFile::new().unwrap(),
            log_start: 0,
            reservation: None,
        };
        process.launch().await;
        process
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().expect("the process is running").id()
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// All that it has printed, through restarts.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    pub async fn ready(&self) {
        let is_ready = async || http_get(self.address, "/readyz").await.filter(|(status, _)| *status == 200);
        eventually(&format!("{} to be ready", self.name), is_ready).await;
    }

    /// From its next launch on.
    pub fn set_env(&mut self, variables: &[(&str, &str)]) {
        self.variables.extend(variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        let mut child = self.child.take().expect("the process is running");
        child.kill().unwrap();
        child.wait().unwrap();
        self.reserve_port();
    }

    /// Sends SIGTERM, and waits for the exit.
    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        let child = self.child.as_mut().unwrap();
        let status = eventually(&format!("{} to exit", self.name), async || child.try_wait().unwrap()).await;
        self.child = None;
        self.reserve_port();
        status
    }

    /// Such as `STOP` or `CONT`.
    pub fn signal(&self, name: &str) {
        let id = self.id();
        assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {id}")]).status().unwrap().success());
    }

    /// Starts it again after [`Process::kill`] or [`Process::terminate`], and waits until it is ready.
    pub async fn restart(&mut self) {
        self.launch().await;
        self.ready().await;
    }

    /// As [`Process::restart`], but waits only until it listens.
    pub async fn launch(&mut self) {
        assert!(self.child.is_none(), "{} is still running", self.name);
        self.log_start = self.log().len();
        let log = || File::options().append(true).open(&self.log).unwrap();
        let child = (self.command)(self.address)
            .envs(self.variables.clone())
            .stdin(Stdio::null())
            .stdout(log())
            .stderr(log())
            .spawn();
        self.child = Some(child.unwrap_or_else(|error| panic!("{} cannot be run: {error}", self.name)));
        self.address = eventually(&format!("{} to listen", self.name), async || {
            assert_eq!(self.child.as_mut()?.try_wait().unwrap(), None, "{} ended at once", self.name);
            self.log()[self.log_start..].split_once(self.announcement)?.1.split_once('\n')?.0.parse().ok()
        })
        .await;
    }

    fn reserve_port(&mut self) {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        // Only Linux lets the next server bind beside the reservation.
        if cfg!(target_os = "linux") && self.reservation.is_none() {
            self.reservation = socket.bind(self.address).ok().map(|()| socket);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.child.as_mut().map(|child| child.kill().and_then(|()| child.wait())) {
            eprintln!("{} could not be killed: {error}", self.name);
        }
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            let shown = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
            eprintln!("--- {} at {} ---\n{shown}", self.name, self.address);
        }
    }
}
