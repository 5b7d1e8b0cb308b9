//! Lists of indices that mix constants and values, such as `[%offset, 4, 0]`.
//!
//! An op stores such a list in two parts: an `array<i64>` with [`Type::DYNAMIC`] in the place of each value,
//! and a variadic operand with those values. [`join`] and [`split`] go between the two forms, and [`check`]
//! is for the op's verifier. A format writes the list with `custom<DynamicIndexList>`.
//!
//! ```
//! use unbraid_ir::mixed::{self, Mixed, parse_dynamic_index_list, print_dynamic_index_list};
//! use unbraid_ir::{Context, DialectRegistry, Ir, text};
//!
//! unbraid_ir::dialect! {
//!     dialect foo;
//!     op Tile(sizes: [Index], #[attr] static_sizes: [i64]) {
//!         format "custom<DynamicIndexList>($sizes, $static_sizes) attr-dict";
//!         verify = |ir, op| {
//!             mixed::check("size", op.static_sizes(ir), op.sizes(ir).len()).map_err(|why| op.error(ir, why))
//!         };
//!     }
//! }
//!
//! # fn main() -> unbraid_ir::Result {
//! let mut registry = DialectRegistry::new();
//! registry.add::<Dialect>();
//! let mut ir = Ir::new(&Context::with_registry(registry));
//! let module = text::parse(&mut ir, "tile", r#"%n = "test.size"() : () -> index  foo.tile [4, %n]"#)?;
//!
//! let tile: Tile = module.body(&ir).last_op(&ir).and_then(|op| op.cast(&ir)).unwrap();
//! let sizes = mixed::join(tile.static_sizes(&ir), tile.sizes(&ir));
//! assert_eq!(sizes[..], [Mixed::Constant(4), Mixed::Value(tile.operand(&ir, 0))]);
//! # Ok(())
//! # }
//! ```

use smallvec::SmallVec;

use crate::text::{OpParser, OpPrinter, Types, UnresolvedOperands};
use crate::{Attr, Ir, Result, Type, Value, Values};

/// An index that is a constant of the op, or a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "OpFoldResult")]
pub enum Mixed {
    /// A number, which is never [`Type::DYNAMIC`].
    Constant(i64),
    /// A value, as a rule of type `index`.
    Value(Value),
}

/// An owned list of indices, which allocates only past four.
pub type MixedList = SmallVec<[Mixed; 4]>;

/// The constants of a list, with [`Type::DYNAMIC`] for each value.
pub type Statics = SmallVec<[i64; 4]>;

impl Mixed {
    /// The number, if it is a constant of the op.
    #[inline]
    pub fn as_constant(self) -> Option<i64> {
        if let Self::Constant(number) = self { Some(number) } else { None }
    }

    /// The value, if it is one.
    #[inline]
    pub fn as_value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// The number, or [`Type::DYNAMIC`] for a value.
    #[inline]
    pub fn or_dynamic(self) -> i64 {
        self.as_constant().unwrap_or(Type::DYNAMIC)
    }

    /// The number, if it is a constant of the op or the result of a constant op.
    #[inline]
    #[doc(alias = "getConstantIntValue")]
    pub fn known(self, ir: &Ir) -> Option<i64> {
        match self {
            Self::Constant(number) => Some(number),
            Self::Value(value) => value.constant(ir)?.as_i64(ir),
        }
    }

    /// The same index, as a constant if it is [`known`](Self::known).
    #[inline]
    #[must_use]
    #[doc(alias = "getAsOpFoldResult")]
    pub fn folded(self, ir: &Ir) -> Self {
        self.known(ir).filter(|&number| number != Type::DYNAMIC).map_or(self, Self::Constant)
    }
}

impl From<i64> for Mixed {
    #[inline]
    fn from(number: i64) -> Self {
        Self::Constant(number)
    }
}

