//! Reads one `[[entry]]`.

use chrono::NaiveDate;

use crate::finding::{Code, Finding, Typed};
use crate::git::{OWN, cited_path};
use crate::project::document::{Table, Value};
use crate::project::entry::{
    ColumnSpec, DataSpec, EntrySpec, FigureSpec, ImportSpec, MeasurementSpec, ResultFileSpec, SectionSpec, Selection,
    TableSpec,
};
use crate::project::settings::RepoSpec;
use crate::project::{date, keys, names};
use crate::text;

const MOST_DIGITS: usize = 50;

/// `None` if the entry has no usable id. Every other key is checked all the same.
pub fn read(table: &Table, repos: &[RepoSpec]) -> Option<EntrySpec> {
    let valid = |id: &Typed| names::check_id(id).map_err(|fault| table.report(fault.at(&id.at))).is_ok();
    let id = table.required_text("id").filter(valid);
    let title = table.required_text("title").or_else(|| id.clone());
    let kind = table.plain("kind").map_or_else(|| "concept".into(), |kind| kind.trim().to_owned());
    Some(EntrySpec {
        definition: table.text("definition"),
        example: table.text("example"),
        equation: table.texts("equation"),
        conditions: table.texts("conditions"),
        studies: table.texts("studies"),
        evidence: table.texts("evidence"),
        lean: table.texts("lean"),
        related: table.texts("related"),
        depends_on: table.texts("depends_on"),
        aliases: table.texts("aliases").into_iter().map(|alias| alias.value).collect(),
        was: table.texts("was").into_iter().filter(valid).collect(),
        known_as: table.text("known_as"),
        first_stated: table.text("first_stated"),
        reviewed: table.get("reviewed").and_then(reviewed),
        figure: table.table("figure", &keys::FIGURE).and_then(|table| figure(&table)).map(Box::new),
        data: table.pairs("data").into_iter().filter_map(|value| data(table, value)).collect(),
        values: table.pairs("values").into_iter().filter_map(named_value).collect(),
        measurements: table.each("measurement", &keys::MEASUREMENT, measurement),
        tables: table.each("table", &keys::TABLE, computed_table),
        sections: table.each("section", &keys::SECTION, section),
        imports: imports(table, &kind, repos),
        volume: None,
        standing: table.text("standing"),
        online_page: label(table, "online_page").map(|page| page.value),
        kind,
        id: id?,
        title: title?.value,
    })
}

/// Text that people also type as a bare number, such as that of a section.
pub fn label(table: &Table, key: &str) -> Option<Typed> {
    table.get(key)?.spelling().filter(|text| !text.trim().is_empty())
}

fn reviewed(value: Value) -> Option<Typed<NaiveDate>> {
    let text = value.spelling().filter(|text| !text.trim().is_empty())?;
    match date::parse(&text) {
        Ok(day) => Some(Typed { value: day, at: text.at }),
        Err(problem) => value.refuse(format!("`{}` {problem}", text.value), "write year, month and day: 2026-09-06"),
    }
}

fn figure(table: &Table) -> Option<FigureSpec> {
    let caption = table.text("caption");
    let value = table.require("file")?;
    let file = value.filled_text()?;
    let name = file.to_ascii_lowercase();
    let has_ending = |ending: &&str| name.ends_with(ending) || name.contains(&format!("{ending}@"));
    if ![".svg", ".png", ".jpg", ".jpeg", ".webp"].iter().any(has_ending) {
        return value.refuse(format!("`{}` is not an image", file.value), "save the figure as SVG, PNG, JPEG or WebP");
    }
    Some(FigureSpec { file: Typed { value: file.replace('\\', "/"), at: file.at }, caption })
}

fn data(entry: &Table, value: Value) -> Option<(Typed, DataSpec)> {
    let name = value.key();
    names::check_variable(&name).map_err(|finding| entry.report(finding)).ok()?;
    if !value.is_table() || value.has_key("path") || value.has_key("format") {
        let (path, format) = super::file_and_format(value)?;
        return Some((name, DataSpec::File(path, format)));
    }
    let table = value.table(&keys::STUDY_INPUT)?;
    let study = table.required_text("study");
    if let Some(definition) = table.get("let") {
        if value.has_key("input") {
            return definition.refuse("`input` and `let` cannot go together".to_owned(), "give each a name of its own");
        }
        return Some((name, DataSpec::Let { study: study?, name: definition.filled_text()? }));
    }
    let input = table.required_text("input");
    Some((name, DataSpec::Study { study: study?, input: input? }))
}

