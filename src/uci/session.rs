//! The loop that obeys commands.
//!
//! `stop`, `quit`, `isready` and `ponderhit` never wait behind a search. Other commands wait, in
//! order, for a bounded search. They end an endless one, except `setoption`, which pauses it.
//! Each `go` gets exactly one `bestmove`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, after, never, select};
use vampirc_uci::UciMessage;

use super::command::{self, Command, Go};
use super::explain::{self, Commentary, Explainer, Topic};
use super::extras::Chore;
use super::output::Output;
use super::queue::Queue;
use super::{Input, extras, reply};
use crate::board::{Game, without_number};
use crate::engine::{Engine, Event, Limits, Report, options, per_second};
use crate::text::excerpt;

/// Scripts send `go perft N` or `explain` and `quit` in one go, so those get this long to finish.
const PERFT_GRACE: Duration = Duration::from_secs(1);
const EXPLAIN_GRACE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Course {
    Running,
    /// The search is winding up without an answer, and starts again once the options are set.
    Pausing,
    Stopping,
}

enum Activity {
    Idle,
    Search {
        events: Receiver<Event>,
        limits: Box<Limits>,
        course: Course,
    },
    Perft(Chore),
    /// With the `bestmove` line of the analysis that waits for its reason, if one does.
    Explaining {
        chore: Chore,
        answer: Option<String>,
    },
}

pub struct Session {
    engine: Engine,
    output: Output,
    /// The last position, or why it was refused.
    game: Result<Game, String>,
    activity: Activity,
    explainer: Option<Explainer>,
    commentary: Commentary,
    queue: Queue,
    /// A search that waited in the queue has its clock start here, and not on arrival.
    idle_since: Instant,
    /// When `quit` came.
    quit_at: Option<Instant>,
}

impl Session {
    pub fn new(engine: Engine, explainer: Option<Explainer>) -> Session {
        Session {
            engine,
            output: Output::new(),
            game: Ok(Game::default()),
            activity: Activity::Idle,
            explainer,
            commentary: Commentary::default(),
            queue: Queue::default(),
            idle_since: Instant::now(),
            quit_at: None,
        }
    }

    /// Runs each command to its end. Returns whether all of them were commands.
    pub fn run_each(&mut self, lines: Vec<OsString>) -> bool {
        for line in lines {
            if command::parse_raw(&line).is_none() {
                eprintln!(
                    "plumbline: unknown command '{}'; quote each command whole, or try --help",
                    excerpt(&line.to_string_lossy())
                );
                return false;
            }
            let (sender, inputs) = crossbeam_channel::bounded(1);
            let _ = sender.send(Input { text: Ok(line), received: Instant::now() });
            drop(sender);
            self.serve(inputs);
        }
        true
    }

    /// Obeys the input until it ends and all is done, or the host quits or stops reading.
    pub fn serve(&mut self, inputs: Receiver<Input>) {
        let mut inputs = Some(inputs);
        while !self.output.is_closed() {
            inputs.take_if(|_| self.quit_at.is_some());
            self.advance(inputs.is_none());
            let (events, lines) = match &self.activity {
                Activity::Idle if inputs.is_none() => return,
                Activity::Idle => (never(), never()),
                Activity::Search { events, .. } => (
                    events.clone(),
                    self.commentary.pending.as_ref().map_or_else(never, |it| it.lines.clone()),
                ),
                Activity::Perft(chore) | Activity::Explaining { chore, .. } => {
                    (never(), chore.lines.clone())
                }
            };
            let patience = match self.activity {
                Activity::Explaining { .. } => EXPLAIN_GRACE,
                _ => PERFT_GRACE,
            };
            let grace =
                self.quit_at.map_or_else(never, |at| after(patience.saturating_sub(at.elapsed())));
            select! {
                recv(inputs.as_ref().unwrap_or(&never())) -> input => match input {
                    Ok(input) => self.accept(input),
                    Err(_) => inputs = None,
                },
                recv(events) -> event => self.relay(event.expect("a search ends with its answer")),
                recv(lines) -> line => match line {
                    Ok(line) => self.output.say(line),
                    Err(_) if self.commentary.pending.take().is_some() => {}
                    Err(_) => self.become_idle(),
                },
                recv(grace) -> _ => return,
            }
        }
    }

    /// Tells whether all that was said has been written.
    pub fn finish(self) -> io::Result<()> {
        self.output.finish()
    }

    fn accept(&mut self, Input { text, received }: Input) {
        let raw = match text {
            Ok(line) => line,
            Err(error) => {
                self.output.note(format_args!("refused: {error}"));
                // A move for the position before this one would be a wrong answer.
                if !matches!(command::parse(&error.start), Some(Command::Position(_))) {
                    return;
                }
                "position".into()
            }
        };
        let line = raw.to_string_lossy();
        self.output.record_input(received, &line);
        match command::parse_raw(&raw) {
            Some(Command::Stop) => self.stop_all(),
            Some(Command::PonderHit) => self.ponder_hit(),
            Some(Command::Quit) => self.quit(),
            Some(Command::Nothing) => {}
            Some(command) => self.queue.push(command, received),
            None if line.trim().is_empty() => {}
            None => self.output.note(format_args!("unknown command: {}", excerpt(line.trim()))),
        }
    }

