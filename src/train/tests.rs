use std::io::{Cursor, Write};

use shakmaty::Color;

use super::dataset::Dataset;
use super::record::{self, Damage, Reader, Record};
use super::sample::Sample;
use super::self_play::ENDING_PHASE;
use super::tuner::{Settings, Tuner};
use super::{import, outcome_model, scale, vector};
use crate::board::Game;
use crate::board::tests::{play, random_positions};
use crate::engine::openings::book::Book;
use crate::engine::openings::{Player, game_rng};
use crate::engine::wdl::{self, Model};
use crate::eval::{Evaluator, Scaling, Weights, expected_result};

fn games(count: u64) -> Vec<Record> {
    let mut player = Player::new(Weights::built_in()).unwrap();
    (0..count).map(|index| player.play(game_rng(1, index), 50)).collect()
}

fn file(games: &[Record]) -> Vec<u8> {
    games.iter().flat_map(Record::encode).fold(record::header(), |mut file, byte| {
        file.push(byte);
        file
    })
}

fn items(file: &[u8]) -> Vec<Result<Record, Damage>> {
    let mut reader = Reader::new(file).unwrap();
    std::iter::from_fn(|| reader.read().unwrap()).map(|item| item?.unpack()).collect()
}

#[test]
fn games_survive_a_round_trip_and_files_can_be_joined() {
    let games = games(30);
    let joined = [file(&games[..10]), file(&games[10..])].concat();
    assert_eq!(items(&joined), games.into_iter().map(Ok).collect::<Vec<_>>());
}

#[test]
fn a_game_depends_only_on_its_seed() {
    assert_eq!(Player::new(Weights::built_in()).unwrap().play(game_rng(1, 2), 50), games(3)[2]);
}

#[test]
fn a_good_share_of_the_games_start_from_open_endings() {
    let is_ending = |record: &&Record| {
        let start = record.scored().start;
        start.move_number() > 10 && crate::eval::phase(start.position()) <= ENDING_PHASE
    };
    let all = games(60);
    let endings = Vec::from_iter(all.iter().filter(is_ending));
    assert!((10..=28).contains(&endings.len()), "{}", endings.len());
    assert!(
        endings.iter().filter(|record| record.moves[0].1.abs() < 300).count() * 2 > endings.len()
    );
}

#[test]
fn damage_anywhere_costs_one_game_and_is_placed() {
    let games = games(3);
    let (whole, offset, length) = (file(&games), file(&games[..1]).len(), games[1].encode().len());
    let game = |index: usize| Ok(games[index].clone());
    let damage =
        |length: usize| Err(Damage::Within { offset: offset as u64, length: length as u64 });
    for place in 0..length {
        let mut flipped = whole.clone();
        flipped[offset + place] ^= 0x10;
        assert_eq!(items(&flipped), [game(0), damage(length), game(2)]);
    }
    let cut = &whole[..offset + 9];
    assert_eq!(items(cut), [game(0), Err(Damage::AtEnd { offset: offset as u64, length: 9 })]);
    assert_eq!(items(&[cut, &games[2].encode()].concat()), [game(0), damage(9), game(2)]);
    let no_game = [&whole[..offset], &record::frame(b"sound"), &games[2].encode()].concat();
    assert_eq!(items(&no_game), [game(0), damage(13), game(2)]);
}

#[test]
fn a_later_format_is_refused() {
    assert!(
        Reader::new(&b"plumbline-games\x02"[..]).err().unwrap().to_string().contains("version 2")
    );
}

#[test]
fn games_are_held_out_whole_and_counted_once() {
    // With so many, any change to the search leaves some to be held out.
    let games = games(160);
    let mut data = Dataset::default();
    data.read(&file(&games).repeat(2)[..], &mut |complaint| panic!("{complaint}")).unwrap();
    assert_eq!((data.games, data.repeated_games), (160, 160));
    assert!(!data.held_out.is_empty());
    for samples in games.iter().map(|game| game.scored().samples()) {
        let held_out = samples.iter().filter(|sample| data.held_out.contains(sample)).count();
        assert!(held_out == 0 || held_out == samples.len());
    }
}

#[test]
fn a_packed_position_evaluates_like_the_original() {
    let mut evaluator = Evaluator::new(Weights::built_in()).unwrap();
    for game in random_positions(1, 10) {
        let unpacked = Sample::new(game.position(), None, 0.5).position();
        assert_eq!(evaluator.evaluate(&unpacked), evaluator.evaluate(game.position()));
        assert_eq!(unpacked.castling(), game.position().castling());
    }
}

