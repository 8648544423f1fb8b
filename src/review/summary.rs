//! Totals over many games: by player, phase, opening, clock and kind of mistake.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::habits::{Habits, TrainingPlan};
use super::opening::{self, Phase};
use super::{Review, Turn, name_key};
use crate::analysis::side_name;
use crate::formats::pgn::PgnGame;

const CLOCKS: [&str; 2] = ["In time trouble", "With time in hand"];
const OPPONENTS: &str = "Opponents";

/// Some moves that belong together.
#[derive(Clone, Default, Serialize)]
pub struct Row {
    pub name: String,
    /// The numbers of their games.
    pub games: Vec<usize>,
    pub moves: usize,
    /// In percent.
    pub accuracy: f64,
    /// The inaccuracies, the mistakes and the blunders, each as a game's number and a ply.
    pub faults: [Vec<(usize, usize)>; 3],
}

#[derive(Serialize)]
pub struct Table {
    pub title: &'static str,
    /// Its rows hold only faults, whose accuracy would say nothing.
    pub is_of_faults: bool,
    pub rows: Vec<Row>,
}

#[derive(Default)]
struct Rows(BTreeMap<String, Row>);

impl Rows {
    fn add(&mut self, name: &str, (game, ply): (usize, usize), turn: &Turn) {
        let Some(accuracy) = turn.verdict.as_ref().and_then(|it| it.accuracy()) else { return };
        let row = self.0.entry(name_key(name));
        let row = row.or_insert_with(|| Row { name: name.to_owned(), ..Row::default() });
        row.moves += 1;
        row.accuracy += (accuracy - row.accuracy) / row.moves as f64;
        if row.games.last() != Some(&game) {
            row.games.push(game);
        }
        if let Some(faults) = turn.mark().and_then(|it| row.faults.get_mut(it.judgement as usize)) {
            faults.push((game, ply));
        }
    }

    fn sorted_by<K: Ord>(&self, key: impl Fn(&Row) -> K) -> Vec<Row> {
        let mut rows: Vec<Row> = self.0.values().cloned().collect();
        rows.sort_by_key(key);
        rows
    }

    fn in_order(&self, names: &[&str]) -> Vec<Row> {
        self.sorted_by(|row| names.iter().position(|name| *name == row.name))
    }
}

/// A game that does not count.
#[derive(Serialize)]
pub struct LeftOut {
    pub game: usize,
    pub cause: String,
}

#[derive(Default)]
pub struct Summary {
    /// The one whose games these are, if that was said.
    person: Option<String>,
    pub left_out: Vec<LeftOut>,
    habits: Habits,
    players: Rows,
    phases: Rows,
    openings: Rows,
    clocks: Rows,
    kinds: Rows,
}

impl Summary {
    pub fn new(person: Option<String>) -> Summary {
        Summary { person, ..Summary::default() }
    }

    pub fn leave_out(&mut self, game: usize, cause: impl ToString) {
        self.left_out.push(LeftOut { game, cause: cause.to_string() });
    }

    pub fn plan(&self) -> Option<TrainingPlan> {
        self.habits.plan(self.person.as_deref())
    }

    pub fn add(&mut self, number: usize, pgn_game: &PgnGame, review: &Review) {
        if review.turns.is_empty() {
            return self.leave_out(number, "it has no moves");
        } else if review.is_partial() {
            return self.leave_out(number, "its review was interrupted");
        } else if !review.is_own.iter().any(|&is_own| is_own) {
            let person = self.person.as_deref().unwrap_or_default();
            return self.leave_out(number, format!("'{person}' plays neither side"));
        }
        self.habits.add(number, pgn_game, review);
        let opening = opening::family(pgn_game).map(|name| match review.own_side() {
            Some(side) => format!("{name}, as {}", side_name(side)),
            None => name.to_owned(),
        });
        for (turn, ply) in review.turns.iter().zip(1..) {
            let (place, side) = ((number, ply), side_name(turn.side()));
            if !review.is_own[turn.side()] {
                self.players.add(OPPONENTS, place, turn);
                continue;
            }
            self.players.add(pgn_game.known(side).unwrap_or(side), place, turn);
            self.phases.add(Phase::NAMES[turn.phase as usize], place, turn);
            if let Some(opening) = &opening {
                self.openings.add(opening, place, turn);
            }
            if let Some(is_hurried) = review.is_in_time_trouble(turn) {
                self.clocks.add(CLOCKS[usize::from(!is_hurried)], place, turn);
            }
            if let Some(mark) = turn.mark().filter(|mark| mark.better.is_some()) {
                self.kinds.add(&mark.findings[0].topic(), place, turn);
            }
        }
    }

    /// Those that have rows.
    pub fn tables(&self) -> Vec<Table> {
        let by_games = |row: &Row| (Reverse(row.games.len()), row.name == OPPONENTS);
        // A blunder counts as much as three inaccuracies.
        let harm = |row: &Row| {
            Reverse(row.faults.iter().zip(1..).map(|(all, each)| all.len() * each).sum::<usize>())
        };
        let table = |title, rows| Table { title, is_of_faults: false, rows };
        let mut tables = vec![
            table("Player", self.players.sorted_by(by_games)),
            Table { is_of_faults: true, ..table("Kind of mistake", self.kinds.sorted_by(harm)) },
            table("Phase", self.phases.in_order(&Phase::NAMES)),
            table("Clock", self.clocks.in_order(&CLOCKS)),
            table("Opening", self.openings.sorted_by(by_games)),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}
