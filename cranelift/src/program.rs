//! A compiled module, and calls into it.

use std::fmt;
use std::io::{self, Write};

use cranelift_module::FuncId;
use rustc_hash::FxHashMap;
use unbraid_ir::{Context, Datum, Int, Result, Type};

use crate::foreign::{Code, flush_streams};
use crate::translate::convention::Piece;
use crate::translate::{self, Defined, Translated, failure};

/// A module as machine code in this process, from [`Compiler::compile`](crate::Compiler::compile).
///
/// It runs as linked C does: nothing guards its memory accesses, and a trap or a division by zero ends the process.
/// Run only what you trust. To test a lowering without that risk, use `unbraid-interpret`.
///
/// Dropping it runs the module's destructors, writes out what C's streams have buffered, and frees its code and
/// globals.
pub struct Program {
    cx: Context,
    code: Code,
    /// Each function, and its trampoline once it has been called.
    functions: FxHashMap<String, (Defined, Option<FuncId>)>,
    destructors: Vec<FuncId>,
}

impl Program {
    pub(crate) fn start(cx: &Context, mut code: Code, translated: Translated) -> Result<Self> {
        code.module().finalize_definitions().map_err(failure)?;
        translated.constructors.iter().for_each(|&constructor| code.run(constructor, &mut []));
        let functions = translated.functions.into_iter().map(|it| (it.name.clone(), (it, None))).collect();
        Ok(Self { cx: cx.clone(), code, functions, destructors: translated.destructors })
    }

    /// The types of the scalars that the function `name` takes, and of those that it gives.
    pub fn signature(&self, name: &str) -> Result<[Vec<Type>; 2]> {
        let convention = &self.functions.get(name).ok_or_else(|| undefined(name))?.0.convention;
        Ok([&convention.inputs, &convention.outputs].map(|it| it.pieces().map(|piece| piece.ty).collect()))
    }

    /// Calls the function `name`, and gives the scalars of its results, depth first and left to right.
    ///
    /// The arguments are flattened in the same order, so a tuple, a struct or a vector may be one
    /// [`Datum::Parts`] or several scalars. An address is an integer. A memref is its two addresses, its offset,
    /// its sizes and its strides. A float must have the format of its parameter.
    pub fn call(&mut self, name: &str, arguments: &[Datum]) -> Result<Vec<Datum>> {
        let (function, trampoline) = self.functions.get_mut(name).ok_or_else(|| undefined(name))?;
        let (inputs, outputs) = (&function.convention.inputs, &function.convention.outputs);
        let (scalars, expected) = (flatten(arguments), inputs.pieces().count());
        if scalars.len() != expected {
            return Err(format!("`@{name}` takes {expected} scalars, and was given {}", scalars.len()).into());
        }
        let encode = |(index, (piece, scalar)): (usize, (Piece, &Datum))| {
            let misfit =
                || format!("scalar #{index} for `@{name}` is no {}: {scalar:?}", piece.ty.display(&self.cx));
            to_cell(&self.cx, piece, scalar).ok_or_else(|| misfit().into())
        };
        let mut cells =
            inputs.pieces().zip(scalars).enumerate().map(encode).collect::<Result<Vec<u128>>>()?;
        cells.resize(expected.max(outputs.pieces().count()), 0);

        let entry = match *trampoline {
            Some(entry) => entry,
            None => {
                let entry = translate::trampoline(self.code.module(), function)?;
                self.code.module().finalize_definitions().map_err(failure)?;
                *trampoline.insert(entry)
            }
        };
        // What Rust has printed comes before what the program prints.
        _ = io::stdout().flush();
        self.code.run(entry, &mut cells);
        Ok(outputs.pieces().zip(cells).map(|(piece, cell)| from_cell(&self.cx, piece, cell)).collect())
    }

    /// Runs the destructors, and leaves the code in memory for the threads and `atexit` handlers that use it.
    pub fn leak(mut self) {
        self.finish();
        std::mem::forget(self);
    }

    fn finish(&mut self) {
        self.destructors.drain(..).rev().for_each(|destructor| self.code.run(destructor, &mut []));
        flush_streams();
    }
}

fn undefined(name: &str) -> String {
    format!("the module defines no function `@{name}`")
}

fn flatten(arguments: &[Datum]) -> Vec<&Datum> {
    let (mut scalars, mut waiting) = (Vec::new(), Vec::from_iter(arguments.iter().rev()));
    while let Some(next) = waiting.pop() {
        match next {
            Datum::Parts(parts) => waiting.extend(parts.iter().rev()),
            scalar => scalars.push(scalar),
        }
    }
    scalars
}

fn to_cell(cx: &Context, piece: Piece, scalar: &Datum) -> Option<u128> {
    let bits = match (scalar, piece.ty.as_float(cx)) {
        (&Datum::Float(bits), Some(_)) => Int::from(bits),
        (Datum::Int(value), None) => value.clone(),
        _ => return None,
    };
    let unsigned = bits.wrap_unsigned(piece.width);
    (unsigned == bits || bits.wrap_signed(piece.width) == bits).then(|| unsigned.to())?
}

fn from_cell(cx: &Context, piece: Piece, cell: u128) -> Datum {
    match piece.ty.as_float(cx) {
        Some(_) => Datum::Float(cell & (u128::MAX >> (128 - piece.width))),
        None => Int::from(cell).wrap_signed(piece.width).into(),
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.finish();
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("functions", &self.functions.len()).finish_non_exhaustive()
    }
}
