//! `plumbline annotate`: games with scores, marks, better lines and reasons.

mod holdings;
mod json;
mod outputs;
mod roster;
mod summary;

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use super::arguments::{Decoding, Effort};
use super::input::{self, Input};
use super::interrupt::{INTERRUPTED, Interrupt};
use super::output::Status;
use super::source::{self, Text};
use super::{Failure, FileContext, terminal};
use crate::analysis::examiner::Examiner;
use crate::formats::pgn::{PgnGame, RawGame};
use crate::library::GameReview;
use crate::review::summary::Summary;
use crate::review::{Review, authorship, notes, page};
use outputs::Outputs;
use roster::Roster;

const USUAL_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// The games, plain or packed as .zip, .zst, .gz and the like; `-` for standard input
    #[arg(value_name = "GAMES.pgn", required = true)]
    files: Vec<PathBuf>,
    /// Sum up this person's moves only, and show each game from that side
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write the games here, and not to standard output. It may be the input, if there is only one
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// Remove everyone's marks and scores from the moves first, and not only our own
    #[arg(long)]
    replace: bool,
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

/// The file that a game is in.
#[derive(Clone, Copy)]
struct Origin<'a> {
    file: &'a Path,
    /// Empty, or the name inside an archive with a colon and a space.
    member: &'a str,
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", format!("{}: {}", self.file.display(), self.member).trim_end_matches(": "))
    }
}

struct Annotator<'a> {
    args: &'a Args,
    examiner: Examiner<'a>,
    bar: ProgressBar,
    outputs: Outputs,
    summary: Summary,
    roster: Roster,
    games: usize,
    unread: usize,
    puzzles: usize,
}

