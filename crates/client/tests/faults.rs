//! The client against a server that fails as it is told to.
#![allow(clippy::unwrap_used)]

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream};
use futures::{FutureExt, StreamExt};
use parking_lot::Mutex;
use qipan_client::pb::archive_service_server::{ArchiveService, ArchiveServiceServer};
use qipan_client::pb::play_service_server::{PlayService, PlayServiceServer};
use qipan_client::pb::view_service_server::{ViewService, ViewServiceServer};
use qipan_client::pb::watch_game_response::Kind;
use qipan_client::{Change, Client, Error, Reason, RetryPolicy, pb};
use qipan_wire::ApiError;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Code, Request, Response, Status};

type Reply<T> = Result<Response<T>, Status>;
type Items<T> = BoxStream<'static, Result<T, Status>>;

/// The answers that one method has left to give, and what it has been asked.
struct Script<Q, A> {
    answers: Mutex<VecDeque<A>>,
    asked: Mutex<Vec<Request<Q>>>,
}

impl<Q: Clone, A> Script<Q, A> {
    fn new(answers: impl IntoIterator<Item = A>) -> Arc<Self> {
        Arc::new(Self { answers: Mutex::new(answers.into_iter().collect()), asked: Mutex::default() })
    }

    fn answer(&self, request: Request<Q>) -> Result<A, Status> {
        self.asked.lock().push(request);
        self.answers.lock().pop_front().ok_or_else(|| refusal(Reason::TryAgain))
    }

    fn asked(&self) -> Vec<Q> {
        self.asked.lock().iter().map(|request| request.get_ref().clone()).collect()
    }
}

fn refusal(reason: Reason) -> Status {
    ApiError::new(reason, "scripted").into()
}

fn unscripted<T>() -> Reply<T> {
    Err(Status::unimplemented("not in the script"))
}

#[tonic::async_trait]
impl PlayService for Script<pb::SubmitActionRequest, Result<u32, Status>> {
    async fn submit_action(&self, request: Request<pb::SubmitActionRequest>) -> Reply<pb::SubmitActionResponse> {
        Ok(Response::new(pb::SubmitActionResponse { seq: self.answer(request)?? }))
    }

    async fn resign(&self, _: Request<pb::ResignRequest>) -> Reply<pb::ResignResponse> {
        std::future::pending().await
    }

    async fn abort(&self, _: Request<pb::AbortRequest>) -> Reply<pb::AbortResponse> {
        unscripted()
    }

    async fn make_offer(&self, _: Request<pb::MakeOfferRequest>) -> Reply<pb::MakeOfferResponse> {
        unscripted()
    }

    async fn answer_offer(&self, _: Request<pb::AnswerOfferRequest>) -> Reply<pb::AnswerOfferResponse> {
        unscripted()
    }
}

#[tonic::async_trait]
impl ViewService for Script<pb::WatchGameRequest, Items<pb::WatchGameResponse>> {
    type WatchGameStream = Items<pb::WatchGameResponse>;
    type WatchMyGamesStream = Items<pb::WatchMyGamesResponse>;

    async fn watch_game(&self, request: Request<pb::WatchGameRequest>) -> Reply<Self::WatchGameStream> {
        self.answer(request).map(Response::new)
    }

    async fn get_game(&self, _: Request<pb::GetGameRequest>) -> Reply<pb::GetGameResponse> {
        unscripted()
    }

    async fn list_live_games(&self, _: Request<pb::ListLiveGamesRequest>) -> Reply<pb::ListLiveGamesResponse> {
        unscripted()
    }

    async fn watch_my_games(&self, _: Request<pb::WatchMyGamesRequest>) -> Reply<Self::WatchMyGamesStream> {
        unscripted()
    }
}

#[tonic::async_trait]
impl ArchiveService for Script<pb::StreamLogRequest, Items<pb::StreamLogResponse>> {
    type StreamLogStream = Items<pb::StreamLogResponse>;
    type ExportGamesStream = Items<pb::ExportGamesResponse>;

