//! Reads the tokens of one game: its tags, its first position, its moves and its result.

use super::lexer::{Gap, Kind, Token};
use super::movetext::{Tree, first_number};
use super::tag::{self, Form, Tag};
use super::words::{self, Word};
use super::{Comment, Header, PgnGame, RawGame};
use crate::board::Game;
use crate::text::excerpt;

/// The names that programs give the two games in a `Variant` tag, in lower-case letters and digits.
const CHESS: &str = "standard standardchess normal classical chess fromposition";
const CHESS960: &str = "chess960 960 fischer fischerandom fischerrandom fischerrandomchess \
    fischerandomchess fischerchess fischerrandom960 freestyle freestylechess frc dfrc wildfr";

fn starting_position(header: &Header) -> Result<Game, String> {
    let variant = header.get("Variant").unwrap_or("").to_lowercase();
    let name = variant.replace(|letter: char| !letter.is_alphanumeric(), "");
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if !(name.is_empty() || is_among(CHESS) || is_among(CHESS960)) {
        return Err(format!("the variant '{}' is not chess", excerpt(&variant)));
    }
    let fen = header.get("FEN");
    if header.tags().any(|(name, value)| name == "FEN" && Some(value) != fen) {
        return Err("two FEN tags disagree".to_owned());
    }
    let read = if is_among(CHESS960) { Game::from_fen } else { Game::from_any_fen };
    let fen = fen.filter(|fen| !fen.trim().is_empty());
    fen.map_or(Ok(Game::default()), read).map_err(|error| error.to_string())
}

impl PgnGame {
    /// Takes the result from the tag and from the end of the moves, and names any disagreement
    /// between them and with the last position.
    fn settle_result(&mut self, tagged: Option<&str>, written: Option<&str>, end: &Game) {
        let results = || [written, tagged].into_iter().flatten();
        results().find(|&result| result != "*").unwrap_or("*").clone_into(&mut self.result);
        if let Some((tagged, written)) = tagged.zip(written).filter(|(one, other)| one != other) {
            let warning = format!("the Result tag says {tagged}, but the moves end in {written}");
            self.warnings.push(warning);
        }
        let by_mate = end.position().turn().fold_wb("0-1", "1-0");
        if end.position().is_checkmate() && ![by_mate, "*"].contains(&&*self.result) {
            self.warnings
                .push(format!("the result is {}, but the mate makes it {by_mate}", self.result));
        }
    }
}

impl RawGame {
    /// The game in this text, none if it only holds comments, or why it cannot be read.
    pub fn read(&self) -> Result<Option<PgnGame>, String> {
        let header = self.tokens.iter().take_while(|token| match &token.kind {
            Kind::Tag(tag) => tag.form != Form::Unclosed,
            kind => *kind == Kind::Comment,
        });
        let tags = header.enumerate().filter(|(_, token)| token.kind != Kind::Comment);
        let (tags, movetext) = self.tokens.split_at(tags.last().map_or(0, |(at, _)| at + 1));
        let header = self.read_header(tags)?;
        let mut start = starting_position(&header)?;
        // Programs often leave a FEN's counter at 1, so the numbers of the moves come first.
        if header.get("FEN").is_some()
            && let Some(number) = first_number(movetext, start.position().turn())
        {
            start = Game::new(start.position().clone(), number);
        }

        let tagged = header.get("Result").unwrap_or("?").trim().to_owned();
        let odd_result = self.odd_result(movetext, &tagged);
        let mut tree = Tree::new(self, movetext, start.clone())?;
        let (mut written, mut trailer) = (None, Vec::new());
        for (at, token) in movetext.iter().enumerate() {
            match token.kind {
                _ if odd_result.contains(&at) => written = Some(&*tagged),
                Kind::Word(Word::Result(result)) if tree.is_in_main_line() => {
                    written = Some(result)
                }
                Kind::Comment if written.is_some() && tree.is_in_main_line() => {
                    trailer.push(Comment(self.text_of(token).to_owned()));
                }
                _ => tree.add(movetext, at)?,
            }
        }
        let warnings = std::mem::take(&mut tree.warnings);
        let (main, end) = tree.finish()?;
        let mut pgn_game = PgnGame { header, trailer, warnings, ..PgnGame::new(start, main) };
        pgn_game.settle_result(words::as_result(&tagged), written, &end);
        Ok((!tags.is_empty() || !pgn_game.main.plies.is_empty()).then_some(pgn_game))
    }

    fn read_header(&self, tokens: &[Token]) -> Result<Header, String> {
        let (mut header, mut has_tag) = (Header::default(), false);
        for (at, token) in tokens.iter().enumerate() {
            let text = self.text_of(token);
            let gap = match token.gap {
                _ if at == 0 || has_tag && token.kind != Kind::Comment => "",
                Gap::Space if token.kind == Kind::Comment => " ",
                Gap::Paragraph if !has_tag => "\n\n",
                _ => "\n",
            };
            header.last_comments().push_str(gap);
            let Kind::Tag(tag) = &token.kind else {
                header.last_comments().push_str(text);
                continue;
            };
            let text = match tag.form {
                Form::TooLong => {
                    let (name, limit) = (excerpt(&tag.name), tag::LONGEST >> 10);
                    return Err(format!(
                        "the tag {name} on line {} is longer than {limit} KiB",
                        token.line
                    ));
                }
                Form::Loose => Tag::written(&tag.name, &tag.value),
                _ => text.to_owned(),
            };
            header.push_tag(&tag.name, &tag.value, text);
            has_tag = true;
        }
        Ok(header)
    }

    /// The last tokens, if they repeat a `Result` tag such as the `0-0` or `+/-` of a forfeit.
    /// After a move's number, `0-0` is castling.
    fn odd_result(&self, movetext: &[Token], tagged: &str) -> std::ops::Range<usize> {
        let end =
            movetext.iter().rposition(|token| token.kind != Kind::Comment).map_or(0, |at| at + 1);
        let mut rest = tagged;
        let matching = movetext[..end].iter().rev().take_while(|token| {
            rest.strip_suffix(self.text_of(token)).map(|start| rest = start).is_some()
        });
        let start = end - matching.count();
        let is_numbered =
            start > 0 && matches!(movetext[start - 1].kind, Kind::Word(Word::Number { .. }));
        let is_odd =
            rest.is_empty() && !is_numbered && tagged != "?" && words::as_result(tagged).is_none();
        if is_odd { start..end } else { 0..0 }
    }
}