    fn quit(&mut self) {
        self.quit_at = Some(Instant::now());
        self.queue.quit();
        if matches!(
            self.activity,
            Activity::Search { .. } | Activity::Explaining { answer: Some(_), .. }
        ) {
            self.stop_current();
        }
    }

    /// A `stop` is meant for every search that was asked for before it.
    fn stop_all(&mut self) {
        self.queue.stop_all();
        self.stop_current();
    }

    fn stop_current(&mut self) {
        self.wind_up(Course::Stopping);
    }

    fn wind_up(&mut self, wanted: Course) {
        match &mut self.activity {
            Activity::Search { course, .. } if *course < wanted => {
                *course = wanted;
                self.engine.stop();
            }
            Activity::Perft(chore) => chore.signals.stop(),
            Activity::Explaining { .. } => self.become_idle(),
            _ => {}
        }
    }

    /// A `ponderhit` is meant for the last search that was asked for.
    fn ponder_hit(&mut self) {
        let limits = match (self.queue.last_search(), &mut self.activity) {
            (Some(waiting), _) => waiting,
            (None, Activity::Search { limits, .. }) => {
                self.engine.ponder_hit();
                limits
            }
            (None, _) => return,
        };
        limits.ponder = false;
        limits.infinite |= limits.has_no_bound();
    }

    /// Runs the waiting commands as far as the current activity allows.
    fn advance(&mut self, input_has_ended: bool) {
        while matches!(self.activity, Activity::Idle)
            && let Some(waiting) = self.queue.pop()
        {
            self.execute(waiting.command, waiting.received);
            if waiting.is_stopped {
                self.stop_current();
            }
        }
        if let Activity::Search { limits, .. } = &self.activity
            && (limits.infinite || limits.ponder)
        {
            if input_has_ended || !self.queue.has_only_options() {
                self.stop_current();
            } else if self.queue.has_commands() {
                self.wind_up(Course::Pausing);
            }
        }
        // A search that is winding up is all but over, so `readyok` can wait and keep its place.
        if !matches!(self.activity, Activity::Search { course, .. } if course != Course::Running) {
            (0..self.queue.take_pings()).for_each(|_| self.output.say(UciMessage::ReadyOk));
        }
    }

