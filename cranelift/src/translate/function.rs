//! The body of a function: blocks, memory, calls and branches.

use cranelift_codegen::ir::{
    self as clif, AtomicRmwOp, BlockArg, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, types,
};
use cranelift_frontend::{FunctionBuilder, Switch};
use cranelift_module::FuncOrDataId;
use unbraid_dialects::llvm::{self, AtomicBinOp, AtomicOrdering};
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{Block, Ir, Op, Result, SideTable, TypedOp, Value};

use super::convention::Convention;
use super::instructions::{Shape, TRAP, compare_floats, instruction, integer_condition, reinterpret};
use super::{Unit, constant, machine_type};
use crate::legalize::{frames, short_name};
use crate::native;
use crate::scalars::{WORD, constant_bits, width};

/// The most that a frame is aligned to.
const STACK_ALIGNMENT: u64 = 16;

/// Translates one op, given its operands, and gives its results.
type Step = fn(&mut Body<'_, '_>, Op, &[clif::Value]) -> Result<Vec<clif::Value>>;

pub(super) fn step(name: &str) -> Option<Step> {
    Some(match name {
        "native.arguments" => |this, _, _| {
            let registers = this.b.block_params(this.entry).to_vec();
            Ok(this.convention.inputs.unpack(&mut this.b, &registers))
        },
        "native.return" => |this, _, x| {
            let registers = this.convention.outputs.pack(&mut this.b, x);
            none(this.b.ins().return_(&registers))
        },
        "native.call" => |this, op, x| this.call(native::Call::from_op_unchecked(op), x),
        "native.scratch" => |this, _, _| {
            let slot = *this.scratch.get_or_insert_with(|| slot(&mut this.b, STACK_ALIGNMENT));
            Ok(vec![this.b.ins().stack_addr(types::I64, slot, 0)])
        },
        "mlir.constant" => |this, op, _| {
            let (ir, value) = (this.ir, llvm::Constant::from_op_unchecked(op).value(this.ir));
            let bits = constant_bits(ir, value)
                .next()
                .ok_or("it is empty")??
                .wrap_unsigned(width(ir, op.result(ir).ty(ir)));
            Ok(vec![constant(
                &mut this.b,
                machine_type(ir, op.result(ir).ty(ir)),
                bits.to().unwrap_or_default(),
            )])
        },
        "mlir.addressof" | "dso_local_equivalent" => |this, op, _| {
            let symbol = this.unit.referenced(op)?;
            Ok(vec![this.unit.address(&mut this.b, symbol)])
        },
        "icmp" => |this, op, x| {
            let condition = integer_condition(llvm::ICmp::from_op_unchecked(op).predicate(this.ir));
            Ok(vec![this.b.ins().icmp(condition, x[0], x[1])])
        },
        "fcmp" => |this, op, x| {
            Ok(vec![compare_floats(&mut this.b, llvm::FCmp::from_op_unchecked(op).predicate(this.ir), x)])
        },
        "alloca" => |this, op, _| this.allocate(llvm::Alloca::from_op_unchecked(op)),
        "load" => |this, op, x| {
            let (ty, flags) = (machine_type(this.ir, op.result(this.ir).ty(this.ir)), MemFlagsData::new());
            if !is_ordered(this.ir, op, ty)? {
                return Ok(vec![this.b.ins().load(ty, flags, x[0], 0)]);
            }
            let bits = this.b.ins().atomic_load(ty.as_int(), flags, x[0]);
            Ok(vec![reinterpret(&mut this.b, bits, ty)])
        },
        "store" => |this, op, x| {
            let (ty, flags) = (this.b.func.dfg.value_type(x[0]), MemFlagsData::new());
            if !is_ordered(this.ir, op, ty)? {
                return none(this.b.ins().store(flags, x[0], x[1], 0));
            }
            let bits = reinterpret(&mut this.b, x[0], ty.as_int());
            none(this.b.ins().atomic_store(flags, bits, x[1]))
        },
        "atomicrmw" => |this, op, x| {
            let (ty, operation) =
                (this.b.func.dfg.value_type(x[1]), llvm::AtomicRmw::from_op_unchecked(op).operation(this.ir));
            Ok(vec![this.b.ins().atomic_rmw(ty, MemFlagsData::new(), update(operation), x[0], x[1])])
        },
        "fence" => |this, _, _| none(this.b.ins().fence()),
        "br" => |this, op, _| {
            let targets = this.targets(op);
            none(this.b.ins().jump(targets[0].0, &targets[0].1))
        },
        "cond_br" => |this, op, x| {
            let targets = this.targets(op);
            none(this.b.ins().brif(x[0], targets[0].0, &targets[0].1, targets[1].0, &targets[1].1))
        },
        "switch" => |this, op, x| this.switch(llvm::Switch::from_op_unchecked(op), x[0]),
        "unreachable" => |this, _, _| none(this.b.ins().trap(TRAP)),
        "intr.trap" | "intr.ubsantrap" => |this, _, _| {
            let always = this.b.ins().iconst(types::I8, 1);
            none(this.b.ins().trapnz(always, TRAP))
        },
        "intr.debugtrap" => |this, _, _| none(this.b.ins().debugtrap()),
        _ => return None,
    })
}

