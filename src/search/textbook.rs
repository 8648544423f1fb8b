//! Minimax and alpha-beta as the textbook has them: the oracle for the real search.

/// A two-player game of perfect information. Values are for the first player, who maximises.
pub trait Game: Sized {
    fn is_maximising(&self) -> bool;
    /// The positions after each move; none at a leaf.
    fn children(&self) -> Vec<Self>;
    /// The value of a leaf.
    fn value(&self) -> i32;
}

/// The value of a game, and one more in `nodes` for each position visited.
pub fn minimax(game: &impl Game, nodes: &mut u64) -> i32 {
    *nodes += 1;
    let values = game.children().into_iter().map(|child| minimax(&child, nodes));
    let best = if game.is_maximising() { values.max() } else { values.min() };
    best.unwrap_or_else(|| game.value())
}

/// The same value, without the moves that cannot change it.
pub fn alpha_beta(game: &impl Game, nodes: &mut u64) -> i32 {
    within(game, i32::MIN, i32::MAX, nodes)
}

fn within(game: &impl Game, mut alpha: i32, mut beta: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    let children = game.children();
    if children.is_empty() {
        return game.value();
    }
    for child in children {
        let value = within(&child, alpha, beta, nodes);
        if game.is_maximising() {
            alpha = alpha.max(value)
        } else {
            beta = beta.min(value)
        }
        if alpha >= beta {
            break;
        }
    }
    if game.is_maximising() { alpha } else { beta }
}

mod tests {
    use std::cell::Cell;

    use super::*;

    /// Two plies, with the leaves (2, 7) and (1, x).
    struct TwoPly<'a> {
        path: Vec<usize>,
        x: i32,
        x_was_seen: &'a Cell<bool>,
    }

    impl Game for TwoPly<'_> {
        fn is_maximising(&self) -> bool {
            self.path.is_empty()
        }

        fn children(&self) -> Vec<Self> {
            let branches = if self.path.len() < 2 { 0..2 } else { 0..0 };
            branches
                .map(|branch| TwoPly { path: [&self.path[..], &[branch]].concat(), ..*self })
                .collect()
        }

        fn value(&self) -> i32 {
            self.x_was_seen.set(self.x_was_seen.get() || self.path == [1, 1]);
            [[2, 7], [1, self.x]][self.path[0]][self.path[1]]
        }
    }

    #[test]
    fn alpha_beta_never_looks_at_the_leaf_that_cannot_matter() {
        for x in [-100, 0, 2, 100] {
            let x_was_seen = &Cell::new(false);
            let (tree, mut pruned, mut full) = (TwoPly { path: vec![], x, x_was_seen }, 0, 0);
            assert_eq!(alpha_beta(&tree, &mut pruned), 2);
            assert!(!x_was_seen.get());
            assert_eq!(minimax(&tree, &mut full), 2);
            assert!(x_was_seen.get());
            assert_eq!((pruned, full), (6, 7));
        }
    }

    /// Cells hold 1 for a cross, -1 for a nought and 0 when empty.
    #[derive(Clone, Copy)]
    struct TicTacToe([i32; 9]);

    impl Game for TicTacToe {
        fn is_maximising(&self) -> bool {
            self.0.iter().sum::<i32>() == 0
        }

        fn children(&self) -> Vec<Self> {
            let free = (0..9).filter(|&cell| self.0[cell] == 0 && self.value() == 0);
            let mark = |cell: usize| {
                let mut next = *self;
                next.0[cell] = if self.is_maximising() { 1 } else { -1 };
                next
            };
            free.map(mark).collect()
        }

        fn value(&self) -> i32 {
            let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
            let sums = lines.map(|(start, step)| {
                self.0[start] + self.0[start + step] + self.0[start + 2 * step]
            });
            sums.into_iter().find(|sum| sum.abs() == 3).map_or(0, i32::signum)
        }
    }

    #[test]
    fn tic_tac_toe_is_a_draw() {
        let (mut pruned, mut full) = (0, 0);
        assert_eq!(minimax(&TicTacToe([0; 9]), &mut full), 0);
        assert_eq!(alpha_beta(&TicTacToe([0; 9]), &mut pruned), 0);
        assert_eq!(full, 549_946);
        assert!(pruned < full / 10);
    }
}
