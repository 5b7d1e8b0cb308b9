use expect_test::Expect;
use unbraid_ir::{Build, Context, Edit, Ir, Op, OpName, OpState, Type, Values, text, verify};
use unbraid_patterns::{FrozenPatternSet, PatternInfo, PatternSet, Root};

pub(crate) fn context() -> Context {
    Context::with_registry(unbraid_dialects::registry())
}

/// A verified module, and its IR.
pub(crate) fn parse(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(&context());
    let module = *text::parse(&mut ir, "input.mlir", source).unwrap();
    verify(&ir, module).unwrap();
    (ir, module)
}

/// The ops in `module`, once it has verified.
pub(crate) fn print(ir: &Ir, module: Op) -> String {
    verify(ir, module).unwrap();
    let text = module.display(ir).to_string();
    text.lines().filter_map(|line| line.strip_prefix("  ")).flat_map(|line| [line, "\n"]).collect()
}

pub(crate) fn check(ir: &Ir, module: Op, expected: Expect) {
    expected.assert_eq(&print(ir, module));
}

pub(crate) fn named(ir: &Ir, name: &str) -> Root {
    Root::Op(OpName::get(ir, name))
}

pub(crate) fn find(ir: &Ir, module: Op, name: &str) -> Vec<Op> {
    module.walk(ir).filter(|op| op.name(ir).as_str(ir) == name).collect()
}

/// The names of the ops inside `module`.
pub(crate) fn names(ir: &Ir, module: Op) -> String {
    module.walk(ir).skip(1).map(|op| op.name(ir).as_str(ir)).collect::<Vec<_>>().join(" ")
}

/// Adds a pattern that replaces each `from` with a `to` of the same operands and types.
pub(crate) fn rename<'a>(set: &'a mut PatternSet, ir: &Ir, from: &str, to: &str) -> &'a mut PatternInfo {
    let kind = OpName::get(ir, to);
    set.add_for(named(ir, from), format!("{from} to {to}"), move |rw, op| {
        let (operands, types): (Values, Vec<Type>) =
            (op.operands(rw).collect(), op.result_types(rw).collect());
        let new = rw.create(OpState::new(kind).operands(&operands).results(&types));
        rw.replace_op(op, new)
    })
}

pub(crate) fn renames(ir: &Ir, pairs: &[(&str, &str)]) -> FrozenPatternSet {
    let mut set = PatternSet::new();
    for (from, to) in pairs {
        rename(&mut set, ir, from, to);
    }
    set.freeze()
}

pub(crate) fn canonical(ir: &Ir) -> FrozenPatternSet {
    PatternSet::canonicalization(ir).freeze()
}
