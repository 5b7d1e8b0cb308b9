//! A small source dialect, and the helpers that all tests share.

use std::sync::OnceLock;

use expect_test::Expect;
use unbraid_conversion::{Conversion, ConversionPatternRewriter, PatternOptions, Report};
use unbraid_ir::{Build, Context, Edit, Ir, Op, OpName, OpState, Result, Type, Value, text, verify};
use unbraid_patterns::Root;
use unbraid_typeconv::{OneToNTypeConverter, TypeConverter};

/// A dialect with its own control flow, which gets no pattern anywhere.
#[allow(unreachable_pub, dead_code, reason = "the macro makes more than the tests use")]
pub(crate) mod my {
    use unbraid_ir::interfaces::{BranchLike, CallLike, FunctionLike, RegionBranchLike, ReturnLike};

    unbraid_ir::dialect! {
        dialect my;

        #[isolated] #[symbol]
        op Proc(#[attr] sym_name: str, #[attr] signature: Type, #[region] body: Region) {
            implements FunctionLike::new("signature");
        }
        op Run(#[attr] callee: Symbol, first: [Any], rest: [Any]) -> (results: [Any]) {
            implements CallLike::new("callee", "rest");
        }
        #[terminator]
        op Jump(#[successor] dest: Block, passed: [Any]) { implements BranchLike::new(&["passed"]); }
        op Repeat(times: Any, state: [Any], #[region] body: Region) -> (results: [Any]) {
            implements RegionBranchLike::forwarding("state");
        }
        op When(condition: I1, #[region] then: Region, #[region] otherwise: Region) -> (results: [Any]) {
            implements RegionBranchLike::new();
        }
        #[terminator]
        op Give(values: [Any]) { implements ReturnLike::new("values"); }
        op Named(one: Any, maybe: Option<Any>, many: [Any]);
        #[leads_block]
        op Pad();
    }
}

pub(crate) fn context() -> &'static Context {
    static CONTEXT: OnceLock<Context> = OnceLock::new();
    CONTEXT.get_or_init(|| {
        let mut registry = unbraid_dialects::registry();
        registry.add::<my::Dialect>();
        Context::with_registry(registry)
    })
}

pub(crate) fn name(name: &str) -> OpName {
    OpName::get(context(), name)
}

pub(crate) fn root(op: &str) -> Root {
    Root::Op(name(op))
}

pub(crate) fn parse(source: &str) -> (Ir, Op) {
    let mut ir = Ir::new(context());
    let module = *text::parse(&mut ir, "test", source).unwrap();
    verify(&ir, module).unwrap();
    (ir, module)
}

