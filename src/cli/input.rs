//! What a command reads: a file, or a stream that may keep it waiting.

use std::fs::Metadata;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;

use super::identity::{self, is_dash};
use super::interrupt::{GLANCE, Interrupt};
use super::{Failure, FileContext};
use crate::files;
use crate::formats::archive;

/// After a signal, a stream that is still flowing gets this long to end.
const GRACE: Duration = Duration::from_secs(1);

pub struct Input {
    pub bytes: Box<dyn Read + Send>,
    /// It is an ordinary file, so it never keeps a reader waiting.
    pub is_file: bool,
}

/// The length of an input, if it is an ordinary file and not packed. One that cannot be opened is
/// an error.
pub fn text_length(path: &Path) -> Result<Option<u64>, Failure> {
    let length = |found: Metadata| found.is_file().then_some(found.len());
    match path.metadata() {
        _ if is_dash(path) => Ok(identity::metadata(same_file::Handle::stdin()).and_then(length)),
        // Opening a pipe would use it up.
        Ok(found) if !found.is_file() && !found.is_dir() => Ok(None),
        found => {
            let (start, _) = archive::peek(files::open(path).in_file(path)?);
            Ok(found.ok().and_then(length).filter(|_| !archive::is_packed(&start)))
        }
    }
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Input, Failure> {
        let (bytes, metadata): (Box<dyn Read + Send>, _) = if is_dash(path) {
            (Box::new(io::stdin()), identity::metadata(same_file::Handle::stdin()))
        } else {
            let file = files::open(path).in_file(path)?;
            let metadata = file.metadata().ok();
            (Box::new(file), metadata)
        };
        Ok(Input { bytes, is_file: metadata.is_some_and(|found| found.is_file()) })
    }

    /// Makes a signal end the wait for a stream, as if the stream had ended.
    pub fn ended_by(self, interrupt: Interrupt) -> io::Result<Input> {
        if self.is_file {
            return Ok(self);
        }
        let (mut source, (sender, blocks)) =
            (BufReader::with_capacity(1 << 16, self.bytes), crossbeam_channel::bounded(4));
        thread::Builder::new().spawn(move || {
            loop {
                let block = source.fill_buf().map(<[u8]>::to_vec);
                let length = block.as_ref().map_or(0, Vec::len);
                source.consume(length);
                if sender.send(block).is_err() || length == 0 {
                    break;
                }
            }
        })?;
        let stream = Stream { blocks, block: Cursor::default(), interrupt, deadline: None };
        Ok(Input { bytes: Box::new(stream), is_file: false })
    }
}

struct Stream {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
    interrupt: Interrupt,
    deadline: Option<Instant>,
}

impl Stream {
    fn next_block(&mut self) -> Option<io::Result<Vec<u8>>> {
        while !self.interrupt.is_raised() {
            match self.blocks.recv_timeout(GLANCE) {
                Err(error) if error.is_timeout() => {}
                received => return received.ok(),
            }
        }
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + GRACE);
        self.blocks.recv_timeout(GLANCE).ok().filter(|_| Instant::now() < deadline)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.fill_buf()?.is_empty() {
            self.block = Cursor::new(self.next_block().transpose()?.unwrap_or_default());
        }
        self.block.read(buffer)
    }
}
