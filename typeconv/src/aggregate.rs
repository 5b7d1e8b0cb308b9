//! Struct-like types. One level's fields, pack and unpack give nesting, offsets and both
//! materializations, and none of them uses the call stack for depth.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::{Builder, Context, Diagnostic, Result, Type, TypedType, Value, Values};

use crate::cache::Converted;
use crate::materialize::{check, have_types};
use crate::rule::Rule;
use crate::{TypeConverter, display_types};

type FieldsOf = dyn Fn(&Context, Type) -> Option<Vec<Type>> + Send + Sync;
type Pack = dyn Fn(&mut Builder<'_>, Type, &[Value]) -> Result<Value> + Send + Sync;
type Unpack = dyn Fn(&mut Builder<'_>, Value, usize) -> Result<Value> + Send + Sync;

pub(crate) struct Aggregate {
    pub(crate) fields: Box<FieldsOf>,
    pack: Box<Pack>,
    unpack: Box<Unpack>,
}

/// A [`TypeConverter`] for types that are made of fields.
///
/// Describe one level of such a type, and the converter derives the rest: the pieces of nested
/// aggregates, [where each field's pieces are](TypeConverter::fields), and both materializations. The
/// inputs and results of a function type are converted too, and every other type stays.
///
/// It dereferences to a [`TypeConverter`], which takes further rules and hooks.
///
/// ```
/// use unbraid_ir::{Build, Context, OpName, OpState, Type};
/// use unbraid_typeconv::OneToNTypeConverter;
///
/// let types = OneToNTypeConverter::new().aggregate_matching(
///     |cx, ty| ty.as_tuple(cx).map(Vec::from),
///     |b, ty, fields| {
///         let make = OpState::new(OpName::get(b, "my.make"));
///         Ok(b.create(make.operands(fields).results(&[ty])).result(b))
///     },
///     |b, tuple, index| {
///         let ty = tuple.ty(b).as_tuple(b).ok_or("not a tuple")?[index];
///         let get = OpState::new(OpName::get(b, &format!("my.get{index}")));
///         Ok(b.create(get.operands(&[tuple]).results(&[ty])).result(b))
///     },
/// );
///
/// let cx = Context::new();
/// let nested = Type::tuple(&cx, &[Type::I1, Type::tuple(&cx, &[Type::I8, Type::I16])]);
/// assert_eq!(types.convert_type(&cx, nested)?, [Type::I1, Type::I8, Type::I16]);
/// assert_eq!(types.fields(&cx, nested).unwrap().range(1), 1..3);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct OneToNTypeConverter(TypeConverter);

impl OneToNTypeConverter {
    /// A converter that knows no aggregate yet.
    pub fn new() -> Self {
        Self(TypeConverter::identity())
    }

    /// Makes every type of kind `T` an aggregate.
    ///
    /// - `fields(cx, ty)` lists the types of its fields.
    /// - `pack(builder, ty, fields)` builds a value from one value for each field.
    /// - `unpack(builder, value, index)` builds the value of one field.
    #[must_use]
    pub fn aggregate<T: TypedType>(
        self,
        fields: impl Fn(&Context, T) -> Vec<Type> + Send + Sync + 'static,
        pack: impl Fn(&mut Builder<'_>, T, &[Value]) -> Result<Value> + Send + Sync + 'static,
        unpack: impl Fn(&mut Builder<'_>, Value, usize) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        self.aggregate_matching(
            move |cx, ty| ty.cast(cx).map(|ty| fields(cx, ty)),
            move |b, ty, values| pack(b, ty.cast(b).ok_or("not a type of this aggregate")?, values),
            unpack,
        )
    }

    /// As [`aggregate`](Self::aggregate), for all types for which `fields` gives a list.
    #[must_use]
    pub fn aggregate_matching(
        mut self,
        fields: impl Fn(&Context, Type) -> Option<Vec<Type>> + Send + Sync + 'static,
        pack: impl Fn(&mut Builder<'_>, Type, &[Value]) -> Result<Value> + Send + Sync + 'static,
        unpack: impl Fn(&mut Builder<'_>, Value, usize) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        let aggregate =
            Aggregate { fields: Box::new(fields), pack: Box::new(pack), unpack: Box::new(unpack) };
        self.0.add_rule(Rule::Aggregate(Arc::new(aggregate)));
        self
    }
}

impl Default for OneToNTypeConverter {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for OneToNTypeConverter {
    type Target = TypeConverter;

    fn deref(&self) -> &TypeConverter {
        &self.0
    }
}

impl DerefMut for OneToNTypeConverter {
    fn deref_mut(&mut self) -> &mut TypeConverter {
        &mut self.0
    }
}

impl From<OneToNTypeConverter> for TypeConverter {
    fn from(converter: OneToNTypeConverter) -> Self {
        converter.0
    }
}

impl From<OneToNTypeConverter> for Arc<TypeConverter> {
    fn from(converter: OneToNTypeConverter) -> Self {
        Arc::new(converter.0)
    }
}

/// An aggregate that is being packed or unpacked.
struct Level<'a> {
    aggregate: &'a Aggregate,
    fields: &'a [Type],
    /// The number of its fields that are done, and the types of the pieces of the others.
    done: usize,
    rest: &'a [Type],
    is_empty: bool,
}

impl<'a> Level<'a> {
    /// The next field's index and type, and the types of its pieces.
    fn advance(&mut self, converter: &TypeConverter, cx: &Context) -> Option<(usize, Type, &'a [Type])> {
        let (index, &ty) = (self.done, self.fields.get(self.done)?);
        self.done += 1;
        Some((index, ty, self.rest.split_off(..converter.converted(cx, ty).ok()?.count)?))
    }
}

impl TypeConverter {
    #[inline(always)]
    pub(crate) fn pieces<'a>(&self, cx: &Context, converted: &'a Converted) -> &'a [Type] {
        converted.pieces.get_or_init(|| self.flatten(cx, converted))
    }

    /// The pieces of an aggregate. One that occurs several times in it is taken apart once.
    #[cold]
    fn flatten(&self, cx: &Context, whole: &Converted) -> SmallVec<[Type; 4]> {
        let inside =
            |converted: &Converted| converted.fields.iter().flat_map(|it| it.types.clone()).rev().collect();
        let (mut pending, mut starts): (Vec<Type>, _) = (inside(whole), FxHashMap::<Type, usize>::default());
        let mut pieces = Vec::with_capacity(whole.count);
        while let Some(ty) = pending.pop() {
            let Some(field) = self.converted(cx, ty).ok().filter(|field| field.count != 0) else { continue };
            if let Some(known) = field.pieces.get() {
                pieces.extend_from_slice(known);
            } else if let Some(start) = starts.insert(ty, pieces.len()) {
                pieces.extend_from_within(start..start + field.count);
            } else {
                pending.append(&mut inside(field));
            }
        }
        pieces.into()
    }

    /// The top level of `ty`, if it is an aggregate. `pieces` are the types that it becomes.
    fn level<'a>(&'a self, cx: &Context, ty: Type, pieces: &'a [Type]) -> Option<Level<'a>> {
        let fields = self.converted(cx, ty).ok()?.fields.as_ref()?;
        let Rule::Aggregate(aggregate) = &self.rules[fields.rule] else { return None };
        Some(Level { aggregate, fields: &fields.types, done: 0, rest: pieces, is_empty: pieces.is_empty() })
    }

    /// Builds an aggregate from its pieces, if they are just those that it converts to.
    pub(crate) fn pack(&self, b: &mut Builder<'_>, ty: Type, mut pieces: &[Value]) -> Result<Option<Value>> {
        let types = self.convert_type(b, ty).ok().filter(|types| have_types(b, pieces, types));
        let Some(level) = types.and_then(|types| self.level(b, ty, types)) else { return Ok(None) };
        // A type with no pieces may hold exponentially many others, so each is built once.
        let mut empty = FxHashMap::<Type, Value>::default();
        let (mut open, mut built) = (vec![(ty, level)], Vec::new());
        while let Some((ty, level)) = open.last_mut() {
            let Some((_, field, types)) = level.advance(self, b) else {
                let first = built.len() - level.done;
                let value = (level.aggregate.pack)(b, *ty, &built[first..])?;
                check(b, "`pack`", &[value], &[*ty])?;
                if level.is_empty {
                    empty.insert(*ty, value);
                }
                built.truncate(first);
                built.push(value);
                open.pop();
                continue;
            };
            let (own, rest) = pieces.split_at(types.len());
            let known = if types == [field] { Some(own[0]) } else { empty.get(&field).copied() };
            if let Some(value) = known.map_or_else(|| self.source_by_hook(b, field, own), |v| Ok(Some(v)))? {
                built.push(value);
                pieces = rest;
            } else {
                open.push((field, self.level(b, field, types).ok_or_else(|| no_hook(b, "source", field))?));
            }
        }
        Ok(built.pop())
    }

    /// Builds the pieces of an aggregate, if `types` are just those that it converts to.
    pub(crate) fn unpack(&self, b: &mut Builder<'_>, types: &[Type], whole: Value) -> Result<Option<Values>> {
        let fits = self.convert_type(b, whole.ty(b)).is_ok_and(|own| own == types);
        let Some(level) = self.level(b, whole.ty(b), types).filter(|_| fits) else { return Ok(None) };
        let (mut open, mut pieces) = (vec![(whole, level)], Values::with_capacity(types.len()));
        while let Some((whole, level)) = open.last_mut() {
            let Some((index, field, types)) = level.advance(self, b) else {
                open.pop();
                continue;
            };
            if types.is_empty() {
                continue;
            }
            let value = (level.aggregate.unpack)(b, *whole, index)?;
            check(b, "`unpack`", &[value], &[field])?;
            if types == [field] {
                pieces.push(value);
            } else if let Some(values) = self.target_by_hook(b, types, &[value], field)? {
                pieces.extend(values);
            } else {
                open.push((value, self.level(b, field, types).ok_or_else(|| no_hook(b, "target", field))?));
            }
        }
        Ok(Some(pieces))
    }
}

fn no_hook(cx: &Context, kind: &str, field: Type) -> Diagnostic {
    let field = display_types(cx, [field]);
    format!("no hook takes the field of type `{field}`; add one with `add_{kind}_materialization`").into()
}
