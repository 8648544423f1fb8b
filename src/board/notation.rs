//! Positions and moves as text, by way of shakmaty.

use std::num::NonZeroU32;

use shakmaty::fen::Fen;
use shakmaty::san::{San, SanError, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, CastlingSide, Chess, Color, EnPassantMode,
    File, FromSetup, Position as _, PositionError, PositionErrorKinds, Rank, Role, Setup, Square,
};

use super::{Game, Move, Position};
use crate::text::excerpt;

/// The most men that a side may have. With 27 there can be more moves than shakmaty lists.
const MAX_MEN: usize = 24;

/// Why a FEN gives no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenError {
    #[error("cannot read the FEN '{fen}': {cause}")]
    Unreadable { fen: String, cause: String },
    #[error("impossible position: {0}")]
    Impossible(&'static str),
    #[error("a side has more than {MAX_MEN} men, which is all that the engine holds")]
    TooManyMen,
    #[error("the position is one of {0}, which is another variant than chess")]
    Variant(&'static str),
}

/// Why a word gives no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("'{0}' is not a move")]
    Unreadable(String),
    #[error("illegal move {0}")]
    Illegal(String),
    #[error("ambiguous move {0}")]
    Ambiguous(String),
}

fn name_flaw(kinds: PositionErrorKinds) -> &'static str {
    [
        (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
        (PositionErrorKinds::MISSING_KING, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the side not to move is in check"),
    ]
    .into_iter()
    .find_map(|(kind, name)| kinds.contains(kind).then_some(name))
    .unwrap_or("it breaks the rules of chess")
}

/// Validates a setup, dropping stale rights. A check that no move could have given does no harm,
/// and nor do the extra men of a game at odds.
fn validate(setup: Setup) -> Result<Chess, FenError> {
    if Color::ALL.into_iter().any(|side| setup.board.by_color(side).count() > MAX_MEN) {
        return Err(FenError::TooManyMen);
    }
    Chess::from_setup(setup, CastlingMode::Chess960)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| FenError::Impossible(name_flaw(error.kinds())))
}

/// Whether a field of a FEN is three-check's count of checks, such as `3+3` or `+0+0`.
pub fn is_check_count(field: &str) -> bool {
    let counts = field.trim_start_matches('+').split_once('+');
    counts.is_some_and(|(white, black)| [white, black].iter().all(|it| it.parse::<u8>().is_ok()))
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][super::role_index(role)]
}

/// A move without the `12.` or `12...` before it.
pub fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches(['.', ' ']) } else { word }
}

/// Reads algebraic notation, also as people type it: `0-0`, `e2-e4`, `a8Q` or `exd6ep`.
pub fn read_san(word: &str) -> Option<San> {
    let word = word.trim_end_matches(['+', '#']).trim_end_matches("e.p.").trim_end_matches("ep");
    let strict = match word.to_ascii_uppercase().replace('0', "O").as_str() {
        castle @ ("O-O" | "O-O-O") => castle.to_owned(),
        "--" | "ZO" | "OOOO" => return Some(San::Null),
        _ if word.starts_with('-') || word.ends_with('-') => return None,
        upper => match upper.as_bytes() {
            [.., b'1' | b'8', role @ (b'Q' | b'R' | b'B' | b'N')] => {
                format!("{}={}", &word[..word.len() - 1], char::from(*role)).replace('-', "")
            }
            _ => word.replace('-', ""),
        },
    };
    San::from_ascii(strict.as_bytes()).ok()
}

impl Game {
    /// Reads a FEN, X-FEN or Shredder-FEN. Missing or unreadable counters count as `0 1`.
    pub fn from_fen(text: &str) -> Result<Game, FenError> {
        let fields: Vec<&str> =
            text.split([' ', '\t', '\r', '\n', ';']).filter(|field| !field.is_empty()).collect();
        if fields.contains(&"moves") {
            let cause = "moves do not belong in a FEN".to_owned();
            return Err(FenError::Unreadable { fen: excerpt(text.trim()), cause });
        }
        if fields.iter().any(|field| is_check_count(field)) {
            return Err(FenError::Variant("three-check"));
        }
        let is_state =
            |&(index, field): &(usize, &&str)| index == 0 || field.parse::<i64>().is_err();
        let (state, counters) =
            fields.split_at(fields.iter().enumerate().take(4).take_while(is_state).count());
        let fen = Fen::from_ascii(state.join(" ").as_bytes()).map_err(|cause| {
            FenError::Unreadable { fen: excerpt(text.trim()), cause: cause.to_string() }
        })?;
        if fen.as_setup().pockets.is_some() {
            return Err(FenError::Variant("crazyhouse"));
        }
        let mut counters = counters.iter().map_while(|field| field.parse::<i64>().ok());
        let mut counter = || counters.next().unwrap_or(0).clamp(0, 1 << 30) as u32;
        let setup = Setup {
            halfmoves: counter(),
            fullmoves: NonZeroU32::new(counter()).unwrap_or(NonZeroU32::MIN),
            ..fen.into_setup()
        };
        Game::from_setup(setup)
    }