fn none(_: clif::Inst) -> Result<Vec<clif::Value>> {
    Ok(Vec::new())
}

fn slot(b: &mut FunctionBuilder<'_>, size: u64) -> clif::StackSlot {
    let alignment = size.next_power_of_two().min(STACK_ALIGNMENT);
    b.create_sized_stack_slot(StackSlotData::new(
        StackSlotKind::ExplicitSlot,
        size as u32,
        alignment.ilog2() as u8,
    ))
}

/// Whether the access `op` must stay as it is. Cranelift has no volatile access but an atomic one.
fn is_ordered(ir: &Ir, op: Op, ty: clif::Type) -> Result<bool> {
    let is_atomic = op
        .property(ir, "ordering")
        .and_then(|it| it.cast::<AtomicOrdering>(ir))
        .is_some_and(|it| it != AtomicOrdering::NotAtomic);
    if ty.bits() > WORD {
        return if is_atomic {
            Err(crate::refusal(ir, op, "atomic accesses past 64 bits"))
        } else {
            Ok(false)
        };
    }
    Ok(is_atomic || op.property(ir, "volatile_").is_some())
}

fn update(operation: AtomicBinOp) -> AtomicRmwOp {
    use AtomicRmwOp::{Add, And, Nand, Or, Smax, Smin, Sub, Umax, Umin, Xchg, Xor};
    [Xchg, Add, Sub, And, Nand, Or, Xor, Smax, Smin, Umax, Umin][operation as usize]
}

pub(super) struct Body<'a, 'u> {
    ir: &'u Ir,
    unit: &'a mut Unit<'u>,
    convention: &'a Convention,
    b: FunctionBuilder<'a>,
    entry: clif::Block,
    values: SideTable<Value, clif::Value>,
    blocks: SideTable<Block, clif::Block>,
    /// Blocks that a branch leads to. Each is translated after one that branches to it, and so after its dominators.
    waiting: Vec<(Block, clif::Block)>,
    scratch: Option<clif::StackSlot>,
}

impl<'a, 'u> Body<'a, 'u> {
    pub(super) fn translate(
        unit: &'a mut Unit<'u>,
        mut b: FunctionBuilder<'a>,
        convention: &'a Convention,
        first: Block,
    ) -> Result {
        let (ir, entry) = (unit.ir, b.create_block());
        b.append_block_params_for_function_params(entry);
        let (values, blocks) = (SideTable::new(), SideTable::new());
        let mut this = Self {
            ir,
            unit,
            convention,
            b,
            entry,
            values,
            blocks,
            waiting: vec![(first, entry)],
            scratch: None,
        };
        while let Some((block, translated)) = this.waiting.pop() {
            this.b.switch_to_block(translated);
            block.ops(ir).try_for_each(|op| this.op(op).map_err(|error| crate::located(ir, op, error)))?;
        }
        this.b.seal_all_blocks();
        this.b.finalize(this.unit.module.target_config());
        Ok(())
    }

    fn value(&self, value: Value) -> clif::Value {
        *self.values.get(value).expect("the verifier has seen that definitions dominate their uses")
    }

    fn op(&mut self, op: Op) -> Result {
        let (ir, name) = (self.ir, short_name(self.ir, op));
        let operands: Vec<clif::Value> = op.operands(ir).map(|it| self.value(it)).collect();
        let results = match (instruction(name), step(name)) {
            (Some(instruction), _) => {
                let types = [op.operand(ir, 0), op.result(ir)].map(|it| it.ty(ir));
                let shape =
                    Shape { result: machine_type(ir, types[1]), widths: types.map(|ty| width(ir, ty)) };
                vec![instruction(&mut self.b, shape, &operands)]
            }
            (_, Some(step)) => step(self, op, &operands)?,
            _ => return Err(crate::refusal(ir, op, &format!("`{}`", op.name(ir).as_str(ir)))),
        };
        op.results(ir).zip(results).for_each(|(value, translated)| _ = self.values.insert(value, translated));
        Ok(())
    }

