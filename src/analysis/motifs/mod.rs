//! Tactics by name. They are read from the search's lines, and only where they win something.

mod combination;
mod endings;
mod patterns;
#[cfg(test)]
mod tests;
mod words;

use serde::Serialize;
use shakmaty::{Bitboard, Role, Square};

use super::comparison::{Branch, Comparison};
use crate::board::{Game, Move};
use combination::Combination;

/// Two lines that are closer than this, in centipawns, do not differ by a tactic.
const DECISIVE: i32 = 70;

/// In the order in which they make the best explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    SmotheredMate,
    BackRankMate,
    Stalemate,
    PerpetualCheck,
    HangingPiece,
    DoubleCheck,
    Fork,
    Skewer,
    DiscoveredAttack,
    Pin,
    TrappedPiece,
    RemovingTheDefender,
    Deflection,
    Promotion,
}

/// What a move has to do with a motif.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Allowed,
    Missed,
    Played,
}

/// A piece or a pawn where it stands when the motif appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    pub role: Role,
    pub square: Square,
}

/// A motif as the board shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pattern {
    kind: Kind,
    /// The ply of the combination that brings it about.
    ply: usize,
    /// The men that it concerns. `words.rs` shows their order for each kind.
    men: Vec<Man>,
}

pub struct Motif {
    pub part: Part,
    pattern: Pattern,
    /// The position before the combination, and its moves up to the one that makes the motif.
    start: Game,
    moves: Vec<Move>,
}

impl Motif {
    pub fn kind(&self) -> Kind {
        self.pattern.kind
    }

    pub fn squares(&self) -> Bitboard {
        let key = self.moves.last().map(|mv| mv.to());
        self.pattern.men.iter().map(|man| man.square).chain(key).collect()
    }

    /// How the mover is mated in a line, even if no other move is better.
    pub fn of_defeat(start: &Game, branch: &Branch) -> Vec<Motif> {
        match branch.score.moves_to_mate() {
            Some(..0) => Motif::find(start, branch, Part::Allowed, true),
            _ => Vec::new(),
        }
    }

    /// The first motif of each kind. Unless the line `wins` something, only a draw is looked for.
    fn find(start: &Game, branch: &Branch, part: Part, wins: bool) -> Vec<Motif> {
        let skipped = usize::from(part == Part::Allowed);
        let line = Combination::new(start, &branch.moves, skipped);
        let mut patterns = Vec::from_iter(endings::draw(&line, branch));
        if wins {
            patterns
                .extend(patterns::find(&line.until_won()).into_iter().chain(endings::mate(&line)));
        }
        patterns.sort_by_key(|pattern| (pattern.kind, pattern.ply));
        patterns.dedup_by_key(|pattern| pattern.kind);
        let start = start.after(&branch.moves[..skipped]);
        let motif = |pattern: Pattern| {
            let moves = line.moves[..=pattern.ply].to_vec();
            Motif { part, pattern, start: start.clone(), moves }
        };
        patterns.into_iter().map(motif).collect()
    }
}

impl Comparison {
    /// What the worse move allows, and then what it misses.
    pub fn motifs_of_worse(&self) -> Vec<Motif> {
        let mut motifs = self.motifs(&self.worse, Part::Allowed);
        motifs.extend(self.motifs(&self.better, Part::Missed));
        motifs
    }

    pub fn motifs_of_better(&self) -> Vec<Motif> {
        self.motifs(&self.better, Part::Played)
    }

    fn motifs(&self, branch: &Branch, part: Part) -> Vec<Motif> {
        let sign = if part == Part::Allowed { -1 } else { 1 };
        let gap = self.better.score - self.worse.score;
        let mates = branch.score.moves_to_mate().is_some_and(|moves| moves * sign > 0);
        // An exchange under way is finished in both lines, so it makes no difference between them.
        let wins_material = sign * self.material_gain(branch) > 0
            && self.material_gain(&self.better) > self.material_gain(&self.worse);
        match gap >= DECISIVE || (mates && (gap > 0 || part != Part::Missed)) {
            true => Motif::find(&self.start, branch, part, mates || wins_material),
            false => Vec::new(),
        }
    }
}
