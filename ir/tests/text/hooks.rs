//! Names of block arguments, aliases, recursive types, tables of ops, and dialects that share a name.

use expect_test::expect;
use unbraid_ir::{Context, DialectRegistry, Ir, Result, text, verify};

mod hw {
    use unbraid_ir::text::{OpParser, OpPrinter, RegionStyle, Signature};
    use unbraid_ir::{Arity, Attr, OpDefinition, OpTable, Result, Type, dialect};

    dialect! {
        #[replaceable]
        dialect hw { tables = &[&GATES]; }

        attr Clock { name: str } { alias = |cx, clock, name| name.push_str(clock.name(cx).trim()); }

        #[recursive]
        type Node { name: str, next: Option<[Type]> } = "`<` $name (`,` `[` $next^ `]`)? `>`";

        #[isolated] #[graph_regions] #[no_terminator]
        op Module(#[attr] ports: [Attr], #[region] body: Region) {
            parse = parse_module;
            print = print_module;
            argument_name = |ir, op, argument, name| {
                let index = op.body(ir).entry(ir).and_then(|entry| entry.arguments(ir).position(|a| a == argument));
                name.extend(index.and_then(|index| op.ports(ir)[index].as_str(ir)));
            };
        }

        #[template]
        op Gate(inputs: [I1]) -> (output: I1) { format "$inputs attr-dict"; }
    }

    static GATES: OpTable = OpTable::new::<Dialect>(|| {
        let wires = OpDefinition::new("hw.wires").operand("a", Arity::Variadic).operand("b", Arity::Optional);
        vec![OpDefinition::like::<Gate>("hw.and").attribute::<u32>("delay", false), wires]
    });

    fn parse_module(p: &mut OpParser<'_, '_>) -> Result {
        let (cx, signature) = (p.context(), p.signature(false)?);
        let names = signature.arguments.iter().map(|argument| p.name_of(argument.name));
        let ports: Vec<_> = names.map(|name| Attr::string(cx, name.trim_matches(char::is_numeric))).collect();
        p.set_attribute("ports", Attr::array(cx, &ports));
        let body = p.region(&signature.arguments)?;
        p.add_region(body);
        Ok(())
    }

    fn print_module(p: &mut OpPrinter<'_, '_>, op: Module) {
        let body = op.body(p.ir());
        p.signature(&Signature::new(&[] as &[Type], &[]), Some(body));
        p.write(" ");
        p.region(body, RegionStyle::FULL.entry_arguments(false));
    }
}

mod other {
    unbraid_ir::dialect! {
        dialect hw;
        op Pin { format "attr-dict"; }
    }
}

fn reprint(
    register: impl FnOnce(&mut DialectRegistry) -> &mut DialectRegistry,
    input: &str,
) -> Result<String> {
    let mut registry = DialectRegistry::new();
    register(&mut registry);
    let mut ir = Ir::new(&Context::with_registry(registry));
    let module = text::parse(&mut ir, "in.mlir", input)?;
    verify(&ir, *module).map(|()| module.display(&ir).to_string())
}

fn in_hw(input: &str) -> Result<String> {
    reprint(|registry| registry.add::<hw::Dialect>(), input)
}

#[test]
fn arguments_keep_the_names_that_were_typed() {
    let output = in_hw("hw.module(%clk: i1, %7: i1, %clk2: i1) { %x = hw.and %clk, %7 {delay = 2 : i32} }");
    expect![[r#"
        module {
          hw.module(%clk: i1, %arg0: i1, %clk_0: i1) {
            %0 = hw.and %clk, %arg0 {delay = 2 : i32}
          }
        }
    "#]]
    .assert_eq(&output.unwrap());
}

#[test]
fn a_table_has_its_rows_and_not_their_template() {
    assert!(in_hw("%0 = hw.gate").unwrap_err().message().contains("has no op `hw.gate`"));
    assert!(in_hw("%0 = hw.and {delay}").unwrap_err().message().contains("`delay` must be"));
    assert!(in_hw(r#""hw.wires"() : () -> ()"#).unwrap().contains("operandSegmentSizes = array<i32: 0, 0>"));
}

#[test]
fn suggested_aliases_never_collide() {
    let clocks = ["c", "c ", "c1", "c1 ", "9.x", ""].map(|name| format!("#hw.clock<{name:?}>")).join(", ");
    let output = in_hw(&format!("\"a.b\"() {{a = [{clocks}]}} : () -> ()")).unwrap();
    expect![[r#"
        #_9_x = #hw.clock<"9.x">
        #c = #hw.clock<"c">
        #c2 = #hw.clock<"c ">
        #c1 = #hw.clock<"c1">
        #c1_1 = #hw.clock<"c1 ">
        module {
          "a.b"() {a = [#c, #c2, #c1, #c1_1, #_9_x, #hw.clock<"">]} : () -> ()
        }
    "#]]
    .assert_eq(&output);
    assert_eq!(in_hw(&output).unwrap(), output);
}

#[test]
fn a_name_has_one_body_wherever_its_cycle_is_entered() {
    let a = r#"!hw.node<"a", [!hw.node<"b", [!hw.node<"a">]>]>"#;
    let b = r#"!hw.node<"b", [!hw.node<"a", [!hw.node<"b">]>]>"#;
    assert!(in_hw(&format!("!a = {a}\n!b = {b}")).is_ok());
    let error = in_hw(&format!("!a = {a}\n!b = !hw.node<\"b\", [i1]>")).unwrap_err();
    assert_eq!(error.message(), "the type named \"b\" already has another body");

    let cx = Context::with_registry(DialectRegistry::new().add::<hw::Dialect>().clone());
    let [a, b] = [a, b].map(|text| text::parse_type(&cx, text).unwrap());
    let next = |ty: unbraid_ir::Type| ty.unfold(&cx, ty.cast::<hw::Node>(&cx).unwrap().next(&cx).unwrap()[0]);
    assert_eq!((next(a), next(b)), (Ok(b), Ok(a)));
}

#[test]
fn a_namesake_replaces_or_extends() {
    let both = "hw.pin\n%0 = hw.and";
    assert!(reprint(|r| r.add::<hw::Dialect>().extend::<other::Dialect>(), both).is_ok());
    for replaced in [
        reprint(|r| r.add::<hw::Dialect>().add::<other::Dialect>(), both),
        reprint(|r| r.add::<other::Dialect>().add::<hw::Dialect>(), both),
    ] {
        assert!(replaced.unwrap_err().message().contains("has no op `hw.and`"));
    }
}
