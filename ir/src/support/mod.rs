//! All that the output of `dialect!` names, and that a loaded dialect fills in.
//! Logic lives here, so that the output is tables and calls.
//!
//! This is public only for the macro and the loader. It is not part of the API, and changes with them.

mod enums;
mod fields;
mod format;
mod memo;
mod parametric;
mod types;

pub use std::convert::{From, identity};
pub use std::marker::PhantomData;
pub use std::ops::{BitAnd, BitOr, Deref};
pub use std::{fmt, option::Option, string::String, vec::Vec};

pub use unbraid_macros::{dialect, nest};

pub mod nested {
    pub use crate::nest::*;
}

pub use self::{enums::*, fields::*, format::*, memo::*, parametric::*, types::*};
pub use crate::definition::*;
pub use crate::text::{OpParser, OpPrinter, Parser, Printer, Types, UnresolvedOperand};
pub use crate::{Attr, Block, Build, Context, Edit, Folded, Ir, Op, OpState, Region, Result, Type};
pub use crate::{Value, Values, constraints};
