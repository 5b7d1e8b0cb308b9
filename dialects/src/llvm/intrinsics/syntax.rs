//! The custom syntax of a tabled intrinsic, which its row gives as the text that is printed, with holes.
//!
//! | Hole | Stands for |
//! |---|---|
//! | `%0`, `%*` | An operand; all of them |
//! | `^0`, `^r`, `^*`, `^f` | The type of an operand; of the result; of all operands; both as a function type |
//! | `$0`, `$*` | A property; the one property as `<{name = value}>` |
//! | `{}` | The dictionary of the other properties and the attributes, with a space before it |
//!
//! A type that is not written must follow from its [`Class`](super::Class).

use smallvec::{SmallVec, smallvec};
use unbraid_ir::text::{OpParser, OpPrinter, UnresolvedOperands};
use unbraid_ir::{Attr, AttrValue, Op, Result, Type};

use super::{Property, Row};
use crate::llvm::{ExceptionBehavior, RoundingMode, nodes};

enum Piece {
    /// A token or a space.
    Text(&'static str),
    /// The sigil, and what follows it.
    Hole(u8, u8),
}

fn pieces(row: &Row) -> impl Iterator<Item = Piece> + use<> {
    let mut rest = row.syntax.unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, hole) = match *rest.as_bytes() {
            [] => return None,
            [sigil @ (b'%' | b'^' | b'$' | b'{'), which, ..] => (2, Some(Piece::Hole(sigil, which))),
            [b'-', b'>', ..] => (2, None),
            _ => (rest.bytes().take_while(u8::is_ascii_lowercase).count().max(1), None),
        };
        let text;
        (text, rest) = rest.split_at(length);
        hole.or(Some(Piece::Text(text)))
    })
}

fn index(digit: u8) -> usize {
    usize::from(digit - b'0')
}

pub(super) fn parse(p: &mut OpParser<'_, '_>) -> Result {
    let (cx, row) = (p.context(), Row::of(p.context(), p.op_name()));
    let mut operands = UnresolvedOperands::new();
    let (mut types, mut result): (SmallVec<[Option<Type>; 5]>, _) =
        (smallvec![None; row.operands.len()], None);
    for piece in pieces(row) {
        match piece {
            Piece::Text(" ") => {}
            Piece::Text(token) => p.expect(token)?,
            Piece::Hole(b'{', _) => p.attr_dict()?,
            Piece::Hole(b'%', b'*') => operands = p.operands()?,
            // Where two are written out of order, the later one comes first.
            Piece::Hole(b'%', which) => operands.insert(index(which).min(operands.len()), p.operand()?),
            Piece::Hole(b'^', b'f') => {
                let (inputs, results) = p.function_type()?;
                p.add_results(results);
                return p.add_operands(&operands, inputs);
            }
            Piece::Hole(b'^', b'*') => types = p.types()?.into_iter().map(Some).collect(),
            Piece::Hole(b'^', b'r') => result = Some(p.ty()?),
            Piece::Hole(b'^', which) => types[index(which)] = Some(p.ty()?),
            Piece::Hole(_, b'*') => {
                p.expect("<")?;
                p.attr_dict()?;
                p.expect(">")?;
            }
            Piece::Hole(_, which) => {
                parse_property(p, row.properties[index(which)].1)
                    .map(|value| p.set_property_at(index(which), value))?;
            }
        }
    }
    let written = |index: usize| types.get(index).copied().flatten();
    p.add_results(result.or_else(|| row.result?.only(cx, written)).as_slice());
    let inferred = types
        .iter()
        .enumerate()
        .filter_map(|(at, ty)| ty.or_else(|| row.operands.get(at)?.only(cx, written)));
    p.add_operands(&operands, &inferred.collect::<SmallVec<[Type; 5]>>())
}

fn parse_property(p: &mut OpParser<'_, '_>, property: Property) -> Result<Attr> {
    match property {
        Property::F64 => f64::parse(p),
        Property::Rounding => RoundingMode::parse(p),
        Property::Exceptions => ExceptionBehavior::parse(p),
        Property::Node(kind) => nodes::parse_stripped(p, kind),
        _ => i64::parse(p),
    }
}

pub(super) fn print(p: &mut OpPrinter<'_, '_>, op: Op) {
    let (ir, row) = (p.ir(), Row::of(p.ir(), op.name(p.ir())));
    let mut shown = SmallVec::<[&str; 2]>::new();
    for piece in pieces(row) {
        match piece {
            Piece::Text(text) => p.write(text),
            Piece::Hole(b'{', _) => p.attr_dict(op, &shown),
            Piece::Hole(b'%', b'*') => p.values(op.operands(ir)),
            Piece::Hole(b'%', which) => p.value(op.operand(ir, index(which))),
            Piece::Hole(b'^', b'f') => p.function_type(op.operand_types(ir), op.result_types(ir)),
            Piece::Hole(b'^', b'*') => p.types(op.operand_types(ir)),
            Piece::Hole(b'^', b'r') => p.types(op.result_types(ir)),
            Piece::Hole(b'^', which) => p.ty(op.operand(ir, index(which)).ty(ir)),
            Piece::Hole(_, which) => {
                let slot = if which == b'*' { 0 } else { index(which) };
                let ((name, property), Some(value)) = (row.properties[slot], op.property_at(ir, slot)) else {
                    continue;
                };
                shown.push(name);
                match property {
                    _ if which == b'*' => write!(p, "<{{{name} = {}}}>", value.display(ir)),
                    Property::Rounding => RoundingMode::print(p, value),
                    Property::Exceptions => ExceptionBehavior::print(p, value),
                    Property::Node(_) => p.stripped_attribute(value),
                    _ => p.attribute_without_type(value),
                }
            }
        }
    }
}
