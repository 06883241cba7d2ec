//! Names this release by its sources, so that `verify` can tell whether it would write the same pages.

use std::path::Path;
use std::{fs, io};

/// FNV-1a, which no version of Rust can change. Line ends do not count.
fn absorb(state: &mut u64, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        let mut paths = fs::read_dir(path)?.map(|item| Ok(item?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
        paths.sort();
        return paths.iter().try_for_each(|path| absorb(state, path));
    }
    for byte in fs::read(path)?.into_iter().filter(|byte| *byte != b'\r') {
        *state = (*state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut state = 0xcbf2_9ce4_8422_2325;
    for folder in ["src", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
        absorb(&mut state, Path::new(folder))?;
    }
    println!("cargo::rustc-env=ENCYCLO_RELEASE={}+{state:016x}", env!("CARGO_PKG_VERSION"));
    Ok(())
}
