//! Chess under the FIDE laws.

use std::sync::LazyLock;

use cozy_chess::{BitBoard, Board, BoardBuilder, BoardBuilderError, CastleRights, Color, Move, Piece as Kind, Square};

use super::castling::Castle;
use super::position::Position;
use super::scoresheet::Scoresheet;
use super::{cell, chess960, colour_of, evaluation, material, notation, piece, seat_of, strategy};
use crate::kit::CountedTrail;
use crate::strategy::{faded, hash, weighed, weights};
use crate::{
    ActionError, Arrangement, Chance, EffectKind, Effects, Forfeit, Input, Inputs, Outcome, Report, Rule, Rules, Seat,
    SeatSet, Setup, SetupError, Strategy, Tally, View, Viewpoint, Weights,
};

const CLAIM: &str = "claim";
const CLAIM_WITH_MOVE: &str = "claim:";

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

/// When repetition, or a run of plies without a capture or pawn move, draws.
struct DrawLimits {
    occurrences: usize,
    quiet_plies: u32,
}

const BY_CLAIM: DrawLimits = DrawLimits { occurrences: 3, quiet_plies: 100 };
const AUTOMATIC: DrawLimits = DrawLimits { occurrences: 5, quiet_plies: 150 };

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Action {
    /// Castling is the king's move to [`Position::castling_target`].
    Move(Move),
    /// A draw in the present position, or in the one after the move.
    Claim(Option<Move>),
}

#[derive(Clone, Debug)]
pub(super) struct Chess {
    position: Position,
    /// The same position, for the generator of legal moves.
    board: Board,
    sheet: Scoresheet,
    /// The earlier positions since the last capture or pawn move.
    earlier: CountedTrail<Position>,
    /// How often the present position has occurred.
    occurrences: usize,
    /// Some position since the last capture or pawn move has occurred twice.
    has_repeated: bool,
    /// The last move, if it castled.
    castled: Option<Castle>,
    claimed: bool,
    auto_end: bool,
}

impl Chess {
    pub fn start(setup: Setup<'_>) -> Result<Self, SetupError> {
        let is_chess960 = setup.options.text("variant") == "chess960";
        let drawn = (is_chess960 && setup.position.is_none()).then(|| chess960::draw_start(setup.chance));
        let (position, sheet) = notation::read_fen(setup.position.or(drawn.as_deref()), is_chess960)?;
        let mut game = Self {
            position,
            board: board_of(&position)?,
            sheet,
            earlier: CountedTrail::default(),
            occurrences: 1,
            has_repeated: false,
            castled: None,
            claimed: false,
            auto_end: setup.options.auto_end(),
        };
        game.forget_illegal_en_passant();
        Ok(game)
    }

    /// A capture that would expose the king does not make a position differ from its repetitions.
    fn forget_illegal_en_passant(&mut self) {
        let takers = self.position.en_passant_takers();
        let can_take =
            |to: &Square| takers.iter().any(|from| self.board.is_legal(Move { from, to: *to, promotion: None }));
        self.position.en_passant = self.position.en_passant.filter(can_take);
    }

    /// The generator writes castling as the king taking its own rook.
    fn for_generator(&self, mv: Move) -> Move {
        self.position.castle(mv).map_or(mv, |castle| Move { to: castle.rook, ..mv })
    }

    /// Visits the legal moves as origins and their targets. An origin may come twice.
    fn each_origin(&self, mut visit: impl FnMut(Square, BitBoard)) {
        let own = self.position.army(self.position.turn);
        self.board.generate_moves(|moves| {
            let mut targets = moves.to & !own;
            if targets != moves.to {
                let castles = self.position.castles(self.position.turn).filter(|castle| moves.to.has(castle.rook));
                targets |= castles.map(|castle| self.position.castling_target(castle)).collect();
            }
            visit(moves.from, targets);
            false
        });
    }

    fn is_in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    fn check_move(&self, mv: Move) -> Result<(), ActionError> {
        self.position.check(mv)?;
        if self.board.is_legal(self.for_generator(mv)) {
            return Ok(());
        }
        Err(ActionError::illegal(match self.position.castle(mv) {
            Some(_) => Rule::new("castling-through-check", "the king may not castle out of, through or into check"),
            None if self.is_in_check() => Rule::new("check-unanswered", "the check must be answered"),
            None => Rule::new("into-check", "the king would be in check"),
        }))
    }

    fn play_move(&mut self, mv: Move) {
        let before = self.position;
        self.castled = before.castle(mv);
        self.board.play_unchecked(self.for_generator(mv));
        let capture = self.position.play(mv);
        self.forget_illegal_en_passant();

        let is_progress = capture.is_some() || before.all(Kind::Pawn).has(mv.from);
        self.sheet.record(before.turn, capture, is_progress);
        if is_progress {
            (self.earlier, self.has_repeated) = (CountedTrail::default(), false);
        } else {
            self.earlier.push(before);
        }
        self.occurrences = 1 + self.earlier.count(&self.position);
        self.has_repeated |= self.occurrences > 1;
    }

