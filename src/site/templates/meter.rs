//! A meter for a project's own templates, so that one which never ends or never stops growing is refused.
//!
//! Tera counts nothing while it runs. So a trial runs a copy of each override in which every loop, call, assignment
//! and printed value also reports its cost. The copy keeps the lines of the original.

use std::cell::Cell;
use std::ops::Range;
use std::time::{Duration, Instant};

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::tags::{blank_strings, is_name, next_tag, raw_end};
use crate::finding::{Code, Finding, Span};

/// What one page may cost, roughly in bytes handled. A turn of a loop costs the length of its template.
const BUDGET: usize = 256 << 20;
const LEAST_STEP: usize = 256;
const LARGEST_VALUE: usize = 8 << 20;
/// For work that the meter cannot see, such as sorting in a loop.
const LONGEST: Duration = Duration::from_secs(10);
/// The filters whose result can be as large as the product of their arguments.
const MULTIPLIERS: [&str; 3] = ["replace", "join", "indent"];

thread_local! {
    /// What is left for the page on this thread, and when it began. `None` once a limit is passed.
    static LEFT: Cell<Option<(usize, Instant)>> = const { Cell::new(None) };
}

pub fn start() {
    LEFT.set(Some((BUDGET, Instant::now())));
}

pub fn run_out() {
    LEFT.set(None);
}

pub fn ran_out() -> bool {
    LEFT.get().is_none()
}

fn spend(cost: usize) -> TeraResult<()> {
    let left = LEFT.get().filter(|(_, began)| cost <= LARGEST_VALUE && began.elapsed() < LONGEST);
    LEFT.set(left.and_then(|(left, began)| Some((left.checked_sub(cost)?, began))));
    if ran_out() { Err(Error::message("the template passes the limit on the work for one page")) } else { Ok(()) }
}

/// Adds the bytes that a value would print to `total`, and stops counting once that is too many.
fn weigh(value: &Value, depth: usize, total: &mut usize) {
    *total += if depth > 64 { LARGEST_VALUE } else { 16 + value.as_str().map_or(0, str::len) };
    let items = value.as_array().into_iter().flatten();
    for inner in items.chain(value.as_map().into_iter().flat_map(|map| map.values())) {
        if *total > LARGEST_VALUE {
            return;
        }
        weigh(inner, depth + 1, total);
    }
}

/// A Tera that knows the filter `metered`, which passes a value on and charges for it.
pub fn tera() -> Tera {
    let mut tera = Tera::new();
    tera.register_filter("metered", |value: Value, arguments: Kwargs, _: &State| -> TeraResult<Value> {
        let text = |name| arguments.get::<&str>(name).ok().flatten();
        let number = |name| arguments.get::<usize>(name).ok().flatten().unwrap_or(0);
        let (places, each) = match (value.as_str(), text("from")) {
            (Some(whole), Some(from)) => (whole.matches(from).count(), text("to").map_or(0, str::len)),
            (Some(whole), None) if number("width") > 0 => (whole.lines().count(), number("width")),
            _ => (value.as_array().map_or(0, <[Value]>::len), text("sep").map_or(0, str::len)),
        };
        let mut cost = number("step") + places.saturating_mul(each).min(BUDGET);
        weigh(&value, 0, &mut cost);
        spend(cost).map(|()| value)
    });
    tera
}

/// What to say of a place that [`instrument`] refuses.
pub fn refusal(at: &Span) -> Finding {
    let message = "a list comprehension has no limit on its work, so a template cannot use one";
    Finding::new(Code::Config, at, message, "write a `{% for %}` loop")
}

/// The metered copy of a template that Tera can parse, or else the place of a list comprehension.
pub fn instrument(source: &str) -> Result<String, Range<usize>> {
    let step = source.len().max(LEAST_STEP);
    let charge = |value: &str, step: usize| format!("{{% if {value} | metered(step={step}) %}}{{% endif %}}");
    let (mut out, mut at, mut extends) = (String::new(), 0, false);
    while let Some(tag) = next_tag(source, at) {
        out.push_str(&source[at..tag.start]);
        at = tag.end;
        let whole = &source[tag.clone()];
        if whole.starts_with("{#") {
            out.push_str(whole);
            continue;
        }
        let inner = whole[2..whole.len() - 2].trim_matches('-');
        let (open, close) = whole.split_at(whole.len() - 2 - usize::from(whole[..whole.len() - 2].ends_with('-')));
        let open = &open[..open.len() - inner.len()];
        let code = blank_strings(inner);
        let words: Vec<&str> = code.split(|c: char| !is_name(c)).filter(|word| !word.is_empty()).collect();
        let keyword = if whole.starts_with("{%") { words.first().copied().unwrap_or_default() } else { "" };
        if code.contains('[') && words.iter().skip(1).any(|word| *word == "for") {
            return Err(tag);
        }
        let guarded = guard_multipliers(inner, &code);
        let same = [open, &guarded, close].concat();
        // What is added after a tag trims the space after it as that tag did.
        let then = |added: String| format!("{same}{}{close}", added.trim_end_matches("%}"));
        out += &match (keyword, words.as_slice()) {
            ("", _) if whole.starts_with("{{") => format!("{open} ({guarded}) | metered {close}"),
            ("for", [_, name, "in", ..] | [_, _, name, ..]) => then(charge(name, step)),
            ("set" | "set_global", [_, name, ..]) if code.contains('=') && is_assignment(&code) => {
                then(charge(name, 0))
            }
            ("component", _) => then(charge("__tera_context", step)),
            ("block" | "include", _) => then(charge("0", step.max(16 << 10))),
            ("filter", _) => then(format!("{{% filter metered{} %}}", code.find('(').map_or("", |at| &inner[at..]))),
            ("endfilter", _) => format!("{open} endfilter %}}{{% endfilter {close}"),
            _ => same,
        };
        extends |= keyword == "extends";
        if keyword == "raw" {
            let end = raw_end(source, at);
            out.push_str(&source[at..end]);
            at = end;
        }
    }
    let opening = if extends { String::new() } else { charge("0", step) };
    Ok(opening + &out + &source[at..])
}

/// Whether a `set` gives its value at once. The other form captures a block, and may have filters with arguments.
fn is_assignment(code: &str) -> bool {
    code.split('=').next().is_some_and(|head| !head.contains('|'))
}

/// Puts `| metered(ARGUMENTS)` before each `| replace(ARGUMENTS)` and its like.
fn guard_multipliers(inner: &str, code: &str) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for (pipe, _) in code.match_indices('|') {
        let after = code[pipe + 1..].trim_start();
        let rest = MULTIPLIERS.iter().find_map(|name| after.strip_prefix(name)).map(str::trim_start);
        let Some(rest) = rest.filter(|rest| rest.starts_with('(')) else { continue };
        let mut depth = 0;
        let closes = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let arguments = &inner[code.len() - rest.len()..][..=closes.unwrap_or(0)];
        out.extend([&inner[copied..pipe], "| metered", &arguments.replace('\n', " ")]);
        copied = pipe;
    }
    out + &inner[copied..]
}
