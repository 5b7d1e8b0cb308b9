//! Each `canonicalize/NAME.mlir` must simplify to `NAME.expected.mlir`, and stay valid in any order.

use std::fs;
use std::path::Path;

use expect_test::expect_file;
use unbraid_ir::{Context, Ir, text, verify};
use unbraid_patterns::{GreedyDriver, Order, PatternSet};

const FILES: &[&str] = &[
    "affine",
    "arith",
    "bufferization",
    "cf",
    "complex",
    "func",
    "index",
    "linalg",
    "llvm",
    "memref",
    "scf",
    "tensor",
    "tuple",
    "vector",
];

/// The simplified text, and the names of the patterns that applied.
fn simplify(source: &str, order: Order) -> (String, Vec<String>) {
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let module = *text::parse(&mut ir, "input.mlir", source).unwrap();
    let patterns = PatternSet::canonicalization(&ir).freeze();
    let mut driver = GreedyDriver::new(&patterns).order(order).verify_each(order == Order::TopDown);
    let report = driver.run(&mut ir, module).into_result().unwrap();
    verify(&ir, module).unwrap();
    assert!(!driver.run(&mut ir, module).changed(), "a second run found more, {order:?}");
    (module.display(&ir).to_string(), report.counts().map(|(name, _)| name.to_owned()).collect())
}

#[test]
fn every_pattern_does_what_is_expected() {
    let mut unused = PatternSet::canonicalization(&Context::with_registry(unbraid_dialects::registry()))
        .into_iter()
        .map(|pattern| pattern.info().name.to_string())
        .collect::<Vec<_>>();
    for name in FILES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dialects/canonicalize").join(name);
        let source = fs::read_to_string(path.with_extension("mlir")).unwrap();
        let (output, applied) = simplify(&source, Order::TopDown);
        expect_file![path.with_extension("expected.mlir")].assert_eq(&output);
        unused.retain(|name| !applied.contains(name));
        for order in [Order::BottomUp].into_iter().chain((0..5).map(Order::Shuffled)) {
            simplify(&source, order);
        }
    }
    assert_eq!(unused, [""; 0], "these patterns have no test");
}
