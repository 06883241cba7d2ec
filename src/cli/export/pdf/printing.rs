//! One run of the browser, in a temporary folder, with scripts and the network off.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::cli::Failure;

const SWITCHES: [&str; 17] = [
    "--headless",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
    // This rule covers numeric addresses too.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    "--no-first-run",
    "--disable-gpu",
    // A container's shared memory is too small for a long document.
    "--disable-dev-shm-usage",
    // Without these two, a new profile asks for the user's keychain.
    "--use-mock-keychain",
    "--password-store=basic",
    // Letters keep their true widths, whatever the screen's settings are.
    "--font-render-hinting=none",
    "--lang=en-US",
];

/// Blocks every page's scripts. The switch that does so would stop the browser's own printing as well.
const PREFERENCES: &str = r#"{"profile": {"default_content_setting_values": {"javascript": 2}}}"#;

/// The PDF that the browser makes of a page.
pub fn print(browser: &Path, html: &str) -> Result<Vec<u8>, Failure> {
    let megabytes = html.len() as u64 / 1_000_000;
    print_within(browser, html, Duration::from_secs(60 + 60 * megabytes))
        .map_err(|why| Failure::System(format!("{} made no PDF: {why}", browser.display())))
}

fn print_within(browser: &Path, html: &str, limit: Duration) -> io::Result<Vec<u8>> {
    let folder = tempfile::Builder::new().prefix("encyclo-").tempdir()?;
    let top = std::path::absolute(folder.path())?;
    let [page, pdf, profile, log] = ["page.html", "page.pdf", "profile", "log"].map(|name| top.join(name));
    fs::write(&page, html)?;
    fs::create_dir_all(profile.join("Default"))?;
    fs::write(profile.join("Default/Preferences"), PREFERENCES)?;
    let switch = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let mut command = Command::new(browser);
    command.args(SWITCHES).args(is_owned_by_root(&top).then_some("--no-sandbox"));
    command.arg(switch("--user-data-dir=", &profile)).arg(switch("--print-to-pdf=", &pdf)).arg(&page);
    command.current_dir(&top).stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
    let status = wait(command.spawn()?, limit)?;
    let printed =
        fs::read(&pdf).ok().filter(|pdf| pdf.starts_with(b"%PDF-") && pdf.trim_ascii_end().ends_with(b"%%EOF"));
    printed.filter(|_| status.success()).ok_or_else(|| {
        let log = fs::read(&log).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let said = log.lines().rfind(|line| !line.trim().is_empty()).map(|line| format!(", and last said: {line}"));
        io::Error::other(format!(
            "it ended with {status}{}\nIt must be Chromium, Chrome or Edge, free of `ulimit -v`, and able to use {}; \
             for one from Snap, set TMPDIR to a folder in your home. `--browser` names another",
            said.unwrap_or_default(),
            std::env::temp_dir().display(),
        ))
    })
}

fn wait(mut browser: Child, limit: Duration) -> io::Result<ExitStatus> {
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(status) = browser.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(25));
    }
    browser.kill()?;
    browser.wait()?;
    Err(io::Error::other(format!("it was stopped at the limit of {} seconds", limit.as_secs())))
}

/// Whether a folder that this process made is root's. The browser refuses to start its sandbox as root.
#[cfg(unix)]
fn is_owned_by_root(folder: &Path) -> bool {
    fs::metadata(folder).is_ok_and(|own| std::os::unix::fs::MetadataExt::uid(&own) == 0)
}

#[cfg(not(unix))]
fn is_owned_by_root(_: &Path) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_browser_that_never_ends_is_stopped() {
        let endless = Command::new("sleep").arg("1000").spawn().unwrap();
        assert!(wait(endless, Duration::ZERO).unwrap_err().to_string().contains("limit"));
    }
}
