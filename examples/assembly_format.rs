//! Assembly formats whose types are inferred, in either direction.
//!
//! An op parses without its context: `%ptr` below is used before it is defined, so the parser cannot look
//! its type up. Each format writes one type, and a rule gives the other.

use unbraid::ir::{text, verify};
use unbraid::prelude::*;

mod gom {
    unbraid::dialect! {
        dialect gom;

        /// A pointer, as in `!gom.ptr<f32>`.
        type Ptr { pointee: Type } = "`<` $pointee `>`";

        /// `%1 = gom.load %0 : f32`. The operand's type follows from the result's.
        #[reads]
        op Load(ptr: Ptr) -> (result: Any) {
            infer type(ptr) = |cx, result| Ptr::new(cx, result);
            format "$ptr attr-dict `:` type($result)";
        }

        /// `%1 = gom.deref %0 : !gom.ptr<f32>`. The result's type follows from the operand's.
        #[reads]
        op Deref(ptr: Ptr) -> (result: Any) {
            infer type(result) = |cx, ptr| ptr.pointee(cx);
            format "$ptr attr-dict `:` type($ptr)";
        }

        /// `%0 = gom.alloca : !gom.ptr<f32>`.
        #[allocates]
        op Alloca() -> (ptr: Ptr) {
            format "attr-dict `:` type($ptr)";
        }
    }
}

/// The body of a module is a graph, where a use may come before its definition.
const INPUT: &str = "
%a = gom.load %ptr : f32
%b = gom.deref %ptr : !gom.ptr<f32>
%ptr = gom.alloca : !gom.ptr<f32>
";

fn run() -> Result<String> {
    let mut registry = DialectRegistry::new();
    registry.add::<gom::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));

    let module = text::parse(&mut ir, "input.mlir", INPUT)?;
    verify(&ir, module)?;
    let (custom, generic) = (module.display(&ir).to_string(), module.display(&ir).generic(true).to_string());

    // The inferred type of a use is checked against the definition, wherever that is.
    let mistake = match text::parse(&mut ir, "mistake.mlir", &INPUT.replace(": f32", ": i64")) {
        Ok(_) => return Err("a load of the wrong type was accepted".into()),
        Err(mistake) => mistake,
    };
    Ok(format!("{custom}\n{generic}\n{mistake}\n"))
}

fn main() -> Result {
    run().map(|output| print!("{output}"))
}

#[test]
fn prints_the_inferred_types() {
    expect_test::expect![[r#"
        module {
          %0 = gom.load %2 : f32
          %1 = gom.deref %2 : !gom.ptr<f32>
          %2 = gom.alloca : !gom.ptr<f32>
        }

        "builtin.module"() ({
          %0 = "gom.load"(%2) : (!gom.ptr<f32>) -> f32
          %1 = "gom.deref"(%2) : (!gom.ptr<f32>) -> f32
          %2 = "gom.alloca"() : () -> !gom.ptr<f32>
        }) : () -> ()

        mistake.mlir:3:16: error: `%ptr` is used as `!gom.ptr<f32>`, but its type is `!gom.ptr<i64>`
        %b = gom.deref %ptr : !gom.ptr<f32>
                       ^
        mistake.mlir:2:15: note: it gets that type here
        %a = gom.load %ptr : i64
                      ^
    "#]]
    .assert_eq(&run().unwrap());
}
