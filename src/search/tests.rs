use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::textbook::{self, alpha_beta, minimax};
use super::*;
use crate::board::tests::{game, play, random_positions};
use crate::board::{Ending, Game, Move, Position};
use crate::eval::{Evaluator, Weights};

fn request(game: &Game, depth: Depth) -> Request {
    Request { depth, ..Request::new(game.clone()) }
}

fn task_for(request: Request) -> Task {
    Task::new(request, Arc::new(TranspositionTable::new(1).unwrap()), Weights::built_in())
}

fn task(game: &Game, depth: Depth) -> Task {
    task_for(request(game, depth))
}

fn best(task: &Task) -> Line {
    Searcher::new().unwrap().search_as_main(task, &mut |_| {}).remove(0)
}

/// Chess to a fixed depth, with values for the side to move at the root. Past the depth, a side
/// that is not in check chooses between its noisy moves and standing pat.
#[derive(Clone)]
struct Chess<'a> {
    game: Game,
    ply: usize,
    depth: usize,
    stands_pat: bool,
    has_quiescence: bool,
    evaluator: &'a RefCell<Evaluator>,
}

impl Chess<'_> {
    fn is_drawn(&self) -> bool {
        let position = self.game.position();
        self.ply > 0
            && (self.game.key_history().is_repetition(self.ply)
                || position.is_fifty_move_draw()
                || position.is_insufficient_material()
                || !position.in_check() && position.legal_moves().is_empty())
    }
}

impl textbook::Game for Chess<'_> {
    fn is_maximising(&self) -> bool {
        self.ply.is_multiple_of(2)
    }

    fn children(&self) -> Vec<Self> {
        let position = self.game.position();
        if self.stands_pat || self.is_drawn() || (self.ply >= self.depth && !self.has_quiescence) {
            return Vec::new();
        }
        let may_stand = self.ply >= self.depth && !position.in_check();
        let mut moves = position.legal_moves();
        moves.retain(|mv| !may_stand || position.is_noisy(*mv));
        moves.sort_by_key(|&mv| std::cmp::Reverse(position.victim(mv)));
        let after = |mv| Chess { game: self.game.after(&[mv]), ply: self.ply + 1, ..self.clone() };
        let stand = may_stand.then(|| Chess { stands_pat: true, ..self.clone() });
        stand.into_iter().chain(moves.into_iter().map(after)).collect()
    }

    fn value(&self) -> i32 {
        let value = if self.is_drawn() {
            0
        } else if self.game.position().is_checkmate() {
            Score::mated_in(self.ply).value()
        } else {
            self.evaluator.borrow_mut().evaluate(self.game.position())
        };
        if self.is_maximising() { value } else { -value }
    }
}

fn chess<'a>(game: &Game, depth: usize, evaluator: &'a RefCell<Evaluator>) -> Chess<'a> {
    Chess { game: game.clone(), ply: 0, depth, stands_pat: false, has_quiescence: true, evaluator }
}

#[test]
fn alpha_beta_finds_the_minimax_value_of_chess_in_fewer_nodes() {
    let evaluator = RefCell::new(Evaluator::new(Weights::built_in()).unwrap());
    for game in random_positions(1, 1).iter().step_by(40) {
        let (tree, mut pruned, mut full) =
            (Chess { has_quiescence: false, ..chess(game, 3, &evaluator) }, 0, 0);
        assert_eq!(alpha_beta(&tree, &mut pruned), minimax(&tree, &mut full));
        assert!(pruned < full);
    }
}

/// `make nodes` prints this table. Minimax visits every line, so perft counts its nodes.
#[test]
#[ignore = "a measurement that takes a while"]
fn each_search_needs_fewer_nodes_by_depth() {
    let (start, evaluator) =
        (Game::default(), RefCell::new(Evaluator::new(Weights::built_in()).unwrap()));
    let mut every_line = 1;
    println!("| Depth | Minimax | Alpha-beta | Plumbline |");
    for depth in 1..=6 {
        every_line += start.position().perft(depth as u32, &|| false);
        let (mut pruned, task) = (0, task(&start, depth as Depth));
        alpha_beta(
            &Chess { has_quiescence: false, ..chess(&start, depth, &evaluator) },
            &mut pruned,
        );
        best(&task);
        let selective = task.signals.nodes();
        println!("| {depth} | {every_line} | {pruned} | {selective} |");
        assert!(depth < 3 || (selective < pruned && pruned < every_line));
    }
}

