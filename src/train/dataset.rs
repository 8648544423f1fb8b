//! The samples of many files, split into those to learn from and those to test on.

use std::collections::HashSet;
use std::io::{self, BufReader, Read};

use super::import;
use super::parallel::map_in_order;
use super::record::{self, Item};
use super::sample::{Sample, Scored};
use crate::formats;
use crate::formats::archive::{self, Member};
use crate::formats::epd::Epd;
use crate::formats::pgn::{RawGame, RawGames};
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

/// Hears of each part of a file, and why it is not used if it is not.
type Tell<'a> = dyn FnMut(Option<Loss>) + 'a;

/// A game's fingerprint and samples.
type Digest = (u64, Vec<Sample>);

fn digest(game: &Scored) -> Digest {
    (game.fingerprint(), game.samples())
}

/// A part of a file that gives no samples.
enum Loss {
    /// It cannot be read.
    Damaged(String),
    /// It is a sound game, but one with nothing to learn from.
    LeftOut(String),
}

impl Dataset {
    /// Adds a file of any kind, and complains of whatever is not used. Says whether the file is
    /// sound: it was read to its end, and no more than a tenth of its parts are damaged.
    pub fn read(&mut self, input: impl Read, complain: &mut Complain) -> io::Result<bool> {
        let (mut parts, mut damaged, mut is_cut) = (0, 0, false);
        archive::unpack(input, &mut |Member { name, bytes, .. }| {
            let (start, mut bytes) = archive::peek(bytes);
            let tell = &mut |loss: Option<Loss>| {
                parts += 1;
                damaged += usize::from(matches!(loss, Some(Loss::Damaged(_))));
                if let Some(Loss::Damaged(cause) | Loss::LeftOut(cause)) = loss {
                    complain(format!("{name}{cause}"));
                }
            };
            let read = match &start {
                start if record::starts_with_header(start) => Dataset::read_records,
                start if formats::is_pgn(start) => Dataset::read_pgn,
                _ => Dataset::read_lines,
            };
            if let Err(error) = read(self, &mut bytes, tell) {
                is_cut = true;
                complain(format!("{name}the rest is lost: {error}"));
            }
            Ok(())
        })?;
        Ok(!is_cut && damaged * 10 <= parts)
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

    fn read_records(&mut self, input: &mut dyn Read, tell: &mut Tell) -> io::Result<()> {
        let mut reader = record::Reader::new(BufReader::new(input))?;
        let work = |item: Item| item?.unpack().map(|game| digest(&game.scored()));
        map_in_order(std::iter::from_fn(|| reader.read().transpose()), work, |found| {
            tell(found.map(|game| self.add(game)).err().map(|it| Loss::Damaged(it.to_string())));
        })
    }

    fn read_pgn(&mut self, input: &mut dyn Read, tell: &mut Tell) -> io::Result<()> {
        let work = |raw: RawGame| {
            let placed = |cause: String| format!("the game at line {}: {cause}", raw.line);
            let pgn_game = raw.read().map_err(|cause| Loss::Damaged(placed(cause)))?;
            let game = pgn_game.as_ref().map(import::game).transpose();
            Ok(game.map_err(|cause| Loss::LeftOut(placed(cause)))?.as_ref().map(digest))
        };
        map_in_order(RawGames::new(Lines::new(input)), work, |found: Result<Option<_>, _>| {
            tell(found.map(|game| game.into_iter().for_each(|game| self.add(game))).err());
        })
    }

    fn read_lines(&mut self, input: &mut dyn Read, tell: &mut Tell) -> io::Result<()> {
        let work = |Line { number, text }: Line| match text {
            Ok(text) if Epd::is_absent(&text) => (number, None),
            Ok(text) => (number, Some(import::position(&text))),
            Err(error) => (number, Some(Err(error.to_string()))),
        };
        map_in_order(Lines::new(input), work, |(line, found)| match found {
            Some(Ok(sample)) => {
                self.part((line / BLOCK_LINES) as u64).extend(sample);
                tell(None);
            }
            Some(Err(cause)) => tell(Some(Loss::Damaged(format!("line {line}: {cause}")))),
            None => {}
        })
    }
}
