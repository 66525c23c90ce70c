//! The pure rules of every game: no I/O, no clock, and no chance but what is passed in.
//!
//! A game implements [`Rules`] and [`Strategy`], and is listed once in [`registry`]. Everything else works on a [`State`].
//!
//! ```
//! use qipan_games::{FastChance, Seat, Viewer, registry};
//!
//! let game = registry::find("tic-tac-toe")?;
//! let mut chance = FastChance::new(1);
//! let mut state = game.start(&game.default_options(), None, &mut chance)?;
//! assert_eq!(state.play(Seat::FIRST, " B2 ", &mut chance)?, "b2");
//! assert_eq!(state.view(Viewer::Spectator).pieces().len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
mod arrangement;
mod board;
mod cell;
mod chance;
mod effect;
mod error;
mod game;
mod games;
mod input;
mod kit;
mod message;
pub mod notation;
mod observation;
mod options;
mod outcome;
pub mod registry;
mod rules;
mod seat;
mod state;
mod strategy;
pub mod testing;
mod time_control;
mod view;
mod vocabulary;

pub use arrangement::{Arrangement, Editor, Palette};
pub use board::{Board, CellInfo, CellShape, Figure};
pub use cell::{Cell, CellSet};
pub use chance::{Chance, FastChance, LoggedChance, Seed, SeededChance};
pub use effect::{Effect, EffectKind, Effects, Survivor};
pub use error::{ActionError, SetupError};
pub use game::{Game, Layout, Name, PieceInfo, Setup, Traits};
pub use input::{Gesture, Input, Inputs, Stock};
pub use message::{Message, Rule};
pub use notation::{BadPreference, Notation, Preference};
pub use observation::{NamedPieces, NamedReport, Observation};
pub use options::{DefaultWhen, OptionKind, OptionSpec, Options};
pub use outcome::{Forfeit, Outcome, Stakes};
pub use rules::Rules;
pub use seat::{BySeat, Seat, SeatSet};
pub use state::{MAX_ACTION_BYTES, MAX_PLIES, MAX_POSITION_BYTES, State};
pub use strategy::{
    Belief, Knowledge, MARGIN_SHARE, MAX_OUTCOMES, Model, Move, Odds, Playouts, Prior, Strategy, Tally, Tracker,
    Weights, Witnessed,
};
pub use time_control::{ByoYomi, Millis, TimeControl};
pub use view::{Piece, Report, Side, Tray, View, Viewer, Viewpoint};
pub use vocabulary::Vocabulary;
