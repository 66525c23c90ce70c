use qipan_games::{FastChance, Forfeit, Millis, Viewer, registry};
use serde_json::json;

use super::{DEPLOYMENT, armies_seen, assert_impossible, assert_refused, forfeited};
use crate::support::{Play, seat};

fn swapped(a: usize, b: usize) -> String {
    let mut letters: Vec<_> = DEPLOYMENT.chars().collect();
    letters.swap(a, b);
    letters.into_iter().collect()
}

#[test]
fn seats_deploy_at_once_and_then_seat_0_moves() {
    let mut play = Play::new("junqi");
    assert_eq!((play.to_act(), play.state.is_deploying(), play.legal()), (vec![0, 1], true, vec!["random".to_owned()]));
    play.state.play(seat(1), "random", &mut play.chance).unwrap();
    assert_eq!((play.to_act(), play.state.is_deploying()), (vec![0], true));
    assert_refused(&play, "a6a7", "until every seat has deployed");
    let play = play.play(DEPLOYMENT);
    assert_eq!((play.to_act(), play.state.is_deploying()), (vec![0], false));
    assert_refused(&play, "random", "already deployed");
}

#[test]
fn only_the_games_that_deploy_have_a_clock_for_it() {
    let limits = ["junqi", "four-junqi", "flip-junqi"].map(|id| registry::find(id).unwrap().default_clock.deployment);
    assert_eq!(limits, [Some(Millis::minutes(3)), Some(Millis::minutes(3)), None]);
}

#[test]
fn one_text_deploys_alike_at_every_seat() {
    let play = Play::new("junqi").play(DEPLOYMENT).play(DEPLOYMENT);
    assert_eq!(play.state.position(), "ellfl/xxeep/p1p1c/cc1tt/r1r1b/bddgm/MGDDB/B1R1R/TT1CC/C1P1P/PEEXX/LFLLE 0 0 -");
    let truth = Play::new("four-junqi").play(&[DEPLOYMENT; 4].join(" ")).truth();
    assert_eq!(["g6", "l7", "k12", "f11"].map(|post| &truth["cells"][post]), ["M"; 4]);
}

#[test]
fn no_bomb_starts_in_the_front_row() {
    assert_refused(&Play::new("junqi"), &swapped(4, 18), "no bomb may start in the front row");
    assert!(Play::new("junqi").allows(&swapped(5, 18)));
}

#[test]
fn mines_start_in_the_last_two_rows() {
    assert_refused(&Play::new("junqi"), &swapped(14, 20), "mines must be in the last two rows");
    assert!(Play::new("junqi").allows(&swapped(15, 20)));
}

#[test]
fn the_flag_starts_in_a_headquarters() {
    assert_refused(&Play::new("junqi"), &swapped(21, 22), "the flag must be in a headquarters");
    assert!(Play::new("junqi").allows(&swapped(21, 23)));
}

#[test]
fn a_deployment_is_one_whole_army() {
    let play = Play::new("junqi");
    assert_refused(&play, &DEPLOYMENT.replace('G', "M"), "too many marshals: an army has 1, not 2");
    assert_refused(&play, &DEPLOYMENT[1..], "25 piece letters");
    assert_refused(&play, &DEPLOYMENT.replace('G', "Z"), "25 piece letters");
}

#[test]
fn a_client_can_deploy_from_the_stock_alone() {
    let play = Play::new("four-junqi");
    for index in 0..4 {
        let inputs = play.state.inputs(seat(index));
        let [button, stock] = inputs.as_slice() else { panic!("{inputs:?}") };
        assert_eq!(button.action(&play.board, &[]), "random");
        for seed in 0..50 {
            let (mut state, chance) = (play.state.clone(), &mut FastChance::new(seed));
            let text = state.play(seat(index), &stock.random_action(&play.board, chance), chance).unwrap();
            let view = state.view(Viewer::Seat(seat(index)));
            assert!(view.pieces().iter().map(|(cell, _)| *cell).eq(stock.cells.iter()));
            assert_eq!(view.pieces().iter().map(|(_, piece)| piece.code).collect::<String>(), text);
        }
    }
}

#[test]
fn a_deployment_is_secret_and_so_is_whether_it_was_random() {
    let (chosen, random) = (Play::new("junqi").play(DEPLOYMENT), Play::new("junqi").play("random"));
    for viewer in [Some(1), None] {
        assert_eq!(chosen.seen_by(viewer), random.seen_by(viewer));
        assert_eq!(chosen.seen_by(viewer)["last"], json!({"action": null, "path": [], "facts": {}}));
    }
    let drawn = random.seen_by(Some(0))["last"]["facts"]["deployment"].clone();
    assert_eq!(Play::new("junqi").play(drawn.as_str().unwrap()).state.position(), random.state.position());
    assert_eq!(armies_seen(&random, Some(0)), [0]);
}

#[test]
fn a_seat_that_times_out_or_resigns_while_deploying_is_out() {
    assert_eq!(forfeited(Play::new("junqi"), 0, Forfeit::TimedOut).ending(), Some((vec![1], "timeout")));

    let play = forfeited(Play::new("four-junqi").play("random random random"), 0, Forfeit::Resigned);
    assert_eq!((play.to_act(), armies_seen(&play, Some(0))), (vec![3], vec![]));
    let play = forfeited(play, 3, Forfeit::TimedOut);
    assert_eq!((play.to_act(), play.state.is_deploying(), play.state.out().len()), (vec![1], false, 2));
}

#[test]
fn a_position_in_mid_deployment_holds_whole_legal_deployments() {
    let half = "5/5/5/5/5/5/MGDDB/B1R1R/TT1CC/C1P1P/PEEXX/LFLLE";
    assert_eq!(Play::at("junqi", &format!("{half} deploy:1")).to_act(), [1]);
    assert_impossible("junqi", &format!("{half} deploy:01"), "before it has deployed");
    assert_impossible("junqi", &format!("{half} deploy:1 3"), "nothing is counted");
    assert_impossible("junqi", &format!("{} deploy:1", half.replace("B1R", "1BR")), "fills its own territory");
    assert_impossible("junqi", &format!("{} deploy:1", half.replace("LF", "FL")), "flag must be in a headquarters");
}
