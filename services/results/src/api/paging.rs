//! Paging through lists that are ordered by a number, highest first.

use qipan_wire::field::Page;
use uuid::Uuid;

/// The number that every row of the page is below.
pub(super) fn number_before(page: Page) -> i64 {
    page.before.as_u128().try_into().unwrap_or(i64::MAX)
}

/// Encodes a row's number as the key of a [`Page`].
pub(super) fn page_key(number: i64) -> Uuid {
    Uuid::from_u128(number.unsigned_abs().into())
}
