//! Wraps a future that shares a task with a busy stream, so that it is polled only after its own waker has fired.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures::FutureExt;
use futures::future::BoxFuture;
use futures::task::AtomicWaker;

pub struct PollOnWake<T> {
    future: BoxFuture<'static, T>,
    flag: Arc<WakeFlag>,
}

struct WakeFlag {
    is_woken: AtomicBool,
    task: AtomicWaker,
}

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::SeqCst);
        self.task.wake();
    }
}

impl<T> PollOnWake<T> {
    pub fn new(future: impl Future<Output = T> + Send + 'static) -> Self {
        Self { future: future.boxed(), flag: Arc::new(WakeFlag { is_woken: true.into(), task: AtomicWaker::new() }) }
    }
}

impl<T> Future for PollOnWake<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        self.flag.task.register(context.waker());
        if !self.flag.is_woken.swap(false, Ordering::SeqCst) {
            return Poll::Pending;
        }
        let waker = Waker::from(Arc::clone(&self.flag));
        self.future.poll_unpin(&mut Context::from_waker(&waker))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[tokio::test]
    async fn it_is_polled_at_first_and_then_only_when_woken() {
        let ((sender, mut receiver), polls) = (tokio::sync::oneshot::channel(), Arc::new(AtomicUsize::new(0)));
        let counted = Arc::clone(&polls);
        let mut future = PollOnWake::new(std::future::poll_fn(move |context| {
            counted.fetch_add(1, Ordering::Relaxed);
            receiver.poll_unpin(context)
        }));
        (0..5).for_each(|_| assert_eq!((&mut future).now_or_never(), None));
        tokio::spawn(async { sender.send(7) });
        assert_eq!((future.await, polls.load(Ordering::Relaxed)), (Ok(7), 2));
    }
}
