//! What engines write, taken apart. It needs nothing else of this crate, so that it can be fuzzed alone.

/// One line of UCI or USI.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message<'a> {
    Name(&'a str),
    /// An option that can be set, with the values of a choice.
    Option {
        name: String,
        choices: Vec<&'a str>,
    },
    /// Of the best line. A search that was cut short may know only a bound.
    Score {
        lead: Lead,
        is_bound: bool,
    },
    Best(&'a str),
    Other,
}

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    Centipawns(i32),
    /// It mates, or is mated, within this many of the protocol's moves, if the engine says.
    Mate {
        wins: bool,
        within: Option<u32>,
    },
}

pub fn parse_uci(line: &str) -> Message<'_> {
    let words: Vec<_> = line.split_whitespace().collect();
    match words[..] {
        ["id", "name", ..] => Message::Name(line.split_once("name").map_or("", |(_, name)| name.trim())),
        ["option", "name", ref rest @ ..] => {
            let (name, rest) = rest.split_at(rest.iter().position(|word| *word == "type").unwrap_or(rest.len()));
            let choices = rest.windows(2).filter(|pair| pair[0] == "var").map(|pair| pair[1]).collect();
            Message::Option { name: name.join(" "), choices }
        }
        ["bestmove", best, ..] => Message::Best(best),
        ["bestmove"] => Message::Best(""),
        ["info", ref rest @ ..] => score(rest).unwrap_or(Message::Other),
        _ => Message::Other,
    }
}

fn score(words: &[&str]) -> Option<Message<'static>> {
    // All that follows `string` is free text.
    let words = words.split(|word| *word == "string").next()?;
    let after = |key: &str| words.iter().position(|word| *word == key).map(|at| &words[at + 1..]);
    if after("multipv").is_some_and(|rest| rest.first() != Some(&"1")) {
        return None;
    }
    let lead = match *after("score")? {
        ["cp", number, ..] => Lead::Centipawns(number.parse().ok()?),
        ["mate", sign @ ("+" | "-"), ..] => Lead::Mate { wins: sign == "+", within: None },
        ["mate", number, ..] => {
            let moves: i32 = number.parse().ok()?;
            Lead::Mate { wins: moves > 0, within: Some(moves.unsigned_abs()) }
        }
        _ => return None,
    };
    let (is_lower, is_upper) = (words.contains(&"lowerbound"), words.contains(&"upperbound"));
    match lead {
        // "At best it mates" and "at worst it is mated" say nothing.
        Lead::Mate { wins, .. } if (wins && is_upper) || (!wins && is_lower) => None,
        _ => Some(Message::Score { lead, is_bound: is_lower || is_upper }),
    }
}

/// The part of a line that is meant for people.
pub fn remark(line: &str) -> Option<&str> {
    match line.split_whitespace().next()? {
        "info" => line.split_once(" string ").map(|(_, text)| text.trim()),
        "id" | "option" | "=" => None,
        _ => Some(line),
    }
}

/// The first line of a GTP reply: whether it is a success, and its text. Any other line is chatter.
pub fn gtp_status(line: &str) -> Option<(bool, &str)> {
    let (sign, rest) = line.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "=" | "?"))?;
    Some((sign == "=", rest.trim()))
}

/// Black's lead, from a count such as `W+3.5 (upper bound: ...)` or `0`.
pub fn gtp_lead(text: &str) -> Option<f64> {
    let count = text.split_whitespace().next()?;
    let points = |text: &str| text.parse::<f64>().ok().filter(|points| points.is_finite());
    match count.split_once('+') {
        Some(("B" | "b", lead)) => points(lead),
        Some(("W" | "w", lead)) => points(lead).map(|lead| -lead),
        _ => points(count).filter(|lead| *lead == 0.0),
    }
}

/// A move with each number in it changed by `step`, or `None` if one would be negative or absurd.
pub fn shift_ranks(text: &str, step: i8) -> Option<String> {
    let (mut shifted, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from_number) = rest.split_at(start);
        let (number, after) = from_number.split_at(from_number.bytes().take_while(u8::is_ascii_digit).count());
        shifted += &format!("{before}{}", number.parse::<u8>().ok()?.checked_add_signed(step)?);
        rest = after;
    }
    Some(shifted + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_lines_score_counts() {
        let mate = |wins, within| Lead::Mate { wins, within };
        for (line, lead, is_bound) in [
            ("depth 9  multipv 1 score cp -31 nodes 5 pv e2e4", Lead::Centipawns(-31), false),
            ("score mate -3", mate(false, Some(3)), false),
            ("depth 0 score mate 0", mate(false, Some(0)), false),
            ("score mate + pv G*5b", mate(true, None), false),
            ("score cp 9 upperbound nodes 5", Lead::Centipawns(9), true),
            ("score mate 3 lowerbound", mate(true, Some(3)), true),
        ] {
            assert_eq!(parse_uci(&format!("info {line}")), Message::Score { lead, is_bound });
        }
        let no_mates = ["score mate 3 upperbound", "score mate -3 lowerbound"];
        for ignored in ["multipv 2 score cp 9", "string score cp 9", "score cp", "score cp x"].iter().chain(&no_mates) {
            assert_eq!(parse_uci(&format!("info {ignored}")), Message::Other);
        }
    }

    #[test]
    fn an_options_name_may_have_spaces() {
        let option = Message::Option { name: "Analysis Contempt".to_owned(), choices: vec!["Both", "Off"] };
        assert_eq!(parse_uci("option name Analysis Contempt type combo default Both var Both var Off"), option);
    }

    #[test]
    fn a_count_is_blacks_lead() {
        let leads = ["B+1.6 (upper bound: -1.6)", "W+7", "0", "B+Resign", "W+inf", "3"].map(gtp_lead);
        assert_eq!(leads, [Some(1.6), Some(-7.0), Some(0.0), None, None, None]);
    }

    #[test]
    fn ranks_shift_both_ways_across_ten() {
        assert_eq!(shift_ranks("h9g7", 1).unwrap(), "h10g8");
        assert_eq!(shift_ranks("a1a10", -1).unwrap(), "a0a9");
        assert_eq!(shift_ranks("a0a1", -1), None);
    }
}
