//! Replacing values with their pieces. A replacement is checked in full before anything changes.

use smallvec::SmallVec;
use unbraid_ir::{Diagnostic, Edit, Ir, Op, Result, Type, Use, Value};
use unbraid_typeconv::display_types;

use super::ConversionPatternRewriter;

impl ConversionPatternRewriter<'_> {
    /// Replaces each result of `op` with its pieces, and erases `op`.
    ///
    /// The pieces of a result must have the types that the converter gives, or be one value of the
    /// result's own type. Otherwise this fails with both lists of types, unless the pattern is
    /// [`unchecked`](crate::PatternOptions::unchecked).
    #[inline]
    #[doc(alias = "replaceOpWithMultiple")]
    pub fn replace_op_with_multiple<P: AsRef<[Value]>>(
        &mut self,
        op: impl Into<Op>,
        pieces: impl IntoIterator<Item = P>,
    ) -> Result {
        let owned: SmallVec<[P; 2]> = pieces.into_iter().collect();
        self.replace_results(op.into(), &owned.iter().map(AsRef::as_ref).collect::<SmallVec<[_; 4]>>())
    }

    /// Makes `pieces` stand for `from` in all the uses that it has now. They are checked as those of a
    /// result are. If `from` was erased because it had no uses, nothing happens.
    pub fn replace_all_uses_with_multiple(&mut self, from: Value, pieces: &[Value]) -> Result {
        if from.is_live(self) {
            let is_exact = self.check(from, pieces, None)?;
            self.replace_uses(from, pieces, is_exact);
        }
        Ok(())
    }

    /// As [`replace_all_uses_with_multiple`](Self::replace_all_uses_with_multiple), for the uses that
    /// `select` accepts.
    #[doc(alias = "replaceUsesWithIf")]
    pub fn replace_uses_with_multiple_if(
        &mut self,
        from: Value,
        pieces: &[Value],
        mut select: impl FnMut(&Ir, Use) -> bool,
    ) -> Result {
        if from.is_live(self) {
            let is_exact = self.check(from, pieces, None)?;
            self.replace_some_uses(from, pieces, is_exact, &mut select);
        }
        Ok(())
    }

    /// Replaces the results of `op` with `values`, which are one for each, or all their pieces in order.
    pub(super) fn replace_with_list(&mut self, op: Op, values: &[Value]) -> Result {
        let count = op.result_count(self);
        if count == 1 {
            return self.replace_only_result(op, values);
        }
        let one_each = || values.chunks(1).collect::<SmallVec<[&[Value]; 4]>>();
        if self.have_types(values, op.result_types(self)) {
            return self.replace_results(op, &one_each());
        }
        let (mut wanted, mut counts) = (SmallVec::<[Type; 8]>::new(), SmallVec::<[usize; 4]>::new());
        for result in op.results(self.ir) {
            let types = self.active.converter.convert_value(self.ir, result);
            let types = types.unwrap_or_else(|_| vec![result.ty(self)].into());
            wanted.extend_from_slice(&types);
            counts.push(types.len());
        }
        if values.len() == count && !self.have_types(values, wanted.iter().copied()) {
            return self.replace_results(op, &one_each());
        }
        if values.len() != wanted.len() {
            return Err(self.mismatch(&format!("the {count} results"), values, &wanted));
        }
        let mut rest = values;
        let groups: SmallVec<[&[Value]; 4]> =
            counts.iter().filter_map(|&count| rest.split_off(..count)).collect();
        self.replace_results(op, &groups)
    }

    #[inline]
    fn replace_only_result(&mut self, op: Op, pieces: &[Value]) -> Result {
        let is_exact = self.check_result(op, 0, pieces)?;
        self.retire(op.result(self), pieces, is_exact);
        self.detach_and_erase(op);
        Ok(())
    }

    #[inline(always)]
    fn check_result(&self, op: Op, index: usize, pieces: &[Value]) -> Result<bool> {
        if pieces.iter().any(|piece| piece.defining_op(self) == Some(op)) {
            return Err(op.error(self, "cannot be replaced with its own result"));
        }
        self.check(op.result_at(self, index), pieces, Some(index))
    }

    pub(crate) fn replace_results(&mut self, op: Op, groups: &[&[Value]]) -> Result {
        let (count, given) = (op.result_count(self), groups.len());
        if count != given {
            return Err(
                op.error(self, format!("needs one list of pieces for each result: {count}, and not {given}"))
            );
        }
        let mut is_exact = SmallVec::<[bool; 8]>::new();
        for (index, pieces) in groups.iter().enumerate() {
            is_exact.push(self.check_result(op, index, pieces)?);
        }
        for (index, (pieces, is_exact)) in groups.iter().zip(is_exact).enumerate() {
            self.retire(op.result_at(self, index), pieces, is_exact);
        }
        self.detach_and_erase(op);
        Ok(())
    }

    /// Lets `pieces` take the place of `value`, which the caller then detaches or erases.
    #[inline]
    pub(super) fn retire(&mut self, value: Value, pieces: &[Value], is_exact: bool) {
        match *pieces {
            [one] if one.ty(self) == value.ty(self) => {
                self.state.mapping.forward(value, one);
                self.ir.replace_all_uses_with(value, one);
            }
            _ => self.record_pieces(value, pieces, is_exact),
        }
    }

    #[inline(always)]
    pub(super) fn record_pieces(&mut self, value: Value, pieces: &[Value], is_exact: bool) {
        let (ty, span) = (value.ty(self), self.state.mapping.store(pieces));
        self.state.mapping.replace(self.ir, value, span, self.active.converter_id, is_exact);
        if is_exact {
            self.settle_if_final(ty, span);
        }
    }

    #[inline]
    fn detach_and_erase(&mut self, op: Op) {
        if op.is_used(self) {
            self.ir.set_results(op, &[]);
        }
        self.plain().erase_op(op);
    }

    pub(super) fn erase_dropping_results(&mut self, op: Op) {
        for index in 0..op.result_count(self) {
            let result = op.result_at(self, index);
            if self.has_converted_types(result, &[]) {
                self.record_pieces(result, &[], true);
            } else if result.is_used(self) {
                self.state.mapping.erase(self.ir, result);
            }
        }
        self.detach_and_erase(op);
    }

    pub(super) fn replace_uses(&mut self, from: Value, pieces: &[Value], is_exact: bool) {
        let to = self.stand_in(from, pieces, is_exact);
        if from != to {
            self.state.mapping.forward(from, to);
            self.ir.replace_all_uses_with(from, to);
        }
    }

    pub(super) fn replace_some_uses(
        &mut self,
        from: Value,
        pieces: &[Value],
        is_exact: bool,
        select: &mut dyn FnMut(&Ir, Use) -> bool,
    ) {
        let to = self.stand_in(from, pieces, is_exact);
        self.ir.replace_uses_with_if(from, to, select);
    }

    /// A value with the type of `from` that `pieces` stand for.
    fn stand_in(&mut self, from: Value, pieces: &[Value], is_exact: bool) -> Value {
        let (ty, location) = (from.ty(self), from.location(self));
        if self.have_types(pieces, [ty]) {
            return pieces[0];
        }
        let near = from.block(self).or_else(|| from.users(self).next()?.block(self));
        let near = near.unwrap_or_else(|| self.cursor.point.block(self));
        let value = self.ir.detached_value(near, ty, location);
        self.record_pieces(value, pieces, is_exact);
        value
    }

    #[inline]
    pub(super) fn have_types(&self, values: &[Value], types: impl IntoIterator<Item = Type>) -> bool {
        values.iter().map(|value| value.ty(self)).eq(types)
    }

    #[inline]
    pub(super) fn has_converted_types(&self, value: Value, pieces: &[Value]) -> bool {
        let types = self.active.converter.convert_value(self.ir, value);
        types.is_ok_and(|types| self.have_types(pieces, types.iter().copied()))
    }

    /// Whether `pieces` are other than one value of the same type, and have the converted types of `value`.
    /// It fails if they are neither of the two, unless the pattern is unchecked.
    #[inline]
    fn check(&self, value: Value, pieces: &[Value], result: Option<usize>) -> Result<bool> {
        if self.have_types(pieces, [value.ty(self)]) {
            return Ok(false);
        }
        let is_exact = self.has_converted_types(value, pieces);
        if is_exact || !self.setup.pattern(self.active.pattern).is_checked {
            return Ok(is_exact);
        }
        let subject = result.map_or_else(|| "a value".to_owned(), |index| format!("result {index}"));
        let subject = format!("{subject} of type `{}`", display_types(self.cx, [value.ty(self)]));
        Err(self.mismatch(&subject, pieces, &self.active.converter.convert_value(self.ir, value)?))
    }

    #[cold]
    fn mismatch(&self, subject: &str, given: &[Value], wanted: &[Type]) -> Diagnostic {
        let pattern = &self.setup.pattern(self.active.pattern).info.name;
        let given = display_types(self.cx, given.iter().map(|value| value.ty(self)));
        let wanted = display_types(self.cx, wanted.iter().copied());
        format!(
            "pattern `{pattern}` replaces {subject} with ({given}), but the type converter gives ({wanted})"
        )
        .into()
    }
}
