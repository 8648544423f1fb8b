//! The chances of a win, a draw and a loss that a score stands for in our own games.

use shakmaty::Role;

use crate::board::Position;
use crate::search::Score;

/// The chance of a win is a logistic curve in the score. Its two numbers, in centipawns, each run
/// in a straight line from an empty board to a full one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    /// The score that wins half of its games.
    pub even_odds: [f64; 2],
    /// The gain in score that multiplies the odds of a win by e.
    pub width: [f64; 2],
}

/// As printed by `plumbline fit-wdl` for 100 games at 10+0.1, from unbalanced openings.
pub const FITTED: Model = Model { even_odds: [184.0, 78.0], width: [16.0, 43.0] };

/// The material of the starting position, on the scale of 1, 3, 3, 5 and 9.
pub const FULL_MATERIAL: usize = 78;

pub fn material(position: &Position) -> usize {
    let points =
        |role: Role| position.role(role).count() * crate::board::see_value(Some(role)) as usize;
    (Role::ALL.into_iter().map(points).sum::<usize>() / 100).min(FULL_MATERIAL)
}

impl Model {
    /// The chances of a win, a draw and a loss.
    pub fn chances(&self, centipawns: f64, material: usize) -> [f64; 3] {
        let at = |[empty, full]: [f64; 2]| {
            empty + (full - empty) * material as f64 / FULL_MATERIAL as f64
        };
        let wins = |score: f64| 1.0 / (1.0 + ((at(self.even_odds) - score) / at(self.width)).exp());
        let (win, loss) = (wins(centipawns), wins(-centipawns));
        [win, 1.0 - win - loss, loss]
    }
}

/// Wins, draws and losses in a thousand games, for the side to move.
pub fn permille(score: Score, position: &Position) -> [u32; 3] {
    let [win, _, loss] = FITTED.chances(score.value().into(), material(position));
    let [win, loss] = [win, loss].map(|chance| (chance * 1000.0).round() as u32);
    [win, 1000 - win - loss, loss]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Game;

    #[test]
    fn the_starting_position_is_mostly_drawn() {
        let [win, draw, loss] = permille(Score::estimate(25), Game::default().position());
        assert!(draw > 600 && win > loss, "{win} {draw} {loss}");
    }

    #[test]
    fn chances_add_up_and_rise_with_the_score() {
        let game = Game::default();
        let all: Vec<[u32; 3]> =
            (-3000..3000).map(|cp| permille(Score::estimate(cp), game.position())).collect();
        assert!(all.iter().all(|shares| shares.iter().sum::<u32>() == 1000));
        assert!(all.is_sorted_by_key(|shares| shares[0]));
        assert_eq!(permille(Score::mate_in(3), game.position()), [1000, 0, 0]);
        assert_eq!(permille(Score::mated_in(2), game.position()), [0, 0, 1000]);
    }
}
