//! Making, reading, slicing and reshaping values of the builtin `tensor<...>` type.
//!
//! Each op has a `build` with its parts as MLIR stores them. Most also have an `of` or a `with`, which takes
//! [`Mixed`](unbraid_ir::mixed::Mixed) indices or a closure, and infers the result type.
//!
//! ```
//! use unbraid_dialects::{shapes::Slice, tensor};
//! use unbraid_ir::{Builder, Context, InsertPoint, Ir, Type, builtin::Module};
//!
//! let mut ir = Ir::new(&Context::new());
//! let top = InsertPoint::End(Module::new(&mut ir).body(&ir));
//! let b = &mut Builder::new(&mut ir, top);
//! let all = tensor::Empty::of(b, &[8.into()], Type::F32)?.result(b);
//! let odd = tensor::ExtractSlice::of(b, all, &Slice::new(&[1.into()], &[4.into()], &[2.into()]))?.result(b);
//! assert_eq!(odd.ty(b), Type::tensor(b, &[4], Type::F32));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod build;
mod canonicalize;
mod fold;
mod meaning;
mod rearrange;
mod syntax;
mod types;
mod verify;

use std::ops::Range;

use unbraid_ir::interfaces::Speculatable;
use unbraid_ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};
use unbraid_ir::{Ir, Op, Value, dialect};

pub use self::build::sizes;
#[cfg(feature = "bufferization")]
pub(crate) use self::canonicalize::make_sizes_static;
#[cfg(feature = "linalg")]
pub(crate) use self::canonicalize::retype_result;
pub(crate) use self::fold::before_vague_cast;
pub use self::rearrange::{Origin, Rearrangement};
#[cfg(feature = "linalg")]
pub(crate) use self::rearrange::{count, position, static_shape};
use self::types::{IndexTensor, StaticTensor, keeps_static_sizes};
pub(crate) use self::types::{RankedTensor, dynamic_count, is_tensor, shape_of};
use crate::arith;
use crate::shapes::SliceLike;

