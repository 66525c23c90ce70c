//! What a bot makes of a position.

use super::{Upright, are_allied};
use crate::games::junqi::kind::Kind;
use crate::{Cell, Seat};

const FLAG: i32 = 3000;

impl Upright {
    /// Material, and how near each piece is to an enemy flag. Only a clash puts off the draw, so both sides press on.
    pub(super) fn lead(&self, seat: Seat) -> i32 {
        let map = self.table.map;
        let flags: Vec<_> = self.on_board().filter(|(_, id)| self.armies[*id].kind == Kind::Flag).collect();
        let worth = |cell: Cell, owner: Seat, kind: Kind| {
            let targets = flags.iter().filter(|(_, flag)| !are_allied(flag.seat, owner));
            let nearness = targets.map(|(flag, _)| 20 - map.distance(cell, *flag)).max().unwrap_or(0).max(0);
            match kind {
                Kind::Flag => FLAG,
                Kind::Mine => kind.value(),
                _ if map.headquarters_of(cell).is_some() => kind.value() / 2,
                _ => kind.value() + nearness * nearness * (kind.value() + 300) / 2000,
            }
        };
        let signed = self.on_board().map(|(cell, id)| {
            let worth = worth(cell, id.seat, self.armies[id].kind);
            if are_allied(id.seat, seat) { worth } else { -worth }
        });
        signed.sum()
    }
}
