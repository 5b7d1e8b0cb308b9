//! Straight-line functions for the three peephole patterns `x + 0 → x`, `c1 + c2 → c` and `x * 2 → x + x`, and
//! for 500 rules.
//!
//! The peers read the same programs, as text with one instruction a line.

use std::fmt;

use fastrand::Rng;
use unbraid::dialects::{arith, func};
use unbraid::ir::builtin::Module;
use unbraid::ir::{OpName, OpState, TypedOp};
use unbraid::patterns::{FrozenPatternSet, GreedyDriver, PatternSet};
use unbraid::prelude::*;
use unbraid::rules;

/// Operands are numbered within their function: 0 is its argument, and each result takes the next number.
#[derive(Clone, Copy)]
enum Instruction {
    Function,
    Constant(i32),
    /// The index of its kind among [`kinds`], and its operands.
    Binary(usize, usize, usize),
    Return(usize),
}

/// The ten kinds of binary op. Each has the character in [`SIGNS`] at its index.
pub(crate) fn kinds() -> [OpName; 10] {
    macro_rules! names {
        ($($op:ident)*) => { [$(arith::$op::op_name()),*] };
    }
    names!(AddI MulI SubI AndI OrI XOrI MaxSI MinSI MaxUI MinUI)
}

const SIGNS: &[u8; 10] = b"+*-&|^><Mm";
/// The kinds that a rule has three ops deep.
const DEEPEST: [usize; 3] = [2, 5, 7];

pub(crate) struct Program(Vec<Instruction>);

impl Program {
    /// About `ops` ops in chains, in which `percent` of the links match a pattern.
    pub(crate) fn new(ops: usize, functions: usize, percent: u32) -> Self {
        use Instruction::{Binary, Constant, Function, Return};
        let (add, mul) = (|x, y| Binary(0, x, y), |x, y| Binary(1, x, y));
        let (mut rng, mut all) = (Rng::with_seed(1), Vec::new());
        for _ in 0..functions {
            all.push(Function);
            let mut chain = vec![0];
            while let Some(&x) = chain.last().filter(|&&x| x < ops / functions) {
                let old = chain[chain.len().saturating_sub(rng.usize(1..=20))];
                let link: &[_] = match (rng.u32(..100) < percent, rng.u8(..3)) {
                    (true, 0) => &[Constant(0), add(x, x + 1)],
                    (true, 1) => &[Constant(2), mul(x, x + 1)],
                    (true, _) => &[Constant(rng.i32(3..200)), Constant(7), add(x + 1, x + 2), mul(x, x + 3)],
                    (false, 0) => &[Constant(rng.i32(3..200)), add(x, x + 1)],
                    (false, 1) => &[add(x, old)],
                    (false, _) => &[mul(x, old)],
                };
                all.extend(link);
                chain.push(x + link.len());
            }
            all.extend(chain.last().copied().map(Return));
        }
        Self(all)
    }

    /// About `ops` ops in chains for [`many_rules`], which match half of the links. No fold applies, and no link
    /// changes whether another matches, so the order of the rewrites does not matter.
    pub(crate) fn for_many_rules(ops: usize, functions: usize) -> Self {
        use Instruction::{Binary, Constant, Function, Return};
        const SIDES: usize = 8;
        let (mut rng, mut all) = (Rng::with_seed(1), Vec::new());
        for _ in 0..functions {
            all.push(Function);
            all.extend(
                (0..SIDES).flat_map(|side| [Constant(1000 + side as i32), Binary(1, 0, 2 * side + 1)]),
            );
            all.push(Binary(2, 0, 2));
            let (mut x, mut turn) = (2 * SIDES + 1, 0);
            let mut side = || {
                turn += 1;
                2 * (turn % SIDES) + 2
            };
            while x < ops / functions {
                let (outer, inner, matches) = (rng.usize(..10), rng.usize(..10), rng.bool());
                let mut number = if matches { rng.i32(2..4) } else { rng.i32(8..200) };
                if rng.u8(..5) < 3 {
                    // A miss shows only at the deepest op.
                    let deepest = if matches { DEEPEST[rng.usize(..3)] } else { [0, 3, 8][rng.usize(..3)] };
                    all.push(Binary(deepest, x, side()));
                    (x, number) = (x + 1, 7);
                }
                all.extend([Binary(inner, x, side()), Constant(number), Binary(outer, x + 1, x + 2)]);
                x += 3;
            }
            all.push(Return(x));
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
                Instruction::Binary(kind, lhs, rhs) => b.create(
                    OpState::new(kinds()[kind]).operands(&[values[lhs], values[rhs]]).results(&[Type::I32]),
                ),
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
            Instruction::Binary(kind, lhs, rhs) => writeln!(f, "{} {lhs} {rhs}", char::from(SIGNS[*kind])),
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

/// The same three, as rules.
pub(crate) fn three_rules() -> PatternSet {
    let mut set = PatternSet::new();
    rules! { set;
        "add-zero": arith::AddI(x, #0) => x;
        "add-constants": arith::AddI(#a, #b) => #{a + b};
        "double-to-add": arith::MulI(x, #2) => arith::AddI(x, x);
    }
    set
}

/// 200 rules that are two ops deep and 300 that are three, 50 for each kind. They do not keep a program's meaning.
pub(crate) fn many_rules() -> PatternSet {
    use arith::{AddI, AndI, MaxSI, MaxUI, MinSI, MinUI, MulI, OrI, SubI, XOrI};
    let mut set = PatternSet::new();
    rules! { set;
        "two-deep":
            for Outer in [AddI, MulI, SubI, AndI, OrI, XOrI, MaxSI, MinSI, MaxUI, MinUI]
            for Inner in [AddI, MulI, SubI, AndI, OrI, XOrI, MaxSI, MinSI, MaxUI, MinUI]
            for n in [2, 3]:
            Outer(Inner(x, y), #n) => Outer(x, y);
        "three-deep":
            for Outer in [AddI, MulI, SubI, AndI, OrI, XOrI, MaxSI, MinSI, MaxUI, MinUI]
            for Inner in [AddI, MulI, SubI, AndI, OrI, XOrI, MaxSI, MinSI, MaxUI, MinUI]
            for Deepest in [SubI, XOrI, MinSI]:
            Outer(Inner(Deepest(x, _), z), #7) => Deepest(x, z);
    }
    set
}

/// A driver that only applies `patterns` and removes dead ops, which is all that the peers do.
pub(crate) fn plain_driver(patterns: &FrozenPatternSet) -> GreedyDriver<'_> {
    GreedyDriver::new(patterns).fold(false).cse_constants(false)
}
