//! `plumbline annotate`: games with scores, marks, better lines and reasons.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use super::arguments::Effort;
use super::terminal::{self, Interrupt};
use super::{Failure, FileContext};
use crate::analysis::pgn::{Chunk, Chunks, Sheet};
use crate::analysis::{page, review};
use crate::engine::{Engine, Limits};
use crate::text::{self, AtomicFile};

const USUAL_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// The games; `-` for standard input
    #[arg(value_name = "GAMES.pgn")]
    file: PathBuf,
    /// Write the games here, and not to standard output. It may be the input
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a report that opens in a browser
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

/// A file that is being written, with its name for errors.
struct Draft<'a> {
    path: &'a Path,
    file: AtomicFile,
}

impl<'a> Draft<'a> {
    fn create(path: &'a Path) -> Result<Draft<'a>, Failure> {
        Ok(Draft { path, file: AtomicFile::create(path).in_file(path)? })
    }

    fn add(
        &mut self,
        write: impl FnOnce(&mut AtomicFile) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.file).in_file(self.path)
    }

    fn commit(self) -> Result<(), Failure> {
        self.file.commit().in_file(self.path)
    }
}

struct Annotator<'a> {
    engine: Engine,
    limits: Limits,
    bar: ProgressBar,
    html: Option<Draft<'a>>,
}

impl Annotator<'_> {
    fn annotate(&mut self, mut sheet: Sheet, chunk: &Chunk) -> Result<String, Failure> {
        let (games, interrupt) = (sheet.games(), Interrupt::watch());
        let share = (chunk.text.len() / games.len()) as u64;
        let verdicts = review::review(
            &mut self.engine,
            &games,
            &sheet.main.plies,
            &self.limits,
            &|| interrupt.is_raised(),
            || self.bar.inc(share),
        );
        self.bar.suspend(|| terminal::pass_on_notices(&mut self.engine));
        if let Some(html) = &mut self.html {
            html.add(|file| page::add_game(file, &sheet, &games, &verdicts))?;
        }
        sheet
            .main
            .plies
            .iter_mut()
            .zip(&verdicts)
            .for_each(|(ply, verdict)| review::annotate(ply, verdict));
        Ok(sheet.to_string())
    }
}

fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>), Failure> {
    if path.as_os_str() == "-" {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = text::open(path).in_file(path)?;
    let length = file.metadata().ok().map(|metadata| metadata.len());
    Ok((Box::new(file), length))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (input, length) = open(&args.file)?;
    if let Some(html) = &args.html {
        super::refuse_to_overwrite(
            html,
            &[args.file.clone(), args.out.clone().unwrap_or_default()],
        )?;
    }
    let (limits, interrupt) = (args.effort.limits(USUAL_TIME), Interrupt::watch());
    let mut out = args
        .out
        .as_deref()
        .filter(|path| path.as_os_str() != "-")
        .map(Draft::create)
        .transpose()?;
    let mut html = args.html.as_deref().map(Draft::create).transpose()?;
    html.iter_mut().try_for_each(|html| html.add(page::begin))?;
    let engine = args.effort.engine(&limits, super::core_count())?;
    let mut annotator = Annotator { engine, limits, bar: terminal::file_bar(length), html };

    let (mut games, mut unread, mut bytes) = (0, 0, 0);
    for chunk in Chunks::new(text::file_lines(input)) {
        let chunk = chunk.in_file(&args.file)?;
        // After Ctrl-C the rest is copied to a file as it is, since that file may be the input.
        if interrupt.is_raised() && out.is_none() {
            break;
        }
        let read = if interrupt.is_raised() { Ok(None) } else { chunk.read() };
        games += usize::from(!matches!(read, Ok(None)));
        let sheet = read.unwrap_or_else(|cause| {
            unread += 1;
            let place = format!("{}: game {games} at line {}", args.file.display(), chunk.line);
            annotator.bar.suspend(|| terminal::warn(format_args!("{place}: {cause}")));
            None
        });
        let text = match sheet {
            Some(sheet) => annotator.annotate(sheet, &chunk)?,
            None => chunk.text.clone(),
        };
        let text = format!("{}\n\n", text.trim_end_matches('\n'));
        match &mut out {
            Some(out) => out.add(|file| file.write_all(text.as_bytes()))?,
            None => match annotator.bar.suspend(|| io::stdout().write_all(text.as_bytes())) {
                // The report is still wanted when nobody reads the games.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe && args.html.is_some() => {}
                written => written?,
            },
        }
        bytes += chunk.text.len() as u64;
        annotator.bar.set_position(bytes);
    }
    annotator.bar.finish_and_clear();

    // With no game read, the input may not even be PGN, and what the outputs hold is worth more.
    if games > unread || interrupt.is_raised() {
        out.map(Draft::commit).transpose()?;
        if let Some(mut html) = annotator.html {
            html.add(page::end)?;
            html.commit()?;
        }
    } else if let Some(out) = out.filter(|out| games > 0 && !out.path.exists()) {
        out.commit()?;
    }
    interrupt.outcome()?;
    match (games, unread) {
        (0, _) => Err("the file holds no game").in_file(&args.file),
        (_, 0) => Ok(()),
        _ if games == unread => Err("no game could be read").in_file(&args.file),
        _ => Err(Failure::new(format_args!(
            "{unread} of {games} games were passed through unchanged"
        ))),
    }
}
