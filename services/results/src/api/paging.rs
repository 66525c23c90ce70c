//! Paging through lists that are ordered by a number, highest first.

use qipan_wire::field::Page;
use uuid::Uuid;

/// For a list that runs down by number: the number that the page lies below.
pub(super) fn number_before(page: Page) -> i64 {
    page.before.as_u128().try_into().unwrap_or(i64::MAX)
}

/// A line's number, as a [`Page`] is cut by.
pub(super) fn page_key(number: i64) -> Uuid {
    Uuid::from_u128(number.unsigned_abs().into())
}
