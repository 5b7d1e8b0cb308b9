//! The pass manager of unbraid, and a reusable opt command.
//!
//! A [`Pass`] changes the inside of one op. A [`PassInfo`] gives it a name and options, and a
//! [`PassRegistry`] finds it by that name. A [`PassManager`] runs a [`Pipeline`] of passes, and runs nested
//! pipelines on several threads. With the feature `cli`, `Opt` is a whole command line around all of these.

#![forbid(unsafe_code)]

mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod drivers;
mod instrument;
mod manager;
mod metrics;
mod options;
mod parse;
mod pass;
mod pipeline;
mod registry;
mod run;
mod state;
mod suggest;
mod threads;

pub use self::analysis::{Analyses, Analysis};
#[cfg(feature = "cli")]
pub use self::cli::{EmitOptions, Opt};
pub use self::drivers::PartialConversion;
pub use self::instrument::{Instrumentation, IrPrinter, PassFilter};
pub use self::manager::PassManager;
pub use self::metrics::Metrics;
pub use self::options::{OptionValue, PassOption, PassSetup};
pub use self::pass::{Pass, PassInfo};
pub use self::pipeline::Pipeline;
pub use self::registry::PassRegistry;
pub use self::state::{Message, PassState, Switches};
