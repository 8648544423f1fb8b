//! What is usual. A fitted weight means something only beside that: a knight's square is worth 40
//! centipawns, but so is any knight's, and the difference is what a player cares about.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use shakmaty::{Color, Role};

use super::men::is_king_at_risk;
use crate::board::{Game, Position};
use crate::engine::Engine;
use crate::eval::{ALL_LANES, Entry, Family, Ledger, Theme, Weights, phase};

/// Quiet positions from the engine's own games.
const SAMPLE: &str = include_str!("usual.epd");

/// What the usual value of an entry depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stage {
    phase: i32,
    pawns: i32,
    /// The entry is about the safety of a king who faces a queen.
    faces_queen: bool,
}

fn stage(position: &Position, entry: &Entry) -> Stage {
    let faces_queen =
        entry.theme == Theme::Safety && position.pieces(!entry.side, Role::Queen).any();
    Stage { phase: phase(position), pawns: position.role(Role::Pawn).count() as i32, faces_queen }
}

/// How much an entry of the sample tells about another.
fn likeness(a: Stage, b: Stage) -> f64 {
    let distance =
        f64::from((a.phase - b.phase).pow(2)) / 16.0 + f64::from((a.pawns - b.pawns).pow(2)) / 8.0;
    if a.faces_queen == b.faces_queen { (1.0 + distance).powi(-3) } else { 0.0 }
}

/// One entry of the sample, and the number of men that it covers.
struct Seen {
    stage: Stage,
    lanes: [i32; ALL_LANES],
    men: f64,
}

fn men(entry: &Entry) -> f64 {
    entry.place.count().max(1) as f64
}

type Kind = (Theme, Option<Role>);

fn kind(entry: &Entry) -> Option<Kind> {
    (entry.is_gathered() && entry.theme.comes_in_degrees()).then(|| (entry.theme, entry.own_role()))
}

/// Makes ledgers whose entries say how a position departs from the usual, for one set of weights.
pub struct Baseline {
    weights: Arc<Weights>,
    seen: HashMap<Kind, Vec<Seen>>,
    /// What `usual` has worked out.
    known: Mutex<HashMap<(Kind, Stage), [f64; ALL_LANES]>>,
}

impl Baseline {
    /// The one for an engine's weights. It takes a moment to make, so the last is remembered.
    pub fn of(engine: &Engine) -> Arc<Baseline> {
        static LAST: Mutex<Option<Arc<Baseline>>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|known| !Arc::ptr_eq(&known.weights, engine.weights()));
        last.get_or_insert_with(|| Baseline::new(engine.weights().clone()).into()).clone()
    }

    pub fn new(weights: Arc<Weights>) -> Baseline {
        let mut seen: HashMap<_, Vec<Seen>> = HashMap::new();
        for fen in SAMPLE.lines() {
            let game = Game::from_fen(fen).expect("the sample is legal");
            for entry in Ledger::of(game.position(), &weights).entries {
                if let Some(kind) = kind(&entry) {
                    let (stage, lanes, men) =
                        (stage(game.position(), &entry), entry.lanes, men(&entry));
                    seen.entry(kind).or_default().push(Seen { stage, lanes, men });
                }
            }
        }
        Baseline { weights, seen, known: Mutex::default() }
    }

    pub fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    /// The usual weights for one man, or one side, at a stage of the game.
    fn usual(&self, kind: Kind, stage: Stage) -> [f64; ALL_LANES] {
        let (mut sums, mut men) = ([0.0; ALL_LANES], f64::MIN_POSITIVE);
        for seen in self.seen.get(&kind).into_iter().flatten() {
            let share = likeness(stage, seen.stage);
            (0..ALL_LANES).for_each(|lane| sums[lane] += share * f64::from(seen.lanes[lane]));
            men += share * seen.men;
        }
        sums.map(|sum| sum / men)
    }

    /// The usual part of each entry goes to its piece's own worth, so the total stays the same.
    pub fn ledger(&self, position: &Position) -> Ledger {
        let mut ledger = Ledger::of(position, &self.weights);
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        for index in 0..ledger.entries.len() {
            let entry = &mut ledger.entries[index];
            let Some(kind) = kind(entry) else { continue };
            let stage = stage(position, entry);
            let lanes = known.entry((kind, stage)).or_insert_with(|| self.usual(kind, stage));
            let (side, place, factors) =
                (entry.side, entry.place, &ledger.factors[entry.side as usize]);
            let usual = men(entry) * (0..ALL_LANES).map(|at| lanes[at] * factors[at]).sum::<f64>();
            entry.value -= usual;
            let is_its_piece = |entry: &&mut Entry| {
                entry.theme == Theme::Material && entry.place.intersects(place)
            };
            match ledger.entries.iter_mut().find(is_its_piece) {
                Some(piece) => piece.value += usual,
                None => {
                    ledger.entries.push(Entry::apart(Family::Material, Theme::Balance, side, usual))
                }
            }
        }
        charge_pins(&mut ledger.entries);
        free_kings(position, &mut ledger.entries);
        ledger
    }
}

