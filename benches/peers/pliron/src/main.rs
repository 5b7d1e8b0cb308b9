//! The three peephole patterns on pliron's `apply_match_rewrite`, run once for each function.
//!
//! Reads a program as `benches/workloads/straight_line.rs` writes it. Prints the driver's time in
//! nanoseconds, the number of ops left, and a digest of what they compute.

#![forbid(unsafe_code)]

use std::collections::HashMap;
use std::num::NonZero;
use std::time::Instant;

use pliron::builtin::attributes::IntegerAttr;
use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron::builtin::ops::{ConstantOp, FuncOp};
use pliron::builtin::types::{FunctionType, IntegerType, Signedness};
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_op;
use pliron::irbuild::inserter::Inserter;
use pliron::irbuild::match_rewrite::{MatchRewrite, MatchRewriter, RewriterOrder, apply_match_rewrite};
use pliron::irbuild::rewriter::Rewriter;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypedHandle;
use pliron::utils::apint::APInt;
use pliron::value::Value;

#[pliron_op(name = "peer.add", format, verifier = "succ")]
struct Add;

#[pliron_op(name = "peer.mul", format, verifier = "succ")]
struct Mul;

#[pliron_op(name = "peer.return", format, interfaces = [IsTerminatorInterface], verifier = "succ")]
struct Return;

struct Peepholes {
    i32: TypedHandle<IntegerType>,
}

enum Rewrite {
    Forward(Value),
    Constant(i32),
    AddToItself(Value),
}

fn constant_of(cx: &Context, value: Value) -> Option<i32> {
    let op = Operation::get_op::<ConstantOp>(value.defining_op()?, cx)?;
    let attr = op.get_value(cx);
    let attr: &dyn pliron::attribute::Attribute = &*attr;
    Some(attr.downcast_ref::<IntegerAttr>()?.value().to_i32())
}

fn operands(cx: &Context, op: Ptr<Operation>) -> [Value; 2] {
    let op = op.deref(cx);
    [op.get_operand(0), op.get_operand(1)]
}

fn find_rewrite(cx: &Context, op: Ptr<Operation>) -> Option<Rewrite> {
    let adds = Operation::is_op::<Add>(op, cx);
    if !adds && !Operation::is_op::<Mul>(op, cx) {
        return None;
    }
    let [lhs, rhs] = operands(cx, op);
    match constant_of(cx, rhs)? {
        0 if adds => Some(Rewrite::Forward(lhs)),
        number if adds => Some(Rewrite::Constant(constant_of(cx, lhs)? + number)),
        2 => Some(Rewrite::AddToItself(lhs)),
        _ => None,
    }
}

impl Peepholes {
    fn constant(&self, cx: &mut Context, number: i32) -> Ptr<Operation> {
        let value = APInt::from_i32(number, NonZero::new(32).unwrap());
        ConstantOp::new(cx, Box::new(IntegerAttr::new(self.i32, value))).get_operation()
    }

    fn binary<T: Op>(&self, cx: &mut Context, lhs: Value, rhs: Value) -> Ptr<Operation> {
        Operation::new(cx, T::get_concrete_op_info(), vec![self.i32.into()], vec![lhs, rhs], vec![], 0)
    }

    fn read_program(&self, cx: &mut Context) -> Vec<FuncOp> {
        let (mut functions, mut values) = (Vec::<FuncOp>::new(), Vec::new());
        for line in std::io::read_to_string(std::io::stdin()).unwrap().lines() {
            let (first, second) = line[2..].split_once(' ').unwrap();
            let (first, second): (usize, usize) = (first.parse().unwrap(), second.parse().unwrap());
            let op = match &line[..1] {
                "f" => {
                    let ty = FunctionType::get(cx, vec![self.i32.into()], vec![self.i32.into()]);
                    let function = FuncOp::new(cx, format!("f{}", functions.len()).try_into().unwrap(), ty);
                    values = vec![function.get_entry_block(cx).deref(cx).get_argument(0)];
                    functions.push(function);
                    continue;
                }
                "c" => self.constant(cx, first as i32),
                "+" => self.binary::<Add>(cx, values[first], values[second]),
                "*" => self.binary::<Mul>(cx, values[first], values[second]),
                _ => {
                    Operation::new(cx, Return::get_concrete_op_info(), vec![], vec![values[first]], vec![], 0)
                }
            };
            op.insert_at_back(functions.last().unwrap().get_entry_block(cx), cx);
            values.extend(op.deref(cx).results());
        }
        functions
    }
}

impl MatchRewrite for Peepholes {
    fn r#match(&mut self, cx: &Context, op: Ptr<Operation>) -> bool {
        find_rewrite(cx, op).is_some()
    }

    fn rewrite(
        &mut self,
        cx: &mut Context,
        rw: &mut MatchRewriter,
        op: Ptr<Operation>,
    ) -> pliron::result::Result<()> {
        let Some(rewrite) = find_rewrite(cx, op) else { return Ok(()) };
        let old_operands = operands(cx, op);
        let mut insert = |cx: &Context, new: Ptr<Operation>| {
            rw.insert_operation(cx, new);
            new.deref(cx).get_result(0)
        };
        let replacement = match rewrite {
            Rewrite::Forward(value) => value,
            Rewrite::Constant(number) => {
                let new = self.constant(cx, number);
                insert(cx, new)
            }
            Rewrite::AddToItself(value) => {
                let new = self.binary::<Add>(cx, value, value);
                insert(cx, new)
            }
        };
        rw.replace_operation_with_values(cx, op, vec![replacement]);
        // This driver removes no dead ops by itself.
        for operand in old_operands {
            if let Some(dead) = operand.defining_op().filter(|_| !operand.is_used(cx)) {
                rw.erase_operation(cx, dead);
            }
        }
        Ok(())
    }
}

fn main() {
    let cx = &mut Context::new();
    let mut patterns = Peepholes { i32: IntegerType::get(cx, 32, Signedness::Signless) };
    let functions = patterns.read_program(cx);

    let start = Instant::now();
    for function in &functions {
        let _ = apply_match_rewrite(cx, &mut patterns, RewriterOrder::default(), function.get_operation())
            .unwrap();
    }
    let elapsed = start.elapsed();

    let (mut ops, mut digest) = (0, 0u64);
    for function in &functions {
        let mut digests = HashMap::<Value, u64>::new();
        for op in function.get_entry_block(cx).deref(cx).iter(cx) {
            let kind =
                u64::from(Operation::is_op::<Add>(op, cx)) + 2 * u64::from(Operation::is_op::<Mul>(op, cx));
            let mix = |own: u64, value| {
                own.wrapping_mul(1_000_003).wrapping_add(*digests.get(&value).unwrap_or(&0))
            };
            let own = op.deref(cx).operands().fold(kind, mix);
            match op.deref(cx).results().next() {
                Some(result) => _ = digests.insert(result, own + constant_of(cx, result).unwrap_or(0) as u64),
                None => digest = digest.wrapping_add(own),
            }
            ops += 1;
        }
    }
    println!("{} {ops} {digest}", elapsed.as_nanos());
    std::process::exit(0);
}
