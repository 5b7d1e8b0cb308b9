//! Which values may be the dimensions and the symbols of a map.

use smallvec::{SmallVec, smallvec};
use unbraid_ir::interfaces::{FunctionLike, RegionBranchLike};
use unbraid_ir::mixed::Mixed;
use unbraid_ir::{Definition, Ir, Op, Traits, Type, TypedOp, Value};

use super::{Apply, DelinearizeIndex, For, LinearizeIndex, Max, Min, Parallel};
use crate::memref::{self, given_size};

/// How many values are looked at to tell one role. It keeps the time for a long chain of them linear.
const MOST_VALUES: usize = 64;

/// What a value may be to a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A symbol or a dimension: it is defined directly in a [`Scope`], or is a pure function of symbols.
    Symbol,
    /// Only a dimension: it is the counter of an affine loop, or an affine function of such.
    Dimension,
    /// Neither.
    Neither,
}

/// The interface of an op in which all indices that are defined directly in its regions are symbols.
///
/// Only an op with single blocks or with [`RegionBranchLike`] needs it. Any other counts as a scope, and so does
/// each function and each op that is isolated.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "AffineScope")]
pub struct Scope;

fn is_scope(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::ISOLATED)
        || !op.has(ir, Traits::SINGLE_BLOCK) && op.interface::<RegionBranchLike>(ir).is_none()
        || op.interface::<FunctionLike>(ir).is_some()
        || op.interface::<Scope>(ir).is_some()
}

fn owner(ir: &Ir, value: Value) -> Option<Op> {
    value.block(ir)?.parent_op(ir)
}

/// The role of `value`, or `None` if that takes a look at more than 64 values.
#[doc(alias = "isValidDim", alias = "isValidSymbol")]
pub fn role(ir: &Ir, value: Value) -> Option<Role> {
    search(ir, value, &|value| owner(ir, value).is_none_or(|op| is_scope(ir, op)))
}

/// As [`role`], for an operand of `user`. All that is defined outside the scope around that is a symbol too.
pub(super) fn role_for(ir: &Ir, value: Value, user: Op) -> Option<Role> {
    let scope = user.ancestors(ir).find(|&op| op != user && is_scope(ir, op))?;
    let is_inside = |op: Op| op != scope && op.ancestors(ir).any(|outer| outer == scope);
    search(ir, value, &|value| !owner(ir, value).is_some_and(is_inside))
}

fn search(ir: &Ir, value: Value, is_fixed: &dyn Fn(Value) -> bool) -> Option<Role> {
    // Each value comes with whether it may be a dimension where it is used.
    let mut seen: SmallVec<[(Value, bool); 8]> = smallvec![(value, true)];
    let (mut next, mut found) = (0, Role::Symbol);
    while let Some(&(value, may_vary)) = seen.get(next) {
        next += 1;
        if value.ty(ir) != Type::INDEX {
            return Some(Role::Neither);
        }
        let mut needs = |value, may_vary| {
            if seen.len() <= MOST_VALUES && !seen.contains(&(value, may_vary)) {
                seen.push((value, may_vary));
            }
        };
        match value.definition(ir) {
            _ if is_fixed(value) => {}
            Definition::Argument(block, position) if may_vary => match block.parent_op(ir) {
                Some(op) if op.is::<Parallel>(ir) || op.is::<For>(ir) && position == 0 => {
                    found = Role::Dimension
                }
                _ => return Some(Role::Neither),
            },
            Definition::Result(op, _) if is_affine_function(ir, op) => {
                op.operands(ir).for_each(|operand| needs(operand, may_vary));
            }
            Definition::Result(op, _) if is_size_query(ir, op) => match size_asked(ir, op, is_fixed) {
                Some(size) => size.as_value().into_iter().for_each(|size| needs(size, false)),
                None => return Some(Role::Neither),
            },
            Definition::Result(op, _) if is_pure(ir, op) => op.operands(ir).for_each(|it| needs(it, false)),
            _ => return Some(Role::Neither),
        }
        if seen.len() > MOST_VALUES {
            return None;
        }
    }
    Some(found)
}

fn is_affine_function(ir: &Ir, op: Op) -> bool {
    [Apply::op_name(), DelinearizeIndex::op_name(), LinearizeIndex::op_name()].contains(&op.name(ir))
}

/// An op that no dialect declares gets the benefit of the doubt.
fn is_pure(ir: &Ir, op: Op) -> bool {
    op.is::<Min>(ir) || op.is::<Max>(ir) || !op.name(ir).is_known() || op.is_speculatable(ir)
}

fn is_size_query(ir: &Ir, op: Op) -> bool {
    op.is::<memref::Dim>(ir) || op.name(ir).as_str(ir) == "tensor.dim"
}

/// What the result of a `dim` op depends on. A constant stands for nothing that changes.
fn size_asked(ir: &Ir, op: Op, is_fixed: &dyn Fn(Value) -> bool) -> Option<Mixed> {
    let uncast = |value: &Value| Some(value.defined_by::<memref::Cast>(ir)?.source(ir));
    let source = std::iter::successors(op.operands(ir).next(), uncast).take(MOST_VALUES).last()?;
    if is_fixed(source) {
        return Some(0.into());
    }
    let dimension = usize::try_from(Mixed::Value(op.operands(ir).nth(1)?).known(ir)?).ok()?;
    match *source.ty(ir).shape(ir)?.get(dimension)? {
        Type::DYNAMIC => given_size(ir, source, dimension),
        size => source.defining_op(ir).map(|_| size.into()),
    }
}
