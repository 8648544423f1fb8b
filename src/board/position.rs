//! The position and the questions that can be asked of it.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::sliders::{bishop_attacks, rook_attacks};
use super::{Move, geometry, keys};

/// A role as an index from 0 (pawn) to 5 (king).
#[inline(always)]
pub fn role_index(role: Role) -> usize {
    role as usize - 1
}

/// The squares that one side attacks. Up to `all`, each set includes the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats {
    pub by_pawn: Bitboard,
    pub by_minor: Bitboard,
    pub by_rook: Bitboard,
    pub all: Bitboard,
    pub twice: Bitboard,
}

/// A legal chess position. Playing a move copies it, so nothing is ever unmade.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) by_role: [Bitboard; 6],
    pub(super) by_side: [Bitboard; 2],
    pub(super) mailbox: [Option<Role>; 64],
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    pub(super) key: u64,
    pub(super) pawn_key: u64,
    pub(super) piece_keys: [u64; 2],
    pub(super) material_key: u64,
    pub(super) checkers: Bitboard,
    /// The pieces of both sides that are pinned to their own king.
    pub(super) pinned: Bitboard,
    /// The pieces of both sides that would uncover a check by leaving their line.
    pub(super) discovery_blockers: Bitboard,
    pub(super) threats: Threats,
    pub(super) kings: [Square; 2],
    pub(super) turn: Color,
    /// Set only when a capture there is legal, so that equal positions have equal keys.
    pub(super) en_passant: Option<Square>,
    pub(super) halfmoves: u16,
}

