//! Random programs that end and do nothing undefined.
//!
//! They are full of what passes look for: edge constants, repeated and unused values, constant conditions,
//! short loops, nested aggregates in signatures, branches and yields, and poison that only a guard keeps harmless.

mod poison;

use std::fmt::Write;

use fastrand::Rng;

/// Which aggregates a program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregates {
    Tuples,
    Structs,
}

#[derive(Clone, PartialEq)]
enum Ty {
    Int(u32),
    Index,
    Float(u32),
    Complex,
    Memory,
    Aggregate(Vec<Ty>),
}

const BOOL: Ty = Ty::Int(1);
const WORD: Ty = Ty::Int(64);
const WIDTHS: [u32; 5] = [1, 8, 32, 64, 64];
const FLOATS: [&str; 8] = ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.1", "3.5", "1.0e30"];

/// A program whose `@main` takes two `i64`, and that passes what it computes to functions with no body.
pub(crate) fn program(seed: u64, aggregates: Aggregates) -> String {
    let text = "func.func private @see_int(i64)\nfunc.func private @see_float(f64)\n".to_owned();
    let (rng, scope, functions) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    let mut g = Generator { rng, aggregates, text, names: 0, depth: 0, scope, functions };
    for number in 0..g.rng.usize(1..4) {
        let (mut inputs, results) = (g.types(), g.types());
        inputs.extend([WORD, Ty::Memory]);
        g.function(format!("f{number}"), inputs, results);
    }
    g.function("main".to_owned(), vec![WORD, WORD], vec![WORD]);
    g.text
}

struct Generator {
    rng: Rng,
    aggregates: Aggregates,
    text: String,
    names: u32,
    depth: u32,
    /// The values that may be used here.
    scope: Vec<(String, Ty)>,
    functions: Vec<(String, Vec<Ty>, Vec<Ty>)>,
}

/// Types and text.
impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn ty(&mut self, depth: u32) -> Ty {
        match self.rng.u32(0..10) {
            0 => Ty::Float(self.pick(&[32, 64])),
            1 if depth == 0 && self.rng.bool() => Ty::Complex,
            2..5 if depth < 3 => Ty::Aggregate((0..self.rng.u32(0..4)).map(|_| self.ty(depth + 1)).collect()),
            _ => Ty::Int(self.pick(&WIDTHS)),
        }
    }

    fn types(&mut self) -> Vec<Ty> {
        (0..self.rng.u32(1..4)).map(|_| self.ty(0)).collect()
    }

    fn spell(&self, ty: &Ty) -> String {
        match (ty, self.aggregates) {
            (Ty::Int(width), _) => format!("i{width}"),
            (Ty::Index, _) => "index".to_owned(),
            (Ty::Float(width), _) => format!("f{width}"),
            (Ty::Complex, _) => "complex<f64>".to_owned(),
            (Ty::Memory, _) => "memref<?xi64>".to_owned(),
            (Ty::Aggregate(fields), Aggregates::Tuples) => format!("tuple<{}>", self.list(fields)),
            (Ty::Aggregate(fields), Aggregates::Structs) => format!("!llvm.struct<({})>", self.list(fields)),
        }
    }

    fn list(&self, types: &[Ty]) -> String {
        types.iter().map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    fn line(&mut self, text: impl AsRef<str>) {
        writeln!(self.text, "{}{}", "  ".repeat(self.depth as usize), text.as_ref()).unwrap();
    }

    fn names(&mut self, count: usize) -> Vec<String> {
        self.names += count as u32;
        (self.names - count as u32..self.names).map(|number| format!("%v{number}")).collect()
    }

    fn declare(&mut self, names: &[String], types: &[Ty]) {
        self.scope.extend(names.iter().cloned().zip(types.iter().cloned()));
    }

    /// New values in scope, as `%name: type, ...`.
    fn arguments(&mut self, types: &[Ty]) -> String {
        let names = self.names(types.len());
        self.declare(&names, types);
        let typed = names.iter().zip(types).map(|(name, ty)| format!("{name}: {}", self.spell(ty)));
        typed.collect::<Vec<_>>().join(", ")
    }

    /// Writes an op with one result, in which `$` stands for the result's type.
    fn define(&mut self, ty: &Ty, op: String) -> String {
        let name = self.names(1).remove(0);
        self.line(format!("{name} = {}", op.replace('$', &self.spell(ty))));
        self.scope.push((name.clone(), ty.clone()));
        name
    }
}

