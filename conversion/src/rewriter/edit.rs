//! The edits that the driver has to hear of: those that replace values, for the value mapping, and those
//! that change an op on purpose, so that it is made legal again. An op whose operand was merely replaced
//! keeps its turn.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use unbraid_ir::{Attr, Block, Build, Cursor, Edit, Ir, Op, OpName, Replacement, Result, Use, Value};

use super::ConversionPatternRewriter;

/// The IR and the cursor, with the edits as `Edit` defines them.
pub(crate) struct Plain<'a>(&'a mut Ir, &'a mut Cursor);

impl Edit for Plain<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>) {
        (self.0, Some(self.1))
    }
}

impl ConversionPatternRewriter<'_> {
    #[inline]
    pub(crate) fn plain(&mut self) -> Plain<'_> {
        Plain(self.ir, &mut self.cursor)
    }

    #[inline]
    pub(crate) fn touch(&mut self, op: Op) {
        if self.state.touched.last() != Some(&op) {
            self.state.touched.push(op);
        }
    }
}

macro_rules! touching {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        fn $name(&mut self, op: impl Into<Op>, $($argument: $ty),*) $(-> $result)? {
            let op = op.into();
            self.touch(op);
            self.ir.$name(op, $($argument),*)
        }
    )*};
}

impl Edit for ConversionPatternRewriter<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Ir, Option<&mut Cursor>) {
        (self.ir, Some(&mut self.cursor))
    }

    fn transaction<T, E>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let (cursor, touched) = (self.cursor, self.state.touched.len());
        let (mark, checkpoint) = (self.state.mapping.mark(), self.ir.checkpoint());
        let outcome = catch_unwind(AssertUnwindSafe(|| edit(self)));
        if let Ok(Ok(_)) = outcome {
            self.ir.commit(checkpoint);
        } else {
            self.ir.rollback(checkpoint);
            self.state.mapping.rollback(mark);
            self.state.touched.truncate(touched);
            self.cursor = cursor;
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    #[inline]
    fn replace_op(&mut self, op: impl Into<Op>, with: impl Replacement) -> Result {
        let values = with.into_values(self.ir);
        self.replace_with_list(op.into(), &values)
    }

    #[inline]
    fn erase_op(&mut self, op: impl Into<Op>) {
        self.erase_dropping_results(op.into());
    }

    #[inline]
    fn replace_all_uses_with(&mut self, from: Value, to: Value) {
        self.replace_uses(from, &[to], self.has_converted_types(from, &[to]));
    }

    fn replace_uses_with_if(&mut self, from: Value, to: Value, mut select: impl FnMut(&Ir, Use) -> bool) {
        self.replace_some_uses(from, &[to], self.has_converted_types(from, &[to]), &mut select);
    }

    touching! {
        fn set_operand(index: usize, value: Value);
        fn set_operands(values: &[Value]);
        fn set_operand_group(group: usize, part: usize, values: &[Value]);
        fn expand_operands(values: &[Value], counts: &[u32]);
        fn set_successor(index: usize, block: Block);
        fn set_successors(blocks: &[Block]);
        fn set_results(values: &[Value]);
        fn expand_results(values: &[Value], counts: &[u32]);
        fn set_property_at(slot: usize, value: impl Into<Option<Attr>>);
        fn set_property(name: &str, value: impl Into<Option<Attr>>) -> Result;
        fn set_attributes(dictionary: Option<Attr>);
        fn set_attribute(name: &str, value: impl Into<Option<Attr>>);
        fn rename_op(name: OpName, properties: &[Option<Attr>]);
    }
}

impl Build for ConversionPatternRewriter<'_> {}
