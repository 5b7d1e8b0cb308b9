//! Each way for an op to be wrong, and what the error says. MLIR refuses the same inputs.

use crate::support::{mlir_opt, read};

/// Puts `ops` in a function that has a value of each common type, beside some symbols.
fn in_function(ops: &str) -> String {
    format!(
        "func.func private @callee(i32) -> f32
        memref.global @table : memref<2xf32>
        func.func @f(%c: i1, %a: i32, %i: index, %f: f32, %z: complex<f32>, %v: vector<2xi32>, %m: memref<?xf32>) {{
          {ops}
          return
        }}"
    )
}

/// Ops for [`in_function`], and a part of the message.
#[rustfmt::skip]
const OPS: &[(&str, &str)] = &[
    ("arith.constant 1 : si8", "needs a signless integer type"),
    ("arith.constant \"text\" : i8", "an integer, a float or elements"),
    ("arith.constant dense<[1, 2]> : vector<[2]xi8>", "every element of a scalable vector"),
    (r#""arith.constant"() <{value = 1 : i8}> : () -> i32"#, "i8"),
    ("arith.addi %f, %f : f32", "a signless integer or index"),
    ("arith.addf %a, %a : i32", "a float"),
    (r#""arith.addi"(%a, %i) : (i32, index) -> i32"#, "index"),
    ("arith.cmpi less, %a, %a : i32", "slt"),
    (r#""arith.cmpi"(%v, %v) <{predicate = 0}> : (vector<2xi32>, vector<2xi32>) -> i1"#, "vector<2xi1>"),
    ("arith.extsi %a : i32 to i32", "must be wider"),
    ("arith.extui %i : index to i64", "a signless integer"),
    ("arith.truncf %f : f32 to f64", "must be narrower"),
    ("arith.sitofp %v : vector<2xi32> to f32", "same shape"),
    ("arith.trunci %v : vector<2xi32> to vector<[2]xi8>", "same shape"),
    ("arith.bitcast %a : i32 to f64", "same width"),
    ("arith.index_cast %a : i32 to i64", "exactly one side must be `index`"),
    ("arith.select %c, %a : i32", "a condition and two values"),
    ("%k = arith.constant dense<true> : vector<3xi1>\narith.select %k, %v, %v : vector<3xi1>, vector<2xi32>", "has the shape of"),

    ("call @missing() : () -> ()", "`@missing`, which does not name a `func.func`"),
    ("call @table() : () -> ()", "`@table`, which does not name a `func.func`"),
    ("call @callee() : () -> f32", "0 arguments for 1 parameter"),
    ("call @callee(%f) : (f32) -> f32", "argument #0 has type `f32`, but parameter #0 has type `i32`"),
    ("call @callee(%a) : (i32) -> i32", "result #0 has type `i32`"),
    ("constant @callee : () -> ()", "has type `(i32) -> f32`"),
    ("call_indirect %a() : i32", "expected a function type"),
    ("%g = constant @callee : (i32) -> f32\n\"func.call_indirect\"(%g) : ((i32) -> f32) -> f32", "0 arguments"),
    ("return %a : i32\n^next:", "1 operand for 0 function results"),
    ("func.func private @inner()", "inside a symbol table"),
    ("scf.execute_region { func.return }", "directly inside a `func.func`"),

    ("cf.cond_br %c weights([1]), ^next, ^next\n^next:", "1 branch weights"),
    ("cf.cond_br %c weights([0, 0]), ^next, ^next\n^next:", "all zero"),
    ("cf.switch %f : f32, [default: ^next]\n^next:", "expected an integer type"),
    ("cf.switch %a : i32, [default: ^next, 99999999999999999999: ^next]\n^next:", "does not fit in `i32`"),
    (r#""cf.switch"(%a)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<2xi32>,
        operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () ^next:"#, "2 case values for 1 case destination"),
    (r#""cf.switch"(%a)[^next, ^next] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>,
        operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> () ^next:"#, "dense elements of `i32`"),

    ("scf.if %c -> i32 { scf.yield %a : i32 }", "needs an `else` region"),
    ("scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %f : f32 }", "yielded value #0 has type `f32`"),
    ("scf.if %c { ub.unreachable }", "to end in `scf.yield`"),
    ("scf.if %c { ^entry(%x: i32): scf.yield }", "takes no arguments"),
    (r#""scf.if"(%c) ({}, {}) : (i1) -> ()"#, "needs a block in its `then` region"),
    ("scf.for %k = %f to %f step %f : f32 {}", "a signless integer or index"),
    ("scf.for %k = %i to %i step %i iter_args(%x = %a) -> (i32, i32) {}", "2 types for 1 initial value"),
    ("scf.for %k = %i to %i step %i iter_args(%x = %a) -> i32 {}", "0 yielded values for 1 result"),
    (r#""scf.for"(%i, %i, %i) ({ ^body(%k: i32): scf.yield }) : (index, index, index) -> ()"#, "induction variable"),
    (r#""scf.for"(%i, %i, %i, %a) ({ ^body(%k: index): scf.yield }) : (index, index, index, i32) -> ()"#, "1 initial value"),
    (r#""scf.for"(%i, %i, %i) ({ ^body(%k: index, %x: i1): scf.yield }) : (index, index, index) -> ()"#, "1 carried argument"),
    ("scf.while : () -> () { scf.yield } do { scf.yield }", "to end in `scf.condition`"),
    ("scf.while : () -> i32 { scf.condition(%c) } do { scf.yield }", "0 yielded values for 1 result"),
    ("scf.while : () -> i32 { scf.condition(%c) %a : i32 } do { scf.yield }", "0 `do` arguments"),
    ("scf.while (%x = %a) : (i32) -> () { scf.condition(%c) } do { scf.yield }", "for 1 initial value"),
    ("scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default {}", "two cases for 1"),
    ("scf.index_switch %i case 1 { scf.yield %a : i32 } default {}", "1 yielded value for 0 results"),
    (r#""scf.index_switch"(%i) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()"#, "1 case value for 0 case regions"),
    ("scf.execute_region {}", "needs a block"),
    ("scf.execute_region -> i32 { cf.br ^next ^next: scf.yield }", "0 yielded values for 1 result"),
    ("scf.yield\n^next:", "inside an op of the `scf` dialect"),
    ("scf.condition(%c)\n^next:", "inside an `scf.while`"),

    ("complex.constant [1.0 : f32] : complex<f32>", "two numbers"),
    ("complex.constant [1.0, 2.0] : complex<f32>", "two numbers"),
    ("complex.add %f, %f : f32", "a complex number of floats"),
    (r#""complex.re"(%z) : (complex<f32>) -> f64"#, "f32"),
    ("complex.bitcast %z : complex<f32> to i32", "between 64 and 32 bits"),
    ("complex.bitcast %a : i32 to f32", "exactly one side"),
    (r#""my.op"() {n = #complex.number<:i32 1, 2>} : () -> ()"#, "expected a float type"),

    ("memref.alloc() : memref<?xf32>", "0 size operands, but `memref<?xf32>` needs 1"),
    ("memref.alloc() : memref<2xf32, strided<[?]>>", "0 symbol operands"),
    ("memref.alloc() : memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>>", "0 symbol operands"),
    ("memref.alloc() : memref<*xf32>", "a ranked memref"),
    ("memref.alloca() {alignment = 3} : memref<f32>", "a power of two, not 3"),
    ("memref.load %m[] : memref<?xf32>", "0 index operands"),
    ("memref.store %f, %m[%i, %i] : memref<?xf32>", "2 index operands"),
    (r#""memref.store"(%a, %m, %i) : (i32, memref<?xf32>, index) -> ()"#, "f32"),
    ("memref.assume_alignment %m, 0 : memref<?xf32>", "a power of two, not 0"),
    ("%s = memref.alloc() : memref<f32>\nmemref.dim %s, %i : memref<f32>", "has a dimension"),
    ("%s = memref.alloc() : memref<f32>\nmemref.copy %s, %m : memref<f32> to memref<?xf32>", "the shapes differ"),
    ("memref.cast %m : memref<?xf32> to memref<?xi32>", "the element types differ"),
    ("memref.cast %m : memref<?xf32> to memref<?xf32, 1>", "the memory spaces differ"),
    ("memref.cast %m : memref<?xf32> to memref<?xf32, strided<[2]>>", "the layouts differ"),
    ("%u = memref.cast %m : memref<?xf32> to memref<*xf32>\nmemref.cast %u : memref<*xf32> to memref<*xf32>", "must be ranked"),
    ("memref.get_global @callee : memref<2xf32>", "does not name a `memref.global`"),
    ("memref.get_global @table : memref<3xf32>", "has type `memref<2xf32>`"),
];

/// Whole files, and a part of the message.
#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("func.func @f()", "a declaration cannot be public"),
    ("func.func @f() {}", "body cannot be empty"),
    ("func.func @f(%a: i32, i32) { return }", "either all parameters have names"),
    ("func.func @f(i32) { return }", "0 entry block arguments for 1 parameter"),
    ("func.func private @f(i32 {bare})", "needs a dialect prefix"),
    (r#""func.func"() <{sym_name = "f", function_type = i32}> ({ func.return }) : () -> ()"#, "needs a function type"),
    (r#""func.func"() <{sym_name = "f", function_type = () -> (), arg_attrs = [{}]}> ({ func.return }) : () -> ()"#, "0 parameters"),
    (r#""func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "shy"}> ({ func.return }) : () -> ()"#, "shy"),
    ("memref.alloca() : memref<f32>", "needs a function around it"),
    ("memref.global @g : memref<?xf32>", "a memref of static shape"),
    (r#"memref.global "shy" @g : memref<f32>"#, "shy"),
    (r#""memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()"#, "`tensor<2xi8>`"),
];

/// Mistakes with ops that MLIR does not know.
#[rustfmt::skip]
const TUPLE_OPS: &[(&str, &str)] = &[
    (r#""tuple.make"(%a) : (i32) -> tuple<>"#, "1 operand for 0 tuple elements"),
    (r#""tuple.make"(%a) : (i32) -> tuple<f32>"#, "tuple element #0 has type `f32`"),
    (r#""tuple.make"(%a) : (i32) -> i32"#, "tuple"),
    (r#"%t = "tuple.make"(%a) : (i32) -> tuple<i32> "tuple.get"(%t) <{index = 1 : i32}> : (tuple<i32>) -> i32"#, "index 1 is out of range"),
    (r#"%t = "tuple.make"(%a) : (i32) -> tuple<i32> "tuple.get"(%t) <{index = -1 : i32}> : (tuple<i32>) -> i32"#, "index"),
    (r#"%t = "tuple.make"(%a) : (i32) -> tuple<i32> "tuple.get"(%t) <{index = 0 : i32}> : (tuple<i32>) -> f32"#, "i32"),
];

fn shared_with_mlir() -> impl Iterator<Item = (String, &'static str)> {
    let ops = OPS.iter().map(|&(ops, message)| (in_function(ops), message));
    ops.chain(FILES.iter().map(|&(file, message)| (file.to_owned(), message)))
}

#[test]
fn each_mistake_gets_a_located_error_that_names_it() {
    assert_eq!(read(&in_function("")).err(), None);
    let tuples = TUPLE_OPS.iter().map(|&(ops, message)| (in_function(ops), message));
    let wrong: Vec<String> = (shared_with_mlir().chain(tuples))
        .filter_map(|(source, message)| match read(&source) {
            Err(error) if error.message().contains(message) && error.position().is_some() => None,
            outcome => Some(format!("wanted \"{message}\", got {:?}", outcome.err())),
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_refuses_the_same() {
    assert!(mlir_opt(&in_function(""), false).is_ok());
    let accepted: Vec<_> = shared_with_mlir().filter(|(source, _)| mlir_opt(source, false).is_ok()).collect();
    assert!(accepted.is_empty(), "{accepted:#?}");
}