/// Values.
impl Generator {
    fn integer(&mut self, ty: &Ty, value: i64) -> String {
        let text = if *ty == BOOL { (value & 1 == 1).to_string() } else { format!("{value} : $") };
        self.define(ty, format!("arith.constant {text}"))
    }

    /// A recent value of type `ty`, or a new one.
    fn value(&mut self, ty: &Ty) -> String {
        let known = self.scope.iter().rev().filter(|(_, known)| known == ty).take(6);
        let known: Vec<_> = known.map(|(name, _)| name.clone()).collect();
        if !known.is_empty() && (*ty == Ty::Memory || self.rng.u32(..5) > 0) {
            return self.pick(&known);
        }
        match *ty {
            Ty::Int(width) => {
                let (least, random) = (i64::MIN >> (64 - width), self.rng.i64(..) >> (64 - width));
                let value = self.pick(&[0, 0, 1, 1, -1, 2, least, !least, random]);
                self.integer(ty, value)
            }
            Ty::Float(_) => {
                let value = self.pick(&FLOATS);
                self.define(ty, format!("arith.constant {value} : $"))
            }
            _ => self.compute(ty),
        }
    }

    fn values(&mut self, types: &[Ty]) -> Vec<String> {
        types.iter().map(|ty| self.value(ty)).collect()
    }

    /// Values of `types`, as `%a, %b : type, type`.
    fn typed_values(&mut self, types: &[Ty]) -> String {
        format!("{} : {}", self.values(types).join(", "), self.list(types))
    }

    fn binary(&mut self, op: &str, ty: &Ty, a: &str, b: &str) -> String {
        self.define(ty, format!("{op} {a}, {b} : $"))
    }

    fn masked(&mut self, ty: &Ty, mask: i64) -> String {
        let (value, mask) = (self.value(ty), self.integer(ty, mask));
        self.binary("arith.andi", ty, &value, &mask)
    }

    /// A new value of type `ty`. An index is from 0 to 3.
    fn compute(&mut self, ty: &Ty) -> String {
        match ty {
            &Ty::Int(width) => self.compute_integer(ty, width),
            &Ty::Float(width) => self.compute_float(ty, width),
            Ty::Index if self.rng.bool() => {
                let value = self.rng.i64(0..4);
                self.integer(ty, value)
            }
            Ty::Index => {
                let small = self.masked(&WORD, 3);
                self.define(ty, format!("arith.index_cast {small} : i64 to index"))
            }
            Ty::Complex => self.compute_complex(ty),
            Ty::Aggregate(fields) => self.pack(ty, fields),
            Ty::Memory => unreachable!("every function has memory in scope"),
        }
    }

    fn compute_integer(&mut self, ty: &Ty, width: u32) -> String {
        let (a, kind) = (self.value(ty), self.rng.u32(0..10));
        let (ops, b): (&[&str], _) = match kind {
            0..5 if width == 1 => return self.compare(),
            0 => {
                let from = self.pick(&WIDTHS);
                let value = self.value(&Ty::Int(from));
                let cast = if from > width { "trunci" } else { self.pick(&["extui", "extsi"]) };
                return if from == width {
                    value
                } else {
                    self.define(ty, format!("arith.{cast} {value} : i{from} to $"))
                };
            }
            1 => (&["shli", "shrui", "shrsi"], self.masked(ty, i64::from(width) - 1)),
            2 => {
                let (small, one) = (self.masked(ty, 15), self.integer(ty, 1));
                (&["divui", "divsi", "remui", "remsi"], self.binary("arith.addi", ty, &small, &one))
            }
            3 => (&["minui", "maxui", "minsi", "maxsi"], self.value(ty)),
            _ => (&["addi", "addi", "subi", "muli", "andi", "ori", "xori"], self.value(ty)),
        };
        let op = format!("arith.{}", self.pick(ops));
        self.binary(&op, ty, &a, &b)
    }

    fn compare(&mut self) -> String {
        let (ty, op) = if self.rng.u32(..4) == 0 {
            let predicate =
                self.pick(&["oeq", "ogt", "ole", "one", "ord", "ueq", "uge", "ult", "une", "uno"]);
            (Ty::Float(64), format!("arith.cmpf {predicate}"))
        } else {
            let predicate = self.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
            (Ty::Int(self.pick(&WIDTHS)), format!("arith.cmpi {predicate}"))
        };
        let (a, b) = (self.value(&ty), self.value(&ty));
        self.define(&BOOL, format!("{op}, {a}, {b} : {}", self.spell(&ty)))
    }

