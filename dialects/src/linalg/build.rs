//! Builders that infer the result types and make the body. If one fails, it leaves nothing behind.

use unbraid_ir::text::Types;
use unbraid_ir::{
    AffineMap, Attr, AttrValue, BlockPoint, Build, Context, InsertPoint, Ir, Op, Result, Type, Value, Values,
};

use super::body::Plan;
use super::indexing::maps_attr;
use super::structured::{element, sizes};
use super::{
    Broadcast, Contract, Elementwise, ElementwiseKind, Generic, Indexing, IteratorType, Map, Reduce,
    Transpose, Yield,
};
use crate::tensor::is_tensor;

/// An op has a result for each output that is a tensor.
pub(super) fn result_types(ir: &Ir, outputs: &[Value]) -> Types {
    outputs.iter().map(|output| output.ty(ir)).filter(|&ty| is_tensor(ir, ty)).collect()
}

/// Gives `op` a block that takes an element of each operand, and that `fill` ends.
fn add_body<B: Build>(b: &mut B, op: Op, fill: impl FnOnce(&mut B, &[Value]) -> Result) -> Result {
    let (region, types) = (op.region(b, 0), op.operand_types(b).map(|ty| element(b, ty)).collect::<Types>());
    let block = b.create_block(BlockPoint::End(region), &types);
    let elements: Values = block.arguments(b).collect();
    b.at(InsertPoint::End(block), |b| fill(b, &elements))
}

/// Gives `op` the body that its kind stands for.
pub(super) fn add_standard_body(b: &mut impl Build, op: Op) -> Result {
    let cx = Context::clone(b);
    let plan = Plan::of(&cx, b, op).map_err(|why| op.error(b, why))?;
    add_body(b, op, |b, elements| plan.build(b, elements))
}

/// Builds an op, and then its body.
fn with_body<B: Build, T: Copy + Into<Op>, R: AsRef<[Value]>>(
    b: &mut B,
    make: impl FnOnce(&mut B) -> Result<T>,
    body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
) -> Result<T> {
    b.transaction(|b| {
        let op = make(b)?;
        add_body(b, op.into(), |b, elements| {
            body(b, elements).and_then(|it| Yield::build(b, it.as_ref())).map(drop)
        })?;
        Ok(op)
    })
}

fn with_standard_body<B: Build, T: Copy + Into<Op>>(
    b: &mut B,
    make: impl FnOnce(&mut B) -> Result<T>,
) -> Result<T> {
    b.transaction(|b| make(b).and_then(|op| add_standard_body(b, op.into()).map(|()| op)))
}

impl Generic {
    /// Builds the op. `body` takes an element of each input and output, and gives one for each output.
    pub fn with<B: Build, R: AsRef<[Value]>>(
        b: &mut B,
        inputs: &[Value],
        outputs: &[Value],
        indexing: &Indexing,
        body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
    ) -> Result<Self> {
        let (types, maps) = (result_types(b, outputs), maps_attr(b, &indexing.maps));
        let iterators: Vec<Attr> =
            indexing.iterators.iter().map(|&kind| IteratorType::to_attr(b, kind)).collect();
        with_body(b, |b| Self::build(b, &types, inputs, outputs, maps, &iterators), body)
    }
}

impl Map {
    /// Builds the op. `body` takes an element of each input and of `init`, and gives the new element.
    pub fn with<B: Build>(
        b: &mut B,
        inputs: &[Value],
        init: Value,
        body: impl FnOnce(&mut B, &[Value]) -> Result<Value>,
    ) -> Result<Self> {
        let types = result_types(b, &[init]);
        with_body(b, |b| Self::build(b, &types, inputs, init), |b, elements| Ok([body(b, elements)?]))
    }
}

impl Reduce {
    /// Builds the op. `body` takes an element of each input and init, and gives one for each init.
    pub fn with<B: Build, R: AsRef<[Value]>>(
        b: &mut B,
        inputs: &[Value],
        inits: &[Value],
        dimensions: &[i64],
        body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
    ) -> Result<Self> {
        if inputs.len() != inits.len() {
            return Err("a `linalg.reduce` needs an init for each input".into());
        }
        let types = result_types(b, inits);
        with_body(b, |b| Self::build(b, &types, &[inputs, inits].concat(), dimensions), body)
    }
}

impl Transpose {
    /// Builds the op with its body.
    pub fn of(b: &mut impl Build, input: Value, init: Value, permutation: &[i64]) -> Result<Self> {
        let types = result_types(b, &[init]);
        with_body(b, |b| Self::build(b, &types, input, init, permutation), |_, elements| Ok([elements[0]]))
    }
}

impl Broadcast {
    /// Builds the op with its body.
    pub fn of(b: &mut impl Build, input: Value, init: Value, dimensions: &[i64]) -> Result<Self> {
        let types = result_types(b, &[init]);
        with_body(b, |b| Self::build(b, &types, input, init, dimensions), |_, elements| Ok([elements[0]]))
    }
}

impl Contract {
    /// Builds the op with its body.
    pub fn of(b: &mut impl Build, inputs: [Value; 2], output: Value, maps: &[AffineMap; 3]) -> Result<Self> {
        let (types, maps) = (result_types(b, &[output]), maps_attr(b, maps));
        with_standard_body(b, |b| Self::build(b, &types, &inputs, &[output], maps))
    }
}

impl Elementwise {
    /// Builds the op with its body, on operands of one shape.
    pub fn of(b: &mut impl Build, kind: ElementwiseKind, inputs: &[Value], output: Value) -> Result<Self> {
        let (types, maps) =
            (result_types(b, &[output]), identity_maps(b, sizes(b, output).len(), inputs.len() + 1));
        with_standard_body(b, |b| Self::build(b, &types, inputs, &[output], kind, maps))
    }
}

/// What a `linalg.elementwise` has unless it is told otherwise.
pub(super) fn identity_maps(cx: &Context, rank: usize, count: usize) -> Attr {
    Attr::array(cx, &vec![Attr::affine_map(cx, &AffineMap::identity(rank)); count])
}

/// The types of the elements of operands of `types`.
pub(super) fn element_types(cx: &Context, types: &[Type]) -> Types {
    types.iter().map(|&ty| element(cx, ty)).collect()
}
