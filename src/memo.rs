//! Results that threads share, so that each thing is read or parsed once.

use std::borrow::Borrow;
use std::convert::Infallible;
use std::hash::Hash;
use std::sync::RwLock;

use rustc_hash::FxHashMap;

/// No lock is held while a value is made. Two threads may both make one; then both get the first.
pub struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let Ok(value) = self.try_get(key, || Ok::<V, Infallible>(make()));
        value
    }

    /// The value, if it has been made.
    pub fn peek(&self, key: &K) -> Option<V> {
        self.0.read().expect("no thread panicked").get(key).cloned()
    }

    /// A failure is not remembered.
    pub fn try_get<Q, E>(&self, key: &Q, make: impl FnOnce() -> Result<V, E>) -> Result<V, E>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(value) = self.0.read().expect("no thread panicked").get(key) {
            return Ok(value.clone());
        }
        let value = make()?;
        Ok(self.0.write().expect("no thread panicked").entry(key.to_owned()).or_insert(value).clone())
    }
}
