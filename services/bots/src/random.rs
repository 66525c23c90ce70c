//! The random level.

use qipan_client::{inputs, pb};

use crate::{Chooser, ChooserError, Question};

/// Plays any legal action, and agrees to any draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random {}

impl Chooser for Random {
    async fn choose(&mut self, question: Question<'_>) -> Result<String, ChooserError> {
        Ok(action(question.turn, question.board).ok_or("the turn offers no action")?)
    }

    fn accepts_draw(&mut self, _: &pb::GameView) -> bool {
        true
    }
}

/// Where any number of cells may be marked, as dead stones are, random marks would only start a dispute. So it takes
/// another input if there is one, which is how marks are agreed to, and otherwise marks nothing.
pub(crate) fn action(turn: &pb::Turn, board: &pb::Board) -> Option<String> {
    let is_marking = |input: &&pb::Input| input.min_picks == 0 && input.max_picks > 0;
    let others: Vec<_> = turn.inputs.iter().filter(|input| !is_marking(input)).cloned().collect();
    let no_marks = || turn.inputs.iter().find(is_marking).map(|input| inputs::action(input, board, &[]));
    inputs::random_action(&others, board, &mut inputs::fresh_rng()).or_else(no_marks)
}
