//! Work on a stream that is shared among the cores, without changing its order.

use std::io;

use rayon::prelude::*;

/// So many items are in memory at once.
const BLOCK: usize = 256;

/// Hands `take` the result of `work` on each item, in order. The first error ends the stream, after
/// all that came before it has been taken.
pub fn map_in_order<T: Send, R: Send>(
    mut items: impl Iterator<Item = io::Result<T>>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R),
) -> io::Result<()> {
    loop {
        let mut block = Vec::new();
        let outcome = items.by_ref().take(BLOCK).try_for_each(|item| item.map(|it| block.push(it)));
        let is_last = block.len() < BLOCK;
        block.into_par_iter().map(&work).collect::<Vec<R>>().into_iter().for_each(&mut take);
        if is_last {
            return outcome;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_before_an_error_is_taken_in_order() {
        for good in [0, 1, BLOCK - 1, BLOCK, 3 * BLOCK + 5] {
            for fails in [false, true] {
                let tail = [Err(io::Error::other("cut")), Ok(0)].into_iter().filter(|_| fails);
                let mut taken = Vec::new();
                let outcome =
                    map_in_order((0..good).map(Ok).chain(tail), |n| 2 * n, |n| taken.push(n));
                assert_eq!(outcome.is_err(), fails);
                assert!(taken.into_iter().eq((0..good).map(|n| 2 * n)));
            }
        }
    }
}
