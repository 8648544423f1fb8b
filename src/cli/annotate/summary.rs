//! The summary on standard error, which leaves standard output to the games.

use std::collections::BTreeMap;
use std::io::{self, Write};

use console::{Alignment, pad_str};

use crate::cli::interrupt::Interrupt;
use crate::cli::view::wrapped;
use crate::review::habits::TrainingPlan;
use crate::review::summary::{Row, Summary, Table};
use crate::text::{excerpt, visible};

const MOST_ROWS: usize = 8;
const NAME_WIDTH: usize = 40;

fn line(
    name: &str,
    [games, moves, accuracy]: [&str; 3],
    [slight, bad, worst]: [&str; 3],
) -> String {
    let name = excerpt(name);
    let name = pad_str(&name, NAME_WIDTH, Alignment::Left, Some("..."));
    format!("{name}{games:>6}{moves:>7}{accuracy:>10}{slight:>5}{bad:>5}{worst:>5}\n")
}

fn table(table: &Table) -> String {
    let accuracy = |text| if table.is_of_faults { "" } else { text };
    let row = |row: &Row| {
        let figures =
            [row.games.len().to_string(), row.moves.to_string(), format!("{:.0}%", row.accuracy)];
        let faults = row.faults.each_ref().map(|places| places.len().to_string());
        let accuracy = if table.is_of_faults { "" } else { &figures[2] };
        line(&row.name, [&figures[0], &figures[1], accuracy], faults.each_ref().map(String::as_str))
    };
    let mut text = line(
        &table.title.to_uppercase(),
        ["games", "moves", accuracy("accuracy")],
        ["?!", "?", "??"],
    );
    text.extend(table.rows.iter().take(MOST_ROWS).map(row));
    if table.rows.len() > MOST_ROWS {
        text += &format!("and {} more\n", table.rows.len() - MOST_ROWS);
    }
    text
}

fn plan(TrainingPlan { title, habits, remarks }: &TrainingPlan) -> String {
    let habits = habits.iter().zip(1..).map(|(habit, number)| {
        format!("{number}. {}.\n{}\n", habit.title, wrapped(&habit.evidence, "   "))
    });
    let (title, remarks) = (visible(title).to_uppercase(), wrapped(&remarks.join(" "), ""));
    format!("{title}\n{}{remarks}\n", String::from_iter(habits))
}

/// A paragraph for each cause, with the numbers of its games.
fn left_out(summary: &Summary) -> Option<String> {
    let mut causes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for left in &summary.left_out {
        causes.entry(&left.cause).or_default().push(left.game.to_string());
    }
    let rows = causes.iter().map(|(cause, games)| {
        wrapped(&format!("Game {}: {}.", games.join(", "), visible(cause)), "") + "\n"
    });
    (!causes.is_empty()).then(|| format!("NOT COUNTED\n{}", String::from_iter(rows)))
}

pub fn tell(summary: &Summary, puzzles: Option<usize>) {
    let mut parts = Vec::from_iter(summary.plan().as_ref().map(plan));
    parts.extend(summary.tables().iter().map(table).chain(left_out(summary)));
    parts.extend(puzzles.map(|count| format!("Puzzles: {count}\n")));
    if Interrupt::watch().is_raised() {
        parts.push(
            "The run was interrupted, so this is partial. Only whole games count.\n".to_owned(),
        );
    }
    let _ = io::stderr().write_all(parts.join("\n").as_bytes());
}
