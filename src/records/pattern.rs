//! Users' regular expressions, with a limit on the work that one match may take.

use fancy_regex::{Regex, RegexBuilder};

use crate::finding::{Code, Fault};

const MOST_STEPS: usize = 1_000_000;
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
        self.regex.is_match(text).map_err(|_| self.runaway())
    }

    /// Whether any of the texts matches.
    pub fn matches_any<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Result<bool, Fault> {
        texts.into_iter().map(|text| self.is_match(text)).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
    }

    /// Every match that is not empty.
    pub fn find_all<'t>(&self, text: &'t str) -> Result<Vec<&'t str>, Fault> {
        let found =
            self.regex.find_iter(text).map(|found| found.map(|found| found.as_str()).map_err(|_| self.runaway()));
        found.filter(|found| !matches!(found, Ok(""))).collect()
    }

    fn runaway(&self) -> Fault {
        Fault::new(
            Code::Config,
            format!("the pattern `{}` is past the limit of {MOST_STEPS} backtracking steps", self.regex.as_str()),
            "avoid a repetition inside a repetition, such as `(a+)+`",
        )
    }
}
