//! Compares `steady` with a plain accumulator and three engines. docs/steady.md explains the tables.
//!
//! `cargo run --release -p substep-compat --example evenness`

mod comparison;
mod display;
mod measure;

fn main() -> Result<(), substep_compat::Error> {
    print!("{}", comparison::tables()?);
    Ok(())
}
