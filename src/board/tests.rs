//! The board against shakmaty, and random games for the tests of other modules.

use std::collections::HashSet;

use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Board, Chess, Color, EnPassantMode, Position as _, Role, Setup, Square};

use super::*;
use crate::engine::openings::chess960_start;

pub fn game(fen: &str) -> Game {
    Game::from_fen(fen).unwrap()
}

pub fn play(mut game: Game, moves: &str) -> Game {
    for word in moves.split_whitespace() {
        game.play(game.position().parse_move(word).unwrap());
    }
    game
}

/// Every position of some random games, half of them Chess960.
pub fn random_positions(seed: u64, games: usize) -> Vec<Game> {
    let (mut rng, mut all) = (Rng::with_seed(seed), Vec::new());
    for index in 0..games {
        let mut game = if index % 2 == 0 { Game::default() } else { chess960_start(&mut rng) };
        while game.ending().is_none() && game.move_number() < 150 {
            all.push(game.clone());
            game.play(rng.choice(game.position().legal_moves()).unwrap());
        }
    }
    all
}

/// Positions of up to 24 men a side, of any kinds, as in games at odds and in compositions.
pub fn crowded_positions(seed: u64, count: usize) -> Vec<Game> {
    let mut rng = Rng::with_seed(seed);
    let attempt = || {
        let (mut board, mut squares) = (Board::empty(), Square::ALL);
        rng.shuffle(&mut squares);
        for (side, squares) in Color::ALL.into_iter().zip(squares.chunks(24)) {
            board.set_piece_at(squares[0], side.king());
            let favourite = Role::ALL[rng.usize(..5)];
            for &square in &squares[1..rng.usize(2..=48).min(24)] {
                let role = if rng.u8(..4) > 0 { favourite } else { Role::ALL[rng.usize(..5)] };
                let is_misplaced = role == Role::Pawn && Bitboard::BACKRANKS.contains(square);
                board.set_piece_at(square, if is_misplaced { Role::Knight } else { role }.of(side));
            }
        }
        Game::from_setup(Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() })
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

#[test]
fn positions_with_extra_men_agree_with_shakmaty() {
    for game in crowded_positions(1, 300) {
        let (position, chess) = (game.position(), game.position().to_chess());
        assert_eq!(position.perft(2, &|| false), shakmaty::perft(&chess, 2), "{}", game.fen());
    }
}

fn legal_set(chess: &Chess) -> HashSet<Move> {
    chess.legal_moves().into_iter().map(Move::from_shakmaty).collect()
}

#[test]
fn random_games_agree_with_shakmaty() {
    let mut rng = Rng::with_seed(1);
    for index in 0..120 {
        let mut game = if index % 2 == 0 { Game::default() } else { chess960_start(&mut rng) };
        let mut chess = game.position().to_chess();
        while !chess.is_game_over() && game.move_number() < 150 {
            let (position, fen) = (game.position(), game.fen());
            let moves = position.legal_moves();
            assert_eq!(moves.iter().copied().collect::<HashSet<_>>(), legal_set(&chess), "{fen}");
            assert_eq!(moves.len(), chess.legal_moves().len(), "{fen}");
            assert_eq!(position.checkers, chess.checkers(), "{fen}");
            assert_eq!(position, Game::from_chess(&chess).position(), "{fen}");
            assert_eq!(position.en_passant, chess.ep_square(EnPassantMode::Legal), "{fen}");
            assert!(!position.is_insufficient_material(), "{fen}");

            // Random play rarely castles or takes en passant, so it is nudged.
            let legal = chess.legal_moves();
            let special = legal.iter().copied().find(|mv| mv.is_castle() || mv.is_en_passant());
            let mv = special.filter(|_| rng.bool()).or(rng.choice(legal)).unwrap();
            game.play(Move::from_shakmaty(mv));
            chess.play_unchecked(mv);
        }
        assert_eq!(game.position().is_checkmate(), chess.is_checkmate());
        assert_eq!(game.position().is_insufficient_material(), chess.is_insufficient_material());
    }
}

#[test]
fn any_sixteen_bits_are_playable_exactly_when_shakmaty_has_the_move() {
    let special = [
        "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6",
        "8/8/8/KPp4r/8/8/8/4k3 w - c6",
        "4k3/8/8/8/8/8/8/rRK4R w HB -",
    ];
    let random = random_positions(2, 20).into_iter().step_by(29);
    for game in special.map(game).into_iter().chain(random) {
        let position = game.position();
        let playable = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| position.is_playable(mv));
        assert_eq!(
            playable.collect::<HashSet<_>>(),
            legal_set(&position.to_chess()),
            "{}",
            game.fen()
        );
    }
}

