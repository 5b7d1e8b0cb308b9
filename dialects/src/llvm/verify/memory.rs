//! Addresses, accesses and atomics.

use unbraid_ir::{Attr, Context, Ir, Op, Result, Type};

use super::{node, node_list, require};
use crate::checks::counted;
use crate::llvm::AtomicOrdering::{AcqRel, Acquire, Monotonic, NotAtomic, Release, Unordered};
use crate::llvm::constraints::{is_float, lanes, scalar};
use crate::llvm::{
    Alloca, Array, AtomicBinOp, AtomicOrdering, AtomicRmw, CmpXchg, Fence, GepIndex, GetElementPtr, Load,
    NoWrap, Ptr, Store, Struct, Target, field_type,
};

pub(crate) fn alloca(ir: &Ir, op: Alloca) -> Result {
    let target = op.elem_type(ir).cast::<Target>(ir);
    require(
        target.is_none_or(|target| target.is_storable(ir)),
        "has a target's type that cannot be in memory",
    )
}

pub(crate) fn get_element_ptr(ir: &Ir, op: GetElementPtr) -> Result {
    let indices = op.constant_indices(ir);
    let wanted = indices.iter().filter(|&&index| index == i64::from(GepIndex::DYNAMIC)).count();
    let found = op.operand_count(ir) - 1;
    if found != wanted {
        return Err(format!("has {} for {wanted} dynamic indices", counted(found, "operand")).into());
    }
    require(op.no_wrap(ir) != NoWrap::INBOUNDS_FLAG, "cannot have `inbounds_flag` alone; use `inbounds`")?;
    let mut ty = op.elem_type(ir);
    for (position, &index) in indices.iter().enumerate().skip(1) {
        let (inner, fault) = match ty.cast::<Array>(ir) {
            Some(array) => (Some(array.element(ir)), ""),
            None if ty.is::<Struct>(ir) => {
                (field_type(ir, ty, &[index]), "must be the constant number of a field of")
            }
            None => (ty.element(ir).filter(|_| lanes(ir, ty).is_some()), "cannot lead into"),
        };
        ty = inner.ok_or_else(|| format!("index #{position} {fault} `{}`", ty.display(ir)))?;
    }
    Ok(())
}

/// Checks the four lists that say what an access may overlap with, which start at the slot `first`.
#[inline]
pub(crate) fn aliasing(ir: &Ir, op: Op, first: usize) -> Result {
    for (offset, kind) in ["access_group", "alias_scope", "alias_scope", "tbaa_tag"].into_iter().enumerate() {
        if let Some(list) = op.property_at(ir, first + offset) {
            node_list(ir, op, list.as_array(ir), kind)?;
        }
    }
    Ok(())
}

pub(crate) fn dereferenceable(ir: &Ir, op: Op, promise: Option<Attr>) -> Result {
    node(ir, op, promise, "dereferenceable")?;
    require(
        promise.is_none() || op.result(ir).ty(ir).is::<Ptr>(ir),
        "is `dereferenceable`, so it must give a pointer",
    )
}

fn atomic_type(cx: &Context, ty: Type) -> Result {
    let width =
        ty.integer_width(cx).or_else(|| ty.as_float(cx).filter(|_| is_float(cx, ty)).map(|it| it.width()));
    if ty.is::<Ptr>(cx) || width.is_some_and(|width| width >= 8 && width.is_power_of_two()) {
        return Ok(());
    }
    Err(format!("cannot access `{}` atomically", ty.display(cx)).into())
}

/// What a load and a store have in common.
struct Access {
    ty: Type,
    ordering: AtomicOrdering,
    is_aligned: bool,
    is_scoped: bool,
}

impl Access {
    /// `barred` is the ordering that makes sense only for the other of the two.
    #[inline]
    fn check(self, cx: &Context, barred: AtomicOrdering) -> Result {
        if self.ordering == NotAtomic {
            return require(!self.is_scoped, "has a `syncscope`, but is not atomic");
        }
        atomic_type(cx, self.ty)?;
        if self.ordering == barred || self.ordering == AcqRel {
            return Err(format!("cannot have the ordering `{}`", self.ordering).into());
        }
        require(self.is_aligned, "is atomic, so it needs an `alignment`")
    }
}

pub(crate) fn load(ir: &Ir, op: Load) -> Result {
    let (is_aligned, is_scoped) = (op.alignment(ir).is_some(), op.syncscope(ir).is_some());
    Access { ty: op.result(ir).ty(ir), ordering: op.ordering(ir), is_aligned, is_scoped }
        .check(ir, Release)?;
    dereferenceable(ir, *op, op.dereferenceable(ir))?;
    aliasing(ir, *op, Load::ACCESS_GROUPS_SLOT)
}

pub(crate) fn store(ir: &Ir, op: Store) -> Result {
    let (is_aligned, is_scoped) = (op.alignment(ir).is_some(), op.syncscope(ir).is_some());
    Access { ty: op.value(ir).ty(ir), ordering: op.ordering(ir), is_aligned, is_scoped }
        .check(ir, Acquire)?;
    aliasing(ir, *op, Store::ACCESS_GROUPS_SLOT)
}

fn at_least_monotonic(ordering: AtomicOrdering) -> Result {
    require(!matches!(ordering, NotAtomic | Unordered), "needs an ordering of at least `monotonic`")
}

pub(crate) fn atomic_rmw(ir: &Ir, op: AtomicRmw) -> Result {
    use AtomicBinOp::{FAdd, FMax, FMaximum, FMin, FMinimum, FSub, Xchg};
    let ty = op.value(ir).ty(ir);
    match op.operation(ir) {
        FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
            let is_fixed = lanes(ir, ty).is_none_or(|(_, scalable)| !scalable);
            require(is_fixed && is_float(ir, scalar(ir, ty)), "needs a float, or a fixed vector of them")
        }
        Xchg => atomic_type(ir, ty),
        _ => require(
            matches!(ty.integer_width(ir), Some(8 | 16 | 32 | 64)),
            "needs an integer of 8, 16, 32 or 64 bits",
        ),
    }?;
    at_least_monotonic(op.ordering(ir))?;
    aliasing(ir, *op, AtomicRmw::ACCESS_GROUPS_SLOT)
}

pub(crate) fn cmp_xchg(ir: &Ir, op: CmpXchg) -> Result {
    let ty = op.value(ir).ty(ir);
    require(crate::checks::is_signless_integer(ir, ty) || ty.is::<Ptr>(ir), "compares integers or pointers")?;
    atomic_type(ir, ty)?;
    at_least_monotonic(op.success_ordering(ir))?;
    at_least_monotonic(op.failure_ordering(ir))?;
    require(!matches!(op.failure_ordering(ir), Release | AcqRel), "cannot release when it fails")?;
    aliasing(ir, *op, CmpXchg::ACCESS_GROUPS_SLOT)
}

pub(crate) fn fence(ir: &Ir, op: Fence) -> Result {
    let orders = !matches!(op.ordering(ir), NotAtomic | Unordered | Monotonic);
    require(orders, "needs the ordering `acquire`, `release`, `acq_rel` or `seq_cst`")
}
