//! The watchers that share one audience. Nothing here waits.

use std::sync::Arc;

use qipan_wire::pb::watch_game_response::Kind;
use tokio::sync::mpsc;

/// A watcher that is further behind than this is cut off, and starts again from a snapshot.
const BACKLOG: usize = 64;
/// So many watchers are served at once. The rest have an usher, who takes as many at a time.
const ROW: usize = 128;
/// More than the calls that the gateways let in at once. An usher who is further behind is cut off with all the rows.
const USHER_BACKLOG: usize = 20_000;

#[derive(Clone)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(crate) enum Item {
    /// Built once for the whole audience.
    Message(Arc<Kind>),
    /// Nothing more will happen at this table.
    Closed,
}

#[derive(Default)]
pub(crate) struct Crowd {
    front_row: Vec<mpsc::Sender<Item>>,
    usher: Option<mpsc::Sender<Errand>>,
}

/// One queue holds both, so that a watcher gets exactly the items that came after it.
enum Errand {
    Seat(mpsc::Sender<Item>),
    Show(Item),
}

impl Crowd {
    pub(crate) fn join(&mut self) -> mpsc::Receiver<Item> {
        let (watcher, items) = mpsc::channel(BACKLOG);
        if self.front_row.len() < ROW {
            self.front_row.push(watcher);
        } else {
            self.usher.get_or_insert_with(|| {
                let (usher, errands) = mpsc::channel(USHER_BACKLOG);
                tokio::spawn(run_errands(errands));
                usher
            });
            self.tell_usher(Errand::Seat(watcher));
        }
        items
    }

    pub(crate) fn show(&mut self, item: Item) {
        if self.usher.is_some() {
            self.tell_usher(Errand::Show(item.clone()));
        }
        show(&mut self.front_row, item);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.front_row.is_empty() && self.usher.is_none()
    }

    fn tell_usher(&mut self, errand: Errand) {
        self.usher = self.usher.take().filter(|usher| usher.try_send(errand).is_ok());
    }
}

/// The last watcher gets the item itself, and so needs no copy of its message.
fn show(row: &mut Vec<mpsc::Sender<Item>>, item: Item) {
    let mut copies = std::iter::repeat_n(item, row.len());
    row.retain(|watcher| copies.next().is_some_and(|copy| watcher.try_send(copy).is_ok()));
}

async fn run_errands(mut errands: mpsc::Receiver<Errand>) {
    let mut rows: Vec<Vec<_>> = Vec::new();
    while let Some(errand) = errands.recv().await {
        match errand {
            Errand::Seat(watcher) => match rows.iter_mut().find(|row| row.len() < ROW) {
                Some(row) => row.push(watcher),
                None => rows.push(vec![watcher]),
            },
            Errand::Show(item) => {
                for row in &mut rows {
                    // Meanwhile the last row's messages go out, and other games get their turn.
                    tokio::task::yield_now().await;
                    show(row, item.clone());
                }
                rows.retain(|row| !row.is_empty());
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
    async fn each_watcher_gets_in_order_exactly_what_came_after_it() {
        let (mut crowd, mut watchers) = (Crowd::default(), Vec::new());
        for number in 0..5 {
            watchers.extend((0..ROW - 1).map(|_| (number, crowd.join())));
            crowd.show(item(number));
        }
        drop(crowd);
        for (first, mut items) in watchers {
            for number in first..5 {
                assert_eq!(items.recv().await, Some(item(number)));
            }
            assert_eq!(items.recv().await, None);
        }
    }
}
