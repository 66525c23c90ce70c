//! Who is up, and who is at the table.

use std::collections::HashMap;

use futures::future::join_all;
use qipan_games::SeatSet;
use qipan_log::Component;
use qipan_projection::store::{LEASE, Route};
use qipan_table::{GameId, OUTAGE_GAP, Outage};
use uuid::Uuid;

use super::{Fixture, at};
use crate::harness::{Mode, now_ms};

in_every_store!(a_gap_in_heartbeats_is_one_outage, presence_is_the_union_of_fresh_leases);
in_both_modes!(the_database_tells_the_time);

async fn the_database_tells_the_time(mode: Mode) {
    assert!(Fixture::open(mode).await.log.database.now().await.unwrap().0.abs_diff(now_ms()) < 60_000);
}

async fn a_gap_in_heartbeats_is_one_outage(fixture: Fixture) {
    let (heartbeats, gap) = (&fixture.log.heartbeats, OUTAGE_GAP.0);
    for (service, ms) in [(Component::Gateway, 0), (Component::Projection, 20), (Component::Rules, 30)] {
        heartbeats.record(service, at(ms)).await.unwrap();
    }
    let (started, before_the_start) = (heartbeats.summary().await.unwrap(), heartbeats.outages().await.unwrap());
    assert_eq!(started.confirmed, at(0));

    // The longest gap that is no outage, and then a beat that comes late from another replica.
    for ms in [gap, 10] {
        heartbeats.record(Component::Gateway, at(ms)).await.unwrap();
        let summary = heartbeats.summary().await.unwrap();
        assert_eq!((summary.confirmed, summary.outages), (at(20), started.outages));
    }

    let back = at(20 + gap + 1);
    join_all((0..4).map(async |_| heartbeats.record(Component::Projection, back).await.unwrap())).await;
    let summary = heartbeats.summary().await.unwrap();
    assert_eq!((summary.confirmed, summary.outages), (at(30), started.outages + 1));
    let expected = [vec![Outage { from: at(20), to: back }], before_the_start].concat();
    assert_eq!(heartbeats.outages().await.unwrap(), expected);
}

async fn presence_is_the_union_of_fresh_leases(fixture: Fixture) {
    let (presence, games) = (&fixture.presence_writer, [(); 3].map(|()| GameId(Uuid::now_v7())));
    let seats = |held: &[(usize, u8)]| -> Vec<_> {
        held.iter().map(|(game, bits)| (games[*game], SeatSet::from_bits(*bits))).collect()
    };
    let routes = |held: &[(usize, u8)]| -> Vec<_> {
        seats(held).into_iter().map(|(game, seats)| (game, vec![Route { gateway: None, seats }])).collect()
    };
    let assert_present = async |ms, held: &[(usize, u8)]| {
        assert_eq!(fixture.presence.present(&games[..2], at(ms)).await.unwrap(), HashMap::from_iter(seats(held)));
    };
    let (kept, lapsing) = (presence.lease(at(0)).await.unwrap(), presence.lease(at(0)).await.unwrap());
    presence.set(kept, &routes(&[(0, 0b01), (1, 0b11), (2, 0b01)])).await.unwrap();
    presence.set(lapsing, &routes(&[(0, 0b11)])).await.unwrap();
    assert_present(0, &[(0, 0b11), (1, 0b11)]).await;
    presence.set(kept, &routes(&[(0, 0b100), (1, 0)])).await.unwrap();
    assert_present(LEASE.0, &[(0, 0b111)]).await;

    assert!(presence.renew(kept, at(LEASE.0)).await.unwrap());
    assert!(!presence.renew(lapsing, at(LEASE.0 + 1)).await.unwrap());
    assert_present(LEASE.0 + 1, &[(0, 0b100)]).await;

    // A new lease sweeps away the long dead, which then count at no time.
    presence.lease(at(3_600_000)).await.unwrap();
    assert_present(0, &[]).await;
}
