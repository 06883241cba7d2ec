//! New files that wait to be created together.
//!
//! One line of the manifest for each file would cost a call to the system each. Making pages and creating files in
//! longer turns also leaves the processor's caches to one job at a time.

#[derive(Default)]
pub struct Batch {
    /// Each path, and where its content ends.
    files: Vec<(String, usize)>,
    contents: Vec<u8>,
}

impl Batch {
    /// A larger file is not worth a copy.
    pub const LARGEST_FILE: usize = 32 << 10;
    const FULL_BYTES: usize = 96 << 10;

    pub fn push(&mut self, path: &str, bytes: &[u8]) {
        self.contents.extend_from_slice(bytes);
        self.files.push((path.to_owned(), self.contents.len()));
    }

    pub fn is_full(&self) -> bool {
        self.contents.len() >= Self::FULL_BYTES
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let mut start = 0;
        self.files.iter().map(move |(path, end)| (&**path, &self.contents[std::mem::replace(&mut start, *end)..*end]))
    }

    pub fn clear(&mut self) {
        self.files.clear();
        self.contents.clear();
    }
}