impl From<Value> for Mixed {
    #[inline]
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// `statics`, with the next of `values` for each [`Type::DYNAMIC`]. It ends early if the values run out,
/// which [`check`] rules out.
#[doc(alias = "getMixedValues")]
pub fn join(statics: &[i64], values: impl IntoIterator<Item = Value>) -> MixedList {
    let mut values = values.into_iter();
    let item = |&number: &i64| match number {
        Type::DYNAMIC => values.next().map(Mixed::Value),
        _ => Some(Mixed::Constant(number)),
    };
    statics.iter().map_while(item).collect()
}

/// The two parts in which an op stores `list`.
#[doc(alias = "dispatchIndexOpFoldResults", alias = "decomposeMixedValues")]
pub fn split(list: &[Mixed]) -> (Statics, Values) {
    (
        list.iter().map(|item| item.or_dynamic()).collect(),
        list.iter().filter_map(|item| item.as_value()).collect(),
    )
}

/// Checks that `statics` leaves room for exactly `values` values. `noun` names one item, as in "offset".
#[doc(alias = "verifyListOfOperandsOrIntegers")]
pub fn check(noun: &str, statics: &[i64], values: usize) -> Result {
    let wanted = statics.iter().filter(|&&number| number == Type::DYNAMIC).count();
    if wanted == values {
        return Ok(());
    }
    Err(format!("needs one value for each dynamic {noun}: {wanted}, not {values}").into())
}

/// How a list is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[doc(alias = "DynamicIndexList")]
pub struct IndexListSyntax {
    open: &'static str,
    close: &'static str,
    scalable: bool,
    typed: bool,
}

/// What [`IndexListSyntax::parse`] has read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IndexList {
    /// The items that are values.
    pub values: UnresolvedOperands,
    /// The type of each value, if the syntax is [typed](IndexListSyntax::typed).
    pub types: Types,
    /// Each item, with [`Type::DYNAMIC`] for a value.
    pub statics: Statics,
    /// For each item, whether it is [scalable](IndexListSyntax::scalable).
    pub scalable: SmallVec<[bool; 8]>,
}

impl IndexListSyntax {
    /// `[%a, 4]`.
    pub const SQUARE: Self = Self { open: "[", close: "]", scalable: false, typed: false };

    /// `(%a, 4)`.
    pub const PAREN: Self = Self::SQUARE.delimiters("(", ")");

    /// The list stands between these tokens.
    pub const fn delimiters(self, open: &'static str, close: &'static str) -> Self {
        Self { open, close, ..self }
    }

    /// An item may have brackets of its own, as in `[2, [4]]`.
    pub const fn scalable(self) -> Self {
        Self { scalable: true, ..self }
    }

    /// A value is followed by its type, as in `[%a : i32, 4]`.
    pub const fn typed(self) -> Self {
        Self { typed: true, ..self }
    }

    /// Reads a list.
    pub fn parse(self, parser: &mut OpParser<'_, '_>) -> Result<IndexList> {
        let mut list = IndexList::default();
        parser.delimited(self.open, self.close, |parser| {
            let is_scalable = self.scalable && parser.eat("[");
            list.scalable.push(is_scalable);
            self.parse_item(parser, &mut list)?;
            if is_scalable { parser.expect("]") } else { Ok(()) }
        })?;
        Ok(list)
    }

    fn parse_item(self, parser: &mut OpParser<'_, '_>, list: &mut IndexList) -> Result {
        if parser.peek("%") {
            list.values.push(parser.operand()?);
            list.statics.push(Type::DYNAMIC);
            if self.typed {
                parser.expect(":")?;
                list.types.push(parser.ty()?);
            }
            return Ok(());
        }
        if !parser.peek_integer() {
            return Err(parser.expected("a value or an integer"));
        }
        let (mark, number) = (parser.mark(), parser.integer()?);
        if number == Type::DYNAMIC {
            return Err(parser.error_at(mark, "this number is reserved: it marks the place of a value"));
        }
        list.statics.push(number);
        Ok(())
    }

    /// Writes a list. Items past the end of `scalable` are not scalable.
    pub fn print(
        self,
        printer: &mut OpPrinter<'_, '_>,
        values: &[Value],
        statics: &[i64],
        scalable: &[bool],
    ) {
        printer.write(self.open);
        let items = join(statics, values.iter().copied()).into_iter().enumerate();
        printer.comma_separated(items, |printer, (position, item)| {
            let (open, close) = if scalable.get(position) == Some(&true) { ("[", "]") } else { ("", "") };
            printer.write(open);
            match item {
                Mixed::Constant(number) => printer.integer(number),
                Mixed::Value(value) => printer.value(value),
            }
            if let Some(value) = item.as_value().filter(|_| self.typed) {
                printer.write(" : ");
                printer.value_types([value]);
            }
            printer.write(close);
        });
        printer.write(self.close);
    }
}

/// Reads `custom<DynamicIndexList>($values, $statics)`.
pub fn parse_dynamic_index_list(parser: &mut OpParser<'_, '_>) -> Result<(UnresolvedOperands, Attr)> {
    let list = IndexListSyntax::SQUARE.parse(parser)?;
    Ok((list.values, Attr::dense_array(parser.context(), Type::I64, &list.statics)))
}

/// Writes `custom<DynamicIndexList>($values, $statics)`.
pub fn print_dynamic_index_list(printer: &mut OpPrinter<'_, '_>, values: &[Value], statics: Attr) {
    let statics = statics.as_dense_array(printer.context()).unwrap_or_default();
    IndexListSyntax::SQUARE.print(printer, values, statics, &[]);
}
