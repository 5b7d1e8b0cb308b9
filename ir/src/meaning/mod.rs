//! What ops compute. Folding, constant propagation, the interpreter and the tester of rules all ask the same
//! definition, so they cannot disagree.

mod datum;
mod evaluate;
mod execute;

pub use self::datum::Datum;
pub use self::evaluate::{Evaluate, Inputs, Stuck};
pub use self::execute::{Execute, Machine, Step, Storage};