#[test]
fn the_text_forms_of_other_tuners_are_read() {
    let (start, fen) = (Game::default(), "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    for (rest, score, result) in [
        (" 0 1 [1.0]", None, 1.0),
        (" [0.5] -31", Some(-31), 0.5),
        (" 0 1; [0-1]", None, 0.0),
        (" 0 1 | 25 | 0.0", Some(25), 0.0),
        (" c9 \"1-0\";", None, 1.0),
        ("\tbm e4; c9\t\"1/2-1/2\"; id \"a|b|[c]\";", None, 0.5),
    ] {
        assert_eq!(
            import::position(&format!("{fen}{rest}")),
            Ok(Some(Sample::new(start.position(), score, result))),
            "{rest}"
        );
    }
    let (mut data, mut complaints) = (Dataset::default(), Vec::new());
    let text = format!("{fen} [1.0]\n\n{fen} [2.0]\n{fen}\n8/8 w [0.5]\n{fen} [0.0]");
    data.read(text.as_bytes(), &mut |complaint| complaints.push(complaint[..6].to_owned()))
        .unwrap();
    assert_eq!(data.training.len(), 2);
    assert_eq!(complaints, ["line 3", "line 4", "line 5"]);
}

const MATCH_GAME: &str = "[Result \"1-0\"]\n\n1. d4 {book} d5 {-0.25/9 0.1s} 2. c4 {+0.40/12, n=5} \
    e6 {unknown} 3. Nc3 {0.00/3} Nf6 {-M4/7} 1-0\n\n";

fn read(file: &[u8]) -> (Vec<Option<i16>>, Vec<String>) {
    let (mut data, mut complaints) = (Dataset::default(), Vec::new());
    data.read(file, &mut |complaint| complaints.push(complaint)).unwrap();
    (data.training.iter().chain(&data.held_out).map(|sample| sample.score).collect(), complaints)
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

/// As a stream, where each member's length comes after it.
fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for &(name, bytes) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_file_that_is_cut_off_or_mostly_damaged_is_not_sound() {
    let is_sound = |file: &[u8]| Dataset::default().read(file, &mut |_| {}).unwrap();
    let good = "4k3/8/8/8/8/8/P7/4K3 w - - [1.0]\n".repeat(20);
    let packed = bzip2(good.as_bytes());
    assert!(is_sound(&packed) && is_sound(format!("{good}bad\n\n\n\n").as_bytes()));
    assert!(!is_sound(&packed[..packed.len() - 9]));
    assert!(!is_sound(format!("{good}{}", "bad\n".repeat(3)).as_bytes()));
    assert!(is_sound(format!("1. e4 *\n{MATCH_GAME}").as_bytes()));
}

#[test]
fn a_result_that_the_last_scores_belie_is_left_out() {
    for (end, is_kept) in [
        ("e6 {-0.30/9} 1-0", false),
        ("e6 {-5.00/9} 0-1", false),
        ("e6 {-5.00/9} 1-0", true),
        ("e6 {-5.00/9} 3. e4 {+5.10/9} 1/2-1/2", false),
        ("e6 {-0.05/9} 1/2-1/2", true),
    ] {
        let game = format!("1. d4 {{+0.20/9}} d5 {{-0.20/9}} 2. c4 {{+0.25/9}} {end}");
        let (scores, complaints) = read(game.as_bytes());
        assert_eq!(!scores.is_empty(), is_kept, "{end}");
        assert_eq!(complaints.iter().any(|it| it.contains("belie")), !is_kept, "{end}");
    }
}

#[test]
fn a_match_gives_whites_scores_however_it_is_packed() {
    let (plain, packed) = (MATCH_GAME.as_bytes(), bzip2(MATCH_GAME.as_bytes()));
    let archive = tar(&[("1.pgn.bz2", &packed)]);
    // Lichess packs in several frames, each after one that is to be skipped.
    let frame =
        |part| [&b"\x50\x2a\x4d\x18\x01\0\0\0x"[..], &zstd::encode_all(part, 1).unwrap()].concat();
    let frames = [frame(&plain[..30]), frame(&plain[30..])].concat();
    let zipped = zip(&[("__MACOSX/._a.pgn", b"\0\x05\x16\x07"), ("a.pgn", plain)]);
    for file in [plain, &packed, &gzip(plain), &archive, &gzip(&archive), &frames, &zipped] {
        assert_eq!(read(file), (vec![Some(25), Some(40), Some(0)], vec![]));
    }
    let too_deep = (0..5).fold(plain.to_vec(), |bytes, _| gzip(&bytes));
    let refusal = Dataset::default().read(&too_deep[..], &mut |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("packed more than 4 times"));
}

#[test]
fn what_cannot_be_learned_from_is_named_and_the_rest_is_used() {
    let bad =
        format!("1. e4 {{+0.10/1}} *\n1. e4 1-0\n[Termination \"time forfeit\"]\n{MATCH_GAME}");
    let good = bzip2(MATCH_GAME.as_bytes());
    let (scores, complaints) =
        read(&tar(&[("a", bad.as_bytes()), ("b", &good[..40]), ("c", &good)]));
    let causes = [
        "a: the game at line 1",
        "line 2: no move has a score",
        "time forfeit",
        "b: the rest is lost",
    ];
    assert_eq!((scores.len(), complaints.len()), (3, causes.len()));
    assert!(complaints.iter().zip(causes).all(|(complaint, cause)| complaint.contains(cause)));
}

#[test]
fn a_book_of_any_size_and_format_gives_all_its_openings() {
    let openings = ["e4 e5", "d4 d5 c4"];
    let fens = openings.map(|moves| play(Game::default(), moves).fen());
    let epd = format!("# two openings\n{} ; id \"a\"\r\n{}\n", fens[0], fens[1]);
    let pgn = openings.map(|moves| format!("[Event \"?\"]\n\n1. {moves} *\n\n")).concat();
    for text in [epd.clone(), epd.repeat(9_000), pgn.clone(), pgn.repeat(20_000)] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), utf16] {
            let (mut book, mut rng) = (Book::new(Cursor::new(bytes)).unwrap(), game_rng(1, 1));
            let drawn: std::collections::BTreeSet<_> =
                (0..12).map(|_| book.draw(&mut rng).unwrap().fen()).collect();
            assert_eq!(drawn, fens.clone().into());
        }
    }
    let refusal = Book::new(Cursor::new(epd + "8/8 w")).err().unwrap();
    assert!(refusal.to_string().starts_with("line 4: "));
}

