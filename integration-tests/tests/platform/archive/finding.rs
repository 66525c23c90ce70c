use pb::{GameFilter, ResultFilter};

use super::*;

in_both_modes!(each_filter_finds_its_games_and_counts_them);

fn filter(set: impl FnOnce(&mut GameFilter)) -> GameFilter {
    let mut filter = GameFilter::default();
    set(&mut filter);
    filter
}

async fn each_filter_finds_its_games_and_counts_them(mode: Mode) {
    let platform = Platform::start(mode).await;
    let [ada, bo, cy]: [Guest; 3] = platform.guests(3).await.try_into().ok().unwrap();
    let (client, [a, b, c]) = (&ada.client, [&ada, &bo, &cy].map(|guest| guest.player.id.clone()));
    let games = [
        import(client, "[White \"O'Neil\"]\n[Date \"1851.06.21\"]\n\n1. e4 *").await,
        played(&[ada.clone(), bo.clone()], rated("chess"), "f2f3 e7e5 g2g4 d8h4").await,
        played(&[bo.clone(), cy.clone()], rated("chess"), "e2e4 e7e5").await,
        played(&[cy.clone(), ada.clone()], terms_with("go", &[("size", "9")]), "E5 C3 G7 C7 G3").await,
        played(&[ada.clone(), cy.clone()], terms("tic-tac-toe"), "b2 a1 c3 a3 a2 c2 b1 b3 c1").await,
    ];
    let all = search(client, GameFilter::default()).await.unwrap();
    let [winner, newcomer] = &all[2].seats[..] else { panic!() };
    assert_eq!(
        (winner.name.as_str(), winner.rating_before, newcomer.rating_before),
        ("Player 1", all[3].seats[1].rating_after, Some(1500.0))
    );
    assert!(winner.rating_after > winner.rating_before && winner.rating_before > Some(1600.0));

    let size = |value: &str| filter(|f| (f.game, f.options) = ("go".into(), [("size".into(), value.into())].into()));
    let fared = |result: ResultFilter| filter(|f| (f.player_ids, f.result) = (vec![c.clone()], result.into()));
    let cases: Vec<(GameFilter, &[usize])> = vec![
        (GameFilter::default(), &[4, 3, 2, 1, 0]),
        (filter(|f| f.game = "chess".into()), &[2, 1, 0]),
        (size("9"), &[3]),
        (size("19"), &[]),
        (filter(|f| f.player_ids = vec![a.clone()]), &[4, 3, 1]),
        (filter(|f| f.player_ids = vec![a.clone(), b.clone()]), &[1]),
        (fared(ResultFilter::Won), &[3]),
        (fared(ResultFilter::Lost), &[2]),
        (fared(ResultFilter::Draw), &[4]),
        (filter(|f| f.set_result(ResultFilter::Decisive)), &[3, 2, 1]),
        (filter(|f| f.set_result(ResultFilter::None)), &[0]),
        (filter(|f| f.winning_seat = Some(1)), &[1]),
        (filter(|f| f.reasons = vec!["Checkmate".into(), "unfinished".into()]), &[1, 0]),
        (filter(|f| f.reasons = vec!["') OR ('' = '".into()]), &[]),
        (filter(|f| f.imported_name = "O'Neil".into()), &[0]),
        (filter(|f| f.importer_id = a.clone()), &[0]),
        (filter(|f| (f.imported, f.rated) = (Some(false), Some(false))), &[4, 3]),
        (filter(|f| f.min_rating = Some(1500.0)), &[2, 1]),
        (filter(|f| f.max_rating = Some(1600.0)), &[1]),
        (filter(|f| f.to_time_ms = Some(0)), &[0]),
        (filter(|f| (f.from_time_ms, f.to_time_ms) = (Some(all[2].end_time_ms), Some(all[0].end_time_ms))), &[3, 2]),
        (filter(|f| (f.min_plies, f.max_plies) = (Some(2), Some(4))), &[2, 1]),
    ];
    let exported = export(&platform.guest_as(qipan_auth::Role::Analyst).await.client, since("")).await.0;
    for (filter, wanted) in cases {
        let offline = qipan_positions::GameFilter::parse(Some(filter.clone())).unwrap();
        let passing: Vec<_> = (0..games.len()).rev().filter(|game| offline.passes(&exported[*game]).unwrap()).collect();
        assert_eq!(passing, wanted, "in a file: {filter:?}");
        assert_eq!(client.count_games(&filter).await.unwrap().count, wanted.len() as u64, "{filter:?}");
        let mut request = pb::SearchGamesRequest { filter: Some(filter.clone()), page_size: 2, ..Default::default() };
        let mut found = Vec::new();
        loop {
            let page = client.search_games(request.clone()).await.unwrap();
            found.extend(page.games.iter().map(|game| games.iter().position(|id| *id == game.game_id).unwrap()));
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                break;
            }
        }
        assert_eq!(found, wanted, "{filter:?}");
    }

    let bad = [
        filter(|f| f.options = [("size".into(), "9".into())].into()),
        filter(|f| f.player_ids = vec!["Ada".into()]),
        filter(|f| f.set_result(ResultFilter::Won)),
        filter(|f| f.min_rating = Some(f64::NAN)),
        filter(|f| f.imported_name = "\0".into()),
        filter(|f| f.winning_seat = Some(64)),
    ];
    for filter in bad {
        assert_refused(search(client, filter).await, Code::InvalidArgument, Reason::InvalidField);
    }
    assert_refused(search(client, size("7000")).await, Code::InvalidArgument, Reason::InvalidOption);
}
