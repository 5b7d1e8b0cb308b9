//! Random edits keep every link consistent, and roll back exactly.

use fastrand::Rng;
use unbraid_ir::builtin::Module;
use unbraid_ir::*;

use crate::support::*;

struct Editor {
    ir: Ir,
    module: Module,
    rng: Rng,
}

const TYPES: [Type; 3] = [Type::I1, Type::I32, Type::F64];

impl Editor {
    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        self.rng.choice(items).copied()
    }

    /// Mostly a few, and now and then enough to leave the exact size classes.
    fn several<T: Copy>(&mut self, items: &[T]) -> Vec<T> {
        let most = if self.rng.u8(..10) == 0 { 20 } else { 4 };
        (0..self.rng.usize(..most)).filter_map(|_| self.pick(items)).collect()
    }

    fn edit(&mut self) -> Option<()> {
        let ir = &self.ir;
        let ops = Vec::from_iter(self.module.walk(ir).skip(1));
        let regions = Vec::from_iter(ops.iter().flat_map(|op| op.regions(ir)));
        let blocks = Vec::from_iter(regions.iter().flat_map(|r| r.blocks(ir)).chain([self.module.body(ir)]));
        let arguments = blocks.iter().flat_map(|block| block.arguments(ir));
        let values = Vec::from_iter(ops.iter().flat_map(|op| op.results(ir)).chain(arguments));
        let (operands, types, mut successors) =
            (self.several(&values), self.several(&TYPES), self.several(&blocks));
        successors.truncate(self.rng.usize(..3));
        let (op, other, block) = (self.pick(&ops), self.pick(&ops), self.pick(&blocks)?);
        let (region, second_region) = (self.pick(&regions), self.pick(&regions));
        let (value, second) = (self.pick(&values), self.pick(&values));
        let points =
            [other.map(InsertPoint::Before), other.map(InsertPoint::After), Some(InsertPoint::Start(block))];
        let point = self.pick(&points)?.unwrap_or(InsertPoint::End(block));
        let (choice, small) = (self.rng.u8(..33), self.rng.usize(..3));
        let (body, b) = (self.module.body(&self.ir), &mut Builder::new(&mut self.ir, point));
        let name = Attr::string(b, format!("s{small}"));
        match choice {
            0..5 => {
                let state = state(b, "t.op").operands(&operands).results(&types).successors(&successors);
                b.create(state.empty_regions(small));
            }
            5 | 6 => _ = b.create_block(BlockPoint::Start(region?), &types),
            7 => b.set_operands(op?, &operands),
            8 => b.set_successors(op?, &successors),
            9 => b.replace_all_uses_with(value?, second?),
            10 => b.replace_uses_with_if(value?, second?, |_, place| place.index % 2 == 0),
            11 => b.set_type(value?, TYPES[small]),
            12 => b.set_property(op.filter(|op| !op.name(b).is_known())?, "sym_name", name).unwrap(),
            13 => b.set_attribute(op?, "note", (small > 0).then_some(name)),
            14 => b.rename_op(op?, OpName::get(b, "t.other"), &[]),
            15 => _ = b.add_results(op?, &types),
            16 => types.iter().for_each(|&ty| _ = b.add_argument(block, ty, Location::UNKNOWN)),
            17 => b.set_results(op?, &Vec::from_iter(op?.results(b).rev().filter(|value| value.is_used(b)))),
            18 | 19 => b.erase_op(op.filter(|&op| is_self_contained(b, op))?),
            20 => b.move_op(op.filter(|&op| !holds(b, op, point.block(b)))?, point),
            21 if op?.walk(b).count() < 10 => _ = b.clone_op(op?, &mut Mapping::new()),
            22 if point.block(b) != body && small == 0 => _ = b.split_block(point),
            22 if point.block(b) != body => _ = b.split_block_front(point),
            23 | 24 => {
                let (a, other) = (region?, second_region?);
                let nested = |a: Region, b2: Region| {
                    holds(b, a.parent_op(b).unwrap(), b2.parent_op(b).unwrap().block(b).unwrap())
                };
                match a == other || nested(a, other) || nested(other, a) {
                    false if choice == 23 => b.swap_regions(a, other),
                    false => b.inline_region(a, BlockPoint::End(other)),
                    true => {}
                }
            }
            25 if block != body && !block.is_used(b) && !holds(b, block.parent_op(b)?, point.block(b)) => {
                let outside = value.filter(|value| value.block(b) != Some(block))?;
                b.inline_block(block, point, &vec![outside; block.argument_count(b)]);
            }
            // Small ops of a declared kind take paths of their own.
            26..29 => {
                let state = state(b, "builtin.unrealized_conversion_cast").results(&[Type::I32]);
                b.create(state.operands(&operands[..small.min(operands.len())]));
            }
            29..32 => {
                let op = op.filter(|op| op.result_count(b) == 1 && op.regions(b).len() == 0)?;
                b.replace_op(op, value.filter(|&value| value != op.result(b))?).unwrap();
            }
            32 => {
                let (giver, heir) = (op?, other.filter(|&other| Some(other) != op)?);
                let given = Vec::from_iter(giver.results(b).filter(|value| value.is_used(b)));
                b.set_results(giver, &[]);
                b.set_results(heir, &Vec::from_iter(heir.results(b).chain(given)));
            }
            _ => {}
        }
        Some(())
    }

    fn edits(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.edit());
    }

    /// The IR, and what its symbol table says.
    fn state(&self) -> (String, Vec<bool>) {
        let (ir, table) = (&self.ir, SymbolTable::of(&self.ir, *self.module).unwrap());
        let defined = ["s0", "s1", "s2"].map(|name| {
            let scanned = table.body().ops(ir).any(|op| op.symbol_name(ir) == Some(Attr::string(ir, name)));
            assert_eq!(table.lookup(ir, name).is_some(), scanned);
            scanned
        });
        (snapshot(ir, *self.module), defined.into())
    }
}

