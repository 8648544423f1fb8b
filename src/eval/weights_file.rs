//! Weights as text. docs/formats.md describes the format.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::ops::Range;

use super::blend::{LANE_NAMES, PHASES};
use super::features::tables;
use super::term::{Definition, Term};
use super::weights::Weight;
use super::{Scaling, Weights};
use crate::text::{Lines, excerpt};

const MAGIC: &str = "plumbline-weights";
const VERSION: u32 = 3;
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

/// What a table holds.
#[derive(Clone, Copy)]
enum Kind {
    Weights,
    Scale,
}

/// One line of the file: a table's terms, or its cells of the scale, along its last axis.
struct Row {
    key: String,
    places: Range<usize>,
}

fn all_tables() -> impl Iterator<Item = (Kind, usize, &'static Definition)> {
    let weights = tables().map(|(start, table)| (Kind::Weights, start, table));
    weights.chain(Scaling::tables().map(|(start, table)| (Kind::Scale, start, table)))
}

fn rows(start: usize, table: &Definition) -> impl Iterator<Item = Row> {
    let width = table.axes.last().map_or(1, |axis| axis.labels.len());
    (0..table.size()).step_by(width).map(move |offset| {
        let mut path = table.labels(offset);
        path.pop();
        path.insert(0, table.key);
        Row { key: path.join("."), places: start + offset..start + offset + width }
    })
}

fn check_header(line: &str) -> Result<(), String> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        // Later versions only add names, leanings and the scale, so one reader serves all.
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

fn parse_percent(word: &str) -> Result<i16, String> {
    let limit = Scaling::LIMIT;
    let percent = word.parse().ok().filter(|percent| (-limit..=limit).contains(percent));
    percent.ok_or_else(|| format!("'{}' is not a whole percentage within ±{limit}", excerpt(word)))
}

/// Fills the places of the row named `key` from its words.
fn fill<T>(
    places: &mut [T],
    key: &str,
    values: impl Iterator<Item = Result<T, String>>,
) -> Result<(), String> {
    let mut values = values.collect::<Result<Vec<T>, String>>()?;
    if values.len() != places.len() {
        return Err(format!("'{key}' takes {} weights, not {}", places.len(), values.len()));
    }
    places.swap_with_slice(&mut values);
    Ok(())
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
        // A row's places are taken out when it is read, which shows up a repeated name.
        let mut unread: HashMap<String, Option<_>> = all_tables()
            .flat_map(|(kind, start, table)| rows(start, table).map(move |row| (kind, row)))
            .map(|(kind, row)| (row.key, Some((kind, row.places))))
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
            let (kind, places) =
                row.take().ok_or_else(|| invalid(format!("'{key}' is given twice")))?;
            let first = places.start;
            match kind {
                Kind::Weights => fill(
                    &mut weights.terms[places],
                    key,
                    words.map(|word| parse_weight(word, first)),
                ),
                Kind::Scale => fill(&mut weights.scaling.0[places], key, words.map(parse_percent)),
            }
            .map_err(invalid)?;
        }
        if !has_header {
            return Err(WeightsError::Invalid { line: 1, cause: "the file is empty".to_owned() });
        }
        Ok(weights)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{MAGIC} {VERSION}")?;
        writeln!(out, "# In centipawns: {}", LANE_NAMES.join(","))?;
        for (kind, start, table) in all_tables() {
            let title = match kind {
                Kind::Weights => table.family.name(),
                Kind::Scale => "percent that is added to the scale",
            };
            writeln!(out, "\n# {title}")?;
            let headings = table.axes.last().map(|axis| {
                ["#"].iter().chain(axis.labels).map(|label| label.to_string()).collect()
            });
            let lines = rows(start, table).map(|row| {
                let cells = row.places.map(|place| match kind {
                    Kind::Weights => spelled(self.get(place)),
                    Kind::Scale => self.scaling.0[place].to_string(),
                });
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
