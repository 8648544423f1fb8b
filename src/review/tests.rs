use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use shakmaty::Color;

use super::opening::Phase;
use super::summary::Summary;
use super::{Review, clock, notes};
use crate::analysis::examiner::Examiner;
use crate::board::Move;
use crate::engine::{Engine, Limits};
use crate::formats::pgn::{PgnGame, RawGames, symbol_of};
use crate::text::Lines;

const OPERA: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 \
    8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 \
    15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";
const FORK: &str = "[FEN \"2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 30\"] 30. a3";
const SCHOLAR: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#";

fn read(pgn: &str) -> PgnGame {
    RawGames::new(Lines::new(pgn.as_bytes())).next().unwrap().unwrap().read().unwrap().unwrap()
}

fn with_review<T>(
    pgn: &str,
    person: Option<&str>,
    nodes: u64,
    work: impl FnOnce(&mut Examiner, PgnGame, Review) -> T,
) -> T {
    let (mut pgn_game, engine) = (read(pgn), &mut Engine::new().unwrap());
    let examiner = &mut Examiner::new(engine, Limits::nodes(nodes)).unwrap();
    let review = Review::of(examiner, &mut pgn_game, person, || {});
    work(examiner, pgn_game, review)
}

/// Each marked move, with its reason.
fn marks(pgn: &str, nodes: u64) -> Vec<(String, String)> {
    with_review(pgn, None, nodes, |_, _, review| {
        let marks = review.turns.iter().filter_map(|turn| {
            let (mark, san) = (turn.mark()?, turn.game.position().san(turn.mv));
            Some((san + &symbol_of(mark.judgement.glyph()), mark.reason.clone()))
        });
        marks.collect()
    })
}

#[test]
fn the_sacrifices_of_the_opera_game_are_praised_and_nothing_plain_is() {
    let mut praised = marks(OPERA, 60_000);
    praised.retain(|(san, _)| !san.contains('?'));
    let brilliant = praised.iter().filter(|(san, _)| san.ends_with("!!")).collect::<Vec<_>>();
    assert_eq!(
        brilliant.iter().map(|(san, _)| san).collect::<Vec<_>>(),
        ["Nxb5!!", "Rxd7!!", "Qb8+!!"]
    );
    assert!(
        brilliant[0].1.starts_with("This sacrifices the knight on b5. If it is taken, White is ")
    );
    assert!(brilliant[2].1.starts_with("This sacrifices the queen on b8. It forces mate in 2"));
    assert!(praised.len() <= 5, "{praised:?}");
    assert!(
        !marks("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qa5 4. Qg4 Bxg4", 5000)
            .iter()
            .any(|(san, _)| !san.contains('?'))
    );
}

#[test]
fn an_only_move_that_takes_depth_to_see_is_praised() {
    let (san, reason) = &marks("[FEN \"8/5ppp/8/5PPP/8/k7/8/K7 w - - 0 1\"] 1. g6", 100_000)[0];
    assert_eq!(san, "g6!");
    assert!(reason.starts_with("This is the only move that wins."), "{reason}");
}

#[test]
fn a_desperado_is_no_sacrifice() {
    let pgn =
        "[FEN \"r2qk2r/1pp1bpp1/p1npB2p/4p3/P3Pn2/5N1P/1PPPQPP1/RNB2RK1 w kq - 1 13\"] 13. Bxf7+";
    assert!(marks(pgn, 30_000).iter().all(|(san, _)| !san.ends_with("!!")));
}

#[test]
fn openings_are_named_by_position_and_known_tags_stay() {
    let tags = |pgn: &str| {
        with_review(pgn, None, 100, |_, pgn_game, _| {
            let again = read(&pgn_game.to_string());
            ["ECO", "Opening"].map(|tag| again.tag(tag).unwrap_or("").to_owned())
        })
    };
    assert_eq!(tags("1. Nf3 Nc6 2. e4 e5 3. Bb5 h5"), ["C60", "Ruy Lopez"]);
    assert_eq!(tags("[ECO \"?\"] [Opening \"Mine\"] 1. e4 c5"), ["B20", "Mine"]);
    assert_eq!(tags(FORK), ["", ""]);
}

