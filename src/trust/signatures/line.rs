//! One line of a file of signers: principals, options and a key.
//!
//! No message quotes the line, since an anonymous edition must not show a principal.

use chrono::NaiveDateTime;
use ssh_key::PublicKey;
use ssh_key::public::KeyData;

use crate::text::disturbs_line;

const BLANKS: [char; 2] = [' ', '\t'];
/// The longest list of principals or namespaces.
const LIST_BYTES: usize = 1024;

#[derive(Debug, PartialEq)]
pub struct Line {
    /// Names or patterns, with commas between them.
    pub principals: String,
    pub options: Options,
    pub key: KeyData,
}

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    /// The key vouches for certificates, and not for what it signs itself.
    pub is_authority: bool,
    pub namespaces: Option<String>,
    /// In seconds since 1970. Both moments are within the key's time.
    pub valid_after: Option<i64>,
    pub valid_before: Option<i64>,
}

impl Line {
    /// `None` for a comment or a blank line.
    pub fn parse(text: &str) -> Result<Option<Self>, String> {
        let text = text.trim_ascii();
        if text.contains('\r') {
            return Err("it has a carriage return within it; save the file with LF or CRLF line ends".into());
        }
        if text.is_empty() || text.starts_with('#') {
            return Ok(None);
        }
        if key_at(text).is_some() {
            return Err("it starts with a key, and names nobody".into());
        }
        let (principals, rest) = principals(text)?;
        if let Some(key) = key_at(rest) {
            return Ok(Some(Self { principals, options: Options::default(), key }));
        }
        let (options, rest) = split_outside_quotes(rest, &BLANKS)?;
        let key = key_at(rest.unwrap_or_default()).ok_or("no whole public key follows the name and any options")?;
        Ok(Some(Self { principals, options: Options::parse(options)?, key }))
    }
}

/// The principals without their quotes, and the rest of the line.
fn principals(text: &str) -> Result<(String, &str), String> {
    let (plain, rest) = text.split_at(text.find([' ', '\t', '"']).unwrap_or(text.len()));
    let (quoted, rest) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').ok_or("a quote is not closed")?,
        None => ("", rest),
    };
    let list = within_limit(format!("{plain}{quoted}"))?;
    if list.split(',').all(|name| name.trim().is_empty()) || list.contains(disturbs_line) {
        return Err("its name is empty or has a control character".into());
    }
    Ok((list, rest.trim_start_matches(BLANKS)))
}

fn within_limit(list: String) -> Result<String, String> {
    if list.len() > LIST_BYTES {
        return Err(format!("a list of names is over the limit of {LIST_BYTES} bytes"));
    }
    Ok(list)
}

/// The key that a text starts with. What follows it is a comment.
fn key_at(text: &str) -> Option<KeyData> {
    let mut words = text.split_ascii_whitespace();
    PublicKey::from_openssh(&format!("{} {}", words.next()?, words.next()?)).ok().map(KeyData::from)
}

/// The text before the first of the separators that is not quoted, and the text after it.
fn split_outside_quotes<'a>(text: &'a str, separators: &[char]) -> Result<(&'a str, Option<&'a str>), String> {
    let mut is_quoted = false;
    for (at, character) in text.char_indices() {
        if character == '"' && !text[..at].ends_with('\\') {
            is_quoted = !is_quoted;
        } else if !is_quoted && separators.contains(&character) {
            return Ok((&text[..at], Some(&text[at + 1..])));
        }
    }
    if is_quoted { Err("a quote is not closed".into()) } else { Ok((text, None)) }
}

impl Options {
    fn parse(text: &str) -> Result<Self, String> {
        let (mut options, mut ahead) = (Self::default(), Some(text));
        while let Some(text) = ahead {
            let (option, rest) = split_outside_quotes(text, &[','])?;
            options.set(option)?;
            ahead = rest;
        }
        if options.valid_after.zip(options.valid_before).is_some_and(|(after, before)| before <= after) {
            return Err("`valid-before` is not later than `valid-after`".into());
        }
        Ok(options)
    }

    fn set(&mut self, option: &str) -> Result<(), String> {
        let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        let name = name.to_ascii_lowercase();
        let quoted = value.and_then(|value| value.strip_prefix('"')?.strip_suffix('"'));
        let quoted = quoted.filter(|inner| !inner.replace("\\\"", "").contains('"'));
        let quoted = quoted.ok_or_else(|| format!("`{name}` needs one value in double quotes"));
        let is_repeated = match name.as_str() {
            "cert-authority" if value.is_none() => std::mem::replace(&mut self.is_authority, true),
            "namespaces" => self.namespaces.replace(within_limit(quoted?.replace("\\\"", "\""))?).is_some(),
            "valid-after" => self.valid_after.replace(time(quoted?)?).is_some(),
            "valid-before" => self.valid_before.replace(time(quoted?)?).is_some(),
            _ => {
                let known = "`namespaces`, `valid-after`, `valid-before` or `cert-authority`";
                return Err(format!("what stands between the name and the key is not {known}"));
            }
        };
        if is_repeated { Err(format!("it has `{name}` twice")) } else { Ok(()) }
    }

    /// A commit with no date is outside every limit.
    pub fn cover(&self, time: Option<i64>) -> bool {
        self.valid_after.is_none_or(|after| time.is_some_and(|time| time >= after))
            && self.valid_before.is_none_or(|before| time.is_some_and(|time| time <= before))
    }
}

/// OpenSSH reads a time without `Z` in the machine's zone. Here it is UTC, so that every reader gets the same pages.
fn time(text: &str) -> Result<i64, String> {
    let text = text.to_ascii_uppercase();
    let digits = text.strip_suffix('Z').or_else(|| text.strip_suffix("UTC")).unwrap_or(&text);
    let is_whole = matches!(digits.len(), 8 | 12 | 14) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let time = NaiveDateTime::parse_from_str(&format!("{digits:0<14}"), "%Y%m%d%H%M%S").ok().filter(|_| is_whole);
    let time = time.map(|time| time.and_utc().timestamp()).filter(|time| *time > 0);
    time.ok_or_else(|| "a time is not YYYYMMDD or YYYYMMDDHHMM[SS], after the start of 1970".into())
}
