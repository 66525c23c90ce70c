//! Plays written moves under the rules. Where a move fits several actions, each is followed until one is left.

use qipan_games::{ActionError, Chance, Forfeit, LoggedChance, OptionSpec, Seat, Setup, State};

use crate::draws::Draws;
use crate::limits::MAX_READINGS;
use crate::notation::Notation;
use crate::text::quoted;
use crate::{Cause, Draft, Fault, Header, Move};

pub(crate) struct Replayed {
    /// The start in canonical text, unless it is the usual one.
    pub position: Option<String>,
    pub state: State,
    pub played: Vec<(Seat, String)>,
    pub chance: Vec<u32>,
    pub needs_seats: bool,
}

pub(crate) enum Stop {
    /// There are moves after an ending that an option can switch off.
    PlaysOn,
    /// This seat's move fits no legal action.
    Illegal(Seat, Fault),
    Other(Fault),
}

impl<T: Into<Fault>> From<T> for Stop {
    fn from(fault: T) -> Self {
        Self::Other(fault.into())
    }
}

/// One way to read the moves so far.
#[derive(Clone)]
struct Reading<N> {
    state: State,
    notation: N,
    played: Vec<(Seat, String)>,
    needs_seats: bool,
}

impl<N: Notation> Reading<N> {
    fn seat_of(&self, written: &Move<'_>) -> Seat {
        written.seat.or(self.state.to_act().first()).unwrap_or(Seat::FIRST)
    }

    fn play(mut self, seat: Seat, action: &str, text: &str, chance: &mut dyn Chance) -> Result<Self, Cause> {
        self.needs_seats |= self.state.to_act().first() != Some(seat);
        let action = apply(&mut self.state, seat, action, chance).map_err(|error| refused(text, error))?;
        self.played.push((seat, action));
        Ok(self)
    }

    /// Adds every legal continuation to `next`, or says why there is none.
    fn branch(self, written: &Move<'_>, chance: &mut dyn Chance, next: &mut Vec<Self>) -> Result<(), Cause> {
        if self.state.outcome().is_some() {
            return Err(Cause::GameOver { text: quoted(&written.text) });
        }
        let seat = self.seat_of(written);
        let actions = self.notation.candidates(&self.state, seat, &written.text);
        let actions = actions.map_err(|detail| Cause::UnreadableMove { text: quoted(&written.text), detail })?;
        let (last, others) = actions.split_last().ok_or_else(|| Cause::NoSuchMove { text: quoted(&written.text) })?;
        let before = next.len();
        next.extend(others.iter().filter_map(|action| self.clone().play(seat, action, &written.text, chance).ok()));
        match self.play(seat, last, &written.text, chance) {
            Ok(reading) => next.push(reading),
            Err(cause) if next.len() == before => return Err(cause),
            Err(_) => {}
        }
        Ok(())
    }
}

pub(crate) fn replay<N: Notation>(draft: &Draft<'_>, notation: N) -> Result<Replayed, Stop> {
    let Header { options, .. } = &draft.header;
    let mut draws = Draws::new(draft);
    let state = draft.header.start(&mut draws)?;
    draws.check()?;
    let position = unusual_start(&draft.header, &state);
    let can_play_on = options.is_on(OptionSpec::AUTO_END.name);

    let played = Vec::with_capacity(draft.moves.len());
    let (mut readings, mut next) = (vec![Reading { state, notation, played, needs_seats: false }], Vec::new());
    for (index, written) in draft.moves.iter().enumerate() {
        let mut refusal = None;
        for reading in readings.drain(..) {
            if can_play_on && reading.state.outcome().is_some() {
                return Err(Stop::PlaysOn);
            }
            let seat = reading.seat_of(written);
            refusal = refusal.or(reading.branch(written, &mut draws, &mut next).err().map(|cause| (seat, cause)));
        }
        std::mem::swap(&mut readings, &mut next);
        draws.check().map_err(|cause| fault_at(draft, index, cause))?;
        if let Some((seat, cause)) = refusal.filter(|_| readings.is_empty()) {
            return Err(Stop::Illegal(seat, fault_at(draft, index, cause)));
        }
        if readings.len() > if N::LATER_MOVES_DECIDE { MAX_READINGS } else { 1 } {
            break;
        }
    }
    match (readings.pop(), readings.pop()) {
        (Some(Reading { state, played, needs_seats, .. }), None) => {
            Ok(Replayed { position, state, played, chance: draws.finish()?, needs_seats })
        }
        (one, other) => {
            let pairs = one.iter().flat_map(|one| &one.played).zip(other.iter().flat_map(|other| &other.played));
            let (index, (a, b)) = pairs.enumerate().find(|(_, (a, b))| a != b).ok_or(Cause::NoReading)?;
            let (text, first, second) = (quoted(&draft.moves[index].text), b.1.clone(), a.1.clone());
            Err(fault_at(draft, index, Cause::AmbiguousMove { text, first, second }).into())
        }
    }
}

pub(crate) fn fault_at(draft: &Draft<'_>, index: usize, cause: Cause) -> Fault {
    Fault { line: draft.moves[index].line, ply: Some(index + 1), cause: cause.into() }
}

/// `text` is the move as the file has it.
pub(crate) fn refused(text: &str, error: ActionError) -> Cause {
    let (text, detail) = (quoted(text), error.to_string());
    let rule = error.rule().map(|rule| rule.code.clone()).unwrap_or_default();
    match error {
        ActionError::Malformed { .. } => Cause::UnreadableMove { text, detail },
        _ => Cause::IllegalMove { text, rule, detail },
    }
}

fn unusual_start(Header { game, revision, options, position, .. }: &Header, start: &State) -> Option<String> {
    let given = position.as_ref()?;
    if game.traits.chance {
        // Setting up may have drawn chance outcomes, and only the original text would draw the same ones.
        return Some(given.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    // A start that an option draws by chance is never the usual one.
    let mut no_draws = LoggedChance::new(&[]);
    let usual = game.start_from(Setup { revision: *revision, options, position: None, chance: &mut no_draws });
    let usual = usual.ok().filter(|_| no_draws.fitted()).map(|state| state.position());
    Some(start.position()).filter(|position| Some(position) != usual.as_ref())
}

/// Plays an action or a forfeit, and returns its canonical text.
pub(crate) fn apply(
    state: &mut State,
    seat: Seat,
    action: &str,
    chance: &mut dyn Chance,
) -> Result<String, ActionError> {
    if !action.starts_with(Forfeit::PREFIX) {
        return state.play(seat, action, chance);
    }
    let cause = Forfeit::from_action(action);
    let cause = cause.ok_or_else(|| ActionError::malformed("forfeit: with resignation, timeout or disconnection"))?;
    let is_seated = seat.index() < state.true_view().sides.len().max(2);
    if !is_seated || state.out().contains(seat) {
        return Err(ActionError::NotToAct);
    }
    state.forfeit(seat, cause);
    Ok(action.to_owned())
}
