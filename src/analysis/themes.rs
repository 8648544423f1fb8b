//! Differences between two ledgers, gathered into themes that can be said in a clause.
//!
//! A theme is netted over both sides, so that an even trade is not told as two changes.

use std::collections::BTreeMap;

use shakmaty::{Bitboard, Color, Role};

use super::comparison::{Branch, Comparison};
use super::{listed, role_name, side_name, square_names};
use crate::eval::{Entry, Family};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Theme {
    /// Material, with the placement and mobility of pieces that only one of the ends has.
    Material,
    KingCover,
    KingAttack,
    Activity(Role),
    PassedPawn,
    PawnChain,
    Center,
    Space,
    Threats,
    /// A thing that a side has or lacks, by its name in the ledger.
    Feature(String),
    /// Too fleeting or too vague to tell.
    Untold,
}

/// One way in which the worse line ends worse.
pub struct Finding {
    pub clause: String,
    pub centipawns: f64,
    /// Squares in the position at the end of the worse line.
    pub squares: Bitboard,
}

impl Comparison {
    /// The theme of an entry, and the side that the theme is about.
    fn theme(&self, entry: &Entry, branch: &Branch) -> (Theme, Color) {
        let name = entry.name.as_str();
        let role = entry.piece_square().and_then(|square| branch.end.position().role_at(square));
        let is_traded = |role: Role| {
            let count =
                |branch: &Branch, side: Color| branch.end.position().pieces(side, role).count();
            Color::ALL.into_iter().any(|side| count(&self.better, side) != count(&self.worse, side))
        };
        let is_any = |names: &[&str]| names.iter().any(|part| name.contains(part));
        let theme = match (entry.family, role) {
            (Family::KingSafety, _) if is_any(&["king's zone"]) => {
                return (Theme::KingAttack, !entry.side);
            }
            _ if is_any(&[
                "bishop pair",
                "isolated",
                "doubled",
                "backward",
                "pinned",
                "shut in",
                "opposition",
            ]) || name == "outpost"
                || name.ends_with("open file") =>
            {
                Theme::Feature(entry.name.clone())
            }
            _ if is_any(&["passed pawn"]) => Theme::PassedPawn,
            (Family::Material, _) => Theme::Material,
            (Family::KingSafety, _) if is_any(&["pawn", "castle"]) => Theme::KingCover,
            (Family::KingSafety, _) => Theme::KingAttack,
            (Family::Placement | Family::Mobility, Some(role)) if is_traded(role) => {
                Theme::Material
            }
            (Family::Placement | Family::Mobility, Some(role)) => Theme::Activity(role),
            (Family::PawnStructure, _) => Theme::PawnChain,
            (Family::CenterControl, _) if name != "space" => Theme::Center,
            (Family::CenterControl | Family::Mobility, _) => Theme::Space,
            (Family::Threats, _) if is_any(&["attack", "threat", "hit"]) => Theme::Threats,
            _ => Theme::Untold,
        };
        (theme, entry.side)
    }

    /// What the worse line costs the mover in material, in centipawns.
    pub(super) fn material_cost(&self) -> f64 {
        self.costs().get(&Theme::Material).map_or(0.0, |sides| sides[0] + sides[1])
    }

    /// What each theme costs the mover, by the side that it is about.
    fn costs(&self) -> BTreeMap<Theme, [f64; 2]> {
        let mut costs: BTreeMap<Theme, [f64; 2]> = BTreeMap::new();
        for (branch, sign) in [(&self.better, 1.0), (&self.worse, -1.0)] {
            for entry in &branch.ledger.entries {
                let (theme, side) = self.theme(entry, branch);
                costs.entry(theme).or_default()[side as usize] +=
                    self.mover().fold_wb(sign, -sign) * entry.value;
            }
        }
        costs
    }

