//! The clocks that a game is played with. The arithmetic on them belongs to the table.

use std::ops::{Add, AddAssign, Sub};

use serde::Serialize;

/// A length of time. Sums and differences saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Millis(pub u64);

impl Millis {
    pub const ZERO: Self = Self(0);

    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds.saturating_mul(1000))
    }

    pub const fn minutes(minutes: u64) -> Self {
        Self::seconds(minutes.saturating_mul(60))
    }

    pub const fn days(days: u64) -> Self {
        Self::minutes(days.saturating_mul(24 * 60))
    }
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Millis {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Millis {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<Millis> for std::time::Duration {
    fn from(millis: Millis) -> Self {
        Self::from_millis(millis.0)
    }
}

impl From<std::time::Duration> for Millis {
    fn from(duration: std::time::Duration) -> Self {
        Self(duration.as_millis().try_into().unwrap_or(u64::MAX))
    }
}

/// Limits that all apply at once. With none set, the game has no clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TimeControl {
    /// Each seat's time for the whole game.
    #[serde(rename = "total_ms", skip_serializing_if = "Option::is_none")]
    pub total: Option<Millis>,
    /// Added to the total after each of the seat's actions.
    #[serde(rename = "increment_ms", skip_serializing_if = "Option::is_none")]
    pub increment: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byo_yomi: Option<ByoYomi>,
    #[serde(rename = "per_move_ms", skip_serializing_if = "Option::is_none")]
    pub per_move: Option<Millis>,
    /// The only limit on a deployment, which then costs no other time.
    #[serde(rename = "deployment_ms", skip_serializing_if = "Option::is_none")]
    pub deployment: Option<Millis>,
}

impl TimeControl {
    pub const NONE: Self = Self { total: None, increment: None, byo_yomi: None, per_move: None, deployment: None };

    pub const fn total(total: Millis) -> Self {
        Self { total: Some(total), ..Self::NONE }
    }

    pub const fn per_move(limit: Millis) -> Self {
        Self { per_move: Some(limit), ..Self::NONE }
    }
}

/// Periods that follow the total time. A period is spent only when it runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ByoYomi {
    pub periods: u32,
    #[serde(rename = "period_ms")]
    pub period: Millis,
}
