//! Tactics by name. They are read from the search's lines, and only where they win something.

mod combination;
mod endings;
mod patterns;
#[cfg(test)]
mod tests;
mod words;

use shakmaty::{Bitboard, Role};

use super::comparison::{Branch, Comparison};
use super::finding::Part;
use super::men::{Man, man_at};
use super::quote::Quote;
pub use combination::Combination;

/// Two lines that are closer than this, in centipawns, do not differ by a tactic.
const DECISIVE: i32 = 70;

/// In the order in which they make the best explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    Zugzwang,
    /// Any other mate.
    Mate,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::SmotheredMate => "smothered-mate",
            Kind::BackRankMate => "back-rank-mate",
            Kind::Stalemate => "stalemate",
            Kind::PerpetualCheck => "perpetual-check",
            Kind::HangingPiece => "hanging-piece",
            Kind::DoubleCheck => "double-check",
            Kind::Fork => "fork",
            Kind::Skewer => "skewer",
            Kind::DiscoveredAttack => "discovered-attack",
            Kind::Pin => "pin",
            Kind::TrappedPiece => "trapped-piece",
            Kind::RemovingTheDefender => "removing-the-defender",
            Kind::Deflection => "deflection",
            Kind::Promotion => "promotion",
            Kind::Zugzwang => "zugzwang",
            Kind::Mate => "mate",
        }
    }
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

#[derive(Clone, Debug)]
pub struct Motif {
    pub part: Part,
    pattern: Pattern,
    /// The combination, up to the move that makes the motif.
    pub line: Quote,
}

impl Motif {
    pub fn kind(&self) -> Kind {
        self.pattern.kind
    }

    pub fn with_part(&self, part: Part) -> Motif {
        Motif { part, ..self.clone() }
    }

    /// The first man that it concerns.
    pub fn target(&self) -> Man {
        self.pattern.men[0]
    }

    pub fn concerns(&self, role: Role) -> bool {
        self.pattern.men.iter().any(|man| man.role == role)
    }

    pub fn squares(&self) -> Bitboard {
        let key = self.line.moves.last().map(|mv| mv.to());
        self.pattern.men.iter().map(|man| man.square).chain(key).collect()
    }

    /// How the mover is mated in a line, even if no other move is better.
    pub fn of_defeat(branch: &Branch) -> Vec<Motif> {
        match branch.score.moves_to_mate() {
            Some(..0) => Motif::find(branch, Part::Allowed, true),
            _ => Vec::new(),
        }
    }

    /// Only a search can tell a zugzwang, so this takes the caller's word for it.
    pub fn zugzwang(branch: &Branch, part: Part) -> Option<Motif> {
        let after = branch.games.get(part.first_ply() + 1)?.position();
        let men = vec![man_at(after, after.king(after.turn()))?];
        let pattern = Pattern { kind: Kind::Zugzwang, ply: 0, men };
        Some(Motif { part, pattern, line: branch.quote(part.first_ply(), 1) })
    }

    /// The first motif of each kind. Unless the line `wins` something, only a draw is looked for.
    pub fn find(branch: &Branch, part: Part, wins: bool) -> Vec<Motif> {
        let line = Combination::new(branch, part.first_ply());
        let mut patterns = Vec::from_iter(endings::draw(&line, branch));
        if wins {
            patterns
                .extend(patterns::find(&line.until_won()).into_iter().chain(endings::mate(&line)));
        }
        patterns.sort_by_key(|pattern| (pattern.kind, pattern.ply));
        patterns.dedup_by_key(|pattern| pattern.kind);
        let motif = |pattern: Pattern| Motif {
            part,
            line: branch.quote(part.first_ply(), pattern.ply + 1),
            pattern,
        };
        patterns.into_iter().map(motif).collect()
    }
}

impl Comparison {
    /// The line that shows a part: the worse one for what is allowed, and else the better.
    pub fn branch(&self, part: Part) -> &Branch {
        if part == Part::Allowed { &self.worse } else { &self.better }
    }

    pub fn motifs(&self, part: Part) -> Vec<Motif> {
        let (branch, (kept, got)) = (self.branch(part), self.hauls());
        let (sign, diff) = if part == Part::Allowed { (-1, got) } else { (1, kept) };
        let mates = branch.score.moves_to_mate().is_some_and(|moves| moves * sign > 0);
        let wins_material = sign * diff.pawns() > 0 && self.material_cost() > 0;
        match self.gap() >= DECISIVE || (mates && (self.gap() > 0 || part != Part::Missed)) {
            true => Motif::find(branch, part, mates || wins_material),
            false => Vec::new(),
        }
    }
}