#[test]
fn without_its_selective_techniques_the_search_gives_the_textbook_value() {
    let evaluator = RefCell::new(Evaluator::new(Weights::built_in()).unwrap());
    // Crowded random positions have capture trees that the textbook would need hours for.
    let positions = random_positions(2, 24)
        .into_iter()
        .filter(|game| game.move_number() < 5 || game.position().occupied().count() < 18);
    let mut compared = 0;
    for game in positions.step_by(45) {
        let depth = if game.position().occupied().count() < 10 { 4 } else { 3 };
        let line = best(&task_for(Request { selective: false, ..request(&game, depth) }));
        let expected = alpha_beta(&chess(&game, depth as usize, &evaluator), &mut 0);
        assert_eq!(line.score.value(), expected, "{}", game.fen());
        compared += 1;
    }
    assert!(compared >= 40);
}

#[test]
fn every_line_is_legal_stops_with_the_game_and_runs_to_its_mate() {
    let (mut searcher, mut mates) = (Searcher::new().unwrap(), 0);
    for (index, start) in random_positions(3, 30).iter().step_by(19).enumerate() {
        let (nodes, lines) = (200 + index as u64 * 40, 1 + index % 3);
        let task = task_for(Request { nodes, lines, ..request(start, 30) });
        searcher.search_as_main(&task, &mut |progress| {
            let Progress::Lines(lines) = progress else { return };
            for line in lines {
                let mut game = start.clone();
                for &mv in &line.moves {
                    assert!(
                        game.ending().is_none() && game.position().is_playable(mv),
                        "{}",
                        start.fen()
                    );
                    game.play(mv);
                }
                if let Some(plies) =
                    line.score.plies_to_mate().filter(|_| line.bound == Bound::Exact)
                {
                    assert_eq!((line.moves.len(), game.ending()), (plies, Some(Ending::Checkmate)));
                    mates += 1;
                }
            }
        });
    }
    assert!(mates > 50);
}

#[test]
fn mate_distances_are_exact() {
    for (fen, moves) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", 1),
        ("7k/8/5K2/8/8/8/8/R7 w - -", 2),
        ("7k/8/6K1/8/8/8/8/R7 b - -", -1),
        ("r6k/6pp/8/6N1/8/1Q6/8/6K1 w - -", 4),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", 1),
    ] {
        let line = best(&task(&game(fen), 22));
        assert_eq!((line.score.moves_to_mate(), line.bound), (Some(moves), Bound::Exact), "{fen}");
    }
}

#[test]
fn a_sacrifice_that_mates_a_cornered_king_is_seen_early() {
    for fen in [
        // Morphy's Ra6 leaves Black in zugzwang.
        "kbK5/pp6/1P6/8/8/8/8/R7 w - -",
        "r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -",
    ] {
        let line = best(&task(&game(fen), 10));
        assert_eq!(line.score.moves_to_mate(), Some(2), "{fen}");
    }
}

#[test]
fn quiescence_sees_a_quiet_mate_and_a_stalemate_with_pieces() {
    // Taking the pawn leaves the back rank.
    let line = best(&task(&game("4r1k1/5ppp/8/8/8/8/p4PPP/R5K1 w - -"), 1));
    assert_ne!(line.moves[0].uci(false), "a1a2");
    // Taking the knight leaves Black a pinned bishop and no move.
    let mut task = task(&game("kb5R/8/1K6/8/8/8/1n6/B7 w - -"), 1);
    task.request.root_moves.retain(|root| root.mv.uci(false) == "a1b2");
    assert_eq!(best(&task).score, Score::DRAW);
}

#[test]
fn a_proven_mate_is_never_replaced_by_less() {
    let mut mates = 0;
    for start in random_positions(4, 30).iter().step_by(23) {
        let mut last = Score::DRAW;
        Searcher::new().unwrap().search_as_main(
            &task_for(Request { nodes: 4000, ..request(start, 30) }),
            &mut |progress| {
                let Progress::Lines([line]) = progress else { return };
                assert!(!last.is_nearer_mate_than(line.score), "{}", start.fen());
                last = if line.runs_to_mate() { line.score } else { Score::DRAW };
            },
        );
        mates += usize::from(last.plies_to_mate().is_some());
    }
    assert!(mates > 20);
}

