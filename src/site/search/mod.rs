//! The search index: scripts that the page loads only when a query or a preview needs them.
//!
//! Records are sorted by address and terms by their text, and both are cut into shards by size. `search/index.js`
//! holds the first key of each shard, so the browser finds a shard by bisection. `templates/scripts/shards.js`
//! is the reader. The index also holds each shard's stamp, by which the reader tells a shard of another build.

mod postings;
mod records;
mod terms;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use self::postings::{Postings, SortedPostings};
use self::records::Target;
pub use self::terms::fold;
use super::page::{Failure, Writer, Written};
use crate::git::Digest;

const SHARD_BYTES: usize = 96 << 10;
/// Records are indexed in batches of a fixed size, so that shards do not depend on the number of threads.
const BATCH: usize = 1_024;
const STAMP_DIGITS: usize = 12;

/// A shard of records.
#[derive(Serialize)]
struct RecordShard {
    name: String,
    /// The number and the address of its first record.
    first: usize,
    address: String,
    #[serde(skip)]
    stamp: String,
}

pub fn write(writer: Writer) -> Written {
    let targets = records::targets(writer);
    let batches = targets.par_chunks(BATCH).enumerate().map(|(n, batch)| write_batch(writer, n, batch));
    let (shards, postings): (Vec<_>, Vec<_>) = batches.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    let (mut first_terms, mut stamps) = (Vec::new(), BTreeMap::new());
    for (first, text) in postings::shards(&postings, SHARD_BYTES) {
        let name = format!("t{}", first_terms.len());
        stamps.insert(name.clone(), write_shard(writer, &name, &text)?);
        first_terms.push(first);
    }
    let shards: Vec<RecordShard> = shards.into_iter().flatten().collect();
    stamps.extend(shards.iter().map(|shard| (shard.name.clone(), shard.stamp.clone())));
    let index = serde_json::json!({
        "count": targets.len(),
        "records": shards,
        "stamps": stamps,
        "terms": first_terms,
    });
    write_shard(writer, "index", &index).map(drop)
}

fn write_batch(
    writer: Writer,
    batch: usize,
    targets: &[(String, Target)],
) -> Result<(Vec<RecordShard>, SortedPostings), Failure> {
    let (mut shards, mut postings) = (Vec::new(), Postings::default());
    let mut numbered = (batch * BATCH..).zip(targets).peekable();
    while let Some(&(first, (address, _))) = numbered.peek() {
        let (mut shard, mut size) = (Vec::new(), 0);
        while let Some((number, (address, target))) = numbered.next_if(|_| size < SHARD_BYTES) {
            let index = |text: &str, weight| postings.add(number as u32, text, weight);
            size += shard.push_mut(records::read(writer.audit, address, *target, index)).size();
        }
        let name = format!("r{batch}-{}", shards.len());
        let stamp = write_shard(writer, &name, &shard)?;
        shards.push(RecordShard { name, first, address: address.clone(), stamp });
    }
    Ok((shards, postings.finish()))
}

/// Writes a shard and gives its stamp, which changes whenever its data does.
///
/// A shard is JSON inside one call, because a page opened from disk may load scripts but not data.
pub fn write_shard(writer: Writer, name: &str, data: &impl Serialize) -> Result<String, Failure> {
    let mut json = Vec::with_capacity(SHARD_BYTES + SHARD_BYTES / 4);
    serde_json::to_writer(&mut json, data).map_err(|error| Failure::Sink(error.into()))?;
    let json = String::from_utf8(json).unwrap_or_default();
    let json = writer.audit.published(&json);
    // A digest of a password would let anyone test a guess at it.
    let mut stamp = Digest::of(writer.audit.settings.secrets.hide_in(&json, &[]).as_bytes()).to_string();
    stamp.truncate(STAMP_DIGITS);
    let script = ["encycloShard([\"", name, "\",", &json, ",\"", &stamp, "\"])\n"].concat();
    writer.file(&format!("search/{name}.js"), script.as_bytes())?;
    Ok(stamp)
}
