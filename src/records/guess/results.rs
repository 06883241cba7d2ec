//! Which data files are a study's output, as opposed to settings, lock files and test fixtures.

use super::{has_any, is_tests_or_templates, is_third_party, stem_and_ending, words};
use crate::data::FileFormat;
use crate::text::folder_and_name;

const OUTPUT: &[&str] = &[
    "result",
    "results",
    "output",
    "outputs",
    "out",
    "runs",
    "metrics",
    "scores",
    "evidence",
    "eval",
    "evals",
    "summary",
    "verdict",
    "outcomes",
    "findings",
    "report",
    "reports",
    "responses",
    "data",
    "dataset",
];
const SETTINGS: &[&str] = &[
    "config",
    "configs",
    "configuration",
    "conf",
    "cfg",
    "settings",
    "params",
    "parameters",
    "hparams",
    "hyperparameters",
    "args",
    "lock",
    "package",
    "tsconfig",
    "jsconfig",
    "pyproject",
    "environment",
    "requirements",
    "schema",
    "schemas",
    "manifest",
    "codemeta",
    "metadata",
    "datapackage",
    "tokenizer",
    "vocab",
    "codebook",
    "dictionary",
    "template",
    "fixture",
    "fixtures",
    "prompts",
    "splits",
    "inputs",
    "external",
    "stimuli",
    "instruments",
    "materials",
    "locales",
    "i18n",
    "references",
    "bibliography",
];
/// A program's own folders, whose data files ship with it.
const SOURCE: &[&str] =
    &["src", "lib", "libs", "app", "static", "assets", "public", "dist", "build", "site", "web", "frontend"];

/// Whether a path says that it is what a run wrote. Other data may be what the run read.
pub fn is_output(path: &str) -> bool {
    has_any(&words(path), &OUTPUT[..OUTPUT.len() - 2])
}

pub fn is_result(path: &str) -> bool {
    let Some(format) = FileFormat::of_path(path) else { return false };
    let (folders, name) = (folder_and_name(path).0, words(stem_and_ending(path).0));
    let folders: Vec<&str> = folders.split('/').filter(|folder| !folder.is_empty()).collect();
    let holds_output = |folder: &&str| has_any(&words(folder), OUTPUT);
    // Below `results/`, a folder called `test` is a split of the data.
    let above = &folders[..folders.iter().position(holds_output).unwrap_or(folders.len())];
    let is_named_output = is_output(folder_and_name(path).1);
    // A table of parameters among the results holds estimates.
    let is_table = matches!(format, FileFormat::Csv | FileFormat::Tsv | FileFormat::Parquet | FileFormat::Xlsx);
    let is_estimates = is_table && is_output(folder_and_name(path).0);
    let is_settings_folder = |folder: &&str| words(folder).last().is_some_and(|word| SETTINGS.contains(&word.as_str()));
    let is_left_out = folder_and_name(path).1.starts_with(['.', '~'])
        || folders.iter().any(|folder| is_third_party(folder) || is_settings_folder(folder))
        || above.iter().any(|folder| is_tests_or_templates(folder) || SOURCE.contains(folder) && !is_named_output)
        || has_any(&name, SETTINGS) && !is_named_output && !is_estimates;
    // Most YAML and TOML is settings, and so is most JSON at the top of a repository.
    let is_doubtful = match format {
        FileFormat::Yaml | FileFormat::Toml => above.len() == folders.len(),
        FileFormat::Json => folders.is_empty(),
        _ => false,
    };
    !is_left_out && (!is_doubtful || is_named_output)
}
