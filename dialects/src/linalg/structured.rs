//! One view of every op that is a loop nest with indexing maps and a body.

use std::ops::{Deref, Range};

use unbraid_ir::interfaces::{Effect, MemoryEffects, Speculatable};
use unbraid_ir::{AffineMap, Block, Ir, Op, Result, Type, TypeKind, Value, Values};

use super::IteratorType;
use crate::tensor::DestinationStyle;

/// The loops of a [`Structured`] op, and the elements that each iteration touches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indexing {
    /// For each operand, the map from the loop counters to its indices.
    pub maps: Vec<AffineMap>,
    /// The kind of each loop, from the outside in.
    pub iterators: Vec<IteratorType>,
}

impl Indexing {
    /// These maps, over `loops` parallel loops.
    pub fn parallel(loops: usize, maps: Vec<AffineMap>) -> Self {
        Self { maps, iterators: vec![IteratorType::Parallel; loops] }
    }

    /// These maps, where each loop that the last one leaves out is a reduction.
    pub fn reducing_into_last(maps: Vec<AffineMap>) -> Self {
        let unused = maps.last().map(AffineMap::unused_dimensions).unwrap_or_default();
        let kind = |is_unused| if is_unused { IteratorType::Reduction } else { IteratorType::Parallel };
        Self { maps, iterators: unused.into_iter().map(kind).collect() }
    }

    /// For each loop, the first operand and dimension that it indexes directly. That size is its trip count.
    #[doc(alias = "getShapesToLoopsMap")]
    pub fn loop_sources(&self) -> Result<Vec<(usize, usize)>> {
        let mut sources = vec![None; self.iterators.len()];
        for (operand, map) in self.maps.iter().enumerate() {
            for (dimension, index) in map.results().iter().enumerate() {
                if let Some(source) = index.as_dimension().and_then(|counter| sources.get_mut(counter)) {
                    source.get_or_insert((operand, dimension));
                }
            }
        }
        let found = |(counter, source): (usize, Option<_>)| {
            source
                .ok_or_else(|| format!("has no operand whose size gives the range of loop {counter}").into())
        };
        sources.into_iter().enumerate().map(found).collect()
    }
}

/// The op is a loop nest. It is also of [`DestinationStyle`], with its outputs last, and its one block takes
/// an element of each operand and ends in a [`Yield`](super::Yield).
#[derive(Clone, Copy, Debug)]
pub struct StructuredLike {
    indexing: fn(&Ir, Op) -> Result<Indexing>,
}

impl StructuredLike {
    /// An op whose loops `indexing` gives. It fails if the op's properties make no sense.
    pub const fn new(indexing: fn(&Ir, Op) -> Result<Indexing>) -> Self {
        Self { indexing }
    }
}

/// An op that is [`StructuredLike`]. It dereferences to [`Op`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "LinalgOp")]
pub struct Structured(Op);

impl Structured {
    /// The view of `op`, if it is such an op.
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Option<Self> {
        let op = op.into();
        op.interface::<StructuredLike>(ir).map(|_| Self(op))
    }

    pub(super) fn assume(op: Op) -> Self {
        Self(op)
    }

    /// What it only reads.
    pub fn inputs(self, ir: &Ir) -> Values {
        self.operands(ir).take(inits(ir, self.0).start).collect()
    }

    /// The buffers that it writes, or the tensors that its results start from.
    pub fn outputs(self, ir: &Ir) -> Values {
        self.operands(ir).skip(inits(ir, self.0).start).collect()
    }

    /// Its loops and maps. This fails only if the op does not verify.
    #[doc(alias = "getIndexingMapsArray", alias = "getIteratorTypesArray")]
    pub fn indexing(self, ir: &Ir) -> Result<Indexing> {
        (self.interface::<StructuredLike>(ir).ok_or("it is no longer a structured op")?.indexing)(ir, self.0)
    }

    /// The trip count of each loop, or [`Type::DYNAMIC`]. This fails only if the op does not verify.
    pub fn static_loop_ranges(self, ir: &Ir) -> Result<Vec<i64>> {
        let size = |(operand, dimension): (usize, usize)| {
            let size = self.operands(ir).nth(operand).and_then(|operand| sizes(ir, operand).get(dimension));
            size.copied().unwrap_or(Type::DYNAMIC)
        };
        Ok(self.indexing(ir)?.loop_sources()?.into_iter().map(size).collect())
    }

    /// The block that computes one element of each output.
    ///
    /// # Panics
    /// If it has none, which the verifier rules out.
    pub fn body(self, ir: &Ir) -> Block {
        self.region(ir, 0).entry(ir).expect("this `linalg` op has no block yet")
    }

    /// Whether none of its operands is a tensor.
    #[doc(alias = "hasPureBufferSemantics")]
    pub fn is_on_buffers(self, ir: &Ir) -> bool {
        !self.operand_types(ir).any(|ty| crate::tensor::is_tensor(ir, ty))
    }
}

impl Deref for Structured {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0
    }
}

impl From<Structured> for Op {
    fn from(op: Structured) -> Op {
        op.0
    }
}

pub(super) fn inits(ir: &Ir, op: Op) -> Range<usize> {
    op.interface::<DestinationStyle>(ir).map_or(0..0, |style| style.inits(ir, op))
}

pub(super) fn is_buffer(ir: &Ir, value: Value) -> bool {
    matches!(value.ty(ir).kind(ir), TypeKind::MemRef { .. })
}

/// The shape that the loops walk over. A vector is one element.
pub(super) fn sizes(ir: &Ir, operand: Value) -> &[i64] {
    match operand.ty(ir).kind(ir) {
        TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.unwrap_or_default(),
        _ => &[],
    }
}

/// What the body takes for an operand of type `ty`.
pub(super) fn element(cx: &unbraid_ir::Context, ty: Type) -> Type {
    match ty.kind(cx) {
        TypeKind::Tensor { element, shape: Some(_), .. }
        | TypeKind::MemRef { element, shape: Some(_), .. } => element,
        _ => ty,
    }
}

/// A buffer is read unless the body ignores its elements, and written if it is an output.
pub(super) const EFFECTS: MemoryEffects = MemoryEffects::computed(|ir, op, visit| {
    let (body, outputs) = (op.regions(ir).next().and_then(|region| region.entry(ir)), inits(ir, op));
    let mut arguments = body.into_iter().flat_map(|body| body.arguments(ir));
    for (index, operand) in op.operands(ir).enumerate() {
        let is_read = arguments.next().is_none_or(|element| element.is_used(ir));
        if is_read && is_buffer(ir, operand) {
            visit(Effect::Read, Some(operand));
        }
        if outputs.contains(&index) && is_buffer(ir, operand) {
            visit(Effect::Write, Some(operand));
        }
    }
});

/// Sizes that disagree are undefined, and only static ones are known to agree.
pub(super) const ON_TENSORS: Speculatable = Speculatable::when(|ir, op| {
    op.operands(ir).all(|operand| !is_buffer(ir, operand) && !sizes(ir, operand).contains(&Type::DYNAMIC))
});