#[test]
fn a_known_opening_move_is_no_inaccuracy_but_may_be_a_blunder() {
    assert_eq!(marks("1. e4 e5 2. Nf3 f5", 20_000), []);
    assert_eq!(marks("1. g4", 20_000), []);
    assert_eq!(marks("1. f3 e5 2. g4 Qh4#", 5000)[0].0, "g4??");
}

#[test]
fn a_puzzle_needs_one_clearly_best_move_that_its_player_missed() {
    let puzzles = |pgn: &str, person| {
        with_review(pgn, person, 5000, |examiner, pgn_game, review| {
            review.puzzles(examiner, &pgn_game).iter().map(PgnGame::to_string).collect::<Vec<_>>()
        })
    };
    let found = puzzles(FORK, None);
    assert!(found[0].contains("[FEN \"2r3k1/5ppp/8/3N4/8/8/PP6/1K6 w - - 1 30\"]\n\n30. Ne7+ K"));
    assert!(found[0].contains("31. Nxc8 { In the game, 30. a3 was played. } *"), "{found:?}");
    assert_eq!(read(&found[0]).main.plies.len(), 3);
    assert!(puzzles(&format!("[White \"A\"] [Black \"B\"] {FORK}"), Some("b")).is_empty());
    // Several moves parry this mate.
    assert!(puzzles(SCHOLAR, None).is_empty());
}

#[test]
fn any_move_that_is_good_enough_answers_a_retry() {
    let answers = |pgn: &str, ply: usize| {
        with_review(pgn, None, 20_000, |examiner, _, review| {
            let san = |&mv: &Move| review.turns[ply].game.position().san(mv);
            review.answers(examiner)[ply].iter().map(san).collect::<Vec<_>>()
        })
    };
    assert_eq!(answers(FORK, 0), ["Ne7+"]);
    let defences = answers(SCHOLAR, 5);
    assert!(["g6", "Qe7"].iter().all(|san| defences.contains(&san.to_string())), "{defences:?}");
    assert!(!["d6", "Nf6", "d5"].iter().any(|san| defences.contains(&san.to_string())));
}

#[test]
fn the_summary_counts_a_persons_faults_by_kind_phase_opening_and_clock() {
    let hurried = "[White \"Bob\"] [Black \"ANN\"] 1. e4 e5 {[%clk 0:05:00]} 2. Bc4 Nc6 {[%clk 0:04:00]} \
        3. Qh5 Nf6 {[%clk 0:00:09]} 4. Qxf7#";
    let mut summary = Summary::default();
    for (pgn, number) in [&format!("[White \"Ann\"] {FORK}"), hurried, SCHOLAR].into_iter().zip(1..)
    {
        with_review(pgn, Some("ann"), 5000, |_, pgn_game, review| {
            summary.add(number, &pgn_game, &review)
        });
    }
    let rows = summary.tables().into_iter().flat_map(|table| table.rows);
    let rows: Vec<_> = rows.map(|row| (row.name, row.moves, row.faults[2].clone())).collect();
    let (fork, mate) = ((1, 1), (2, 6));
    let expected = [
        ("Ann", 4, vec![fork, mate]),
        ("Opponents", 4, vec![]),
        ("Mates allowed", 1, vec![mate]),
        ("Missed forks", 1, vec![fork]),
        ("Opening", 3, vec![mate]),
        ("Endgame", 1, vec![fork]),
        ("In time trouble", 1, vec![mate]),
        ("With time in hand", 2, vec![]),
        ("Bishop's Opening, as Black", 3, vec![mate]),
    ];
    assert_eq!(rows, expected.map(|(name, moves, blunders)| (name.to_owned(), moves, blunders)));
}

