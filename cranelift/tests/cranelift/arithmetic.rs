//! Each op at each width, compiled, against the interpreter.

use fastrand::Rng;
use unbraid_cranelift::Compiler;
use unbraid_interpret::Interpreter;
use unbraid_ir::{Attr, Context, Datum, Int, Type};

use crate::parse;

const INTEGERS: &[&str] = &["i1", "i7", "i8", "i24", "i32", "i48", "i64", "i80", "i128"];
const FLOATS: &[&str] = &["f16", "bf16", "f32", "f64"];

fn random(rng: &mut Rng, cx: &Context, ty: Type) -> Datum {
    if let Some(float) = ty.as_float(cx) {
        let special = [0.0, -0.0, 1.0, 0.5, 2.5, 65520.0, 6e-8, 3e-8, 1e-40, f64::INFINITY, f64::NAN];
        return match rng.u8(..3) {
            0 => Datum::Float(rng.u128(..) >> (128 - float.width())),
            1 => Datum::from_attr(cx, Attr::float(cx, ty, special[rng.usize(..special.len())])),
            _ => Datum::from_attr(cx, Attr::float(cx, ty, (rng.f64() - 0.5) * 2_f64.powi(rng.i32(-30..70)))),
        };
    }
    let width = ty.integer_width(cx).unwrap();
    let bits = match rng.u8(..4) {
        0 => rng.u128(..),
        1 => rng.u128(..=u128::from(width)),
        2 => (1_u128 << rng.u32(..width)).wrapping_sub(rng.u128(..2)),
        _ => !(rng.u128(..) >> rng.u32(..128)),
    };
    Int::from(bits).wrap_signed(width).into()
}

fn scalars(datum: &Datum) -> Vec<Datum> {
    if let Datum::Parts(parts) = datum {
        parts.iter().flat_map(scalars).collect()
    } else {
        vec![datum.clone()]
    }
}

/// Each case is an op, its properties, its operand types and its result type.
fn agree(cases: impl IntoIterator<Item = (String, String, Vec<&'static str>, String)>) {
    let cases: Vec<_> = cases.into_iter().collect();
    let function =
        |(number, (op, properties, inputs, output)): (usize, &(String, String, Vec<&str>, String))| {
            let names: Vec<_> = (0..inputs.len()).map(|index| format!("%x{index}")).collect();
            let parameters: Vec<_> =
                names.iter().zip(inputs).map(|(name, ty)| format!("{name}: {ty}")).collect();
            let (names, parameters, inputs) = (names.join(", "), parameters.join(", "), inputs.join(", "));
            format!(
                "llvm.func @f{number}({parameters}) -> {output} {{
               %r = \"llvm.{op}\"({names}) {properties} : ({inputs}) -> {output}
               llvm.return %r : {output}
             }}\n"
            )
        };
    let (mut ir, module) = parse(&cases.iter().enumerate().map(function).collect::<String>());
    let mut program = Compiler::new().compile(&mut ir, module).unwrap_or_else(|error| panic!("{error}"));
    let (mut interpreter, mut rng) = (Interpreter::new(&ir, module).unwrap(), Rng::with_seed(1));
    for (number, case) in cases.iter().enumerate() {
        let (name, mut compared) = (format!("f{number}"), 0);
        let [inputs, outputs] = program.signature(&name).unwrap();
        for _ in 0..60 {
            let arguments: Vec<Datum> = inputs.iter().map(|&ty| random(&mut rng, &ir, ty)).collect();
            let Ok(expected) = interpreter.call(&name, &arguments) else { continue };
            let actual = program.call(&name, &arguments).unwrap();
            for ((expected, actual), &ty) in scalars(&expected[0]).iter().zip(&actual).zip(&outputs) {
                let float = |it: &Datum| it.to_attr(&ir, ty).and_then(|it| it.as_f64(&ir));
                let floats = float(expected).zip(float(actual));
                // Which zero is the greater is left open for `maxnum` and `minnum`.
                let is_same = floats
                    .is_some_and(|(a, b)| a.is_nan() && b.is_nan() || case.0.ends_with("num") && a == b);
                compared += usize::from(*expected != Datum::Poison);
                assert!(
                    is_same || expected == actual || *expected == Datum::Poison,
                    "{case:?} of {arguments:?} is {expected:?}, not {actual:?}"
                );
            }
        }
        assert!(compared > 0, "{case:?} was never defined");
    }
}

