//! The dimensions of vector types, positions within them, and the result types that follow from operands.

use smallvec::SmallVec;
use unbraid_ir::{Context, Result, Type, TypeKind};

/// The most elements that a vector may have where it is taken apart or put together piece by piece.
pub const MAX_ELEMENTS: usize = 1 << 20;

/// One dimension of a vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimension {
    /// The size that the type states.
    pub size: i64,
    /// Whether the true size is that times [`VScale`](super::VScale).
    pub scalable: bool,
}

impl Dimension {
    /// A dimension that is not scalable.
    pub const fn fixed(size: i64) -> Self {
        Self { size, scalable: false }
    }
}

/// The dimensions of a vector type, outermost first.
pub type Dimensions = SmallVec<[Dimension; 4]>;

/// An index for each of the leading dimensions of a vector.
pub type Position = SmallVec<[i64; 4]>;

pub(super) fn is_vector(cx: &Context, ty: Type) -> bool {
    matches!(ty.kind(cx), TypeKind::Vector { .. })
}

/// The sizes of a vector type. Any other type has none.
pub(super) fn sizes(cx: &Context, ty: Type) -> &[i64] {
    if let TypeKind::Vector { shape, .. } = ty.kind(cx) { shape } else { &[] }
}

/// The element type of a vector. Any other type is its own.
pub(super) fn scalar(cx: &Context, ty: Type) -> Type {
    if let TypeKind::Vector { element, .. } = ty.kind(cx) { element } else { ty }
}

/// The product of `sizes`, if it fits.
pub(super) fn count(sizes: &[i64]) -> Option<usize> {
    sizes.iter().try_fold(1_usize, |count, &size| count.checked_mul(size.try_into().ok()?))
}

/// The dimensions of a vector type. Any other type has none.
pub fn dimensions(cx: &Context, ty: Type) -> Dimensions {
    let TypeKind::Vector { shape, scalable, .. } = ty.kind(cx) else { return Dimensions::new() };
    shape.iter().zip(scalable).map(|(&size, &scalable)| Dimension { size, scalable }).collect()
}

/// The vector type of these dimensions.
pub fn type_of(cx: &Context, dimensions: &[Dimension], element: Type) -> Type {
    let (shape, scalable): (Position, SmallVec<[bool; 4]>) =
        dimensions.iter().map(|dimension| (dimension.size, dimension.scalable)).unzip();
    Type::new(cx, TypeKind::Vector { shape: &shape, scalable: &scalable, element })
}

/// What a position of `depth` indices selects from the vector type `ty`: a vector of lower rank, or an
/// element if no dimension is left.
///
/// ```
/// use unbraid_dialects::vector::part_type;
/// use unbraid_ir::{Context, Type};
///
/// let cx = Context::new();
/// let matrix = Type::vector(&cx, &[2, 4], Type::F32);
/// assert_eq!(part_type(&cx, matrix, 1), Type::vector(&cx, &[4], Type::F32));
/// assert_eq!(part_type(&cx, matrix, 2), Type::F32);
/// ```
pub fn part_type(cx: &Context, ty: Type, depth: usize) -> Type {
    match ty.kind(cx) {
        TypeKind::Vector { shape, scalable, element } if depth < shape.len() => {
            Type::new(cx, TypeKind::Vector { shape: &shape[depth..], scalable: &scalable[depth..], element })
        }
        _ => scalar(cx, ty),
    }
}

/// Each position within `sizes`, in row-major order. With no sizes there is one, which is empty.
pub fn positions(sizes: &[i64]) -> impl Iterator<Item = Position> + use<> {
    let sizes = Position::from_slice(sizes);
    let first = sizes.iter().all(|&size| size > 0).then(|| Position::from_elem(0, sizes.len()));
    std::iter::successors(first, move |last| {
        let carried = last.iter().zip(&sizes).rposition(|(&index, &size)| index + 1 < size)?;
        let mut next = last.clone();
        next[carried] += 1;
        next[carried + 1..].fill(0);
        Some(next)
    })
}

/// How many [`positions`] come before `position`. It is `None` if that is out of range or does not fit.
pub fn flat_index(sizes: &[i64], position: &[i64]) -> Option<usize> {
    let flat = sizes.iter().zip(position).try_fold(0_i64, |flat, (&size, &index)| {
        flat.checked_mul(size)?.checked_add(index).filter(|_| (0..size).contains(&index))
    });
    flat.filter(|_| sizes.len() == position.len())?.try_into().ok()
}

/// The inverse of [`flat_index`].
pub(super) fn position_of(sizes: &[i64], flat: usize) -> Position {
    let (mut position, mut rest) = (Position::from_slice(sizes), flat as i64);
    for index in position.iter_mut().rev() {
        let size = (*index).max(1);
        (*index, rest) = (rest % size, rest / size);
    }
    position
}

pub(super) fn element_types(cx: &Context, ty: Type) -> Result<Vec<Type>> {
    let count = count(sizes(cx, ty)).filter(|&count| count <= MAX_ELEMENTS);
    let count = count.ok_or_else(|| format!("`{}` has more than {MAX_ELEMENTS} elements", ty.display(cx)))?;
    Ok(vec![scalar(cx, ty); count])
}

pub(super) fn transposed(cx: &Context, ty: Type, permutation: &[i64]) -> Result<Type> {
    let (old, mut sorted) = (dimensions(cx, ty), Position::from_slice(permutation));
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..old.len() as i64) {
        return Err(
            format!("{permutation:?} does not name each dimension of `{}` once", ty.display(cx)).into()
        );
    }
    let new: Dimensions = permutation.iter().map(|&from| old[from as usize]).collect();
    Ok(type_of(cx, &new, scalar(cx, ty)))
}

pub(super) fn shuffled(cx: &Context, ty: Type, mask: &[i64]) -> Result<Type> {
    if mask.is_empty() {
        return Err("the mask is empty".into());
    }
    let first = Dimension::fixed(mask.len() as i64);
    let new: Dimensions = [first].into_iter().chain(dimensions(cx, ty).into_iter().skip(1)).collect();
    Ok(type_of(cx, &new, scalar(cx, ty)))
}

fn with_last(cx: &Context, ty: Type, resize: fn(i64) -> Option<i64>) -> Option<Type> {
    let mut new = dimensions(cx, ty);
    let last = new.pop().unwrap_or(Dimension::fixed(1));
    new.push(Dimension { size: resize(last.size)?, ..last });
    Some(type_of(cx, &new, scalar(cx, ty)))
}

pub(super) fn doubled(cx: &Context, ty: Type) -> Result<Type> {
    with_last(cx, ty, |size| size.checked_mul(2)).ok_or("twice the last dimension is too large".into())
}

pub(super) fn halved(cx: &Context, ty: Type) -> Result<Type> {
    with_last(cx, ty, |size| (size % 2 == 0).then_some(size / 2)).ok_or("the last dimension is odd".into())
}

pub(super) fn outer(cx: &Context, lhs: Type, rhs: Type) -> Type {
    let both: Dimensions = dimensions(cx, lhs).into_iter().chain(dimensions(cx, rhs)).collect();
    type_of(cx, &both, scalar(cx, lhs))
}
