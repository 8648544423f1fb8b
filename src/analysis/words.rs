//! Findings in a player's words. Nothing reads these back.

use shakmaty::Role;

use super::comparison::Branch;
use super::finding::{Draw, Finding, Part, Point, Slip, Stake};
use super::material::MaterialDiff;
use super::men::worth;
use super::motifs::Kind;
use super::{listed, side_name};
use crate::board::role_name;

/// `a knight and two pawns`.
fn army(men: &[(Role, i32)]) -> String {
    let name = |&(role, count): &(Role, i32)| match (role_name(role), count) {
        (name, 1) if role == Role::Queen => format!("the {name}"),
        (name, 1) => format!("a {name}"),
        (name, 2..=4) => format!("{} {name}s", ["two", "three", "four"][count as usize - 2]),
        (name, _) => format!("{count} {name}s"),
    };
    listed(&men.iter().map(name).collect::<Vec<_>>())
}

/// `a rook for a pawn`.
pub fn diff(diff: MaterialDiff) -> String {
    match (&diff.gains()[..], &diff.reversed().gains()[..]) {
        _ if diff.is_the_exchange() => "the exchange".to_owned(),
        (won, []) => army(won),
        (won, given) => format!("{} for {}", army(won), army(given)),
    }
}

/// The same, to stand before another `for`.
fn bare(given: MaterialDiff) -> String {
    match given.reversed().gains().is_empty() || given.is_the_exchange() {
        true => diff(given),
        false => army(&given.gains()),
    }
}

fn draw(draw: &Draw) -> String {
    match draw {
        Draw::Stalemate => "stalemate",
        Draw::Repetition => "a draw by repetition",
        Draw::PerpetualCheck => "a perpetual check",
        Draw::FiftyMoves => "a draw by the fifty-move rule",
        Draw::InsufficientMaterial => "a draw for lack of mating material",
        Draw::KeySquares => "a draw by holding the key squares",
        Draw::Known(name) => return format!("a known draw ({name})"),
    }
    .to_owned()
}

impl Finding {
    fn proof(&self) -> String {
        self.proof.as_ref().map_or(String::new(), |moves| format!(" after {moves}"))
    }

    /// What its line does, such as `wins a pawn`.
    fn predicate(&self) -> String {
        let tactic = self.motif.as_ref().filter(|motif| motif.kind() != Kind::HangingPiece);
        match &self.point {
            Point::Mate(1) => "mates".to_owned(),
            Point::Mate(moves) => format!("mates in {moves}"),
            Point::Resistance(moves) => format!("holds out for {moves} moves"),
            Point::TablebaseWin => "leads to a won ending, by the tablebases".to_owned(),
            Point::Draw(kind) => format!("reaches {}", draw(kind)),
            Point::Material(won) => match tactic {
                Some(motif) => {
                    format!("{}, winning {}{}", motif.predicate(), diff(*won), self.proof())
                }
                None if let Some(also) = self.also.filter(|_| self.proof.is_some()) => {
                    format!("{}, winning {}{}", also.predicate(), diff(*won), self.proof())
                }
                None if let Some(also) = self.also => {
                    format!("wins {} and {}", diff(*won), also.predicate())
                }
                None => format!("wins {}", diff(*won)),
            },
            Point::SmallerLoss(lost) => format!("gives up only {}", diff(*lost)),
            Point::Sacrifice(given) => format!("gives up {} for strong play", bare(*given)),
            Point::UnsoundSacrifice(given) => {
                format!("gives up {}, and gets too little back", diff(*given))
            }
            Point::Grab(taken) => format!("grabs {} at too high a price", diff(*taken)),
            Point::Recapture(role) => format!("takes back the {}", role_name(*role)),
            Point::Offer(piece) if self.part == Part::Played => format!("sacrifices {piece}"),
            Point::ShamOffer(piece) => format!("offers {piece}, but only for a moment"),
            Point::Offer(piece) => format!("offers {piece} as a tactical shot"),
            Point::OnlyMove(stake) => {
                let what = ["holds", "keeps the advantage", "wins"][*stake as usize];
                format!("is the only move that {what}")
            }
            Point::Promotion => "leads to a new queen".to_owned(),
            Point::Tactic | Point::Poisoned(_) => {
                tactic.map_or_else(String::new, |motif| motif.predicate())
            }
            Point::Positional { effect, price: None } => match (&self.proof, self.also) {
                (Some(moves), Some(sequel)) => {
                    format!("{}; then {moves} {}", effect.predicate(), sequel.predicate())
                }
                _ => effect.predicate(),
            },
            Point::Positional { effect, price: Some(price) } => {
                format!("gives up {}, and {}", diff(*price), effect.predicate())
            }
            Point::Threat(threat) if let Point::Material(won) = threat.point => {
                format!("threatens to win {} by {}", diff(won), threat.line)
            }
            Point::Threat(threat) => threat.clause(),
            Point::Prevention(reply) => format!("prevents {reply}"),
            Point::Exchange(man) => format!("trades off {man}"),
            Point::Evasion => "is the safest way out of check".to_owned(),
            Point::Waiting => "keeps the position as it is, and gives nothing away".to_owned(),
            Point::Unclear(slip) => {
                let outcome = match slip {
                    Slip::StillBetter => "gives away part of the advantage",
                    Slip::NoLongerBetter => "lets the advantage slip",
                    Slip::NowWorse => "leads to the worse game",
                    Slip::EvenWorse => "makes a bad position worse",
                };
                format!("has no one plain fault, but {outcome}")
            }
        }
    }

