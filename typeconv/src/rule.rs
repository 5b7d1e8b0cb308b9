//! Running type rules. Rules recurse on the call stack, but never deeply: a deep type has its parts
//! converted first, from the inside out, and a rule that recurses for ever is stopped.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use unbraid_ir::{Attr, Context, Diagnostic, Ir, Part, Result, Type, Value};

use crate::aggregate::Aggregate;
use crate::cache::Converted;
use crate::{OneToNTypeMapping, TypeConverter, display_types};

/// The depth at which the parts of a type are converted ahead of it.
const PREPARE_DEPTH: u32 = 16;
const MOST_DEPTH: u32 = 96;

/// A list of types may have this many times as many pieces as one type.
const LIST_FACTOR: usize = 16;

/// A rule's answer, unless it rejects the type by returning an error.
///
/// A rule may return anything that converts into this: a type, a list of types, or an `Option` of
/// either, where `None` declines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeRule {
    /// The rule is not about this type, so the next older one is asked.
    Declined,
    /// The type becomes these pieces.
    Converted(SmallVec<[Type; 4]>),
}

impl From<Type> for TypeRule {
    fn from(ty: Type) -> Self {
        [ty].into()
    }
}

impl From<&[Type]> for TypeRule {
    fn from(pieces: &[Type]) -> Self {
        Self::Converted(pieces.into())
    }
}

impl<const N: usize> From<[Type; N]> for TypeRule {
    fn from(pieces: [Type; N]) -> Self {
        pieces[..].into()
    }
}

impl From<Vec<Type>> for TypeRule {
    fn from(pieces: Vec<Type>) -> Self {
        Self::Converted(pieces.into())
    }
}

impl From<OneToNTypeMapping> for TypeRule {
    fn from(mapping: OneToNTypeMapping) -> Self {
        mapping.converted_types().into()
    }
}

impl<T: Into<TypeRule>> From<Option<T>> for TypeRule {
    fn from(answer: Option<T>) -> Self {
        answer.map_or(Self::Declined, Into::into)
    }
}

type OnType = dyn Fn(&TypeContext<'_>, Type) -> Result<TypeRule> + Send + Sync;
type OnValue = dyn Fn(&TypeContext<'_>, &Ir, Value) -> Result<TypeRule> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Rule {
    Type(Arc<OnType>),
    Value(Arc<OnValue>),
    Aggregate(Arc<Aggregate>),
}

/// What a type rule is handed. It dereferences to the [`Context`], and converts the types inside a type.
#[derive(Clone, Copy)]
pub struct TypeContext<'a> {
    converter: &'a TypeConverter,
    cx: &'a Context,
    depth: u32,
}

impl<'a> TypeContext<'a> {
    #[inline]
    pub(crate) fn new(converter: &'a TypeConverter, cx: &'a Context) -> Self {
        Self { converter, cx, depth: 0 }
    }

