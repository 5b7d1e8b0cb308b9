//! Reads a text and writes it back.

use expect_test::Expect;
use unbraid_ir::builtin::Module;
use unbraid_ir::{Context, DialectRegistry, Ir, Result, text};

use crate::custom_syntax::toy;

pub(crate) fn new_ir() -> Ir {
    let mut registry = DialectRegistry::new();
    registry.add::<toy::Dialect>();
    Ir::new(&Context::with_registry(registry))
}

pub(crate) fn read(input: &str) -> (Ir, Module) {
    let mut ir = new_ir();
    let module = text::parse(&mut ir, "in.mlir", input).unwrap();
    (ir, module)
}

pub(crate) fn reprint(input: &str) -> Result<String> {
    let mut ir = new_ir();
    Ok(text::parse(&mut ir, "in.mlir", input)?.display(&ir).to_string())
}

/// Checks what `input` is written as, and that writing has nothing more to change.
pub(crate) fn check(input: &str, expected: Expect) {
    let output = reprint(input).unwrap();
    expected.assert_eq(&output);
    assert_eq!(reprint(&output).unwrap(), output);
}

/// `line:column: message` of the error for `input`.
pub(crate) fn refusal(input: &str) -> String {
    let error = reprint(input).expect_err(input);
    let position = error.position().expect("every error has a position");
    format!("{}:{}: {}", position.line, position.column, error.message())
}

/// An op that holds `attribute`.
pub(crate) fn holding(attribute: &str) -> String {
    format!("\"a.b\"() {{a = {attribute}}} : () -> ()\n")
}
