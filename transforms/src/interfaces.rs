//! What the middle end asks of functions, calls and terminators, beyond [`unbraid_ir::interfaces`].
//!
//! A dialect whose ops are [`FunctionLike`], [`CallLike`] and [`ReturnLike`] needs none of these to start
//! with. Those for stack slots are in [`memory`](crate::memory).

use std::ops::Range;

use unbraid_ir::interfaces::{CallLike, Callee, FunctionLike, ReturnLike};
use unbraid_ir::{Attr, Block, Builder, Ir, Op, Result, Traits, Type, Value};

/// Whether a function or a call wants to be inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inlining {
    /// Whenever that is possible.
    Always,
    /// As the cost model says, and always where there is none.
    ByCost,
    /// As the cost model says, and never where there is none.
    IfChosen,
    /// Never.
    Never,
}

fn by_no_inline(ir: &Ir, op: Op) -> Inlining {
    let is_refused = op.property(ir, "no_inline").or_else(|| op.attribute(ir, "no_inline")).is_some();
    if is_refused { Inlining::Never } else { Inlining::ByCost }
}

/// What is known of the callers and the body of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// Its visibility says who may call it.
    Ordinary,
    /// Nothing outside the module can call it, whatever its visibility.
    Internal,
    /// A linker may put another body in its place, so this one says nothing about a call.
    Replaceable,
}

/// Sets the types that a function takes and returns, and nothing else.
pub type SetSignature = fn(&mut Ir, Op, &[Type], &[Type]) -> Result;
/// Builds a branch to a block, which passes these values.
pub type BuildBranch = fn(&mut Builder<'_>, Block, &[Value]) -> Result;
/// Puts a call into an op of its own, which has the call's results and whose region may have many blocks.
/// If it fails it changes nothing, and the call stays.
pub type EncloseCall = fn(&mut Ir, Op) -> Result;
/// Builds the copy that a function gets of its argument at an index, and returns it.
pub type CopyArgument = fn(&mut Builder<'_>, Op, usize, Value) -> Result<Value>;

/// The op is a function: a symbol whose first region is its body. A [`FunctionLike`] op counts as
/// [`Callable::new`] unless it has one of its own.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "CallableOpInterface", alias = "DialectInlinerInterface")]
pub struct Callable {
    pub(crate) inlining: fn(&Ir, Op) -> Inlining,
    pub(crate) suits: fn(&Ir, Op, Op) -> bool,
    pub(crate) binding: fn(&Ir, Op) -> Binding,
    pub(crate) has_free_signature: fn(&Ir, Op) -> bool,
    pub(crate) set_signature: SetSignature,
    pub(crate) is_copied: fn(&Ir, Op, usize) -> bool,
    pub(crate) copy_argument: CopyArgument,
    pub(crate) branch: Option<BuildBranch>,
    pub(crate) enclose: Option<EncloseCall>,
    pub(crate) adapt: Option<fn(&mut Ir, Op)>,
}

impl Callable {
    /// A function that is inlined if its body is one block and it has no `no_inline`. Its signature can
    /// change if it is [`FunctionLike`].
    pub const fn new() -> Self {
        Self {
            inlining: by_no_inline,
            suits: |_, _, _| true,
            binding: |_, _| Binding::Ordinary,
            has_free_signature: |ir, op| op.interface::<FunctionLike>(ir).is_some(),
            set_signature: |ir, op, inputs, results| {
                let like = *op.interface::<FunctionLike>(ir).ok_or("the function has no signature to set")?;
                let signature = Type::function(ir, inputs, results);
                like.set_signature(ir, op, signature)
            },
            is_copied: |_, _, _| false,
            copy_argument: |_, _, _, argument| Ok(argument),
            branch: None,
            enclose: None,
            adapt: None,
        }
    }

    /// The facts about `op`, if it is a function.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        if !op.has(ir, Traits::SYMBOL) || op.regions(ir).len() == 0 {
            return None;
        }
        op.interface::<Self>(ir).copied().or_else(|| op.interface::<FunctionLike>(ir).map(|_| Self::new()))
    }

    /// Lets a body of several blocks be inlined, with `branch` in the place of each return.
    #[must_use]
    pub const fn branching_with(self, branch: BuildBranch) -> Self {
        Self { branch: Some(branch), ..self }
    }

    /// Lets a body of several blocks be inlined where only one block may be, as in a loop's body.
    #[must_use]
    pub const fn enclosing_with(self, enclose: EncloseCall) -> Self {
        Self { enclose: Some(enclose), ..self }
    }

    /// Lets `inlining` say which functions want to be inlined, in the place of `no_inline`.
    #[must_use]
    pub const fn inlining(self, inlining: fn(&Ir, Op) -> Inlining) -> Self {
        Self { inlining, ..self }
    }

    /// Inlines it only into a function that it `suits`, which is given this one and then that.
    #[must_use]
    pub const fn suiting(self, suits: fn(&Ir, Op, Op) -> bool) -> Self {
        Self { suits, ..self }
    }

    /// Lets `binding` say what a function's linkage means.
    #[must_use]
    pub const fn binding(self, binding: fn(&Ir, Op) -> Binding) -> Self {
        Self { binding, ..self }
    }

    /// Lets the functions that pass `is_free` lose arguments and results, through `set`.
    #[must_use]
    pub const fn signature(self, is_free: fn(&Ir, Op) -> bool, set: SetSignature) -> Self {
        Self { has_free_signature: is_free, set_signature: set, ..self }
    }

    /// For an argument that passes `is_copied`, the body gets a copy of what the caller points it at, as with
    /// `byval`. Inlining makes that with `copy`.
    #[must_use]
    pub const fn copying(self, is_copied: fn(&Ir, Op, usize) -> bool, copy: CopyArgument) -> Self {
        Self { is_copied, copy_argument: copy, ..self }
    }

    /// Runs `adapt` on each inlined op that has effects, to drop promises that held only within one call.
    /// It may erase an op that has no results.
    #[must_use]
    pub const fn adapting(self, adapt: fn(&mut Ir, Op)) -> Self {
        Self { adapt: Some(adapt), ..self }
    }
}

