//! The messages of one watch that its client has not read yet.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::task::{Poll, Waker};

use bytes::Bytes;
use parking_lot::Mutex;
use qipan_server::Share;
use qipan_wire::ApiError;
use qipan_wire::internal::Cursor;
use tokio::sync::Notify;
use tonic::Status;

/// A client that is further behind than this misses the rest, and gets a snapshot once it has caught up.
const BACKLOG: usize = 64;

/// Why a watch must be opened again. Where two apply, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interruption {
    /// The client cannot go on from what it holds.
    Outdated,
    /// Its replica has failed, or no longer serves its partition.
    Moved,
}

#[derive(Clone)]
pub(super) enum Event {
    Message(Bytes, Option<Cursor>),
    Closed,
    Interrupted(Interruption),
}

#[derive(Default)]
pub(crate) struct Inbox {
    state: Mutex<State>,
    interrupted: Notify,
}

#[derive(Default)]
struct State {
    messages: VecDeque<Bytes>,
    /// How many of them a watch opened with. They do not count against the backlog.
    backfill: usize,
    /// Pays for those, until the client asks for what follows them.
    backfill_share: Option<Box<Share>>,
    /// The entry that the messages bring the client to. It is the default if only a snapshot will do.
    cursor: Cursor,
    /// Messages are being dropped.
    is_behind: bool,
    interruption: Option<Interruption>,
    end: Option<Result<(), Status>>,
    reader: Option<Waker>,
}

impl Inbox {
    /// `None` once the watch has ended well.
    pub(crate) fn next(&self) -> impl Future<Output = Result<Option<Bytes>, Status>> {
        poll_fn(|context| {
            let mut state = self.state.lock();
            if state.backfill == 0 {
                state.backfill_share = None;
            }
            if let Some(message) = state.messages.pop_front() {
                state.backfill = state.backfill.saturating_sub(1);
                if state.messages.is_empty() {
                    state.messages.shrink_to(4);
                    if state.is_behind {
                        self.interrupt(&mut state, Interruption::Outdated);
                    }
                }
                return Poll::Ready(Ok(Some(message)));
            }
            if let Some(end) = &state.end {
                return Poll::Ready(end.clone().map(|()| None));
            }
            state.reader = Some(context.waker().clone());
            Poll::Pending
        })
    }

    /// Waits until the watch must be opened again.
    pub(crate) async fn interruption(&self) -> Interruption {
        loop {
            if let Some(interruption) = self.state.lock().interruption {
                return interruption;
            }
            self.interrupted.notified().await;
        }
    }