    fn compute_float(&mut self, ty: &Ty, width: u32) -> String {
        let (op, from) = match self.rng.u32(0..8) {
            0 => (self.pick(&["sitofp", "uitofp"]), Ty::Int(self.pick(&WIDTHS))),
            1 if width == 64 => ("extf", Ty::Float(32)),
            1 => ("truncf", Ty::Float(64)),
            _ => {
                let (a, b) = (self.value(ty), self.value(ty));
                return match self.pick(&["addf", "subf", "mulf", "divf", "negf", "minimumf", "maximumf"]) {
                    "negf" => self.define(ty, format!("arith.negf {a} : $")),
                    op => self.binary(&format!("arith.{op}"), ty, &a, &b),
                };
            }
        };
        let value = self.value(&from);
        self.define(ty, format!("arith.{op} {value} : {} to $", self.spell(&from)))
    }

    /// Additions and subtractions are left out: canonicalize, like MLIR's, takes `(a + b) - b` to be `a`.
    fn compute_complex(&mut self, ty: &Ty) -> String {
        let parts = self.values(&[Ty::Float(64), Ty::Float(64)]).join(", ");
        let number = self.define(ty, format!("complex.create {parts} : $"));
        match self.pick(&["create", "neg", "conj"]) {
            "create" => number,
            op => self.define(ty, format!("complex.{op} {number} : $")),
        }
    }

    fn pack(&mut self, ty: &Ty, fields: &[Ty]) -> String {
        let values = self.values(fields);
        if self.aggregates == Aggregates::Tuples {
            return self
                .define(ty, format!("\"tuple.make\"({}) : ({}) -> $", values.join(", "), self.list(fields)));
        }
        // Only the finished struct may be used.
        let outer = self.scope.len();
        let mut whole = self.define(ty, "llvm.mlir.poison : $".to_owned());
        for (at, value) in values.iter().enumerate() {
            whole = self.define(ty, format!("llvm.insertvalue {value}, {whole}[{at}] : $"));
        }
        self.scope.drain(outer..self.scope.len() - 1);
        whole
    }

    /// Shows every scalar in `value`.
    fn observe(&mut self, value: &str, ty: &Ty) {
        let spelled = self.spell(ty);
        match ty {
            &WORD => self.line(format!("func.call @see_int({value}) : (i64) -> ()")),
            Ty::Float(64) => self.line(format!("func.call @see_float({value}) : (f64) -> ()")),
            Ty::Int(_) => self.observe_new(&WORD, format!("arith.extui {value} : {spelled} to $")),
            Ty::Index => self.observe_new(&WORD, format!("arith.index_cast {value} : index to $")),
            Ty::Float(_) => self.observe_new(&Ty::Float(64), format!("arith.extf {value} : {spelled} to $")),
            Ty::Complex => {
                self.observe_new(&Ty::Float(64), format!("complex.re {value} : {spelled}"));
                self.observe_new(&Ty::Float(64), format!("complex.im {value} : {spelled}"));
            }
            Ty::Memory => {
                let index = self.value(&Ty::Index);
                self.observe_new(&WORD, format!("memref.load {value}[{index}] : {spelled}"));
            }
            Ty::Aggregate(fields) => fields.iter().enumerate().for_each(|(at, field)| {
                let get = match self.aggregates {
                    Aggregates::Tuples => {
                        format!("\"tuple.get\"({value}) <{{index = {at} : i32}}> : ({spelled}) -> $")
                    }
                    Aggregates::Structs => format!("llvm.extractvalue {value}[{at}] : {spelled}"),
                };
                self.observe_new(field, get);
            }),
        }
    }

    fn observe_new(&mut self, ty: &Ty, op: String) {
        let value = self.define(ty, op);
        self.observe(&value, ty);
    }
}

/// Statements.
impl Generator {
    fn function(&mut self, name: String, inputs: Vec<Ty>, results: Vec<Ty>) {
        let arguments = self.arguments(&inputs);
        self.line(format!("func.func @{name}({arguments}) -> ({}) {{", self.list(&results)));
        self.nested(|g| {
            if !inputs.contains(&Ty::Memory) {
                g.allocate();
                (0..g.functions.len()).for_each(|callee| g.call(callee));
            }
            g.statements(8);
            g.branches();
            g.finish("return", &results);
        });
        self.line("}");
        self.scope.clear();
        self.functions.push((name, inputs, results));
    }

