//! The archive of a server, through blocking calls.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use qipan_client::{Client, GameExport, RetryPolicy};
use qipan_export::{ReadGame, jsonl};
use qipan_wire::pb;
use tokio::runtime::{Builder, Runtime};

use crate::games::{Found, Games, Origin, SIGNAL_INTERVAL};
use crate::{convert, errors};

/// Waits without the GIL, and gives up if a signal's handler raises, as that of Ctrl-C does.
fn wait<T: Send>(
    py: Python<'_>,
    runtime: &Runtime,
    call: impl Future<Output = Result<T, qipan_client::Error>> + Send,
) -> PyResult<T> {
    let mut call = pin!(call);
    loop {
        if let Ok(answer) =
            py.detach(|| runtime.block_on(async { tokio::time::timeout(SIGNAL_INTERVAL, &mut call).await }))
        {
            return answer.map_err(errors::server);
        }
        py.check_signals()?;
    }
}

#[pyclass(frozen, module = "qipan._native")]
pub struct Connection {
    client: Client,
    runtime: Arc<Runtime>,
    skips_bad: bool,
}

impl Connection {
    fn report_unreadable(&self, py: Python<'_>, games: u32) -> PyResult<()> {
        let cause = format_args!("games whose logs are damaged are left out: {games}");
        match games {
            0 => Ok(()),
            _ if self.skips_bad => errors::warn(py, cause),
            _ => Err(errors::record(cause)),
        }
    }
}

#[pymethods]
impl Connection {
    #[new]
    fn new(py: Python<'_>, url: &str, token: Option<&str>, patience: f64, skips_bad: bool) -> PyResult<Self> {
        let patience = Duration::try_from_secs_f64(patience.min(u32::MAX.into()));
        let patience = patience.map_err(|_| errors::value("patience is a number of seconds, from 0"))?;
        // A thread of its own answers the server's pings between calls.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_io().enable_time().build()?;
        let client = wait(py, &runtime, async {
            let client = Client::connect(url).await?.with_retry_policy(RetryPolicy { patience, ..Default::default() });
            match token {
                Some(token) => client.with_token(token),
                None => Ok(client.sign_in_guest("").await?.client),
            }
        })?;
        Ok(Self { client, runtime: Arc::new(runtime), skips_bad })
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        filter: &str,
        page_size: u32,
        page_token: String,
    ) -> PyResult<(Vec<Bound<'py, PyAny>>, String)> {
        let request = pb::SearchGamesRequest { filter: Some(convert::filter(filter)?), page_size, page_token };
        let page = wait(py, &self.runtime, self.client.search_games(request))?;
        self.report_unreadable(py, page.unreadable)?;
        let games = page.games.iter().map(|game| convert::message(py, game, jsonl::write_summary));
        Ok((games.collect::<PyResult<_>>()?, page.next_page_token))
    }

    fn count(&self, py: Python<'_>, filter: &str) -> PyResult<(u64, bool)> {
        let counted = wait(py, &self.runtime, self.client.count_games(&convert::filter(filter)?))?;
        self.report_unreadable(py, counted.unreadable)?;
        Ok((counted.count, counted.more))
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        filter: &str,
        limit: u32,
        notations: Vec<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let filter = Some(convert::filter(filter)?);
        let request = pb::ExplorePositionRequest { filter, max_actions: limit, notations, ..Default::default() };
        convert::message(py, &wait(py, &self.runtime, self.client.explore_position(request))?, jsonl::write_exploration)
    }

    fn download(&self, py: Python<'_>, game_id: String) -> PyResult<Vec<u8>> {
        let request = pb::DownloadGameRequest { game_id, format: "jsonl".to_owned(), ..Default::default() };
        Ok(wait(py, &self.runtime, self.client.download_game(request))?.content)
    }

    fn export(&self, filter: &str, cursor: String, pseudonym_key: Vec<u8>) -> PyResult<Games> {
        let request = pb::ExportGamesRequest { filter: Some(convert::filter(filter)?), cursor, pseudonym_key };
        let (export, runtime) = (Mutex::new(self.client.export_games(request)), Arc::clone(&self.runtime));
        let fetching = Fetching { export, runtime, waiting: VecDeque::new(), received: 0, cursor: None };
        Ok(Games::new(Origin::Server(Box::new(fetching)), self.skips_bad))
    }
}

pub struct Fetching {
    /// Never locked: a Python class must be `Sync`.
    export: Mutex<GameExport>,
    runtime: Arc<Runtime>,
    waiting: VecDeque<Found>,
    received: usize,
    /// Set once every game has been given out.
    pub cursor: Option<String>,
}

impl Fetching {
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<Found>> {
        let export = self.export.get_mut().unwrap_or_else(PoisonError::into_inner);
        py.check_signals()?;
        while self.waiting.is_empty() && self.cursor.is_none() {
            let Some(message) = wait(py, &self.runtime, export.next())? else {
                self.cursor = Some(export.cursor().to_owned());
                break;
            };
            for game in message.games {
                self.received += 1;
                self.waiting.push_back(Ok(ReadGame::unchecked(self.received, None, game)));
            }
            let lost = |id| Err(format!("game {id}: its log is damaged, or no longer stored"));
            self.waiting.extend(message.unreadable_game_ids.iter().map(lost));
            py.check_signals()?;
        }
        Ok(self.waiting.pop_front())
    }
}
