//! Who plays in the games, for when `--player` names nobody.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use shakmaty::Color;

use crate::analysis::side_name;
use crate::cli::Failure;
use crate::cli::arguments::Decoding;
use crate::cli::source;
use crate::formats::pgn::PgnGame;
use crate::review::plays;
use crate::text::excerpt;

const MOST_NAMES: usize = 30;

pub struct Roster {
    /// The person, until a game of theirs is seen.
    missing: Option<String>,
    games: BTreeMap<String, usize>,
}

impl Roster {
    pub fn new(person: Option<String>) -> Roster {
        Roster { missing: person, games: BTreeMap::new() }
    }

    pub fn add(&mut self, pgn_game: &PgnGame) {
        for side in Color::ALL {
            self.missing.take_if(|person| plays(pgn_game, side, person));
            if let Some(name) = pgn_game.known(side_name(side)).filter(|_| self.missing.is_some()) {
                *self.games.entry(excerpt(name)).or_default() += 1;
            }
        }
    }

    /// Finds a misspelt name before the work starts, if all inputs can be read twice.
    pub fn look_ahead(&mut self, inputs: &[PathBuf], decoding: Decoding) -> Result<(), Failure> {
        let is_foreseen = self.missing.is_some()
            && source::look_ahead(inputs, decoding, |raw| {
                raw.read().iter().flatten().for_each(|pgn_game| self.add(pgn_game));
                self.missing.is_some()
            })?;
        if is_foreseen { self.check() } else { Ok(()) }
    }

    pub fn check(&self) -> Result<(), Failure> {
        let Some(person) = &self.missing else { return Ok(()) };
        let mut names: Vec<_> = self.games.iter().collect();
        names.sort_by_key(|&(_, games)| Reverse(games));
        let rows =
            names.iter().take(MOST_NAMES).map(|(name, games)| format!("\n{games:>6}  {name}"));
        let found = match names.len() {
            0 => "they name no players".to_owned(),
            1..=MOST_NAMES => format!("these do:{}", String::from_iter(rows)),
            count => format!("{count} others do, and these most often:{}", String::from_iter(rows)),
        };
        Err(Failure::new(format_args!("'{}' plays in none of the games; {found}", excerpt(person))))
    }
}
