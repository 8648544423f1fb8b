//! Ranking the moves at the root by the tablebases, so that the search cannot spoil the result.

use shakmaty_syzygy::{Dtz, MaybeRounded, Wdl};

use super::task::RootMove;
use super::{Tablebases, Task};
use crate::board::{Ending, Game, Move};

/// A win this close to the fifty-move limit must hurry, since tables may round distances by a ply.
const SAFE_PLIES: i32 = 90;
const WIN_RANK: i32 = 10_000;

impl Task {
    /// Gives the search tablebases. With distances (DTZ) for the root it runs without them, so
    /// that it can tell the winning moves apart. With results (WDL) alone it keeps probing, which
    /// steers it clear of the captures and pawn moves that spoil the result.
    pub fn consult(&mut self, tablebases: Tablebases) {
        let is_covered = tablebases.covers(self.request.game.position());
        if is_covered && self.rank_moves(|game, mv| tablebases.rank_by_dtz(game, mv)) {
            return;
        }
        if is_covered {
            self.rank_moves(|game, mv| tablebases.rank_by_wdl(game, mv));
        }
        self.tablebases = Some(tablebases);
    }

    /// Ranks all root moves or none, and says which.
    fn rank_moves(&mut self, rank: impl Fn(&Game, Move) -> Option<RootMove>) -> bool {
        let ranked = self.request.root_moves.iter().map(|root| rank(&self.request.game, root.mv));
        let Some(ranked) = ranked.collect::<Option<Vec<_>>>() else { return false };
        self.signals.add_tablebase_hits(ranked.len() as u64);
        self.request.root_moves = ranked;
        true
    }
}

impl Tablebases {
    fn rank_by_dtz(&self, game: &Game, mv: Move) -> Option<RootMove> {
        let after = game.after(&[mv]);
        // The plies up to and including the next capture, pawn move or mate: positive if the
        // move wins, and negative if it loses.
        let dtz = match self.result_if_over(&after) {
            Some(result) => MaybeRounded::Precise(Dtz::before_zeroing(result)),
            None if after.position().halfmoves() == 0 => {
                MaybeRounded::Precise(Dtz::before_zeroing(-self.wdl(after.position())?))
            }
            None => (-self.dtz(after.position())?).add_plies(1),
        };
        let (distance, clock) = (dtz.ignore_rounding().0, i32::from(game.position().halfmoves()));
        // A rounded distance may be a ply short. Tables only round where that cannot change the
        // result from a count of zero.
        let doubt = i32::from(dtz.precise().is_none() && clock > 0);
        let spare_plies = 100 - clock - distance.abs() - doubt;
        let is_in_time = spare_plies >= 0;
        let rank = match distance {
            0 => 0,
            // Any safe win will do, and the search picks the natural one.
            1.. if distance + clock <= SAFE_PLIES && !game.key_history().has_repeated() => WIN_RANK,
            1.. => WIN_RANK - distance,
            // The winner can hardly afford a slip, so the longest defence may still draw.
            _ if self.probing.fifty_move_rule && spare_plies < distance.abs() / 5 => {
                -WIN_RANK - distance
            }
            // Otherwise losses rank alike. DTZ says nothing of material or of how far mate is.
            _ => -WIN_RANK,
        };
        let result = match distance {
            0 => Wdl::Draw,
            1.. if is_in_time => Wdl::Win,
            1.. => Wdl::CursedWin,
            _ if is_in_time => Wdl::Loss,
            _ => Wdl::BlessedLoss,
        };
        Some(RootMove { mv, rank, verdict: Some(self.score(result, 1)) })
    }

    /// Without distances, a win or a loss is only sure while the fifty-move count is fresh.
    fn rank_by_wdl(&self, game: &Game, mv: Move) -> Option<RootMove> {
        let after = game.after(&[mv]);
        let result = self.result_if_over(&after).or_else(|| Some(-self.wdl(after.position())?))?;
        let is_fresh = after.position().halfmoves() <= 1 || !self.probing.fifty_move_rule;
        let verdict = Some(self.score(result, 1)).filter(|score| is_fresh || !score.is_proven());
        Some(RootMove { mv, rank: result as i32, verdict })
    }

    /// The result for the side that has just moved, if that ended the game.
    fn result_if_over(&self, game: &Game) -> Option<Wdl> {
        match game.ending()? {
            Ending::Checkmate => Some(Wdl::Win),
            Ending::FiftyMoves if !self.probing.fifty_move_rule => None,
            _ => Some(Wdl::Draw),
        }
    }
}
