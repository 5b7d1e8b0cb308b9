//! What a driver lends its patterns for one run.

use std::any::{Any, type_name};
use std::fmt;

use unbraid_ir::Result;

/// Values that patterns may read during one run, such as an analysis, found by their types.
///
/// A driver fills it through its `lend`, and a pattern reads it with [`Rewriter::borrowed`](crate::Rewriter::borrowed).
#[derive(Clone, Default)]
pub struct Loans<'a>(Vec<&'a (dyn Any + Sync)>);

impl<'a> Loans<'a> {
    /// No values.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds `value`, which hides an earlier one of its type.
    pub fn lend<T: Any + Sync>(&mut self, value: &'a T) {
        self.0.push(value);
    }

    /// The value of type `T`, or the reason to decline without it.
    pub fn get<T: Any>(&self) -> Result<&'a T> {
        let found = self.0.iter().rev().find_map(|&value| (value as &dyn Any).downcast_ref());
        found.ok_or_else(|| format!("the driver was lent no `{}`", type_name::<T>()).into())
    }
}

impl fmt::Debug for Loans<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loans").field("count", &self.0.len()).finish()
    }
}
