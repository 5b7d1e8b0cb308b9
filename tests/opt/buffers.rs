//! Views, parallel loops and affine ops. Each program is run before and after each way to simplify or lower it.

use fastrand::Rng;
use unbraid::interpret::Comparison;
use unbraid::ir::{Ir, Op};

use crate::support::{context, opt, pipeline, read};

/// The text of `source` after `passes`, which must keep what its `@main` does.
#[track_caller]
fn after(source: &str, passes: &str) -> String {
    let cx = context();
    let (mut ir, module) = read(&cx, source);
    let run = |ir: &mut Ir, module: Op| pipeline(&cx, passes).run(ir, module).map(drop);
    if let Err(failure) = Comparison::new().runs(16).run(&mut ir, module, "main", &run) {
        panic!("{passes}: {failure}\n{source}");
    }
    run(&mut ir, module).unwrap();
    module.display(&ir).to_string()
}

/// After `passes`, no op may be left whose name holds one of `gone`.
#[track_caller]
fn check(source: &str, passes: &str, gone: &[&str]) {
    let lowered = after(source, passes);
    assert!(!gone.iter().any(|name| lowered.contains(name)), "{lowered}");
    after(source, "canonicalize");
    after(source, "lower-to-llvm");
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return ["a", "b", "s", "7", "-3"][rng.usize(..5)].to_owned();
    }
    let left = expression(rng, depth - 1);
    match ["+", "-", "*", "floordiv", "ceildiv", "mod"][rng.usize(..6)] {
        sum @ ("+" | "-") => format!("({left} {sum} {})", expression(rng, depth - 1)),
        _ if rng.u8(..6) == 0 => format!("({left} mod (s mod 4 + 1))"),
        other => format!("({left} {other} {})", rng.u8(1..9)),
    }
}

#[test]
fn random_maps_keep_their_values() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut map = |count| {
            let results: Vec<String> = (0..count).map(|_| expression(rng, 2)).collect();
            format!("affine_map<(a, b)[s] -> ({})>", results.join(", "))
        };
        let [first, second, third, fourth] = [1, 1, 2, 2].map(&mut map);
        let source = format!(
            "func.func @main(%x: i8, %y: i8) -> index {{
              %a = arith.index_cast %x : i8 to index
              %b = arith.index_cast %y : i8 to index
              %k = arith.constant -5 : index
              %c = affine.apply {first}(%a, %b)[%b]
              %d = affine.apply {second}(%c, %k)[%a]
              %e = affine.min {third}(%d, %c)[%c]
              %f = affine.max {fourth}(%e, %d)[%k]
              %g:3 = affine.delinearize_index %f into (3, 5) : index, index, index
              %h = affine.linearize_index [%g#2, %g#0, %g#1] by (9, %b, 4) : index
              return %h : index
            }}"
        );
        check(&source, "lower-affine", &["affine."]);
    }
}

#[test]
fn affine_loops_conditions_and_accesses() {
    let source = "func.func @main(%x: i3, %seed: i32) -> (i32, i32, f32) {
        %n = arith.index_castui %x : i3 to index
        %m = memref.alloca() : memref<8x8xi32>
        affine.parallel (%i, %j) = (0, 0) to (8, 8) {
          %flat = affine.apply affine_map<(i, j) -> (i * 8 + j)>(%i, %j)
          %value = arith.index_cast %flat : index to i32
          affine.store %value, %m[%j, 7 - %i] : memref<8x8xi32>
        }
        %hash = affine.for %i = max affine_map<()[n] -> (n - 4, 1)>()[%n] to min affine_map<()[n] -> (n * 2, 8)>()[%n]
            step 2 iter_args(%h = %seed) -> i32 {
          %v = affine.if affine_set<(i)[n] : (n - i >= 0, i mod 3 == 0)>(%i)[%n] -> i32 {
            affine.yield %h : i32
          } else {
            %read = affine.load %m[%i, symbol(%n) floordiv 2] : memref<8x8xi32>
            affine.yield %read : i32
          }
          %next = arith.muli %h, %v : i32
          affine.yield %next : i32
        }
        %r:2 = affine.parallel (%i, %j) = (max(%n - 2, 0), 1) to (8, min(%n, 6)) step (1, 2)
            reduce (\"addi\", \"maximumf\") -> (i32, f32) {
          %read = affine.load %m[%i, %j] : memref<8x8xi32>
          %real = arith.sitofp %read : i32 to f32
          affine.yield %read, %real : i32, f32
        }
        return %hash, %r#0, %r#1 : i32, i32, f32
    }";
    check(source, "lower-affine", &["affine."]);
    check(source, "lower-affine,convert-scf-to-cf", &["affine.", "scf."]);
}

