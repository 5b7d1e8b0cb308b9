//! Materializations: the code that joins converted values to unconverted ones. What a hook returns is
//! checked, and one that declines or fails leaves nothing behind.

use std::sync::Arc;

use unbraid_ir::{Builder, Diagnostic, Edit, Ir, Result, Type, Value, Values};

use crate::{TypeConverter, display_types};

pub(crate) type SourceHook = dyn Fn(&mut Builder<'_>, Type, &[Value]) -> Result<Option<Value>> + Send + Sync;
pub(crate) type TargetHook =
    dyn Fn(&mut Builder<'_>, &[Type], &[Value], Type) -> Result<Option<Values>> + Send + Sync;

/// Materializations. Hooks are asked newest first, and before those that an aggregate implies. Each
/// declines with `Ok(None)`.
impl TypeConverter {
    /// Adds a hook `(builder, type, pieces)` that rebuilds a value of the original `type`, for a user
    /// that was not converted.
    pub fn add_source_materialization(
        &mut self,
        hook: impl Fn(&mut Builder<'_>, Type, &[Value]) -> Result<Option<Value>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.source_hooks.push(Arc::new(hook));
        self
    }

    /// Adds a hook `(builder, types, inputs, original)` that makes pieces of `types`, for a converted
    /// user of a value that was not converted.
    ///
    /// `original` is the type that the value had. `inputs` is that one value, unless a pattern replaced
    /// it with values of yet other types.
    pub fn add_target_materialization<V: IntoIterator<Item = Value>>(
        &mut self,
        hook: impl Fn(&mut Builder<'_>, &[Type], &[Value], Type) -> Result<Option<V>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.target_hooks.push(Arc::new(move |b, types, inputs, original| {
            Ok(hook(b, types, inputs, original)?.map(Values::from_iter))
        }));
        self
    }

    /// Builds a value of type `ty` from `pieces`. It gives `None` if every hook declines.
    #[doc(alias = "materializeSourceConversion")]
    pub fn materialize_source(
        &self,
        b: &mut Builder<'_>,
        ty: Type,
        pieces: &[Value],
    ) -> Result<Option<Value>> {
        match self.source_by_hook(b, ty, pieces)? {
            None => attempt(b, |b| self.pack(b, ty, pieces)),
            found => Ok(found),
        }
    }

    /// Builds pieces of `types` from `inputs`, which stand for a value of type `original`. It gives `None`
    /// if every hook declines.
    #[doc(alias = "materializeTargetConversion")]
    pub fn materialize_target(
        &self,
        b: &mut Builder<'_>,
        types: &[Type],
        inputs: &[Value],
        original: Type,
    ) -> Result<Option<Values>> {
        match (self.target_by_hook(b, types, inputs, original)?, inputs) {
            (None, &[whole]) => attempt(b, |b| self.unpack(b, types, whole)),
            (found, _) => Ok(found),
        }
    }

    pub(crate) fn source_by_hook(
        &self,
        b: &mut Builder<'_>,
        ty: Type,
        pieces: &[Value],
    ) -> Result<Option<Value>> {
        let mut answers = self.source_hooks.iter().rev().map(|hook| {
            attempt(b, |b| {
                let value = hook(b, ty, pieces)?;
                value.map_or(Ok(()), |value| check(b, "a source materialization", &[value], &[ty]))?;
                Ok(value)
            })
        });
        answers.find_map(Result::transpose).transpose()
    }

    pub(crate) fn target_by_hook(
        &self,
        b: &mut Builder<'_>,
        types: &[Type],
        inputs: &[Value],
        original: Type,
    ) -> Result<Option<Values>> {
        let mut answers = self.target_hooks.iter().rev().map(|hook| {
            attempt(b, |b| {
                let pieces = hook(b, types, inputs, original)?;
                pieces
                    .as_ref()
                    .map_or(Ok(()), |pieces| check(b, "a target materialization", pieces, types))?;
                Ok(pieces)
            })
        });
        answers.find_map(Result::transpose).transpose()
    }
}

/// Runs `hook`, and undoes it unless it gives something.
fn attempt<T>(
    b: &mut Builder<'_>,
    hook: impl FnOnce(&mut Builder<'_>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    match b.transaction(|b| hook(b).map_err(Some)?.ok_or(None)) {
        Ok(found) => Ok(Some(found)),
        Err(error) => error.map_or(Ok(None), Err),
    }
}

pub(crate) fn have_types(ir: &Ir, values: &[Value], types: &[Type]) -> bool {
    values.iter().map(|value| value.ty(ir)).eq(types.iter().copied())
}

pub(crate) fn check(ir: &Ir, hook: &str, values: &[Value], types: &[Type]) -> Result {
    if have_types(ir, values, types) {
        return Ok(());
    }
    let given = display_types(ir, values.iter().map(|value| value.ty(ir)));
    let wanted = display_types(ir, types.iter().copied());
    Err(Diagnostic::new(format!("{hook} returned ({given}) where ({wanted}) was asked for")))
}
