use fastrand::Rng;
use shakmaty::{Chess, EnPassantMode, Position as _, Setup, Square};
use shakmaty_syzygy::{Tablebase, Wdl};

use super::*;
use crate::board::Game;
use crate::board::tests::game;
use crate::eval::{Evaluator, Ledger, Weights, kpk};

fn tablebases() -> Tablebase<Chess> {
    let mut tables = Tablebase::new();
    tables.add_directory(std::env::var_os("SYZYGY_PATH").expect("SYZYGY_PATH is set")).unwrap();
    tables
}

fn rule_name(game: &Game) -> Option<&'static str> {
    Candidates::of(game.position()).find(game.position()).map(|(_, rule)| rule.name)
}

/// The position with either colour, and on either wing.
fn reflections(game: &Game) -> [Game; 4] {
    let setup = game.position().to_chess().to_setup(EnPassantMode::Legal);
    let mut flipped = setup.clone();
    flipped.board.flip_horizontal();
    [setup.clone(), setup.into_mirrored(), flipped.clone(), flipped.into_mirrored()]
        .map(|setup| Game::from_setup(setup).unwrap())
}

/// A rule's material, if chance gives a legal position. Fortresses are rare, so Black's king and
/// the pawns mostly stand close together.
fn random_ending(rng: &mut Rng, rule: &Rule) -> Option<Game> {
    let &(white, black) = rng.choice(rule.material)?;
    let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
    let (file, rank) = (rng.choice([0, 0, 0, 1, 2])?, rng.choice([0, 0, 2, 4, 5, 5])?);
    for (side, pattern) in [(Color::White, white), (Color::Black, black)] {
        let mut roles = vec![Role::King];
        for letter in pattern.chars() {
            match Role::from_char(letter) {
                Some(role) => roles.push(role),
                None if rng.bool() => {}
                None if letter == '+' => roles.push(*roles.last()?),
                None => drop(roles.pop()),
            }
        }
        for role in roles {
            let is_near = role == Role::Pawn || role.of(side) == Color::Black.king();
            let square = match is_near && rng.u8(..4) > 0 {
                true => Square::new((rank + rng.u32(..3)) * 8 + file + rng.u32(..3)),
                false => Square::new(rng.u32(..64)),
            };
            if setup.board.occupied().contains(square) {
                return None;
            }
            setup.board.set_piece_at(square, role.of(side));
        }
    }
    Game::from_setup(setup).ok()
}

/// A position that quiescence would judge as it stands.
fn is_quiet(position: &Position) -> bool {
    !position.in_check()
        && !position
            .legal_moves()
            .iter()
            .any(|&mv| position.is_noisy(mv) && position.see_at_least(mv, 0))
}

/// Wins that take at most this many plies to a capture, pawn move or mate are the search's job.
const TACTICAL_PLIES: i32 = 7;

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn the_rules_agree_with_the_tablebases() {
    let (tables, mut rng) = (tablebases(), Rng::with_seed(1));
    // Each rule that four men can show, and how many hidden wins in 1,000 it may call draws.
    for (rule, allowed) in [
        (fortresses::KING_AND_PAWN, 0),
        (fortresses::ROOKS_PAWNS, 0),
        (fortresses::WRONG_BISHOP, 0),
        (fortresses::BLOCKED_PAWN, 0),
        (fortresses::KNIGHT_AND_ROOKS_PAWN, 0),
        (fortresses::BISHOPS_OF_ONE_COLOUR, 0),
        (fortresses::TWO_KNIGHTS, 0),
        (fortresses::MINOR_PIECE_AGAINST_PAWN, 5),
        (heavy_pieces::EQUAL_PIECES, 5),
        (heavy_pieces::ROOK_AGAINST_BISHOP, 10),
        (heavy_pieces::ROOK_AGAINST_KNIGHT, 10),
        (heavy_pieces::ROOK_AGAINST_PAWN, 10),
        (heavy_pieces::QUEEN_AGAINST_PAWN, 30),
    ] {
        let endings = (0..2_000_000).filter_map(|_| random_ending(&mut rng, &rule));
        let judged = endings.filter(|game| {
            game.position().occupied().count() <= 4
                && rule_name(game) == Some(rule.name)
                && is_quiet(game.position())
        });
        let judged: Vec<Game> = judged.take(1000).collect();
        let is_hidden_win = |game: &&Game| {
            let dtz = tables.probe_dtz(&game.position().to_chess()).unwrap();
            dtz.ignore_rounding().0.abs() > TACTICAL_PLIES
        };
        let wrong: Vec<String> = judged.iter().filter(is_hidden_win).map(Game::fen).collect();
        assert!(judged.len() >= 200, "{}: only {}", rule.name, judged.len());
        assert!(wrong.len() * 1000 <= allowed * judged.len(), "{}: {wrong:?}", rule.name);
    }
}

fn every_king_and_pawn_ending() -> impl Iterator<Item = Game> {
    (0..2 * 64 * 64 * 64).filter_map(|code: u32| {
        let mut setup = Setup { turn: Color::from_white(code >> 18 == 0), ..Setup::empty() };
        for (piece, shift) in
            [(Color::White.king(), 0), (Color::Black.king(), 6), (Color::White.pawn(), 12)]
        {
            setup.board.set_piece_at(Square::new(code >> shift & 63), piece);
        }
        Game::from_setup(setup).ok().filter(|game| game.position().occupied().count() == 3)
    })
}

