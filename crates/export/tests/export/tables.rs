use std::collections::BTreeMap;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use qipan_export::testing::player;
use qipan_export::{Grain, TableFormat, TableWriter, assemble, calendar};
use qipan_games::{Millis, Seed, TimeControl, registry};
use qipan_table::{
    Answer, Charter, Command, Decision, GameId, Intent, OfferKind, Outage, Seq, Table, Terms, Timestamp, Uptime, Uuid,
};
use qipan_wire::pb;

use crate::support::*;

type Row = BTreeMap<String, String>;

const GRAINS: [Grain; 3] = [Grain::Game, Grain::Seat, Grain::Action];

fn write(games: &[pb::ArchivedGame], format: TableFormat, grain: Grain) -> Vec<u8> {
    let mut writer = TableWriter::new(Vec::new(), format, grain).unwrap();
    games.iter().for_each(|game| writer.write(game).unwrap());
    writer.finish().unwrap()
}

fn csv(games: &[pb::ArchivedGame], grain: Grain) -> Vec<Row> {
    let bytes = write(games, TableFormat::Csv, grain);
    csv::Reader::from_reader(bytes.as_slice()).deserialize().map(Result::unwrap).collect()
}

fn parquet(games: &[pb::ArchivedGame], grain: Grain) -> Vec<Row> {
    let reader = SerializedFileReader::new(bytes::Bytes::from(write(games, TableFormat::Parquet, grain))).unwrap();
    let text = |field: &Field| match field {
        Field::Null => String::new(),
        Field::Str(text) => text.clone(),
        Field::Double(number) => format!("{number:?}"),
        Field::TimestampMillis(at) => calendar::iso(Timestamp(*at)),
        other => other.to_string(),
    };
    let rows = reader.get_row_iter(None).unwrap().map(Result::unwrap);
    rows.map(|row| row.get_column_iter().map(|(name, field)| (name.clone(), text(field))).collect()).collect()
}

fn columns(rows: &[Row], names: &str) -> Vec<String> {
    rows.iter().map(|row| names.split(' ').map(|name| row[name].as_str()).collect::<Vec<_>>().join("|")).collect()
}

/// Chess at 60 s + 2 s, with lag, an outage and a takeback.
fn eventful() -> pb::ArchivedGame {
    let game = registry::find("chess").unwrap();
    let clock = TimeControl { increment: Some(Millis(2000)), ..TimeControl::total(Millis::seconds(60)) };
    let charter = Charter::new(Terms { clock, ..Terms::new(game, game.default_options()) }, vec![player(0), player(1)]);
    let act = |action: &str, turn, lag| Intent::Act { action: action.into(), turn: Seq(turn), lag: Millis(lag) };
    let script = [
        (1_500, 0, act("e2e4", 1, 100)),
        (12_000, 1, act("e7e5", 2, 0)),
        (13_000, 1, Intent::Offer(OfferKind::Takeback)),
        (14_000, 0, Intent::Answer { offer: Seq(4), answer: Answer::Accept }),
        (14_250, 1, act("c7c5", 5, 0)),
        (15_000, 0, Intent::Resign),
    ];
    let mut step = Table::create(charter, Seed::from_number(1), Timestamp(0)).unwrap();
    let mut log = vec![step.entry.clone()];
    for (at, seat, intent) in script {
        let uptime = Uptime::new(vec![Outage { from: Timestamp(3_000), to: Timestamp(10_000) }], Timestamp(at));
        let command = Command { player: player(seat), seat: None, request: None, intent };
        let decision = step.table.decide(&command, Timestamp(at), &uptime, || GameId(Uuid::nil())).unwrap();
        let Decision::Append(next) = decision else { panic!("{decision:?}") };
        step = *next;
        log.push(step.entry.clone());
    }
    assemble(GameId(Uuid::max()), &log, &step.table).unwrap()
}

#[test]
fn times_and_takebacks_are_as_the_clocks_counted_them() {
    let games = [eventful()];
    assert_eq!(
        columns(&csv(&games, Grain::Action), "ply action think_ms lag_credit_ms outage_credit_ms clock_ms taken_back"),
        ["1|e2e4|1400|100|0|60600|false", "2|e7e5|3500|0|7000|58500|true", "2|c7c5|250|0|0|60250|false"]
    );
    assert_eq!(
        columns(&csv(&games, Grain::Game), "plies result winners reason takebacks outage_ms total_ms ended_at"),
        ["2|decisive|1|resignation|1|7000|60000|1970-01-01T00:00:15.000Z"]
    );
    assert_eq!(columns(&csv(&games, Grain::Seat), "result rank actions think_ms"), ["lost|2|1|1400", "won|1|1|3750"]);
}

