//! `encyclo init --example`: a project with a worked history.
