//! `plumbline tune`: fits the weights to games.

use std::path::PathBuf;
use std::time::Instant;

use super::identity::{self, Identity};
use super::input::Input;
use super::interrupt::{INTERRUPTED, Interrupt};
use super::output::{Output, Status, first_lines};
use super::terminal::{self, Commentary};
use super::{Failure, FileContext};
use crate::eval::{Weights, phase};
use crate::train::dataset::Dataset;
use crate::train::sample::Sample;
use crate::train::scale;
use crate::train::self_play::ENDING_PHASE;
use crate::train::tuner::{Settings, Tuner};

/// Complaints past this many in one file are only counted.
const MAX_COMPLAINTS: usize = 50;
/// Chosen by the loss on held-out games.
const USUAL_REGULARISATION: f32 = 0.055;

#[derive(clap::Args)]
pub struct Args {
    /// Games from datagen, PGN with scores, or lines of `FEN [1.0]`, `FEN | score | result` or EPD
    /// with c9. They may be packed with tar, zip, gzip, bzip2, xz or zstd
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 10)]
    epochs: u16,
    /// Start from these weights instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The starting weights were learned from this many positions, which count beside the new ones
    /// [default: what their file says]
    #[arg(long, value_name = "POSITIONS")]
    experience: Option<usize>,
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

/// Reads every file, and reports what is damaged on stderr. If much of one is, that is the error
/// beside the data.
pub fn load(files: &[PathBuf]) -> Result<(Dataset, Result<(), String>), Failure> {
    let (mut data, mut soundness) = (Dataset::default(), Ok(()));
    for path in files {
        let mut complaints = 0;
        let mut complain = |complaint: String| {
            complaints += 1;
            if complaints <= MAX_COMPLAINTS {
                terminal::warn(format_args!("{}: {complaint}", path.display()));
            }
        };
        if !data.read(Input::open(path)?.bytes, &mut complain).in_file(path)? {
            soundness = Err(format!("much of {} could not be read", path.display()));
        }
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
    Ok((data, soundness))
}

/// The samples that are not learned from: those of middlegames, and those of endings.
struct HeldOut([Vec<Sample>; 2]);

impl HeldOut {
    fn new(samples: &[Sample]) -> HeldOut {
        let is_middlegame = |sample: &&Sample| phase(&sample.position()) > ENDING_PHASE;
        HeldOut(samples.iter().partition(is_middlegame).into())
    }

    /// The mean loss if there are any samples, and the words for it.
    fn test(&self, tuner: &Tuner) -> (Option<f64>, String) {
        let parts = self.0.iter().zip(["middlegames", "endings"]).filter(|(it, _)| !it.is_empty());
        let (mut sum, mut count, mut words) = (0.0, 0.0, Vec::new());
        for (samples, name) in parts {
            let loss = tuner.loss(samples);
            (sum, count) = (sum + loss * samples.len() as f64, count + samples.len() as f64);
            words.push(format!("{name} {loss:.6}"));
        }
        match sum / count {
            _ if words.is_empty() => (None, "too little data to hold any out".to_owned()),
            loss => (Some(loss), format!("held-out loss {loss:.6} ({})", words.join(", "))),
        }
    }
}

/// Fits the weights, and returns them with the held-out loss before and after, if any is held out.
fn fit(
    args: &Args,
    start: &Weights,
    training: &mut [Sample],
    held_out: &[Sample],
    commentary: &mut Commentary,
) -> Result<(Weights, Option<(f64, f64)>), Failure> {
    let settings = Settings {
        epochs: args.epochs.into(),
        rate: 1.0,
        experience: args.experience.unwrap_or(start.experience),
        regularisation: USUAL_REGULARISATION * f32::from(args.regularisation) / 100.0,
    };
    let held_out = HeldOut::new(held_out);
    let mut test = |stage: &str, tuner: &Tuner| {
        let (loss, text) = held_out.test(tuner);
        commentary.say(format_args!("{stage} {text}"));
        loss
    };
    let mut tuner = Tuner::new(start, settings, training.len());
    let before = test("start:", &tuner);
    if args.fit_scale {
        let scaling = scale::fit(start, training, settings.regularisation)?;
        tuner = Tuner::new(&start.clone().scaled_by(scaling), settings, training.len());
        test("with a new scale:", &tuner);
    }
    if settings.experience > 0 {
        tuner.recall(training);
    }
    let interrupt = Interrupt::watch();
    let bar = terminal::progress_bar((settings.epochs * training.len()) as u64, "positions");
    for epoch in (1..=args.epochs).take_while(|_| !interrupt.is_raised()) {
        let started = Instant::now();
        let loss = tuner.epoch(training, |count| bar.inc(count as u64));
        let seconds = started.elapsed().as_secs_f64();
        let stage = format!("epoch {epoch}: {seconds:.2} s, training loss {loss:.6},");
        bar.suspend(|| test(&stage, &tuner));
    }
    bar.finish_and_clear();

    let mut weights = tuner.weights();
    let learned = if args.epochs > 0 { training.len() } else { 0 };
    weights.experience = settings.experience.saturating_add(learned);
    let after = test("in whole centipawns:", &Tuner::new(&weights, settings, training.len()));
    Ok((weights, before.zip(after)))
}

pub fn run(args: &Args) -> Result<(), Failure> {
    for file in &args.files {
        identity::keep_apart(&args.out, &[&Identity::of_input(file)])?;
    }
    let is_weights = |file| first_lines(file).any(|line| Weights::is_header(&line));
    let mut out = Output::of_kind(&args.out, "weights", is_weights)?;
    let mut commentary = Commentary::beside(&args.out);
    let start = super::load_weights(args.weights.as_deref(), &mut commentary)?;
    let (data, soundness) = load(&args.files)?;
    let Dataset { mut training, mut held_out, games, repeated_games, .. } = data;
    commentary.say(format_args!(
        "{} positions to learn from, {} held out; {games} games, {repeated_games} repeats left out",
        training.len(),
        held_out.len()
    ));
    if let Some(percent) = args.result_share {
        for sample in training.iter_mut().chain(&mut held_out) {
            sample.target = sample.mixed(f32::from(percent) / 100.0);
        }
    }
    let (weights, losses) = fit(args, &start, &mut training, &held_out, &mut commentary)?;

    let interrupt = Interrupt::watch();
    out.add(&weights.to_string());
    let written = out.finish(match &soundness {
        _ if losses.is_some_and(|(before, after)| after > before) => {
            Status::Unfit("the new weights predict the held-out games worse than the starting ones")
        }
        _ if interrupt.is_raised() => Status::Partial(INTERRUPTED),
        Err(cause) => Status::Partial(cause),
        Ok(()) => Status::Whole,
    });
    interrupt.outcome().and(written).and(soundness.map_err(Failure::new))?;
    commentary.outcome()
}