#[test]
fn a_review_that_is_cut_short_claims_no_accuracy() {
    let (mut pgn_game, engine, judged) =
        (read(SCHOLAR), &mut Engine::new().unwrap(), Arc::new(AtomicUsize::new(0)));
    let watched = judged.clone();
    let limits = Limits::depth(2).or(Limits::until_told(move || watched.load(Relaxed) == 2));
    let examiner = &mut Examiner::new(engine, limits).unwrap();
    let review = Review::of(examiner, &mut pgn_game, None, || _ = judged.fetch_add(1, Relaxed));
    assert!(review.is_partial() && review.accuracy(Color::White).is_none());
    notes::add(&mut pgn_game, &review);
    assert!(pgn_game.to_string().contains("Nf6??"));
    let mut summary = Summary::default();
    summary.add(1, &pgn_game, &review);
    assert!(summary.tables().is_empty());
}

#[test]
fn a_draw_that_nobody_claims_is_played_on_and_one_that_ends_the_game_is_the_reason() {
    let past_fifty = "[FEN \"8/8/8/3k4/8/8/7P/Q3K3 w - - 98 90\"] 90. Qa2+ Kd6 91. Qa3+ Kd5 92. h4";
    assert_eq!(marks(past_fifty, 20_000), []);
    let shuffle = "[FEN \"6k1/5pp1/7p/8/7r/8/5PPP/3Q2K1 w - - 0 1\"] 1. Qc1 Rh5 2. Qd1 Rh4 3. Qc1 Rh5 4. Qd1 Rh4";
    assert!(
        marks(&format!("{shuffle} 5. Qc1 Rh5 6. g4"), 20_000).iter().all(|it| !it.0.contains("??"))
    );
    let thrice = "[FEN \"6k1/p4pp1/7p/8/8/8/5PPP/R2Q2K1 b - - 0 1\"] Kh7 2. Qe1 Kg8 3. Qd1 Kh7 4. Qe1 Kg8 5. Qd1";
    let (san, reason) = marks(thrice, 20_000).pop().unwrap();
    assert!(san == "Qd1??" && reason.starts_with("This allows a draw by repetition."), "{reason}");
}

#[test]
fn a_move_that_holds_a_queen_against_a_bishops_pawn_gets_no_mark() {
    assert_eq!(marks("[FEN \"1K6/2P5/1q6/8/8/6k1/8/8 w - - 0 1\"] 1. Kc8", 50_000), []);
}

#[test]
fn a_mark_follows_from_the_scores_that_are_shown() {
    for nodes in [300, 2000] {
        with_review(OPERA, None, nodes, |_, _, review| {
            for pair in review.turns.windows(2) {
                let [before, after] = [0, 1]
                    .map(|at| pair[at].verdict.as_ref().unwrap().score.for_side(pair[1].side()));
                let mark = pair[1].mark().map_or(0, |mark| mark.judgement.glyph());
                let loss = super::judge::loss(before, after);
                assert_eq!([mark == 4, mark == 2], [loss >= 0.25, (0.15..0.25).contains(&loss)]);
            }
        });
    }
}

#[test]
fn a_retry_accepts_just_the_moves_that_would_get_no_mark() {
    for (fen, played) in
        [("8/8/8/8/1k6/8/4P3/3K4 w - -", "e4"), ("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - -", "Ra3")]
    {
        let pgn = |san: &str| format!("[FEN \"{fen}\"] {san}");
        with_review(&pgn(played), None, 20_000, |examiner, _, review| {
            let (answers, position) =
                (&review.answers(examiner)[0], review.turns[0].game.position());
            for mv in position.legal_moves() {
                let is_faulty =
                    marks(&pgn(&position.san(mv)), 20_000).iter().any(|it| it.0.contains('?'));
                assert_eq!(answers.contains(&mv), !is_faulty, "{} in {fen}", position.san(mv));
            }
        });
    }
}

