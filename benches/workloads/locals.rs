//! Modules for the middle end. Each grows in one way, and has about `ops` ops.

const ONE: &str = "%one = llvm.mlir.constant(1 : i64) : i64\n";
const PAIR: &str = "!llvm.struct<(i64, i64)>";

/// Writes a module of about this many ops.
pub(crate) type Shape = fn(usize) -> String;

pub(crate) const SHAPES: [(&str, Shape); 4] =
    [("blocks", blocks), ("slots", slots), ("functions", functions), ("depth", depth)];

fn slot(name: &str) -> String {
    format!(
        "%{name} = llvm.alloca %one x {PAIR} : (i64) -> !llvm.ptr\nllvm.store %pair, %{name} : {PAIR}, !llvm.ptr\n"
    )
}

/// Five ops that add a constant to the second field of `slot`.
fn update(slot: &str, n: usize) -> String {
    format!(
        "%p{n} = llvm.getelementptr %{slot}[0, 1] : (!llvm.ptr) -> !llvm.ptr, {PAIR}
         %old{n} = llvm.load %p{n} : !llvm.ptr -> i64
         %two{n} = arith.addi %one, %one : i64
         %new{n} = arith.addi %old{n}, %two{n} : i64
         llvm.store %new{n}, %p{n} : i64, !llvm.ptr\n"
    )
}

/// A function that runs `body` on the slot `%s`.
fn function(name: &str, body: &str) -> String {
    let slot = slot("s");
    format!(
        "func.func {name}(%c: i1, %n: i64, %pair: {PAIR}) -> {PAIR} {{\n{ONE}{slot}{body}
         %last = llvm.load %s : !llvm.ptr -> {PAIR}
         return %last : {PAIR}\n}}\n"
    )
}

/// Loops in a row, made of branches.
fn blocks(ops: usize) -> String {
    let each = |n| {
        format!("cf.br ^loop{n}\n^loop{n}:\n{}cf.cond_br %c, ^loop{n}, ^exit{n}\n^exit{n}:\n", update("s", n))
    };
    function("@f", &(0..ops / 7).map(each).collect::<String>())
}

/// Slots that are each set in a conditional of their own.
fn slots(ops: usize) -> String {
    let each = |n| {
        let name = format!("s{n}");
        format!(
            "{}scf.if %c {{\n{}}}
             %whole{n} = llvm.load %{name} : !llvm.ptr -> {PAIR}
             func.call @use(%whole{n}) : ({PAIR}) -> ()\n",
            slot(&name),
            update(&name, n),
        )
    };
    format!("func.func private @use({PAIR})\n")
        + &function("@f", &(0..ops / 11).map(each).collect::<String>())
}

/// A tree of calls.
fn functions(ops: usize) -> String {
    let count = ops / 13;
    let call = |callee| {
        format!(
            "%r{callee} = func.call @f{callee}(%c, %n, %pair) : (i1, i64, {PAIR}) -> {PAIR}
             llvm.store %r{callee}, %s : {PAIR}, !llvm.ptr\n"
        )
    };
    let each = |n| {
        let calls: String = (2 * n + 1..count.min(2 * n + 3)).map(call).collect();
        function(&format!("{} @f{n}", if n == 0 { "" } else { "private" }), &(calls + &update("s", n)))
    };
    (0..count).map(each).collect()
}

/// Loops inside each other.
fn depth(ops: usize) -> String {
    let each = |n| format!("scf.for %i{n} = %one to %n step %one : i64 {{\n{}", update("s", n));
    function("@f", &((0..ops / 7).map(each).collect::<String>() + &"}\n".repeat(ops / 7)))
}
