//! `plumbline explain`: the ledger of a position, and why a move is good or bad.

use std::io::{self, Write};
use std::time::Duration;

use console::style;
use serde_json::json;

use super::arguments::Effort;
use super::interrupt::Interrupt;
use super::place::Place;
use super::view::{self, wrapped};
use super::{Failure, terminal};
use crate::analysis::score::pawns;
use crate::analysis::side_name;
use crate::board::without_number;
use crate::library::{Comparison, Examination, Game};

const USUAL_TIME: Duration = Duration::from_secs(1);
/// Past this gap in centipawns between the search and the ledger, the reader is told.
const SEARCH_SEES_MORE: i32 = 50;
/// A position that the search scores this high is not called drawish, whatever its material.
const CLEAR_LEAD: i32 = 150;
const DIFFERENCES_SHOWN: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Say why this move is worse than the best one, or why it is best [default: the move of the game at --at]
    #[arg(long = "move", value_name = "MOVE")]
    mv: Option<String>,
    #[command(flatten)]
    effort: Effort,
    /// List every term, and how the two lines of a move differ
    #[arg(long)]
    all: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn row(name: &str, cp: Option<i32>) -> String {
    let figure = cp.map_or(String::new(), |cp| pawns(cp.into()));
    format!("{name:<71} {figure:>7}").trim_end().to_owned()
}

fn ledger_rows(Examination { ledger, overview, .. }: &Examination, all: bool) -> Vec<String> {
    let heading = |name: &str, cp: i32| style(row(name, Some(cp))).bold().to_string();
    let detail = |text: &str, cp: Option<i32>| row(&format!("  {text}"), cp);
    let mut rows = Vec::new();
    if all {
        for terms in ledger.terms.chunk_by(|a, b| a.family == b.family) {
            rows.push(heading(terms[0].family, terms.iter().map(|term| term.cp).sum()));
            rows.extend(terms.iter().map(|term| detail(&term.text, Some(term.cp))));
        }
    } else {
        for section in overview {
            rows.push(heading(&section.heading, section.cp));
            rows.extend(section.details.iter().map(|it| detail(&it.text, it.cp)));
        }
    }
    rows.push(heading("Total, in pawns for White", ledger.cp));
    rows
}

/// Says where the ledger is scaled down, and where it is far from the score.
fn caveats(Examination { analysis, ledger, .. }: &Examination) -> Vec<String> {
    let score = analysis.lines[0].score.0.value();
    if analysis.bestmove.is_none() {
        return vec!["The game is over, so these figures do not count.".to_owned()];
    }
    let scaled = (ledger.scale < 1.0).then(|| {
        let cause =
            if score.abs() < CLEAR_LEAD { "This material is drawish" } else { "Few men are left" };
        format!("{cause}, so everything counts {:.0}%.", ledger.scale * 100.0)
    });
    let is_far = (score - ledger.cp).abs() > SEARCH_SEES_MORE;
    let far = is_far
        .then(|| "These figures judge the men where they stand, and play changes that.".to_owned());
    scaled.into_iter().chain(far).collect()
}

fn line_rows(comparison: &Comparison, all: bool) -> Vec<String> {
    let lines = [&comparison.better, &comparison.worse];
    let mut rows = lines.map(|it| format!("{:>7}  {}", it.line.score, it.line.text)).to_vec();
    if all && comparison.is_open {
        let [better, worse] = lines.map(|it| &it.line.san[0]);
        let row = |name: &str, [better, worse]: [i32; 2]| {
            format!("  {name:<50}{:>8}{:>8}", pawns(better.into()), pawns(worse.into()))
        };
        rows.push(format!("\n{:<52}{better:>8}{worse:>8}", "At the ends of these lines"));
        let differences = comparison.differences.iter().take(DIFFERENCES_SHOWN);
        rows.extend(differences.map(|term| row(&term.text, [term.better_cp, term.worse_cp])));
        rows.push(row("in all", lines.map(|it| it.static_cp)));
    }
    rows
}

fn text(game: &Game, examination: &Examination, all: bool) -> String {
    let Examination { threat, plans_text, asked, best, .. } = examination;
    let mut rows =
        [vec![view::board(&game.0)], ledger_rows(examination, all), caveats(examination)].concat();
    rows.push(String::new());
    let rival = side_name(!game.0.position().turn());
    rows.extend(threat.iter().map(|threat| wrapped(&format!("{rival} {}.", threat.text), "")));
    if let Some(explanation) = asked.as_ref().or(best.as_ref()) {
        rows.push(style(wrapped(&explanation.text(), "")).bold().to_string());
        rows.extend(explanation.comparison().iter().flat_map(|it| line_rows(it, all)));
    }
    rows.extend([String::new(), wrapped(plans_text, "")]);
    rows.join("\n").trim_end().to_owned()
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (game, played) = args.place.game()?;
    let (game, interrupt) = (Game(game), Interrupt::watch());
    let mv = args.mv.as_deref().map(|word| game.parse_move(without_number(word.trim())));
    let mv = mv
        .transpose()
        .map_err(|error| Failure::new(format_args!("--move: {error} in {}", game.0.fen())))?
        .or_else(|| played?.to_shakmaty(&game.position()));
    let limits = args.effort.limits(USUAL_TIME).or(Interrupt::limit());
    let mut engine = args.effort.engine(&limits, super::core_count())?;
    let examination = engine.examine(&game, mv, &limits).map_err(Failure::new)?;
    terminal::pass_on_notices(&mut engine);
    let output = if args.json {
        json!(examination).to_string()
    } else {
        text(&game, &examination, args.all)
    };
    writeln!(io::stdout(), "{output}")?;
    interrupt.outcome()
}
