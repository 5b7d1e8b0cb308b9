//! Spells out memref ops with simpler ones, and with `arith` for their indices.

use unbraid_dialects::arith::{self, CmpIPredicate};
use unbraid_dialects::memref::{
    self, Alloc, Alloca, CollapseShape, ExpandShape, ExtractStridedMetadata, Realloc, ReinterpretCast,
    Reshape, SubView, Transpose,
};
use unbraid_dialects::scf;
use unbraid_dialects::shapes::{Slice, value_of};
use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{Edit, Op, Result, Type, TypeKind, Value, Values, folded, value};
use unbraid_patterns::{PatternSet, Rewriter};
use unbraid_pipeline::{Pass, PassInfo, PassOption};

use crate::strided::{Arithmetic, Strided};

/// `--expand-strided-metadata`.
pub const EXPAND_STRIDED_METADATA: PassInfo = PassInfo::new(
    "expand-strided-metadata",
    "Spells out the offset, sizes and strides of each memref view",
    |_| Ok(greedily(populate_expand_strided_metadata_patterns)),
);

/// `--memref-expand`.
pub const MEMREF_EXPAND: PassInfo =
    PassInfo::new("memref-expand", "Makes a memref.reinterpret_cast of each ranked memref.reshape", |_| {
        Ok(greedily(|patterns| _ = patterns.add("memref-reshape-to-reinterpret", reshape)))
    });

/// `--expand-realloc`.
pub const EXPAND_REALLOC: PassInfo =
    PassInfo::new("expand-realloc", "Spells out memref.realloc with an allocation and a copy", |setup| {
        let frees = setup.option("emit-deallocs")?;
        Ok(greedily(|patterns| add_realloc_expansion(patterns, frees)))
    })
    .with_options(&[PassOption::new("emit-deallocs", "true", "Free the old buffer")]);

fn greedily(add: impl FnOnce(&mut PatternSet)) -> Box<dyn Pass> {
    let mut patterns = PatternSet::new();
    add(&mut patterns);
    Box::new(patterns.freeze())
}

/// Adds the patterns of `--expand-strided-metadata`. They make each strided view a `memref.reinterpret_cast`
/// of the allocation, and answer `memref.extract_strided_metadata` where its source tells.
#[doc(alias = "populateExpandStridedMetadataPatterns")]
pub fn populate_expand_strided_metadata_patterns(patterns: &mut PatternSet) {
    patterns.add("subview-to-reinterpret", |rw, op: SubView| view(rw, *op));
    patterns.add("expand-shape-to-reinterpret", |rw, op: ExpandShape| view(rw, *op));
    patterns.add("collapse-shape-to-reinterpret", |rw, op: CollapseShape| view(rw, *op));
    patterns.add("transpose-to-reinterpret", |rw, op: Transpose| view(rw, *op));
    patterns.add("strided-metadata-known", metadata);
}

impl Arithmetic for Rewriter<'_> {
    fn add(&mut self, a: Mixed, b: Mixed) -> Result<Value> {
        let (a, b) = (value_of(self, a)?, value_of(self, b)?);
        Ok(arith::AddI::build(self, a, b)?.or_fold(self))
    }

    fn multiply(&mut self, a: Mixed, b: Mixed) -> Result<Value> {
        let (a, b) = (value_of(self, a)?, value_of(self, b)?);
        Ok(arith::MulI::build(self, a, b)?.or_fold(self))
    }

    fn if_one(&mut self, size: Value, then: Mixed, otherwise: Mixed) -> Result<Value> {
        let rw = self;
        let is_one = folded!(rw, arith::CmpI(CmpIPredicate::Eq, size, arith::Constant::index(rw, 1)))?;
        folded!(rw, arith::Select(is_one, value_of(rw, then), value_of(rw, otherwise)))
    }
}

/// Some memref of the same allocation and the layout of `memref`, if the op that defines it tells.
fn origin(rw: &mut Rewriter<'_>, memref: Value) -> Result<Option<(Value, Strided)>> {
    let (ty, Some(op)) = (memref.ty(rw), memref.defining_op(rw)) else { return Ok(None) };
    let operands: Values = op.operands(rw).collect();
    if let Some(cast) = op.cast::<ReinterpretCast>(rw) {
        return Ok(Some((operands[0], Strided::given(rw, cast, &operands[1..]))));
    }
    if (op.is::<Alloc>(rw) || op.is::<Alloca>(rw)) && ty.layout(rw).is_none() {
        let sizes = mixed::join(ty.shape(rw).unwrap_or_default(), operands);
        return Ok(Some((memref, Strided::row_major(rw, sizes)?)));
    }
    Ok(None)
}

