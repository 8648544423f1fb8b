//! The training plan: the habits that cost one person most, with the evidence.

use serde::Serialize;
use shakmaty::{ByColor, Color};

use super::{Review, Turn, name_key};
use crate::analysis::finding::{Finding, Part, Point};
use crate::analysis::motifs::Kind;
use crate::analysis::score::winning_chances;
use crate::analysis::side_name;
use crate::formats::pgn::PgnGame;

const MOST_HABITS: usize = 3;
/// One mistake is no habit.
const FEWEST_MISTAKES: usize = 2;
/// With fewer games a habit is only a hint, and a trend needs twice as many.
const ENOUGH_GAMES: usize = 5;
/// With these winning chances for either side, a game is decided.
const DECIDED: f64 = 0.9;

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    LooseMen,
    Threats,
    Chances,
    Clock,
    King,
    Pieces,
    Pawns,
    Trades,
    Endings,
}

/// Each habit with its advice, and what its mistakes are called.
const HABITS: [(Habit, &str, &str); 9] = [
    (Habit::LooseMen, "Before you move, check what can be taken", "left a man to be taken"),
    (Habit::Threats, "Look for your opponent's checks and threats", "allowed a tactic"),
    (Habit::Chances, "Look at your own checks and captures first", "missed a tactic"),
    (Habit::Clock, "Keep more time in hand", "went wrong in time trouble"),
    (Habit::King, "Mind the safety of both kings", "misjudged a king's safety"),
    (Habit::Pieces, "Make every move improve a piece", "gave away activity or time"),
    (Habit::Pawns, "Think twice about pawns and the center", "misplayed the pawns"),
    (Habit::Trades, "Ask whom a trade or a sacrifice helps", "misjudged a trade or a sacrifice"),
    (Habit::Endings, "Learn which endings are drawn", "misjudged a draw"),
];

impl Habit {
    fn of(finding: &Finding) -> Option<Habit> {
        let is_loose = finding.line.moves.len() == 1
            && finding.motif.as_ref().is_none_or(|motif| motif.kind() == Kind::HangingPiece);
        Some(match (finding.kind(), finding.part, &finding.point) {
            ("unclear", ..) => return None,
            ("king-safety", ..) => Habit::King,
            ("piece-activity" | "initiative", ..) => Habit::Pieces,
            ("pawn-structure" | "passed-pawn" | "center", ..) => Habit::Pawns,
            ("trade" | "greed" | "sacrifice", ..) => Habit::Trades,
            ("draw" | "endgame" | "zugzwang", ..) => Habit::Endings,
            (_, Part::Missed, _) => Habit::Chances,
            (_, _, Point::Material(_)) if is_loose => Habit::LooseMen,
            _ => Habit::Threats,
        })
    }
}

struct Mistake {
    habit: Habit,
    ply: usize,
    /// The share of the point that it gave away.
    loss: f64,
}

/// What one side did in one game.
struct Record {
    name: Option<String>,
    /// Only those made while the game was open.
    mistakes: Vec<Mistake>,
    /// Whether it won, if it reached a won position in a game that has a result.
    converted: Option<bool>,
}

impl Record {
    fn new(side: Color, pgn_game: &PgnGame, review: &Review) -> Record {
        let chances =
            |turn: &Turn| Some(winning_chances(turn.verdict.as_ref()?.score.for_side(side)));
        let mistake = |(turn, ply): (&Turn, usize)| {
            let mark = turn.mark().filter(|mark| mark.better.is_some() && turn.side() == side)?;
            let (after, loss) = (chances(turn)?, turn.verdict.as_ref()?.loss?);
            let is_hurried = review.is_in_time_trouble(turn) == Some(true);
            let habit = if is_hurried { Habit::Clock } else { Habit::of(&mark.findings[0])? };
            (after < DECIDED && after + loss > 1.0 - DECIDED).then_some(Mistake {
                habit,
                ply,
                loss,
            })
        };
        // A chance that is gone with the next move is a missed tactic, and no won position.
        let is_won = |turn: &Turn| turn.side() == side && chances(turn) >= Some(DECIDED);
        let was_won = review.turns.iter().any(is_won) && pgn_game.result != "*";
        Record {
            name: pgn_game.known(side_name(side)).map(str::to_owned),
            mistakes: review.turns.iter().zip(1..).filter_map(mistake).collect(),
            converted: was_won.then(|| pgn_game.result == side.fold_wb("1-0", "0-1")),
        }
    }

    fn of_habit(&self, habit: Habit) -> impl Iterator<Item = &Mistake> {
        self.mistakes.iter().filter(move |mistake| mistake.habit == habit)
    }
}

struct GameRecord {
    number: usize,
    date: Option<String>,
    sides: ByColor<Record>,
}

/// A game as one of its players saw it: its number, their record and their opponent's.
type Played<'a> = (usize, &'a Record, &'a Record);

#[derive(Serialize)]
pub struct Advice {
    pub title: &'static str,
    pub evidence: String,
    /// Its mistakes, the costliest first, each as a game's number and a ply.
    pub places: Vec<(usize, usize)>,
}

