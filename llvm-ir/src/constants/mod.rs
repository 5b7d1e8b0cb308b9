//! Constants as trees whose parts are shared, and their text.
//!
//! A tree knows how many elements it stands for and how deep it is. One that is past a limit is refused when it
//! is made, before any of it is written, so the functions here may recurse.

mod initializer;
mod literal;

use std::collections::BTreeMap;
use std::rc::Rc;

use unbraid_dialects::llvm::{Array, Ptr, Struct, Token};
use unbraid_ir::{Context, FloatKind, Int, Result, Type};

pub(crate) use self::initializer::{Evaluator, first_tag};
use self::literal::Elements;
use crate::text::{Hex, Quoted, comma};
use crate::types::{Types, lanes, part_count, part_type};

const MOST_ELEMENTS: u64 = 1 << 26;
const DEEPEST: usize = 200;

#[derive(Clone)]
pub(crate) struct Constant<'a> {
    ty: Type,
    form: Form<'a>,
}

#[derive(Clone)]
enum Form<'a> {
    Zero,
    Undef,
    Poison,
    /// Read as signed.
    Integer(Int),
    Float(u128),
    /// That of a symbol or a block, as it is written.
    Address(Rc<str>),
    /// The scalars from this position on.
    Elements(Rc<Elements<'a>>, u64),
    Aggregate(Rc<Aggregate<'a>>),
    Expression(Rc<Expression<'a>>),
}

/// `base`, with some of its parts replaced.
#[derive(Clone)]
struct Aggregate<'a> {
    base: Constant<'a>,
    parts: BTreeMap<u64, Constant<'a>>,
    size: Size,
}

/// `head`, then the operands with their types, then `tail`.
struct Expression<'a> {
    head: String,
    operands: Vec<Constant<'a>>,
    tail: String,
    size: Size,
}

#[derive(Clone, Copy)]
struct Size {
    elements: u64,
    depth: usize,
}

impl Size {
    const LEAF: Self = Self { elements: 1, depth: 0 };

    /// This size, with one more part.
    fn holding(self, part: Self) -> Result<Self> {
        Self { elements: self.elements.saturating_add(part.elements), depth: self.depth.max(part.depth + 1) }
            .checked()
    }

    fn checked(self) -> Result<Self> {
        if self.elements > MOST_ELEMENTS {
            return Err(
                format!("a constant spells out more than the limit of {MOST_ELEMENTS} elements").into()
            );
        }
        if self.depth > DEEPEST {
            return Err(format!("a constant nests deeper than the limit of {DEEPEST}").into());
        }
        Ok(self)
    }
}

impl<'a> Constant<'a> {
    fn size(&self) -> Size {
        match &self.form {
            Form::Elements(elements, _) => elements.size,
            Form::Aggregate(aggregate) => aggregate.size,
            Form::Expression(expression) => expression.size,
            _ => Size::LEAF,
        }
    }

    fn expression(ty: Type, head: String, operands: Vec<Self>, tail: String) -> Result<Self> {
        let size = operands.iter().try_fold(Size::LEAF, |size, operand| size.holding(operand.size()))?;
        Ok(Self { ty, form: Form::Expression(Rc::new(Expression { head, operands, tail, size })) })
    }

    /// The field or element at `index`.
    fn part(&self, cx: &Context, index: u64) -> Result<Self> {
        let whole =
            || format!("a part of this `{}` is not known before the program is linked", self.ty.display(cx));
        let ty = part_type(cx, self.ty, index).ok_or_else(whole)?;
        match &self.form {
            Form::Zero | Form::Undef | Form::Poison => Ok(Self { ty, form: self.form.clone() }),
            // The size of dense elements is that of their first parts, which must be like the others.
            Form::Elements(..) if self.ty.is::<Struct>(cx) && part_count(cx, ty).is_some() => {
                Err(format!("dense elements cannot fill `{}`", self.ty.display(cx)).into())
            }
            Form::Elements(elements, first) => elements.part(cx, ty, *first, index),
            Form::Aggregate(aggregate) => match aggregate.parts.get(&index) {
                Some(part) => Ok(part.clone()),
                None => aggregate.base.part(cx, index),
            },
            _ => Err(whole().into()),
        }
    }