fn reinterpret(rw: &mut Rewriter<'_>, ty: Type, base: Value, layout: &Strided) -> Result<Value> {
    let mut layout = layout.as_stated(rw, ty);
    // The op takes a negative offset only as a value.
    if layout.offset.as_constant().is_some_and(|offset| offset < 0) {
        layout.offset = value_of(rw, layout.offset)?.into();
    }
    let slice = Slice::new(&[layout.offset], &layout.sizes, &layout.strides);
    Ok(ReinterpretCast::of(rw, Some(ty), base, &slice)?.result(rw))
}

fn view(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let operands: Values = op.operands(rw).collect();
    let (base, source) = match origin(rw, operands[0])? {
        Some(known) => known,
        None => {
            let metadata = ExtractStridedMetadata::build(rw, operands[0])?;
            (metadata.base_buffer(rw), Strided::from_row(metadata.results(rw).skip(1)))
        }
    };
    let (layout, ty) = (source.through(rw, op, &operands[1..])?, op.result(rw).ty(rw));
    let new = reinterpret(rw, ty, base, &layout)?;
    rw.replace_op(op, new)
}

fn metadata(rw: &mut Rewriter<'_>, op: ExtractStridedMetadata) -> Result {
    let (source, ty) = (op.source(rw), op.base_buffer(rw).ty(rw));
    let (base, layout) = origin(rw, source)?.ok_or("its source does not tell")?;
    let mut values = Values::from_slice(&[reinterpret(rw, ty, base, &Strided::from_row([0]))?]);
    for item in layout.as_stated(rw, source.ty(rw)).row() {
        values.push(value_of(rw, item)?);
    }
    rw.replace_op(op, values)
}

fn reshape(rw: &mut Rewriter<'_>, op: Reshape) -> Result {
    let (ty, source, shape, mut sizes) =
        (op.result(rw).ty(rw), op.source(rw), op.shape(rw), MixedList::new());
    for (dimension, stated) in (0..).zip(ty.shape(rw).ok_or("its result is unranked")?.to_vec()) {
        if stated != Type::DYNAMIC {
            sizes.push(stated.into());
            continue;
        }
        let size = value!(rw, memref::Load(shape, &[arith::Constant::index(rw, dimension)]))?;
        let is_index = size.ty(rw) == Type::INDEX;
        sizes.push(if is_index { size } else { value!(rw, arith::IndexCast(Type::INDEX, size))? }.into());
    }
    let new = Strided::row_major(rw, sizes).and_then(|layout| reinterpret(rw, ty, source, &layout))?;
    rw.replace_op(op, new)
}

/// A buffer that does not grow stays where it is.
pub(crate) fn add_realloc_expansion(patterns: &mut PatternSet, frees: bool) {
    patterns.add("memref-realloc-to-copy", move |rw, op: Realloc| {
        let (source, ty, given, alignment) =
            (op.source(rw), op.result(rw).ty(rw), op.size(rw), op.alignment(rw));
        let TypeKind::MemRef { shape: Some(&[stated]), .. } = ty.kind(rw) else {
            return Err("it is no row".into());
        };
        let (old, new) = (memref::size(rw, source, 0)?, given.map_or(stated.into(), Mixed::Value));
        let grows = value!(rw, arith::CmpI(CmpIPredicate::Ult, value_of(rw, old), value_of(rw, new)))?;
        let first = |rw: &mut Rewriter<'_>, ty, of, count| {
            reinterpret(rw, ty, of, &Strided::from_row([0.into(), count, 1.into()]))
        };
        let moved = |rw: &mut Rewriter<'_>| {
            let target = Alloc::build_with(rw, ty, given.as_slice(), &[], alignment)?.memref(rw);
            let start = first(rw, source.ty(rw), target, old)?;
            memref::Copy::build(rw, source, start)?;
            frees.then(|| memref::Dealloc::build(rw, source)).transpose().map(|_| target)
        };
        let either = scf::If::on(rw, grows).then(moved).otherwise(|rw| first(rw, ty, source, new))?;
        rw.replace_op(op, either)
    });
}
