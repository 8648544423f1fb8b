//! Fits the weights with Adam, so that a sigmoid of the evaluation predicts how games end.
//!
//! Coefficients are worked out afresh from each packed position. That is about as fast as reading
//! stored ones, and takes a twentieth of the memory.

use rayon::prelude::*;

use super::prior::Prior;
use super::sample::Sample;
use crate::eval::{
    Blend, Coefficient, Coefficients, MATING_NET, Pair, STEEPNESS, TERM_COUNT, Weights,
    expected_result,
};

/// A middlegame and an endgame number for each term.
pub type Vector = [[f32; 2]];

const BATCH: usize = 16_384;
/// A batch is cut into this many parts, whatever the cores, so that all machines sum alike.
const PARTS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub epochs: usize,
    /// The first step size, in centipawns. It falls to nothing over the epochs.
    pub rate: f32,
    /// The game result's share of the target. The rest is the search's score.
    pub result_share: f32,
    pub regularisation: f32,
}

pub struct Tuner {
    settings: Settings,
    prior: Prior,
    weights: Vec<[f32; 2]>,
    momentum: Vec<[f32; 2]>,
    variance: Vec<[f32; 2]>,
    steps: i32,
    total_steps: usize,
    rng: fastrand::Rng,
}

impl Tuner {
    pub fn new(start: &Weights, settings: Settings, samples: usize) -> Tuner {
        let as_floats = |pair: Pair| [pair.middlegame() as f32, pair.endgame() as f32];
        Tuner {
            settings,
            prior: Prior::new(settings.regularisation / samples as f32),
            weights: (0..TERM_COUNT).map(|term| as_floats(start.get(term))).collect(),
            momentum: vec![[0.0; 2]; TERM_COUNT],
            variance: vec![[0.0; 2]; TERM_COUNT],
            steps: 0,
            total_steps: settings.epochs * samples.div_ceil(BATCH),
            rng: fastrand::Rng::with_seed(1),
        }
    }

    /// The weights so far, in whole centipawns.
    pub fn weights(&self) -> Weights {
        let mut weights = Weights::zero();
        for (term, pair) in self.weights.iter().enumerate() {
            let [early, late] =
                pair.map(|value| (value.round() as i32).clamp(-Weights::LIMIT, Weights::LIMIT));
            weights.set(term, Pair::new(early, late));
        }
        weights
    }

    /// The mean squared error of the predicted results.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let parts = samples.par_chunks(BATCH).map(|part| self.measure(part, |_, _| {}));
        parts.collect::<Vec<f64>>().iter().sum::<f64>() / samples.len() as f64
    }

    /// One pass over the samples in a new order. Returns their mean loss on the way.
    pub fn epoch(&mut self, samples: &mut [Sample], mut on_batch: impl FnMut(usize)) -> f64 {
        self.rng.shuffle(samples);
        let mut loss = 0.0;
        let mut parts = vec![vec![[0.0; 2]; TERM_COUNT]; PARTS];
        // Batches of equal size, so that no small remainder gets a step of its own.
        for batch in samples.chunks(samples.len().div_ceil(samples.len().div_ceil(BATCH))) {
            let jobs = parts.par_iter_mut().zip(batch.par_chunks(batch.len().div_ceil(PARTS)));
            let losses: Vec<f64> = jobs
                .map(|(gradient, part)| self.add_gradient(part, batch.len(), gradient))
                .collect();
            loss += losses.iter().sum::<f64>();
            let mut gradient = vec![[0.0; 2]; TERM_COUNT];
            for part in &mut parts {
                let pairs = gradient.as_flattened_mut().iter_mut().zip(part.as_flattened_mut());
                pairs.for_each(|(sum, slope)| *sum += std::mem::take(slope));
            }
            self.prior.add_gradient(&self.weights, &mut gradient);
            self.step(&gradient);
            on_batch(batch.len());
        }
        loss / samples.len() as f64
    }

    /// Sums the squared errors. `visit` gets each sample's coefficients, and the slope of its
    /// error along a middlegame and an endgame weight.
    #[inline(always)]
    fn measure(&self, samples: &[Sample], mut visit: impl FnMut(&[Coefficient], [f32; 2])) -> f64 {
        let mut buffer = Coefficients::default();
        let mut loss = 0.0;
        for sample in samples {
            let position = sample.position();
            let factors = Blend::of(&position).factors().map(|factor| factor as f32);
            let coefficients = buffer.of(&position);
            let sums = self.dot(coefficients);
            let predicted = expected_result(factors[0] * sums[0] + factors[1] * sums[1]);
            let error = predicted - self.target(sample);
            let slope = 2.0 * error * predicted * (1.0 - predicted) * STEEPNESS;
            visit(coefficients, factors.map(|factor| factor * slope));
            loss += f64::from(error * error);
        }
        loss
    }

    /// Four running sums, so that no addition waits for the one before it.
    #[inline(always)]
    fn dot(&self, coefficients: &[Coefficient]) -> [f32; 2] {
        let add = |sum: [f32; 2], (term, count): Coefficient| {
            let weight = self.weights[term as usize];
            [sum[0] + count as f32 * weight[0], sum[1] + count as f32 * weight[1]]
        };
        let (fours, rest) = coefficients.as_chunks::<4>();
        let mut sums = [rest.iter().copied().fold([0.0; 2], add), [0.0; 2], [0.0; 2], [0.0; 2]];
        for four in fours {
            sums = std::array::from_fn(|lane| add(sums[lane], four[lane]));
        }
        [0, 1].map(|phase| sums.iter().map(|sum| sum[phase]).sum())
    }

    fn target(&self, sample: &Sample) -> f32 {
        let share = self.settings.result_share;
        sample.score.map_or(sample.result, |score| {
            share * sample.result + (1.0 - share) * expected_result(score.into())
        })
    }

    fn add_gradient(&self, samples: &[Sample], batch_size: usize, gradient: &mut Vector) -> f64 {
        self.measure(samples, |coefficients, slopes| {
            let slopes = slopes.map(|slope| slope / batch_size as f32);
            for &(term, count) in coefficients {
                let sum = &mut gradient[term as usize];
                *sum = [sum[0] + count as f32 * slopes[0], sum[1] + count as f32 * slopes[1]];
            }
        })
    }

    fn step(&mut self, gradient: &Vector) {
        const MOMENTUM_DECAY: f32 = 0.9;
        const VARIANCE_DECAY: f32 = 0.999;
        let left = 1.0 - self.steps as f32 / self.total_steps as f32;
        self.steps += 1;
        let unbias = (1.0 - VARIANCE_DECAY.powi(self.steps)).sqrt()
            / (1.0 - MOMENTUM_DECAY.powi(self.steps));
        let rate = self.settings.rate * left * left * unbias;
        let state =
            self.momentum.as_flattened_mut().iter_mut().zip(self.variance.as_flattened_mut());
        let terms = self.weights.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
        for ((weight, &slope), (momentum, variance)) in terms.zip(state) {
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            *weight -= rate * *momentum / (variance.sqrt() + 1e-12);
        }
        for (term, least) in MATING_NET {
            self.weights[term] = self.weights[term].map(|weight| weight.max(least as f32));
        }
    }
}
