//! What must hold of every report and snapshot.

mod rules;
mod verdicts;
