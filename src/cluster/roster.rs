//! Who the ranks are, and whether they may search together.

/// How a rank introduces itself. Different builds must be able to read it, so its form is fixed:
/// three lines of text.
pub struct BuildId {
    pub build: String,
    pub weights: String,
    pub host: String,
}

impl BuildId {
    pub const SIZE: usize = 512;

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("{}\n{}\n{}\n", self.build, self.weights, self.host).into_bytes();
        bytes.resize(BuildId::SIZE, b'\n');
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> BuildId {
        let text = String::from_utf8_lossy(bytes);
        let line = |index: usize| text.lines().nth(index).unwrap_or("").to_owned();
        BuildId { build: line(0), weights: line(1), host: line(2) }
    }
}

/// The build_ids of all ranks, in order.
pub struct Roster(pub Vec<BuildId>);

impl Roster {
    pub fn name(&self, rank: usize) -> String {
        format!("rank {rank} on {}", self.0[rank].host)
    }

    /// A sentence for each rank that differs from the leader.
    pub fn misfits(&self) -> Vec<String> {
        let leader = &self.0[0];
        let misfits = self.0.iter().enumerate().filter_map(|(rank, build_id)| {
            let (what, own, wanted) = if build_id.build != leader.build {
                ("build", &build_id.build, &leader.build)
            } else {
                ("built-in weights", &build_id.weights, &leader.weights)
            };
            let (name, first) = (self.name(rank), self.name(0));
            (own != wanted).then(|| format!("{name} has {what} {own}, but {first} has {wanted}"))
        });
        misfits.collect()
    }
}
