//! The players' clocks, from the `TimeControl` tag and the commands `[%clk]` and `[%emt]`.

use std::time::Duration;

use shakmaty::ByColor;

use crate::formats::pgn::{Note, PgnGame, Ply};

/// A player is in time trouble with less than this part of their first clock.
const TROUBLE: u32 = 10;
/// With this long for each move, a game is one of correspondence.
const DAILY: Duration = Duration::from_secs(12 * 3600);

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// `1:02:03.4`, or the same without hours.
fn parse(text: &str) -> Option<Duration> {
    text.split(':')
        .try_fold(Duration::ZERO, |sum, part| sum.checked_mul(60)?.checked_add(seconds(part)?))
}

/// One period of a time control, such as `40/5400+30`.
#[derive(Clone, Copy)]
struct Period {
    moves: Option<u32>,
    time: Duration,
    increment: Duration,
}

impl Period {
    fn parse(text: &str) -> Option<Period> {
        let (moves, rest) = text.split_once('/').map_or((None, text), |(n, rest)| (Some(n), rest));
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let moves = moves.map(str::parse).transpose().ok()?.filter(|&moves| moves > 0);
        Some(Period { moves, time: seconds(time)?, increment: seconds(increment)? })
    }
}

fn command<'a>(ply: &'a Ply, name: &str) -> Option<&'a str> {
    ply.notes.iter().find_map(|note| match note {
        Note::Comment(comment) => Some(comment.command(name)?.1),
        _ => None,
    })
}

/// The time that each move of a player adds to the clock. The last period repeats.
fn gains(periods: &[Period]) -> impl Iterator<Item = Duration> {
    let period = move |index: usize| periods.get(index).or(periods.last());
    (0..).map_while(move |index| period(index).zip(period(index + 1))).flat_map(|(this, next)| {
        let moves = this.moves.unwrap_or(u32::MAX);
        let refill = move |number| if number == moves { next.time } else { Duration::ZERO };
        (1..=moves).map(move |number| this.increment.saturating_add(refill(number)))
    })
}

/// What the mover had left after each ply, and the clock below which each side is in time trouble.
pub fn read(pgn_game: &PgnGame) -> (Vec<Option<Duration>>, ByColor<Option<Duration>>) {
    let control = pgn_game.tag("TimeControl").unwrap_or("").split(':').map(Period::parse);
    let periods = control.collect::<Option<Vec<_>>>().unwrap_or_default();
    let (start, plies) = (periods.first().map(|first| first.time), &pgn_game.main.plies);
    // Some clocks show hours and minutes while an hour or more is left. Read as minutes and
    // seconds, the first would be a small part of the time that the game starts with.
    let is_short = |text: &str| text.matches(':').count() == 1;
    let first = plies.iter().find_map(|ply| command(ply, "clk")).filter(|text| is_short(text));
    let has_hours =
        first.and_then(parse).zip(start).is_some_and(|(first, start)| first < start / 30);
    let shown = |ply: &Ply| {
        let text = command(ply, "clk")?;
        parse(text)?.checked_mul(if has_hours && is_short(text) { 60 } else { 1 })
    };
    let mut sides = [(); 2].map(|()| (start, gains(&periods)));
    let clocks = Vec::from_iter(plies.iter().enumerate().map(|(index, ply)| {
        let (left, gains) = &mut sides[index % 2];
        let (spent, gain) = (command(ply, "emt").and_then(parse), gains.next().unwrap_or_default());
        *left = shown(ply).or_else(|| (*left)?.saturating_sub(spent?).checked_add(gain));
        *left
    }));
    let is_daily = periods.first().is_some_and(|it| it.time / it.moves.unwrap_or(1) >= DAILY);
    let trouble = ByColor::new_with(|side| {
        let own = clocks.iter().skip(usize::from(side != pgn_game.start.position().turn()));
        Some(*own.step_by(2).flatten().next().filter(|_| !is_daily)? / TROUBLE)
    });
    (clocks, trouble)
}

#[test]
fn clocks_are_read_with_or_without_hours_and_tenths() {
    let seconds = |text| parse(text).map(|time| time.as_secs_f64());
    assert_eq!([" 1:02:03", "0:00:09.5 ", "4:00"].map(seconds), [3723.0, 9.5, 240.0].map(Some));
    assert_eq!(["", "soon", "-5", "inf", "1e400"].map(seconds), [None; 5]);
}