    fn mate(&self, moves: i32) -> String {
        let (line, is_whole) = (&self.line, self.line.moves.len() as i32 == 2 * moves - 1);
        let how = match &self.motif {
            Some(motif) if motif.kind() == Kind::SmotheredMate => ", a smothered mate".to_owned(),
            Some(motif) if motif.kind() == Kind::BackRankMate => ", a back-rank mate".to_owned(),
            Some(motif)
                if !matches!(motif.kind(), Kind::Mate | Kind::HangingPiece | Kind::Promotion) =>
            {
                format!(", where {} {}", motif.line.last(), motif.predicate())
            }
            _ => String::new(),
        };
        format!("mate in {moves}{} {line}{how}", if is_whole { ":" } else { ", starting with" })
    }

    fn loss(&self, lost: MaterialDiff) -> String {
        let (line, men) = (&self.line, diff(lost));
        let rest = self.proof.as_ref().map_or(String::new(), |moves| format!(": {moves}"));
        match &self.motif {
            Some(motif) if motif.kind() != Kind::HangingPiece => {
                format!("loses {men} to {line}, which {}{rest}", motif.predicate())
            }
            Some(motif) if (lost.pawns() - worth(motif.target().role)).abs() <= 1 => {
                format!("leaves {} hanging to {line}", motif.target())
            }
            _ if let Some(also) = self.also => {
                format!("loses {men} to {line}, which {}{rest}", also.predicate())
            }
            _ => format!("loses {men} to {line}"),
        }
    }

    /// The kind of mistake that it is, such as `Missed forks`.
    pub fn topic(&self) -> String {
        let is_missed = self.part == Part::Missed;
        let tactics = |name: &str| match is_missed {
            true => format!("missed {name}"),
            false => format!("{name} allowed"),
        };
        let either =
            |missed: &str, allowed: &str| if is_missed { missed } else { allowed }.to_owned();
        let topic = match (&self.point, self.motif.as_ref().map(|motif| motif.kind())) {
            (Point::Mate(_) | Point::Resistance(_), _) => tactics("mates"),
            (Point::Material(_) | Point::Tactic, Some(kind)) => match kind {
                Kind::HangingPiece => either("missed free pieces", "hanging pieces"),
                Kind::RemovingTheDefender => tactics("removals of the defender"),
                Kind::TrappedPiece => either("missed traps for a piece", "trapped pieces"),
                _ => tactics(&format!("{}s", kind.name().replace('-', " "))),
            },
            (Point::Promotion, _) => tactics("promotions"),
            (Point::Draw(_), _) => tactics("draws"),
            (Point::Sacrifice(_) | Point::Offer(_), _) => tactics("sacrifices"),
            (Point::UnsoundSacrifice(_), _) => "unsound sacrifices".to_owned(),
            (Point::Unclear(_), _) => "no one plain fault".to_owned(),
            (
                Point::Positional { .. } | Point::Threat(_) | Point::Grab(_) | Point::TablebaseWin,
                _,
            ) => self.kind().replace('-', " "),
            _ => either("missed material", "lost material"),
        };
        topic[..1].to_uppercase() + &topic[1..]
    }

