use std::collections::BTreeMap;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use qipan_export::testing::player;
use qipan_export::{Grain, ParquetTable, TableFormat, TableWriter, assemble, calendar};
use qipan_games::{FastChance, Millis, Seed, TimeControl, Viewer, registry, testing};
use qipan_table::{
    Answer, Charter, Command, Decision, GameId, Intent, OfferKind, Outage, Seq, Table, Terms, Timestamp, Uptime, Uuid,
};
use qipan_wire::pb;

use crate::support::*;

type Row = BTreeMap<String, String>;

const GRAINS: [Grain; 4] = [Grain::Game, Grain::Seat, Grain::Action, Grain::Observation];

fn write(games: &[pb::ArchivedGame], format: TableFormat, grain: Grain) -> Vec<u8> {
    let mut writer = TableWriter::new(Vec::new(), format, grain).unwrap();
    let (singly, together) = games.split_at(games.len() / 3);
    singly.iter().for_each(|game| writer.write(game).unwrap());
    writer.write_all(together).unwrap().into_iter().for_each(Result::unwrap);
    writer.finish().unwrap()
}

fn csv(games: &[pb::ArchivedGame], grain: Grain) -> Vec<Row> {
    let bytes = write(games, TableFormat::Csv, grain);
    csv::Reader::from_reader(bytes.as_slice()).deserialize().map(Result::unwrap).collect()
}

fn parquet(games: &[pb::ArchivedGame], grain: Grain) -> Vec<Row> {
    read_parquet(write(games, TableFormat::Parquet, grain))
}

fn read_parquet(bytes: Vec<u8>) -> Vec<Row> {
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).unwrap();
    let item = |item: &Field| if let Field::Str(text) = item { format!("{text:?}") } else { item.to_string() };
    let text = |field: &Field| match field {
        Field::ListInternal(list) => format!("[{}]", list.elements().iter().map(item).collect::<Vec<_>>().join(",")),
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
    assert_eq!(
        columns(&csv(&[rolled], Grain::Action), "dice draws dice_list draws_list"),
        ["3|2|[3]|[2]", "5|4|[5]|[4]"]
    );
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
    let page = include_str!("../../../../docs/columns.md");
    for (grain, heading) in GRAINS.into_iter().zip(["## By game", "## By seat", "## By action", "## By observation"]) {
        let section = page.split_once(heading).unwrap().1.split("\n#").next().unwrap();
        let cells = section.lines().filter_map(|line| line.split('|').nth(1));
        let documented: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        assert_eq!(documented, grain.columns().iter().map(|column| column.name).collect::<Vec<_>>());
    }
}

#[test]
fn a_decision_that_was_taken_back_has_its_observation_and_is_no_part_of_the_next() {
    let rows = csv(&[eventful()], Grain::Observation);
    assert_eq!(
        columns(&rows, "ply seat action think_ms taken_back result"),
        ["1|0|e2e4|1400|false|lost", "2|1|e7e5|3500|true|won", "2|1|c7c5|250|false|won"]
    );
    let known = columns(&rows, "observation witnessed legal true_position true_cells");
    assert_eq!(known[1], known[2]);
    assert_eq!(rows[2]["witnessed"], r#"[{"seat":0,"action":"e2e4","path":["e2","e4"],"facts":{}}]"#);
    assert_eq!(rows[2]["true_position"], "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
}

#[test]
fn twins_differ_only_in_the_columns_of_the_truth() {
    let last_rows = |twins: [serde_json::Value; 2]| {
        let [mut one, mut other] = twins.map(|it| csv(&[read_one(it.to_string())], Grain::Observation).pop().unwrap());
        let truth = Grain::Observation.columns().iter().filter(|column| column.is_truth);
        let differing = truth.filter(|column| one.remove(column.name) != other.remove(column.name)).count();
        assert_eq!(one, other);
        differing
    };
    let promoting = |to| serde_json::json!({"game": "fog-chess", "position": "7k/P7/8/8/8/8/8/1K6 w - - 0 1", "actions": [to, "h8h7"]});
    assert_eq!(last_rows(["a7a8n", "a7a8b"].map(promoting)), 2);

    for game in registry::all().iter().filter(|game| game.traits.hidden_information) {
        let (options, chance) = (game.default_options(), &mut FastChance::new(5));
        let (mut state, board) = (game.start(&options, None, chance).unwrap(), game.layout(&options).unwrap().board);
        let mut differing = 0;
        while let Some((seat, action)) = testing::random_turn(&state, &board, chance).filter(|_| state.plies() < 24) {
            let twins = [state.clone(), state.redraw_unseen(Viewer::Seat(seat), chance)];
            let record = |it: qipan_games::State| serde_json::json!({"game": game.id, "position": it.position(), "actions": [action], "seats": [seat]});
            // A record's result is that of the rules, if its one action ends it.
            let ends = |it: &qipan_games::State| {
                let mut after = it.clone();
                after.play(seat, &action, &mut FastChance::new(0)).is_err() || after.outcome().is_some()
            };
            differing += if twins.iter().any(ends) { 0 } else { last_rows(twins.map(record)) };
            state.play(seat, &action, chance).unwrap();
        }
        assert!(differing > 10, "{}", game.id);
    }
}

#[test]
fn games_are_taken_out_of_a_parquet_file_and_the_rest_stay_as_they_were() {
    let games: Vec<_> = GAMES.iter().step_by(9).cloned().collect();
    let gone = games.iter().step_by(3).map(|game| summary(game).game_id.clone()).collect();
    let kept: Vec<_> =
        games.iter().enumerate().filter(|(index, _)| index % 3 > 0).map(|(_, game)| game.clone()).collect();
    for grain in GRAINS {
        let mut file = tempfile::tempfile().unwrap();
        std::io::Write::write_all(&mut file, &write(&games, TableFormat::Parquet, grain)).unwrap();
        let table = ParquetTable::open(file).unwrap();
        assert!(table.holds_any(&gone).unwrap() && !table.holds_any(&["nobody".to_owned()].into()).unwrap());
        assert!(read_parquet(table.copy_without(&gone, Vec::new()).unwrap()) == parquet(&kept, grain), "{grain:?}");
    }
}
