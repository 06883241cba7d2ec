//! Citations: `[REPO/]PATH[:LINES][@REV]`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::finding::{Code, Fault};

/// The name of the project's own repository.
pub const OWN: &str = ".";

/// Ranges of lines, counted from 1, both ends included. None at all means the whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Lines(pub Vec<(u32, u32)>);

impl Lines {
    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads `3-4,20`. `None` if the text has another shape.
    fn parse(text: &str) -> Option<Self> {
        let number = |digits: &str| {
            let digits = digits.trim();
            let plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            plain.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let range = |range: &str| {
            let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
            Some((number(first)?, number(last)?))
        };
        text.split(',').map(range).collect::<Option<_>>().map(Self)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (n, (first, last)) in self.0.iter().enumerate() {
            write!(f, "{}{first}", if n == 0 { "" } else { "," })?;
            if first != last {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
    }
}

/// A file, or lines of one, in a named repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub repo: String,
    /// From the repository's root, with `/` between segments. It may be a glob.
    pub path: String,
    #[serde(default, skip_serializing_if = "Lines::is_whole")]
    pub lines: Lines,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rev: Option<String>,
}

impl Citation {
    /// A whole file at its repository's pinned commit.
    pub fn of(repo: &str, path: &str) -> Self {
        Self { repo: repo.into(), path: path.into(), lines: Lines::default(), rev: None }
    }

    /// `is_repo` says whether a first segment is a name in `[repos]`.
    ///
    /// The revision follows the last `@`, so a path that has an `@` of its own ends with a bare one.
    pub fn parse(text: &str, is_repo: impl Fn(&str) -> bool) -> Result<Self, Fault> {
        let refuse = |problem: &str, hint: &str| {
            Err(Fault::new(Code::EvidenceMissing, format!("the citation `{text}` {problem}"), hint))
        };
        let trimmed = text.trim();
        let (rest, rev) = trimmed.rsplit_once('@').unwrap_or((trimmed, ""));
        let with_lines = rest.rsplit_once(':').and_then(|(path, lines)| Some((path, Lines::parse(lines)?)));
        let (path, lines) = with_lines.unwrap_or((rest, Lines::default()));
        if lines.0.iter().any(|(first, last)| *first == 0 || first > last) {
            return refuse("has an impossible range", "lines count from 1, and a range runs upwards: `3-7`");
        }
        let mut segments: Vec<&str> = path.split(['/', '\\']).filter(|s| !s.is_empty()).collect();
        let repo = match segments.first() {
            Some(first) if segments.len() > 1 && is_repo(first) => segments.remove(0),
            _ => OWN,
        };
        segments.retain(|segment| *segment != ".");
        if segments.contains(&"..") || path.starts_with(['/', '\\']) {
            return refuse(
                "leaves its repository",
                "paths start at the repository's root; name another repository in [repos]",
            );
        }
        if segments.is_empty() {
            return refuse("names no file", "write `[REPO/]PATH[:LINES][@REV]`");
        }
        let rev = (!rev.is_empty()).then(|| rev.to_owned());
        Ok(Self { repo: repo.into(), path: segments.join("/"), lines, rev })
    }

    pub fn is_glob(&self) -> bool {
        self.path.contains(['*', '?', '['])
    }
}

/// A path as it is cited: after its repository's name, unless that is the project's own.
pub fn cited_path(repo: &str, path: &str) -> String {
    if repo == OWN { path.to_owned() } else { format!("{repo}/{path}") }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&cited_path(&self.repo, &self.path))?;
        if !self.lines.is_whole() {
            write!(f, ":{}", self.lines)?;
        }
        match &self.rev {
            Some(rev) => write!(f, "@{rev}"),
            None if self.path.contains('@') => f.write_str("@"),
            None => Ok(()),
        }
    }
}
