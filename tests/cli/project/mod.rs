//! Starting a project, fetching its repositories, serving it, and the tutorial.

mod fetch;
mod init;
mod serve;
mod tutorial;