/// A sample whose result is just what the evaluator expects.
fn labelled_by(evaluator: &mut Evaluator, game: &Game) -> Sample {
    let for_white = evaluator.evaluate(game.position()) * game.position().turn().fold_wb(1, -1);
    let unfaded = Sample::new(game.position(), None, 0.5).unfaded(game.position()) as f32;
    Sample::new(game.position(), None, expected_result(for_white as f32 * unfaded))
}

#[test]
fn the_tuner_sees_the_score_that_the_search_sees() {
    let mut rng = fastrand::Rng::with_seed(1);
    let weights = Weights::from_fn(|_, _| rng.i32(-9..=9));
    assert_eq!(vector::to_weights(&vector::from_weights(&weights)), weights);
    let weights = weights.scaled_by(Weights::built_in().scaling().clone());
    let mut evaluator = Evaluator::new(weights.clone().into()).unwrap();
    let samples: Vec<Sample> =
        random_positions(1, 30).iter().map(|game| labelled_by(&mut evaluator, game)).collect();
    let settings = Settings { epochs: 1, rate: 0.0, experience: 0, regularisation: 0.0 };
    let tuner = Tuner::new(&weights, settings, samples.len());
    // The search rounds to a whole centipawn.
    let rounding = f64::from(expected_result(1.0) - 0.5).powi(2);
    assert!(samples.chunks(1).all(|sample| tuner.loss(sample) < 1.1 * rounding));
}

#[test]
fn the_target_follows_the_next_scores_more_than_a_far_result() {
    let start = Game::default();
    let mut game = start.clone();
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(20).into_iter().map(|san| {
        let next = play(game.clone(), san);
        let leads_there = |mv: &_| game.position().play(*mv).key() == next.position().key();
        let mv = game.position().legal_moves().into_iter().find(leads_there).unwrap();
        game = next;
        (mv, -400)
    });
    let record = Record { fen: start.fen(), winner: Some(Color::White), moves: moves.collect() };
    let targets: Vec<f32> = record.scored().samples().iter().map(|sample| sample.target).collect();
    assert!((targets[0] - 1.0 / 11.0).abs() < 0.01);
    assert!(targets.is_sorted() && targets[79] > 0.9);
}

#[test]
fn the_tuner_recovers_planted_weights() {
    let planted = "plumbline-weights 1\nmaterial 60,90 200,170 210,220 300,350 500,560\n\
        bare-king 250,250\nbare-king-at-edge 10,10\nbare-king-in-bishop-corner 40,40\nking-closing-in 10,10\n\
        unstoppable-passer 50,50\nwon-pawn-ending 250,250";
    let planted = Weights::read(planted.as_bytes()).unwrap();
    let mut truth = Evaluator::new(planted.clone().into()).unwrap();
    let mut labelled = |seed, games| -> Vec<Sample> {
        let positions = random_positions(seed, games).into_iter().step_by(9);
        positions.map(|game| labelled_by(&mut truth, &game)).collect()
    };
    let (mut samples, unseen) = (labelled(2, 300), labelled(3, 30));
    let settings = Settings { epochs: 120, rate: 20.0, experience: 0, regularisation: 200.0 };
    let mut tuner = Tuner::new(&Weights::zero(), settings, samples.len());
    let ignorant = tuner.loss(&unseen);
    for _ in 0..settings.epochs {
        tuner.epoch(&mut samples, |_| {});
    }
    assert!(tuner.loss(&unseen) < ignorant / 50.0);
    // Many small terms overlap with material, and together they take up to a third of it.
    let found = tuner.weights();
    for term in 0..crate::eval::TERM_COUNT {
        for (found, planted) in found.get(term).iter().zip(planted.get(term)) {
            assert!((found - planted).abs() <= 20 + planted / 3, "{term}: {found} for {planted}");
        }
    }
}

