//! The errors of the API, and the one mapping from their reasons to status codes.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use qipan_games::{ActionError, SetupError};
use qipan_table::{CharterError, CorruptLog, Refusal};
use tonic::{Code, Status};
use tonic_types::{ErrorInfo, RetryInfo, StatusExt};

pub use crate::pb::ErrorReason as Reason;

const DOMAIN: &str = "qipan";
const PREFIX: &str = "ERROR_REASON_";
/// Nobody can tell when a queue will have room, so this is short enough for a move.
const USUAL_RETRY_DELAY: Duration = Duration::from_millis(250);

/// An error that is fit for the caller to see.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub reason: Reason,
    pub message: String,
    /// How long the caller should wait, after a refusal for rate or overload.
    pub retry_delay: Option<Duration>,
}

impl ApiError {
    pub fn new(reason: Reason, message: impl Display) -> Self {
        let retry_delay = matches!(reason, Reason::Overloaded | Reason::RateLimited).then_some(USUAL_RETRY_DELAY);
        Self { reason, message: message.to_string(), retry_delay }
    }

    pub fn field(name: &str, cause: impl Display) -> Self {
        Self::new(Reason::InvalidField, format_args!("{name} {cause}"))
    }

    /// A transient failure. Its cause goes to the log, not to the caller.
    pub fn try_again(cause: impl Display) -> Self {
        tracing::warn!(%cause, "a call could not be served");
        Self::new(Reason::TryAgain, "the platform cannot answer now: send the same request again")
    }

    pub fn draining() -> Self {
        Self::new(Reason::TryAgain, "this replica is shutting down: send the request again, or resume the stream")
    }

    /// A bug. Its cause goes to the log, not to the caller.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "internal error");
        Self::new(Reason::Internal, "internal error")
    }

    pub fn game_not_found() -> Self {
        Self::new(Reason::GameNotFound, "no game has that id")
    }

    pub fn code(&self) -> Code {
        use Reason::*;
        match self.reason {
            TokenMissing | TokenInvalid | TokenExpired | TokenRevoked => Code::Unauthenticated,
            NotSeated | NotYourSeat | RoleRequired | NoSpectators | Banned => Code::PermissionDenied,
            InvalidField | UnknownGame | InvalidOption | InvalidClock | MalformedAction | IllegalAction
            | RequestIdReused => Code::InvalidArgument,
            GameNotFound | RoomNotFound | PlayerNotFound | TicketNotFound | ApiTokenNotFound => Code::NotFound,
            NotYourTurn | GameOver | SeatOut | NotAllowed | NotNow | OfferOpen | GameLive | RoomStarted | SeatTaken
            | GameSuspended | AlreadyMatched | ChallengeDeclined | Cooldown | HostAway => Code::FailedPrecondition,
            StaleTurn | OfferGone => Code::Aborted,
            TooManyOffers | LimitReached | Overloaded | RateLimited => Code::ResourceExhausted,
            TryAgain | GameStarting | NewerRelease => Code::Unavailable,
            CorruptLog => Code::DataLoss,
            Internal | Unspecified => Code::Internal,
        }
    }
}

impl From<ApiError> for Status {
    fn from(error: ApiError) -> Self {
        let reason = error.reason.as_str_name().trim_start_matches(PREFIX);
        // The reason comes first, since clients without protobuf read it from `details[0]`.
        let mut details = vec![ErrorInfo::new(reason, DOMAIN, HashMap::new()).into()];
        details.extend(error.retry_delay.map(|delay| RetryInfo::new(Some(delay)).into()));
        Self::with_error_details_vec(error.code(), error.message, details)
    }
}

/// The reason that a status carries, if it came from the platform and this release knows it.
pub fn reason_of(status: &Status) -> Option<Reason> {
    let info = status.get_details_error_info().filter(|info| info.domain == DOMAIN)?;
    Reason::from_str_name(&format!("{PREFIX}{}", info.reason))
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        let reason = match &refusal {
            Refusal::NotSeated => Reason::NotSeated,
            Refusal::NotYourSeat => Reason::NotYourSeat,
            Refusal::NoSpectators => Reason::NoSpectators,
            Refusal::RequestIdReused => Reason::RequestIdReused,
            Refusal::GameOver | Refusal::Action(ActionError::GameOver) => Reason::GameOver,
            Refusal::SeatOut => Reason::SeatOut,
            Refusal::NotYourTurn | Refusal::Action(ActionError::NotToAct) => Reason::NotYourTurn,
            Refusal::StaleTurn => Reason::StaleTurn,
            Refusal::Action(ActionError::Malformed(_)) => Reason::MalformedAction,
            Refusal::Action(ActionError::Illegal(_)) => Reason::IllegalAction,
            Refusal::NotAllowed(_) => Reason::NotAllowed,
            Refusal::NotNow(_) => Reason::NotNow,
            Refusal::OfferOpen => Reason::OfferOpen,
            Refusal::OfferGone => Reason::OfferGone,
            Refusal::TooManyOffers => Reason::TooManyOffers,
            Refusal::BadRanks { .. } | Refusal::AlliesApart => Reason::InvalidField,
            Refusal::TooManyRulings => Reason::LimitReached,
        };
        Self::new(reason, refusal)
    }
}

impl From<SetupError> for ApiError {
    fn from(error: SetupError) -> Self {
        let reason = match &error {
            SetupError::UnknownGame(_) => Reason::UnknownGame,
            SetupError::UnknownRevision { .. } => Reason::NewerRelease,
            SetupError::UnknownOption { .. } | SetupError::BadOption { .. } => Reason::InvalidOption,
            SetupError::BadPosition(_) => Reason::InvalidField,
        };
        Self::new(reason, error)
    }
}

impl From<CharterError> for ApiError {
    fn from(error: CharterError) -> Self {
        match error {
            CharterError::Setup(error) => error.into(),
            CharterError::Clock(_) => Self::new(Reason::InvalidClock, error),
            CharterError::Origin(_) => Self::new(Reason::InvalidField, error),
            CharterError::Players(_) => Self::new(Reason::NotAllowed, error),
        }
    }
}

impl From<CorruptLog> for ApiError {
    fn from(fault: CorruptLog) -> Self {
        tracing::error!(%fault, "a game cannot be replayed");
        Self::new(Reason::CorruptLog, "this game's log cannot be replayed")
    }
}
