//! The review of whole games: what `annotate` finds, and the forms in which it tells that.

pub mod authorship;
mod clock;
pub mod habits;
mod judge;
pub mod notes;
mod opening;
pub mod page;
mod praise;
pub mod puzzle;
mod retry;
pub mod summary;
#[cfg(test)]
mod tests;
mod verdict;

use std::time::Duration;

use shakmaty::{ByColor, Color};

use crate::analysis::examiner::Examiner;
use crate::analysis::score::WhiteScore;
use crate::analysis::side_name;
use crate::board::{Ending, Game, Move};
use crate::formats::pgn::PgnGame;
use crate::search::{Line, Score};
pub use judge::judgement;
pub use opening::Phase;
pub use verdict::{Mark, Verdict};

/// The most plies that a line carries back from later in the game.
const LONGEST_LINE: usize = 64;

/// One move of a game.
pub struct Turn {
    /// The game before it.
    pub game: Game,
    pub mv: Move,
    /// It is a move of a known opening.
    pub is_book: bool,
    pub phase: Phase,
    /// What the player had left after it.
    pub clock: Option<Duration>,
    /// There is none if the review was cut short.
    pub verdict: Option<Verdict>,
}

impl Turn {
    pub fn side(&self) -> Color {
        self.game.position().turn()
    }

    pub fn mark(&self) -> Option<&Mark> {
        self.verdict.as_ref()?.mark.as_ref()
    }
}

pub struct Review {
    pub turns: Vec<Turn>,
    /// The clock below which a side is in time trouble, if the game has such a thing.
    time_trouble: ByColor<Option<Duration>>,
    /// Whether the review is about a side. It is about both, unless a person was named.
    pub is_own: ByColor<bool>,
}

/// What all spellings of a name share. `Player, Sam` is `Sam Player`, in any case.
fn name_key(name: &str) -> String {
    let (last, first) = name.split_once(',').unwrap_or((name, ""));
    Vec::from_iter(first.split_whitespace().chain(last.split_whitespace())).join(" ").to_lowercase()
}

/// Whether a person plays a side of a game.
pub fn plays(pgn_game: &PgnGame, side: Color, person: &str) -> bool {
    pgn_game.known(side_name(side)).is_some_and(|name| name_key(name) == name_key(person))
}

impl Review {
    /// The first move is the last to be judged.
    pub fn is_partial(&self) -> bool {
        self.turns.first().is_some_and(|turn| turn.verdict.is_none())
    }

    /// The side of the person that it is about, if that is one.
    pub fn own_side(&self) -> Option<Color> {
        Color::ALL.into_iter().find(|&side| self.is_own[side] && !self.is_own[!side])
    }

    /// Whether a move was made in time trouble, if the game has clocks and such a thing.
    pub fn is_in_time_trouble(&self, turn: &Turn) -> Option<bool> {
        Some(turn.clock? < self.time_trouble[turn.side()]?)
    }

    /// A side's accuracy in percent, if all its moves were judged.
    pub fn accuracy(&self, side: Color) -> Option<f64> {
        let own = self.turns.iter().filter(|turn| turn.side() == side && !self.is_partial());
        let marks: Vec<f64> = own.filter_map(|turn| turn.verdict.as_ref()?.accuracy()).collect();
        (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
    }
}

/// Where the players went on past a repetition or the fifty-move limit, nobody claimed the draw.
/// Then the rule counts for nothing between the captures or pawn moves on either side.
fn waive_unclaimed_draws(games: &mut [Game]) {
    let is_claimable =
        |game: &Game| matches!(game.ending(), Some(Ending::Repetition | Ending::FiftyMoves));
    let mut left = games.len();
    for stretch in games.chunk_by_mut(|_, next| next.position().halfmoves() > 0) {
        left -= stretch.len();
        let played_on = &stretch[..stretch.len() - usize::from(left == 0)];
        if played_on.iter().any(is_claimable) {
            stretch.iter_mut().for_each(Game::waive_draws);
        }
    }
}

impl Review {
    /// Judges each move of a game, and names its opening. It goes backwards, and carries what each
    /// position shows to the one before it, so that the score only falls at a move that could have
    /// been better.
    pub fn of(
        examiner: &mut Examiner,
        pgn_game: &mut PgnGame,
        person: Option<&str>,
        mut on_move: impl FnMut(),
    ) -> Review {
        let mut games = pgn_game.games();
        let book_plies = opening::name(pgn_game, &games);
        waive_unclaimed_draws(&mut games);
        let (clocks, time_trouble) = clock::read(pgn_game);
        let is_set_up = games[0].position().key() != Game::default().position().key();
        let last = games.pop().expect("a game has a position");
        let plies = games.into_iter().zip(&pgn_game.main.plies).zip(clocks);
        let turns = plies.enumerate().map(|(index, ((game, ply), clock))| {
            let is_book = index < book_plies;
            let phase = Phase::of(&game, is_book, is_set_up);
            Turn { game, mv: ply.mv, is_book, phase, clock, verdict: None }
        });
        let mut turns: Vec<Turn> = turns.collect();

        examiner.engine.reset();
        let mut next = examiner.best_of(&last, Vec::new());
        if last.ending().is_some() && !last.position().is_checkmate() {
            next = Line { score: Score::DRAW, moves: Vec::new(), ..next };
        }
        for turn in turns.iter_mut().rev() {
            let (game, is_book) = (&turn.game, turn.is_book);
            let mut verdict = Verdict {
                score: WhiteScore::new(-next.score, turn.side()),
                loss: None,
                mark: None,
            };
            let moves = [turn.mv].into_iter().chain(next.moves).take(LONGEST_LINE).collect();
            let played = Line { score: next.score.backed_up(), moves, ..next };
            next = examiner.judge(game, played, is_book, &mut verdict);
            if !is_book && verdict.mark.is_none() && turn.mv.is_some() && next.moves[0] == turn.mv {
                verdict.mark = examiner.praise(game, &next);
            }
            if examiner.is_stopped() {
                break;
            }
            turn.verdict = Some(verdict);
            on_move();
        }
        let is_own = |side| person.is_none_or(|person| plays(pgn_game, side, person));
        Review { turns, time_trouble, is_own: ByColor::new_with(is_own) }
    }
}
