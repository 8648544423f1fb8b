//! The answers that need a search: the opponent's move, threats, verdicts, analysis and reviews.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Value, json};

use super::Answers;
use super::games::{self, Question, step};
use crate::analysis::examiner::Examiner;
use crate::analysis::finding::Part;
use crate::analysis::{side_name, words};
use crate::board;
use crate::engine::{Engine, Error, Limits};
use crate::formats::pgn::symbol_of;
use crate::library::{Analysis, Explanation, Game};
use crate::review::summary::Summary;
use crate::review::{Review, judgement, page};

/// For each search of a verdict, a hint or a review. A verdict takes about six such.
const GLANCE: Duration = Duration::from_millis(100);
/// For a move at full strength. The weaker levels need less.
const MOVE_TIME: Duration = Duration::from_secs(1);
/// An analysis searches for each of these in turn, and gives its reasons after each.
const ANALYSIS_TIMES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(5), Duration::from_secs(30)];
const LINES: usize = 3;
/// So many of the latest reviews can be opened.
const REPORTS_KEPT: usize = 8;

pub struct Coach {
    engine: Mutex<Engine>,
    /// The questions that wait for the engine. An analysis gives way to them.
    waiting: Arc<AtomicUsize>,
    reports: Mutex<BTreeMap<usize, String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Coach {
    pub fn new(engine: Engine) -> Coach {
        Coach { engine: engine.into(), waiting: Arc::default(), reports: Mutex::default() }
    }

    pub(super) fn report(&self, number: usize) -> Option<String> {
        locked(&self.reports).get(&number).cloned()
    }

    fn engine(&self) -> MutexGuard<'_, Engine> {
        self.waiting.fetch_add(1, Relaxed);
        let engine = locked(&self.engine);
        self.waiting.fetch_sub(1, Relaxed);
        engine
    }

    pub(super) fn answer(&self, topic: &str, body: &[u8], answers: &Answers) -> Result<(), Error> {
        let question = || serde_json::from_slice::<Question>(body).map_err(Error::position);
        let glance = Limits::time(GLANCE).or(answers.while_heard());
        let answer = match topic {
            "load" => games::load(body)?,
            "position" => games::position(&question()?)?,
            "pgn" => json!({ "pgn": format!("{}\n", question()?.pgn_game()?) }),
            "move" => reply(&mut self.engine(), &question()?, answers)?,
            "threat" => {
                threat(&mut Examiner::new(&mut self.engine(), glance)?, &question()?.game()?)
            }
            "hint" => hint(&mut Examiner::new(&mut self.engine(), glance)?, &question()?.game()?)?,
            "verdict" => verdict(&mut Examiner::new(&mut self.engine(), glance)?, &question()?)?,
            "review" => {
                self.review(&mut Examiner::new(&mut self.engine(), glance)?, &question()?, answers)?
            }
            "analysis" => self.analyze(&Game(question()?.game()?), answers)?,
            _ => return Err(Error::position(format!("nothing is known of '{topic}'"))),
        };
        answers.send(answer);
        Ok(())
    }

    fn analyze(&self, game: &Game, answers: &Answers) -> Result<Value, Error> {
        let (mut engine, waiting) = (self.engine(), self.waiting.clone());
        let wanted =
            answers.while_heard().or(Limits::until_told(move || waiting.load(Relaxed) > 0));
        let (glance, mut depth) = (Limits::time(GLANCE).or(wanted.clone()), 0);
        let mut show = |analysis: &Analysis| {
            if analysis.depth >= depth && !wanted.is_stopped() {
                depth = analysis.depth;
                answers.send(json!({ "analysis": analysis }));
            }
        };
        show(&engine.find_lines(game, &glance.clone().lines(LINES), |_| {}));
        let examination = engine.examine(game, None, &glance)?;
        if !wanted.is_stopped() {
            answers.send(json!({ "examination": examination }));
        }
        for time in ANALYSIS_TIMES.into_iter().take_while(|_| !wanted.is_stopped()) {
            let mut analysis = engine.find_lines(
                game,
                &Limits::time(time).or(wanted.clone()).lines(LINES),
                &mut show,
            );
            engine.add_reasons(&mut analysis, &glance)?;
            answers.send(json!({ "reasons": analysis.lines }));
        }
        Ok(json!({ "done": true }))
    }

