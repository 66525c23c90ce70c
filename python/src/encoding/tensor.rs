//! What one seat knows, as numbers: planes with a value for each cell, and then single features.

use std::fmt::Display;

use qipan_games::{Cell, Game, Gesture, Layout, Piece, Seat, SeatSet, State, View, Viewer, Vocabulary};

use super::{Numbering, Turn};

/// Stands for a numeric fact that the view does not give.
const ABSENT: f32 = -1.0;

#[derive(Default)]
pub struct Names(pub Vec<String>);

impl Names {
    /// Adds `kind:item` for each item, and returns the place of the first.
    fn each(&mut self, kind: &str, items: impl IntoIterator<Item = impl Display>) -> usize {
        let first = self.0.len();
        self.0.extend(items.into_iter().map(|item| format!("{kind}:{item}")));
        first
    }

    fn one_if(&mut self, is_wanted: bool, name: &str) -> Option<usize> {
        is_wanted.then(|| {
            self.0.push(name.to_owned());
            self.0.len() - 1
        })
    }
}

/// Where each group of planes begins. Those of the pieces come first.
struct Planes {
    side: usize,
    fog: Option<usize>,
    mark: usize,
    last: usize,
    picked: Option<usize>,
}

/// Where each group of features begins.
struct Features {
    seat: usize,
    own_side: usize,
    to_act: usize,
    out: usize,
    plies: usize,
    last_seat: usize,
    last_still: usize,
    phase: usize,
    numbers: usize,
    lists: usize,
    trays: usize,
    chosen: usize,
    placing: usize,
}

pub struct Tensor {
    pub plane_names: Names,
    pub feature_names: Names,
    planes: Planes,
    features: Features,
    cells: usize,
    seats: usize,
    words: Vocabulary,
    codes: Vec<&'static str>,
    /// The place in `codes` of each code that is one byte.
    by_byte: [Option<u8>; 256],
}

impl Tensor {
    pub fn new(game: &Game, layout: &Layout) -> Self {
        let (words, seats, sides) = (game.vocabulary, layout.seats(), 0..layout.sides.len());
        let has = |gesture| game.gestures.contains(&gesture);
        let has_secrets = game.traits.hidden_information;
        let codes: Vec<_> = game.pieces.iter().map(|it| it.code).chain(has_secrets.then_some(Piece::UNKNOWN)).collect();
        let mut by_byte = [None; 256];
        for (index, code) in (0..).zip(&codes) {
            if let [byte] = code.as_bytes() {
                by_byte[usize::from(*byte)] = Some(index);
            }
        }

        let mut plane_names = Names::default();
        plane_names.each("piece", &codes);
        let planes = Planes {
            side: plane_names.each("side", sides.clone()),
            fog: plane_names.one_if(has_secrets, "fog"),
            mark: plane_names.each("mark", words.marks),
            last: plane_names.each("last", ["from", "to"]),
            picked: plane_names
                .one_if(has(Gesture::Points) || has(Gesture::Removal) || has(Gesture::Deployment), "picked"),
        };
        let by_seat = |names: &[&str]| -> Vec<_> {
            names.iter().flat_map(|name| (0..seats).map(move |seat| format!("{name}:{seat}"))).collect()
        };
        let trays = by_seat(words.trays);
        let mut names = Names::default();
        let features = Features {
            seat: names.each("seat", 0..seats),
            own_side: names.each("own-side", sides),
            to_act: names.each("to-act", 0..seats),
            out: names.each("out", 0..seats),
            plies: names.each("game", ["plies"]),
            last_seat: names.each("last:seat", 0..seats),
            last_still: names.each("last", ["still"]),
            phase: names.each("phase", words.phases),
            numbers: names.each("fact", words.numbers),
            lists: names.each("fact", by_seat(words.lists)),
            trays: names.each("tray", trays.iter().flat_map(|tray| codes.iter().map(move |it| format!("{tray}:{it}")))),
            chosen: names.each("chosen", words.qualifiers),
            placing: names.each("placing", game.pieces.iter().map(|it| it.code).filter(|_| has(Gesture::Deployment))),
        };
        let cells = layout.board.cells.len();
        Self { plane_names, feature_names: names, planes, features, cells, seats, words, codes, by_byte }
    }

    pub fn size(&self) -> usize {
        self.plane_names.0.len() * self.cells + self.feature_names.0.len()
    }

