//! `encyclo serve`: audits the project after every change, and hands each audit to an edition that serves it.

mod edition;
mod http;
mod watch;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::thread;

use tiny_http::Server;

use super::{Context, Failure, Outcome};
use crate::audit::{self, Audited, Memory};
use crate::project;
use crate::workspace::{Options, Source};
use edition::Publisher;
use watch::{Watched, tips};

/// Serve the site, and rebuild it on every change
#[derive(clap::Args)]
#[command(after_help = "Examples:
  encyclo serve             at http://127.0.0.1:8000/, for this machine alone
  encyclo serve --port 0    on any free port; the address is printed")]
pub struct Args {
    /// The port to listen on
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
}

pub fn run(context: &Context, Args { port }: Args) -> Outcome {
    let place = context.project()?;
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Failure::System(format!("cannot listen on port {port}: {error}; choose another with `--port`"))
    })?;
    let (watched, events) =
        Watched::new(&place.dir).map_err(|error| Failure::System(format!("cannot watch for changes: {error}")))?;
    let watched = Arc::new(watched);
    context.print(format!("http://{}/", server.server_addr()))?;
    context.note("Serving until you press Ctrl-C.");

    let publisher = Arc::new(Publisher::new(context.clone(), place.dir.join("site")));
    let (mut server, mut memory) = (Some(server), Memory::default());
    loop {
        let mut source = Source::open(&place, &Options::default())?;
        source.files = watched.clone();
        let project = project::read(&*watched);
        let repos = project.settings.repos.clone();
        let seen = tips(&place, &repos);
        let Audited { audit, workspace } = audit::examine(source, project, Some(&mut memory));
        publisher.publish(audit);
        // Until now there was nothing to answer with, so requests have queued.
        if let Some(server) = server.take() {
            let publisher = publisher.clone();
            thread::spawn(move || server.incoming_requests().for_each(|request| publisher.receive(request)));
        }
        drop(workspace);
        if let Some(trouble) = watched.take_error() {
            context.note(format!("Some edits may go unnoticed: {trouble}"));
        }
        watched.wait(&events, || tips(&place, &repos) != seen);
        publisher.stop_writing();
    }
}
