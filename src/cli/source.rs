//! The games of the inputs, whatever they are packed in.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::cli::arguments::Decoding;
use crate::cli::identity::is_dash;
use crate::cli::{Failure, FileContext};
use crate::files;
use crate::formats::archive::{self, Member};
use crate::formats::pgn::{RawGame, RawGames};

/// Whether the start of a file shows a game.
fn shows_games(start: &[u8], decoding: Decoding) -> bool {
    RawGames::new(decoding.lines(start)).map_while(Result::ok).any(|raw| raw.looks_like_a_game())
}

/// Whether the start of a file is neither text nor a game.
pub fn is_binary(start: &[u8], decoding: Decoding) -> bool {
    let mut lines = decoding.lines(start).flatten().flat_map(|line| line.text);
    archive::is_packed(start)
        || lines.any(|line| line.contains('\0')) && !shows_games(start, decoding)
}

/// A text in an input: the input itself, or a member of its archive.
pub struct Text<'a> {
    /// Empty, or the member's name with a colon and a space.
    pub member: &'a str,
    pub was_packed: bool,
    /// There are none for a member that is not PGN, such as a README.
    pub raw_games: Option<RawGames<&'a mut dyn Read>>,
}

pub fn for_each_text(
    input: impl Read,
    decoding: Decoding,
    mut visit: impl FnMut(Text) -> io::Result<()>,
) -> io::Result<()> {
    archive::unpack(input, &mut |Member { name, was_packed, start, bytes }| {
        if name.is_empty() && is_binary(start, decoding) {
            return Err(io::Error::other("it is not text, and so not PGN"));
        }
        let is_pgn = name.is_empty() || shows_games(start, decoding);
        let raw_games = is_pgn.then(|| RawGames::new(decoding.lines(bytes as &mut dyn Read)));
        let visited = visit(Text { member: name, was_packed, raw_games });
        visited.map_err(|error| io::Error::other(format!("{name}{error}")))
    })
}

/// Shows `wants_more` the raw games before the work starts, until it has seen enough. Says whether
/// that could be done, which needs inputs that can be read twice.
pub fn look_ahead(
    inputs: &[PathBuf],
    decoding: Decoding,
    mut wants_more: impl FnMut(&RawGame) -> bool,
) -> Result<bool, Failure> {
    if !inputs.iter().all(|path| path.is_file() && !is_dash(path)) {
        return Ok(false);
    }
    let mut has_enough = false;
    let mut look = |path: &Path| {
        for_each_text(files::open(path)?, decoding, |text| {
            let mut raw_games = text.raw_games.into_iter().flatten();
            while !has_enough && let Some(raw) = raw_games.next() {
                has_enough = !wants_more(&raw?);
            }
            Ok(())
        })
    };
    inputs.iter().try_for_each(|path| look(path).in_file(path)).map(|()| true)
}
