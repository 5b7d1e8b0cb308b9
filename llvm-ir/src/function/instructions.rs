//! The instructions that compute values and that branch.

use unbraid_dialects::llvm::{
    Array, Br, CondBr, ExtractValue, FCmp, ICmp, InsertValue, IntToPtr, LandingPad, ShuffleVector, Switch,
};
use unbraid_ir::{Attr, Op, Result, Type, TypedOp};

use super::Body;
use crate::module::Tables;
use crate::opcodes::{Opcode, Shape, cast_word};
use crate::text::{List, when};
use crate::types::lanes;

/// `op` as the kind that its [`Shape`] stands for.
pub(super) fn known<T: TypedOp>(op: Op) -> T {
    T::from_op_unchecked(op)
}

impl Body<'_, '_> {
    /// Appends what stands between the name of the result and the location.
    pub(super) fn put_instruction(&mut self, op: Op, Opcode { word, shape }: Opcode) -> Result {
        let (ir, locals, out) = (self.tables.ir, self.locals, &mut *self.out);
        let typed = |index| locals.typed(op.operand(ir, index));
        let name = |index| locals.name(op.operand(ir, index));
        let operands = || List(op.operands(ir).map(|operand| locals.typed(operand)));
        let successor = |index| locals.successor(ir, op, index);
        match shape {
            Shape::Binary(flag) => {
                put!(*out, word);
                flag.put(ir, op, out);
                put!(*out, " ", typed(0), ", ", name(1));
            }
            Shape::Cast(flag) => {
                let actual = cast_word(ir, word, op.operand(ir, 0).ty(ir), op.result(ir).ty(ir))?;
                put!(*out, actual);
                if actual == word {
                    flag.put(ir, op, out);
                }
                put!(*out, " ", typed(0), " to ", locals.ty(op.result(ir)));
                self.put_dereferenceable(op.cast::<IntToPtr>(ir).and_then(|op| op.dereferenceable(ir)));
            }
            Shape::Listed(flag) => {
                put!(*out, word);
                flag.put(ir, op, out);
                put!(*out, when(op.operand_count(ir) != 0, " "), operands());
            }
            Shape::ICmp => {
                put!(*out, "icmp ", known::<ICmp>(op).predicate(ir).keyword(), " ", typed(0), ", ", name(1))
            }
            Shape::FCmp => {
                let predicate = known::<FCmp>(op).predicate(ir).keyword().trim_start_matches('_');
                put!(
                    *out,
                    "fcmp",
                    known::<FCmp>(op).fastmath(ir),
                    " ",
                    predicate,
                    " ",
                    typed(0),
                    ", ",
                    name(1)
                );
            }
            Shape::ExtractValue => put_access(word, operands(), known::<ExtractValue>(op).position(ir), out)?,
            Shape::InsertValue => put_access(word, operands(), known::<InsertValue>(op).position(ir), out)?,
            Shape::ShuffleVector => self.put_shuffle(known(op))?,
            Shape::GetElementPtr => self.put_get_element_ptr(known(op))?,
            Shape::Alloca => self.put_alloca(known(op))?,
            Shape::Load => self.put_load(known(op))?,
            Shape::Store => self.put_store(known(op))?,
            Shape::AtomicRmw => self.put_atomic_rmw(known(op))?,
            Shape::CmpXchg => self.put_cmp_xchg(known(op))?,
            Shape::Fence => self.put_fence(known(op)),
            Shape::VaArg => put!(*out, "va_arg ", typed(0), ", ", locals.ty(op.result(ir))),
            Shape::Call => self.put_call(known(op))?,
            Shape::Invoke => self.put_invoke(known(op))?,
            Shape::CallIntrinsic => self.put_call_intrinsic(known(op))?,
            Shape::InlineAsm => self.put_inline_asm(known(op))?,
            Shape::Intrinsic(signature) => self.put_intrinsic(op, word, signature)?,
            Shape::LandingPad => self.put_landing_pad(known(op))?,
            Shape::Return => put!(*out, "ret ", operands(), when(op.operand_count(ir) == 0, "void")),
            Shape::Br => {
                put!(*out, "br ", successor(0));
                self.put_loop(known::<Br>(op).loop_annotation(ir))?;
            }
            Shape::CondBr => {
                put!(*out, "br ", typed(0), ", ", successor(0), ", ", successor(1));
                self.put_weights(known::<CondBr>(op).branch_weights(ir));
                self.put_loop(known::<CondBr>(op).loop_annotation(ir))?;
            }
            Shape::Switch => self.put_switch(known(op))?,
            Shape::IndirectBr => put!(
                *out,
                "indirectbr ",
                typed(0),
                ", [",
                List((0..op.successors(ir).len()).map(successor)),
                "]"
            ),
            Shape::Constant | Shape::BlockTag | Shape::Record(_) => unreachable!("these are no instructions"),
        }
        Ok(())
    }

