//! The rewrites of `vector` ops that need new ops.

use unbraid_ir::{DialectRegistry, Edit, InsertPoint, Ir, Op, Result, Value};
use unbraid_patterns::Rewriter;

use super::shape::{count, is_vector, sizes};
use super::*;
use crate::canonicalize::attach_patterns;

pub(super) fn register(registry: &mut DialectRegistry) {
    registry.add::<arith::Dialect>();
    attach_patterns! { registry;
        Extract { "extract-of-broadcast" extract_of_broadcast; }
        ExtractStridedSlice { "extract-slice-of-splat" |rw, op| keep_splat(rw, *op); }
        ShapeCast { "shape-cast-of-splat" |rw, op| keep_splat(rw, *op); }
        Transpose { "transpose-of-splat" |rw, op| keep_splat(rw, *op); }
        FromElements { "from-equal-elements" from_equal_elements; }
        Insert { "insert-every-element" insert_every_element; }
        CreateMask { "create-constant-mask" create_constant_mask; }
        Mask { "mask-needless" remove_mask; }
        MaskedLoad { "maskedload-uniform" |rw, op| load_uniformly(rw, *op); }
        ExpandLoad { "expandload-uniform" |rw, op| load_uniformly(rw, *op); }
        MaskedStore { "maskedstore-uniform" |rw, op| store_uniformly(rw, *op); }
        CompressStore { "compressstore-uniform" |rw, op| store_uniformly(rw, *op); }
        Gather { "gather-nothing" gather_nothing; }
        Scatter { "scatter-nothing" scatter_nothing; }
    }
}

fn replace_with_broadcast(rw: &mut Rewriter<'_>, op: Op, source: Value) -> Result {
    let ty = op.result(rw).ty(rw);
    if !fold::reaches(rw, source, ty) {
        return Err("the result is no broadcast of the source".into());
    }
    let new = Broadcast::build(rw, ty, source)?;
    rw.replace_op(op, new)
}

fn broadcast_source(ir: &Ir, op: Op) -> Result<Value> {
    Ok(op.operand(ir, 0).defined_by::<Broadcast>(ir).ok_or("the operand is no broadcast")?.source(ir))
}

fn extract_of_broadcast(rw: &mut Rewriter<'_>, op: Extract) -> Result {
    let source = broadcast_source(rw, *op)?;
    let added = sizes(rw, op.source(rw).ty(rw)).len() - sizes(rw, source.ty(rw)).len();
    if op.static_position(rw).len() > added {
        return Err("the position reaches into the source of the broadcast".into());
    }
    replace_with_broadcast(rw, *op, source)
}

/// Moving the elements of a vector changes only its shape if they are all the same.
fn keep_splat(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let source = broadcast_source(rw, op)?;
    if !sizes(rw, source.ty(rw)).is_empty() {
        return Err("the elements may differ".into());
    }
    replace_with_broadcast(rw, op, source)
}

fn from_equal_elements(rw: &mut Rewriter<'_>, op: FromElements) -> Result {
    let first = op.operand(rw, 0);
    if op.operands(rw).any(|element| element != first) {
        return Err("the elements differ".into());
    }
    replace_with_broadcast(rw, *op, first)
}

/// A chain of insertions that sets every element is a [`FromElements`].
fn insert_every_element(rw: &mut Rewriter<'_>, last: Insert) -> Result {
    let (result, is_scalar) = (last.result(rw), |op: &Insert| !is_vector(rw, op.value(rw).ty(rw)));
    let (ty, shape) = (result.ty(rw), sizes(rw, result.ty(rw)));
    if result.users(rw).any(|user| user.is::<Insert>(rw) && user.operand(rw, 1) == result)
        || ty.is_scalable(rw)
    {
        return Err("it does not end a chain".into());
    }
    let total = count(shape).filter(|&total| total <= MAX_ELEMENTS).ok_or("the vector is too large")?;
    let earlier = |op: &Insert| op.dest(rw).defined_by::<Insert>(rw).filter(|_| op.dest(rw).has_one_use(rw));
    let chain =
        std::iter::successors(Some(last), earlier).take_while(|op| is_scalar(op) && fold::is_exact(rw, *op));
    let mut set: Vec<_> =
        chain.take(total).map(|op| (flat_index(shape, op.static_position(rw)), op.value(rw))).collect();
    set.sort_by_key(|&(flat, _)| flat);
    if !set.iter().map(|&(flat, _)| flat).eq((0..total).map(Some)) {
        return Err("the chain does not set each element once".into());
    }
    let elements: Vec<Value> = set.into_iter().map(|(_, element)| element).collect();
    let new = FromElements::build(rw, ty, &elements)?;
    rw.replace_op(last, new)
}

