//! A small interpreter that judges the passes. It knows ops only by their names and properties, and
//! computes with Rust's own integers and floats, so it shares no code with constant folding.
//!
//! What a program does is the list of values that it passes to functions with no body, and then its results.
//! Anything undefined, such as a division by zero or a load out of bounds, panics.

mod memory;
mod scalar;

use std::collections::HashMap;

use unbraid::dialects::llvm;
use unbraid::ir::{Attr, AttrKind, Block, Ir, Op, Region, SymbolTable, Type, TypeKind, Value};

use self::memory::Memory;

/// A program that runs more ops than this is taken not to end.
const FUEL: u32 = 2_000_000;

/// What a value holds. Integers are zero-extended, and addresses are integers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Int(u128),
    /// The bits of an `f64`, with one NaN for all. An `f32` is widened.
    Float(u64),
    Function(Op),
    /// A tuple, struct, array or complex number; or a memref's pointers, offset, sizes and strides.
    Fields(Vec<Datum>),
    Poison,
}

impl Datum {
    fn from_float(value: f64) -> Self {
        Self::Float(if value.is_nan() { f64::NAN } else { value }.to_bits())
    }

    fn int(&self) -> u128 {
        if let Self::Int(value) = self { *value } else { panic!("{self:?} is not an integer") }
    }

    fn float(&self) -> f64 {
        if let Self::Float(bits) = self { f64::from_bits(*bits) } else { panic!("{self:?} is not a float") }
    }

    fn fields(&self) -> &[Datum] {
        if let Self::Fields(fields) = self { fields } else { panic!("{self:?} has no fields") }
    }

    fn leaves(&self) -> Vec<Datum> {
        match self {
            Self::Fields(fields) => fields.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf.clone()],
        }
    }
}

/// Calls `@main` with integer `arguments`, and returns all that can be observed of the run.
pub(crate) fn run(ir: &Ir, module: Op, arguments: &[u128]) -> Vec<Datum> {
    let symbols = SymbolTable::of(ir, module).unwrap();
    let mut machine = Machine { ir, symbols, memory: Memory::default(), observed: Vec::new(), fuel: FUEL };
    let main = symbols.lookup(ir, "main").expect("the program has a @main");
    let results = machine.call(main, arguments.iter().copied().map(Datum::Int).collect());
    machine.observed.extend(Datum::Fields(results).leaves());
    machine.observed
}

type Frame = HashMap<Value, Datum>;

struct Machine<'a> {
    ir: &'a Ir,
    symbols: SymbolTable,
    memory: Memory,
    observed: Vec<Datum>,
    fuel: u32,
}

