//! The intrinsics that have no handle of their own.

use unbraid_ir::{Ir, Op, Result, Traits, Type};

use super::Class::{self, *};
use super::Property::{self, Bool, Exceptions, F64, Flag, Integer, Liberties, Node, OptionalList, Rounding};
use super::Row;
use crate::llvm::Struct;
use crate::llvm::constraints::{lanes, scalar};
use crate::llvm::verify::require;

impl Row {
    const fn pure(self) -> Self {
        Self { traits: Traits::PURE, ..self }
    }

    const fn reads(self) -> Self {
        Self { traits: self.traits.union(Traits::READS), ..self }
    }

    const fn writes(self) -> Self {
        Self { traits: self.traits.union(Traits::WRITES), ..self }
    }

    const fn with(self, properties: &'static [(&'static str, Property)]) -> Self {
        Self { properties, ..self }
    }

    const fn text(self, syntax: &'static str) -> Self {
        Self { syntax: Some(syntax), ..self }
    }

    const fn check(self, check: fn(&Ir, Op) -> Result) -> Self {
        Self { check: Some(check), ..self }
    }
}

/// Intrinsics with no result, which may do anything and are written in generic form.
const fn does(names: &'static str, operands: &'static [Class]) -> Row {
    Row { names, operands, result: None, properties: &[], traits: Traits::NONE, syntax: None, check: None }
}

/// The same with a result.
const fn gives(names: &'static str, operands: &'static [Class], result: Class) -> Row {
    Row { result: Some(result), ..does(names, operands) }
}

/// Pure ones that are written as calls.
const fn function(names: &'static str, operands: &'static [Class], result: Class) -> Row {
    gives(names, operands, result).pure().text("(%*){} : ^f")
}

const fn float_function(names: &'static str, operands: &'static [Class], result: Class) -> Row {
    function(names, operands, result).with(FAST_MATH)
}

const SAME: Class = Like(0);
const I1: Class = Exactly(Type::I1);
const I32: Class = Exactly(Type::I32);

const LISTED: &str = " %*{} : ^f";
const ONE_OPERAND: &str = " %0{} : ^0";
const NO_OPERAND: &str = "{} : ^r";

type Properties = &'static [(&'static str, Property)];

const FAST_MATH: Properties = &[("fastmathFlags", Liberties)];
const ALIGNMENT: Properties = &[("alignment", Property::I32)];
const PARAMETERS: Properties = &[("arg_attrs", OptionalList), ("res_attrs", OptionalList)];
const MATRIX: Properties = &[("rows", Property::I32), ("columns", Property::I32), ("isVolatile", Bool)];
#[rustfmt::skip]
const INLINE: Properties = &[
    ("len", Integer), ("isVolatile", Bool), ("access_groups", OptionalList), ("alias_scopes", OptionalList),
    ("noalias_scopes", OptionalList), ("tbaa", OptionalList), ("arg_attrs", OptionalList), ("res_attrs", OptionalList),
];

