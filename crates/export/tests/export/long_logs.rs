use qipan_export::testing::long_game;
use qipan_export::{admit, to_record, verify};

use crate::support::*;

#[test]
fn a_game_with_many_late_takebacks_is_verified_and_imported() {
    let game = read_one(line(&long_game(3000, 1000).unwrap()));
    assert_eq!(events(&game).filter(|kind| matches!(kind, Kind::TookBack(_))).count(), 1000);
    assert_eq!(verify(&game).unwrap().table.plies(), qipan_games::MAX_PLIES);
    assert_eq!(admit(game.clone(), NOW).unwrap().log.entries.len(), game.log.len());
    assert_eq!(to_record(&game).unwrap().plies().len(), qipan_games::MAX_PLIES as usize);
}
