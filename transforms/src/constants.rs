//! Sparse conditional constant propagation.
//!
//! An op whose operands are all known is [evaluated](Op::evaluate). Any other is offered to its fold hook, with
//! constants in the place of the operands that are known, and what the hook did is undone.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::{
    Attr, Block, Builder, Datum, DialectName, Edit, Folded, InsertPoint, Ir, Op, OpName, Traits, Type, Value,
};

use crate::dataflow::{Analysis, Solution, Solver};

/// How often a fold hook is asked again after it has simplified its op in place.
const MAX_FOLDS: usize = 4;

/// Replaces each value inside `root` that is the same constant in every run, and returns how many those are.
///
/// It sees through branches, loops, regions, and the calls of functions that are not visible from outside. It
/// leaves one of each constant, at the top of its function. Branches that are never taken stay, on constant
/// conditions, for canonicalization to remove.
#[doc(alias = "sccp")]
pub fn propagate_constants(ir: &mut Ir, root: impl Into<Op>) -> u64 {
    let (root, mut analysis) = (root.into(), Constants);
    let mut solver = Solver::new(ir, root, &mut analysis);
    while let Some(op) = solver.next_op(ir) {
        if evaluate(ir, &mut solver, op).or_else(|| fold(ir, &mut solver, op)).is_none() {
            op.results(ir).for_each(|result| solver.forget(ir, result));
        }
    }
    Rewrite { solution: solver.finish(), pool: FxHashMap::default(), replaced: 0 }.run(ir, root)
}

/// A constant, with a dialect that can build it.
#[derive(Clone, Copy, PartialEq)]
struct Constant {
    value: Attr,
    dialect: DialectName,
}

struct Constants;

impl Analysis for Constants {
    type Fact = Option<Constant>;

    fn unknown(&self, _: &Ir, _: Value) -> Self::Fact {
        None
    }

    fn join(&self, a: &Self::Fact, b: &Self::Fact) -> Self::Fact {
        a.filter(|a| b.is_some_and(|b| a.value == b.value))
    }

    fn transfer(&mut self, _: &Ir, _: Op, _: &[Self::Fact], _: &mut [Self::Fact]) {}

    fn constant(&self, _: &Ir, fact: &Self::Fact) -> Option<Attr> {
        fact.map(|constant| constant.value)
    }
}

fn known(solver: &Solver<'_, Constants>, value: Value) -> Option<Constant> {
    *solver.fact(value)?
}

fn evaluate(ir: &Ir, solver: &mut Solver<'_, Constants>, op: Op) -> Option<()> {
    let dialect = op.name(ir).dialect()?;
    if op.has(ir, Traits::CONSTANT) {
        let (value, result) = (op.properties(ir).next()??, op.result(ir));
        if value.ty(ir).is_none_or(|ty| ty == result.ty(ir)) {
            solver.join(ir, result, Some(Constant { value, dialect }));
            return Some(());
        }
    }
    if !op.operands(ir).all(|operand| known(solver, operand).is_some()) {
        return None;
    }
    let constants = op.operands(ir).filter_map(|operand| known(solver, operand));
    let data: SmallVec<[Datum; 3]> = constants.map(|constant| Datum::from_attr(ir, constant.value)).collect();
    let outcome = op.evaluate(ir, &data).ok()?;
    let part = |index| if op.result_count(ir) == 1 { &outcome } else { outcome.part(index) };
    let values = op.result_types(ir).enumerate().map(|(index, ty)| part(index).to_attr(ir, ty));
    for (result, value) in op.results(ir).zip(values.collect::<Option<SmallVec<[Attr; 2]>>>()?) {
        solver.join(ir, result, Some(Constant { value, dialect }));
    }
    Some(())
}

fn fold(ir: &mut Ir, solver: &mut Solver<'_, Constants>, op: Op) -> Option<()> {
    let is_settled = |result| solver.fact(result) == Some(&None);
    if !op.name(ir).can_fold() || op.regions(ir).len() != 0 || op.results(ir).all(is_settled) {
        return None;
    }
    let (dialect, checkpoint) = (op.name(ir).dialect()?, ir.checkpoint());
    let outcome = try_fold(ir, solver, op);
    ir.rollback(checkpoint);
    for (result, folded) in op.results(ir).zip(outcome?) {
        match folded {
            Folded::Constant(value) => solver.join(ir, result, Some(Constant { value, dialect })),
            Folded::Value(value) if value.is_live(ir) && value != result => solver.link(ir, value, result),
            _ => solver.forget(ir, result),
        }
    }
    Some(())
}

/// What each result of `op` folds to. The caller undoes the edits.
fn try_fold(ir: &mut Ir, solver: &Solver<'_, Constants>, op: Op) -> Option<SmallVec<[Folded; 1]>> {
    let mut stand_ins = SmallVec::<[(Value, Value); 2]>::new();
    for index in 0..op.operand_count(ir) {
        let operand = op.operand(ir, index);
        let constant = known(solver, operand).filter(|_| operand.constant(ir).is_none());
        let ty = operand.ty(ir);
        let build = |it: Constant| {
            it.dialect.materialize_constant(&mut Builder::new(ir, InsertPoint::Before(op)), it.value, ty)
        };
        if let Some(stand_in) = constant.and_then(build) {
            ir.set_operand(op, index, stand_in);
            stand_ins.push((stand_in, operand));
        }
    }
    if op.has(ir, Traits::COMMUTATIVE)
        && op.operand_count(ir) == 2
        && op.operand(ir, 0).constant(ir).is_some()
    {
        let swapped = [op.operand(ir, 1), op.operand(ir, 0)];
        ir.set_operands(op, &swapped);
    }
    let folded = (0..MAX_FOLDS).map_while(|_| op.fold(ir)).find(|folded| *folded != Folded::InPlace)?;
    let mut results = if let Folded::Results(all) = folded { all.into() } else { SmallVec::from([folded]) };
    for result in &mut results {
        if let Some(&(_, original)) = stand_ins.iter().find(|it| *result == Folded::Value(it.0)) {
            *result = Folded::Value(original);
        }
    }
    (results.len() == op.result_count(ir)).then_some(results)
}

