use std::collections::HashSet;
use std::sync::Arc;

use shakmaty::{Color, EnPassantMode, Position as _, Square};

use super::pawn_leanings::Circumstances;
use super::scaling::PawnInfo;
use super::*;
use crate::analysis::baseline::Baseline;
use crate::board::Game;
use crate::board::tests::{crowded_positions, game, random_positions};

/// Every weight is in play, so that no mistake hides behind a zero.
fn random_weights(seed: u64) -> Arc<Weights> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut scaling = Scaling::neutral();
    for (start, table) in Scaling::tables() {
        scaling.0[start..][..table.size()].fill_with(|| rng.i16(-20..=20));
    }
    Arc::new(Weights::from_fn(|_, _| rng.i32(-40..=40)).scaled_by(scaling))
}

fn for_white(evaluator: &mut Evaluator, game: &Game) -> i32 {
    evaluator.evaluate(game.position()) * game.position().turn().fold_wb(1, -1)
}

#[test]
fn mirroring_the_colours_negates_the_score() {
    let mut evaluator = Evaluator::new(random_weights(1)).unwrap();
    for game in random_positions(1, 600) {
        let setup = game.position().to_chess().to_setup(EnPassantMode::Legal).into_mirrored();
        let mirrored = Game::from_setup(setup).unwrap();
        assert_eq!(
            for_white(&mut evaluator, &game),
            -for_white(&mut evaluator, &mirrored),
            "{}",
            game.fen()
        );
    }
}

#[test]
fn remembered_and_running_sums_equal_the_plain_sum_in_any_order() {
    let weights = random_weights(2);
    let (mut evaluator, mut games) =
        (Evaluator::new(weights.clone()).unwrap(), random_positions(2, 100));
    games.extend(crowded_positions(2, 3000));
    for _ in 0..2 {
        for game in &games {
            let mut sum = sink::Sum::new(&weights);
            features::all(game.position(), &mut sum);
            let blend = Blend::of(game.position(), weights.scaling());
            let circumstances = Circumstances::of(game.position(), PawnInfo::of(game.position()));
            let plain = blend.apply(sum.for_white(), circumstances.worth(sum.pawn_leanings()));
            let plain = plain.clamp(-MAX_EVAL, MAX_EVAL);
            assert_eq!(plain, for_white(&mut evaluator, game), "{}", game.fen());
        }
        fastrand::Rng::with_seed(2).shuffle(&mut games);
    }
}

#[test]
fn a_leaning_counts_for_the_side_that_is_ahead_and_against_the_other() {
    let weights = Weights::read(&b"plumbline-weights 2\ntempo 10,10,30,0,0,0,0,0"[..]).unwrap();
    let mut evaluator = Evaluator::new(weights.into()).unwrap();
    for (fen, for_mover) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -", 10),
        ("rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR w - -", 20),
        ("rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR b - -", 0),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b - -", 40),
    ] {
        assert_eq!(evaluator.evaluate(game(fen).position()), for_mover, "{fen}");
    }
}

#[test]
fn a_pawn_leaning_counts_by_the_structure_as_its_own_side_sees_it() {
    let (span, file_lead) = (LANES, LANES + 11);
    let shelter = tables().find(|(_, table)| table.key == "pawnless-flank").unwrap().0;
    // The pawns span five files fewer than usual, and White has pawns on two more files.
    for (fen, lane, score) in [
        ("k7/8/8/8/8/8/PP6/7K w - -", span, -15),
        ("7k/8/8/8/8/8/PP6/K7 w - -", span, 15),
        ("k7/8/8/8/8/8/PP6/7K w - -", file_lead, 12),
        ("7k/8/8/8/8/8/PP6/K7 w - -", file_lead, 12),
        // With half of the pieces on the board it counts two thirds as much.
        ("kqr5/8/8/8/8/8/PP6/3QR2K w - -", file_lead, 8),
    ] {
        let weights = Weights::from_fn(|term, at| 16 * i32::from((term, at) == (shelter, lane)));
        let mut evaluator = Evaluator::new(weights.into()).unwrap();
        assert_eq!(for_white(&mut evaluator, &game(fen)), score, "{fen}, lane {lane}");
    }
}

