//! An ending turned the way that the books draw it.

use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::{Position, role_index};

/// The men of one side.
#[derive(Clone, Copy)]
pub struct Army {
    by_role: [Bitboard; 5],
    pub king: Square,
}

impl Army {
    pub fn pawns(&self) -> Bitboard {
        self.all(Role::Pawn)
    }

    pub fn all(&self, role: Role) -> Bitboard {
        self.by_role[role_index(role)]
    }

    /// The square of a man that the rule's material guarantees.
    pub fn the(&self, role: Role) -> Square {
        self.all(role).first().unwrap_or(self.king)
    }

    /// Whether the men beside the king are these, such as `RP`. `P*` stands for any number of
    /// pawns, and `P+` for at least one.
    pub fn is(&self, pattern: &str) -> bool {
        Role::ALL[..5].iter().all(|&role| {
            let count = self.all(role).count();
            match pattern.split_once(role.upper_char()) {
                Some((_, rest)) if rest.starts_with('*') => true,
                Some((_, rest)) if rest.starts_with('+') => count > 0,
                _ => count == pattern.matches(role.upper_char()).count(),
            }
        })
    }
}

/// The side that plays for the win is White. The first of its pawns, or else of Black's, is on
/// the queenside.
pub struct View<'a> {
    pub position: &'a Position,
    pub white: Army,
    pub black: Army,
    pub turn: Color,
}

impl View<'_> {
    pub fn of(position: &Position, strong: Color) -> View<'_> {
        let upright = |squares: Bitboard| strong.fold_wb(squares, squares.flip_vertical());
        let first_pawn = |side: Color| upright(position.pieces(side, Role::Pawn)).first();
        let pawn = first_pawn(strong).or(first_pawn(!strong));
        let mirrors = pawn.is_some_and(|pawn| Bitboard::EAST.contains(pawn));
        let turned =
            |squares| if mirrors { upright(squares).flip_horizontal() } else { upright(squares) };
        let army = |side: Color| Army {
            by_role: std::array::from_fn(|role| turned(position.pieces(side, Role::ALL[role]))),
            king: turned(position.king(side).into()).first().unwrap_or(Square::A1),
        };
        let turn = Color::from_white(position.turn() == strong);
        View { position, white: army(strong), black: army(!strong), turn }
    }

    /// How many steps White's king is from a square, less one if it is White's move.
    pub fn white_steps_to(&self, square: Square) -> u32 {
        self.white.king.distance(square).saturating_sub(self.turn.is_white().into())
    }

    /// How many steps Black's king is from a square, less one if it is Black's move.
    pub fn black_steps_to(&self, square: Square) -> u32 {
        self.black.king.distance(square).saturating_sub(self.turn.is_black().into())
    }
}