/// A name becomes part of a key in LaTeX and in Quarto, so it keeps to the characters of an id.
fn named_value(value: Value) -> Option<(Typed, Typed)> {
    let name = value.key();
    if names::check_id(&name).is_err() {
        let hint = "use ASCII letters, digits, `-`, `_` and `.`, and start with a letter or digit";
        return value.refuse(format!("`{}` cannot name a value", name.value), hint);
    }
    Some((name, value.filled_text()?))
}

fn measurement(table: &Table) -> Option<MeasurementSpec> {
    Some(MeasurementSpec {
        place: label(table, "where"),
        sources: table.texts("source"),
        numbers: table.require("numbers")?.spelling()?,
    })
}

fn computed_table(table: &Table) -> Option<TableSpec> {
    table.require("columns");
    Some(TableSpec {
        title: table.plain("title").unwrap_or_default(),
        label: table.text("label"),
        columns: table.each("columns", &keys::COLUMN, column),
        exploratory: table.flag("exploratory").unwrap_or(false),
        pending: table.plain("pending"),
        note: table.text("note"),
        rows: table.required_text("rows")?,
    })
}

fn column(table: &Table) -> Option<ColumnSpec> {
    let digits = table.get("digits").and_then(|value| match value.whole_number()? {
        digits @ ..=MOST_DIGITS => Some(digits),
        _ => value.refuse(format!("`digits` is over the limit of {MOST_DIGITS}"), "ask for fewer decimal places"),
    });
    let is_interval = table.get("low").is_some() || table.get("high").is_some();
    let end = |key| if is_interval { table.required_text(key) } else { None };
    let (low, high) = end("low").zip(end("high")).unzip();
    let title = table.plain("title");
    let value = table.required_text("value")?;
    Some(ColumnSpec { title: title.unwrap_or_else(|| value.value.clone()), value, low, high, digits })
}

fn section(table: &Table) -> Option<SectionSpec> {
    let (title, body) = (table.required_text("title"), table.require("body").and_then(Value::text));
    Some(SectionSpec { title: title?.value, body: body? })
}

fn imports(table: &Table, kind: &str, repos: &[RepoSpec]) -> ImportSpec {
    let labels = |key| table.get(key).into_iter().flat_map(Value::items).filter_map(Value::spelling).collect();
    let strict_by_default = !["result", "correction"].iter().any(|loose| loose.eq_ignore_ascii_case(kind));
    ImportSpec {
        ledger: labels("ledger"),
        glossary: table.text("glossary"),
        equations: labels("equations"),
        book_records: table.texts("book_records"),
        book_terms: table.texts("book_terms"),
        strict: table.flag("strict").unwrap_or(strict_by_default),
        cells: table.each("cells", &keys::SELECTION, |table| selection(table, repos)),
        errata: table.each("errata", &keys::SELECTION, |table| selection(table, repos)),
        results: table.each("results", &keys::RESULT_FILE, |table| {
            Some(ResultFileSpec { note: table.text("note"), file: repo_file(table, repos)? })
        }),
    }
}

fn selection(table: &Table, repos: &[RepoSpec]) -> Option<Selection> {
    let (file, pattern) = (repo_file(table, repos), table.required_text("match"));
    Some(Selection { file: file?, pattern: pattern? })
}

/// `repo` and `file` as one citation.
fn repo_file(table: &Table, repos: &[RepoSpec]) -> Option<Typed> {
    let repo = table.text("repo").filter(|repo| repo.value != OWN);
    let file = table.required_text("file")?;
    let Some(repo) = repo else { return Some(file) };
    let names = || repos.iter().map(|known| known.name.as_str());
    if names().all(|name| name != repo.value) {
        let hint = text::did_you_mean(&repo, names()).unwrap_or_else(|| "add it to [repos]".into());
        table.report(Finding::new(
            Code::RepoMissing,
            &repo.at,
            format!("no repository is named `{}`", repo.value),
            hint,
        ));
        return None;
    }
    Some(Typed { value: cited_path(&repo, &file), at: file.at })
}
