//! Giving each detached value that is still needed a cast to define it.
//!
//! A cast goes just after the last of its inputs, which then dominates all users. Where no input says
//! where that is, because there is none or because a terminator defines it, the cast goes to the likely
//! place, and a user that it does not dominate from there gets a copy of its own.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::{
    Block, Build, Builder, Definition, Diagnostic, Dominance, Edit, InsertPoint, Ir, Location, Op, OpState,
    Region, Result, Traits, Type, TypedOp, Use, Value, Values,
};

use super::{Cast, Materializer};
use crate::MaterializationKind;
use crate::mapping::ConverterId;

/// Before an op that was there before any cast, or at the end of a block.
#[derive(Clone, Copy)]
struct Place {
    block: Block,
    before: Option<Op>,
    /// Whether it is known to dominate all users.
    is_sure: bool,
}

impl Place {
    fn start_of(ir: &Ir, block: Block, is_sure: bool) -> Self {
        Self { block, before: block.ops(ir).find(|op| !op.has(ir, Traits::LEADS_BLOCK)), is_sure }
    }

    /// The first place where `value` exists, unless it is detached.
    fn after(ir: &Ir, value: Value) -> Option<Self> {
        Some(match value.definition(ir) {
            Definition::Detached => return None,
            Definition::Argument(block, _) => Self::start_of(ir, block, true),
            // The result of a terminator exists on its first edge, as that of `llvm.invoke` does.
            Definition::Result(op, _) => match op.successors(ir).next() {
                Some(successor) => Self::start_of(ir, successor, false),
                // Only unreachable blocks can use it, and each user there gets a copy.
                None if ends_block(ir, op) => Self::start_of(ir, op.block(ir)?, false),
                None => Self { block: op.block(ir)?, before: op.next(ir), is_sure: true },
            },
        })
    }

    /// The later of two places that both dominate some user.
    fn later(self, other: Self, ir: &Ir, dominance: &mut Dominance) -> Self {
        let is_sure = self.is_sure && other.is_sure;
        let (is_other_later, is_ordered) = match (self.before, other.before) {
            _ if self.block != other.block => {
                let is_other_later = dominance.dominates(ir, self.block, other.block);
                (is_other_later, is_other_later || dominance.dominates(ir, other.block, self.block))
            }
            (Some(a), Some(b)) => (a != b && dominance.op_dominates(ir, a, b), true),
            (_, before) => (before.is_none(), true),
        };
        Self { is_sure: is_sure && is_ordered, ..if is_other_later { other } else { self } }
    }
}

/// Whether `op` is sure to be a terminator, even if it is unknown.
fn ends_block(ir: &Ir, op: Op) -> bool {
    let is_among_blocks = || op.parent_region(ir).is_some_and(|region| region.only_block(ir).is_none());
    op.successors(ir).len() != 0 || op.next(ir).is_none() && is_among_blocks()
}

/// A cast that is yet to be made.
struct Node {
    inputs: Vec<Value>,
    outputs: Values,
    kind: MaterializationKind,
    original: Type,
    converter: ConverterId,
    user: Op,
    /// `None` until the nodes of its inputs have theirs.
    place: Option<Place>,
}

#[derive(Default)]
struct Planner {
    nodes: Vec<Node>,
    /// The nodes, each after those that define its inputs.
    order: Vec<usize>,
    node_of: FxHashMap<Value, usize>,
    request_of: FxHashMap<Value, usize>,
    dominance: Dominance,
    /// The op that is being converted, outside of which nothing is placed unless an input is there.
    root: Option<Op>,
    outermost: FxHashMap<Region, Region>,
}

impl Planner {
    fn place(&mut self, ir: &Ir, index: usize) {
        let (mut place, mut is_sure) = (None::<Place>, true);
        for &input in &self.nodes[index].inputs {
            match Place::after(ir, input).or_else(|| self.nodes[*self.node_of.get(&input)?].place) {
                Some(next) => {
                    place = Some(place.map_or(next, |place| place.later(next, ir, &mut self.dominance)))
                }
                None => is_sure = false,
            }
        }
        self.nodes[index].place = match place {
            Some(place) => Some(Place { is_sure: is_sure && place.is_sure, ..place }),
            None => self
                .outermost_entry(ir, self.nodes[index].user)
                .map(|entry| Place::start_of(ir, entry, false)),
        };
        self.order.push(index);
    }

