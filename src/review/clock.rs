//! The players' clocks, from `[%clk]` comments.

use std::time::Duration;

use shakmaty::Color;

use super::Review;
use crate::formats::pgn::Ply;

/// A player is in time trouble with less than this part of his first clock.
const TROUBLE: u32 = 10;

/// `1:02:03.4`, or the same without hours.
fn parse(text: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    Duration::try_from_secs_f64(text.split(':').try_fold(0.0, add)?).ok()
}

pub fn left_after(ply: &Ply) -> Option<Duration> {
    ply.comments().find_map(|comment| parse(comment.split_once("[%clk")?.1.split_once(']')?.0))
}

impl Review {
    /// The clock below which a side is in time trouble.
    pub(super) fn time_trouble(&self, side: Color) -> Option<Duration> {
        let mut own = self.turns.iter().filter(|turn| turn.side() == side);
        Some(own.find_map(|turn| turn.clock)? / TROUBLE)
    }
}

#[test]
fn clocks_are_read_with_or_without_hours_and_tenths() {
    let seconds = |text| parse(text).map(|time| time.as_secs_f64());
    assert_eq!([" 1:02:03", "0:00:09.5 ", "4:00"].map(seconds), [3723.0, 9.5, 240.0].map(Some));
    assert_eq!(["", "soon", "-5", "inf", "1e400"].map(seconds), [None; 5]);
}
