//! Finding the names of known authors in a text, as whole words and whatever their letter case and accents.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;

use crate::audit::order::folded;
use crate::git::Person;

/// Words after a surname.
const SUFFIXES: [&str; 6] = ["jr", "sr", "ii", "iii", "phd", "md"];
/// A name this short is also a common word, such as "He" or "Do", so it counts only as its bearer writes it.
const VERY_SHORT: usize = 2;
/// The name of an account is a common word too often if it is shorter.
pub const SHORTEST_ACCOUNT: usize = 6;

pub struct Names {
    finder: AhoCorasick,
    /// For each of the finder's patterns: the name as its bearer writes it, and the bearer.
    known: Vec<(String, String)>,
}

impl Names {
    /// `owners` are those of the repositories, as their forges name them.
    pub fn new<'a>(people: &'a BTreeSet<Person>, owners: impl Iterator<Item = &'a str>) -> Self {
        let mut known = BTreeMap::new();
        let mut add = |name: &str, bearer: &str| {
            if name.chars().filter(|c| c.is_alphabetic()).count() >= 2 {
                known.entry(folded(name)).or_insert_with(|| (name.to_owned(), bearer.to_owned()));
            }
        };
        for Person { name, email } in people.iter().filter(|person| !is_a_program(person)) {
            let email = if email.contains('@') { email } else { "" };
            [name, surname(name), email, login(name, email)].into_iter().for_each(|form| add(form, name));
        }
        owners.for_each(|owner| add(owner, owner));
        let finder = AhoCorasick::new(known.keys()).expect("far fewer names than the finder's limit");
        Self { finder, known: known.into_values().collect() }
    }

    /// By bearer, the longest of their names that the text has.
    pub fn in_text(&self, text: &str) -> BTreeMap<&str, &str> {
        let lower = if text.is_ascii() { text.to_ascii_lowercase() } else { folded(text) };
        // Chinese and Japanese put no space around a name.
        let is_in_word = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
        let mut names: BTreeMap<&str, &str> = BTreeMap::new();
        for found in self.finder.find_overlapping_iter(&lower) {
            let (name, bearer) = &self.known[found.pattern().as_usize()];
            let is_whole =
                !lower[..found.start()].ends_with(is_in_word) && !lower[found.end()..].starts_with(is_in_word);
            if is_whole && (found.len() > VERY_SHORT || text.split(|c| !is_in_word(c)).any(|word| word == name)) {
                let longest = names.entry(bearer).or_insert(name);
                *longest = if name.len() > longest.len() { name } else { longest };
            }
        }
        names
    }
}

/// A forge commits merges in its own name, and encyclo its example project.
fn is_a_program(person: &Person) -> bool {
    person.name.ends_with("[bot]") || person.name.starts_with("encyclo ") || person.email.starts_with("noreply@")
}

/// The account in an email address, if it is GitHub's or holds the surname. Others, such as `research`, name nobody.
fn login<'a>(name: &str, email: &'a str) -> &'a str {
    let (account, host) = email.split_once('@').unwrap_or_default();
    let surname = folded(surname(name));
    let (login, is_personal) = match host {
        "users.noreply.github.com" => (account.rsplit('+').next().unwrap_or_default(), true),
        _ => (account, surname.len() > VERY_SHORT && folded(account).contains(&surname)),
    };
    if is_personal && login.len() >= SHORTEST_ACCOUNT { login } else { "" }
}

/// Of "Ada Byron", "Byron, Ada" or "Ada Byron Jr.".
fn surname(name: &str) -> &str {
    let words = name.split([',', '(']).next().unwrap_or_default().split_whitespace();
    let mut words = words.map(|word| word.trim_end_matches('.'));
    words.rfind(|word| !SUFFIXES.iter().any(|suffix| word.eq_ignore_ascii_case(suffix))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_as_whole_words() {
        let people = ["Zoë Müller Jr. <zm@example.org>", "root", "He, Wen", "GitHub <noreply@github.com>", "王小明"];
        let people = people.map(Person::parse).into();
        let names = Names::new(&people, std::iter::empty());
        let found = |text| names.in_text(text).into_values().collect::<Vec<_>>();
        assert_eq!(found("notes/MULLER_2024.md"), ["Müller"]);
        assert_eq!(found("Ask ZM@example.org or He."), ["He", "zm@example.org"]);
        assert_eq!(found("由王小明完成"), ["王小明"]);
        assert!(found("he uprooted the roots of Mullerian mimicry on GitHub").is_empty());
    }

    #[test]
    fn a_personal_login_is_a_name() {
        let people = [
            "Ada Byron <abyron2@example.org>",
            "Bo Li <7+tern-9@users.noreply.github.com>",
            "Cy Ode <research@example.org>",
        ];
        let people = people.map(Person::parse).into();
        let names = Names::new(&people, std::iter::empty());
        let found = names.in_text("Our research, in /scratch/abyron2/ and by @tern-9.");
        assert_eq!(found.into_values().collect::<Vec<_>>(), ["abyron2", "tern-9"]);
    }
}
