//! The games, the report and the puzzles, written so that no game is lost.

use std::io::{self, Read, Write};
use std::path::Path;

use super::Args;
use crate::cli::identity::{self, Identity};
use crate::cli::interrupt::Interrupt;
use crate::cli::output::{self, Output};
use crate::cli::{Failure, FileContext, terminal};
use crate::files;
use crate::formats::pgn::Chunks;
use crate::review::summary::Summary;
use crate::review::{page, puzzle};
use crate::text::Lines;

/// How the reading of the inputs went.
#[derive(Default)]
pub struct Reading {
    pub games: usize,
    pub unread: usize,
    /// Letters may have been misread.
    pub is_doubtful: bool,
    /// An input is a stream that a signal may have ended early.
    pub is_cut_off: bool,
    /// The person who was named is in no game.
    pub lacks_player: bool,
}

fn holds_only_puzzles(file: impl Read) -> bool {
    Chunks::new(Lines::new(file)).all(|chunk| {
        let sheet = chunk.ok().and_then(|chunk| chunk.read().ok()?);
        sheet.is_some_and(|sheet| sheet.tag("Event") == Some(puzzle::EVENT))
    })
}

/// Refuses outputs that would destroy games, and tells whether the input is annotated in place.
pub fn check(args: &Args) -> Result<bool, Failure> {
    let mut taken: Vec<Identity> = args.files.iter().map(|file| Identity::of_input(file)).collect();
    let out = Identity::of_output(&args.out);
    let is_in_place = taken.iter().any(|input| input.is(&out));
    let keep_apart =
        |path: &Path, taken: &[Identity]| identity::keep_apart(path, &Vec::from_iter(taken));
    if output::is_stdout(&args.out) || args.json || args.files.len() > 1 {
        keep_apart(&args.out, &taken)?;
    }
    if args.json {
        identity::spare_games(&args.out, "the JSON")?;
    }
    taken.push(out);
    if let Some(html) = &args.html {
        keep_apart(html, &taken)?;
        identity::spare_games(html, "the report")?;
        taken.push(Identity::of_output(html));
    }
    if let Some(puzzles) = &args.puzzles {
        keep_apart(puzzles, &taken)?;
        if !files::open_ordinary(puzzles).is_ok_and(holds_only_puzzles) {
            identity::spare_games(puzzles, "the puzzles")?;
        }
    }
    Ok(is_in_place)
}

type Named<'a> = (&'a Path, Output);

fn create(path: &Path) -> Result<Named<'_>, Failure> {
    Ok((path, Output::create(path).in_file(path)?))
}

fn write(
    to: &mut Option<Named>,
    work: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<(), Failure> {
    to.as_mut().map_or(Ok(()), |(path, out)| work(out).in_output(path))
}

pub struct Outputs<'a> {
    games: Named<'a>,
    report: Option<Named<'a>>,
    puzzles: Option<Named<'a>>,
    is_in_place: bool,
}

impl<'a> Outputs<'a> {
    pub fn create(args: &'a Args, is_in_place: bool) -> Result<Outputs<'a>, Failure> {
        let (games, mut report) =
            (create(&args.out)?, args.html.as_deref().map(create).transpose()?);
        write(&mut report, page::begin)?;
        let puzzles = args.puzzles.as_deref().map(create).transpose()?;
        Ok(Outputs { games, report, puzzles, is_in_place })
    }

    pub fn is_to_a_file(&self) -> bool {
        matches!(self.games.1, Output::Draft(_))
    }

    pub fn write_games(&mut self, text: &str) -> Result<(), Failure> {
        let (path, out) = &mut self.games;
        match out.write_all(text.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                // The other outputs are still wanted when nobody reads the games.
                *out = Output::nowhere();
                if self.report.is_some() || self.puzzles.is_some() {
                    Ok(())
                } else {
                    Err(error.into())
                }
            }
            written => written.in_output(path),
        }
    }

    /// The work is only done if a report was asked for.
    pub fn write_report(
        &mut self,
        work: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.report, work)
    }

    pub fn write_puzzles(
        &mut self,
        work: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.puzzles, work)
    }

    pub fn save(mut self, reading: &Reading, summary: &Summary) -> Result<(), Failure> {
        let is_partial = Interrupt::watch().is_raised();
        // With no game read, the input may not even be PGN, and what the outputs hold is worth more.
        let has_result = reading.games > reading.unread || is_partial;
        let finish =
            |named: Option<Named>| match named.filter(|_| has_result && !reading.lacks_player) {
                Some((_, Output::Draft(draft))) if is_partial && draft.would_replace() => {
                    terminal::warn(draft.set_aside("the run was interrupted"));
                    Ok(())
                }
                Some((path, out)) => out.finish().in_output(path),
                None => Ok(()),
            };
        let report = self.write_report(|out| page::end(out, summary, is_partial));
        let extras = report.and_then(|()| finish(self.report)).and(finish(self.puzzles));
        let (path, out) = self.games;
        match out {
            Output::Draft(draft)
                if !has_result && (reading.games == 0 || draft.would_replace()) => {}
            Output::Draft(draft) if reading.is_cut_off && draft.would_replace() => {
                terminal::warn(draft.set_aside("the input may not be whole"));
            }
            out => {
                if let Output::Draft(draft) = &out
                    && self.is_in_place
                    && reading.is_doubtful
                {
                    let name = draft.back_up().in_file(path)?;
                    terminal::warn(format_args!("the original is kept as {}", name.display()));
                }
                out.finish().in_output(path)?;
            }
        }
        extras
    }
}