    fn execute(&mut self, command: Command, received: Instant) {
        match command {
            Command::Uci => self.output.say(reply::handshake()),
            Command::IsReady => {
                self.engine.warm_up();
                // The clock of a search that has been asked for is already running.
                if !self.queue.has_commands() {
                    self.engine.wait_for_cluster();
                }
                self.pass_on_notices();
                self.output.say(UciMessage::ReadyOk);
            }
            Command::NewGame => self.engine.reset(),
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::Position(words) => {
                self.game = command::read_position(&words, self.engine.settings().chess960);
                if let Err(cause) = &self.game {
                    self.output.note(cause);
                }
            }
            Command::Go(go) => self.go(go, received.max(self.idle_since)),
            Command::Perft(depth) => self.perft(depth),
            Command::Help => self.output.say(extras::GUIDE),
            Command::Draw => {
                if let Some(game) = self.usable_game() {
                    self.output.say(extras::diagram(&game));
                }
            }
            Command::Eval => {
                if let Some(game) = self.usable_game() {
                    self.output.say(extras::evaluation(game.position(), self.engine.weights()));
                }
            }
            Command::Explain(word) => self.explain(without_number(&word)),
            Command::Bench => extras::bench(&mut self.output),
            Command::GenerateFens(words) => {
                let generated =
                    extras::generate_fens(&words, self.engine.weights(), &mut self.output);
                generated.unwrap_or_else(|cause| self.output.note(cause));
            }
            #[cfg(feature = "spsa")]
            Command::Spsa(pace) => extras::spsa_input(pace, &mut self.output),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
    }

    fn usable_game(&mut self) -> Option<Game> {
        self.game
            .clone()
            .inspect_err(|cause| self.output.note(format_args!("no position: {cause}")))
            .ok()
    }

    fn set_option(&mut self, name: &str, value: &OsStr) {
        if options::is_same_name(name, reply::LOG_OPTION) {
            if let Err(error) = self.output.log_to(options::path_in(value)) {
                self.output.note(format_args!(
                    "{}: {}: {error}",
                    reply::LOG_OPTION,
                    excerpt(&value.to_string_lossy())
                ));
            }
        } else {
            let outcome = self.engine.set_raw_option(name, value);
            let is_about_files = options::is_same_name(name, "SyzygyPath");
            match (self.engine.tablebase_files().filter(|_| is_about_files), outcome) {
                (Some(count), _) => self.output.note(format_args!("found {count} tablebase files")),
                (None, Err(error)) => self.output.note(error),
                (None, Ok(())) => {}
            }
        }
        self.pass_on_notices();
    }

    fn pass_on_notices(&mut self) {
        self.engine.take_notices().into_iter().for_each(|notice| self.output.note(notice));
    }

    fn go(&mut self, Go { mut limits, search_moves, flaws }: Go, started: Instant) {
        let Some(game) = self.usable_game() else {
            return self.output.say(reply::best_move(None));
        };
        flaws.iter().for_each(|word| self.output.note(format_args!("{word} needs a number")));
        let legal = search_moves.iter().filter_map(|word| game.position().parse_uci(word).ok());
        limits.search_moves = legal.collect();
        if limits.search_moves.is_empty() && !search_moves.is_empty() {
            self.output.note("none of the searchmoves is legal; searching all moves");
        }
        self.start(&game, limits.into(), started);
    }

    fn start(&mut self, game: &Game, limits: Box<Limits>, started: Instant) {
        let events = self.engine.start(game, &limits, started);
        self.activity = Activity::Search { events, limits, course: Course::Running };
        self.commentary = Commentary::default();
    }

    /// Sets the options that a search has paused for, and starts it again.
    fn resume(&mut self, limits: Box<Limits>) {
        let paused = Instant::now();
        while let Some(waiting) = self.queue.pop_option() {
            self.execute(waiting.command, waiting.received);
        }
        let game = self.game.clone().expect("a search has a position");
        self.start(&game, limits, paused);
    }

    fn perft(&mut self, depth: u32) {
        let Some(game) = self.usable_game() else { return };
        match extras::perft(game.position().clone(), depth, self.engine.settings().chess960) {
            Ok(chore) => self.activity = Activity::Perft(chore),
            Err(error) => self.output.note(error),
        }
    }

    fn relay(&mut self, event: Event) {
        self.pass_on_notices();
        let settings = self.engine.settings();
        match event {
            Event::Progress(report) => {
                let game = self.game.as_ref().ok().filter(|_| settings.show_wdl);
                self.output.say(reply::info(&report, game.map(Game::position)));
                self.comment(&report, false);
            }
            Event::Trying { depth, mv, number, nodes, elapsed } => {
                let (mv, speed) = (mv.uci(settings.chess960), per_second(nodes, elapsed));
                self.output.say(format_args!(
                    "info depth {depth} currmove {mv} currmovenumber {number} \
                     nodes {nodes} nps {speed} time {}",
                    elapsed.as_millis()
                ));
            }
            Event::Done(report) => self.finish_search(&report),
        }
    }

    fn finish_search(&mut self, report: &Report) {
        // Only an analysis that has no clock, and has not been stopped, waits for its reason.
        let may_wait = matches!(&self.activity, Activity::Search { limits, course: Course::Running, .. } if !limits.is_timed());
        if may_wait {
            self.comment(report, true);
        }
        let (pending, answer) = (self.commentary.pending.take(), reply::best_move(Some(report)));
        match (std::mem::replace(&mut self.activity, Activity::Idle), pending) {
            (Activity::Search { limits, course: Course::Pausing, .. }, _) => self.resume(limits),
            (_, Some(chore)) if may_wait => {
                self.activity = Activity::Explaining { chore, answer: Some(answer) }
            }
            _ => {
                self.output.say(answer);
                self.become_idle();
            }
        }
    }

    fn start_explaining(&mut self, game: Game, topic: Topic) -> Option<Chore> {
        let explainer = self.explainer.ok_or_else(|| io::Error::other("this build has no reasons"));
        let started =
            explainer.and_then(|explainer| explain::start(explainer, &self.engine, game, topic));
        started.inspect_err(|error| self.output.note(error)).ok()
    }

    /// Starts on the reason for the best move of an analysis, if one is wanted and due.
    fn comment(&mut self, report: &Report, is_last: bool) {
        let settings = self.engine.settings();
        let is_analysis = matches!(&self.activity, Activity::Search { limits, .. } if settings.analyse_mode || limits.is_analysis());
        if settings.explain
            && is_analysis
            && let Some(line) = self.commentary.follow(report, is_last)
            && let Some(game) = self.usable_game()
        {
            self.commentary.pending = self.start_explaining(game, Topic::BestLine(line));
        }
    }

    fn explain(&mut self, word: &str) {
        let Some(game) = self.usable_game() else { return };
        match (!word.is_empty()).then(|| game.position().parse_move(word)).transpose() {
            Ok(mv)
                if let Some(chore) = self.start_explaining(game.clone(), Topic::Position(mv)) =>
            {
                self.activity = Activity::Explaining { chore, answer: None };
            }
            Ok(_) => {}
            Err(error) => self.output.note(format_args!("{error} in {}", game.fen())),
        }
    }

    fn become_idle(&mut self) {
        if let Activity::Explaining { answer: Some(answer), .. } = &self.activity {
            self.output.say(answer);
        }
        (self.activity, self.idle_since) = (Activity::Idle, Instant::now());
    }
}
