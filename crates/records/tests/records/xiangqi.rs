use qipan_records::XiangqiMoves;

use crate::support::{actions, assert_refused, read, xiangqi_pgn};

const CHARIOTS: &str = "3k5/9/9/9/9/R8/9/9/R8/4K4 w";
const SOLDIERS: &str = "3k5/9/9/2P3P2/2P3P2/9/9/9/9/4K4 w";

fn from(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n1. {moves}")
}

#[test]
fn every_notation_reads_as_the_same_game_and_is_written_as_usual() {
    let texts = ["炮二平五 马８进７", "炮二平五 馬８進７", "C2.5 H8+7", "H2-E2 H9-G7", "Che2 Hg7"];
    for (notation, moves) in XiangqiMoves::ALL.into_iter().zip(texts) {
        let record = read(format!("1. {moves}"));
        assert_eq!((record.header().game.id, actions(&record).as_str()), ("xiangqi", "h2e2 h9g7"));
        assert!(xiangqi_pgn(&record, notation).contains(&format!("1. {moves} *")), "{moves}");
    }
    for moves in ["砲2平5 傌8进7", "Ｃ２＝５ ｎ８＋７", "Che3 Hg8 Ri2 Rh10", "h3e3 h10g8"] {
        assert!(actions(&read(format!("1. {moves}"))).starts_with("h2e2 h9g7"), "{moves}");
    }
}

#[test]
fn two_pieces_named_by_their_file_are_told_apart_by_what_is_legal() {
    assert_eq!(actions(&read(from(CHARIOTS, "车九进三"))), "a4a7");
    let front = read(from(CHARIOTS, "车九平八 将４进１ 车八退四"));
    let rear = read(from(CHARIOTS, "车九平八 将４进１ 车九退四"));
    assert_eq!([actions(&front), actions(&rear)], ["a4b4 d9d8 b4b0", "a1b1 d9d8 a4a0"]);
    assert_refused(from(CHARIOTS, "车九平八 将４进１"), "ply 1: `车九平八`: ambiguous");
    assert!(xiangqi_pgn(&front, XiangqiMoves::Chinese).contains("1. 前车平八"));
    assert!(xiangqi_pgn(&rear, XiangqiMoves::Chinese).contains("1. 后车平八"));
}

#[test]
fn soldiers_doubled_on_two_files_are_told_apart() {
    for moves in ["前七进一", "三兵进一", "+7+1", "Pc+1"] {
        assert_eq!(actions(&read(from(SOLDIERS, moves))), "c6c7");
    }
    assert_refused(from(SOLDIERS, "前兵进一"), "ambiguous");
    for notation in XiangqiMoves::ALL {
        for action in ["c6c7", "g6g7", "c5b5", "g5h5"] {
            assert_eq!(actions(&read(xiangqi_pgn(&read(from(SOLDIERS, action)), notation))), action);
        }
    }
}

#[test]
fn moves_that_fit_both_numberings_of_the_ranks_are_refused() {
    assert_refused("[Variant \"xiangqi\"]\n1. Ra2", "from 0 and from 1");
}
