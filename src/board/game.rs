//! A position with its past, which repetitions depend on.

use serde::{Deserialize, Serialize};
use shakmaty::{Color, Role, Square};

use super::notation::FenError;
use super::{Move, Position, geometry, keys};

const LONGEST_HISTORY: usize = 101;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct KeyEntry {
    key: u64,
    occupied: u64,
    /// How many of the positions before this one it could repeat.
    reversible: usize,
}

/// The positions of a game or a search line, the current one last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyHistory(Vec<KeyEntry>);

impl KeyHistory {
    fn starting_at(position: &Position) -> KeyHistory {
        let mut key_history = KeyHistory(Vec::new());
        key_history.push_barrier(position);
        key_history
    }

    /// Adds the position after a move.
    #[inline(always)]
    pub fn push(&mut self, position: &Position) {
        let before = self.0.last().map_or(0, |last| last.reversible + 1);
        let reversible = before.min(usize::from(position.halfmoves()));
        self.0.push(KeyEntry { key: position.key(), occupied: position.occupied().0, reversible });
    }

    /// Adds a position that no repetition reaches across, such as the one after a null move.
    pub fn push_barrier(&mut self, position: &Position) {
        let (key, occupied) = (position.key(), position.occupied().0);
        self.0.push(KeyEntry { key, occupied, reversible: 0 });
    }

    /// Keeps only what the fifty-move rule lets a game repeat, so that a copy of one stays small.
    fn forget_oldest(&mut self) {
        self.0.drain(..self.0.len().saturating_sub(LONGEST_HISTORY));
        let newest = self.0.len() - 1;
        self.0[newest].reversible = self.0[newest].reversible.min(newest);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// The current position and those that it could repeat, oldest first.
    #[inline(always)]
    fn window(&self) -> &[KeyEntry] {
        let newest = self.0.len() - 1;
        &self.0[newest - self.0[newest].reversible..]
    }

    /// Whether the current position stands for the third time, or for the second time within
    /// the last `ply` moves. A side that could repeat once inside the search can do so again.
    #[inline(always)]
    pub fn is_repetition(&self, ply: usize) -> bool {
        let window = self.window();
        let newest = window.len() - 1;
        let (mut back, mut seen) = (4, false);
        while back <= newest {
            if window[newest - back].key == window[newest].key {
                if seen || back < ply {
                    return true;
                }
                seen = true;
            }
            back += 2;
        }
        false
    }

    /// Whether the side to move can step back into a position of the last `ply` moves.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let window = self.window();
        let (newest, us) = (window.len() - 1, position.turn());
        let leads_to = |earlier: &KeyEntry| {
            let changed = position.occupied() ^ earlier.occupied;
            if changed.count() != 2 {
                return None;
            }
            let from = (changed & position.side(us)).first()?;
            let to = (changed & earlier.occupied).first()?;
            let role = position.role_at(from).filter(|&role| role != Role::Pawn)?;
            let change = keys::TURN ^ keys::piece(us, role, from) ^ keys::piece(us, role, to);
            let reaches = || geometry::piece_attacks(role, from, position.occupied()).contains(to);
            (position.key() ^ change == earlier.key && reaches()).then_some(())
        };
        let mut back = 3;
        while back <= newest && back < ply {
            if leads_to(&window[newest - back]).is_some() {
                return true;
            }
            back += 2;
        }
        false
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub fn has_repeated(&self) -> bool {
        let mut keys: Vec<u64> = self.window().iter().map(|entry| entry.key).collect();
        keys.sort_unstable();
        keys.windows(2).any(|pair| pair[0] == pair[1])
    }
}

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

/// What is known of the move that led to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastMove {
    Unknown,
    Quiet,
    Capture { square: Square, victim: Role },
}

/// A game in progress. Serialised, it keeps what a search needs: its FEN and its key history.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "(String, KeyHistory)", try_from = "(String, KeyHistory)")]
pub struct Game {
    position: Position,
    key_history: KeyHistory,
    move_number: u32,
    last_move: LastMove,
    /// The square that a pawn has just skipped, whether or not it can be taken there.
    pub(super) skipped: Option<Square>,
}

impl From<Game> for (String, KeyHistory) {
    fn from(game: Game) -> (String, KeyHistory) {
        (game.fen(), game.key_history)
    }
}

impl TryFrom<(String, KeyHistory)> for Game {
    type Error = FenError;

    fn try_from((fen, key_history): (String, KeyHistory)) -> Result<Game, FenError> {
        Ok(Game { key_history, ..Game::from_fen(&fen)? })
    }
}

impl Game {
    pub fn new(position: Position, move_number: u32) -> Game {
        let key_history = KeyHistory::starting_at(&position);
        Game { key_history, position, move_number, last_move: LastMove::Unknown, skipped: None }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn key_history(&self) -> &KeyHistory {
        &self.key_history
    }

    /// The number that the next move has on a score sheet.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    pub fn last_move(&self) -> LastMove {
        self.last_move
    }

    /// Plays a legal move. `Move::NONE` passes, as annotators do, and is not allowed in check.
    pub fn play(&mut self, mv: Move) {
        if self.position.turn() == Color::Black {
            self.move_number = self.move_number.saturating_add(1);
        }
        if !mv.is_some() {
            *self = Game::new(self.position.pass(), self.move_number);
            self.last_move = LastMove::Quiet;
            return;
        }
        let capture = |victim| LastMove::Capture { square: mv.to(), victim };
        self.last_move = self.position.victim(mv).map_or(LastMove::Quiet, capture);
        let is_leap = self.position.mover(mv) == Role::Pawn && mv.from().abs_diff(mv.to()) == 16;
        self.skipped = is_leap.then(|| Square::new(mv.from().to_u32().midpoint(mv.to().to_u32())));
        self.position = self.position.play(mv);
        if self.position.halfmoves() == 0 {
            self.key_history.0.clear();
        }
        self.key_history.push(&self.position);
        self.key_history.forget_oldest();
    }

    /// Forgets the past, so that neither a repetition nor the fifty-move rule is near.
    pub fn waive_draws(&mut self) {
        // Zero would say that a capture or a pawn move has just been made.
        self.position.halfmoves = self.position.halfmoves.min(1);
        self.key_history = KeyHistory::starting_at(&self.position);
    }

    /// The game after some legal moves.
    pub fn after(&self, moves: &[Move]) -> Game {
        let mut game = self.clone();
        moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    /// The game before each of some legal moves, and after the last.
    pub fn along(&self, moves: impl IntoIterator<Item = Move>) -> Vec<Game> {
        let mut games = vec![self.clone()];
        moves.into_iter().for_each(|mv| games.push(games[games.len() - 1].after(&[mv])));
        games
    }

    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if position.legal_moves().is_empty() {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.is_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Ending::FiftyMoves)
        } else {
            self.key_history.is_repetition(0).then_some(Ending::Repetition)
        }
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::from_chess(&shakmaty::Chess::default())
    }
}