    async fn stream_log(&self, request: Request<pb::StreamLogRequest>) -> Reply<Self::StreamLogStream> {
        self.answer(request).map(Response::new)
    }

    async fn search_games(&self, _: Request<pb::SearchGamesRequest>) -> Reply<pb::SearchGamesResponse> {
        unscripted()
    }

    async fn count_games(&self, _: Request<pb::CountGamesRequest>) -> Reply<pb::CountGamesResponse> {
        unscripted()
    }

    async fn explore_position(&self, _: Request<pb::ExplorePositionRequest>) -> Reply<pb::ExplorePositionResponse> {
        unscripted()
    }

    async fn download_game(&self, _: Request<pb::DownloadGameRequest>) -> Reply<pb::DownloadGameResponse> {
        unscripted()
    }

    async fn export_games(&self, _: Request<pb::ExportGamesRequest>) -> Reply<Self::ExportGamesStream> {
        unscripted()
    }

    async fn import_games(&self, _: Request<pb::ImportGamesRequest>) -> Reply<pb::ImportGamesResponse> {
        unscripted()
    }

    async fn redact_import(&self, _: Request<pb::RedactImportRequest>) -> Reply<pb::RedactImportResponse> {
        unscripted()
    }
}

async fn serve(router: tonic::transport::server::Router) -> Client {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = incoming.local_addr().unwrap();
    tokio::spawn(router.serve_with_incoming(incoming));
    Client::connect(&address.to_string()).await.unwrap()
}

async fn referee(script: &Arc<Script<pb::SubmitActionRequest, Result<u32, Status>>>) -> Client {
    serve(Server::builder().add_service(PlayServiceServer::from_arc(Arc::clone(script)))).await
}

async fn projection(script: &Arc<Script<pb::WatchGameRequest, Items<pb::WatchGameResponse>>>) -> Client {
    serve(Server::builder().add_service(ViewServiceServer::from_arc(Arc::clone(script)))).await
}

/// Entry 4 ends the game.
fn table(seq: u32) -> Option<pb::TableState> {
    let outcome = (seq == 4).then(pb::Outcome::default);
    Some(pb::TableState { seq, time_ms: i64::from(seq) * 100, outcome, ..Default::default() })
}

/// Entry 1 is sent as a snapshot, and the others as updates.
fn entries(seqs: &[u32]) -> Items<pb::WatchGameResponse> {
    let kind = |seq: &u32| match *seq {
        1 => Kind::Snapshot(pb::GameView { table: table(1), ..Default::default() }),
        seq => Kind::Update(pb::GameUpdate { table: table(seq), ..Default::default() }),
    };
    let messages: Vec<_> = seqs.iter().map(|seq| Ok(pb::WatchGameResponse { kind: Some(kind(seq)) })).collect();
    stream::iter(messages).boxed()
}

fn broken<T: Send + 'static>(items: Items<T>, reason: Reason) -> Items<T> {
    items.chain(stream::iter([Err(refusal(reason))])).boxed()
}

#[tokio::test]
async fn an_action_is_sent_again_unchanged_until_it_is_answered() {
    let failures = [refusal(Reason::TryAgain), refusal(Reason::Overloaded), Status::unknown("transport error")];
    let script = Script::new(failures.map(Err).into_iter().chain([Ok(7), Ok(8)]));
    let client = referee(&script).await.with_token("secret").unwrap();
    assert_eq!(client.act_as("game", 0, 1, "b2").await.unwrap(), 7);
    assert_eq!(client.act_as("game", 0, 1, "b2").await.unwrap(), 8);
    let asked = script.asked();
    assert!(asked[..4].iter().all(|request| *request == asked[0]));
    assert_ne!(asked[4].request_id, asked[0].request_id);
    assert_eq!(script.asked.lock()[3].metadata().get("authorization").unwrap(), "Bearer secret");
    assert_eq!(client.retries().count, 3);
}

