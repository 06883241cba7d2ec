//! A TOML file as tables and values that know their place, and that report their own faults.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Keys;
use crate::finding::{Code, Finding, SourceFile, Span, Typed};
use crate::text;

/// Past the first few, syntax errors mostly follow from one another.
const MOST_SYNTAX_ERRORS: usize = 10;

/// A parsed file, or a stretch of one, and the faults found in it so far.
pub struct Document<'a> {
    file: &'a Arc<SourceFile>,
    offset: usize,
    root: DeTable<'a>,
    findings: RefCell<Vec<Finding>>,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a Arc<SourceFile>) -> Result<Self, Vec<Finding>> {
        let (root, errors) = DeTable::parse_recoverable(&file.text);
        if errors.is_empty() {
            return Ok(Self { file, offset: 0, root: root.into_inner(), findings: RefCell::default() });
        }
        let mut findings: Vec<Finding> = errors.iter().map(|error| syntax_error(file, error)).collect();
        findings.sort_by_key(|finding| finding.at.line());
        findings.dedup_by_key(|finding| finding.at.line());
        findings.truncate(MOST_SYNTAX_ERRORS);
        Err(findings)
    }

    /// A stretch of a file, if it is valid TOML by itself.
    pub fn parse_part(file: &'a Arc<SourceFile>, part: Range<usize>) -> Option<Self> {
        let root = DeTable::parse(&file.text[part.clone()]).ok()?.into_inner();
        Some(Self { file, offset: part.start, root, findings: RefCell::default() })
    }

    pub fn top_keys(&self) -> impl Iterator<Item = &str> {
        self.root.keys().map(|key| key.get_ref().as_ref())
    }

    pub fn root(&self, keys: &'static Keys) -> Table<'_> {
        Table::new(self, &self.root, 0..0, keys)
    }

    /// The top level of a file whose keys are the user's own.
    pub fn pairs(&self) -> Vec<Value<'_>> {
        self.pairs_of(&self.root)
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }

    fn pairs_of<'d>(&'d self, table: &'d DeTable<'d>) -> Vec<Value<'d>> {
        let mut pairs: Vec<_> = table.iter().map(|(key, node)| Value { document: self, key, node }).collect();
        pairs.sort_by_key(|pair| pair.key.span().start);
        pairs
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.file.clone(), range: self.offset + range.start..self.offset + range.end }
    }

    fn refuse(&self, range: Range<usize>, message: impl Into<String>, hint: impl Into<String>) {
        self.findings.borrow_mut().push(Finding::new(Code::Config, &self.span(range), message, hint));
    }
}

fn syntax_error(file: &Arc<SourceFile>, error: &toml::de::Error) -> Finding {
    let at = Span { file: file.clone(), range: error.span().unwrap_or(0..0) };
    let line = &file.text[file.line_range(at.line())];
    let problem = error.message().replace('\n', ", ");
    let hint = if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        "finish the merge: this line is a conflict marker"
    } else if problem.contains("escape") || problem.contains("unicode") {
        "put TeX, patterns and Windows paths in 'single quotes', where a backslash stands for itself"
    } else if problem.contains("duplicate") {
        "a key is set once in each table; is a header such as [[entry]] or [[criterion]] missing above it?"
    } else if problem.contains("recurs") {
        "this is past the limit on nesting"
    } else if line.contains(['“', '”', '‘', '’']) {
        "TOML takes straight quotes; this line has curly ones"
    } else {
        "text stands in quotes, text of several lines in '''three quotes''', and a date is written 2026-09-06"
    };
    Finding::new(Code::Config, &at, format!("this is not valid TOML: {problem}"), hint)
}

/// A table with a fixed set of keys. Any other key is reported when the table is opened.
pub struct Table<'d> {
    document: &'d Document<'d>,
    table: &'d DeTable<'d>,
    range: Range<usize>,
    keys: &'static Keys,
}

impl<'d> Table<'d> {
    fn new(document: &'d Document<'d>, table: &'d DeTable<'d>, range: Range<usize>, keys: &'static Keys) -> Self {
        for key in table.keys().filter(|key| !keys.keys.contains(&key.get_ref().as_ref())) {
            let word = key.get_ref();
            document.refuse(key.span(), format!("`{word}` is not a key of {}", keys.name), unknown_key(word, keys));
        }
        Self { document, table, range, keys }
    }

    pub fn span(&self) -> Span {
        self.document.span(self.range.clone())
    }

    pub fn report(&self, finding: Finding) {
        self.document.findings.borrow_mut().push(finding);
    }

