//! Reading and writing MLIR's text.

use std::marker::PhantomData;

/// Reads tokens, types and attributes.
pub struct Parser<'a>(PhantomData<&'a ()>);

/// Reads the custom syntax of one op.
pub struct OpParser<'p, 'a>(PhantomData<&'p mut Parser<'a>>);

/// Writes tokens, types and attributes.
pub struct Printer<'a>(PhantomData<&'a ()>);

/// Writes the custom syntax of one op.
pub struct OpPrinter<'p, 'a>(PhantomData<&'p mut Printer<'a>>);
