//! Random programs as a simple front end writes them: every variable is in memory, and is used by field, by
//! byte and as a whole, in loops, conditionals and helpers.

use fastrand::Rng;

const PAIR: &str = "!llvm.struct<(i64, struct<(i32, i16, i16)>)>";
const SLOTS: usize = 4;
const HELPERS: usize = 3;

/// A module whose `@main` takes two `i64` and returns one. Each slot has 16 bytes.
pub(crate) fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), text: String::new(), count: 0, callees: 0 };
    for helper in 0..HELPERS {
        writer.function(&format!("private @helper{helper}"));
        writer.callees += 1;
    }
    writer.function("@main");
    writer.text
}

struct Writer {
    rng: Rng,
    text: String,
    count: usize,
    callees: usize,
}

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn define(&mut self, op: impl AsRef<str>) -> String {
        self.count += 1;
        self.line(format!("%v{} = {}", self.count, op.as_ref()));
        format!("%v{}", self.count)
    }

    fn function(&mut self, name: &str) {
        self.line(format!("func.func {name}(%a: i64, %b: i64) -> i64 {{"));
        (0..=16).for_each(|n| self.line(format!("%c{n} = llvm.mlir.constant({n} : i64) : i64")));
        for slot in 0..SLOTS {
            let ty = [PAIR, "!llvm.array<16 x i8>"][slot % 2];
            self.line(format!("%s{slot} = llvm.alloca %c1 x {ty} : (i64) -> !llvm.ptr"));
            self.fill(&format!("%s{slot}"), "%a", 16);
        }
        self.write("%b");
        self.statements(8, 2);
        let mut sum = "%b".to_owned();
        for _ in 0..6 {
            let (part, scaled) = (self.read(), self.define(format!("arith.muli {sum}, %c13 : i64")));
            sum = self.define(format!("arith.addi {scaled}, {part} : i64"));
        }
        self.line(format!("return {sum} : i64\n}}"));
    }

    /// The address of `size` bytes in `slot`.
    fn address(&mut self, slot: usize, size: usize) -> String {
        let offset = self.rng.usize(..=(16 - size) / size) * size;
        self.define(format!("llvm.getelementptr %s{slot}[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8"))
    }

    fn place(&mut self) -> (String, usize) {
        let (slot, size) = (self.rng.usize(..SLOTS), 1 << self.rng.usize(..4));
        (self.address(slot, size), 8 * size)
    }

    fn read(&mut self) -> String {
        let (address, bits) = self.place();
        let value = self.define(format!("llvm.load {address} : !llvm.ptr -> i{bits}"));
        if bits == 64 { value } else { self.define(format!("arith.extui {value} : i{bits} to i64")) }
    }

    fn write(&mut self, value: &str) {
        let value = match self.place() {
            (address, 64) => format!("{value}, {address} : i64"),
            (address, bits) => {
                let narrow = self.define(format!("arith.trunci {value} : i64 to i{bits}"));
                format!("{narrow}, {address} : i{bits}")
            }
        };
        self.line(format!("llvm.store {value}, !llvm.ptr"));
    }

    fn fill(&mut self, address: &str, value: &str, size: usize) {
        let byte = self.define(format!("arith.trunci {value} : i64 to i8"));
        self.line(format!(
            r#""llvm.intr.memset"({address}, {byte}, %c{size}) <{{isVolatile = false}}> : (!llvm.ptr, i8, i64) -> ()"#
        ));
    }

    fn operand(&mut self) -> String {
        if self.rng.u8(..3) == 0 { format!("%c{}", self.rng.u8(..=16)) } else { self.read() }
    }

    fn statements(&mut self, count: usize, depth: usize) {
        (0..count).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        let (x, y) = (self.operand(), self.operand());
        let (from, size) = (self.rng.usize(..SLOTS), 2 << self.rng.usize(..4));
        let to = (from + self.rng.usize(1..SLOTS)) % SLOTS;
        match self.rng.u8(..if depth == 0 { 6 } else { 9 }) {
            0 => {
                let whole = self.define(format!("llvm.load %s{from} : !llvm.ptr -> {PAIR}"));
                self.line(format!("llvm.store {whole}, %s{to} : {PAIR}, !llvm.ptr"));
            }
            1 => {
                let (source, target) = (self.address(from, size), self.address(to, size));
                self.line(format!(
                    r#""llvm.intr.memcpy"({target}, {source}, %c{size}) <{{isVolatile = false}}> : (!llvm.ptr, !llvm.ptr, i64) -> ()"#
                ));
            }
            2 => {
                let target = self.address(to, size);
                self.fill(&target, &x, size);
            }
            3 if self.callees != 0 => {
                let callee = self.rng.usize(..self.callees);
                let result = self.define(format!("func.call @helper{callee}({x}, {y}) : (i64, i64) -> i64"));
                self.write(&result);
            }
            3..=5 => {
                let op = ["addi", "xori", "muli"][self.rng.usize(..3)];
                let result = self.define(format!("arith.{op} {x}, {y} : i64"));
                self.write(&result);
            }
            6 | 7 => {
                let condition = self.define(format!("arith.cmpi ult, {x}, {y} : i64"));
                self.line(format!("scf.if {condition} {{"));
                self.statements(2, depth - 1);
                if self.rng.bool() {
                    self.line("} else {");
                    self.statements(2, depth - 1);
                }
                self.line("}");
            }
            _ => {
                let trips = self.define(format!("arith.andi {x}, %c3 : i64"));
                self.line(format!("scf.for %i{depth} = %c0 to {trips} step %c1 : i64 {{"));
                self.statements(2, depth - 1);
                self.write(&format!("%i{depth}"));
                self.line("}");
            }
        }
    }
}