#[test]
fn the_scale_follows_the_side_with_more_material_within_its_range() {
    let file = "plumbline-weights 3\nmaterial 100,100 0,0 0,0 500,500 0,0\n\
        scale-by-passers.ahead.0.1 50 -100 0\nscale-by-lead.0 0 0 80 0 0 0 0\n\
        scale-by-lead.1-2 0 0 0 0 0 50 0";
    let mut evaluator = Evaluator::new(Weights::read(file.as_bytes()).unwrap().into()).unwrap();
    for (fen, score) in [
        ("4k3/6pp/8/8/8/8/5PPP/4K3 w - -", 100),
        ("4k3/6pp/8/8/8/8/P5PP/4K3 w - -", 150),
        ("4k3/p5pp/8/8/8/8/6PP/4K3 w - -", -150),
        ("4k3/3p2p1/8/8/8/8/P5PP/4K3 w - -", 25),
        ("4k3/6pp/8/8/8/8/P4PPP/4K3 w - -", 400),
        ("4k3/7p/8/8/8/8/7P/R3K3 w - -", 750),
        // A bare king has no scale.
        ("4k3/8/8/8/8/8/8/R3K3 w - -", 500),
    ] {
        assert_eq!(for_white(&mut evaluator, &game(fen)), score, "{fen}");
    }
}

#[test]
fn the_scale_fades_as_a_lead_outgrows_those_of_real_games() {
    let file = "plumbline-weights 3\nmaterial 0,0 0,0 0,0 500,500 0,0\n\
        scale-by-lead.3-4 0 0 0 0 0 0 80\nscale-by-lead.10-13 0 0 0 0 0 0 80";
    let mut evaluator = Evaluator::new(Weights::read(file.as_bytes()).unwrap().into()).unwrap();
    assert_eq!(for_white(&mut evaluator, &game("4k3/7p/8/8/8/8/7P/RR2K3 w - -")), 1600);
    assert_eq!(for_white(&mut evaluator, &game("4k3/7p/8/8/8/8/R6P/RRRRK3 w - -")), 2500);
}

#[test]
fn with_the_scale_held_the_score_is_linear_in_the_weights() {
    let (first, second) = (random_weights(7), random_weights(8));
    let sum = Weights::from_fn(|term, lane| first.get(term)[lane] + second.get(term)[lane]);
    let all = [&*first, &*second, &sum].map(|one| one.clone().scaled_by(first.scaling().clone()));
    for game in random_positions(7, 2).iter().step_by(5) {
        let [a, b, both] = all.each_ref().map(|one| Ledger::of(game.position(), one).sum(|_| true));
        assert!((a + b - both).abs() < 1e-6, "{}", game.fen());
    }
}

#[test]
fn a_pin_costs_more_when_a_pawn_attacks_the_piece() {
    let pin = |fen: &str| {
        Ledger::of(game(fen).position(), &Weights::built_in())
            .sum(|entry| entry.theme == Theme::Pin)
    };
    let calm = pin("r2qk2r/ppp2ppp/2n5/1B6/3P4/8/PPP2PPP/R2QK2R b - -");
    assert!(pin("r2qk2r/ppp2ppp/2n5/1B1P4/8/8/PPP2PPP/R2QK2R b - -") > calm + 10.0);
}

#[test]
fn a_pattern_is_the_same_two_men_in_the_same_relation() {
    let patterns = |fen: &str| {
        let mut coefficients = Coefficients::default();
        coefficients.fill(game(fen).position());
        let terms = coefficients.of(Color::White).plain.iter().map(|&term| term as usize);
        terms.filter(|term| PAWN_PAIRS.contains(term)).map(pattern).collect::<Vec<_>>()
    };
    let corner = patterns("7k/8/8/8/8/2p5/1N6/K7 w - -");
    assert_eq!(corner, patterns("7k/8/3p4/2N5/1K6/8/8/8 w - -"));
    assert_eq!(corner, patterns("k7/8/8/8/8/5p2/6N1/7K w - -"));
    assert_ne!(corner, patterns("7k/8/8/8/8/1p6/1N6/K7 w - -"));
}

#[test]
fn the_ledger_adds_up_to_the_score() {
    for weights in [random_weights(3), Weights::built_in()] {
        let (mut evaluator, baseline) =
            (Evaluator::new(weights.clone()).unwrap(), Baseline::new(weights));
        for game in random_positions(3, 12).iter().step_by(5) {
            let total = baseline.ledger(game.position()).total();
            assert_eq!(total, for_white(&mut evaluator, game), "{}", game.fen());
        }
    }
}

#[test]
fn the_largest_weights_and_the_most_pieces_do_not_overflow() {
    let weights = Arc::new(Weights::from_fn(|_, _| i32::MAX).styled(|_| 200));
    let crowded = game("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -");
    assert_eq!(Evaluator::new(weights.clone()).unwrap().evaluate(crowded.position()), MAX_EVAL);
    let passers = game("8/PPPPPPPP/8/K7/8/ppppppp1/7p/7k w - -");
    let exact = Ledger::of(passers.position(), &weights).total();
    assert_eq!(Evaluator::new(weights).unwrap().evaluate(passers.position()), exact);
    let mut coefficients = Coefficients::default();
    coefficients.fill(crowded.position());
    assert!(coefficients.of(Color::White).leaning.len() > 16);
}