#[derive(Serialize)]
pub struct TrainingPlan {
    pub title: String,
    pub habits: Vec<Advice>,
    pub remarks: Vec<String>,
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn cost(records: &[&Record], habit: Habit) -> (usize, f64) {
    let mistakes = records.iter().flat_map(|record| record.of_habit(habit));
    mistakes.fold((0, 0.0), |(count, points), mistake| (count + 1, points + mistake.loss))
}

/// Whether the later games have fewer or more than the earlier, beyond what chance would give.
fn trend(own: &[&Record], habit: Habit) -> String {
    let half = own.len() / 2;
    let [(early, _), (late, _)] =
        [&own[..half], &own[own.len() - half..]].map(|it| cost(it, habit));
    let verdict = match (late as f64 - early as f64) / ((early + late).max(1) as f64).sqrt() {
        ..=-1.5 => "It is getting better",
        1.5.. => "It is getting worse",
        _ => "There is no clear change",
    };
    format!(" {verdict}: {early} in the first {half} games, and {late} in the last {half}.")
}

fn advice(
    games: &[Played],
    (habit, title, deed): (Habit, &'static str, &str),
) -> Option<(f64, Advice)> {
    let (own, theirs): (Vec<_>, Vec<_>) =
        games.iter().map(|&(_, own, theirs)| (own, theirs)).unzip();
    let ((count, points), (their_count, their_points)) = (cost(&own, habit), cost(&theirs, habit));
    let evidence = format!(
        "You {deed} {} in {}, which cost {points:.1} points. Your opponents did so {}, for {their_points:.1}.{}",
        counted(count, "time"),
        counted(games.len(), "game"),
        counted(their_count, "time"),
        if games.len() >= 2 * ENOUGH_GAMES { trend(&own, habit) } else { String::new() },
    );
    let mut mistakes = Vec::from_iter(
        games.iter().flat_map(|&(number, own, _)| own.of_habit(habit).map(move |it| (number, it))),
    );
    mistakes.sort_by(|a, b| b.1.loss.total_cmp(&a.1.loss));
    let places = mistakes.iter().map(|(number, mistake)| (*number, mistake.ply)).collect();
    (count >= FEWEST_MISTAKES).then_some((points, Advice { title, evidence, places }))
}

fn conversion(games: &[Played]) -> Option<String> {
    let tally = |results: Vec<bool>| (results.iter().filter(|&&won| won).count(), results.len());
    let (won, reached) = tally(games.iter().filter_map(|(_, own, _)| own.converted).collect());
    let (they_won, they_reached) =
        tally(games.iter().filter_map(|(.., theirs)| theirs.converted).collect());
    (reached + they_reached > 0).then(|| {
        let games = counted(reached, "game");
        format!("You had a won position in {games}, and won {won}. Your opponents had one in {they_reached}, and won {they_won}.")
    })
}

#[derive(Default)]
pub struct Habits(Vec<GameRecord>);

impl Habits {
    pub fn add(&mut self, number: usize, pgn_game: &PgnGame, review: &Review) {
        let date = pgn_game
            .known("Date")
            .map(|date| [date, pgn_game.known("UTCTime").unwrap_or("")].concat());
        let sides = ByColor::new_with(|side| Record::new(side, pgn_game, review));
        self.0.push(GameRecord { number, date, sides });
    }

    /// A person's games, oldest first if all have dates.
    fn games_of(&self, person: &str) -> Vec<Played<'_>> {
        let (mut games, key) = (Vec::from_iter(&self.0), name_key(person));
        if games.iter().all(|game| game.date.is_some()) {
            games.sort_by_key(|game| &game.date);
        }
        let played = games.into_iter().filter_map(|GameRecord { number, sides, .. }| {
            let side = Color::ALL.into_iter().find(|&side| {
                sides[side].name.as_deref().is_some_and(|name| name_key(name) == key)
            })?;
            Some((*number, &sides[side], &sides[!side]))
        });
        played.collect()
    }

    /// The one who plays in all the games, if there are several and only one does.
    fn regular(&self) -> Option<&str> {
        let names = self.0.first()?.sides.iter().filter_map(|record| record.name.as_deref());
        let regulars =
            Vec::from_iter(names.filter(|name| self.games_of(name).len() == self.0.len()));
        (regulars.len() == 1 && self.0.len() > 1).then(|| regulars[0])
    }

    /// The plan for a person, or else for the one who plays in all the games.
    pub fn plan(&self, person: Option<&str>) -> Option<TrainingPlan> {
        let games = self.games_of(person.or_else(|| self.regular())?);
        let name = games.first()?.1.name.as_deref()?;
        let mut habits =
            Vec::from_iter(HABITS.into_iter().filter_map(|habit| advice(&games, habit)));
        habits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let habits = Vec::from_iter(habits.into_iter().take(MOST_HABITS).map(|(_, advice)| advice));
        let caution = match games.len() {
            _ if habits.is_empty() => {
                "No kind of mistake came twice while a game was still open.".to_owned()
            }
            count @ ..ENOUGH_GAMES => format!(
                "That is only a hint, since a habit takes more than {} to show.",
                counted(count, "game")
            ),
            count if count < 2 * ENOUGH_GAMES => {
                format!("It takes {} games to tell whether a habit is changing.", 2 * ENOUGH_GAMES)
            }
            _ => "Mistakes in games that were already decided are left out.".to_owned(),
        };
        let remarks = [caution].into_iter().chain(conversion(&games)).collect();
        Some(TrainingPlan { title: format!("What {name} should work on"), habits, remarks })
    }
}
