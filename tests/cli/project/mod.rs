//! Starting a project, fetching its repositories, serving it, and the tutorial.

mod explain;
mod fetch;
mod init;
#[cfg(unix)]
mod links;
mod man;
mod plan_templates;
mod pull_request_tricks;
mod pull_requests;
mod serve;
mod slips;
mod tutorial;