#[test]
fn the_time_control_says_how_to_read_a_clock() {
    let clocks = |control: &str, notes: [&str; 3]| {
        let [a, b, c] = notes;
        let pgn =
            format!("[TimeControl \"{control}\"] 1. d4 {{[%{a}]}} d5 {{[%{b}]}} 2. c4 {{[%{c}]}}");
        let (clocks, trouble) = clock::read(&read(&pgn));
        let seconds = |time: Option<std::time::Duration>| time.map_or(0, |time| time.as_secs());
        (clocks.into_iter().map(seconds).collect::<Vec<_>>(), seconds(trouble.white))
    };
    assert_eq!(clocks("300", ["clk 5:00", "clk 4:58", "clk 0:20"]), (vec![300, 298, 20], 30));
    assert_eq!(
        clocks("7200", ["clk 2:00", "clk 1:59", "clk 0:30:10"]),
        (vec![7200, 7140, 1810], 720)
    );
    assert_eq!(
        clocks("2/600+5:60", ["emt 0:00:05", "emt 0:01:05", "emt 10"]),
        (vec![600, 540, 655], 60)
    );
    assert_eq!(clocks("1/86400", ["clk 2:00:00", "clk 1:00:00", "clk 0:00:20"]).1, 0);
    assert_eq!(clocks("-", ["emt 5", "emt 5", "emt 5"]), (vec![0; 3], 0));
}

#[test]
fn a_game_from_a_developed_position_starts_in_the_middlegame() {
    for (board, phase) in [
        ("r4rk1/ppqbbppp/2n1pn2/3p4/3P4/2NBPN2/PPQB1PPP/R4RK1", Phase::Middlegame),
        ("nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN", Phase::Opening),
    ] {
        let pgn = format!("[FEN \"{board} w - - 0 1\"] 1. a3");
        assert_eq!(with_review(&pgn, None, 9, |_, _, review| review.turns[0].phase), phase);
    }
}

#[test]
fn a_puzzle_shows_every_mate_at_its_end() {
    let pgn = "[FEN \"r4k2/p1qb3p/2p2pp1/3p1N2/5P2/2QB4/PPP3PP/1K6 w - - 0 1\"] 1. a3";
    let puzzle = with_review(pgn, None, 20_000, |examiner, pgn_game, review| {
        review.puzzles(examiner, &pgn_game)[0].to_string()
    });
    assert!(["Nh6#", "Ne7#", "Qg7#"].iter().all(|mate| puzzle.contains(mate)), "{puzzle}");
}

#[test]
fn a_queen_that_a_fork_wins_back_is_not_sacrificed() {
    let found =
        marks("[FEN \"r1bqkb1r/pp3ppp/2n5/1N1n4/8/8/PPP2PPP/R1BQKB1R w KQkq -\"] 1. Qxd5", 20_000);
    let reason = &found[0].1;
    assert!(!reason.contains("sacrifices") && reason.contains("Nc7+ forks the king"), "{reason}");
}

#[test]
fn the_plan_is_for_the_one_who_plays_in_all_games_and_tells_a_trend() {
    let mut summary = Summary::default();
    for day in (1..=10).rev() {
        let name = if day % 2 == 0 { "Player, Sam" } else { "Sam Player" };
        // The second blunder comes when the game is lost anyway.
        let moves =
            if day <= 5 { "2. Qg4 Bxg4 3. Ba6 Nxa6 0-1" } else { "2. d4 Bg4 3. Qxg4 1/2-1/2" };
        let pgn = format!(
            "[White \"{name}\"] [Black \"B{day}\"] [Date \"2020.01.{day:02}\"] 1. e4 d6 {moves}"
        );
        with_review(&pgn, None, 1000, |_, pgn_game, review| {
            summary.add(11 - day, &pgn_game, &review)
        });
    }
    let plan = summary.plan().unwrap();
    let [habit] = &plan.habits[..] else { panic!("one habit is expected") };
    assert_eq!(Vec::from_iter(habit.places.iter().map(|place| place.1)), [3; 5]);
    assert!(
        habit.evidence.ends_with("getting better: 5 in the first 5 games, and 0 in the last 5."),
        "{}",
        habit.evidence
    );
    assert!(
        plan.remarks[1].starts_with("You had a won position in 5 games, and won 0."),
        "{:?}",
        plan.remarks
    );
}