    fn block(&mut self, block: Block) -> clif::Block {
        *self.blocks.get_or_insert_with(block, || {
            let translated = self.b.create_block();
            for argument in block.arguments(self.ir) {
                let ty = machine_type(self.ir, argument.ty(self.ir));
                self.values.insert(argument, self.b.append_block_param(translated, ty));
            }
            self.waiting.push((block, translated));
            translated
        })
    }

    fn targets(&mut self, op: Op) -> Vec<(clif::Block, Vec<BlockArg>)> {
        let targets =
            op.interface::<BranchLike>(self.ir).map(|branch| branch.targets(self.ir, op)).unwrap_or_default();
        let translate = |(block, passed): (Block, unbraid_ir::Values)| {
            (self.block(block), passed.into_iter().map(|it| self.value(it).into()).collect())
        };
        targets.into_iter().map(translate).collect()
    }

    fn switch(&mut self, op: llvm::Switch, flag: clif::Value) -> Result<Vec<clif::Value>> {
        // Cranelift's switch passes no arguments, so each edge gets a block that does.
        let (ir, targets, mut switch) = (self.ir, self.targets(*op), Switch::new());
        let edges: Vec<clif::Block> = targets.iter().map(|_| self.b.create_block()).collect();
        for (case, &edge) in
            op.case_values(ir).into_iter().flat_map(|cases| constant_bits(ir, cases)).zip(&edges[1..])
        {
            let case = case?.wrap_unsigned(width(ir, op.flag(ir).ty(ir))).to().unwrap_or_default();
            if !switch.entries().contains_key(&case) {
                switch.set_entry(case, edge);
            }
        }
        switch.emit(&mut self.b, flag, edges[0]);
        for (edge, (target, passed)) in edges.into_iter().zip(targets) {
            self.b.switch_to_block(edge);
            self.b.ins().jump(target, &passed);
        }
        Ok(Vec::new())
    }

    fn allocate(&mut self, op: llvm::Alloca) -> Result<Vec<clif::Value>> {
        let size = frames::fixed_size(self.ir, self.unit.layout, op).ok_or("its size is not known")?;
        let alignment = frames::alignment(self.ir, self.unit.layout, op);
        let slack = alignment.saturating_sub(STACK_ALIGNMENT);
        let slot = slot(&mut self.b, size.max(alignment) + slack);
        let latest = self.b.ins().stack_addr(types::I64, slot, slack as i32);
        let mask = self.b.ins().iconst(types::I64, alignment.wrapping_neg().cast_signed());
        Ok(vec![if slack == 0 { latest } else { self.b.ins().band(latest, mask) }])
    }

    fn call(&mut self, op: native::Call, x: &[clif::Value]) -> Result<Vec<clif::Value>> {
        let (ir, b) = (self.ir, &mut self.b);
        let ty: llvm::Func = op.signature(ir).cast(ir).ok_or("it has no signature")?;
        let convention = Convention::new(ir, self.unit.layout, self.unit.module.isa(), ty, op.passing(ir))?;
        let callee = op.callee(ir).map(|name| self.unit.function(name, *op)).transpose()?;
        let arguments = convention.inputs.pack(b, &x[usize::from(callee.is_none())..]);
        let signature = b.import_signature(convention.signature);
        let call = match (callee, self.unit.variadic_thunk(ty)?) {
            (_, Some(thunk)) => {
                let target =
                    callee.map_or_else(|| x[0], |callee| self.unit.address(b, FuncOrDataId::Func(callee)));
                let saved = b.ins().get_pinned_reg(types::I64);
                b.ins().set_pinned_reg(target);
                let call = self.unit.call(b, thunk, signature, &arguments);
                b.ins().set_pinned_reg(saved);
                call
            }
            (Some(callee), None) => self.unit.call(b, callee, signature, &arguments),
            (None, None) => b.ins().call_indirect(signature, x[0], &arguments),
        };
        let registers = b.inst_results(call).to_vec();
        Ok(convention.outputs.unpack(b, &registers))
    }
}
