//! The search level.

use qipan_client::{inputs, pb};
use qipan_search::{Limits, search};
use qipan_table::Bot;

use crate::pool::Opponent;
use crate::{Chooser, ChooserError, Pool, Question, knowledge};

/// It agrees to a draw when it is this far behind...
const LOSING: i32 = -100;
/// ...or is no further ahead after this many actions.
const LONG_GAME: usize = 60;

/// Searches the states that fit its seat's view.
#[derive(Debug)]
pub struct Search {
    pool: Pool,
    /// As of the last search.
    lead: Option<i32>,
}

impl Search {
    pub fn new(pool: Pool) -> Self {
        Self { pool, lead: None }
    }
}

impl Chooser for Search {
    async fn choose(&mut self, question: Question<'_>) -> Result<String, ChooserError> {
        let Question { view, turn, board, allowance } = question;
        let (known, seed) = (knowledge::read(view, turn)?, inputs::fresh_rng().u64(..));
        let work = move |is_late: &dyn Fn() -> bool| search(&known, &Limits { positions: u64::MAX, is_late }, seed);
        let verdict = self.pool.run(opponent(view), allowance, work).await?.ok_or("no state fits the view")?;
        self.lead = verdict.lead.or(self.lead);
        let mut actions = verdict.actions.into_iter();
        Ok(actions.find(|action| is_offered(action, turn, board)).ok_or("none of the search's actions is offered")?)
    }

    fn accepts_draw(&mut self, view: &pb::GameView) -> bool {
        self.lead.is_some_and(|lead| lead <= if view.history.len() >= LONG_GAME { -LOSING } else { LOSING })
    }
}

/// The first player at the table who is neither this one nor a built-in bot.
fn opponent(view: &pb::GameView) -> Opponent {
    let info = view.info.as_ref()?;
    let others = (0..).zip(&info.player_ids).filter(|(seat, _)| !info.your_seats.contains(seat));
    others.filter_map(|(_, id)| id.parse().ok()).find(|player| Bot::of(*player).is_none())
}

/// The search guesses what is hidden, so its action may be illegal. Of an input with too many actions to list, only the
/// prefix is compared.
fn is_offered(action: &str, turn: &pb::Turn, board: &pb::Board) -> bool {
    let mut inputs = turn.inputs.iter().filter(|input| action.starts_with(&input.prefix));
    inputs.any(|input| inputs::actions(input, board).is_none_or(|all| all.iter().any(|offered| offered == action)))
}