    fn allocate(&mut self) {
        let (size, op) = (self.integer(&Ty::Index, 4), self.pick(&["alloc", "alloca"]));
        // No other index may be as large.
        self.scope.pop();
        let memory = self.define(&Ty::Memory, format!("memref.{op}({size}) : $"));
        for at in 0..4 {
            let (index, value) = (self.integer(&Ty::Index, at), self.value(&WORD));
            self.line(format!("memref.store {value}, {memory}[{index}] : memref<?xi64>"));
        }
    }

    fn nested(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.scope.truncate(outer);
    }

    /// A few statements, and then `terminator` with values of `types`.
    fn finish(&mut self, terminator: &str, types: &[Ty]) {
        self.statements(3);
        let values = self.typed_values(types);
        self.line(format!("{terminator} {values}"));
    }

    fn statements(&mut self, most: u32) {
        for _ in 0..self.rng.u32(0..=most) {
            let ty = self.ty(0);
            match self.rng.u32(0..16) {
                14.. => self.risk(),
                0..3 if self.depth < 4 => self.structured(),
                3 if self.depth < 3 && !self.functions.is_empty() => {
                    let callee = self.rng.usize(..self.functions.len());
                    self.call(callee);
                }
                4..7 => {
                    let at = self.rng.usize(self.scope.len().saturating_sub(4)..self.scope.len());
                    let (value, ty) = self.scope[at].clone();
                    self.observe(&value, &ty);
                }
                7 => {
                    let [value, memory, index] = [WORD, Ty::Memory, Ty::Index].map(|ty| self.value(&ty));
                    self.observe(&memory, &Ty::Memory);
                    self.line(format!("memref.store {value}, {memory}[{index}] : memref<?xi64>"));
                    self.observe(&memory, &Ty::Memory);
                }
                8 => {
                    let operands = self.values(&[BOOL, ty.clone(), ty.clone()]).join(", ");
                    self.define(&ty, format!("arith.select {operands} : $"));
                }
                kind => {
                    let value = self.compute(&ty);
                    if kind > 10 {
                        self.observe(&value, &ty);
                    }
                }
            }
        }
    }

    /// Brings results into scope, and shows most of them. The others may well be dead.
    fn receive(&mut self, names: &[String], types: &[Ty]) {
        self.declare(names, types);
        for (name, ty) in names.iter().zip(types) {
            if self.rng.u32(..4) > 0 {
                self.observe(name, ty);
            }
        }
    }

    fn call(&mut self, at: usize) {
        let (callee, inputs, results) = self.functions[at].clone();
        let signature = format!("({}) -> ({})", self.list(&inputs), self.list(&results));
        let (operands, names) = (self.values(&inputs).join(", "), self.names(results.len()));
        let mut call = format!("func.call @{callee}");
        if self.rng.u32(..3) == 0 {
            let pointer = self.names(1).remove(0);
            self.line(format!("{pointer} = func.constant @{callee} : {signature}"));
            call = format!("func.call_indirect {pointer}");
        }
        self.line(format!("{} = {call}({operands}) : {signature}", names.join(", ")));
        self.receive(&names, &results);
    }

    fn structured(&mut self) {
        let types = self.types();
        let (names, list) = (self.names(types.len()), self.list(&types));
        let results = names.join(", ");
        let arm = |g: &mut Self, opening: String| {
            g.line(opening);
            g.nested(|g| g.finish("scf.yield", &types));
        };
        match self.rng.u32(0..6) {
            0 | 1 => {
                let condition = self.value(&BOOL);
                arm(self, format!("{results} = scf.if {condition} -> ({list}) {{"));
                arm(self, "} else {".to_owned());
            }
            2 => {
                let index = self.value(&Ty::Index);
                arm(self, format!("{results} = scf.index_switch {index} -> {list} case 1 {{"));
                arm(self, "} case 2 {".to_owned());
                arm(self, "} default {".to_owned());
            }
            3 => self.for_loop(&results, &types),
            4 => self.while_loop(&results, &types),
            _ => {
                self.line(format!("{results} = scf.execute_region -> ({list}) {{"));
                self.nested(|g| {
                    g.branches();
                    g.finish("scf.yield", &types);
                });
            }
        }
        self.line("}");
        self.receive(&names, &types);
    }

