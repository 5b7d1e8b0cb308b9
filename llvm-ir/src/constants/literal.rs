//! The constant that an attribute stands for.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::{Array, Node, Ptr};
use unbraid_ir::{Attr, AttrKind, Context, Diagnostic, Int, Result, Signedness, Type, TypeKind};

use super::{Constant, Evaluator, Form, Size};
use crate::types::{lanes, part_count, part_type};

/// The scalars of dense elements in row-major order, which repeat if there are too few.
pub(super) struct Elements<'a> {
    data: Cow<'a, [u8]>,
    scalar: Type,
    /// The bytes of a scalar.
    stride: usize,
    pub(super) size: Size,
}

impl<'a> Elements<'a> {
    pub(super) fn is_splat(&self) -> bool {
        self.data.len() == self.stride
    }

    /// The part at `index`, which has the type `ty`, of the aggregate that starts at the scalar `first`.
    pub(super) fn part(
        self: &Rc<Self>,
        cx: &Context,
        ty: Type,
        first: u64,
        index: u64,
    ) -> Result<Constant<'a>> {
        let position = first + index * scalars(cx, ty).1.elements;
        if part_count(cx, ty).is_some() {
            return Ok(Constant { ty, form: Form::Elements(self.clone(), position) });
        }
        let bytes = &self.data[position as usize * self.stride % self.data.len()..][..self.stride];
        number(cx, ty, self.scalar, &Int::from_le_bytes(bytes)).ok_or_else(|| misfit(cx, "an element", ty))
    }

    /// The bytes of an array of `i8` that starts at the scalar `first`, if they are all stored.
    pub(super) fn text(&self, cx: &Context, ty: Type, first: u64) -> Option<&[u8]> {
        let array = ty.cast::<Array>(cx).filter(|array| array.element(cx) == Type::I8)?;
        let all = (self.scalar.bit_width(cx) == Some(8)).then_some(&self.data)?;
        all.get(first as usize..)?.get(..array.length(cx) as usize)
    }
}

/// The first scalar inside `ty`, and the size of `ty` if all its parts are like the first.
fn scalars(cx: &Context, mut ty: Type) -> (Type, Size) {
    let mut size = Size::LEAF;
    while let Some((count, part)) = part_count(cx, ty).zip(part_type(cx, ty, 0)) {
        (ty, size) = (part, Size { elements: size.elements.saturating_mul(count), depth: size.depth + 1 });
    }
    (ty, size)
}

fn width(cx: &Context, scalar: Type) -> Option<u32> {
    if scalar == Type::INDEX { Some(Type::INDEX_WIDTH) } else { scalar.bit_width(cx) }
}

/// The number of type `source` that has these low `bits`, as a `ty`. An integer is resized, and a float may
/// be held in an integer of its width.
fn number<'a>(cx: &Context, ty: Type, source: Type, bits: &Int) -> Option<Constant<'a>> {
    let form = match (source.kind(cx), ty.integer_width(cx)) {
        (TypeKind::Float(kind), None) if source == ty => Form::Float(bits.wrap_unsigned(kind.width()).to()?),
        (TypeKind::Float(kind), Some(to)) if kind.width() == to => Form::Integer(bits.wrap_signed(to)),
        (
            TypeKind::Integer { width: from @ 1, .. }
            | TypeKind::Integer { width: from, signedness: Signedness::Unsigned },
            Some(to),
        ) => Form::Integer(bits.wrap_unsigned(from).wrap_signed(to)),
        (TypeKind::Integer { .. } | TypeKind::Index, Some(to)) => {
            Form::Integer(bits.wrap_signed(width(cx, source)?).wrap_signed(to))
        }
        _ => return None,
    };
    Some(Constant { ty, form })
}

#[cold]
fn misfit(cx: &Context, what: &str, ty: Type) -> Diagnostic {
    format!("{what} is no constant of the type `{}`", ty.display(cx)).into()
}

