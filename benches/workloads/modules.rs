//! Modules as text, for the shipped passes. Each has about `ops` ops.

use fastrand::Rng;

/// Integer arithmetic of which about half folds, cancels or reassociates.
pub(crate) fn arithmetic(ops: usize, functions: usize) -> String {
    let mut rng = Rng::with_seed(1);
    let mut text = String::new();
    for function in 0..functions {
        text += &format!("func.func @f{function}(%x0: i32, %y: i32) -> i32 {{\n");
        let (mut step, mut count) = (0usize, 0);
        while count < ops / functions {
            let lines: &[&str] = match rng.u8(..7) {
                0 => &["%a# = arith.constant 0", "$new = arith.ori $x, %a#"],
                1 => &["%a# = arith.constant 1", "$new = arith.muli $x, %a#"],
                2 => &["%a# = arith.constant $n", "%t# = arith.muli %a#, %a#", "$new = arith.xori %t#, $x"],
                3 => &["%a# = arith.constant $n", "%t# = arith.addi $x, %a#", "$new = arith.addi %t#, %a#"],
                4 => &["%t# = arith.subi $x, $old", "$new = arith.addi %t#, $old"],
                5 => &["%t# = arith.andi $old, %y", "$new = arith.addi $x, %t#"],
                _ => &["%t# = arith.addi $old, %y", "$new = arith.muli $x, %t#"],
            };
            text += &fill(&format!("  {} : i32\n", lines.join(" : i32\n  ")), step, &mut rng);
            (step, count) = (step + 1, count + lines.len());
        }
        text += &format!("  return %x{step} : i32\n}}\n");
    }
    text
}

/// Nested tuples passed through calls, which mlir-opt's own 1→N test pass also converts.
pub(crate) fn tuple_calls(ops: usize) -> String {
    const CALLS: usize = 99;
    let (pair, nest) = ("tuple<i32, i64>", "tuple<f32, tuple<i8, tuple<>, i16>>");
    let types = format!("{pair}, i1, {nest}");
    let (mut rng, functions) = (Rng::with_seed(1), ops.div_ceil(CALLS + 1));
    let mut text = String::new();
    for function in 0..functions {
        text += &format!("func.func @f{function}(%p0: {pair}, %c0: i1, %n0: {nest}) -> ({types}) {{\n");
        for (last, next) in (0..CALLS).zip(1..) {
            let call =
                format!("call @f{}(%p{last}, %c{}, %n{last})", rng.usize(..functions), rng.usize(..next));
            text += &format!("  %p{next}, %c{next}, %n{next} = {call} : ({types}) -> ({types})\n");
        }
        text += &format!("  return %p{CALLS}, %c{CALLS}, %n{CALLS} : {types}\n}}\n");
    }
    text
}

/// Statements in func, arith, scf, cf, complex and memref, each with its number of ops.
const STATEMENTS: [(usize, &str); 6] = [
    (
        5,
        "%a# = arith.constant $n : i64
         %t# = arith.muli $x, %a# : i64
         %u# = arith.trunci $old : i64 to i32
         %w# = arith.extsi %u# : i32 to i64
         $new = arith.xori %t#, %w# : i64",
    ),
    (
        6,
        "%c# = arith.cmpi slt, $x, $old : i64
         $new = scf.if %c# -> i64 {
           %t# = arith.addi $x, $old : i64
           scf.yield %t# : i64
         } else {
           %t# = arith.subi $x, $old : i64
           scf.yield %t# : i64
         }",
    ),
    (
        5,
        "$new = scf.for %i# = %zero to %size step %one iter_args(%s# = $x) -> i64 {
           %e# = memref.load %buffer[%i#, %one] : memref<?x3xi64>
           %t# = arith.addi %s#, %e# : i64
           memref.store %t#, %buffer[%i#, %zero] : memref<?x3xi64>
           scf.yield %t# : i64
         }",
    ),
    (
        5,
        "%f# = arith.sitofp $x : i64 to f64
         %z# = complex.create %f#, %f# : complex<f64>
         %p# = complex.mul %z#, %z# : complex<f64>
         %r# = complex.im %p# : complex<f64>
         $new = arith.fptosi %r# : f64 to i64",
    ),
    (
        4,
        "%c# = arith.cmpi eq, $x, $old : i64
         cf.cond_br %c#, ^side#, ^join#($x : i64)
         ^side#:
         %t# = arith.ori $x, $old : i64
         cf.br ^join#(%t# : i64)
         ^join#($new: i64):",
    ),
    (1, "$new = func.call @f0($x, %buffer) : (i64, memref<?x3xi64>) -> i64"),
];

/// Functions with loops, branches, calls, buffers and complex numbers, ready to be lowered to LLVM.
pub(crate) fn control_flow(ops: usize) -> String {
    const PER_FUNCTION: usize = 400;
    let mut rng = Rng::with_seed(1);
    let mut text = String::new();
    for function in 0..ops.div_ceil(PER_FUNCTION) {
        text += &format!("func.func @f{function}(%x0: i64, %buffer: memref<?x3xi64>) -> i64 {{\n");
        text += "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n";
        text += "%size = memref.dim %buffer, %zero : memref<?x3xi64>\n";
        let (mut step, mut count) = (0, 0);
        while count < PER_FUNCTION {
            // Half of all statements are plain arithmetic.
            let (size, statement) = STATEMENTS[if rng.bool() { 0 } else { rng.usize(..STATEMENTS.len()) }];
            text.extend(fill(statement, step, &mut rng).lines().flat_map(|line| [line.trim_start(), "\n"]));
            (step, count) = (step + 1, count + size);
        }
        text += &format!("return %x{step} : i64\n}}\n");
    }
    text
}

/// One step of a chain: `$x` is its input, `$new` its output, `$old` a recent value, `$n` a number, and
/// `#` makes a name unique.
fn fill(template: &str, step: usize, rng: &mut Rng) -> String {
    template
        .replace("$x", &format!("%x{step}"))
        .replace("$new", &format!("%x{}", step + 1))
        .replace("$old", &format!("%x{}", step.saturating_sub(rng.usize(1..=20))))
        .replace("$n", &rng.u8(2..=200).to_string())
        .replace('#', &step.to_string())
}