#[rustfmt::skip]
pub(super) static ROWS: &[Row] = &[
    // Floats.
    float_function(
        "acos asin atan ceil cos cosh exp exp10 exp2 floor log log10 log2 nearbyint rint round roundeven sin sinh tan \
         tanh trunc",
        &[Floats], SAME,
    ),
    float_function("atan2 copysign pow", &[Floats, SAME], SAME),
    float_function("fma fmuladd", &[Floats, SAME, SAME], SAME),
    float_function("ldexp powi", &[Floats, Int], Any),
    float_function("frexp", &[Floats], Any),
    float_function("sincos", &[Floats], Any).check(gives_two),
    function("llrint lrint lround", &[Floats], Any),
    function("llround", &[Float], Any),
    gives("is.fpclass", &[Floats], Any).pure().with(&[("bit", Property::I32)]),
    gives("experimental.constrained.fpext", &[Any], Any).pure()
        .with(&[("fpExceptionBehavior", Exceptions)]).text(" %0 $0{} : ^0 to ^r"),
    gives("experimental.constrained.sitofp experimental.constrained.uitofp", &[Any], Any).pure()
        .with(&[("roundingmode", Rounding), ("fpExceptionBehavior", Exceptions)]).text(" %0 $0 $1{} : ^0 to ^r"),

    // Integers.
    function("bitreverse bswap ctpop", &[Ints], SAME),
    function("sadd.sat sshl.sat ssub.sat uadd.sat ushl.sat usub.sat", &[Ints, SAME], SAME),
    function("fshl fshr", &[Ints, SAME, SAME], SAME),
    function("scmp ucmp", &[Ints, SAME], Ints),
    gives("abs", &[Ints], Any).pure().with(&[("is_int_min_poison", Bool)]),
    gives("ctlz cttz", &[Ints], SAME).pure().with(&[("is_zero_poison", Bool)]),
    gives(
        "sadd.with.overflow smul.with.overflow ssub.with.overflow uadd.with.overflow umul.with.overflow \
         usub.with.overflow",
        &[Ints, Ints], Any,
    ).pure().check(same_elements),

    // Vectors.
    gives(
        "vector.reduce.add vector.reduce.and vector.reduce.mul vector.reduce.or vector.reduce.smax \
         vector.reduce.smin vector.reduce.umax vector.reduce.umin vector.reduce.xor",
        &[IntVector], ElementOf(0),
    ).pure(),
    gives("vector.reduce.fadd vector.reduce.fmul", &[ElementOf(1), FloatVector], SAME).pure().with(FAST_MATH),
    float_function(
        "vector.reduce.fmax vector.reduce.fmaximum vector.reduce.fmin vector.reduce.fminimum",
        &[FloatVector], ElementOf(0),
    ),
    gives("vector.extract", &[Vector], Vector).pure().with(&[("pos", Property::I64)])
        .text(" %0[$0]{} : ^r from ^0").check(|ir, op| is_part(ir, op.result(ir).ty(ir), op.operand(ir, 0).ty(ir))),
    gives("vector.insert", &[Vector, Vector], SAME).pure().with(&[("pos", Property::I64)])
        .text(" %1, %0[$0]{} : ^1 into ^0").check(|ir, op| is_part(ir, op.operand(ir, 1).ty(ir), op.result(ir).ty(ir))),
    gives("vector.interleave2", &[Vector, SAME], Any).pure().check(doubles),
    gives("vector.deinterleave2", &[Vector], Any).pure(),
    gives("stepvector", &[], IntVector).pure().text(NO_OPERAND),
    gives("vscale", &[], Any).pure(),
    gives("get.active.lane.mask", &[Int, Int], Any).pure().text(" %0, %1{} : ^0, ^1 to ^r"),
    gives("matrix.transpose", &[Vector], Vector).pure().with(MATRIX.split_at(2).0).text(" %0{} : ^0 into ^r"),
    gives("matrix.multiply", &[Vector, Vector], Vector).pure()
        .with(&[("lhs_rows", Property::I32), ("lhs_columns", Property::I32), ("rhs_columns", Property::I32)])
        .text(" %0, %1{} : (^0, ^1) -> ^r"),

    // Memory.
    does("memcpy.inline", &[Pointer, Pointer]).reads().writes().with(INLINE),
    does("memset.inline", &[Pointer, Exactly(Type::I8)]).writes().with(INLINE),
    gives("masked.load", &[Pointer, Mask, MaybeVector], Vector).reads()
        .with(&[("alignment", Property::I32), ("nontemporal", Flag)]).text(LISTED),
    does("masked.store", &[Vector, Pointer, Mask]).writes().with(ALIGNMENT).text(" %0, %1, %2{} : ^0, ^2 into ^1"),
    gives("masked.gather", &[PointerVector, Mask, MaybeVector], Vector).reads().with(ALIGNMENT).text(LISTED)
        .check(|ir, op| pointer_for_each(ir, op.result(ir).ty(ir), op.operand(ir, 0).ty(ir))),
    does("masked.scatter", &[Vector, PointerVector, Mask]).writes().with(ALIGNMENT).text(" %0, %1, %2{} : ^0, ^2 into ^1")
        .check(|ir, op| pointer_for_each(ir, op.operand(ir, 0).ty(ir), op.operand(ir, 1).ty(ir))),
    gives("masked.expandload", &[Pointer, Mask, Vector], Any).reads().with(PARAMETERS),
    does("masked.compressstore", &[Vector, Pointer, Mask]).writes().with(PARAMETERS),
    gives("matrix.column.major.load", &[Pointer, Int], Vector).with(MATRIX)
        .text(" %0, <stride = %1>{} : ^r from ^0 stride ^1"),
    does("matrix.column.major.store", &[Vector, Pointer, Int]).with(MATRIX)
        .text(" %0, %1, <stride = %2>{} : ^0 to ^1 stride ^2"),
    does("prefetch", &[Pointer]).with(&[("rw", Property::I32), ("hint", Property::I32), ("cache", Property::I32)]),
    gives("ptrmask", &[Pointers, Ints], SAME).pure().text(LISTED),
    gives("threadlocal.address", &[Pointer], Any).pure(),
    does("vastart vaend", &[Pointer]).text(ONE_OPERAND),
    does("vacopy", &[Pointer, Pointer]).text(" %1 to %0{} : ^*"),

    // What optimizers and debuggers are told.
    gives("expect", &[Int, SAME], SAME).pure().text(" %0, %1{} : ^0"),
    gives("expect.with.probability", &[Int, SAME], SAME).pure().with(&[("prob", F64)]).text(" %0, %1, $0{} : ^0"),
    gives("is.constant", &[Any], I1).pure(),
    gives("ssa.copy", &[Anything], SAME).pure().text(ONE_OPERAND),
    gives("invariant.start", &[Pointer], DefaultPointer).with(&[("size", Property::I64)]).text(" $0, %0{} : ^0"),
    does("invariant.end", &[DefaultPointer, Pointer]).with(&[("size", Property::I64)]).text(" %0, $0, %1{} : ^1"),
    gives("launder.invariant.group strip.invariant.group", &[Pointer], SAME).text(ONE_OPERAND),
    does("experimental.noalias.scope.decl", &[]).with(&[("scope", Node("alias_scope"))]).text(" $0{}"),
    does("dbg.label", &[]).with(&[("label", Node("di_label"))]).text(" $0{}"),
    gives("annotation", &[Int, Pointer, Like(1), I32], SAME),
    gives("ptr.annotation", &[Pointer, Pointer, Like(1), I32, Like(1)], SAME),
    does("var.annotation", &[Pointer, Pointer, Like(1), I32, Like(1)]),

    // Control.
    does("trap debugtrap", &[]).text("{}"),
    does("ubsantrap", &[]).with(&[("failureKind", Property::I8)]).text(" $*{}"),
    gives("eh.typeid.for coro.save", &[Pointer], Any).text(LISTED),
    gives("coro.align coro.size", &[], Any).text(NO_OPERAND),
    gives("coro.begin coro.free", &[Token, Pointer], Any).text(LISTED),
    gives("coro.end", &[Pointer, I1, Token], Any).text(LISTED),
    gives("coro.id", &[I32, Pointer, Pointer, Pointer], Any).text(LISTED),
    gives("coro.promise", &[Pointer, I32, I1], Pointer).text(LISTED),
    does("coro.resume", &[Pointer]).text(ONE_OPERAND),
    gives("coro.suspend", &[Token, I1], Any).text(" %0, %1{} : ^r"),

    // Vector predication: the last operands are a mask and the number of lanes in use.
    gives(
        "vp.add vp.and vp.ashr vp.lshr vp.mul vp.or vp.shl vp.smax vp.smin vp.sub vp.umax vp.umin vp.xor",
        &[IntVector, IntVector, Mask, I32], Any,
    ).pure(),
    Row { traits: Traits::NO_EFFECTS, ..gives("vp.sdiv vp.srem vp.udiv vp.urem", &[IntVector, IntVector, Mask, I32], Any) },
    gives("vp.fadd vp.fdiv vp.fmul vp.frem vp.fsub", &[FloatVector, FloatVector, Mask, I32], Any).pure(),
    gives("vp.fma vp.fmuladd", &[FloatVector, FloatVector, FloatVector, Mask, I32], Any).pure(),
    gives("vp.fneg vp.fpext vp.fptosi vp.fptoui vp.fptrunc", &[FloatVector, Mask, I32], Any).pure(),
    gives("vp.inttoptr vp.sext vp.sitofp vp.trunc vp.uitofp vp.zext", &[IntVector, Mask, I32], Any).pure(),
    gives("vp.ptrtoint", &[PointerVector, Mask, I32], Any).pure(),
    gives("vp.merge vp.select", &[Mask, Vector, Vector, I32], Any).pure(),
    gives(
        "vp.reduce.add vp.reduce.and vp.reduce.mul vp.reduce.or vp.reduce.smax vp.reduce.smin vp.reduce.umax \
         vp.reduce.umin vp.reduce.xor",
        &[Int, IntVector, Mask, I32], Any,
    ).pure(),
    gives("vp.reduce.fadd vp.reduce.fmax vp.reduce.fmin vp.reduce.fmul", &[Float, FloatVector, Mask, I32], Any).pure(),
    gives("vp.load", &[Pointer, Mask, I32], Any).reads(),
    does("vp.store", &[Vector, Pointer, Mask, I32]).writes(),
    gives("experimental.vp.strided.load", &[Pointer, Int, Mask, I32], Any).reads(),
    does("experimental.vp.strided.store", &[Vector, Pointer, Int, Mask, I32]).writes(),
];

