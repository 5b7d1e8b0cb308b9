//! What generic code needs to know about control flow and memory.
//!
//! An interface is a plain value, found by its type with [`Op::interface`]. An op declares one in
//! `dialect!` with `implements`, or gets one later from
//! [`DialectRegistry::attach`](crate::DialectRegistry::attach). Those here refer to an op's operands and
//! properties by their declared names. Structural conversion asks a dialect only for [`FunctionLike`],
//! [`CallLike`], [`BranchLike`], [`RegionBranchLike`], [`ReturnLike`], [`SelectLike`] and [`ReductionLike`].

mod memory;
mod regions;

use std::ops::Range;

pub use self::memory::{Effect, MemoryEffects, Speculatable};
pub use self::regions::{LoopLike, RegionFlow, RegionPoint, RegionPoints};
use crate::definition::Arity;
pub use crate::layout::TypeLayout;
pub use crate::meaning::{Evaluate, Execute, Inputs, Machine, Step, Storage, Stuck};
use crate::{Attr, Block, Edit, Ir, Op, Region, Result, Type, Use, Value, Values};

/// The property that holds an array with a dictionary for each argument of a function or a call.
pub const ARGUMENT_ATTRIBUTES: &str = "arg_attrs";
/// The property that holds an array with a dictionary for each result of a function or a call.
pub const RESULT_ATTRIBUTES: &str = "res_attrs";

fn group_of(ir: &Ir, op: Op, name: &str) -> usize {
    op.name(ir).operand_group(name).unwrap_or_else(|| {
        panic!(
            "an interface of `{}` names the operand `{name}`, which it does not declare",
            op.name(ir).as_str(ir)
        )
    })
}

#[inline]
fn named_range(ir: &Ir, op: Op, name: Option<&str>) -> Range<usize> {
    name.map_or(0..0, |name| op.operand_range(ir, group_of(ir, op, name)))
}

/// The op defines a function. Its first region is the body, which is empty for a declaration.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "FunctionOpInterface")]
pub struct FunctionLike {
    pub(crate) signature: &'static str,
}

impl FunctionLike {
    /// A function whose property `signature` is a builtin function type.
    pub const fn new(signature: &'static str) -> Self {
        Self { signature }
    }

    /// The function's type.
    pub fn signature(self, ir: &Ir, op: Op) -> Option<Type> {
        op.property(ir, self.signature)?.as_type(ir)
    }

    /// Sets the function's type, and nothing else.
    pub fn set_signature(self, editor: &mut impl Edit, op: Op, signature: Type) -> Result {
        let signature = Attr::from_type(editor.ir_mut(), signature);
        editor.set_property(op, self.signature, signature)
    }

    /// The function's body.
    pub fn body(self, ir: &Ir, op: Op) -> Region {
        op.region(ir, 0)
    }
}

/// The op calls a [`FunctionLike`] op or a function value, and has its results.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "CallOpInterface")]
pub struct CallLike {
    callee: &'static str,
    arguments: &'static str,
}

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The function that this symbol reference names.
    Symbol(Attr),
    /// A function value.
    Value(Value),
}

impl CallLike {
    /// A call of the property or operand `callee`, with the variadic operand `arguments`.
    pub const fn new(callee: &'static str, arguments: &'static str) -> Self {
        Self { callee, arguments }
    }

    /// What the op calls.
    pub fn callee(self, ir: &Ir, op: Op) -> Option<Callee> {
        match op.name(ir).operand_group(self.callee) {
            Some(group) => {
                op.operand_range(ir, group).next().map(|index| Callee::Value(op.operand(ir, index)))
            }
            None => op.property(ir, self.callee).map(Callee::Symbol),
        }
    }

    /// The indices of the operands that are passed.
    #[inline]
    pub fn arguments(self, ir: &Ir, op: Op) -> Range<usize> {
        named_range(ir, op, Some(self.arguments))
    }
}

/// The op passes operands to the arguments of its successors.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "BranchOpInterface")]
pub struct BranchLike {
    forwarded: &'static [&'static str],
}