#[test]
fn a_planted_scale_is_mostly_recovered_and_then_held() {
    let plain = "plumbline-weights 3\nmaterial 40,40 90,90 90,90 150,150 250,250\n";
    let planted = format!("{plain}scale-by-king-files.ahead.19-24 -40 -20 0 20 40 40 40 40");
    let [plain, planted] = [plain, &planted].map(|file| Weights::read(file.as_bytes()).unwrap());
    let mut truth = Evaluator::new(planted.into()).unwrap();
    let [mut samples, unseen] = [(5, 200), (6, 20)].map(|(seed, games)| -> Vec<Sample> {
        let positions = random_positions(seed, games).into_iter().step_by(3);
        positions.map(|game| labelled_by(&mut truth, &game)).collect()
    });
    let scaling = scale::fit(&plain, &samples, 0.005).unwrap();
    assert_ne!(scaling, Scaling::neutral());
    let settings = Settings { epochs: 1, rate: 1.0, experience: 0, regularisation: 0.05 };
    let mut tuner = Tuner::new(&plain.clone().scaled_by(scaling.clone()), settings, samples.len());
    let (scaled, unscaled) = (tuner.loss(&unseen), Tuner::new(&plain, settings, 1).loss(&unseen));
    assert!(scaled < unscaled / 3.0, "{scaled} against {unscaled}");
    tuner.epoch(&mut samples, |_| {});
    assert_eq!(*tuner.weights().scaling(), scaling);
}

#[test]
fn a_fit_is_the_same_on_any_number_of_cores() {
    let samples: Vec<Sample> = games(30).iter().flat_map(|game| game.scored().samples()).collect();
    let settings = Settings { epochs: 8, rate: 5.0, experience: 0, regularisation: 0.05 };
    let [one, three, forty] = [1, 3, 40].map(|cores| {
        let mut tuner = Tuner::new(&Weights::built_in(), settings, samples.len());
        let mut samples = samples.clone();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        pool.install(|| (0..settings.epochs).for_each(|_| _ = tuner.epoch(&mut samples, |_| {})));
        tuner.weights()
    });
    assert!(one != *Weights::built_in() && one == three && one == forty);
}

#[test]
fn experience_keeps_a_few_games_from_undoing_what_was_learned() {
    let positions = random_positions(4, 20);
    let drawn = positions.iter().map(|game| Sample::new(game.position(), None, 0.5));
    let mut truth = Evaluator::new(Weights::built_in()).unwrap();
    let old: Vec<Sample> = positions.iter().map(|game| labelled_by(&mut truth, game)).collect();
    let [naive, experienced] = [0, 1_000_000].map(|experience| {
        let mut samples: Vec<Sample> = drawn.clone().collect();
        let settings = Settings { epochs: 20, rate: 1.0, experience, regularisation: 0.05 };
        let mut tuner = Tuner::new(&Weights::built_in(), settings, samples.len());
        tuner.recall(&mut samples);
        (0..settings.epochs).for_each(|_| _ = tuner.epoch(&mut samples, |_| {}));
        tuner.loss(&old)
    });
    assert!(experienced < naive / 20.0);
}

#[test]
fn the_outcome_model_is_recovered_from_its_own_games() {
    let planted = Model { even_odds: [170.0, 110.0], width: [60.0, 120.0] };
    let (mut rng, positions) = (fastrand::Rng::with_seed(3), random_positions(3, 4));
    let samples: Vec<Sample> = (0..150_000)
        .map(|_| {
            let (position, score) =
                (rng.choice(&positions).unwrap().position(), rng.i16(-400..=400));
            let ([win, draw, _], luck) =
                (planted.chances(score.into(), wdl::material(position)), rng.f64());
            Sample::new(
                position,
                Some(score),
                f32::from(u8::from(luck < win) + u8::from(luck < win + draw)) / 2.0,
            )
        })
        .collect();
    let found = outcome_model::fit(&samples).unwrap();
    let pairs = [found.even_odds, found.width]
        .concat()
        .into_iter()
        .zip([planted.even_odds, planted.width].concat());
    pairs.for_each(|(found, planted)| {
        assert!((found - planted).abs() <= 6.0, "{found} for {planted}")
    });
}
