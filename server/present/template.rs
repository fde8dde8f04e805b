//! Fills a rule's explanation or fix with a log's own names. docs/rules.md gives the syntax.

use std::fmt;

use crate::engine::one_line;

/// Values are cut here, so that a hostile line cannot fill the screen.
const LONGEST_VALUE: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Code(String),
}

/// Text with parts that are code. Both can hold a log's words, so each medium has to escape them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prose(pub Vec<Piece>);

impl Prose {
    pub fn push(&mut self, piece: Piece) {
        match (self.0.last_mut(), piece) {
            (_, Piece::Text(text) | Piece::Code(text)) if text.is_empty() => {}
            (Some(Piece::Text(last)), Piece::Text(text)) | (Some(Piece::Code(last)), Piece::Code(text)) => {
                last.push_str(&text)
            }
            (_, piece) => self.0.push(piece),
        }
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => formatter.write_str(text),
            Piece::Code(code) => write!(formatter, "`{code}`"),
        })
    }
}

pub enum Value {
    Word(String),
    /// Ready to show, as an install command is.
    Prose(Prose),
}

/// Gives the value of a placeholder such as `header|basename`, if it is known.
pub type Values<'a> = &'a dyn Fn(&str) -> Option<Value>;

/// `None` if a value that the template cannot do without is unknown, or if nothing is left.
pub fn render(template: &str, values: Values) -> Option<Prose> {
    let text = choose_alternatives(template, values);
    let mut prose = Prose::default();
    for (index, part) in text.trim().split('`').enumerate() {
        let is_code = index % 2 == 1;
        let piece = if is_code { Piece::Code } else { Piece::Text };
        let is_command = is_code && part.contains(' ');
        let mut rest = part;
        while let Some((before, placeholder, after)) = next_placeholder(rest) {
            prose.push(piece(before.to_owned()));
            match values(placeholder)? {
                Value::Word(word) => {
                    let word = one_line(&word, LONGEST_VALUE);
                    let is_quoted = is_command && !placeholder.ends_with("|raw");
                    prose.push(piece(if is_quoted {
                        shell_word(&word, &part[..part.len() - rest.len() + before.len()])
                    } else {
                        word
                    }));
                }
                Value::Prose(ready) => ready.0.into_iter().for_each(|piece| prose.push(piece)),
            }
            rest = after;
        }
        prose.push(piece(rest.to_owned()));
    }
    Some(prose).filter(|prose| !prose.0.is_empty())
}

fn choose_alternatives(template: &str, values: Values) -> String {
    let is_known = |alternative: &&str| placeholders(alternative).all(|placeholder| values(placeholder).is_some());
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, (alternatives, after))) =
        rest.split_once("[[").and_then(|(before, rest)| Some((before, rest.split_once("]]")?)))
    {
        text.push_str(before);
        // Brackets without a value are text, such as TOML's `[[bin]]`.
        if placeholders(alternatives).next().is_none() {
            text.push_str(&format!("[[{alternatives}]]"));
        } else {
            text.push_str(alternatives.split("||").find(is_known).unwrap_or_default());
        }
        rest = after;
        if text.ends_with(' ') && rest.starts_with(' ') {
            text.pop();
        }
    }
    text + rest
}

pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(next_placeholder(template), |(_, _, rest)| next_placeholder(rest))
        .map(|(_, placeholder, _)| placeholder)
}

fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let (placeholder, after) = text[start + 1..].split_once('}')?;
        let name = placeholder.split('|').next()?;
        let is_name = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_'));
        (is_name && !text[..start].ends_with('$')).then_some((&text[..start], placeholder, after))
    })
}

/// Makes `word` harmless at the point of a shell command that `before` leads up to.
fn shell_word(word: &str, before: &str) -> String {
    let open_quote = before.chars().fold(None, |open, character| match (open, character) {
        (None, '\'' | '"') => Some(character),
        (Some(quote), _) if quote == character => None,
        _ => open,
    });
    let is_plain = |character: char| character.is_alphanumeric() || "%+,-./:=@_".contains(character);
    match open_quote {
        Some('\'') => word.replace('\'', r"'\''"),
        Some(_) => word
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('$', r"\$")
            .replace('`', r"\`")
            .replace('!', r#""'!'""#),
        None if word.chars().all(is_plain) => word.to_owned(),
        None => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
