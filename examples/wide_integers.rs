//! Lowers `i256` arithmetic to `i64`, over two hops: i256 → 2 × i128 → 4 × i64.
//!
//! The type rule and each pattern only halve an integer. The driver applies them again to what they
//! make, until all of it is legal. The example then runs the result, and compares it with big integers.

use std::collections::HashMap;

use unbraid::conversion::{Folding, Operands};
use unbraid::dialects::arith::{self, CmpIPredicate as Predicate};
use unbraid::dialects::func;
use unbraid::ir::{Int, OpState, text, verify};
use unbraid::patterns::Root;
use unbraid::prelude::*;

type Rw<'a> = ConversionPatternRewriter<'a>;

fn lowering() -> Conversion {
    // The low half comes first.
    let mut types = TypeConverter::identity();
    types.add_conversion(|cx, ty| {
        let width = ty.integer_width(cx).filter(|&width| width > 64 && width.is_power_of_two());
        Ok(width.map(|width| [Type::integer(cx, width / 2); 2]))
    });

    let mut conversion = Conversion::new(types);
    conversion.folding(Folding::Never).structural().dialect::<arith::Dialect>(Legality::IfTypesLegal);
    conversion.pattern("constant", constant).bounded_recursion();
    conversion.pattern("extend", extend).bounded_recursion();
    conversion.pattern("compare", compare).bounded_recursion();
    for root in [Root::op::<arith::AddI>(), Root::op::<arith::AddUIExtended>()] {
        conversion.pattern_for(root, "add", add).bounded_recursion();
    }
    for root in [Root::op::<arith::AndI>(), Root::op::<arith::OrI>(), Root::op::<arith::XOrI>()] {
        conversion.pattern_for(root, "bitwise", bitwise).bounded_recursion();
    }
    conversion
}

/// The type and the width of half of the first result of `op`.
fn half(rw: &Rw<'_>, op: Op) -> Result<(Type, u32)> {
    let ty = rw.convert_type(op.result(rw).ty(rw))?[0];
    Ok((ty, ty.integer_width(rw).ok_or("not an integer")?))
}

fn constant(rw: &mut Rw<'_>, op: arith::Constant, _: Adaptor<'_, arith::Constant>) -> Result {
    let (value, (ty, width)) = (op.value(rw).as_int(rw).ok_or("not an integer")?, half(rw, *op)?);
    let low = arith::Constant::integer(rw, ty, value.clone())?.result(rw);
    let high = arith::Constant::integer(rw, ty, value >> width)?.result(rw);
    rw.replace_op(op, [low, high])
}

fn extend(rw: &mut Rw<'_>, op: arith::ExtUI, operands: Adaptor<'_, arith::ExtUI>) -> Result {
    let (input, (ty, _)) = (operands.input.one()?, half(rw, *op)?);
    let low = if input.ty(rw) == ty { input } else { arith::ExtUI::build(rw, ty, input)?.result(rw) };
    let high = arith::Constant::integer(rw, ty, 0)?.result(rw);
    rw.replace_op(op, [low, high])
}

fn bitwise(rw: &mut Rw<'_>, op: Op, operands: Operands<'_>) -> Result {
    let ([a, b], (ty, _)) = ([operands.at(0).exactly::<2>()?, operands.at(1).exactly()?], half(rw, op)?);
    let same = OpState::new(op.name(rw));
    let halves = [0, 1].map(|half| rw.create(same.operands(&[a[half], b[half]]).results(&[ty])).result(rw));
    rw.replace_op(op, halves)
}

/// Serves `addi`, and `addui_extended`, which has the carry as a second result.
fn add(rw: &mut Rw<'_>, op: Op, operands: Operands<'_>) -> Result {
    let ([a_low, a_high], [b_low, b_high]) = (operands.at(0).exactly()?, operands.at(1).exactly()?);
    let low = arith::AddUIExtended::build(rw, a_low, b_low)?;
    let carry = arith::ExtUI::build(rw, a_low.ty(rw), low.overflow(rw))?.result(rw);
    if op.is::<arith::AddI>(rw) {
        let high = arith::AddI::build(rw, a_high, b_high)?.result(rw);
        let high = arith::AddI::build(rw, high, carry)?.result(rw);
        return rw.replace_op(op, [low.sum(rw), high]);
    }
    let first = arith::AddUIExtended::build(rw, a_high, b_high)?;
    let second = arith::AddUIExtended::build(rw, first.sum(rw), carry)?;
    let overflow = arith::OrI::build(rw, first.overflow(rw), second.overflow(rw))?.result(rw);
    rw.replace_op_with_multiple(op, [&[low.sum(rw), second.sum(rw)][..], &[overflow]])
}

/// The high halves decide unless they are equal. The low halves have no sign.
fn compare(rw: &mut Rw<'_>, op: arith::CmpI, operands: Adaptor<'_, arith::CmpI>) -> Result {
    let ([a_low, a_high], [b_low, b_high]) = (operands.lhs.exactly()?, operands.rhs.exactly()?);
    let predicate = op.predicate(rw);
    let unsigned = match predicate {
        Predicate::Slt => Predicate::Ult,
        Predicate::Sle => Predicate::Ule,
        Predicate::Sgt => Predicate::Ugt,
        Predicate::Sge => Predicate::Uge,
        other => other,
    };
    let is_tie = arith::CmpI::build(rw, Predicate::Eq, a_high, b_high)?.result(rw);
    let low = arith::CmpI::build(rw, unsigned, a_low, b_low)?.result(rw);
    let high = arith::CmpI::build(rw, predicate, a_high, b_high)?.result(rw);
    let answer = arith::Select::build(rw, is_tie, low, high)?;
    rw.replace_op(op, answer)
}

