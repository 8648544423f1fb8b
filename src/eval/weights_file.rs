//! Weights as text. docs/formats.md describes the format.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use super::blend::{ALL_LANES, LANE_NAMES, LANES, PHASES};
use super::features::tables;
use super::pawn_leanings::PAWN_LANE_NAMES;
use super::term::{Definition, Term};
use super::weights::Lanes;
use super::{Scaling, Weights};
use crate::text::{Lines, excerpt};

const MAGIC: &str = "plumbline-weights";
const VERSION: u32 = 5;
const EXPERIENCE: &str = "experience";
const MAX_BYTES: u64 = 16 << 20;
/// How many numbers a weight may be written with, if its term has that many.
const LENGTHS: [usize; 3] = [PHASES, LANES, ALL_LANES];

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
        // Later versions only add to the earlier ones, so one reader serves all.
        [MAGIC, version] if version.parse().is_ok_and(|read| (1..=VERSION).contains(&read)) => {
            Ok(())
        }
        [MAGIC, version] => {
            Err(format!("format version {} is unknown; this is {VERSION}", excerpt(version)))
        }
        _ => Err(format!("a weights file starts with '{MAGIC} {VERSION}'")),
    }
}

fn parse_weight(word: &str, term: Term) -> Result<Lanes, String> {
    let width = Weights::width(term);
    let refusal = || {
        let (word, limit) = (excerpt(word), Weights::limit(term, 0));
        let leanings = match width {
            PHASES => String::new(),
            LANES => ", with or without six leanings".to_owned(),
            _ => format!(
                ", with or without six leanings and then 16 pawn leanings to {}",
                Weights::limit(term, LANES)
            ),
        };
        format!("'{word}' is not 'middlegame,endgame' in whole numbers to {limit}{leanings}")
    };
    let mut lanes = Lanes::new();
    for (lane, text) in word.split(',').enumerate() {
        let limit = Weights::limit(term, lane);
        let value = text.parse().ok().filter(|value| (-limit..=limit).contains(value));
        lanes.push(value.filter(|_| lane < width).ok_or_else(refusal)?);
    }
    if LENGTHS.contains(&lanes.len()) { Ok(lanes) } else { Err(refusal()) }
}

fn parse_percent(word: &str) -> Result<i16, String> {
    let limit = Scaling::LIMIT;
    let percent = word.parse().ok().filter(|percent| (-limit..=limit).contains(percent));
    percent.ok_or_else(|| format!("'{}' is not a whole percentage within ±{limit}", excerpt(word)))
}

/// Sets each place of the row named `key` to its value.
fn fill<T>(
    places: Range<usize>,
    key: &str,
    values: impl Iterator<Item = Result<T, String>>,
    mut set: impl FnMut(usize, T),
) -> Result<(), String> {
    let values = values.collect::<Result<Vec<T>, String>>()?;
    if values.len() != places.len() {
        return Err(format!("'{key}' takes {} weights, not {}", places.len(), values.len()));
    }
    places.zip(values).for_each(|(place, value)| set(place, value));
    Ok(())
}

/// Leanings that are all zero are left out.
fn spelled(lanes: &[i32]) -> String {
    let is_enough = |&length: &usize| lanes[length..].iter().all(|&value| value == 0);
    let length = LENGTHS.into_iter().find(is_enough).expect("a term has one of the lengths");
    lanes[..length].iter().map(i32::to_string).collect::<Vec<_>>().join(",")
}

impl Weights {
    /// Whether a line is the one that starts a weights file.
    pub fn is_header(line: &str) -> bool {
        line.trim_start().starts_with(MAGIC)
    }

    /// Reads a user's file. If rows are missing, a notice comes with the weights.
    pub fn load(
        path: &Path,
        file: io::Result<impl Read>,
    ) -> Result<(Weights, Option<String>), String> {
        let name = path.display();
        let read = file.map_err(Into::into).and_then(Weights::read_counting);
        let (weights, missing, all) = read.map_err(|error| format!("{name}: {error}"))?;
        let notice = format!("{name}: {missing} of {all} rows are missing, and count as zero");
        Ok((weights, (missing > 0).then_some(notice)))
    }

    /// Reads a weights file. Whatever it does not name is zero.
    pub fn read(input: impl Read) -> Result<Weights, WeightsError> {
        Weights::read_counting(input).map(|(weights, ..)| weights)
    }

    /// Also tells how many rows are missing, and how many there are in all.
    fn read_counting(input: impl Read) -> Result<(Weights, usize, usize), WeightsError> {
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
            if key == EXPERIENCE {
                let count = words.collect::<Vec<_>>().join(" ");
                weights.experience = count.parse().map_err(|_| {
                    invalid(format!("'{}' is not a number of positions", excerpt(&count)))
                })?;
                continue;
            }
            let row = unread.get_mut(key);
            let row = row.ok_or_else(|| invalid(format!("unknown name '{}'", excerpt(key))))?;
            let (kind, places) =
                row.take().ok_or_else(|| invalid(format!("'{key}' is given twice")))?;
            let first = places.start;
            match kind {
                Kind::Weights => {
                    let values = words.map(|word| parse_weight(word, first));
                    fill(places, key, values, |term, lanes| weights.set(term, &lanes))
                }
                Kind::Scale => fill(places, key, words.map(parse_percent), |cell, percent| {
                    weights.scaling.0[cell] = percent;
                }),
            }
            .map_err(invalid)?;
        }
        if !has_header {
            return Err(WeightsError::Invalid { line: 1, cause: "the file is empty".to_owned() });
        }
        Ok((weights, unread.values().flatten().count(), unread.len()))
    }
}

/// The weights as a file.
impl fmt::Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{MAGIC} {VERSION}")?;
        writeln!(out, "{EXPERIENCE} {}", self.experience)?;
        writeln!(out, "# In centipawns: {}", LANE_NAMES.join(","))?;
        writeln!(out, "# Pawn leanings: {}", PAWN_LANE_NAMES.join(","))?;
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
                    Kind::Weights => spelled(&self.get(place)),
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
fn write_aligned(out: &mut impl Write, lines: &[Vec<String>]) -> fmt::Result {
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
