//! Which rooms take bots, and who may seat them.

use super::*;

when_embedded!(bots_take_free_seats_and_say_what_they_are, rooms_that_take_no_bots_refuse_them, games_are_capped);
in_both_modes!(a_ban_frees_seats_and_tickets, calls_at_once_do_not_pass_the_cap_on_rooms);

async fn bots_take_free_seats_and_say_what_they_are() {
    let platform = with_bots().await;
    let [host, other] = [platform.guest("Ada").await, platform.guest("Bo").await];
    let room = host.client.create_room(terms("four-junqi")).await.unwrap();
    let seat = async |guest: &Guest, seat, level| guest.client.seat_bot(&room.id, seat, level).await;
    assert_refused(seat(&other, 1, pb::BotLevel::Random).await, Code::PermissionDenied, Reason::NotSeated);
    other.client.join_room(&room.id, Some(3)).await.unwrap();
    assert_refused(seat(&other, 1, pb::BotLevel::Random).await, Code::FailedPrecondition, Reason::NotAllowed);
    assert_refused(seat(&host, 3, pb::BotLevel::Random).await, Code::FailedPrecondition, Reason::SeatTaken);
    assert_refused(seat(&host, 4, pb::BotLevel::Random).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(seat(&host, 1, pb::BotLevel::Unspecified).await, Code::InvalidArgument, Reason::InvalidField);

    let first = seat(&host, 1, pb::BotLevel::Random).await.unwrap();
    assert_eq!(seat(&host, 1, pb::BotLevel::Random).await.unwrap(), first);
    let full = seat(&host, 2, pb::BotLevel::Search).await.unwrap();
    assert!(first.game_id.is_empty() && !full.game_id.is_empty());
    let players: Vec<_> = full.seats.into_iter().map(|seat| seat.player.unwrap()).collect();
    let levels: Vec<_> = players.iter().map(pb::Player::bot_level).collect();
    use pb::BotLevel::{Random, Search, Unspecified};
    assert_eq!(levels, [Unspecified, Random, Search, Unspecified]);
    assert_eq!(other.client.players(&[players[2].id.clone()]).await.unwrap(), players[2..3]);
    assert!(players[2].display_name.starts_with("Search bot "));

    // Bots do not keep a room open.
    let room = host.client.create_room(terms("four-junqi")).await.unwrap();
    host.client.seat_bot(&room.id, 1, Random).await.unwrap();
    host.client.leave_room(&room.id).await.unwrap();
    assert_refused(host.client.room(&room.id).await, Code::NotFound, Reason::RoomNotFound);
}

async fn rooms_that_take_no_bots_refuse_them() {
    let platform = with_bots().await;
    let [host, other] = [platform.guest("Ada").await, platform.guest("Bo").await];
    let bot_level = pb::BotLevel::Random.into();
    let with_bots = pb::CreateRoomRequest { terms: Some(terms("chess")), bot_level, ..Default::default() };
    let create = async |request| host.client.create_room_with(request).await;
    let rated = pb::CreateRoomRequest { terms: Some(pb::Terms { rated: true, ..terms("chess") }), ..with_bots.clone() };
    let challenge = pb::CreateRoomRequest { challenged_player_ids: vec![other.player.id], ..with_bots.clone() };
    for request in [rated, challenge] {
        assert_refused(create(request).await, Code::FailedPrecondition, Reason::NotAllowed);
    }
    let one_device = pb::CreateRoomRequest { one_device: true, ..with_bots.clone() };
    for request in [one_device, pb::CreateRoomRequest { bot_level: 9, ..with_bots.clone() }] {
        assert_refused(create(request).await, Code::InvalidArgument, Reason::InvalidField);
    }

    let once = pb::CreateRoomRequest { request_id: "once".into(), ..with_bots };
    let room = create(once.clone()).await.unwrap();
    assert_eq!(create(once.clone()).await.unwrap().game_id, room.game_id);
    let stronger = pb::CreateRoomRequest { bot_level: pb::BotLevel::Search.into(), ..once };
    assert_refused(create(stronger).await, Code::InvalidArgument, Reason::RequestIdReused);

    let bot = room.seats[1].player.clone().unwrap().id;
    let operator = platform.guest_as(qipan_auth::Role::Operator).await.client;
    assert_refused(operator.ban_player(&bot, "Too good", None).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(operator.erase_player(&bot).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(host.client.challenge(terms("chess"), &[bot]).await, Code::InvalidArgument, Reason::InvalidField);
}

async fn games_are_capped() {
    let platform = Platform::setup(Mode::Embedded).env("QIPAN_NO_BOTS", "true").start().await;
    let client = platform.guest("Ada").await.client;
    let start = async || client.play_bots(terms("tic-tac-toe"), pb::BotLevel::Random).await;
    let mut ids = Vec::new();
    for _ in 0..100 {
        ids.push(start().await.unwrap());
    }
    assert_refused(start().await, Code::ResourceExhausted, Reason::LimitReached);
    client.resign(&ids[0]).await.unwrap();
    start().await.unwrap();
}

async fn a_ban_frees_seats_and_tickets(mode: Mode) {
    let platform = Platform::start(mode).await;
    let [banned, other] = [platform.guest("Ada").await, platform.guest("Bo").await];
    let own = banned.client.create_room(terms("chess")).await.unwrap();
    let joined = other.client.create_room(terms("four-junqi")).await.unwrap();
    banned.client.join_room(&joined.id, None).await.unwrap();
    let ticket = banned.client.join_queue(terms("chess")).await.unwrap();

    let operator = platform.guest_as(qipan_auth::Role::Operator).await.client;
    operator.ban_player(&banned.player.id, "Cheating", None).await.unwrap();
    assert_refused(other.client.room(&own.id).await, Code::NotFound, Reason::RoomNotFound);
    assert_eq!(other.client.room(&joined.id).await.unwrap().seats, joined.seats);

    operator.unban_player(&banned.player.id).await.unwrap();
    let request = || pb::WatchTicketRequest { ticket_id: ticket.id.clone() };
    let watch =
        async || banned.client.queue_stub().watch_ticket(request()).await.ok()?.into_inner().message().await.ok()?;
    assert_eq!(eventually("the ban to end", watch).await.ticket.unwrap().state(), pb::TicketState::Cancelled);
}

async fn calls_at_once_do_not_pass_the_cap_on_rooms(mode: Mode) {
    let platform = Platform::start(mode).await;
    let client = platform.guest("Ada").await.client;
    let rooms = futures::future::join_all((0..40).map(|_| client.create_room(terms("chess")))).await;
    assert_eq!(rooms.iter().filter(|room| room.is_ok()).count(), 20);
}
