//! From one line to a row, or to the reason why it is none.

use serde::Deserialize;

use super::{FORMAT, Row};
use crate::finding::{Code, Fault};

pub(super) const RESTORE: &str =
    "rows are never edited: restore the file from git (`git log -p` on it shows what changed)";

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "=======", ">>>>>>>", "|||||||"];

pub fn parse_row(line: &str) -> Result<Row, Fault> {
    match serde_json::from_str::<Row>(line) {
        Ok(row) if (1..=FORMAT).contains(&row.format) => Ok(row),
        parsed => Err(newer_format(line).unwrap_or_else(|| match parsed {
            Ok(_) => Fault::new(Code::ChainBroken, "this row has no known format", RESTORE),
            Err(error) => unreadable(line, &error),
        })),
    }
}

fn newer_format(line: &str) -> Option<Fault> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let format = Some(serde_json::from_str::<Header>(line).ok()?.format).filter(|format| *format > FORMAT)?;
    let message = format!("this row has format {format}, and this release reads up to {FORMAT}: upgrade encyclo");
    Some(Fault::new(Code::ChainBroken, message, "a later release wrote it; upgrade, and leave the row as it is"))
}

fn unreadable(line: &str, error: &serde_json::Error) -> Fault {
    let (message, hint) = if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
        (
            "a merge left a conflict marker among the rows".to_owned(),
            "delete the markers and keep the rows of both sides; `*.jsonl merge=union` in .gitattributes does that for you",
        )
    } else if error.is_eof() {
        (
            "this row is torn: it stops before its end".to_owned(),
            "restore the file from git; or, if the row was never committed, delete this line and repeat the command that wrote it",
        )
    } else if let Some(key) = unknown_key(error) {
        (
            format!(
                "this row has the key `{key}`, which this release does not know: a later release may have written it"
            ),
            "upgrade encyclo, and leave the row as it is; if it was edited by hand, restore the file from git",
        )
    } else {
        (format!("this row cannot be read: {error}"), RESTORE)
    };
    Fault::new(Code::ChainBroken, message, hint)
}

/// Serde names the key only in its message.
fn unknown_key(error: &serde_json::Error) -> Option<String> {
    Some(error.to_string().strip_prefix("unknown field `")?.rsplit_once("`, expected ")?.0.to_owned())
}
