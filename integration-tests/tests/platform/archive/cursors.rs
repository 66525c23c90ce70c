//! No series of exports loses a game without saying so.

use std::fs;

use qipan_auth::Role;

use super::commands::Shell;
use super::*;

when_embedded!(
    the_daily_export_run_twice_keeps_the_whole_day,
    writing_the_first_file_again_misses_no_correction,
    a_cursor_file_fits_only_its_own_export,
    a_file_that_cannot_be_written_again_is_kept,
    a_cursor_of_release_1_goes_on,
    a_cursor_fits_only_its_own_database,
);
in_both_modes!(a_game_that_went_before_the_cursor_came_is_named);

const DAILY: &str = "export --cursor-file cursor --force -o";

impl Shell {
    /// Imports a game whose first player has this name.
    async fn add(&self, name: &str) {
        self.write("new.pgn", &format!("[White \"{name}\"]\n\n1. e4 1-0"));
        self.run("import new.pgn").await.success();
    }

    /// The first players' names in a file of CSV.
    fn names(&self, file: &str) -> String {
        let text = self.read(file);
        text.split(',').filter(|field| ["Ana", "Bo", "Cy", "Di"].contains(field)).collect::<Vec<_>>().join(" ")
    }

    async fn daily(&self, file: &str) -> String {
        let said = self.run(&format!("{DAILY} {file}")).await;
        assert_eq!(said.code, Some(0), "{said:?}");
        said.stderr
    }
}

async fn the_daily_export_run_twice_keeps_the_whole_day() {
    let shell = Shell::start().await;
    for (file, names) in [("monday.csv", ["Ana", "Bo"]), ("tuesday.csv", ["Cy", "Di"])] {
        shell.add(names[0]).await;
        shell.daily(file).await;
        shell.add(names[1]).await;
        assert!(shell.daily(file).await.contains("written again, with the 1 game it had"));
        assert!(shell.daily(&format!("./{file}")).await.contains("written again, with the 2 games it had"));
        assert_eq!(shell.names(file), names.join(" "));
    }
    // A file that has been taken away is not made again.
    fs::remove_file(shell.platform.path("tuesday.csv")).unwrap();
    shell.daily("tuesday.csv").await;
    assert_eq!(shell.names("tuesday.csv"), "");

    let said = shell.run("export --game go --force -o monday.csv").await;
    assert!(said.stderr.contains("monday.csv is replaced"), "{said:?}");
}

async fn writing_the_first_file_again_misses_no_correction() {
    let shell = Shell::start().await;
    let id = played(&shell.platform.guests(2).await, terms("chess"), "e2e4 e7e5").await;
    shell.daily("wins.csv --result decisive").await;
    let operator = shell.platform.guest_as(Role::Operator).await.client;
    operator.void_game(&id, "played by arrangement").await.unwrap();
    operator.result(&id).await.unwrap();
    shell.daily("wins.csv --result decisive").await;
    assert!(shell.read("wins.csv").contains("voided"));
}

async fn a_cursor_file_fits_only_its_own_export() {
    let shell = Shell::start().await;
    shell.add("Ana").await;
    shell.write("key", "a secret of sixteen bytes or more");
    shell.daily("go.csv --game go").await;
    let cursor = shell.read("cursor");
    for (others, cause) in [
        ("all.csv", "another filter"),
        ("go.csv --game chess", "another filter"),
        ("hidden.csv --game go --pseudonym-key key", "pseudonym key"),
        ("go.parquet --game go", "with --to csv --by game"),
        ("seats.csv --game go --by seat", "with --to csv --by game"),
        ("cursor --game go --to csv", "would replace the output"),
    ] {
        shell.fails(&format!("{DAILY} {others}"), cause).await;
        assert_eq!(shell.read("cursor"), cursor);
    }
    assert!(!shell.platform.path("all.csv").exists() && !shell.platform.path("all.csv.partial").exists());
    shell.fails("export --cursor-file missing/cursor -o other.csv", "cannot use missing/cursor").await;
}

async fn a_file_that_cannot_be_written_again_is_kept() {
    let shell = Shell::start().await;
    shell.add("Ana").await;
    shell.daily("monday.csv").await;

    // As after a crash between the file and the cursor.
    let cursor = shell.read("cursor");
    shell.add("Bo").await;
    shell.daily("monday.csv").await;
    shell.write("cursor", &cursor);
    shell.add("Cy").await;
    shell.daily("monday.csv").await;
    assert_eq!([shell.names("monday.csv"), shell.names("monday.1.csv")], ["Ana Bo Cy", "Ana Bo"]);

    // The server has lost a game that the file holds.
    meddle(&shell.platform, "DELETE FROM finished_games WHERE number = 1").await;
    shell.add("Di").await;
    assert!(shell.daily("monday.csv").await.contains("kept as monday.2.csv"));
    assert_eq!([shell.names("monday.csv"), shell.names("monday.2.csv")], ["Bo Cy Di", "Ana Bo Cy"]);

    // The series has gone on to another file.
    shell.daily("tuesday.csv").await;
    assert!(shell.daily("monday.csv").await.contains("kept as monday.3.csv"));
    assert_eq!([shell.names("monday.csv"), shell.names("monday.3.csv")], ["", "Bo Cy Di"]);
}

async fn a_cursor_of_release_1_goes_on() {
    let shell = Shell::start().await;
    shell.add("Ana").await;
    shell.write("monday.csv", &shell.run("export --to csv").await.success());
    shell.write("cursor", &format!("1.{:x}.1\n", i64::MAX));
    shell.add("Bo").await;
    assert!(shell.daily("monday.csv").await.contains("does not say which filter"));
    assert_eq!([shell.names("monday.1.csv"), shell.names("monday.csv")], ["Ana", "Bo"]);
    shell.fails(&format!("{DAILY} tuesday.csv --game go"), "another filter").await;
}

async fn a_cursor_fits_only_its_own_database() {
    let (ours, theirs) = (Shell::start().await, Shell::start().await);
    theirs.add("Bo").await;
    ours.add("Ana").await;
    ours.daily("monday.csv").await;
    theirs.write("cursor", &ours.read("cursor"));
    theirs.fails(&format!("{DAILY} tuesday.csv"), "another database").await;
}

async fn a_game_that_went_before_the_cursor_came_is_named(mode: Mode) {
    let platform = Platform::start(mode).await;
    let analyst = platform.guest_as(Role::Analyst).await.client;
    let (_, cursor) = export(&analyst, since("")).await;
    let gone = import(&analyst, "1. e4 *").await;
    // As detaching its month does.
    meddle(&platform, "DELETE FROM finished_games; DELETE FROM finished_seats").await;
    let kept = import(&analyst, "1. d4 *").await;
    let message = analyst.export_games(since(&cursor)).next().await.unwrap().unwrap();
    assert_eq!((ids(&message.games), &message.unreadable_game_ids), (vec![kept.as_str()], &vec![gone]));
    assert_eq!(ids(&export(&analyst, since("")).await.0), [&kept]);
}
