//! What the middle end asks of stack slots, and of the ops that use their addresses.
//!
//! | To get | Declare |
//! |---|---|
//! | [`promote_slots`](crate::promote_slots) | [`StackSlot`] on the op that allocates, and [`SlotAccess`] on loads and stores |
//! | [`split_slots`](crate::split_slots), by field | Also [`Parts`], and [`Access::Offset`] for the address of a field |
//! | The same by byte, through copies and fills | Also [`Bytes`] |
//!
//! An address that any other op uses has escaped, and its slot stays.

mod cells;
mod joins;
mod outline;
pub(crate) mod promote;
mod sizes;
pub(crate) mod split;
mod uses;

use std::fmt::Debug;
use std::ops::Range;

use unbraid_ir::{Builder, Context, Ir, Op, Result, Traits, Type, Use, Value};

pub use self::sizes::Sizes;

/// Gives the type and the number of the elements in a slot, if that number is a constant.
pub type Contents = fn(&Ir, Op) -> Option<(Type, u64)>;
/// Builds the value of a type that a slot holds before anything is stored.
pub type BuildUndefined = fn(&mut Builder<'_>, Type) -> Result<Value>;
/// Builds an op that marks the top of the stack.
pub type SaveStack = fn(&mut Builder<'_>) -> Result<Value>;
/// Builds an op that frees all that was allocated since a mark.
pub type RestoreStack = fn(&mut Builder<'_>, Value) -> Result;
/// Builds what tells a debugger that the variable which an op describes has this value from here on.
pub type DescribeValue = fn(&mut Builder<'_>, Op, Value) -> Result;

/// The op, which is declared `#[allocates]`, makes room in its function's frame. Its one result is the address.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "PromotableAllocationOpInterface", alias = "DestructurableAllocationOpInterface")]
pub struct StackSlot {
    pub(crate) contents: Contents,
    undefined: BuildUndefined,
    parts: Option<&'static dyn Parts>,
    bytes: Option<&'static dyn Bytes>,
    pub(crate) release: Option<(SaveStack, RestoreStack)>,
}

impl StackSlot {
    /// A slot that can be promoted. One whose `contents` are known must have only constants as operands.
    pub const fn new(contents: Contents, undefined: BuildUndefined) -> Self {
        Self { contents, undefined, parts: None, bytes: None, release: None }
    }

    /// The facts about `op`, if it makes a slot.
    #[inline]
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        if op.has(ir, Traits::ALLOCATES) { op.interface::<Self>(ir).copied() } else { None }
    }

    /// Lets it be split into slots for its fields.
    #[must_use]
    pub const fn with_parts(self, parts: &'static dyn Parts) -> Self {
        Self { parts: Some(parts), ..self }
    }

    /// Lets it be split at any byte, given that it has [parts](Self::with_parts).
    #[must_use]
    pub const fn with_bytes(self, bytes: &'static dyn Bytes) -> Self {
        Self { bytes: Some(bytes), ..self }
    }

    /// Lets a function that makes such slots as it goes be inlined into a loop, between `save` and `restore`.
    #[must_use]
    pub const fn released_with(self, save: SaveStack, restore: RestoreStack) -> Self {
        Self { release: Some((save, restore)), ..self }
    }
}

/// What an op does with an address. Offsets and lengths are in bytes, and a `usize` is the index of an operand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Access {
    /// Its result is what it reads, `offset` past the address.
    Load { offset: i64 },
    /// It writes `value`, `offset` past the address.
    Store { offset: i64, value: usize },
    /// Its result is the address this much further on.
    Offset(i64),
    /// It copies from the address to `target`.
    CopyOut { length: u64, target: usize },
    /// It copies from `source` to the address.
    CopyIn { length: u64, source: usize },
    /// It sets each byte to the `i8` `byte`.
    Fill { length: u64, byte: usize },
    /// It has no results and is only a hint, such as the start of a lifetime.
    Hint,
    /// It tells a debugger that a variable lives there.
    Describe(DescribeValue),
}

/// The op uses an address in a way that can be followed.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "PromotableMemOpInterface", alias = "DestructurableAccessorOpInterface")]
pub struct SlotAccess(fn(&Ir, Use, &mut Sizes) -> Option<Access>);

impl SlotAccess {
    /// It reads from its first operand.
    pub const LOAD: Self = Self::new(|_, at, _| (at.index == 0).then_some(Access::Load { offset: 0 }));

    /// It writes its first operand to its second.
    pub const STORE: Self =
        Self::new(|_, at, _| (at.index == 1).then_some(Access::Store { offset: 0, value: 0 }));

    /// An op for which `access` says what it does with the address in one operand. `None` lets that escape, as
    /// it must if the access is volatile.
    pub const fn new(access: fn(&Ir, Use, &mut Sizes) -> Option<Access>) -> Self {
        Self(access)
    }

    #[inline]
    fn at(ir: &Ir, place: Use, sizes: &mut Sizes) -> Option<Access> {
        place.op.interface::<Self>(ir)?.0(ir, place, sizes)
    }
}

/// Builds the ops that stand for a slot once it is split. Its types need a
/// [representation](Type::representation).
pub trait Parts: Debug + Sync {
    /// Builds a slot for one `ty`, which stood at `offset` in `slot`, and returns its address.
    fn allocate(&self, b: &mut Builder<'_>, slot: Op, offset: u64, ty: Type) -> Result<Value>;

    /// Reads all of a slot that holds a `ty`.
    fn load(&self, b: &mut Builder<'_>, address: Value, ty: Type) -> Result<Value>;

    /// Writes all of a slot.
    fn store(&self, b: &mut Builder<'_>, value: Value, address: Value) -> Result;

    /// Whether [`extract`](Self::extract) and [`insert`](Self::insert) take a `ty` apart. If not, a load or a
    /// store of one is never split by field.
    fn is_aggregate(&self, _cx: &Context, _ty: Type) -> bool {
        false
    }

    /// The part of `aggregate` at `path`, which has an index for each level.
    fn extract(&self, _b: &mut Builder<'_>, _aggregate: Value, _path: &[i64]) -> Result<Value> {
        Err("a dialect that has aggregates must implement `Parts::extract`".into())
    }

    /// A copy of `aggregate` that has `part` at `path`.
    fn insert(&self, _b: &mut Builder<'_>, _aggregate: Value, _path: &[i64], _part: Value) -> Result<Value> {
        Err("a dialect that has aggregates must implement `Parts::insert`".into())
    }
}

/// Builds the ops that treat memory as untyped bytes. Shifts are in bits, from the low end.
pub trait Bytes: Debug + Sync {
    /// Whether [`cast`](Self::cast) can turn a `ty` into an integer and back.
    fn has_bits(&self, cx: &Context, ty: Type) -> bool;

    /// What a load of `ty` would give after a store of `value`, which takes as many bytes.
    fn cast(&self, b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value>;

    /// The bits of the integer `value` from `shift` on, as the narrower `ty`.
    fn slice(&self, b: &mut Builder<'_>, value: Value, shift: u64, ty: Type) -> Result<Value>;

    /// An integer of type `ty` that is made of narrower ones, each with its shift.
    fn concatenate(&self, b: &mut Builder<'_>, parts: &[(Value, u64)], ty: Type) -> Result<Value>;

    /// An integer of type `ty`, each of whose bytes is `byte`.
    fn repeat(&self, b: &mut Builder<'_>, byte: Value, ty: Type) -> Result<Value>;

    /// The type of an array of `length` bytes.
    fn array(&self, cx: &Context, length: u64) -> Type;

    /// Reads a `ty` at `offset` past the address that a copy has at `place`.
    fn read(&self, b: &mut Builder<'_>, place: Use, offset: u64, ty: Type) -> Result<Value>;

    /// Writes `value` at `offset` past the address that a copy has at `place`.
    fn write(&self, b: &mut Builder<'_>, place: Use, offset: u64, value: Value) -> Result;

    /// Builds the part of a copy or a fill that covers `range`, where those bytes of the address at `place` are
    /// now at `address`.
    fn narrow(&self, b: &mut Builder<'_>, place: Use, range: Range<u64>, address: Value) -> Result;
}
