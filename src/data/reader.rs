//! How a file's bytes become a value: in which format, and by which release's rules.

/// Plans store these words, so they are permanent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FileFormat {
    Json,
    #[serde(rename = "jsonl")]
    #[strum(serialize = "jsonl")]
    JsonLines,
    Csv,
    Tsv,
    Yaml,
    Toml,
    Parquet,
    Xlsx,
    Text,
}

impl FileFormat {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The format that a file's name gives. No ending gives `text`, which has to be asked for.
    pub fn of_path(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "parquet" => Self::Parquet,
            "xlsx" => Self::Xlsx,
            _ => return None,
        })
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.word().eq_ignore_ascii_case(word))
    }
}

/// A sealed rule keeps its verdict, so it keeps the reading that its evidence had when it was sealed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Edition {
    /// For a rule sealed in format 1. What it makes of any bytes never changes.
    Format1,
    #[default]
    Current,
}

/// By default, today's rules and the format that the file's name gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reader {
    pub format: Option<FileFormat>,
    pub edition: Edition,
}

impl Reader {
    pub fn of(format: Option<FileFormat>) -> Self {
        Self { format, edition: Edition::Current }
    }

    /// With the format filled in, so that equal readers make the same of the same bytes.
    pub fn settled_for(self, path: &str) -> Self {
        Self { format: self.format_for(path), ..self }
    }

    /// `None` if nothing says which. Such a file is tried as JSON.
    pub fn format_for(self, path: &str) -> Option<FileFormat> {
        use FileFormat::{Csv, Json, JsonLines, Tsv};
        let is_known =
            |format: &FileFormat| self.edition == Edition::Current || [Json, JsonLines, Csv, Tsv].contains(format);
        self.format.or_else(|| FileFormat::of_path(path).filter(is_known))
    }
}
