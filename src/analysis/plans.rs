//! What each side should aim for: what it does in most continuations of the best move, and the
//! trade that the ledger says would suit it. Where they do not agree, nothing is said.

use shakmaty::{CastlingSide, Color, Role, Square};

use super::baseline::Baseline;
use super::comparison::Branch;
use super::examiner::Examiner;
use super::material::material_lead;
use super::men::{Man, men_on, reach};
use super::positional::{Act, Measure, survey};
use super::sample::{Estimate, Sample};
use super::{listed, side_name};
use crate::board::{Game, Position};
use crate::eval::Theme;
use crate::search::Line;

const CONTINUATIONS: usize = 16;
const PLIES: usize = 12;
/// The share of the continuations that must agree.
const MOST: f64 = 0.55;
/// In centipawns: what a better square must gain, what a trade must, and where a game is decided.
const BETTER_SQUARE: f64 = 12.0;
const GOOD_TRADE: f64 = 45.0;
const DECIDED: i32 = 500;
/// A score this far from the ledger comes from a tactic, which plans must wait for.
const TACTICAL: i32 = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Castle(CastlingSide),
    /// A pawn goes to this square, to attack an enemy pawn.
    Break(Square),
    /// The passed pawn on this square goes on.
    Advance(Square),
    Improve(Man, Square),
    TradeQueens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub side: Color,
    pub aim: Aim,
}

/// The commonest of some things, if most continuations have it.
fn agreed<T: Copy + PartialEq>(things: impl Iterator<Item = T>, sample: &Sample) -> Option<T> {
    let things = Vec::from_iter(things);
    let count = |thing: &T| things.iter().filter(|other| *other == thing).count();
    let commonest = things.iter().copied().max_by_key(count)?;
    (count(&commonest) as f64 >= MOST * sample.lines.len() as f64).then_some(commonest)
}

/// The worst piece that has a better square to go to.
fn improvement(sample: &Sample, side: Color) -> Option<Aim> {
    let (first, start) = (&sample.lines[0], sample.lines[0].position(0));
    let post = |man: &Man| Measure::Pieces(man.square.into());
    let mut pieces = Vec::from_iter(men_on(start, start.side(side) & !start.role(Role::Pawn)));
    pieces.sort_by_key(|man| post(man).at(first, 0, side) as i32);
    pieces.into_iter().find_map(|man| {
        let end = |line: &Branch| {
            let is_its =
                |&ply: &usize| line.follow(man.square, ply) != line.follow(man.square, ply + 1);
            let way = Vec::from_iter((0..line.moves.len()).filter(is_its));
            let is_quiet = |&ply: &usize| {
                !line.moves[ply].is_castle() && !line.position(ply).is_noisy(line.moves[ply])
            };
            line.follow(man.square, line.moves.len())
                .filter(|_| (1..=2).contains(&way.len()) && way.iter().all(is_quiet))
        };
        let square = agreed(sample.lines.iter().filter_map(end), sample)?;
        let gain = |line: &Branch| {
            post(&man).at(line, line.moves.len(), side) - post(&man).at(line, 0, side)
        };
        let there = sample.lines.iter().filter(|line| end(line) == Some(square));
        Estimate::of(there.map(gain)).reaches(BETTER_SQUARE).then_some(Aim::Improve(man, square))
    })
}

/// What White would gain if the queens left the board.
fn without_queens(position: &Position, baseline: &Baseline) -> Option<f64> {
    let queens = Color::ALL.map(|side| position.pieces(side, Role::Queen).count());
    let rest = (position.occupied() & !position.role(Role::Queen)).into_iter();
    let men = rest.filter_map(|square| Some((square, position.piece_at(square)?)));
    let traded = Position::assemble(men, position.turn(), position.castling());
    let worth = |position| baseline.ledger(position).sum(|entry| entry.theme != Theme::Threat);
    (queens == [1, 1]).then(|| worth(&traded) - worth(position))
}

/// Whether a side puts its queen where the other can take her.
fn offers_queens(line: &Branch, side: Color) -> bool {
    line.moves.iter().enumerate().any(|(ply, mv)| {
        let after = line.position(ply + 1);
        after.pieces(side, Role::Queen).contains(mv.to())
            && reach(after, mv.to()).intersects(after.pieces(!side, Role::Queen))
    })
}