fn gives_two(ir: &Ir, op: Op) -> Result {
    let fields = op.result(ir).ty(ir).cast::<Struct>(ir).and_then(|record| record.fields(ir));
    require(
        fields == Some(&[op.operand(ir, 0).ty(ir); 2]),
        "must give a struct of two fields of its operand's type",
    )
}

fn same_elements(ir: &Ir, op: Op) -> Result {
    let [lhs, rhs] = [0, 1].map(|index| scalar(ir, op.operand(ir, index).ty(ir)));
    require(lhs == rhs, "needs operands with the same element type")
}

fn doubles(ir: &Ir, op: Op) -> Result {
    let (half, whole) = (op.operand(ir, 0).ty(ir), op.result(ir).ty(ir));
    let doubled = lanes(ir, half).map(|(length, scalable)| (length.saturating_mul(2), scalable));
    require(
        lanes(ir, whole) == doubled && scalar(ir, whole) == scalar(ir, half),
        "must give a vector twice as long as each operand",
    )
}

fn pointer_for_each(ir: &Ir, values: Type, pointers: Type) -> Result {
    require(lanes(ir, values) == lanes(ir, pointers), "needs a pointer for each element")
}

fn is_part(ir: &Ir, part: Type, whole: Type) -> Result {
    const MOST_BITS: i64 = 1 << 17;
    let [(part_bits, part_scales), (whole_bits, whole_scales)] = [part, whole].map(|ty| {
        let (length, scalable) = lanes(ir, ty).unwrap_or_default();
        (length.saturating_mul(scalar(ir, ty).bit_width(ir).unwrap_or(64).into()), scalable)
    });
    require(part_bits.max(whole_bits) <= MOST_BITS, "takes vectors of at most 2^17 bits")?;
    require(whole_scales || !part_scales, "cannot have a scalable vector as a part of a fixed one")
}
