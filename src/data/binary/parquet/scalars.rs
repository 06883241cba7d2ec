//! What the bits in a column stand for.

use chrono::{DateTime, NaiveDateTime, NaiveTime};
use dashu_int::IBig;
use half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::schema::types::Type;

use crate::data::Number;
use crate::data::binary::table::Scalar;
use crate::data::binary::{Outcome, Unreadable};

const SECONDS_A_DAY: i64 = 86_400;
const NANOS: i64 = 1_000_000_000;
const JULIAN_DAY_OF_1970: i64 = 2_440_588;
/// Far more than any writer's widest decimal, which has 32 bytes and 76 digits.
const MAX_DECIMAL_BYTES: usize = 128;
const MAX_DECIMAL_SCALE: i32 = 1000;

#[derive(Clone, Copy)]
enum Meaning {
    /// A boolean, a float or a signed integer, as it is stored.
    Plain,
    Unsigned,
    Decimal {
        scale: i32,
    },
    Float16,
    Text,
    Date,
    Time {
        per_second: i64,
    },
    Timestamp {
        per_second: i64,
        is_utc: bool,
    },
}

/// A column of scalars.
pub struct Leaf {
    name: String,
    meaning: Meaning,
}

/// `kind` may end in details between brackets, which are left out.
pub fn unsupported(column: &str, kind: &str) -> Unreadable {
    let kind = kind.split(['(', '{']).next().unwrap_or(kind).trim();
    let hint =
        "leave the column out, or write it as numbers, booleans, text, dates or times, or lists or structs of those";
    Unreadable::new(format!("the column `{column}` has the type {kind}, which is not supported"), hint)
}

fn per_second(unit: &TimeUnit) -> i64 {
    match unit {
        TimeUnit::MILLIS => 1000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => NANOS,
    }
}

/// The error names the type. A converted type is the older way to say the same, and the library fills it in.
fn meaning(declared: &Type) -> Result<Meaning, String> {
    use ConvertedType as Old;
    let info = declared.get_basic_info();
    let is_bytes = matches!(declared.get_physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY);
    Ok(match (info.logical_type_ref(), info.converted_type()) {
        (Some(LogicalType::Time(time)), _) => Meaning::Time { per_second: per_second(&time.unit) },
        (Some(LogicalType::Timestamp(time)), _) => {
            Meaning::Timestamp { per_second: per_second(&time.unit), is_utc: time.is_adjusted_to_u_t_c }
        }
        (Some(LogicalType::Float16), _) => Meaning::Float16,
        // The type of a column that holds only nulls.
        (Some(LogicalType::Unknown), _) => Meaning::Plain,
        (_, Old::UTF8 | Old::ENUM | Old::JSON) => Meaning::Text,
        (_, Old::INT_8 | Old::INT_16 | Old::INT_32 | Old::INT_64) => Meaning::Plain,
        (_, Old::UINT_8 | Old::UINT_16 | Old::UINT_32 | Old::UINT_64) => Meaning::Unsigned,
        (_, Old::DECIMAL) if declared.get_scale() <= MAX_DECIMAL_SCALE => {
            Meaning::Decimal { scale: declared.get_scale() }
        }
        (_, Old::DATE) => Meaning::Date,
        (_, Old::TIME_MILLIS) => Meaning::Time { per_second: 1000 },
        (_, Old::TIME_MICROS) => Meaning::Time { per_second: 1_000_000 },
        (_, Old::TIMESTAMP_MILLIS) => Meaning::Timestamp { per_second: 1000, is_utc: true },
        (_, Old::TIMESTAMP_MICROS) => Meaning::Timestamp { per_second: 1_000_000, is_utc: true },
        (Some(other), _) => return Err(format!("{other:?}")),
        (None, Old::NONE) if is_bytes => return Err("Binary".into()),
        (None, Old::NONE) => Meaning::Plain,
        (None, other) => return Err(other.to_string()),
    })
}

impl Leaf {
    pub fn of(declared: &Type, name: &str) -> Outcome<Self> {
        Ok(Self { name: name.to_owned(), meaning: meaning(declared).map_err(|kind| unsupported(name, &kind))? })
    }