#[test]
fn parquet_and_csv_hold_the_same_rows_for_every_game() {
    let games: Vec<_> = GAMES.iter().step_by(2).cloned().collect();
    for grain in GRAINS {
        assert!(csv(&games, grain) == parquet(&games, grain), "{grain:?}");
        assert_eq!(parquet(&[], grain), []);
    }
    let actions = csv(&games, Grain::Action);
    let standing = actions.iter().filter(|row| row["taken_back"] == "false").count();
    assert_eq!(standing, games.iter().map(|game| summary(game).plies as usize).sum::<usize>());
    let credits = |game| events(game).any(|kind| matches!(kind, Kind::TimeCredited(_)));
    let credited: Vec<_> = games.iter().filter(|game| credits(game)).map(|game| &summary(game).game_id).collect();
    assert!(actions.iter().all(|row| row["outage_credit_ms"] == "0" || credited.contains(&&row["game_id"])));
    let by_game = csv(&games, Grain::Game);
    let of = |id: &str| by_game.iter().find(|row| row["game"] == id).unwrap();
    assert_eq!((of("banqi")["deal"].split(' ').count(), of("chess")["deal"].as_str()), (31, ""));
    assert!(of("aeroplane")["dice"].split(' ').all(|roll| ("1"..="6").contains(&roll)));
}

#[test]
fn draws_dates_ratings_bots_and_revisions_have_their_values() {
    let games = [
        "[Date \"1999.12.31\"]\n[WhiteElo \"2700\"]\n[BlackType \"program\"]\n\n1. e4 1/2-1/2",
        "1. e4 *",
        r#"{"game":"xiangqi","revision":2,"actions":["h2e2"],"result":{"winners":[0]}}"#,
    ];
    let games = games.map(read_one);
    for rows in [csv, parquet] {
        assert_eq!(
            columns(&rows(&games, Grain::Game), "winners ended_at rating_before_0 bots bot_0 bot_1 revision"),
            ["draw|1999-12-31T00:00:00.000Z|2700.0|1|false|true|1", "|||0|false|false|1", "0|||0|false|false|2"]
        );
        let seats = rows(&games[..1], Grain::Seat);
        assert_eq!(columns(&seats, "rating_before bot revision"), ["2700.0|false|1", "|true|1"]);
        assert_eq!(columns(&rows(&games[2..], Grain::Action), "played_at bot revision"), ["|false|2"]);
    }
}

#[test]
fn only_a_die_is_called_one() {
    let rolled = read_one(r#"{"game":"snakes-and-ladders","actions":["roll","roll"],"dice":[3,5]}"#);
    assert_eq!(columns(&csv(&[rolled], Grain::Action), "dice draws"), ["3|2", "5|4"]);
    let shuffled = csv(&[read_one(r#"{"game":"junqi","actions":["random"],"seed":1}"#)], Grain::Action);
    assert!(shuffled[0]["dice"].is_empty() && !shuffled[0]["draws"].is_empty());
}

#[test]
fn a_formula_stays_text_in_csv_and_whole_in_parquet() {
    let games = [read_one("[White \"=1+1\"]\n[Black \"@SUM(A1), \\\"x\\\"\"]\n\n1. e4 {-2+3\n+4} *")];
    assert_eq!(columns(&csv(&games, Grain::Game), "name_0 name_1"), ["'=1+1|'@SUM(A1), \"x\""]);
    assert!(csv(&games, Grain::Action)[0]["comment"].starts_with("'-2+3"));
    assert_eq!(columns(&parquet(&games, Grain::Game), "name_0"), ["=1+1"]);
}

#[test]
fn every_column_is_documented() {
    let page = include_str!("../../../../docs/analysts.md");
    for (grain, heading) in GRAINS.into_iter().zip(["### By game", "### By seat", "### By action"]) {
        let section = page.split_once(heading).unwrap().1.split("\n#").next().unwrap();
        let cells = section.lines().filter_map(|line| line.split('|').nth(1));
        let documented: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        assert_eq!(documented, grain.columns().iter().map(|column| column.name).collect::<Vec<_>>());
    }
}
