//! `qipan admin void` and `qipan admin adjudicate`.

use anyhow::Context;
use qipan_client::{Client, pb};
use qipan_table::GameId;
use qipan_terminal::print;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Leave a game, live or finished, without a result
    Void(Ruling),
    /// Give a game, live or finished, a result
    Adjudicate {
        #[command(flatten)]
        ruling: Ruling,
        /// Each seat's place, in seat order: 1,2 is a win for seat 0, and 1,1 a draw
        #[arg(long, required = true, value_delimiter = ',', value_name = "PLACES")]
        ranks: Vec<u32>,
    },
}

#[derive(clap::Args)]
pub struct Ruling {
    /// The game's id
    game_id: GameId,
    /// One line of at most 200 characters. It is public and permanent, so name nobody in it
    #[arg(long)]
    reason: String,
}

impl Command {
    pub async fn run(self, client: &Client) -> anyhow::Result<()> {
        let (Self::Void(ruling) | Self::Adjudicate { ruling, .. }) = &self;
        let (game_id, reason) = (ruling.game_id.to_string(), &ruling.reason);
        let (done, seq) = match &self {
            Self::Void(_) => ("voided", client.void_game(&game_id, reason).await.context("cannot void the game")?),
            Self::Adjudicate { ranks, .. } => {
                let seq = client.adjudicate_game(&game_id, ranks, reason).await;
                ("adjudicated", seq.context("cannot adjudicate the game")?)
            }
        };
        print::say(format!("Game {game_id} is {done}, by entry {seq} of its log."))?;
        let result = client.result(&game_id).await.context("the ruling stands, but has not been settled yet")?;
        for (seat, pb::RatingChange { rating_before, rating_after, .. }) in result.rating_changes.iter().enumerate() {
            print::say(format!("Seat {seat}: rating {rating_before:.0} -> {rating_after:.0}"))?;
        }
        for (seat, coins) in result.coin_changes.iter().enumerate() {
            print::say(format!("Seat {seat}: {coins:+} coins"))?;
        }
        Ok(())
    }
}