/// The ops of `module`, which must verify, without the module around them.
pub(crate) fn show(ir: &Ir, module: Op) -> String {
    let text = module.display(ir).to_string();
    verify(ir, module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    text.lines().filter_map(|line| line.strip_prefix("  ")).flat_map(|line| [line, "\n"]).collect()
}

/// The result of a partial conversion, or its report after a check that it changed nothing.
pub(crate) fn convert(conversion: &Conversion, source: &str) -> Result<String, Report> {
    let (mut ir, module) = parse(source);
    let before = fingerprint(&ir, module);
    let outcome = conversion.apply_partial(&mut ir, module);
    assert!(outcome.is_ok() || fingerprint(&ir, module) == before, "a failed conversion changed the IR");
    outcome.map(|_| show(&ir, module))
}

pub(crate) fn check(conversion: &Conversion, source: &str, expected: Expect) {
    expected.assert_eq(&convert(conversion, source).unwrap());
}

pub(crate) fn check_failure(conversion: &Conversion, source: &str, expected: Expect) {
    expected.assert_eq(&format!("{}\n", convert(conversion, source).unwrap_err()));
}

/// All that can be seen of the IR: its text, its handles and the order of all uses.
pub(crate) fn fingerprint(ir: &Ir, root: Op) -> (String, Vec<Op>, Vec<(Value, String)>, String) {
    let blocks = || root.walk(ir).flat_map(|op| op.regions(ir)).flat_map(|region| region.blocks(ir));
    let values =
        root.walk(ir).flat_map(|op| op.results(ir)).chain(blocks().flat_map(|block| block.arguments(ir)));
    let uses = values.map(|value| (value, format!("{:?}", value.uses(ir).collect::<Vec<_>>()))).collect();
    let edges: Vec<_> = blocks().map(|block| (block, block.uses(ir).collect::<Vec<_>>())).collect();
    (
        root.display(ir).generic(true).locations(true).to_string(),
        root.walk(ir).collect(),
        uses,
        format!("{edges:?}"),
    )
}

pub(crate) fn create(b: &mut impl Build, op: &str, operands: &[Value], results: &[Type]) -> Op {
    b.create(OpState::new(name(op)).operands(operands).results(results))
}

/// `i64` becomes two `i32`, `none` nothing, and `index` an `i16`. There are no hooks.
pub(crate) fn halves() -> TypeConverter {
    let mut types = TypeConverter::identity();
    types.add_conversion(|_, ty| {
        Ok(match ty {
            Type::I64 => Some(vec![Type::I32; 2]),
            Type::NONE => Some(vec![]),
            Type::INDEX => Some(vec![Type::I16]),
            _ => None,
        })
    });
    types
}

/// Adds hooks that build `glue.join` and `glue.split`.
pub(crate) fn with_glue(mut types: TypeConverter) -> TypeConverter {
    types.add_source_materialization(|b, ty, pieces| {
        Ok(Some(create(b, "glue.join", pieces, &[ty]).result(b)))
    });
    types.add_target_materialization(|b, types, inputs, _| {
        Ok(Some(create(b, "glue.split", inputs, types).results(b).collect::<Vec<_>>()))
    });
    types
}

pub(crate) fn tuples() -> OneToNTypeConverter {
    use unbraid_dialects::tuple::{Get, Make};
    OneToNTypeConverter::new().aggregate_matching(
        |cx, ty| ty.as_tuple(cx).map(Vec::from),
        |b, _, fields| Ok(Make::build(b, fields)?.result(b)),
        |b, value, index| Ok(Get::build(b, value, index as u32)?.result(b)),
    )
}

/// Splits tuples, as the shipped pass does.
pub(crate) fn split_tuples() -> Conversion {
    use unbraid_dialects::tuple::{Dialect, Get, Make};
    let mut conversion = Conversion::new(tuples());
    conversion.structural().illegal_dialect::<Dialect>();
    conversion.pattern("make", |rw, op: Make, operands| {
        rw.replace_op_with_multiple(op, [operands.elements.flatten()])
    });
    conversion.pattern("get", |rw, op: Get, operands| {
        let field = operands.tuple.field(op.index(rw))?;
        rw.replace_op(op, field)
    });
    conversion
}

/// A conversion in which the dialects `hi` and `mid` are illegal, and `lo` is legal.
pub(crate) fn lowering(types: impl Into<TypeConverter>) -> Conversion {
    use unbraid_conversion::Legality::{Illegal, Legal};
    let mut conversion = Conversion::new(types.into());
    conversion.dialect_named("hi", Illegal).dialect_named("mid", Illegal).dialect_named("lo", Legal);
    conversion
}

/// Replaces `op` with a new op called `to`, on the pieces of its operands and results.
pub(crate) fn replace(
    rw: &mut ConversionPatternRewriter<'_>,
    op: Op,
    to: &str,
    operands: &[Value],
) -> Result {
    let mut types = Vec::new();
    for result in op.results(rw) {
        types.extend_from_slice(&rw.converter().convert_value(rw, result)?);
    }
    let new = create(rw, to, operands, &types);
    rw.replace_op(op, new)
}

/// Adds a pattern that replaces the op `from` with the op `to`.
pub(crate) fn step<'a>(
    conversion: &'a mut Conversion,
    from: &str,
    to: &'static str,
) -> &'a mut PatternOptions {
    let rewrite = conversion.pattern_for(root(from), format!("{from} to {to}"), move |rw, op, operands| {
        replace(rw, op, to, operands.flatten())
    });
    rewrite.generates_named(name(to))
}
