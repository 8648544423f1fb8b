//! Numbers as hosts send them.

/// A decimal number without its fraction. One that is too large counts as the largest.
pub fn whole_number(word: &str) -> Option<i64> {
    let is_decimal = word.ends_with(|last: char| last.is_ascii_digit());
    word.parse()
        .ok()
        .or_else(|| word.parse::<f64>().ok().filter(|_| is_decimal).map(|number| number as i64))
}
