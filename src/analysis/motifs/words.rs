//! Motifs in a player's words.

use shakmaty::Role;

use super::{Kind, Man, Motif, Part};
use crate::analysis::{listed, role_name};

fn name(man: &Man) -> String {
    match man.role {
        Role::King => "the king".to_owned(),
        role => format!("the {} on {}", role_name(role), man.square),
    }
}

impl Motif {
    /// What the motif's move does.
    fn predicate(&self) -> String {
        let men = &self.pattern.men;
        let names: Vec<String> = men.iter().map(name).collect();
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
        }
    }

    /// For a reader who has been shown the line, such as `24. Ne7+ forks the king and the rook on c8.`
    pub fn sentence(&self) -> String {
        if matches!(self.kind(), Kind::SmotheredMate | Kind::BackRankMate) {
            return format!("That {}.", self.predicate());
        }
        let (lead, key) = self.moves.split_at(self.pattern.ply);
        format!("{} {}.", self.start.after(lead).numbered_line(key), self.predicate())
    }

    /// What the move has to do with it, such as `allows 24. Ne7+, which forks ...`.
    pub fn text(&self) -> String {
        let verb = match self.part {
            Part::Allowed => "allows",
            Part::Missed => "misses",
            Part::Played => "plays",
        };
        format!("{verb} {}, which {}", self.start.numbered_line(&self.moves), self.predicate())
    }
}