impl<'a> Evaluator<'a> {
    /// `value` as a constant of type `ty`.
    #[inline]
    pub(crate) fn literal(&self, value: Attr, ty: Type) -> Result<Constant<'a>> {
        self.nested_literal(value, ty, 0, &mut FxHashMap::default())
    }

    fn nested_literal(
        &self,
        value: Attr,
        ty: Type,
        depth: usize,
        arrays: &mut FxHashMap<(Attr, Type), Constant<'a>>,
    ) -> Result<Constant<'a>> {
        let cx: &'a Context = self.ir;
        let of = |form| Some(Constant { ty, form });
        let constant = match value.kind(cx) {
            AttrKind::Integer { ty: source, value } => number(cx, ty, source, &value),
            AttrKind::Float { ty: source, bits } => number(cx, ty, source, &bits.into()),
            AttrKind::String { bytes, .. } => elements(cx, ty, Type::I8, bytes.len() as u64, bytes.into())?,
            AttrKind::DenseElements { ty: shaped, data } => dense(cx, ty, shaped, data.into())?,
            AttrKind::DenseResource { ty: shaped, blob: Some(blob), .. } => {
                let data = blob.as_bytes(cx).and_then(|blob| blob.get(4..)).unwrap_or_default();
                dense(cx, ty, shaped, data.into())?
            }
            AttrKind::SparseElements { ty: shaped, indices, values } => {
                sparse(cx, ty, shaped, indices, values)?
            }
            AttrKind::SymbolRef { nested: [], .. } if ty.is::<Ptr>(cx) => {
                of(Form::Address(self.symbol(value)?.into()))
            }
            AttrKind::Array(_) if let Some(known) = arrays.get(&(value, ty)) => Some(known.clone()),
            AttrKind::Array(items) if part_count(cx, ty) == Some(items.len() as u64) => {
                Size { elements: 1, depth }.checked()?;
                let mut whole = Constant { ty, form: Form::Zero };
                for (index, &item) in (0..).zip(items) {
                    let part = self.nested_literal(item, whole.part(cx, index)?.ty, depth + 1, arrays)?;
                    whole = whole.with_part(cx, &[index as i64], part)?;
                }
                Some(arrays.entry((value, ty)).or_insert(whole).clone())
            }
            _ => match Node::of(cx, value).map(Node::kind) {
                Some("zero") => of(Form::Zero),
                Some("undef") => of(Form::Undef),
                Some("poison") => of(Form::Poison),
                _ => None,
            },
        };
        constant.ok_or_else(|| misfit(cx, &format!("`{}`", value.display(cx)), ty))
    }
}

/// The scalar type of elements, and how many scalars each has.
fn element_layout(cx: &Context, shaped: Type) -> Option<(Type, u64)> {
    let element = shaped.element(cx)?;
    Some(if let TypeKind::Complex(part) = element.kind(cx) { (part, 2) } else { (element, 1) })
}

fn dense<'a>(cx: &Context, ty: Type, shaped: Type, data: Cow<'a, [u8]>) -> Result<Option<Constant<'a>>> {
    let Some((scalar, each)) = element_layout(cx, shaped) else { return Ok(None) };
    let count =
        shaped.shape(cx).unwrap_or_default().iter().fold(each, |all, &size| all.saturating_mul(size as u64));
    elements(cx, ty, scalar, count, data)
}

/// `count` scalars, or else a splat, as a `ty`. It is `None` if they do not fit.
fn elements<'a>(
    cx: &Context,
    ty: Type,
    scalar: Type,
    count: u64,
    data: Cow<'a, [u8]>,
) -> Result<Option<Constant<'a>>> {
    let (stride, size) = (width(cx, scalar).unwrap_or(0).div_ceil(8).max(1) as usize, scalars(cx, ty).1);
    let stored = (data.len() / stride) as u64;
    if part_count(cx, ty).is_none() {
        return Ok(number(cx, ty, scalar, &Int::from_le_bytes(&data)).filter(|_| count == 1 && stored == 1));
    }
    let is_whole = data.len().is_multiple_of(stride) && (stored == count || matches!(stored, 1 | 2));
    if !is_whole || size.elements != count && !lanes(cx, ty).is_some_and(|(_, scalable)| scalable) {
        return Ok(None);
    }
    if data.iter().all(|&byte| byte == 0) {
        return Ok(Some(Constant { ty, form: Form::Zero }));
    }
    // What the input spells out already is not held to the limit.
    Size { elements: size.elements.saturating_sub(stored), ..size }.checked()?;
    let size = Size { elements: size.elements.max(1), ..size };
    Ok(Some(Constant { ty, form: Form::Elements(Rc::new(Elements { data, scalar, stride, size }), 0) }))
}

fn sparse<'a>(
    cx: &Context,
    ty: Type,
    shaped: Type,
    indices: Attr,
    values: Attr,
) -> Result<Option<Constant<'a>>> {
    let (Some(shape), Some(count), Some((scalar, each)), AttrKind::DenseElements { data: values, .. }) =
        (shaped.shape(cx), shaped.element_count(cx), element_layout(cx, shaped), values.kind(cx))
    else {
        return Ok(None);
    };
    let stride = width(cx, scalar).unwrap_or(0).div_ceil(8).max(1) as usize * each as usize;
    Size { elements: count.saturating_mul(stride.div_ceil(16) as u64), depth: 0 }.checked()?;
    let mut data = vec![0; count as usize * stride];
    let coordinates: Vec<_> =
        indices.elements(cx).into_iter().flatten().filter_map(|it| it.as_i64(cx)).collect();
    for (place, value) in coordinates.chunks(shape.len().max(1)).zip(values.chunks(stride).cycle()) {
        let position = place.iter().zip(shape).fold(0, |outer, (&index, &size)| outer * size + index);
        let Some(slot) = data.chunks_mut(stride).nth(position as usize) else { return Ok(None) };
        slot.copy_from_slice(value);
    }
    dense(cx, ty, shaped, data.into())
}
