//! Fits the weights with Adam, so that a sigmoid of the evaluation predicts how games end.
//!
//! Coefficients are worked out afresh from each packed position. That is about as fast as reading
//! stored ones, and takes a twentieth of the memory.

use std::sync::Mutex;

use rayon::prelude::*;

use super::constraints::Constraints;
use super::gradient::{self, Partial};
use super::prior::Prior;
use super::sample::Sample;
use super::vector::{self, Factors, LENGTH};
use crate::eval::{Blend, Coefficients, STEEPNESS, Scaling, Weights, expected_result};

const BATCH: usize = 16_384;
/// A core takes so many samples of a batch at a time.
const PORTION: usize = 64;
/// Weights are stored in whole centipawns. Those that matter most are rounded and fixed early, so
/// that the rest can make up for it: after this part of the steps, this share of the numbers.
const ROUNDING: [(f32, f32); 4] = [(0.55, 0.002), (0.65, 0.01), (0.75, 0.04), (0.85, 0.15)];

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub epochs: usize,
    /// The first step size, in centipawns. It falls to nothing over the epochs.
    pub rate: f32,
    pub regularisation: f32,
    /// How many positions the starting weights were learned from, if they are to count too.
    pub experience: usize,
}

pub struct Tuner {
    settings: Settings,
    prior: Prior,
    constraints: Constraints,
    /// It is held, so that the score is linear in all that is fitted.
    scaling: Scaling,
    weights: Vec<f32>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
    is_fixed: Vec<bool>,
    steps: i32,
    total_steps: usize,
    rng: fastrand::Rng,
}

impl Tuner {
    pub fn new(start: &Weights, settings: Settings, samples: usize) -> Tuner {
        let weights = vector::from_weights(start);
        // What the starting weights have learned includes the prior, which then centres on them.
        let centre = if settings.experience > 0 { weights.clone() } else { vec![0.0; LENGTH] };
        let strength = settings.regularisation / (samples as f32 + settings.experience as f32);
        // Adam's steps do not shrink with the slope, so beside much experience they would be noise.
        let news = samples as f32 / (samples as f32 + settings.experience as f32);
        Tuner {
            settings: Settings { rate: settings.rate * (2.0 * news).sqrt().min(1.0), ..settings },
            prior: Prior::new(strength, centre),
            constraints: Constraints::new(),
            scaling: start.scaling().clone(),
            weights,
            momentum: vec![0.0; LENGTH],
            variance: vec![0.0; LENGTH],
            is_fixed: vec![false; LENGTH],
            steps: 0,
            total_steps: settings.epochs * samples.div_ceil(BATCH),
            rng: fastrand::Rng::with_seed(1),
        }
    }

    /// The weights so far, in whole centipawns. Before the first step they are as they came.
    pub fn weights(&self) -> Weights {
        let mut weights = self.weights.clone();
        if self.steps > 0 {
            self.constraints.round(&mut weights);
        }
        vector::to_weights(&weights).scaled_by(self.scaling.clone())
    }

    /// Mixes what the starting weights say of each sample into its target, by their share of all
    /// the positions. To the second order, that is the same as learning from the old ones again.
    pub fn recall(&self, samples: &mut [Sample]) {
        let old = self.settings.experience as f32;
        let share = old / (old + samples.len() as f32);
        samples.par_iter_mut().for_each_init(Coefficients::default, |coefficients, sample| {
            sample.target += share * (self.predict(sample, coefficients).0 - sample.target);
        });
    }

    /// The result that the weights expect, and the factors of their lanes.
    #[inline(always)]
    fn predict(&self, sample: &Sample, coefficients: &mut Coefficients) -> (f32, Factors) {
        let position = sample.position();
        let (blend, unfaded) = (Blend::of(&position, &self.scaling), sample.unfaded(&position));
        let mut factors = Factors::default();
        let whole = blend.factors(&position);
        for (factor, whole) in factors.as_flattened_mut().iter_mut().zip(whole.as_flattened()) {
            *factor = (whole * unfaded) as f32;
        }
        coefficients.fill(&position);
        (expected_result(vector::dot(&self.weights, coefficients, &factors)), factors)
    }

