use qipan_auth::Role;
use qipan_wire::log;
use sqlx::PgConnection;

use super::*;

in_both_modes!(every_game_is_exported_whole_and_imported_again, a_cursor_gives_what_is_new_and_what_was_corrected);
on_the_stack!(a_cursor_misses_no_game_whatever_order_commits_land_in, an_export_takes_small_steps_beside_play);

async fn every_game_is_exported_whole_and_imported_again(mode: Mode) {
    let mut platform = Platform::start(mode).await;
    let stored = fill(&mut platform, 2).await;
    let analyst = platform.guest_as(Role::Analyst).await;
    let (games, cursor) = export(&analyst.client, since("")).await;
    assert_eq!(games.len(), stored.len());
    for (id, entries) in &stored {
        let game = games.iter().find(|game| summary(game).game_id == id.to_string()).unwrap();
        assert!(game.log == entries.iter().map(log::encode).collect::<Vec<_>>(), "{id}");
        qipan_export::verify(game).unwrap();
    }

    let mut lines = Vec::new();
    games.iter().for_each(|game| qipan_export::jsonl::write(game, &mut lines).unwrap());
    let answers = analyst.client.import_games(file(lines)).await.unwrap();
    let (copies, _) = export(&analyst.client, since(&cursor)).await;
    assert_eq!(ids(&copies), answers.iter().map(|answer| &answer.game_id).collect::<Vec<_>>());
    for (game, copy) in games.iter().zip(&copies) {
        let admitted = qipan_export::admit(game.clone(), qipan_table::Timestamp(now_ms())).unwrap();
        assert!(qipan_export::verify(copy).unwrap().entries == admitted.log.entries);
        let (old, new) = (summary(game), summary(copy));
        assert!(new.imported && new.game_id != old.game_id && new.importer_id == analyst.player.id);
        assert_eq!(
            (&new.outcome, new.end_time_ms, &new.seats[0].claimed_player_id),
            (&old.outcome, old.end_time_ms, &old.seats[0].player_id)
        );
    }
    let again = analyst.client.import_games(pb::ImportGamesRequest { games: copies, ..Default::default() }).await;
    assert!(again.unwrap().iter().all(|answer| answer.status() == pb::ImportStatus::Duplicate));

    // A restart that was agreed may have begun a game.
    let said = finish(platform.command(&["verify"]), "").await.success();
    let counts = [0, 1].map(|live| format!("{} games verified ({live} live)", 2 * stored.len() + live));
    assert!(counts.iter().any(|count| said.starts_with(count)), "{said}");
}

async fn a_cursor_gives_what_is_new_and_what_was_corrected(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (guests, operator) = (platform.guests(2).await, platform.guest_as(Role::Operator).await.client);
    let decisive = Some(pb::GameFilter { result: pb::ResultFilter::Decisive.into(), ..Default::default() });
    let wins_since = |cursor: &str| pb::ExportGamesRequest { filter: decisive.clone(), ..since(cursor) };
    let (nothing, start) = export(&operator, wins_since("")).await;
    assert_eq!(nothing, []);
    let first = played(&guests, rated("chess"), "e2e4 e7e5").await;
    let (games, cursor) = export(&operator, wins_since(&start)).await;
    assert_eq!(ids(&games), [&first]);
    assert!(summary(&games[0]).seats[0].rating_after > Some(1500.0));
    assert_eq!(export(&operator, wins_since(&cursor)).await.0, []);

    let second = played(&guests, terms("xiangqi"), "h2e2 h9g7").await;
    operator.void_game(&first, "played by arrangement").await.unwrap();
    operator.result(&first).await.unwrap();
    let (later, cursor) = export(&operator, wins_since(&cursor)).await;
    assert_eq!(ids(&later), [&second, &first]);
    let voided = summary(&later[1]);
    assert!(voided.seq > summary(&games[0]).seq && voided.outcome.as_ref().unwrap().reason == "voided");
    assert_eq!((voided.seats[0].rating_before, voided.seats[0].rating_after), (Some(1500.0), None));
    assert_eq!(ids(&export(&operator, wins_since("")).await.0), [&second]);

    // More than one message holds. Resuming after any of them gives the rest.
    let imported = operator.import_games(file(rounds(450))).await.unwrap();
    let mut stream = operator.export_games(wins_since(&cursor));
    let head = stream.next().await.unwrap().unwrap();
    let (tail, _) = export(&operator, wins_since(&head.cursor)).await;
    assert_eq!([ids(&head.games), ids(&tail)].concat(), imported.iter().map(|game| &game.game_id).collect::<Vec<_>>());
    assert!(tail.len() >= 250);

    let hidden = pb::ExportGamesRequest { pseudonym_key: vec![7; 16], ..since("") };
    let text = format!("{:?}", export(&operator, hidden).await.0);
    for clue in [guests[0].player.id.as_str(), &first, "Player 0\"", "arrangement", "Round"] {
        assert!(!text.contains(clue), "{clue}");
    }
    for bad in [since("1.2"), pb::ExportGamesRequest { pseudonym_key: vec![7], ..since("") }] {
        assert_refused(operator.export_games(bad).next().await, Code::InvalidArgument, Reason::InvalidField);
    }
}

