//! Syzygy tablebases: opening them, and their results inside the search.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use shakmaty::Chess;
use shakmaty_syzygy::filesystem::MmapFilesystem;
use shakmaty_syzygy::{Dtz, MaybeRounded, SyzygyError, Tablebase, Wdl};

use super::{Depth, Score};
use crate::board::Position;

/// The file endings of the two kinds of table, and the bytes that each starts with.
const KINDS: [(&str, [u8; 4]); 2] =
    [("rtbw", [0x71, 0xe8, 0x23, 0x5d]), ("rtbz", [0xd7, 0x66, 0x0c, 0xa5])];

/// What a win is worth at least, in centipawns, if no table gives its distance.
const UNGUIDED_WIN: i32 = 600;

/// How the tables are used.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    /// Positions with more men than this are not looked up.
    pub men: usize,
    /// The largest tables are the slowest, and are only used with this much depth left.
    pub depth: Depth,
    /// Without the rule, a win that takes too long still counts.
    pub fifty_move_rule: bool,
}

impl Probing {
    pub const DEFAULT: Probing = Probing { men: 7, depth: 1, fifty_move_rule: true };
}

#[derive(Default)]
struct Complaints {
    made: BTreeSet<String>,
    unread: Vec<String>,
}

/// A set of tables. Clones share them.
#[derive(Clone)]
pub struct Tablebases {
    tables: Arc<Tablebase<Chess>>,
    complaints: Arc<Mutex<Complaints>>,
    pub file_count: usize,
    /// The fewest men in a table of results that has no table of distances.
    unguided_men: usize,
    pub(super) probing: Probing,
}

/// What the tables say of a position inside the search.
#[derive(Clone, Copy)]
pub(super) enum Probe {
    Proven(Score),
    /// The result is known, but with no distances to follow the search must find the way itself.
    /// So a win counts for this much or more, and a loss for this little or less. If it counted as
    /// proven, an easy win would be traded for any hard one that the tables hold.
    Unguided(Score),
}

fn check_magic(path: &Path, magic: [u8; 4]) -> io::Result<()> {
    let mut start = [0; 4];
    crate::files::open_ordinary(path)?.read_exact(&mut start)?;
    if start == magic { Ok(()) } else { Err(io::Error::other("it is not a Syzygy table")) }
}

impl Tablebases {
    /// Adds every table in the folders. What cannot be used is left out, with a complaint.
    pub fn open(folders: impl Iterator<Item = PathBuf>) -> Tablebases {
        // SAFETY: the tables are mapped into memory, which is sound as long as nobody changes
        // the files while the engine runs. The manual says so.
        let files = unsafe { MmapFilesystem::new() };
        // Probes jump about, so reading ahead would only push useful pages out of memory.
        let mut tables = Tablebase::with_filesystem(Arc::new(files.with_advise_random(true)));
        let (mut unread, mut endings) = (Vec::new(), [BTreeSet::new(), BTreeSet::new()]);
        let mut file_count = 0;
        for folder in folders {
            let mut paths: Vec<PathBuf> = match folder.read_dir() {
                Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
                Err(error) => {
                    unread.push(format!("cannot read the folder {}: {error}", folder.display()));
                    continue;
                }
            };
            paths.sort();
            for path in paths {
                let kind =
                    KINDS.iter().position(|kind| path.extension().is_some_and(|end| end == kind.0));
                let Some(kind) = kind else { continue };
                match check_magic(&path, KINDS[kind].1).and_then(|()| tables.add_file(&path)) {
                    Ok(()) => {
                        endings[kind].extend(path.file_stem().map(|name| name.to_owned()));
                        file_count += 1;
                    }
                    Err(error) => unread.push(format!("{} is damaged: {error}", path.display())),
                }
            }
        }
        let [with_results, with_distances] = &endings;
        let unguided = Vec::from_iter(with_results.difference(with_distances));
        // A name such as KQvKR has a letter for each man, and the v.
        let smallest = unguided.iter().min_by_key(|name| name.len());
        unread.extend(smallest.map(|name| {
            format!(
                "the DTZ file (.rtbz) is missing for {} of {} endings, such as {}, so the search \
                 must find the way to win those",
                unguided.len(),
                with_results.len(),
                name.display()
            )
        }));
        Tablebases {
            unguided_men: smallest.map_or(usize::MAX, |name| name.len() - 1),
            probing: Probing::DEFAULT,
            tables: Arc::new(tables),
            complaints: Arc::new(Mutex::new(Complaints { made: BTreeSet::new(), unread })),
            file_count,
        }
    }

    /// The same tables, used in another way.
    pub fn used_as(&self, probing: Probing) -> Tablebases {
        let men = probing.men.min(self.tables.max_pieces());
        Tablebases { probing: Probing { men, ..probing }, ..self.clone() }
    }

    /// The faults found since the last call. Each is named once.
    pub fn take_complaints(&self) -> Vec<String> {
        self.complaints.lock().map(|mut all| std::mem::take(&mut all.unread)).unwrap_or_default()
    }

    fn or_complain<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        let complaint = match probed {
            Ok(value) => return Some(value),
            Err(error) => format!("tablebases: {error}"),
        };
        let mut all = self.complaints.lock().ok()?;
        if all.made.insert(complaint.clone()) {
            all.unread.push(complaint);
        }
        None
    }

    #[inline(always)]
    pub(super) fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.probing.men && position.castling().is_empty()
    }

    /// The result of a position. Tables ignore the fifty-move count, so it must be zero.
    #[inline(always)]
    pub(super) fn probe(&self, position: &Position, depth: Depth, ply: usize) -> Option<Probe> {
        if position.halfmoves() != 0
            || !self.covers(position)
            || position.occupied().count() == self.probing.men && depth < self.probing.depth
        {
            return None;
        }
        let score = self.score(self.wdl(position)?, ply);
        Some(match score.is_proven() && position.occupied().count() >= self.unguided_men {
            true => Probe::Unguided(Score::estimate(UNGUIDED_WIN * score.value().signum())),
            false => Probe::Proven(score),
        })
    }

    pub(super) fn score(&self, wdl: Wdl, ply: usize) -> Score {
        match wdl {
            Wdl::Draw => Score::DRAW,
            Wdl::CursedWin | Wdl::BlessedLoss if self.probing.fifty_move_rule => Score::DRAW,
            Wdl::Win | Wdl::CursedWin => Score::tablebase_win_in(ply),
            Wdl::Loss | Wdl::BlessedLoss => -Score::tablebase_win_in(ply),
        }
    }

    /// The result if the fifty-move count were zero.
    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.or_complain(self.tables.probe_wdl_after_zeroing(&position.to_chess()))
    }

    /// The plies to the next capture, pawn move or mate.
    pub(super) fn dtz(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.or_complain(self.tables.probe_dtz(&position.to_chess()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursed_win_counts_only_without_the_fifty_move_rule() {
        let tables = Tablebases::open(std::iter::empty());
        let lawless = tables.used_as(Probing { fifty_move_rule: false, ..Probing::DEFAULT });
        assert_eq!(tables.score(Wdl::CursedWin, 3), Score::DRAW);
        assert_eq!(lawless.score(Wdl::CursedWin, 3), Score::tablebase_win_in(3));
        assert_eq!(lawless.score(Wdl::BlessedLoss, 3), -Score::tablebase_win_in(3));
    }
}