    /// The mean squared error of the predicted results.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let parts = samples.par_chunks(BATCH).map(|part| self.measure(part, |_, _, _| {}));
        parts.collect::<Vec<f64>>().iter().sum::<f64>() / samples.len() as f64
    }

    /// One pass over the samples in a new order. Returns their mean loss on the way.
    pub fn epoch(&mut self, samples: &mut [Sample], mut on_batch: impl FnMut(usize)) -> f64 {
        self.rng.shuffle(samples);
        let mut loss = 0.0;
        let mut partials = Partial::for_each_core();
        // Batches of equal size, so that no small remainder gets a step of its own.
        for batch in samples.chunks(samples.len().div_ceil(samples.len().div_ceil(BATCH))) {
            let (mut gradient, batch_loss) = rayon::join(
                || self.prior.gradient(&self.weights),
                || self.sum_slopes(batch, &mut partials),
            );
            gradient::add_mean(&mut gradient, &partials, batch.len());
            loss += batch_loss;
            self.step(&gradient);
            on_batch(batch.len());
        }
        loss / samples.len() as f64
    }

    /// Sums the squared errors. `visit` gets each sample's coefficients and factors, and the slope
    /// of its error along the evaluation.
    #[inline(always)]
    fn measure(
        &self,
        samples: &[Sample],
        mut visit: impl FnMut(&Coefficients, &Factors, f32),
    ) -> f64 {
        let mut coefficients = Coefficients::default();
        let mut loss = 0.0;
        for sample in samples {
            let (predicted, factors) = self.predict(sample, &mut coefficients);
            let error = predicted - sample.target;
            visit(&coefficients, &factors, 2.0 * error * predicted * (1.0 - predicted) * STEEPNESS);
            loss += f64::from(error * error);
        }
        loss
    }

    /// Returns the sum of the squared errors.
    fn sum_slopes(&self, batch: &[Sample], partials: &mut [Partial]) -> f64 {
        let portions = Mutex::new(batch.chunks(PORTION));
        let next = || portions.lock().expect("taking a portion does not panic").next();
        let losses = partials.par_iter_mut().map(|partial| {
            partial.clear();
            let mut add = |terms: &_, factors: &_, slope| partial.add(terms, factors, slope);
            std::iter::from_fn(next).map(|portion| self.measure(portion, &mut add)).sum::<f64>()
        });
        losses.sum()
    }

    /// The variance of a number's slope shows how often, and how much, it counts.
    fn fix_weightiest(&mut self, share: f32) {
        let mut slots: Vec<usize> = (0..LENGTH).collect();
        slots.sort_by(|&a, &b| self.variance[b].total_cmp(&self.variance[a]));
        for &slot in &slots[..(share * LENGTH as f32) as usize] {
            self.weights[slot] = self.weights[slot].round();
            self.is_fixed[slot] = true;
        }
    }

    fn step(&mut self, gradient: &[f32]) {
        const MOMENTUM_DECAY: f32 = 0.9;
        const VARIANCE_DECAY: f32 = 0.999;
        let left = 1.0 - self.steps as f32 / self.total_steps as f32;
        self.steps += 1;
        let unbias = (1.0 - VARIANCE_DECAY.powi(self.steps)).sqrt()
            / (1.0 - MOMENTUM_DECAY.powi(self.steps));
        let rate = self.settings.rate * left * left * unbias;
        let state = self.momentum.iter_mut().zip(&mut self.variance);
        let terms = self.weights.iter_mut().zip(gradient);
        for (((weight, &slope), (momentum, variance)), &is_fixed) in
            terms.zip(state).zip(&self.is_fixed)
        {
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            *weight -= if is_fixed { 0.0 } else { rate * *momentum / (variance.sqrt() + 1e-12) };
        }
        for (when, share) in ROUNDING {
            if self.steps == (when * self.total_steps as f32) as i32 {
                self.fix_weightiest(share);
            }
        }
        let give = |slot: usize| match self.is_fixed[slot] {
            true => 0.0,
            false => 1.0 / (self.variance[slot].sqrt() + 1e-12),
        };
        self.constraints.project(&mut self.weights, give);
    }
}
