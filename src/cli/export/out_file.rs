//! Writing the file that `--out` names, but never over a file of another kind.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::cli::{Context, Failure, Outcome, Status};
use crate::ledger::replace_file;

/// How to know a file that an export may replace.
pub struct Kind {
    /// Such as "an HTML file".
    pub name: &'static str,
    /// A file with this ending is replaced whatever it holds.
    pub ending: Option<&'static str>,
    /// So is a file that starts with this, in any letter case, unless this is empty.
    pub opening: &'static [u8],
}

impl Kind {
    fn may_replace(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(self.opening.len().max(1) as u64).read_to_end(&mut start));
        path.extension().zip(self.ending).is_some_and(|(own, ending)| own.eq_ignore_ascii_case(ending))
            || read.is_ok_and(|length| length == 0 || start.eq_ignore_ascii_case(self.opening))
    }
}

pub fn write(context: &Context, out: &Path, kind: &Kind, content: &[u8]) -> Outcome {
    let path = context.destination(out)?;
    if path.exists() && !path.is_file() {
        return Err(Failure::System(format!("{} is not an ordinary file", out.display())));
    }
    if path.exists() && !kind.may_replace(&path) {
        let message = format!("`{}` exists, and is not {}", out.display(), kind.name);
        return Err(Failure::refused(message, "name another file with `--out`"));
    }
    replace(context, out, &path, content)
}

/// Writes at `path`, which is the destination of `out`, whatever is there.
pub fn replace(context: &Context, out: &Path, path: &Path, content: &[u8]) -> Outcome {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Failure::io("write", path))?;
    replace_file(path, content).map_err(Failure::io("write", path))?;
    context.note(format!("Wrote {}", out.display()));
    Ok(Status::Done)
}
