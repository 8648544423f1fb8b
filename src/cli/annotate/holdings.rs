//! What a file of games holds that a review cannot make again. It may only be replaced by a result
//! that holds all of that too.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, Hash, RandomState};

use crate::cli::arguments::Decoding;
use crate::cli::source;
use crate::formats::archive;
use crate::formats::pgn::{Note, PgnGame, RawGame, RawGames};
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
        let (mut holdings, mut raw_games) =
            (Holdings::default(), RawGames::new(decoding.lines(file)));
        for raw in &mut raw_games {
            let raw = raw.map_err(|error| error.to_string())?;
            holdings.is_doubtful |= raw.text.contains(char::REPLACEMENT_CHARACTER);
            let facts = holdings.facts(&raw);
            holdings.missing.extend(facts.into_iter().map(|fact| (fact, raw.line)));
        }
        holdings.is_doubtful |= raw_games.lines().code_page().is_some();
        Ok(holdings)
    }

    fn hash(&self, fact: impl Hash) -> u64 {
        self.hasher.hash_one(fact)
    }

    fn facts(&self, raw: &RawGame) -> Vec<u64> {
        match raw.read() {
            Ok(Some(pgn_game)) => self.facts_of_game(pgn_game),
            _ => vec![self.hash(words(&raw.text))],
        }
    }

    fn facts_of_game(&self, mut pgn_game: PgnGame) -> Vec<u64> {
        authorship::remove_ours(&mut pgn_game);
        pgn_game.main.plies.iter_mut().for_each(authorship::remove_scores);
        let moves = Vec::from_iter(pgn_game.main.plies.iter().map(|ply| ply.mv));
        let game = self.hash((pgn_game.start.position().key(), moves));
        let mut facts = vec![game];
        facts.extend((pgn_game.result != "*").then(|| self.hash((game, &pgn_game.result))));
        let tags = pgn_game.header.tags().map(|(name, value)| (name.to_lowercase(), value));
        let tags = tags.filter(|(name, value)| {
            !DERIVED_TAGS.contains(&&**name) && value.contains(char::is_alphanumeric)
        });
        facts.extend(tags.map(|tag| self.hash((game, tag))));
        let around = pgn_game.main.comments.iter().chain(&pgn_game.trailer).map(|it| it.text());
        facts.extend(
            pgn_game.header.comments().chain(around).map(|it| self.hash((game, words(it)))),
        );
        for (index, (ply, before)) in pgn_game.main.plies.iter().zip(pgn_game.games()).enumerate() {
            facts.extend(ply.notes.iter().map(|note| match note {
                Note::Glyph(glyph) => self.hash((game, index, glyph)),
                Note::Comment(comment) => self.hash((game, index, words(comment.text()))),
                Note::Variation(line) => self.hash((game, index, line.outline(&before))),
            }));
        }
        facts
    }

    /// Takes in a raw game of the input, which the result will hold.
    pub fn cover(&mut self, raw: &RawGame) {
        if !self.is_covered() {
            self.facts(raw).iter().for_each(|fact| _ = self.missing.remove(fact));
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
