//! Keeps loops from growing the stack.
//!
//! An `llvm.alloca` takes new room each time that it runs. One that lowering puts in a loop may reuse the room of
//! the last trip, unless its address can reach the next trip: through an argument of a loop's header, or through
//! memory. A callee is taken not to keep the address of its caller's frame.

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_dialects::llvm::{self, ICmpPredicate};
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{
    Attr, Block, Build, Builder, Definition, Edit, InsertPoint, Ir, Op, Region, Result, Type, Value, build,
    value,
};

use super::types::pointer;

/// The allocas that the input had, which stay as their author wrote them.
pub(super) struct Frames(FxHashSet<Op>);

impl Frames {
    pub(super) fn before_lowering(ir: &Ir, root: Op) -> Self {
        Self(root.walk(ir).filter(|op| op.is::<llvm::Alloca>(ir)).collect())
    }

    /// Makes the allocas that were added since reuse their room.
    pub(super) fn keep_constant(&self, ir: &mut Ir, root: Op) -> Result {
        let is_added = |op: &Op| op.is::<llvm::Alloca>(ir) && !self.0.contains(op);
        let is_past_entry = |op: &Op| op.block(ir).is_some_and(|block| !block.is_entry(ir));
        let mut bodies: Vec<Region> = root
            .walk(ir)
            .filter(is_added)
            .filter(is_past_entry)
            .filter_map(|op| op.parent_region(ir))
            .collect();
        bodies.dedup();
        bodies.into_iter().try_for_each(|body| self.reuse_in(ir, body))
    }

    fn reuse_in(&self, ir: &mut Ir, body: Region) -> Result {
        let Some(entry) = body.entry(ir) else { return Ok(()) };
        let Loops { headers, blocks } = Loops::of(ir, body);
        let carried = carried_values(ir, body, &headers);
        let ops = || blocks.iter().flat_map(|block| block.ops(ir));
        let allocas: Vec<llvm::Alloca> = (ops().filter_map(|op| op.cast::<llvm::Alloca>(ir)))
            .filter(|alloca| !self.0.contains(&**alloca) && !carried.contains(&alloca.result(ir)))
            .collect();
        let is_cut_back =
            body.blocks(ir).flat_map(|block| block.ops(ir)).any(|op| op.is::<llvm::StackRestore>(ir));
        for alloca in allocas {
            match alloca.count(ir).defined_by::<llvm::Constant>(ir) {
                Some(count) => {
                    ir.move_op(alloca, InsertPoint::Start(entry));
                    ir.move_op(count, InsertPoint::Start(entry));
                }
                None if is_cut_back => {}
                None => grow_on_demand(ir, entry, alloca)?,
            }
        }
        Ok(())
    }
}

/// The loops of a function, from the edges that lead backwards in reverse post-order.
struct Loops {
    headers: Vec<Block>,
    /// Those between the two ends of such an edge.
    blocks: Vec<Block>,
}

impl Loops {
    fn of(ir: &Ir, body: Region) -> Self {
        let order = body.reverse_post_order(ir);
        let positions: FxHashMap<Block, usize> = order.iter().copied().zip(0..).collect();
        let (mut loops, mut end) = (Self { headers: Vec::new(), blocks: Vec::new() }, 0);
        for (position, &block) in order.iter().enumerate() {
            let last = block.predecessors(ir).filter_map(|from| positions.get(&from).copied()).max();
            if let Some(latch) = last.filter(|&last| last >= position) {
                loops.headers.push(block);
                end = end.max(latch + 1);
            }
            loops.blocks.extend((position < end).then_some(block));
        }
        loops
    }
}

/// The values whose addresses may be in use in a later trip of a loop than the one that made them.
fn carried_values(ir: &Ir, body: Region, headers: &[Block]) -> FxHashSet<Value> {
    let mut pending: Vec<Value> = headers.iter().flat_map(|header| header.arguments(ir)).collect();
    // What each block argument is passed, and what each slot of the same trip is given to hold.
    let mut sources = FxHashMap::<Value, Vec<Value>>::default();
    for op in body.blocks(ir).flat_map(|block| block.ops(ir)) {
        if let Some(store) = op.cast::<llvm::Store>(ir) {
            let (slot, value) = (store.address(ir), store.value(ir));
            match slot.defined_by::<llvm::Alloca>(ir).filter(|alloca| alloca.block(ir) == op.block(ir)) {
                Some(_) => sources.entry(slot).or_default().push(value),
                None => pending.push(value),
            }
        } else if op.is::<llvm::PtrToInt>(ir) {
            pending.extend(op.operands(ir));
        } else if let Some(branch) = op.interface::<BranchLike>(ir) {
            for (block, range) in op.successors(ir).zip(branch.ranges(ir, op)) {
                for (argument, index) in block.arguments(ir).zip(range) {
                    sources.entry(argument).or_default().push(op.operand(ir, index));
                }
            }
        }
    }
    let mut carried = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if may_hold_address(ir, value.ty(ir)) && carried.insert(value) {
            pending.extend(sources.get(&value).into_iter().flatten());
            if let Definition::Result(op, _) = value.definition(ir) {
                pending.extend(op.operands(ir));
            }
        }
    }
    carried
}

fn may_hold_address(ir: &Ir, ty: Type) -> bool {
    let is_number = |ty: Type| ty.element_or_self(ir).bit_width(ir).is_some();
    let mut inner = ty;
    while let Some(array) = inner.cast::<llvm::Array>(ir) {
        inner = array.element(ir);
    }
    let fields = inner.cast::<llvm::Struct>(ir).and_then(|record| record.fields(ir));
    !fields.map_or(is_number(inner), |fields| fields.iter().copied().all(is_number))
}

/// Makes an alloca whose size varies take room only when it needs more than it has, and then twice as much, so that
/// all its trips take at most four times what the largest needs.
fn grow_on_demand(ir: &mut Ir, entry: Block, alloca: llvm::Alloca) -> Result {
    let (count, fresh) = (alloca.count(ir), alloca.result(ir));
    let (number, address, slot) = (count.ty(ir), fresh.ty(ir), pointer(ir));
    let (uses, location): (Vec<_>, _) = (fresh.uses(ir).collect(), alloca.location(ir));

    let b = &mut Builder::new(ir, InsertPoint::Start(entry));
    b.set_location(location);
    let [zero, one] = [0, 1].map(|value| Attr::integer(b, number, value));
    let (zero, one) = (value!(b, llvm::Constant(number, zero))?, value!(b, llvm::Constant(number, one))?);
    let room_slot = value!(b, llvm::Alloca(slot, one, number))?;
    let address_slot = value!(b, llvm::Alloca(slot, one, address))?;
    build!(b, llvm::Store(zero, room_slot))?;
    build!(b, llvm::Store(llvm::Zero(address), address_slot))?;

    b.set_insertion_point(InsertPoint::Before(*alloca));
    let (room, doubled) = (value!(b, llvm::Load(number, room_slot))?, value!(b, llvm::Add(count, count))?);
    let is_short = value!(b, llvm::ICmp(ICmpPredicate::Ugt, count, room))?;
    build!(b, llvm::Store(llvm::Select(is_short, doubled, room), room_slot))?;
    let taken = value!(b, llvm::Select(is_short, doubled, zero))?;
    b.set_operand(alloca, 0, taken);

    b.set_insertion_point(InsertPoint::After(*alloca));
    let current = value!(b, llvm::Select(is_short, fresh, llvm::Load(address, address_slot)))?;
    build!(b, llvm::Store(current, address_slot))?;
    uses.into_iter().for_each(|place| b.set_operand(place.op, place.index, current));
    Ok(())
}
