//! How much of the clock one move may use.

use std::time::Duration;

use shakmaty::ByColor;

use crate::board::Game;
use crate::search::params;

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Option<Duration>,
    pub increment: Duration,
}

/// All that a host has said of the time.
#[derive(Default)]
pub struct TimeControl {
    pub move_time: Option<Duration>,
    pub clocks: ByColor<Clock>,
    pub moves_to_go: Option<u32>,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// No iteration starts after about this long.
    pub soft: Option<Duration>,
    pub hard: Duration,
}

impl Budget {
    /// The time spent pondering counts towards the soft limit, but the host's clock starts only now.
    pub fn after_pondering(self, pondered: Duration) -> Budget {
        let spare = self.soft.filter(|&soft| pondered > soft).unwrap_or(self.hard);
        Budget { hard: pondered.saturating_add(spare.min(self.hard)), ..self }
    }
}

/// The default of `Move Overhead`. It covers the timer tick of Windows, and a busy machine.
pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(20);
/// The clock is not run down below this many overheads, so that one slow reply does not flag.
const FLOOR_IN_OVERHEADS: u32 = 5;
/// The most that a move takes when the host has not told its clock.
const QUICK: Duration = Duration::from_millis(50);
/// The overhead is set aside for at most this many moves.
const MOST_MOVES_RESERVED: u32 = 100;

/// Over how many moves the clock is spread when no control comes sooner. The longer a game has
/// lasted, the fewer of its deciding moves are left.
fn horizon(move_number: u32, increment: Duration) -> u32 {
    let fallen = (move_number.min(1000) as i32) / params::time_horizon_fall();
    let extra = if increment.is_zero() { params::time_horizon_sudden_death() } else { 0 };
    ((params::time_horizon() - fallen).max(params::time_horizon_least()) + extra) as u32
}

/// What is taken off a fixed time, since some hosts allow no margin even there. Up to the default,
/// the overhead is only a precaution and may cost little. Beyond it, it is lag that the user knows of.
fn margin(time: Duration, overhead: Duration) -> Duration {
    let precaution = overhead.min(DEFAULT_OVERHEAD).min((time / 10).max(DEFAULT_OVERHEAD / 4));
    (precaution + overhead.saturating_sub(DEFAULT_OVERHEAD)).min(time / 2)
}

impl TimeControl {
    pub fn budget(&self, game: &Game, overhead: Duration) -> Option<Budget> {
        let side = game.position().turn();
        let share_of =
            |Clock { left, increment }| Some(self.share(game, left?, increment, overhead));
        let share = share_of(self.clocks[side]);
        // A host that sends only the other side's clock still expects a move, and ours may be low.
        let quick =
            || Some(share_of(self.clocks[!side])?.hard.min(QUICK)).filter(|_| share.is_none());
        let fixed = self.move_time.map(|time| time - margin(time, overhead)).or_else(quick);
        match (share, fixed) {
            (Some(share), Some(fixed)) => Some(Budget { hard: share.hard.min(fixed), ..share }),
            (share, fixed) => share.or(fixed.map(|hard| Budget { soft: None, hard })),
        }
    }

    fn share(
        &self,
        game: &Game,
        left: Duration,
        increment: Duration,
        overhead: Duration,
    ) -> Budget {
        let horizon = horizon(game.move_number(), increment);
        let moves = self.moves_to_go.map_or(horizon, |moves| moves.saturating_add(1).min(horizon));
        let usable = left.saturating_sub(overhead);
        // Later moves bring their increment and pay their overhead. An increment that covers the
        // overhead cannot be outrun by it, so then half as much is set aside.
        let near = overhead * moves / if increment < overhead { 1 } else { 2 };
        // With little or no increment, the moves past the horizon must be paid for too.
        // If no control ends it sooner, a game may last as long again as it has.
        let lasting = self.moves_to_go.unwrap_or(game.move_number()).min(MOST_MOVES_RESERVED);
        let far = overhead.saturating_sub(increment * 2) * lasting.saturating_sub(moves);
        // A clock that is down to its reserve still gives a little for thought.
        let pool = (usable + increment * (moves - 1)).saturating_sub(near + far).max(usable / 16);
        // The increment arrives only after the move, so the hard limit never counts on it.
        let spare = left.saturating_sub(overhead * FLOOR_IN_OVERHEADS).max(usable / 24);
        let most = spare * params::time_most() as u32 / 100;
        let soft = (pool / moves).min(if self.moves_to_go == Some(1) { most } else { spare / 2 });
        Budget { soft: Some(soft), hard: (soft * params::time_hard_per_soft() as u32).min(most) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn fixed(time: Duration) -> TimeControl {
        TimeControl { move_time: Some(time), ..TimeControl::default() }
    }

    /// Late in a game, when the shares are largest.
    fn budget(left: Duration, increment: u64, moves_to_go: Option<u32>) -> Budget {
        budget_at(200, left, increment, moves_to_go)
    }

    fn budget_at(number: u32, left: Duration, increment: u64, moves_to_go: Option<u32>) -> Budget {
        let mut control = TimeControl { moves_to_go, ..TimeControl::default() };
        control.clocks.white =
            Clock { left: Some(left), increment: Duration::from_millis(increment) };
        control.budget(&Game::new(Game::default().position().clone(), number), OVERHEAD).unwrap()
    }

    #[test]
    fn a_later_move_gets_a_larger_share_of_the_clock() {
        let shares =
            [1, 30, 60].map(|number| budget_at(number, Duration::from_secs(60), 600, None).soft);
        assert!(shares.is_sorted_by(|earlier, later| earlier < later));
    }

    #[test]
    fn no_move_may_use_time_that_is_not_on_the_clock() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let digits = rng.u32(0..8);
            let left = Duration::from_millis(rng.u64(0..10_u64.pow(digits)));
            let budget = budget(left, rng.u64(0..10_000), rng.bool().then(|| rng.u32(1..400)));
            assert!(budget.hard <= left.saturating_sub(OVERHEAD));
            assert!(budget.soft.unwrap() <= budget.hard);
        }
    }

