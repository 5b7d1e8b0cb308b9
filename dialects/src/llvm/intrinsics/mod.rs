//! The `llvm.intr.*` ops. A few have a handle of their own, and the rest are rows of a table.

mod rows;
mod syntax;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use unbraid_ir::{
    Arity, Attr, AttrValue, Build, Context, Diagnostic, Dialect as _, Ir, Op, OpDefinition, OpName, OpState,
    OpTable, Result, Traits, Type, TypeConstraint, Unit, Value,
};

use super::constraints::{AnyVector, Compatible, FloatLike, IntLike, PtrLike, is_float, lanes, scalar};
use super::{Dialect, ExceptionBehavior, FastMath, Ptr, RoundingMode, TabledIntrinsic, Token, verify};
use crate::checks::is_signless_integer;

const PREFIX: &str = "llvm.intr.";

/// The kind of an `llvm.intr.*` op. Its operands are in MLIR's order, and its properties have MLIR's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intrinsic(OpName);

impl Intrinsic {
    /// The intrinsic whose op is `llvm.intr.` and then `name`, such as `fma` or `vector.reduce.add`.
    pub fn named(name: &str) -> Option<Self> {
        static ALL: OnceLock<FxHashMap<&str, Intrinsic>> = OnceLock::new();
        ALL.get_or_init(|| Self::all().map(|intrinsic| (intrinsic.name(), intrinsic)).collect())
            .get(name)
            .copied()
    }

    /// Every intrinsic.
    pub fn all() -> impl Iterator<Item = Self> {
        Dialect::dialect_name().ops().filter_map(Self::from_op_name)
    }

    /// The intrinsic that `op` is, if it is one.
    #[inline]
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        Self::from_op_name(op.into().name(ir))
    }

    #[inline]
    fn from_op_name(name: OpName) -> Option<Self> {
        name.as_static_str()?.starts_with(PREFIX).then_some(Self(name))
    }

    /// What follows `llvm.intr.` in the name of its op.
    #[inline]
    pub fn name(self) -> &'static str {
        self.0.as_static_str().map_or("", |name| &name[PREFIX.len()..])
    }

    /// The kind of op.
    #[inline]
    pub fn op_name(self) -> OpName {
        self.0
    }
}

/// Builds the [`Intrinsic`] called `name`, without verifying it. It fails if a name is unknown.
///
/// ```
/// use unbraid_dialects::llvm;
/// use unbraid_ir::{Attr, Build, Result, Value};
///
/// fn leading_zeros(b: &mut impl Build, x: Value) -> Result<Value> {
///     let ty = x.ty(b);
///     Ok(llvm::intrinsic(b, "ctlz", Some(ty), &[x], &[("is_zero_poison", Attr::FALSE)])?.result(b))
/// }
/// ```
pub fn intrinsic(
    b: &mut impl Build,
    name: &str,
    result: Option<Type>,
    operands: &[Value],
    properties: &[(&str, Attr)],
) -> Result<Op> {
    let (name, slots) = slots(b, name, properties)?;
    Ok(b.create(OpState::new(name).operands(operands).results(result.as_slice()).properties(&slots)))
}

fn slots(
    cx: &Context,
    name: &str,
    properties: &[(&str, Attr)],
) -> Result<(OpName, SmallVec<[Option<Attr>; 4]>)> {
    let Intrinsic(kind) = Intrinsic::named(name).ok_or_else(|| format!("there is no op `{PREFIX}{name}`"))?;
    let mut slots: SmallVec<_> = smallvec![None; kind.property_count()];
    if let Some(slot) = kind.property_slot("op_bundle_sizes") {
        slots[slot] = Some(Attr::dense_array(cx, Type::I32, &[]));
    }
    for &(property, value) in properties {
        let slot = kind.property_slot(property);
        let slot = slot.ok_or_else(|| format!("`{PREFIX}{name}` has no property `{property}`"))?;
        slots[slot] = (FastMath::from_attr(cx, value) != Some(FastMath::NONE)).then_some(value);
    }
    Ok((kind, slots))
}

pub(super) static TABLE: OpTable = OpTable::new::<Dialect>(|| {
    rows::ROWS.iter().flat_map(|row| row.names.split(' ').map(move |name| row.define(name))).collect()
});

/// Intrinsics that differ only in name.
#[derive(Clone, Copy)]
struct Row {
    /// With spaces between them.
    names: &'static str,
    operands: &'static [Class],
    result: Option<Class>,
    properties: &'static [(&'static str, Property)],
    traits: Traits,
    /// See [`syntax`]. With none it is written in generic form.
    syntax: Option<&'static str>,
    /// What else must hold.
    check: Option<fn(&Ir, Op) -> Result>,
}

/// What the type of an operand or a result must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Anything,
    Any,
    Int,
    Float,
    Pointer,
    /// A scalar or a vector.
    Ints,
    Floats,
    Pointers,
    Vector,
    /// A last operand that may be left out.
    MaybeVector,
    IntVector,
    FloatVector,
    PointerVector,
    Mask,
    Exactly(Type),
    DefaultPointer,
    Token,
    /// That of the operand at this index.
    Like(usize),
    /// The element type of the operand at this index.
    ElementOf(usize),
}

