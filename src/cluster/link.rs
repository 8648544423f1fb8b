//! What the ranks need of a transport.

/// How many messages on one topic may be on their way to one rank. This bounds the traffic and the
/// memory, however slow the link or the rank is.
pub const WINDOW: usize = 16;

pub const LEADER: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Orders from the leader, or a status for it.
    Control,
    Entries,
}

pub struct Message {
    pub from: usize,
    pub topic: Topic,
    pub bytes: Vec<u8>,
}

/// Carries messages, those of one sender on one topic in order. No call waits for another rank.
pub trait Link {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Whether that rank has fewer than [`WINDOW`] messages on the topic still to take.
    fn has_room(&mut self, to: usize, topic: Topic) -> bool;

    /// There must be room.
    fn send(&mut self, to: usize, topic: Topic, bytes: Vec<u8>);

    /// The messages that have arrived.
    fn receive(&mut self) -> Vec<Message>;
}
