//! The ops that are one instruction each, or nearly.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, TrapCode, types};
use cranelift_frontend::FunctionBuilder;
use unbraid_dialects::llvm::{FCmpPredicate, ICmpPredicate};

use super::{signed, wrap};

/// What an instruction is told about its op.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) result: clif::Type,
    /// The bits of the first operand, and of the result.
    pub(super) widths: [u32; 2],
}

pub(super) type Instruction = fn(&mut FunctionBuilder<'_>, Shape, &[clif::Value]) -> clif::Value;

pub(super) const TRAP: TrapCode = TrapCode::unwrap_user(1);

macro_rules! instructions {
    ($($($name:literal)|+ => $method:ident($($index:literal),*);)*) => {
        fn direct(name: &str) -> Option<Instruction> {
            Some(match name {
                $($($name)|+ => |b, _, x| b.ins().$method($(x[$index]),*),)*
                _ => return None,
            })
        }
    };
}

instructions! {
    "add" => iadd(0, 1); "sub" => isub(0, 1); "mul" => imul(0, 1);
    "udiv" => udiv(0, 1); "sdiv" => sdiv(0, 1); "urem" => urem(0, 1); "srem" => srem(0, 1);
    "and" => band(0, 1); "or" => bor(0, 1); "xor" => bxor(0, 1);
    "shl" => ishl(0, 1); "lshr" => ushr(0, 1); "ashr" => sshr(0, 1);
    "intr.ctlz" => clz(0); "intr.cttz" => ctz(0); "intr.ctpop" => popcnt(0); "intr.bitreverse" => bitrev(0);
    "fadd" => fadd(0, 1); "fsub" => fsub(0, 1); "fmul" => fmul(0, 1); "fdiv" => fdiv(0, 1); "fneg" => fneg(0);
    "intr.fabs" => fabs(0); "intr.sqrt" => sqrt(0); "intr.copysign" => fcopysign(0, 1);
    "intr.maximum" => fmax(0, 1); "intr.minimum" => fmin(0, 1); "intr.fma" | "intr.fmuladd" => fma(0, 1, 2);
    "intr.ceil" => ceil(0); "intr.floor" => floor(0); "intr.trunc" => trunc(0);
    "intr.rint" | "intr.nearbyint" | "intr.roundeven" => nearest(0);
}

/// The instruction for the op that the tables call `name`.
pub(super) fn instruction(name: &str) -> Option<Instruction> {
    Some(match name {
        "zext" | "trunc" | "ptrtoint" | "inttoptr" => |b, shape, x| resize(b, shape, x[0], false),
        "sext" => |b, shape, x| {
            let value = signed(b, x[0], shape.widths[0]);
            resize(b, shape, value, true)
        },
        "select" => select,
        "bitcast" => |b, shape, x| reinterpret(b, x[0], shape.result),
        "fpext" | "fptrunc" => |b, shape, x| match shape.widths {
            [32, 64] => b.ins().fpromote(types::F64, x[0]),
            [64, 32] => b.ins().fdemote(types::F32, x[0]),
            _ => x[0],
        },
        "sitofp" => |b, shape, x| b.ins().fcvt_from_sint(shape.result, x[0]),
        "uitofp" => |b, shape, x| b.ins().fcvt_from_uint(shape.result, x[0]),
        "fptosi" => |b, shape, x| b.ins().fcvt_to_sint_sat(shape.result, x[0]),
        "fptoui" => |b, shape, x| b.ins().fcvt_to_uint_sat(shape.result, x[0]),
        "intr.bswap" => |b, shape, x| if shape.result == types::I8 { x[0] } else { b.ins().bswap(x[0]) },
        "native.compare_swap" => |b, _, x| b.ins().atomic_cas(MemFlagsData::new(), x[0], x[1], x[2]),
        _ => return direct(name),
    })
}

fn resize(b: &mut FunctionBuilder<'_>, shape: Shape, value: clif::Value, is_signed: bool) -> clif::Value {
    let resized = match shape.result.bits().cmp(&b.func.dfg.value_type(value).bits()) {
        std::cmp::Ordering::Less => b.ins().ireduce(shape.result, value),
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Greater if is_signed => b.ins().sextend(shape.result, value),
        std::cmp::Ordering::Greater => b.ins().uextend(shape.result, value),
    };
    if is_signed || shape.widths[1] < shape.widths[0] { wrap(b, resized, shape.widths[1]) } else { resized }
}

/// An `i128` is picked by halves, or Cranelift would make a minimum or a magnitude of it, which it cannot compile.
fn select(b: &mut FunctionBuilder<'_>, shape: Shape, x: &[clif::Value]) -> clif::Value {
    if shape.result != types::I128 {
        return b.ins().select(x[0], x[1], x[2]);
    }
    let (then, otherwise) = (b.ins().isplit(x[1]), b.ins().isplit(x[2]));
    let (low, high) = (b.ins().select(x[0], then.0, otherwise.0), b.ins().select(x[0], then.1, otherwise.1));
    b.ins().iconcat(low, high)
}

pub(super) fn reinterpret(b: &mut FunctionBuilder<'_>, value: clif::Value, ty: clif::Type) -> clif::Value {
    if b.func.dfg.value_type(value) == ty { value } else { b.ins().bitcast(ty, MemFlagsData::new(), value) }
}

pub(super) fn integer_condition(predicate: ICmpPredicate) -> IntCC {
    use IntCC::*;
    [
        Equal,
        NotEqual,
        SignedLessThan,
        SignedLessThanOrEqual,
        SignedGreaterThan,
        SignedGreaterThanOrEqual,
        UnsignedLessThan,
        UnsignedLessThanOrEqual,
        UnsignedGreaterThan,
        UnsignedGreaterThanOrEqual,
    ][predicate as usize]
}

/// Compares by ordered conditions alone, which Cranelift has on every machine.
pub(super) fn compare_floats(
    b: &mut FunctionBuilder<'_>,
    predicate: FCmpPredicate,
    x: &[clif::Value],
) -> clif::Value {
    use FCmpPredicate::*;
    use FloatCC::{Equal, GreaterThan, GreaterThanOrEqual, LessThan, LessThanOrEqual, Ordered};
    let (any_of, is_negated): (&[FloatCC], _) = match predicate {
        False | True => (&[], predicate == True),
        Oeq | Une => (&[Equal], predicate == Une),
        Ogt | Ule => (&[GreaterThan], predicate == Ule),
        Oge | Ult => (&[GreaterThanOrEqual], predicate == Ult),
        Olt | Uge => (&[LessThan], predicate == Uge),
        Ole | Ugt => (&[LessThanOrEqual], predicate == Ugt),
        One | Ueq => (&[LessThan, GreaterThan], predicate == Ueq),
        Ord | Uno => (&[Ordered], predicate == Uno),
    };
    // The conditions exclude each other.
    any_of.iter().fold(b.ins().iconst(types::I8, i64::from(is_negated)), |sum, &condition| {
        let holds = b.ins().fcmp(condition, x[0], x[1]);
        b.ins().bxor(sum, holds)
    })
}