/// A king that nothing can attack is a piece like any other, so its shelter and its safety are
/// only a part of where it stands.
fn free_kings(position: &Position, entries: &mut Vec<Entry>) {
    for side in Color::ALL.into_iter().filter(|&side| !is_king_at_risk(position, side)) {
        let is_of_king =
            |entry: &Entry| entry.is_gathered() && entry.place == position.king(side).into();
        let is_cover = |entry: &mut Entry| {
            is_of_king(entry) && matches!(entry.theme, Theme::Shelter | Theme::Safety)
        };
        if entries.iter().any(|entry| is_of_king(entry) && entry.theme == Theme::Placement) {
            let cover: f64 = entries.extract_if(.., is_cover).map(|entry| entry.value).sum();
            let placement = entries
                .iter_mut()
                .find(|entry| is_of_king(entry) && entry.theme == Theme::Placement);
            placement.into_iter().for_each(|entry| entry.value += cover);
        }
    }
}

/// A pin takes a piece's moves, so what it lacks in mobility is the pin's doing.
fn charge_pins(entries: &mut [Entry]) {
    for pin in 0..entries.len() {
        let is_its_loss = |entry: &Entry| {
            (entry.theme, entry.place) == (Theme::Mobility, entries[pin].place)
                && entry.worth() < 0.0
        };
        if entries[pin].theme == Theme::Pin
            && let Some(mobility) = entries.iter().position(is_its_loss)
        {
            entries[pin].value += std::mem::take(&mut entries[mobility].value);
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use crate::board::tests::{game, random_positions};

    #[test]
    fn no_flaw_counts_for_its_owner_and_no_asset_against() {
        let (baseline, mut judged) = (Baseline::new(Weights::built_in()), 0);
        for game in random_positions(6, 40).iter().step_by(5) {
            for entry in baseline.ledger(game.position()).entries {
                let sign = match entry.theme {
                    Theme::Pin | Theme::IsolatedPawn | Theme::DoubledPawn | Theme::BackwardPawn => {
                        -1.0
                    }
                    Theme::BishopPair | Theme::Outpost | Theme::PawnChain | Theme::Castling => 1.0,
                    _ => continue,
                };
                judged += 1;
                assert!(sign * entry.worth() > -1e-6, "{} in {}", entry.name(), game.fen());
            }
        }
        assert!(judged > 1000);
    }

    #[test]
    fn a_term_in_degrees_is_named_for_how_it_departs_from_the_usual() {
        let position = game("2b1k3/1p1b1p2/p1p1p1p1/P1PpP1P1/1P1P1P2/3B4/8/4K3 w - -");
        let ledger = Baseline::new(Weights::built_in()).ledger(position.position());
        let names = |square: Square| -> Vec<String> {
            ledger.entries.iter().filter(|e| e.place == square.into()).map(Entry::name).collect()
        };
        assert!(names(Square::D3).contains(&"good bishop".to_owned()));
        assert!(names(Square::C8).contains(&"bad bishop".to_owned()));
        assert!(names(Square::C8).contains(&"passive bishop".to_owned()));
    }
}
