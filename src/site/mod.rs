//! From an audit to pages.
