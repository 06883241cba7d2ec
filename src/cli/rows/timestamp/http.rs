//! One exchange with an authority.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::TlsConfig;

use crate::cli::Failure;
use crate::credentials;
use crate::trust::timestamp::{MOST_BYTES, Request};

const PATIENCE: Duration = Duration::from_secs(20);
const TRY_AGAIN: &str = "nothing was stored; check the address, or try again later";

pub struct Authority {
    uri: Uri,
    /// The address without its password.
    pub shown: String,
    agent: ureq::Agent,
}

impl Authority {
    /// Proxies are taken from the environment.
    pub fn at(address: &str) -> Result<Self, Failure> {
        let address = address.trim();
        let user = address.split_once("://").and_then(|(_, rest)| Some(&rest[..credentials::user_length(rest)?]));
        // Such a password would be read as a host, and sent there.
        let is_ambiguous = user.is_some_and(|user| user.contains(['/', '?', '#']));
        let on_the_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && !is_ambiguous;
        let uri = address.parse().ok().filter(on_the_web).ok_or_else(|| {
            let hint = "write one such as `https://tsa.example.org/`";
            Failure::refused("the authority's address is not an http or https URL", hint)
        })?;
        #[allow(
            deprecated,
            reason = "it lacks post-quantum key exchange; only a hash is sent, and the reply is signed"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let settings = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .timeout_global(Some(PATIENCE))
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent("encyclo");
        Ok(Self { uri, shown: credentials::hide(address).into_owned(), agent: settings.build().into() })
    }

    /// The body of the reply. One that is over the limit is cut just past it.
    pub fn ask(&self, request: &Request) -> Result<Vec<u8>, Failure> {
        let post = self.agent.post(&self.uri).content_type("application/timestamp-query");
        let mut response = post.send(request.to_bytes()).map_err(|error| self.no_answer(error))?;
        let (status, shown) = (response.status(), &self.shown);
        if status.is_redirection() {
            let target = response.headers().get("location").and_then(|target| target.to_str().ok());
            let target = credentials::hide(target.unwrap_or("another address"));
            let hint = "nothing was stored; a redirect is not followed, so name that address if you trust it";
            return Err(Failure::refused(format!("{shown} redirects to {target:.200}"), hint));
        }
        if !status.is_success() {
            return Err(Failure::refused(format!("{shown} answered with HTTP {status}"), TRY_AGAIN));
        }
        let (mut body, mut reader) = (Vec::new(), response.body_mut().as_reader().take(MOST_BYTES as u64 + 1));
        reader.read_to_end(&mut body).map_err(|error| self.no_answer(error.into()))?;
        if body.trim_ascii_start().starts_with(b"<") {
            return Err(Failure::refused(format!("{shown} answered with a web page, and not a timestamp"), TRY_AGAIN));
        }
        Ok(body)
    }

    fn no_answer(&self, error: ureq::Error) -> Failure {
        let why = match error {
            ureq::Error::Timeout(_) => format!("it timed out after {} seconds", PATIENCE.as_secs()),
            other => credentials::hide(&other.to_string()).into_owned(),
        };
        let is_proxied = self.agent.config().proxy().is_some_and(|proxy| !proxy.is_no_proxy(&self.uri));
        let route = if is_proxied { " through the environment's proxy" } else { "" };
        Failure::System(format!("no reply came from {}{route}, so nothing was stored: {why}", self.shown))
    }
}
