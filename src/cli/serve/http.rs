//! Requests and responses: who may ask, for which paths, and what a page gets added to it.

use std::io::Cursor;

use tiny_http::{Header, Method, Request, Response};

const NOTICE: &str = include_str!("notice.html");
const RELOAD: &str = include_str!("reload.js");

type Reply = Response<Cursor<Vec<u8>>>;

/// A request for a file of the site.
pub struct FileRequest {
    request: Request,
    /// Inside the site. No segment is empty or starts with a dot.
    pub path: String,
}

impl FileRequest {
    /// Answers at once any request that is not for a file of the site. `edition` names the newest,
    /// and `notices` is what its pages show to their author alone.
    pub fn admit(request: Request, edition: &str, notices: &str) -> Option<Self> {
        let host = request.headers().iter().find(|header| header.field.equiv("Host"));
        let address = request.url().split(['?', '#']).next().unwrap_or_default();
        let answer = if !host.is_some_and(|host| is_loopback(host.value.as_str())) {
            reply(403, "txt", "This server answers only to localhost.\n")
        } else if !matches!(request.method(), Method::Get | Method::Head) {
            reply(405, "txt", "This server only reads.\n")
        } else if address == "/.encyclo/edition" {
            reply(200, "txt", edition)
        } else if address == "/.encyclo/notices" {
            reply(200, "txt", notices)
        } else if address == "/.encyclo/reload.js" {
            reply(200, "js", RELOAD)
        } else if let Some(path) = site_path(address) {
            return Some(Self { request, path });
        } else {
            reply(404, "txt", "This address is not inside the site.\n")
        };
        send(request, answer);
        None
    }

    pub fn is_page(&self) -> bool {
        self.path.ends_with(".html")
    }

    /// Sends the file, or says that there is none.
    pub fn answer(self, file: Option<Vec<u8>>, edition: &str) {
        match file {
            Some(page) if self.is_page() => send(self.request, reply(200, "html", with_reload(page, edition))),
            Some(bytes) => send(self.request, reply(200, self.path.rsplit('.').next().unwrap_or_default(), bytes)),
            None => {
                let text = format!("The site has no {}.", self.path);
                self.notice(404, "Not found", &text, edition);
            }
        }
    }

    /// Sends a page that shows `text` as it is.
    pub fn notice(self, status: u16, title: &str, text: &str, edition: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        let page = NOTICE.replace("{title}", title).replace("{text}", &text);
        send(self.request, reply(status, "html", with_reload(page.into(), edition)));
    }
}

/// Any other name is a web page's own, pointed at this machine in order to read the site.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// The file that an address asks for. Every file of a site has a plain ASCII name, so any other is refused.
fn site_path(address: &str) -> Option<String> {
    let mut path = crate::prose::percent_decoded(address.strip_prefix('/')?);
    if path.is_empty() || path.ends_with('/') {
        path.push_str("index.html");
    }
    let plain = |segment: &str| {
        segment.starts_with(|c| c != '.') && segment.chars().all(|c| c.is_ascii_graphic() && !matches!(c, '\\' | ':'))
    };
    path.split('/').all(plain).then_some(path)
}

fn with_reload(mut page: Vec<u8>, edition: &str) -> Vec<u8> {
    let end = memchr::memmem::rfind(&page, b"</body>").unwrap_or(page.len());
    page.splice(end..end, format!("<script src=\"/.encyclo/reload.js\" data-edition=\"{edition}\"></script>").bytes());
    page
}

fn reply(status: u16, extension: &str, body: impl Into<Vec<u8>>) -> Reply {
    let media_type = match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "xml" => "application/xml",
        "svg" => "image/svg+xml",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    };
    let headers = [
        ("Content-Type", media_type),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        // Search shards are scripts, which any web page could otherwise load.
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers.fold(response, Response::with_header)
}

fn send(request: Request, reply: Reply) {
    // A browser that has moved on is nobody's fault.
    let _ = request.respond(reply);
}
