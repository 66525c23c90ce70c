//! The flags that choose finished games.

use anyhow::{Result, ensure};
use clap::builder::NonEmptyStringValueParser;
use qipan_client::pb;
use qipan_export::calendar;
use qipan_positions::{GameFilter, split_actions};
use qipan_terminal::args::GameOptions;
use qipan_terminal::print::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Which games")]
pub struct Filter {
    /// An id from `qipan games`
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    options: GameOptions,
    /// A player who had a seat; may be repeated
    #[arg(long, value_name = "ID")]
    player: Vec<String>,
    /// The exact name of a player in an imported game
    #[arg(long)]
    name: Option<String>,
    /// The tournament that it was played in
    #[arg(long, value_name = "ID")]
    tournament: Option<String>,
    /// Who imported it
    #[arg(long, value_name = "ID")]
    importer: Option<String>,
    /// Only games that were imported or, with =false, that were played here
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    imported: Option<bool>,
    /// Only games that count toward ratings or, with =false, that do not
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    rated: Option<bool>,
    /// Only games in which a bot had a seat or, with =false, that people played
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    bots: Option<bool>,
    /// Every player's rating before the game was at least this
    #[arg(long, value_name = "RATING")]
    min_rating: Option<f64>,
    /// Every player's rating before the game was at most this
    #[arg(long, value_name = "RATING")]
    max_rating: Option<f64>,
    /// How it ended; won and lost are for the first --player
    #[arg(long, value_enum, ignore_case = true)]
    result: Option<Ending>,
    /// A seat that won, from 0
    #[arg(long, value_name = "SEAT")]
    winner: Option<u32>,
    /// Such as checkmate or timeout; several are split by commas
    #[arg(long, value_delimiter = ',')]
    reason: Vec<String>,
    /// It ended on this day or later, as 2024-03-01 or 2024-03-01T09:30:00Z, in UTC
    #[arg(long, value_name = "TIME", value_parser = instant)]
    since: Option<i64>,
    /// It ended before this day or time
    #[arg(long, value_name = "TIME", value_parser = instant)]
    before: Option<i64>,
    /// It has at least this many actions
    #[arg(long, value_name = "N")]
    min_plies: Option<u32>,
    /// It has at most this many actions
    #[arg(long, value_name = "N")]
    max_plies: Option<u32>,
    /// Its kind of clock; several are split by commas
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    speed: Vec<Speed>,
    /// It reached this position, such as a FEN, by any order of actions
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    position: Option<String>,
    /// It reached the position after these actions, played from --position or the start, as "e4 e5 Nf3"
    #[arg(long, value_name = "ACTIONS")]
    after: Option<String>,
    /// Count any position in which this seat, at its turn, saw what it sees in that one
    #[arg(long, value_name = "SEAT")]
    seen_by: Option<u32>,
    /// At some ply these pieces stood on these cells, as "e4=N,d5=p|n,e2=." with a dot for an empty cell
    #[arg(long, value_name = "CELL=CODE", value_delimiter = ',', value_parser = piece)]
    pieces: Vec<(String, String)>,
    /// At that same ply the board had so many of these pieces, as "Q=0,R=1,p=2..4,P=3.."
    #[arg(long, value_name = "CODE=N", value_delimiter = ',', value_parser = material)]
    material: Vec<(String, pb::CountRange)>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
    Untimed,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Ending {
    Decisive,
    Draw,
    None,
    Won,
    Lost,
}

impl Filter {
    /// Says how the position's text was understood, since what it leaves out may be why nothing was found.
    pub fn note_reading_if(&self, is_nothing_found: bool) {
        let Some(given) = self.position.as_ref().filter(|_| is_nothing_found && self.after.is_none()) else { return };
        if let Some(Ok((_, read))) = self.encode().ok().map(GameFilter::parse_to_explore)
            && read.text != given.trim()
        {
            note(format!("note: the position was read as {}", read.text));
        }
    }

