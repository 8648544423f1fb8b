//! Fuzzes every parser. docs/development.md has the command.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plumbline::fuzz::parse(input));
