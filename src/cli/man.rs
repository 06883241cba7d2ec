//! `encyclo man`: a man page for each command, from the same text as `--help`.

use std::io;
use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Cli, Context, Failure, Outcome, Status};
use crate::text::counted;

/// In a command's help, this starts its own statuses, as in "Exit status: 0 pass; 3 any other verdict."
const OWN_STATUSES: &str = "Exit status:";
/// What a status means for a command whose help does not say.
const USUAL_STATUSES: [(&str, &str); 3] = [
    ("0", "done"),
    ("1", "an error in the project, a denied finding, or a refusal"),
    ("2", "wrong usage, no project, or the system failed"),
];

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo man --out ~/.local/share/man/man1 && man encyclo-seal")]
pub struct Args {
    /// The folder for encyclo.1, encyclo-seal.1 and the rest; it is made if it is missing
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    let folder = context.destination(&args.out)?;
    std::fs::create_dir_all(&folder).map_err(Failure::io("create", &folder))?;
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let commands: Vec<&Command> = std::iter::once(&program).chain(program.get_subcommands()).collect();
    for command in &commands {
        let man = Man::new((*command).clone()).source(concat!("encyclo ", env!("CARGO_PKG_VERSION")));
        let path = folder.join(man.get_filename());
        let written = page(man, command).and_then(|page| crate::ledger::replace_file(&path, &page));
        written.map_err(Failure::io("write", &path))?;
    }
    context.note(format!("Wrote {} in {}", counted(commands.len(), "man page", "man pages"), args.out.display()));
    Ok(Status::Done)
}

/// A page has no date, so that one release always writes the same bytes.
fn page(man: Man, command: &Command) -> io::Result<Vec<u8>> {
    let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
    // An empty argument would not be written, and the later ones would move up.
    let man = man.title(title).date("\"\"").manual("encyclo manual");
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    synopsis(command).to_writer(&mut page)?;
    man.render_options_section(&mut page)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut page)?;
    }
    let after_help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (examples, statuses) = after_help.split_once(OWN_STATUSES).unwrap_or((&after_help, ""));
    let mut roff = Roff::new();
    add_examples(&mut roff, examples);
    add_statuses(&mut roff, statuses);
    if !command.has_subcommands() {
        roff.control("SH", ["SEE ALSO"]).text([bold("encyclo"), roman("(1)")]);
    }
    roff.to_writer(&mut page)?;
    Ok(page)
}

/// The usage line of `--help`. The generator's own synopsis leaves out the values that options take.
fn synopsis(command: &Command) -> Roff {
    let usage = command.clone().render_usage().to_string();
    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]).text([roman(usage.trim_start_matches("Usage: "))]);
    roff
}

/// `help` starts with a heading, which the section's own replaces. Its lines are kept as they are.
fn add_examples(roff: &mut Roff, help: &str) {
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in help.trim_end().lines().skip(1) {
        roff.text([roman(line.trim_start())]);
    }
    roff.control("fi", []);
}

/// `own` is the command's list, such as "0 pass; 3 any other verdict.", and may be empty.
fn add_statuses(roff: &mut Roff, own: &str) {
    let own = own.split(';').filter_map(|item| item.trim().trim_end_matches('.').split_once(' '));
    let statuses: std::collections::BTreeMap<&str, &str> = USUAL_STATUSES.into_iter().chain(own).collect();
    roff.control("SH", ["EXIT STATUS"]);
    for (status, meaning) in statuses {
        roff.control("TP", []).text([bold(status)]).text([roman(meaning)]);
    }
}