#[test]
fn features_are_found_where_a_player_sees_them() {
    use Square::*;
    for (fen, name, side, square) in [
        ("4k3/pp3ppp/3p4/3N4/4P3/8/8/4K3 w - -", "outpost", Color::White, D5),
        ("4k3/5ppp/8/8/1P6/8/5PPP/4K3 w - -", "passed pawn", Color::White, B4),
        ("4k3/5ppp/8/3p4/8/4P3/5PPP/4K3 w - -", "isolated pawn", Color::Black, D5),
        ("4k3/8/3p4/4p3/4P3/8/8/4K3 w - -", "protected pawn", Color::Black, E5),
        ("4k3/8/3p4/4p3/2P1P3/8/8/4K3 w - -", "backward pawn", Color::Black, D6),
        ("4k3/pp6/8/8/8/8/PP6/3RK3 w - -", "rook on an open file", Color::White, D1),
        ("4k3/8/2n5/1B6/8/8/P7/4K3 w - -", "pinned knight", Color::Black, C6),
        ("4k3/8/8/2n5/3P4/8/8/4K3 b - -", "pawn attack on a loose knight", Color::White, C5),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "exposure to rook checks", Color::Black, G8),
        ("4k3/8/8/8/3K4/8/4P3/8 w - -", "king on a key square", Color::White, D4),
        ("4k3/pp6/8/3N4/8/8/8/4K3 w - -", "knight placement", Color::White, D5),
        ("4k3/8/8/4N3/8/8/P7/K3R3 w - -", "exposure to a discovered check", Color::Black, E8),
        ("8/8/8/P4k2/8/8/8/4K3 w - -", "passed pawn that the king cannot catch", Color::White, A5),
    ] {
        let entries = Ledger::of(game(fen).position(), &Weights::built_in()).entries;
        assert!(
            entries.iter().any(|e| (&*e.subject(), e.side, e.place) == (name, side, square.into())),
            "{name}"
        );
    }
}

#[test]
fn drawn_endings_score_less_than_a_pawn() {
    let mut evaluator = Evaluator::new(Weights::built_in()).unwrap();
    for fen in [
        "4k3/8/8/8/8/8/8/1NN1K3 w - -",
        "7k/8/8/7P/8/8/8/4KB2 w - -",
        "3bk3/8/8/8/8/8/8/R3K3 w - -",
    ] {
        assert!(evaluator.evaluate(game(fen).position()).abs() < 100, "{fen}");
    }
    assert!(evaluator.evaluate(game("7k/8/8/7P/8/8/8/2B1K3 w - -").position()) > 250);
}

#[test]
fn a_style_scales_one_family_and_no_other() {
    let (position, plain) = (random_positions(4, 1)[30].position().clone(), Weights::built_in());
    let styled = plain.styled(|family| if family == Family::Mobility { 200 } else { 100 });
    for family in Family::ALL {
        let sum = |weights: &Weights| Ledger::of(&position, weights).family(family, Color::White);
        let factor = if family == Family::Mobility { 2.0 } else { 1.0 };
        assert!((sum(&styled) - factor * sum(&plain)).abs() < 1e-6);
    }
}

#[test]
fn tables_have_their_own_keys_and_fill_the_vector() {
    assert_eq!(
        tables().map(|(_, table)| table.key).collect::<HashSet<_>>().len(),
        tables().count()
    );
    assert_eq!(tables().map(|(_, table)| table.size()).sum::<usize>(), TERM_COUNT);
}

#[test]
fn weights_survive_a_round_trip_in_any_dress() {
    let weights = &Weights { experience: 12, ..Weights::clone(&random_weights(5)) };
    let file = weights.to_string().into_bytes();
    assert_eq!(Weights::read(&file[..]).unwrap(), *weights);
    let dressed =
        format!("\u{feff}\r\n{}", String::from_utf8(file).unwrap().replace('\n', " \r\n\r\n"));
    assert_eq!(Weights::read(dressed.as_bytes()).unwrap(), *weights);
}

#[test]
fn weights_of_the_first_version_give_the_scores_that_they_always_gave() {
    let weights = Weights::read(&include_bytes!("../../tests/formats/weights-1.txt")[..]).unwrap();
    let mut evaluator = Evaluator::new(weights.into()).unwrap();
    for (fen, score) in [
        ("r1b1kb1r/ppqn1ppp/4p3/1Pp5/2Q2nP1/7P/PB1PPPB1/RN2K1NR w KQkq -", -30),
        ("r2q1rk1/3nbppp/3p1n2/2p1p1B1/p3P3/2PPNN1P/PP3PP1/R2Q1RK1 b - -", 117),
        ("r2q1rk1/p1pp2b1/2n2Bpp/4pp2/P2P4/2P1P2N/3N1PPP/R2QKR2 b - -", 404),
        ("8/5k2/8/3K1p2/5P2/8/6P1/8 w - -", 224),
        ("8/8/4k3/8/4K3/4P3/8/8 b - -", 143),
    ] {
        assert_eq!(for_white(&mut evaluator, &game(fen)), score, "{fen}");
    }
}

