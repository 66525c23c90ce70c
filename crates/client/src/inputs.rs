//! Putting actions together from a view's inputs and the board's cell names, with no rules.

pub use fastrand::Rng;

use crate::pb::{Board, Input};

/// A generator with a seed of its own. Not for secrets.
pub fn fresh_rng() -> Rng {
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    Rng::with_seed(high ^ low)
}

/// The cells of a bitmap, in ascending order.
pub fn cells(bitmap: &[u8]) -> impl Iterator<Item = u32> + '_ {
    (0..)
        .zip(bitmap)
        .filter(|(_, byte)| **byte != 0)
        .flat_map(|(index, byte)| (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit: u32| index * 8 + bit))
}

pub fn contains(bitmap: &[u8], cell: u32) -> bool {
    bitmap.get(cell as usize / 8).is_some_and(|byte| byte >> (cell % 8) & 1 == 1)
}

pub fn count(bitmap: &[u8]) -> u32 {
    bitmap.iter().map(|byte| byte.count_ones()).sum()
}

/// Empty for a cell that is not on the board.
pub fn cell_name(board: &Board, cell: u32) -> &str {
    board.cells.get(cell as usize).map_or("", |cell| &cell.name)
}

/// The text of the action that picks these cells.
pub fn action(input: &Input, board: &Board, picked: &[u32]) -> String {
    let mut text = input.prefix.clone();
    for (index, cell) in picked.iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        text.push_str(cell_name(board, *cell));
    }
    text + &input.suffix
}

/// Every action of an input, or `None` if it has too many to list: it takes several cells, or is a deployment.
pub fn actions(input: &Input, board: &Board) -> Option<Vec<String>> {
    if input.max_picks > 1 || !input.stock.is_empty() {
        return None;
    }
    let bare = (input.min_picks == 0).then(|| action(input, board, &[]));
    let picks = cells(&input.cells).filter(|_| input.max_picks == 1).map(|cell| action(input, board, &[cell]));
    Some(bare.into_iter().chain(picks).collect())
}

/// A random action, or `None` if there is no input. Each input weighs as much as it has cells, so that a `pass` is as
/// rare as any one point.
pub fn random_action(inputs: &[Input], board: &Board, rng: &mut Rng) -> Option<String> {
    let weight = |input: &Input| if input.min_picks == 0 { 1 } else { count(&input.cells) };
    let mut left = rng.u32(..inputs.iter().map(weight).sum::<u32>().max(1));
    let input = inputs.iter().find(|input| left.checked_sub(weight(input)).map(|rest| left = rest).is_none())?;
    if !input.stock.is_empty() {
        return Some(random_deployment(input, rng));
    }
    if (input.min_picks, input.max_picks) == (1, 1) {
        // What is left of the draw is already uniform over this input's cells.
        return Some(action(input, board, &[cells(&input.cells).nth(left as usize)?]));
    }
    let picks = rng.u32(input.min_picks..=input.max_picks.max(input.min_picks));
    let mut free: Vec<_> = cells(&input.cells).collect();
    let picked: Vec<_> = (0..picks).map_while(|_| rng.choice(0..free.len()).map(|at| free.swap_remove(at))).collect();
    Some(action(input, board, &picked))
}

fn random_deployment(input: &Input, rng: &mut Rng) -> String {
    let mut free: Vec<_> = cells(&input.cells).collect();
    let mut placed = Vec::with_capacity(free.len());
    for stock in &input.stock {
        rng.shuffle(&mut free);
        let taken = free.extract_if(.., |cell| contains(&stock.cells, *cell)).take(stock.count as usize);
        placed.extend(taken.map(|cell| (cell, stock.piece.as_str())));
    }
    placed.sort_unstable();
    placed.iter().fold(input.prefix.clone(), |text, (_, piece)| text + piece)
}
