//! `encyclo export`: its arguments, and a file for each format.

mod html;
mod out_file;
mod pdf;
mod ro_crate;
mod values;

use std::path::PathBuf;

use super::checks::Checks;
use super::{Context, Failure, Outcome};
use crate::audit::Audited;

const EXAMPLES: &str = "\
Examples:
  encyclo export html --out encyclopedia.html
  encyclo export pdf --study replication --out supplement.pdf
  encyclo export values --out numbers.tex
  encyclo export crate --out deposit.zip";

/// Write one file for a paper, its supplement or an archive
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    format: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// With `values`: write nothing, and fail if the file is out of date
    #[arg(long)]
    check: bool,
    /// Read the project as it was at this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// With html and pdf: only this study, as a supplement that stands alone
    #[arg(long, value_name = "ID")]
    study: Option<String>,
    /// With pdf: the Chromium, Chrome or Edge that prints it [default: one that is installed]
    #[arg(long, value_name = "PATH")]
    browser: Option<PathBuf>,
    /// Withhold names, commit ids and links to the repositories, for anonymous review
    #[arg(long)]
    anonymous: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Named values and verdicts, as .tex, .json or .yml
    Values,
    /// Every page in one file
    Html,
    /// The same, printed by a browser
    Pdf,
    /// A zip file for an archive: the site, its proof and RO-Crate metadata
    Crate,
}

impl Args {
    /// The audit that every format is made from. With `keep`, what it reads can be packed afterwards.
    fn audit(&self, context: &Context, keep: bool) -> Result<Audited, Failure> {
        Checks::at(self.at.clone()).anonymous(self.anonymous).audit_without_errors(context, keep)
    }
}

pub fn run(context: &Context, args: Args) -> Outcome {
    if args.study.is_some() && !matches!(args.format, Format::Html | Format::Pdf) {
        return Err(Failure::System("`--study` goes only with `export html` and `export pdf`".into()));
    }
    if args.browser.is_some() && args.format != Format::Pdf {
        return Err(Failure::System("`--browser` goes only with `export pdf`".into()));
    }
    if args.check && args.format != Format::Values {
        return Err(Failure::System("`--check` goes only with `export values`".into()));
    }
    if args.anonymous && args.format == Format::Crate {
        return Err(Failure::System(
            "`--anonymous` cannot go with `export crate`, whose proof names the authors".into(),
        ));
    }
    refuse_another_ending(&args)?;
    match args.format {
        Format::Values => values::run(context, &args),
        Format::Html => html::run(context, &args),
        Format::Pdf => pdf::run(context, &args),
        Format::Crate => ro_crate::run(context, &args),
    }
}

/// A page that is named like a PDF would be sent to a journal, and open nowhere.
fn refuse_another_ending(args: &Args) -> Result<(), Failure> {
    let endings = [(Format::Html, "html"), (Format::Pdf, "pdf"), (Format::Crate, "zip")];
    let Some((_, own)) = endings.iter().find(|(format, _)| *format == args.format) else { return Ok(()) };
    let typed = args.out.extension().unwrap_or_default();
    if endings.iter().any(|(_, other)| other != own && typed.eq_ignore_ascii_case(other)) {
        let message = format!("`{}` has the ending of another format", args.out.display());
        return Err(Failure::refused(message, format!("end its name with .{own}")));
    }
    Ok(())
}
