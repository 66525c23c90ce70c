//! Who plays whom, and in which seats: a pure function of one queue and the time.

use qipan_games::{Millis, Seat};
use qipan_table::Timestamp;

use crate::store::Seeker;

const FIRST_WINDOW: f64 = 100.0;
const WIDENING_PER_SECOND: f64 = 20.0;
/// What it costs to get one's last seat again. Each game since takes one off, so how often counts before how lately.
const REPEAT_COST: u32 = 32;

/// How far from their own rating a player who has waited this long will look.
pub fn window(waited: Millis) -> f64 {
    FIRST_WINDOW + WIDENING_PER_SECOND * waited.0 as f64 / 1000.0
}

/// Forms games with one seat for each of `teams`, and returns their players by seat. Longest wait first, each player
/// takes the nearest ratings within their own window, so that nobody is passed over for ever.
///
/// It takes O(n log n), as long as one player's tickets are few.
pub fn pair<'a>(seekers: &'a [Seeker], teams: &[u8], now: Timestamp) -> Vec<Vec<&'a Seeker>> {
    let mut ladder = Ladder::new(seekers);
    let mut by_wait: Vec<_> = ladder.rungs.iter().map(|rung| rung.seeker.since).zip(0..).collect();
    by_wait.sort_unstable();
    let seating = Seating::new(teams);
    let mut games = Vec::new();
    for (since, anchor) in by_wait {
        if let Some(group) = ladder.gather(anchor, teams.len(), window(now.since(since))) {
            games.push(seating.arrange(&group.into_iter().map(|rung| ladder.take(rung)).collect::<Vec<_>>()));
        }
    }
    games
}

/// Those still unpaired, as a linked list in order of rating.
struct Ladder<'a> {
    rungs: Vec<Rung<'a>>,
}

struct Rung<'a> {
    seeker: &'a Seeker,
    below: Option<usize>,
    above: Option<usize>,
    is_taken: bool,
}

impl<'a> Ladder<'a> {
    fn new(seekers: &'a [Seeker]) -> Self {
        let mut sorted: Vec<_> = seekers.iter().map(|seeker| (seeker.rating, seeker.since, seeker)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let rungs = sorted.into_iter().enumerate().map(|(index, (.., seeker))| Rung {
            seeker,
            below: index.checked_sub(1),
            above: Some(index + 1).filter(|above| *above < seekers.len()),
            is_taken: false,
        });
        Self { rungs: rungs.collect() }
    }

    /// `anchor` and the other players nearest to it, if enough are within `window`.
    fn gather(&self, anchor: usize, size: usize, window: f64) -> Option<Vec<usize>> {
        let Rung { seeker, mut below, mut above, is_taken: false } = self.rungs[anchor] else { return None };
        let distance = |rung: Option<usize>| {
            rung.map(|rung| (self.rungs[rung].seeker.rating - seeker.rating).abs()).filter(|gap| *gap <= window)
        };
        let mut group = vec![anchor];
        while group.len() < size {
            let next = match (distance(below), distance(above)) {
                (None, None) => return None,
                (Some(down), up) if up.is_none_or(|up| down < up) => {
                    below.inspect(|&rung| below = self.rungs[rung].below)
                }
                _ => above.inspect(|&rung| above = self.rungs[rung].above),
            }?;
            if group.iter().all(|&member| self.rungs[member].seeker.player != self.rungs[next].seeker.player) {
                group.push(next);
            }
        }
        Some(group)
    }

    fn take(&mut self, rung: usize) -> &'a Seeker {
        let Rung { seeker, below, above, .. } = self.rungs[rung];
        self.rungs[rung].is_taken = true;
        if let Some(below) = below {
            self.rungs[below].above = above;
        }
        if let Some(above) = above {
            self.rungs[above].below = below;
        }
        seeker
    }
}

/// Tries every order of a game's players, of which there are at most 720.
struct Seating {
    /// For each order, which player takes each seat.
    orders: Vec<Vec<usize>>,
    /// The seats of each team. Empty in a game without allies.
    sides: Vec<Vec<usize>>,
}

impl Seating {
    fn new(teams: &[u8]) -> Self {
        let seats = 0..teams.len();
        let mut orders = vec![Vec::new()];
        for _ in seats.clone() {
            let longer = |order: &Vec<usize>| -> Vec<_> {
                let unseated = seats.clone().filter(|player| !order.contains(player));
                unseated.map(|player| [order.as_slice(), &[player]].concat()).collect()
            };
            orders = orders.iter().flat_map(longer).collect();
        }
        let mut by_team: Vec<_> = seats.collect();
        by_team.sort_by_key(|&seat| teams[seat]);
        let sides: Vec<_> = by_team.chunk_by(|&a, &b| teams[a] == teams[b]).map(<[_]>::to_vec).collect();
        Self { orders, sides: if sides.len() < teams.len() { sides } else { Vec::new() } }
    }

    /// The most even teams and, of those, the seats that the players have had least.
    fn arrange<'a>(&self, group: &[&'a Seeker]) -> Vec<&'a Seeker> {
        let costs: Vec<_> = group.iter().map(|seeker| repeat_costs(&seeker.recent_seats)).collect();
        let repeats =
            |order: &[usize]| order.iter().enumerate().map(|(seat, &player)| costs[player][seat]).sum::<u32>();
        let best = self.orders.iter().min_by_key(|order| (self.imbalance(group, order), repeats(order)));
        best.into_iter().flatten().map(|&player| group[player]).collect()
    }

    /// Whole points between the strongest team's mean rating and the weakest's.
    fn imbalance(&self, group: &[&Seeker], order: &[usize]) -> u64 {
        let mean =
            |seats: &Vec<usize>| seats.iter().map(|&seat| group[order[seat]].rating).sum::<f64>() / seats.len() as f64;
        let range =
            self.sides.iter().map(|seats| (mean(seats), mean(seats))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        range.map_or(0, |(weakest, strongest)| (strongest - weakest).round() as u64)
    }
}