    /// Fills in `out`, which holds [`Tensor::size`] zeros. It asks the state only for what a live seat is sent.
    pub fn write(&self, state: &State, seat: Seat, turn: Option<&Turn>, numbering: &Numbering, out: &mut [f32]) {
        let (planes, features) = out.split_at_mut(self.plane_names.0.len() * self.cells);
        let mut sheet = Sheet { tensor: self, planes, features };
        let view = state.view(Viewer::Seat(seat));
        sheet.board(&view);
        sheet.surroundings(&view);
        sheet.table(state, &view, seat);
        if let Some(turn) = turn.filter(|turn| turn.seat == seat) {
            sheet.partial_action(turn, numbering);
        }
    }

    fn code(&self, code: &str) -> Option<usize> {
        match code.as_bytes() {
            [byte] => self.by_byte[usize::from(*byte)].map(usize::from),
            _ => place(&self.codes, code),
        }
    }
}

fn place(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|known| *known == name)
}

struct Sheet<'a> {
    tensor: &'a Tensor,
    planes: &'a mut [f32],
    features: &'a mut [f32],
}

impl Sheet<'_> {
    fn add(&mut self, plane: Option<usize>, cell: Cell) {
        if let Some(plane) = plane {
            self.planes[plane * self.tensor.cells + cell.index()] += 1.0;
        }
    }

    fn flag(&mut self, first: usize, seats: SeatSet) {
        seats.iter().for_each(|seat| self.features[first + seat.index()] = 1.0);
    }

    fn board(&mut self, view: &View) {
        let tensor = self.tensor;
        for (cell, piece) in view.pieces() {
            self.add(tensor.code(piece.code), *cell);
            self.add(piece.side.map(|side| tensor.planes.side + usize::from(side.0)), *cell);
        }
        view.fog.iter().for_each(|cell| self.add(tensor.planes.fog, cell));
        for (name, cells) in &view.marks {
            let plane = place(tensor.words.marks, name).map(|mark| tensor.planes.mark + mark);
            cells.iter().for_each(|cell| self.add(plane, cell));
        }
    }

    fn surroundings(&mut self, view: &View) {
        let tensor @ Tensor { features: at, words, seats, codes, .. } = self.tensor;
        for tray in &view.trays {
            let Some(kind) = place(words.trays, tray.kind) else { continue };
            let first = at.trays + (kind * seats + tray.seat.index()) * codes.len();
            tray.pieces
                .iter()
                .filter_map(|it| tensor.code(it.code))
                .for_each(|code| self.features[first + code] += 1.0);
        }
        self.features[at.numbers..at.trays].fill(ABSENT);
        for (name, value) in &view.facts {
            if let Some(phase) = place(words.phases, value).filter(|_| *name == "phase") {
                self.features[at.phase + phase] = 1.0;
            } else if let Some(number) = place(words.numbers, name) {
                self.features[at.numbers + number] = value.parse().unwrap_or(ABSENT);
            } else if let Some(list) = place(words.lists, name) {
                let slots = self.features[at.lists + list * seats..][..*seats].iter_mut();
                slots.zip(value.split(',')).for_each(|(slot, item)| *slot = item.parse().unwrap_or(ABSENT));
            }
        }
    }

    fn table(&mut self, state: &State, view: &View, seat: Seat) {
        let Tensor { planes, features: at, .. } = self.tensor;
        self.flag(at.seat, seat.into());
        if let Some(side) = view.sides.get(seat.index()) {
            self.features[at.own_side + usize::from(side.0)] = 1.0;
        }
        self.flag(at.to_act, state.to_act());
        self.flag(at.out, state.out());
        self.features[at.plies] = state.plies() as f32;
        let Some((actor, report)) = state.last_seat().zip(state.report(Viewer::Seat(seat))) else { return };
        self.flag(at.last_seat, actor.into());
        self.features[at.last_still] = (report.action.is_some() && report.path.is_empty()).into();
        if let [from, .., _] = report.path[..] {
            self.add(Some(planes.last), from);
        }
        if let Some(to) = report.path.last() {
            self.add(Some(planes.last + 1), *to);
        }
    }

    fn partial_action(&mut self, turn: &Turn, numbering: &Numbering) {
        let tensor @ Tensor { planes, features: at, words, .. } = self.tensor;
        let mut stock = turn.stock().filter_map(|code| tensor.code(code));
        for step in &turn.taken {
            if let Some(word) = numbering.word_of(*step).and_then(|word| place(words.qualifiers, word)) {
                self.features[at.chosen + word] = 1.0;
            }
            for cell in numbering.cells_of(*step).into_iter().flatten() {
                self.add(planes.picked, cell);
                self.add(stock.next(), cell);
            }
        }
        if let Some(code) = stock.next() {
            self.features[at.placing + code] = 1.0;
        }
    }
}