    pub fn encode(&self) -> Result<pb::GameFilter> {
        let result = match self.result {
            None => pb::ResultFilter::Unspecified,
            Some(Ending::Decisive) => pb::ResultFilter::Decisive,
            Some(Ending::Draw) => pb::ResultFilter::Draw,
            Some(Ending::None) => pb::ResultFilter::None,
            Some(Ending::Won) => pb::ResultFilter::Won,
            Some(Ending::Lost) => pb::ResultFilter::Lost,
        };
        let speed = |speed: &Speed| match speed {
            Speed::Bullet => pb::Speed::Bullet,
            Speed::Blitz => pb::Speed::Blitz,
            Speed::Rapid => pb::Speed::Rapid,
            Speed::Classical => pb::Speed::Classical,
            Speed::Correspondence => pb::Speed::Correspondence,
            Speed::Untimed => pb::Speed::Untimed,
        };
        let position = pb::PositionFilter {
            text: self.position.clone().unwrap_or_default(),
            actions: self.after.as_deref().map(split_actions).unwrap_or_default(),
            seen_by: self.seen_by,
        };
        let pattern = pb::PatternFilter {
            pieces: self.pieces.iter().cloned().collect(),
            material: self.material.iter().cloned().collect(),
        };
        ensure!(pattern.pieces.len() == self.pieces.len(), "--pieces names a cell twice: join its codes with |");
        ensure!(pattern.material.len() == self.material.len(), "--material names a piece twice: give one range");
        Ok(pb::GameFilter {
            game: self.game.clone().unwrap_or_default(),
            options: self.options.pairs.iter().cloned().collect(),
            player_ids: self.player.clone(),
            imported_name: self.name.clone().unwrap_or_default(),
            importer_id: self.importer.clone().unwrap_or_default(),
            imported: self.imported,
            tournament_id: self.tournament.clone().unwrap_or_default(),
            rated: self.rated,
            bots: self.bots,
            min_rating: self.min_rating,
            max_rating: self.max_rating,
            result: result.into(),
            winning_seat: self.winner,
            reasons: self.reason.clone(),
            from_time_ms: self.since,
            to_time_ms: self.before,
            min_plies: self.min_plies,
            max_plies: self.max_plies,
            speeds: self.speed.iter().map(|it| speed(it).into()).collect(),
            position: (self.position.is_some() || self.after.is_some() || self.seen_by.is_some()).then_some(position),
            pattern: (pattern != Default::default()).then_some(pattern),
        })
    }
}

fn piece(text: &str) -> Result<(String, String), &'static str> {
    let (cell, codes) = text.split_once('=').ok_or("write CELL=CODE, such as e4=N")?;
    Ok((cell.trim().to_owned(), codes.trim().to_owned()))
}

fn material(text: &str) -> Result<(String, pb::CountRange), &'static str> {
    let read = || {
        let (code, counts) = text.split_once('=')?;
        let (least, most) = counts.split_once("..").unwrap_or((counts, counts));
        let [min, max] =
            [least, most].map(|end| Some(end.trim()).filter(|end| !end.is_empty()).map(str::parse).transpose());
        let (min, max) = (min.ok()?, max.ok()?);
        min.or(max).map(|_| (code.trim().to_owned(), pb::CountRange { min: min.unwrap_or(0), max }))
    };
    read().ok_or("write CODE=N or CODE=LEAST..MOST, such as Q=0 or p=2..4")
}

fn instant(text: &str) -> Result<i64, &'static str> {
    let (text, is_separator) = (text.trim(), ['-', '.', '/']);
    let day = match text.split(is_separator).map(|field| field.parse().ok()).collect::<Vec<_>>()[..] {
        [Some(year @ 1000..), Some(month), Some(day)] => calendar::start_of_day(year, month, day).map(|at| at.0),
        _ => None,
    };
    let time = || {
        let since_epoch = humantime::parse_rfc3339_weak(text).ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
        since_epoch.as_millis().try_into().ok()
    };
    day.or_else(time).ok_or("write a day or a time in UTC, such as 2024-03-01 or 2024-03-01T09:30:00Z")
}