#[test]
fn perft_agrees_with_shakmaty() {
    for fen in [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
        "1r2k1r1/1P4P1/8/8/8/8/1p4p1/qR2K1Rq w GBgb -",
    ] {
        let game = game(fen);
        assert_eq!(
            game.position().perft(4, &|| false),
            shakmaty::perft(&game.position().to_chess(), 4)
        );
    }
}

#[test]
fn the_two_stages_split_the_moves_by_noise() {
    for game in random_positions(3, 10) {
        let position = game.position();
        position.noisy_moves(|_, mv| assert!(position.is_noisy(mv)));
        position.quiet_moves(|_, mv| assert!(!position.is_noisy(mv)));
    }
}

#[test]
fn notation_survives_a_round_trip() {
    for start in random_positions(4, 4) {
        let position = start.position();
        assert_eq!(game(&start.fen()).position(), position);
        assert!(start.fen().parse::<Fen>().is_ok());
        for mv in position.legal_moves() {
            for word in [mv.uci(false), mv.uci(true), position.san(mv)] {
                assert_eq!(position.parse_move(&word), Ok(mv), "{word} in {}", start.fen());
            }
        }
    }
}

#[test]
fn a_null_move_drops_en_passant_from_the_key() {
    let passed = game("4k3/8/8/3pP3/8/8/8/4K3 w - d6").position().pass();
    assert_eq!(&passed, game("4k3/8/8/3pP3/8/8/8/4K3 b - -").position());
}

#[test]
fn exchanges_are_worth_what_a_player_would_count() {
    for (fen, word, value) in [
        ("4k3/8/8/3p4/8/8/3R4/4K3 w - -", "Rxd5", 100),
        ("4k3/8/4p3/3p4/8/8/3R4/4K3 w - -", "Rxd5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
        ("3qk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", -400),
        ("4k3/4n3/8/3p4/8/8/3RR3/4K3 w - -", "Rxd5", 100),
        ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "Rxd7", 100),
        ("4k3/3p4/8/8/8/8/3R4/4K3 w - -", "Rxd7", -400),
        ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "exd6", 0),
        ("7r/P3k3/8/8/8/8/8/4K3 w - -", "a8=Q", -100),
        ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "Nd5", -300),
    ] {
        let game = game(fen);
        let mv = game.position().parse_move(word).unwrap();
        assert!(game.position().see_at_least(mv, value), "{fen}");
        assert!(!game.position().see_at_least(mv, value + 1), "{fen}");
    }
}

#[test]
fn a_game_ends_on_the_third_occurrence_and_a_search_line_on_the_second() {
    let twice = play(Game::default(), "Nf3 Nf6 Ng1 Ng8");
    assert_eq!(twice.ending(), None);
    assert!(!twice.key_history().is_repetition(4));
    assert!(twice.key_history().is_repetition(5));
    assert_eq!(play(twice, "Nf3 Nf6 Ng1 Ng8").ending(), Some(Ending::Repetition));
}

