//! `plumbline explain`: the ledger of a position, and why a move is good or bad.

use std::io::{self, Write};
use std::time::Duration;

use console::style;
use serde_json::{Value, json};

use super::arguments::{Effort, Place, without_number};
use super::interrupt::Interrupt;
use super::{Failure, terminal, view};
use crate::analysis::baseline::Baseline;
use crate::analysis::comparison::{Branch, Comparison};
use crate::analysis::examiner::Examiner;
use crate::analysis::explanation::Explanation;
use crate::analysis::finding::Remark;
use crate::analysis::overview::overview;
use crate::analysis::score::{WhiteScore, pawns};
use crate::analysis::statement::Statement;
use crate::analysis::{side_name, words};
use crate::board::Game;
use crate::engine::Report;

const USUAL_TIME: Duration = Duration::from_secs(1);
/// Past this gap in centipawns between the search and the ledger, the reader is told.
const SEARCH_SEES_MORE: i32 = 50;
const DIFFERENCES_SHOWN: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Say why this move is worse than the best one, or why it is best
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

fn move_json(game: &Game, explanation: &Explanation) -> Value {
    let findings = explanation.findings();
    let mut object = json!({
        "san": game.position().san(explanation.mv),
        "uci": explanation.mv.uci(false),
        "is_best": explanation.is_best(),
        "text": explanation.text(),
        "motifs": explanation.motifs(),
        "findings": findings,
    });
    if let Some(comparison) = &explanation.comparison {
        for (key, branch) in [("better", &comparison.better), ("worse", &comparison.worse)] {
            object[key] = view::line_json(game, branch.score, &branch.moves);
            object[key]["material"] = json!(branch.diff().pawns());
            object[key]["static_cp"] = json!(branch.end_ledger().total());
        }
        object["squares"] = json!(findings.first().map_or(&[][..], |first| &first.squares));
        object["differences"] = json!(comparison.differences());
    }
    object
}

fn wrapped(text: &str) -> String {
    let mut column = 0;
    let words = text.split(' ').map(|word| {
        let gap = if column == 0 {
            ""
        } else if column + word.len() >= 80 {
            "\n"
        } else {
            " "
        };
        column = word.len() + if gap == " " { column + 1 } else { 0 };
        [gap, word].concat()
    });
    words.collect()
}

fn row(name: &str, cp: i32) -> String {
    format!("{name:<71} {:>7}", pawns(cp.into()))
}

fn ledger_rows(game: &Game, statement: &Statement, all: bool) -> Vec<String> {
    let heading = |name: &str, cp: i32| style(row(name, cp)).bold().to_string();
    let detail = |text: &str, cp: i32| row(&format!("  {text}"), cp);
    let mut rows = Vec::new();
    if all {
        for terms in statement.terms.chunk_by(|a, b| a.family == b.family) {
            rows.push(heading(terms[0].family, terms.iter().map(|term| term.cp).sum()));
            rows.extend(terms.iter().map(|term| detail(&term.text, term.cp)));
        }
    } else {
        for section in overview(game.position(), statement) {
            rows.push(heading(&section.heading.0, section.heading.1));
            rows.extend(section.details.iter().map(|(text, cp)| detail(text, *cp)));
        }
    }
    rows.push(heading("Total, in pawns for White", statement.cp));
    if statement.scale < 1.0 {
        let share = statement.scale * 100.0;
        rows.push(format!("This material is drawish, so everything counts {share:.0}%."));
    }
    rows
}

fn line_row(game: &Game, branch: &Branch) -> String {
    format!("{:>7}  {}", branch.white_score(), game.numbered_line(&branch.moves))
}

fn difference_rows(game: &Game, comparison: &Comparison) -> Vec<String> {
    let branches = [&comparison.better, &comparison.worse];
    let [better, worse] = branches.map(|branch| game.position().san(branch.moves[0]));
    let row = |name: &str, [better, worse]: [i32; 2]| {
        format!("  {name:<50}{:>8}{:>8}", pawns(better.into()), pawns(worse.into()))
    };
    let mut rows = vec![format!("\n{:<52}{better:>8}{worse:>8}", "At the ends of these lines")];
    let differences = comparison.differences().into_iter().take(DIFFERENCES_SHOWN);
    rows.extend(differences.map(|term| row(&term.text, [term.better_cp, term.worse_cp])));
    rows.push(row("in all", branches.map(|branch| branch.end_ledger().total())));
    rows
}

fn line_rows(game: &Game, comparison: &Comparison, args: &Args) -> Vec<String> {
    let mut rows = vec![line_row(game, &comparison.better), line_row(game, &comparison.worse)];
    if args.all && comparison.better.is_open() && comparison.worse.is_open() {
        rows.extend(difference_rows(game, comparison));
    }
    rows
}

/// Warns where the ledger is far from the score.
fn caveat(game: &Game, report: &Report, statement: &Statement) -> Option<&'static str> {
    let score = WhiteScore::new(report.best().score, game.position().turn());
    match report.best().moves.is_empty() {
        true => Some("The game is over, so these figures do not count."),
        false => ((score.0.value() - statement.cp).abs() > SEARCH_SEES_MORE)
            .then_some("These figures judge the men where they stand, and play changes that."),
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (game, interrupt) = (args.place.game()?, Interrupt::watch());
    let mv = args.mv.as_deref().map(|word| game.position().parse_move(without_number(word.trim())));
    let mv = mv
        .transpose()
        .map_err(|error| Failure::new(format_args!("--move: {error} in {}", game.fen())))?;
    let limits = args.effort.limits(USUAL_TIME);
    let mut engine = args.effort.engine(&limits, super::core_count())?;
    let statement = Statement::of(game.position(), &Baseline::of(&engine));

    let mut examiner =
        Examiner { engine: &mut engine, limits: &limits, interrupted: &|| interrupt.is_raised() };
    let mut report = examiner.search(&game, &limits.clone().lines(2));
    let threat = examiner.threat_in(&game, &report);
    let judged = mv.or(report.best().moves.first().copied());
    let explanation = judged.map(|mv| examiner.explain(&game, mv, &report.lines, threat.as_ref()));
    let threat = threat.map(|threat| threat.finding);
    terminal::pass_on_notices(&mut engine);

    if args.json {
        report.lines.truncate(1 + usize::from(mv.is_some()));
        let mut object = view::report_json(&game, &report);
        object["static"] = json!(statement);
        object["threat"] = json!(threat.as_ref().map(Remark::from));
        if let Some(explanation) = &explanation {
            object[if mv.is_some() { "move" } else { "best" }] = move_json(&game, explanation);
        }
        writeln!(io::stdout(), "{object}")?;
        return interrupt.outcome();
    }
    let mut rows = vec![view::board(&game)];
    rows.extend(ledger_rows(&game, &statement, args.all));
    rows.extend(caveat(&game, &report, &statement).map(str::to_owned));
    rows.push(String::new());
    let rival = side_name(!game.position().turn());
    rows.extend(threat.map(|threat| wrapped(&words::sentences(rival, &[threat]))));
    if let Some(explanation) = &explanation {
        rows.push(style(wrapped(&explanation.text())).bold().to_string());
        rows.extend(explanation.comparison.iter().flat_map(|it| line_rows(&game, it, args)));
    }
    writeln!(io::stdout(), "{}", rows.join("\n").trim_end())?;
    interrupt.outcome()
}
