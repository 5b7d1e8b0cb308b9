//! Loop nests over tensors and buffers, given by an indexing map for each operand and a body on scalars.
//!
//! [`Generic`] spells all that out. An op such as [`Matmul`] or [`Fill`] is [`Named`]: its name stands for the
//! maps and the body. [`Structured`] gives one view of them all.
//!
//! ```
//! use unbraid_dialects::{linalg, tensor};
//! use unbraid_ir::{Builder, Context, InsertPoint, Ir, Type, builtin::Module, verify};
//!
//! let mut ir = Ir::new(&Context::new());
//! let top = InsertPoint::End(Module::new(&mut ir).body(&ir));
//! let b = &mut Builder::new(&mut ir, top);
//! let matrix = tensor::Empty::of(b, &[2.into(), 3.into()], Type::I8)?.result(b);
//! let vector = tensor::Empty::of(b, &[3.into()], Type::I8)?.result(b);
//! let sums = tensor::Empty::of(b, &[2.into()], Type::I32)?.result(b);
//!
//! let product = linalg::Matvec::build(b, &[matrix, vector], sums)?;
//! verify(b, product)?;
//! assert_eq!(product.structured().static_loop_ranges(b)?, [2, 3]);
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod body;
mod build;
mod canonicalize;
mod indexing;
mod meaning;
mod named;
mod relayout;
mod structured;
mod syntax;
mod table;
mod verify;

use unbraid_ir::mixed::{parse_dynamic_index_list, print_dynamic_index_list};
use unbraid_ir::{TypeKind, dialect};

pub use self::named::{Named, NamedAdaptor};
pub use self::structured::{Indexing, Structured, StructuredLike};
pub use self::table::*;
use crate::arith;
use crate::checks::constraint;
use crate::tensor::{DestinationStyle, RankedTensor};

constraint! {
    /// What an op can walk over.
    Operand "a ranked tensor or memref" |cx, ty| {
        matches!(ty.kind(cx), TypeKind::Tensor { shape: Some(_), .. } | TypeKind::MemRef { shape: Some(_), .. })
    };
}

/// The style of an op whose first operand is read, and whose second is its init.
const SECOND_IS_INIT: DestinationStyle = DestinationStyle::new(|_, _| 1..2);
/// The style of an op whose second declared operand is its inits.
const OUTPUTS: DestinationStyle = DestinationStyle::new(|ir, op| op.operand_range(ir, 1));