#[test]
fn an_upcoming_repetition_is_seen_exactly_when_a_move_repeats() {
    let mut rng = Rng::with_seed(5);
    let mut seen = 0;
    for _ in 0..300 {
        let mut game = game("k7/p1p5/P1P5/8/8/5p1p/5P1P/6RK w - -");
        while game.ending().is_none()
            && !game.key_history().is_repetition(1000)
            && game.move_number() < 9
        {
            let moves = game.position().legal_moves();
            let repeats =
                moves.iter().any(|&mv| game.after(&[mv]).key_history().is_repetition(1000));
            assert_eq!(
                game.key_history().can_repeat(game.position(), 1000),
                repeats,
                "{}",
                game.fen()
            );
            seen += usize::from(repeats);
            game.play(rng.choice(moves).unwrap());
        }
    }
    assert!(seen > 20);
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    let start = game("7k/8/6K1/8/8/8/8/R7 w - - 99 80");
    assert_eq!(play(start.clone(), "Ra8").ending(), Some(Ending::Checkmate));
    assert_eq!(play(start, "Ra7").ending(), Some(Ending::FiftyMoves));
}

#[test]
fn a_king_is_cornered_when_it_has_no_step_and_the_enemy_is_near() {
    for (fen, is_cornered) in [
        ("k7/2K5/8/8/8/8/7p/1R6 b - -", false),
        ("k7/2K5/1P6/8/8/8/7p/8 b - -", true),
        ("6rk/6pp/8/6N1/8/8/8/K7 b - -", true),
        ("6rk/6pp/8/8/8/8/8/K5N1 b - -", false),
    ] {
        assert_eq!(game(fen).position().is_cornered(), is_cornered, "{fen}");
    }
}

#[test]
fn only_a_cheaper_attacker_makes_a_threat_by_a_lesser_man() {
    let threatened = |fen: &str| game(fen).position().threatened_by_lesser().count();
    for (attacker, victims) in [('p', "NBRQ"), ('b', "RQ"), ('q', "")] {
        for victim in "PNBRQ".chars() {
            let fen = format!("k7/8/8/3{attacker}4/4{victim}3/8/7P/6K1 w - -");
            assert_eq!(threatened(&fen), usize::from(victims.contains(victim)), "{fen}");
        }
    }
    assert_eq!(threatened("1k6/8/4r3/8/4Q3/8/8/6K1 w - -"), 1);
    assert_eq!(threatened("1k6/8/4r3/8/4R3/8/8/6K1 w - -"), 0);
}

#[test]
fn a_capital_b_is_a_bishop_and_a_small_one_a_file() {
    let start = game("7k/8/8/8/5B2/8/1N3B2/K7 w - -");
    let read = |word: &str| start.position().parse_move(word).ok().map(|mv| mv.uci(false));
    assert_eq!(read("B2e3").unwrap(), "f2e3");
    assert_eq!([read("b2d3").unwrap(), read("B2D3").unwrap()], ["b2d3", "b2d3"]);
    assert_eq!(read("B2d3"), None);
}

#[test]
fn a_game_remembers_only_what_it_could_repeat() {
    let shuffled = |times: usize| play(Game::default(), "Nf3 Nf6 Ng1 Ng8 ".repeat(times).trim());
    let size = |game: &Game| format!("{:?}", game.key_history()).matches("KeyEntry").count();
    assert_eq!((size(&shuffled(2)), size(&shuffled(500))), (9, 101));
    assert!(shuffled(500).key_history().is_repetition(0));
}

#[test]
fn the_attack_maps_agree_with_each_square_s_attackers() {
    for game in random_positions(9, 6) {
        let (position, occupied) = (game.position(), game.position().occupied());
        for side in shakmaty::Color::ALL {
            let maps = position.attacks_of(side, occupied);
            let by_knights =
                geometry::knight_attacks(position.pieces(side, shakmaty::Role::Knight));
            for square in shakmaty::Square::ALL {
                let attackers = position.attackers(square, occupied) & position.side(side);
                let has_knight = attackers.intersects(position.role(shakmaty::Role::Knight));
                let expected = [attackers.any(), attackers.more_than_one(), has_knight];
                let found = [maps.all, maps.twice, by_knights].map(|map| map.contains(square));
                assert_eq!(found, expected, "{square} in {}", game.fen());
            }
        }
    }
}