impl Position {
    /// Builds a position from parts that the caller knows to be legal.
    pub fn assemble(
        pieces: impl IntoIterator<Item = (Square, shakmaty::Piece)>,
        turn: Color,
        castling: Bitboard,
    ) -> Position {
        let mut position = Position {
            by_role: [Bitboard::EMPTY; 6],
            by_side: [Bitboard::EMPTY; 2],
            mailbox: [None; 64],
            castling,
            key: keys::castling(castling) ^ turn.fold_wb(0, keys::TURN),
            pawn_key: 0,
            piece_keys: [0; 2],
            material_key: 0,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            discovery_blockers: Bitboard::EMPTY,
            threats: Threats::default(),
            kings: [Square::A1; 2],
            turn,
            en_passant: None,
            halfmoves: 0,
        };
        for (square, piece) in pieces {
            position.put(piece.color, piece.role, square);
        }
        position.survey();
        position
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role_index(role)]
    }

    #[inline(always)]
    pub fn side(&self, side: Color) -> Bitboard {
        self.by_side[side as usize]
    }

    #[inline(always)]
    pub fn pieces(&self, side: Color, role: Role) -> Bitboard {
        self.side(side) & self.role(role)
    }

    /// The knights, bishops, rooks and queens of a side.
    #[inline(always)]
    pub fn non_pawns(&self, side: Color) -> Bitboard {
        self.side(side) & !self.role(Role::Pawn) & !self.role(Role::King)
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    /// The bishops and queens of both sides.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    /// The rooks and queens of both sides.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    #[inline(always)]
    pub fn king(&self, side: Color) -> Square {
        self.kings[side as usize]
    }

    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.mailbox[square.to_usize()]
    }

    pub fn piece_at(&self, square: Square) -> Option<shakmaty::Piece> {
        let side = Color::from_white(self.side(Color::White).contains(square));
        self.role_at(square).map(|role| role.of(side))
    }

    /// The rooks that may still castle.
    pub fn castling(&self) -> Bitboard {
        self.castling
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    /// A key of the pawns alone.
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A key of the pawns and the kings.
    pub fn pawn_king_key(&self) -> u64 {
        let king = |side: Color| keys::piece(side, Role::King, self.king(side));
        self.pawn_key ^ king(Color::White) ^ king(Color::Black)
    }

    /// A number that only positions with the same material share, bishops counting by their colour.
    /// It is never zero.
    #[inline(always)]
    pub fn material_key(&self) -> u64 {
        self.material_key
    }

    /// The squares on which another position has something else.
    #[inline(always)]
    pub fn differences(&self, other: &Position) -> Bitboard {
        let roles = self.by_role.iter().zip(&other.by_role);
        roles.fold(self.by_side[0] ^ other.by_side[0], |squares, (&a, &b)| squares | a ^ b)
    }

    /// Takes over where the men of another position stand, and nothing else of it.
    #[inline(always)]
    pub fn copy_men_from(&mut self, other: &Position) {
        (self.by_role, self.by_side, self.mailbox) = (other.by_role, other.by_side, other.mailbox);
    }

    /// A key of one side's king and pieces.
    pub fn piece_key(&self, side: Color) -> u64 {
        self.piece_keys[side as usize]
    }

    /// Plies since the last capture or pawn move.
    pub fn halfmoves(&self) -> u16 {
        self.halfmoves
    }

    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces of both sides that are pinned to their own king.
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The pieces of both sides that would uncover a check by leaving their line.
    pub fn discovery_blockers(&self) -> Bitboard {
        self.discovery_blockers
    }

    /// What the side not to move attacks. Its sliders see through the king, which may therefore go
    /// to any other square.
    pub fn threats(&self) -> &Threats {
        &self.threats
    }

    /// The pieces of the side to move that a cheaper man attacks.
    #[inline(always)]
    pub fn threatened_by_lesser(&self) -> Bitboard {
        let threatened = self.threats.by_pawn
            | self.threats.by_minor & self.role(Role::Rook)
            | self.threats.by_rook & self.role(Role::Queen);
        threatened & self.non_pawns(self.turn)
    }

    /// What a side attacks, with sliders blocked by `occupied`.
    #[inline(always)]
    pub fn attacks_of(&self, side: Color, occupied: Bitboard) -> Threats {
        let pushed = geometry::forward(side, self.pieces(side, Role::Pawn));
        let (west, east) = (geometry::west(pushed), geometry::east(pushed));
        let (mut all, mut twice) = (west | east, west & east);
        let by_pawn = all;
        let mut add = |role: Role| {
            for from in self.pieces(side, role) {
                let squares = geometry::piece_attacks(role, from, occupied);
                (all, twice) = (all | squares, twice | all & squares);
            }
            all
        };
        add(Role::Knight);
        let (by_minor, by_rook) = (add(Role::Bishop), add(Role::Rook));
        add(Role::Queen);
        let king = attacks::king_attacks(self.king(side));
        Threats { by_pawn, by_minor, by_rook, all: all | king, twice: twice | all & king }
    }

    /// The role of the piece that makes a pseudo-legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    /// The role of the piece that a pseudo-legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is_en_passant() {
            Some(Role::Pawn)
        } else if mv.is_castle() {
            None
        } else {
            self.role_at(mv.to())
        }
    }

    /// Whether a move captures or makes a queen. All other moves are quiet.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.side(!self.turn).contains(mv.to())
            || mv.is_en_passant()
            || mv.promotion() == Some(Role::Queen)
    }

    /// The pieces of both sides that attack a square, with sliders blocked by `occupied`.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let pawns =
            |side: Color| attacks::pawn_attacks(!side, square) & self.pieces(side, Role::Pawn);
        pawns(Color::White)
            | pawns(Color::Black)
            | attacks::knight_attacks(square) & self.role(Role::Knight)
            | attacks::king_attacks(square) & self.role(Role::King)
            | bishop_attacks(square, occupied) & self.diagonal_sliders()
            | rook_attacks(square, occupied) & self.straight_sliders()
    }

    /// The squares from which a piece of the side to move would attack the enemy king.
    #[inline(always)]
    pub fn checking_squares(&self, role: Role) -> Bitboard {
        let king = self.king(!self.turn);
        match role {
            Role::Pawn => attacks::pawn_attacks(!self.turn, king),
            Role::King => Bitboard::EMPTY,
            _ => geometry::piece_attacks(role, king, self.occupied()),
        }
    }

    /// Whether the piece that moves gives check. Promotions and discovered checks are not seen.
    #[inline(always)]
    pub fn checks_directly(&self, mv: Move) -> bool {
        self.checking_squares(self.mover(mv)).contains(mv.to())
    }

    /// Whether the piece that moves gives check or uncovers one. What a pawn promotes to, and the
    /// second man of castling and en passant, are not seen.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        self.checks_directly(mv)
            || self.discovery_blockers.contains(mv.from())
                && !attacks::aligned(mv.from(), mv.to(), self.king(!self.turn))
    }

    /// Whether no series of legal moves can end in mate, judged by material alone.
    #[inline(always)]
    pub fn is_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let minors = self.role(Role::Knight) | self.role(Role::Bishop);
        let bishops_on = |shade: Bitboard| minors == self.role(Role::Bishop) & shade;
        !minors.more_than_one()
            || bishops_on(Bitboard::LIGHT_SQUARES)
            || bishops_on(Bitboard::DARK_SQUARES)
    }

    /// Whether the fifty-move rule has drawn the game. A mate on the last move outranks it.
    #[inline(always)]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmoves >= 100 && !self.is_checkmate()
    }

    /// The king cannot step anywhere, and the enemy bears on a square beside it.
    #[inline(always)]
    pub fn is_cornered(&self) -> bool {
        let ring = attacks::king_attacks(self.king(self.turn));
        self.king_flights().is_empty() && ring.intersects(self.threats.all)
    }

    /// The squares that the king of the side to move may step to.
    #[inline(always)]
    fn king_flights(&self) -> Bitboard {
        attacks::king_attacks(self.king(self.turn)) & !self.side(self.turn) & !self.threats.all
    }

    /// A step of the king or of a pawn nearly always rules it out, so every node can ask.
    #[inline(always)]
    pub fn is_stalemate(&self) -> bool {
        let free_pawns = self.pieces(self.turn, Role::Pawn) & !self.pinned;
        let pushes = geometry::forward(self.turn, free_pawns) & !self.occupied();
        (self.king_flights() | pushes | self.checkers).is_empty() && self.legal_moves().is_empty()
    }

    #[inline(always)]
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.king_flights().is_empty() && self.legal_moves().is_empty()
    }

    /// In check, with a single way out.
    #[inline(always)]
    pub fn has_one_evasion(&self) -> bool {
        self.in_check() && !self.king_flights().more_than_one() && self.legal_moves().len() == 1
    }
}
