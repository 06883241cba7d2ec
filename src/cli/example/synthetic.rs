//! The example's made-up messages: the same rows on every machine.

use std::ops::Range;

use crate::git::Digest;

const THREADS: Range<u32> = 0..150;
const TEST_THREADS: Range<u32> = 90..150;
const MESSAGES_IN_A_THREAD: u32 = 4;

/// Each message's number, and its thread's.
fn messages(threads: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    let numbers = threads.start * MESSAGES_IN_A_THREAD..threads.end * MESSAGES_IN_A_THREAD;
    numbers.map(|message| (message, message / MESSAGES_IN_A_THREAD))
}

/// A number from -128 to 127 that depends on its name alone.
fn noise(name: &str, number: u32) -> i32 {
    let digest = Digest::of(format!("{name} {number}").as_bytes()).to_string();
    i32::from_str_radix(&digest[..2], 16).unwrap_or_default() - 128
}

pub fn splits() -> String {
    let rows = messages(THREADS).map(|(message, thread)| {
        format!("m{message},t{thread},{}\n", if TEST_THREADS.contains(&thread) { "test" } else { "train" })
    });
    std::iter::once("message,thread,split\n".to_owned()).chain(rows).collect()
}

pub fn scores() -> String {
    let rows = messages(TEST_THREADS).map(|(message, thread)| {
        let spam = i32::from(thread % 3 == 0);
        // In thousandths. Part of the noise is shared by a thread, which is why intervals resample threads.
        let score = |system: &str, skill: i32| {
            500 + (2 * spam - 1) * skill + 2 * noise(system, message) + noise(&format!("{system} thread"), thread) / 2
        };
        format!("m{message},t{thread},{spam},0.{:03},0.{:03}\n", score("keywords", 80), score("filter", 170))
    });
    std::iter::once("message,thread,spam,keywords,filter\n".to_owned()).chain(rows).collect()
}