    fn put_shuffle(&mut self, op: ShuffleVector) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        let (length, scalable) = lanes(ir, op.first(ir).ty(ir)).unwrap_or_default();
        let mask = op.mask(ir);
        if let Some(lane) = mask.iter().find(|&&lane| lane >= 2 * length as i64) {
            return Err(format!("its mask picks the lane {lane} of {}", 2 * length).into());
        }
        let ty = self.tables.types.spell(op.result(ir).ty(ir).with_element(ir, Type::I32))?;
        put!(
            *self.out,
            "shufflevector ",
            locals.typed(op.first(ir)),
            ", ",
            locals.typed(op.second(ir)),
            ", ",
            &ty
        );
        if scalable {
            put!(*self.out, " zeroinitializer");
        } else {
            let picks =
                mask.iter().map(|&lane| ("i32 ", (lane >= 0).then_some(lane), when(lane < 0, "poison")));
            put!(*self.out, " <", List(picks), ">");
        }
        Ok(())
    }

    fn put_landing_pad(&mut self, op: LandingPad) -> Result {
        let Tables { ir, constants, opcodes, types, .. } = self.tables;
        put!(*self.out, "landingpad ", self.locals.ty(op.result(ir)), when(op.cleanup(ir), " cleanup"));
        for clause in op.operands(ir) {
            put!(*self.out, if clause.ty(ir).is::<Array>(ir) { " filter " } else { " catch " });
            constants.evaluate(clause, opcodes, types)?.put_typed(ir, types, self.out)?;
        }
        Ok(())
    }

    fn put_switch(&mut self, op: Switch) -> Result {
        let (Tables { ir, constants, types, .. }, locals) = (&mut *self.tables, self.locals);
        let (ir, flag) = (*ir, op.flag(ir));
        put!(*self.out, "switch ", locals.typed(flag), ", ", locals.successor(ir, *op, 0), " [\n");
        let mut seen = rustc_hash::FxHashSet::default();
        for (index, value) in
            (1..).zip(op.case_values(ir).and_then(|values| values.elements(ir)).into_iter().flatten())
        {
            if !seen.insert(value) {
                return Err(format!("it has two cases for `{}`", value.display(ir)).into());
            }
            put!(*self.out, "    ");
            constants.literal(value, flag.ty(ir))?.put_typed(ir, types, self.out)?;
            put!(*self.out, ", ", locals.successor(ir, *op, index), "\n");
        }
        put!(*self.out, "  ]");
        self.put_weights(op.branch_weights(ir));
        Ok(())
    }

    pub(super) fn put_weights(&mut self, weights: Option<&[i64]>) {
        if let Some(weights @ [_, ..]) = weights {
            let items =
                joined!("!\"branch_weights\", ", List(weights.iter().map(|&weight| ("i32 ", weight))));
            put!(*self.out, ", !prof ", self.tables.metadata.tuple(&items));
        }
    }

    fn put_loop(&mut self, annotation: Option<Attr>) -> Result {
        if let Some(annotation) = annotation {
            let Tables { locations, metadata, .. } = self.tables;
            put!(*self.out, ", !llvm.loop ", locations.of_loop(metadata, annotation, self.scope)?);
        }
        Ok(())
    }
}

fn put_access(word: &str, operands: impl crate::text::Piece, position: &[i64], out: &mut String) -> Result {
    if position.is_empty() || position.iter().any(|&index| u32::try_from(index).is_err()) {
        return Err("its position needs at least one index, and each must fit in 32 bits".into());
    }
    put!(*out, word, " ", operands, ", ", List(position.iter().copied()));
    Ok(())
}
