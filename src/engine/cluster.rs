//! One search in several engines. How they reach each other is not known here.

use std::ffi::OsStr;
use std::sync::Arc;

use super::Engine;
use crate::search::{Outbox, Request, Task};

/// The engines that help this one. Only `wait_until_ready` may wait for them.
pub trait Cluster: Send + Sync {
    /// This engine has set an option, under its proper name.
    fn set_option(&mut self, name: &'static str, value: &OsStr);

    fn reset(&mut self);

    /// Has them search until the task is stopped. Their entries, counts and ballots go into it.
    fn join(&mut self, task: &Arc<Task>);

    /// Gives them a moment to carry out new options and resets.
    fn wait_until_ready(&mut self);

    fn take_notices(&mut self) -> Vec<String>;
}

impl Engine {
    pub(crate) fn set_cluster(&mut self, cluster: Option<Box<dyn Cluster>>) {
        self.cluster = cluster;
    }

    pub(crate) fn threads(&self) -> usize {
        self.workers.count()
    }

    pub(crate) fn wait_for_cluster(&mut self) {
        self.cluster.iter_mut().for_each(|cluster| cluster.wait_until_ready());
    }

    /// Sets all threads to help another engine's search, until the task is stopped. Their numbers
    /// start at `first_thread`. The request's moves are already ranked by the tablebases.
    pub(crate) fn assist(
        &mut self,
        request: Request,
        probes: bool,
        first_thread: usize,
    ) -> Arc<Task> {
        let task = Arc::new(Task {
            tablebases: self.tablebases_in_use().filter(|_| probes),
            outbox: self.outbox(),
            ..Task::new(request, self.tt.clone(), self.weights.clone())
        });
        self.is_fresh = false;
        self.tt.new_search();
        self.workers.start_helpers(&task, first_thread);
        task
    }

    pub(super) fn outbox(&self) -> Option<Outbox> {
        self.settings.share_hash.then(Outbox::new)
    }
}
