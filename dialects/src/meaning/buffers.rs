//! Buffers. One is held as its descriptor, just as it is lowered: two pointers, an offset, sizes and strides.

use std::cmp::Ordering::{Greater, Less};

use unbraid_ir::interfaces::{Execute, Inputs, Machine, Step, Storage, Stuck};
use unbraid_ir::{Attr, Datum, DialectRegistry, Ir, Type};

use super::control::{ONCE, mixed_lists};
use super::float::{Operator, Real};
use super::{Outcome, attach, nothing, one, word};
use crate::memref::AtomicRMWKind;
use crate::shapes::{Reassociation, reassociation};

#[derive(Clone)]
pub(crate) struct Buffer {
    allocated: i64,
    aligned: i64,
    offset: i64,
    pub(crate) sizes: Vec<i64>,
    strides: Vec<i64>,
}

fn words(data: &[Datum]) -> Outcome<Vec<i64>> {
    data.iter().map(word).collect()
}

fn row_major(sizes: &[i64]) -> Vec<i64> {
    (1..=sizes.len())
        .map(|next| sizes[next..].iter().fold(1, |all, &size| size.saturating_mul(all)))
        .collect()
}

impl Buffer {
    pub(crate) fn of(datum: &Datum) -> Outcome<Self> {
        let Datum::Parts(parts) = datum else { return Err(word(datum).err().unwrap_or(Stuck::Unknown)) };
        let [allocated, aligned, offset, ref rest @ ..] = words(parts)?[..] else {
            return Err(Stuck::Unknown);
        };
        let (sizes, strides) = rest.split_at(rest.len() / 2);
        Ok(Self { allocated, aligned, offset, sizes: sizes.to_vec(), strides: strides.to_vec() })
    }

    /// A buffer of type `ty` at address 0. Its dynamic sizes come from `dynamic`.
    fn fresh(ir: &Ir, ty: Type, dynamic: &[Datum]) -> Outcome<Self> {
        let mut dynamic = dynamic.iter().map(word);
        let size = |&size: &i64| {
            if size == Type::DYNAMIC { dynamic.next().ok_or(Stuck::Unknown)? } else { Ok(size) }
        };
        let sizes = ty.shape(ir).ok_or(Stuck::Unknown)?.iter().map(size).collect::<Outcome<Vec<_>>>()?;
        let (strides, offset) = match ty.layout(ir) {
            None => (row_major(&sizes), 0),
            Some(_) => ty.strides_and_offset(ir).ok_or(Stuck::Unknown)?,
        };
        match () {
            () if sizes.iter().any(|&size| size < 0) => Err(Stuck::Undefined("a size is negative")),
            () if strides.iter().chain([&offset]).any(|&it| it < 0) => Err(Stuck::Unknown),
            () => Ok(Self { allocated: 0, aligned: 0, offset, sizes, strides }),
        }
    }

    fn at(self, address: u64) -> Self {
        Self { allocated: address as i64, aligned: address as i64, ..self }
    }

    /// The number of elements from the aligned pointer to past the last.
    fn extent(&self) -> u64 {
        let spans =
            self.sizes.iter().zip(&self.strides).map(|(size, stride)| (size - 1).saturating_mul(*stride));
        if self.sizes.contains(&0) { 0 } else { spans.fold(self.offset + 1, i64::saturating_add) as u64 }
    }

    fn position(&self, indices: &[i64]) -> i64 {
        indices
            .iter()
            .zip(&self.strides)
            .fold(self.offset, |at, (index, stride)| at.wrapping_add(index.wrapping_mul(*stride)))
    }

    /// The address of the element at `indices`.
    pub(crate) fn address(
        &self,
        machine: &dyn Machine,
        ir: &Ir,
        element: Type,
        indices: &[i64],
    ) -> Outcome<u64> {
        if !indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index)) {
            return Err(Stuck::Undefined("an index is out of bounds"));
        }
        let bytes = element_size(machine, ir, element)? as i64;
        Ok(self.aligned.wrapping_add(self.position(indices).wrapping_mul(bytes)) as u64)
    }
}

/// All indices below `sizes`, in row-major order.
pub(crate) fn indices(sizes: &[i64]) -> impl Iterator<Item = Vec<i64>> {
    let (count, strides) = (sizes.iter().fold(1, |all, &size| size.saturating_mul(all)), row_major(sizes));
    (0..count).map(move |at| strides.iter().zip(sizes).map(|(stride, size)| at / stride % size).collect())
}

