//! Passwords and tokens inside addresses, which must reach no message and no published file.

use std::borrow::Cow;
use std::ops::Range;

/// What stands in the place of a password or token.
pub const HIDDEN: &str = "***";

/// A password or token in a text.
struct Found {
    secret: Range<usize>,
    /// With enough around it to be known again in another text, however short the secret is.
    with_context: Range<usize>,
}

fn find(text: &str) -> Vec<Found> {
    let (mut found, mut end) = (Vec::new(), 0);
    let mut starts = memchr::memmem::find_iter(text.as_bytes(), "://").map(|at| at + 3).peekable();
    while let Some(start) = starts.next() {
        let before = &text[end..start - 3];
        let before_scheme = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '+');
        let is_ssh = before[before_scheme.len()..].to_ascii_lowercase().contains("ssh");
        let ends = |c: char| c.is_whitespace() || "\"`".contains(c) || c == '\'' && before_scheme.ends_with('\'');
        let rest = &text[start..starts.peek().map_or(text.len(), |next| next - 3)];
        let address = rest.split(ends).next().unwrap_or_default();
        let user = user_length(address);
        if let Some(length) = user.filter(|length| is_secret(&address[..*length], &address[*length..], is_ssh)) {
            found.push(Found { secret: start..start + length, with_context: start - 1..start + length + 1 });
        }
        let host = user.unwrap_or_default();
        found.extend(in_query(&address[host..], start + host));
        end = start;
    }
    found
}

/// The length of the user name and password that an address has after its `://`, without the `@`.
pub fn user_length(address: &str) -> Option<usize> {
    let authority = address.split(['/', '?', '#']).next().unwrap_or_default();
    let is_no_port = |(_, after): (&str, &str)| !after.bytes().all(|byte| byte.is_ascii_digit());
    let has_password = !authority.starts_with('[') && authority.split_once(':').is_some_and(is_no_port);
    // People paste passwords that hold `/`, `?` or `#` without encoding them.
    let past_authority = || address.rmatch_indices('@').map(|(at, _)| at).find(|at| !address[..*at].ends_with('/'));
    let length = if has_password { past_authority() } else { None };
    length.max(authority.rfind('@'))
}

/// Forges take a token in the place of the user name. A name that the rest of the address spells is public anyway.
fn is_secret(user: &str, rest: &str, is_ssh: bool) -> bool {
    let is_public = || is_ssh || user == "git" || rest.split(['/', '.', '@', '~']).any(|word| word == user);
    !matches!(user, "" | HIDDEN) && (user.contains(':') || !is_public())
}

/// The values of parameters such as `private_token`.
fn in_query(address: &str, offset: usize) -> Vec<Found> {
    let Some((path, query)) = address.split_once('?') else { return Vec::new() };
    let (mut found, mut start) = (Vec::new(), offset + path.len() + 1);
    for pair in query.split('#').next().unwrap_or_default().split('&') {
        let (key, value) = pair.split_once('=').unwrap_or_default();
        let lower = key.to_ascii_lowercase();
        if ["token", "password", "secret"].iter().any(|word| lower.contains(word)) && !matches!(value, "" | HIDDEN) {
            let end = start + pair.len();
            found.push(Found { secret: end - value.len()..end, with_context: start..end });
        }
        start += pair.len() + 1;
    }
    found
}

fn replace(text: &str, by: impl Fn(usize) -> usize) -> Cow<'_, str> {
    let mut replaced = String::new();
    let mut copied = 0;
    for Found { secret, .. } in find(text) {
        replaced.extend([&text[copied..secret.start], &"*".repeat(by(secret.len()))]);
        copied = secret.end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(replaced + &text[copied..]) }
}

/// The text with [`HIDDEN`] for each password or token.
pub fn hide(text: &str) -> Cow<'_, str> {
    replace(text, |_| HIDDEN.len())
}

/// As [`hide`], keeping every byte's position.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, |length| length)
}

/// Particular passwords and tokens, to be looked for in other files.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Each with its context, as it is spelled and as it may be shown.
    spellings: Vec<(String, String)>,
}

impl Secrets {
    /// Adds those in a text.
    pub fn add(&mut self, text: &str) {
        for Found { secret, with_context } in find(text) {
            let shown = [&text[with_context.start..secret.start], HIDDEN, &text[secret.end..with_context.end]].concat();
            self.spellings.push((text[with_context].to_owned(), shown));
        }
        self.spellings.sort();
        self.spellings.dedup();
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub fn are_in(&self, bytes: &[u8]) -> bool {
        self.spellings.iter().any(|(secret, _)| memchr::memmem::find(bytes, secret.as_bytes()).is_some())
    }

    /// Hides each in a text, also where it stands as one of `escapes` writes it.
    pub fn hide_in<'a>(&self, text: &'a str, escapes: &[fn(&str) -> String]) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for (secret, shown) in &self.spellings {
            for spelling in escapes.iter().map(|escape| escape(secret)).chain([secret.clone()]) {
                if text.contains(&spelling) {
                    text = Cow::Owned(text.replace(&spelling, shown));
                }
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn passwords_and_tokens_are_hidden() {
        for (typed, shown) in [
            ("https://me:pw@example.org/a", "https://***@example.org/a"),
            ("HTTP://t0ken@example.org:8080/a", "HTTP://***@example.org:8080/a"),
            ("ssh://me:pw@example.org/a", "ssh://***@example.org/a"),
            ("https://me:a/b#c?d@e@example.org/@a", "https://***@example.org/@a"),
            ("\"https://me:it's@example.org\"", "\"https://***@example.org\""),
            ("['https://a:b@c','https://d:é@f']", "['https://***@c','https://***@f']"),
            ("https://example.org/a?ref=b&private_token=c#d", "https://example.org/a?ref=b&private_token=***#d"),
        ] {
            assert_eq!(hide(typed), shown);
        }
    }

    #[test]
    fn other_addresses_are_left_alone() {
        for text in [
            "ssh://me@example.org:22/a git@example.org:a/b",
            "https://team@example.org/team/a",
            "https://example.org:8080/a@v2 http://[::1]:80/a@v2 file:///c:/a@v2",
            "{url='https://example.org',rev='a@b'}",
        ] {
            assert_eq!(hide(text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn masking_keeps_positions_and_hiding_keeps_lines(text in "(https://|[a:@/?#&='\" é\n]|token=){0,24}") {
            prop_assert_eq!(mask(&text).len(), text.len());
            prop_assert_eq!(hide(&text).matches('\n').count(), text.matches('\n').count());
        }
    }
}
