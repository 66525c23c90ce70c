//! `qipan review`: a finished game at any ply, from any viewpoint.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use qipan_client::pb;
use qipan_engines::Program;
use qipan_games::Viewpoint;
use qipan_review::{Picture, html};
use qipan_terminal::{args, print};

use super::appraise::appraise;
use super::report::Showing;
use super::source::Source;
use super::{json, text};
use crate::engine::Tuning;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Whose eyes to look through: truth, spectator or a seat's number
    #[arg(long = "as", value_name = "VIEWER", default_value = "truth")]
    viewpoint: Viewpoint,
    /// The position after this many actions [default: the last; in HTML, the start]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Actions to try from there, split by spaces; @SEAT names the next one's seat, and roll=6 chooses a die
    #[arg(long, value_name = "ACTIONS", value_parser = parse_line)]
    line: Option<SideLine>,
    /// What to write [default: by the extension of --output, or else text]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Have this UCI, USI or GTP engine score each action, and mark the mistakes
    #[arg(long, value_name = "CMD")]
    engine: Option<Program>,
    #[command(flatten)]
    tuning: Tuning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Form {
    #[value(alias = "txt")]
    Text,
    Json,
    /// One position
    Svg,
    /// The whole game, in a file that needs nothing else
    #[value(alias = "htm")]
    Html,
}

#[derive(Clone, Debug, Default)]
pub struct SideLine(pub Vec<pb::SideAction>);

pub fn parse_line(text: &str) -> Result<SideLine, String> {
    let (mut line, mut seat) = (Vec::new(), None);
    for word in text.split_whitespace() {
        if let Some(number) = word.strip_prefix('@') {
            seat = Some(number.parse().map_err(|_| format!("`{word}` is not a seat"))?);
            continue;
        }
        let (action, face) = word.split_once('=').map_or((word, None), |(action, face)| (action, Some(face)));
        let draw = |face: &str| face.parse::<u32>().ok()?.checked_sub(1);
        let draws = face.map(|face| draw(face).ok_or_else(|| format!("`{face}` is not a die's face"))).transpose()?;
        line.push(pb::SideAction { seat: seat.take(), action: action.to_owned(), draws: draws.into_iter().collect() });
    }
    if seat.is_some() { Err("an action must follow each seat".to_owned()) } else { Ok(SideLine(line)) }
}

pub fn write(showing: &Showing, form: Form, colour: bool) -> anyhow::Result<String> {
    let Showing { review, viewpoint, position, .. } = showing;
    Ok(match form {
        Form::Text => text::page(showing, colour)?.text().to_owned(),
        Form::Json => format!("{}\n", json::document(showing)),
        Form::Html => html::page(review, &text::captions(showing)?, *viewpoint, position.ply)?,
        Form::Svg => Picture::new(review, *viewpoint)?.svg(&position.view, position.ply),
    })
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let output = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let by_extension = |path: &Path| Form::from_str(path.extension()?.to_str()?, true).ok();
    let form = args.to.or(output.map_or(Some(Form::Text), by_extension));
    let form = form.context("the output's extension is not txt, json, svg or html: give --to")?;
    ensure!(form != Form::Html || args.line.is_none(), "HTML shows the game as it was played: leave out --line");
    ensure!(form != Form::Svg || args.engine.is_none(), "SVG shows one position and no scores: leave out --engine");
    ensure!(!output.is_some_and(|path| args.source.is_file(path)), "the output would replace the input");

    let ply = args.ply.or((form == Form::Html).then_some(0));
    let mut showing = Showing::new(args.source.load()?, args.viewpoint, ply, &args.line.clone().unwrap_or_default().0)?;
    if let Some(program) = &args.engine {
        let settings = args.tuning.of(program);
        showing.appraisal =
            Some(args::runtime(1)?.block_on(appraise(&showing.review, &settings, args.tuning.think))?);
    }
    let written = write(&showing, form, output.is_none() && print::wants_colour())?;
    match output {
        Some(path) => std::fs::write(path, written).with_context(|| format!("cannot write {}", path.display())),
        None => Ok(io::stdout().write_all(written.as_bytes())?),
    }
}
