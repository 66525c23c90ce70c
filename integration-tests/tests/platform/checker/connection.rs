//! What a viewer needs of its way to the platform, which is real or simulated.

use futures::StreamExt;
use qipan_server::ReplyStream;
use tonic::Status;

use crate::harness::{Client, now_ms, pb};

pub trait Connection {
    async fn watch(&self, request: pb::WatchGameRequest) -> Result<ReplyStream<pb::WatchGameResponse>, Status>;

    /// Returns the number of the action's entry.
    async fn submit(&self, request: pb::SubmitActionRequest) -> Result<u32, Status>;

    async fn resign(&self, request: pb::ResignRequest) -> Result<(), Status>;

    fn new_request_id(&self) -> String;

    fn now_ms(&self) -> i64;
}

impl Connection for Client {
    async fn watch(&self, request: pb::WatchGameRequest) -> Result<ReplyStream<pb::WatchGameResponse>, Status> {
        Ok(self.view_stub().watch_game(request).await?.into_inner().boxed())
    }

    async fn submit(&self, request: pb::SubmitActionRequest) -> Result<u32, Status> {
        Ok(self.play_stub().submit_action(request).await?.into_inner().seq)
    }

    async fn resign(&self, request: pb::ResignRequest) -> Result<(), Status> {
        self.play_stub().resign(request).await.map(drop)
    }

    fn new_request_id(&self) -> String {
        Client::new_request_id(self)
    }

    fn now_ms(&self) -> i64 {
        now_ms()
    }
}
