//! Fields that many requests share.

use std::str::FromStr;

use qipan_games::{Game, Millis, Seat, SeatSet, registry};
use qipan_table::{IdError, RequestId};
use uuid::Uuid;

use crate::ApiError;

const DEFAULT_PAGE: u32 = 50;
const MAX_PAGE: u32 = 200;

pub fn id<T: FromStr<Err = IdError>>(name: &str, text: &str) -> Result<T, ApiError> {
    text.parse().map_err(|cause| ApiError::field(name, cause))
}

pub fn optional_id<T: FromStr<Err = IdError>>(name: &str, text: &str) -> Result<Option<T>, ApiError> {
    (!text.is_empty()).then(|| id(name, text)).transpose()
}

/// An id as text, or nothing.
pub fn id_text(id: Option<impl ToString>) -> String {
    id.map(|id| id.to_string()).unwrap_or_default()
}

pub fn request_id(text: &str) -> Result<Option<RequestId>, ApiError> {
    RequestId::parse(text).map_err(|cause| ApiError::field("request_id", cause))
}

pub fn seat(number: u32) -> Result<Seat, ApiError> {
    Seat::new(number as usize).ok_or_else(|| ApiError::field("seat", format_args!("must be below {}", Seat::LIMIT)))
}

pub fn seat_numbers(seats: SeatSet) -> Vec<u32> {
    seats.iter().map(u32::from).collect()
}

/// A span in a 32-bit field, which holds 49 days.
pub fn span(span: Millis) -> u32 {
    span.0.try_into().unwrap_or(u32::MAX)
}

/// A list's filter by game; empty text lets every game through.
pub fn game_filter(text: &str) -> Result<Option<&'static Game>, ApiError> {
    Ok((!text.is_empty()).then(|| registry::find(text)).transpose()?)
}

/// One page of a list that runs from the newest id down.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub size: u32,
    pub before: Uuid,
}

impl Page {
    pub fn parse(size: u32, token: &str) -> Result<Self, ApiError> {
        if size > MAX_PAGE {
            return Err(ApiError::field("page_size", format_args!("must be at most {MAX_PAGE}")));
        }
        let before = if token.is_empty() { Ok(Uuid::max()) } else { Uuid::try_parse(token) };
        let before = before.map_err(|_| ApiError::field("page_token", "must come from the page before"))?;
        Ok(Self { size: if size == 0 { DEFAULT_PAGE } else { size }, before })
    }

    /// One more than the page holds, to learn whether another follows.
    pub fn limit(self) -> u32 {
        self.size + 1
    }

    /// Cuts what was fetched with [`Page::limit`] to the page, and returns the next page's token.
    pub fn cut<T>(self, items: &mut Vec<T>, id: impl Fn(&T) -> Uuid) -> String {
        let has_more = items.len() > self.size as usize;
        items.truncate(self.size as usize);
        id_text(items.last().filter(|_| has_more).map(|last| id(last).simple()))
    }
}
