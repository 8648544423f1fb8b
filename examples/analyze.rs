//! Follows a search depth by depth, and then says why each line stands where it does.
//!
//!     cargo run --release --example analyze -- e4 c5 Nf3

use plumbline::{Engine, Error, Game, Limits};

fn main() -> Result<(), Error> {
    let mut game = Game::default();
    for word in std::env::args().skip(1) {
        game.play(game.parse_move(&word)?)?;
    }
    let (mut engine, limits) = (Engine::new()?, Limits::depth(12).lines(3));
    let mut analysis = engine.find_lines(&game, &limits, |so_far| {
        println!("depth {:>2}  {}", so_far.depth, so_far.lines[0].text);
    });
    engine.add_reasons(&mut analysis, &limits)?;
    for line in &analysis.lines {
        let [wins, draws, losses] = line.wdl;
        println!("\n{}  +{wins} ={draws} -{losses}  {}", line.score, line.text);
        println!("{}", line.reason.as_deref().unwrap_or("The game is over."));
    }
    Ok(())
}
