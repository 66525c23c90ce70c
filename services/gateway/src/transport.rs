//! What holds for every call to a remote replica, whether it goes alone or in a bundle.

use std::error::Error;
use std::time::Duration;

/// How long a replica has to begin its response.
pub(crate) const CALL_TIMEOUT: Duration = Duration::from_secs(15);

/// Whether a call failed before the replica could have received it.
pub(crate) fn never_connected(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| (*error).source()).any(|cause| cause.is::<tonic::ConnectError>())
}
