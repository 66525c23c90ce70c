//! Remarks on the games of one file.

use std::collections::BTreeMap;

use qipan_terminal::print;

/// Each note is said once, with the first game that it concerns and the number of others.
#[derive(Default)]
pub struct Notes(BTreeMap<String, (usize, usize)>);

impl Notes {
    pub fn add(&mut self, note: String, game: usize) {
        self.0.entry(note).and_modify(|(_, others)| *others += 1).or_insert((game, 0));
    }

    pub fn print(&self, file: &str) {
        for (note, (first, others)) in &self.0 {
            let others = if *others == 0 { String::new() } else { format!(" and {others} more") };
            print::note(format!("note: {file}: game {first}{others}: {note}"));
        }
    }
}
