//! What everyone at a table knows: seats, offers and the outcome.

use qipan_games::{Forfeit, Outcome, Stakes};
use qipan_table::{Answer, Imported, OfferKind, SeatStatus};

use crate::field::{self, seat_numbers, span};
use crate::{ApiError, pb};

pub fn encode_seat_status(status: SeatStatus) -> pb::SeatStatus {
    pb::SeatStatus {
        to_act: status.to_act,
        out: status.out,
        remaining_ms: status.clock.remaining.map(span),
        periods: status.clock.periods,
        running_since_ms: status.clock.running_since.map(|at| at.0),
        deadline_ms: status.clock.deadline.map(|at| at.0),
        grace_deadline_ms: status.grace_deadline.map(|at| at.0),
        first_action_deadline_ms: status.first_action_deadline.map(|at| at.0),
    }
}

pub fn encode_outcome(outcome: &Outcome) -> pb::Outcome {
    pb::Outcome {
        winners: seat_numbers(outcome.winners),
        reason: outcome.reason.to_string(),
        ranks: outcome.ranks.iter().map(|rank| (*rank).into()).collect(),
        scores: outcome.scores.clone(),
        stakes: outcome.stakes.map(|Stakes { multiplier, amount, fee_percent }| pb::Stakes {
            multiplier,
            amount,
            fee_percent: fee_percent.into(),
        }),
        unrated: outcome.unrated,
    }
}

pub fn decode_outcome(outcome: pb::Outcome) -> Result<Outcome, ApiError> {
    let small = |number: u32| u8::try_from(number).map_err(|_| ApiError::field("outcome", "has a number too large"));
    let stakes = |pb::Stakes { multiplier, amount, fee_percent }| {
        small(fee_percent).map(|fee_percent| Stakes { multiplier, amount, fee_percent })
    };
    Ok(Outcome {
        winners: outcome.winners.into_iter().map(field::seat).collect::<Result<_, _>>()?,
        reason: outcome.reason.into(),
        ranks: outcome.ranks.into_iter().map(small).collect::<Result<_, _>>()?,
        scores: outcome.scores,
        stakes: outcome.stakes.map(stakes).transpose()?,
        unrated: outcome.unrated,
    })
}

/// Writes both directions between an enum and its proto twin. Decoding gives `None` for a value it does not know.
macro_rules! enum_pair {
    ($encode:ident, $decode:ident, $domain:ident, $proto:ident, $($ours:ident = $theirs:ident),+) => {
        pub fn $encode(value: $domain) -> i32 {
            match value {
                $($domain::$ours => pb::$proto::$theirs.into(),)+
            }
        }

        pub fn $decode(number: i32) -> Option<$domain> {
            match pb::$proto::try_from(number).ok()? {
                pb::$proto::Unspecified => None,
                $(pb::$proto::$theirs => Some($domain::$ours),)+
            }
        }
    };
}

enum_pair!(
    encode_offer_kind,
    decode_offer_kind,
    OfferKind,
    OfferKind,
    Draw = Draw,
    Takeback = Takeback,
    Restart = Restart
);
enum_pair!(encode_imported, decode_imported, Imported, Imported, Record = Record, Log = Log);
enum_pair!(encode_answer, decode_answer, Answer, Answer, Accept = Accept, Decline = Decline, Withdraw = Withdraw);
enum_pair!(
    encode_cause,
    decode_cause,
    Forfeit,
    ForfeitCause,
    Resigned = Resignation,
    TimedOut = Timeout,
    Left = Disconnection
);
