//! TeX's tokens and arguments, and the bounded expansion of the site's macros.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// The most bytes in one formula, as typed or after expansion.
pub(super) const LONGEST: usize = 20_000;
const MOST_ROUNDS: usize = 32;
const DEFINERS: &[&str] = &["newcommand", "renewcommand", "def", "gdef", "DeclareMathOperator"];

/// The next command of `tex`: what stands before it, its name, and what follows.
pub fn next_command(tex: &str) -> Option<(&str, &str, &str)> {
    let at = memchr::memchr(b'\\', tex.as_bytes())?;
    let (before, rest) = (&tex[..at], &tex[at + 1..]);
    let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let length = if letters > 0 { letters } else { rest.chars().next().map_or(0, char::len_utf8) };
    Some((before, &rest[..length], &rest[length..]))
}

/// Each command's name, with all that follows it.
pub(super) fn commands(mut tex: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (_, name, rest) = next_command(tex)?;
        tex = rest;
        Some((name, rest))
    })
}

/// The argument that `tex` starts with, without its braces, and what follows it.
pub fn argument(tex: &str) -> Option<(&str, &str)> {
    let tex = tex.trim_start();
    match tex.chars().next()? {
        '{' => {
            let (mut depth, mut bytes) = (0_usize, tex.bytes().enumerate());
            while let Some((at, byte)) = bytes.next() {
                match byte {
                    b'\\' => drop(bytes.next()),
                    b'{' => depth += 1,
                    b'}' if depth == 1 => return Some((&tex[1..at], &tex[at + 1..])),
                    b'}' => depth -= 1,
                    _ => {}
                }
            }
            None
        }
        '}' => None,
        '\\' => next_command(tex).map(|(_, name, rest)| (&tex[..=name.len()], rest)),
        first => Some(tex.split_at(first.len_utf8())),
    }
}

/// Appends TeX so that a command's name and a letter after it stay two tokens.
pub(super) fn append(tex: &mut String, more: &str) {
    if more.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let before_letters = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        if before_letters.len() < tex.len() && before_letters.ends_with('\\') {
            tex.push(' ');
        }
    }
    tex.push_str(more);
}

#[derive(Clone, Debug, Default)]
pub(super) struct Macros {
    /// Each name's number of arguments and its body.
    bodies: FxHashMap<String, (usize, String)>,
}

impl Macros {
    /// Returns how many arguments the macro takes.
    pub fn define(&mut self, name: &str, body: &str) -> usize {
        let arity = parts(body).filter_map(|(_, parameter)| parameter).max().unwrap_or(0);
        self.bodies.insert(name.to_owned(), (arity, body.to_owned()));
        arity
    }

    /// What a formula defines holds for that formula alone.
    pub fn expand<'a>(&self, mut tex: &'a str) -> Result<Cow<'a, str>, String> {
        if tex.len() > LONGEST || !commands(tex).any(|(name, _)| DEFINERS.contains(&name)) {
            return self.expand_all(tex);
        }
        let (mut macros, mut remaining) = (self.clone(), String::new());
        while let Some((before, command, rest)) = next_command(tex) {
            append(&mut remaining, before);
            tex = if DEFINERS.contains(&command) {
                macros.read_definition(command, rest).ok_or_else(|| format!("its `\\{command}` cannot be read"))?
            } else {
                remaining.extend(["\\", command]);
                rest
            };
        }
        append(&mut remaining, tex);
        macros.expand_all(&remaining).map(|expanded| Cow::Owned(expanded.into_owned()))
    }

    /// Takes a name, its parameters and its body from the start of `tex`, and gives what follows them.
    fn read_definition<'a>(&mut self, command: &str, tex: &'a str) -> Option<&'a str> {
        let (name, rest) = argument(tex.trim_start_matches('*'))?;
        let name = name.trim().strip_prefix('\\')?;
        let (parameters, rest) = rest.split_at(rest.find('{')?);
        let declared = match parameters.trim().as_bytes() {
            [b'[', count @ b'0'..=b'9', b']'] => usize::from(count - b'0'),
            listed if b"#1#2#3#4#5#6#7#8#9".starts_with(listed) => listed.len() / 2,
            _ => return None,
        };
        let (body, rest) = argument(rest)?;
        let star = if tex.starts_with('*') { "*" } else { "" };
        let operator = (command == "DeclareMathOperator").then(|| format!("\\operatorname{star}{{{body}}}"));
        (self.define(name, operator.as_deref().unwrap_or(body)) == declared).then_some(rest)
    }

    fn expand_all<'a>(&self, tex: &'a str) -> Result<Cow<'a, str>, String> {
        let mut tex = Cow::Borrowed(tex);
        for _ in 0..MOST_ROUNDS {
            if tex.len() > LONGEST {
                return Err(too_long());
            }
            match self.expand_once(&tex)? {
                Some(expanded) => tex = Cow::Owned(expanded),
                None => return Ok(tex),
            }
        }
        Err(format!("its macros expand past the limit of {MOST_ROUNDS} levels"))
    }

    /// `None` if the text uses no macro.
    fn expand_once(&self, tex: &str) -> Result<Option<String>, String> {
        let (mut expanded, mut copied, mut rest) = (String::new(), 0, tex);
        while let Some((_, name, after)) = next_command(rest).filter(|_| !self.bodies.is_empty()) {
            rest = after;
            let Some((arity, body)) = self.bodies.get(name) else { continue };
            append(&mut expanded, &tex[copied..tex.len() - after.len() - name.len() - 1]);
            let mut arguments = Vec::new();
            while arguments.len() < *arity {
                let (value, after) = argument(rest).ok_or_else(|| format!("`\\{name}` lacks an argument"))?;
                arguments.push(value);
                rest = after;
            }
            // `x^\half` raises the whole of the macro.
            let scripted = expanded.trim_end().ends_with(['^', '_']);
            expanded.push_str(if scripted { "{" } else { "" });
            for (text, parameter) in parts(body) {
                append(&mut expanded, text);
                append(&mut expanded, parameter.map_or("", |number| arguments[number - 1]));
                if expanded.len() > LONGEST {
                    return Err(too_long());
                }
            }
            expanded.push_str(if scripted { "}" } else { "" });
            copied = tex.len() - rest.len();
        }
        Ok((copied > 0).then(|| {
            append(&mut expanded, &tex[copied..]);
            expanded
        }))
    }
}

fn too_long() -> String {
    format!("it is past the limit of {LONGEST} bytes for a formula, macros expanded")
}

/// A body as stretches of text, each with the parameter (`#1` to `#9`) that follows it.
fn parts(mut body: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    std::iter::from_fn(move || {
        let bytes = body.as_bytes();
        let is_parameter = |at: &usize| {
            bytes[*at] == b'#' && matches!(bytes.get(at + 1), Some(b'1'..=b'9')) && !body[..*at].ends_with('\\')
        };
        let (part, rest) = match (0..bytes.len()).find(is_parameter) {
            Some(at) => ((&body[..at], Some(usize::from(bytes[at + 1] - b'0'))), &body[at + 2..]),
            None if body.is_empty() => return None,
            None => ((body, None), ""),
        };
        body = rest;
        Some(part)
    })
}
