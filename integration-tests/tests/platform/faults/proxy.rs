//! A TCP proxy before Postgres, which can break a connection at the worst moment.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use parking_lot::Mutex;

use crate::harness::eventually;

/// The head of an array of UUIDs. An append sends one and gets one back, after it has committed.
const UUID_ARRAY: &[u8] = b"\0\0\0\x01\0\0\0\0\0\0\x0b\x86";
const COMMITTED: &[u8] = b"C\0\0\0\x0bCOMMIT\0";
const BEGIN: &[u8] = b"Q\0\0\0\x0aBEGIN\0";
const BEGUN: &[u8] = b"C\0\0\0\x0aBEGIN\0Z\0\0\0\x05T";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProxyFault {
    /// Cuts the connection in place of the reply to an append.
    AfterAppend,
    /// The same for a transaction, such as a settlement or a match.
    AfterTransaction,
    /// Slips a `BEGIN` in before an append and never commits, so that the platform acknowledges too early.
    UncommittedAppend,
}

pub struct Proxy(Arc<Shared>);

struct Shared {
    ports: Vec<u16>,
    fault: Mutex<Option<ProxyFault>>,
    /// Only connections of the current generation carry anything.
    generation: AtomicUsize,
    is_closed: AtomicBool,
}

struct Link {
    shared: Arc<Shared>,
    client: TcpStream,
    server: TcpStream,
    generation: usize,
    is_uncommitted: AtomicBool,
}

impl Proxy {
    /// It has a port of its own for each server.
    pub fn start(server_ports: &[u16]) -> Self {
        let listeners: Vec<_> = server_ports.iter().map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
        let ports = listeners.iter().map(|listener| listener.local_addr().unwrap().port()).collect();
        let shared = Arc::new(Shared { ports, fault: Mutex::new(None), generation: 0.into(), is_closed: false.into() });
        for (listener, &server_port) in listeners.into_iter().zip(server_ports) {
            let shared = Arc::clone(&shared);
            thread::spawn(move || accept(&listener, server_port, &shared));
        }
        Self(shared)
    }

    pub fn ports(&self) -> &[u16] {
        &self.0.ports
    }

    /// Returns once a connection has met the fault.
    pub async fn inject(&self, fault: ProxyFault) {
        *self.0.fault.lock() = Some(fault);
        eventually(&format!("{fault:?}"), async || self.0.fault.lock().is_none().then_some(())).await;
    }

    /// The connections that are open go silent for good, as when the server's machine is replaced. New ones work.
    pub fn silence(&self) {
        self.0.generation.fetch_add(1, SeqCst);
    }
}

fn accept(listener: &TcpListener, server_port: u16, shared: &Arc<Shared>) {
    for client in listener.incoming().flatten().take_while(|_| !shared.is_closed.load(SeqCst)) {
        let Ok(server) = TcpStream::connect(("127.0.0.1", server_port)) else { continue };
        let (shared, generation) = (Arc::clone(shared), shared.generation.load(SeqCst));
        let link = Arc::new(Link { shared, client, server, generation, is_uncommitted: false.into() });
        for direction in [Link::pass_requests, Link::pass_replies] {
            let link = Arc::clone(&link);
            thread::spawn(move || link.run(direction));
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.0.is_closed.store(true, SeqCst);
        for port in self.ports() {
            // Wakes the listener.
            TcpStream::connect(("127.0.0.1", *port)).ok();
        }
    }
}

impl Link {
    fn run(&self, direction: fn(&Self) -> io::Result<()>) {
        // Whatever ends one direction ends the connection.
        self.client.set_nodelay(true).and(self.server.set_nodelay(true)).and_then(|()| direction(self)).ok();
        self.server.shutdown(Shutdown::Both).ok();
        if !self.is_silent() {
            self.client.shutdown(Shutdown::Both).ok();
        }
    }

    fn is_silent(&self) -> bool {
        self.generation != self.shared.generation.load(SeqCst)
    }

    fn triggers(&self, fault: ProxyFault, bytes: &[u8], pattern: &[u8]) -> bool {
        self.shared.fault.lock().take_if(|set| *set == fault && contains(bytes, pattern)).is_some()
    }

    fn pass_requests(&self) -> io::Result<()> {
        self.pass(&self.client, |bytes| {
            if bytes[0] == b'B' && self.triggers(ProxyFault::UncommittedAppend, bytes, UUID_ARRAY) {
                self.is_uncommitted.store(true, SeqCst);
                (&self.server).write_all(BEGIN)?;
            }
            (&self.server).write_all(bytes)
        })
    }

    fn pass_replies(&self) -> io::Result<()> {
        let cut = || Err(io::ErrorKind::ConnectionAborted.into());
        self.pass(&self.server, |bytes| {
            if self.is_uncommitted.load(SeqCst) {
                (&self.client).write_all(bytes.strip_prefix(BEGUN).unwrap_or(bytes))?;
                if contains(bytes, UUID_ARRAY) { cut() } else { Ok(()) }
            } else if self.triggers(ProxyFault::AfterAppend, bytes, UUID_ARRAY)
                || self.triggers(ProxyFault::AfterTransaction, bytes, COMMITTED)
            {
                cut()
            } else {
                (&self.client).write_all(bytes)
            }
        })
    }

    fn pass(&self, mut from: &TcpStream, to: impl Fn(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match from.read(&mut buffer)? {
                0 => return Ok(()),
                _ if self.is_silent() => {}
                length => to(&buffer[..length])?,
            }
        }
    }
}

fn contains(bytes: &[u8], pattern: &[u8]) -> bool {
    bytes.windows(pattern.len()).any(|window| window == pattern)
}