pub fn plans(sample: &Sample, baseline: &Baseline) -> Vec<Plan> {
    let (mover, mut plans) = (sample.lines[0].mover(), Vec::new());
    for side in [mover, !mover] {
        let plies = Vec::from_iter((usize::from(side != mover)..PLIES).step_by(2));
        let effects = survey(sample, &plies, side);
        let steps = |acts: &[Act]| {
            let seen =
                effects.iter().flatten().filter(|(_, (effect, _))| acts.contains(&effect.act));
            Vec::from_iter(seen.map(|(step, _)| step.mv()))
        };
        let wing = agreed(steps(&[Act::Castles]).iter().map(|mv| mv.castling_side()), sample);
        let lever =
            agreed(steps(&[Act::Breaks, Act::StrikesCenter]).iter().map(|mv| mv.to()), sample);
        let passer = agreed(steps(&[Act::PushesPasser]).iter().map(|mv| mv.from()), sample);
        let aims = [
            wing.map(Aim::Castle),
            lever.map(Aim::Break),
            passer.map(Aim::Advance),
            improvement(sample, side),
        ];
        plans.extend(aims.into_iter().flatten().take(3).map(|aim| Plan { side, aim }));
    }
    let gains: Vec<f64> = sample
        .lines
        .iter()
        .filter_map(|line| without_queens(line.end().position(), baseline))
        .collect();
    let suits = |side: &Color| {
        Estimate::of(gains.iter().map(|gain| side.fold_wb(*gain, -gain))).reaches(GOOD_TRADE)
    };
    let side = Color::ALL.into_iter().find(suits).filter(|&side| {
        let lead = sample.mean(|line| material_lead(line.end().position(), side).into());
        let offered = sample.mean(|line| offers_queens(line, !side).into());
        2 * gains.len() > sample.lines.len() && lead.mean > -0.5 && offered.mean < 0.5
    });
    plans.extend(side.map(|side| Plan { side, aim: Aim::TradeQueens }));
    plans
}

impl Examiner<'_> {
    /// There are none in a decided or tactical position, nor for an effort too small to find them.
    pub fn plans(&mut self, game: &Game, best: &Line) -> Vec<Plan> {
        if best.moves.is_empty()
            || best.score.value().abs() >= DECIDED
            || self.thoroughness() < 1.0
            || self.is_stopped()
        {
            return Vec::new();
        }
        let (mut sample, baseline) =
            (Sample::new(game, &best.moves[..1], PLIES, 1.0), Baseline::of(self.engine));
        let standing =
            game.position().turn().fold_wb(1, -1) * baseline.ledger(game.position()).total();
        if (best.score.value() - standing).abs() >= TACTICAL {
            return Vec::new();
        }
        self.scout.forget();
        while sample.lines.len() < CONTINUATIONS {
            if self.is_stopped() {
                return Vec::new();
            }
            sample.grow(game, &mut self.scout, &baseline);
        }
        plans(&sample, &baseline)
    }
}

impl Aim {
    pub fn kind(self) -> &'static str {
        match self {
            Aim::Castle(_) => "castle",
            Aim::Break(_) => "pawn-break",
            Aim::Advance(_) => "passed-pawn",
            Aim::Improve(..) => "better-square",
            Aim::TradeQueens => "trade",
        }
    }

    /// Where a man starts, if that is known, and where he goes.
    pub fn squares(self) -> Vec<Square> {
        match self {
            Aim::Break(square) | Aim::Advance(square) => vec![square],
            Aim::Improve(man, square) => vec![man.square, square],
            _ => Vec::new(),
        }
    }

    /// What follows `White should`.
    pub fn words(self) -> String {
        match self {
            Aim::Castle(wing) => {
                format!("castle {}", if wing.is_king_side() { "kingside" } else { "queenside" })
            }
            Aim::Break(square) => format!("play for the pawn break {square}"),
            Aim::Advance(square) => format!("push the passed {}-pawn", square.file()),
            Aim::Improve(man, square) => format!("bring {man} to {square}"),
            Aim::TradeQueens => "seek a trade of queens".to_owned(),
        }
    }
}

/// A sentence for each side that has a plan, and one for the trade.
pub fn sentences(plans: &[Plan]) -> String {
    let is_together = |a: &Plan, b: &Plan| a.side == b.side && b.aim != Aim::TradeQueens;
    let sentence = |plans: &[Plan]| match plans[0] {
        Plan { side, aim: Aim::TradeQueens } => {
            format!(
                "A trade of queens would suit {}, so {} should avoid it.",
                side_name(side),
                side_name(!side)
            )
        }
        Plan { side, .. } => {
            let aims: Vec<String> = plans.iter().map(|plan| plan.aim.words()).collect();
            format!("{} should {}.", side_name(side), listed(&aims))
        }
    };
    plans.chunk_by(is_together).map(sentence).collect::<Vec<_>>().join(" ")
}
