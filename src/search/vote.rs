//! Voting: how the results of several threads become one answer.

use std::collections::BTreeMap;

use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};

use super::Line;

/// What a ballot counts for before its depth and score are looked at, in centipawns.
const VOTE: i32 = 12;

/// The best line of a helper's latest whole iteration, or a win that it has proved since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ballot {
    /// No two threads of a search have the same number.
    pub thread: usize,
    pub line: Line,
}

/// Nobody waits here, so a helper that has lost its core cannot hold up the answer.
pub struct BallotBox(Sender<Ballot>, Receiver<Ballot>);

impl Default for BallotBox {
    fn default() -> BallotBox {
        let (sender, receiver) = crossbeam_channel::unbounded();
        BallotBox(sender, receiver)
    }
}

impl BallotBox {
    pub fn cast(&self, ballot: Ballot) {
        self.0.send(ballot).expect("the box holds both ends");
    }

    #[cfg(feature = "cluster")]
    pub fn is_empty(&self) -> bool {
        self.1.is_empty()
    }

    /// Takes out the ballots that have come since the last call, oldest first.
    pub fn take(&self) -> impl Iterator<Item = Ballot> {
        self.1.try_iter()
    }
}

/// The latest line of each helper.
#[derive(Default)]
pub(super) struct Poll(BTreeMap<usize, Line>);

impl Poll {
    pub fn update(&mut self, ballots: &BallotBox) {
        self.0.extend(ballots.take().map(|ballot| (ballot.thread, ballot.line)));
    }

    /// The quickest win that a helper has proved, by mate or by the tablebases, if the main thread
    /// has none as quick. A proved loss is left to the vote: a deeper defence is worth a try.
    pub fn quicker_win(&self, own: &Line) -> Option<&Line> {
        let news = self.0.values().filter(|line| line.is_proven_win() && line.score > own.score);
        news.max_by_key(|line| line.score)
    }

    /// A helper's line, if its move has more votes than the main thread's.
    ///
    /// Each of the deepest lines gets two votes, and more by how far its score leads. A line one ply
    /// shallower gets one vote, since its score has not been put to the same test. Others get none.
    pub fn winner(&self, own: &Line) -> Option<&Line> {
        let lines = || self.0.values().chain([own]);
        let deepest = lines().map(|line| line.depth).max()?;
        let lowest = lines().filter(|line| line.depth == deepest).map(|line| line.score).min()?;
        let weight = |line: &Line| match deepest - line.depth {
            0 => 2 * VOTE + (line.score - lowest),
            1 => VOTE,
            _ => 0,
        };
        let votes = |line: &Line| -> i32 {
            lines().filter(|other| other.moves[0] == line.moves[0]).map(weight).sum()
        };
        let rivals = self.0.values().filter(|line| line.depth >= own.depth);
        let best = rivals.max_by_key(|line| (votes(line), line.depth, line.score))?;
        (!own.score.is_win() && votes(best) > votes(own)).then_some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Bound, Depth, Score};
    use super::*;
    use crate::board::Move;

    fn line((mv, depth, score): (u16, Depth, Score)) -> Line {
        let moves = vec![Move::from_bits(mv); score.plies_to_mate().unwrap_or(1)];
        Line { depth, selective_depth: 1, score, bound: Bound::Exact, moves }
    }

    fn poll(helpers: impl IntoIterator<Item = (u16, Depth, Score)>) -> Poll {
        Poll(helpers.into_iter().map(line).enumerate().collect())
    }

    /// The move that is played when the main thread has move 1 at depth 10, with a score of 20.
    fn elected(helpers: &[(u16, Depth, i32)]) -> u16 {
        let poll = poll(helpers.iter().map(|&(mv, depth, cp)| (mv, depth, Score::estimate(cp))));
        poll.winner(&line((1, 10, Score::estimate(20)))).map_or(1, |line| line.moves[0].bits())
    }

    #[test]
    fn depth_decides_and_then_score_unless_they_are_outnumbered() {
        assert_eq!(elected(&[]), 1);
        assert_eq!(elected(&[(2, 10, 20)]), 1);
        assert_eq!(elected(&[(2, 10, 25)]), 2);
        assert_eq!(elected(&[(2, 11, -80)]), 2);
        assert_eq!(elected(&[(2, 10, 25), (1, 10, 20)]), 1);
        assert_eq!(elected(&[(2, 11, 25), (1, 10, 20), (1, 10, 20)]), 1);
    }

    #[test]
    fn shallow_lines_never_win_whatever_they_promise() {
        assert_eq!(elected(&[(2, 3, 900); 30]), 1);
        assert_eq!(elected(&[(2, 9, 900); 30]), 1);
    }

    #[test]
    fn a_proven_win_is_neither_lost_nor_outvoted() {
        let mates = poll([(2, 4, Score::mate_in(7)), (3, 3, Score::mate_in(5))]);
        let news = |own: Score| mates.quicker_win(&line((1, 20, own))).map(|line| line.score);
        assert_eq!(news(Score::estimate(900)), Some(Score::mate_in(5)));
        assert_eq!(news(Score::mate_in(9)), Some(Score::mate_in(5)));
        assert_eq!(news(Score::mate_in(3)), None);
        let crowd = poll([(2, 21, Score::estimate(900)); 30]);
        assert_eq!(crowd.winner(&line((1, 20, Score::mate_in(9)))), None);
        assert_eq!(crowd.winner(&line((1, 20, Score::tablebase_win_in(9)))), None);
        let own = line((1, 20, Score::DRAW));
        assert!(poll([(2, 4, Score::tablebase_win_in(9))]).quicker_win(&own).is_some());
        assert!(poll([(2, 4, Score::mated_in(4))]).quicker_win(&own).is_none());
    }
}
