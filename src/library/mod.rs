//! What the library offers beyond a plain search, as typed values. The command line prints these,
//! and its JSON is their serialised form.

mod explanation;
mod game;
mod ledger;
mod lines;
mod overview;
pub mod prompt;
mod review;
#[cfg(test)]
mod tests;

pub use explanation::{ComparedLine, Comparison, Examination, Explanation, Finding, Plan};
pub use game::Game;
pub use ledger::{Ledger, Term};
pub use lines::{Analysis, Line};
pub use overview::{Detail, Section};
pub use review::{Accuracy, GameReview, MoveReview};

use crate::analysis::baseline::Baseline;
use crate::analysis::examiner::Examiner;
use crate::analysis::plans;
use crate::board::{self, Move};
use crate::engine::{Engine, Error, Limits, game_after};
use crate::formats::pgn::RawGames;
use crate::review::Review;
use crate::search::Bound;
use crate::text::Lines;

impl Engine {
    /// The ledger of the position after some moves: its whole evaluation, term by term.
    ///
    /// ```
    /// let engine = plumbline::Engine::new()?;
    /// let ledger = engine.ledger("4k3/pp6/8/8/3P4/8/PP6/4K3 w - -", &[])?;
    /// assert_eq!(ledger.terms.iter().map(|term| term.cp).sum::<i32>(), ledger.cp);
    /// assert!(ledger.terms.iter().any(|term| term.name.contains("passed pawn")));
    /// # Ok::<(), plumbline::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the FEN or a move is unreadable or illegal.
    pub fn ledger(&self, fen: &str, moves: &[&str]) -> Result<Ledger, Error> {
        Ok(Ledger::of(game_after(fen, moves)?.position(), &Baseline::of(self)))
    }

    /// Why `mv` is good or bad in the position after some moves. This takes up to about five
    /// searches of the given limits.
    ///
    /// ```
    /// use plumbline::{Engine, Limits};
    ///
    /// let fen = "2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 1";
    /// let explanation = Engine::new()?.explain(fen, &[], "a3", &Limits::depth(8))?;
    /// assert!(!explanation.is_best());
    /// assert!(explanation.text().contains("misses 1. Ne7+, which forks the king and the rook"));
    /// assert_eq!(explanation.findings()[0].kind, "fork");
    /// # Ok::<(), plumbline::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the FEN or a move is unreadable or illegal.
    pub fn explain(
        &mut self,
        fen: &str,
        moves: &[&str],
        mv: &str,
        limits: &Limits,
    ) -> Result<Explanation, Error> {
        let game = game_after(fen, moves)?;
        let mv = game.position().parse_move(mv).map_err(Error::position)?;
        let mut examiner = Examiner::new(self, limits.clone())?;
        let report = examiner.search(&game, &limits.clone().lines(2));
        let threat = examiner.threat_in(&game, &report);
        Ok(Explanation::new(&game, &examiner.explain(&game, mv, &report.lines, threat.as_ref())))
    }