/// Whether the side to move mates within so many plies, by trying every line.
fn forces_mate(position: &Position, plies: usize) -> bool {
    position.legal_moves().iter().map(|&mv| position.play(mv)).any(|after| {
        let replies = after.legal_moves();
        let loses = |&reply: &Move| plies > 2 && forces_mate(&after.play(reply), plies - 2);
        (after.in_check() || !replies.is_empty()) && replies.iter().all(loses)
    })
}

#[test]
fn every_short_mate_that_the_tt_claims_is_real() {
    let mut claims = 0;
    for start in random_positions(5, 30).iter().step_by(17) {
        let task = task_for(Request { nodes: 6000, lines: 2, ..request(start, 30) });
        best(&task);
        let after = |position: Position| {
            position.legal_moves().into_iter().map(move |mv| position.play(mv))
        };
        for position in after(start.position().clone()).flat_map(after) {
            let entry = task.tt.probe(position.key()).filter(|entry| entry.bound.has_lower());
            let score = entry.map(|entry| Score::from_stored(entry.score, 0, 0));
            if let Some(plies @ ..=3) =
                score.filter(|score| score.is_win()).and_then(Score::plies_to_mate)
            {
                assert!(forces_mate(&position, plies), "{}", start.fen());
                claims += 1;
            }
        }
    }
    assert!(claims > 200);
}

#[test]
fn an_unsearched_line_does_not_give_the_queen_away() {
    let task = task_for(Request {
        nodes: 1,
        lines: 99,
        ..request(&game("4k3/8/2p5/3p4/8/8/8/3QK3 w - -"), 9)
    });
    assert_ne!(best(&task).moves[0].uci(false), "d1d5");
}

#[test]
fn no_iteration_mistakes_a_fortress_for_a_win_or_stalls_on_it() {
    for fen in [
        "k7/8/8/P7/P7/2K5/8/2B5 w - -",
        "8/8/8/8/3k4/p2b4/p7/K7 w - -",
        "1k6/1p6/1P6/8/3K4/4B3/8/8 w - -",
        "k7/P7/8/1N6/8/8/8/4K3 w - -",
        "1k6/1p6/2r5/8/8/8/4Q3/4K3 w - -",
    ] {
        let task = task_for(Request { nodes: 400_000, ..request(&game(fen), 22) });
        let lines = Searcher::new().unwrap().search_as_main(&task, &mut |progress| {
            let Progress::Lines([line]) = progress else { return };
            assert!(line.depth < 8 || line.score.value().abs() < 75, "{fen}: {line:?}");
        });
        assert_eq!(lines[0].depth, 22, "{fen}");
    }
}

#[test]
fn a_long_iteration_keeps_reporting() {
    // Without pruning, an iteration soon takes more nodes than may pass in silence.
    let nodes = 4 * searcher::HEARTBEAT;
    let task = task_for(Request {
        nodes,
        selective: false,
        ..request(&game("8/8/3k4/8/3r4/8/3BR3/3K4 w - -"), 99)
    });
    let (mut last, mut heartbeats) = (0, 0);
    Searcher::new().unwrap().search_as_main(&task, &mut |progress| {
        let before = std::mem::replace(&mut last, task.signals.nodes());
        assert!(last - before < searcher::HEARTBEAT + 2000);
        heartbeats += usize::from(matches!(progress, Progress::Trying { .. }));
    });
    assert!(heartbeats > 0);
}

/// Its first iteration has hundreds of thousands of captures to play out.
const QUEENS: &str = "4kbnr/qqqqqqq1/n7/6q1/b7/q7/QQQQQQQQ/RQBNKB1R w - -";

