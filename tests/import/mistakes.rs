//! Files that are no dumps, and dumps that are damaged.

use expect_test::expect;
use serde_json::{Value, json};
use unbraid::import::Loader;
use unbraid::prelude::*;

use crate::records::{Records, dag};
use crate::{kit, ods, run};

#[test]
fn the_error_names_the_cause_and_the_command() {
    let files = [
        ("a.json", ""),
        ("a.json", &kit::dump()[..100]),
        ("a.json", "{\n  \"a\" 1}"),
        ("Ops.td", "include \"mlir/IR/OpBase.td\""),
        ("a.mlir", "module {}"),
        ("a.json", r#"{"name": "a package"}"#),
        ("a.json", r#"{"!instanceof": {"Register": []}}"#),
        ("a.json", r#"{"!instanceof": {"Op": ["Lost"]}}"#),
    ];
    let errors = files.map(|(name, text)| Loader::new().ods(name, text).unwrap_err().to_string());
    assert!(errors.iter().all(|error| error.contains("llvm-tblgen --dump-json")));
    expect![[r#"
        a.json:1:1: error: `a.json` is empty
        a.json:1:100: error: `a.json` is cut short
        a.json:2:7: error: `a.json` is not valid JSON
        Ops.td:1:1: error: `Ops.td` is TableGen source, not a dump of its records
        a.mlir:1:1: error: `a.mlir` is not a JSON dump of TableGen records
        error: `a.json` is JSON, but not a dump of TableGen records
        error: `a.json` is not ODS: none of its records is a `Dialect`
        error: `a.json` lists the record `Lost`, but does not define it
    "#]]
    .assert_eq(&errors.map(|error| error.lines().next().unwrap().to_owned() + "\n").concat());
    assert!(run(&Loader::new(), &["--load-dialect=missing.json"], "").contains("cannot read `missing.json`"));
    assert!(run(&kit::loader(), &["--describe-dialect=kid"], "").contains("did you mean `kit`?"));
}

#[test]
fn a_predicate_that_is_endless_or_huge_counts_as_unknown() {
    let mut records = Records::new("kit");
    let and = records.named("PredCombinerAnd", "PredCombinerKind", json!({}));
    let endless =
        records.named("Endless", "Pred", json!({ "kind": and, "children": [{ "def": "Endless" }] }));
    let leaf = records.add("Pred", json!({ "predExpr": "false" }));
    let huge =
        (0..35).fold(leaf, |half, _| records.add("Pred", json!({ "kind": and, "children": [half, half] })));
    let deep = records.add("Pred", json!({ "predExpr": "!".repeat(50_000) + "$_self" }));
    let [a, b, c] =
        [endless, huge, deep].map(|predicate| records.add("Type", json!({ "predicate": predicate })));
    records.op("OddOp", json!({ "results": dag(&[("a", &a), ("b", &b), ("c", &c)]) }));
    let loader = Loader::new().ods("odd.json", records.dump()).unwrap().clone();
    assert_eq!(run(&loader, &["--describe-dialect=kit"], "").matches("needs C++").count(), 3);
    assert!(!run(&loader, &[], r#"%0:3 = "kit.odd"() : () -> (i1, i1, i1)"#).contains("error"));
}

/// Puts a random other part of the dump in the place of a random part.
fn damage(dump: &mut Value, random: &mut fastrand::Rng) {
    fn pick<'v>(value: &'v mut Value, random: &mut fastrand::Rng, depth: usize) -> &'v mut Value {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len())).unwrap_or(0);
        if count == 0 || depth == 0 {
            return value;
        }
        let part = match value {
            Value::Array(items) => &mut items[random.usize(..count)],
            other => other.as_object_mut().unwrap().values_mut().nth(random.usize(..count)).unwrap(),
        };
        pick(part, random, depth - 1)
    }
    let depth = random.usize(2..6);
    let other = pick(dump, random, depth).clone();
    *pick(dump, random, depth) = other;
}

#[test]
fn a_damaged_dump_gives_a_dialect_or_an_error() {
    let (whole, mut loaded): (Value, _) = (serde_json::from_str(&kit::dump()).unwrap(), 0);
    for seed in 0..60 {
        let (mut dump, mut random, mut loader) =
            (whole.clone(), fastrand::Rng::with_seed(seed), Loader::new());
        (0..12).for_each(|_| damage(&mut dump, &mut random));
        if loader
            .ods("kit.json", dump.to_string())
            .is_ok_and(|it| it.load(&mut DialectRegistry::new()).is_ok())
        {
            assert!(!run(&loader, &["--canonicalize"], ods::SAMPLE).is_empty(), "seed {seed}");
            assert!(!run(&loader, &["--generate-dialect=kit"], "").is_empty(), "seed {seed}");
            loaded += 1;
        }
    }
    assert!(loaded > 20, "only {loaded} dumps load");
}