#[test]
#[ignore = "needs the tablebases of three and four men in SYZYGY_PATH"]
fn king_and_pawn_is_exactly_as_in_the_tablebases() {
    let (tables, mut count) = (tablebases(), 0);
    for game in every_king_and_pawn_ending() {
        let result = tables.probe_wdl_after_zeroing(&game.position().to_chess()).unwrap();
        assert_eq!(kpk::winner(game.position()).is_none(), result == Wdl::Draw, "{}", game.fen());
        assert_eq!(rule_name(&game).is_some(), result == Wdl::Draw, "{}", game.fen());
        count += 1;
    }
    assert!(count > 300_000);
}

#[test]
fn each_draw_scores_next_to_nothing_and_is_named_in_the_ledger() {
    let examples = [
        "8/8/4k3/8/4K3/4P3/8/8 w",
        "8/1k6/8/P7/P1K5/8/8/8 w",
        "k7/8/P7/P7/P1K5/8/8/2B5 w",
        "1k6/1p6/1P6/8/3K4/4B3/8/8 w",
        "8/8/2k5/1p1p1p1p/1P1P1P1P/4B3/3K4/8 w",
        "8/Pk6/2N5/8/8/4K3/8/8 w",
        "8/8/3k4/6p1/8/2B1B3/8/4K3 w",
        "8/8/3k4/8/8/2N1N3/8/4K3 w",
        "8/8/3k4/6p1/8/2N5/8/4K3 w",
        "7K/8/8/4Q3/8/8/2p5/1k6 w",
        "1k6/1p6/2r5/8/8/3K4/4Q3/8 w",
        "8/8/8/3k4/8/3b4/8/R3K3 w",
        "8/8/4k3/4n3/8/8/8/R3K3 w",
        "7K/8/8/8/1pk5/8/8/7R w",
        "8/1r6/4k3/8/8/8/8/R3K3 w",
        "r5k1/1R6/6PK/8/8/8/8/8 w",
        "3k4/R7/7r/3PK3/8/8/8/8 w",
        "6k1/R7/5K2/5P2/8/8/8/5r2 w",
        "R7/6k1/P4r2/8/2K5/8/8/8 w",
        "6k1/R7/5K2/5P2/6r1/8/8/8 w",
    ];
    let mut evaluator = Evaluator::new(Weights::built_in()).unwrap();
    assert_eq!(examples.len(), RULES.len());
    for (fen, rule) in examples.into_iter().zip(&RULES) {
        for game in reflections(&game(&format!("{fen} - -"))) {
            let position = game.position();
            let (score, ledger) =
                (evaluator.evaluate(position), Ledger::of(position, &Weights::built_in()));
            assert_eq!(ledger.entries.last().unwrap().name(), rule.name, "{}", game.fen());
            assert_eq!(ledger.total(), position.turn().fold_wb(score, -score));
            assert!(score.abs() <= 40 * rule.winnability, "{}: {score}", game.fen());
        }
    }
}

#[test]
fn the_wins_beside_the_draws_stay_wins() {
    let mut evaluator = Evaluator::new(Weights::built_in()).unwrap();
    for (fen, what) in [
        ("8/8/4k3/8/4K3/4P3/8/8 b", "the opposition"),
        ("2k5/P7/1K6/8/8/8/8/8 b", "a rook's pawn that queens"),
        ("2k5/p7/P1K5/8/8/6B1/8/8 b", "a king kept from its blocked pawn"),
        ("k7/8/P7/8/2K5/8/8/3B4 w", "the right bishop"),
        ("8/8/P1K1k3/8/8/8/8/2B5 w", "a king that is shut out"),
        ("k7/8/P7/1P6/2K5/8/8/2B5 w", "a knight's pawn as well"),
        ("k7/8/P7/1N6/2K5/8/8/8 w", "a knight, with the pawn on the sixth"),
        ("8/8/2k5/1p1p1p1p/1P1P1P1P/8/3KB3/8 w", "a bishop that can attack locked pawns"),
        ("8/8/3k4/8/8/2BB4/8/4K3 w", "the bishop pair"),
        ("7K/8/8/4Q3/8/8/1p6/2k5 w", "a queen against a knight's pawn"),
        ("8/8/8/4Q3/1K6/8/p7/1k6 w", "a near king against a rook's pawn"),
        ("1k6/1p2K3/2r5/8/8/8/4Q3/8 w", "a king behind the rook"),
        ("8/8/8/8/1pk5/8/1K6/7R w", "a rook, with the king in front of the pawn"),
        ("1K6/1P1k4/8/8/8/8/r7/2R5 w", "Lucena's position"),
    ] {
        for game in reflections(&game(&format!("{fen} - -"))) {
            assert_eq!(rule_name(&game), None, "{what}");
            assert!(evaluator.evaluate(game.position()).abs() > 100, "{what}");
        }
    }
}

#[test]
fn a_rule_holds_alike_for_either_colour_on_either_wing() {
    let (mut rng, mut held) = (Rng::with_seed(2), 0);
    for rule in &RULES {
        for game in (0..1000).filter_map(|_| random_ending(&mut rng, rule)) {
            let names = reflections(&game).map(|game| rule_name(&game));
            assert_eq!(names, [names[0]; 4], "{}", game.fen());
            held += usize::from(names[0].is_some());
        }
    }
    assert!(held > 2000);
}