    /// The entry of the outermost region whose values `user` is sure to be able to use.
    fn outermost_entry(&mut self, ir: &Ir, user: Op) -> Option<Block> {
        let (mut region, mut passed) = (user.parent_region(ir)?, Vec::new());
        while !self.outermost.contains_key(&region) {
            passed.push(region);
            let parent =
                region.parent_op(ir).filter(|op| op.name(ir).is_known() && !op.has(ir, Traits::ISOLATED));
            let Some(outer) = parent.filter(|&op| Some(op) != self.root).and_then(|op| op.parent_region(ir))
            else {
                break;
            };
            region = outer;
        }
        let outermost = self.outermost.get(&region).copied().unwrap_or(region);
        self.outermost.extend(passed.into_iter().map(|region| (region, outermost)));
        outermost.entry(ir)
    }
}

impl Materializer<'_> {
    /// Makes the casts, each after those that it uses, and erases the detached values that need none.
    pub(super) fn place_casts(&mut self, root: Op, requests: &[usize]) -> Result<Vec<Cast>> {
        let mut needed = self.erase_unused_replaced(0);
        if needed.is_empty() && requests.is_empty() {
            return Ok(Vec::new());
        }
        let (mut planner, mut placeholders) =
            (Planner { root: Some(root), ..Planner::default() }, Vec::new());
        for &index in requests {
            let values = self.mapping.stored(self.mapping.requests[index].placeholders);
            planner.request_of.extend(values.iter().map(|&value| (value, index)));
            placeholders.extend(values.iter().filter(|value| value.is_live(self)));
        }
        needed.extend(&placeholders);
        let swept = self.mapping.replaced.len();
        for value in needed {
            if let Some(user) = value.users(self).next() {
                self.plan(&mut planner, value, user)
                    .map_err(|error| user.error(self, error.with_prefix("cannot get an operand: ")))?;
            }
        }
        let casts = self.create_casts(&planner)?;
        self.erase_unused_replaced(swept);
        for value in placeholders {
            if value.is_live(self) && value.is_detached(self) {
                self.ir.erase_value(value);
            }
        }
        Ok(casts)
    }

    /// Erases the replaced values from the record at `first` on that are unused, and returns the others.
    fn erase_unused_replaced(&mut self, first: usize) -> Vec<Value> {
        let mut used = Vec::new();
        for value in self.mapping.replaced[first..].iter().map(|record| record.value) {
            if value.is_live(self.ir) && value.is_detached(self.ir) {
                if value.is_used(self.ir) { used.push(value) } else { self.ir.erase_value(value) }
            }
        }
        used
    }

    /// Plans the cast for `value`, and those for its inputs.
    fn plan(&mut self, planner: &mut Planner, value: Value, user: Op) -> Result {
        let mut path: Vec<(usize, usize)> =
            Vec::from_iter(self.open(planner, value, user)?.map(|node| (node, 0)));
        while let Some((node, next)) = path.last_mut() {
            if let Some(&input) = planner.nodes[*node].inputs.get(*next) {
                *next += 1;
                path.extend(self.open(planner, input, user)?.map(|node| (node, 0)));
            } else {
                planner.place(self.ir, *node);
                path.pop();
            }
        }
        Ok(())
    }

    /// Adds a node for `value`, unless it has a definition or a node.
    fn open(&mut self, planner: &mut Planner, value: Value, user: Op) -> Result<Option<usize>> {
        if value.definition(self) != Definition::Detached || planner.node_of.contains_key(&value) {
            return Ok(None);
        }
        let near = user.block(self).ok_or("it is in no block")?;
        let node = if let Some(&record) = self.mapping.replacement(self.ir, value) {
            if record.is_erased {
                let place = Diagnostic::new("the erased op was here").at(self.ir, value.location(self));
                return Err(Diagnostic::new("a pattern erased the op that defines it").with_note(place));
            }
            let mut inputs = Vec::new();
            self.mapping.load(self.ir, record.pieces, near, &mut inputs)?;
            let (outputs, kind) = (Values::from_slice(&[value]), MaterializationKind::Source);
            Node {
                inputs,
                outputs,
                kind,
                original: value.ty(self),
                converter: record.converter,
                user,
                place: None,
            }
        } else {
            let request =
                planner.request_of.get(&value).ok_or("a pattern left a detached value with no definition")?;
            self.target_node(*request, user, near)?
        };
        planner.node_of.extend(node.outputs.iter().map(|&output| (output, planner.nodes.len())));
        planner.nodes.push(node);
        Ok(Some(planner.nodes.len() - 1))
    }

    fn target_node(&mut self, request: usize, user: Op, near: Block) -> Result<Node> {
        let (ir, mapping) = (&mut *self.ir, &mut *self.mapping);
        let source = mapping.follow(ir, mapping.requests[request].source, near)?;
        let mut inputs = Vec::new();
        if let Some(&record) = mapping.replacement(ir, source) {
            mapping.load(ir, record.pieces, near, &mut inputs)?;
        }
        let request = &mapping.requests[request];
        if inputs.is_empty() || inputs.iter().map(|input| input.ty(ir)).eq(request.types.iter().copied()) {
            inputs = vec![source];
        }
        // A placeholder that was cancelled on its own leaves a gap, which an unused value fills.
        let output = |(&value, &ty): (&Value, &Type)| {
            if value.is_live(ir) { value } else { ir.detached_value(near, ty, Location::UNKNOWN) }
        };
        let outputs = mapping.stored(request.placeholders).iter().zip(&request.types).map(output).collect();
        let (kind, converter) = (MaterializationKind::Target, request.converter);
        Ok(Node { inputs, outputs, kind, original: source.ty(ir), converter, user, place: None })
    }

    fn create_casts(&mut self, planner: &Planner) -> Result<Vec<Cast>> {
        let (mut casts, mut unsure) = (Vec::with_capacity(planner.order.len()), FxHashSet::default());
        for node in planner.order.iter().map(|&index| &planner.nodes[index]) {
            let Node { kind, original, converter, user, .. } = *node;
            let place =
                node.place.ok_or_else(|| user.error(self, "was left in a block that is in no region"))?;
            let point = place.before.map_or(InsertPoint::End(place.block), InsertPoint::Before);
            let location = node.outputs.first().map_or(Location::UNKNOWN, |output| output.location(self));
            let op = create_cast(self.ir, point, location, &node.inputs, &[]);
            self.ir.set_results(op, &node.outputs);
            casts.push(Cast { op, kind, original, converter, user });
            unsure.extend((!place.is_sure).then_some(op));
        }
        if unsure.is_empty() {
            return Ok(casts);
        }
        // A copy adds uses to the casts before it, so they come later.
        let (mut dominance, mut repaired) = (Dominance::new(), Vec::with_capacity(casts.len()));
        for cast in casts.into_iter().rev() {
            if !unsure.contains(&cast.op) || repair(self.ir, &mut dominance, cast, &mut repaired) {
                repaired.push(cast);
            }
        }
        repaired.reverse();
        Ok(repaired)
    }
}

