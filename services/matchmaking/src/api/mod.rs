//! The gRPC services, one in each module.

mod pairing;
mod queues;
mod rooms;

pub(crate) use pairing::PairingApi;
pub(crate) use queues::QueueApi;
pub(crate) use rooms::RoomApi;
