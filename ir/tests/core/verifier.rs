//! The rules that hold for every dialect.

use unbraid_ir::*;

use crate::support::*;

#[track_caller]
fn check(text: &str, expected: &str) {
    let (ir, module) = parse(text);
    assert_eq!(verify(&ir, module).err().as_ref().map_or("", Diagnostic::message), expected);
}

fn cfg(blocks: &str) -> String {
    format!(r#""t.cfg"() ({{ {blocks} }}) : () -> ()"#)
}

const DEFINE: &str = r#"%v = "t.def"() : () -> i32"#;
const USE: &str = r#""t.use"(%v) : (i32) -> ()"#;
const NOT_DOMINATED: &str = "'t.use' op operand #0 does not dominate this use";

#[test]
fn order_matters_only_in_reachable_control_flow() {
    check(&format!("{USE} {DEFINE}"), "");
    check(&cfg(&format!("{USE} {DEFINE} ^other: \"t.end\"() : () -> ()")), NOT_DOMINATED);
    check(&cfg(&format!("\"t.end\"() : () -> () ^dead: {USE} {DEFINE}")), "");
}

#[test]
fn a_definition_on_one_path_does_not_dominate_the_join() {
    let side = format!(r#"^side: {DEFINE} "t.br"()[^join] : () -> () ^join: {USE}"#);
    check(&cfg(&format!(r#""t.br"()[^side] : () -> () {side}"#)), "");
    check(&cfg(&format!(r#""t.br"()[^side, ^join] : () -> () {side}"#)), NOT_DOMINATED);
}

#[test]
fn an_isolated_op_sees_nothing_outside() {
    let (mut ir, module) = parse(&format!(r#"{DEFINE} module {{ "t.use"() : () -> () }}"#));
    ir.set_operands(find(&ir, module, "t.use"), &[find(&ir, module, "t.def").result(&ir)]);
    let fault = verify(&ir, module).unwrap_err();
    assert_eq!(fault.message(), "'t.use' op operand #0 is defined outside an op that is isolated from above");
}

#[test]
fn a_detached_value_is_no_operand() {
    let (mut ir, module) = parse(&format!("{DEFINE} {USE}"));
    ir.set_results(find(&ir, module, "t.def"), &[]);
    assert_eq!(
        verify(&ir, module).unwrap_err().message(),
        "'t.use' op operand #0 is not defined in any region"
    );
}

#[test]
fn blocks_end_with_their_branch() {
    let end = r#"^next: "t.end"() : () -> ()"#;
    check(
        &cfg(&format!(r#""t.br"()[^next] : () -> () {DEFINE} {end}"#)),
        "'t.br' op must be the last op of its block",
    );
    check(&cfg(&format!("module {{}} {end}")), "'builtin.module' op ends its block, but is not a terminator");
    check(
        &cfg(&format!("^empty: {end}")),
        "'t.cfg' op has an empty block, which needs at least a terminator",
    );
    check(
        &cfg(r#"^top: "t.br"()[^top] : () -> ()"#),
        "'t.br' op successor #0 is an entry block, which cannot be branched to",
    );
}

#[test]
fn symbols_are_unique() {
    check("module @a {} module @a {}", r#"'builtin.module' op redefines the symbol "a""#);
}

#[test]
fn an_op_matches_its_declaration() {
    check(r#""builtin.module"() : () -> ()  module {}"#, "'builtin.module' op expects 1 region, but has 0");
}