    pub fn from_setup(setup: Setup) -> Result<Game, FenError> {
        Ok(Game::from_chess(&validate(setup)?))
    }

    /// Reads like `from_fen`, for a host that plays standard chess. There `K` and `Q` mean the
    /// rooks in the corners, so a right of a king or rook that stands elsewhere is stale.
    pub fn from_standard_fen(text: &str) -> Result<Game, FenError> {
        let game = Game::from_fen(text)?;
        let rights = text.split_whitespace().nth(2).unwrap_or("");
        if rights.contains(|letter: char| !"KQkq-".contains(letter)) {
            return Ok(game);
        }
        let mut setup = Setup { ep_square: game.skipped, ..game.setup() };
        setup.castling_rights &= game.position().standard_castling();
        Game::from_setup(setup)
    }

    /// Reads a FEN that may or may not be Chess960. It counts as such if all its rights hold there.
    pub fn from_any_fen(text: &str) -> Result<Game, FenError> {
        let game = Game::from_fen(text)?;
        let claimed = text.split_whitespace().nth(2).map_or(0, str::len);
        if game.position().castling().count() == claimed {
            Ok(game)
        } else {
            Game::from_standard_fen(text)
        }
    }

    pub fn from_chess(chess: &Chess) -> Game {
        let pieces = chess.board().iter();
        let mut position =
            Position::assemble(pieces, chess.turn(), chess.castles().castling_rights());
        position.halfmoves = u16::try_from(chess.halfmoves()).unwrap_or(u16::MAX);
        let skipped = chess.ep_square(EnPassantMode::Always);
        if let Some(target) = skipped {
            position.offer_en_passant(target);
        }
        let mut game = Game::new(position, chess.fullmoves().get());
        game.skipped = skipped;
        game
    }

    /// The key of Polyglot books. Unlike ours, it counts en passant even if the capture is illegal.
    pub fn polyglot_key(&self) -> u64 {
        let chess = validate(Setup { ep_square: self.skipped, ..self.setup() });
        chess.map_or(0, |chess| chess.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0)
    }

    pub fn to_chess(&self) -> Chess {
        validate(self.setup()).expect("legal moves keep a position legal")
    }

    fn setup(&self) -> Setup {
        let fullmoves = NonZeroU32::new(self.move_number()).unwrap_or(NonZeroU32::MIN);
        Setup { fullmoves, ..self.position().setup() }
    }

    pub fn fen(&self) -> String {
        Fen::try_from_setup(self.setup()).unwrap_or_else(|lossy| lossy.ignore()).to_string()
    }

    /// Legal moves in numbered SAN, such as `12... Nf6 13. e5`.
    pub fn numbered_line(&self, moves: &[Move]) -> String {
        let mut game = Game::new(self.position().clone(), self.move_number());
        let mut words = Vec::new();
        for &mv in moves {
            if words.is_empty() || game.position().turn() == Color::White {
                words.push(game.move_label());
            }
            words.push(game.position().san(mv));
            game.play(mv);
        }
        words.join(" ")
    }

    /// `12.` before White's move and `12...` before Black's.
    pub fn move_label(&self) -> String {
        format!("{}{}", self.move_number(), self.position().turn().fold_wb(".", "..."))
    }
}

impl Position {
    fn setup(&self) -> Setup {
        let by_role = ByRole::new_with(|role| self.role(role));
        let by_side = ByColor::new_with(|side| self.side(side));
        Setup {
            board: Board::try_from_bitboards(by_role, by_side).expect("the bitboards agree"),
            turn: self.turn,
            castling_rights: self.castling,
            ep_square: self.en_passant,
            halfmoves: u32::from(self.halfmoves),
            ..Setup::empty()
        }
    }

    pub fn to_chess(&self) -> Chess {
        validate(self.setup()).expect("legal moves keep a position legal")
    }

