//! Hooks for custom syntax, suggested names, and what is done with the ops of a dialect in generic form.

use expect_test::expect;

use crate::support::{check, read, refusal};

pub(crate) mod toy {
    use unbraid_ir::text::{OpParser, OpPrinter, RegionStyle};
    use unbraid_ir::{Ir, Result, TypedOp, dialect};

    dialect! {
        dialect toy;

        type List { items: [Type] } = "`<` $items `>`";

        op Named(#[attr] names: [Attr], #[attr(default = 1)] level: u32) -> (results: [Any]) {
            format "$names attr-dict `:` type($results)";
            result_name = suggest;
        }

        #[open]
        op Scope(#[region] body: Region) {
            parse = parse_scope;
            print = print_scope;
            default_dialect = "toy";
        }

        #[terminator]
        op End(values: [Any]) {
            format "($values^ `:` type($values))? attr-dict";
        }

        op Plain();
    }

    fn suggest(ir: &Ir, op: Named, index: usize, name: &mut String) {
        name.push_str(op.names(ir).get(index).and_then(|name| name.as_str(ir)).unwrap_or_default());
    }

    fn parse_scope(p: &mut OpParser<'_, '_>) -> Result {
        let mut arguments = Vec::new();
        p.delimited("(", ")", |p| p.argument().map(|argument| arguments.push(argument)))?;
        let body = p.region(&arguments)?;
        p.ensure_terminator(body, End::op_name());
        p.add_region(body);
        p.attr_dict_with_keyword()
    }

    fn print_scope(p: &mut OpPrinter<'_, '_>, op: Scope) {
        let (ir, body) = (p.ir(), op.body(p.ir()));
        let entry = body.entry(ir).unwrap();
        p.write("(");
        p.comma_separated(entry.arguments(ir), |p, argument| p.argument(argument, None));
        p.write(") ");
        let implicit = entry.last_op(ir).is_some_and(|last| last.operand_count(ir) == 0);
        p.region(body, RegionStyle::FULL.entry_arguments(false).terminator(!implicit));
        p.attr_dict_with_keyword(op, &[]);
    }
}

#[test]
fn suggested_names_are_made_legal_and_unique() {
    check(
        r#"
        %0 = toy.named ["x"] : i1
        %1:4 = toy.named ["", "", "x", ""] : i1, i1, i1, i1
        %2:3 = toy.named ["7 up!", "arg0", "x_0"] : i1, i1, i1
        toy.scope(%a: i1) {
          %3 = named ["x"] : i1
          %4 = named ["y"] : i1
          end %1#1, %1#3, %a : i1, i1, i1
        }
        toy.scope() { %4 = named ["y"] : i1 } attributes {a.b}"#,
        expect![[r#"
            module {
              %x = toy.named ["x"] : i1
              %0:2, %x_0:2 = toy.named ["", "", "x", ""] : i1, i1, i1, i1
              %_7_up21, %arg0_1, %x_0_2 = toy.named ["7 up!", "arg0", "x_0"] : i1, i1, i1
              toy.scope(%arg0: i1) {
                %x_3 = named ["x"] : i1
                %y = named ["y"] : i1
                end %0#1, %x_0#1, %arg0 : i1, i1, i1
              }
              toy.scope() {
                %y = named ["y"] : i1
              } attributes {a.b}
            }
        "#]],
    );
}

#[test]
fn declared_attributes_move_to_their_slots_and_defaults_are_not_stored() {
    let (ir, module) = read(
        r#"%0 = "toy.named"() {names = [], level = 1 : i32, other} : () -> i1
           %1 = toy.named [] {level = 2 : i32} : i1"#,
    );
    let first = module.body(&ir).first_op(&ir).unwrap();
    assert_eq!(first.property(&ir, "level"), None);
    expect![[r#"
        module {
          %0 = toy.named [] {other} : i1
          %1 = toy.named [] {level = 2 : i32} : i1
        }
        "builtin.module"() ({
          %0 = "toy.named"() <{level = 1 : i32, names = []}> {other} : () -> i1
          %1 = "toy.named"() <{level = 2 : i32, names = []}> : () -> i1
        }) : () -> ()
    "#]]
    .assert_eq(&format!("{}{}", module.display(&ir), module.display(&ir).generic(true)));
}

#[test]
fn an_op_is_written_generically_if_its_hook_cannot_say_all() {
    check(
        r#""toy.scope"() <{extra}> ({ toy.end }) : () -> ()
           "toy.plain"() <{ignored}> : () -> ()"#,
        expect![[r#"
            module {
              "toy.scope"() <{extra}> ({
                toy.end
              }) : () -> ()
              "toy.plain"() : () -> ()
            }
        "#]],
    );
}

#[test]
fn ir_that_does_not_verify_never_reaches_a_hook() {
    check(
        r#""toy.scope"() : () -> ()"#,
        expect![[r#"
        "builtin.module"() ({
          "toy.scope"() : () -> ()
        }) : () -> ()
    "#]],
    );
}

#[test]
fn the_results_of_the_next_op_are_no_operands() {
    let (ir, module) = read("toy.end\n%a, %b:2 = toy.named [] : i1, i1, i1\ntoy.end\n%a : i1");
    assert!(module.body(&ir).ops(&ir).map(|op| op.operand_count(&ir)).eq([0, 0, 1]));
}

#[test]
fn unknown_names_get_advice() {
    let inputs = [
        "toy.scop() {}\n",
        "\"toy.nmaed\"() : () -> ()",
        "toy.scope() { edn }",
        "end\n",
        "%0 = hw.constant 1 : i8",
        "toy.plain\n",
        "\"toy.named\"() <{levle = 1}> : () -> ()",
        "toy.named [] {names = [1]} : i1",
        "!t = !toy.lsit<>",
    ];
    expect![[r#"
        1:1: the dialect `toy` has no op `toy.scop`; did you mean `toy.scope`?
        1:1: the dialect `toy` has no op `toy.nmaed`; did you mean `toy.named`?
        1:15: unknown op `edn`; did you mean `end`? If not, it needs the generic form: print the file with `mlir-opt --mlir-print-op-generic`, or load its dialect with `--load-dialect`
        1:1: unknown op `end`; did you mean `toy.end`? If not, it needs the generic form: print the file with `mlir-opt --mlir-print-op-generic`, or load its dialect with `--load-dialect`
        1:6: unknown op `hw.constant`, which can be read only in generic form; print the file with `mlir-opt --mlir-print-op-generic`, or load its dialect with `--load-dialect`
        1:1: `toy.plain` can be read only in generic form; print the file with `mlir-opt --mlir-print-op-generic`
        1:16: `toy.named` has no property `levle`; did you mean `level`?
        1:11: 'toy.named' op has two values for `names`
        1:6: the dialect `toy` has no type `lsit`; did you mean `list`?"#]].assert_eq(&inputs.map(refusal).join("\n"));
}
