use shakmaty::Color;

use super::dataset::Dataset;
use super::record::{self, Item, Reader, Record};
use super::sample::Sample;
use super::self_play::{Player, dice};
use super::tuner::{Settings, Tuner};
use super::{outcome_model, text_samples, vector};
use crate::board::Game;
use crate::board::tests::{play, random_positions};
use crate::engine::wdl::{self, Model};
use crate::eval::{Evaluator, Weights, expected_result};

fn games(count: u64) -> Vec<Record> {
    let mut player = Player::new(Weights::built_in()).unwrap();
    (0..count).map(|index| player.play(dice(1, index), 50)).collect()
}

fn file(games: &[Record]) -> Vec<u8> {
    games.iter().flat_map(Record::encode).fold(record::header(), |mut file, byte| {
        file.push(byte);
        file
    })
}

fn items(file: &[u8]) -> Vec<Item> {
    let mut reader = Reader::new(file).unwrap();
    std::iter::from_fn(|| reader.read().unwrap()).collect()
}

#[test]
fn games_survive_a_round_trip_and_files_can_be_joined() {
    let games = games(30);
    let joined = [file(&games[..10]), file(&games[10..])].concat();
    assert_eq!(items(&joined), games.into_iter().map(Item::Game).collect::<Vec<_>>());
}

#[test]
fn a_game_depends_only_on_its_dice() {
    assert_eq!(Player::new(Weights::built_in()).unwrap().play(dice(1, 2), 50), games(3)[2]);
}

#[test]
fn damage_anywhere_costs_one_game_and_is_placed() {
    let games = games(3);
    let (whole, offset, length) = (file(&games), file(&games[..1]).len(), games[1].encode().len());
    let game = |index: usize| Item::Game(games[index].clone());
    let damage = |length: usize, at_end| Item::Damage {
        offset: offset as u64,
        length: length as u64,
        at_end,
    };
    for place in 0..length {
        let mut flipped = whole.clone();
        flipped[offset + place] ^= 0x10;
        assert_eq!(items(&flipped), [game(0), damage(length, false), game(2)]);
    }
    let cut = &whole[..offset + 9];
    assert_eq!(items(cut), [game(0), damage(9, true)]);
    assert_eq!(items(&[cut, &games[2].encode()].concat()), [game(0), damage(9, false), game(2)]);
}

#[test]
fn a_later_format_is_refused() {
    assert!(
        Reader::new(&b"plumbline-games\x02"[..]).err().unwrap().to_string().contains("version 2")
    );
}

#[test]
fn games_are_held_out_whole_and_counted_once() {
    let games = games(60);
    let mut data = Dataset::default();
    data.read(&file(&games).repeat(2)[..], &mut |complaint| panic!("{complaint}")).unwrap();
    assert_eq!((data.games, data.repeated_games), (60, 60));
    assert!(!data.held_out.is_empty());
    for samples in games.iter().map(Sample::kept_from) {
        let held_out = samples.iter().filter(|sample| data.held_out.contains(sample)).count();
        assert!(held_out == 0 || held_out == samples.len());
    }
}

#[test]
fn a_packed_position_evaluates_like_the_original() {
    let mut evaluator = Evaluator::new(Weights::built_in());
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
            text_samples::parse(&format!("{fen}{rest}")),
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
    let mut evaluator = Evaluator::new(weights.clone().into());
    let samples: Vec<Sample> =
        random_positions(1, 30).iter().map(|game| labelled_by(&mut evaluator, game)).collect();
    let settings = Settings { epochs: 1, rate: 0.0, result_share: None, regularisation: 0.0 };
    let tuner = Tuner::new(&weights, settings, samples.len());
    // The search rounds to a whole centipawn.
    let rounding = f64::from(expected_result(1.0) - 0.5).powi(2);
    assert!(samples.chunks(1).all(|sample| tuner.loss(sample) < 1.1 * rounding));
}

#[test]
fn the_outlook_follows_the_next_scores_more_than_a_far_result() {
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
    let outlooks: Vec<f32> =
        Sample::kept_from(&record).iter().map(|sample| sample.outlook).collect();
    assert!((outlooks[0] - 1.0 / 11.0).abs() < 0.01);
    assert!(outlooks.is_sorted() && outlooks[79] > 0.9);
}

#[test]
fn the_tuner_recovers_planted_weights() {
    let planted = "plumbline-weights 1\nmaterial 60,90 200,170 210,220 300,350 500,560\n\
        bare-king 250,250\nbare-king-at-edge 10,10\nbare-king-in-bishop-corner 40,40\nking-closing-in 10,10\n\
        unstoppable-passer 50,50\nwon-pawn-ending 250,250";
    let planted = Weights::read(planted.as_bytes()).unwrap();
    let mut truth = Evaluator::new(planted.clone().into());
    let mut labelled = |seed, games| -> Vec<Sample> {
        let positions = random_positions(seed, games).into_iter().step_by(9);
        positions.map(|game| labelled_by(&mut truth, &game)).collect()
    };
    let (mut samples, unseen) = (labelled(2, 300), labelled(3, 30));
    let settings = Settings { epochs: 120, rate: 20.0, result_share: None, regularisation: 200.0 };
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