    /// As [`TypeConverter::convert_type`].
    #[inline]
    pub fn convert_type(&self, ty: Type) -> Result<&'a [Type]> {
        Ok(self.converter.pieces(self.cx, self.converted(ty)?))
    }

    /// As [`TypeConverter::convert_to_one`].
    #[inline]
    pub fn convert_to_one(&self, ty: Type) -> Result<Type> {
        match self.convert_type(ty)? {
            &[one] => Ok(one),
            pieces => Err(self.not_one(ty, pieces)),
        }
    }

    /// As [`TypeConverter::convert_types`].
    pub fn convert_types(&self, types: &[Type]) -> Result<OneToNTypeMapping> {
        let limit = self.converter.piece_limit().saturating_mul(LIST_FACTOR).max(types.len());
        self.convert_list(types, limit, "a list of types")
    }

    /// As [`TypeConverter::convert_type_attribute`].
    pub fn convert_type_attribute(&self, ty: Type, attr: Attr) -> Result<Option<Attr>> {
        let mut answers = self.converter.attribute_rules.iter().rev().map(|rule| rule(self, ty, attr));
        answers.find_map(Result::transpose).transpose()
    }

    #[inline]
    fn converted(&self, ty: Type) -> Result<&'a Converted> {
        self.converter.converted_at(self.cx, ty, self.depth)
    }

    #[cold]
    #[inline(never)]
    fn fill<'s>(&self, slot: &'s OnceLock<Result<Converted>>, ty: Type) -> Result<&'s Converted> {
        if slot.get().is_none() {
            if self.depth >= MOST_DEPTH {
                let ty = display_types(self.cx, [ty]);
                return Err(
                    format!("the rules for `{ty}` recurse past the limit of {MOST_DEPTH} levels").into()
                );
            }
            let inner = Self { depth: self.depth + 1, ..*self };
            if self.depth == PREPARE_DEPTH {
                inner.prepare_parts(ty);
            }
            // The rules run outside the cell, since they may ask for this very type.
            _ = slot
                .set(inner.run_rules(ty, None, 0).and_then(|found| found.ok_or_else(|| self.no_rule(ty))));
        }
        slot.wait().as_ref().map_err(|error| match self.depth {
            0 => error.clone().with_prefix(&format!("cannot convert `{}`: ", display_types(self.cx, [ty]))),
            _ => error.clone(),
        })
    }

    /// Converts the types inside `ty`, each after its own parts.
    fn prepare_parts(&self, ty: Type) {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(Part::Type(ty), false)];
        while let Some((part, is_ready)) = pending.pop() {
            match part {
                Part::Type(inner) if is_ready && inner != ty => _ = self.converted(inner),
                _ if is_ready || !seen.insert(part) => {}
                Part::Type(inner) if self.converter.cache.slot(self.cx, inner).get().is_some() => {}
                Part::Type(inner) => {
                    pending.push((part, true));
                    inner.kind(self.cx).for_each_part(|part| pending.push((part, false)));
                }
                Part::Attr(attr) => attr.kind(self.cx).for_each_part(|part| pending.push((part, false))),
            }
        }
    }

    /// Asks the rules from the newest down to that at `oldest`. Value rules are asked only if there is a value.
    pub(crate) fn run_rules(
        &self,
        ty: Type,
        value: Option<(&Ir, Value)>,
        oldest: usize,
    ) -> Result<Option<Converted>> {
        let limit = self.converter.piece_limit();
        for (index, rule) in self.converter.rules.iter().enumerate().skip(oldest).rev() {
            let answer = match (rule, value) {
                (Rule::Type(rule), _) => rule(self, ty)?,
                (Rule::Value(rule), Some((ir, value))) => rule(self, ir, value)?,
                (Rule::Value(_), None) => continue,
                (Rule::Aggregate(aggregate), _) => {
                    let Some(fields) = (aggregate.fields)(self.cx, ty) else { continue };
                    let count = self.count_pieces(&fields, limit, "a type")?;
                    return Ok(Some(Converted::aggregate(count, fields, index)));
                }
            };
            if let TypeRule::Converted(pieces) = answer {
                check_limit("a type", pieces.len(), limit)?;
                return Ok(Some(Converted::new(pieces)));
            }
        }
        Ok(None)
    }

    fn count_pieces(&self, types: &[Type], limit: usize, what: &str) -> Result<usize> {
        let mut count = 0usize;
        for &ty in types {
            count = count.saturating_add(self.converted(ty)?.count);
        }
        check_limit(what, count, limit).map(|()| count)
    }

    /// Counts first, so that what is past the limit is never written out.
    fn convert_list(&self, types: &[Type], limit: usize, what: &str) -> Result<OneToNTypeMapping> {
        self.count_pieces(types, limit, what)?;
        let mut mapping = OneToNTypeMapping::new();
        for &ty in types {
            mapping.push(ty, self.convert_type(ty)?);
        }
        Ok(mapping)
    }

    fn no_rule(&self, ty: Type) -> Diagnostic {
        let ty = display_types(self.cx, [ty]);
        format!("no rule takes `{ty}`; start from `TypeConverter::identity` to keep such types").into()
    }

    #[cold]
    fn not_one(&self, ty: Type, pieces: &[Type]) -> Diagnostic {
        let (ty, pieces) = (display_types(self.cx, [ty]), display_types(self.cx, pieces.iter().copied()));
        format!("`{ty}` becomes ({pieces}) where exactly one type is needed").into()
    }
}

impl TypeConverter {
    #[inline(always)]
    pub(crate) fn converted(&self, cx: &Context, ty: Type) -> Result<&Converted> {
        self.converted_at(cx, ty, 0)
    }

    #[inline(always)]
    fn converted_at(&self, cx: &Context, ty: Type, depth: u32) -> Result<&Converted> {
        let slot = self.cache.slot(cx, ty);
        match slot.get() {
            Some(Ok(converted)) => Ok(converted),
            _ => TypeContext { converter: self, cx, depth }.fill(slot, ty),
        }
    }
}

fn check_limit(what: &str, count: usize, limit: usize) -> Result {
    if count > limit {
        return Err(format!("{what} splits into {count} pieces or more, past the limit of {limit}").into());
    }
    Ok(())
}

impl Deref for TypeContext<'_> {
    type Target = Context;

    #[inline]
    fn deref(&self) -> &Context {
        self.cx
    }
}

impl fmt::Debug for TypeContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TypeContext").field("converter", self.converter).finish_non_exhaustive()
    }
}
