//! Records that existed before the project.
