//! From signing in to a game.

use futures::future::join_all;

use crate::harness::*;

in_both_modes!(a_room_fills_and_starts_its_game, rooms_are_listed_in_pages, racing_joins_fill_each_seat_once);

async fn start(mode: Mode) -> Platform {
    Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await
}

fn names(room: &pb::Room) -> Vec<&str> {
    room.seats.iter().map(|seat| seat.player.as_ref().map_or("", |player| &player.display_name)).collect()
}

async fn a_room_fills_and_starts_its_game(mode: Mode) {
    let platform = start(mode).await;
    let guests = join_all(["胡荣华", "Ada", "Bo", "Cy"].map(|name| platform.guest(name))).await;
    let [host, ada, bo, cy] = [0, 1, 2, 3].map(|index| &guests[index].client);
    let create = |game| pb::CreateRoomRequest {
        terms: Some(terms(game)),
        seat: Some(2),
        request_id: "once".into(),
        ..Default::default()
    };
    let (room, twin) =
        tokio::join!(host.create_room_with(create("four-junqi")), host.create_room_with(create("four-junqi")));
    let room = room.unwrap();
    assert_eq!(room, twin.unwrap());
    let create_other = pb::CreateRoomRequest { seat: None, ..create("junqi") };
    assert_refused(host.create_room_with(create_other).await, Code::InvalidArgument, Reason::RequestIdReused);
    assert_eq!(room.seats.iter().map(|seat| seat.team).collect::<Vec<_>>(), [0, 1, 0, 1]);
    assert_eq!(room.terms.as_ref().unwrap().options["visibility"], "own");

    let watch =
        host.room_stub().watch_room(pb::WatchRoomRequest { room_id: room.id.clone(), ..Default::default() }).await;
    let mut watch = watch.unwrap().into_inner();
    let mut shows = async |seated: [&str; 4]| loop {
        let room = watch.message().await.unwrap().unwrap().room.unwrap();
        if names(&room) == seated {
            return room;
        }
    };
    shows(["", "", "胡荣华", ""]).await;
    assert_refused(ada.join_room(&room.id, Some(2)).await, Code::FailedPrecondition, Reason::SeatTaken);
    assert_refused(ada.join_room(&room.id, Some(4)).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(ada.leave_room(&room.id).await, Code::PermissionDenied, Reason::NotSeated);
    let joined = ada.join_room(&room.id, None).await.unwrap();
    assert_eq!(ada.join_room(&room.id, None).await.unwrap(), joined);
    assert_eq!(shows(["Ada", "", "胡荣华", ""]).await, joined);
    ada.leave_room(&room.id).await.unwrap();
    shows(["", "", "胡荣华", ""]).await;

    ada.join_room(&room.id, Some(3)).await.unwrap();
    bo.join_room(&room.id, None).await.unwrap();
    let full = cy.join_room(&room.id, None).await.unwrap();
    assert_eq!(shows(["Bo", "Cy", "胡荣华", "Ada"]).await, full);
    assert_eq!(watch.message().await.unwrap(), None);
    assert_refused(ada.leave_room(&room.id).await, Code::FailedPrecondition, Reason::RoomStarted);
    assert_eq!(host.create_room_with(create("four-junqi")).await.unwrap(), full);

    let info = host.game(&full.game_id).await.unwrap().info.unwrap();
    assert_eq!(info.player_ids, [2, 3, 0, 1].map(|index| guests[index].player.id.clone()));
    assert_eq!((info.your_seats, info.terms), (vec![2], room.terms));
}

async fn rooms_are_listed_in_pages(mode: Mode) {
    let platform = Platform::start(mode).await;
    let client = platform.guest("Ada").await.client;
    let mut rooms = Vec::new();
    for index in 0..20 {
        rooms.push(client.create_room(terms(["go", "chess"][index % 2])).await.unwrap());
    }
    assert_refused(client.create_room(terms("go")).await, Code::ResourceExhausted, Reason::LimitReached);
    client.leave_room(&rooms.remove(3).id).await.unwrap();
    platform.guest("Bo").await.client.join_room(&rooms.remove(8).id, None).await.unwrap();

    // Ids begin with the time, and rooms of one millisecond have no other order.
    rooms.sort_by(|a, b| b.id.cmp(&a.id));
    let request =
        |game: &str, page_size, page_token| pb::ListRoomsRequest { game: game.to_owned(), page_size, page_token };
    for game in ["", "go", "shogi"] {
        let mut page = client.list_rooms(request(game, 3, String::new())).await.unwrap();
        let mut listed = page.rooms.clone();
        while !page.next_page_token.is_empty() {
            assert_eq!(page.rooms.len(), 3);
            page = client.list_rooms(request(game, 3, page.next_page_token)).await.unwrap();
            listed.extend(page.rooms.clone());
        }
        let is_wanted = |room: &&pb::Room| game.is_empty() || room.terms.as_ref().unwrap().game == game;
        assert_eq!(listed, rooms.iter().filter(is_wanted).cloned().collect::<Vec<_>>());
    }
    for (request, reason) in [
        (request("", 201, String::new()), Reason::InvalidField),
        (request("", 0, "next".into()), Reason::InvalidField),
        (request("draughts", 0, String::new()), Reason::UnknownGame),
    ] {
        assert_refused(client.list_rooms(request).await, Code::InvalidArgument, reason);
    }
}

async fn racing_joins_fill_each_seat_once(mode: Mode) {
    let platform = start(mode).await;
    let (host, guests) = (platform.guest("Host").await, platform.guests(10).await);
    let room = host.client.create_room(terms_with("chinese-checkers", &[("seats", "6")])).await.unwrap();
    let joins = join_all(guests.iter().map(|guest| guest.client.join_room(&room.id, None))).await;
    let mut seated = vec![host.player.id.clone()];
    for (guest, joined) in guests.iter().zip(joins) {
        if joined.is_ok() {
            seated.push(guest.player.id.clone());
        } else {
            assert_refused(joined, Code::FailedPrecondition, Reason::RoomStarted);
        }
    }
    let game_id = host.client.wait_for_game(room).await.unwrap();
    let mut playing = host.client.game(&game_id).await.unwrap().info.unwrap().player_ids;
    playing.sort();
    seated.sort();
    assert_eq!(playing, seated);
    let live = host.client.view_stub().list_live_games(pb::ListLiveGamesRequest::default()).await.unwrap();
    assert_eq!(live.into_inner().games.len(), 1);
}
