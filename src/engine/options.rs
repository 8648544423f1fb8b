//! The options: each is declared once, with its type, its range and what setting it does.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use os_str_bytes::OsStrBytesExt;

use super::book::Book;
use super::{Engine, Error, memory, skill};
use crate::eval::{Family, Weights};
use crate::files;
use crate::search::clock::DEFAULT_OVERHEAD;
use crate::search::{Depth, Probing, Tablebases, TranspositionTable};
use crate::text::{self, excerpt};

pub const DEFAULT_HASH: usize = 16;
pub const MAX_THREADS: usize = 256;
const DEFAULT_ELO: i64 = 1500;
/// How UCI writes an empty string.
pub const EMPTY: &str = "<empty>";

/// The options that are plain values.
pub struct Settings {
    pub multi_pv: usize,
    pub move_overhead: Duration,
    pub chess960: bool,
    pub show_wdl: bool,
    pub analyse_mode: bool,
    pub explain: bool,
    pub limit_strength: bool,
    pub elo: i64,
    pub own_book: bool,
    pub probing: Probing,
    /// Whether the engines of a cluster exchange TT entries.
    pub share_hash: bool,
    /// A percentage for each family.
    style: [i32; Family::ALL.len()],
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            multi_pv: 1,
            move_overhead: DEFAULT_OVERHEAD,
            chess960: false,
            show_wdl: false,
            analyse_mode: false,
            explain: false,
            limit_strength: false,
            elo: DEFAULT_ELO,
            own_book: false,
            probing: Probing::DEFAULT,
            share_hash: true,
            style: [100; Family::ALL.len()],
        }
    }
}

type Outcome = Result<(), String>;
type Setter<T> = Box<dyn Fn(&mut Engine, T) -> Outcome>;

pub enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        set: Setter<i64>,
    },
    Check {
        default: bool,
        set: fn(&mut Engine, bool),
    },
    /// Empty by default.
    Path(fn(&mut Engine, Option<&Path>) -> Outcome),
    Button(fn(&mut Engine)),
}

fn spin(
    default: i64,
    min: i64,
    max: i64,
    set: impl Fn(&mut Engine, i64) -> Outcome + 'static,
) -> Kind {
    Kind::Spin { default, min, max, set: Box::new(set) }
}

/// A spin that cannot fail.
fn dial(default: i64, min: i64, max: i64, set: impl Fn(&mut Engine, i64) + 'static) -> Kind {
    spin(default, min, max, move |engine, value| {
        set(engine, value);
        Ok(())
    })
}

/// A check that is off by default.
fn switch(set: fn(&mut Engine, bool)) -> Kind {
    Kind::Check { default: false, set }
}

fn style(family: Family) -> Kind {
    dial(100, 0, 200, move |engine, percent| {
        engine.settings.style[family as usize] = percent as i32;
        engine.apply_style();
    })
}

