//! Dates as people spell them.

use chrono::{Datelike, NaiveDate};

const FORMATS: &[&str] = &["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%B %d %Y", "%Y %B %d"];

/// The one day that `text` can mean, or what is wrong with it. A time of day is ignored.
pub fn parse(text: &str) -> Result<NaiveDate, &'static str> {
    let before_time = text
        .split_once(':')
        .map_or(text, |(start, _)| start.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['T', 't']));
    let words: Vec<&str> = before_time.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()).collect();
    let words = words.into_iter().map(without_ordinal).collect::<Vec<_>>().join(" ");
    let mut readings = FORMATS
        .iter()
        .filter_map(|format| NaiveDate::parse_from_str(&words, format).ok())
        .filter(|date| (1000..=9999).contains(&date.year()));
    let first = readings.next().ok_or("is not a date")?;
    if readings.all(|other| other == first) { Ok(first) } else { Err("could be day first or month first") }
}

/// `6` for `6th`.
fn without_ordinal(word: &str) -> &str {
    let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    number.filter(|number| number.parse::<u8>().is_ok()).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        let spellings = "2026-08-16|2026/8/16|16.08.2026|8/16/2026|16 August 2026|Aug 16th, 2026|16-AUG-2026\
            |2026-08-16T23:30:00-08:00|2026-08-16 09:30| 2026-08-16 ";
        for text in spellings.split('|') {
            assert_eq!(parse(text).ok(), NaiveDate::from_ymd_opt(2026, 8, 16), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        assert_eq!(parse("06/09/2026"), Err("could be day first or month first"));
        for text in ["16/08/26", "2026-02-30", "2026-08", "August 2026", "09:30:00", "soon", ""] {
            assert_eq!(parse(text), Err("is not a date"), "{text}");
        }
    }
}