/// A program with the 24 numbers from 0 in `%m`, and `%n` from 1 to 2. `ops` must define `%view`, of rank 2 and
/// the type `ty`, whose elements are hashed in order.
fn viewing(ops: &str, ty: &str) -> String {
    format!(
        "func.func @main(%bit: i1) -> index {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %n = arith.select %bit, %c1, %c2 : index
          %m = memref.alloc() : memref<24xindex>
          scf.forall (%i) in (24) {{
            memref.store %i, %m[%i] : memref<24xindex>
          }}
          %cube = memref.expand_shape %m [[0, 1, 2]] output_shape [3, 4, 2] : memref<24xindex> into memref<3x4x2xindex>
          {ops}
          %rows = memref.dim %view, %c0 : {ty}
          %columns = memref.dim %view, %c1 : {ty}
          %hash = scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) init (%rows) -> index {{
            %element = memref.load %view[%i, %j] : {ty}
            %term = affine.apply affine_map<(i, j)[e] -> ((i * 31 + j + 1) * e)>(%i, %j)[%element]
            scf.reduce(%term : index) {{
            ^bb0(%a: index, %b: index):
              %sum = arith.addi %a, %b : index
              scf.reduce.return %sum : index
            }}
          }}
          return %hash : index
        }}"
    )
}

/// Ops for [`viewing`], which end where the type of the view is to follow, and that type.
#[rustfmt::skip]
const VIEWS: &[(&str, &str)] = &[
    ("%view = memref.subview %cube[%n, 1, 0] [1, %n, 2] [1, 2, 1] : memref<3x4x2xindex> to",
     "memref<?x2xindex, strided<[4, 1], offset: ?>>"),
    ("%view = memref.subview %cube[2, 3, 1] [3, 2, 1] [-1, -2, 1] : memref<3x4x2xindex> to",
     "memref<3x2xindex, strided<[-8, -4], offset: 23>>"),
    ("%flat = memref.collapse_shape %cube [[0], [1, 2]] : memref<3x4x2xindex> into memref<3x8xindex>
      %view = memref.transpose %flat (i, j) -> (j, i) : memref<3x8xindex> to",
     "memref<8x3xindex, strided<[1, 8]>>"),
    // Where the last size is 1, the merged stride is that of the dimension before it.
    ("%part = memref.subview %cube[0, 0, 0] [3, 4, %n] [1, 1, 1] : memref<3x4x2xindex> to memref<3x4x?xindex, strided<[8, 2, 1]>>
      %view = memref.collapse_shape %part [[0], [1, 2]] : memref<3x4x?xindex, strided<[8, 2, 1]>> into",
     "memref<3x?xindex, strided<[8, ?]>>"),
    ("%size = arith.muli %n, %c2 : index
      %part = memref.subview %m[3] [%size] [5] : memref<24xindex> to memref<?xindex, strided<[5], offset: 3>>
      %view = memref.expand_shape %part [[0, 1]] output_shape [2, %n] : memref<?xindex, strided<[5], offset: 3>> into",
     "memref<2x?xindex, strided<[?, 5], offset: 3>>"),
    ("%all:8 = memref.extract_strided_metadata %cube : memref<3x4x2xindex> -> memref<index>, index, index, index, index, index, index, index
      %any = memref.cast %all#0 : memref<index> to memref<*xindex>
      %view = memref.reinterpret_cast %any to offset: [%n], sizes: [%all#2, 2], strides: [%all#5, %n] : memref<*xindex> to",
     "memref<?x2xindex, strided<[?, ?], offset: ?>>"),
    ("%shape = memref.alloca() : memref<2xindex>
      %rest = affine.apply affine_map<()[n] -> (24 floordiv n)>()[%n]
      memref.store %n, %shape[%c0] : memref<2xindex>
      memref.store %rest, %shape[%c1] : memref<2xindex>
      %view = memref.reshape %m(%shape) : (memref<24xindex>, memref<2xindex>) ->",
     "memref<?x?xindex>"),
    ("%size = affine.apply affine_map<()[n] -> (n * 20)>()[%n]
      %grown = memref.realloc %m(%size) : memref<24xindex> to memref<?xindex>
      %view = memref.reinterpret_cast %grown to offset: [0], sizes: [4, 5], strides: [5, 1] : memref<?xindex> to",
     "memref<4x5xindex>"),
];

#[test]
fn views_reach_the_same_elements() {
    for (ops, ty) in VIEWS {
        let passes = "expand-realloc,memref-expand,expand-strided-metadata,scf-forall-to-for";
        let gone = ["subview", "_shape", "transpose", "reshape", "realloc", "forall"];
        check(&viewing(&format!("{ops} {ty}"), ty), passes, &gone);
    }
}

#[test]
fn a_shape_of_any_length_makes_an_unranked_view() {
    let ops = "%room = memref.alloca(%c2) : memref<?xi32>
        %six = arith.constant 6 : i32
        %four = arith.constant 4 : i32
        memref.store %six, %room[%c0] : memref<?xi32>
        memref.store %four, %room[%c1] : memref<?xi32>
        %any = memref.reshape %m(%room) : (memref<24xindex>, memref<?xi32>) -> memref<*xindex>
        %moved = memref.memory_space_cast %any : memref<*xindex> to memref<*xindex>
        %view = memref.cast %moved : memref<*xindex> to memref<?x?xindex>";
    check(&viewing(ops, "memref<?x?xindex>"), "scf-forall-to-parallel", &["forall"]);
}

#[test]
fn atomics_scopes_and_views_of_bytes() {
    let source = "func.func @main(%x: i32, %y: f32) -> (i32, f32, i32) {
        %c0 = arith.constant 0 : index
        %c4 = arith.constant 4 : index
        %r:3 = memref.alloca_scope -> (i32, f32, i32) {
          %bytes = memref.alloca() {alignment = 4} : memref<8xi8>
          %int = memref.view %bytes[%c0][] : memref<8xi8> to memref<i32>
          %real = memref.view %bytes[%c4][] : memref<8xi8> to memref<f32>
          memref.store %x, %int[] : memref<i32>
          memref.store %y, %real[] : memref<f32>
          scf.forall (%i) in (2) {
            %a = memref.atomic_rmw muli %x, %int[] : (i32, memref<i32>) -> i32
            %b = memref.atomic_rmw maxu %a, %int[] : (i32, memref<i32>) -> i32
            %c = memref.generic_atomic_rmw %real[] : memref<f32> {
            ^bb0(%old: f32):
              %new = arith.subf %y, %old : f32
              memref.atomic_yield %new : f32
            }
          }
          %old = memref.atomic_rmw addi %x, %int[] : (i32, memref<i32>) -> i32
          %p = memref.load %int[] : memref<i32>
          %q = memref.load %real[] : memref<f32>
          memref.alloca_scope.return %p, %q, %old : i32, f32, i32
        }
        return %r#0, %r#1, %r#2 : i32, f32, i32
    }";
    check(source, "scf-forall-to-for", &["forall"]);
}

