//! Straight-line functions for the three peephole patterns `x + 0 → x`, `c1 + c2 → c` and `x * 2 → x + x`.
//!
//! The peers read the same programs, as text with one instruction a line.

use std::fmt;

use fastrand::Rng;
use unbraid::dialects::{arith, func};
use unbraid::ir::builtin::Module;
use unbraid::patterns::{FrozenPatternSet, GreedyDriver, PatternSet};
use unbraid::prelude::*;

/// Operands are numbered within their function: 0 is its argument, and each result takes the next number.
#[derive(Clone, Copy)]
enum Instruction {
    Function,
    Constant(i32),
    Add(usize, usize),
    Mul(usize, usize),
    Return(usize),
}

pub(crate) struct Program(Vec<Instruction>);

impl Program {
    /// About `ops` ops in chains, in which `percent` of the links match a pattern.
    pub(crate) fn new(ops: usize, functions: usize, percent: u32) -> Self {
        use Instruction::{Add, Constant, Function, Mul, Return};
        let (mut rng, mut all) = (Rng::with_seed(1), Vec::new());
        for _ in 0..functions {
            all.push(Function);
            let mut chain = vec![0];
            while let Some(&x) = chain.last().filter(|&&x| x < ops / functions) {
                let old = chain[chain.len().saturating_sub(rng.usize(1..=20))];
                let link: &[_] = match (rng.u32(..100) < percent, rng.u8(..3)) {
                    (true, 0) => &[Constant(0), Add(x, x + 1)],
                    (true, 1) => &[Constant(2), Mul(x, x + 1)],
                    (true, _) => &[Constant(rng.i32(3..200)), Constant(7), Add(x + 1, x + 2), Mul(x, x + 3)],
                    (false, 0) => &[Constant(rng.i32(3..200)), Add(x, x + 1)],
                    (false, 1) => &[Add(x, old)],
                    (false, _) => &[Mul(x, old)],
                };
                all.extend(link);
                chain.push(x + link.len());
            }
            all.extend(chain.last().copied().map(Return));
        }
        Self(all)
    }

    pub(crate) fn op_count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn build(&self, cx: &Context) -> Result<(Ir, Module)> {
        let mut ir = Ir::new(cx);
        let module = Module::new(&mut ir);
        let top = InsertPoint::End(module.body(&ir));
        let (b, mut values) = (&mut Builder::new(&mut ir, top), Vec::new());
        for (position, &instruction) in self.0.iter().enumerate() {
            let op = match instruction {
                Instruction::Function => {
                    b.set_insertion_point(top);
                    let function = func::Func::build(b, &format!("f{position}"), &[Type::I32], &[Type::I32])?;
                    b.set_insertion_point(InsertPoint::End(function.entry(b)));
                    values.splice(.., [function.argument(b, 0)]);
                    continue;
                }
                Instruction::Constant(number) => *arith::Constant::of(b, number)?,
                Instruction::Add(lhs, rhs) => *arith::AddI::build(b, values[lhs], values[rhs])?,
                Instruction::Mul(lhs, rhs) => *arith::MulI::build(b, values[lhs], values[rhs])?,
                Instruction::Return(value) => *func::Return::build(b, &[values[value]])?,
            };
            values.extend(op.results(b));
        }
        Ok((ir, module))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|instruction| match instruction {
            Instruction::Function => writeln!(f, "f 0 0"),
            Instruction::Constant(number) => writeln!(f, "c {number} 0"),
            Instruction::Add(lhs, rhs) => writeln!(f, "+ {lhs} {rhs}"),
            Instruction::Mul(lhs, rhs) => writeln!(f, "* {lhs} {rhs}"),
            Instruction::Return(value) => writeln!(f, "r {value} 0"),
        })
    }
}

fn number(ir: &Ir, value: Value) -> Option<i64> {
    value.constant(ir)?.as_i64(ir)
}

/// Each reads only its op and those that define its operands. With `local`, it says so.
pub(crate) fn three_patterns(local: bool) -> PatternSet {
    let mut set = PatternSet::new();
    set.add("add-zero", |rw, op: arith::AddI| match number(rw, op.rhs(rw)) {
        Some(0) => rw.replace_op(op, op.lhs(rw)),
        _ => Err("does not add zero".into()),
    })
    .local = local;
    set.add("add-constants", |rw, op: arith::AddI| {
        let lhs = number(rw, op.lhs(rw)).ok_or("the left side is not constant")?;
        let rhs = number(rw, op.rhs(rw)).ok_or("the right side is not constant")?;
        let sum = arith::Constant::integer(rw, op.result(rw).ty(rw), lhs.wrapping_add(rhs))?;
        rw.replace_op(op, sum)
    })
    .local = local;
    set.add("double-to-add", |rw, op: arith::MulI| match number(rw, op.rhs(rw)) {
        Some(2) => {
            let sum = arith::AddI::build(rw, op.lhs(rw), op.lhs(rw))?;
            rw.replace_op(op, sum)
        }
        _ => Err("does not double".into()),
    })
    .local = local;
    set
}

/// A driver that only applies `patterns` and removes dead ops, which is all that the peers do.
pub(crate) fn plain_driver(patterns: &FrozenPatternSet) -> GreedyDriver<'_> {
    GreedyDriver::new(patterns).fold(false).cse_constants(false)
}