    /// Searches a position, as `plumbline analyze` does. `progress` sees each depth, and the end.
    ///
    /// ```
    /// use plumbline::{Engine, Game, Limits};
    ///
    /// let (game, mut depths) = (Game::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -")?, Vec::new());
    /// let analysis = Engine::new()?.find_lines(&game, &Limits::depth(3), |it| depths.push(it.depth));
    /// assert_eq!((analysis.lines[0].san[0].as_str(), depths), ("Ra8#", vec![1, 2, 3]));
    /// assert_eq!(analysis.lines[0].wdl, [1000, 0, 0]);
    /// # Ok::<(), plumbline::Error>(())
    /// ```
    pub fn find_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let mut shown = Vec::new();
        let last = self.search(&game.0, limits, |report| {
            if report.best().bound == Bound::Exact && report.lines != shown {
                shown.clone_from(&report.lines);
                progress(&Analysis::new(&game.0, report));
            }
        });
        let analysis = Analysis::new(&game.0, &last);
        if last.lines != shown {
            progress(&analysis);
        }
        analysis
    }

    /// Gives each line of an analysis its reason: why the first is best, and what the others lack.
    ///
    /// # Errors
    ///
    /// [`Error::System`] if there is no memory for it.
    pub fn add_reasons(&mut self, analysis: &mut Analysis, limits: &Limits) -> Result<(), Error> {
        let Analysis { game, searched, lines, .. } = analysis;
        let (mut examiner, best) = (Examiner::new(self, limits.clone())?, &searched[0]);
        let Some(&first) = best.moves.first() else { return Ok(()) };
        let threat = examiner.threat(game, -best.score);
        let next_best = searched.get(1).cloned().or_else(|| examiner.best_but(game, first));
        for (line, own) in lines.iter_mut().zip(searched.iter()) {
            let other = if own == best { next_best.clone() } else { Some(own.clone()) };
            let pair = Vec::from_iter([best.clone()].into_iter().chain(other));
            let reason = examiner.explain(game, own.moves[0], &pair, threat.as_ref()).reason();
            let reason = if reason.is_empty() {
                "It is about as good as the best.".to_owned()
            } else {
                reason
            };
            line.reason = (!examiner.is_stopped()).then_some(reason);
        }
        Ok(())
    }

    /// The ledger, the threat and the plans of a position, and why a move is good or bad, as
    /// `plumbline explain` gives them. Without a move, the best one is explained.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the move is illegal, and [`Error::System`] if there is no memory.
    pub fn examine(
        &mut self,
        game: &Game,
        mv: Option<shakmaty::Move>,
        limits: &Limits,
    ) -> Result<Examination, Error> {
        let mv = mv.map(|mv| game.legal(mv)).transpose()?;
        Ok(Examiner::new(self, limits.clone())?.examine(&game.0, mv))
    }

    /// Reviews each game of a PGN text, as `plumbline annotate` does, with `limits` for each move.
    /// `progress` hears how many moves of the current game have been judged, and how many it has.
    ///
    /// ```
    /// use plumbline::{Engine, Limits};
    ///
    /// let games = Engine::new()?.review("1. f3 e5 2. g4 Qh4#", &Limits::depth(4), |_, _| {})?;
    /// assert_eq!(games[0].moves[2].mark.as_deref(), Some("??"));
    /// # Ok::<(), plumbline::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Pgn`], before any search, if a game cannot be read.
    pub fn review(
        &mut self,
        pgn: &str,
        limits: &Limits,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<GameReview>, Error> {
        let mut examiner = Examiner::new(self, limits.clone())?;
        let reviews = read_games(pgn)?.into_iter().map(|mut pgn_game| {
            let (mut judged, moves) = (0, pgn_game.main.plies.len());
            let review = Review::of(&mut examiner, &mut pgn_game, None, || {
                judged += 1;
                progress(judged, moves);
            });
            GameReview::new(&pgn_game, &review)
        });
        Ok(reviews.collect())
    }
}

pub(crate) fn read_games(pgn: &str) -> Result<Vec<crate::formats::pgn::PgnGame>, Error> {
    let mut games = Vec::new();
    for raw in RawGames::new(Lines::new(pgn.as_bytes())) {
        let raw = raw.map_err(|error| Error::Pgn(error.to_string()))?;
        let at =
            |cause| Error::Pgn(format!("game {} at line {}: {cause}", games.len() + 1, raw.line));
        games.extend(raw.read().map_err(at)?);
    }
    Ok(games)
}

impl Examiner<'_> {
    pub(crate) fn examine(&mut self, game: &board::Game, mv: Option<Move>) -> Examination {
        let ledger = Ledger::of(game.position(), &Baseline::of(self.engine));
        let report = self.search(game, &self.limits.clone().lines(2));
        let threat = self.threat_in(game, &report);
        let explanation = mv.or(report.best().moves.first().copied()).map(|mv| {
            Explanation::new(game, &self.explain(game, mv, &report.lines, threat.as_ref()))
        });
        let (plans, mut analysis) = (self.plans(game, report.best()), Analysis::new(game, &report));
        analysis.lines.truncate(1 + usize::from(mv.is_some()));
        let (asked, best) = if mv.is_some() { (explanation, None) } else { (None, explanation) };
        Examination {
            analysis,
            overview: overview::overview(game.position(), &ledger),
            ledger,
            threat: threat.map(|threat| Finding::new(&threat.finding)),
            plans_text: plans::sentences(&plans),
            plans: plans.into_iter().map(Plan::new).collect(),
            asked,
            best,
        }
    }
}