    /// What the move has to do with it, such as `loses a pawn to 12. Bxf7+`.
    pub fn clause(&self) -> String {
        let (line, plies, verb) = (&self.line, self.line.moves.len(), self.part.verb());
        let after = if plies == 0 { String::new() } else { format!(" after {line}") };
        match (self.part, &self.point) {
            (Part::Played, Point::Mate(1)) => "is mate".to_owned(),
            (Part::Played, Point::Mate(moves)) => format!("forces {}", self.mate(*moves)),
            (Part::Parried, Point::Mate(moves)) => {
                format!("parries the threat of {}", self.mate(*moves))
            }
            (_, Point::Mate(moves)) => format!("{verb} {}", self.mate(*moves)),
            (_, Point::Poisoned(piece)) => {
                format!(
                    "keeps {piece} safe by a tactic, since {} {}",
                    line.rest(),
                    self.predicate()
                )
            }
            (Part::Played, _) if plies <= 1 => self.predicate(),
            (Part::Played, Point::Positional { .. })
                if line.moves.iter().all(|mv| mv.to() == line.moves[0].to()) =>
            {
                format!("{} after {}", self.predicate(), line.rest())
            }
            (Part::Played, Point::Positional { effect, .. }) if effect.act.is_lasting() => {
                format!("{} after {}", self.predicate(), line.rest())
            }
            (Part::Played, _) => format!("starts {line}, which {}", self.predicate()),
            (Part::Allowed, Point::Material(lost)) => self.loss(*lost),
            (Part::Allowed, _) if let Some(square) = self.unguarded => {
                format!("stops guarding {square}, and allows {line}, which {}", self.predicate())
            }
            (Part::Allowed, Point::Draw(Draw::KeySquares)) => {
                format!("gives up the key squares, and the ending is a draw{after}")
            }
            (Part::Allowed, Point::Draw(kind)) => format!("allows {}{after}", draw(kind)),
            (Part::Allowed, Point::TablebaseWin) => {
                "leads to a lost ending, by the tablebases".to_owned()
            }
            (_, Point::Unclear(_)) => format!("{}{after}", self.predicate()),
            (Part::Parried, _) => {
                format!("parries the threat of {line}, which {}", self.predicate())
            }
            _ => format!("{verb} {line}, which {}", self.predicate()),
        }
    }
}

/// A sentence for each finding. The first has `subject`, such as `This`.
pub fn sentences(subject: &str, findings: &[Finding]) -> String {
    let sentence = |(index, finding): (usize, &Finding)| match (index, finding.part, &finding.point)
    {
        (0, ..) => format!("{subject} {}.", finding.clause()),
        (_, Part::Missed, Point::Mate(_)) => format!("It also {}.", finding.clause()),
        (_, Part::Missed, _) => format!("Instead, {} {}.", finding.line, finding.predicate()),
        _ => format!("It also {}.", finding.clause()),
    };
    findings.iter().enumerate().map(sentence).collect::<Vec<_>>().join(" ")
}

/// What comes of taking a piece that the first move of a line offers. `gain` is what the line achieves.
pub fn acceptance(line: &Branch, stake: Stake, gain: Option<&Finding>) -> String {
    let (moves, side) = (line.quote(1, 3), side_name(line.mover()));
    let outlook = ["has enough for it", "is better", "is winning"][stake as usize];
    match (line.score.moves_to_mate(), gain) {
        (Some(_), _) => format!("Taking it allows a mate, after {moves}."),
        (None, Some(gain)) if gain.line.moves.len() > 1 => {
            let achieves = gain.effect().map_or_else(|| gain.predicate(), |it| it.predicate());
            format!("If it is taken, {side} {outlook}: {} {achieves}.", gain.line)
        }
        _ => format!("If it is taken, {side} {outlook} after {moves}."),
    }
}
