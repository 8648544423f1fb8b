//! `plumbline annotate`: games with scores, marks, better lines and reasons.

mod json;
mod outputs;
mod roster;
mod summary;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use super::arguments::{Decoding, Effort};
use super::input::Input;
use super::interrupt::Interrupt;
use super::{Failure, FileContext, terminal};
use crate::analysis::examiner::Examiner;
use crate::engine::{Engine, Limits};
use crate::formats::pgn::{Chunk, Chunks, Sheet};
use crate::review::summary::Summary;
use crate::review::{Reviewer, notes, page};
use outputs::{Outputs, Reading};
use roster::Roster;

const USUAL_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// The games; `-` for standard input
    #[arg(value_name = "GAMES.pgn", required = true)]
    files: Vec<PathBuf>,
    /// Sum up this person's moves only, and show each game from that side
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write the games here, and not to standard output. It may be the input, if there is only one
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// Write one JSON object for each game, in place of the PGN
    #[arg(long)]
    json: bool,
    /// Also write a report that opens in a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the positions where one clearly best move was missed, as PGN
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
}

struct Annotator<'a> {
    args: &'a Args,
    engine: Engine,
    limits: Limits,
    reviewer: Reviewer,
    bar: ProgressBar,
    outputs: Outputs<'a>,
    summary: Summary,
    roster: Roster,
    reading: Reading,
    puzzles: usize,
}

impl Annotator<'_> {
    /// Reviews a game for every output, and returns the text for the main one.
    fn annotate(
        &mut self,
        file: &Path,
        chunk: &Chunk,
        mut sheet: Sheet,
    ) -> Result<String, Failure> {
        let (number, interrupt) = (self.reading.games, Interrupt::watch());
        let share = (chunk.text.len() / (sheet.main.plies.len() + 1)) as u64;
        let interrupted = &|| interrupt.is_raised();
        let examiner =
            &mut Examiner { engine: &mut self.engine, limits: &self.limits, interrupted };
        let review = self.reviewer.review(examiner, &mut sheet, || self.bar.inc(share));
        self.roster.add(&sheet);
        self.summary.add(number, &sheet, &review);
        self.outputs
            .write_report(|out| page::add_game(out, &sheet, &review, &review.answers(examiner)))?;
        self.outputs.write_puzzles(|out| {
            let puzzles = review.puzzles(examiner, &sheet);
            self.puzzles += puzzles.len();
            puzzles.iter().try_for_each(|puzzle| out.write_all(format!("{puzzle}\n").as_bytes()))
        })?;
        self.bar.suspend(|| terminal::pass_on_notices(&mut self.engine));
        if self.args.json {
            return Ok(json::game(json::place(number, file, chunk), &sheet, &review));
        }
        notes::add(&mut sheet, &review);
        Ok(format!("{sheet}\n"))
    }

    /// What stands in the main output for a chunk that is not annotated.
    fn copy(&self, chunk: &Chunk) -> String {
        if self.args.json {
            String::new()
        } else {
            format!("{}\n\n", chunk.text.trim_end_matches('\n'))
        }
    }

    /// Annotates a game, or passes on what is not one.
    fn take(&mut self, file: &Path, chunk: &Chunk) -> Result<String, Failure> {
        let Some(read) = chunk.read().transpose() else { return Ok(self.copy(chunk)) };
        self.reading.games += 1;
        let cause = match read {
            Ok(sheet) => return self.annotate(file, chunk, sheet),
            Err(cause) => cause,
        };
        self.reading.unread += 1;
        let (number, line) = (self.reading.games, chunk.line);
        let warning = format!("{}: game {number} at line {line}: {cause}", file.display());
        self.bar.suspend(|| terminal::warn(&warning));
        let name = Path::new(file.file_name().unwrap_or_default()).display();
        self.outputs
            .write_report(|out| page::add_unread(out, &format!("{name}, line {line}: {cause}")))?;
        Ok(if self.args.json {
            json::unread(json::place(number, file, chunk), &cause)
        } else {
            self.copy(chunk)
        })
    }

    fn take_all(&mut self, file: &Path, bytes: impl Read) -> Result<(), Failure> {
        let (mut chunks, interrupt) =
            (Chunks::new(self.args.decoding.lines(bytes)), Interrupt::watch());
        let games_before = self.reading.games;
        for chunk in &mut chunks {
            let (chunk, start) = (chunk.in_file(file)?, self.bar.position());
            self.reading.is_doubtful |= chunk.text.contains(char::REPLACEMENT_CHARACTER);
            let text = match interrupt.is_raised() {
                false => self.take(file, &chunk)?,
                // After a signal the rest is copied to a file as it is, since that may be the input.
                true if self.outputs.is_to_a_file() => self.copy(&chunk),
                true => break,
            };
            self.bar.set_position(start + chunk.text.len() as u64);
            self.bar.suspend(|| self.outputs.write_games(&text))?;
        }
        self.reading.is_doubtful |= chunks.guess().is_some();
        self.bar.suspend(|| terminal::tell_guess(file, chunks.guess()));
        if self.reading.games == games_before && self.args.files.len() > 1 && !interrupt.is_raised()
        {
            self.bar.suspend(|| {
                terminal::warn(format_args!("{}: the file holds no game", file.display()))
            });
        }
        Ok(())
    }
}

