//! Standard algebraic notation, its long form, and coordinates.

use cozy_chess::util::{display_san_move, parse_uci_move};
use cozy_chess::{BitBoard, Board, File, Piece, Rank, Square};
use qipan_games::{Seat, State};

use super::Notation;

/// Follows the game on a board of its own, so that finding a move's origin lists no moves as text.
#[derive(Clone)]
pub(crate) struct San(Board);

/// What a move's text says.
struct Pattern {
    /// Absent in a pawn's move and in coordinates.
    piece: Option<Piece>,
    from: BitBoard,
    to: Square,
    promotion: Option<Piece>,
}

impl San {
    pub fn new() -> Self {
        static START: std::sync::LazyLock<Board> = std::sync::LazyLock::new(Board::default);
        Self(START.clone())
    }

    pub fn write(&self, action: &str) -> Result<String, String> {
        let played = parse_uci_move(&self.0, action).map_err(|_| format!("`{action}` is not a move"))?;
        Ok(display_san_move(&self.0, played).to_string())
    }

    fn castling(&self, text: &str) -> Option<String> {
        let is_castling = text.bytes().all(|byte| b"Oo0-".contains(&byte));
        let file = match is_castling.then(|| text.bytes().filter(|byte| *byte != b'-').count())? {
            2 => File::G,
            3 => File::C,
            _ => return None,
        };
        let rank = Rank::First.relative_to(self.0.side_to_move());
        Some(uci(Square::new(File::E, rank), Square::new(file, rank), None))
    }
}

impl Notation for San {
    const KNOWS_USUAL_START: bool = true;

    fn begin(&mut self, start: &State) -> Result<(), String> {
        // The board refuses move counters that a record may pass.
        let fen = start.position().split(' ').take(4).chain(["0", "1"]).collect::<Vec<_>>().join(" ");
        self.0 = Board::from_fen(&fen, false).map_err(|error| format!("position: {error}"))?;
        Ok(())
    }

    fn candidates(&self, _: &State, _: Seat, text: &str) -> Result<Vec<String>, String> {
        let (board, text) = (&self.0, without_suffix(text));
        let own = board.colors(board.side_to_move());
        if let Some(action) = self.castling(text) {
            let is_at_home = action.starts_with(&board.king(board.side_to_move()).to_string());
            return if is_at_home { Ok(vec![action]) } else { Err("the king has moved and cannot castle".to_owned()) };
        }
        let Pattern { piece, from, to, promotion } = Pattern::parse(text).ok_or("not a chess move")?;
        let origins = match piece {
            None if from.len() == 1 => from,
            None if from == BitBoard::FULL => own & board.pieces(Piece::Pawn) & to.file().bitboard(),
            _ => own & board.pieces(piece.unwrap_or(Piece::Pawn)) & from,
        };
        let mut able = BitBoard::EMPTY;
        board.generate_moves_for(origins, |moves| {
            if moves.to.has(to) {
                able |= moves.from.bitboard();
            }
            false
        });
        // A lone piece that cannot move there is tried all the same, so that the rules say why not.
        let origins = if able.is_empty() && origins.len() == 1 { origins } else { able };
        Ok(origins.iter().map(|from| uci(from, to, promotion)).collect())
    }

    fn advance(&mut self, action: &str) {
        if let Ok(played) = parse_uci_move(&self.0, action) {
            self.0.play_unchecked(played);
        }
    }
}

fn uci(from: Square, to: Square, promotion: Option<Piece>) -> String {
    let squares = [from.file().into(), from.rank().into(), to.file().into(), to.rank().into()];
    squares.into_iter().chain(promotion.map(char::from)).collect::<String>()
}

fn without_suffix(text: &str) -> &str {
    text.trim_end_matches(['+', '#', '=', '-', '/', '†']).trim_end_matches("e.p.")
}

pub(crate) fn is_move(text: &str) -> bool {
    Pattern::parse(without_suffix(text)).is_some()
}

fn piece_named(c: char) -> Option<Piece> {
    let figurine = ["♙♟", "♘♞", "♗♝", "♖♜", "♕♛", "♔♚"].iter().position(|pair| !c.is_ascii() && pair.contains(c));
    figurine.map(Piece::index).or_else(|| Piece::try_from(c.to_ascii_lowercase()).ok())
}

impl Pattern {
    fn parse(text: &str) -> Option<Self> {
        let mut chars = text.chars().filter(|c| !matches!(c, 'x' | 'X' | '-' | ':' | '=' | '/'));
        let mut last = chars.next_back()?;
        let promotion = piece_named(last);
        if promotion.is_some() {
            last = chars.next_back()?;
        }
        let file_named = |c: char| File::try_from(c.to_ascii_lowercase()).ok();
        let to = Square::new(file_named(chars.next_back()?)?, Rank::try_from(last).ok()?);

        let mut head = chars.peekable();
        let mut ahead = head.clone();
        let piece = match (ahead.next(), ahead.next()) {
            // `b` is a file wherever it can be one, and so is the `B` of `B1-C3`.
            (Some('b'), None) if matches!(to.file(), File::A | File::C) => None,
            (Some('b'), Some('1'..='8')) => None,
            (Some('B'), Some('1'..='8')) if !text.contains(char::is_lowercase) => None,
            (first, _) => first.and_then(piece_named),
        };
        head.next_if(|_| piece.is_some());
        let file = head
            .next_if(char::is_ascii_alphabetic)
            .map_or(Some(BitBoard::FULL), |c| Some(file_named(c)?.bitboard()))?;
        let rank = head.next().map_or(Some(BitBoard::FULL), |c| Some(Rank::try_from(c).ok()?.bitboard()))?;
        head.next().is_none().then_some(Self { piece, from: file & rank, to, promotion })
    }
}
