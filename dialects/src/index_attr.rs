//! What `affine` and `index` share, since either may be built without the other.

use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Attr, AttrValue, Context, Result, Type};

/// The kind of an attribute that is an integer of type `index`. A format writes it without its type.
#[derive(Clone, Copy, Debug)]
pub enum IndexAttr {}

impl AttrValue for IndexAttr {
    type Value<'a> = i64;

    const EXPECTED: &'static str = "an integer of type `index`";

    fn from_attr(cx: &Context, attr: Attr) -> Option<i64> {
        attr.as_i64(cx).filter(|_| attr.ty(cx) == Some(Type::INDEX))
    }

    fn to_attr(cx: &Context, value: i64) -> Attr {
        Attr::integer(cx, Type::INDEX, value)
    }

    fn parse(parser: &mut Parser<'_>) -> Result<Attr> {
        parser.attribute_of_type(Type::INDEX)
    }

    fn print(printer: &mut Printer<'_>, attr: Attr) {
        printer.attribute_without_type(attr);
    }
}
