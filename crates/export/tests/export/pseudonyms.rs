use qipan_export::{Pseudonyms, admit, verify};
use qipan_wire::pb;

use crate::support::*;

fn under(key: &str, game: &pb::ArchivedGame) -> pb::ArchivedGame {
    let mut game = game.clone();
    Pseudonyms::new(key.as_bytes()).unwrap().apply(&mut game);
    game
}

const KEY: &str = "sixteen bytes or more";

#[test]
fn no_id_name_or_comment_is_left_and_the_game_still_verifies() {
    let record =
        "[White \"Zoltan\"]\n[QipanReason \"Zoltan left\"]\n[Site \"Zoltan's\"]\n\n{Zoltan} 1. e4 {Zoltan} 0-1";
    let imported = [read_one(record), GAMES[0].clone()].map(|game| kept(&admit(game, NOW).unwrap()));
    for game in GAMES.iter().chain(&imported) {
        let hidden = under(KEY, game);
        let text = format!("{hidden:?}");
        for clue in ["5eed0000", "棋手", "Zoltan", "request-", "outside help", "ffffffff-"] {
            assert!(!text.contains(clue), "{clue} in {}", label(game));
        }
        assert_ne!(summary(&hidden).game_id, summary(game).game_id);
        assert_eq!(verify(&hidden).unwrap().table.outcome(), verify(game).unwrap().table.outcome());
    }
}

#[test]
fn a_player_keeps_one_pseudonym_under_one_key() {
    let seat = |key, game: usize, seat: usize| summary(&under(key, &GAMES[game])).seats[seat].clone();
    assert_eq!(seat(KEY, 0, 0), seat(KEY, 20, 0));
    assert_ne!(seat(KEY, 0, 0).name, seat(KEY, 0, 1).name);
    assert_ne!(seat(KEY, 0, 0).player_id, seat("another key of that length", 0, 0).player_id);
    assert!(Pseudonyms::new(b"short").is_err());
}
