//! From Tera's errors to findings that name a line of the project's own template.

use tera::ErrorKind;

use super::{LARGEST_PAGE, Templates, is_tera};
use crate::finding::{Code, Finding, SourceFile, Span};

/// What went wrong while a template ran.
pub struct Fault {
    /// The template, or the component, that was asked for.
    pub(super) asked: String,
    pub(super) error: tera::Error,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the template `{}` failed: {}", self.asked, self.error)
    }
}

impl<'a> Templates<'a> {
    pub fn findings(&self, fault: &Fault) -> Vec<Finding> {
        self.findings_of(&fault.asked, &fault.error)
    }

    pub(super) fn findings_of(&self, asked: &str, error: &tera::Error) -> Vec<Finding> {
        let text = error.to_string();
        match error.kind() {
            ErrorKind::Io(_) => {
                let message = format!("the template passes the limit of {} MiB for one page", LARGEST_PAGE >> 20);
                vec![self.finding(&message, self.named_in(asked, ""), 1)]
            }
            ErrorKind::Msg(_) if text.contains("recursion depth") => {
                vec![self.finding("components call each other past the limit of 20 deep", self.named_in(asked, ""), 1)]
            }
            _ => {
                let reports = format!("\n{text}");
                let reports = reports.split("\nerror: ").filter(|report| !report.trim().is_empty());
                reports.map(|report| self.finding_in_report(asked, report.trim())).collect()
            }
        }
    }

    /// Tera gives several faults as one text: each a message, then places that end in `NAME:LINE:COLUMN`.
    fn finding_in_report(&self, asked: &str, report: &str) -> Finding {
        let place = report.lines().skip(1).find_map(|line| {
            let (name, line) = line.rsplit_once(':')?.0.rsplit_once(':')?;
            let own = self.overrides.keys().find(|own| name.strip_suffix(**own).is_some_and(|s| s.ends_with(' ')))?;
            Some((*own, line.parse().ok()?))
        });
        let message = report.lines().next().unwrap_or_default();
        let (name, line) = place.unwrap_or_else(|| (self.named_in(asked, message), 1));
        self.finding(message, name, line)
    }

    /// The override that is most likely at fault when Tera names no line of one.
    fn named_in(&self, asked: &str, message: &str) -> &'a str {
        let names = || self.overrides.keys().copied().filter(|name| is_tera(name));
        let named = names().find(|name| *name == asked || message.contains(&format!("'{name}'")));
        named.or_else(|| names().next()).unwrap_or("base.html")
    }

    fn finding(&self, message: &str, name: &str, line: usize) -> Finding {
        let file = source_of(name, self.overrides.get(name).copied().unwrap_or_default());
        let (message, known) = message.split_once(" Available ").unwrap_or((message, ""));
        let hint = match known.split_once(": ") {
            Some((_, names)) => {
                let mut names: Vec<&str> = names.split(", ").collect();
                names.sort_unstable();
                let near = crate::text::did_you_mean(message.split('`').nth(1).unwrap_or_default(), names.clone());
                near.unwrap_or_else(|| format!("the names here are {}", names.join(", ")))
            }
            None => "mend the template, or delete it to use the built-in one".into(),
        };
        Finding::new(Code::Config, &Span::of_line(&file, line), message.trim_end_matches('.'), hint)
    }
}

pub fn source_of(name: &str, text: &str) -> std::sync::Arc<SourceFile> {
    SourceFile::new(format!("templates/{name}"), text)
}
