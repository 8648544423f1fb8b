//! The training data file: games with their scores. docs/formats.md describes the format.

use std::io::{self, BufRead, Read};

use shakmaty::{Color, Role, Square};

use super::sample::Scored;
use crate::board::{Game, Move, Position};

const MAGIC: &[u8; 15] = b"plumbline-games";
const VERSION: u8 = 1;
/// Starts every record, so that a reader can find the next one after damage.
const MARKER: [u8; 2] = [0xc4, 0x9e];
/// The marker and the length before the body, and the checksum after it.
const FRAMING: usize = 8;
/// The most plies in a record, which keeps its length within 16 bits.
pub const MAX_PLIES: usize = 4000;

/// The bytes that a file starts with.
pub fn header() -> Vec<u8> {
    [&MAGIC[..], &[VERSION]].concat()
}

pub fn starts_with_header(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// A record's body with its marker, length and checksum.
pub fn frame(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u16, crc32fast::hash(body));
    [&MARKER[..], &length.to_le_bytes(), body, &checksum.to_le_bytes()].concat()
}

/// One game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub fen: String,
    pub winner: Option<Color>,
    /// Each move with the search's score for White, before the move.
    pub moves: Vec<(Move, i16)>,
}

/// Independent of how the engine packs its moves, so that the file outlives changes to that.
pub(super) fn encode_move(mv: Move) -> u16 {
    mv.from() as u16 | (mv.to() as u16) << 6 | mv.promotion().map_or(0, |role| role as u16) << 12
}

fn decode_move(position: &Position, code: u16) -> Option<Move> {
    let square = |bits: u16| Square::new(u32::from(bits & 63));
    position.find_move(square(code), square(code >> 6), Role::try_from(code >> 12).ok())
}

impl Record {
    pub fn encode(&self) -> Vec<u8> {
        let mut body = vec![self.winner.map_or(1, |side| side.fold_wb(2, 0)), self.fen.len() as u8];
        body.extend(self.fen.bytes());
        for &(mv, score) in &self.moves {
            body.extend(encode_move(mv).to_le_bytes());
            body.extend(score.to_le_bytes());
        }
        frame(&body)
    }

    fn decode(body: &[u8]) -> Option<Record> {
        let (&[result, fen_length], rest) = body.split_first_chunk()?;
        let (fen, plies) = rest.split_at_checked(fen_length.into())?;
        let winner = *[Some(Color::Black), None, Some(Color::White)].get(usize::from(result))?;
        let fen = std::str::from_utf8(fen).ok()?.to_owned();
        let mut position = Game::from_fen(&fen).ok()?.position().clone();
        let (plies, []) = plies.as_chunks::<4>() else { return None };
        let mut moves = Vec::with_capacity(plies.len());
        for &[a, b, c, d] in plies {
            let mv = decode_move(&position, u16::from_le_bytes([a, b]))?;
            position = position.play(mv);
            moves.push((mv, i16::from_le_bytes([c, d])));
        }
        Some(Record { fen, winner, moves })
    }

    pub fn scored(&self) -> Scored {
        let start = Game::from_fen(&self.fen).expect("a record starts from a legal position");
        let moves = self.moves.iter().map(|&(mv, score)| (mv, Some(score))).collect();
        Scored { start, winner: self.winner, moves }
    }
}

/// A record whose checksum is right, before its moves are played out.
pub struct Packed {
    offset: u64,
    body: Vec<u8>,
}

/// Bytes that hold no whole game.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("byte {offset}: skipped {length} damaged bytes")]
    Within { offset: u64, length: u64 },
    #[error("byte {offset}: the last {length} bytes are cut off or damaged")]
    AtEnd { offset: u64, length: u64 },
}

impl Packed {
    fn length(&self) -> usize {
        self.body.len() + FRAMING
    }

    pub fn unpack(&self) -> Result<Record, Damage> {
        let damage = Damage::Within { offset: self.offset, length: self.length() as u64 };
        Record::decode(&self.body).ok_or(damage)
    }
}

/// What a reader finds next.
pub type Item = Result<Packed, Damage>;

/// Reads the games of a file, and steps over damage.
pub struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been used, and where in the file that is.
    used: usize,
    offset: u64,
}

enum Found {
    Game(Packed),
    Header,
    Nothing,
    End,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> io::Result<Reader<R>> {
        let mut reader = Reader { input, buffer: Vec::new(), used: 0, offset: 0 };
        match reader.look()? {
            Found::Header => Ok(reader),
            _ => Err(io::Error::other("it is not a file of Plumbline's games")),
        }
    }

    /// The next `length` bytes, or fewer at the end of the file.
    fn peek(&mut self, length: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.used < length {
            self.buffer.drain(..std::mem::take(&mut self.used));
            (&mut self.input).take(1 << 18).read_to_end(&mut self.buffer)?;
        }
        Ok(&self.buffer[self.used..self.buffer.len().min(self.used + length)])
    }

    fn skip(&mut self, length: usize) {
        self.used += length;
        self.offset += length as u64;
    }

    fn look(&mut self) -> io::Result<Found> {
        let start = self.peek(MAGIC.len() + 1)?;
        match start.strip_prefix(MAGIC) {
            Some([VERSION]) => return Ok(Found::Header),
            Some([version]) => {
                let cause = format!("format version {version} is unknown; this is {VERSION}");
                return Err(io::Error::other(cause));
            }
            _ if start.is_empty() => return Ok(Found::End),
            _ => {}
        }
        let Some(&[low, high, ..]) = start.strip_prefix(&MARKER) else { return Ok(Found::Nothing) };
        let length = usize::from(u16::from_le_bytes([low, high])) + FRAMING;
        let offset = self.offset;
        let framed = Some(self.peek(length)?).filter(|framed| framed.len() == length);
        let record = framed
            .and_then(|framed| framed[4..].split_last_chunk())
            .filter(|(body, checksum)| crc32fast::hash(body) == u32::from_le_bytes(**checksum))
            .map(|(body, _)| Packed { offset, body: body.to_vec() });
        Ok(record.map_or(Found::Nothing, Found::Game))
    }

    pub fn read(&mut self) -> io::Result<Option<Item>> {
        let mut start = self.offset;
        loop {
            match self.look()? {
                Found::Nothing => self.skip(1),
                found if self.offset > start => {
                    let (offset, length) = (start, self.offset - start);
                    return Ok(Some(Err(match found {
                        Found::End => Damage::AtEnd { offset, length },
                        _ => Damage::Within { offset, length },
                    })));
                }
                // Files may be joined end to end.
                Found::Header => {
                    self.skip(MAGIC.len() + 1);
                    start = self.offset;
                }
                Found::Game(record) => {
                    self.skip(record.length());
                    return Ok(Some(Ok(record)));
                }
                Found::End => return Ok(None),
            }
        }
    }
}