    /// New names for values that a loop carries, and `%name = %initial, ...`.
    fn carried(&mut self, types: &[Ty]) -> (Vec<String>, String) {
        let names = self.names(types.len());
        let pairs = names.iter().zip(self.values(types)).map(|(name, initial)| format!("{name} = {initial}"));
        let text = pairs.collect::<Vec<_>>().join(", ");
        (names, text)
    }

    fn for_loop(&mut self, results: &str, types: &[Ty]) {
        let step = self.rng.i64(1..3);
        let [low, high, step] =
            [self.value(&Ty::Index), self.value(&Ty::Index), self.integer(&Ty::Index, step)];
        let ((names, carried), count, list) = (self.carried(types), self.names(1), self.list(types));
        let range = format!("{} = {low} to {high} step {step}", count[0]);
        self.line(format!("{results} = scf.for {range} iter_args({carried}) -> ({list}) {{"));
        self.nested(|g| {
            g.declare(&count, &[Ty::Index]);
            g.declare(&names, types);
            g.finish("scf.yield", types);
        });
    }

    /// A loop that counts down from at most 3.
    fn while_loop(&mut self, results: &str, types: &[Ty]) {
        let inputs = self.types();
        let [start, zero, one] = [self.masked(&WORD, 3), self.integer(&WORD, 0), self.integer(&WORD, 1)];
        let ((names, carried), [unused, count]) =
            (self.carried(&inputs), <[_; 2]>::try_from(self.names(2)).unwrap());
        let (from, to) = (self.list(&inputs), self.list(types));
        self.line(format!(
            "{unused}, {results} = scf.while ({count} = {start}, {carried}) : (i64, {from}) -> (i64, {to}) {{"
        ));
        self.nested(|g| {
            g.declare(&names, &inputs);
            g.statements(2);
            let more = g.define(&BOOL, format!("arith.cmpi sgt, {count}, {zero} : i64"));
            let forwarded = g.values(types).join(", ");
            g.line(format!("scf.condition({more}) {count}, {forwarded} : i64, {to}"));
        });
        self.line("} do {");
        self.nested(|g| {
            let (count, arguments) = (g.names(1).remove(0), g.arguments(types));
            g.line(format!("^body({count}: i64, {arguments}):"));
            g.statements(3);
            let (next, again) = (g.binary("arith.subi", &WORD, &count, &one), g.values(&inputs).join(", "));
            g.line(format!("scf.yield {next}, {again} : i64, {from}"));
        });
    }

    /// Two arms that meet again, of which one goes round a loop. What follows goes in the block where they meet.
    fn branches(&mut self) {
        let (types, joined, id) = (self.types(), self.types(), self.names(1)[0][1..].to_owned());
        let [start, zero, one] = [self.masked(&WORD, 3), self.integer(&WORD, 0), self.integer(&WORD, 1)];
        let (list, count) = (self.list(&types), self.names(1).remove(0));
        let to_loop = format!("^loop_{id}({start}, {} : i64, {list})", self.values(&types).join(", "));
        let to_arm = format!("^arm_{id}({})", self.typed_values(&types));
        let to_join = format!("^join_{id}({})", self.typed_values(&joined));
        let branch = match self.rng.bool() {
            true => format!("cf.cond_br {}, {to_loop}, {to_arm}", self.value(&BOOL)),
            false => format!(
                "cf.switch {} : i8, [default: {to_loop}, 0: {to_arm}, 1: {to_join}]",
                self.masked(&Ty::Int(8), 3)
            ),
        };
        self.line(branch);
        self.nested(|g| {
            let arguments = g.arguments(&types);
            g.line(format!("^arm_{id}({arguments}):"));
            g.statements(2);
            let values = g.typed_values(&joined);
            g.line(format!("cf.br ^join_{id}({values})"));
        });
        self.nested(|g| {
            let arguments = g.arguments(&types);
            g.line(format!("^loop_{id}({count}: i64, {arguments}):"));
            g.statements(2);
            let more = g.define(&BOOL, format!("arith.cmpi sgt, {count}, {zero} : i64"));
            let (next, again) = (g.binary("arith.subi", &WORD, &count, &one), g.values(&types).join(", "));
            let values = g.typed_values(&joined);
            g.line(format!(
                "cf.cond_br {more}, ^loop_{id}({next}, {again} : i64, {list}), ^join_{id}({values})"
            ));
        });
        let arguments = self.arguments(&joined);
        self.line(format!("^join_{id}({arguments}):"));
    }
}