dialect! {
    /// The `tensor` dialect.
    #[open]
    #[replaceable]
    dialect tensor {
        register = canonicalize::register;
        materialize_constant = arith::materialize;
    }

    /// A tensor whose elements are unspecified. It takes a size for each `?` in the shape.
    #[pure]
    op Empty(dynamic_sizes: [Index]) -> (result: RankedTensor) {
        implements meaning::EMPTY;
        format "`(` $dynamic_sizes `)` attr-dict `:` type($result)";
        verify = |ir, op| verify::dynamic_sizes(ir, *op, op.operand_count(ir));
    }

    /// A tensor of these elements, in row-major order.
    #[pure]
    op FromElements(elements: [Any]) -> (result: StaticTensor) {
        implements Rearrangement::new(rearrange::from_elements);
        implements meaning::EVALUATE;
        parse = syntax::parse_from_elements;
        print = syntax::print_from_elements;
        verify = verify::from_elements;
        result_name = |_, _, _, name| name.push_str("from_elements");
        fold = fold::from_elements;
    }

    /// A tensor whose elements are all `input`.
    #[pure]
    op Splat(input: Any, dynamic_sizes: [Index]) -> (aggregate: RankedTensor) {
        implements Rearrangement::new(rearrange::splat);
        implements meaning::EVALUATE;
        infer type(input) = |cx, aggregate| aggregate.element(cx);
        format "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)";
        verify = |ir, op| verify::dynamic_sizes(ir, *op, op.operand_count(ir) - 1);
        result_name = |_, _, _, name| name.push_str("splat");
        fold = fold::splat;
    }

    /// A tensor of what `body` yields for the indices of each element.
    #[recursive_effects]
    #[single_block]
    op Generate(dynamic_extents: [Index], #[region] body: Region) -> (result: RankedTensor) {
        implements meaning::GENERATE;
        format "$dynamic_extents $body attr-dict `:` type($result)";
        verify = verify::generate;
        result_name = |_, _, _, name| name.push_str("generated");
    }

    /// Ends the region of a [`Generate`] or a [`Pad`] with one element.
    #[pure]
    #[terminator]
    op Yield(value: Any) {
        format "$value attr-dict `:` type($value)";
        verify = verify::yield_op;
    }

    /// The size of one dimension.
    #[no_effects]
    op Dim(source: Tensor, index: Index) -> (result: Index) {
        implements Speculatable::when(|ir, op| fold::known_dimension(ir, op).is_some());
        implements meaning::DIM;
        format "attr-dict $source `,` $index `:` type($source)";
        verify = verify::dim;
        result_name = |_, _, _, name| name.push_str("dim");
        fold = fold::dim;
    }

    /// The number of dimensions.
    #[pure]
    op Rank(tensor: Tensor) -> (result: Index) {
        implements meaning::RANK;
        format "$tensor attr-dict `:` type($tensor)";
        result_name = |_, _, _, name| name.push_str("rank");
        fold = fold::rank;
    }

    /// One element.
    #[pure]
    op Extract(tensor: RankedTensor, indices: [Index]) -> (result: Any) {
        implements Rearrangement::new(rearrange::extract);
        implements meaning::EVALUATE;
        infer type(result) = |cx, tensor| tensor.element(cx);
        format "$tensor `[` $indices `]` attr-dict `:` type($tensor)";
        verify = |ir, op| verify::indices(ir, *op, 0);
        result_name = |_, _, _, name| name.push_str("extracted");
        fold = fold::extract;
    }

    /// `dest`, with one element replaced.
    #[pure]
    op Insert(scalar: Any, dest: RankedTensor, indices: [Index]) -> (result: RankedTensor) {
        implements DestinationStyle::new(|_, _| 1..2);
        implements Rearrangement::new(rearrange::insert);
        implements meaning::EVALUATE;
        same type(dest, result);
        infer type(scalar) = |cx, dest| dest.element(cx);
        format "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)";
        verify = |ir, op| verify::indices(ir, *op, 1);
        result_name = |_, _, _, name| name.push_str("inserted");
        fold = fold::insert;
    }

    /// A [`Slice`](crate::shapes::Slice) of `source`. The result type may drop sizes of 1.
    #[pure]
    op ExtractSlice(
        source: RankedTensor,
        offsets: [Index],
        sizes: [Index],
        strides: [Index],
        #[attr] static_offsets: [i64],
        #[attr] static_sizes: [i64],
        #[attr] static_strides: [i64],
    ) -> (result: RankedTensor) {
        implements SliceLike::new(1);
        implements Rearrangement::new(rearrange::extract_slice);
        implements meaning::EVALUATE;
        format "$source `` custom<DynamicIndexList>($offsets, $static_offsets) \
                custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides) \
                attr-dict `:` type($source) `to` type($result)";
        verify = |ir, op| verify::slice(ir, *op, op.source(ir), op.result(ir));
        result_name = |_, _, _, name| name.push_str("extracted_slice");
        fold = fold::extract_slice;
    }

    /// `dest`, with a [`Slice`](crate::shapes::Slice) replaced by `source`, whose type may drop sizes of 1.
    #[pure]
    op InsertSlice(
        source: RankedTensor,
        dest: RankedTensor,
        offsets: [Index],
        sizes: [Index],
        strides: [Index],
        #[attr] static_offsets: [i64],
        #[attr] static_sizes: [i64],
        #[attr] static_strides: [i64],
    ) -> (result: RankedTensor) {
        implements SliceLike::new(2);
        implements DestinationStyle::new(|_, _| 1..2);
        implements Rearrangement::new(rearrange::insert_slice);
        implements meaning::EVALUATE;
        same type(dest, result);
        format "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets) \
                custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides) \
                attr-dict `:` type($source) `into` type($dest)";
        verify = |ir, op| verify::slice(ir, *op, op.dest(ir), op.source(ir));
        result_name = |_, _, _, name| name.push_str("inserted_slice");
        fold = fold::insert_slice;
    }

    /// One iteration's part of a result of an `scf.forall`, whose shared output is `dest`.
    op ParallelInsertSlice(
        source: RankedTensor,
        dest: RankedTensor,
        offsets: [Index],
        sizes: [Index],
        strides: [Index],
        #[attr] static_offsets: [i64],
        #[attr] static_sizes: [i64],
        #[attr] static_strides: [i64],
    ) {
        implements SliceLike::new(2);
        format "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets) \
                custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides) \
                attr-dict `:` type($source) `into` type($dest)";
        verify = verify::parallel_insert_slice;
    }

    /// The same tensor, under a type that says more or less about its shape.
    #[pure]
    op Cast(source: Tensor) -> (dest: Tensor) {
        implements Rearrangement::new(rearrange::in_order);
        implements meaning::EVALUATE;
        format "$source attr-dict `:` type($source) `to` type($dest)";
        verify = verify::cast;
        result_name = |_, _, _, name| name.push_str("cast");
        fold = fold::cast;
    }

    /// The same bits, as integers or floats of another type.
    #[pure]
    op Bitcast(source: Tensor) -> (dest: Tensor) {
        implements meaning::BITCAST;
        format "$source attr-dict `:` type($source) `to` type($dest)";
        verify = verify::bitcast;
        fold = fold::bitcast;
    }

    /// Merges each group of neighbouring dimensions into one.
    #[pure]
    op CollapseShape(src: RankedTensor, #[attr] reassociation: [Attr]) -> (result: RankedTensor) {
        implements Rearrangement::new(rearrange::in_order);
        implements meaning::EVALUATE;
        format "$src $reassociation attr-dict `:` type($src) `into` type($result)";
        verify = verify::collapse_shape;
        result_name = |_, _, _, name| name.push_str("collapsed");
        fold = fold::collapse_shape;
    }

    /// Splits each dimension into a group of neighbouring ones.
    #[pure]
    op ExpandShape(
        src: RankedTensor,
        #[attr] reassociation: [Attr],
        output_shape: [Index],
        #[attr] static_output_shape: [i64],
    ) -> (result: RankedTensor) {
        implements Rearrangement::new(rearrange::in_order);
        implements meaning::EVALUATE;
        format "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape) \
                attr-dict `:` type($src) `into` type($result)";
        verify = verify::expand_shape;
        result_name = |_, _, _, name| name.push_str("expanded");
        fold = fold::expand_shape;
    }

    /// The same elements in the same order, with the sizes that `shape` holds.
    #[pure]
    op Reshape(source: Tensor, shape: IndexTensor) -> (result: Tensor) {
        implements Rearrangement::new(rearrange::in_order);
        implements meaning::EVALUATE;
        format "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)";
        verify = verify::reshape;
        result_name = |_, _, _, name| name.push_str("reshape");
        fold = fold::reshape;
    }

    /// The inputs, one after another along the dimension `dim`.
    #[pure]
    op Concat(#[attr] dim: i64, inputs: [RankedTensor]) -> (result: RankedTensor) {
        implements Rearrangement::new(rearrange::concat);
        implements meaning::EVALUATE;
        format "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)";
        verify = verify::concat;
        result_name = |_, _, _, name| name.push_str("concat");
        fold = fold::concat;
    }

    /// `source`, with `low` more elements before and `high` more after it along each dimension. The region
    /// yields them, given their indices. With `nofold` it stays even if it adds nothing.
    #[pure]
    #[single_block]
    op Pad(
        source: RankedTensor,
        low: [Index],
        high: [Index],
        #[attr] static_low: [i64],
        #[attr] static_high: [i64],
        #[attr] nofold: Unit,
        #[region] region: Region,
    ) -> (result: RankedTensor) {
        implements meaning::PAD;
        format "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) \
                `high` `` custom<DynamicIndexList>($high, $static_high) $region \
                attr-dict `:` type($source) `to` type($result)";
        verify = verify::pad;
        result_name = |_, _, _, name| name.push_str("padded");
        fold = fold::pad;
    }

    /// For each row of `indices`, the part of `source` that has these coordinates along `gather_dims`.
    #[pure]
    op Gather(
        source: RankedTensor,
        indices: IndexTensor,
        #[attr] gather_dims: [i64],
        #[attr] unique: Unit,
    ) -> (result: RankedTensor) {
        format "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
                attr-dict `:` functional-type(operands, results)";
        verify = verify::gather;
        result_name = |_, _, _, name| name.push_str("gather");
        fold = |ir, op| fold::resized_splat(ir, op.source(ir), op.result(ir).ty(ir));
    }

    /// `dest`, with the parts that a [`Gather`] would take replaced by `source`.
    #[pure]
    op Scatter(
        source: RankedTensor,
        dest: RankedTensor,
        indices: IndexTensor,
        #[attr] scatter_dims: [i64],
        #[attr] unique: Unit,
    ) -> (result: RankedTensor) {
        format "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? \
                attr-dict `:` functional-type(operands, results)";
        verify = verify::scatter;
        result_name = |_, _, _, name| name.push_str("scatter");
    }
}

/// Some neighbouring operands of the op are its *inits*. It writes those that are buffers. For those that are
/// tensors it has a result each, of the same type and sizes.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "DestinationStyleOpInterface")]
pub struct DestinationStyle {
    inits: fn(&Ir, Op) -> Range<usize>,
}

impl DestinationStyle {
    /// An op for which `inits` gives the indices of those operands.
    pub const fn new(inits: fn(&Ir, Op) -> Range<usize>) -> Self {
        Self { inits }
    }

    /// The indices of the inits of `op`.
    pub fn inits(self, ir: &Ir, op: Op) -> Range<usize> {
        (self.inits)(ir, op)
    }

    /// The init that `result` stands for, if an op of this style defines it.
    #[doc(alias = "getTiedOpOperand")]
    pub fn init_of(ir: &Ir, result: Value) -> Option<Value> {
        let op = result.defining_op(ir)?;
        let inits = op.interface::<Self>(ir)?.inits(ir, op).map(|index| op.operand(ir, index));
        let mut tied = inits.filter(|init| is_tensor(ir, init.ty(ir))).zip(op.results(ir));
        tied.find_map(|(init, own)| (own == result).then_some(init))
    }
}