const INPUT: &str = "
func.func @f(%a: i256, %b: i256) -> (i256, i256, i1, i1, i1) {
  %mask = arith.constant 0x0123456789abcdef00000000ffffffffffffffff00000000fedcba9876543210 : i256
  %sum = arith.addi %a, %b : i256
  %masked = arith.andi %a, %mask : i256
  %either = arith.ori %masked, %b : i256
  %mixed = arith.xori %either, %sum : i256
  %equal = arith.cmpi eq, %a, %b : i256
  %below = arith.cmpi ult, %a, %b : i256
  %less = arith.cmpi slt, %a, %b : i256
  return %sum, %mixed, %equal, %below, %less : i256, i256, i1, i1, i1
}
";
const MASK: &str = "0123456789abcdef00000000ffffffffffffffff00000000fedcba9876543210";

/// What `@f` computes, in big integers.
fn expected(a: &Int, b: &Int) -> Vec<u64> {
    let (mask, sum) = (Int::parse(MASK, 16).expect("hexadecimal digits"), a + b);
    let mixed = &(&(a & &mask) | b) ^ &sum;
    let flags = [a == b, a < b, a.wrap_signed(256) < b.wrap_signed(256)];
    words(&sum).into_iter().chain(words(&mixed)).chain(flags.map(u64::from)).collect()
}

fn words(value: &Int) -> [u64; 4] {
    [0, 1, 2, 3].map(|word| (value.clone() >> (64 * word)).wrap_unsigned(64).to().expect("64 bits"))
}

/// Runs a block of `arith` ops on integers of at most 64 bits.
fn evaluate(ir: &Ir, body: Block, arguments: &[u64]) -> Result<Vec<u64>> {
    let mut known: HashMap<Value, u64> = body.arguments(ir).zip(arguments.iter().copied()).collect();
    for op in body.ops(ir) {
        let inputs: Vec<u64> = op.operands(ir).map(|operand| known[&operand]).collect();
        let predicate = op.cast::<arith::CmpI>(ir).map(|op| op.predicate(ir));
        let outputs = match (op.name(ir).as_str(ir), &inputs[..], predicate) {
            ("func.return", ..) => return Ok(inputs),
            ("arith.constant", ..) => op
                .result(ir)
                .constant(ir)
                .and_then(|it| it.as_i64(ir))
                .map(|it| it as u64)
                .into_iter()
                .collect(),
            ("arith.addi", &[a, b], _) => vec![a.wrapping_add(b)],
            ("arith.addui_extended", &[a, b], _) => {
                vec![a.wrapping_add(b), a.checked_add(b).is_none().into()]
            }
            ("arith.andi", &[a, b], _) => vec![a & b],
            ("arith.ori", &[a, b], _) => vec![a | b],
            ("arith.xori", &[a, b], _) => vec![a ^ b],
            ("arith.extui", &[a], _) => vec![a],
            ("arith.select", &[condition, a, b], _) => vec![if condition == 1 { a } else { b }],
            (_, &[a, b], Some(Predicate::Eq)) => vec![(a == b).into()],
            (_, &[a, b], Some(Predicate::Ult)) => vec![(a < b).into()],
            (_, &[a, b], Some(Predicate::Slt)) => vec![(a.cast_signed() < b.cast_signed()).into()],
            _ => return Err(op.error(ir, "cannot be evaluated")),
        };
        known.extend(op.results(ir).zip(outputs));
    }
    Err("the block does not return".into())
}

/// Numbers around each boundary between words, where carries and signs go wrong.
fn samples() -> Vec<Int> {
    let around =
        |bit: u32| [-1, 0, 1].map(|step| (&(Int::from(1) << bit) + &Int::from(step)).wrap_unsigned(256));
    [0, 63, 64, 127, 128, 191, 192, 255, 256].into_iter().flat_map(around).collect()
}

fn run() -> Result<String> {
    let mut ir = Ir::new(&Context::with_registry(unbraid::dialects::registry()));
    let module = text::parse(&mut ir, "wide_integers.mlir", INPUT)?;
    lowering().apply_full(&mut ir, module)?;
    verify(&ir, *module)?;

    let function: func::Func = module.walk(&ir).find_map(|op| op.cast(&ir)).ok_or("no function")?;
    let body = function.body(&ir).entry(&ir).ok_or("no body")?;
    let samples = samples();
    for (a, b) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
        if evaluate(&ir, body, [words(a), words(b)].as_flattened())? != expected(a, b) {
            return Err(format!("@f({a}, {b}) is wrong").into());
        }
    }
    Ok(format!(
        "{}\n// It agrees with big integers on {} pairs.\n",
        module.display(&ir),
        samples.len().pow(2)
    ))
}

fn main() -> Result {
    print!("{}", run()?);
    Ok(())
}

#[test]
fn only_words_are_left_and_they_compute_the_same() {
    let output = run().unwrap();
    assert!(!output.contains("i256") && !output.contains("i128"), "{output}");
    assert!(
        output.contains("%arg7: i64) -> (i64, i64, i64, i64, i64, i64, i64, i64, i1, i1, i1)"),
        "{output}"
    );
    assert!(output.ends_with("on 729 pairs.\n"), "{output}");
}
