//! Why one move is worse than another, in sentences. Each comes from the search's lines and
//! scores or from the ledgers at their ends, and where those show no reason it says so.

use shakmaty::{Bitboard, Color, Role};

use super::comparison::{Branch, Comparison, material_lead};
use super::motifs::Kind;
use super::themes::Finding;
use super::{listed, role_name, side_name};
use crate::board::{Ending, Position};
use crate::search::Score;

/// Smaller differences, in centipawns, are not worth a clause.
const NOTABLE: f64 = 12.0;
const MOST_CLAUSES: usize = 3;

pub struct Reason {
    pub text: String,
    /// The squares that it speaks of, at the end of the worse line.
    pub squares: Bitboard,
}

/// `a knight and two pawns`, from a count for each role.
fn army(count: impl Fn(Role) -> i32) -> String {
    let men =
        Role::ALL.into_iter().rev().filter(|&role| count(role) > 0).map(|role| match count(role) {
            1 if role == Role::Queen => "the queen".to_owned(),
            1 => format!("a {}", role_name(role)),
            many => {
                let number = ["two", "three", "four"]
                    .get(many as usize - 2)
                    .map_or(many.to_string(), |&word| word.to_owned());
                format!("{number} {}s", role_name(role))
            }
        });
    listed(&men.collect::<Vec<_>>())
}

/// What `winner` nets between two positions, such as `a rook for a pawn`.
fn booty(before: &Position, after: &Position, winner: Color) -> String {
    let lead = |position: &Position, role: Role| {
        position.pieces(winner, role).count() as i32 - position.pieces(!winner, role).count() as i32
    };
    let mut net = Role::ALL.map(|role| lead(after, role) - lead(before, role));
    // A bishop for a knight is an even trade, and only clutters the account.
    let even = if net[1] * net[2] < 0 { net[1].abs().min(net[2].abs()) } else { 0 };
    (net[1], net[2]) = (net[1] - even * net[1].signum(), net[2] - even * net[2].signum());
    let of = |sign: i32| army(|role| sign * net[crate::board::role_index(role)]);
    match (of(1).as_str(), of(-1).as_str()) {
        (won, "") => won.to_owned(),
        ("a rook", "a knight" | "a bishop") => "the exchange".to_owned(),
        ("the queen", "a pawn")
            if after.pieces(winner, Role::Queen).count()
                > before.pieces(winner, Role::Queen).count() =>
        {
            "a pawn's promotion to a queen".to_owned()
        }
        (won, given) => format!("{won} for {given}"),
    }
}

fn size(centipawns: f64) -> String {
    format!("{:.2}", centipawns.abs() / 100.0)
}

impl Comparison {
    /// The first move of a branch with its number, such as `12... Nf6`.
    pub fn headline(&self, branch: &Branch) -> String {
        self.start.numbered_line(&branch.moves[..1])
    }

    /// The moves that answer the worse move.
    pub fn refutation(&self) -> String {
        self.start.after(&self.worse.moves[..1]).numbered_line(&self.worse.moves[1..])
    }

    fn after_refutation(&self) -> String {
        if self.worse.moves.len() > 1 {
            format!(" after {}", self.refutation())
        } else {
            String::new()
        }
    }

    /// The material that the mover gains along a branch, in pawns.
    pub fn material_gain(&self, branch: &Branch) -> i32 {
        material_lead(branch.end.position(), self.mover())
            - material_lead(self.start.position(), self.mover())
    }

    /// Why the worse move is worse. The text calls it "this".
    pub fn reason(&self) -> Reason {
        let mut reason = self.outcome();
        // The sentence on material has already said that a piece is simply taken.
        let first = self.motifs_of_worse().into_iter().next();
        if let Some(motif) = first.filter(|motif| motif.kind() != Kind::HangingPiece) {
            reason.text = format!("{} {}", reason.text, motif.sentence());
        }
        reason
    }

    fn outcome(&self) -> Reason {
        if let Some(reason) = self.decisive_reason() {
            return reason;
        }
        let material = self.material_sentence();
        let cost = self.material_cost();
        let gap = f64::from(self.better.score - self.worse.score);
        // Beside a loss of material, only something of the same order is worth telling.
        let least = if material.is_some() {
            (gap / 3.0).max(2.0 * NOTABLE)
        } else {
            (gap / 10.0).max(NOTABLE)
        };
        let mut findings = self.findings();
        if material.is_none() && cost >= gap / 3.0 {
            let clause = format!("the trades favour {}", side_name(!self.mover()));
            findings.push(Finding { clause, centipawns: cost, squares: Bitboard::EMPTY });
        }
        findings.retain(|finding| finding.centipawns >= least);
        findings.sort_by(|a, b| b.centipawns.total_cmp(&a.centipawns));
        // The telling stops once it accounts for most of the gap.
        let mut told = if material.is_some() { cost } else { 0.0 };
        findings.retain(|finding| {
            let is_needed = told < 0.7 * gap;
            told += finding.centipawns;
            is_needed
        });
        findings.truncate(MOST_CLAUSES - usize::from(material.is_some()));
        let clause =
            |finding: &Finding| format!("{} ({})", finding.clause, size(finding.centipawns));
        let clauses = listed(&findings.iter().map(clause).collect::<Vec<_>>());

        let mut sentences: Vec<String> = material.iter().cloned().collect();
        if !clauses.is_empty() {
            sentences.push(match &material {
                Some(_) => format!("Besides, {clauses}."),
                None if self.worse.moves.len() == 1 => format!("After this, {clauses}."),
                None => format!("After {}, {clauses}.", self.refutation()),
            });
        }
        sentences.extend(self.unexplained(gap, sentences.is_empty()));
        let captures = if material.is_some() { self.capture_squares() } else { Bitboard::EMPTY };
        let squares = findings.iter().fold(captures, |squares, finding| squares | finding.squares);
        Reason { text: sentences.join(" "), squares }
    }

