//! `plumbline fit-wdl`: fits the model behind `UCI_ShowWDL`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use crate::train::outcome_model;

#[derive(clap::Args)]
pub struct Args {
    /// Games from datagen
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let data = super::tune::load(&args.files)?;
    let model =
        outcome_model::fit(&data.training).ok_or(Failure::new("the files hold no scores"))?;
    Ok(writeln!(io::stdout(), "{model:?}")?)
}