/// Every option, in the order that hosts are told of them.
pub fn all() -> Vec<(&'static str, Kind)> {
    let most_men = Probing::DEFAULT.men as i64;
    let options = [
        ("Hash", spin(DEFAULT_HASH as i64, 1, 1 << 20, |e, size| e.resize_tt(size as usize))),
        ("Clear Hash", Kind::Button(Engine::reset)),
        ("Threads", spin(1, 1, MAX_THREADS as i64, |e, count| e.resize_workers(count as usize))),
        (
            "Move Overhead",
            dial(DEFAULT_OVERHEAD.as_millis() as i64, 0, 10_000, |e, millis| {
                e.settings.move_overhead = Duration::from_millis(millis as u64)
            }),
        ),
        // The host decides when to ponder. The option only tells it that we can.
        ("Ponder", switch(|_, _| {})),
        ("MultiPV", dial(1, 1, 256, |e, lines| e.settings.multi_pv = lines as usize)),
        ("UCI_Chess960", switch(|e, on| e.settings.chess960 = on)),
        ("UCI_ShowWDL", switch(|e, on| e.settings.show_wdl = on)),
        ("UCI_AnalyseMode", switch(|e, on| e.settings.analyse_mode = on)),
        #[cfg(feature = "review")]
        ("Explain", switch(|e, on| e.settings.explain = on)),
        ("UCI_LimitStrength", switch(|e, on| e.set_strength(on, e.settings.elo))),
        (
            "UCI_Elo",
            dial(DEFAULT_ELO, skill::WEAKEST, skill::STRONGEST, |e, elo| {
                e.set_strength(e.settings.limit_strength, elo)
            }),
        ),
        ("SyzygyPath", Kind::Path(Engine::load_tablebases)),
        (
            "SyzygyProbeLimit",
            dial(most_men, 0, most_men, |e, men| e.settings.probing.men = men as usize),
        ),
        (
            "SyzygyProbeDepth",
            dial(Probing::DEFAULT.depth.into(), 1, 100, |e, depth| {
                e.settings.probing.depth = depth as Depth
            }),
        ),
        (
            "Syzygy50MoveRule",
            Kind::Check {
                default: Probing::DEFAULT.fifty_move_rule,
                set: Engine::set_fifty_move_rule,
            },
        ),
        ("OwnBook", switch(|e, on| e.settings.own_book = on)),
        ("BookFile", Kind::Path(Engine::load_book)),
        ("EvalFile", Kind::Path(Engine::load_weights)),
        ("Material", style(Family::Material)),
        ("Pawn Structure", style(Family::PawnStructure)),
        ("Mobility", style(Family::Mobility)),
        ("King Safety", style(Family::KingSafety)),
        ("Center Control", style(Family::CenterControl)),
        #[cfg(feature = "cluster")]
        ("Share Hash", Kind::Check { default: true, set: |e, on| e.settings.share_hash = on }),
    ];
    #[cfg(feature = "spsa")]
    let options = options.into_iter().chain(crate::search::params::ALL.iter().map(|parameter| {
        let (min, max) = parameter.range.clone().into_inner();
        let set = |_: &mut Engine, value: i64| {
            parameter.value.store(value as i32, std::sync::atomic::Ordering::Relaxed)
        };
        (parameter.name, dial(parameter.default.into(), min.into(), max.into(), set))
    }));
    options.into_iter().collect()
}

/// Whether two option names are the same but for case and spacing.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let squeeze = |name: &str| name.split_whitespace().collect::<String>().to_lowercase();
    squeeze(a) == squeeze(b)
}

/// The path in an option's value, without the quotes that Windows copies with it.
pub fn path_in(value: &OsStr) -> Option<&Path> {
    let value = trimmed(value);
    let bare = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let path = bare.filter(|bare| !bare.contains('"')).unwrap_or(value);
    (!path.is_empty() && path != EMPTY).then(|| Path::new(path))
}

fn trimmed(text: &OsStr) -> &OsStr {
    text.trim_matches('\n').trim_matches('\t').trim_matches(' ')
}

