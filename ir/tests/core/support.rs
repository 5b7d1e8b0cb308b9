//! Builds unknown ops, and describes IR down to its handles and use order.

use std::fmt::Write;

use unbraid_ir::builtin::Module;
use unbraid_ir::*;

pub(crate) fn new_module() -> (Ir, Module) {
    let mut ir = Ir::new(&Context::new());
    let module = Module::new(&mut ir);
    (ir, module)
}

pub(crate) fn at_end(ir: &mut Ir, module: Module) -> Builder<'_> {
    let body = module.body(ir);
    Builder::new(ir, InsertPoint::End(body))
}

pub(crate) fn parse(text: &str) -> (Ir, Module) {
    let mut ir = Ir::new(&Context::new());
    let module = text::parse(&mut ir, "test", text).unwrap();
    (ir, module)
}

pub(crate) fn state<'a>(cx: &Context, name: &str) -> OpState<'a> {
    OpState::new(OpName::get(cx, name))
}

/// An unknown op with one `i32` result.
pub(crate) fn make(b: &mut Builder<'_>, name: &str, operands: &[Value]) -> Op {
    b.create(state(b, name).operands(operands).results(&[Type::I32]))
}

pub(crate) fn find(ir: &Ir, root: Module, name: &str) -> Op {
    root.walk(ir).find(|op| op.name(ir).as_str(ir) == name).unwrap()
}

pub(crate) fn names(ir: &Ir, ops: impl Iterator<Item = Op>) -> String {
    ops.map(|op| op.name(ir).as_str(ir)).collect::<Vec<_>>().join(" ")
}

/// All that can be read of `root`. It also asserts that every link has its counterpart.
pub(crate) fn snapshot(ir: &Ir, root: Op) -> String {
    let mut out = String::new();
    let describe = |out: &mut String, value: Value, definition| {
        assert_eq!(value.definition(ir), definition);
        assert!(value.uses(ir).all(|place| place.op.operand(ir, place.index) == value));
        write!(out, " {value:?}:{:?}{:?}", value.ty(ir), Vec::from_iter(value.uses(ir))).unwrap();
    };
    for op in root.walk(ir) {
        let (operands, successors) = (Vec::from_iter(op.operands(ir)), Vec::from_iter(op.successors(ir)));
        assert!(
            operands.iter().zip(0..).all(|(value, index)| value.uses(ir).any(|u| u == Use { op, index }))
        );
        assert!(
            successors.iter().zip(0..).all(|(block, index)| block.uses(ir).any(|u| u == Use { op, index }))
        );
        assert!(op.next(ir).is_none_or(|next| next.prev(ir) == Some(op)));
        let data =
            (op.name(ir).as_str(ir), Vec::from_iter(op.properties(ir)), op.attributes(ir), op.location(ir));
        write!(out, "\n{op:?} in {:?} {data:?} {operands:?} {successors:?}", op.block(ir)).unwrap();
        op.results(ir).zip(0..).for_each(|(value, i)| describe(&mut out, value, Definition::Result(op, i)));
        for (position, region) in op.regions(ir).enumerate() {
            assert_eq!((region.parent_op(ir), region.position(ir)), (Some(op), position));
            assert_eq!(region.blocks(ir).last(), region.last_block(ir));
            for block in region.blocks(ir) {
                assert_eq!((block.region(ir), block.ops(ir).last()), (Some(region), block.last_op(ir)));
                assert!(block.ops(ir).all(|inner| inner.block(ir) == Some(block)));
                assert!(block.uses(ir).all(|edge| edge.op.successor(ir, edge.index) == block));
                write!(out, "\n  {region:?} {block:?} {:?}", Vec::from_iter(block.uses(ir))).unwrap();
                block
                    .arguments(ir)
                    .zip(0..)
                    .for_each(|(v, i)| describe(&mut out, v, Definition::Argument(block, i)));
            }
        }
    }
    out
}
