//! Fits the scale to weights that are held.
//!
//! The tables take turns. A position is in one cell of each, so a table's cells only meet in the
//! prior, and one pass over the positions gives a Gauss-Newton step for all of them.

use std::sync::Arc;
use std::{io, iter};

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::prior::NEIGHBOUR_SPREAD;
use super::sample::Sample;
use crate::eval::{Blend, Definition, Evaluator, STEEPNESS, Scaling, Weights, expected_result};

const ROUNDS: usize = 4;
/// Of more samples, an even selection is used. The tables are small, and this bounds the memory.
const MOST_SAMPLES: usize = 3_000_000;
/// Sums are made in parts of this size, so that they are the same on any number of cores.
const PART: usize = 1 << 16;
const SWEEPS: usize = 50;

struct Case {
    /// The score for White at a scale of one percent.
    score: f32,
    target: f32,
    cells: ArrayVec<u16, { Scaling::TABLES }>,
}

fn cases(weights: &Weights, samples: &[Sample]) -> io::Result<Vec<Case>> {
    let mut evaluator = Evaluator::new(Arc::new(weights.clone().scaled_by(Scaling::neutral())))?;
    let case = |sample: &Sample| {
        let position = sample.position();
        let cells = Blend::cells(&position)?.map(|cell| cell as u16).collect();
        let score = evaluator.evaluate(&position) * position.turn().fold_wb(1, -1);
        let score = score as f32 * sample.unfaded(&position) as f32 / 100.0;
        Some(Case { score, target: sample.target, cells })
    };
    let stride = samples.len().div_ceil(MOST_SAMPLES).max(1);
    Ok(samples.iter().step_by(stride).filter_map(case).collect())
}

/// For each cell of a table: how hard the cases pull it up, and how stiffly they hold it.
fn forces(cases: &[Case], percents: &[f32], table: usize) -> Vec<(f64, f64)> {
    let sum_part = |part: &[Case]| {
        let mut sums = vec![(0.0, 0.0); percents.len()];
        for case in part {
            let added: f32 = case.cells.iter().map(|&cell| percents[usize::from(cell)]).sum();
            let expected = expected_result(case.score * (100.0 + added));
            let slope = f64::from(expected * (1.0 - expected) * STEEPNESS * case.score);
            let (pull, stiffness) = &mut sums[usize::from(case.cells[table])];
            *pull += f64::from(case.target - expected) * slope;
            *stiffness += slope * slope;
        }
        sums
    };
    let parts: Vec<_> = cases.par_chunks(PART).map(sum_part).collect();
    let total = |cell: usize| {
        parts.iter().fold((0.0, 0.0), |sum, part| (sum.0 + part[cell].0, sum.1 + part[cell].1))
    };
    (0..percents.len()).map(total).collect()
}

/// Moves one table's cells to where the cases and the prior balance.
fn settle(cells: &mut [f32], forces: &[(f64, f64)], table: &Definition, regularisation: f32) {
    let to_zero = f64::from(regularisation.max(1e-6) / f32::from(table.spread).powi(2));
    let spring = to_zero / f64::from(NEIGHBOUR_SPREAD).powi(2);
    let mut neighbours = vec![Vec::new(); cells.len()];
    for (first, second) in table.neighbours() {
        neighbours[first].push(second);
        neighbours[second].push(first);
    }
    let before = cells.to_vec();
    for cell in iter::repeat_n(0..cells.len(), SWEEPS).flatten() {
        let ((pull, stiffness), near) = (forces[cell], &neighbours[cell]);
        let around: f64 = near.iter().map(|&other| f64::from(cells[other])).sum();
        let drawn = stiffness * f64::from(before[cell]) + pull + spring * around;
        cells[cell] = (drawn / (stiffness + to_zero + spring * near.len() as f64)) as f32;
    }
}

/// The scale with which `weights` best predict the samples' targets.
pub fn fit(weights: &Weights, samples: &[Sample], regularisation: f32) -> io::Result<Scaling> {
    let (cases, mut scaling) = (cases(weights, samples)?, Scaling::neutral());
    let mut percents = vec![0.0; scaling.0.len()];
    for _ in 0..ROUNDS {
        for (index, (start, table)) in Scaling::tables().enumerate() {
            let (forces, cells) = (forces(&cases, &percents, index), start..start + table.size());
            settle(&mut percents[cells.clone()], &forces[cells], table, regularisation);
        }
    }
    for (cell, percent) in scaling.0.iter_mut().zip(percents) {
        *cell = (percent.round() as i16).clamp(-Scaling::LIMIT, Scaling::LIMIT);
    }
    Ok(scaling)
}
