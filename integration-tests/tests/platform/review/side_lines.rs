//! Actions that were not played.

use super::*;

in_both_modes!(a_side_line_is_played_under_the_rules_and_kept_nowhere);
when_embedded!(a_side_line_rolls_the_games_dice_unless_it_chooses, a_side_line_keeps_the_deal_and_the_viewpoint);

fn line(from: pb::GetPositionRequest, actions: &str) -> pb::GetPositionRequest {
    let side = |action: &str| pb::SideAction { action: action.to_owned(), ..Default::default() };
    pb::GetPositionRequest { side_line: actions.split_whitespace().map(side).collect(), ..from }
}

async fn a_side_line_is_played_under_the_rules_and_kept_nowhere(mode: Mode) {
    let platform = Platform::start(mode).await;
    let game = resigned(&platform, terms("chess"), "f2f3 e7e5 e2e4 b8c6").await;
    let (client, from) = (game.client(1), at(&game, TRUTH, 2));
    let before = client.position(&from).await.unwrap();

    let open = client.position(&line(from.clone(), "G2-G4")).await.unwrap();
    assert_eq!((table(&open).turns[0].seat, table(&open).seats[1].deadline_ms), (1, None));
    let mate = client.position(&line(from.clone(), "g2g4 d8h4")).await.unwrap();
    assert_eq!(actions(&mate.history), ["f2f3", "e7e5", "g2g4", "d8h4"]);
    assert_eq!(table(&mate).outcome.as_ref().unwrap().reason, "checkmate");
    assert_eq!(client.position(&from).await.unwrap(), before);
    // The resignation does not stand in the way.
    assert_eq!(client.position(&line(at(&game, TRUTH, 4), "d2d4")).await.unwrap().history.len(), 5);

    let refused = async |actions: &str| client.position(&line(from.clone(), actions)).await;
    let message = assert_refused(refused("g2g4 d8d5").await, Code::InvalidArgument, Reason::IllegalAction);
    assert!(message.contains("action 2 of the side line"), "{message}");
    assert_refused(refused("g2g4 d8h4 a2a3").await, Code::FailedPrecondition, Reason::GameOver);
    assert_refused(refused(&"a2a3 ".repeat(501)).await, Code::ResourceExhausted, Reason::LimitReached);
}

async fn a_side_line_rolls_the_games_dice_unless_it_chooses() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut game = Game::start(&platform, unclocked("snakes-and-ladders")).await;
    game.play(&"roll ".repeat(8)).await;
    void(&platform, &mut game).await;
    let position = async |request| game.client(0).position(&request).await;

    let (played, tried) =
        (position(at(&game, TRUTH, 8)).await, position(line(at(&game, TRUTH, 2), &"roll ".repeat(6))).await);
    let (played, tried) = (played.unwrap(), tried.unwrap());
    assert_eq!((played.pieces, played.history), (tried.pieces, tried.history));
    let beyond = line(at(&game, TRUTH, 8), "roll roll roll");
    assert_eq!(position(beyond.clone()).await.unwrap(), position(beyond).await.unwrap());

    let mut chosen = line(at(&game, TRUTH, 0), "roll");
    for face in [1, 6] {
        chosen.side_line[0].draws = vec![face - 1];
        assert_eq!(position(chosen.clone()).await.unwrap().history[0].facts[0].value, face.to_string());
    }
    chosen.side_line[0].draws = vec![6];
    assert_refused(position(chosen).await, Code::InvalidArgument, Reason::InvalidField);
}

async fn a_side_line_keeps_the_deal_and_the_viewpoint() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut game = Game::start(&platform, unclocked("banqi")).await;
    game.play("a1").await;
    void(&platform, &mut game).await;
    let dealt = game.client(0).position(&at(&game, TRUTH, 0)).await.unwrap();
    let tried = game.client(0).position(&line(at(&game, seat(1), 0), "c2")).await.unwrap();
    let cell = game.cell("c2");
    let code = |view: &pb::GameView| view.pieces[cell as usize].piece.clone().unwrap().code;
    assert_eq!((known_pieces(&tried), code(&tried)), (vec![cell], code(&dealt)));
}
