//! Whether the players of a game may go on to another. It is asked before they agree, since that cannot be undone.

use std::collections::BTreeSet;
use std::sync::Arc;

use qipan_interfaces::{CooldownReader, GameAdmission};
use qipan_platform::{Clock, Platform};
use qipan_table::{Answer, Bot, Event, OfferKind, PRESENCE_DELAY, PlayerId, Step, Table};
use qipan_wire::ApiError;

use crate::Dependencies;
use crate::keyed_lock::{KeyGuard, KeyedLock};

pub(crate) struct Restarts {
    clock: Clock,
    admission: Arc<dyn GameAdmission>,
    cooldowns: Arc<dyn CooldownReader>,
    players: KeyedLock<PlayerId>,
}

impl Restarts {
    pub(crate) fn new(platform: &Platform, dependencies: &Dependencies) -> Self {
        Self {
            clock: platform.clock.clone(),
            admission: Arc::clone(&dependencies.admission),
            cooldowns: Arc::clone(&dependencies.cooldowns),
            players: KeyedLock::new("unanswered requests for a rematch"),
        }
    }

    /// Hold what it returns until the commit, so that one player's rematches cannot pass the count together.
    pub(crate) async fn check_allowed(
        &self,
        table: &Table,
        caller: PlayerId,
    ) -> Result<Vec<KeyGuard<PlayerId>>, ApiError> {
        let charter = table.charter();
        self.admission.check_suspension(charter.terms.game.id).await?;
        if charter.terms.rated {
            self.cooldowns.check(caller, &charter.players, self.clock.now()).await?;
        }
        let mut guards = Vec::new();
        // During play, one game only takes another's place.
        if table.outcome().is_some() {
            let humans: BTreeSet<_> = charter.players.iter().filter(|player| Bot::of(**player).is_none()).collect();
            for player in humans {
                guards.push(self.players.lock(*player).await?);
            }
            self.admission.check_game_limit(&charter.players).await?;
        }
        Ok(guards)
    }
}

pub(crate) fn is_requested(step: &Step) -> bool {
    step.entry.events.iter().any(|event| {
        matches!(
            event,
            Event::Offered { kind: OfferKind::Restart, .. }
                | Event::Answered { kind: OfferKind::Restart, answer: Answer::Accept, .. }
        )
    })
}

/// Whether the step agrees on a new game, whose other players may have left without the log showing it yet.
pub(crate) fn may_include_absent_players(table: &Table, step: &Step) -> bool {
    let is_agreed = step.table.next_game() != table.next_game();
    is_agreed && !table.summary().expected.is_empty() && step.entry.head.at.since(table.head().at) >= PRESENCE_DELAY
}