/// The length of all the inputs, if they are ordinary files. One that cannot be opened is an error
/// now, and not after the work on those before it.
fn total_length(files: &[PathBuf]) -> Result<Option<u64>, Failure> {
    let length = |file: &PathBuf| match file.metadata() {
        // Opening a pipe would use it up.
        Ok(found) if !found.is_file() && !found.is_dir() => Ok(None),
        _ => Input::open(file).map(|input| input.length),
    };
    Ok(files.iter().map(length).collect::<Result<Vec<_>, _>>()?.into_iter().sum())
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let is_in_place = outputs::check(args)?;
    let length = total_length(&args.files)?;
    let mut roster = Roster::new(args.player.clone());
    roster.look_ahead(&args.files, args.decoding)?;
    let limits = args.effort.limits(USUAL_TIME);
    let mut annotator = Annotator {
        args,
        engine: args.effort.engine(&limits, super::core_count())?,
        limits,
        reviewer: Reviewer::new(args.player.clone())?,
        outputs: Outputs::create(args, is_in_place)?,
        bar: terminal::file_bar(length),
        summary: Summary::default(),
        roster,
        reading: Reading::default(),
        puzzles: 0,
    };
    for file in &args.files {
        // A signal must still end the program while it waits for a pipe to be opened.
        let (input, interrupt) = (Input::open(file)?, Interrupt::watch());
        let Input { bytes, length } = input.ended_by(interrupt)?;
        annotator.take_all(file, bytes)?;
        annotator.reading.is_cut_off |= interrupt.is_raised() && length.is_none();
    }
    let Annotator { bar, outputs, summary, roster, mut reading, puzzles, .. } = annotator;
    reading.lacks_player = roster.check().is_err() && !Interrupt::watch().is_raised();
    bar.finish_and_clear();
    outputs.save(&reading, &summary)?;
    summary::tell(&summary, args.puzzles.is_some().then_some(puzzles));
    Interrupt::watch().outcome()?;

    let failure = |cause: &str| match &args.files[..] {
        [file] => Err(cause).in_file(file),
        _ => Err(Failure::new("no game could be read")),
    };
    match (reading.games, reading.unread) {
        (0, _) => failure("the file holds no game"),
        (games, unread) if games == unread => failure("no game could be read"),
        (_, 0) => roster.check(),
        (games, unread) => roster.check().and(Err(Failure::new(format_args!(
            "{unread} of {games} games {}",
            if args.json { "could not be read" } else { "were passed through unchanged" }
        )))),
    }
}
