//! Loading a large dump, and the ops of a loaded dialect beside the same ops compiled.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../workloads/records.rs"]
mod records;

use std::fmt::Write;

use criterion::{BatchSize, Criterion, Throughput};
use serde_json::json;
use unbraid::import::Loader;
use unbraid::ir::builtin::Module;
use unbraid::prelude::*;

use self::records::{Records, dag};
use crate::{OPS, measure, parse};

mod calc {
    unbraid::dialect! {
        dialect calc;

        #[pure]
        op Seed(#[attr] value: i32) -> (result: I32) { format "$value attr-dict"; }

        #[pure]
        op Add(lhs: SignlessInteger, rhs: SignlessInteger) -> (result: SignlessInteger) {
            same type(lhs, rhs, result);
            format "$lhs `,` $rhs attr-dict `:` type($result)";
        }
    }
}

/// The dialect `calc`, and `more` further ops that each have constraints of their own.
fn dump(more: usize) -> String {
    let mut records = Records::new("calc");
    let i32 = records.integer(32);
    let value = records.attribute("IntegerAttr", json!({ "valueType": i32 }));
    let (traits, results) = (records.traits("Pure"), dag(&[("result", &i32)]));
    let arguments = dag(&[("value", &value)]);
    records.op("SeedOp", json!({ "arguments": arguments, "results": results, "traits": traits, "assemblyFormat": "$value attr-dict" }));
    for class in ["AddOp".to_owned()].into_iter().chain((0..more).map(|number| format!("Add{number}Op"))) {
        let [lhs, rhs, result] =
            [(); 3].map(|()| records.ty("a signless integer", "$_self.isSignlessInteger()"));
        let fields = json!({
            "arguments": dag(&[("lhs", &lhs), ("rhs", &rhs)]),
            "results": dag(&[("result", &result)]),
            "traits": records.traits("Pure SameOperandsAndResultType"),
            "assemblyFormat": "$lhs `,` $rhs attr-dict `:` type($result)",
            "description": "It adds two integers. ".repeat(50),
        });
        records.op(&class, fields);
    }
    records.dump()
}

fn load(dump: String) -> DialectRegistry {
    let mut registry = DialectRegistry::new();
    Loader::new()
        .ods("calc.json", dump)
        .and_then(|loader| loader.load(&mut registry))
        .expect("the dump loads");
    registry
}

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let (large, mut round) = (dump(OPS / 60), 0);
    let mut group = criterion.benchmark_group("loading");
    group.sample_size(10).throughput(Throughput::Bytes(large.len() as u64)).bench_function("dump", |b| {
        // A dump that was loaded before would be found and not read.
        let unseen = || {
            round += 1;
            large.clone() + &" ".repeat(round)
        };
        b.iter_batched(unseen, load, BatchSize::PerIteration);
    });
    group.finish();

    let mut text = "%0 = calc.seed 0\n".to_owned();
    for at in 1..OPS {
        _ = match at % 4 {
            0 => writeln!(text, "%{at} = calc.seed {at}"),
            _ => writeln!(text, "%{at} = calc.add %{}, %{} : i32", at - 1, at.saturating_sub(3)),
        };
    }
    let mut compiled = DialectRegistry::new();
    compiled.add::<calc::Dialect>();
    for (how, registry) in [("compiled", compiled), ("loaded", load(dump(0)))] {
        let context = || Context::with_registry(registry.clone());
        let (empty, input) = (|| parse(&context(), ""), || parse(&context(), &text));
        let print = |ir: &mut Ir, module: Module| module.display(ir).assume_verified(true).to_string();
        let verify = |ir: &mut Ir, module: Module| unbraid::ir::verify(ir, module).expect("it is valid");
        measure(criterion, ("loading", &format!("parse {how}")), OPS, empty, |ir, _| parse(ir, &text));
        measure(criterion, ("loading", &format!("print {how}")), OPS, input, print);
        measure(criterion, ("loading", &format!("verify {how}")), OPS, input, verify);
    }
}
