//! Syzygy tablebases: results inside the search, and distances at the root.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use shakmaty::Chess;
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use super::Score;
use super::task::RootMove;
use crate::board::{Ending, Game, Position};

/// The file endings of the two kinds of table, and the bytes that each starts with.
const KINDS: [(&str, [u8; 4]); 2] =
    [("rtbw", [0x71, 0xe8, 0x23, 0x5d]), ("rtbz", [0xd7, 0x66, 0x0c, 0xa5])];

/// A win this close to the fifty-move limit must hurry, since tables may round distances by a ply.
const SAFE_PLIES: i32 = 90;
const WIN_RANK: i32 = 10_000;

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
    /// Positions with more men than this are not looked up.
    probe_limit: usize,
}

fn check_magic(path: &Path, magic: [u8; 4]) -> io::Result<()> {
    let mut start = [0; 4];
    std::fs::File::open(path)?.read_exact(&mut start)?;
    if start == magic { Ok(()) } else { Err(io::Error::other("it is not a Syzygy table")) }
}

impl Tablebases {
    /// Adds every table in the folders. What cannot be used is left out, with a complaint.
    pub fn open(folders: impl Iterator<Item = PathBuf>) -> Tablebases {
        // SAFETY: the tables are mapped into memory, which is sound as long as nobody changes
        // the files while the engine runs. The manual says so.
        let mut tables = unsafe { Tablebase::with_mmap_filesystem() };
        let (mut unread, mut file_count) = (Vec::new(), 0);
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
                    KINDS.iter().find(|kind| path.extension().is_some_and(|end| end == kind.0));
                let Some(&(_, magic)) = kind else { continue };
                match check_magic(&path, magic).and_then(|()| tables.add_file(&path)) {
                    Ok(()) => file_count += 1,
                    Err(error) => unread.push(format!("{} is damaged: {error}", path.display())),
                }
            }
        }
        Tablebases {
            probe_limit: tables.max_pieces(),
            tables: Arc::new(tables),
            complaints: Arc::new(Mutex::new(Complaints { made: BTreeSet::new(), unread })),
            file_count,
        }
    }

    /// The same tables, used only for positions with at most so many men.
    pub fn limited_to(&self, men: usize) -> Tablebases {
        Tablebases { probe_limit: self.probe_limit.min(men), ..self.clone() }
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
    fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.probe_limit && position.castling().is_empty()
    }

    /// The result of a position. Tables ignore the fifty-move count, so it must be zero.
    #[inline(always)]
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.halfmoves() != 0 || !self.covers(position) {
            return None;
        }
        Some(match self.or_complain(self.tables.probe_wdl_after_zeroing(&position.to_chess()))? {
            Wdl::Win => Score::tablebase_win_in(ply),
            Wdl::Loss => -Score::tablebase_win_in(ply),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Score::DRAW,
        })
    }

    /// The root moves with their ranks and verdicts, if the tables know them all.
    pub(super) fn rank(&self, game: &Game, moves: &[RootMove]) -> Option<Vec<RootMove>> {
        if !self.covers(game.position()) {
            return None;
        }
        let is_dithering = game.trail().has_repeated();
        let clock = i32::from(game.position().halfmoves());
        let ranked = |root: &RootMove| {
            let distance = self.distance_after(&game.after(&[root.mv]))?;
            let is_in_time = distance.abs() + clock <= 100;
            let rank = match distance {
                0 => 0,
                // Any safe win will do, and the search picks the natural one.
                1.. if distance + clock <= SAFE_PLIES && !is_dithering => WIN_RANK,
                1.. => WIN_RANK - distance,
                _ => -WIN_RANK - distance,
            };
            let verdict = match distance {
                1.. if is_in_time => Score::tablebase_win_in(1),
                ..=-1 if is_in_time => -Score::tablebase_win_in(1),
                _ => Score::DRAW,
            };
            Some(RootMove { mv: root.mv, rank, verdict: Some(verdict) })
        };
        moves.iter().map(ranked).collect()
    }

    /// For the move just made, the plies up to and including the next capture, pawn move or
    /// mate: positive if the move wins, negative if it loses and zero if it draws.
    fn distance_after(&self, game: &Game) -> Option<i32> {
        match game.ending() {
            Some(Ending::Checkmate) => return Some(1),
            Some(_) => return Some(0),
            None => {}
        }
        let chess = game.position().to_chess();
        if game.position().halfmoves() == 0 {
            let result = self.or_complain(self.tables.probe_wdl_after_zeroing(&chess))?;
            return Some(shakmaty_syzygy::Dtz::before_zeroing(-result).0);
        }
        let theirs = self.or_complain(self.tables.probe_dtz(&chess))?.ignore_rounding().0;
        Some(-theirs - theirs.signum())
    }
}

impl super::Task {
    /// Gives the search tablebases. If they cover the root they rank its moves, and the search
    /// then runs without them, so that it can tell the winning moves apart.
    pub fn consult(&mut self, tablebases: Tablebases) {
        match tablebases.rank(&self.game, &self.root_moves) {
            Some(ranked) => {
                self.signals.add_tablebase_hits(ranked.len() as u64);
                self.root_moves = ranked;
            }
            None => self.tablebases = Some(tablebases),
        }
    }
}
