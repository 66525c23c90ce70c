use qipan_client::LobbyWatch;

use super::*;

in_both_modes!(the_lobby_follows_public_rooms_and_own_challenges);
on_the_stack!(unannounced_changes_are_found_and_unknown_games_left_out);

/// Waits until the lobby is exactly `rooms`. It must never hold one of `hidden`.
async fn reach(lobby: &mut LobbyWatch, rooms: &[&pb::Room], hidden: &[&pb::Room]) {
    let expected = rooms.iter().map(|room| (room.id.clone(), (*room).clone())).collect();
    while *lobby.rooms() != expected {
        assert!(hidden.iter().all(|room| !lobby.rooms().contains_key(&room.id)));
        lobby.next().await.unwrap();
    }
}

async fn the_lobby_follows_public_rooms_and_own_challenges(mode: Mode) {
    let (_platform, [host, ada, bo]) = start(mode).await;
    let race = host.client.create_room(three_seats()).await.unwrap();
    let early = host.client.challenge(terms("go"), &ids(&[&bo])).await.unwrap();
    let secret = host.client.create_room_with(private(terms("chess"))).await.unwrap();
    let mut all = ada.client.watch_lobby("").await.unwrap();
    let mut only_chess = bo.client.watch_lobby("chess").await.unwrap();
    assert!(all.rooms().values().eq([&race]));
    assert!(only_chess.rooms().values().eq([&early]));

    let new_secret = host.client.create_room_with(private(terms("chess"))).await.unwrap();
    let challenge = host.client.challenge(terms("go"), &ids(&[&ada])).await.unwrap();
    let race = bo.client.join_room(&race.id, None).await.unwrap();
    let chess = host.client.create_room(terms("chess")).await.unwrap();
    reach(&mut all, &[&race, &challenge, &chess], &[&secret, &new_secret, &early]).await;
    reach(&mut only_chess, &[&early, &chess], &[&secret, &new_secret, &challenge, &race]).await;

    ada.client.join_room(&race.id, None).await.unwrap();
    ada.client.decline_challenge(&challenge.id).await.unwrap();
    host.client.leave_room(&chess.id).await.unwrap();
    reach(&mut all, &[], &[]).await;
    reach(&mut only_chess, &[&early], &[]).await;
}

async fn unannounced_changes_are_found_and_unknown_games_left_out() {
    let (platform, [host, ada]) = start(Mode::Stack).await;
    let known = host.client.create_room(terms("chess")).await.unwrap();
    let newer = host.client.create_room(terms("go")).await.unwrap();
    let mut lobby = ada.client.watch_lobby("").await.unwrap();
    reach(&mut lobby, &[&known, &newer], &[]).await;

    let unknown = prost::Message::encode_to_vec(&terms("yet-to-come"));
    let rewrite = sqlx::query("UPDATE rooms SET game = 'yet-to-come', terms = $1 WHERE game = 'go'").bind(unknown);
    rewrite.execute(&mut platform.database().connect().await).await.unwrap();
    reach(&mut lobby, &[&known], &[]).await;

    let page = |page_token| ada.client.list_rooms(pb::ListRoomsRequest { page_size: 1, page_token, game: "".into() });
    let first = page(String::new()).await.unwrap();
    assert!(!first.next_page_token.is_empty());
    assert_eq!([first.rooms, page(first.next_page_token).await.unwrap().rooms].concat(), [known]);
}
