//! `plumbline tune`: fits the weights to games.

use std::path::PathBuf;
use std::time::Instant;

use super::identity::{self, Identity};
use super::input::Input;
use super::interrupt::Interrupt;
use super::output::Output;
use super::terminal::{self, Commentary};
use super::{Failure, FileContext};
use crate::eval::Weights;
use crate::train::dataset::Dataset;
use crate::train::scale;
use crate::train::tuner::{Settings, Tuner};

/// Complaints past this many in one file are only counted.
const MAX_COMPLAINTS: usize = 50;
/// Chosen by the loss on held-out games.
const USUAL_REGULARISATION: f32 = 0.055;

#[derive(clap::Args)]
pub struct Args {
    /// Games from datagen, PGN with scores, or lines of `FEN [1.0]`, `FEN | score | result` or EPD
    /// with c9. They may be in tar, gzip, bzip2 or xz
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10)]
    epochs: u16,
    /// Start from these weights instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The starting weights were learned from this many positions, which count beside the new ones
    #[arg(long, value_name = "POSITIONS", default_value_t = 0)]
    experience: usize,
    /// Aim at this share of the game's result and the rest of the position's score, instead of at
    /// the scores that follow in the game
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    result_share: Option<u8>,
    /// How strongly weights are kept small and smooth, in percent of the usual
    #[arg(long, value_name = "PERCENT", default_value_t = 100)]
    regularisation: u16,
    /// First fit the scale afresh to the starting weights. It takes about a million positions
    #[arg(long)]
    fit_scale: bool,
    /// Where to write the weights
    #[arg(long, value_name = "WEIGHTS")]
    out: PathBuf,
}

/// Reads every file, and reports what is damaged on stderr.
pub fn load(files: &[PathBuf]) -> Result<Dataset, Failure> {
    let mut data = Dataset::default();
    for path in files {
        let mut complaints = 0;
        let mut complain = |complaint: String| {
            complaints += 1;
            if complaints <= MAX_COMPLAINTS {
                terminal::warn(format_args!("{}: {complaint}", path.display()));
            }
        };
        data.read(Input::open(path)?.bytes, &mut complain).in_file(path)?;
        if complaints > MAX_COMPLAINTS {
            terminal::warn(format_args!(
                "{}: {} more faults",
                path.display(),
                complaints - MAX_COMPLAINTS
            ));
        }
    }
    if data.training.is_empty() {
        data.training.append(&mut data.held_out);
    }
    if data.training.is_empty() {
        return Err(Failure::new("the files hold no usable position"));
    }
    Ok(data)
}

pub fn run(args: &Args) -> Result<(), Failure> {
    for file in &args.files {
        identity::keep_apart(&args.out, &[&Identity::of_input(file)])?;
    }
    identity::spare_games(&args.out, "the weights")?;
    let start = super::load_weights(args.weights.as_deref())?;
    // Fail before the work, not after it, if the weights cannot be written.
    let mut out = Output::create(&args.out).in_file(&args.out)?;
    let mut commentary = Commentary::beside(&args.out);
    let mut say = |line: std::fmt::Arguments| commentary.say(line);
    let Dataset { mut training, mut held_out, games, repeated_games, .. } = load(&args.files)?;
    say(format_args!(
        "{} positions to learn from, {} held out; {games} games, {repeated_games} repeats left out",
        training.len(),
        held_out.len()
    ));

    if let Some(percent) = args.result_share {
        for sample in training.iter_mut().chain(&mut held_out) {
            sample.outlook = sample.mixed(f32::from(percent) / 100.0);
        }
    }
    let settings = Settings {
        epochs: args.epochs.into(),
        rate: 1.0,
        experience: args.experience,
        regularisation: USUAL_REGULARISATION * f32::from(args.regularisation) / 100.0,
    };
    let held_out_loss = |tuner: &Tuner| match held_out.is_empty() {
        true => "too little data to hold any out".to_owned(),
        false => format!("held-out loss {:.6}", tuner.loss(&held_out)),
    };
    let mut tuner = Tuner::new(&start, settings, training.len());
    say(format_args!("start: {}", held_out_loss(&tuner)));
    if args.fit_scale {
        let scaling = scale::fit(&start, &training, settings.regularisation)?;
        tuner = Tuner::new(&Weights::clone(&start).scaled_by(scaling), settings, training.len());
        say(format_args!("with a new scale: {}", held_out_loss(&tuner)));
    }
    if args.experience > 0 {
        tuner.recall(&mut training);
    }
    let interrupt = Interrupt::watch();
    let bar = terminal::progress_bar((settings.epochs * training.len()) as u64, "positions");
    for epoch in (1..=args.epochs).take_while(|_| !interrupt.is_raised()) {
        let started = Instant::now();
        let loss = tuner.epoch(&mut training, |count| bar.inc(count as u64));
        let (tested, seconds) = (held_out_loss(&tuner), started.elapsed().as_secs_f64());
        bar.suspend(|| {
            say(format_args!("epoch {epoch}: training loss {loss:.6}, {tested}, {seconds:.2} s"))
        });
    }
    bar.finish_and_clear();

    let weights = tuner.weights();
    let rounded = Tuner::new(&weights, settings, training.len());
    say(format_args!("in whole centipawns: {}", held_out_loss(&rounded)));
    weights.write(&mut out).and_then(|()| out.finish()).in_output(&args.out)?;
    commentary.outcome()?;
    interrupt.outcome()
}