#[derive(Clone, Copy)]
enum Property {
    Bool,
    I8,
    I32,
    I64,
    F64,
    /// An integer of any type.
    Integer,
    Flag,
    Liberties,
    Rounding,
    Exceptions,
    OptionalList,
    /// A node of this kind.
    Node(&'static str),
}

impl Row {
    fn define(&'static self, name: &str) -> OpDefinition {
        let mut op = OpDefinition::like::<TabledIntrinsic>(format!("{PREFIX}{name}"));
        for (&class, name) in self.operands.iter().zip(["first", "second", "third", "fourth", "fifth"]) {
            op = op.operand(name, if class == Class::MaybeVector { Arity::Optional } else { Arity::One });
        }
        if self.result.is_some() {
            op = op.result("result", Arity::One);
        }
        if let Some(meaning) = crate::meaning::llvm::intrinsic(name) {
            op = op.implements(meaning);
        }
        #[cfg(feature = "vector")]
        {
            op = crate::vector::intrinsics::with_meaning(op, name);
        }
        if self.syntax.is_some() {
            op = op.syntax(syntax::parse, syntax::print);
        }
        let op = self.properties.iter().fold(op, |op, &(name, property)| property.define(op, name));
        op.traits(self.traits).implements(self).verify(verify)
    }

    fn of(cx: &Context, name: OpName) -> &'static Self {
        name.interface::<&Self>(cx).expect("each op of the table has its row")
    }
}

impl Property {
    fn define(self, op: OpDefinition, name: &'static str) -> OpDefinition {
        match self {
            Self::Bool => op.attribute::<bool>(name, true),
            Self::I8 => op.attribute::<i8>(name, true),
            Self::I32 => op.attribute::<i32>(name, true),
            Self::I64 => op.attribute::<i64>(name, true),
            Self::F64 => op.attribute::<f64>(name, true),
            Self::Integer | Self::Node(_) => op.attribute::<Attr>(name, true),
            Self::Flag => op.attribute::<Unit>(name, false),
            Self::Liberties => {
                op.attribute_with_default::<FastMath>(name, |cx| FastMath::to_attr(cx, FastMath::NONE))
            }
            Self::Rounding => op.attribute::<RoundingMode>(name, true),
            Self::Exceptions => op.attribute::<ExceptionBehavior>(name, true),
            Self::OptionalList => op.attribute::<[Attr]>(name, false),
        }
    }
}

impl Class {
    /// The one type that it allows, if there is only one. `operand` gives the type of an operand.
    fn only(self, cx: &Context, operand: impl Fn(usize) -> Option<Type>) -> Option<Type> {
        match self {
            Self::Exactly(ty) => Some(ty),
            Self::DefaultPointer => Some(Ptr::new(cx, 0).into()),
            Self::Token => Some(Token::new(cx).into()),
            Self::Like(index) => operand(index),
            Self::ElementOf(index) => operand(index).map(|ty| scalar(cx, ty)),
            _ => None,
        }
    }

    /// Completes "must be", if `ty` is not.
    fn objection(self, ir: &Ir, op: Op, ty: Type) -> Option<String> {
        if let Some(only) = self.only(ir, |index| op.operand_types(ir).nth(index)) {
            return (ty != only).then(|| format!("`{}`", only.display(ir)));
        }
        let (is_vector, element) = (lanes(ir, ty).is_some(), scalar(ir, ty));
        let (holds, expected) = match self {
            Self::Any => (Compatible::accepts(ir, ty), Compatible::EXPECTED),
            Self::Int => (is_signless_integer(ir, ty), "a signless integer"),
            Self::Float => (is_float(ir, ty), "a float that LLVM has"),
            Self::Pointer => (ty.is::<Ptr>(ir), "a pointer"),
            Self::Ints => (IntLike::accepts(ir, ty), IntLike::EXPECTED),
            Self::Floats => (FloatLike::accepts(ir, ty), FloatLike::EXPECTED),
            Self::Pointers => (PtrLike::accepts(ir, ty), PtrLike::EXPECTED),
            Self::Vector | Self::MaybeVector => (AnyVector::accepts(ir, ty), AnyVector::EXPECTED),
            Self::IntVector => {
                (is_vector && is_signless_integer(ir, element), "a vector of signless integers")
            }
            Self::FloatVector => (is_vector && is_float(ir, element), "a vector of floats"),
            Self::PointerVector => (is_vector && element.is::<Ptr>(ir), "a vector of pointers"),
            Self::Mask => (is_vector && element == Type::I1, "a vector of `i1`"),
            _ => return None,
        };
        (!holds).then(|| expected.to_owned())
    }
}

fn verify(ir: &Ir, op: Op) -> Result {
    let row = Row::of(ir, op.name(ir));
    let operands = row.operands.iter().zip(op.operand_types(ir)).enumerate().map(|item| ("operand", item));
    let results = row.result.iter().zip(op.result_types(ir)).enumerate().map(|item| ("result", item));
    for (role, (index, (class, ty))) in operands.chain(results) {
        if let Some(expected) = class.objection(ir, op, ty) {
            return Err(Diagnostic::new(format!(
                "{role} #{index} must be {expected}, but is `{}`",
                ty.display(ir)
            )));
        }
    }
    for (slot, &(name, property)) in row.properties.iter().enumerate() {
        let value = op.property_at(ir, slot);
        match property {
            Property::Node(kind) => verify::node(ir, op, value, kind)?,
            Property::Integer if value.is_some_and(|value| value.as_int(ir).is_none()) => {
                return Err(format!("property `{name}` must be an integer").into());
            }
            Property::Rounding => {
                let mode = value.and_then(|value| RoundingMode::from_attr(ir, value));
                verify::require(
                    mode != Some(RoundingMode::Invalid),
                    "cannot have the rounding mode `invalid`",
                )?;
            }
            Property::OptionalList if name == "access_groups" => verify::aliasing(ir, op, slot)?,
            _ => {}
        }
    }
    row.check.map_or(Ok(()), |check| check(ir, op))
}
