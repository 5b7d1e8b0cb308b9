//! The meaning of ops that touch memory or steer control. An op never runs a region itself: it asks the machine
//! to, and is resumed afterwards, so neither nesting nor recursion uses the call stack.

use super::{Datum, Inputs, Stuck};
use crate::{Attr, DataLayout, Op, Region, Type, Value};

/// What an op wants the machine to do next.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Step {
    /// Go on to the next op. These are the results.
    Done(Vec<Datum>),
    /// Go to the successor at this index, with the operands that the op's `BranchLike` names.
    Branch(usize),
    /// Run a region with these arguments, and then [resume](Machine::resumed) the op.
    Enter(Region, Vec<Datum>),
    /// Call the function with this name or address. Its results become the op's.
    Call(Datum, Vec<Datum>),
}

/// How long memory lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Until the current function returns.
    Stack,
    /// Until it is freed.
    Heap,
    /// For the whole run, at the address of the symbol that this op defines.
    Global(Op),
}

/// What an interpreter offers to an op's [`Execute`]. Fresh memory holds poison, and an access out of bounds
/// is undefined.
pub trait Machine {
    /// If the op has asked to enter a region: that region, and all operands of the op that ended it.
    fn resumed(&mut self) -> Option<(Region, Vec<Datum>)>;
    /// Room for the op to keep what it needs until it is resumed. It starts empty.
    fn state(&mut self) -> &mut Vec<Datum>;

    /// The [`state`](Self::state) of the op whose region is running.
    fn parent_state(&self) -> &[Datum];
    /// What a value was last given, such as the counter of a loop.
    fn get(&self, value: Value) -> Result<Datum, Stuck>;
    /// The layout that memory follows.
    fn layout(&self) -> &DataLayout;
    /// The address of `bytes` of new memory.
    fn allocate(&mut self, storage: Storage, bytes: u64) -> Result<u64, Stuck>;
    /// Frees memory of the heap.
    fn free(&mut self, address: u64) -> Result<(), Stuck>;
    /// Reads a `ty`.
    fn load(&self, address: u64, ty: Type) -> Result<Datum, Stuck>;
    /// Writes a `ty`.
    fn store(&mut self, address: u64, ty: Type, datum: &Datum) -> Result<(), Stuck>;
    /// Copies bytes, which may overlap.
    fn copy(&mut self, target: u64, source: u64, bytes: u64) -> Result<(), Stuck>;
    /// Whether both addresses lie in one allocation, or at its end.
    fn are_in_bounds(&self, first: u64, second: u64) -> bool;
    /// The address of the global or the function that `symbol` refers to.
    fn address_of(&mut self, symbol: Attr) -> Result<u64, Stuck>;
}

type Run = fn(&mut dyn Machine, &Inputs<'_>) -> Result<Step, Stuck>;

/// The op's meaning in an interpreter, where [`Evaluate`](super::Evaluate) is not enough. Calls, returns and
/// branches with one successor need none. To act on poison is undefined, so that is what `?` on it means here.
///
/// ```
/// use unbraid_ir::interfaces::{Execute, Step};
///
/// // An op that runs its region if its operand is not zero.
/// const WHEN: Execute = Execute::new(|machine, x| match machine.resumed() {
///     None if x.signed(0)? != 0 => Ok(Step::Enter(x.op().region(x.ir(), 0), Vec::new())),
///     _ => Ok(Step::Done(Vec::new())),
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Execute(Run);

impl Execute {
    /// An op that `run` gives the meaning of. An op that defines a global runs once, before the program.
    pub const fn new(run: Run) -> Self {
        Self(run)
    }

    /// Starts or resumes the op.
    pub fn step(self, machine: &mut dyn Machine, inputs: &Inputs<'_>) -> Result<Step, Stuck> {
        self.0(machine, inputs)
    }
}