fn create_cast(ir: &mut Ir, point: InsertPoint, location: Location, inputs: &[Value], types: &[Type]) -> Op {
    let mut builder = Builder::new(ir, point);
    builder.set_location(location);
    builder.create(OpState::new(UnrealizedConversionCast::op_name()).operands(inputs).results(types))
}

/// Gives a copy of `cast` to each user that it cannot serve from where it is. It says whether `cast` stays.
fn repair(ir: &mut Ir, dominance: &mut Dominance, cast: Cast, copies: &mut Vec<Cast>) -> bool {
    let Some(block) = cast.op.block(ir) else { return true };
    let inputs: Values = cast.op.operands(ir).collect();
    let is_defined_here = inputs.iter().all(|input| {
        let is_on_edge = input.defining_op(ir).is_some_and(|op| ends_block(ir, op));
        input
            .block(ir)
            .is_none_or(|home| dominance.dominates(ir, home, block) && !(is_on_edge && home == block))
    });
    let uses = cast
        .op
        .results(ir)
        .enumerate()
        .flat_map(|(index, result)| result.uses(ir).map(move |it| (index, it)));
    let mut serves =
        |user: Op| is_defined_here && user.block(ir).is_none_or(|own| dominance.dominates(ir, block, own));
    let unserved: SmallVec<[(usize, Use); 4]> = uses.filter(|(_, place)| !serves(place.op)).collect();

    let (types, location) = (cast.op.result_types(ir).collect::<Vec<_>>(), cast.op.location(ir));
    let mut copy_for = FxHashMap::default();
    for (index, place) in unserved {
        let copy = *copy_for.entry(place.op).or_insert_with(|| {
            let op = create_cast(ir, InsertPoint::Before(place.op), location, &inputs, &types);
            copies.push(Cast { op, ..cast });
            op
        });
        ir.set_operand(place.op, place.index, copy.result_at(ir, index));
    }
    let stays = cast.op.is_used(ir);
    if !stays {
        ir.erase_op(cast.op);
    }
    stays
}