    fn draw_reason(&self, limits: &DrawLimits) -> Option<&'static str> {
        if self.occurrences >= limits.occurrences {
            return Some("repetition");
        }
        (self.sheet.quiet_plies >= limits.quiet_plies).then_some("no-progress")
    }

    fn may_claim(&self) -> bool {
        self.draw_reason(&BY_CLAIM).is_some()
    }

    fn may_claim_after(&self, mv: Move) -> bool {
        let mut after = self.clone();
        after.play_move(mv);
        after.may_claim()
    }

    fn offer_claims(&self, inputs: &mut Inputs) {
        if self.may_claim() {
            inputs.push(Input::button(CLAIM));
        }
        if self.has_repeated || self.sheet.quiet_plies >= BY_CLAIM.quiet_plies - 1 {
            self.each_origin(|from, targets| {
                if !self.position.all(Kind::Pawn).has(from) {
                    let drawing = targets.iter().filter(|&to| self.may_claim_after(Move { from, to, promotion: None }));
                    notation::offer(&self.position, CLAIM_WITH_MOVE, from, drawing.collect(), inputs);
                }
            });
        }
    }
}

fn board_of(position: &Position) -> Result<Board, SetupError> {
    let mut builder = BoardBuilder::empty();
    for (square, colour, kind) in position.within(BitBoard::FULL) {
        *builder.square_mut(square) = Some((kind, colour));
    }
    for colour in Color::ALL {
        let kept = || position.castles(colour).filter(|castle| position.castling.has(castle.rook));
        let [short, long] =
            [true, false].map(|is_short| kept().find(|c| (c.rook > c.king) == is_short).map(|c| c.rook.file()));
        *builder.castle_rights_mut(colour) = CastleRights { short, long };
    }
    builder.side_to_move = position.turn;
    builder.en_passant = position.en_passant;

    // The builder does not notice kings that touch.
    let king_ring = position.pieces(position.turn, Kind::King).next_square().map(cozy_chess::get_king_moves);
    if king_ring.is_some_and(|ring| !ring.is_disjoint(position.all(Kind::King))) {
        return Err(SetupError::position("the kings stand next to each other"));
    }
    // Reading the FEN has ruled out the builder's other objections.
    match builder.build() {
        Ok(board) if board.checkers().len() > 2 => Err(SetupError::position("no move checks with three pieces")),
        Ok(board) => Ok(board),
        Err(BoardBuilderError::InvalidEnPassant) => {
            Err(SetupError::position("the pawn's double step cannot have given this check"))
        }
        Err(_) => Err(SetupError::position("the side that has just moved is in check")),
    }
}

impl Rules for Chess {
    type Action = Action;

    const COUNTERS: std::ops::Range<usize> = 4..6;

    fn position(&self) -> String {
        notation::write_fen(&self.position, &self.sheet)
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        notation::compose_fen(arrangement)
    }

    fn to_act(&self) -> SeatSet {
        seat_of(self.position.turn).into()
    }

    fn outcome(&self) -> Option<Outcome> {
        if !self.board.generate_moves(|_| true) {
            let mover = seat_of(!self.position.turn);
            return Some(if self.is_in_check() {
                Outcome::win(mover, "checkmate")
            } else {
                Outcome::draw("stalemate")
            });
        }
        let reason = if self.claimed {
            self.draw_reason(&BY_CLAIM)
        } else if !self.auto_end {
            None
        } else if Color::ALL.into_iter().any(|colour| material::can_mate(&self.position, colour)) {
            self.draw_reason(&AUTOMATIC)
        } else {
            Some("insufficient-material")
        };
        reason.map(Outcome::draw)
    }

    fn actions(&self, _: Seat, actions: &mut Vec<Action>) {
        self.each_origin(|from, targets| self.position.each_move(from, targets, |mv| actions.push(Action::Move(mv))));
    }

    fn parse(&self, text: &str) -> Result<Action, ActionError> {
        let action = match text.strip_prefix(CLAIM_WITH_MOVE) {
            Some(intended) => notation::read_move(intended).map(|mv| Action::Claim(Some(mv))),
            None if text == CLAIM => Some(Action::Claim(None)),
            None => notation::read_move(text).map(Action::Move),
        };
        action.ok_or(ActionError::malformed("a move such as e2e4, e7e8q, e1g1 or Nf3, or claim, or claim:g1f3"))
    }

    fn text(&self, action: &Action) -> String {
        match *action {
            Action::Move(mv) => notation::write_move(mv),
            Action::Claim(None) => CLAIM.to_owned(),
            Action::Claim(Some(mv)) => format!("{CLAIM_WITH_MOVE}{}", notation::write_move(mv)),
        }
    }

