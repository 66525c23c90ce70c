use qipan_games::{Piece, Seat, Seed, SeededChance, State, registry};

const DEALS: u64 = 2000;
const ARMY: [(&str, f64); 12] = [
    ("M", 1.0),
    ("G", 1.0),
    ("D", 2.0),
    ("B", 2.0),
    ("R", 2.0),
    ("T", 2.0),
    ("C", 3.0),
    ("P", 3.0),
    ("E", 3.0),
    ("X", 2.0),
    ("L", 3.0),
    ("F", 1.0),
];

/// For each seed, the pieces in the order of their cells.
fn deals(id: &str, then: impl Fn(&mut State, &mut SeededChance)) -> Vec<Vec<Piece>> {
    let game = registry::find(id).unwrap();
    let deal = |number| {
        let mut chance = SeededChance::new(Seed::from_number(number), 0);
        let mut state = game.start(&game.default_options(), None, &mut chance).unwrap();
        then(&mut state, &mut chance);
        state.true_view().pieces().iter().map(|(_, piece)| *piece).collect()
    };
    (0..DEALS).map(deal).collect()
}

/// Pearson's test, at about one in a million, of how often each piece was dealt to one place.
#[track_caller]
fn assert_fits(deals: &[Vec<Piece>], place: usize, sides: u8, probability: impl Fn(&str, f64) -> f64) {
    let (mut chi_square, mut freedom) = (0.0, -1.0_f64);
    for (side, (code, count)) in (0..sides).flat_map(|side| ARMY.map(|kind| (side, kind))) {
        let is_match = |piece: Piece| piece.code == code && piece.side.unwrap().0 == side;
        let seen = deals.iter().filter(|deal| is_match(deal[place])).count() as f64;
        let expected = probability(code, count) * DEALS as f64;
        if expected == 0.0 {
            assert_eq!(seen, 0.0, "{code} at place {place}");
        } else {
            chi_square += (seen - expected).powi(2) / expected;
            freedom += 1.0;
        }
    }
    // The Wilson-Hilferty approximation, at 4.75 standard deviations.
    let variance = 2.0 / (9.0 * freedom);
    let limit = freedom * (1.0 - variance + 4.75 * variance.sqrt()).powi(3);
    assert!(chi_square < limit, "place {place}: {chi_square} is over {limit}");
}

#[test]
fn the_flip_shuffle_puts_every_piece_on_every_post_equally_often() {
    let deals = deals("flip-junqi", |_, _| {});
    (0..50).for_each(|place| assert_fits(&deals, place, 2, |_, count| count / 50.0));
}

#[test]
fn a_random_deployment_is_uniform_over_the_legal_ones() {
    let deals = deals("junqi", |state, chance| drop(state.play(Seat::FIRST, "random", chance).unwrap()));
    for place in 0..25 {
        // The flag has 2 places, the 3 mines 9 of the last 10, the 2 bombs 16 of the last 20, and the rest 19.
        let flag = if matches!(place, 21 | 23) { 0.5 } else { 0.0 };
        let mine = if place >= 15 { (1.0 - flag) * 3.0 / 9.0 } else { 0.0 };
        let bomb = if place >= 5 { (1.0 - flag - mine) * 2.0 / 16.0 } else { 0.0 };
        assert_fits(&deals, place, 1, |code, count| match code {
            "F" => flag,
            "L" => mine,
            "X" => bomb,
            _ => (1.0 - flag - mine - bomb) * count / 19.0,
        });
    }
}
