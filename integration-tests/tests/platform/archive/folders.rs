//! `qipan export --folder`.

use std::fs;
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use qipan_auth::Role;

use super::commands::Shell;
use super::*;

when_embedded!(each_run_adds_what_is_new_and_no_game_is_there_twice);

/// Each row's file, result and legal actions, sorted.
fn rows(root: &Path) -> Vec<String> {
    let within = |folder: &Path| Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let kinds = within(root).into_iter().filter(|path| !path.file_name().unwrap().to_str().unwrap().starts_with('_'));
    let mut rows = Vec::new();
    for file in kinds.flat_map(|kind| within(&kind)).flat_map(|month| within(&month)) {
        let reader = SerializedFileReader::new(fs::File::open(&file).unwrap()).unwrap();
        for row in reader.get_row_iter(None).unwrap().map(Result::unwrap) {
            let column = |wanted| row.get_column_iter().find(|(name, _)| *name == wanted).map(|(_, it)| it.to_string());
            assert_eq!(column("game"), None);
            let name = file.strip_prefix(root).unwrap().to_str().unwrap();
            let legal = column("legal").unwrap().split(',').count();
            rows.push(
                format!("{name} {} {} {legal}", column("action").unwrap(), column("result").unwrap()).replace('"', ""),
            );
        }
    }
    rows.sort();
    rows
}

async fn each_run_adds_what_is_new_and_no_game_is_there_twice() {
    const EXPORT: &str = "export --folder lake --by observation";
    let shell = Shell::start().await;
    let (guests, operator) = (shell.platform.guests(2).await, shell.platform.guest_as(Role::Operator).await.client);
    let lake = shell.platform.path("lake");
    import(&operator, "[Date \"1999.12.31\"]\n\n1. e4 1-0").await;
    import(&operator, "1. d4 0-1").await;
    played(&guests, terms("tic-tac-toe"), "a1 a2").await;
    let overruled = played(&guests, terms("tic-tac-toe"), "b1 b2").await;
    played(&guests, terms("tic-tac-toe"), "c1 c2").await;
    shell.run(EXPORT).await.success();
    let month = fs::read_dir(lake.join("game=tic-tac-toe")).unwrap().next().unwrap().unwrap().file_name();
    let row = |part, rest| format!("game=tic-tac-toe/{}/part-00000{part}.parquet {rest}", month.display());
    let mut wanted = vec![
        "game=chess/month=1999-12/part-000001.parquet e2e4 won 20".to_owned(),
        "game=chess/month=undated/part-000001.parquet d2d4 lost 20".to_owned(),
    ];
    wanted.extend(["a1 won 9", "a2 lost 8", "b1 won 9", "b2 lost 8", "c1 won 9", "c2 lost 8"].map(|rest| row(1, rest)));
    assert_eq!(rows(&lake), wanted);

    let first_cursor = shell.read("lake/_cursor.json");
    operator.adjudicate_game(&overruled, &[2, 1], "outside help").await.unwrap();
    let lost = pb::GameFilter { winning_seat: Some(1), imported: Some(false), ..Default::default() };
    eventually("the ruling", async || search(&operator, lost.clone()).await.unwrap().pop()).await;
    wanted.drain(4..6);
    wanted.extend(["b1 lost 9", "b2 won 8"].map(|rest| row(2, rest)));
    assert!(shell.run(EXPORT).await.stderr.contains("1 game exported"));
    assert_eq!(rows(&lake), wanted);

    // As if that run had died just before saving its cursor.
    shell.write("lake/_cursor.json", &first_cursor);
    assert!(shell.run(EXPORT).await.stderr.contains("1 game exported"));
    assert!(shell.run(EXPORT).await.stderr.contains("0 games exported"));
    assert_eq!(rows(&lake), wanted);

    // As after a restore, every game comes again, though none is corrected.
    let mut saved: serde_json::Value = serde_json::from_str(&shell.read("lake/_cursor.json")).unwrap();
    let (_, rest) = saved["cursor"].as_str().unwrap().split_once('.').unwrap();
    saved["cursor"] = format!("0.{rest}").into();
    shell.write("lake/_cursor.json", &saved.to_string());
    assert!(shell.run(EXPORT).await.stderr.contains("5 games exported"));
    let mut wanted: Vec<_> =
        wanted.iter().map(|row| row.replace("01.parq", "04.parq").replace("02.parq", "04.parq")).collect();
    wanted.sort();
    assert_eq!(rows(&lake), wanted);

    shell.fails("export --folder lake --by action", "holds an export with --to parquet --by observation").await;
    shell.fails(&format!("{EXPORT} --no-truth"), "holds an export with").await;
    shell.fails(&format!("{EXPORT} --game chess"), "another filter").await;
    shell.fails("export --folder data", "not empty").await;
    let lock = fs::File::create(lake.join("_lock")).unwrap();
    lock.lock().unwrap();
    shell.fails(EXPORT, "another export is writing it").await;
    lock.unlock().unwrap();
    shell.write("one.pgn", "1. c4 *");
    shell.fails(&format!("{EXPORT} --input one.pgn"), "needs a new folder").await;
    assert_eq!(rows(&lake), wanted);
    shell.run("export --folder pond --by observation --input one.pgn").await.success();
    assert_eq!(rows(&shell.platform.path("pond")), ["game=chess/month=undated/part-000001.parquet c2c4 none 20"]);
    shell.fails("export --folder pond --by observation", "games of a file").await;
}
