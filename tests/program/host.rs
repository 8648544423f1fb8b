//! Drives the program over pipes, and checks every answer with shakmaty and vampirc-uci.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use crossbeam_channel::Receiver;
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};
use vampirc_uci::UciMessage;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const TACTICAL: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plumbline"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).env_remove("RUST_LOG");
    command
}

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// Runs the program to its end in a folder.
pub fn run_in(folder: &std::path::Path, arguments: &[&str], input: &[u8]) -> Run {
    let mut child =
        program().args(arguments).current_dir(folder).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap().into()
}

pub fn run(arguments: &[&str], input: &str) -> Run {
    run_in(&std::env::temp_dir(), arguments, input.as_bytes())
}

pub fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

pub fn after(chess: Chess, word: &str) -> Chess {
    let mv = word.parse::<UciMove>().unwrap().to_move(&chess).unwrap();
    chess.play(mv).unwrap()
}

/// The word after `name` in a line.
pub fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ').skip_while(|word| *word != name).nth(1).unwrap_or("")
}

pub struct Answer(pub Vec<String>);

impl Answer {
    pub fn best(&self) -> &str {
        field(self.0.last().unwrap(), "bestmove")
    }

    pub fn main_line(&self) -> &str {
        self.0.iter().rfind(|line| field(line, "multipv") == "1").unwrap()
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.0.iter().any(|line| line.contains(text))
    }
}

pub struct Host {
    pub child: Child,
    lines: Receiver<String>,
}

impl Host {
    pub fn new() -> Host {
        Host::of(&mut program())
    }

    pub fn of(command: &mut Command) -> Host {
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) =
            (child.stdout.take().unwrap(), crossbeam_channel::unbounded());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Host { child, lines }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, lines: &str) {
        self.write(format!("{lines}\n").as_bytes());
    }

    pub fn until(&mut self, word: &str) -> Answer {
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|line| !line.starts_with(word)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {word} after {lines:?}")),
            );
        }
        Answer(lines)
    }

    /// Sets an option, and returns what the engine said to it.
    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> Answer {
        self.send(&format!("setoption name {name} value {value}\nisready"));
        self.until("readyok")
    }

    pub fn assert_holds_its_move(&mut self) {
        std::thread::sleep(Duration::from_millis(200));
        self.send("isready");
        assert!(!self.until("readyok").mentions("bestmove"));
    }

    pub fn search(&mut self, fen: &str, go: &str) -> Answer {
        self.send(&format!("position fen {fen}\ngo {go}"));
        self.answer(&position(fen))
    }

    /// The next answer, which must be well formed and legal in the position.
    pub fn answer(&mut self, chess: &Chess) -> Answer {
        let answer = self.until("bestmove");
        for line in answer.0.iter().filter(|line| line.contains(" pv ")) {
            // vampirc-uci does not know `wdl` and its three numbers.
            let plain = line.split_once(" wdl ").map_or(line.clone(), |(start, rest)| {
                format!("{start} {}", rest.splitn(4, ' ').last().unwrap())
            });
            assert!(matches!(vampirc_uci::parse_one(&plain), UciMessage::Info(_)), "{line}");
            line.split_once(" pv ").unwrap().1.split(' ').fold(chess.clone(), after);
        }
        assert!(matches!(
            vampirc_uci::parse_one(answer.0.last().unwrap()),
            UciMessage::BestMove { .. }
        ));
        assert_eq!(field(answer.main_line(), "pv"), answer.best());
        answer
    }

    /// Plays both sides for at most 50 moves, and tells whether the game ended in mate.
    pub fn mates(&mut self, fen: &str, go: &str) -> bool {
        let (mut chess, mut moves) = (position(fen), String::new());
        while !chess.is_game_over() && chess.halfmoves() < 100 {
            self.send(&format!("position fen {fen} moves{moves}\ngo {go}"));
            let answer = self.answer(&chess);
            chess = after(chess, answer.best());
            moves += &format!(" {}", answer.best());
        }
        chess.is_checkmate()
    }

    /// Closes the input, and returns the rest of the output once the engine has exited cleanly.
    pub fn finish(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        let mut rest = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => rest.push(line),
                Err(error) if error.is_timeout() => panic!("the engine hangs"),
                Err(_) => break,
            }
        }
        assert!(self.child.wait().unwrap().success());
        rest
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
