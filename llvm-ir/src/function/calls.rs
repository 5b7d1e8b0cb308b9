//! Calls of functions, of inline assembly, and of intrinsics by LLVM's names.

use unbraid_dialects::llvm::{AsmDialect, Call, CallIntrinsic, Function, InlineAsm, Invoke, TailCallKind};
use unbraid_ir::{Attr, Op, Result, Type};

use super::Body;
use crate::module::Tables;
use crate::opcodes::liberties;
use crate::text::{List, Piece, Quoted, checked_name, comma, quoted, when};

/// The variadic intrinsics, and how many arguments each has before the rest.
const VARIADIC: [(&str, usize); 8] = [
    ("llvm.experimental.deoptimize", 0),
    ("llvm.experimental.gc.statepoint", 5),
    ("llvm.experimental.guard", 1),
    ("llvm.experimental.patchpoint", 4),
    ("llvm.experimental.stackmap", 2),
    ("llvm.fake.use", 0),
    ("llvm.icall.branch.funnel", 0),
    ("llvm.localescape", 0),
];

impl Piece for TailCallKind {
    fn put(self, out: &mut String) {
        put!(*out, (self != Self::Unspecified).then_some((self.keyword(), " ")));
    }
}

impl Body<'_, '_> {
    pub(super) fn put_call(&mut self, op: Call) -> Result {
        let ir = self.tables.ir;
        put!(*self.out, op.tail_call(ir), "call", liberties(ir, *op, Some(op.fastmath(ir))), op.cconv(ir));
        self.put_output(*op, op.res_attrs(ir), op.var_callee_type(ir))?;
        self.put_callee_and_arguments(*op, op.arg_attrs(ir))?;
        let forwards = op.tail_call(ir) == TailCallKind::MustTail
            && op.enclosing::<Function>(ir).is_some_and(|caller| caller.signature(ir).variadic(ir));
        let is_first = self.out.ends_with('(');
        put!(
            *self.out,
            when(forwards, if is_first { "..." } else { ", ..." }),
            ")",
            self.tables.attributes.of_call(ir, op)
        );
        self.put_bundles(*op);
        self.put_aliasing(*op, Call::ACCESS_GROUPS_SLOT)
    }

    pub(super) fn put_invoke(&mut self, op: Invoke) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        put!(*self.out, "invoke", op.cconv(ir));
        self.put_output(*op, op.res_attrs(ir), op.var_callee_type(ir))?;
        self.put_callee_and_arguments(*op, op.arg_attrs(ir))?;
        put!(*self.out, ")");
        self.put_bundles(*op);
        put!(*self.out, " to ", locals.successor(ir, *op, 0), " unwind ", locals.successor(ir, *op, 1));
        self.put_weights(op.branch_weights(ir));
        Ok(())
    }

    /// It is not declared: LLVM does that as it reads the call, and completes the name from the types.
    pub(super) fn put_call_intrinsic(&mut self, op: CallIntrinsic) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        let name = op.intrinsic(ir);
        put!(*self.out, "call", liberties(ir, *op, Some(op.fastmath(ir))));
        self.put_output(*op, op.res_attrs(ir), None)?;
        if let Some(&(_, fixed)) = VARIADIC.iter().find(|(prefix, _)| name.starts_with(prefix)) {
            let inputs = op.operands(ir).take(fixed).map(|operand| locals.ty(operand));
            put!(*self.out, "(", List(inputs.chain(["..."])), ") ");
        }
        put!(*self.out, "@", checked_name(name.as_bytes())?);
        self.put_arguments(*op, 0, op.arg_attrs(ir))?;
        put!(*self.out, ")");
        self.put_bundles(*op);
        Ok(())
    }

    pub(super) fn put_inline_asm(&mut self, op: InlineAsm) -> Result {
        let ir = self.tables.ir;
        put!(*self.out, op.tail_call(ir), "call");
        self.put_output(*op, None, None)?;
        put!(
            *self.out,
            "asm ",
            when(op.has_side_effects(ir), "sideeffect "),
            when(op.is_align_stack(ir), "alignstack ")
        );
        put!(*self.out, when(op.asm_dialect(ir) == Some(AsmDialect::Intel), "inteldialect "));
        put!(*self.out, quoted(op.asm_string(ir)), ", ", quoted(op.constraints(ir)));
        self.put_arguments(*op, 0, op.operand_attrs(ir))?;
        put!(*self.out, ")");
        Ok(())
    }

    /// The attributes and the type of the result, or the whole type of a variadic callee, and then a space.
    pub(super) fn put_output(
        &mut self,
        op: Op,
        dictionaries: Option<&[Attr]>,
        variadic: Option<Type>,
    ) -> Result {
        let Tables { ir, types, attributes, .. } = self.tables;
        put!(*self.out, attributes.parameter(ir, types, dictionaries, 0)?, " ");
        match (variadic, self.locals.result(ir, op)) {
            (Some(ty), _) => put!(*self.out, &types.spell(ty)?, " "),
            (None, Some(_)) => put!(*self.out, self.locals.ty(op.result(ir)), " "),
            (None, None) => put!(*self.out, "void "),
        }
        Ok(())
    }

    fn put_callee_and_arguments(&mut self, op: Op, dictionaries: Option<&[Attr]>) -> Result {
        let ir = self.tables.ir;
        let callee = op.property_at(ir, Call::CALLEE_SLOT);
        match callee {
            Some(symbol) => put!(*self.out, &self.tables.constants.symbol(symbol)?),
            None => put!(*self.out, self.locals.name(op.operand(ir, 0))),
        }
        self.put_arguments(op, callee.is_none().into(), dictionaries)
    }

    /// Opens the parenthesis, and lists the first group of operands but for `skipped` of them.
    fn put_arguments(&mut self, op: Op, skipped: usize, dictionaries: Option<&[Attr]>) -> Result {
        let Tables { ir, types, attributes, .. } = self.tables;
        put!(*self.out, "(");
        for (index, argument) in
            op.operand_range(ir, 0).skip(skipped).map(|at| op.operand(ir, at)).enumerate()
        {
            put!(
                *self.out,
                comma(index),
                self.locals.ty(argument),
                attributes.parameter(ir, types, dictionaries, index)?
            );
            put!(*self.out, " ", self.locals.name(argument));
        }
        Ok(())
    }

    pub(super) fn put_bundles(&mut self, op: Op) {
        let (ir, locals) = (self.tables.ir, self.locals);
        if let Some(tags @ [_, ..]) = op.property(ir, "op_bundle_tags").and_then(|tags| tags.as_array(ir))
            && let Some(group) = op.name(ir).operand_group("bundle_operands")
        {
            let bundles = tags.iter().zip(op.operand_subranges(ir, group)).map(|(tag, range)| {
                let operands = List(range.map(|index| locals.typed(op.operand(ir, index))));
                (tag.as_bytes(ir).map(Quoted), ("(", operands, ")"))
            });
            put!(*self.out, " [ ", List(bundles), " ]");
        }
    }
}
