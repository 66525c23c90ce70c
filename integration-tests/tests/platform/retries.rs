//! Each action lands once, and on the board that it was made for.

use futures::future::join_all;
use qipan_client::inputs::Rng;

use crate::harness::*;

in_both_modes!(
    of_two_racing_moves_one_lands,
    a_retry_is_applied_once,
    a_move_from_a_stale_board_is_refused,
    a_roll_is_the_same_however_often_it_is_asked_for,
);
on_the_stack!(of_two_moves_sent_to_different_replicas_one_lands);

/// A request for the open turn.
fn request(game: &Game, action: &str) -> pb::SubmitActionRequest {
    pb::SubmitActionRequest {
        game_id: game.id.clone(),
        action: action.to_owned(),
        turn: game.turn().token,
        request_id: game.client(0).new_request_id(),
        ..Default::default()
    }
}

async fn submit(client: &Client, request: &pb::SubmitActionRequest) -> Result<u32, qipan_client::Error> {
    Ok(client.retry(|| async { client.play_stub().submit_action(request.clone()).await }).await?.seq)
}

/// Each seat has two devices, which alternately send different moves at once, and the same request at once.
async fn race(mut game: Game, devices: [[Client; 2]; 2]) {
    let (mut rng, mut landed) = (Rng::with_seed(1), Vec::new());
    for round in 0..30 {
        let [one, other] = &devices[game.turn().seat as usize];
        let first = request(&game, &game.random_action(&mut rng));
        let is_retry = round % 3 == 2;
        let second = if is_retry { first.clone() } else { request(&game, &game.random_action(&mut rng)) };
        let (seq, winner) = match tokio::join!(submit(one, &first), submit(other, &second)) {
            (seq, again) if is_retry => {
                assert_eq!(seq.as_ref().unwrap(), &again.unwrap());
                (seq.unwrap(), first)
            }
            (Ok(seq), lost) => {
                assert_refused(lost, Code::Aborted, Reason::StaleTurn);
                (seq, first)
            }
            (lost, seq) => {
                assert_refused(lost, Code::Aborted, Reason::StaleTurn);
                (seq.unwrap(), second)
            }
        };
        landed.push(winner.action);
        game.reach(seq).await;
    }
    game.client(0).resign(&game.id).await.unwrap();
    assert_eq!(acted(&game.log().await).iter().map(|acted| &acted.action[..]).collect::<Vec<_>>(), landed);
}

async fn of_two_racing_moves_one_lands(mode: Mode) {
    let platform = Platform::start(mode).await;
    let game = Game::start(&platform, terms("go")).await;
    let devices =
        async |seat: &Seat| [seat.guest.client.clone(), platform.direct(Service::Gateway, 0, &seat.guest).await];
    let devices = [devices(&game.seats[0]).await, devices(&game.seats[1]).await];
    race(game, devices).await;
}

async fn of_two_moves_sent_to_different_replicas_one_lands() {
    let platform = Platform::start(Mode::Stack).await;
    let game = Game::start(&platform, terms("go")).await;
    let devices = async |Seat { guest, .. }: &Seat| {
        [platform.direct(Service::Rules, 0, guest).await, platform.direct(Service::Rules, 1, guest).await]
    };
    let devices = [devices(&game.seats[0]).await, devices(&game.seats[1]).await];
    race(game, devices).await;
}

async fn a_retry_is_applied_once(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("go")).await;
    let (black, stone) = (game.seats[0].guest.clone(), request(&game, "Q16"));

    // The connection goes, with the answer unread, as soon as the stone is on the board.
    let lost = platform.direct(Service::Gateway, 0, &black).await;
    let unanswered = async {
        submit(&lost, &stone).await.unwrap();
        std::future::pending().await
    };
    tokio::select! {
        () = unanswered => {}
        () = game.until(|table| table.seats[1].to_act) => {}
    }
    drop(lost);

    let again = platform.direct(Service::Gateway, 0, &black).await;
    let seq = submit(&again, &stone).await.unwrap();
    assert_eq!(again.game(&game.id).await.unwrap().pieces.len(), 1);
    let reused = pb::SubmitActionRequest { action: "D4".into(), ..stone.clone() };
    assert_refused(submit(&again, &reused).await, Code::InvalidArgument, Reason::RequestIdReused);

    // An id is one player's own, and its answer outlasts the turn and the game.
    let reply = pb::SubmitActionRequest { request_id: stone.request_id.clone(), ..request(&game, "D4") };
    assert!(submit(game.client(1), &reply).await.unwrap() > seq);
    assert_eq!(submit(&again, &stone).await.unwrap(), seq);
    game.client(1).resign(&game.id).await.unwrap();
    assert_eq!(submit(&again, &stone).await.unwrap(), seq);

    let log = game.log().await;
    assert_eq!(acted(&log).iter().map(|acted| &acted.action[..]).collect::<Vec<_>>(), ["Q16", "D4"]);
    assert_eq!(acted(&log[seq as usize - 1..][..1])[0].action, "Q16");
}

async fn a_move_from_a_stale_board_is_refused(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    let stale = request(&game, "b0c2");
    game.play("h2e2 h9g7").await;
    assert_refused(submit(game.client(0), &stale).await, Code::Aborted, Reason::StaleTurn);

    // An offer moves the log on, but not the turn.
    let fresh = request(&game, "b0c2");
    game.client(1).offer(&game.id, pb::OfferKind::Draw).await.unwrap();
    submit(game.client(0), &fresh).await.unwrap();
}

async fn a_roll_is_the_same_however_often_it_is_asked_for(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("snakes-and-ladders")).await;
    let mut shown = Vec::new();
    // Nobody can reach the goal in so few rolls.
    for _ in 0..8 {
        let (client, roll) = (game.client(game.turn().seat as usize).clone(), request(&game, "roll"));
        let seqs = join_all((0..3).map(async |_| submit(&client, &roll).await.unwrap())).await;
        assert_eq!(seqs, [submit(&client, &roll).await.unwrap(); 3]);
        let redo = pb::SubmitActionRequest { request_id: client.new_request_id(), ..roll };
        assert_refused(submit(&client, &redo).await, Code::Aborted, Reason::StaleTurn);
        game.reach(seqs[0]).await;
        let facts = &game.view(0).history.last().unwrap().facts;
        shown.push(facts.iter().find(|fact| fact.name == "die").unwrap().value.parse::<u32>().unwrap());
    }
    game.client(0).resign(&game.id).await.unwrap();
    let log = game.log().await;
    assert_eq!(acted(&log).iter().flat_map(|acted| &acted.draws).map(|draw| draw + 1).collect::<Vec<_>>(), shown);
    let replay = finish(platform.command(&["replay", &game.id]), "").await.success();
    assert!(replay.contains("all 8 chance outcomes come from it"), "{replay}");
}