impl Machine<'_> {
    fn call(&mut self, function: Op, arguments: Vec<Datum>) -> Vec<Datum> {
        let body = function.region(self.ir, 0);
        if !body.is_empty(self.ir) {
            return self.region(&mut Frame::new(), body, arguments);
        }
        match function.property(self.ir, "sym_name").unwrap().as_str(self.ir).unwrap() {
            "malloc" => return vec![self.memory.allocate(arguments[0].int())],
            "free" => self.memory.free(&arguments[0]),
            _ => self.observed.extend(Datum::Fields(arguments).leaves()),
        }
        Vec::new()
    }

    /// Runs a region up to a terminator that has no successor, and returns the operands of that.
    fn region(&mut self, frame: &mut Frame, region: Region, mut arguments: Vec<Datum>) -> Vec<Datum> {
        let ir = self.ir;
        let Some(mut block) = region.entry(ir) else { return Vec::new() };
        loop {
            assert_eq!(block.argument_count(ir), arguments.len());
            frame.extend(block.arguments(ir).zip(arguments));
            let last = block.last_op(ir).unwrap();
            for op in block.ops(ir).take_while(|&op| op != last) {
                let results = self.op(frame, op);
                assert_eq!(op.result_count(ir), results.len(), "{}", op.display(ir));
                frame.extend(op.results(ir).zip(results));
            }
            let operands = self.operands(frame, last);
            if last.successors(ir).len() == 0 {
                return operands;
            }
            (block, arguments) = self.branch(last, operands);
        }
    }

    fn operands(&mut self, frame: &Frame, op: Op) -> Vec<Datum> {
        self.fuel = self.fuel.checked_sub(1).expect("the program does not end");
        op.operands(self.ir).map(|value| frame[&value].clone()).collect()
    }

    fn branch(&self, op: Op, operands: Vec<Datum>) -> (Block, Vec<Datum>) {
        let ir = self.ir;
        let taken = match op.name(ir).as_str(ir) {
            "cf.br" | "llvm.br" => return (op.successor(ir, 0), operands),
            "cf.cond_br" | "llvm.cond_br" => usize::from(operands[0].int() == 0),
            "cf.switch" | "llvm.switch" => {
                let cases = op.property(ir, "case_values").and_then(|cases| cases.elements(ir));
                let flag = op.operand(ir, 0).ty(ir);
                let is_taken = |case| self.constant(case, flag) == operands[0];
                cases.into_iter().flatten().position(is_taken).map_or(0, |case| case + 1)
            }
            other => panic!("the interpreter does not know the branch `{other}`"),
        };
        let start = 1 + op.successors(ir).take(taken).map(|block| block.argument_count(ir)).sum::<usize>();
        let block = op.successor(ir, taken);
        (block, operands[start..start + block.argument_count(ir)].to_vec())
    }

    fn op(&mut self, frame: &mut Frame, op: Op) -> Vec<Datum> {
        let ir = self.ir;
        let mut operands = self.operands(frame, op);
        match op.name(ir).as_str(ir) {
            name if name.starts_with("scf.") => self.structured(frame, op, operands),
            "func.call" | "func.call_indirect" | "llvm.call" => {
                let callee = op.property(ir, "callee").map(|callee| self.constant(callee, Type::INDEX));
                match callee.unwrap_or_else(|| operands.remove(0)) {
                    Datum::Function(function) => self.call(function, operands),
                    other => panic!("{other:?} is called"),
                }
            }
            "builtin.unrealized_conversion_cast" => {
                let mut leaves = Datum::Fields(operands).leaves().into_iter();
                op.result_types(ir).map(|ty| regroup(ir, ty, &mut || leaves.next().unwrap())).collect()
            }
            name => match self.memory.op(ir, op, name, &operands) {
                Some(results) => results,
                None => vec![self.pure(op, name, operands)],
            },
        }
    }

    fn structured(&mut self, frame: &mut Frame, op: Op, mut operands: Vec<Datum>) -> Vec<Datum> {
        let ir = self.ir;
        let mut enter = |region, arguments| self.region(frame, op.region(ir, region), arguments);
        match op.name(ir).as_str(ir) {
            "scf.execute_region" => enter(0, Vec::new()),
            "scf.if" => enter(usize::from(operands[0].int() == 0), Vec::new()),
            "scf.index_switch" => {
                let cases = op.property(ir, "cases").unwrap().as_dense_array(ir).unwrap();
                let taken = cases.iter().position(|&case| case == operands[0].int() as i64);
                enter(taken.map_or(0, |case| case + 1), Vec::new())
            }
            "scf.for" => {
                let width = scalar::width(ir, op.operand(ir, 0).ty(ir));
                let [low, high, step] = [0, 1, 2].map(|at| scalar::signed(operands[at].int(), width));
                (low..high).step_by(step as usize).fold(operands.split_off(3), |mut carried, count| {
                    carried.insert(0, scalar::wrap(count as u128, width));
                    enter(0, carried)
                })
            }
            "scf.while" => loop {
                let mut forwarded = enter(0, operands);
                if forwarded.remove(0).int() == 0 {
                    break forwarded;
                }
                operands = enter(1, forwarded);
            },
            other => panic!("the interpreter does not know `{other}`"),
        }
    }

    /// An op with one result and no effect.
    fn pure(&self, op: Op, name: &str, mut operands: Vec<Datum>) -> Datum {
        let (ir, ty) = (self.ir, op.result(self.ir).ty(self.ir));
        let property = |name| op.property(ir, name).unwrap();
        let path = || property("position").as_dense_array(ir).unwrap().iter().map(|&at| at as usize);
        match name {
            "arith.constant" | "complex.constant" | "func.constant" | "llvm.mlir.constant" => {
                self.constant(property("value"), ty)
            }
            "llvm.mlir.addressof" => self.constant(property("global_name"), ty),
            "ub.poison" | "llvm.mlir.poison" | "llvm.mlir.undef" => regroup(ir, ty, &mut || Datum::Poison),
            "llvm.mlir.zero" => regroup(ir, ty, &mut || Datum::Int(0)),
            "arith.select" | "llvm.select" => {
                operands.swap_remove(if operands[0].int() == 0 { 2 } else { 1 })
            }
            "tuple.make" | "complex.create" => Datum::Fields(operands),
            "tuple.get" => operands[0].fields()[property("index").as_i64(ir).unwrap() as usize].clone(),
            "complex.re" => operands[0].fields()[0].clone(),
            "complex.im" => operands[0].fields()[1].clone(),
            "llvm.extractvalue" => path().fold(&operands[0], |datum, at| &datum.fields()[at]).clone(),
            "llvm.insertvalue" => {
                let field = operands.remove(1);
                *path().fold(&mut operands[0], |datum, at| match datum {
                    Datum::Fields(fields) => &mut fields[at],
                    other => panic!("{other:?} has no fields"),
                }) = field;
                operands.remove(0)
            }
            _ => scalar::compute(ir, op, name, &operands),
        }
    }

    fn constant(&self, value: Attr, ty: Type) -> Datum {
        let ir = self.ir;
        match value.kind(ir) {
            AttrKind::Integer { value, .. } => {
                scalar::wrap(value.to::<i128>().unwrap() as u128, scalar::width(ir, ty))
            }
            AttrKind::Float { ty: Type::F32, bits } => Datum::from_float(f32::from_bits(bits as u32).into()),
            AttrKind::Float { ty: Type::F64, bits } => Datum::from_float(f64::from_bits(bits as u64)),
            AttrKind::Array(parts) => {
                Datum::Fields(parts.iter().map(|&part| self.constant(part, ty)).collect())
            }
            AttrKind::SymbolRef { .. } => Datum::Function(self.symbols.resolve(ir, value).unwrap()),
            _ => panic!("the interpreter does not know the constant {}", value.display(ir)),
        }
    }
}

/// The types of the [fields](Datum::Fields) of `ty`, unless it is a scalar.
fn field_types(ir: &Ir, ty: Type) -> Option<Vec<Type>> {
    match ty.kind(ir) {
        TypeKind::Tuple(fields) => Some(fields.to_vec()),
        TypeKind::Complex(part) => Some(vec![part; 2]),
        TypeKind::MemRef { shape, .. } => Some(vec![Type::INDEX; 3 + 2 * shape.unwrap().len()]),
        _ => match ty.cast::<llvm::Array>(ir) {
            Some(array) => Some(vec![array.element(ir); array.length(ir) as usize]),
            None => ty.cast::<llvm::Struct>(ir).map(|fields| fields.fields(ir).unwrap_or_default().to_vec()),
        },
    }
}

/// A datum of type `ty` whose leaves come from `next`.
fn regroup(ir: &Ir, ty: Type, next: &mut dyn FnMut() -> Datum) -> Datum {
    match field_types(ir, ty) {
        Some(fields) => Datum::Fields(fields.into_iter().map(|field| regroup(ir, field, next)).collect()),
        None => next(),
    }
}