    pub fn of_32_bits(&self, number: i32) -> Outcome<Scalar<'static>> {
        let is_unsigned = matches!(self.meaning, Meaning::Unsigned);
        self.of_64_bits(if is_unsigned { number.cast_unsigned().into() } else { number.into() })
    }

    pub fn of_64_bits(&self, number: i64) -> Outcome<Scalar<'static>> {
        let iso = match self.meaning {
            Meaning::Unsigned => return Ok(Scalar::whole(number.cast_unsigned())),
            Meaning::Decimal { scale } => return Ok(Scalar::Number(Number::scaled(number.into(), -scale))),
            Meaning::Date => moment(number.saturating_mul(SECONDS_A_DAY), 0, 1).map(|day| format!("{:?}", day.date())),
            Meaning::Time { per_second } => time_of_day(number, per_second).map(|time| format!("{time:?}")),
            Meaning::Timestamp { per_second, is_utc } => {
                moment(0, number, per_second).map(|moment| format!("{moment:?}{}", if is_utc { "Z" } else { "" }))
            }
            _ => return Ok(Scalar::whole(number)),
        };
        self.time(iso)
    }

    /// The timestamp of Spark and Impala: nanoseconds in two words, then a Julian day.
    pub fn of_96_bits(&self, words: &[u32]) -> Outcome<Scalar<'static>> {
        let midnight = (i64::from(words[2]) - JULIAN_DAY_OF_1970) * SECONDS_A_DAY;
        let nanos = i64::from(words[1]) << 32 | i64::from(words[0]);
        self.time(moment(midnight, nanos, NANOS).map(|moment| format!("{moment:?}")))
    }

    pub fn of_bytes<'a>(&self, bytes: &'a [u8]) -> Outcome<Scalar<'a>> {
        match (self.meaning, bytes) {
            (Meaning::Text, _) => {
                str::from_utf8(bytes).map(|text| Scalar::Text(text.into())).map_err(|_| self.holds("broken text"))
            }
            (Meaning::Decimal { scale }, _) if (1..=MAX_DECIMAL_BYTES).contains(&bytes.len()) => {
                Ok(Scalar::Number(Number::scaled_big(IBig::from_be_bytes(bytes), (-scale).into())))
            }
            (Meaning::Float16, [low, high]) => Ok(Scalar::float(shortest(f16::from_le_bytes([*low, *high])))),
            _ => Err(self.holds("a value that is not of its type")),
        }
    }

    fn time(&self, iso: Option<String>) -> Outcome<Scalar<'static>> {
        iso.map(|iso| Scalar::Text(iso.into())).ok_or_else(|| self.holds("a date or time that is out of range"))
    }

    fn holds(&self, what: &str) -> Unreadable {
        Unreadable::new(
            format!("the column `{}` holds {what}", self.name),
            "correct the value, or leave the column out",
        )
    }
}

/// Some ticks after `seconds` since 1970.
fn moment(seconds: i64, ticks: i64, per_second: i64) -> Option<NaiveDateTime> {
    let nanos = ticks.rem_euclid(per_second) * (NANOS / per_second);
    Some(DateTime::from_timestamp(seconds.checked_add(ticks.div_euclid(per_second))?, nanos as u32)?.naive_utc())
}

fn time_of_day(ticks: i64, per_second: i64) -> Option<NaiveTime> {
    moment(0, ticks, per_second).filter(|_| (0..SECONDS_A_DAY * per_second).contains(&ticks)).map(|at| at.time())
}

/// The double with the fewest digits that reads back as a half-precision float.
fn shortest(float: f16) -> f64 {
    let exact = float.to_f64();
    // Below a power of two the floats lie closer, so the decimal just above may read back where the nearest does not.
    let nudged = exact * (1.0 + f16::EPSILON.to_f64() / 4.0);
    let candidates = (0..5).flat_map(|places| [exact, nudged].map(|near| format!("{near:.places$e}")));
    candidates.filter_map(|digits| digits.parse().ok()).find(|near| f16::from_f64(*near) == float).unwrap_or(exact)
}
