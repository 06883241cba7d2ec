//! Project files, and the commands that make and serve a project.
