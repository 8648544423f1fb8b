//! Short searches that start from a clean slate, and so always give the same answer.

use std::io;
use std::sync::Arc;

use crate::eval::Weights;
use crate::search::{Depth, Line, Request, Searcher, Task, TranspositionTable};

/// The searches run on the caller's thread, whose stack may be small.
const DEEPEST: Depth = 14;

/// A searcher that knows nothing of what the engine has seen.
pub struct Scout {
    searcher: Searcher,
    tt: Arc<TranspositionTable>,
}

impl Scout {
    pub fn new() -> io::Result<Scout> {
        Ok(Scout { searcher: Searcher::new()?, tt: Arc::new(TranspositionTable::new(2)?) })
    }

    pub fn forget(&mut self) {
        self.searcher.forget();
        self.tt.clear(1);
    }

    /// The best lines, best first.
    pub fn search(&mut self, request: Request, weights: &Arc<Weights>) -> Vec<Line> {
        let request = Request { depth: request.depth.min(DEEPEST), ..request };
        let task = Task::new(request, self.tt.clone(), weights.clone());
        self.searcher.search_as_main(&task, &mut |_| {})
    }
}
