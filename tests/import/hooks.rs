//! Rust in place of C++.

use unbraid::ir::{Folded, Traits};
use unbraid::prelude::*;

use crate::{kit, refuses, round_trips, run};

#[test]
fn syntax_can_be_supplied_by_name() {
    let mut loader = kit::loader();
    loader.syntax("kit.func", |parser| parser.function(), |printer, op| printer.function(op));
    loader.result_types("kit.guess", |cx, operands, _| Ok(vec![Type::complex(cx, operands[0])]));
    loader.directive(
        "TypeFirst",
        |parser, arguments| {
            arguments[1].types.push(parser.ty()?);
            parser.operand().map(|operand| arguments[0].operands.push(operand))
        },
        |printer, _, arguments| {
            printer.ty(arguments[1].types[0]);
            printer.write(" ");
            printer.value(arguments[0].operands[0]);
        },
    );
    loader.parameter_syntax(
        "!kit.secret",
        |parser, parameters| {
            parser.expect("<")?;
            parameters[0] = Some(parser.attribute_of_type(Type::I32)?);
            ["?", ">"].into_iter().try_for_each(|token| parser.expect(token))
        },
        |printer, parameters| {
            let key = parameters[0].and_then(|key| key.as_i64(printer.context()));
            write!(printer, "<{}?>", key.unwrap());
        },
    );
    round_trips(
        &loader,
        "
kit.func @f(%arg0: f32, %arg1: !kit.secret<7?>) -> complex<f32> {
  %0 = kit.guess %arg0 : f32
  kit.show complex<f32> %0
  kit.return %0 : complex<f32>
}",
    );
    refuses(&loader, &[(r#""test.t"() : () -> !kit.secret<7>"#, "expected `?`")]);
}

#[test]
fn meaning_can_be_supplied_by_name() {
    let mut loader = kit::loader();
    loader.verifier("kit.add", |ir, op| {
        if op.result(ir).ty(ir) == Type::I1 { Err("cannot carry".into()) } else { Ok(()) }
    });
    loader.parameter_verifier("!kit.buffer", |_, _| Err("is forbidden".into()));
    loader
        .fold("kit.add", |ir, op| Some(Folded::Value(op.operand(ir, 0))))
        .traits("kit.gather", Traits::PURE);
    let input = "func.func @f(%a: i8) -> i8 { %0:2 = kit.gather[:] %1 = kit.add %a, %a : i8 return %1 : i8 }";
    assert_eq!(
        run(&loader, &["--canonicalize"], input),
        "func.func @f(%arg0: i8) -> i8 {\n  return %arg0 : i8\n}\n"
    );
    refuses(
        &loader,
        &[
            ("%0 = arith.constant true %1 = kit.add %0, %0 : i1", "'kit.add' op cannot carry"),
            (r#""test.t"() : () -> !kit.buffer<size = 1>"#, "is forbidden"),
        ],
    );
    assert!(run(&loader, &["--describe-dialect=kit"], "").contains("kit.add\nkit."));
}

#[test]
fn a_hook_for_a_misspelled_op_is_an_error() {
    let error = kit::loader().traits("kit.ad", Traits::PURE).load(&mut DialectRegistry::new()).unwrap_err();
    assert_eq!(error.message(), "a hook is for `kit.ad`, which is not defined; did you mean `kit.add`?");
}

#[test]
fn an_interface_can_be_supplied_by_name() {
    struct Cost(u32);
    let mut registry = DialectRegistry::new();
    kit::loader().interface("kit.add", Cost(3)).load(&mut registry).unwrap();
    let (add, cx) = (registry.op("kit.add").unwrap(), Context::with_registry(registry));
    assert_eq!(add.interface::<Cost>(&cx).map(|cost| cost.0), Some(3));
}
