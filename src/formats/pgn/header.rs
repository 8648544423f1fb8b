//! The tags of a game, with the comments before and among them.

use std::fmt;

use super::tag::Tag;

/// The Seven Tag Roster of the export format, in its order, with what stands for an unknown value.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    value: String,
    /// The tag as it is to be written, and the comments after it.
    text: String,
    comments: String,
}

/// Names are matched in any case.
#[derive(Debug, Default, PartialEq)]
pub struct Header {
    /// The comments before the first tag, with the white space after them.
    preamble: String,
    entries: Vec<Entry>,
}

impl Header {
    pub(super) fn push_tag(&mut self, name: &str, value: &str, text: String) {
        let (name, value, comments) = (name.to_owned(), value.to_owned(), String::new());
        self.entries.push(Entry { name, value, text, comments });
    }

    /// The comments after the last tag so far, or before the first.
    pub(super) fn last_comments(&mut self) -> &mut String {
        self.entries.last_mut().map_or(&mut self.preamble, |entry| &mut entry.comments)
    }

    /// The names and values.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|entry| (&*entry.name, &*entry.value))
    }

    /// The comments before and among the tags.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        let among = self.entries.iter().map(|entry| entry.comments.trim());
        [self.preamble.trim()].into_iter().chain(among).filter(|text| !text.is_empty())
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        Some(&self.entries[self.find(name)?].value)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let text = Tag::written(name, value);
        match self.find(name).map(|at| &mut self.entries[at]) {
            Some(entry) => {
                (entry.name, entry.value, entry.text) = (name.into(), value.into(), text)
            }
            None => self.push_tag(name, value, text),
        }
    }

    /// Takes a tag out, and returns its value. Its comments stay.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let Entry { value, comments, .. } = self.entries.remove(self.find(name)?);
        if let Some(last) = self.entries.last_mut().filter(|_| !comments.is_empty()) {
            last.comments.extend(["\n", comments.trim_start()]);
        }
        Some(value)
    }

    /// Adds what is missing of the Seven Tag Roster, and puts that first.
    pub(super) fn complete(&mut self) {
        for (name, unknown) in ROSTER {
            let value = self.get(name).filter(|value| !value.is_empty()).unwrap_or(unknown);
            self.set(name, &String::from(value));
        }
        let place = |name: &str| ROSTER.iter().position(|(known, _)| *known == name);
        self.entries.sort_by_key(|entry| place(&entry.name).unwrap_or(ROSTER.len()));
    }
}

/// With the blank line after it, unless there is no tag.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.preamble)?;
        self.entries
            .iter()
            .try_for_each(|entry| writeln!(f, "{}{}", entry.text, entry.comments))?;
        if self.entries.is_empty() { Ok(()) } else { writeln!(f) }
    }
}
