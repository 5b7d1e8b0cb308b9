//! The pass manager of unbraid, and a reusable opt command.
//!
//! A [`Pass`] changes the inside of one op. A [`PassInfo`] gives it a name and options, and a
//! [`PassRegistry`] finds it by that name.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod analysis;
mod options;
mod pass;
mod registry;
mod state;
mod suggest;

pub use self::analysis::{Analyses, Analysis};
pub use self::options::{OptionValue, PassOption, PassSetup};
pub use self::pass::{Pass, PassInfo};
pub use self::registry::PassRegistry;
pub use self::state::{PassState, Switches};
