//! An entry's `values`, which only `export values` prints.

use crate::content::live::withheld;
use crate::content::model::NamedValue;
use crate::content::text::Resolver;
use crate::finding::{Code, Finding, Severity, Typed};

/// No page shows a value, so what it reads is not published, and its faults stay with it.
pub fn compute(name: &Typed, typed: &Typed, text: &mut Resolver) -> NamedValue {
    let published = text.uses.len();
    let live = text.live(typed, &typed.at);
    text.uses.truncate(published);
    let unknown = |why: String| {
        let hint = "take it out of `values` until it is known";
        vec![Finding::new(Code::Expression, &typed.at, format!("it is unknown, since {why}"), hint)]
    };
    let shown = match live {
        Err(faults) if faults.is_empty() => Err(unknown("its data cannot be read".into())),
        Err(faults) => Err(faults),
        Ok(live) if live.is_withheld => {
            Err(vec![withheld("it", &typed.at).fault.with_severity(Severity::Error).at(&typed.at)])
        }
        Ok(live) if live.is_null => Err(unknown("it is null".into())),
        Ok(live) => live.text.ok_or_else(|| match live.waits_for {
            Some(study) => unknown(format!("`{}` has no confirmatory result", text.shared.workspace.ledger.ids[study])),
            None => unknown("it has no value to print".into()),
        }),
    };
    NamedValue { name: name.clone(), text: shown }
}
