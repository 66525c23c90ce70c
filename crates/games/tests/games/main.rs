//! One binary for all the rules' tests: a generic suite that every game passes, and a module for each game.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod arrangement;
mod balance;
mod banqi;
mod banqi_house_rules;
mod chance;
mod chess;
mod chess960;
mod counted_trail;
mod diagonal_three;
mod effects;
mod fanfan;
mod fog_chess;
mod generic;
mod jungle;
mod jungle_stalling;
mod junqi;
mod knowledge;
mod nine_mens_morris;
mod notation;
mod options;
mod race;
mod revisions;
mod shogi;
mod stones;
mod support;
mod tic_tac_toe;
mod xiangqi;
