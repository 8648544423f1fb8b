//! Reasons for the UCI prompt, a sentence or two to a line.

use crate::analysis::examiner::Examiner;
use crate::analysis::{side_name, words};
use crate::engine::Error;
use crate::uci::{Inquiry, Topic};

pub fn explain(Inquiry { mut engine, game, topic, limits }: Inquiry) -> Result<Vec<String>, Error> {
    let mut examiner = Examiner::new(&mut engine, limits)?;
    let rival = side_name(!game.position().turn());
    let lines = match topic {
        Topic::Position(mv) => {
            let examination = examiner.examine(&game, mv);
            let reason = examination.asked.or(examination.best).map(|it| it.text());
            let threat = examination.threat.map(|threat| format!("{rival} {}.", threat.text));
            [threat, reason.or(Some("The game is over.".to_owned())), Some(examination.plans_text)]
        }
        Topic::BestLine(best) => {
            let (mv, threat) = (best.moves[0], examiner.threat(&game, -best.score));
            let lines = Vec::from_iter([best].into_iter().chain(examiner.best_but(&game, mv)));
            let reason = examiner.explain(&game, mv, &lines, threat.as_ref()).reason();
            let threat = threat.map(|threat| words::sentences(rival, &[threat.finding]));
            [threat, Some(format!("{} is best. {reason}", game.numbered_line(&[mv]))), None]
        }
    };
    let is_sound = !examiner.is_stopped();
    Ok(lines.into_iter().flatten().filter(|line| is_sound && !line.is_empty()).collect())
}
