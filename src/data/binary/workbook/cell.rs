//! What one cell of a sheet stands for.

use calamine::{CellErrorType, DataRef, ExcelDateTime, Style};

use crate::data::Number;
use crate::data::binary::table::Scalar;

const MILLIS_A_DAY: f64 = 86_400_000.0;
/// The day after 9999-12-31, in days since 1900.
const END_OF_DATES: f64 = 2_958_466.0;

/// `None` for a date that is out of range.
pub fn scalar<'a>(value: &'a DataRef, style: Option<&Style>) -> Option<Scalar<'a>> {
    Some(match value {
        _ if is_empty(value) => Scalar::Null,
        DataRef::Empty | DataRef::Error(CellErrorType::NA) => Scalar::Null,
        // A failed computation is not a missing value, which a rule may filter out.
        DataRef::Error(_) => Scalar::NaN,
        DataRef::Bool(truth) => Scalar::Bool(*truth),
        DataRef::Int(number) => Scalar::whole(*number),
        DataRef::Float(float) => Scalar::float(*float),
        DataRef::SharedString(text) => Scalar::Text((*text).into()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Scalar::Text(text.into()),
        DataRef::DateTime(span) if span.is_duration() => Scalar::Text(duration(span.as_f64())?.into()),
        DataRef::DateTime(moment) => Scalar::Text(date_and_time(moment, style.is_some_and(shows_hours))?.into()),
    })
}

/// pandas writes a missing value as empty text.
pub fn is_empty(value: &DataRef) -> bool {
    match value {
        DataRef::Empty => true,
        DataRef::String(text) => text.is_empty(),
        DataRef::SharedString(text) => text.is_empty(),
        _ => false,
    }
}

fn shows_hours(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| format.format_code.contains(':'))
}

/// A cell holds days since an epoch. Less than one is a time alone, and a whole number a date unless it shows hours.
fn date_and_time(moment: &ExcelDateTime, shows_hours: bool) -> Option<String> {
    let days = Some(moment.as_f64()).filter(|days| (0.0..END_OF_DATES).contains(days))?;
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let fraction = if milli == 0 { String::new() } else { format!(".{milli:03}") };
    let time = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    Some(match () {
        () if days < 1.0 => time,
        () if days.fract() == 0.0 && !shows_hours => date,
        () => format!("{date}T{time}"),
    })
}

fn duration(days: f64) -> Option<String> {
    let seconds = Number::scaled((days.abs() * MILLIS_A_DAY).round() as i128, -3);
    (days.abs() < END_OF_DATES).then(|| format!("{}PT{seconds}S", if days < 0.0 { "-" } else { "" }))
}
