//! A dialect may use any name, also those of Rust's prelude and of the macro's own variables.

renamed::dialect! {
    #[open]
    dialect shadow { register = |registry| _ = registry.add::<crate::demo::Dialect>(); }

    type Option { inner: Type };
    type Result { cx: Type, parser: Option<u32> };
    type Vector { length: u32 };
    attr String { value: str };

    op Some(ir: Any) -> (op: Option) {
        infer type(op) = |cx, ir| Option::new(cx, ir);
        format "$ir attr-dict `:` type($ir)";
    }
    op None() -> (r#type: Option) { format "attr-dict `:` type($type)"; }
    op Ok(builder: Vector, cx: [Any], name: Option<Any>, #[attr] properties: Option<String>);
    op Vec(#[attr] value: u32, source: [[Any]], editor: Any);
}

#[test]
fn declared_names_hide_nothing_that_the_macro_needs() {
    crate::check_round_trip("%0 = shadow.some %arg0 : i32\n%1 = shadow.none : !shadow.option<i32>");
}

#[test]
fn a_declared_type_takes_the_place_of_a_shipped_constraint() {
    crate::check_errors(
        r#"%0 = "test.v"() : () -> vector<2xi32> "shadow.ok"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (vector<2xi32>) -> ()"#,
        expect_test::expect![[r#"
            39: 'shadow.ok' op operand `builder` must be a `!shadow.vector`, but is `vector<2xi32>`
        "#]],
    );
}

#[test]
fn only_an_open_dialect_lets_undeclared_ops_through() {
    crate::check_round_trip(r#"%0 = "shadow.other"() : () -> !shadow.unheard<of>"#);
    assert!(crate::reprint(r#""demo.other"() : () -> ()"#, false).is_err());
}