impl Engine {
    /// Sets a UCI option. A number outside its range counts as the nearest one inside.
    ///
    /// # Errors
    ///
    /// [`Error::Option`] if the name is unknown or the value cannot be used.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.set_raw_option(name, value.trim().as_ref())
    }

    /// A path need not be Unicode.
    pub(crate) fn set_raw_option(&mut self, name: &str, value: &OsStr) -> Result<(), Error> {
        let found = all().into_iter().find(|(known, _)| is_same_name(known, name));
        let (name, kind) = found
            .ok_or_else(|| Error::Option(format!("no option is named '{}'", excerpt(name))))?;
        log::info!("{name} = {value:?}");
        let outcome = self.apply(name, kind, value);
        // A refused value changes nothing, except in these two.
        if outcome.is_ok() || ["Threads", "SyzygyPath"].contains(&name) {
            self.cluster.iter_mut().for_each(|cluster| cluster.set_option(name, value));
        }
        outcome.map_err(|cause| Error::Option(format!("{name}: {cause}")))
    }

    fn apply(&mut self, name: &str, kind: Kind, raw: &OsStr) -> Outcome {
        let text = raw.to_string_lossy();
        let value = text.trim();
        match kind {
            Kind::Spin { min, max, set, .. } => {
                let number = text::whole_number(value);
                let asked =
                    number.ok_or_else(|| format!("'{}' is not a number", excerpt(value)))?;
                let allowed = asked.clamp(min, max);
                if allowed != asked {
                    self.notices.push(format!("{name} runs from {min} to {max}; using {allowed}"));
                }
                return set(self, allowed);
            }
            Kind::Check { set, .. } => match value.to_lowercase().as_str() {
                "true" | "on" | "1" => set(self, true),
                "false" | "off" | "0" => set(self, false),
                _ => return Err(format!("'{}' is neither true nor false", excerpt(value))),
            },
            Kind::Path(set) => return set(self, path_in(raw)),
            Kind::Button(press) => press(self),
        }
        Ok(())
    }

    fn resize_tt(&mut self, mebibytes: usize) -> Outcome {
        let current = self.tt.mebibytes();
        let refuse = |cause: String| {
            format!("cannot allocate {mebibytes} MiB ({cause}); keeping {current} MiB")
        };
        if mebibytes != current {
            let released = if self.tt.is_resident() { current } else { 0 };
            let free = memory::available().map(|bytes| (bytes >> 20) + released);
            if let Some(free) = free.filter(|&free| mebibytes > free.max(current)) {
                return Err(refuse(format!("{free} MiB are free")));
            }
            let table = memory::with_room_to_spare(|| TranspositionTable::new(mebibytes))
                .map_err(|error| refuse(error.to_string()))?;
            // The old table goes before the new one is touched, so the two never add up.
            self.workers.forget();
            (self.tt, self.is_fresh) = (Arc::new(table), true);
        }
        self.warm_up();
        Ok(())
    }

    fn resize_workers(&mut self, count: usize) -> Outcome {
        // Only a table whose pages have been written counts as memory in use.
        self.warm_up();
        let started = self.workers.resize(count);
        self.workers.forget();
        started
            .map_err(|error| format!("only {} threads would start: {error}", self.workers.count()))
    }

    /// The table holds evaluations, which a change of strength makes stale.
    fn set_strength(&mut self, limited: bool, elo: i64) {
        let before = self.settings.limit_strength.then_some(self.settings.elo);
        (self.settings.limit_strength, self.settings.elo) = (limited, elo);
        if before != limited.then_some(elo) {
            self.reset();
        }
    }

    /// The TT holds results that depend on the rule.
    fn set_fifty_move_rule(&mut self, applies: bool) {
        if std::mem::replace(&mut self.settings.probing.fifty_move_rule, applies) != applies {
            self.reset();
        }
    }

    fn load_tablebases(&mut self, folders: Option<&Path>) -> Outcome {
        self.tablebases = folders.map(|folders| {
            // Hosts on every system also use the separator of Windows.
            let parts = folders
                .as_os_str()
                .split(';')
                .flat_map(|part| std::env::split_paths(trimmed(part)));
            Tablebases::open(parts.filter(|path| !path.as_os_str().is_empty()))
        });
        self.reset();
        match self.tablebase_files() {
            Some(0) => Err("no tablebase file was found, so none is in use".to_owned()),
            _ => Ok(()),
        }
    }

    fn load_book(&mut self, path: Option<&Path>) -> Outcome {
        let open = |path: &Path| {
            files::open_ordinary(path)
                .and_then(Book::new)
                .map_err(|error| format!("{}: {error}", path.display()))
        };
        self.book = path.map(open).transpose()?;
        Ok(())
    }

    fn load_weights(&mut self, path: Option<&Path>) -> Outcome {
        self.plain_weights = match path {
            Some(path) => {
                let (weights, notice) = Weights::load(path, files::open_ordinary(path))
                    .map_err(|error| format!("{error}; the weights in use stay"))?;
                self.notices.extend(notice);
                Arc::new(weights)
            }
            None => Weights::built_in(),
        };
        self.apply_style();
        Ok(())
    }

    /// The style is folded into the weights here, so it costs the search nothing.
    fn apply_style(&mut self) {
        let styled = self.plain_weights.styled(|family| self.settings.style[family as usize]);
        if styled != *self.weights {
            self.weights = Arc::new(styled);
            self.reset();
        }
    }
}
