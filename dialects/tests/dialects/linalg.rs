//! Building linalg ops, and the bodies that their text leaves out.

use expect_test::expect;
use unbraid_dialects::linalg::{self, Indexing, IteratorType, NamedKind, Structured};
use unbraid_dialects::{arith, func};
use unbraid_ir::builtin::Module;
use unbraid_ir::{AffineMap, Attr, Builder, InsertPoint, Result, Type, Value, text, verify};

use crate::support::{mlir_opt_with, new_ir, read, reprint};

/// The text of a function with arguments of `types`, whose ops `build` makes.
fn built(types: &[&str], build: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result) -> Result<String> {
    let mut ir = new_ir();
    let module = Module::new(&mut ir);
    let types = types.iter().map(|ty| text::parse_type(&ir, ty)).collect::<Result<Vec<_>>>()?;
    let top = InsertPoint::End(module.body(&ir));
    let function = func::Func::build(&mut Builder::new(&mut ir, top), "f", &types, &[])?;
    let entry = function.region(&ir, 0).entry(&ir).unwrap();
    let arguments: Vec<Value> = entry.arguments(&ir).collect();
    let b = &mut Builder::new(&mut ir, InsertPoint::End(entry));
    build(b, &arguments)?;
    func::Return::build(b, &[])?;
    verify(&ir, module)?;
    Ok(module.display(&ir).to_string())
}