async fn an_export_takes_small_steps_beside_play() {
    let platform = Platform::start(Mode::Stack).await;
    let analyst = platform.guest_as(Role::Analyst).await.client;
    analyst.import_games(file(rounds(60))).await.unwrap();
    let sizes = async || {
        let (mut export, mut sizes) = (analyst.export_games(since("")), Vec::new());
        while let Some(message) = export.next().await.unwrap() {
            sizes.push(message.games.len());
        }
        sizes
    };
    assert_eq!(sizes().await, [60]);
    // A commit that no sweep will take for stale.
    meddle(&platform, &format!("INSERT INTO outbox VALUES (gen_random_uuid(), {}, '')", i64::MAX)).await;
    assert_eq!(sizes().await, [25, 25, 10]);
}

async fn until_one_stalls(database: &mut PgConnection) {
    const SQL: &str = "SELECT EXISTS (SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))";
    let stall = async || sqlx::query_scalar::<_, bool>(SQL).fetch_one(&mut *database).await.unwrap().then_some(());
    eventually("a commit to stall", stall).await;
}

async fn a_cursor_misses_no_game_whatever_order_commits_land_in() {
    let platform = Platform::start(Mode::Stack).await;
    let (guests, analyst) = (platform.guests(2).await, platform.guest_as(Role::Analyst).await.client);
    let mut database = platform.database().connect().await;
    let stall = "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
        CREATE TRIGGER stall BEFORE INSERT ON games FOR EACH ROW WHEN (NEW.game = 'go') EXECUTE FUNCTION stall();
        CREATE TRIGGER stall AFTER INSERT ON results FOR EACH ROW WHEN (NEW.game = 'gomoku') EXECUTE FUNCTION stall()";
    meddle(&platform, stall).await;

    // An import that has the lowest id and the earliest end begins first, and commits last.
    sqlx::raw_sql("SELECT pg_advisory_lock(7)").execute(&mut database).await.unwrap();
    let overtake = async {
        until_one_stalls(&mut database).await;
        let quick = played(&guests, terms("chess"), "e2e4").await;
        let (games, cursor) = export(&analyst, since("")).await;
        assert_eq!(ids(&games), [&quick]);
        sqlx::raw_sql("SELECT pg_advisory_unlock(7)").execute(&mut database).await.unwrap();
        cursor
    };
    let (slow, cursor) = tokio::join!(import(&analyst, "(;SZ[9]DT[1846-09-11];B[ee])"), overtake);
    let (games, cursor) = export(&analyst, since(&cursor)).await;
    assert_eq!(ids(&games), [&slow]);

    // A settlement has taken its number but not committed. Nothing may pass it in the meantime.
    sqlx::raw_sql("SELECT pg_advisory_lock(7)").execute(&mut database).await.unwrap();
    let watch = async {
        until_one_stalls(&mut database).await;
        let release = async {
            let seen = export(&analyst, since(&cursor)).await;
            sqlx::raw_sql("SELECT pg_advisory_unlock(7)").execute(&mut database).await.unwrap();
            seen
        };
        tokio::join!(import(&analyst, "1. d4 *"), release)
    };
    let (numbered, (behind, (meanwhile, cursor))) = tokio::join!(played(&guests, terms("gomoku"), "h8"), watch);
    let (rest, _) = export(&analyst, since(&cursor)).await;
    let (mut found, mut wanted) = ([ids(&meanwhile), ids(&rest)].concat(), [numbered, behind]);
    found.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(found, wanted);
}
