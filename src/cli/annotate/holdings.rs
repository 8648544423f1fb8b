//! What a file of games holds that a review cannot make again. It may only be replaced by a result
//! that holds all of that too.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, Hash, RandomState};

use super::source;
use crate::cli::arguments::Decoding;
use crate::formats::archive;
use crate::formats::pgn::{Chunk, Chunks, Note, Sheet};
use crate::review::authorship;

/// The tags that a review fills in.
const DERIVED_TAGS: [&str; 4] = ["eco", "opening", "result", "setup"];

#[derive(Default)]
pub struct Holdings {
    /// The hash of each fact that no input has shown yet, with the line of its game. A fact is a
    /// game's moves, one of its tags or notes, or a text that is no game.
    missing: HashMap<u64, usize>,
    hasher: RandomState,
    /// The file is not plain Unicode, so its letters may have been misread.
    pub is_doubtful: bool,
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

impl Holdings {
    pub fn of(file: File, decoding: Decoding) -> Result<Holdings, String> {
        let (start, file) = archive::peek(file);
        if source::is_binary(&start, decoding) {
            return Err("it is packed, or no text at all".to_owned());
        }
        let (mut holdings, mut chunks) = (Holdings::default(), Chunks::new(decoding.lines(file)));
        for chunk in &mut chunks {
            let chunk = chunk.map_err(|error| error.to_string())?;
            holdings.is_doubtful |= chunk.text.contains(char::REPLACEMENT_CHARACTER);
            let facts = holdings.facts(&chunk);
            holdings.missing.extend(facts.into_iter().map(|fact| (fact, chunk.line)));
        }
        holdings.is_doubtful |= chunks.lines().code_page().is_some();
        Ok(holdings)
    }

    fn hash(&self, fact: impl Hash) -> u64 {
        self.hasher.hash_one(fact)
    }

    fn facts(&self, chunk: &Chunk) -> Vec<u64> {
        match chunk.read() {
            Ok(Some(sheet)) => self.facts_of_game(sheet),
            _ => vec![self.hash(words(&chunk.text))],
        }
    }

    fn facts_of_game(&self, mut sheet: Sheet) -> Vec<u64> {
        authorship::remove_ours(&mut sheet);
        sheet.main.plies.iter_mut().for_each(authorship::remove_scores);
        let moves = Vec::from_iter(sheet.main.plies.iter().map(|ply| ply.mv));
        let game = self.hash((sheet.start.position().key(), moves));
        let mut facts = vec![game];
        facts.extend((sheet.result != "*").then(|| self.hash((game, &sheet.result))));
        let tags = sheet.header.tags().map(|(name, value)| (name.to_lowercase(), value));
        let tags = tags.filter(|(name, value)| {
            !DERIVED_TAGS.contains(&&**name) && value.contains(char::is_alphanumeric)
        });
        facts.extend(tags.map(|tag| self.hash((game, tag))));
        let around = sheet.main.comments.iter().chain(&sheet.trailer).map(|it| it.text());
        facts.extend(sheet.header.comments().chain(around).map(|it| self.hash((game, words(it)))));
        for (index, (ply, before)) in sheet.main.plies.iter().zip(sheet.games()).enumerate() {
            facts.extend(ply.notes.iter().map(|note| match note {
                Note::Glyph(glyph) => self.hash((game, index, glyph)),
                Note::Comment(comment) => self.hash((game, index, words(comment.text()))),
                Note::Variation(line) => self.hash((game, index, line.outline(&before))),
            }));
        }
        facts
    }

    /// Takes in a chunk of the input, which the result will hold.
    pub fn cover(&mut self, chunk: &Chunk) {
        if !self.is_covered() {
            self.facts(chunk).iter().for_each(|fact| _ = self.missing.remove(fact));
        }
    }

    pub fn is_covered(&self) -> bool {
        self.missing.is_empty()
    }

    /// What would be lost if the file were replaced now.
    pub fn loss(&self) -> Option<String> {
        let line = self.missing.values().min()?;
        Some(format!("at line {line} it holds a game, a note or a text that the input lacks"))
    }
}
