//! Motifs in a player's words.

use shakmaty::Role;

use super::{Kind, Motif};
use crate::analysis::listed;
use crate::board::role_name;

impl Motif {
    /// What the motif's move does.
    pub fn predicate(&self) -> String {
        let men = &self.pattern.men;
        let names: Vec<String> = men.iter().map(ToString::to_string).collect();
        let (first, last) = (&names[0], &names[names.len() - 1]);
        match self.kind() {
            Kind::SmotheredMate => "is a smothered mate".to_owned(),
            Kind::BackRankMate => "is a back-rank mate".to_owned(),
            Kind::Stalemate => "leads to stalemate".to_owned(),
            Kind::PerpetualCheck => "starts a perpetual check".to_owned(),
            Kind::HangingPiece => format!("takes the undefended {}", role_name(men[0].role)),
            Kind::DoubleCheck => format!("gives double check with {}", listed(&names)),
            Kind::Fork => format!("forks {}", listed(&names)),
            Kind::Skewer => format!("skewers {first} and {last}"),
            Kind::DiscoveredAttack if men[1].role == Role::King => {
                format!("discovers check from {first}")
            }
            Kind::DiscoveredAttack => format!("discovers an attack by {first} on {last}"),
            Kind::Pin => format!("works because {first} is pinned to {last}"),
            Kind::TrappedPiece => format!("traps {first}"),
            Kind::RemovingTheDefender => format!("removes the defender of {last}"),
            Kind::Deflection => format!("deflects {first} from guarding {}", men[1].square),
            Kind::Promotion => format!("makes a new {}", role_name(men[0].role)),
            Kind::Zugzwang => "puts the other side in zugzwang".to_owned(),
            Kind::Mate => "is mate".to_owned(),
        }
    }

    /// What the move has to do with it, such as `allows 24. Ne7+, which forks ...`.
    pub fn text(&self) -> String {
        format!("{} {}, which {}", self.part.verb(), self.line, self.predicate())
    }
}
