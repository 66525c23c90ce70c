//! The blocks of the index. Each holds everything about a range of keys, so one block answers for a position.

use std::ops::RangeInclusive;

use qipan_export::Next;
use qipan_games::Seat;
use qipan_wire::ApiError;
use qipan_wire::internal::PositionBlock;

use crate::Key;

/// Four blocks of about this size fill a page of Postgres, and none is moved out of its row.
const BLOCK_BYTES: usize = 1900;

pub type KeyRange = RangeInclusive<Key>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DamagedIndex;

impl From<DamagedIndex> for ApiError {
    fn from(_: DamagedIndex) -> Self {
        Self::internal("the position index is damaged: run `qipan rebuild`")
    }
}

/// One game's first visit to one position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Posting<'a> {
    pub key: Key,
    pub next: Next<'a>,
    pub number: i64,
}

/// The games that played one action from one position, or that ended there.
pub(crate) struct Group<'a> {
    key: Key,
    pub next: Next<'a>,
    /// Each is the difference from the one before.
    steps: &'a [i64],
}

impl Group<'_> {
    /// The numbers of their results, ascending.
    pub fn numbers(&self) -> impl Iterator<Item = i64> + '_ {
        self.steps.iter().scan(0_i64, |number, step| {
            *number = number.wrapping_add(*step);
            Some(*number)
        })
    }
}

fn groups(block: &PositionBlock) -> Result<Vec<Group<'_>>, DamagedIndex> {
    let (mut actions, mut numbers) = (block.actions.split_terminator('\n'), block.numbers.as_slice());
    if [block.seats.len(), block.counts.len()] != [block.keys.len(); 2] {
        return Err(DamagedIndex);
    }
    let group = |((key, seat), count): ((&u64, &u8), &u32)| {
        let (action, seat) = (actions.next()?, Seat::new((*seat).into())?);
        let (next, steps) = ((!action.is_empty()).then_some((seat, action)), numbers.split_off(..*count as usize)?);
        Some(Group { key: Key(*key as i64), next, steps })
    };
    block.keys.iter().zip(&block.seats).zip(&block.counts).map(group).collect::<Option<_>>().ok_or(DamagedIndex)
}

/// What a block holds for one position.
pub(crate) fn games_at(block: &PositionBlock, key: Key) -> Result<impl Iterator<Item = Group<'_>>, DamagedIndex> {
    Ok(groups(block)?.into_iter().filter(move |group| group.key == key))
}

/// The part of some segments' blocks that lies in `keys`, as the blocks of one segment.
pub fn merge_blocks(blocks: &[PositionBlock], keys: &KeyRange) -> Result<Vec<(KeyRange, PositionBlock)>, DamagedIndex> {
    let mut postings = Vec::new();
    for block in blocks {
        for group in groups(block)?.iter().filter(|group| keys.contains(&group.key)) {
            postings.extend(group.numbers().map(|number| Posting { key: group.key, next: group.next, number }));
        }
    }
    // Each segment's postings are in order already, which this sort makes use of.
    postings.sort();
    Ok(encode(&postings))
}

/// `postings` must be sorted.
pub(crate) fn encode(postings: &[Posting<'_>]) -> Vec<(KeyRange, PositionBlock)> {
    let (mut blocks, mut room) = (Vec::<(KeyRange, PositionBlock)>::new(), 0);
    for position in postings.chunk_by(|a, b| a.key == b.key) {
        let (key, groups) = (position[0].key, || position.chunk_by(|a, b| a.next == b.next));
        let bytes: usize = groups().map(encoded_bytes).sum();
        if bytes > room {
            blocks.push((key..=key, PositionBlock::default()));
            room = BLOCK_BYTES;
        }
        room = room.saturating_sub(bytes);
        let Some((keys, block)) = blocks.last_mut() else { continue };
        *keys = *keys.start()..=key;
        for group in groups() {
            let (seat, action) = group[0].next.unwrap_or((Seat::FIRST, ""));
            block.keys.push(key.0 as u64);
            block.seats.push(seat.index() as u8);
            block.actions.extend([action, "\n"]);
            block.counts.push(group.len() as u32);
            block.numbers.extend(steps(group));
        }
    }
    blocks
}

fn steps(group: &[Posting<'_>]) -> impl Iterator<Item = i64> {
    group.iter().scan(0, |last, posting| Some(posting.number - std::mem::replace(last, posting.number)))
}

fn encoded_bytes(group: &[Posting<'_>]) -> usize {
    let varint = |number: i64| (number | 1).unsigned_abs().ilog2() as usize / 7 + 1;
    let action = group[0].next.map_or(0, |(_, action)| action.len());
    size_of::<Key>() + 2 + action + varint(group.len() as i64) + steps(group).map(varint).sum::<usize>()
}