impl Annotator<'_> {
    fn warn(&self, message: impl fmt::Display) {
        self.bar.suspend(|| terminal::warn(message));
    }

    /// Reviews a game for every output, and returns the text for the main one.
    fn annotate(&mut self, origin: Origin, raw: &RawGame, mut pgn_game: PgnGame) -> String {
        let mut had_notes = authorship::remove_ours(&mut pgn_game);
        if self.args.replace {
            authorship::remove_all_marks(&mut pgn_game);
            had_notes = true;
        }
        let share = (raw.text.len() / (pgn_game.main.plies.len() + 1)) as u64;
        let (examiner, person) = (&mut self.examiner, self.args.player.as_deref());
        let review = Review::of(examiner, &mut pgn_game, person, || self.bar.inc(share));
        self.roster.add(&pgn_game);
        self.summary.add(self.games, &pgn_game, &review);
        self.outputs.add_to_report(|| page::game(&pgn_game, &review, &review.answers(examiner)));
        if let Some(out) = self.outputs.puzzles.as_mut().filter(|out| out.is_open()) {
            let puzzles = review.puzzles(examiner, &pgn_game);
            self.puzzles += puzzles.len();
            puzzles.iter().for_each(|puzzle| out.add(&format!("{puzzle}\n")));
        }
        self.bar.suspend(|| terminal::pass_on_notices(self.examiner.engine));
        if self.args.json {
            json::line(self.games, origin, raw, Ok(&GameReview::new(&pgn_game, &review)))
        } else if review.is_partial() && had_notes {
            // A whole earlier review is worth more than a part of this one.
            self.copy(raw)
        } else {
            notes::add(&mut pgn_game, &review);
            format!("{pgn_game}\n")
        }
    }

    /// What stands in the main output for a raw game that is not annotated.
    fn copy(&self, raw: &RawGame) -> String {
        if self.args.json {
            String::new()
        } else {
            format!("{}\n\n", raw.text.trim_end_matches('\n'))
        }
    }

    /// Annotates a game, or passes on what is not one.
    fn take(&mut self, origin: Origin, raw: &RawGame) -> String {
        let Some(read) = raw.read().transpose() else { return self.copy(raw) };
        self.games += 1;
        let (number, line) = (self.games, raw.line);
        let warn =
            |cause| self.warn(format_args!("{origin}: game {number} at line {line}: {cause}"));
        let cause = match read {
            Ok(pgn_game) => {
                pgn_game.warnings.iter().cloned().for_each(warn);
                return self.annotate(origin, raw, pgn_game);
            }
            Err(cause) => cause,
        };
        warn(cause.clone());
        self.unread += 1;
        self.summary.leave_out(number, "it cannot be read");
        let name = Origin { file: origin.file.file_name().unwrap_or_default().as_ref(), ..origin };
        self.outputs.add_to_report(|| page::unread(&format!("{name}, line {line}: {cause}")));
        if self.args.json { json::line(number, origin, raw, Err(&cause)) } else { self.copy(raw) }
    }

    fn take_text(
        &mut self,
        file: &Path,
        Text { member, was_packed, raw_games }: Text,
    ) -> io::Result<()> {
        let origin = Origin { file, member };
        let Some(mut raw_games) = raw_games else {
            self.warn(format_args!("{origin}: it holds no games, and is left out"));
            return Ok(());
        };
        // After a signal the rest is copied to a file as it is, since that may be the input.
        let copies_rest = self.outputs.games.draft().is_some() && !was_packed;
        while self.outputs.are_open()
            && (copies_rest || !Interrupt::watch().is_raised())
            && let Some(raw) = raw_games.next().transpose()?
        {
            let start = self.bar.position();
            let is_late = Interrupt::watch().is_raised();
            let text = if is_late { self.copy(&raw) } else { self.take(origin, &raw) };
            self.outputs.holdings.cover(&raw);
            self.bar.set_position(start + raw.text.len() as u64);
            self.bar.suspend(|| self.outputs.games.add(&text));
        }
        self.bar.suspend(|| terminal::tell_guess(origin, raw_games.lines().guess()));
        Ok(())
    }

    /// Says whether the input is an ordinary file.
    fn take_file(&mut self, file: &Path) -> Result<bool, Failure> {
        // A signal must still end the program while it waits for a pipe to be opened.
        let (input, interrupt, games_before) = (Input::open(file)?, Interrupt::watch(), self.games);
        let Input { bytes, is_file } = input.ended_by(interrupt)?;
        source::for_each_text(bytes, self.args.decoding, |text| self.take_text(file, text))
            .in_file(file)?;
        let is_cut_short = interrupt.is_raised() || !self.outputs.are_open();
        if self.games == games_before && self.args.files.len() > 1 && !is_cut_short {
            self.warn(format_args!("{}: the file holds no game", file.display()));
        }
        Ok(is_file)
    }

    /// Takes every input, and saves the outputs. An error in one input spares the others.
    fn run(mut self) -> Result<(), Failure> {
        let (mut read, mut are_files) = (Ok(()), true);
        for file in &self.args.files {
            let taken = self.take_file(file).map(|is_file| are_files &= is_file);
            read = read.and(self.bar.suspend(|| taken.map_err(Failure::told)));
        }
        self.bar.finish_and_clear();
        let interrupt = Interrupt::watch();
        let status = match () {
            _ if interrupt.is_raised() => Status::Partial(INTERRUPTED),
            _ if self.games == self.unread => Status::Worthless,
            _ if read.is_err() => Status::Partial("an input could not be read to its end"),
            _ => Status::Whole,
        };
        let (outputs, lacks_player) = (&self.outputs, self.roster.check().is_err());
        let (games, others) = match status {
            // The games that were not reached have been copied, so nothing of the input is lacking.
            Status::Partial(_) if outputs.is_in_place && are_files && read.is_ok() => {
                (Status::Whole, status)
            }
            // Games that cannot be read are passed through, unless that would replace a file.
            Status::Worthless if self.games > 0 && !outputs.games.would_replace() => {
                (Status::Whole, status)
            }
            Status::Whole if lacks_player => (status, Status::Worthless),
            _ => (status, status),
        };
        let (is_read_on, verdict) = (outputs.are_open(), self.verdict());
        let saved = self.outputs.save(games, others, &self.summary);
        if !is_read_on {
            return saved;
        }
        summary::tell(&self.summary, self.args.puzzles.is_some().then_some(self.puzzles));
        interrupt.outcome().and(read).and(verdict).and(saved)
    }

    /// The error of a run that lacked games, or the person.
    fn verdict(&self) -> Result<(), Failure> {
        let failure = |cause: &str| match &self.args.files[..] {
            [file] => Err(cause).in_file(file),
            _ => Err(Failure::new("no game could be read")),
        };
        match (self.games, self.unread) {
            (0, _) => failure("the file holds no game"),
            (games, unread) if games == unread => failure("no game could be read"),
            (_, 0) => self.roster.check(),
            (games, unread) => self.roster.check().and(Err(Failure::new(format_args!(
                "{unread} of {games} games {}",
                if self.args.json { "could not be read" } else { "were passed through unchanged" }
            )))),
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    // An input that cannot be opened is an error now, and not after the work on those before it.
    let lengths = args.files.iter().map(|file| input::text_length(file));
    let length = lengths.collect::<Result<Vec<_>, _>>()?.into_iter().sum();
    let outputs = Outputs::create(args)?;
    let mut roster = Roster::new(args.player.clone());
    roster.look_ahead(&args.files, args.decoding)?;
    let limits = args.effort.limits(USUAL_TIME);
    let mut engine = args.effort.engine(&limits, super::core_count())?;
    let annotator = Annotator {
        args,
        examiner: Examiner::new(&mut engine, limits.or(Interrupt::limit()))?,
        outputs,
        bar: terminal::file_bar(length),
        summary: Summary::new(args.player.clone()),
        roster,
        games: 0,
        unread: 0,
        puzzles: 0,
    };
    annotator.run()
}
