//! Where a service gets its random values. It is a trait so that a simulation can repeat a run.

use std::fmt::Debug;

use qipan_games::Seed;
use qipan_wire::ApiError;
use uuid::Uuid;

pub trait Random: Debug + Send + Sync {
    /// A version 4 UUID.
    fn uuid(&self) -> Uuid;

    /// The secret that all of one game's shuffles and rolls come from.
    fn game_seed(&self) -> Result<Seed, ApiError>;
}

/// The operating system's secure generator.
#[derive(Debug)]
pub struct OsRandom;

impl Random for OsRandom {
    fn uuid(&self) -> Uuid {
        Uuid::new_v4()
    }

    fn game_seed(&self) -> Result<Seed, ApiError> {
        let mut seed = Seed([0; 32]);
        getrandom::fill(&mut seed.0).map_err(ApiError::internal)?;
        Ok(seed)
    }
}
