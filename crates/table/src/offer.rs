//! Proposals that need everyone's consent.

use qipan_games::{BySeat, Seat, SeatSet};

use crate::Seq;

/// A seat may make this many unaccepted offers of one kind, plus one for every [`PLIES_PER_OFFER`] plies.
const FREE_OFFERS: u32 = 3;
const PLIES_PER_OFFER: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfferKind {
    Draw,
    /// Back to before the offering seat's last action.
    Takeback,
    /// A new game between the same players: a rematch, once this one is over.
    Restart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub kind: OfferKind,
    /// The entry that made it. An answer names this, so that it cannot reach a later offer.
    pub id: Seq,
    pub by: Seat,
    pub consenting: SeatSet,
}

/// At most one open offer of each kind.
#[derive(Clone, Debug, Default)]
pub(crate) struct Offers {
    open: [Option<Offer>; 3],
    unaccepted: BySeat<[u32; 3]>,
}

impl Offers {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Offer> + '_ {
        self.open.iter().flatten().copied()
    }

    pub(crate) fn get(&self, kind: OfferKind) -> Option<Offer> {
        self.open[kind as usize]
    }

    pub(crate) fn is_over_limit(&self, seat: Seat, kind: OfferKind, plies: u32) -> bool {
        self.unaccepted[seat][kind as usize] >= FREE_OFFERS + plies / PLIES_PER_OFFER
    }

    pub(crate) fn make(&mut self, offer: Offer) {
        self.unaccepted[offer.by][offer.kind as usize] += 1;
        self.open[offer.kind as usize] = Some(offer);
    }

    pub(crate) fn consent(&mut self, kind: OfferKind, seat: Seat) {
        if let Some(offer) = &mut self.open[kind as usize] {
            offer.consenting = offer.consenting.with(seat);
        }
    }

    pub(crate) fn close(&mut self, kind: OfferKind) {
        self.open[kind as usize] = None;
    }

    pub(crate) fn fulfil(&mut self, kind: OfferKind) {
        if let Some(offer) = self.open[kind as usize].take() {
            let count = &mut self.unaccepted[offer.by][kind as usize];
            *count = count.saturating_sub(1);
        }
    }

    /// Acting instead of answering declines. Any action ends a takeback offer, since it would now undo more.
    pub(crate) fn lapse_on_action(&mut self, seat: Seat) {
        for slot in &mut self.open {
            slot.take_if(|offer| offer.kind == OfferKind::Takeback || !offer.consenting.contains(seat));
        }
    }

    pub(crate) fn close_all(&mut self) {
        self.open = Default::default();
    }
}