    /// The reason for a reader who has not been told the better move.
    pub fn comment(&self) -> String {
        let (reason, best) = (self.reason().text, self.headline(&self.better));
        if reason.contains(&best) { reason } else { format!("{reason} {best} was better.") }
    }

    /// Owns up to the part of the gap that the ledgers do not show.
    fn unexplained(&self, gap: f64, nothing_said: bool) -> Option<String> {
        let shown =
            f64::from(self.better.standing(self.mover()) - self.worse.standing(self.mover()));
        let (best, gap_size) = (self.headline(&self.better), size(gap));
        match (nothing_said, shown >= gap / 2.0) {
            (true, true) => Some(format!(
                "{best} is {gap_size} better, through many small terms and no large one."
            )),
            (true, false) => Some(format!(
                "The search rates {best} {gap_size} higher, for reasons that the ledger does not show."
            )),
            (false, false) if shown >= NOTABLE => Some(format!(
                "In all, the ledger shows {} of the {gap_size} that the search sees.",
                size(shown)
            )),
            (false, false) => Some(format!(
                "Other terms offset that, but the search still sees a loss of {gap_size}."
            )),
            (false, true) => None,
        }
    }

    fn material_sentence(&self) -> Option<String> {
        let (kept, got) = (self.material_gain(&self.better), self.material_gain(&self.worse));
        let (start, mover) = (self.start.position(), self.mover());
        if got >= kept || self.material_cost() < 2.0 * NOTABLE {
            return None;
        }
        let best = self.start.numbered_line(&self.better.moves);
        if got >= 0 {
            let prize = booty(start, self.better.end.position(), mover);
            let is_recapture = material_lead(start, mover) < 0
                && start.halfmoves() == 0
                && start.is_noisy(self.better.moves[0]);
            let verb = if is_recapture { "wins back" } else { "wins" };
            return Some(match got {
                0 => format!("This misses {best}, which {verb} {prize}."),
                _ => format!(
                    "This wins only {}, where {best} {verb} {prize}.",
                    booty(start, self.worse.end.position(), mover)
                ),
            });
        }
        let (loss, headline) =
            (booty(start, self.worse.end.position(), !mover), self.headline(&self.better));
        let instead = match kept {
            0 => String::new(),
            1.. => format!(
                ", where {headline} wins {}",
                booty(start, self.better.end.position(), mover)
            ),
            _ => format!(
                ", where {headline} gives up only {}",
                booty(start, self.better.end.position(), !mover)
            ),
        };
        Some(format!("This loses {loss}{}{instead}.", self.after_refutation()))
    }

    /// Where the opponent captures in the worse line.
    fn capture_squares(&self) -> Bitboard {
        let moves = &self.worse.moves;
        let replies = (1..moves.len()).step_by(2);
        replies
            .filter(|&ply| self.start.after(&moves[..ply]).position().is_noisy(moves[ply]))
            .map(|ply| moves[ply].to())
            .collect()
    }

    /// A mate, a tablebase result or a forced draw, if one of the lines has one.
    fn decisive_reason(&self) -> Option<Reason> {
        let (better, worse, best) =
            (self.better.score, self.worse.score, self.headline(&self.better));
        let (best_line, refutation) =
            (self.start.numbered_line(&self.better.moves), self.refutation());
        let text = match (better.moves_to_mate(), worse.moves_to_mate()) {
            (Some(slow @ ..0), Some(fast)) => {
                format!("This is mated in {}, where {best} holds out for {} moves.", -fast, -slow)
            }
            (_, Some(moves @ ..0)) => format!("This allows mate in {}: {refutation}.", -moves),
            (Some(fast), Some(slow)) => {
                format!("This mates in {slow}, where {best_line} mates in {fast}.")
            }
            (Some(moves), None) => {
                let allows =
                    draw(&self.worse).map_or(String::new(), |draw| format!("allows {draw}, and "));
                format!("This {allows}misses mate in {moves}: {best_line}.")
            }
            _ if worse.is_loss() => format!(
                "This leads to an ending that the tablebases show to be lost, which {best} avoids."
            ),
            _ if better.is_win() => {
                format!("This lets slip an ending that the tablebases show to be won after {best}.")
            }
            _ => match (draw(&self.worse), draw(&self.better)) {
                (Some(draw), _) if self.worse.moves.len() == 1 => {
                    format!("This allows {draw}, where {best} keeps the advantage.")
                }
                (Some(draw), _) => format!(
                    "This allows {draw} after {refutation}, where {best} keeps the advantage."
                ),
                (_, Some(draw)) => format!("This misses {draw} with {best_line}."),
                _ => return None,
            },
        };
        let end = self.worse.end.position();
        let mated_king = Bitboard::from(end.king(end.turn()));
        Some(Reason {
            text,
            squares: if end.is_checkmate() { mated_king } else { Bitboard::EMPTY },
        })
    }
}

fn draw(branch: &Branch) -> Option<&'static str> {
    match branch.end.ending().filter(|_| branch.score == Score::DRAW) {
        Some(Ending::Stalemate) => Some("stalemate"),
        Some(Ending::FiftyMoves) => Some("a draw by the fifty-move rule"),
        Some(Ending::InsufficientMaterial) => Some("a draw for lack of mating material"),
        _ => branch.repeats().then_some("a draw by repetition"),
    }
}
