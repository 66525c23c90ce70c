//! Reads a request's body. Every call that is passed on has one message, so it can be held and sent again.

use std::time::Duration;

use bytes::Bytes;
use http_body::Body as _;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use qipan_wire::{ApiError, Reason};
use tonic::body::Body;

pub(crate) const MAX_REQUEST_BYTES: usize = 64 << 10;
/// A byte of flags and four of length, before each message.
pub(crate) const FRAME_HEADER: usize = 5;
const ARRIVAL_LIMIT: Duration = Duration::from_secs(15);
/// A large request gets as long again as it takes at this many bytes a second.
const SLOWEST_UPLOAD: usize = 64 << 10;

pub(crate) async fn read(body: Body, max_bytes: usize) -> Result<Bytes, ApiError> {
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large(max_bytes));
    }
    let cut_short = || ApiError::new(Reason::TryAgain, "the request did not arrive whole");
    let limit = ARRIVAL_LIMIT + Duration::from_secs((max_bytes / SLOWEST_UPLOAD) as u64);
    match tokio::time::timeout(limit, Limited::new(body, max_bytes).collect()).await.map_err(|_| cut_short())? {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large(max_bytes)),
        Err(_) => Err(cut_short()),
    }
}

pub(crate) fn too_large(max_bytes: usize) -> ApiError {
    ApiError::new(Reason::LimitReached, format_args!("a request may be at most {max_bytes} bytes"))
}