impl From<Buffer> for Datum {
    fn from(Buffer { allocated, aligned, offset, sizes, strides }: Buffer) -> Self {
        Self::parts([allocated, aligned, offset].into_iter().chain(sizes).chain(strides).map(Self::from))
    }
}

fn element_size(machine: &dyn Machine, ir: &Ir, element: Type) -> Outcome<u64> {
    machine.layout().size(ir, element).ok_or(Stuck::Unknown)
}

fn result_type(x: &Inputs<'_>) -> Type {
    x.op().result(x.ir()).ty(x.ir())
}

fn property(x: &Inputs<'_>, name: &str) -> Outcome<Attr> {
    x.op().property(x.ir(), name).ok_or(Stuck::Unknown)
}

pub(crate) fn register(registry: &mut DialectRegistry) {
    let rows = [
        ("alloc", Execute::new(|machine, x| one(allocate(machine, x, Storage::Heap, result_type(x))?))),
        ("alloca", Execute::new(|machine, x| one(allocate(machine, x, Storage::Stack, result_type(x))?))),
        ("alloca_scope", ONCE),
        (
            "dealloc",
            Execute::new(|machine, x| machine.free(Buffer::of(x.get(0))?.allocated as u64).and(nothing())),
        ),
        ("load", Execute::new(|machine, x| one(machine.load(accessed(machine, x, 0)?, result_type(x))?))),
        ("store", Execute::new(store)),
        ("copy", Execute::new(copy)),
        ("cast assume_alignment memory_space_cast", Execute::new(|_, x| one(x.get(0).clone()))),
        ("dim", Execute::new(dimension)),
        ("rank", Execute::new(|_, x| one(Buffer::of(x.get(0))?.sizes.len() as i64))),
        ("global", Execute::new(global)),
        ("get_global", Execute::new(get_global)),
        ("subview", Execute::new(subview)),
        ("reinterpret_cast", Execute::new(reinterpret)),
        ("expand_shape", Execute::new(expand)),
        ("collapse_shape", Execute::new(collapse)),
        ("transpose", Execute::new(transpose)),
        ("reshape", Execute::new(reshape)),
        ("view", Execute::new(view)),
        ("realloc", Execute::new(reallocate)),
        ("atomic_rmw", Execute::new(atomic)),
        ("generic_atomic_rmw", Execute::new(generic_atomic)),
        ("distinct_objects", Execute::new(|_, x| Ok(Step::Done(x.all().to_vec())))),
        ("prefetch", Execute::new(|_, _| nothing())),
        ("extract_strided_metadata", Execute::new(metadata)),
        ("extract_aligned_pointer_as_index", Execute::new(|_, x| one(Buffer::of(x.get(0))?.aligned))),
    ];
    attach(registry, "memref", &rows);
}

fn allocate(machine: &mut dyn Machine, x: &Inputs<'_>, storage: Storage, ty: Type) -> Outcome<Buffer> {
    let buffer = Buffer::fresh(x.ir(), ty, x.all())?;
    let bytes = buffer.extent().saturating_mul(element_size(machine, x.ir(), ty.element_or_self(x.ir()))?);
    Ok(buffer.at(machine.allocate(storage, bytes)?))
}

/// The address that the buffer at `index` and the operands after it stand for.
fn accessed(machine: &dyn Machine, x: &Inputs<'_>, index: usize) -> Outcome<u64> {
    Buffer::of(x.get(index))?.address(machine, x.ir(), x.ty(index), &words(&x.all()[index + 1..])?)
}

fn store(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    machine.store(accessed(machine, x, 1)?, x.ty(1), x.get(0))?;
    nothing()
}

fn copy(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, element, source, target) = (x.ir(), x.ty(0), Buffer::of(x.get(0))?, Buffer::of(x.get(1))?);
    if source.sizes != target.sizes {
        return Err(Stuck::Undefined("the shapes differ"));
    }
    for indices in indices(&source.sizes) {
        let [to, from] = [&target, &source].map(|buffer| buffer.address(machine, ir, element, &indices));
        machine.copy(to?, from?, element_size(machine, ir, element)?)?;
    }
    nothing()
}

