//! Each edit is made to every game that it fits, and must be caught in each.

use qipan_export::verify;
use qipan_wire::pb;

use crate::support::*;

#[track_caller]
fn assert_caught(causes: &[&str], edit: impl Fn(&mut pb::ArchivedGame) -> Option<()>) {
    let mut edited = 0;
    for mut game in GAMES.iter().cloned() {
        if edit(&mut game).is_some() {
            edited += 1;
            let said = verify(&game).err().unwrap_or_else(|| panic!("{} passed", label(&game))).to_string();
            assert!(causes.iter().any(|cause| said.contains(cause)), "{}: {said}", label(&game));
        }
    }
    assert!(edited > 0, "the edit fits no game");
}

fn first<'a, T>(game: &'a mut pb::ArchivedGame, pick: impl Fn(&'a mut Kind) -> Option<T>) -> Option<T> {
    game.log.iter_mut().flat_map(|entry| &mut entry.events).filter_map(|event| event.kind.as_mut()).find_map(pick)
}

fn action(game: &mut pb::ArchivedGame) -> Option<&mut pb::Acted> {
    first(game, |kind| if let Kind::Acted(acted) = kind { Some(acted) } else { None })
}

fn created(game: &mut pb::ArchivedGame) -> Option<&mut pb::Created> {
    first(game, |kind| if let Kind::Created(created) = kind { Some(created) } else { None })
}

#[test]
fn an_illegal_or_misspelt_action() {
    assert_caught(&["ply 1: entry"], |game| action(game).map(|acted| acted.action = "z99".into()));
    assert_caught(&["canonical"], |game| action(game).map(|acted| acted.action.push(' ')));
}

#[test]
fn a_loaded_die_a_stacked_deal_or_another_seed() {
    assert_caught(&["seed"], |game| action(game)?.draws.first_mut().map(|roll| *roll = (*roll + 1) % 6));
    assert_caught(&["seed"], |game| created(game)?.draws.first_mut().map(|draw| *draw = u32::from(*draw == 0)));
    assert_caught(&["seed"], |game| created(game).map(|created| created.seed[0] ^= 1));
}

#[test]
fn a_late_move_an_early_flag_or_too_much_lag() {
    assert_caught(&["after a flag"], |game| {
        let is_action = |entry: &pb::LogEntry| matches!(entry.events[0].kind, Some(Kind::Acted(_)));
        let late = game.log.iter().position(is_action)?;
        game.log[late..].iter_mut().for_each(|entry| entry.time_ms += 30 * 86_400_000);
        Some(())
    });
    assert_caught(&["time left"], |game| {
        let resigned = |kind: &mut Kind| match kind {
            Kind::Forfeited(forfeit) if forfeit.cause() == pb::ForfeitCause::Resignation => {
                forfeit.set_cause(pb::ForfeitCause::Timeout);
                Some(())
            }
            _ => None,
        };
        first(game, resigned)
    });
    assert_caught(&["lag credit"], |game| action(game).map(|acted| acted.lag_credit_ms = 501));
}

#[test]
fn another_result() {
    assert_caught(&["result does not follow"], |game| {
        first(game, |kind| if let Kind::Ended(outcome) = kind { Some(outcome) } else { None })?.reason.push('s');
        Some(())
    });
    assert_caught(&["ruling"], |game| {
        let ruled = first(game, |kind| if let Kind::Ruled(ruled) = kind { ruled.outcome.as_mut() } else { None })?;
        ruled.winners.push(0);
        Some(())
    });
    assert_caught(&["disagree"], |game| game.summary.as_mut()?.outcome.as_mut().map(|outcome| outcome.winners.push(0)));
}

#[test]
fn a_missing_entry() {
    assert_caught(&["stops before", "disagree"], |game| game.log.pop().map(drop));
    assert_caught(&["out of order"], |game| (game.log.len() > 2).then(|| drop(game.log.remove(1))));
}
