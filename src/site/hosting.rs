//! The files that tell a host, and git on the way there, to leave a site as it is.

use super::page::{Writer, Written};

/// Without them, Jekyll drops names that start with `_`, and git may change line ends.
pub const HOST_FILES: [(&str, &str); 2] = [(".nojekyll", ""), (".gitattributes", "* -text\n")];

pub fn write(writer: Writer) -> Written {
    HOST_FILES.iter().try_for_each(|(path, text)| writer.file(path, text.as_bytes()))
}
