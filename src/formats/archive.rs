//! Files as they come: plain, compressed, or in a tar archive such as OpenBench's.

use std::io::{self, Cursor, Read};

const MAX_NESTING: usize = 4;
/// Enough of a file to tell its format.
const START: u64 = 1 << 16;

/// The start of a file, and the whole of it to be read from there.
pub fn peek(mut input: impl Read) -> (Vec<u8>, impl Read) {
    let mut start = Vec::new();
    // What comes before damage is still wanted, so the error waits for its turn.
    let damage = (&mut input).take(START).read_to_end(&mut start).err();
    (start.clone(), Cursor::new(start).chain(Damage(damage)).chain(input))
}

struct Damage(Option<io::Error>);

impl Read for Damage {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

#[derive(Clone, Copy)]
pub enum Packing {
    Gzip,
    Bzip2,
    Xz,
    Tar,
    /// One that is known but not read.
    Other(&'static str),
}

impl Packing {
    pub fn of(start: &[u8]) -> Option<Packing> {
        match start {
            [0x1f, 0x8b, ..] => Some(Packing::Gzip),
            [b'B', b'Z', b'h', ..] => Some(Packing::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Packing::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Packing::Other("zstd")),
            [b'P', b'K', 3, 4, ..] => Some(Packing::Other("zip")),
            _ => (start.get(257..262) == Some(b"ustar")).then_some(Packing::Tar),
        }
    }
}

/// Takes a plain file: the names of the archives' members that lead to it, its start, and its bytes.
pub type Visit<'a> = dyn FnMut(&str, &[u8], &mut dyn Read) -> io::Result<()> + 'a;

/// Visits each plain file inside the input.
pub fn unpack(input: &mut dyn Read, visit: &mut Visit) -> io::Result<()> {
    unpack_within(input, "", 0, visit)
}

fn unpack_within(
    input: &mut dyn Read,
    name: &str,
    depth: usize,
    visit: &mut Visit,
) -> io::Result<()> {
    let (start, mut input) = peek(input);
    let mut inner = |input: &mut dyn Read, name: &str| unpack_within(input, name, depth + 1, visit);
    match Packing::of(&start) {
        None => visit(name, &start, &mut input),
        Some(_) if depth == MAX_NESTING => {
            Err(io::Error::other(format!("it is packed more than {MAX_NESTING} times over")))
        }
        Some(Packing::Gzip) => inner(&mut flate2::read::MultiGzDecoder::new(input), name),
        Some(Packing::Bzip2) => inner(&mut bzip2::read::MultiBzDecoder::new(input), name),
        Some(Packing::Xz) => inner(&mut lzma_rust2::XzReader::new(input, true), name),
        Some(Packing::Tar) => {
            let mut archive = tar::Archive::new(input);
            // Archives may be joined end to end.
            archive.set_ignore_zeros(true);
            archive.entries()?.try_for_each(|member| {
                let mut member = member?;
                let name = format!("{name}{}: ", member.path()?.display());
                inner(&mut member, &name)
            })
        }
        Some(Packing::Other(format)) => {
            Err(io::Error::other(format!("{name}{format} is not read; unpack it first")))
        }
    }
}
