//! Gathers the templates to embed, and names this release by its sources, so that `verify` can tell whether it would
//! write the same pages. On Windows it also sizes the stack.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Hidden files, and the backups and locks that editors and merges leave beside a source.
fn is_stray(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || ["~", ".bak", ".orig", ".rej", ".swp", ".tmp"].iter().any(|end| name.ends_with(end))
}

/// Adds every source file at or below `path`, in the order of their names.
fn list(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut paths = fs::read_dir(path)?.map(|item| Ok(item?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().filter(|path| !is_stray(path)).try_for_each(|path| list(path, files))
}

/// FNV-1a, which no version of Rust can change. Line ends do not count.
fn hash(files: &[PathBuf]) -> io::Result<u64> {
    let mut state: u64 = 0xcbf2_9ce4_8422_2325;
    for path in files {
        for byte in fs::read(path)?.into_iter().filter(|byte| *byte != b'\r') {
            state = (state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
    Ok(state)
}

/// `include_dir!` takes a folder whole and fails on a dangling link, such as Emacs's lock, so it is given a clean copy.
fn copy_templates(files: &[PathBuf], out: &Path) -> io::Result<()> {
    if out.join("templates").exists() {
        fs::remove_dir_all(out.join("templates"))?;
    }
    for path in files.iter().filter(|path| path.starts_with("templates")) {
        let copy = out.join(path);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(copy, fs::read(path)?)?;
    }
    Ok(())
}

/// Limits on nesting are set for the 8 MiB that Linux and macOS give the main thread. Windows gives 1 MiB.
fn widen_the_stack_on_windows() {
    const BYTES: usize = 8 << 20;
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    match (&*target("OS"), &*target("ENV")) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}"),
        _ => {}
    }
}

fn main() -> io::Result<()> {
    widen_the_stack_on_windows();
    let mut files = Vec::new();
    for folder in ["src", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
        list(Path::new(folder), &mut files)?;
    }
    copy_templates(&files, Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")))?;
    println!("cargo::rustc-env=ENCYCLO_RELEASE={}+{:016x}", env!("CARGO_PKG_VERSION"), hash(&files)?);
    Ok(())
}
