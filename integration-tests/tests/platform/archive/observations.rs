//! An exported observation is what the seat's stream showed when it chose.

use std::collections::BTreeMap;

use qipan_client::inputs;
use qipan_games::CellSet;
use serde_json::{Value, json};

use super::commands::Shell;
use super::*;

when_embedded!(every_games_observations_are_what_its_seats_were_sent);

const PLIES: usize = 30;

fn names(board: &pb::Board, cells: impl IntoIterator<Item = u32>) -> Vec<String> {
    cells.into_iter().map(|cell| board.cells[cell as usize].name.clone()).collect()
}

fn set(board: &pb::Board, bytes: &[u8]) -> Vec<String> {
    names(board, CellSet::from_bytes(bytes.to_vec()).iter().map(|cell| cell.0.into()))
}

fn facts(facts: &[pb::Fact]) -> Value {
    facts.iter().map(|fact| (fact.name.clone(), fact.value.clone())).collect()
}

fn report(board: &pb::Board, ply: &pb::Ply) -> Value {
    let action = Some(&ply.action).filter(|action| !action.is_empty());
    json!({"seat": ply.seat, "action": action, "path": names(board, ply.path.clone()), "facts": facts(&ply.facts)})
}

/// A streamed view in the form of an observation, but for the last action.
fn board_json(board: &pb::Board, view: &pb::GameView) -> Value {
    let (mut cells, mut owners) = (BTreeMap::new(), BTreeMap::new());
    for stack in view.pieces.chunk_by(|a, b| a.cell == b.cell) {
        let (name, pieces) = (&board.cells[stack[0].cell as usize].name, stack.iter().flat_map(|placed| &placed.piece));
        owners.extend(pieces.clone().next().unwrap().side.map(|side| (name, side)));
        cells.insert(name, pieces.map(|piece| piece.code.as_str()).collect::<Vec<_>>().join(","));
    }
    let around = view.surroundings.as_ref().unwrap();
    let tray = |tray: &pb::Tray| {
        let pieces: Vec<_> = tray.pieces.iter().map(|piece| &piece.code).collect();
        json!({"kind": tray.kind, "seat": tray.seat, "pieces": pieces, "was_hidden": []})
    };
    let mut json = json!({
        "cells": cells, "owners": owners, "fog": set(board, &view.fog), "was_hidden": [], "sides": around.sides,
        "trays": around.trays.iter().map(tray).collect::<Value>(), "facts": facts(&around.facts),
    });
    around.marks.iter().for_each(|mark| json[&mark.name] = set(board, &mark.cells).into());
    json
}

/// Plays a game at random, and returns it with each decision's seat, view and action.
async fn record(platform: &Platform, guests: &[Guest], kind: &str) -> (Game, Vec<(u32, pb::GameView, String)>) {
    let seats = platform.client().describe(&terms(kind)).await.unwrap().teams.len();
    let (mut game, mut rng) = (Game::between(&guests[..seats], terms(kind)).await, inputs::Rng::with_seed(3));
    let mut decisions = Vec::new();
    while game.table().outcome.is_none() && decisions.len() < PLIES {
        let (seat, action) = (game.turn().seat, game.random_action(&mut rng));
        let view = game.view(seat as usize).clone();
        game.act(&action).await;
        decisions.push((seat, view, game.view(seat as usize).history.last().unwrap().action.clone()));
    }
    (game, decisions)
}

async fn every_games_observations_are_what_its_seats_were_sent() {
    let shell = Shell::start().await;
    let (guests, operator) =
        (shell.platform.guests(6).await, shell.platform.guest_as(qipan_auth::Role::Operator).await.client);
    let mut games = Vec::new();
    for kind in registry::all() {
        let (game, decisions) = record(&shell.platform, &guests, kind.id).await;
        if game.table().outcome.is_none() {
            operator.void_game(&game.id, "enough").await.unwrap();
        }
        operator.result(&game.id).await.unwrap();
        games.push((kind.id, game.id, game.board, decisions));
    }
    let table = shell.run("export --by observation --no-truth").await.success();
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(!rows[0].keys().any(|name| name.starts_with("true_")));
    for (kind, id, board, decisions) in games {
        let rows: Vec<_> = rows.iter().filter(|row| row["game_id"] == id).collect();
        assert_eq!(rows.len(), decisions.len(), "{kind}");
        for (row, (seat, view, action)) in rows.into_iter().zip(decisions) {
            let place = format!("{kind}, ply {}", row["ply"]);
            assert_eq!((&row["seat"], &row["action"]), (&seat.to_string(), &action), "{place}");
            let mut observation: Value = serde_json::from_str(&row["observation"]).unwrap();
            let mut last = observation.as_object_mut().unwrap().remove("last").unwrap();
            assert_eq!(observation, board_json(&board, &view), "{place}");
            if let Some(ply) = view.history.last() {
                let [text, effects] =
                    ["text", "effects"].map(|name| last.as_object_mut().unwrap().remove(name).unwrap());
                let cells = |effect: &Value| effect["cells"].as_array().cloned().unwrap_or_default();
                let paths: Vec<_> = effects.as_array().unwrap().iter().map(cells).collect();
                assert_eq!(
                    paths,
                    Vec::from_iter(ply.effects.iter().map(|it| names(&board, it.cells.clone()))),
                    "{place}"
                );
                assert_eq!((text.as_str().unwrap_or(""), last), (ply.text.as_str(), report(&board, ply)), "{place}");
            }
            let since = view.history.iter().rposition(|ply| ply.seat == seat).unwrap_or(0);
            let witnessed: Value = view.history[since..].iter().map(|ply| report(&board, ply)).collect();
            assert_eq!(serde_json::from_str::<Value>(&row["witnessed"]).unwrap(), witnessed, "{place}");

            let inputs = &view.table.as_ref().unwrap().turns[0].inputs;
            let is_one_click =
                |input: &pb::Input| input.max_picks == input.min_picks.min(1) && !input.prefix.ends_with(',');
            if inputs.iter().all(|input| input.stock.is_empty() && is_one_click(input)) {
                let texts = |input: &pb::Input| {
                    let picks = if input.max_picks == 0 { vec![String::new()] } else { set(&board, &input.cells) };
                    Vec::from_iter(picks.iter().map(|cell| format!("{}{cell}{}", input.prefix, input.suffix)))
                };
                let mut offered: Vec<_> = inputs.iter().flat_map(texts).collect();
                offered.sort();
                assert_eq!(serde_json::from_str::<Vec<String>>(&row["legal"]).unwrap(), offered, "{place}");
            }
        }
    }
}
