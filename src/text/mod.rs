//! Text from files and hosts, and users' text on its way to a screen.

mod decode;
mod lines;
mod number;
mod quote;

pub use decode::{Encoding, Lines, host_text};
pub use lines::{ByteLines, Line, LineTooLong, MAX_LINE};
pub use number::whole_number;
pub use quote::{excerpt, visible};