impl BranchLike {
    /// A branch that passes the operand `forwarded[i]` to successor `i`. The last may be a list of
    /// lists, with one for each successor from there on.
    pub const fn new(forwarded: &'static [&'static str]) -> Self {
        Self { forwarded }
    }

    /// The indices of the operands passed to each successor in turn.
    pub fn ranges(self, ir: &Ir, op: Op) -> impl Iterator<Item = Range<usize>> + use<'_> {
        self.forwarded.iter().flat_map(move |name| op.operand_subranges(ir, group_of(ir, op, name)))
    }

    /// The indices of the operands passed along `edge`, one of [`Block::uses`].
    pub fn range(self, ir: &Ir, edge: Use) -> Range<usize> {
        self.ranges(ir, edge.op).nth(edge.index).unwrap_or_default()
    }

    /// The operands passed along `edge`.
    pub fn operands(self, ir: &Ir, edge: Use) -> Values {
        self.range(ir, edge).map(|index| edge.op.operand(ir, index)).collect()
    }

    /// The block that each edge leads to, and the operands that it passes.
    pub fn targets(self, ir: &Ir, op: Op) -> Vec<(Block, Values)> {
        let passed = |range: Range<usize>| range.map(|index| op.operand(ir, index)).collect();
        op.successors(ir).zip(self.ranges(ir, op).map(passed)).collect()
    }

    /// Sets all edges at once, given one of [`targets`](Self::targets) for each.
    pub fn set_targets(self, editor: &mut impl Edit, op: Op, targets: &[(Block, Values)]) {
        let ir: &Ir = editor.ir_mut();
        assert!(targets.len() == op.successors(ir).len(), "a branch needs one target for each successor");
        let (def, mut lists) = (op.def(ir), Vec::new());
        for (group, declared) in def.operands.iter().enumerate() {
            let own = |range: Range<usize>| range.map(|index| op.operand(ir, index)).collect();
            let mut parts: Vec<Values> = op.operand_subranges(ir, group).map(own).collect();
            if let Some(first) = self.forwarded.iter().position(|&name| name == declared.name) {
                parts
                    .iter_mut()
                    .zip(targets.iter().skip(first))
                    .for_each(|(part, new)| part.clone_from(&new.1));
            }
            lists.push(parts);
        }
        let nested = def.operands.iter().zip(&lists).filter_map(|(declared, parts)| match declared.arity {
            Arity::Nested(slot) => Some((slot, parts.iter().map(|part| part.len() as i64).collect())),
            _ => None,
        });
        let totals = lists.iter().map(|parts| parts.iter().map(|part| part.len() as i64).sum()).collect();
        for (slot, sizes) in nested.chain(def.operand_segments.zip(Some::<Vec<i64>>(totals))) {
            let sizes = Attr::dense_array(editor.ir_mut(), Type::I32, &sizes);
            editor.set_property_at(op, slot.into(), sizes);
        }
        editor.set_operands(op, &lists.into_iter().flatten().flatten().collect::<Values>());
        editor.set_successors(op, &targets.iter().map(|&(block, _)| block).collect::<Vec<_>>());
    }

    /// Makes `edge` lead to `block` and pass `values`. This takes time in the size of the whole op, so change
    /// many edges with [`set_targets`](Self::set_targets).
    pub fn redirect(self, editor: &mut impl Edit, edge: Use, block: Block, values: &[Value]) {
        let named = edge.index.min(self.forwarded.len() - 1);
        let group = group_of(editor.ir_mut(), edge.op, self.forwarded[named]);
        editor.set_operand_group(edge.op, group, edge.index - named, values);
        editor.set_successor(edge.op, edge.index, block);
    }
}

/// The op runs its regions, like a loop or an `if`. Values flow from its operands and from the
/// [`ReturnLike`] ops that end its blocks to its regions' arguments and its results.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "RegionBranchOpInterface")]
pub struct RegionBranchLike {
    forwarded: Option<&'static str>,
}

impl RegionBranchLike {
    /// An op that passes none of its operands to its regions, like an `if`.
    pub const fn new() -> Self {
        Self { forwarded: None }
    }

    /// An op that passes the variadic operand `forwarded` to a region's last arguments, like a loop.
    pub const fn forwarding(forwarded: &'static str) -> Self {
        Self { forwarded: Some(forwarded) }
    }

    /// The indices of the operands that are passed on.
    pub fn forwarded(self, ir: &Ir, op: Op) -> Range<usize> {
        named_range(ir, op, self.forwarded)
    }
}

impl Default for RegionBranchLike {
    fn default() -> Self {
        Self::new()
    }
}

/// The op leaves a region of a [`FunctionLike`] or [`RegionBranchLike`] op, and hands it values.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "RegionBranchTerminatorOpInterface")]
pub struct ReturnLike {
    forwarded: &'static str,
}

impl ReturnLike {
    /// A terminator that hands on the operand `forwarded`.
    pub const fn new(forwarded: &'static str) -> Self {
        Self { forwarded }
    }

    /// The indices of the operands that are handed on.
    pub fn forwarded(self, ir: &Ir, op: Op) -> Range<usize> {
        named_range(ir, op, Some(self.forwarded))
    }
}

/// The op's one result is one of two operands, of any type. Structural conversion makes such an op for each piece.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SelectLikeOpInterface")]
pub struct SelectLike {
    choices: [&'static str; 2],
}

impl SelectLike {
    /// An op that gives the operand `if_true` or the operand `if_false`.
    pub const fn new(if_true: &'static str, if_false: &'static str) -> Self {
        Self { choices: [if_true, if_false] }
    }

    /// The indices of those two operands.
    pub fn choices(self, ir: &Ir, op: Op) -> [usize; 2] {
        self.choices.map(|name| named_range(ir, op, Some(name)).start)
    }
}

/// Each result of the op is an initial value combined with what the runs of its body give.
///
/// The body ends in an op with an operand and a region for each result. That region takes two values and ends in an
/// op that gives one. Both terminators are [`ReturnLike`].
#[derive(Clone, Copy, Debug)]
pub struct ReductionLike {
    inits: &'static str,
}

impl ReductionLike {
    /// An op whose variadic operand `inits` has the initial values.
    pub const fn new(inits: &'static str) -> Self {
        Self { inits }
    }

    /// The indices of those operands.
    pub fn inits(self, ir: &Ir, op: Op) -> Range<usize> {
        named_range(ir, op, Some(self.inits))
    }
}

/// The op refers to symbols. The verifier checks that only when it verifies the symbol table around
/// the op, since a pass on one function cannot see the others.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SymbolUserOpInterface")]
pub struct SymbolUser {
    pub(crate) verify: fn(&Ir, Op, crate::SymbolTable) -> Result,
}

impl SymbolUser {
    /// An op whose references `verify` checks against the nearest symbol table.
    pub const fn new(verify: fn(&Ir, Op, crate::SymbolTable) -> Result) -> Self {
        Self { verify }
    }
}