#[test]
fn tuples_split_through_affine_ops() {
    let source = r#"func.func @main(%t: tuple<i32, i32>) -> tuple<i32, i32> {
        %r = affine.for %i = 0 to 3 iter_args(%p = %t) -> tuple<i32, i32> {
          %q = affine.if affine_set<(i) : (i - 1 == 0)>(%i) -> tuple<i32, i32> {
            %first = "tuple.get"(%p) <{index = 0 : i32}> : (tuple<i32, i32>) -> i32
            %twice = "tuple.make"(%first, %first) : (i32, i32) -> tuple<i32, i32>
            affine.yield %twice : tuple<i32, i32>
          } else {
            affine.yield %p : tuple<i32, i32>
          }
          affine.yield %q : tuple<i32, i32>
        }
        return %r : tuple<i32, i32>
    }"#;
    check(source, "decompose-tuples", &["tuple"]);
}

#[test]
fn an_unknown_op_at_the_end_of_a_body_is_not_its_terminator() {
    let source = r#"scf.forall (%i) in (4) { "test.keep"(%i) : (index) -> () }"#;
    assert!(opt(&["--mlir-print-op-generic"], source).output().contains("scf.forall.in_parallel"));
}

#[test]
fn what_cannot_be_lowered_is_named_with_the_reason() {
    let source = "func.func @f(%n: index, %t: tensor<4xf32>) {
        %a = affine.apply affine_map<(a) -> (a mod -2)>(%n)
        %b = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {}
        return
    }";
    assert!(opt(&["--lower-affine"], source).error().contains("`d0 mod -2` needs a positive divisor"));
    assert!(opt(&["--convert-scf-to-cf"], source).log().contains("it fills tensors"));
    assert!(
        opt(&["--scf-forall-to-for"], source)
            .error()
            .contains(":3:14: error: 'scf.forall' op is not lowered")
    );
}
