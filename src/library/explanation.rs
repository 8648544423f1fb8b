//! Reasons and plans.

use serde::Serialize;

use super::{Analysis, Ledger, Line, Section};
use crate::analysis::appraisal::Appraisal;
use crate::analysis::comparison::{Branch, Difference};
use crate::analysis::motifs::Motif;
use crate::analysis::{finding, plans, square_names};
use crate::board::Game;

/// One thing that is said of a move: a clause of its reason, or a tactic in its line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `fork`, `material` or `king-safety`.
    pub kind: &'static str,
    /// What the move has to do with it: `allowed`, `missed`, `played`, `parried` or `threatened`.
    pub role: &'static str,
    /// The squares that it speaks of.
    pub squares: Vec<String>,
    /// A clause with the move as its subject, such as `loses a pawn to 12. Bxf7+`.
    pub text: String,
    /// What a positional finding is worth in centipawns: the mean over many continuations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cp: Option<i32>,
    /// The standard error of that mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_cp: Option<i32>,
}

impl Finding {
    pub(crate) fn new(finding: &finding::Finding) -> Finding {
        let (kind, role, squares) = (finding.kind(), finding.part.name(), finding.squares());
        let (cp, error_cp) =
            finding.size.map(|size| (size.mean.round() as i32, size.error.round() as i32)).unzip();
        Finding { kind, role, squares: square_names(squares), text: finding.clause(), cp, error_cp }
    }

    fn of_motif(motif: &Motif) -> Finding {
        let (kind, role, squares) = (motif.kind().name(), motif.part.name(), motif.squares());
        Finding {
            kind,
            role,
            squares: square_names(squares),
            text: motif.text(),
            cp: None,
            error_cp: None,
        }
    }
}

/// One of the two lines that a reason compares, up to a quiet position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComparedLine {
    /// Its moves and its score.
    #[serde(flatten)]
    pub line: Line,
    /// What the side that moves first gains along it, in pawns.
    pub material: i32,
    /// The evaluation of its end, for White.
    pub static_cp: i32,
}

/// A move beside the best one, or the best beside the next best.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The line of the better move.
    pub better: ComparedLine,
    /// The line of the worse move.
    pub worse: ComparedLine,
    /// The squares that the first finding speaks of.
    pub squares: Vec<String>,
    /// The terms that differ between the ends of the two lines, largest first.
    pub differences: Vec<Difference>,
    /// Neither line ends in a mate or a draw, so the ledgers of their ends mean something.
    #[serde(skip)]
    pub(crate) is_open: bool,
}

/// Why a move is good or bad.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    san: String,
    uci: String,
    is_best: bool,
    text: String,
    findings: Vec<Finding>,
    motifs: Vec<Finding>,
    #[serde(flatten)]
    comparison: Option<Comparison>,
}

impl Explanation {
    pub(crate) fn new(game: &Game, appraisal: &Appraisal) -> Explanation {
        let findings: Vec<Finding> = appraisal.findings().map(Finding::new).collect();
        let compared = |branch: &Branch| ComparedLine {
            line: Line::new(game, branch.score, &branch.moves),
            material: branch.diff().pawns(),
            static_cp: branch.end_ledger().total(),
        };
        let comparison = appraisal.comparison.as_ref().map(|comparison| Comparison {
            better: compared(&comparison.better),
            worse: compared(&comparison.worse),
            squares: findings.first().map(|first| first.squares.clone()).unwrap_or_default(),
            differences: comparison.differences(),
            is_open: comparison.better.is_open() && comparison.worse.is_open(),
        });
        Explanation {
            san: game.position().san(appraisal.mv),
            uci: appraisal.mv.uci(false),
            is_best: appraisal.is_best(),
            text: appraisal.text(),
            motifs: appraisal.motifs.iter().map(Finding::of_motif).collect(),
            findings,
            comparison,
        }
    }

    /// The move, in SAN.
    pub fn san(&self) -> &str {
        &self.san
    }

    /// Whether no move was found to be better.
    pub fn is_best(&self) -> bool {
        self.is_best
    }

    /// The verdict and its reasons, in a few sentences.
    pub fn text(&self) -> String {
        self.text.clone()
    }

    /// What speaks against the move unless it is best, and then what speaks for it.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    /// The tactics that the move allows, misses, plays or parries.
    pub fn motifs(&self) -> Vec<Finding> {
        self.motifs.clone()
    }

    /// The better move and the worse, with their scores. There is none for the only legal move.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }
}

/// One thing that a side should aim for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// `white` or `black`.
    pub side: String,
    /// `castle`, `pawn-break`, `passed-pawn`, `better-square` or `trade`.
    pub kind: &'static str,
    /// The square of the pawn, or those that a piece goes from and to.
    pub squares: Vec<String>,
    /// Such as `play for the pawn break d4`.
    pub text: String,
}

impl Plan {
    pub(crate) fn new(plans::Plan { side, aim }: plans::Plan) -> Plan {
        let squares = aim.squares().iter().map(ToString::to_string).collect();
        Plan { side: side.to_string(), kind: aim.kind(), squares, text: aim.words() }
    }
}

/// All that `plumbline explain` says of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Examination {
    /// The best line, and the next best if a move was asked about.
    #[serde(flatten)]
    pub analysis: Analysis,
    /// The whole evaluation.
    #[serde(rename = "static")]
    pub ledger: Ledger,
    /// The same on one screen.
    pub overview: Vec<Section>,
    /// What the side that is not to move threatens.
    pub threat: Option<Finding>,
    /// What each side should aim for.
    pub plans: Vec<Plan>,
    /// The plans in two or three sentences, or nothing.
    pub plans_text: String,
    /// Why the move that was asked about is good or bad.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub asked: Option<Explanation>,
    /// Why the best move is best, if none was asked about and the game goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Explanation>,
}