dialect! {
    /// The `linalg` dialect.
    #[open]
    #[replaceable]
    dialect linalg {
        register = canonicalize::register;
        materialize_constant = arith::materialize;
        tables = &[&named::OPS];
    }

    /// Whether the iterations of a loop write different elements, or combine into the same ones.
    enum IteratorType: attr "iterator_type" { Parallel, Reduction }

    /// How a named op reads integers when it converts its inputs to the type of its output.
    enum TypeFn: attr "type_fn" { CastSigned, CastUnsigned }

    /// A function of one, two or three scalars.
    enum ElementwiseKind: attr "elementwise_kind" {
        Exp, Log, Abs, Ceil, Floor, NegF "negf", Reciprocal, Round, Sqrt, Rsqrt, Square, Tanh, Erf,
        Add, Sub, Mul, Div, DivUnsigned, MaxSigned, MinSigned, MaxUnsigned, MinUnsigned, PowF "powf",
        Select,
    }

    /// The size of an output tile and of the filter in a Winograd convolution.
    enum WinogradSizes: i32 { F2x3 "F_2_3", F4x3 "F_4_3", F2x5 "F_2_5" }

    /// A loop nest. Each operand is indexed through its map, the region takes one element of each, and it
    /// yields the new element of each output.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Generic(
        inputs: [Any],
        outputs: [Operand],
        #[attr] indexing_maps: [Attr],
        #[attr] iterator_types: [Attr],
        #[attr] doc: Option<str>,
        #[attr] library_call: Option<str>,
        #[region] region: Region,
    ) -> (result_tensors: [RankedTensor]) {
        implements StructuredLike::new(indexing::generic);
        implements OUTPUTS;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = syntax::parse_generic;
        print = syntax::print_generic;
        verify = |ir, op| verify::structured(ir, *op).map(drop);
        argument_name = |ir, op, argument, name| syntax::name_argument(ir, *op, argument, "out", name);
    }

    /// Computes each element of `init` from the elements of the inputs at the same indices.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Map(inputs: [Operand], init: Operand, #[region] mapper: Region) -> (results: [RankedTensor]) {
        implements StructuredLike::new(indexing::map);
        implements OUTPUTS;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = |parser| syntax::parse_with_payload(parser, false);
        print = |printer, op| syntax::print_with_payload(printer, *op);
        verify = |ir, op| verify::same_sizes(ir, *op);
        result_name = |_, _, _, name| name.push_str("mapped");
        argument_name = |ir, op, argument, name| syntax::name_argument(ir, *op, argument, "init", name);
    }

    /// Combines the elements of the inputs along `dimensions`. The first half of the operands are the
    /// inputs, and the second half their inits.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Reduce(
        inputs_and_inits: [Operand],
        #[attr] dimensions: [i64],
        #[region] combiner: Region,
    ) -> (results: [RankedTensor]) {
        implements StructuredLike::new(indexing::reduce);
        implements DestinationStyle::new(|ir, op| op.operand_count(ir) / 2..op.operand_count(ir));
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = |parser| syntax::parse_with_payload(parser, true);
        print = |printer, op| syntax::print_with_payload(printer, *op);
        verify = |ir, op| verify::same_sizes(ir, *op);
        result_name = |_, _, index, name| name.push_str(if index == 0 { "reduced" } else { "" });
        argument_name = |ir, op, argument, name| syntax::name_argument(ir, *op, argument, "init", name);
    }

    /// Copies `input` so that dimension `i` of `init` is its dimension `permutation[i]`.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Transpose(
        input: Operand,
        init: Operand,
        #[attr] permutation: [i64],
        #[region] region: Region,
    ) -> (results: [RankedTensor]) {
        implements StructuredLike::new(indexing::transpose);
        implements SECOND_IS_INIT;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = |parser| syntax::parse_copying(parser, "permutation");
        print = |printer, op| syntax::print_copying(printer, *op, "permutation");
        verify = |ir, op| verify::same_sizes(ir, *op);
        result_name = |_, _, _, name| name.push_str("transposed");
    }

    /// Repeats `input` along the `dimensions` of `init` that it lacks.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Broadcast(
        input: Operand,
        init: Operand,
        #[attr] dimensions: [i64],
        #[region] region: Region,
    ) -> (results: [RankedTensor]) {
        implements StructuredLike::new(indexing::broadcast);
        implements SECOND_IS_INIT;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = |parser| syntax::parse_copying(parser, "dimensions");
        print = |printer, op| syntax::print_copying(printer, *op, "dimensions");
        verify = |ir, op| verify::same_sizes(ir, *op);
        result_name = |_, _, _, name| name.push_str("broadcasted");
    }

    /// Adds products of two inputs to the output, over the loops that the output's map leaves out.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Contract(
        inputs: [Any],
        outputs: [Operand],
        #[attr] indexing_maps: [Attr],
        #[attr] cast: Option<TypeFn>,
        #[region] combiner: Region,
    ) -> (result_tensors: [RankedTensor]) {
        implements StructuredLike::new(indexing::contract);
        implements body::Body::Product;
        implements OUTPUTS;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = syntax::parse_named;
        print = |printer, op| syntax::print_named(printer, *op);
        verify = |ir, op| verify::structured(ir, *op).map(drop);
    }

    /// Applies the function `kind` to elements that its maps pick.
    #[reads] #[writes] #[recursive_effects] #[single_block]
    op Elementwise(
        inputs: [Any],
        outputs: [Operand],
        #[attr] kind: ElementwiseKind,
        #[attr] indexing_maps: [Attr],
        #[region] region: Region,
    ) -> (result_tensors: [RankedTensor]) {
        implements StructuredLike::new(indexing::elementwise);
        implements OUTPUTS;
        implements structured::EFFECTS;
        implements structured::ON_TENSORS;
        implements meaning::STRUCTURED;
        parse = syntax::parse_named;
        print = |printer, op| syntax::print_named(printer, *op);
        verify = |ir, op| verify::structured(ir, *op).map(drop);
    }

    /// Ends the body of a [`Structured`] op with an element for each output.
    #[pure]
    #[terminator]
    op Yield(values: [Any]) {
        parse = syntax::parse_yield;
        print = syntax::print_yield;
        verify = |ir, op| verify::parent(ir, *op).map(drop);
    }

    /// The counter of the loop `dim` of the [`Structured`] op around it.
    #[pure]
    op Index(#[attr] dim: u64) -> (result: Index) {
        implements meaning::INDEX;
        format "$dim attr-dict `:` type($result)";
        verify = verify::index;
        fold = canonicalize::fold_index;
    }

    /// Scales the exponentials of `input` so that they sum to one along `dimension`.
    #[reads] #[writes]
    op Softmax(input: Operand, output: Operand, #[attr] dimension: i64) -> (results: [RankedTensor]) {
        implements SECOND_IS_INIT;
        implements structured::EFFECTS;
        format "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` \
                `outs` `(` $output `:` type($output) `)` (`->` type($results)^)?";
        verify = verify::softmax;
    }

    /// Cuts the dimensions `inner_dims_pos` of `source` into tiles, whose sizes become the last dimensions.
    #[no_effects]
    op Pack(
        source: RankedTensor,
        dest: RankedTensor,
        padding_value: Option<Any>,
        #[attr] outer_dims_perm: Option<[i64]>,
        #[attr] inner_dims_pos: [i64],
        inner_tiles: [Index],
        #[attr] static_inner_tiles: [i64],
    ) -> (result: RankedTensor) {
        implements SECOND_IS_INIT;
        same type(dest, result);
        format "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? \
                (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos \
                `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) \
                `into` $dest attr-dict `:` type($source) `->` type($dest)";
        verify = relayout::verify_pack;
        result_name = |_, _, _, name| name.push_str("pack");
        fold = relayout::fold_pack;
    }

    /// Undoes a [`Pack`], and drops the padding.
    #[no_effects]
    op UnPack = "unpack" (
        source: RankedTensor,
        dest: RankedTensor,
        #[attr] outer_dims_perm: Option<[i64]>,
        #[attr] inner_dims_pos: [i64],
        inner_tiles: [Index],
        #[attr] static_inner_tiles: [i64],
    ) -> (result: RankedTensor) {
        implements SECOND_IS_INIT;
        same type(dest, result);
        format "$source (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos \
                `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) \
                `into` $dest attr-dict `:` type($source) `->` type($dest)";
        verify = relayout::verify_unpack;
        result_name = |_, _, _, name| name.push_str("unpack");
        fold = relayout::fold_unpack;
    }

    /// The filter of a convolution, from `FxHxWxC` to Winograd's domain.
    #[no_effects]
    op WinogradFilterTransform(filter: RankedTensor, output: RankedTensor, #[attr] fmr: WinogradSizes) -> (result: RankedTensor) {
        implements SECOND_IS_INIT;
        format "attr-dict `fmr` `(` $fmr `)` `ins` `(` $filter `:` type($filter) `)` \
                `outs` `(` $output `:` type($output) `)` `->` type($result)";
        verify = relayout::verify_filter_transform;
    }

    /// The input of a convolution, from `NxHxWxC` to tiles in Winograd's domain.
    #[no_effects]
    op WinogradInputTransform(input: RankedTensor, output: RankedTensor, #[attr] fmr: WinogradSizes) -> (result: RankedTensor) {
        implements SECOND_IS_INIT;
        format "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)` \
                `outs` `(` $output `:` type($output) `)` `->` type($result)";
        verify = relayout::verify_input_transform;
    }

    /// The output of a convolution, from tiles in Winograd's domain to `NxHxWxF`.
    #[no_effects]
    op WinogradOutputTransform(value: RankedTensor, output: RankedTensor, #[attr] fmr: WinogradSizes) -> (result: RankedTensor) {
        implements SECOND_IS_INIT;
        format "attr-dict `fmr` `(` $fmr `)` `ins` `(` $value `:` type($value) `)` \
                `outs` `(` $output `:` type($output) `)` `->` type($result)";
        verify = relayout::verify_output_transform;
    }
}
