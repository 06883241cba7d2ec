//! `encyclo eval`: one expression on ordinary files, with no project or repository.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use super::{Context, Failure, Outcome, Status};
use crate::data::{Dataset, FileFormat, Reader, Value};
use crate::expr::{ExprFault, Expression};
use crate::finding::{SourceFile, Span};
use crate::git::{Citation, OWN, Pattern};
use crate::paths::git_spelling;
use crate::text;

const EXAMPLES: &str = "\
Examples:
  encyclo eval '0.612 - 0.512 >= 0.10'
  encyclo eval 'auroc([r.label for r in m], [r.score for r in m])' m=scores.csv
  encyclo eval 'mean(r.accuracy for r in runs)' 'runs=results/seed-*.json'
  encyclo eval 'numbers(lines(log)[-1])' log=train.log --format text

Exit status: 0 the value is printed, as JSON; 3 it is unknown, and the reason goes to standard error.";

/// Try an expression on ordinary files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// As in a plan's `test`
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// A file of data under a name; a quoted glob gives a list of files
    #[arg(value_name = "NAME=FILE", value_parser = input)]
    inputs: Vec<(String, String)>,
    /// Read all files, or those under one name, in this format whatever their ending:
    /// json, jsonl, csv, tsv, yaml, toml, parquet, xlsx or text
    #[arg(long = "format", value_name = "[NAME=]FORMAT", value_parser = format)]
    formats: Vec<(Option<String>, FileFormat)>,
}

fn format(typed: &str) -> Result<(Option<String>, FileFormat), String> {
    let (name, word) = typed.split_once('=').map_or((None, typed), |(name, word)| (Some(name.to_owned()), word));
    let words: Vec<&str> = FileFormat::ALL.iter().map(|format| format.word()).collect();
    Ok((name, FileFormat::named(word).ok_or_else(|| format!("the formats are {}", words.join(", ")))?))
}

fn input(typed: &str) -> Result<(String, String), &'static str> {
    match typed.split_once('=') {
        Some((name, path)) if !name.is_empty() && !path.is_empty() => Ok((name.to_owned(), path.to_owned())),
        _ => Err("give the file a name for the expression to use, as in `m=results.json`"),
    }
}

pub fn run(context: &Context, Args { expression, inputs, formats }: Args) -> Outcome {
    let names: Vec<&str> = inputs.iter().map(|(name, _)| name.as_str()).collect();
    let expression = parse(&expression, &names)?;
    if let Some(name) = formats.iter().filter_map(|(name, _)| name.as_deref()).find(|name| !names.contains(name)) {
        return Err(Failure::System(format!("`--format` names `{name}`, and no file has that name")));
    }
    let format_of =
        |name: Option<&String>| formats.iter().rfind(|(given, _)| given.as_ref() == name).map(|(_, format)| *format);
    let mut values = BTreeMap::new();
    for (name, path) in inputs {
        if values.contains_key(&name) {
            return Err(Failure::System(format!("`{name}` names two files; a quoted glob reads several as a list")));
        }
        let reader = Reader::of(format_of(Some(&name)).or(format_of(None)));
        values.insert(name, load(context, &path, reader)?);
    }
    let evaluated = expression.evaluate(&values);
    if let Some(limit) = evaluated.limit {
        return Err(Failure::refused(
            limit,
            "compute less in one expression; before summing many ratios, `round` each",
        ));
    }
    let mut json = String::new();
    match evaluated.value.write_json(&mut json, Dataset::MAX_BYTES) {
        Ok(()) => context.print(json).map(|()| Status::Done),
        Err(limit) if json.len() > Dataset::MAX_BYTES => Err(Failure::refused(limit, "ask for a part of it")),
        Err(reason) => {
            context.note(format!("unknown: {reason}"));
            Ok(Status::Unpassed)
        }
    }
}

fn parse(source: &str, names: &[&str]) -> Result<Expression, Failure> {
    let faults = match Expression::parse(source).map(|parsed| (parsed.check_names(names), parsed)) {
        Ok((faults, parsed)) if faults.is_empty() => return Ok(parsed),
        Ok((faults, _)) => faults,
        Err(fault) => vec![fault],
    };
    let file = SourceFile::new("expression", source);
    let place = |ExprFault { range, fault }| fault.at(&Span { file: file.clone(), range });
    Err(Failure::Findings(faults.into_iter().map(place).collect()))
}

/// One file or, as for a plan's input, the list of those that a glob matches.
fn load(context: &Context, typed: &str, reader: Reader) -> Result<Value, Failure> {
    if !Citation::of(OWN, typed).is_glob() || context.path(Path::new(typed)).exists() {
        return read(context, typed, reader);
    }
    let typed = &typed.replace(std::path::MAIN_SEPARATOR, "/");
    let plain = Pattern::of(&Citation::of(OWN, typed))?.prefix().rfind('/').map_or(0, |slash| slash + 1);
    let (folder, glob) = typed.split_at(plain);
    let (top, pattern) = (context.path(Path::new(folder)), Pattern::of(&Citation::of(OWN, glob))?);
    let inside = |path: &Path| git_spelling(path.strip_prefix(&top).unwrap_or(path));
    let walk = WalkDir::new(&top).min_depth(1).into_iter();
    let mut paths = Vec::new();
    for found in walk.filter_entry(|it| !it.file_type().is_dir() || pattern.may_enter(&(inside(it.path()) + "/"))) {
        let found = found.map_err(|error| Failure::refused(format!("cannot search for `{typed}`: {error}"), ""))?;
        if found.path_is_symlink() && found.path().is_dir() && pattern.may_enter(&(inside(found.path()) + "/")) {
            let message = format!("`{typed}` cannot look into the symbolic link `{folder}{}`", inside(found.path()));
            return Err(Failure::refused(message, "it could hold matches: remove the link, or narrow the glob"));
        }
        if found.path().is_file() && pattern.matches(&inside(found.path())) {
            paths.push(format!("{folder}{}", inside(found.path())));
        }
    }
    if paths.is_empty() {
        return Err(Failure::refused(format!("no file matches `{typed}`"), "`*` stays inside a folder; `**` does not"));
    }
    paths.sort_by(|a, b| text::natural_order(a, b));
    Ok(Value::list_of_files(paths.iter().map(|path| read(context, path, reader)).collect::<Result<_, _>>()?, &paths))
}

fn read(context: &Context, path: &str, reader: Reader) -> Result<Value, Failure> {
    let unreadable = |error| Failure::refused(format!("cannot read `{path}`: {error}"), "");
    let file = File::open(context.path(Path::new(path))).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    Dataset::check_size(path, size)?;
    // A pipe has no size, and may have no end.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(Dataset::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(Dataset::take(path, bytes.into(), 0, reader)?.value())
}
