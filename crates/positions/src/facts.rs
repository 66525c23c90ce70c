//! The little that the explorer needs of each game, small enough to keep in memory for millions.

use std::collections::BTreeMap;

use qipan_games::Millis;
use qipan_records::PLAUSIBLE_RATINGS;
use qipan_table::{GameId, Timestamp};
use qipan_wire::internal::{SegmentGame, SegmentGames, Variant};
use qipan_wire::pb;

use crate::{DamagedIndex, GameFilter, speed};

const UNDATED: i64 = i64::MIN;

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    ended_ms: i64,
    /// These three are NaN, which fails every comparison, unless every player had a rating.
    pub(crate) least_rating: f32,
    pub(crate) greatest_rating: f32,
    pub(crate) mean_rating: f32,
    /// An index into the segment's variants. Past their end for a number that is no game's.
    variant: u32,
    id_day: u16,
    /// A bit for each seat that won; `None` without a result.
    pub(crate) winners: Option<u8>,
    speed: u8,
    pub(crate) is_rated: bool,
    pub(crate) is_imported: bool,
}

impl Facts {
    pub fn of(game: &pb::ArchivedGame) -> Self {
        Self::decode(&describe(0, 0, game))
    }

    fn decode(game: &SegmentGame) -> Self {
        let [least_rating, greatest_rating, mean_rating] = game.ratings[..].try_into().unwrap_or([f32::NAN; 3]);
        Self {
            ended_ms: game.end_time_ms.unwrap_or(UNDATED),
            least_rating,
            greatest_rating,
            mean_rating,
            variant: game.variant,
            id_day: game.id_day as u16,
            winners: game.winners.map(|winners| winners as u8),
            speed: game.speed as u8,
            is_rated: game.rated,
            is_imported: game.imported,
        }
    }

    pub(crate) fn ended(&self) -> Option<Timestamp> {
        (self.ended_ms != UNDATED).then_some(Timestamp(self.ended_ms))
    }

    pub fn speed(&self) -> pb::Speed {
        pb::Speed::try_from(i32::from(self.speed)).unwrap_or_default()
    }

    /// The start of the day on which the game's id was made.
    pub fn id_day(&self) -> Timestamp {
        Timestamp(0) + Millis::days(self.id_day.into())
    }
}

fn describe(number: i64, variant: u32, game: &pb::ArchivedGame) -> SegmentGame {
    let Some(summary) = &game.summary else { return SegmentGame::default() };
    let ratings: Option<Vec<_>> = summary.seats.iter().map(|seat| Some(seat.rating_before? as f32)).collect();
    let spread = |ratings: Vec<f32>| {
        let [least, greatest] = [f32::min, f32::max].map(|pick| ratings.iter().copied().reduce(pick));
        // An imported log may claim any rating, and one such must not swamp a mean.
        let is_plausible = ratings.iter().all(|rating| PLAUSIBLE_RATINGS.contains(&f64::from(*rating)));
        let mean = if is_plausible { ratings.iter().sum::<f32>() / ratings.len() as f32 } else { f32::NAN };
        Some(vec![least?, greatest?, mean])
    };
    let outcome = summary.outcome.as_ref().filter(|outcome| !outcome.ranks.is_empty());
    let id_time = summary.game_id.parse().ok().and_then(|id: GameId| id.0.get_timestamp());
    SegmentGame {
        number,
        variant,
        id_day: id_time.map_or(0, |time| (Millis::seconds(time.to_unix().0).0 / Millis::days(1).0) as u32),
        end_time_ms: (!summary.undated).then_some(summary.end_time_ms),
        ratings: ratings.and_then(spread).unwrap_or_default(),
        winners: outcome.map(|it| it.winners.iter().filter_map(|seat| 1_u32.checked_shl(*seat)).fold(0, |a, b| a | b)),
        speed: speed::of(game).into(),
        rated: summary.rated,
        imported: summary.imported,
    }
}

/// Collects a segment's games, and gives each variant one place.
#[derive(Default)]
pub(crate) struct GameList {
    places: BTreeMap<(String, BTreeMap<String, String>), u32>,
    pub list: SegmentGames,
}

impl GameList {
    pub fn add(&mut self, number: i64, game: &pb::ArchivedGame) {
        let terms = game.summary.as_ref().and_then(|summary| summary.terms.clone()).unwrap_or_default();
        let variant = self.place_of(Variant { game: terms.game, options: terms.options });
        self.list.games.push(describe(number, variant, game));
    }

    fn place_of(&mut self, Variant { game, options }: Variant) -> u32 {
        *self.places.entry((game, options)).or_insert_with_key(|(game, options)| {
            self.list.variants.push(Variant { game: game.clone(), options: options.clone() });
            self.list.variants.len() as u32 - 1
        })
    }
}

/// The games of adjacent segments, in order, as those of one.
pub fn merge_games(segments: Vec<SegmentGames>) -> Result<SegmentGames, DamagedIndex> {
    let mut merged = GameList::default();
    for SegmentGames { variants, games } in segments {
        let places: Vec<_> = variants.into_iter().map(|variant| merged.place_of(variant)).collect();
        for game in games {
            let variant = *places.get(game.variant as usize).ok_or(DamagedIndex)?;
            merged.list.games.push(SegmentGame { variant, ..game });
        }
    }
    Ok(merged.list)
}

/// The facts of a segment's games, by the numbers of their results.
pub struct SegmentFacts {
    first: i64,
    variants: Vec<Variant>,
    facts: Vec<Facts>,
}

impl SegmentFacts {
    /// The segment holds the results numbered in `(after, through]`.
    pub fn new(SegmentGames { variants, games }: SegmentGames, after: i64, through: i64) -> Result<Self, DamagedIndex> {
        let nobody = Facts::decode(&SegmentGame { variant: u32::MAX, ..Default::default() });
        let mut facts = vec![nobody; usize::try_from(through - after).map_err(|_| DamagedIndex)?];
        for game in &games {
            *facts.get_mut(game.number.wrapping_sub(after + 1) as usize).ok_or(DamagedIndex)? = Facts::decode(game);
        }
        Ok(Self { first: after + 1, variants, facts })
    }

    /// Every number that it may hold.
    pub fn numbers(&self) -> std::ops::Range<i64> {
        self.first..self.first + self.facts.len() as i64
    }

    pub fn get(&self, number: i64) -> Option<&Facts> {
        let facts = self.facts.get(number.wrapping_sub(self.first) as usize)?;
        ((facts.variant as usize) < self.variants.len()).then_some(facts)
    }

    /// As [`SegmentFacts::get`], for the games that pass all of the filter that facts can tell.
    pub fn passing<'a>(&'a self, filter: &'a GameFilter) -> impl Fn(i64) -> Option<&'a Facts> {
        let variants: Vec<_> = self.variants.iter().map(|it| filter.passes_variant(&it.game, &it.options)).collect();
        move |number| self.get(number).filter(|facts| variants[facts.variant as usize] && filter.passes_facts(facts))
    }
}
