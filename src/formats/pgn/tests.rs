use super::{PgnGame, RawGame, RawGames};
use crate::board::tests::game;
use crate::text::Lines;

fn raw_games(text: &str) -> Vec<RawGame> {
    RawGames::new(Lines::new(text.as_bytes())).map(Result::unwrap).collect()
}

fn pgn_game(text: &str) -> PgnGame {
    let [raw] = &raw_games(text)[..] else { panic!("not one game: {text}") };
    raw.read().unwrap().unwrap()
}

fn starts(text: &str) -> Vec<usize> {
    raw_games(text).iter().map(|raw| raw.line).collect()
}

#[test]
fn everything_in_a_game_is_written_back() {
    let text = "[Event \"a \\\"b\\\" ]\"]\n[Odd \"\"]\n\n{ first } 1. e4! $14 { [%clk 0:01:00] } ( 1. d4 d5 ( 1... -- { null } ) 2. c4 )\n1... e5 1-0\n";
    assert_eq!(pgn_game(text).to_string(), text);
    assert_eq!(pgn_game(text).tag("Event"), Some("a \"b\" ]"));
}

#[test]
fn comments_stay_where_and_as_they_were_written() {
    for text in [
        "1. d4 {tight} ( 1. c4 ) {  after\n\nthe line } $2 ( 1. e4 ) 1... d5 *\n",
        "1. d4 ; a {brace} or }\n1... d5\n% escaped\n2. c4 *\n",
        "% private\n[Event \"a\"] ; why\n[Site \"b\"] {where}\n[Date \"c\"]\n\n1. d4 *\n",
        "{About this file}\n\n[Event \"a\"]\n\n1. d4 1-0 {on time} ; indeed\n",
        "1. d4 {as in\n\n[Event \"b\"]\n\n1. e4 1-0} 1... d5 *\n",
    ] {
        assert_eq!(pgn_game(text).to_string(), text);
    }
}

#[test]
fn movetext_as_people_type_it_reads_like_the_clean_form() {
    let clean = pgn_game("1. e4 e5 2. Nf3!? $18 {a note} Nf6 3. Bc4 Bc5 4. O-O 1/2-1/2");
    for typed in [
        "1.e4 e5 2.Nf3!?+- {a note} Nf6 3.Bc4 Bc5 4.O-O 0.5-0.5\x1a",
        "1.e4 e5 2.Nf3$5$18 {a note} Nf6 3.Bc4 Bc5 4.O-O 1/2-1/2",
        "1.e4 e5 2.Nf3⁉+-{a note}\n\n2...Nf6 3.Bc4 Bc5 4.0-0 ½-½",
        "e2e4 e7e5 g1f3!?$18{a note}g8f6 f1c4 f8c5 e1g1 1/2-1/2",
        "1 e2-e4 e5 2 ♘f3 !? +− {a note} 2… Ng8-f6 3. Bc4 Bc5 4. o-o 1/2",
    ] {
        assert_eq!(pgn_game(typed).to_string(), clean.to_string());
    }
    for (typed, written) in [
        ("1. Nf3+- Nc6=", "1. Nf3 $18 Nc6 $10 *"),
        ("1.d4?!d5!2.c4*", "1. d4?! d5! 2. c4 *"),
        ("1. f3 e5 2. g4⁇ Qh4#0-1", "1. f3 e5 2. g4?? Qh4# 0-1"),
        (
            "1. d4↑ d5⇆ 2. c4□ D e6N ⨀ 3. a3 ⊞",
            "1. d4 $36 d5 $133 2. c4 $7 $220 e6 $146 $22 3. a3 { ⊞ } *",
        ),
        ("1. d4 ( ⌓1. e4 <> 2. d4 Z0 )", "1. d4 ( { ⌓ } 1. e4 -- 2. d4 -- ) *"),
        ("1. e4 a6 2. e5 d5 3. exd6e.p. c5", "1. e4 a6 2. e5 d5 3. exd6 c5 *"),
    ] {
        assert_eq!(pgn_game(typed).to_string().trim_end(), written);
    }
    assert!(
        pgn_game("[FEN \"8/P7/8/8/8/8/8/k1K5 w - - 0 1\"] a7a8q")
            .to_string()
            .contains("1. a8=Q# *")
    );
}

