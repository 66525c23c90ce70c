//! What holds for every call to a remote replica, whether it goes alone or in a bundle.

use std::error::Error;
use std::time::Duration;

/// For an answer to begin.
pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(15);

/// Whether a call failed before the replica could have heard of it.
pub(crate) fn never_connected(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| (*error).source()).any(|cause| cause.is::<tonic::ConnectError>())
}
