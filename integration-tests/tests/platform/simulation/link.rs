//! One process's connection to a server, the store or the bus, with the ways in which a call over it fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::world::World;

#[derive(Default)]
pub struct Server<State> {
    pub state: Mutex<State>,
    pub is_down: AtomicBool,
}

pub struct Link<State> {
    pub world: Arc<World>,
    pub server: Arc<Server<State>>,
    /// Cancelled when the calling process is killed.
    pub killed: CancellationToken,
}

/// The caller cannot tell whether its call took effect, or still will.
#[derive(Debug)]
pub struct OutcomeUnknown;

impl<State> Clone for Link<State> {
    fn clone(&self) -> Self {
        Self { world: Arc::clone(&self.world), server: Arc::clone(&self.server), killed: self.killed.clone() }
    }
}

impl<State: Send + 'static> Link<State> {
    /// Runs `call` on the server, as one transaction.
    pub async fn call<T>(&self, call: impl FnOnce(&mut State) -> T + Send + 'static) -> Result<T, OutcomeUnknown> {
        let world = &self.world;
        self.unless_killed().await;
        world.travel().await;
        let reply = if world.one_in(world.noise.failed) {
            match world.rng().u8(..3) {
                0 => {}
                1 => drop(self.server.run(call)),
                _ => {
                    let (server, delay) = (Arc::clone(&self.server), world.millis(1..1500));
                    tokio::spawn(async move {
                        sleep(delay).await;
                        server.run(call);
                    });
                }
            }
            None
        } else {
            self.server.run(call)
        };
        world.travel().await;
        if reply.is_none() {
            sleep(world.millis(1..50)).await;
        }
        self.unless_killed().await;
        reply.ok_or(OutcomeUnknown)
    }

    async fn unless_killed(&self) {
        if self.killed.is_cancelled() {
            std::future::pending().await
        }
    }
}

impl<State> Server<State> {
    fn run<T>(&self, call: impl FnOnce(&mut State) -> T) -> Option<T> {
        (!self.is_down.load(Ordering::Relaxed)).then(|| call(&mut self.state.lock()))
    }
}