#[test]
fn tags_as_people_type_them_are_read_and_written_whole() {
    let fen = "7k/8/8/8/8/8/P7/K7 w - - 0 1";
    for typed in [
        "[FEN X]",
        "[FEN\n\"X\"]",
        "[FEN \"X\"\n]",
        "[FEN \"X\"\n",
        "[FEN \"X]",
        "[ FEN 'X' ]",
        "[FEN “X”]",
    ] {
        let read = pgn_game(&format!("{} 1. a4 Kg7", typed.replace('X', fen)));
        assert_eq!(read.to_string(), format!("[FEN \"{fen}\"]\n\n1. a4 Kg7 *\n"), "{typed}");
        assert_eq!(read.start.fen(), game(fen).fen());
    }
    let read = pgn_game(r#"[Site "C:\"] [White "Al "Ace" Bo"] [Black "a\"] b"] 1. e4"#);
    let values = ["Site", "White", "Black"].map(|name| read.tag(name).unwrap());
    assert_eq!(values, [r"C:\", r#"Al "Ace" Bo"#, r#"a"] b"#]);
}

#[test]
fn the_result_of_a_forfeit_is_no_move() {
    let opening = "1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7";
    for result in ["0-0", "+/-", "--", "-:-"] {
        let read = pgn_game(&format!("[Result \"{result}\"] {opening} {result} {{absent}}"));
        assert!(read.to_string().ends_with(&format!("{opening} {result} {{absent}}\n")), "{read}");
    }
    assert_eq!(pgn_game(&format!("[Result \"0-0\"] {opening} 4. 0-0")).main.plies.len(), 7);
    assert_eq!(pgn_game(&format!("[Result \"0-0\"] {opening} 4. 0-0 0-0")).main.plies.len(), 7);
    assert_eq!(pgn_game(&format!("[Result \"*\"] {opening} 0-0")).main.plies.len(), 7);
}

#[test]
fn games_are_told_apart_with_or_without_tags() {
    assert_eq!(starts("1. e4 1-0\n1. d4 *\n{ after }\n\n1. c4 c5\n\n1. f4"), [1, 2, 5, 7]);
    assert_eq!(
        starts(
            "[Event \"a\"]\n\n[Site \"b\"]\n\n1. e4 { x\n[y \"z\"] }\n[Event \"c\"]\n\n[Event \"d\"]"
        ),
        [1, 7, 9]
    );
    assert_eq!(starts("1. e4 1-0 1. d4 0-1[Event \"a\"] *\n\n{ next } 1. c4"), [1, 1, 1, 3]);
    assert_eq!(
        starts("[Event \"a\"] ; c\n% x\n[Site \"b\"]\n1. e4 1. ... e5 ( 1... c5 1-0\n) 2. f4"),
        [1]
    );
    assert_eq!(starts("1. e4 1-0\n\n{ after }\n\n; before\n[Site \"b\"]\n1. d4"), [1, 5]);
}

#[test]
fn an_unclosed_comment_or_variation_spares_the_next_game() {
    for broken in ["1. e4 {never closed 1-0", "1. e4 {never {closed 1-0", "1. e4 ( 1. d4 1-0"] {
        for next in ["[Round \"2\"]\n\n1. d4 *", "[Round \"2\"]\n1. d4 {fine} d5 *"] {
            let found = raw_games(&format!("{broken}\n\n{next}"));
            assert_eq!(found.iter().map(|raw| &raw.text).collect::<Vec<_>>(), [broken, next]);
            assert!(found[0].read().is_err() && found[1].read().is_ok());
        }
    }
    assert_eq!(starts("1. e4 {never closed 1-0\n\n1. d4 {fine} d5"), [1, 3]);
}

#[test]
fn a_game_that_cannot_be_read_names_its_cause() {
    let nested = |depth: usize| format!("1. e4 {}{}", "( 1. d4 ".repeat(depth), ") ".repeat(depth));
    assert!(raw_games(&nested(64))[0].read().is_ok());
    for (text, cause) in [
        ("1. e4 e5 2. Ke3", "move 2 of White: illegal move Ke3"),
        ("1. e4 e5 ( 1... Ke7 )", "move 1 of Black in a variation: illegal move Ke7"),
        ("1. B1c3", "move 1 of White: illegal move B1c3"),
        ("1. e4 hello", "'hello' on line 1 is not a move"),
        ("1. d4 ♞\nf6", "'♞' on line 1 is not a move"),
        ("1. d4 N f6", "move 1 of Black: 'N f6' may be Nf6, or a novelty and f6"),
        ("1. d4 d5 2. c4 Kd5 3. e4", "move 2 of Black: illegal move Kd5"),
        ("[Variant \"Crazyhouse 960\"]\n1. e4", "the variant 'crazyhouse 960' is not chess"),
        (
            &format!("[Site \"{}\"]\n1. e4", "] x".repeat(7000)),
            "the tag Site on line 1 is longer than 16 KiB",
        ),
        ("1. e4 50% e5", "'50%' on line 1 is not a move"),
        ("1. e4 [a note] e5", "'[a note]' on line 1 is not a tag"),
        ("[Event \"a\" 1. e4 e5 *", "'[Event \"a\" 1. e4 e5 *' on line 1 is not a tag"),
        ("[Event \"a\"]\nstray\n[Site \"b\"]\n1. e4", "'stray' on line 2 is not a move"),
        ("1. e4 ( 1. d4", "a variation is never closed"),
        ("1. e4\n{ open", "the comment on line 2 is never closed"),
        ("[Variant \"Atomic\"]\n1. e4", "the variant 'atomic' is not chess"),
        (&nested(65), "variations are nested more than 64 deep"),
    ] {
        assert_eq!(raw_games(text)[0].read().unwrap_err(), cause);
    }
}

#[test]
fn any_text_is_kept_whole_and_what_is_written_reads_back_alike() {
    let parts = "1. 1... e4 e5 Nf3 d4 0-0 -- ! ± ⊞ $1 { } {a} ( ) ; % [ ] \" \\ [Event [Site\t\"b\"] \
        [Result\t\"0-0\"] 1-0 * é \n \n\n";
    let (parts, mut rng) = (parts.split(' ').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    let (letters, mut games) = (|text: &str| text.replace(char::is_whitespace, ""), 0);
    for _ in 0..20_000 {
        let words = (0..rng.usize(1..12))
            .map(|_| [rng.choice(&parts).unwrap(), rng.choice(["", " ", " "]).unwrap()].concat());
        let text: String = words.collect();
        let found = raw_games(&text);
        assert_eq!(found.iter().map(|raw| letters(&raw.text)).collect::<String>(), letters(&text));
        for read in found.iter().filter_map(|raw| raw.read().ok()?) {
            let again = pgn_game(&read.to_string());
            assert_eq!((&again.main, &again.header), (&read.main, &read.header), "{text:?}");
            games += 1;
        }
    }
    assert!(games > 1000);
}

#[test]
fn a_number_that_disagrees_with_the_position_is_named() {
    for (text, place, number) in [
        ("1. d4 d5 3. c4 e6", "move 2 of White", "3. c4"),
        ("1 d4 d5 3 c4 e6", "move 2 of White", "3 c4"),
        ("1. d4 2. c6", "move 1 of Black", "2. c6"),
        ("1. d4 d5 2... e4", "move 2 of White", "2... e4"),
        ("1. d4 {oops d5 2. c4 {gambit} 2... e6", "move 1 of Black", "2... e6"),
        ("1. d4 d5 ( 2... e6 )", "move 1 of Black in a variation", "2... e6"),
        ("7. d4 d5", "move 1 of White", "7. d4"),
    ] {
        let cause = raw_games(text)[0].read().unwrap_err();
        assert!(cause.starts_with(&format!("{place}: it is numbered '{number}'")), "{cause}");
    }
    assert_eq!(starts("1 d4 d5 2 c4\n1 c4 c5\n\n1. f4\n\n1. b3"), [1, 2, 4, 6]);
}

#[test]
fn the_users_numbers_stay() {
    let fen = "[FEN \"7k/8/8/8/8/8/P7/K7 b - - 0 9\"]\n\n";
    for (typed, written) in [
        (format!("{fen}31... Kg7 32. a4"), format!("{fen}31... Kg7 32. a4 *")),
        (format!("{fen}Kg7 2 a4"), format!("{fen}1... Kg7 2. a4 *")),
        ("1. d4 -0.10/12 d5 0,5 2. c4".into(), "1. d4 { -0.10/12 } 1... d5 { 0,5 } 2. c4 *".into()),
        ("1. d4 1 d5 17 2. c4 3 *".into(), "1. d4 { 1 } 1... d5 { 17 } 2. c4 { 3 } *".into()),
        ("1. d4 (12) d5".into(), "1. d4 ( { 12 } ) 1... d5 *".into()),
    ] {
        assert_eq!(pgn_game(&typed).to_string().trim_end(), written);
    }
}

#[test]
fn a_space_after_a_piece_does_not_make_it_a_pawn() {
    let clean = pgn_game("1. Nc3 Nf6 2. e4 Nxe4 3. Bd3 Nf6").to_string();
    for typed in ["1. ♘ c3 ♞ f6 2. e4 ♞ xe4 3. ♗ d3 ♞ f6", "1. N c3 N f6 2. e4 N xe4 3. B d3 N f6"]
    {
        assert_eq!(pgn_game(typed).to_string(), clean);
    }
    assert_eq!(pgn_game("1. d4 N d5 2. c4N f6").to_string(), "1. d4 $146 d5 2. c4 $146 f6 *\n");
}

#[test]
fn another_languages_letters_are_named_as_the_cause() {
    for (text, word) in [
        ("1. e4 Sf6", "Sf6"),
        ("1. e4 e5 2. Re2 Cc6", "Cc6"),
        ("1. d4 Pf6 2. Pc3", "Pf6"),
        ("1. d4 Кf6", "Кf6"),
    ] {
        let cause = raw_games(text)[0].read().unwrap_err();
        assert!(cause.starts_with(&format!("'{word}' ")) && cause.contains("another language"));
    }
}

#[test]
fn an_arbiters_result_is_one_word_and_a_disagreement_is_named() {
    for result in ["0-1/2", "1/2-0", "1-1/2"] {
        let read = pgn_game(&format!("[Result \"{result}\"] 1. d4 d5 {result}"));
        assert_eq!((&*read.result, read.warnings.len()), (result, 0));
    }
    for (text, result, warning) in [
        ("[Result \"0-1\"] 1. d4 *", "0-1", "the Result tag says 0-1, but the moves end in *"),
        ("[Result \"0-1\"] 1. d4 1-0", "1-0", "the Result tag says 0-1, but the moves end in 1-0"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "1-0", "the result is 1-0, but the mate makes it 0-1"),
    ] {
        let read = pgn_game(text);
        assert_eq!((&*read.result, read.warnings), (result, vec![warning.to_owned()]));
    }
}

#[test]
fn an_electronic_boards_signal_is_kept_as_a_comment() {
    let read = pgn_game("1. d4 d5 2. Ke4 Ke5 1/2-1/2");
    assert_eq!(read.to_string(), "1. d4 d5 { 2. Ke4 } { Ke5 } 1/2-1/2\n");
    assert!(read.warnings[0].starts_with("move 2 of White: illegal move Ke4; "));
}

#[test]
fn a_completed_game_is_in_the_export_format() {
    let prose = "50 % of [Site \"x\"] it [%cal Ga1a2, Rb1b2] goes on ".repeat(9);
    let mut read = pgn_game(&format!(
        "[Odd \"x\"] [black \"b\"] ; mine\n[Round \"\"]\n1. d4 {{{prose}}} d5 0-1"
    ));
    read.complete_tags();
    let written = read.to_string();
    let roster = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n\
        [Black \"b\"] ; mine\n[Result \"0-1\"]\n[Odd \"x\"]\n\n";
    let mut movetext = written.strip_prefix(roster).expect(&written).lines();
    assert!(
        movetext.all(|line| line.len() < 80 && !line.starts_with(['%', 'G', 'R'])),
        "{written}"
    );
    assert_eq!((&pgn_game(&written).main, pgn_game(&written).to_string()), (&read.main, written));
}