    fn check(&self, _: Seat, action: &Action) -> Result<(), ActionError> {
        let is_founded = match *action {
            Action::Move(mv) => return self.check_move(mv),
            Action::Claim(None) => self.may_claim(),
            Action::Claim(Some(mv)) => self.check_move(mv).map(|()| self.may_claim_after(mv))?,
        };
        let rule = Rule::new(
            "no-draw-to-claim",
            "a claim needs a third occurrence, or fifty moves without a capture or pawn move",
        );
        is_founded.then_some(()).ok_or(ActionError::illegal(rule))
    }

    fn play(&mut self, _: Seat, action: &Action, _: &mut dyn Chance) {
        self.claimed = matches!(action, Action::Claim(_));
        if let Action::Move(mv) | Action::Claim(Some(mv)) = *action {
            self.play_move(mv);
        }
    }

    fn inputs(&self, _: Seat, inputs: &mut Inputs) {
        let mut by_origin = [BitBoard::EMPTY; Square::NUM];
        self.each_origin(|from, targets| by_origin[from as usize] |= targets);
        for from in self.position.army(self.position.turn) {
            notation::offer(&self.position, "", from, by_origin[from as usize], inputs);
        }
        self.offer_claims(inputs);
    }

    fn view(&self, _: Viewpoint) -> View {
        let mut view = View::new(2);
        for (square, colour, kind) in self.position.within(BitBoard::FULL) {
            view.put(cell(square), piece(colour, kind));
        }
        self.sheet.add_trays(&mut view);
        view.mark("check", self.is_in_check().then(|| cell(self.board.king(self.position.turn))));
        view
    }

    fn report(&self, seat: Seat, action: &Action, _: Viewpoint) -> Report {
        let mut report = Report::new(self.text(action), []);
        if let Action::Move(mv) | Action::Claim(Some(mv)) = *action {
            report.path = vec![cell(mv.from), cell(self.castled.map_or(mv.to, |castle| castle.king_to))];
            self.sheet.add_capture(colour_of(seat), &mut report);
            if let Some(castle) = self.castled {
                report.fact("castled", if castle.rook > castle.king { "short" } else { "long" });
            }
        }
        report
    }

    fn effects(&self, seat: Seat, action: &Action, _: Viewpoint, effects: &mut Effects) {
        if let Action::Move(mv) | Action::Claim(Some(mv)) = *action {
            super::effects::add_move(&self.position, mv, self.castled, self.sheet.capture, effects);
            if self.is_in_check() {
                effects.seat(EffectKind::Check, seat.opponent(), [cell(self.board.king(self.position.turn))]);
            }
        }
        if self.claimed {
            effects.add(EffectKind::Chose);
        }
    }

    fn forfeit(&mut self, seat: Seat, cause: Forfeit) -> Option<Outcome> {
        if cause == Forfeit::TimedOut && !material::can_mate(&self.position, !colour_of(seat)) {
            return Some(Outcome::draw("timeout-insufficient-material"));
        }
        Some(Outcome::win(seat.opponent(), cause.reason()))
    }

    fn readings(&self, _: Seat, text: &str) -> Option<Vec<Action>> {
        let intended = text.strip_prefix(CLAIM_WITH_MOVE);
        let action = |mv| if intended.is_some() { Action::Claim(Some(mv)) } else { Action::Move(mv) };
        Some(super::san::read(&self.position, intended.unwrap_or(text))?.into_iter().map(action).collect())
    }
}

impl Strategy for Chess {
    fn evaluate(&self, seat: Seat) -> i32 {
        let lead = weighed(self, seat) / self.occurrences.max(1) as i32;
        faded(lead, self.sheet.quiet_plies, AUTOMATIC.quiet_plies)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, colour_of(seat), tally);
    }

    fn may_check(&self, action: &Action) -> bool {
        if let Action::Move(mv) = action { strategy::checks(&self.position, *mv) } else { true }
    }

    fn forget_history(&mut self) {
        self.earlier = CountedTrail::default();
    }

    fn gain(&self, action: &Action) -> i32 {
        if let Action::Move(mv) = action { strategy::gain(&self.position, *mv) } else { 0 }
    }

    fn key(&self) -> u64 {
        hash(self.position)
    }

    fn is_in_check(&self) -> bool {
        Self::is_in_check(self)
    }

    fn passed(&self) -> Option<Self> {
        let (mut position, board) = (self.position, self.board.null_move()?);
        let has_piece = !position.army(position.turn).is_subset(position.all(Kind::Pawn) | position.all(Kind::King));
        (position.turn, position.en_passant) = (!position.turn, None);
        has_piece.then(|| Self { position, board, earlier: CountedTrail::default(), ..*self })
    }
}
