//! The samples of many files, split into those to learn from and those to test on.

use std::collections::HashSet;
use std::io::{self, BufReader, Read};

use super::archive::{self, Packing};
use super::import;
use super::parallel::map_in_order;
use super::record::{self, Item};
use super::sample::{Sample, Scored};
use crate::formats;
use crate::formats::epd::Epd;
use crate::formats::pgn::{Chunk, Chunks};
use crate::text::{Line, Lines};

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

/// Takes what is wrong with a part of a file, with its place.
type Complain<'a> = dyn FnMut(String) + 'a;

/// A game's fingerprint and samples.
type Digest = (u64, Vec<Sample>);

fn digest(game: &Scored) -> Digest {
    (game.fingerprint(), game.samples())
}

/// Whether a file looks as if it held games, in any form.
pub fn holds_games(file: impl Read) -> bool {
    let start = archive::peek(file).0;
    // A report has games inside it, as data.
    let is_report = start.trim_ascii_start().starts_with(b"<");
    let mut chunks = Chunks::new(Lines::new(&start[..])).map_while(Result::ok);
    record::starts_with_header(&start)
        || Packing::of(&start).is_some()
        || (!is_report && chunks.any(|chunk| chunk.looks_like_a_game()))
}

impl Dataset {
    /// Adds a file of any kind. What comes before damage is used, and the damage is complained of.
    pub fn read(&mut self, mut input: impl Read, complain: &mut Complain) -> io::Result<()> {
        archive::unpack(&mut input, &mut |name, start, input| {
            let complain = &mut |complaint: String| complain(format!("{name}{complaint}"));
            if record::starts_with_header(start) {
                return self.read_records(input, complain);
            }
            let read = if formats::is_pgn(start) { Dataset::read_pgn } else { Dataset::read_lines };
            read(self, input, complain)
                .unwrap_or_else(|error| complain(format!("the rest is lost: {error}")));
            Ok(())
        })
    }

    fn part(&mut self, group: u64) -> &mut Vec<Sample> {
        let is_held_out = group % HELD_OUT_SHARE == HELD_OUT_SHARE - 1;
        if is_held_out { &mut self.held_out } else { &mut self.training }
    }

    fn add(&mut self, (fingerprint, samples): Digest) {
        if self.seen.insert(fingerprint) {
            self.games += 1;
            self.part(fingerprint >> 32).extend(samples);
        } else {
            self.repeated_games += 1;
        }
    }

    fn read_records(&mut self, input: &mut dyn Read, complain: &mut Complain) -> io::Result<()> {
        let mut reader = record::Reader::new(BufReader::new(input))?;
        let work = |item: Item| item?.unpack().map(|game| digest(&game.scored()));
        map_in_order(std::iter::from_fn(|| reader.read().transpose()), work, |found| match found {
            Ok(game) => self.add(game),
            Err(damage) => complain(damage.to_string()),
        })
    }

    fn read_pgn(&mut self, input: &mut dyn Read, complain: &mut Complain) -> io::Result<()> {
        let work = |chunk: Chunk| {
            let game = chunk.read().and_then(|sheet| sheet.as_ref().map(import::game).transpose());
            (chunk.line, game.map(|game| game.as_ref().map(digest)))
        };
        map_in_order(Chunks::new(Lines::new(input)), work, |(line, found)| match found {
            Ok(game) => game.into_iter().for_each(|game| self.add(game)),
            Err(cause) => complain(format!("the game at line {line}: {cause}")),
        })
    }

    fn read_lines(&mut self, input: &mut dyn Read, complain: &mut Complain) -> io::Result<()> {
        let work = |Line { number, text }: Line| match text {
            Ok(text) if Epd::is_absent(&text) => (number, Ok(None)),
            Ok(text) => (number, import::position(&text)),
            Err(error) => (number, Err(error.to_string())),
        };
        map_in_order(Lines::new(input), work, |(line, found)| match found {
            Ok(sample) => self.part((line / BLOCK_LINES) as u64).extend(sample),
            Err(cause) => complain(format!("line {line}: {cause}")),
        })
    }
}
