//! Splits an expression into tokens.

use std::ops::Range;

use crate::data::{Kind, Misspelled, Number, Text, Value};
use crate::expr::ExprFault;

#[derive(Clone, Debug)]
pub enum Token {
    /// A number, a string, `True`, `False` or `None`.
    Literal(Value),
    Name,
    /// A keyword or punctuation.
    Symbol(&'static str),
    End,
}

const KEYWORDS: [&str; 8] = ["and", "or", "not", "in", "is", "if", "else", "for"];

const PUNCTUATION: [&str; 19] =
    ["**", "<=", ">=", "==", "!=", "+", "-", "*", "/", "<", ">", "(", ")", "[", "]", ",", ".", ":", "="];

/// What people bring from other languages and from typeset text, and what to write instead.
const FOREIGN: [(&[&str], &str); 12] = [
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`, or `abs(x)` for a size"),
    (&["=>", "≥"], "write `>=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["<>", "≠"], "write `!=`"),
    (&["^"], "write `**` for a power"),
    (&["//"], "write `/`, which divides exactly"),
    (&["%"], "write a percentage as a decimal, such as `0.05`; there is no remainder operator"),
    (&["−", "–"], "write a plain `-`"),
    (&["×", "·"], "write `*`"),
    (&["“", "”", "‘", "’"], "write straight quotes"),
    (&["{"], "write a list in square brackets; objects come only from files"),
];

/// Every token with its bytes, the last being [`Token::End`].
pub fn tokens(source: &str) -> Result<Vec<(Token, Range<usize>)>, ExprFault> {
    let mut lexer = Lexer { source, at: 0 };
    let mut tokens = vec![lexer.next()?];
    while !matches!(tokens.last(), Some((Token::End, _))) {
        tokens.push(lexer.next()?);
    }
    Ok(tokens)
}

/// The first colon outside brackets and strings.
pub fn outer_colon(source: &str) -> Option<usize> {
    let (mut lexer, mut depth) = (Lexer { source, at: 0 }, 0);
    loop {
        match lexer.next().ok()? {
            (Token::Symbol("(" | "["), _) => depth += 1,
            (Token::Symbol(")" | "]"), _) => depth -= 1,
            (Token::Symbol(":"), range) if depth == 0 => return Some(range.start),
            (Token::End, _) => return None,
            _ => {}
        }
    }
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(wanted).len()];
        self.at += taken.len();
        taken
    }

    fn take_one_of(&mut self, wanted: &[char]) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn next(&mut self) -> Result<(Token, Range<usize>), ExprFault> {
        self.take_while(char::is_whitespace);
        while self.rest().starts_with('#') {
            self.take_while(|c| c != '\n');
            self.take_while(char::is_whitespace);
        }
        let start = self.at;
        let mut ahead = self.rest().chars();
        let token = match (ahead.next(), ahead.next()) {
            (None, _) => Token::End,
            (Some('0'..='9'), _) | (Some('.'), Some('0'..='9')) => Token::Literal(self.number()?.into()),
            (Some(quote @ ('"' | '\'')), _) => Token::Literal(Text::from(&*self.string(quote)?).into()),
            (Some(first), _) if first.is_alphabetic() || first == '_' => self.word(),
            (Some(first), _) => self.punctuation(first)?,
        };
        Ok((token, start..self.at))
    }

    fn word(&mut self) -> Token {
        match self.take_while(is_word_char) {
            "True" => Token::Literal(true.into()),
            "False" => Token::Literal(false.into()),
            "None" => Token::Literal(Kind::Null.into()),
            word => KEYWORDS.into_iter().find(|keyword| *keyword == word).map_or(Token::Name, Token::Symbol),
        }
    }

    fn punctuation(&mut self, first: char) -> Result<Token, ExprFault> {
        let (start, rest) = (self.at, self.rest());
        let foreign = FOREIGN.iter().find_map(|(spellings, hint)| {
            spellings.iter().find(|spelling| rest.starts_with(**spelling)).map(|spelling| (*spelling, *hint))
        });
        let (spelling, hint) = match (foreign, PUNCTUATION.into_iter().find(|symbol| rest.starts_with(symbol))) {
            (Some(foreign), _) => foreign,
            (None, Some(symbol)) => {
                self.at += symbol.len();
                return Ok(Token::Symbol(symbol));
            }
            (None, None) if first == '!' => ("!", "write `not`"),
            (None, None) => (&rest[..first.len_utf8()], "remove it, or put it in quotes if it is text"),
        };
        let message = format!("`{}` is not part of an expression", spelling.escape_debug());
        Err(ExprFault::new(start..start + spelling.len(), message, hint))
    }

    /// Python's decimal forms: `12`, `1_000`, `.5`, `5.`, `1e-3`.
    fn number(&mut self) -> Result<Number, ExprFault> {
        let start = self.at;
        let digit = |c: char| c.is_ascii_digit() || c == '_';
        let whole = self.take_while(digit);
        let fraction = if self.take_one_of(&['.']) { self.take_while(digit) } else { "" };
        let mantissa_end = self.at;
        if self.take_one_of(&['e', 'E']) {
            self.take_one_of(&['+', '-']);
        }
        self.take_while(is_word_char);
        let exponent = &self.source[mantissa_end..self.at];
        let spelled = &self.source[start..self.at];
        let grouped_well = spelled.match_indices('_').all(|(at, _)| {
            spelled[..at].ends_with(|c: char| c.is_ascii_digit())
                && spelled[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        });
        let point = if fraction.is_empty() { "" } else { "." };
        let json = [if whole.is_empty() { "0" } else { whole }, point, fraction, exponent].concat().replace('_', "");
        match Number::parse(&json) {
            Ok(number) if grouped_well => Ok(number),
            Err(Misspelled::Limit(limit)) => Err(ExprFault::new(start..self.at, limit, "use a number nearer to 1")),
            _ if self.source[..start].ends_with(is_word_char) && spelled.starts_with('.') => {
                Err(key_fault(start..self.at))
            }
            _ => {
                let hint = "write numbers like `12`, `0.05` or `5e-3`, without leading zeros";
                Err(ExprFault::new(start..self.at, format!("`{spelled}` is not a number"), hint))
            }
        }
    }

    fn string(&mut self, quote: char) -> Result<String, ExprFault> {
        let start = self.at;
        let mut text = String::new();
        self.at += 1;
        loop {
            text += self.take_while(|c| c != quote && c != '\\' && c != '\n');
            if self.take_one_of(&[quote]) {
                return Ok(text);
            } else if self.take_one_of(&['\\']) {
                text.push(self.escape()?);
            } else {
                return Err(ExprFault::new(
                    start..self.at,
                    "this text has no closing quote",
                    format!("end it with `{quote}`"),
                ));
            }
        }
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Result<char, ExprFault> {
        let rest = self.rest();
        let code = |digits: usize| {
            let hex = rest.get(1..=digits).filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, digits + 1))
        };
        let found = match rest.chars().next() {
            Some(same @ ('\\' | '\'' | '"')) => Some((same, 1)),
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            _ => None,
        };
        let (meant, len) = found.ok_or_else(|| {
            ExprFault::new(self.at - 1..self.at, "this backslash starts no escape", r"write `\\` for a backslash")
        })?;
        self.at += len;
        Ok(meant)
    }
}

/// For a dot that is followed by something other than a word.
pub fn key_fault(range: Range<usize>) -> ExprFault {
    let hint = "write `x[\"5\"]` for a key that is not a word, and `x[5]` for an item of a list";
    ExprFault::new(range, "a key that starts with a letter must follow the dot", hint)
}
