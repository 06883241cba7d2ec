//! Messages and progress on standard error.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::Once;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::credentials;
use crate::finding::{Code, Finding, Severity};
use crate::text::counted;

/// How many warnings or disclosures with one code are printed before the rest are counted.
const SHOWN_OF_A_CODE: usize = 8;
/// How many bytes of a long line are quoted on each side of a finding.
const QUOTED: usize = 160;

/// Text in which no control character can drive the terminal. JSON stays JSON, with the same meaning.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let drives = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(drives) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if drives(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    text.chars().map(spell).collect()
}

fn emit(text: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub fn note(message: &str) {
    emit(&escape_controls(&credentials::hide(message)));
}

fn renderer() -> Renderer {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if colour && shows_colour() { Renderer::styled() } else { Renderer::plain() }
}

/// A console on Windows prints colour codes as text until it is told not to. Git Bash is no console, and sets `TERM`.
#[cfg(windows)]
fn shows_colour() -> bool {
    anstyle_query::windows::enable_ansi_colors() == Some(true) || anstyle_query::term_supports_ansi_color()
}

#[cfg(not(windows))]
fn shows_colour() -> bool {
    true
}

/// An error that has no place in a file.
pub fn error(message: &str, hint: &str) {
    let (message, hint) = (&*credentials::hide(message), &*credentials::hide(hint));
    let help = (!hint.is_empty()).then(|| Level::HELP.message(escape_controls(hint)));
    emit(
        &renderer().render(&[annotate_snippets::Group::with_title(Level::ERROR.primary_title(message)).elements(help)]),
    );
}

/// Sorted findings: every error, and the first few warnings and disclosures of each code.
pub fn findings<'a>(findings: impl IntoIterator<Item = &'a Finding>) {
    let findings: Vec<&Finding> = findings.into_iter().collect();
    if let Some(gravest) = findings.iter().map(|finding| (finding.severity, finding.code)).min() {
        emit(describe(findings, &renderer()).trim_end());
        point_to_explain(gravest.1);
    }
}

/// Names the command that explains a finding. It is said once in a run, however often findings are printed.
pub fn point_to_explain(code: Code) {
    static SAID: Once = Once::new();
    SAID.call_once(|| emit(&format!("For what a code means and what to do, run `encyclo explain {code}`.")));
}

/// What [`findings`] prints, without colour.
pub fn plain<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    describe(findings, &Renderer::plain())
}

fn describe<'a>(findings: impl IntoIterator<Item = &'a Finding>, renderer: &Renderer) -> String {
    let mut findings: Vec<&Finding> = findings.into_iter().collect();
    findings.sort_by_key(|finding| (finding.severity, (!finding.is_error()).then_some(finding.code)));
    let mut text = String::new();
    for group in findings.chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
        let shown = if group[0].is_error() { group.len() } else { group.len().min(SHOWN_OF_A_CODE) };
        for finding in &group[..shown] {
            if finding.severity == Severity::Disclosure {
                let (code, file, line) = (finding.code, &finding.at.file.name, finding.at.line());
                text += &escape_controls(&format!("disclosure[{code}]: {} ({file}:{line})\n", finding.message));
            } else {
                let _ = writeln!(text, "{}\n", with_caret(finding, renderer));
            }
        }
        if shown < group.len() {
            let more = counted(group.len() - shown, "more finding", "more findings");
            let _ =
                writeln!(text, "... and {more} with the code {}; `encyclo audit --json` lists all\n", group[0].code);
        }
    }
    text
}

fn with_caret(finding: &Finding, renderer: &Renderer) -> String {
    let (file, line) = (&finding.at.file, finding.at.line());
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(finding.message.as_str()).id(finding.code.word());
    let whole = file.line_range(line);
    let text = credentials::mask(&file.text[whole.clone()]);
    let in_line = |at: usize| text.floor_char_boundary(at.saturating_sub(whole.start));
    let start = in_line(finding.at.range.start);
    let end = text.floor_char_boundary(in_line(finding.at.range.end).clamp(start, start + QUOTED));
    let (from, to) = (text.floor_char_boundary(start.saturating_sub(QUOTED)), text.floor_char_boundary(end + QUOTED));
    let name = escape_controls(&file.name);
    let group = if file.text.is_empty() {
        title.element(annotate_snippets::Origin::path(&*name))
    } else {
        let snippet = Snippet::source(&text[from..to]).line_start(line).path(&*name);
        title.element(snippet.annotation(AnnotationKind::Primary.span(start - from..end - from)))
    };
    let help = (!finding.hint.is_empty()).then(|| Level::HELP.message(escape_controls(&finding.hint)));
    // The renderer counts the column from where the quotation starts.
    let place = |origin: usize| format!("{name}:{line}:{}", text[origin..start].chars().count() + 1);
    renderer.render(&[group.elements(help)]).replacen(&place(from), &place(0), 1)
}

/// A spinner that lasts until it is dropped. Off a terminal it draws nothing.
pub fn progress(doing: &'static str) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let bar = ProgressBar::new_spinner().with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(150));
    bar
}
