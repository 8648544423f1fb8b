//! Polyglot opening books: 16-byte entries, sorted by key, looked up on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use shakmaty::{Role, Square};

use crate::board::{Game, Move};

const ENTRY_BYTES: u64 = 16;
/// This many entries are checked for order when a book is opened.
const CHECKED_ENTRIES: u64 = 256;
/// No position has more moves, so more entries for one key are not read.
const MOST_ENTRIES: u64 = 256;

struct Entry {
    key: u64,
    code: u16,
    weight: u16,
}

pub struct Book<R = File> {
    file: R,
    entries: u64,
}

impl<R: Read + Seek> Book<R> {
    pub fn new(mut file: R) -> io::Result<Book<R>> {
        let bytes = file.seek(SeekFrom::End(0))?;
        if bytes == 0 || bytes % ENTRY_BYTES != 0 {
            return Err(io::Error::other(format!(
                "a Polyglot book holds entries of 16 bytes, and this file has {bytes} bytes"
            )));
        }
        let mut book = Book { file, entries: bytes / ENTRY_BYTES };
        let keys = (0..book.entries.min(CHECKED_ENTRIES)).map(|index| Ok(book.entry(index)?.key));
        if !keys.collect::<io::Result<Vec<u64>>>()?.is_sorted() {
            return Err(io::Error::other(
                "its entries are out of order, so it is no Polyglot book",
            ));
        }
        Ok(book)
    }

    fn entry(&mut self, index: u64) -> io::Result<Entry> {
        let mut bytes = [0; ENTRY_BYTES as usize];
        self.file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        self.file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry {
            key: (bits >> 64) as u64,
            code: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
        })
    }

    /// The book's legal moves for a position, with their weights.
    fn moves(&mut self, game: &Game) -> io::Result<Vec<(Move, u32)>> {
        let key = game.polyglot_key();
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let mut moves = Vec::new();
        for index in first..self.entries.min(first + MOST_ENTRIES) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            let square = |bits: u16| Square::new(u32::from(bits & 63));
            let promotion = Role::ALL.get(usize::from(entry.code >> 12 & 7)).copied();
            let promotion = promotion.filter(|&role| role != Role::Pawn);
            let mv =
                game.position().find_move(square(entry.code >> 6), square(entry.code), promotion);
            moves.extend(mv.map(|mv| (mv, u32::from(entry.weight))));
        }
        Ok(moves)
    }

    /// A move drawn in proportion to its weight. One of weight zero is never played.
    pub fn choose(&mut self, game: &Game, rng: &mut fastrand::Rng) -> io::Result<Option<Move>> {
        let moves = self.moves(game)?;
        let total: u32 = moves.iter().map(|&(_, weight)| weight).sum();
        let (ticket, mut reached) = (rng.u32(0..total.max(1)), 0);
        let drawn = moves.into_iter().find(|&(_, weight)| {
            reached += weight;
            ticket < reached
        });
        Ok(drawn.map(|(mv, _)| mv))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn book(game: &Game, moves: &[(Square, Square, u16)]) -> Book<io::Cursor<Vec<u8>>> {
        let entries = moves.iter().flat_map(|&(from, to, weight)| {
            let code = (from as u128) << 6 | to as u128;
            (u128::from(game.polyglot_key()) << 64 | code << 48 | u128::from(weight) << 32)
                .to_be_bytes()
        });
        Book::new(io::Cursor::new(entries.collect())).unwrap()
    }

    #[test]
    fn moves_are_drawn_by_weight_and_illegal_ones_never() {
        use Square::*;
        let game = Game::default();
        let mut book = book(&game, &[(E2, E4, 3), (A2, A3, 0), (E2, E5, 50), (D2, D4, 1)]);
        let mut rng = fastrand::Rng::with_seed(1);
        let drawn: Vec<Move> =
            (0..1000).map(|_| book.choose(&game, &mut rng).unwrap().unwrap()).collect();
        let count = |mv| drawn.iter().filter(|&&drawn| drawn == mv).count();
        assert!((700..800).contains(&count(Move::new(E2, E4))));
        assert_eq!(count(Move::new(E2, E4)) + count(Move::new(D2, D4)), 1000);
        assert_eq!(book.choose(&game.after(&[Move::new(E2, E4)]), &mut rng).unwrap(), None);
    }

    #[test]
    fn castling_is_written_as_the_king_taking_its_rook() {
        let game = Game::from_fen("4k3/8/8/8/8/8/8/4K2R w K -").unwrap();
        let chosen = book(&game, &[(Square::E1, Square::H1, 1)])
            .choose(&game, &mut fastrand::Rng::with_seed(1));
        assert_eq!(chosen.unwrap(), Some(Move::castle(Square::E1, Square::H1)));
    }

    #[test]
    fn keys_count_en_passant_even_for_a_pinned_pawn() {
        assert_eq!(Game::default().polyglot_key(), 0x463b_9618_1691_fc9c);
        let before = Game::from_fen("4r1k1/3p4/8/4P3/8/8/8/4K3 b - -").unwrap();
        let played = before.after(&[Move::new(Square::D7, Square::D5)]).polyglot_key();
        let key = |square: &str| {
            let fen = format!("4r1k1/8/8/3pP3/8/8/8/4K3 w - {square}");
            Game::from_standard_fen(&fen).unwrap().polyglot_key()
        };
        assert_eq!(played, key("d6"));
        assert_ne!(played, key("-"));
    }

    #[test]
    fn other_files_are_refused() {
        for bytes in [&b""[..], b"short", b"zzzzzzzzzzzzzzzzaaaaaaaaaaaaaaaa"] {
            assert!(Book::new(io::Cursor::new(bytes)).is_err());
        }
    }
}
