//! Lists the marked moves of the games on standard input.
//!
//!     cargo run --release --example review < games.pgn

use std::io;

use plumbline::{Engine, Limits};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pgn = io::read_to_string(io::stdin())?;
    let progress = |judged, moves| eprint!("\r{judged} of {moves} moves ");
    for game in Engine::new()?.review(&pgn, &Limits::nodes(100_000), progress)? {
        let [white, black] = [game.white, game.black].map(|name| name.unwrap_or("?".to_owned()));
        println!("\n{white} - {black} {}", game.result);
        for mv in game.moves {
            if let (Some(mark), Some(reason)) = (mv.mark, mv.text) {
                println!("{:>3}. {:<5} {}{mark} {reason}", mv.number, mv.side, mv.san);
            }
        }
    }
    Ok(())
}
