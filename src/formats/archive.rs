//! Files as they come: plain, compressed, or in an archive. Every command opens them through here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

const MAX_NESTING: usize = 4;
/// Enough of a file to tell its format.
const START: usize = 1 << 16;
/// The most that is copied to a temporary file, for a reader that must seek.
const MAX_SPOOLED: u64 = 4 << 30;

/// The start of a file, and the whole of it to be read from there.
pub fn peek(mut input: impl Read) -> (Vec<u8>, impl Read) {
    let mut start = Vec::new();
    // What comes before damage is still wanted, so the error waits for its turn.
    let damage = (&mut input).take(START as u64).read_to_end(&mut start).err();
    (start.clone(), Cursor::new(start).chain(Damage(damage)).chain(input))
}

struct Damage(Option<io::Error>);

impl Read for Damage {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
    Tar,
    Zip,
    /// One that is known but not read.
    Other(&'static str),
}

impl Packing {
    fn of(start: &[u8]) -> Option<Packing> {
        match start {
            [0x1f, 0x8b, ..] => Some(Packing::Gzip),
            [b'B', b'Z', b'h', ..] => Some(Packing::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Packing::Xz),
            // Lichess's files start with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Some(Packing::Zstd)
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Packing::Zip),
            [b'7', b'z', 0xbc, 0xaf, ..] => Some(Packing::Other("7z")),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Some(Packing::Other("RAR")),
            _ => (start.get(257..263))
                .is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ")
                .then_some(Packing::Tar),
        }
    }
}

/// Whether a file that starts so is compressed or an archive.
pub fn is_packed(start: &[u8]) -> bool {
    Packing::of(start).is_some()
}

/// A plain file, which may have been inside others.
pub struct Member<'a> {
    /// The names that lead to it through archives, each followed by a colon and a space.
    pub name: &'a str,
    pub was_packed: bool,
    /// Its first bytes. From a stream, these are only what had arrived.
    pub start: &'a [u8],
    /// All of its bytes.
    pub bytes: &'a mut dyn Read,
}

type Visit<'a> = dyn FnMut(Member) -> io::Result<()> + 'a;

/// Visits each plain file inside the input, or else the input itself.
pub fn unpack(input: impl Read, visit: &mut Visit) -> io::Result<()> {
    // One read must do here: a program at the other end may wait for an answer before it writes more.
    let mut input = BufReader::with_capacity(START, input);
    let start = input.fill_buf()?.to_vec();
    unpack_within(
        Member { name: "", was_packed: false, start: &start, bytes: &mut input },
        0,
        visit,
    )
}

/// Copies what `fill` passes on to a temporary file, for a reader that must seek.
pub fn spool(
    fill: impl FnOnce(&mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> io::Result<()>,
) -> io::Result<File> {
    let (mut file, mut room) = (tempfile::tempfile()?, MAX_SPOOLED);
    fill(&mut |bytes| {
        let copied = io::copy(&mut bytes.take(room + 1), &mut file)?;
        let refusal = || io::Error::other("it is larger than 4 GiB; unpack it first");
        room.checked_sub(copied).map(|left| room = left).ok_or_else(refusal)
    })?;
    file.rewind().map(|()| file)
}

/// macOS packs a hidden file of attributes beside each real one.
fn is_attributes(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

fn unpack_within(member: Member, depth: usize, visit: &mut Visit) -> io::Result<()> {
    let Some(packing) = Packing::of(member.start) else { return visit(member) };
    let Member { name, bytes, .. } = member;
    let mut inner = |bytes: &mut dyn Read, path: Option<&Path>| {
        if path.is_some_and(is_attributes) {
            return Ok(());
        }
        let name = &path.map_or(name.to_owned(), |path| format!("{name}{}: ", path.display()));
        let (start, bytes) = &mut peek(bytes);
        unpack_within(Member { name, was_packed: true, start, bytes }, depth + 1, visit)
    };
    match packing {
        _ if depth == MAX_NESTING => {
            Err(io::Error::other(format!("it is packed more than {MAX_NESTING} times over")))
        }
        Packing::Gzip => inner(&mut flate2::read::MultiGzDecoder::new(bytes), None),
        Packing::Bzip2 => inner(&mut bzip2::read::MultiBzDecoder::new(bytes), None),
        Packing::Xz => inner(&mut lzma_rust2::XzReader::new(bytes, true), None),
        Packing::Zstd => inner(&mut zstd::Decoder::new(bytes)?, None),
        Packing::Tar => {
            let mut archive = tar::Archive::new(bytes);
            // Archives may be joined end to end.
            archive.set_ignore_zeros(true);
            archive.entries()?.try_for_each(|entry| {
                let mut entry = entry?;
                let (path, is_file) =
                    (entry.path()?.into_owned(), entry.header().entry_type().is_file());
                if is_file { inner(&mut entry, Some(&path)) } else { Ok(()) }
            })
        }
        Packing::Zip => {
            // The list of a zip's members is at its end.
            let file = BufReader::new(spool(|copy| copy(bytes))?);
            let mut archive = zip::ZipArchive::new(file)?;
            (0..archive.len()).try_for_each(|index| {
                let mut entry = archive.by_index(index)?;
                let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
                if entry.is_file() { inner(&mut entry, Some(path.as_ref())) } else { Ok(()) }
            })
        }
        Packing::Other(format) => {
            Err(io::Error::other(format!("{name}{format} is not read; unpack it first")))
        }
    }
}
