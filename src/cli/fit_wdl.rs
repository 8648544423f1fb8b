//! `plumbline fit-wdl`: fits the model behind `UCI_ShowWDL`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use crate::train::outcome_model;

#[derive(clap::Args)]
pub struct Args {
    /// Games from datagen, or PGN with scores
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (data, soundness) = super::tune::load(&args.files)?;
    let model =
        outcome_model::fit(&data.training).ok_or(Failure::new("the files hold no scores"))?;
    writeln!(io::stdout(), "{model:?}")?;
    soundness.map_err(Failure::new)
}