    /// Has `take` pay for the bytes of the unread messages that the watch opened with. A refusal ends the watch.
    pub(crate) fn charge(&self, take: impl FnOnce(usize) -> Result<Option<Share>, ApiError>) -> Result<(), Status> {
        let mut state = self.state.lock();
        if state.backfill > 0 {
            state.backfill_share = None;
            match take(state.messages.iter().take(state.backfill).map(Bytes::len).sum()).map_err(Status::from) {
                Ok(share) => state.backfill_share = share.map(Box::new),
                Err(status) => {
                    drop(state);
                    self.fail(status.clone());
                    return Err(status);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.state.lock().is_behind
    }

    /// Call once the old call has been dropped. Returns where the new one is to start, or `None` if the watch has ended.
    pub(crate) fn prepare_to_resume(&self) -> Option<Cursor> {
        let mut state = self.state.lock();
        state.interruption = None;
        state.end.is_none().then_some(state.cursor)
    }

    /// Ends the watch at once. What the client has not read is dropped.
    pub(crate) fn fail(&self, status: Status) {
        let mut state = self.state.lock();
        if state.end.is_none() {
            (state.messages, state.end) = (VecDeque::new(), Some(Err(status)));
            state.backfill = 0;
            state.reader.take().inspect(|reader| reader.wake_by_ref());
        }
    }

    pub(super) fn open(&self, messages: Vec<Vec<u8>>, cursor: Option<Cursor>) {
        let mut state = self.state.lock();
        // Or a client that never reads would have more kept for it with each resumption.
        let has_room = state.messages.is_empty() || !state.is_behind && state.backfill == 0;
        if state.end.is_some() {
            return;
        }
        if !has_room {
            (state.is_behind, state.cursor) = (true, Cursor::default());
            return;
        }
        (state.is_behind, state.cursor) = (false, cursor.unwrap_or_default());
        state.backfill = if messages.is_empty() { 0 } else { state.messages.len() + messages.len() };
        state.messages.extend(messages.into_iter().map(Bytes::from));
        state.reader.take().inspect(|reader| reader.wake_by_ref());
    }

    /// Returns the reader, if it is to be woken.
    pub(super) fn receive(&self, event: Event) -> Option<Waker> {
        let mut state = self.state.lock();
        match event {
            _ if state.end.is_some() => return None,
            Event::Interrupted(why) => {
                if why == Interruption::Outdated {
                    state.cursor = Cursor::default();
                }
                self.interrupt(&mut state, why);
                return None;
            }
            _ if state.is_behind => return None,
            Event::Closed => state.end = Some(Ok(())),
            Event::Message(..) if state.messages.len() >= state.backfill + BACKLOG => {
                (state.is_behind, state.cursor) = (true, Cursor::default());
            }
            Event::Message(message, cursor) => {
                state.messages.push_back(message);
                state.cursor = cursor.unwrap_or(state.cursor);
            }
        }
        state.reader.take()
    }

    fn interrupt(&self, state: &mut State, why: Interruption) {
        state.interruption = state.interruption.max(Some(why));
        self.interrupted.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn update(inbox: &Inbox, seq: u32) {
        inbox.receive(Event::Message(Bytes::new(), Some(Cursor { seq, time_ms: 0 })));
    }

    fn read_all(inbox: &Inbox) -> usize {
        std::iter::from_fn(|| inbox.next().now_or_never()?.unwrap()).count()
    }

    #[test]
    fn a_watch_that_moves_resumes_after_the_last_update_even_if_that_is_unread() {
        let inbox = Inbox::default();
        (1..=3).for_each(|seq| update(&inbox, seq));
        inbox.receive(Event::Interrupted(Interruption::Moved));
        assert_eq!(inbox.interruption().now_or_never(), Some(Interruption::Moved));
        assert_eq!((inbox.prepare_to_resume().unwrap().seq, read_all(&inbox)), (3, 3));
    }

    #[test]
    fn a_snapshot_is_paid_for_until_the_client_asks_for_more() {
        let (inbox, pool) = (Inbox::default(), qipan_server::Shares::default());
        inbox.open(vec![vec![0; 300]], None);
        inbox.charge(|bytes| Ok(pool.take(Default::default(), bytes, 1000).ok())).unwrap();
        assert!(inbox.next().now_or_never().is_some() && pool.taken() == 300);
        assert!(inbox.next().now_or_never().is_none() && pool.taken() == 0);
    }

    #[test]
    fn a_snapshot_that_cannot_be_paid_for_is_dropped_and_not_fetched_again() {
        let inbox = Inbox::default();
        inbox.open(vec![vec![0; 300]], None);
        assert!(inbox.charge(|_| Err(qipan_server::Exhausted::Pool.refusal("snapshots"))).is_err());
        assert!(inbox.next().now_or_never().unwrap().is_err() && inbox.prepare_to_resume().is_none());
    }

    #[test]
    fn a_client_that_does_not_read_has_little_kept_and_gets_a_snapshot_before_the_end() {
        let inbox = Inbox::default();
        inbox.open(vec![Vec::new(); 100], None);
        (1..1000).for_each(|seq| update(&inbox, seq));
        (0..10).for_each(|_| inbox.open(vec![Vec::new(); 100], None));
        inbox.receive(Event::Closed);
        assert_eq!(inbox.interruption().now_or_never(), None);
        assert_eq!(read_all(&inbox), 100 + BACKLOG);
        assert_eq!(inbox.interruption().now_or_never(), Some(Interruption::Outdated));
        assert_eq!(inbox.prepare_to_resume(), Some(Cursor::default()));
    }
}
