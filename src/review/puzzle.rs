//! Puzzles: the positions in which one move was clearly best, and was missed.

use super::judge::loss;
use super::{Review, Turn};
use crate::analysis::examiner::Examiner;
use crate::board::{Game, Move};
use crate::formats::pgn::{Comment, Note, PgnGame, Variation};
use crate::search::Line;

/// The `Event` of each puzzle, by which a file of them is known.
pub const EVENT: &str = "Plumbline puzzle";
/// Every other move must lose these winning chances.
const CLEAR: f64 = 0.2;
/// A puzzle is searched with so many times the review's effort.
const EFFORT: f64 = 4.0;
const MOST_PLIES: usize = 9;

impl Examiner<'_> {
    /// The best line, if no other move comes near it. At the end of a solution, any mate will do.
    fn clearly_best(&mut self, game: &Game, is_first: bool) -> Option<Line> {
        let mut lines = self.search(game, &self.limits.deepened(EFFORT).lines(2)).lines.into_iter();
        let (best, second) = (lines.next().filter(|line| !line.moves.is_empty())?, lines.next());
        let mates = |line: &Line| line.score.moves_to_mate() == Some(1);
        let is_clear = second.is_none_or(|second| {
            let is_only_mate = best.score.is_win() && !second.score.is_win();
            loss(best.score, second.score) >= CLEAR
                || (mates(&best) && !(is_first && mates(&second)))
                || (is_only_mate && !is_first)
        });
        (is_clear && !self.is_stopped()).then_some(best)
    }

    /// It goes on while the solver has one clear move, and ends with a move of his.
    fn solution(&mut self, turn: &Turn) -> Option<Vec<Move>> {
        let mut line =
            self.clearly_best(&turn.game, true).filter(|line| line.moves[0] != turn.mv)?;
        let mut moves = vec![line.moves[0]];
        while moves.len() < MOST_PLIES
            && let Some(&reply) = line.moves.get(1)
            && let Some(next) = self.clearly_best(&turn.game.after(&moves).after(&[reply]), false)
        {
            moves.extend([reply, next.moves[0]]);
            line = next;
        }
        Some(moves)
    }
}

fn puzzle(source: &PgnGame, turn: &Turn, solution: &[Move]) -> PgnGame {
    let start = Game::new(turn.game.position().clone(), turn.game.move_number());
    let mut main = Variation::of(solution);
    let comment = format!("In the game, {} was played.", start.numbered_line(&[turn.mv]));
    main.plies[solution.len() - 1].notes.push(Note::Comment(Comment::new(&comment)));
    // At the end of a solution any mate will do, so the others are shown too.
    let (lead, last) = (start.after(&solution[..solution.len() - 1]), solution[solution.len() - 1]);
    let mates = |mv: &Move| lead.position().play(*mv).is_checkmate();
    let duals = lead.position().legal_moves().into_iter().filter(|mv| *mv != last && mates(mv));
    main.plies[solution.len() - 1]
        .notes
        .extend(duals.map(|mv| Note::Variation(Variation::of(&[mv]))));
    let (fen, mut pgn_game) = (start.fen(), PgnGame::new(start, main));
    pgn_game.fill_tag("Event", EVENT);
    pgn_game.fill_tag("SetUp", "1");
    pgn_game.fill_tag("FEN", &fen);
    for name in ["Site", "Date", "Round", "White", "Black", "Variant"] {
        source.known(name).inspect(|value| pgn_game.fill_tag(name, value));
    }
    pgn_game.complete_tags();
    pgn_game
}

impl Review {
    pub fn puzzles(&self, examiner: &mut Examiner, source: &PgnGame) -> Vec<PgnGame> {
        let is_missed = |turn: &&Turn| {
            let Some((verdict, better)) =
                turn.verdict.as_ref().zip(turn.mark().and_then(|mark| mark.better.as_ref()))
            else {
                return false;
            };
            let is_large =
                verdict.loss >= Some(0.7 * CLEAR) || better.score.0.plies_to_mate() == Some(1);
            self.is_own[turn.side()] && is_large
        };
        let missed = self.turns.iter().filter(is_missed);
        missed.filter_map(|turn| Some(puzzle(source, turn, &examiner.solution(turn)?))).collect()
    }
}