#[test]
fn the_first_iteration_obeys_every_limit_and_still_gives_its_lines() {
    let start = game(QUEENS);
    type Limit = fn(&mut Task);
    let limits: [(Limit, u64); 4] = [
        (|task| task.request.nodes = 1, 1),
        (|task| task.request.nodes = 700, 700),
        (|task| task.signals.stop(), 1100),
        (|task| task.signals.set_limits(None, Duration::ZERO), 1100),
    ];
    for (limit, most) in limits {
        let mut task = task_for(Request { lines: 3, ..request(&start, 9) });
        limit(&mut task);
        let lines = Searcher::new().unwrap().search_as_main(&task, &mut |_| {});
        assert!(task.signals.nodes() <= most, "{}", task.signals.nodes());
        let firsts: HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
        assert_eq!(firsts.len(), 3);
        assert!(firsts.into_iter().all(|mv| start.position().is_playable(mv)));
    }
}

#[test]
fn draws_score_exactly_zero() {
    let nearly_threefold = play(game("7k/8/8/8/8/8/q7/6K1 b - -"), "Kh7 Kh1 Kh8 Kg1 Kh7 Kh1 Kh8");
    let others = [
        "7k/8/8/8/8/8/8/KQ6 b - - 99 80",
        "7k/8/8/8/8/8/8/KB6 w - -",
        "7k/5Q2/6K1/8/8/8/8/8 b - -",
    ];
    for game in others.map(game).into_iter().chain([nearly_threefold]) {
        assert_eq!(best(&task(&game, 8)).score, Score::DRAW, "{}", game.fen());
    }
}

#[test]
fn a_short_first_iteration_finishes_even_when_stopped() {
    let task = task(&Game::default(), 20);
    task.signals.stop();
    let line = best(&task);
    assert_eq!((line.depth, line.bound), (1, Bound::Exact));
    assert!(!line.moves.is_empty());
}

#[test]
fn a_node_limit_is_kept_to_the_node() {
    let task = task_for(Request { nodes: 5000, ..request(&Game::default(), 99) });
    best(&task);
    assert_eq!(task.signals.nodes(), 5000);
}

#[test]
fn the_basic_mates_are_won_without_tablebases() {
    for (fen, nodes) in [
        ("8/8/8/4k3/8/8/8/KQ6 w - -", 3000),
        ("8/8/8/4k3/8/8/8/KR6 w - -", 5000),
        ("8/8/8/4k3/8/8/8/KBB5 w - -", 20_000),
        ("8/8/8/4k3/8/8/8/KBN5 w - -", 60_000),
    ] {
        let (mut game, mut searcher, tt) =
            (game(fen), Searcher::new().unwrap(), Arc::new(TranspositionTable::new(8).unwrap()));
        while game.ending().is_none() {
            tt.new_search();
            let task =
                Task::new(Request { nodes, ..request(&game, 60) }, tt.clone(), Weights::built_in());
            game.play(searcher.search_as_main(&task, &mut |_| {})[0].moves[0]);
        }
        assert_eq!(game.ending(), Some(Ending::Checkmate), "{fen}");
    }
}

#[test]
fn stored_mates_keep_their_distance_from_the_node() {
    let stored = Score::mate_in(9).to_stored(4);
    assert_eq!(Score::from_stored(stored, 2, 0), Score::mate_in(7));
    assert_eq!(Score::from_stored(Score::mated_in(8).to_stored(4), 6, 0), Score::mated_in(10));
    assert!(!Score::from_stored(stored, 2, 97).is_proven());
}

#[test]
fn a_mate_that_only_a_helper_has_found_is_the_answer() {
    let start = game("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq -");
    let (helped, helpers) = (task_for(Request { nodes: 1, ..request(&start, 9) }), task(&start, 9));
    assert!(!best(&task_for(helped.request.clone())).score.is_win());
    Searcher::new().unwrap().search_as_helper(&helpers, 1);
    helpers.ballots.take().for_each(|ballot| helped.ballots.cast(ballot));
    let mut shown = Vec::new();
    let lines = Searcher::new().unwrap().search_as_main(&helped, &mut |progress| {
        if let Progress::Lines(lines) = progress {
            shown = lines.to_vec();
        }
    });
    assert_eq!((lines[0].score, &lines), (Score::mate_in(3), &shown));
}

#[test]
fn threads_search_different_trees() {
    let nodes = (1..=4).map(|thread| {
        let task = task(&Game::default(), 9);
        Searcher::new().unwrap().search_as_helper(&task, thread);
        task.signals.nodes()
    });
    assert_eq!(nodes.collect::<HashSet<_>>().len(), 4);
}
