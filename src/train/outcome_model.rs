//! Fits the model of wins, draws and losses to games, by maximum likelihood.

use std::collections::BTreeMap;

use super::sample::Sample;
use crate::engine::wdl::{self, Model};

/// Scores are grouped in steps of this many centipawns.
const SCORE_STEP: f64 = 10.0;
/// Larger scores are mostly adjudicated, so their results say nothing new.
const LARGEST_SCORE: i16 = 600;

/// Wins, draws and losses by score step and material.
type Counts = BTreeMap<(i32, usize), [f64; 3]>;

fn surprise(model: &Model, counts: &Counts) -> f64 {
    let cell = |(&(step, material), games): (&(i32, usize), &[f64; 3])| {
        let chances = model.chances(f64::from(step) * SCORE_STEP, material);
        games
            .iter()
            .zip(chances)
            .map(|(games, chance)| -games * chance.max(1e-12).ln())
            .sum::<f64>()
    };
    counts.iter().map(cell).sum()
}

/// The best model, or none if no sample has a score.
pub fn fit(samples: &[Sample]) -> Option<Model> {
    let mut counts = Counts::new();
    for sample in samples {
        if let Some(score) = sample.score.filter(|score| score.abs() <= LARGEST_SCORE) {
            let step = (f64::from(score) / SCORE_STEP).round() as i32;
            let outcome = (2.0 - 2.0 * sample.result).round() as usize;
            counts.entry((step, wdl::material(&sample.position()))).or_default()[outcome] += 1.0;
        }
    }
    // Four numbers need no gradient: try steps along each, and halve the step when none helps.
    let model = |[a, b, c, d]: [f64; 4]| Model { even_odds: [a, b], width: [c, d] };
    let mut best = [128.0_f64; 4];
    for step in [64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0] {
        loop {
            let neighbours = (0..8).map(|choice: usize| {
                let mut next = best;
                next[choice / 2] =
                    (next[choice / 2] + [step, -step][choice % 2]).clamp(1.0, 2000.0);
                next
            });
            let scored =
                [best].into_iter().chain(neighbours).map(|at| (surprise(&model(at), &counts), at));
            match scored.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, better)) if better != best => best = better,
                _ => break,
            }
        }
    }
    (!counts.is_empty()).then(|| model(best))
}
