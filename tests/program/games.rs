//! Whole games. The tests' build checks the invariants of the search and the board all the way.

use shakmaty::Position;

use crate::host::{Host, START, TACTICAL, after, position};

#[test]
fn whole_games_are_played_to_their_end_with_legal_moves() {
    let chess960 = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9";
    for (fen, option) in [
        (START, "Threads value 1"),
        (TACTICAL, "Threads value 2"),
        (chess960, "MultiPV value 2"),
        (START, "UCI_LimitStrength value true"),
    ] {
        let (mut host, mut chess, mut moves) = (Host::new(), position(fen), String::new());
        host.send(&format!("setoption name UCI_Chess960 value true\nsetoption name {option}"));
        while !chess.is_game_over() && chess.halfmoves() < 100 {
            host.send(&format!("position fen {fen} moves{moves}\ngo nodes 3000"));
            let answer = host.until("bestmove");
            chess = after(chess, answer.best());
            moves += &format!(" {}", answer.best());
        }
        assert!(moves.split(' ').count() > 20, "{moves}");
    }
}
