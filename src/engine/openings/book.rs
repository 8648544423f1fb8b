//! A book of openings in EPD or PGN, to draw from at random.
//!
//! Books have millions of lines, and OpenBench waits only seconds for the first opening. So a
//! large book is never read whole: each draw reads one window of it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use fastrand::Rng;

use crate::board::Game;
use crate::files;
use crate::formats;
#[cfg(feature = "cli")]
use crate::formats::archive;
use crate::formats::epd::Epd;
use crate::formats::pgn::RawGames;
use crate::text::Lines;

const MOST_READ_WHOLE: u64 = 1 << 20;
const WINDOW: u64 = 1 << 16;

/// An entry, not yet checked: the position that it ends in, or what is wrong with it on which line.
type Entry = Box<dyn Fn() -> Result<Game, (usize, String)>>;

fn entries(text: &[u8], is_pgn: bool) -> io::Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    if is_pgn {
        for raw in RawGames::new(Lines::new(text)) {
            let raw = raw?;
            if raw.is_only_comments() {
                continue;
            }
            entries.push(Box::new(move || {
                let pgn_game = raw.read().and_then(|pgn_game| pgn_game.ok_or("no game".to_owned()));
                let pgn_game = pgn_game.map_err(|cause| (raw.line, cause))?;
                Ok(pgn_game.games().pop().expect("a game has a start"))
            }));
        }
    } else {
        for line in Lines::new(text) {
            let line = line?;
            let text = line.text.map_err(io::Error::other)?;
            if !Epd::is_absent(&text) {
                let read = move || Epd::parse(&text).map_err(|cause| (line.number, cause));
                entries.push(Box::new(move || Ok(read()?.game)));
            }
        }
    }
    Ok(entries)
}

pub enum Book<R> {
    Whole(Vec<Game>),
    Large { file: R, length: u64, is_pgn: bool, byte_order_mark: Vec<u8> },
}

impl Book<File> {
    /// A packed book is unpacked to a temporary file first, in a build that reads packed files.
    pub fn open(path: &Path) -> io::Result<Book<File>> {
        let file = || files::open_ordinary(path);
        #[cfg(feature = "cli")]
        if archive::is_packed(&archive::peek(file()?).0) {
            return Book::new(archive::spool(|copy| {
                archive::unpack(file()?, &mut |member| copy(&mut member.bytes.chain(&b"\n\n"[..])))
            })?);
        }
        Book::new(file()?)
    }
}

impl<R: Read + Seek> Book<R> {
    /// A small book is checked here, and a large one as far as it is drawn from.
    pub fn new(mut file: R) -> io::Result<Book<R>> {
        let mut start = Vec::new();
        (&mut file).take(MOST_READ_WHOLE + 1).read_to_end(&mut start)?;
        let is_pgn = formats::is_pgn(&start[..start.len().min(WINDOW as usize)]);
        if start.len() as u64 > MOST_READ_WHOLE {
            start.truncate(encoding_rs::Encoding::for_bom(&start).map_or(0, |(_, length)| length));
            let length = file.seek(SeekFrom::End(0))?;
            return Ok(Book::Large { file, length, is_pgn, byte_order_mark: start });
        }
        let games =
            entries(&start, is_pgn)?.iter().map(|entry| entry()).collect::<Result<Vec<_>, _>>();
        match games.map_err(|(line, cause)| io::Error::other(format!("line {line}: {cause}")))? {
            games if games.is_empty() => Err(io::Error::other("the book holds no opening")),
            games => Ok(Book::Whole(games)),
        }
    }

    pub fn draw(&mut self, rng: &mut Rng) -> io::Result<Game> {
        let (file, length, is_pgn, mut window) = match self {
            Book::Whole(games) => return Ok(games[rng.usize(..games.len())].clone()),
            Book::Large { file, length, is_pgn, byte_order_mark } => {
                (file, *length, *is_pgn, byte_order_mark.clone())
            }
        };
        // An even offset keeps UTF-16 in step.
        let offset = file.seek(SeekFrom::Start(rng.u64(..=length - WINDOW) & !1))?;
        file.take(WINDOW).read_to_end(&mut window)?;
        let near =
            |cause: &str| io::Error::other(format!("in the 64 KiB from byte {offset}: {cause}"));
        match &entries(&window, is_pgn)?[..] {
            // The window has cut the outer two.
            [_, whole @ .., _] if let Some(entry) = rng.choice(whole) => {
                entry().map_err(|(_, cause)| near(&cause))
            }
            _ => Err(near("no opening is whole")),
        }
    }
}