fn repeat_costs(recent: &[Seat]) -> [u32; Seat::LIMIT] {
    let mut costs = [0; Seat::LIMIT];
    recent.iter().zip((1..=REPEAT_COST).rev()).for_each(|(seat, cost)| costs[seat.index()] += cost);
    costs
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use crate::store::TicketId;
    use qipan_table::PlayerId;
    use uuid::Uuid;

    use super::*;

    const NOW: Timestamp = Timestamp(1_000_000);
    const TWO: &[u8] = &[0, 1];

    fn seeker(player: u128, rating: f64, waited_s: u64) -> Seeker {
        let (ticket, player) = (TicketId(Uuid::new_v4()), PlayerId(Uuid::from_u128(player)));
        Seeker { ticket, player, rating, since: NOW - Millis::seconds(waited_s), recent_seats: Vec::new() }
    }

    fn players(seekers: &[Seeker], teams: &[u8]) -> Vec<Vec<u128>> {
        let numbers = |game: Vec<&Seeker>| game.iter().map(|seeker| seeker.player.0.as_u128()).collect();
        pair(seekers, teams, NOW).into_iter().map(numbers).collect()
    }

    #[test]
    fn the_longest_wait_gets_the_nearest_rating() {
        let seekers = [seeker(1, 1440.0, 0), seeker(2, 1500.0, 2), seeker(3, 1550.0, 0), seeker(4, 1551.0, 1)];
        assert_eq!(players(&seekers, TWO), [[2, 3], [4, 1]]);
    }

    #[test]
    fn the_window_widens_with_waiting() {
        assert!(players(&[seeker(1, 1500.0, 9), seeker(2, 1800.0, 0)], TWO).is_empty());
        assert_eq!(players(&[seeker(1, 1500.0, 10), seeker(2, 1800.0, 0)], TWO), [[1, 2]]);
    }

    #[test]
    fn nobody_plays_themself() {
        let mut seekers = vec![seeker(1, 1500.0, 3), seeker(1, 1500.0, 2)];
        assert!(players(&seekers, TWO).is_empty());
        seekers.extend([seeker(2, 1510.0, 1), seeker(2, 1510.0, 0)]);
        assert_eq!(players(&seekers, TWO), [[1, 2], [1, 2]]);
        assert!(players(&seekers, &[0, 1, 2]).is_empty());
    }

    #[test]
    fn teams_are_even_before_seats_are_fresh() {
        let mut seekers = [seeker(1, 1000.0, 60), seeker(2, 1100.0, 0), seeker(3, 1800.0, 0), seeker(4, 1900.0, 0)];
        seekers[0].recent_seats = vec![Seat::FIRST];
        let game = &players(&seekers, &[0, 1, 0, 1])[0];
        assert_eq!((game[0] + game[2], game[1] + game[3]), (5, 5));
        assert_ne!(game[0], 1);
    }

    #[test]
    fn the_same_players_take_each_seat_in_turn() {
        for teams in [TWO, &[0, 1, 2], &[0, 1, 0, 1]] {
            let mut seekers: Vec<_> = (0..teams.len()).map(|player| seeker(player as u128, 1500.0, 0)).collect();
            let mut first_moves = vec![0; teams.len()];
            for _ in 0..6 * teams.len() {
                let game = players(&seekers, teams).remove(0);
                first_moves[game[0] as usize] += 1;
                for (seat, player) in game.into_iter().enumerate() {
                    let recent = &mut seekers[player as usize].recent_seats;
                    recent.insert(0, Seat::new(seat).unwrap());
                    recent.truncate(8);
                }
            }
            assert!(first_moves.iter().all(|count| *count == 6), "{teams:?}: {first_moves:?}");
        }
    }

    #[test]
    fn a_crowd_is_paired_within_windows_once_each_and_fully() {
        for seats in 2..=Seat::LIMIT {
            let mut rng = fastrand::Rng::with_seed(seats as u64);
            let seekers: Vec<_> =
                (0..500).map(|_| seeker(rng.u128(..300), rng.f64() * 30_000.0, rng.u64(..20))).collect();
            let reaches = |a: &Seeker, b: &Seeker| (a.rating - b.rating).abs() <= window(NOW.since(a.since));
            let (games, mut used) = (pair(&seekers, &[0, 1, 2, 3, 4, 5][..seats], NOW), HashSet::new());
            assert!(!games.is_empty());
            for game in games {
                assert_eq!(game.iter().map(|seeker| seeker.player).collect::<HashSet<_>>().len(), seats);
                assert!(game.iter().any(|anchor| game.iter().all(|other| reaches(anchor, other))));
                assert!(game.iter().all(|seeker| used.insert(seeker.ticket)));
            }
            let left: Vec<_> = seekers.iter().filter(|seeker| !used.contains(&seeker.ticket)).collect();
            for anchor in &left {
                let near: HashSet<_> =
                    left.iter().filter(|other| reaches(anchor, other)).map(|other| other.player).collect();
                assert!(near.len() < seats);
            }
        }
    }
}
