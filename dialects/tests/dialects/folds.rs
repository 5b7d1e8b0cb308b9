//! The arith folds, against the host's arithmetic and against MLIR.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use unbraid_ir::{Context, Ir, Op, Value, text};
use unbraid_patterns::{GreedyDriver, PatternSet};

/// Ops to fold, each in a function of its own that hands its results to an unknown op.
#[derive(Default)]
struct Cases {
    source: String,
    labels: Vec<String>,
}

impl Cases {
    /// Adds `op`, where `%0` and `%1` are `operands`: constants of type `ty`, or else the argument `x`.
    fn add(&mut self, op: &str, ty: &str, operands: &[&str], results: &[&str]) {
        let (mut body, mut op) = (String::new(), op.to_owned());
        for (index, &operand) in operands.iter().enumerate() {
            match operand {
                "x" => op = op.replace(&format!("%{index}"), "%x"),
                _ => write!(body, "%{index} = arith.constant {operand} : {ty}  ").unwrap(),
            }
        }
        let names = ["%r", "%s"][..results.len()].join(", ");
        let (number, types) = (self.labels.len(), results.join(", "));
        let sink = format!("\"t.sink\"({names}) : ({types}) -> ()");
        writeln!(
            self.source,
            "func.func @f{number}(%x: {ty}) {{ {body}{names} = arith.{op}  {sink}  return }}"
        )
        .unwrap();
        self.labels.push(format!("{op} of {operands:?}"));
    }

    fn folded(&self) -> Vec<String> {
        let (mut ir, module) = parse(&self.source);
        GreedyDriver::new(&PatternSet::canonicalization(&ir).freeze())
            .run(&mut ir, module)
            .into_result()
            .unwrap();
        outcomes(&ir, module)
    }
}

fn parse(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
    let module = *text::parse(&mut ir, "cases.mlir", source).unwrap();
    unbraid_ir::verify(&ir, module).unwrap();
    (ir, module)
}

/// For each case, what its results are: constants, `x`, or the name of an op.
fn outcomes(ir: &Ir, module: Op) -> Vec<String> {
    let describe = |value: Value| match (value.constant(ir), value.defining_op(ir)) {
        (Some(constant), _) => constant.display(ir).to_string(),
        (None, op) => op.map_or("x", |op| op.name(ir).as_str(ir)).to_owned(),
    };
    let sinks = module.walk(ir).filter(|op| !op.name(ir).is_known());
    sinks.map(|sink| sink.operands(ir).map(describe).collect::<Vec<_>>().join(", ")).collect()
}

type Reference = fn(i8, i8) -> Option<i8>;

fn unsigned(a: i8, b: i8, compute: fn(u8, u8) -> Option<u8>) -> Option<i8> {
    compute(a.cast_unsigned(), b.cast_unsigned()).map(u8::cast_signed)
}

fn rounded(a: i8, b: i8, round: fn(f64) -> f64) -> Option<i8> {
    a.checked_div(b).map(|_| round(f64::from(a) / f64::from(b)) as i8)
}

const INTEGER_OPS: [(&str, Reference); 20] = [
    ("addi", |a, b| Some(a.wrapping_add(b))),
    ("subi", |a, b| Some(a.wrapping_sub(b))),
    ("muli", |a, b| Some(a.wrapping_mul(b))),
    ("andi", |a, b| Some(a & b)),
    ("ori", |a, b| Some(a | b)),
    ("xori", |a, b| Some(a ^ b)),
    ("maxsi", |a, b| Some(a.max(b))),
    ("minsi", |a, b| Some(a.min(b))),
    ("maxui", |a, b| unsigned(a, b, |a, b| Some(a.max(b)))),
    ("minui", |a, b| unsigned(a, b, |a, b| Some(a.min(b)))),
    ("divsi", i8::checked_div),
    ("divui", |a, b| unsigned(a, b, u8::checked_div)),
    ("ceildivsi", |a, b| rounded(a, b, f64::ceil)),
    ("floordivsi", |a, b| rounded(a, b, f64::floor)),
    ("ceildivui", |a, b| unsigned(a, b, |a, b| (b != 0).then(|| a.div_ceil(b)))),
    ("remsi", |a, b| (b != 0).then(|| a.wrapping_rem(b))),
    ("remui", |a, b| unsigned(a, b, u8::checked_rem)),
    ("shli", |a, b| a.checked_shl(b.cast_unsigned().into())),
    ("shrsi", |a, b| a.checked_shr(b.cast_unsigned().into())),
    ("shrui", |a, b| unsigned(a, b, |a, b| a.checked_shr(b.into()))),
];