#[test]
fn weights_of_the_second_version_give_the_scores_that_they_always_gave() {
    let weights = Weights::read(&include_bytes!("../../tests/formats/weights-2.txt")[..]).unwrap();
    let mut evaluator = Evaluator::new(weights.into()).unwrap();
    for (fen, score) in [
        ("r1b1kb1r/ppqn1ppp/4p3/1Pp5/2Q2nP1/7P/PB1PPPB1/RN2K1NR w KQkq -", -34),
        ("r2qk2r/ppp2ppp/2n5/1B1P4/8/8/PPP2PPP/R2QK2R b - -", 85),
        ("8/5k2/8/3K1p2/5P2/8/6P1/8 w - -", 139),
        ("8/5k2/4b3/3p4/3P1B2/6P1/5K2/8 w - -", 7),
    ] {
        assert_eq!(for_white(&mut evaluator, &game(fen)), score, "{fen}");
    }
}

#[test]
fn weights_of_the_third_version_give_the_scores_that_they_always_gave() {
    let weights = Weights::read(&include_bytes!("../../tests/formats/weights-3.txt")[..]).unwrap();
    let mut evaluator = Evaluator::new(weights.into()).unwrap();
    for (fen, score) in [
        ("r1b1kb1r/ppqn1ppp/4p3/1Pp5/2Q2nP1/7P/PB1PPPB1/RN2K1NR w KQkq -", -28),
        ("8/5k2/8/3K1p2/5P2/8/6P1/8 w - -", 131),
        ("8/6k1/3P4/6p1/p1K3PP/8/8/8 b - -", 210),
    ] {
        assert_eq!(for_white(&mut evaluator, &game(fen)), score, "{fen}");
    }
}

#[test]
fn only_the_terms_of_the_pawns_take_pawn_leanings_and_only_small_ones() {
    let read = |key: &str, last: i32| {
        Weights::read(format!("plumbline-weights 4\n{key} {}{last}", "0,".repeat(23)).as_bytes())
    };
    assert_ne!(read("pawnless-flank", -500).unwrap(), Weights::zero());
    let refusal = read("pawnless-flank", 501).unwrap_err().to_string();
    assert!(refusal.ends_with("16 pawn leanings to 500"), "{refusal}");
    assert!(read("tempo", 1).unwrap_err().to_string().ends_with("six leanings"));
}

#[test]
fn a_name_that_is_missing_counts_as_zero() {
    let weights = Weights::read(&b"plumbline-weights 1\ntempo 7,7 # R\xe9ti\n"[..]).unwrap();
    assert_eq!(Ledger::of(Game::default().position(), &weights).total(), 7);
}

#[test]
fn a_bad_weights_file_is_refused_with_its_line() {
    for (file, message) in [
        ("", "line 1: the file is empty"),
        ("tempo 1,1", "line 1: a weights file starts with"),
        ("plumbline-weights 6", "line 1: format version 6 is unknown"),
        ("plumbline-weights 5\nexperience many", "line 2: 'many' is not a number of positions"),
        ("plumbline-weights 3\nscale-by-lead.0 1,1", "line 2: '1,1' is not a whole percentage"),
        ("plumbline-weights 3\nscale-by-lead.0 101", "line 2: '101' is not a whole percentage"),
        ("plumbline-weights 3\nscale-by-lead.0 1", "line 2: 'scale-by-lead.0' takes 7 weights"),
        ("plumbline-weights 1\n\ntempi 1,1", "line 3: unknown name 'tempi'"),
        ("plumbline-weights 1\ntempo 1,1\ntempo 1,1", "line 3: 'tempo' is given twice"),
        ("plumbline-weights 1\nmaterial 1,1", "line 2: 'material' takes 5 weights, not 1"),
        ("plumbline-weights 1\ntempo 1.5,1", "line 2: '1.5,1' is not"),
        ("plumbline-weights 2\ntempo 1,1,1", "line 2: '1,1,1' is not"),
        ("plumbline-weights 2\ntempo 1,1,1,1,1,1,1,1,1", "line 2: '1,1,1,1,1,1,1,1,1' is not"),
        (
            "plumbline-weights 2\nsquare.king.1st 1,1,1,1,1,1,1,1",
            "line 2: '1,1,1,1,1,1,1,1' is not",
        ),
        ("plumbline-weights 2\nwith-pawn.king.own.1st.a.2nd 501,0", "line 2: '501,0' is not"),
        ("plumbline-weights 1\ntempo 10001,1", "line 2: '10001,1' is not"),
    ] {
        let error = Weights::read(file.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(Weights::read(std::io::repeat(b'\n')).unwrap_err().to_string().contains("16 MiB"));
}