fn create_constant_mask(rw: &mut Rewriter<'_>, op: CreateMask) -> Result {
    let known: Vec<Option<i64>> = op.operands(rw).map(|size| size.constant(rw)?.as_i64(rw)).collect();
    let lengths: Position = if known.iter().flatten().any(|&size| size <= 0) {
        Position::from_elem(0, known.len())
    } else {
        let clamp = |(size, all): (&Option<i64>, Dimension)| {
            size.filter(|_| !all.scalable).map(|size| size.min(all.size))
        };
        known
            .iter()
            .zip(mask::extents(rw, op.result(rw)))
            .map(clamp)
            .collect::<Option<_>>()
            .ok_or("a size is not known")?
    };
    let new = ConstantMask::build(rw, op.result(rw).ty(rw), &*lengths)?;
    rw.replace_op(op, new)
}

fn remove_mask(rw: &mut Rewriter<'_>, op: Mask) -> Result {
    let (mut results, is_full) = (op.yielded(rw), mask::uniform(rw, op.mask(rw)) == Some(true));
    match (op.masked_op(rw), op.passthru(rw), &*results) {
        (Some(inner), _, _) if is_full => rw.move_op(inner, InsertPoint::Before(*op)),
        (None, None, _) => {}
        (None, Some(other), &[only]) if other.ty(rw) == only.ty(rw) && same_shape(rw, op.mask(rw), only) => {
            results[0] = arith::Select::build(rw, op.mask(rw), only, other)?.result(rw);
        }
        _ => return Err("the mask may leave something out".into()),
    }
    rw.replace_op(op, results)
}

fn same_shape(ir: &Ir, a: Value, b: Value) -> bool {
    dimensions(ir, a.ty(ir)) == dimensions(ir, b.ty(ir))
}

/// The operands of a masked load or store whose mask is uniform.
struct Uniform {
    base: Value,
    indices: Vec<Value>,
    is_full: bool,
    vector: Value,
    alignment: Option<u64>,
}

impl Uniform {
    fn of(ir: &Ir, op: Op) -> Result<Self> {
        let operands: Vec<Value> = op.operands(ir).collect();
        let &[base, ref indices @ .., mask, vector] = &*operands else {
            return Err("it lacks operands".into());
        };
        let is_full = mask::uniform(ir, mask).ok_or("the mask is not uniform")?;
        let is_row = vector.ty(ir).rank(ir) == Some(1) && !indices.is_empty();
        if is_full && !(is_row && memory::has_unit_stride(ir, base.ty(ir))) {
            return Err("no plain access does the same".into());
        }
        let alignment =
            op.property(ir, "alignment").and_then(|bytes| bytes.as_i64(ir)).map(i64::cast_unsigned);
        Ok(Self { base, indices: indices.to_vec(), is_full, vector, alignment })
    }
}

fn load_uniformly(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let Uniform { base, indices, is_full, mut vector, alignment } = Uniform::of(rw, op)?;
    if is_full {
        vector = Load::build_with(rw, vector.ty(rw), base, &indices, None, alignment)?.result(rw);
    }
    rw.replace_op(op, vector)
}

fn store_uniformly(rw: &mut Rewriter<'_>, op: Op) -> Result {
    let Uniform { base, indices, is_full, vector, alignment } = Uniform::of(rw, op)?;
    if is_full {
        Store::build_with(rw, vector, base, &indices, None, alignment)?;
    }
    rw.erase_op(op);
    Ok(())
}

fn gather_nothing(rw: &mut Rewriter<'_>, op: Gather) -> Result {
    if mask::uniform(rw, op.mask(rw)) != Some(false) || is_masked(rw, op) {
        return Err("it may read something".into());
    }
    rw.replace_op(op, op.pass_thru(rw))
}

fn scatter_nothing(rw: &mut Rewriter<'_>, op: Scatter) -> Result {
    if mask::uniform(rw, op.mask(rw)) != Some(false) {
        return Err("it may write something".into());
    }
    let tensor: unbraid_ir::Values = op.results(rw).map(|_| op.base(rw)).collect();
    rw.replace_op(op, tensor)
}