fn pairs<T: Copy>(values: &[T]) -> impl Iterator<Item = (T, T)> {
    values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)))
}

#[test]
fn integers_fold_as_the_host_computes_and_undefined_results_stay() {
    let (mut cases, mut expected) = (Cases::default(), Vec::new());
    for (name, reference) in INTEGER_OPS {
        for (a, b) in pairs(&[-128, -127, -7, -1, 0, 1, 2, 7, 8, 127]) {
            cases.add(&format!("{name} %0, %1 : i8"), "i8", &[&a.to_string(), &b.to_string()], &["i8"]);
            expected.push(reference(a, b).map_or(format!("arith.{name}"), |value| format!("{value} : i8")));
        }
    }
    for ((label, found), expected) in cases.labels.iter().zip(cases.folded()).zip(expected) {
        assert_eq!(found, expected, "{label}");
    }
}

#[test]
fn floats_fold_as_the_host_computes() {
    type Reference = fn(f32, f32) -> f32;
    let ops: [(&str, Reference); 5] = [
        ("addf", |a, b| a + b),
        ("subf", |a, b| a - b),
        ("mulf", |a, b| a * b),
        ("divf", |a, b| a / b),
        ("remf", |a, b| a % b),
    ];
    let values = [0.0, -0.0, 1.0, -3.0, 0.1, 1e-45, f32::MAX, f32::INFINITY];
    let (mut cases, mut expected, cx) = (Cases::default(), Vec::new(), Context::new());
    for (name, reference) in ops {
        for (a, b) in pairs(&values).filter(|&(a, b)| !reference(a, b).is_nan()) {
            let [lhs, rhs] = [a, b].map(|value| format!("{:#010X}", value.to_bits()));
            cases.add(&format!("{name} %0, %1 : f32"), "f32", &[&lhs, &rhs], &["f32"]);
            let result = unbraid_ir::Attr::float(&cx, unbraid_ir::Type::F32, reference(a, b).into());
            expected.push(result.display(&cx).to_string());
        }
    }
    for ((label, found), expected) in cases.labels.iter().zip(cases.folded()).zip(expected) {
        assert_eq!(found, expected, "{label}");
    }
}

const WIDTHS: [u32; 8] = [1, 2, 8, 16, 32, 64, 65, 128];

/// Each format with the bits of its exponent and its fraction.
const FORMATS: [(&str, u32, u32); 4] = [("f16", 5, 10), ("bf16", 8, 7), ("f32", 8, 23), ("f64", 11, 52)];

fn integer_edges(width: u32) -> Vec<String> {
    let (ones, top) = (u128::MAX >> (128 - width), 1 << (width - 1));
    let mut edges =
        [0, 1, 3, ones, ones - 1, top, top - 1, top + 1, u128::from(width), u128::from(width - 1)]
            .map(|value| value & ones)
            .to_vec();
    edges.sort_unstable();
    edges.dedup();
    edges.iter().map(u128::to_string).chain(["x".into()]).collect()
}

/// Zero, the least, one, a third, 300, the greatest, infinity and NaN, with both signs.
fn float_edges(exponent: u32, fraction: u32) -> Vec<String> {
    let (infinity, one) =
        (((1_u64 << exponent) - 1) << fraction, ((1_u64 << (exponent - 1)) - 1) << fraction);
    let third = one - (2 << fraction) + (1 << fraction) / 3;
    let large = one + (8 << fraction) + (11 << (fraction - 6));
    let magnitudes = [0, 1, one, third, large, infinity - 1, infinity, infinity | 1 << (fraction - 1)];
    let signed = magnitudes.into_iter().flat_map(|bits| [bits, bits | 1 << (exponent + fraction)]);
    signed.map(|bits| format!("{bits:#X}")).chain(["x".into()]).collect()
}

