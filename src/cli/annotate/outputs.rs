//! The three outputs of a review: the games, the report and the puzzles.

use std::fs::File;
use std::path::Path;

use super::holdings::Holdings;
use super::{Args, json, source};
use crate::cli::identity::{self, Identity};
use crate::cli::output::{self, Output, Status, first_lines};
use crate::cli::{Failure, terminal};
use crate::formats::pgn::RawGames;
use crate::review::summary::Summary;
use crate::review::{page, puzzle};
use crate::text::Lines;

fn is_puzzles(file: File) -> bool {
    RawGames::new(Lines::new(file)).all(|raw| {
        let pgn_game = raw.ok().and_then(|raw| raw.read().ok()?);
        pgn_game.is_some_and(|pgn_game| pgn_game.tag("Event") == Some(puzzle::EVENT))
    })
}

/// Refuses outputs that are one file, or an input. Only the games may go to the one input that
/// they came from, and this says whether they do.
fn keep_apart(args: &Args) -> Result<bool, Failure> {
    let mut taken: Vec<Identity> = args.files.iter().map(|file| Identity::of_input(file)).collect();
    let out = Identity::of_output(&args.out);
    let is_in_place = taken.iter().any(|input| input.is(&out));
    if output::is_stdout(&args.out) || args.json || args.files.len() > 1 {
        identity::keep_apart(&args.out, &Vec::from_iter(&taken))?;
    }
    taken.push(out);
    for path in [&args.html, &args.puzzles].into_iter().flatten() {
        identity::keep_apart(path, &Vec::from_iter(&taken))?;
        taken.push(Identity::of_output(path));
    }
    Ok(is_in_place)
}

pub struct Outputs {
    pub games: Output,
    /// Those of the file that the games would replace.
    pub holdings: Holdings,
    pub is_in_place: bool,
    report: Option<Output>,
    /// What the report still needs before its first game.
    report_beginning: String,
    pub puzzles: Option<Output>,
}

impl Outputs {
    pub fn create(args: &Args) -> Result<Outputs, Failure> {
        let is_in_place = keep_apart(args)?;
        let is_report = |file| first_lines(file).any(|line| line == page::TITLE);
        let report = |path: &Path| Output::of_kind(path, "a report", is_report);
        let puzzles = |path: &Path| Output::of_kind(path, "puzzles", is_puzzles);
        let report = args.html.as_deref().map(report).transpose()?;
        let puzzles = args.puzzles.as_deref().map(puzzles).transpose()?;

        let mut holdings = Holdings::default();
        let is_json = |file| first_lines(file).next().is_some_and(|line| json::is_ours(&line));
        let games = match args.json {
            true => Output::of_kind(&args.out, "a review in JSON", is_json)?,
            false => Output::create(&args.out, |file| {
                // Any other file than the input is taken for an earlier result, which is UTF-8.
                let decoding = if is_in_place { args.decoding } else { Default::default() };
                Holdings::of(file, decoding).map(|found| holdings = found)
            })?,
        };
        let is_foreseen = !holdings.is_covered()
            && source::look_ahead(&args.files, args.decoding, |raw| {
                holdings.cover(raw);
                !holdings.is_covered()
            })?;
        if let Some(loss) = holdings.loss().filter(|_| is_foreseen) {
            return Err(games.refusal(&loss));
        }
        let report_beginning = page::beginning();
        Ok(Outputs { games, holdings, is_in_place, report, report_beginning, puzzles })
    }

    /// Whether any output still takes work.
    pub fn are_open(&self) -> bool {
        [&self.report, &self.puzzles]
            .into_iter()
            .flatten()
            .chain([&self.games])
            .any(Output::is_open)
    }

    /// The work is only done if a report is wanted.
    pub fn add_to_report(&mut self, work: impl FnOnce() -> String) {
        if let Some(report) = self.report.as_mut().filter(|report| report.is_open()) {
            report.add(&(std::mem::take(&mut self.report_beginning) + &work()));
        }
    }

    /// Finishes the games, and the report and the puzzles, each by their status.
    pub fn save(mut self, games: Status, others: Status, summary: &Summary) -> Result<(), Failure> {
        self.add_to_report(|| page::end(summary, !matches!(others, Status::Whole)));
        let doubt = match (games, self.games.draft()) {
            (Status::Whole, _) if !self.holdings.is_covered() => self.holdings.loss(),
            (Status::Whole, Some(draft)) if self.holdings.is_doubtful && self.games.is_open() => {
                let kept = draft.back_up().map(|name| name.display().to_string());
                let told =
                    kept.map(|name| terminal::warn(format_args!("the original is kept as {name}")));
                told.err().map(|error| format!("cannot keep a copy of the original: {error}"))
            }
            _ => None,
        };
        let saved = self.games.finish(doubt.as_deref().map_or(games, Status::Unfit));
        let rest = [self.report, self.puzzles].into_iter().flatten();
        rest.map(|output| output.finish(others)).fold(saved, Result::and)
    }
}
