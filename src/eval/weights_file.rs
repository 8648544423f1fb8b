//! Weights as text. docs/formats.md describes the format.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::Path;

use super::features::tables;
use super::term::{Definition, Term};
use super::{Pair, Weights};
use crate::text::{self, excerpt};

const MAGIC: &str = "plumbline-weights";
const VERSION: u32 = 1;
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
        [MAGIC, version] if version.parse() == Ok(VERSION) => Ok(()),
        [MAGIC, version] => {
            Err(format!("format version {} is unknown; this is {VERSION}", excerpt(version)))
        }
        _ => Err(format!("a weights file starts with '{MAGIC} {VERSION}'")),
    }
}

fn parse_pair(word: &str) -> Result<Pair, String> {
    let limit = Weights::LIMIT;
    let value = |text: &str| text.parse().ok().filter(|value| (-limit..=limit).contains(value));
    word.split_once(',')
        .and_then(|(middlegame, endgame)| Some(Pair::new(value(middlegame)?, value(endgame)?)))
        .ok_or_else(|| {
            format!("'{}' is not 'middlegame,endgame' in whole numbers to {limit}", excerpt(word))
        })
}

impl Weights {
    pub fn load(path: &Path) -> Result<Weights, WeightsError> {
        Weights::read(text::open(path)?)
    }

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
        for line in text::file_lines(&bytes[..]) {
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
            let pairs: Vec<Pair> =
                words.map(parse_pair).collect::<Result<_, _>>().map_err(invalid)?;
            if pairs.len() != terms.len() {
                let (wanted, found) = (terms.len(), pairs.len());
                return Err(invalid(format!("'{key}' takes {wanted} pairs, not {found}")));
            }
            weights.0[terms].copy_from_slice(&pairs);
        }
        if !has_header {
            return Err(WeightsError::Invalid { line: 1, cause: "the file is empty".to_owned() });
        }
        Ok(weights)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{MAGIC} {VERSION}")?;
        writeln!(out, "# Each pair is middlegame,endgame in centipawns.")?;
        for (start, table) in tables() {
            writeln!(out, "\n# {}", table.family.name())?;
            let width = rows(start, table).map(|row| row.key.len()).max().unwrap_or(0);
            if let Some(axis) = table.axes.last() {
                let columns: String =
                    axis.labels.iter().map(|label| format!(" {label:>9}")).collect();
                writeln!(out, "{:width$}{columns}", "#")?;
            }
            for row in rows(start, table) {
                write!(out, "{:width$}", row.key)?;
                for pair in &self.0[row.terms] {
                    write!(out, " {:>9}", format!("{},{}", pair.middlegame(), pair.endgame()))?;
                }
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
