//! Which data files are a study's output, as opposed to settings, lock files and test fixtures.

use super::{has_any, is_for_show, is_foreign, split, stem_and_ending, words};
use crate::data::FileFormat;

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

pub fn is_result(path: &str) -> bool {
    let Some(format) = FileFormat::of_path(path) else { return false };
    let (folders, name) = (split(path).0, words(stem_and_ending(path).0));
    let folders: Vec<&str> = folders.split('/').filter(|folder| !folder.is_empty()).collect();
    let is_output = |folder: &&str| has_any(&words(folder), OUTPUT);
    // Below `results/`, a folder called `test` is a split of the data.
    let above = &folders[..folders.iter().position(is_output).unwrap_or(folders.len())];
    let is_named_output = has_any(&name, &OUTPUT[..OUTPUT.len() - 2]);
    let is_settings_folder = |folder: &&str| words(folder).last().is_some_and(|word| SETTINGS.contains(&word.as_str()));
    let is_left_out = split(path).1.starts_with(['.', '~'])
        || folders.iter().any(|folder| is_foreign(folder) || is_settings_folder(folder))
        || above.iter().any(|folder| is_for_show(folder) || SOURCE.contains(folder) && !is_named_output)
        || has_any(&name, SETTINGS) && !is_named_output;
    // Most YAML and TOML is settings, and so is most JSON at the top of a repository.
    let is_doubtful = match format {
        FileFormat::Yaml | FileFormat::Toml => above.len() == folders.len(),
        FileFormat::Json => folders.is_empty(),
        _ => false,
    };
    !is_left_out && (!is_doubtful || is_named_output)
}
