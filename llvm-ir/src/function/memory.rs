//! The instructions that allocate, address, read and write memory.

use unbraid_dialects::llvm::{
    Alloca, AtomicOrdering, AtomicRmw, CmpXchg, Fence, GepIndex, GetElementPtr, Load, Node, Ptr, Store,
};
use unbraid_ir::{Attr, Op, Result};

use super::Body;
use crate::module::alignment;
use crate::text::{Piece, quoted, when};
use crate::types::address_space;

impl Piece for AtomicOrdering {
    fn put(self, out: &mut String) {
        put!(*out, (self != Self::NotAtomic).then_some((" ", self.keyword())));
    }
}

fn scope(name: Option<&str>) -> Option<impl Piece> {
    name.map(|name| (" syncscope(", quoted(name), ")"))
}

/// What precedes the operands of a load or a store.
fn manner(ordering: AtomicOrdering, is_volatile: bool) -> impl Piece {
    (when(ordering != AtomicOrdering::NotAtomic, "atomic "), when(is_volatile, "volatile "))
}

impl Body<'_, '_> {
    pub(super) fn put_alloca(&mut self, op: Alloca) -> Result {
        let ir = self.tables.ir;
        let count = Some(self.locals.typed(op.count(ir))).filter(|&count| count != "i32 1");
        let space = op.result(ir).ty(ir).cast::<Ptr>(ir).and_then(|it| address_space(it.address_space(ir)));
        put!(
            *self.out,
            "alloca ",
            when(op.inalloca(ir), "inalloca "),
            &self.tables.types.spell(op.elem_type(ir))?
        );
        put!(
            *self.out,
            count.map(|count| (", ", count)),
            alignment(", ", op.alignment(ir))?,
            space.map(|it| (",", it))
        );
        Ok(())
    }

    pub(super) fn put_get_element_ptr(&mut self, op: GetElementPtr) -> Result {
        let ir = self.tables.ir;
        let mut operands = op.operands(ir).map(|operand| self.locals.typed(operand));
        put!(*self.out, "getelementptr", op.no_wrap(ir), " ", &self.tables.types.spell(op.elem_type(ir))?);
        put!(*self.out, ", ", operands.next());
        for &index in op.constant_indices(ir) {
            match index as i32 {
                GepIndex::DYNAMIC => put!(*self.out, ", ", operands.next()),
                _ => put!(*self.out, ", i32 ", index),
            }
        }
        Ok(())
    }

    pub(super) fn put_load(&mut self, op: Load) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        put!(*self.out, "load ", manner(op.ordering(ir), op.volatile(ir)), locals.ty(op.result(ir)), ", ");
        put!(*self.out, locals.typed(op.address(ir)), scope(op.syncscope(ir)), op.ordering(ir));
        put!(*self.out, alignment(", ", op.alignment(ir))?);
        self.put_mark(op.nontemporal(ir), "nontemporal", "i32 1");
        self.put_mark(op.invariant(ir), "invariant.load", "");
        self.put_mark(op.invariant_group(ir), "invariant.group", "");
        self.put_dereferenceable(op.dereferenceable(ir));
        self.put_aliasing(*op, Load::ACCESS_GROUPS_SLOT)
    }

    pub(super) fn put_store(&mut self, op: Store) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        put!(*self.out, "store ", manner(op.ordering(ir), op.volatile(ir)), locals.typed(op.value(ir)), ", ");
        put!(*self.out, locals.typed(op.address(ir)), scope(op.syncscope(ir)), op.ordering(ir));
        put!(*self.out, alignment(", ", op.alignment(ir))?);
        self.put_mark(op.nontemporal(ir), "nontemporal", "i32 1");
        self.put_mark(op.invariant_group(ir), "invariant.group", "");
        self.put_aliasing(*op, Store::ACCESS_GROUPS_SLOT)
    }

    pub(super) fn put_atomic_rmw(&mut self, op: AtomicRmw) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        let operation = op.operation(ir).keyword().trim_start_matches('_');
        put!(
            *self.out,
            "atomicrmw ",
            when(op.volatile(ir), "volatile "),
            operation,
            " ",
            locals.typed(op.address(ir))
        );
        put!(*self.out, ", ", locals.typed(op.value(ir)), scope(op.syncscope(ir)), op.ordering(ir));
        put!(*self.out, alignment(", ", op.alignment(ir))?);
        self.put_aliasing(*op, AtomicRmw::ACCESS_GROUPS_SLOT)
    }

    pub(super) fn put_cmp_xchg(&mut self, op: CmpXchg) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        put!(*self.out, "cmpxchg ", when(op.weak(ir), "weak "), when(op.volatile(ir), "volatile "));
        put!(
            *self.out,
            locals.typed(op.address(ir)),
            ", ",
            locals.typed(op.expected(ir)),
            ", ",
            locals.typed(op.value(ir))
        );
        put!(*self.out, scope(op.syncscope(ir)), op.success_ordering(ir), op.failure_ordering(ir));
        put!(*self.out, alignment(", ", op.alignment(ir))?);
        self.put_aliasing(*op, CmpXchg::ACCESS_GROUPS_SLOT)
    }

    pub(super) fn put_fence(&mut self, op: Fence) {
        let ir = self.tables.ir;
        put!(*self.out, "fence", scope(op.syncscope(ir)), op.ordering(ir));
    }

    /// Attaches the tuple of `items` under `name`, if `is_set`.
    #[inline]
    pub(super) fn put_mark(&mut self, is_set: bool, name: &str, items: &str) {
        if is_set {
            put!(*self.out, ", !", name, " ", self.tables.metadata.tuple(items));
        }
    }

    pub(super) fn put_dereferenceable(&mut self, promise: Option<Attr>) {
        let ir = self.tables.ir;
        if let Some(promise) = promise.and_then(|promise| Node::of(ir, promise)) {
            let name = if promise.get(ir, "mayBeNull").is_some() {
                "dereferenceable_or_null"
            } else {
                "dereferenceable"
            };
            self.put_mark(true, name, &joined!("i64 ", promise.number(ir, "bytes")));
        }
    }

    /// Attaches what the four properties from `access_groups` on say. Each op that has one has them all.
    pub(super) fn put_aliasing(&mut self, op: Op, first_slot: usize) -> Result {
        let (ir, metadata) = (self.tables.ir, &mut self.tables.metadata);
        let list =
            |offset| op.property_at(ir, first_slot + offset)?.as_array(ir).filter(|list| !list.is_empty());
        if let Some(groups) = list(0) {
            put!(*self.out, ", !llvm.access.group ", metadata.one_or_list(groups)?);
        }
        for (offset, name) in [(1, ", !alias.scope "), (2, ", !noalias ")] {
            put!(*self.out, list(offset).map(|scopes| (name, metadata.nodes(scopes))));
        }
        match list(3) {
            Some(&[tag]) => put!(*self.out, ", !tbaa ", metadata.node(tag)),
            Some(_) => return Err("LLVM takes only one tag in `tbaa`".into()),
            None => {}
        }
        Ok(())
    }
}
