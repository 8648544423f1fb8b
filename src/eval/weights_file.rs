//! Weights as text. docs/formats.md describes the format.

use std::collections::HashMap;
use std::io::{self, Read, Write};

use super::Weights;
use super::blend::{LANE_NAMES, PHASES};
use super::features::tables;
use super::term::{Definition, Term};
use super::weights::Weight;
use crate::text::{Lines, excerpt};

const MAGIC: &str = "plumbline-weights";
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 16 << 20;

/// Why a weights file was refused.
#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line}: {cause}")]
    Invalid { line: usize, cause: String },
    #[error("the file is larger than 16 MiB")]
    TooLarge,
}

/// One line of the file: a table's terms along its last axis.
struct Row {
    key: String,
    terms: std::ops::Range<Term>,
}

fn rows(start: Term, table: &Definition) -> impl Iterator<Item = Row> {
    let width = table.axes.last().map_or(1, |axis| axis.labels.len());
    (0..table.size()).step_by(width).map(move |offset| {
        let mut path = table.labels(offset);
        path.pop();
        path.insert(0, table.key);
        Row { key: path.join("."), terms: start + offset..start + offset + width }
    })
}

fn check_header(line: &str) -> Result<(), String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        // Version 2 only adds names and leanings, so one reader serves both.
        [MAGIC, version] if version.parse().is_ok_and(|read| (1..=VERSION).contains(&read)) => {
            Ok(())
        }
        [MAGIC, version] => {
            Err(format!("format version {} is unknown; this is {VERSION}", excerpt(version)))
        }
        _ => Err(format!("a weights file starts with '{MAGIC} {VERSION}'")),
    }
}

fn parse_weight(word: &str, term: Term) -> Result<Weight, String> {
    let (limit, width) = (Weights::limit(term), Weights::width(term));
    let refusal = || {
        let leanings = if width > PHASES { ", with or without six leanings" } else { "" };
        let word = excerpt(word);
        format!("'{word}' is not 'middlegame,endgame' in whole numbers to {limit}{leanings}")
    };
    let (mut weight, mut count) = (Weight::default(), 0);
    for text in word.split(',') {
        let value = text.parse().ok().filter(|value| (-limit..=limit).contains(value));
        *weight.0.get_mut(count).ok_or_else(refusal)? = value.ok_or_else(refusal)?;
        count += 1;
    }
    if count == PHASES || count == width { Ok(weight) } else { Err(refusal()) }
}

/// Leanings that are all zero are left out.
fn spelled(lanes: &[i32]) -> String {
    let leans = lanes[PHASES..].iter().any(|&value| value != 0);
    let shown = if leans { lanes } else { &lanes[..PHASES] };
    shown.iter().map(i32::to_string).collect::<Vec<_>>().join(",")
}

impl Weights {
    /// Reads a weights file. Whatever it does not name is zero.
    pub fn read(input: impl Read) -> Result<Weights, WeightsError> {
        let mut bytes = Vec::new();
        if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(WeightsError::TooLarge);
        }
        // A row's terms are taken out when it is read, which shows up a repeated name.
        let mut unread: HashMap<String, Option<_>> = tables()
            .flat_map(|(start, table)| rows(start, table))
            .map(|row| (row.key, Some(row.terms)))
            .collect();
        let mut weights = Weights::zero();
        let mut has_header = false;
        for line in Lines::new(&bytes[..]) {
            let line = line?;
            let invalid = |cause: String| WeightsError::Invalid { line: line.number, cause };
            let text = line.text.map_err(|error| invalid(error.to_string()))?;
            let content = text.split('#').next().unwrap_or("");
            let mut words = content.split_whitespace();
            let Some(key) = words.next() else { continue };
            if !std::mem::replace(&mut has_header, true) {
                check_header(content).map_err(invalid)?;
                continue;
            }
            let row = unread.get_mut(key);
            let row = row.ok_or_else(|| invalid(format!("unknown name '{}'", excerpt(key))))?;
            let terms = row.take().ok_or_else(|| invalid(format!("'{key}' is given twice")))?;
            let row: Result<Vec<Weight>, _> =
                words.map(|word| parse_weight(word, terms.start)).collect();
            let row = row.map_err(invalid)?;
            if row.len() != terms.len() {
                let (wanted, found) = (terms.len(), row.len());
                return Err(invalid(format!("'{key}' takes {wanted} weights, not {found}")));
            }
            weights.0[terms].copy_from_slice(&row);
        }
        if !has_header {
            return Err(WeightsError::Invalid { line: 1, cause: "the file is empty".to_owned() });
        }
        Ok(weights)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{MAGIC} {VERSION}")?;
        writeln!(out, "# In centipawns: {}", LANE_NAMES.join(","))?;
        for (start, table) in tables() {
            writeln!(out, "\n# {}", table.family.name())?;
            let headings = table.axes.last().map(|axis| {
                ["#"].iter().chain(axis.labels).map(|label| label.to_string()).collect()
            });
            let lines = rows(start, table).map(|row| {
                let cells = row.terms.map(|term| spelled(self.get(term)));
                [row.key].into_iter().chain(cells).collect()
            });
            write_aligned(out, &headings.into_iter().chain(lines).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

/// The first column to the left, and the others to the right.
fn write_aligned(out: &mut impl Write, lines: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    for line in lines {
        write!(out, "{:1$}", line[0], widths[0])?;
        for (cell, width) in line.iter().zip(&widths).skip(1) {
            write!(out, " {cell:>width$}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
