//! `plumbline analyze FILE`: many positions on many cores, with the results in order.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::Path;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use serde_json::json;

use super::arguments::Decoding;
use super::identity::{self, Identity};
use super::input::{self, Input};
use super::interrupt::Interrupt;
use super::output::Stream;
use super::{Failure, FileContext, terminal};
use crate::analysis::suite::{Mark, Problem, supplied};
use crate::board::Move;
use crate::engine::{Engine, Limits};
use crate::formats::epd::Epd;
use crate::formats::{archive, pgn};
use crate::library::{Analysis, Game};
use crate::text::{self, Line, Lines, excerpt};

/// How many lines each job may be ahead of the output. This bounds the memory.
const LEAD_PER_JOB: usize = 16;
/// Each unknown opcode is named once, up to this many.
const MOST_UNKNOWN: usize = 20;

/// What is printed for each position.
#[derive(Clone, Copy)]
pub struct Form {
    pub as_json: bool,
    pub with_reasons: bool,
    /// The answer that the line supplies stands in for a search.
    pub is_supplied: bool,
}

struct Answer {
    /// The bytes of the line, for the progress bar.
    bytes: usize,
    number: usize,
    unknown_opcodes: Vec<String>,
    outcome: Result<(String, Mark), String>,
}

type Job = (Line, Sender<Answer>);

fn describe(
    number: usize,
    problem: &Problem,
    analysis: &Analysis,
    mark: Mark,
    as_json: bool,
) -> String {
    if as_json {
        let mut object = json!(analysis);
        object["line"] = json!(number);
        object["id"] = json!(problem.id);
        if mark != Mark::default() {
            object["test"] = json!(mark);
        }
        return object.to_string();
    }
    let name = problem.id.as_deref().map_or(format!("line {number}"), excerpt);
    let verdict = match mark {
        Mark { points: Some(points), max_points: Some(most), .. } => {
            format!("{points:>3}/{most:<4}")
        }
        Mark { solved: Some(solved), .. } => {
            (if solved { "solved  " } else { "missed  " }).to_owned()
        }
        _ => String::new(),
    };
    let lines = analysis.lines.iter().map(|line| {
        let reason =
            line.reason.as_ref().map_or(String::new(), |reason| format!("  {{ {reason} }}"));
        format!("{:>7}  {}{reason}", line.score, line.text)
    });
    format!(
        "{name:<12} {verdict}depth {:<3}{}",
        analysis.depth,
        lines.collect::<Vec<_>>().join("  |")
    )
}

fn work(mut engine: Engine, jobs: &Receiver<Job>, limits: &Limits, form: Form) {
    for (Line { number, text }, reply) in jobs {
        let bytes = text.as_ref().map_or(text::MAX_LINE, |text| text.len() + 1);
        let epd = text.map_err(|error| error.to_string()).and_then(|text| Epd::parse(&text));
        let unknown = epd.iter().flat_map(|epd| &epd.operations).filter(|it| !it.is_known());
        let unknown_opcodes = unknown.map(|operation| excerpt(&operation.opcode)).collect();
        let problem = epd.and_then(|epd| {
            Ok((Problem::new(&epd)?, form.is_supplied.then(|| supplied(&epd)).transpose()?))
        });
        let outcome = problem.map_err(|cause| format!("line {number}: {cause}")).and_then(
            |(problem, supplied)| {
                // A clean slate makes each result independent of the order and the number of jobs.
                engine.reset();
                let mut analysis = match supplied {
                    Some(line) => Analysis::of_line(&problem.game, line),
                    None => engine.find_lines(&Game(problem.game.clone()), limits, |_| {}),
                };
                if form.with_reasons {
                    engine.add_reasons(&mut analysis, limits).map_err(|error| error.to_string())?;
                }
                terminal::pass_on_notices(&mut engine);
                let best = &analysis.searched[0];
                let mark =
                    problem.mark(best.moves.first().copied().unwrap_or(Move::NONE), best.score);
                Ok((describe(number, &problem, &analysis, mark, form.as_json), mark))
            },
        );
        let _ = reply.send(Answer { bytes, number, unknown_opcodes, outcome });
    }
}

