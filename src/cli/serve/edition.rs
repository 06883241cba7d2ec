//! One audit as a site: written to the output folder, and served while that goes on.
//!
//! An entry's page and the assets are made when they are asked for, so a saved entry shows at once.
//! A request for any other file waits until the folder is written.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Instant, SystemTime};

use tiny_http::Request;

use super::http::FileRequest;
use crate::audit::model::Audit;
use crate::cli::{Context, terminal};
use crate::finding::{Code, Finding, Severity};
use crate::project::{Files, Folder};
use crate::site::{Output, OutputError, Sink, Site};
use crate::text::counted;

/// Passes each request to the newest edition.
pub struct Publisher {
    context: Context,
    out: PathBuf,
    newest: Mutex<Option<(Arc<Edition>, Sender<FileRequest>)>>,
}

struct Edition {
    /// Differs from that of every other edition, also after a restart.
    name: String,
    /// A line for each pin that is behind. That depends on the clone, so no file of the site says it.
    notices: String,
    /// The project has changed since, so writing it is wasted work.
    outdated: AtomicBool,
}

impl Publisher {
    pub fn new(context: Context, out: PathBuf) -> Self {
        Self { context, out, newest: Mutex::default() }
    }

    fn newest(&self) -> MutexGuard<'_, Option<(Arc<Edition>, Sender<FileRequest>)>> {
        self.newest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts an edition, which lasts until the next one starts.
    pub fn publish(self: &Arc<Self>, audit: Audit) {
        let name = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        let behind = audit.findings.iter().filter(|finding| finding.code == Code::PinBehind);
        let notice = |finding: &Finding| format!("The pin is behind: {}; {}.", finding.message, finding.hint);
        let notices = behind.map(notice).collect::<Vec<_>>().join("\n");
        let edition = Arc::new(Edition { name, notices, outdated: AtomicBool::new(false) });
        let (sender, visits) = channel();
        *self.newest() = Some((edition.clone(), sender));
        let publisher = self.clone();
        thread::spawn(move || publisher.serve(&audit, &edition, visits));
    }

    pub fn stop_writing(&self) {
        if let Some((edition, _)) = &*self.newest() {
            edition.outdated.store(true, Ordering::Relaxed);
        }
    }

    pub fn receive(&self, request: Request) {
        let newest = self.newest().as_ref().map(|(edition, _)| edition.clone());
        let (name, notices) = newest.as_ref().map_or(("", ""), |own| (own.name.as_str(), own.notices.as_str()));
        if let Some(visit) = FileRequest::admit(request, name, notices) {
            self.pass_on(visit);
        }
    }

    fn pass_on(&self, visit: FileRequest) {
        if let Some((_, visits)) = &*self.newest() {
            // A request that nobody takes is answered with status 500 as it is dropped.
            let _ = visits.send(visit);
        }
    }

    fn serve(&self, audit: &Audit, edition: &Edition, visits: Receiver<FileRequest>) {
        let errors: Vec<Finding> = audit.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
        let site = match if errors.is_empty() { Site::new(audit) } else { Err(errors) } {
            Ok(site) => site,
            Err(errors) => {
                terminal::findings(&errors);
                let (title, text) = (counted(errors.len(), "error", "errors"), terminal::plain(&errors));
                return visits.into_iter().for_each(|visit| visit.notice(500, &title, &text, &edition.name));
            }
        };
        thread::scope(|scope| {
            let (later, waiting) = channel();
            scope.spawn(|| self.write_then_serve(audit, &site, edition, waiting));
            for visit in visits {
                match made_on_demand(audit, &site, &visit.path) {
                    Some(file) => visit.answer(Some(file), &edition.name),
                    None => drop(later.send(visit)),
                }
            }
        });
    }

    fn write_then_serve(&self, audit: &Audit, site: &Site, edition: &Edition, visits: Receiver<FileRequest>) {
        let started = Instant::now();
        let failure = match self.write(site, edition) {
            Ok(paths) => {
                terminal::findings(audit.findings.iter().filter(|finding| finding.severity == Severity::Warning));
                self.context.note(format!("Wrote the site in {:.2} s.", started.elapsed().as_secs_f64()));
                return visits.into_iter().for_each(|visit| self.answer_from_folder(site, edition, &paths, visit));
            }
            Err(_) if edition.outdated.load(Ordering::Relaxed) => {
                // The list is complete only once a newer edition has taken this one's place.
                return Vec::from_iter(visits).into_iter().for_each(|visit| self.pass_on(visit));
            }
            Err(error) => explain(error),
        };
        terminal::error(&failure, "");
        visits.into_iter().for_each(|visit| visit.notice(500, UNWRITTEN, &failure, &edition.name));
    }

    /// If one of the site's `paths` has been removed, as by `git clean`, the folder is written again.
    fn answer_from_folder(&self, site: &Site, edition: &Edition, paths: &BTreeSet<String>, visit: FileRequest) {
        let read = || Folder::new(&self.out).read(&visit.path).ok().flatten();
        let mut file = read();
        if file.is_none() && paths.contains(&visit.path) {
            if let Err(error) = self.write(site, edition) {
                return visit.notice(500, UNWRITTEN, &explain(error), &edition.name);
            }
            file = read();
        }
        visit.answer(file, &edition.name);
    }

    /// Gives the paths of the site's files.
    fn write(&self, site: &Site, edition: &Edition) -> Result<BTreeSet<String>, OutputError> {
        let paths = Mutex::new(BTreeSet::new());
        let output = Output::open(&self.out)?;
        let is_wanted = || !edition.outdated.load(Ordering::Relaxed);
        site.render(&|path, bytes| {
            paths.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            if is_wanted() { output.write(path, bytes) } else { Err(ErrorKind::Interrupted.into()) }
        })?;
        output.finish()?;
        Ok(paths.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

const UNWRITTEN: &str = "The site cannot be written";

fn explain(error: OutputError) -> String {
    match error {
        OutputError::Refused(why) => why,
        OutputError::Io(error) => format!("cannot write the site: {error}"),
    }
}

/// The file at `path`, if it is one that can be made by itself.
fn made_on_demand(audit: &Audit, site: &Site, path: &str) -> Option<Vec<u8>> {
    let file = Mutex::new(None);
    let keep: Sink = &|made, bytes| -> io::Result<()> {
        if made == path {
            *file.lock().unwrap_or_else(PoisonError::into_inner) = Some(bytes.to_vec());
        }
        Ok(())
    };
    if path.starts_with("assets/") {
        site.render_assets(keep).ok()?;
    } else {
        let id = path.strip_prefix("entry/")?.strip_suffix(".html")?;
        site.render_entry(audit.entries.iter().position(|entry| entry.id == id)?, keep).ok()?;
    }
    file.into_inner().ok()?
}
