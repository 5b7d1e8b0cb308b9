//! Buffers. One is held as its descriptor, just as it is lowered: two pointers, an offset, sizes and strides.

use unbraid_ir::interfaces::{Execute, Inputs, Machine, Step, Storage, Stuck};
use unbraid_ir::{Attr, Datum, DialectRegistry, Ir, Type};

use super::control::{ONCE, mixed_lists};
use super::{Outcome, attach, nothing, one, word};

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

    /// All its indices, in row-major order.
    fn indices(&self) -> impl Iterator<Item = Vec<i64>> {
        let (count, strides) =
            (self.sizes.iter().fold(1, |all, &size| size.saturating_mul(all)), row_major(&self.sizes));
        (0..count)
            .map(move |at| strides.iter().zip(&self.sizes).map(|(stride, size)| at / stride % size).collect())
    }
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
    for indices in source.indices() {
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
    for (indices, value) in buffer.indices().zip(initial.into_iter().flatten()) {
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