fn dimension(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let sizes = Buffer::of(x.get(0))?.sizes;
    one(*sizes.get(word(x.get(1))? as usize).ok_or(Stuck::Undefined("there is no such dimension"))?)
}

fn global(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, ty) = (x.ir(), property(x, "type")?.as_type(x.ir()).ok_or(Stuck::Unknown)?);
    let (buffer, element) = (allocate(machine, x, Storage::Global(x.op()), ty)?, ty.element_or_self(ir));
    let initial = property(x, "initial_value").ok().and_then(|value| value.elements(ir));
    for (indices, value) in indices(&buffer.sizes).zip(initial.into_iter().flatten()) {
        machine.store(
            buffer.address(machine, ir, element, &indices)?,
            element,
            &Datum::from_attr(ir, value),
        )?;
    }
    nothing()
}

fn get_global(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    one(Buffer::fresh(x.ir(), result_type(x), &[])?.at(machine.address_of(property(x, "name")?)?))
}

const SLICE: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

fn subview(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (ir, source, slice) = (x.ir(), Buffer::of(x.get(0))?, words(&mixed_lists(x, 1, &SLICE)?)?);
    let rank = source.sizes.len();
    let (offsets, sizes, steps) = (&slice[..rank], &slice[rank..2 * rank], &slice[2 * rank..]);
    let written = property(x, SLICE[1])?.as_dense_array(ir).unwrap_or_default();
    // Which dimension of size 1 is dropped makes no difference to any address.
    let mut kept = result_type(x).shape(ir).unwrap_or_default().iter().peekable();
    let dimensions =
        (0..rank).filter(|&at| kept.next_if(|&&size| size == written[at] || written[at] != 1).is_some());
    let (sizes, strides) =
        dimensions.map(|at| (sizes[at], source.strides[at].wrapping_mul(steps[at]))).unzip();
    one(Buffer { offset: source.position(offsets), sizes, strides, ..source })
}

fn reinterpret(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let Buffer { allocated, aligned, .. } = Buffer::of(x.get(0))?;
    one(Datum::parts([allocated.into(), aligned.into()].into_iter().chain(mixed_lists(x, 1, &SLICE)?)))
}

fn metadata(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let Buffer { allocated, aligned, offset, sizes, strides } = Buffer::of(x.get(0))?;
    let base = Buffer { allocated, aligned, offset: 0, sizes: Vec::new(), strides: Vec::new() };
    let numbers = [offset].into_iter().chain(sizes).chain(strides).map(Datum::from);
    Ok(Step::Done([base.into()].into_iter().chain(numbers).collect()))
}

fn groups(x: &Inputs<'_>) -> Outcome<Reassociation> {
    let groups = property(x, "reassociation")?.as_array(x.ir());
    groups.and_then(|groups| reassociation(x.ir(), groups)).ok_or(Stuck::Unknown)
}

fn expand(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (source, sizes) = (Buffer::of(x.get(0))?, words(&mixed_lists(x, 1, &["static_output_shape"])?)?);
    let mut strides = vec![1; sizes.len()];
    for ((group, &size), &stride) in groups(x)?.iter().zip(&source.sizes).zip(&source.strides) {
        let mut inner = 1_i64;
        for &dimension in group.iter().rev() {
            strides[dimension] = stride.wrapping_mul(inner);
            inner = inner.saturating_mul(sizes[dimension]);
        }
        if inner != size {
            return Err(Stuck::Undefined("the sizes of a group do not make up the one that it splits"));
        }
    }
    one(Buffer { sizes, strides, ..source })
}

fn collapse(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (source, mut sizes, mut strides) = (Buffer::of(x.get(0))?, Vec::new(), Vec::new());
    for group in groups(x)? {
        let (mut size, mut stride) = (1_i64, source.strides[group[0]]);
        for &dimension in group.iter().rev().filter(|&&dimension| source.sizes[dimension] != 1) {
            if size == 1 {
                stride = source.strides[dimension];
            } else if source.strides[dimension] != stride.wrapping_mul(size) {
                return Err(Stuck::Undefined("it merges dimensions that are not contiguous"));
            }
            size = size.saturating_mul(source.sizes[dimension]);
        }
        sizes.push(size);
        strides.push(stride);
    }
    one(Buffer { sizes, strides, ..source })
}

