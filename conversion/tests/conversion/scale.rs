//! Shapes that would overflow the stack, or not finish in quadratic time.

use unbraid_ir::Edit;

use crate::support::*;

const PAIR: &str = "tuple<i32, i64>";

fn split(source: &str) {
    let (mut ir, module) = parse(source);
    split_tuples().apply_partial(&mut ir, module).unwrap();
    unbraid_ir::verify(&ir, module).unwrap();
    assert!(module.walk(&ir).flat_map(|op| op.operand_types(&ir)).all(|ty| ty.as_tuple(&ir).is_none()));
}

#[test]
fn regions_nested_ten_thousand_deep() {
    let depth = 10_000;
    let open =
        (0..depth).map(|n| format!("%r{n} = scf.if %c -> {PAIR} {{ scf.yield %t : {PAIR} }} else {{\n"));
    let close = (0..depth)
        .rev()
        .map(|n| format!("}}\n{} %r{n} : {PAIR}\n", if n == 0 { "return" } else { "scf.yield" }));
    let body: String = open.chain([format!("scf.yield %t : {PAIR}\n")]).chain(close).collect();
    split(&format!("func.func @f(%c: i1, %t: {PAIR}) -> {PAIR} {{ {body} }}"));
}

#[test]
fn a_block_with_many_predecessors() {
    let exits: String =
        (0..10_000).map(|n| format!("cf.cond_br %c, ^end(%t : {PAIR}), ^b{n}\n^b{n}:\n")).collect();
    split(&format!("func.func @f(%c: i1, %t: {PAIR}) {{ {exits} return ^end(%r: {PAIR}): return }}"));
}

fn wide(width: usize) -> (String, String) {
    let get = |n| {
        format!(
            "%e{n} = \"tuple.get\"(%t) <{{index = {n} : i32}}> : (!wide) -> i8  \"lo.use\"(%e{n}) : (i8) -> ()\n"
        )
    };
    (format!("!wide = tuple<{}>\n", vec!["i8"; width].join(", ")), (0..width).map(get).collect())
}

#[test]
fn each_field_of_a_wide_tuple() {
    let (alias, gets) = wide(10_000);
    split(&format!("{alias} func.func @f(%t: !wide) {{ {gets} return }}"));
}

#[test]
fn the_pieces_of_a_wide_value_follow_later_replacements() {
    let (alias, gets) = wide(40);
    let mut conversion = split_tuples();
    conversion.dialect_named("lo", unbraid_conversion::Legality::Legal);
    step(&mut conversion, "x.make", "x.again");
    step(&mut conversion, "x.again", "lo.make");
    conversion.pattern_for(root("x.all"), "all", |rw, op, operands| {
        assert_eq!(operands.iter().map(|pieces| pieces.len()).collect::<Vec<_>>(), [1, 40, 1]);
        let new = create(rw, "lo.all", operands.flatten(), &[]);
        rw.replace_op(op, new)
    });
    let source = format!(
        r#"{alias} %t = "x.make"() : () -> !wide {gets} "x.all"(%e3, %t, %e5) : (i8, !wide, i8) -> ()"#
    );
    let text = convert(&conversion, &source).unwrap();
    assert!(
        text.contains("\"lo.use\"(%0#39)")
            && text.contains("(%0#3, %0#0, %0#1,")
            && text.contains("%0#39, %0#5)"),
        "{text}"
    );
}

#[test]
fn a_chain_of_uses_before_their_definitions() {
    let (length, mut conversion) = (3000, lowering(with_glue(halves())));
    conversion.pattern_for(root("hi.same"), "same", |rw, op, operands| rw.replace_op(op, operands.at(0)));
    step(&mut conversion, "hi.use", "lo.use");
    let link =
        |n| format!("%x{n} = \"hi.same\"(%x{}) : (i64) -> i64  \"hi.use\"(%x{n}) : (i64) -> ()\n", n + 1);
    let (mut ir, module) =
        parse(&format!(r#"{} %x{length} = "lo.x"() : () -> i64"#, (0..length).map(link).collect::<String>()));
    let (checkpoint, mut changes) = (ir.checkpoint(), 0);
    conversion.apply_partial(&mut ir, module).unwrap();
    ir.for_each_change(&checkpoint, |_| changes += 1);
    assert!(changes < 20 * length, "{changes} changes: some uses moved many times");
    assert_eq!(module.walk(&ir).count(), length + 3);
}
