//! The requests that a game has carried out.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use qipan_games::SeatSet;
use rpds::{ListSync, RedBlackTreeMapSync};

use crate::{Receipt, RequestId, Seq};

const FILTER_WORDS: usize = 32;
/// The first receipts go in a list, which is cheaper than a map. Most games have no more than this.
const LISTED: usize = 256;

type Index = RedBlackTreeMapSync<(RequestId, usize), (Receipt, Seq)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Receipts {
    newest_first: ListSync<(Receipt, Seq)>,
    /// A Bloom filter of their ids. Nearly every request is new, and this spares it a walk of the whole list.
    filter: [u64; FILTER_WORDS],
    /// Those after the first [`LISTED`], by request and seat.
    indexed: Option<Index>,
}

impl Receipts {
    pub(crate) fn add(&mut self, receipt: Receipt, seq: Seq) {
        if self.newest_first.len() == LISTED {
            let key = (receipt.request.clone(), receipt.seat.index());
            return self.indexed.get_or_insert_with(RedBlackTreeMapSync::new_sync).insert_mut(key, (receipt, seq));
        }
        let (word, bits) = filter_bits(&receipt.request);
        self.filter[word] |= bits;
        self.newest_first.push_front_mut((receipt, seq));
    }

    /// The receipt that any of `seats` got for `request`, and its entry.
    pub(crate) fn find(&self, request: &RequestId, seats: SeatSet) -> Option<&(Receipt, Seq)> {
        let indexed = self.indexed.as_ref();
        let found = indexed.and_then(|map| seats.iter().find_map(|seat| map.get(&(request.clone(), seat.index()))));
        found.or_else(|| self.find_listed(request, seats))
    }

    fn find_listed(&self, request: &RequestId, seats: SeatSet) -> Option<&(Receipt, Seq)> {
        let (word, bits) = filter_bits(request);
        if self.filter[word] & bits != bits {
            return None;
        }
        self.newest_first.iter().find(|(receipt, _)| receipt.request == *request && seats.contains(receipt.seat))
    }
}

/// A word of the filter, and up to three bits of it.
fn filter_bits(request: &RequestId) -> (usize, u64) {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(request.as_str());
    (hash as usize % FILTER_WORDS, [16, 24, 32].into_iter().fold(0, |bits, shift| bits | 1 << ((hash >> shift) % 64)))
}

#[cfg(test)]
mod tests {
    use qipan_games::Seat;

    use super::*;

    #[test]
    fn every_request_is_found_for_its_own_seat_however_many_there_are() {
        let id = |number: u32| RequestId::parse(&number.to_string()).unwrap().unwrap();
        let mut receipts = Receipts::default();
        for number in 0..2000 {
            assert!(receipts.find(&id(number), Seat::FIRST.into()).is_none());
            receipts.add(Receipt { seat: Seat::FIRST, request: id(number), digest: Default::default() }, Seq(number));
        }
        for number in 0..2000 {
            assert_eq!(receipts.find(&id(number), Seat::FIRST.into()).unwrap().1, Seq(number));
            assert!(receipts.find(&id(number), Seat::SECOND.into()).is_none());
        }
    }
}
