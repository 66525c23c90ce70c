//! What one ending does to its players' coins.

use qipan_games::{SeatSet, Stakes};
use qipan_table::CorruptLog;
use qipan_wire::pb::CoinEntryKind;

use crate::store::{CoinEntry, PlayerRecords, Settlement};

/// What each seat gains. The fee is rounded down, and leaves circulation.
fn gains(stakes: Stakes, winners: SeatSet, balances: &[i64]) -> Vec<i64> {
    let stake = balances.iter().copied().fold(stakes.amount.try_into().unwrap_or(i64::MAX), i64::min);
    let fee = (i128::from(stake) * i128::from(stakes.fee_percent.min(100)) / 100) as i64;
    let seats = SeatSet::all(balances.len());
    let gain = |seat| match winners.len() as i64 {
        0 => -fee,
        sharing if winners.contains(seat) => (stake - fee).saturating_mul(seats.minus(winners).len() as i64) / sharing,
        _ => -stake,
    };
    seats.iter().map(gain).collect()
}

/// The stakes are capped by the players' balances when the game was first settled. A correction uses those balances
/// again, and moves the difference: a player who is owed coins gets them all, and one who owes pays what they have.
pub(crate) fn settle(
    Settlement { position, ending, effects }: &mut Settlement,
    records: &mut PlayerRecords,
) -> Result<(), CorruptLog> {
    const NO_WALLET: CorruptLog = CorruptLog("a player has no wallet");
    let seats = ending.players.len();
    let kind = if effects.coins.is_empty() {
        let balance = |player| records.wallets.get(player).map(|wallet| wallet.balance).ok_or(NO_WALLET);
        effects.balances_before = ending.players.iter().map(balance).collect::<Result<_, _>>()?;
        effects.coins = vec![0; seats];
        CoinEntryKind::Game
    } else {
        CoinEntryKind::Correction
    };
    if effects.coins.len() != seats || effects.balances_before.len() != seats {
        return Err(CorruptLog("its effects on coins do not fit its seats"));
    }
    let due =
        ending.stakes.map_or(vec![0; seats], |stakes| gains(stakes, ending.outcome.winners, &effects.balances_before));
    for ((&player, due), moved) in ending.players.iter().zip(due).zip(&mut effects.coins) {
        let wallet = records.wallets.get_mut(&player).ok_or(NO_WALLET)?;
        let balance = wallet.balance.saturating_add(due.saturating_sub(*moved)).max(0);
        let amount = balance - wallet.balance;
        ending.result.coin_changes.push(amount);
        if amount != 0 {
            *moved = moved.saturating_add(amount);
            wallet.balance = balance;
            wallet.entries += 1;
            let (number, game) = (wallet.entries, Some(ending.id));
            records.ledger.push(CoinEntry { player, number, at: position.at, amount, balance, game, kind });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use qipan_games::Seat;

    use super::*;

    fn stakes(amount: u64, fee_percent: u8) -> Stakes {
        Stakes { multiplier: 1, amount, fee_percent }
    }

    #[test]
    fn the_loser_pays_the_amount_and_the_winner_gets_it_less_the_fee() {
        assert_eq!(gains(stakes(120, 5), Seat::SECOND.into(), &[1000, 1000]), [-120, 114]);
        assert_eq!(gains(stakes(130, 5), Seat::FIRST.into(), &[1000, 1000]), [124, -130]);
        assert_eq!(gains(stakes(120, 100), Seat::FIRST.into(), &[1000, 1000]), [0, -120]);
    }

    #[test]
    fn the_smaller_balance_caps_the_amount_whoever_has_it() {
        assert_eq!(gains(stakes(4000, 5), Seat::FIRST.into(), &[9000, 100]), [95, -100]);
        assert_eq!(gains(stakes(4000, 5), Seat::FIRST.into(), &[100, 9000]), [95, -100]);
        assert_eq!(gains(stakes(4000, 5), Seat::FIRST.into(), &[0, 9000]), [0, 0]);
        assert_eq!(gains(stakes(u64::MAX, 0), Seat::FIRST.into(), &[i64::MAX; 2]), [i64::MAX, -i64::MAX]);
    }

    #[test]
    fn a_draw_costs_each_side_its_share_of_the_capped_amount() {
        assert_eq!(gains(stakes(120, 5), SeatSet::EMPTY, &[1000, 1000]), [-6, -6]);
        assert_eq!(gains(stakes(4000, 5), SeatSet::EMPTY, &[1000, 200]), [-10, -10]);
    }
}
