//! Finding an installed Chromium, Chrome or Edge. A project has no say in which program that is.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::{Context, Failure};
use crate::paths::real_path;

const NAMES: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
];

const BY_HAND: &str = "To print by hand, run `encyclo export html`, open that file in a browser and print it to PDF";

/// The browser that `--browser` names, or else the first that is installed.
pub fn find(context: &Context, named: Option<&Path>) -> Result<PathBuf, Failure> {
    let path = env::var_os("PATH");
    if let Some(named) = named {
        return which::which_in(named, path, &context.dir).map_err(|_| {
            let name = named.display();
            Failure::System(format!(
                "`{name}` is not a program. Give `--browser` the path of Chromium, Chrome or Edge. {BY_HAND}"
            ))
        });
    }
    let project = real_path(&context.project()?.dir);
    let folders = path.iter().flat_map(env::split_paths).filter(|folder| folder.is_absolute());
    let folders = env::join_paths(folders).ok();
    let on_path = NAMES.iter().flat_map(|name| which::which_in_global(name, folders.as_ref()).into_iter().flatten());
    let is_the_projects =
        |program: &Path| program.ancestors().take(2).any(|place| real_path(place).starts_with(&project));
    let mut installed = on_path.chain(usual_places().into_iter().filter(|program| program.is_file()));
    installed.find(|program| !is_the_projects(program)).ok_or_else(|| {
        Failure::System(format!(
            "a PDF is printed by Chromium, Chrome or Edge, and none was found. Install one (on Debian, \
             `apt install chromium`), or give its path with `--browser`. {BY_HAND}"
        ))
    })
}

/// On macOS and Windows a browser is not on the `PATH`.
fn usual_places() -> Vec<PathBuf> {
    let variable = |name: &str| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let (folders, programs) = if cfg!(target_os = "macos") {
        (
            vec![Some("/".into()), variable("HOME")],
            ["Chromium", "Google Chrome", "Microsoft Edge"]
                .map(|app| format!("Applications/{app}.app/Contents/MacOS/{app}")),
        )
    } else if cfg!(windows) {
        (
            ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].map(variable).to_vec(),
            [("Chromium", "chrome"), (r"Google\Chrome", "chrome"), (r"Microsoft\Edge", "msedge")]
                .map(|(folder, name)| format!(r"{folder}\Application\{name}.exe")),
        )
    } else {
        return Vec::new();
    };
    programs.iter().flat_map(|program| folders.iter().flatten().map(move |folder| folder.join(program))).collect()
}
