//! What one op does to memory, and whether it may run early, where its kind alone does not say.

use crate::{Ir, Op, TypeKind, Value};

/// Reports each effect of an op, and the memory that it is on.
type ListEffects = fn(&Ir, Op, &mut dyn FnMut(Effect, Option<Value>));

/// One thing that an op does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// It reads.
    Read,
    /// It writes.
    Write,
    /// It allocates.
    Allocate,
    /// It frees.
    Free,
}

impl Effect {
    pub(crate) const ALL: [Self; 4] = [Self::Read, Self::Write, Self::Allocate, Self::Free];
}

type Visit<'a> = &'a mut dyn FnMut(Effect, Option<Value>);

/// The effects of each op of a kind, and the values whose memory they touch.
///
/// The kind's [`Traits`](crate::Traits) stay the upper bound, so a kind with no effects is never asked.
/// The ops in its regions are not counted here. [`Op::for_each_effect`] gives the outcome.
///
/// ```
/// use unbraid_ir::interfaces::{Effect, MemoryEffects};
///
/// unbraid_ir::dialect! {
///     dialect gom;
///
///     op Copy(from: Any, to: Any, #[attr] volatile: Unit) {
///         implements MemoryEffects::on(&[(Effect::Read, "from"), (Effect::Write, "to")])
///             .volatile_if(|ir, op| op.property(ir, "volatile").is_some());
///     }
/// }
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "MemoryEffectOpInterface")]
pub struct MemoryEffects {
    listed: Listed,
    is_volatile: Option<fn(&Ir, Op) -> bool>,
}

#[derive(Clone, Copy, Debug)]
enum Listed {
    Named { effects: &'static [(Effect, &'static str)], buffers_only: bool },
    Computed(fn(&Ir, Op, Visit<'_>)),
}

impl MemoryEffects {
    /// Each effect is on every value of the operand or result that is named beside it.
    pub const fn on(effects: &'static [(Effect, &'static str)]) -> Self {
        Self { listed: Listed::Named { effects, buffers_only: false }, is_volatile: None }
    }

    /// As [`on`](Self::on), but only memrefs count. So the same op on tensors has no effects.
    pub const fn on_buffers(effects: &'static [(Effect, &'static str)]) -> Self {
        Self { listed: Listed::Named { effects, buffers_only: true }, is_volatile: None }
    }

    /// `list` reports each effect, with `None` for one that may be on any memory.
    pub const fn computed(list: ListEffects) -> Self {
        Self { listed: Listed::Computed(list), is_volatile: None }
    }

    /// An op that passes `test` has all the effects of its kind, on any memory. It suits volatile and
    /// atomic accesses, if the kind declares no effect or [writes](crate::Traits::WRITES).
    #[must_use]
    pub const fn volatile_if(self, test: fn(&Ir, Op) -> bool) -> Self {
        Self { is_volatile: Some(test), ..self }
    }

    pub(crate) fn for_each(self, ir: &Ir, op: Op, visit: Visit<'_>) {
        if self.is_volatile.is_some_and(|test| test(ir, op)) {
            return Effect::ALL.into_iter().for_each(|effect| visit(effect, None));
        }
        match self.listed {
            Listed::Computed(list) => list(ir, op, visit),
            Listed::Named { effects, buffers_only } => {
                for &(effect, name) in effects {
                    for value in named_values(ir, op, name) {
                        if !buffers_only || matches!(value.ty(ir).kind(ir), TypeKind::MemRef { .. }) {
                            visit(effect, Some(value));
                        }
                    }
                }
            }
        }
    }
}

fn named_values<'a>(ir: &'a Ir, op: Op, name: &str) -> impl Iterator<Item = Value> + use<'a> {
    let is_operand = op.name(ir).operand_group(name).is_some();
    let range = match op.def(ir).results.iter().position(|group| !is_operand && group.name == name) {
        Some(group) => op.result_range(ir, group),
        None => super::named_range(ir, op, Some(name)),
    };
    range.map(move |index| if is_operand { op.operand(ir, index) } else { op.result_at(ir, index) })
}

/// Says which ops of a kind that is not [pure](crate::Traits::PURE) are always defined and always end, as a
/// division by 7 does. Such an op may run where it would not have, if it has no effects and the same holds
/// of the ops inside it: see [`Op::is_speculatable`].
#[derive(Clone, Copy, Debug)]
#[doc(alias = "ConditionallySpeculatable")]
pub struct Speculatable {
    pub(crate) test: fn(&Ir, Op) -> bool,
}

impl Speculatable {
    /// Every op of the kind.
    pub const ALWAYS: Self = Self::when(|_, _| true);

    /// The ops that pass `test`.
    pub const fn when(test: fn(&Ir, Op) -> bool) -> Self {
        Self { test }
    }
}