/// Hands each line to the jobs, and a ticket for its answer to the output.
fn dispatch(
    lines: &mut Lines<impl Read>,
    jobs: &Sender<Job>,
    tickets: &Sender<Receiver<Answer>>,
) -> io::Result<()> {
    let mut is_first = true;
    for line in lines {
        let line = line?;
        if line.text.as_deref().is_ok_and(Epd::is_absent) {
            continue;
        }
        let is_game =
            |text: &str| pgn::starts_with_tag(text.trim_start()) || text.starts_with("1.");
        if std::mem::take(&mut is_first) && line.text.as_deref().is_ok_and(is_game) {
            return Err(io::Error::other("this holds games; 'plumbline annotate' reviews those"));
        }
        let (reply, ticket) = bounded(1);
        if tickets.send(ticket).is_err() || jobs.send((line, reply)).is_err() {
            break;
        }
    }
    Ok(())
}

/// What was reached, and what could have been.
#[derive(Default)]
struct Tally(u64, u64);

impl Tally {
    fn add(&mut self, reached: Option<impl Into<u64>>, possible: u32) {
        if let Some(reached) = reached {
            *self = Tally(self.0 + reached.into(), self.1 + u64::from(possible));
        }
    }

    fn tell(&self, what: &str) {
        if let Tally(reached, possible @ 1..) = *self {
            let percent = 100.0 * reached as f64 / possible as f64;
            let _ = writeln!(io::stderr(), "{what}: {reached} of {possible} ({percent:.1}%)");
        }
    }
}

pub fn run(
    path: &Path,
    decoding: Decoding,
    engines: Vec<Engine>,
    limits: &Limits,
    form: Form,
) -> Result<(), Failure> {
    identity::keep_apart(Path::new("-"), &[&Identity::of_input(path)])?;
    let (length, bytes) = (input::text_length(path)?, Input::open(path)?.bytes);
    let lead = LEAD_PER_JOB * engines.len();
    let ((job_sender, jobs), (ticket_sender, tickets)) = (bounded(lead), bounded(lead));
    for engine in engines {
        let (jobs, limits) = (jobs.clone(), limits.clone().or(Interrupt::limit()));
        thread::Builder::new().spawn(move || work(engine, &jobs, &limits, form))?;
    }
    let reader = thread::Builder::new().spawn(move || {
        let mut guess = None;
        let read = archive::unpack(bytes, &mut |member| {
            let mut lines = decoding.lines(member.bytes);
            dispatch(&mut lines, &job_sender, &ticket_sender)
                .map(|()| guess = guess.or(lines.guess()))
        });
        read.map(|()| guess)
    })?;

    let (interrupt, bar) = (Interrupt::watch(), terminal::file_bar(length));
    let [mut solved, mut mates, mut points] = [(); 3].map(|()| Tally::default());
    let (mut out, mut named) = (Stream::stdout(), HashSet::new());
    let (mut positions, mut bad_lines) = (0, 0);
    while let Some(Answer { bytes, number, unknown_opcodes, outcome }) =
        interrupt.wait(&tickets).and_then(|ticket| interrupt.wait(&ticket))
    {
        bar.inc(bytes as u64);
        for opcode in unknown_opcodes {
            if named.len() < MOST_UNKNOWN && named.insert(opcode.clone()) {
                let warning =
                    format!("line {number}: '{opcode}' is no opcode of EPD, and is ignored");
                bar.suspend(|| terminal::warn(warning));
            }
        }
        match outcome {
            Ok((text, mark)) => {
                bar.suspend(|| writeln!(out, "{text}"))?;
                positions += 1;
                solved.add(mark.solved, 1);
                mates.add(mark.found_mate, 1);
                points.add(mark.points, mark.max_points.unwrap_or(0));
            }
            Err(cause) => {
                bad_lines += 1;
                bar.suspend(|| terminal::warn(cause));
            }
        }
    }
    bar.finish_and_clear();
    solved.tell("solved");
    mates.tell("mates found, of any length");
    points.tell("points");
    interrupt.outcome()?;
    terminal::tell_guess(
        path.display(),
        reader.join().expect("the reader does not panic").in_file(path)?,
    );
    match (positions, bad_lines) {
        (0, 0) => Err("the file holds no position").in_file(path),
        (_, 0) => Ok(()),
        _ => Err(Failure::new(format_args!("lines that could not be read: {bad_lines}"))),
    }
}
