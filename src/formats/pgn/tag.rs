//! Tag pairs, also as people type them.

/// In bytes. The limit keeps the search for the end of a tag linear in the length of its line.
pub const LONGEST: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It has quotes and brackets and stands on one line, so it is written back as it came.
    Whole,
    /// It lacks one of those, and is written back with them.
    Loose,
    /// More than a value follows the name, and where the tag ends would be a guess.
    Unclosed,
    /// It does not end within the limit.
    TooLong,
}

/// The name of the tag that starts a text, and the rest.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let end = text.find(|letter: char| letter.is_whitespace() || "\"[]".contains(letter));
    text.starts_with(char::is_alphabetic).then(|| text.split_at(end.unwrap_or(text.len())))
}

pub fn starts_with_tag(text: &str) -> bool {
    split_name(text).is_some()
}

/// Whether a line ends where a tag needs only its value or its closing bracket.
pub fn goes_on(line: &str) -> bool {
    let line = line[..line.floor_char_boundary(LONGEST)].trim_end();
    split_name(line)
        .is_some_and(|(_, rest)| !rest.contains(']') && (rest.is_empty() || rest.ends_with('"')))
}

/// The length of a quoted value, and of the value with all that closes the tag. Writers differ on
/// escapes, so the closing quote is the first one before a bracket. An escaped one comes second.
fn closing(text: &str) -> Option<(usize, usize)> {
    let line = text.split('\n').next()?;
    let mut closings = line.match_indices('"').filter_map(|(at, _)| {
        let rest = text[at + 1..].trim_start().strip_prefix(']')?;
        Some((at, text.len() - rest.len()))
    });
    let is_escaped = |at: usize| (at - text[..at].trim_end_matches('\\').len()) % 2 == 1;
    let first = closings.next()?;
    let is_inside = is_escaped(first.0) && !text[first.1..].trim_start().starts_with('[');
    Some(closings.find(|&(at, _)| is_inside && !is_escaped(at)).unwrap_or(first))
}

impl Tag {
    /// The tag that starts a text, and its length.
    pub fn read(text: &str) -> Option<(Tag, usize)> {
        let (all, text) = (text, &text[..text.floor_char_boundary(LONGEST)]);
        let (name, after_name) = split_name(text)?;
        let found = |value: &str, length: usize, form: Form| {
            let form = if text[..length].contains('\n') { Form::Loose } else { form };
            let value = value.replace("\\\"", "\"").replace("\\\\", "\\");
            Some((Tag { name: name.to_owned(), value, form }, length))
        };
        let quoted = after_name.trim_start().strip_prefix('"');
        if let Some((rest, (value, length))) = quoted.and_then(|rest| Some((rest, closing(rest)?)))
        {
            return found(&rest[..value], text.len() - rest.len() + length, Form::Whole);
        }
        if text.len() < all.len()
            && !text.contains('\n')
            && (quoted.is_some() || !text.contains(']'))
        {
            let tag = Tag { name: name.to_owned(), value: String::new(), form: Form::TooLong };
            return Some((tag, all.find('\n').unwrap_or(all.len())));
        }
        let line = after_name.split('\n').next()?;
        let (value, is_closed) =
            line.split_once(']').map_or((line, false), |(value, _)| (value, true));
        let bare = value.trim().trim_matches(['"', '\'', '“', '”']);
        let form = match bare.contains(['"', '[']) {
            false if is_closed || value.contains('"') => Form::Loose,
            true if is_closed && !bare.contains('[') => Form::Whole,
            _ => Form::Unclosed,
        };
        found(bare, text.len() - after_name.len() + value.len() + usize::from(is_closed), form)
    }

    pub fn written(name: &str, value: &str) -> String {
        format!("[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))
    }
}
