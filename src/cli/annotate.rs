//! `plumbline annotate`: games with scores, marks, better lines and reasons.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use super::arguments::{Decoding, Effort};
use super::identity::{self, Identity};
use super::input::Input;
use super::interrupt::Interrupt;
use super::output::{self, Output};
use super::{Failure, FileContext, terminal};
use crate::analysis::examiner::Examiner;
use crate::analysis::{page, review};
use crate::engine::{Engine, Limits};
use crate::formats::pgn::{Chunk, Chunks, Sheet};

const USUAL_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// The games; `-` for standard input
    #[arg(value_name = "GAMES.pgn")]
    file: PathBuf,
    /// Write the games here, and not to standard output. It may be the input
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// Also write a report that opens in a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
}

impl Args {
    /// Refuses outputs that would destroy games, and tells whether the input is annotated in place.
    fn check_files(&self) -> Result<bool, Failure> {
        let (input, out) = (Identity::of_input(&self.file), Identity::of_output(&self.out));
        if output::is_stdout(&self.out) {
            identity::keep_apart(&self.out, &[&input])?;
        }
        if let Some(html) = &self.html {
            identity::keep_apart(html, &[&input, &out])?;
            identity::spare_games(html, "the report")?;
        }
        Ok(input.is(&out))
    }
}

struct Annotator<'a> {
    args: &'a Args,
    engine: Engine,
    limits: Limits,
    bar: ProgressBar,
    out: Output,
    html: Option<(&'a Path, Output)>,
    games: usize,
    unread: usize,
}

impl Annotator<'_> {
    fn annotate(&mut self, mut sheet: Sheet, chunk: &Chunk) -> Result<String, Failure> {
        let (games, interrupt) = (sheet.games(), Interrupt::watch());
        let share = (chunk.text.len() / games.len()) as u64;
        let interrupted = &|| interrupt.is_raised();
        let mut examiner = Examiner { engine: &mut self.engine, limits: &self.limits, interrupted };
        let verdicts =
            review::review(&mut examiner, &games, &sheet.main.plies, || self.bar.inc(share));
        self.bar.suspend(|| terminal::pass_on_notices(&mut self.engine));
        if let Some((path, html)) = &mut self.html {
            page::add_game(html, &sheet, &games, &verdicts).in_output(path)?;
        }
        for ((game, ply), verdict) in games.iter().zip(&mut sheet.main.plies).zip(&verdicts) {
            review::annotate(game, ply, verdict);
        }
        Ok(sheet.to_string())
    }

    /// Annotates a game, or passes on what is not one.
    fn take(&mut self, chunk: &Chunk) -> Result<(), Failure> {
        let (read, start) = (chunk.read(), self.bar.position());
        self.games += usize::from(!matches!(read, Ok(None)));
        let sheet = read.unwrap_or_else(|cause| {
            self.unread += 1;
            let (file, game, line) = (self.args.file.display(), self.games, chunk.line);
            let warning = format!("{file}: game {game} at line {line}: {cause}");
            self.bar.suspend(|| terminal::warn(warning));
            None
        });
        let annotated = sheet.map(|sheet| self.annotate(sheet, chunk)).transpose()?;
        self.bar.set_position(start + chunk.text.len() as u64);
        self.write(annotated.as_ref().unwrap_or(&chunk.text))
    }

    fn write(&mut self, game: &str) -> Result<(), Failure> {
        let text = format!("{}\n\n", game.trim_end_matches('\n'));
        match self.bar.suspend(|| self.out.write_all(text.as_bytes())) {
            // The report is still wanted when nobody reads the games.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => match self.html {
                Some(_) => {
                    self.out = Output::nowhere();
                    Ok(())
                }
                None => Err(error.into()),
            },
            written => written.in_output(&self.args.out),
        }
    }

    /// `is_cut_off`: the input is a stream that a signal may have ended early.
    /// `needs_backup`: the games are saved in place, and their letters may have been misread.
    fn save(self, is_cut_off: bool, needs_backup: bool) -> Result<(), Failure> {
        // With no game read, the input may not even be PGN, and what the outputs hold is worth more.
        let has_result = self.games > self.unread || Interrupt::watch().is_raised();
        let report = self.html.filter(|_| has_result).map_or(Ok(()), |(path, mut html)| {
            page::end(&mut html).and_then(|()| html.finish()).in_output(path)
        });
        let path = &self.args.out;
        match self.out {
            Output::Draft(draft) if !has_result && (self.games == 0 || draft.would_replace()) => {}
            Output::Draft(draft) if is_cut_off && draft.would_replace() => {
                terminal::warn(draft.set_aside("the input may not be whole"));
            }
            out => {
                if let Output::Draft(draft) = &out
                    && needs_backup
                {
                    let name = draft.back_up().in_file(path)?;
                    terminal::warn(format_args!("the original is kept as {}", name.display()));
                }
                out.finish().in_output(path)?;
            }
        }
        report
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let is_in_place = args.check_files()?;
    let input = Input::open(&args.file)?;
    let limits = args.effort.limits(USUAL_TIME);
    let engine = args.effort.engine(&limits, super::core_count())?;
    let out = Output::create(&args.out).in_file(&args.out)?;
    let begin =
        |path| Output::create(path).and_then(|mut html| page::begin(&mut html).map(|()| html));
    let html = args.html.as_deref().map(|path| begin(path).in_file(path).map(|html| (path, html)));
    let (html, bar) = (html.transpose()?, terminal::file_bar(input.length));
    let mut annotator = Annotator { args, engine, limits, bar, out, html, games: 0, unread: 0 };

    let interrupt = Interrupt::watch();
    let Input { bytes, length } = input.ended_by(interrupt)?;
    let (mut chunks, mut has_lost_letters) = (Chunks::new(args.decoding.lines(bytes)), false);
    for chunk in &mut chunks {
        let chunk = chunk.in_file(&args.file)?;
        has_lost_letters |= chunk.text.contains(char::REPLACEMENT_CHARACTER);
        match annotator.out {
            _ if !interrupt.is_raised() => annotator.take(&chunk)?,
            // After a signal the rest is copied to a file as it is, since that may be the input.
            Output::Draft(_) => annotator.write(&chunk.text)?,
            Output::Stream(_) => break,
        }
    }
    annotator.bar.finish_and_clear();
    terminal::tell_guess(&args.file, chunks.guess());

    let (games, unread) = (annotator.games, annotator.unread);
    let is_doubtful = has_lost_letters || chunks.guess().is_some();
    drop(chunks);
    annotator.save(interrupt.is_raised() && length.is_none(), is_in_place && is_doubtful)?;
    interrupt.outcome()?;
    match (games, unread) {
        (0, _) => Err("the file holds no game").in_file(&args.file),
        (_, 0) => Ok(()),
        _ if games == unread => Err("no game could be read").in_file(&args.file),
        _ => Err(Failure::new(format_args!(
            "{unread} of {games} games were passed through unchanged"
        ))),
    }
}
