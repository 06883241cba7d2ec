//! `serve`, on a port of its own choosing.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::harness::*;

/// Long enough for the slowest machine; a test that passes never waits for it.
const PATIENCE: Duration = Duration::from_secs(60);

struct Server {
    process: Child,
    /// `127.0.0.1:PORT`.
    address: String,
}

impl Server {
    fn start(dir: &Dir) -> Self {
        let mut command = dir.encyclo();
        let mut process =
            command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { process, address: line.trim().trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    fn ask(&self, method: &str, path: &str, host: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask("GET", path, &self.address)
    }

    #[track_caller]
    fn comes_to_show(&self, path: &str, words: &str) -> String {
        let started = Instant::now();
        loop {
            let (_, page) = self.get(path);
            if page.contains(words) {
                return page;
            }
            assert!(started.elapsed() < PATIENCE, "{path} never showed {words:?}:\n{page}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn edits_and_commits_reach_the_page() {
    let text = |words: &str| entry("a", &format!("definition = '{words} `= r.model`'\ndata = {{ r = '{RESULT}' }}"));
    let dir = Dir::project(&text("Before"));
    dir.write(RESULT, GOOD).commit();
    let server = Server::start(&dir);
    let edition = server.get("/.encyclo/edition").1;
    assert!(server.comes_to_show("/entry/a.html", "0.81").contains(&format!("data-edition=\"{edition}\"")));
    dir.write("entries.toml", text("Afterwards"));
    server.comes_to_show("/entry/a.html", "Afterwards");
    assert_ne!(server.get("/.encyclo/edition").1, edition);
    dir.write(RESULT, BAD).commit();
    server.comes_to_show("/entry/a.html", "0.62");
    assert_eq!(server.get("/").0, 200);
    dir.run(&["build", "--out", "../built"]);
    assert!(dir.files("site") == dir.files("../built"), "what is served is what a build writes");
}

#[test]
fn a_changed_macro_reaches_text_that_has_not_changed() {
    let project = |letter| format!("[site]\nmacros = {{ v = '{letter}' }}\n{}", entry("a", r"definition = '$\v$'"));
    let dir = Dir::project("");
    let server = Server::start(dir.write("entries.toml", project('x')));
    server.comes_to_show("/entry/a.html", "<mi>x</mi>");
    dir.write("entries.toml", project('y'));
    server.comes_to_show("/entry/a.html", "<mi>y</mi>");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_still_being_written_is_not_read() {
    let dir = Dir::project(&entry("a", ""));
    let server = Server::start(&dir);
    server.comes_to_show("/", "About a");
    let mut file = std::fs::File::create(dir.path.join("entries.toml")).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    file.write_all((entry("a", "") + &entry("b", "")).as_bytes()).unwrap();
    assert_eq!(server.get("/entry/a.html").0, 200);
    drop(file);
    server.comes_to_show("/", "About b");
}

#[test]
fn folders_that_come_and_go_are_noticed() {
    let dir = Dir::project("");
    dir.write("entries.toml", "include = ['topics/**/*.toml']");
    let server = Server::start(&dir);
    assert_eq!(server.get("/entry/b.html").0, 404);
    dir.write("topics/deep/b.toml", entry("b", ""));
    server.comes_to_show("/entry/b.html", "About b");
    dir.remove("topics").write("topics/deep/c.toml", entry("c", ""));
    server.comes_to_show("/entry/c.html", "About c");
    dir.write("topics/deep/c.toml", entry("c", "example = 'Edited'"));
    server.comes_to_show("/entry/c.html", "Edited");
    assert_eq!(server.get("/entry/b.html").0, 404);
    dir.write("ledger/s.toml", plan(GAIN));
    server.comes_to_show("/study/s.html", "The model gains");
    dir.write("templates/entry.html", "Mine: {{ entry.title }}");
    server.comes_to_show("/entry/c.html", "Mine: About c");
}

#[test]
fn errors_show_in_the_browser_until_they_are_mended() {
    let dir = Dir::project(&entry("a", "defintion = '<b>'"));
    let server = Server::start(&dir);
    let page = server.comes_to_show("/", "did you mean `definition`?");
    assert!(page.contains("&lt;b>") && page.contains("reload.js"));
    dir.write("entries.toml", entry("a", ""));
    server.comes_to_show("/", "About a");
}

#[test]
fn reading_the_site_does_not_rebuild_it() {
    let dir = Dir::project("");
    dir.write("entries.toml", "include = ['*.toml']").write("more.toml", entry("a", ""));
    let server = Server::start(&dir);
    server.comes_to_show("/", "About a");
    let edition = server.get("/.encyclo/edition");
    dir.write("notes.txt", "not part of the project").read("entries.toml");
    std::thread::sleep(Duration::from_millis(700));
    assert_eq!(server.get("/.encyclo/edition"), edition);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_site_is_served() {
    let dir = Dir::project(&entry("a", ""));
    dir.write("site/.secret", "private").run(&["build"]);
    std::os::unix::fs::symlink("../entries.toml", dir.path.join("site/link.txt")).unwrap();
    let server = Server::start(&dir);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(server.get("/entry/%61.html?query").0, 200);
    for path in
        ["/../entries.toml", "/%2e%2e/entries.toml", "/entry/..%2f..%2fentries.toml", "/.secret", "/link.txt", "/%"]
    {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert_eq!(server.ask("GET", "/", "elsewhere.example").0, 403);
    assert_eq!(server.ask("POST", "/", "localhost").0, 405);
    let port = server.address.rsplit(':').next().unwrap();
    dir.ends(2, &["serve", "--port", port]).says("--port");
}

#[test]
fn a_site_folder_that_is_removed_is_written_again() {
    let dir = Dir::project(&entry("a", ""));
    let server = Server::start(&dir);
    server.comes_to_show("/", "About a");
    dir.remove("site");
    assert_eq!(server.get("/ledger.html").0, 200);
    assert!(dir.has("site/index.html"));
}
