//! The samples of many files, split into those to learn from and those to test on.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};

use super::record::{self, Item};
use super::sample::Sample;
use super::text_samples;
use crate::text;

/// One game in this many is held out.
const HELD_OUT_SHARE: u64 = 16;
/// Text has no games, but neighbouring lines often share one, so it is held out in blocks.
const BLOCK_LINES: usize = 250;

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub games: usize,
    /// Games that were left out because the same game had been read before.
    pub repeated_games: usize,
    seen: HashSet<u64>,
}

impl Dataset {
    /// Adds a file of games or of text. What is damaged goes to `complain`, with its place.
    pub fn read(&mut self, input: impl Read, complain: &mut dyn FnMut(String)) -> io::Result<()> {
        let mut input = BufReader::with_capacity(1 << 16, input);
        if record::starts_with_header(input.fill_buf()?) {
            self.read_games(input, complain)
        } else {
            self.read_text(input, complain)
        }
    }

    fn part(&mut self, group: u64) -> &mut Vec<Sample> {
        let is_held_out = group % HELD_OUT_SHARE == HELD_OUT_SHARE - 1;
        if is_held_out { &mut self.held_out } else { &mut self.training }
    }

    fn read_games(
        &mut self,
        input: impl BufRead,
        complain: &mut dyn FnMut(String),
    ) -> io::Result<()> {
        let mut reader = record::Reader::new(input)?;
        while let Some(item) = reader.read()? {
            match item {
                Item::Game(game) if self.seen.insert(game.fingerprint()) => {
                    self.games += 1;
                    self.part(game.fingerprint() >> 32).extend(Sample::kept_from(&game));
                }
                Item::Game(_) => self.repeated_games += 1,
                Item::Damage { offset, length, at_end: true } => {
                    complain(format!(
                        "byte {offset}: the last {length} bytes are cut off or damaged"
                    ));
                }
                Item::Damage { offset, length, at_end: false } => {
                    complain(format!("byte {offset}: skipped {length} damaged bytes"));
                }
            }
        }
        Ok(())
    }

    fn read_text(&mut self, input: impl Read, complain: &mut dyn FnMut(String)) -> io::Result<()> {
        for line in text::file_lines(input) {
            let line = line?;
            match line
                .text
                .map_err(|error| error.to_string())
                .and_then(|text| text_samples::parse(&text))
            {
                Ok(sample) => self.part((line.number / BLOCK_LINES) as u64).extend(sample),
                Err(cause) => complain(format!("line {}: {cause}", line.number)),
            }
        }
        Ok(())
    }
}
