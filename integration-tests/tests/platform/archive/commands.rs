use std::fs;

use qipan_auth::Role;

use super::*;

when_embedded!(
    files_go_in_and_come_out,
    an_export_that_fails_goes_on_from_where_it_stopped,
    the_longest_log_passes_every_limit
);

pub(super) struct Shell {
    pub platform: Platform,
    token: String,
}

impl Shell {
    pub async fn start() -> Self {
        let platform = Platform::start(Mode::Embedded).await;
        Self { token: platform.guest_as(Role::Analyst).await.token, platform }
    }

    pub async fn run(&self, line: &str) -> Finished {
        self.run_words(&line.split(' ').collect::<Vec<_>>()).await
    }

    pub async fn run_words(&self, words: &[&str]) -> Finished {
        let mut command = self.platform.command(words);
        command.env("QIPAN_TOKEN", &self.token);
        finish(command, "").await
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.platform.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.platform.path(name)).unwrap()
    }

    pub async fn fails(&self, line: &str, cause: &str) -> Finished {
        let said = self.run(line).await;
        assert!(said.code == Some(1) && said.stderr.contains(cause), "{line}: {said:?}");
        said
    }
}

async fn files_go_in_and_come_out() {
    let shell = Shell::start().await;
    shell.write("club.pgn", "[White \"=Ana\"]\n[Date \"1999.12.31\"]\n\n1. e4 (1. d4) e5 1-0\n\n1. e4 e4 *\n");
    shell.write("game.sgf", "(;SZ[9]PB[Bo]RE[B+R];B[ee]C[centre];W[cc])");
    let said = shell.fails("import club.pgn missing.pgn game.sgf", "club.pgn: game 2, line 6, ply 2: `e4`").await;
    assert!(said.stderr.contains("cannot read missing.pgn") && said.stderr.contains("side lines are left out"));
    assert!(said.stderr.contains("2 games imported, 0 already there, 1 refused"), "{said:?}");
    let go = said.stdout.lines().nth(1).unwrap().strip_suffix(" imported game.sgf: game 1").unwrap();

    shell.write("empty.pgn", "");
    let json = shell.fails("import --json club.pgn empty.pgn", "1 of 2 files").await.stdout;
    let lines: Vec<serde_json::Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!([&lines[0]["error"]["code"], &lines[0]["error"]["arguments"]["text"]], ["illegal-move", "e4"]);
    assert_eq!([&lines[1]["status"], &lines[1]["remarks"][0]["code"]], ["duplicate", "side-lines-left-out"]);
    assert_eq!([&lines[2]["status"], &lines[2]["error"]["code"]], ["unreadable", "file-empty"]);

    assert_eq!(shell.run("count --imported --before 2000-01-01").await.success(), "1\n");
    let listed = shell.run("search --game go --option size=9 --winner 0").await.success();
    assert!(listed.starts_with(go) && listed.contains("Bo - ?"), "{listed}");
    assert!(shell.run(&format!("download {go}")).await.success().contains("C[centre]"));

    shell.run("export -o all.jsonl --cursor-file cursor").await.success();
    shell.fails("export -o all.jsonl --cursor-file cursor", "all.jsonl exists").await;
    assert_eq!(shell.run("export --cursor-file cursor").await.success(), "");
    assert_eq!(shell.run("verify all.jsonl").await.success(), "2 games verified, with 4 actions\n");
    assert!(shell.run("import all.jsonl").await.stderr.contains("0 games imported, 2 already there"));
    let table = shell.run("export --to csv --by seat").await.success();
    assert!(table.lines().count() == 5 && table.contains(",'=Ana,won,"), "{table}");
    assert_eq!(shell.run("export --input all.jsonl --to csv --by seat").await.success(), table);
    shell.fails("export -o all.pgn", "go is not written as pgn").await;
    let chess = said.stdout.split(' ').next().unwrap();
    assert!(shell.read("all.pgn").contains("1. e4 e5 1-0"));
    assert!(shell.read("all.pgn").contains(&format!("[QipanId \"{chess}\"]")));
    assert!(!shell.run("export --input game.sgf --to sgf").await.success().contains("QipanId"));

    shell.write("key", "a secret of sixteen bytes or more\n");
    let hidden = shell.run("export --pseudonym-key key").await.success();
    assert!(!hidden.contains("=Ana") && !hidden.contains(go) && hidden.contains("e2e4"));
    assert_eq!(shell.run("export --input all.jsonl --pseudonym-key key").await.success(), hidden);
    shell.write("all.jsonl", &shell.read("all.jsonl").replace("e7e5", "e7e4"));
    shell.fails("verify all.jsonl", "all.jsonl: game 1, line 1, ply 2: entry 3: an action is not legal").await;
}

async fn an_export_that_fails_goes_on_from_where_it_stopped() {
    let shell = Shell::start().await;
    shell.write("many.pgn", &rounds(1050));
    assert_eq!(shell.run("import many.pgn").await.success().lines().count(), 1050);
    shell.write("out.csv", "last week's");
    meddle(&shell.platform, "UPDATE finished_games SET summary = CAST(x'ff' || summary AS blob) WHERE number = 500")
        .await;
    let export = "export -o out.csv --force --cursor-file cursor";
    shell.fails(export, "repeat the command to go on").await;
    assert!(shell.read("out.csv") == "last week's" && !shell.platform.path("cursor").exists());
    shell.fails(&format!("{export} --game go"), "is from another export").await;

    shell.run("rebuild").await.success();
    let said = shell.run(export).await;
    assert!(said.stderr.contains("going on after the 400 games"), "{said:?}");
    assert_eq!(shell.read("out.csv"), shell.run("export --to csv").await.success());
    assert_eq!(shell.read("out.csv").lines().count(), 1051);
    assert!(!shell.platform.path("out.csv.partial").exists() && shell.platform.path("cursor").exists());
}

async fn the_longest_log_passes_every_limit() {
    let shell = Shell::start().await;
    let game = qipan_export::testing::long_game(0, u32::MAX).unwrap();
    assert!(game.log.len() >= (qipan_table::MAX_ENTRIES.0 + qipan_games::MAX_PLIES - 1) as usize);
    let mut line = Vec::new();
    qipan_export::jsonl::write(&game, &mut line).unwrap();
    fs::write(shell.platform.path("long.jsonl"), line).unwrap();

    // As a player, whose quota it must fit too.
    let (player, import) = (shell.platform.guest("Ada").await, ["import", "long.jsonl"]);
    let mut command = shell.platform.command(&import);
    command.env("QIPAN_TOKEN", &player.token);
    let said = finish(command, "").await.success();
    let id = said.split(' ').next().unwrap();
    shell.run("export -o again.jsonl").await.success();
    assert_eq!(shell.run("verify again.jsonl").await.success(), "1 game verified, with 10000 actions\n");
    assert!(download(&player.client, id, "jsonl").await.unwrap().content == shell.read("again.jsonl").as_bytes());
    assert_eq!(player.client.read_log(id).await.unwrap().len(), game.log.len());
    let review = player.client.review(id, None).await.unwrap();
    assert_eq!(review.plies.len(), 10_000);
}
