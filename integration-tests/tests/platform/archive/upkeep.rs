//! `qipan verify` and `qipan rebuild`, on a store that has been damaged.

use qipan_auth::Role;

use super::*;

in_both_modes!(damaged_tables_are_found_and_rebuilt, a_log_that_was_tampered_with_is_found_and_not_believed);

async fn damaged_tables_are_found_and_rebuilt(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (guests, operator) = (platform.guests(2).await, platform.guest_as(Role::Operator).await.client);
    let overruled = played(&guests, rated("chess"), "e2e4 e7e5").await;
    played(&guests, rated("chess"), "f2f3 e7e5 g2g4 d8h4").await;
    played(&guests, rated("fanfan"), "a1 h4").await;
    operator.adjudicate_game(&overruled, &[2, 1], "outside help").await.unwrap();
    operator.result(&overruled).await.unwrap();
    import(&operator, "[White \"Ana\"]\n\n1. e4 {best} 1-0").await;
    let mut live = Game::between(&guests, unclocked("xiangqi")).await;
    live.play("h2e2").await;

    let (player, id) = (&guests[0].client, &guests[0].player.id);
    let facts = async || {
        let own = pb::GameFilter { player_ids: vec![id.clone()], ..Default::default() };
        let ratings = player.ratings(id).await.unwrap();
        let history =
            pb::ListRatingHistoryRequest { player_id: id.clone(), game: "chess".into(), ..Default::default() };
        (
            export(&operator, since("")).await.0,
            search(player, own).await.unwrap(),
            ratings.iter().map(|rating| (rating.rating, rating.games)).collect::<Vec<_>>(),
            player.rating_history(history).await.unwrap(),
            player.balance().await.unwrap(),
        )
    };
    let before = facts().await;
    let run = async |command: &str| finish(platform.command(&[command]), "").await;
    assert_eq!(run("rebuild").await.success(), "5 games replayed, and 0 mended\n0 ratings and 0 wallets mended\n");

    let damages = [
        "DELETE FROM games; DELETE FROM live_players; DELETE FROM finished_games; DELETE FROM finished_seats;
            DELETE FROM ratings; DELETE FROM rating_history; DELETE FROM wallets",
        "UPDATE games SET plies = 99, head = head + 7; UPDATE finished_seats SET player_id = NULL;
            UPDATE ratings SET rating = 3000; UPDATE rating_history SET rating_after = 0; UPDATE wallets SET balance = 1",
    ];
    for damage in damages {
        meddle(&platform, damage).await;
        let said = run("verify").await;
        assert!(said.code == Some(1) && said.stderr.contains("5 games are wrong: run `qipan rebuild`"), "{said:?}");
        assert_eq!(run("rebuild").await.success(), "5 games replayed, and 5 mended\n4 ratings and 2 wallets mended\n");
        run("verify").await.success();
        assert!(facts().await == before);
    }
    live.play("h9g7").await;

    // A result that is lost is settled again, unless its game has been rated already.
    live.client(0).resign(&live.id).await.unwrap();
    player.result(&live.id).await.unwrap();
    meddle(&platform, "DELETE FROM results WHERE game IN ('xiangqi', 'fanfan')").await;
    let said = run("rebuild").await;
    assert!(said.stderr.contains("lost its result") && said.stderr.contains("1 game could not"), "{said:?}");
    assert_eq!(player.result(&live.id).await.unwrap().outcome.unwrap().winners, [1]);
    assert_eq!(player.balance().await.unwrap(), before.4);
}

async fn a_log_that_was_tampered_with_is_found_and_not_believed(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (guests, analyst) = (platform.guests(2).await, platform.guest_as(Role::Analyst).await.client);
    let shortened = played(&guests, unclocked("chess"), "e2e4 e7e5").await;
    let rewritten = played(&guests, unclocked("xiangqi"), "h2e2").await;
    let sound = played(&guests, unclocked("gomoku"), "h8").await;
    let (unlock, swap) = match mode {
        Mode::Embedded => (
            "DROP TRIGGER no_update; DROP TRIGGER no_delete",
            "CAST(substr(entry, 1, instr(entry, CAST('h2e2' AS blob)) - 1) || 'h2e3' AS blob)",
        ),
        Mode::Stack => {
            ("SET session_replication_role = replica", "overlay(entry PLACING 'h2e3' FROM position('h2e2' IN entry))")
        }
    };
    let tamper = format!(
        "{unlock}; DELETE FROM game_log WHERE seq = 4; UPDATE game_log SET entry = {swap} WHERE action = 'h2e2'"
    );
    meddle(&platform, &tamper).await;

    for command in ["verify", "rebuild"] {
        let said = finish(platform.command(&[command]), "").await;
        assert_eq!(said.code, Some(1));
        assert!(said.stderr.contains(&format!("game {shortened}: its log stops before")), "{said:?}");
        assert!(said.stderr.contains(&format!("game {rewritten}: entry 2: an action is not legal")), "{said:?}");
        assert!(!said.stderr.contains(&sound));
    }
    let message = analyst.export_games(since("")).next().await.unwrap().unwrap();
    assert!(ids(&message.games).contains(&sound.as_str()));
    assert_eq!(message.unreadable_game_ids, [shortened]);
    let said = finish(platform.command(&["count", "--game", "xiangqi", "--after", "h2e2"]), "").await;
    assert!(said.code == Some(1) && said.stderr.contains("1 game left out"), "{said:?}");
}
