//! The link over MPI.

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};

use super::link::{Link, Message, Topic, WINDOW};

/// A topic's place here is its MPI tag.
const TOPICS: [Topic; 2] = [Topic::Control, Topic::Entries];

/// A message on its way, whose bytes MPI may still read or write.
struct Transfer {
    request: Request<'static, [u8]>,
    bytes: *mut [u8],
}

impl Transfer {
    fn begin(
        bytes: Vec<u8>,
        start: impl FnOnce(&'static mut [u8]) -> Request<'static, [u8]>,
    ) -> Transfer {
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        // SAFETY: only the request uses the bytes until it completes, and only then are they freed.
        Transfer { request: start(unsafe { &mut *bytes }), bytes }
    }

    /// The bytes of the oldest transfer, if it is complete.
    fn finish_first(queue: &mut VecDeque<Transfer>) -> Option<Vec<u8>> {
        let Transfer { request, bytes } = queue.pop_front()?;
        let waiting = |request| queue.push_front(Transfer { request, bytes });
        request.test().map_err(waiting).ok()?;
        // SAFETY: the bytes came from a box, and the request that borrowed them is gone.
        Some(unsafe { Box::from_raw(bytes) }.into_vec())
    }
}

/// The transfers to or from each rank, by topic.
type Queues = Vec<[VecDeque<Transfer>; TOPICS.len()]>;

pub struct MpiLink {
    world: SimpleCommunicator,
    outgoing: Queues,
    incoming: Queues,
}

impl MpiLink {
    pub fn new(world: SimpleCommunicator) -> MpiLink {
        let queues = || (0..world.size()).map(|_| Default::default()).collect();
        MpiLink { outgoing: queues(), incoming: queues(), world }
    }

    /// Every rank's bytes, which must all be as long. It waits for all ranks.
    pub fn gather(&self, own: &[u8]) -> Vec<u8> {
        let mut all = vec![0; own.len() * self.ranks()];
        self.world.all_gather_into(own, &mut all[..]);
        all
    }

    /// The ranks that have not taken all that was sent to them.
    fn laggards(&mut self) -> Vec<usize> {
        for queue in self.outgoing.iter_mut().flatten() {
            while Transfer::finish_first(queue).is_some() {}
        }
        let lags = |&rank: &usize| self.outgoing[rank].iter().any(|queue| !queue.is_empty());
        (0..self.ranks()).filter(lags).collect()
    }

    /// MPI may only end once no message is on its way. So each rank joins a barrier when its own
    /// have been taken, and takes those of the others until all have joined.
    ///
    /// If that is not over by the deadline, `complain` gets the ranks that are known to hold it up,
    /// and the whole job is aborted.
    pub fn close(mut self, deadline: Option<Instant>, complain: impl FnOnce(Vec<usize>)) {
        let (mut barrier, mut have_all_joined) = (None, false);
        while !have_all_joined || self.incoming.iter().flatten().any(|queue| !queue.is_empty()) {
            self.receive();
            let laggards = self.laggards();
            if laggards.is_empty() && !have_all_joined {
                let joined = barrier.take().unwrap_or_else(|| self.world.immediate_barrier());
                barrier = joined.test().err();
                have_all_joined = barrier.is_none();
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                complain(laggards);
                self.abort();
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn abort(&self) -> ! {
        self.world.abort(1)
    }
}

impl Link for MpiLink {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.outgoing.len()
    }

    fn has_room(&mut self, to: usize, topic: Topic) -> bool {
        let queue = &mut self.outgoing[to][topic as usize];
        queue.len() < WINDOW || Transfer::finish_first(queue).is_some()
    }

    /// A synchronous send is complete only once the other rank has taken the message.
    fn send(&mut self, to: usize, topic: Topic, bytes: Vec<u8>) {
        let peer = self.world.process_at_rank(to as i32);
        self.outgoing[to][topic as usize].push_back(Transfer::begin(bytes, |bytes| {
            peer.immediate_synchronous_send_with_tag(StaticScope, &*bytes, topic as i32)
        }));
    }

    fn receive(&mut self) -> Vec<Message> {
        // A probe that finds nothing is what makes MPI read its connections.
        let probe = || self.world.any_process().immediate_matched_probe();
        while let Some((message, status)) = probe().or_else(probe) {
            let bytes = vec![0; status.count(u8::equivalent_datatype()) as usize];
            let queue = &mut self.incoming[status.source_rank() as usize][status.tag() as usize];
            queue.push_back(Transfer::begin(bytes, |bytes| {
                message.immediate_matched_receive_into(StaticScope, bytes)
            }));
        }
        let mut messages = Vec::new();
        for (from, queues) in self.incoming.iter_mut().enumerate() {
            for (topic, queue) in TOPICS.into_iter().zip(queues) {
                let arrived = std::iter::from_fn(|| Transfer::finish_first(queue));
                messages.extend(arrived.map(|bytes| Message { from, topic, bytes }));
            }
        }
        messages
    }
}
