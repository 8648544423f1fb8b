//! Users' text, made fit for a terminal.

/// The text with its control characters spelled out as JSON does, so that none acts on a terminal.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter.is_control() && !matches!(letter, '\n' | '\t') {
            true => shown += &format!("\\u{:04x}", u32::from(letter)),
            false => shown.push(letter),
        }
    }
    shown
}

/// The start of some user's text, short and plain enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let plain = |letter: char| if letter.is_control() { '?' } else { letter };
    let start: String = text.chars().take(LONGEST).map(plain).collect();
    if text.chars().nth(LONGEST).is_some() { start + "..." } else { start }
}

#[test]
fn no_control_character_is_left_to_act() {
    assert_eq!(visible("a\x1b[2J\u{9b}\r\x07\té\n"), "a\\u001b[2J\\u009b\\u000d\\u0007\té\n");
}