    fn review(
        &self,
        examiner: &mut Examiner,
        question: &Question,
        answers: &Answers,
    ) -> Result<Value, Error> {
        let mut pgn_game = question.pgn_game()?;
        let (mut judged, moves) = (0, pgn_game.main.plies.len());
        let own_side = question.side.as_ref().and_then(|side| side.parse().ok());
        let person = own_side.and_then(|side| pgn_game.known(side_name(side))).map(str::to_owned);
        let review = Review::of(examiner, &mut pgn_game, person.as_deref(), || {
            judged += 1;
            answers.send(json!({ "judged": judged, "moves": moves }));
        });
        let mut summary = Summary::new(None);
        summary.add(1, &pgn_game, &review);
        let game = page::game(&pgn_game, &review, &review.answers(examiner));
        let mut reports = locked(&self.reports);
        let number = reports.last_key_value().map_or(1, |(last, _)| last + 1);
        reports.insert(
            number,
            [page::beginning(), game, page::end(&summary, review.is_partial())].concat(),
        );
        reports.retain(|kept, _| kept + REPORTS_KEPT > number);
        Ok(json!({ "report": format!("review/{number}") }))
    }
}

fn over() -> Error {
    Error::position("the game is over")
}

fn reply(engine: &mut Engine, question: &Question, answers: &Answers) -> Result<Value, Error> {
    let game = question.game()?;
    if let Some(elo) = question.elo {
        engine.set_option("UCI_Elo", &elo.to_string())?;
        engine.set_option("UCI_LimitStrength", "true")?;
    }
    let report = engine.search(&game, &Limits::time(MOVE_TIME).or(answers.while_heard()), |_| {});
    engine.set_option("UCI_LimitStrength", "false")?;
    Ok(step(game.position(), *report.best().moves.first().ok_or_else(over)?))
}

fn threat(examiner: &mut Examiner, game: &board::Game) -> Value {
    let report = examiner.search(game, &examiner.limits.clone());
    let threat = examiner.threat_in(game, &report).map(|threat| threat.finding);
    let first = threat.as_ref().map(|threat| step(&game.position().pass(), threat.line.moves[0]));
    let text = threat.map(|threat| words::sentences(side_name(!game.position().turn()), &[threat]));
    json!({ "text": text, "move": first })
}

fn hint(examiner: &mut Examiner, game: &board::Game) -> Result<Value, Error> {
    let report = examiner.search(game, &examiner.limits.scaled(2.0).lines(2));
    let (mv, threat) =
        (*report.best().moves.first().ok_or_else(over)?, examiner.threat_in(game, &report));
    let reason = examiner.explain(game, mv, &report.lines, threat.as_ref()).reason();
    Ok(json!({ "move": step(game.position(), mv), "reason": reason }))
}

/// The mark and the reason for the last move of a game.
fn verdict(examiner: &mut Examiner, question: &Question) -> Result<Value, Error> {
    let (games, moves) = question.replay()?;
    let mv = *moves
        .last()
        .filter(|mv| mv.is_some())
        .ok_or_else(|| Error::position("there is no move to judge"))?;
    let game = &games[moves.len() - 1];
    let report = examiner.search(game, &examiner.limits.clone().lines(2));
    let threat = examiner.threat_in(game, &report);
    let appraisal = examiner.explain(game, mv, &report.lines, threat.as_ref());
    let comparison = appraisal.comparison.as_ref().filter(|_| !appraisal.is_best());
    let mark = comparison.and_then(|comparison| judgement(comparison, false));
    // While a game is played, what was missed would give the answer away.
    let faults = appraisal.findings().filter(|finding| finding.part != Part::Missed);
    Ok(json!({
        "kind": mark,
        "glyph": mark.map(|mark| symbol_of(mark.glyph())),
        "fault": words::sentences("It", &Vec::from_iter(faults.cloned())),
        "explanation": Explanation::new(game, &appraisal),
    }))
}
