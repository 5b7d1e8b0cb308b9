//! `--decompose-structs`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use unbraid_conversion::{Adaptor, ConversionPatternRewriter, Legality, Operands};
use unbraid_dialects::llvm::{self, ExtractValue, InsertValue};
use unbraid_ir::{
    Build, Builder, Context, Edit, InsertPoint, Ir, Op, OpName, OpState, Result, Type, TypedOp, Use, Value,
    Values,
};
use unbraid_patterns::Root;
use unbraid_pipeline::{Pass, PassInfo, PassSetup, PassState};
use unbraid_typeconv::OneToNTypeConverter;

use super::Decompose;

/// `--decompose-structs`: splits every `!llvm.struct` into its leaves, as `--decompose-tuples` does tuples,
/// and also through the branches, selects, insertions, extractions and blank values of the llvm dialect.
///
/// Arrays are leaves. The signatures of `llvm.func` and the initializers of globals stay as they are, so
/// calls, returns, loads, stores and landing pads get materializations.
pub const DECOMPOSE_STRUCTS: PassInfo =
    PassInfo::new("decompose-structs", "Split LLVM structs into their leaves", |setup| {
        Ok(Box::new(DecomposeStructs::new(setup)))
    });

/// Past this many pieces, a chain of insertions is converted in one step, so that it copies them once.
const MOST_PIECES_COPIED: usize = 32;

struct DecomposeStructs(Decompose);

/// The ops that make a value of any type from nothing.
fn blanks() -> [OpName; 3] {
    [llvm::Undef::op_name(), llvm::Poison::op_name(), llvm::Zero::op_name()]
}

impl DecomposeStructs {
    fn new(setup: &PassSetup<'_>) -> Self {
        let types = OneToNTypeConverter::new().aggregate_matching(
            |cx, ty| fields(cx, ty).map(Vec::from),
            pack,
            |b, value, index| Ok(ExtractValue::build(b, value, &[index as i64])?.result(b)),
        );
        let mut pass = Decompose::new(types, setup.switches().max_pieces);
        let conversion = &mut pass.0;
        for global in ["llvm.mlir.global", "llvm.mlir.alias"] {
            conversion.recursively_legal_op_named(global, Legality::Legal);
        }
        conversion.legal_op_if(|ir, op: ExtractValue| fields(ir, op.container(ir).ty(ir)).is_none());
        conversion.legal_op_if(|ir, op: InsertValue| fields(ir, op.container(ir).ty(ir)).is_none());
        conversion.pattern("split-extractvalue", split_extract).generates::<ExtractValue>();
        conversion.pattern("split-insertvalue", split_insert).generates::<InsertValue>();
        for name in blanks() {
            conversion.op_named(name.as_str(setup.context()), Legality::IfTypesLegal);
            conversion.pattern_for(Root::Op(name), "split-blank", split_blank).generates_named(name);
        }
        Self(pass)
    }
}

impl Pass for DecomposeStructs {
    /// A struct is mostly built on a blank one, whose pieces are all overwritten. Those are erased.
    fn run(&self, ir: &mut Ir, root: Op, state: &mut PassState<'_>) -> Result {
        let unused_blanks = |ir: &Ir| -> Vec<Op> {
            root.walk(ir).skip(1).filter(|op| blanks().contains(&op.name(ir)) && !op.is_used(ir)).collect()
        };
        let unused_before: HashSet<Op> = unused_blanks(ir).into_iter().collect();
        self.0.run(ir, root, state)?;
        unused_blanks(ir).into_iter().filter(|op| !unused_before.contains(op)).for_each(|op| ir.erase_op(op));
        Ok(())
    }

    fn legalization_graph(&self, cx: &Context) -> Option<String> {
        self.0.legalization_graph(cx)
    }
}

/// The fields of a struct that is not opaque.
fn fields(cx: &Context, ty: Type) -> Option<&[Type]> {
    ty.cast::<llvm::Struct>(cx)?.fields(cx)
}

fn pack(b: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Result<Value> {
    let blank = llvm::Poison::build(b, ty)?.result(b);
    (0..).zip(fields).try_fold(blank, |whole, (index, &field)| {
        Ok(InsertValue::build(b, whole, field, &[index])?.result(b))
    })
}

/// Follows the position of `op` through the structs of its container. It gives the pieces that it leads
/// to, and the rest of the position if it goes on into an array, which is then the one piece.
fn locate(
    rw: &ConversionPatternRewriter<'_>,
    container: Value,
    position: &[i64],
) -> Result<(Range<usize>, Vec<i64>)> {
    let (mut ty, mut position) = (container.ty(rw), position);
    let mut range = 0..rw.convert_type(ty)?.len();
    while let (Some(mapping), [index, rest @ ..]) = (rw.converter().fields(rw, ty), position) {
        let index = usize::try_from(*index).ok().filter(|&index| index < mapping.original_types().len());
        let index = index.ok_or("its position is out of range")?;
        let inner = mapping.range(index);
        (ty, position, range) =
            (mapping.original_types()[index], rest, range.start + inner.start..range.start + inner.end);
    }
    Ok((range, position.into()))
}

fn split_extract(
    rw: &mut ConversionPatternRewriter<'_>,
    op: ExtractValue,
    operands: Adaptor<'_, ExtractValue>,
) -> Result {
    let (range, rest) = locate(rw, op.container(rw), op.position(rw))?;
    let pieces = &operands.container[range];
    if rest.is_empty() {
        return rw.replace_op_with_multiple(op, [pieces]);
    }
    let element = ExtractValue::build(rw, pieces[0], &rest)?;
    rw.replace_op(op, element)
}

fn split_insert(
    rw: &mut ConversionPatternRewriter<'_>,
    op: InsertValue,
    operands: Adaptor<'_, InsertValue>,
) -> Result {
    let (mut pieces, mut chain) = (Values::from_slice(&operands.container), vec![op]);
    let mut last = op;
    loop {
        let (range, rest) = locate(rw, last.container(rw), last.position(rw))?;
        if rest.is_empty() {
            let inserted = rw.remapped(&[last.value(rw)])?;
            pieces[range].copy_from_slice(&inserted);
        } else {
            rw.set_insertion_point(InsertPoint::Before(*last));
            pieces[range.start] =
                InsertValue::build(rw, pieces[range.start], last.value(rw), &rest)?.result(rw);
        }
        match next_insertion(rw, last).filter(|&next| pieces.len() > MOST_PIECES_COPIED && next != op) {
            Some(next) => last = *chain.push_mut(next),
            None => break,
        }
    }
    rw.replace_op(last, pieces)?;
    chain.iter().rev().skip(1).for_each(|&earlier| rw.erase_op(earlier));
    Ok(())
}

/// The insertion into the result of `op`, if that is its only use.
fn next_insertion(ir: &Ir, op: InsertValue) -> Option<InsertValue> {
    let result = op.result(ir);
    let Use { op: user, index } = result.uses(ir).next()?;
    user.cast(ir).filter(|_| index == 0 && result.has_one_use(ir) && user.block(ir) == op.block(ir))
}

fn split_blank(rw: &mut ConversionPatternRewriter<'_>, op: Op, _: Operands<'_>) -> Result {
    let (blank, mut made) = (OpState::new(op.name(rw)), HashMap::new());
    let types = rw.convert_type(op.result(rw).ty(rw))?;
    let piece = |&ty: &Type| *made.entry(ty).or_insert_with(|| rw.create(blank.results(&[ty])).result(rw));
    let pieces: Values = types.iter().map(piece).collect();
    rw.replace_op(op, pieces)
}
