//! The commands that run the platform: all of it, one service, its migrations, and its first token.

mod bots;
mod data_dir;
mod gateway;
pub mod migrate;
mod process;
pub mod serve;
pub mod service;
mod settings;
mod sign_in;
pub mod token;

use qipan_matchmaking::SignInPolicy;
use qipan_platform::Platform;
use tonic::service::Routes;

/// The services behind the gateway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Archive,
    Clocks,
    Matchmaking,
    Projection,
    Rules,
}

impl Backend {
    fn name(self) -> &'static str {
        match self {
            Self::Archive => "archive",
            Self::Clocks => "clocks",
            Self::Matchmaking => "matchmaking",
            Self::Projection => "projection",
            Self::Rules => "rules",
        }
    }

    async fn start(self, platform: Platform, sign_in: &SignInPolicy) -> Routes {
        match self {
            Self::Archive => qipan_archive::start(platform),
            Self::Clocks => qipan_clocks::start(platform).await,
            Self::Matchmaking => qipan_matchmaking::start(platform, sign_in.clone()).await,
            Self::Projection => qipan_projection::start(platform).await,
            Self::Rules => qipan_rules::start(platform).await,
        }
    }
}