fn transpose(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let order = property(x, "permutation")?.as_affine_map(x.ir()).and_then(|map| map.result_dimensions());
    let source = Buffer::of(x.get(0))?;
    let (sizes, strides) =
        order.ok_or(Stuck::Unknown)?.into_iter().map(|at| (source.sizes[at], source.strides[at])).unzip();
    one(Buffer { sizes, strides, ..source })
}

fn reshape(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let shape = Buffer::of(x.get(1))?;
    let size = |at: Vec<i64>| word(&machine.load(shape.address(machine, x.ir(), x.ty(1), &at)?, x.ty(1))?);
    let sizes = indices(&shape.sizes).map(size).collect::<Outcome<Vec<_>>>()?;
    one(Buffer { strides: row_major(&sizes), sizes, ..Buffer::of(x.get(0))? })
}

fn view(_: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let Buffer { allocated, aligned, .. } = Buffer::of(x.get(0))?;
    let aligned = aligned.wrapping_add(word(x.get(1))?);
    one(Buffer { allocated, aligned, ..Buffer::fresh(x.ir(), result_type(x), &x.all()[2..])? })
}

fn reallocate(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (old, new) = (Buffer::of(x.get(0))?, Buffer::fresh(x.ir(), result_type(x), &x.all()[1..])?);
    let bytes = element_size(machine, x.ir(), x.ty(0))?;
    let address = machine.allocate(Storage::Heap, new.extent().saturating_mul(bytes))?;
    if let kept @ 1.. = old.extent().min(new.extent()) {
        machine.copy(address, old.aligned as u64, kept.saturating_mul(bytes))?;
    }
    machine.free(old.allocated as u64)?;
    one(new.at(address))
}

/// What `kind` makes of two numbers of type `ty`.
pub(crate) fn combine(ir: &Ir, kind: AtomicRMWKind, ty: Type, old: &Datum, new: &Datum) -> Outcome {
    use AtomicRMWKind as Kind;
    let unsigned = |value: &unbraid_ir::Int| value.wrap_unsigned(ty.integer_width(ir).unwrap_or_default());
    match (old, new, ty.as_float(ir)) {
        _ if kind == Kind::Assign => Ok(new.clone()),
        (Datum::Int(a), Datum::Int(b), _) => Ok(Datum::from(match kind {
            Kind::AddI => a + b,
            Kind::MulI => a * b,
            Kind::AndI => a & b,
            Kind::OrI => a | b,
            Kind::XOrI => a ^ b,
            Kind::MaxS => a.max(b).clone(),
            Kind::MinS => a.min(b).clone(),
            Kind::MaxU => unsigned(a).max(unsigned(b)),
            _ => unsigned(a).min(unsigned(b)),
        })
        .wrapped(ir, ty)),
        (&Datum::Float(a), &Datum::Float(b), Some(format)) => {
            let operator = match kind {
                Kind::AddF => Operator::Add,
                Kind::MulF => Operator::Multiply,
                Kind::MaximumF => Operator::Extreme(Greater),
                Kind::MinimumF => Operator::Extreme(Less),
                Kind::MaxNumF => Operator::ExtremeNumber(Greater),
                _ => Operator::ExtremeNumber(Less),
            };
            let [a, b] = [a, b].map(|bits| Real { kind: format, bits });
            Ok(Datum::Float(operator.on(a, b)?.bits))
        }
        _ => Ok(Datum::Poison),
    }
}

fn atomic(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let kind = property(x, "kind")?.cast::<AtomicRMWKind>(x.ir()).ok_or(Stuck::Unknown)?;
    let (address, ty) = (accessed(machine, x, 1)?, x.ty(0));
    let old = machine.load(address, ty)?;
    machine.store(address, ty, &combine(x.ir(), kind, ty, &old, x.get(0))?)?;
    one(old)
}

fn generic_atomic(machine: &mut dyn Machine, x: &Inputs<'_>) -> Outcome<Step> {
    let (address, ty) = (accessed(machine, x, 0)?, x.ty(0));
    let old = machine.load(address, ty)?;
    match machine.resumed() {
        None => Ok(Step::Enter(x.op().region(x.ir(), 0), vec![old])),
        Some((_, new)) => machine.store(address, ty, new.first().ok_or(Stuck::Unknown)?).and(one(old)),
    }
}
