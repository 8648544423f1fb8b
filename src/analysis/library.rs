//! The analysis that the library offers.

use super::baseline::Baseline;
use super::examiner::Examiner;
use super::explanation::Explanation;
use super::statement::Statement;
use crate::engine::{Engine, Error, Limits, game_after};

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
    pub fn ledger(&self, fen: &str, moves: &[&str]) -> Result<Statement, Error> {
        Ok(Statement::of(game_after(fen, moves)?.position(), &Baseline::of(self)))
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
        let mut examiner = Examiner { engine: self, limits, interrupted: &|| false };
        let report = examiner.search(&game, &limits.clone().lines(2));
        let threat = examiner.threat_in(&game, &report);
        Ok(examiner.explain(&game, mv, &report.lines, threat.as_ref()))
    }
}