/// What tells two ops without operands apart, within the block at whose top they are kept.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Built(DialectName, Attr),
    Found(OpName, Option<Attr>),
}

struct Rewrite {
    solution: Solution<Option<Constant>>,
    pool: FxHashMap<(Key, Type), Option<Value>>,
    replaced: u64,
}

/// The place after the constants at the top of a region.
struct Top {
    block: Block,
    last: Option<Op>,
}

impl Top {
    fn point(&self) -> InsertPoint {
        self.last.map_or(InsertPoint::Start(self.block), InsertPoint::After)
    }
}

impl Rewrite {
    fn run(mut self, ir: &mut Ir, root: Op) -> u64 {
        // The regions that keep their own constants: those of the root, and of ops that may be isolated.
        let mut homes: Vec<_> = root.regions(ir).collect();
        let mut blocks = Vec::new();
        while let Some(home) = homes.pop() {
            let Some(block) = home.entry(ir) else { continue };
            let mut top =
                Top { block, last: block.first_op(ir).filter(|op| op.has(ir, Traits::LEADS_BLOCK)) };
            // Clearing takes time in the room, so the room of one large function is not kept for all others.
            self.pool.clear();
            self.pool.shrink_to(128);
            blocks.extend(home.blocks(ir));
            let mut at = 0;
            while let Some(&block) = blocks.get(at) {
                at += 1;
                let mut next = block.first_op(ir).filter(|_| self.solution.is_reachable(block));
                for index in 0..block.argument_count(ir) {
                    self.replace(ir, &mut top, block.argument(ir, index), None);
                }
                while let Some(op) = next {
                    next = op.next(ir);
                    if op.has(ir, Traits::ISOLATED) || !op.name(ir).is_known() {
                        homes.extend(op.regions(ir));
                    } else {
                        blocks.extend(op.regions(ir).flat_map(|region| region.blocks(ir)));
                    }
                    self.visit(ir, &mut top, op);
                }
            }
            blocks.clear();
        }
        self.replaced
    }

    fn visit(&mut self, ir: &mut Ir, top: &mut Top, op: Op) {
        if is_literal(ir, op) {
            return self.merge(ir, top, op);
        }
        let (dialect, before) = (op.name(ir).dialect(), self.replaced);
        (0..op.result_count(ir)).for_each(|index| self.replace(ir, top, op.result_at(ir, index), dialect));
        let is_known = |result| matches!(self.solution.fact(result), Some(Some(_)));
        let is_done = self.replaced != before || op.results(ir).next().is_some_and(is_known);
        if is_done && op.regions(ir).len() == 0 && op.is_trivially_dead(ir) {
            ir.erase_op(op);
        }
    }

    /// Moves `op` to the top, unless one like it is there.
    fn merge(&mut self, ir: &mut Ir, top: &mut Top, op: Op) {
        let result = op.result(ir);
        if !result.is_used(ir) && top.last != Some(op) {
            return ir.erase_op(op);
        }
        let key = (Key::Found(op.name(ir), op.properties(ir).next().flatten()), result.ty(ir));
        match *self.pool.entry(key).or_insert(Some(result)) {
            Some(twin) if twin != result => _ = ir.replace_op(op, twin),
            _ => {
                ir.move_op(op, top.point());
                top.last = Some(op);
            }
        }
    }

    fn replace(&mut self, ir: &mut Ir, top: &mut Top, value: Value, own: Option<DialectName>) {
        let Some(&Some(constant)) = self.solution.fact(value).filter(|_| value.is_used(ir)) else { return };
        let mut dialects = own.into_iter().chain([constant.dialect]);
        if let Some(built) = dialects.find_map(|dialect| self.build(ir, top, dialect, constant.value, value))
        {
            ir.replace_all_uses_with(value, built);
            self.replaced += 1;
        }
    }

    fn build(
        &mut self,
        ir: &mut Ir,
        top: &mut Top,
        dialect: DialectName,
        attr: Attr,
        like: Value,
    ) -> Option<Value> {
        let (ty, location) = (like.ty(ir), like.location(ir));
        if let Some(&known) = self.pool.get(&(Key::Built(dialect, attr), ty)) {
            return known;
        }
        let mut builder = Builder::with_cursor(ir, unbraid_ir::Cursor::new(top.point(), location));
        let mut built = dialect.materialize_constant(&mut builder, attr, ty);
        if let Some(op) = built.and_then(|built| built.defining_op(ir)) {
            let key = (Key::Found(op.name(ir), op.properties(ir).next().flatten()), ty);
            let twin = if is_literal(ir, op) { *self.pool.entry(key).or_insert(built) } else { built };
            if twin == built {
                top.last = Some(op);
            } else {
                ir.erase_op(op);
                built = twin;
            }
        }
        self.pool.insert((Key::Built(dialect, attr), ty), built);
        built
    }
}

/// Whether `op` has one value wherever it stands, told by its kind, its first property and its type alone.
#[inline]
fn is_literal(ir: &Ir, op: Op) -> bool {
    op.operand_count(ir) == 0
        && op.is_pure(ir)
        && op.result_count(ir) == 1
        && op.regions(ir).len() == 0
        && op.attributes(ir).is_none()
        && op.properties(ir).skip(1).all(|property| property.is_none())
        && (op.has(ir, Traits::CONSTANT) || op.evaluate(ir, &[]).is_ok())
}