fn each(
    ops: &'static str,
    properties: &str,
    types: &'static [&'static str],
    arity: usize,
    output: fn(&str) -> String,
) -> Vec<(String, String, Vec<&'static str>, String)> {
    let case =
        |op: &str, ty: &'static str| (op.to_owned(), properties.to_owned(), vec![ty; arity], output(ty));
    ops.split_whitespace().flat_map(|op| types.iter().map(move |ty| case(op, ty))).collect()
}

#[test]
fn integers() {
    let binary = "add sub mul udiv urem and or xor shl lshr ashr intr.smax intr.smin intr.umax intr.umin \
                  intr.sadd.sat intr.uadd.sat intr.ssub.sat intr.usub.sat";
    let checked = "intr.sadd.with.overflow intr.uadd.with.overflow intr.ssub.with.overflow intr.usub.with.overflow \
                   intr.smul.with.overflow intr.umul.with.overflow";
    agree(
        [
            each(binary, "", INTEGERS, 2, str::to_owned),
            each("sdiv srem", "", &INTEGERS[1..], 2, str::to_owned),
            each(checked, "", INTEGERS, 2, |ty| format!("!llvm.struct<({ty}, i1)>")),
            each("intr.scmp intr.ucmp", "", INTEGERS, 2, |_| "i2".into()),
            each("intr.fshl intr.fshr", "", INTEGERS, 3, str::to_owned),
            each("intr.ctpop intr.bitreverse", "", INTEGERS, 1, str::to_owned),
            each("intr.bswap", "", &["i16", "i48", "i80", "i128"], 1, str::to_owned),
            each("intr.ctlz intr.cttz", "<{is_zero_poison = false}>", INTEGERS, 1, str::to_owned),
            each("intr.abs", "<{is_int_min_poison = false}>", INTEGERS, 1, str::to_owned),
        ]
        .concat(),
    );
}

#[test]
fn floats() {
    let unary =
        "fneg intr.fabs intr.sqrt intr.ceil intr.floor intr.trunc intr.round intr.roundeven intr.rint";
    let binary = "fadd fsub fmul fdiv frem intr.copysign intr.maximum intr.minimum";
    agree([each(unary, "", FLOATS, 1, str::to_owned), each(binary, "", FLOATS, 2, str::to_owned)].concat());
}

#[test]
fn comparisons() {
    let with = |op, types, predicate| {
        each(op, &format!("<{{predicate = {predicate} : i64}}>"), types, 2, |_| "i1".into())
    };
    agree(
        (0..10)
            .flat_map(|it| with("icmp", INTEGERS, it))
            .chain((0..16).flat_map(|it| with("fcmp", FLOATS, it))),
    );
}

#[test]
fn casts() {
    let mut cases = Vec::new();
    let mut add = |ops: &str, from: &'static str, to: &str| {
        cases.extend(ops.split(' ').map(|op| (op.to_owned(), String::new(), vec![from], to.to_owned())));
    };
    for (index, narrow) in INTEGERS.iter().enumerate() {
        for wide in &INTEGERS[index + 1..] {
            add("sext zext", narrow, wide);
            add("trunc", wide, narrow);
        }
        for float in FLOATS {
            add("sitofp uitofp", narrow, float);
            add("fptosi fptoui", float, narrow);
        }
    }
    for (narrow, wide) in [("f16", "f32"), ("f16", "f64"), ("bf16", "f32"), ("bf16", "f64"), ("f32", "f64")] {
        add("fpext", narrow, wide);
        add("fptrunc", wide, narrow);
    }
    agree(cases);
}