#[test]
fn builders_make_the_results_and_the_body() -> Result {
    let text = built(&["tensor<2x3xf32>", "tensor<3x2xf32>", "tensor<2xf32>", "f32"], |b, arguments| {
        let &[matrix, transposed, sums, zero] = arguments else { unreachable!() };
        let sums = linalg::Fill::build(b, &[zero], sums)?.result(b);
        linalg::Transpose::of(b, matrix, transposed, &[1, 0])?;
        linalg::Broadcast::of(b, sums, matrix, &[1])?;
        linalg::Elementwise::of(b, linalg::ElementwiseKind::Square, &[matrix], matrix)?;
        linalg::Map::with(b, &[sums], sums, |b, x| Ok(arith::NegF::build(b, x[0])?.result(b)))?;
        let add = |b: &mut Builder<'_>, x: &[Value]| Ok([arith::AddF::build(b, x[1], x[0])?.result(b)]);
        linalg::Reduce::with(b, &[matrix], &[sums], &[1], add)?;
        let rows =
            Indexing::reducing_into_last(vec![AffineMap::identity(2), AffineMap::from_dimensions(2, [0])]);
        linalg::Generic::with(b, &[matrix], &[sums], &rows, add).map(drop)
    })?;
    expect![[r##"
        #map = affine_map<(d0, d1) -> (d0, d1)>
        #map1 = affine_map<(d0, d1) -> (d0)>
        module {
          func.func @f(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>, %arg2: tensor<2xf32>, %arg3: f32) {
            %0 = linalg.fill ins(%arg3 : f32) outs(%arg2 : tensor<2xf32>) -> tensor<2xf32>
            %transposed = linalg.transpose ins(%arg0 : tensor<2x3xf32>) outs(%arg1 : tensor<3x2xf32>) permutation = [1, 0] 
            %broadcasted = linalg.broadcast ins(%0 : tensor<2xf32>) outs(%arg0 : tensor<2x3xf32>) dimensions = [1] 
            %1 = linalg.elementwise kind=#linalg.elementwise_kind<square> ins(%arg0 : tensor<2x3xf32>) outs(%arg0 : tensor<2x3xf32>) -> tensor<2x3xf32>
            %mapped = linalg.map { arith.negf } ins(%0 : tensor<2xf32>) outs(%0 : tensor<2xf32>)
            %reduced = linalg.reduce { arith.addf } ins(%arg0 : tensor<2x3xf32>) outs(%0 : tensor<2xf32>) dimensions = [1] 
            %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xf32>) outs(%0 : tensor<2xf32>) {
            ^bb0(%in: f32, %out: f32):
              %3 = arith.addf %out, %in : f32
              linalg.yield %3 : f32
            } -> tensor<2xf32>
            return
          }
        }
    "##]].assert_eq(&text);
    Ok(())
}

#[test]
fn a_named_op_has_the_maps_of_its_properties() -> Result {
    built(&["memref<1x9x2xf32>", "memref<3xf32>", "memref<1x4x2xf32>"], |b, arguments| {
        let two = Attr::splat(b, Type::tensor(b, &[1], Type::I64), Attr::integer(b, Type::I64, 2));
        let op = linalg::PoolingNwcMax::build_with(b, &arguments[..2], arguments[2], &[("strides", two)])?;
        let indexing = Structured::of(b, op).unwrap().indexing(b)?;
        assert_eq!(indexing.maps[0].to_string(), "(d0, d1, d2, d3) -> (d0, d1 * 2 + d3, d2)");
        assert_eq!(indexing.iterators.last(), Some(&IteratorType::Reduction));
        assert_eq!(NamedKind::of(b, op), Some(NamedKind::PoolingNwcMax));
        assert!(op.is::<linalg::PoolingNwcMax>(b) && !op.is::<linalg::PoolingNwcMin>(b));
        Ok(())
    })
    .map(drop)
}

#[test]
fn a_builder_that_fails_leaves_nothing() -> Result {
    let text = built(&["memref<2xi32>"], |b, arguments| {
        let error = linalg::Exp::build(b, arguments, arguments[0]).unwrap_err();
        assert_eq!(error.message(), "'linalg.exp' op cannot compute `exp` of `i32`");
        Ok(())
    })?;
    assert!(!text.contains("linalg"), "{text}");
    Ok(())
}

#[test]
fn a_body_that_differs_from_the_name_is_not_hidden() {
    let source = "func.func @f(%m: memref<f32>) { linalg.add ins(%m, %m : memref<f32>, memref<f32>) outs(%m : memref<f32>) return }";
    let generic = reprint(source, true);
    assert!(reprint(&generic, false).contains(" linalg.add ins("));
    assert!(reprint(&generic.replace("arith.addf", "arith.mulf"), false).contains("arith.mulf"));
}

#[test]
fn only_buffers_are_read_and_written() -> Result {
    let (ir, module) = read(
        "func.func @f(%x: f32, %m: memref<2xf32>, %t: tensor<2xf32>) {
          linalg.fill ins(%x : f32) outs(%m : memref<2xf32>)
          %0 = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
          return
        }",
    )?;
    let fills = module.walk(&ir).filter(|op| op.is::<linalg::Fill>(&ir)).map(|op| op.effects(&ir));
    assert!(fills.map(|it| (it.may_read(), it.may_write())).eq([(false, true), (false, false)]));
    Ok(())
}

#[test]
#[ignore = "needs MLIR 22"]
fn named_ops_have_the_maps_and_bodies_that_mlir_gives_them() -> Result {
    let sample = include_str!("syntax/linalg.mlir");
    let spelled_out = |source: &str| {
        let flags = ["--linalg-generalize-named-ops", "--canonicalize", "--cse", "--mlir-print-local-scope"];
        mlir_opt_with(source, &flags).unwrap()
    };
    // The body of the random fill is the same function, with its constants and counters in another order.
    let sample: String = sample.split_inclusive('\n').filter(|line| !line.contains("fill_rng")).collect();
    assert_eq!(spelled_out(&reprint(&sample, true)), spelled_out(&sample));

    let maps = |source: &str| {
        let (ir, module) = read(source)?;
        // MLIR erases the ops on tensors, since nothing uses them.
        let ops =
            module.walk(&ir).filter_map(|op| Structured::of(&ir, op)).filter(|op| op.is_on_buffers(&ir));
        ops.map(|op| op.indexing(&ir)).collect::<Result<Vec<_>>>()
    };
    assert_eq!(maps(&sample)?, maps(&mlir_opt_with(&sample, &["--linalg-generalize-named-ops"]).unwrap())?);
    Ok(())
}