#[tokio::test]
async fn a_refusal_is_not_retried() {
    let script = Script::new([Reason::StaleTurn, Reason::LimitReached, Reason::Internal].map(refusal).map(Err));
    let client = referee(&script).await;
    let error = client.act_as("game", 0, 1, "b2").await.unwrap_err();
    assert_eq!((error.code(), error.reason()), (Code::Aborted, Some(Reason::StaleTurn)));
    for reason in [Reason::LimitReached, Reason::Internal] {
        assert_eq!(client.act_as("game", 0, 1, "b2").await.unwrap_err().reason(), Some(reason));
    }
}

#[tokio::test]
async fn retrying_comes_to_an_end() {
    let client = referee(&Script::new([])).await;
    let policy = RetryPolicy { patience: Duration::from_millis(50), ..RetryPolicy::default() };
    let error = client.with_retry_policy(policy).act_as("game", 0, 1, "b2").await.unwrap_err();
    assert_eq!(error.reason(), Some(Reason::TryAgain));
    let hasty = client.with_retry_policy(RetryPolicy { attempt_timeout: Duration::from_millis(10), ..policy });
    assert!(matches!(hasty.resign("game").await, Err(Error::Silent(_))));
}

#[tokio::test]
async fn a_watch_resumes_after_an_error_a_gap_and_an_early_end() {
    let script = Script::new([
        broken(entries(&[]), Reason::GameStarting),
        broken(entries(&[1]), Reason::TryAgain),
        entries(&[2, 4]),
        entries(&[3]),
        entries(&[4]),
    ]);
    let mut watch = projection(&script).await.watch_game("game").await.unwrap();
    let mut seen = Vec::new();
    while let Some(change) = watch.next().await.unwrap() {
        seen.push((matches!(change, Change::Interrupted(_)), watch.table().seq));
    }
    assert_eq!(seen, [(true, 1), (false, 2), (true, 2), (false, 3), (true, 3), (false, 4)]);
    let cursors: Vec<_> = script.asked().iter().map(|request| (request.after_seq, request.after_time_ms)).collect();
    assert_eq!(cursors, [(0, None), (0, None), (1, Some(100)), (2, Some(200)), (3, Some(300))]);
}

#[tokio::test]
async fn a_silent_watch_resumes_however_often_it_is_cancelled() {
    let script = Script::new([entries(&[1]).chain(stream::pending()).boxed(), entries(&[2, 3, 4])]);
    let policy = RetryPolicy { silence: Duration::from_secs(1), ..RetryPolicy::default() };
    let mut watch = projection(&script).await.with_retry_policy(policy).watch_game("game").await.unwrap();
    while watch.reach(4).now_or_never().transpose().unwrap().is_none() {
        tokio::task::yield_now().await;
    }
    assert_eq!(script.asked().iter().map(|request| request.after_seq).collect::<Vec<_>>(), [0, 1]);
}

#[tokio::test]
async fn a_refused_watch_is_an_error() {
    let client = projection(&Script::new([broken(entries(&[]), Reason::GameNotFound)])).await;
    assert_eq!(client.watch_game("game").await.err().unwrap().reason(), Some(Reason::GameNotFound));
}

#[tokio::test]
async fn a_log_is_read_on_from_where_its_stream_broke() {
    let page = |seqs: [u32; 2]| {
        let entries = seqs.map(|seq| pb::LogEntry { seq, ..Default::default() }).into();
        stream::iter([Ok(pb::StreamLogResponse { entries })]).boxed()
    };
    let script = Script::new([broken(page([1, 2]), Reason::TryAgain), page([3, 4])]);
    let client = serve(Server::builder().add_service(ArchiveServiceServer::from_arc(Arc::clone(&script)))).await;
    let log = client.read_log("game").await.unwrap();
    assert_eq!(log.iter().map(|entry| entry.seq).collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert_eq!(script.asked()[1].after_seq, 2);
}
