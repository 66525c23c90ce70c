//! Cells, named by their place in a [`Board`](crate::Board), and sets of them.

use std::fmt;

/// An index into [`Board::cells`](crate::Board::cells).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u16);

impl Cell {
    pub const fn at(index: usize) -> Self {
        Self(index as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A bitmap of cells: cell `n` is bit `n % 8` of byte `n / 8`. The last byte is never zero, so equal sets
/// have equal bytes.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct CellSet(Vec<u8>);

impl CellSet {
    pub fn from_bytes(mut bytes: Vec<u8>) -> Self {
        bytes.truncate(bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1));
        Self(bytes)
    }

    /// The set whose cell `n` is bit `n`.
    pub fn from_bits(bits: u128) -> Self {
        Self::from_bytes(bits.to_le_bytes().to_vec())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub fn insert(&mut self, cell: Cell) {
        let byte = cell.index() / 8;
        if byte >= self.0.len() {
            self.0.resize(byte + 1, 0);
        }
        self.0[byte] |= 1 << (cell.0 % 8);
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0.get(cell.index() / 8).is_some_and(|byte| byte & (1 << (cell.0 % 8)) != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        let (mut bytes, mut first, mut bits) = (self.0.iter().enumerate(), 0, 0_u8);
        std::iter::from_fn(move || {
            while bits == 0 {
                (first, bits) = bytes.next().map(|(index, byte)| (index * 8, *byte))?;
            }
            let cell = Cell::at(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(cell)
        })
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Cell::index)).finish()
    }
}