    #[test]
    fn a_long_game_of_sudden_death_leaves_time_on_the_clock() {
        let mut left = Duration::from_secs(2);
        for _ in 0..200 {
            left -= budget(left, 0, None).soft.unwrap() + Duration::from_micros(300);
        }
        assert!(left > OVERHEAD);
    }

    #[test]
    fn a_game_that_loses_the_whole_overhead_on_every_move_never_flags() {
        for increment in [10, 11, 20, 1000] {
            let mut left = Duration::from_secs(2);
            for _ in 0..500 {
                let spent = budget(left, increment, None).hard + OVERHEAD;
                left = left.checked_sub(spent).unwrap() + Duration::from_millis(increment);
            }
            assert!(left >= OVERHEAD);
        }
    }

    /// The move on which the flag falls, if each takes its soft limit and loses `lag` outside.
    fn flag_falls(start: u64, increment: u64, control: Option<u32>, lag: Duration) -> Option<u32> {
        let mut left = Duration::from_millis(start);
        (1..=control.unwrap_or(1000)).find(|&number| {
            let moves_to_go = control.map(|moves| moves + 1 - number);
            let spent = budget_at(number, left, increment, moves_to_go).soft.unwrap() + lag;
            let is_over = spent > left;
            left = left.saturating_sub(spent) + Duration::from_millis(increment);
            is_over
        })
    }

    #[test]
    fn a_clock_with_little_or_no_increment_outlasts_a_long_game_with_lag() {
        // The clocks are 100, 600 and 3,000 times the overhead.
        for (start, lag) in [(1000, OVERHEAD / 3), (6000, OVERHEAD / 2), (30_000, OVERHEAD)] {
            let fall = flag_falls(start, 0, None, lag).unwrap();
            assert!(fall > 165, "{start} ms last until move {fall}");
        }
        assert!(flag_falls(6000, 1, None, OVERHEAD / 2).unwrap() > 165);
        assert_eq!(flag_falls(1200, 0, Some(100), OVERHEAD), None);
    }

    #[test]
    fn a_repeating_control_is_mostly_used_and_never_overstepped() {
        let mut left = Duration::from_secs(10);
        for moves_to_go in (1..=40).rev() {
            let spent = budget(left, 0, Some(moves_to_go)).soft.unwrap() + OVERHEAD;
            left = left.checked_sub(spent).unwrap();
        }
        assert!(left < Duration::from_millis(500));
    }

    #[test]
    fn a_fixed_time_caps_the_clock() {
        let mut control = fixed(Duration::from_millis(50));
        control.clocks.white.left = Some(Duration::from_secs(9000));
        assert_eq!(
            control.budget(&Game::default(), OVERHEAD).unwrap().hard,
            Duration::from_millis(45)
        );
    }

    #[test]
    fn a_fixed_time_loses_little_to_the_default_overhead_and_all_that_is_added_to_it() {
        for (time, overhead, left) in [
            (100, 20, 90),
            (1000, 20, 980),
            (20, 20, 15),
            (4, 20, 2),
            (100, 0, 100),
            (1000, 100, 900),
            (100, 100, 50),
        ] {
            let [time, overhead, left] = [time, overhead, left].map(Duration::from_millis);
            assert_eq!(fixed(time).budget(&Game::default(), overhead).unwrap().hard, left);
        }
    }

    #[test]
    fn the_other_sides_clock_alone_gets_a_quick_move() {
        let mut control = TimeControl::default();
        control.clocks.black.left = Some(Duration::from_secs(600));
        assert_eq!(control.budget(&Game::default(), OVERHEAD).unwrap().hard, QUICK);
    }

    #[test]
    fn lag_that_eats_most_of_the_increment_leaves_a_few_overheads_on_the_clock() {
        for (increment, lag) in [(10, 7), (12, 9), (50, 9)] {
            let mut left = Duration::from_millis(500);
            for _ in 0..300 {
                left -= budget(left, increment, None).hard + Duration::from_millis(lag);
                assert!(left >= 3 * OVERHEAD, "{left:?} with {increment} ms a move");
                left += Duration::from_millis(increment);
            }
        }
    }
}