fn add_all(cases: &mut Cases, op: &str, ty: &str, edges: &[String], results: &[&str]) {
    let edges: Vec<&str> = edges.iter().map(String::as_str).collect();
    if op.contains("%1") {
        pairs(&edges).for_each(|(a, b)| cases.add(op, ty, &[a, b], results));
    } else {
        edges.iter().for_each(|&a| cases.add(op, ty, &[a], results));
    }
}

fn integer_cases(cases: &mut Cases, width: u32) {
    let (ty, edges) = (&*format!("i{width}"), integer_edges(width));
    let mut add = |op: String, results: &[&str]| add_all(cases, &op, ty, &edges, results);
    INTEGER_OPS.iter().for_each(|(name, _)| add(format!("{name} %0, %1 : {ty}"), &[ty]));
    for predicate in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
        add(format!("cmpi {predicate}, %0, %1 : {ty}"), &["i1"]);
    }
    add(format!("addui_extended %0, %1 : {ty}, i1"), &[ty, "i1"]);
    add(format!("mulsi_extended %0, %1 : {ty}"), &[ty, ty]);
    add(format!("mului_extended %0, %1 : {ty}"), &[ty, ty]);
    let mut cast = |name: &str, to: &str| add(format!("{name} %0 : {ty} to {to}"), &[to]);
    for other in WIDTHS.into_iter().filter(|&other| other != width) {
        let names: &[&str] = if other < width { &["trunci"] } else { &["extsi", "extui"] };
        names.iter().for_each(|name| cast(name, &format!("i{other}")));
    }
    ["index_cast", "index_castui"].iter().for_each(|name| cast(name, "index"));
    for (float, exponent, fraction) in FORMATS {
        let same_width = (1 + exponent + fraction == width).then_some("bitcast");
        ["sitofp", "uitofp"].into_iter().chain(same_width).for_each(|name| cast(name, float));
    }
}

fn float_cases(cases: &mut Cases, (ty, exponent, fraction): (&str, u32, u32)) {
    let (edges, width) = (float_edges(exponent, fraction), 1 + exponent + fraction);
    let mut add = |op: String, result: &str| add_all(cases, &op, ty, &edges, &[result]);
    for name in ["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"] {
        add(format!("{name} %0, %1 : {ty}"), ty);
    }
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ') {
        add(format!("cmpf {predicate}, %0, %1 : {ty}"), "i1");
    }
    add(format!("negf %0 : {ty}"), ty);
    let mut cast = |name: &str, to: &str| add(format!("{name} %0 : {ty} to {to}"), to);
    cast("bitcast", &format!("i{width}"));
    for to in WIDTHS {
        ["fptosi", "fptoui"].iter().for_each(|name| cast(name, &format!("i{to}")));
    }
    for (to, other) in FORMATS.map(|(to, exponent, fraction)| (to, 1 + exponent + fraction)) {
        if other != width {
            cast(if other < width { "truncf" } else { "extf" }, to);
        }
    }
}

fn mlir_opt(source: &str) -> String {
    let flags = ["--canonicalize", "--allow-unregistered-dialect", "--mlir-print-op-generic"];
    let mut child =
        Command::new("mlir-opt-22").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs MLIR 22"]
fn every_fold_agrees_with_mlir_on_edge_values() {
    let mut cases = Cases::default();
    WIDTHS.into_iter().for_each(|width| integer_cases(&mut cases, width));
    FORMATS.into_iter().for_each(|format| float_cases(&mut cases, format));
    let (ir, module) = parse(&mlir_opt(&cases.source));
    let (ours, theirs) = (cases.folded(), outcomes(&ir, module));
    assert_eq!((ours.len(), theirs.len()), (cases.labels.len(), cases.labels.len()));
    for ((label, ours), theirs) in cases.labels.iter().zip(ours).zip(theirs) {
        // MLIR gives up on the least integer here. The test against the host covers those.
        let gave_up = theirs == "arith.ceildivsi" && !label.contains("%x");
        assert!(ours == theirs || gave_up, "{label}: {ours}, but MLIR has {theirs}");
    }
}
