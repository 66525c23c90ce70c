//! Checks that the players of a game may start a rematch or restart. It runs before they agree, which cannot be undone.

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

    /// Hold the guards until the commit, so that a player's concurrent rematches cannot together exceed their game
    /// limit.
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
        // Restarting a live game replaces it, so only a rematch counts against the limit.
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

/// Whether the step agrees to a new game with players who may have left, although the log does not show that yet.
pub(crate) fn may_include_absent_players(table: &Table, step: &Step) -> bool {
    let is_agreed = step.table.next_game() != table.next_game();
    is_agreed && !table.summary().expected.is_empty() && step.entry.head.at.since(table.head().at) >= PRESENCE_DELAY
}
