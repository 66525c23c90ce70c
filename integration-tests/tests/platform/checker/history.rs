//! What the clients saw.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use prost::Message;
use qipan_table::{Entry, GameId, PlayerId};

use crate::harness::pb;

/// One game, as its clients saw it.
#[derive(Clone)]
pub struct GameHistory {
    pub id: GameId,
    pub players: Vec<PlayerId>,
    /// Every seat acted as soon as it could.
    pub is_prompt: bool,
    pub clients: Vec<ClientHistory>,
}

#[derive(Clone)]
pub struct ClientHistory {
    pub viewer: PlayerId,
    /// In the order of arrival, through every resumption of the stream.
    pub shown: Vec<Shown>,
    pub acks: Vec<Ack>,
    /// Why it stopped waiting for the game to go on.
    pub gave_up: Option<String>,
    /// Refusals of actions that its view offered.
    pub refusals: Vec<String>,
}

#[derive(Clone)]
pub struct Shown {
    pub seq: u32,
    pub time_ms: i64,
    pub content: Content,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    Snapshot(Box<pb::GameView>),
    /// A digest, so that millions fit in memory.
    Update(u64),
}

impl Content {
    pub fn of(update: &pb::GameUpdate) -> Self {
        Self::Update(BuildHasherDefault::<DefaultHasher>::default().hash_one(update.encode_to_vec()))
    }
}

#[derive(Clone, Debug)]
pub struct Ack {
    pub seq: u32,
    pub request: String,
    pub action: String,
    /// When it was first sent.
    pub sent_ms: i64,
    pub acked_ms: i64,
}

pub type Logs = BTreeMap<GameId, Vec<Entry>>;