impl Default for Callable {
    fn default() -> Self {
        Self::new()
    }
}

/// Gives the reference to the callee of a direct call, and the indices of its arguments.
type Target = fn(&Ir, Op) -> Option<(Attr, Range<usize>)>;

/// The op calls a [`Callable`], and has its results. A [`CallLike`] op counts as one.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    target: Target,
    pub(crate) inlining: fn(&Ir, Op) -> Inlining,
}

impl CallSite {
    /// A call for which `target` gives the reference to the callee and the indices of the arguments, unless
    /// the call is indirect. It is inlined unless it has `no_inline`, or is a terminator.
    pub const fn new(target: Target) -> Self {
        Self { target, inlining: by_no_inline }
    }

    /// The facts about `op`, if it is a call.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        const CALL_LIKE: CallSite = CallSite::new(|ir, op| {
            let like = op.interface::<CallLike>(ir)?;
            let Callee::Symbol(reference) = like.callee(ir, op)? else { return None };
            Some((reference, like.arguments(ir, op)))
        });
        op.interface::<Self>(ir).copied().or_else(|| op.interface::<CallLike>(ir).map(|_| CALL_LIKE))
    }

    /// Lets `inlining` say which calls want to be inlined, in the place of `no_inline`.
    #[must_use]
    pub const fn inlining(self, inlining: fn(&Ir, Op) -> Inlining) -> Self {
        Self { inlining, ..self }
    }

    /// The reference to the callee and the indices of the arguments, if the call is direct.
    pub fn target(self, ir: &Ir, op: Op) -> Option<(Attr, Range<usize>)> {
        (self.target)(ir, op)
    }
}

/// What a terminator without successors does, if it is not [`ReturnLike`]. One that has neither is taken to
/// hand on anything, and its function is not inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// It returns all of its operands from a [`Callable`].
    Returns,
    /// Control never comes back to the op around it, nor to the caller.
    Never,
}

/// How control leaves a block.
pub(crate) enum Ending {
    Branch,
    /// To the op around it, with these operands.
    Return(Range<usize>),
    Never,
    Unknown,
}

impl Ending {
    pub(crate) fn of(ir: &Ir, last: Op) -> Self {
        if last.successors(ir).len() != 0 {
            return Self::Branch;
        }
        match (last.interface::<ReturnLike>(ir), last.interface::<Exit>(ir)) {
            (_, Some(Exit::Never)) => Self::Never,
            (Some(like), _) => Self::Return(like.forwarded(ir, last)),
            (None, Some(Exit::Returns)) => Self::Return(0..last.operand_count(ir)),
            (None, None) => Self::Unknown,
        }
    }
}

/// The operands that each block of `region` returns, unless some block may leave it in another way.
pub(crate) fn returns_of(ir: &Ir, region: unbraid_ir::Region) -> Option<Vec<(Op, Range<usize>)>> {
    let mut returns = Vec::new();
    for block in region.blocks(ir) {
        let last = block.last_op(ir)?;
        match Ending::of(ir, last) {
            Ending::Return(range) => returns.push((last, range)),
            Ending::Branch | Ending::Never => {}
            Ending::Unknown => return None,
        }
    }
    Some(returns)
}

type Choose = fn(&Ir, Op, &dyn Fn(Value) -> Option<Attr>) -> Option<usize>;

/// Constants can decide which successor the terminator goes to.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "getSuccessorForOperands")]
pub struct BranchChoice {
    pub(crate) choose: Choose,
}

impl BranchChoice {
    /// A branch to its first successor if its first operand is true, and otherwise to its second.
    pub const CONDITIONAL: Self =
        Self::new(|ir, op, constant| Some(usize::from(!constant(op.operand(ir, 0))?.as_bool()?)));

    /// A branch for which `choose` gives the index of the successor, from the constants that it can ask for.
    pub const fn new(choose: Choose) -> Self {
        Self { choose }
    }
}

/// Where an op may be inlined to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Placement {
    /// To any call.
    Anywhere,
    /// To a call that stands directly in the body of a function.
    FunctionBody,
    /// It keeps its function from being inlined.
    Nowhere,
}

/// The op depends on where it is. Without this, a declared op may be inlined anywhere, and an unknown one nowhere.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "isLegalToInline")]
pub struct InlineRule {
    pub(crate) placement: fn(&Ir, Op) -> Placement,
}

impl InlineRule {
    /// The op belongs to its function, as one that reads the return address does.
    pub const NOWHERE: Self = Self::new(|_, _| Placement::Nowhere);

    /// An op that may go where `placement` says.
    pub const fn new(placement: fn(&Ir, Op) -> Placement) -> Self {
        Self { placement }
    }
}
