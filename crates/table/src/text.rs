//! Text from users that others will be shown.

/// Whether a terminal or a page might obey the character instead of showing it: a control character, a line separator,
/// or one that changes the direction of the text after it.
pub fn is_unsafe_char(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