    /// The castling rights that standard chess could have.
    pub fn standard_castling(&self) -> Bitboard {
        let at_home = Color::ALL.into_iter().filter(|&side| self.king(side).file() == File::E);
        at_home.fold(Bitboard::EMPTY, |rights, side| {
            rights | self.castling & self.side(side) & Bitboard::CORNERS
        })
    }

    /// A legal move, or a null move, in standard algebraic notation.
    pub fn san(&self, mv: Move) -> String {
        let chess = self.to_chess();
        match mv.to_shakmaty(&chess) {
            Some(legal) => SanPlus::from_move(chess, legal).to_string(),
            None => San::Null.to_string(),
        }
    }

    /// The legal move between two squares. Castling may name the rook's square or the king's target.
    pub fn find_move(&self, from: Square, to: Square, promotion: Option<Role>) -> Option<Move> {
        let candidates = match promotion {
            Some(role) => [Move::promote(from, to, role); 3],
            None => [Move::new(from, to), Move::castle(from, to), Move::en_passant(from, to)],
        };
        candidates.into_iter().find(|&mv| self.is_playable(mv)).or_else(|| {
            let wing = CastlingSide::from_king_side(to > from);
            let is_king_hop = from == self.king(self.turn) && to == wing.king_to(self.turn);
            self.find_castle(wing).filter(|_| is_king_hop && promotion.is_none())
        })
    }

    fn find_castle(&self, wing: CastlingSide) -> Option<Move> {
        let rooks = (self.castling & self.side(self.turn)).into_iter();
        rooks
            .map(|rook| Move::castle(self.king(self.turn), rook))
            .find(|&mv| mv.castling_side() == wing && self.is_playable(mv))
    }

    /// Reads a move in UCI notation, in either case, or castling as `O-O` or `0-0`.
    pub fn parse_uci(&self, word: &str) -> Result<Move, MoveError> {
        let lower = word.to_ascii_lowercase();
        let found = match lower.trim_end_matches(['+', '#']) {
            "o-o" | "0-0" => self.find_castle(CastlingSide::KingSide),
            "o-o-o" | "0-0-0" => self.find_castle(CastlingSide::QueenSide),
            plain => match UciMove::from_ascii(plain.as_bytes()) {
                Ok(UciMove::Normal { from, to, promotion }) => self.find_move(from, to, promotion),
                Ok(_) => None,
                Err(_) => return Err(MoveError::Unreadable(excerpt(word))),
            },
        };
        found.ok_or_else(|| MoveError::Illegal(excerpt(word)))
    }

    /// Reads a move in SAN or UCI notation, with any `!` and `?` after it.
    pub fn parse_move(&self, word: &str) -> Result<Move, MoveError> {
        let word = word.trim_end_matches(['!', '?']);
        match read_san(word) {
            // In lower case, the bishop's `B1c3` would be any move from b1.
            Some(san @ San::Normal { role: Role::Bishop, .. }) => self.resolve_san(san),
            san => self.parse_uci(word).or_else(|error| self.resolve_san(san.ok_or(error)?)),
        }
    }

    pub fn resolve_san(&self, san: San) -> Result<Move, MoveError> {
        let illegal = || MoveError::Illegal(san.to_string());
        san.to_move(&self.to_chess()).map(Move::from_shakmaty).or_else(|error| match (error, san) {
            (SanError::AmbiguousSan, _) => Err(MoveError::Ambiguous(san.to_string())),
            // `g1f3` also reads as SAN, for a pawn.
            (_, San::Normal { role: Role::Pawn, .. }) => {
                self.parse_uci(&san.to_string()).map_err(|_| illegal())
            }
            _ => Err(illegal()),
        })
    }

    /// The board in letters, White at the bottom.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for rank in Rank::ALL.into_iter().rev() {
            text.extend([rank.char(), ' ']);
            for file in File::ALL {
                let piece = self.piece_at(Square::from_coords(file, rank));
                text.extend([' ', piece.map_or('.', shakmaty::Piece::char)]);
            }
            text.push('\n');
        }
        text + "\n   a b c d e f g h"
    }
}

impl Move {
    /// The move in UCI notation. Castling names the rook's square in Chess960, and wherever the
    /// standard form would be unclear.
    pub fn uci(self, chess960: bool) -> String {
        if !self.is_some() {
            return UciMove::Null.to_string();
        }
        let (from, mut to) = (self.from(), self.to());
        let is_standard = from.file() == File::E && Bitboard::CORNERS.contains(to);
        if self.is_castle() && is_standard && !chess960 {
            to = Square::from_coords(self.castling_side().king_to_file(), from.rank());
        }
        UciMove::Normal { from, to, promotion: self.promotion() }.to_string()
    }
}
