//! Converts a body's numbers from one engine to another.
