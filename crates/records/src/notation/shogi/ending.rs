//! The words that end a shogi record. Each speaks of the side that is to move.

use qipan_games::Seat;

use super::Board;
use crate::{Draft, Ending, Fault, Record};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Wins,
    Loses,
    Draws,
    Unfinished,
}

pub(crate) struct Word {
    pub kif: &'static str,
    pub csa: &'static str,
    fate: Fate,
    reason: &'static str,
}

const fn word(kif: &'static str, csa: &'static str, fate: Fate, reason: &'static str) -> Word {
    Word { kif, csa, fate, reason }
}

const INTERRUPTED: Word = word("中断", "CHUDAN", Fate::Unfinished, "");
/// CSA names the side that fouled, with a sign before this.
pub(crate) const CSA_FOUL: &str = "ILLEGAL_ACTION";
pub(crate) const FOUL: &str = "illegal-move";

pub(crate) const WORDS: [Word; 17] = [
    word("投了", "TORYO", Fate::Loses, "resignation"),
    word("詰み", "TSUMI", Fate::Loses, "checkmate"),
    word("切れ負け", "TIME_UP", Fate::Loses, "timeout"),
    word("時間切れ", "TIME_UP", Fate::Loses, "timeout"),
    word("Time-up", "TIME_UP", Fate::Loses, "timeout"),
    word("反則負け", "ILLEGAL_MOVE", Fate::Loses, FOUL),
    word("反則勝ち", CSA_FOUL, Fate::Wins, FOUL),
    word("入玉勝ち", "KACHI", Fate::Wins, "declaration"),
    word("持将棋", "JISHOGI", Fate::Draws, "impasse"),
    word("千日手", "SENNICHITE", Fate::Draws, "repetition"),
    word("引き分け", "HIKIWAKE", Fate::Draws, ""),
    word("最大手数", "MAX_MOVES", Fate::Draws, "too-long"),
    word("不戦勝", "", Fate::Wins, "default"),
    word("不戦敗", "", Fate::Loses, "default"),
    INTERRUPTED,
    word("不詰", "FUZUMI", Fate::Unfinished, ""),
    word("封じ手", "ERROR", Fate::Unfinished, ""),
];

/// Who is to move after `moves` moves from a position in which `first` was.
pub(crate) fn to_move(first: Seat, moves: usize) -> Seat {
    if moves.is_multiple_of(2) { first } else { first.opponent() }
}

impl Word {
    pub fn end(&self, draft: &mut Draft<'_>, first: Seat) {
        let mover = to_move(first, draft.moves.len());
        draft.may_end_in_foul = self.reason == FOUL;
        draft.header.ending = match self.fate {
            Fate::Wins => Some(Ending::win(mover, self.reason)),
            Fate::Loses => Some(Ending::win(mover.opponent(), self.reason)),
            Fate::Draws => Some(Ending::draw(self.reason)),
            Fate::Unfinished => None,
        };
    }

    /// The word that comes nearest to a record's ending without naming a wrong winner, and the side to move.
    pub fn of(record: &Record) -> Result<(&'static Self, Seat), Fault> {
        const WRITTEN: usize = 10;
        let mover = to_move(Board::of(&record.start()?).turn, record.plies.len());
        let Some(ending) = &record.header.ending else { return Ok((&INTERRUPTED, mover)) };
        let fate = match ending.winners.first() {
            None => Fate::Draws,
            Some(winner) if winner == mover => Fate::Wins,
            Some(_) => Fate::Loses,
        };
        let reason = if ending.reason == "perpetual-check" { FOUL } else { &ending.reason };
        let mut words = WORDS.iter().take(WRITTEN).filter(|word| word.fate == fate);
        let exact = words.clone().find(|word| word.reason == reason);
        Ok((exact.or(words.next().filter(|_| fate != Fate::Wins)).unwrap_or(&INTERRUPTED), mover))
    }
}