    /// The ways in which the worse line ends worse. Material is not among them.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let finding = |(theme, [black, white]): (Theme, [f64; 2])| {
            let side = Color::from_white(white > black);
            let (clause, squares) = self.clause(&theme, side)?;
            // The number told is for the side named, and never more than the theme's net cost.
            Some(Finding { clause, centipawns: (white + black).min(white.max(black)), squares })
        };
        self.costs().into_iter().filter_map(finding).collect()
    }

    fn places(&self, theme: &Theme, side: Color, branch: &Branch) -> Bitboard {
        let entries = branch.ledger.entries.iter();
        let chosen = entries.filter(|entry| self.theme(entry, branch) == (theme.clone(), side));
        chosen.fold(Bitboard::EMPTY, |places, entry| places | entry.place)
    }

    /// A theme in words: bad news if `side` is the mover, and good news for the opponent otherwise.
    fn clause(&self, theme: &Theme, side: Color) -> Option<(String, Bitboard)> {
        let (who, position) = (side_name(side), self.worse.end.position());
        let either =
            |bad: &'static str, good: &'static str| if side == self.mover() { bad } else { good };
        let (here, there) =
            (self.places(theme, side, &self.worse), self.places(theme, side, &self.better));
        let king = Bitboard::from(position.king(side));
        // The pieces that stand differently at the two ends are the ones worth naming.
        let named = Some(here & !there).filter(|moved| moved.any()).unwrap_or(here);
        let subject = |noun: &str, squares: Bitboard| {
            let (plural, verb) = if squares.more_than_one() { ("s", "are") } else { ("", "is") };
            format!("{who}'s {noun}{plural} on {} {verb}", listed(&square_names(squares)))
        };
        Some(match theme {
            Theme::Material | Theme::Untold => return None,
            Theme::KingCover => {
                (format!("{who}'s king is {} sheltered", either("worse", "better")), king)
            }
            Theme::KingAttack => (
                format!(
                    "{who}'s king is {}",
                    either("more exposed to attack", "under less pressure")
                ),
                king,
            ),
            Theme::Activity(Role::Pawn) => {
                (format!("{who}'s pawns stand {}", either("worse", "better")), named)
            }
            Theme::Activity(Role::King) => {
                (format!("{} {} placed", subject("king", king), either("worse", "better")), king)
            }
            Theme::Activity(role) => {
                let pieces =
                    Some(named).filter(|named| named.any()).unwrap_or(position.pieces(side, *role));
                (
                    format!(
                        "{} {} active",
                        subject(role_name(*role), pieces),
                        either("less", "more")
                    ),
                    pieces,
                )
            }
            Theme::PassedPawn => {
                let passers = |branch: &Branch| {
                    let own = branch
                        .ledger
                        .entries
                        .iter()
                        .filter(|entry| entry.side == side && entry.name == "passed pawn");
                    own.fold(Bitboard::EMPTY, |all, entry| all | entry.place)
                };
                let (now, otherwise) = (passers(&self.worse), passers(&self.better));
                match (now.any(), otherwise.any()) {
                    (true, false) if side != self.mover() && !now.more_than_one() => {
                        (format!("{who} has a passed pawn on {}", listed(&square_names(now))), now)
                    }
                    (true, _) => (
                        format!(
                            "{} {} dangerous",
                            subject("passed pawn", now),
                            either("less", "more")
                        ),
                        now,
                    ),
                    (false, true) if side == self.mover() => {
                        (format!("{who} has no passed pawn"), now)
                    }
                    (false, _) => (
                        format!("{who} has {} chances of a passed pawn", either("worse", "better")),
                        here,
                    ),
                }
            }
            Theme::PawnChain => (
                format!("{who}'s pawn structure is {}", either("looser", "stronger")),
                Bitboard::EMPTY,
            ),
            Theme::Center => (
                format!("{who} has {} control of the center", either("less", "more")),
                Bitboard::CENTER,
            ),
            Theme::Space => {
                (format!("{who} has {} space", either("less", "more")), Bitboard::EMPTY)
            }
            // A threat that is not made is nothing that a reader could look at.
            Theme::Threats if side == self.mover() => return None,
            Theme::Threats => {
                let threats = self
                    .worse
                    .ledger
                    .entries
                    .iter()
                    .filter(|entry| self.theme(entry, &self.worse) == (Theme::Threats, side));
                let aimed = threats.filter_map(|entry| {
                    Some((entry.piece_square()?, side.fold_wb(entry.value, -entry.value)))
                });
                let (target, _) = aimed.max_by(|a, b| a.1.total_cmp(&b.1))?;
                let victim = role_name(position.role_at(target)?);
                (
                    format!("{who} has threats, above all against the {victim} on {target}"),
                    target.into(),
                )
            }
            Theme::Feature(name) => (feature_clause(who, name, here, there)?, here & !there),
        })
    }
}

/// Says that a side has gained or lost a feature, given its squares at the two ends.
fn feature_clause(who: &str, name: &str, here: Bitboard, there: Bitboard) -> Option<String> {
    let is_unique = ["bishop pair", "opposition", "doubled rooks"].contains(&name);
    let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    match here.count().cmp(&there.count()) {
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater if is_unique => Some(format!("{who} has the {name}")),
        std::cmp::Ordering::Less if is_unique => Some(format!("{who} lacks the {name}")),
        std::cmp::Ordering::Greater => {
            let at = if name.contains(" on ") { "at" } else { "on" };
            Some(format!("{who} has {article} {name} {at} {}", (here & !there).first()?))
        }
        std::cmp::Ordering::Less if here.is_empty() => Some(format!("{who} has no {name}")),
        std::cmp::Ordering::Less => Some(format!("{who} has one {name} fewer")),
    }
}
