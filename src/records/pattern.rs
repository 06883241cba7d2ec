//! Users' regular expressions, with a limit on the work that one match may take.

use std::ops::Range;

use fancy_regex::{Regex, RegexBuilder};

use crate::finding::{Code, Fault};

const MOST_STEPS: usize = 1_000_000;
const MOST_MATCHES: usize = 1000;
const LONGEST: usize = 10_000;

#[derive(Debug)]
pub struct Pattern {
    regex: Regex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    Exact,
    Any,
}

impl Pattern {
    /// `^` and `$` match at each line's ends.
    pub fn new(text: &str, case: Case) -> Result<Self, Fault> {
        if text.len() > LONGEST {
            let message = format!("the pattern is past the limit of {LONGEST} bytes");
            return Err(Fault::new(Code::Config, message, "split it into several patterns"));
        }
        let mut builder = RegexBuilder::new(text);
        builder.case_insensitive(case == Case::Any).multi_line(true).backtrack_limit(MOST_STEPS).seek(true);
        builder.build().map(|regex| Self { regex }).map_err(|error| {
            let problem = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Fault::new(
                Code::Config,
                format!("`{text}` cannot be used as a regular expression: {problem}"),
                "put a backslash before any of `( ) [ ] { } * + ? |` that is meant literally",
            )
        })
    }

    pub fn is_match(&self, text: &str) -> Result<bool, Fault> {
        self.regex.is_match(text).map_err(|_| self.backtracking_fault())
    }

    /// Whether `counts` accepts the range of any of the pattern's first matches in `text`.
    pub fn is_match_where(&self, text: &str, counts: impl Fn(Range<usize>) -> bool) -> Result<bool, Fault> {
        let found = self
            .regex
            .find_iter(text)
            .take(MOST_MATCHES)
            .find(|found| found.as_ref().map_or(true, |found| counts(found.range())));
        found.transpose().map(|found| found.is_some()).map_err(|_| self.backtracking_fault())
    }

    /// Whether it matches in a text whose lines stand apart. The limit on work then holds for each line.
    pub fn matches_a_line(&self, text: &str) -> Result<bool, Fault> {
        let by_line = |_| text.lines().map(|line| self.is_match(line)).find(|found| !matches!(found, Ok(false)));
        self.is_match(text).or_else(|fault| by_line(fault).unwrap_or(Ok(false)))
    }

    /// The first match, unless it is empty.
    pub fn find<'t>(&self, text: &'t str) -> Result<Option<&'t str>, Fault> {
        let found = self.regex.find(text).map_err(|_| self.backtracking_fault())?;
        Ok(found.map(|found| found.as_str()).filter(|found| !found.is_empty()))
    }

    fn backtracking_fault(&self) -> Fault {
        Fault::new(
            Code::Config,
            format!("the pattern `{}` is past the limit of {MOST_STEPS} backtracking steps", self.regex.as_str()),
            "avoid a repetition inside a repetition, such as `(a+)+`",
        )
    }
}