    pub fn get(&self, key: &str) -> Option<Value<'d>> {
        debug_assert!(self.keys.keys.contains(&key), "`{key}` is not listed for {}", self.keys.name);
        self.table.get_key_value(key).map(|(key, node)| Value { document: self.document, key, node })
    }

    /// As [`Self::get`], reporting a key that is absent.
    pub fn require(&self, key: &str) -> Option<Value<'d>> {
        let value = self.get(key);
        if value.is_none() {
            let message = format!("{} has no `{key}`", self.keys.name);
            self.document.refuse(self.range.clone(), message, format!("`{key}` is required: add it"));
        }
        value
    }

    /// Text that may be left out or left empty.
    pub fn text(&self, key: &str) -> Option<Typed> {
        self.get(key)?.text().filter(|text| !text.trim().is_empty())
    }

    pub fn plain(&self, key: &str) -> Option<String> {
        self.text(key).map(|text| text.value)
    }

    /// Text that must be there.
    pub fn required_text(&self, key: &str) -> Option<Typed> {
        self.require(key)?.filled_text()
    }

    /// A list of texts, or one text by itself.
    pub fn texts(&self, key: &str) -> Vec<Typed> {
        self.get(key).map(Value::texts).unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let value = self.get(key)?;
        value.node.get_ref().as_bool().or_else(|| value.wrong("`true` or `false`", "write it without quotes"))
    }

    pub fn table(&self, key: &str, keys: &'static Keys) -> Option<Table<'d>> {
        self.get(key)?.table(keys)
    }

    /// What `read` makes of each table in a list of them, or of one by itself.
    pub fn each<T>(&self, key: &str, keys: &'static Keys, mut read: impl FnMut(&Table<'d>) -> Option<T>) -> Vec<T> {
        let items = self.get(key).into_iter().flat_map(Value::items);
        items.filter_map(|item| read(&item.table(keys)?)).collect()
    }

    /// The values of a table whose keys are the user's own, in the order typed.
    pub fn pairs(&self, key: &str) -> Vec<Value<'d>> {
        let Some(value) = self.get(key) else { return Vec::new() };
        let pairs = value.node.get_ref().as_table().map(|table| self.document.pairs_of(table));
        pairs.or_else(|| value.wrong("a table", format!("write `{key} = {{ name = … }}`"))).unwrap_or_default()
    }
}

fn unknown_key(word: &str, keys: &Keys) -> String {
    let mut outer = std::iter::successors(keys.outer, |keys| keys.outer);
    if let Some(home) = outer.find(|outer| outer.keys.contains(&word)) {
        return format!("it is a key of {}: move it above the first table header there", home.name);
    }
    let known = || keys.keys.iter().copied();
    let singular = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let plural = word.strip_suffix('y').map(|stem| format!("{stem}ies"));
    text::did_you_mean(singular.as_deref().unwrap_or(word), known())
        .or_else(|| text::did_you_mean(plural.as_deref()?, known()))
        .unwrap_or_else(|| format!("its keys are {}", keys.keys.join(", ")))
}

/// A value, with the key under which it stands.
#[derive(Clone, Copy)]
pub struct Value<'d> {
    document: &'d Document<'d>,
    key: &'d Spanned<std::borrow::Cow<'d, str>>,
    node: &'d Spanned<DeValue<'d>>,
}

impl<'d> Value<'d> {
    pub fn key(self) -> Typed {
        Typed { value: self.key.get_ref().to_string(), at: self.document.span(self.key.span()) }
    }

    pub fn span(self) -> Span {
        self.document.span(self.node.span())
    }

    pub fn is_table(self) -> bool {
        self.node.get_ref().is_table()
    }

    pub fn has_key(self, key: &str) -> bool {
        self.node.get_ref().as_table().is_some_and(|table| table.contains_key(key))
    }

    /// Reports a fault in this value, and gives nothing.
    pub fn refuse<T>(self, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.document.refuse(self.node.span(), message, hint);
        None
    }

    fn wrong<T>(self, wanted: &str, hint: impl Into<String>) -> Option<T> {
        let found = match self.node.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "this number",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.refuse(format!("`{}` takes {wanted}, not {found}", self.key.get_ref()), hint)
    }

    pub fn text(self) -> Option<Typed> {
        match self.node.get_ref() {
            DeValue::String(text) => Some(Typed { value: text.to_string(), at: self.span() }),
            _ => self.wrong("text", "write one text, in quotes"),
        }
    }

    pub fn filled_text(self) -> Option<Typed> {
        let text = self.text()?;
        if text.trim().is_empty() {
            return self.refuse(format!("`{}` is empty", self.key.get_ref()), "fill it in");
        }
        Some(text)
    }

    /// Text, or a number or date as it is spelled: `8.10` stays `8.10`.
    pub fn spelling(self) -> Option<Typed> {
        let value = match self.node.get_ref() {
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.as_str().to_owned(),
            DeValue::Datetime(date) => date.to_string(),
            _ => return self.text(),
        };
        Some(Typed { value, at: self.span() })
    }

    pub fn whole_number(self) -> Option<usize> {
        let number = self.node.get_ref().as_integer();
        let number = number.and_then(|number| usize::from_str_radix(number.as_str(), number.radix()).ok());
        number.or_else(|| self.wrong("a whole number from 0 up", "write digits alone, without quotes"))
    }

    /// One of a few fixed words, in any letter case.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(word.trim()));
        chosen.map(|(_, meaning)| *meaning).or_else(|| {
            let words: Vec<&str> = choices.iter().map(|(choice, _)| *choice).collect();
            let hint = text::did_you_mean(&word, words.iter().copied());
            let hint = hint.unwrap_or_else(|| format!("write one of: {}", words.join(", ")));
            self.refuse(format!("`{}` cannot be `{}`", self.key.get_ref(), word.value), hint)
        })
    }

    /// The items of a list; any other value is a list of one.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let nodes = self.node.get_ref().as_array().map_or(std::slice::from_ref(self.node), |list| &list[..]);
        nodes.iter().map(move |node| Self { node, ..self })
    }

    /// The items of a list that are not empty.
    pub fn texts(self) -> Vec<Typed> {
        let mut texts = Vec::with_capacity(self.items().size_hint().0);
        texts.extend(self.items().filter_map(Self::text).filter(|text| !text.trim().is_empty()));
        texts
    }

    pub fn table(self, keys: &'static Keys) -> Option<Table<'d>> {
        match self.node.get_ref() {
            DeValue::Table(table) => Some(Table::new(self.document, table, self.node.span(), keys)),
            _ => self.wrong("a table", format!("the keys of {} are {}", keys.name, keys.keys.join(", "))),
        }
    }
}
