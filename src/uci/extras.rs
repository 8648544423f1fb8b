//! The commands beyond UCI: `help`, `d`, `eval`, `bench`, `genfens`, `go perft` and `spsa`.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;
use std::{io, thread};

use crossbeam_channel::Receiver;
use shakmaty::Color;

use super::output::Output;
use crate::board::{Game, Position};
use crate::engine::openings::{self, Player, book::Book};
use crate::engine::{bench, per_second};
use crate::eval::{Family, Ledger, Weights};
#[cfg(feature = "spsa")]
use crate::search::params;
use crate::search::{STACK_SIZE, Signals};
use crate::text::whole_number;

/// Deeper counts could never finish, and would only fill the stack.
const MAX_PERFT_DEPTH: u32 = 32;

pub const GUIDE: &str = "\
This prompt speaks UCI, the protocol of chess programs:
  position startpos moves e4 e5 Nf3   set up a position, or: position fen FEN
  go depth 20                         search it, or: go movetime 3000, go infinite
  stop                                end the search
  d                                   draw the board
  eval                                show the evaluation by family
  explain Nf6                         say why a move is good or bad, or: explain
  setoption name MultiPV value 3      set an option; 'uci' lists them
  quit                                leave
From the shell, 'plumbline play' opens a board, and 'analyze', 'explain' and 'annotate'
speak a player's language. 'plumbline --help' shows how.";

pub fn diagram(game: &Game) -> String {
    format!("{}\n\nFen: {}", game.position().diagram(), game.fen())
}

/// The evaluation by family and colour, in centipawns.
pub fn evaluation(position: &Position, weights: &Weights) -> String {
    let ledger = Ledger::of(position, weights);
    let row = |name: &str, family: Option<Family>| {
        let [white, black] = [Color::White, Color::Black].map(|side| {
            let chosen = Family::ALL.into_iter().filter(|&it| family.is_none_or(|one| one == it));
            chosen.fold(0.0, |sum, family| sum + ledger.family(family, side))
        });
        format!("{name:<16}{white:>9.1}{:>9.1}{:>+9.1}\n", 0.0 - black, white + black)
    };
    let mut text = format!("{:<16}{:>9}{:>9}{:>9}\n", "family", "White", "Black", "net");
    text.extend(Family::ALL.map(|family| row(family.name(), Some(family))));
    text + &row("total", None) + &format!("\nEvaluation: {:+} cp (White's view)", ledger.total())
}

pub fn bench(output: &mut Output) {
    match bench::run(|fen, nodes| output.say(format_args!("{nodes:>9}  {fen}"))) {
        Ok((nodes, time)) => {
            output.say(format_args!("{nodes} nodes {} nps", per_second(nodes, time)))
        }
        Err(error) => output.note(error),
    }
}

/// Work on a thread of its own, which sends what to print. It is stopped when this is dropped.
pub struct Chore {
    pub signals: Arc<Signals>,
    pub lines: Receiver<String>,
}

impl Drop for Chore {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

pub fn perft(position: Position, depth: u32, chess960: bool) -> io::Result<Chore> {
    if depth > MAX_PERFT_DEPTH {
        return Err(io::Error::other(format!("perft goes no deeper than {MAX_PERFT_DEPTH}")));
    }
    let (signals, (sender, lines)) =
        (Arc::new(Signals::new(Instant::now())), crossbeam_channel::unbounded());
    let watched = signals.clone();
    thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let mut total = u64::from(depth == 0);
        for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
            let count = position.play(mv).perft(depth - 1, &|| watched.is_stopped());
            if watched.is_stopped() {
                return sender.send("info string perft was stopped".to_owned());
            }
            total += count;
            sender.send(format!("{}: {count}", mv.uci(chess960)))?;
        }
        sender.send(format!("\nNodes searched: {total}"))
    })?;
    Ok(Chore { signals, lines })
}

/// `genfens N seed S book FILE|None`: openings for OpenBench's self-play.
pub fn generate_fens(
    words: &[String],
    weights: &Arc<Weights>,
    output: &mut Output,
) -> Result<(), String> {
    const ATTEMPTS: usize = 10_000;
    let after = |keyword: &str| words.iter().skip_while(|word| *word != keyword).nth(1);
    let count = words.first().and_then(|word| whole_number(word)).ok_or("genfens needs a count")?;
    let seed = after("seed")
        .map_or(Ok(0), |word| word.parse::<u64>())
        .map_err(|error| format!("seed: {error}"))?;
    let name = after("book").filter(|name| *name != "None");
    let in_book = |error: io::Error| format!("{}: {error}", name.map_or("", String::as_str));
    let book = name.map(|name| Book::open(Path::new(name)));
    let mut book = book.transpose().map_err(in_book)?;
    let mut player = Player::new(weights.clone()).map_err(|error| error.to_string())?;
    for index in 0..count.max(0) as u64 {
        let mut rng = openings::game_rng(seed, index);
        let mut attempt = || -> io::Result<Option<Game>> {
            let (start, plies) = match &mut book {
                Some(book) => (book.draw(&mut rng)?, rng.usize(2..=3)),
                None => (Game::default(), rng.usize(8..=9)),
            };
            Ok(player.try_opening(start, plies, &mut rng))
        };
        let opening =
            (0..ATTEMPTS).find_map(|_| attempt().transpose()).transpose().map_err(in_book)?;
        output.note(format_args!(
            "genfens {}",
            opening.ok_or("the book leads to no balanced position")?.fen()
        ));
        if output.is_closed() {
            break;
        }
    }
    Ok(())
}

/// OpenBench's input for tuning: name, type, value, minimum, maximum, final step and final rate.
/// It lists the parameters that games of a pace can tune.
///
/// The step is wide, because a game's luck stays the same while a parameter's effect grows with it.
#[cfg(feature = "spsa")]
pub fn spsa_input(pace: params::Pace, output: &mut Output) {
    for parameter in params::ALL.iter().filter(|parameter| parameter.pace <= pace) {
        let (min, max) = parameter.range.clone().into_inner();
        let step = (f64::from(max - min) / 8.0).max(0.5);
        output.say(format_args!(
            "{}, int, {}, {min}, {max}, {step}, 0.003",
            parameter.name, parameter.default
        ));
    }
}
