//! Hands a response to the connection in small pieces.
//!
//! HTTP/2 takes a whole chunk as soon as it has room for one byte. A large snapshot would then wait there, uncounted.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::{Body, Frame};

const PIECE_BYTES: usize = 32 << 10;

pub(crate) struct InPieces<B> {
    body: B,
    rest: Bytes,
}

impl<B> InPieces<B> {
    pub(crate) fn new(body: B) -> Self {
        Self { body, rest: Bytes::new() }
    }
}

impl<B: Body<Data = Bytes> + Unpin> Body for InPieces<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let this = self.get_mut();
        if this.rest.is_empty() {
            let frame = ready!(Pin::new(&mut this.body).poll_frame(context));
            match frame.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref()) {
                Some(data) if data.len() > PIECE_BYTES => this.rest = data.clone(),
                _ => return Poll::Ready(frame),
            }
        }
        // A copy, since a slice would keep the whole chunk.
        let piece = Bytes::copy_from_slice(&this.rest.split_to(PIECE_BYTES.min(this.rest.len())));
        Poll::Ready(Some(Ok(Frame::data(piece))))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::convert::Infallible;

    use futures::StreamExt;
    use http_body_util::{BodyExt, StreamBody};

    use super::*;

    #[tokio::test]
    async fn the_next_message_is_asked_for_only_after_the_last_piece() {
        let (chunks, taken) = ([Bytes::from_iter((0..=250).cycle().take(70 << 10)), "end".into()], Cell::new(0));
        let frames = futures::stream::iter(chunks.clone()).map(|chunk| Ok::<_, Infallible>(Frame::data(chunk)));
        let mut body = InPieces::new(StreamBody::new(frames.inspect(|_| taken.set(taken.get() + 1))));
        let (mut steps, mut received) = (Vec::new(), Vec::new());
        while let Some(Ok(frame)) = body.frame().await {
            let piece = frame.into_data().unwrap();
            steps.push((piece.len(), taken.get()));
            received.extend(piece);
        }
        assert_eq!(steps, [(32 << 10, 1), (32 << 10, 1), (6 << 10, 1), (3, 2)]);
        assert_eq!(received, chunks.concat());
    }
}
