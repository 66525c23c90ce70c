//! Sends each item to all the watchers of one audience, without ever blocking the sender.

use std::sync::Arc;

use qipan_wire::pb::watch_game_response::Kind;
use tokio::sync::mpsc;

/// A watcher that is further behind than this is dropped, and starts again from a snapshot.
const BACKLOG: usize = 64;
/// The sender serves this many watchers itself. A background task serves the rest, in batches of this size.
const BATCH: usize = 128;
/// If the background task falls further behind, all its watchers are dropped. This is more than the calls that the
/// gateways admit at once, so a burst of new watchers fits.
const OVERFLOW_BACKLOG: usize = 20_000;

#[derive(Clone)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) enum Item {
    /// Built once for the whole audience.
    Message(Arc<Kind>),
    /// Nothing more will happen at this table.
    Closed,
}

#[derive(Default)]
pub(crate) struct Fanout {
    direct: Vec<mpsc::Sender<Item>>,
    overflow: Option<mpsc::Sender<Command>>,
}

/// Both go through one queue, so that a watcher gets exactly the items that were sent after it subscribed.
enum Command {
    Subscribe(mpsc::Sender<Item>),
    Send(Item),
}

impl Fanout {
    pub(crate) fn subscribe(&mut self) -> mpsc::Receiver<Item> {
        let (watcher, items) = mpsc::channel(BACKLOG);
        if self.direct.len() < BATCH {
            self.direct.push(watcher);
        } else {
            self.overflow.get_or_insert_with(|| {
                let (overflow, commands) = mpsc::channel(OVERFLOW_BACKLOG);
                tokio::spawn(run_overflow(commands));
                overflow
            });
            self.send_to_overflow(Command::Subscribe(watcher));
        }
        items
    }

    pub(crate) fn send(&mut self, item: Item) {
        if self.overflow.is_some() {
            self.send_to_overflow(Command::Send(item.clone()));
        }
        send_to_all(&mut self.direct, item);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.direct.is_empty() && self.overflow.is_none()
    }

    fn send_to_overflow(&mut self, command: Command) {
        self.overflow = self.overflow.take().filter(|overflow| overflow.try_send(command).is_ok());
    }
}

/// The last watcher gets the item itself, and so needs no copy of its message.
fn send_to_all(batch: &mut Vec<mpsc::Sender<Item>>, item: Item) {
    let mut copies = std::iter::repeat_n(item, batch.len());
    batch.retain(|watcher| copies.next().is_some_and(|copy| watcher.try_send(copy).is_ok()));
}

async fn run_overflow(mut commands: mpsc::Receiver<Command>) {
    let mut batches: Vec<Vec<_>> = Vec::new();
    while let Some(command) = commands.recv().await {
        match command {
            Command::Subscribe(watcher) => match batches.iter_mut().find(|batch| batch.len() < BATCH) {
                Some(batch) => batch.push(watcher),
                None => batches.push(vec![watcher]),
            },
            Command::Send(item) => {
                for batch in &mut batches {
                    // Lets the previous batch's messages go out, and other games be served.
                    tokio::task::yield_now().await;
                    send_to_all(batch, item.clone());
                }
                batches.retain(|batch| !batch.is_empty());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use qipan_wire::pb::Heartbeat;

    use super::*;

    fn item(number: usize) -> Item {
        Item::Message(Arc::new(Kind::Heartbeat(Heartbeat { server_time_ms: number as i64 })))
    }

    #[tokio::test]
    async fn each_watcher_gets_in_order_exactly_what_was_sent_after_it_subscribed() {
        let (mut fanout, mut watchers) = (Fanout::default(), Vec::new());
        for number in 0..5 {
            watchers.extend((0..BATCH - 1).map(|_| (number, fanout.subscribe())));
            fanout.send(item(number));
        }
        drop(fanout);
        for (first, mut items) in watchers {
            for number in first..5 {
                assert_eq!(items.recv().await, Some(item(number)));
            }
            assert_eq!(items.recv().await, None);
        }
    }
}