    /// This with `part` at the end of `path`. It is changed in place where nothing else holds it.
    fn with_part(self, cx: &Context, path: &[i64], part: Self) -> Result<Self> {
        let Some((&index, rest)) = path.split_first() else { return Ok(part) };
        Size { elements: 1, depth: path.len() }.checked()?;
        let (ty, index) = (self.ty, index as u64);
        let mut aggregate = match self.form {
            Form::Aggregate(aggregate) => Rc::unwrap_or_clone(aggregate),
            _ => {
                let own = Size { elements: part_count(cx, ty).unwrap_or(0), depth: 0 };
                Aggregate { size: own.holding(self.size())?, base: self, parts: BTreeMap::new() }
            }
        };
        let old = match aggregate.parts.remove(&index) {
            Some(old) => {
                aggregate.size.elements -= old.size().elements - 1;
                old
            }
            None => aggregate.base.part(cx, index)?,
        };
        let part = old.with_part(cx, rest, part)?;
        let Size { elements, depth } = part.size();
        aggregate.size = aggregate.size.holding(Size { elements: elements - 1, depth })?;
        aggregate.parts.insert(index, part);
        Ok(Self { ty, form: Form::Aggregate(Rc::new(aggregate)) })
    }

    /// Appends its type and its value.
    pub(crate) fn put_typed(&self, cx: &Context, types: &mut Types<'_>, out: &mut String) -> Result {
        put!(*out, &types.spell(self.ty)?, " ");
        self.put(cx, types, out)
    }

    /// Appends its value.
    pub(crate) fn put(&self, cx: &Context, types: &mut Types<'_>, out: &mut String) -> Result {
        match &self.form {
            Form::Zero => put!(*out, zero(cx, self.ty)),
            Form::Undef => put!(*out, "undef"),
            Form::Poison => put!(*out, "poison"),
            Form::Integer(value) if self.ty == Type::I1 => {
                put!(*out, if *value == 0 { "false" } else { "true" })
            }
            Form::Integer(value) if let Some(value) = value.to_i64() => put!(*out, value),
            Form::Integer(value) => put!(*out, &value.to_string()),
            &Form::Float(bits) => put_float(self.ty.as_float(cx), bits, out),
            Form::Address(text) => put!(*out, text),
            Form::Elements(elements, first) if let Some(text) = elements.text(cx, self.ty, *first) => {
                put!(*out, "c", Quoted(text));
            }
            Form::Elements(elements, _) if elements.is_splat() && lanes(cx, self.ty).is_some() => {
                put!(*out, "splat (");
                self.part(cx, 0)?.put_typed(cx, types, out)?;
                put!(*out, ")");
            }
            Form::Elements(..) | Form::Aggregate(_) => self.put_parts(cx, types, out)?,
            Form::Expression(expression) => {
                put!(*out, &expression.head);
                for (index, operand) in expression.operands.iter().enumerate() {
                    put!(*out, comma(index));
                    operand.put_typed(cx, types, out)?;
                }
                put!(*out, &expression.tail);
            }
        }
        Ok(())
    }

    fn put_parts(&self, cx: &Context, types: &mut Types<'_>, out: &mut String) -> Result {
        let (open, close) = match self.ty.cast::<Struct>(cx) {
            Some(record) if record.packed(cx) => ("<{ ", " }>"),
            Some(_) => ("{ ", " }"),
            None if self.ty.is::<Array>(cx) => ("[", "]"),
            None => ("<", ">"),
        };
        put!(*out, open);
        for index in 0..part_count(cx, self.ty).unwrap_or(0) {
            put!(*out, comma(index as usize));
            self.part(cx, index)?.put_typed(cx, types, out)?;
        }
        put!(*out, close);
        Ok(())
    }
}

fn zero(cx: &Context, ty: Type) -> &'static str {
    match ty.integer_width(cx) {
        Some(1) => "false",
        Some(_) => "0",
        None if ty.is::<Ptr>(cx) => "null",
        None if ty.is::<Token>(cx) => "none",
        None => "zeroinitializer",
    }
}

/// Appends a float exactly: in decimal if six digits after the point do that, and otherwise as its bits.
pub(crate) fn put_float(kind: Option<FloatKind>, bits: u128, out: &mut String) {
    let double = match kind {
        Some(FloatKind::F16) => return put!(*out, "0xH", Hex(bits, 4)),
        Some(FloatKind::BF16) => return put!(*out, "0xR", Hex(bits, 4)),
        Some(FloatKind::F80) => return put!(*out, "0xK", Hex(bits, 20)),
        Some(FloatKind::F128) => return put!(*out, "0xL", Hex(bits, 16), Hex(bits >> 64, 16)),
        Some(FloatKind::F32) => widen(bits as u32),
        _ => f64::from_bits(bits as u64),
    };
    let decimal = format!("{double:.6e}");
    match decimal.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if decimal.parse() == Ok(double) => {
            put!(*out, &format!("{digits}e{power:+03}"))
        }
        _ => put!(*out, "0x", Hex(double.to_bits().into(), 16)),
    }
}

/// LLVM writes a `float` as the equal `double`. A NaN keeps its payload, which the processor might not.
fn widen(bits: u32) -> f64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => {
            f64::from_bits(u64::from(bits >> 31) << 63 | 0x7FF << 52 | u64::from(bits & 0x7F_FFFF) << 29)
        }
        number => number.into(),
    }
}