fn holds(ir: &Ir, op: Op, block: Block) -> bool {
    block.parent_op(ir).unwrap().ancestors(ir).any(|around| around == op)
}

fn is_self_contained(ir: &Ir, root: Op) -> bool {
    let inside = |op: Op| op.ancestors(ir).any(|around| around == root);
    let private = |value: Value| value.users(ir).all(inside);
    let private_block = |block: Block| {
        block.uses(ir).all(|edge| edge.op != root && inside(edge.op))
            && block.arguments(ir).all(|value| private(value) && value.users(ir).all(|user| user != root))
    };
    root.operands(ir).all(|value| value.defining_op(ir).is_none_or(|op| op == root || !inside(op)))
        && root.walk(ir).all(|op| {
            op.results(ir).all(private) && op.regions(ir).flat_map(|r| r.blocks(ir)).all(private_block)
        })
}

#[test]
fn edits_roll_back_exactly() {
    for seed in 0..60 {
        let (ir, module) = new_module();
        let mut editor = Editor { ir, module, rng: Rng::with_seed(seed) };
        for round in 0..4 {
            editor.edits(15);
            let before = editor.state();
            let outer = editor.ir.checkpoint();
            editor.edits(10);
            let middle = editor.state();
            let inner = editor.ir.checkpoint();
            editor.edits(15);
            editor.state();
            editor.ir.notify(&inner, &mut |ir: &Ir, change| {
                if let Change::OpInserted(op) | Change::OpModified(op) | Change::OpMoved(op) = change {
                    assert!(op.is_live(ir));
                }
            });
            if round % 2 == 0 {
                editor.ir.rollback(inner);
                assert_eq!(editor.state(), middle, "seed {seed}");
            } else {
                editor.ir.commit(inner);
            }
            if round < 2 {
                editor.ir.rollback(outer);
                assert_eq!(editor.state(), before, "seed {seed}");
            } else {
                let after = editor.state();
                editor.ir.commit(outer);
                assert_eq!(editor.state(), after, "seed {seed}");
            }
        }
    }
}
