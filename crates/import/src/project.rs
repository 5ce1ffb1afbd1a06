//! Game projects.
