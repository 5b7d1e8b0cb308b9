//! All that can be seen of one call, and whether another call does the same.
//!
//! Addresses differ from run to run, so a buffer is seen as its elements, and any other pointer as null or not.

use std::fmt::Write;

use unbraid_ir::interfaces::{Machine, Storage, Stuck};
use unbraid_ir::{Context, Datum, Ir, Op, Representation, Type, TypeKind};

use crate::machine::entry_of;
use crate::machine::host::address;
use crate::shape::{self, Typed};
use crate::{Cause, Interpreter, Trap};

/// The size of each dynamic dimension of a buffer that is an input.
const DYNAMIC_SIZE: i64 = 4;

/// The type that an input for a `ty` has: for a buffer, the tensor of its elements.
pub(crate) fn input_type(cx: &Context, ty: Type) -> Type {
    let TypeKind::MemRef { shape: Some(shape), element, .. } = ty.kind(cx) else { return ty };
    let sizes: Vec<i64> =
        shape.iter().map(|&size| if size == Type::DYNAMIC { DYNAMIC_SIZE } else { size }).collect();
    Type::tensor(cx, &sizes, element)
}

/// One thing that a call did, under a name such as "the results".
pub(crate) struct Sight {
    name: String,
    /// The types that the function before the change has for these values.
    types: Vec<Type>,
    leaves: Vec<Typed>,
}

/// A function, and the types of its arguments before the change.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) name: &'a str,
    pub(crate) types: &'a [Type],
    pub(crate) fuel: u64,
}

/// Calls `subject` in `module`. What it does is read with the types of `before`, if it is given.
pub(crate) fn observe(
    ir: &Ir,
    module: Op,
    subject: Subject<'_>,
    input: &[Datum],
    before: Option<&[Sight]>,
) -> Result<Vec<Sight>, Trap> {
    let entry = entry_of(ir, module, subject.name)?;
    let function = entry.parent_op(ir).unwrap_or(module);
    let unreadable = |stuck| match stuck {
        Stuck::Unknown => Trap::new(
            Cause::Unsupported,
            function
                .error(ir, "passes values whose scalars are not known, or are not those of the types before"),
        ),
        other => Trap::at(ir, function, other),
    };
    let mut machine = Interpreter::new(ir, module)?;
    let placed =
        subject.types.iter().zip(input).map(|(&ty, datum)| Ok((ty, place(ir, &mut machine, ty, datum)?)));
    let arguments = placed.collect::<Result<Vec<Typed>, _>>().map_err(unreadable)?;
    let pieces = shape::reinterpret(ir, &arguments, &entry.argument_types(ir).collect::<Vec<_>>());
    let results = machine.fuel(subject.fuel).call_block(entry, &pieces.map_err(unreadable)?)?;

    let mut seen: Vec<_> =
        machine.events().iter().map(|it| (format!("`{}` is given", it.name), it.arguments.clone())).collect();
    seen.push(("it returns".to_owned(), results));
    let buffers = arguments.into_iter().enumerate().filter(|(_, (ty, _))| input_type(ir, *ty) != *ty);
    seen.extend(buffers.map(|(index, buffer)| (format!("argument {index} is left as"), vec![buffer])));
    let sight = |(index, (name, values)): (usize, (String, Vec<Typed>))| {
        let model = before.and_then(|before| before.get(index)).filter(|model| model.name == name);
        let types = model.map_or_else(|| values.iter().map(|(ty, _)| *ty).collect(), |it| it.types.clone());
        let data = shape::reinterpret(ir, &values, &types)?;
        let mut leaves = Vec::new();
        types.iter().zip(&data).try_for_each(|(&ty, datum)| look(ir, &machine, ty, datum, &mut leaves))?;
        Ok(Sight { name, types, leaves })
    };
    seen.into_iter().enumerate().map(sight).collect::<Result<_, _>>().map_err(unreadable)
}

/// The argument for an input: a buffer is allocated and filled, with its strides if it has static ones.
fn place(cx: &Context, machine: &mut Interpreter<'_>, ty: Type, input: &Datum) -> Result<Datum, Stuck> {
    let contents = input_type(cx, ty);
    let (Some(sizes), true) = (contents.shape(cx), contents != ty) else { return Ok(input.clone()) };
    let (mut strides, offset) = ty.strides_and_offset(cx).ok_or(Stuck::Unknown)?;
    let (offset, mut extent) = (offset.max(0), 1_i64);
    for (stride, &size) in strides.iter_mut().zip(sizes).rev() {
        *stride = if *stride == Type::DYNAMIC { extent } else { *stride };
        extent = extent.saturating_add(stride.saturating_mul((size - 1).max(0)));
    }
    let element = ty.element_or_self(cx);
    let size = machine.layout().size(cx, element).ok_or(Stuck::Unknown)?;
    let start =
        machine.allocate(Storage::Heap, (extent.saturating_add(offset) as u64).saturating_mul(size))?;
    let numbers =
        [start as i64, start as i64, offset].into_iter().chain(sizes.iter().copied()).chain(strides);
    let buffer = Datum::parts(numbers.map(Datum::from));
    for (index, at) in element_addresses(&buffer, sizes.len(), size)?.into_iter().enumerate() {
        machine.store(at, element, input.part(index))?;
    }
    Ok(buffer)
}

/// The addresses of a buffer's elements, in row-major order.
fn element_addresses(buffer: &Datum, rank: usize, size: u64) -> Result<Vec<u64>, Stuck> {
    let field = |index| address(buffer.part(index));
    let mut addresses = vec![field(1)?.wrapping_add(field(2)?.wrapping_mul(size))];
    for dimension in 0..rank {
        let (count, step) = (field(3 + dimension)?, field(3 + rank + dimension)?.wrapping_mul(size));
        if count.saturating_mul(addresses.len() as u64) > 1 << 20 {
            return Err(Stuck::Unknown);
        }
        let row = |start: u64| (0..count).map(move |index| start.wrapping_add(index.wrapping_mul(step)));
        addresses = addresses.into_iter().flat_map(row).collect();
    }
    Ok(addresses)
}

fn look(
    cx: &Context,
    machine: &Interpreter<'_>,
    ty: Type,
    datum: &Datum,
    out: &mut Vec<Typed>,
) -> Result<(), Stuck> {
    if let (TypeKind::MemRef { shape: Some(sizes), element, .. }, Datum::Parts(_)) = (ty.kind(cx), datum) {
        let size = machine.layout().size(cx, element).ok_or(Stuck::Unknown)?;
        for at in element_addresses(datum, sizes.len(), size)? {
            out.extend(shape::leaves(cx, &[(element, machine.load(at, element)?)])?);
        }
        return Ok(());
    }
    let leaves = match shape::leaves(cx, &[(ty, datum.clone())]) {
        // A type that does not say what it is made of can still be compared with itself.
        Err(Stuck::Unknown) => vec![(ty, datum.clone())],
        leaves => leaves?,
    };
    out.extend(leaves.into_iter().map(|(ty, leaf)| match ty.representation(cx) {
        Some(Representation::Pointer(_)) if leaf != Datum::Poison => (Type::I1, (leaf != 0.into()).into()),
        _ => (ty, leaf),
    }));
    Ok(())
}

/// Whether `after` may stand for `before`. Anything may stand for poison, and any NaN for another.
pub(crate) fn refines(cx: &Context, ty: Type, before: &Datum, after: &Datum) -> bool {
    let is_nan = |bits| ty.as_float(cx).is_some_and(|kind| kind.bits_to_f64(bits).is_nan());
    match (before, after) {
        (Datum::Poison, _) => true,
        (&Datum::Float(before), &Datum::Float(after)) if is_nan(before) => is_nan(after),
        _ => before == after,
    }
}

/// The first thing that `after` does and `before` does not allow, in words for each.
pub(crate) fn difference(cx: &Context, before: &[Sight], after: &[Sight]) -> Option<[String; 2]> {
    let agree = |a: &Sight, b: &Sight| {
        let mut pairs = a.leaves.iter().zip(&b.leaves);
        a.name == b.name
            && a.leaves.len() == b.leaves.len()
            && pairs.all(|((ty, before), (_, after))| refines(cx, *ty, before, after))
    };
    let (a, b) = before.iter().zip(after).find(|(a, b)| !agree(a, b))?;
    Some([a, b].map(|sight| format!("{} ({})", sight.name, spell(cx, &sight.leaves))))
}

/// `leaves`, with commas between.
pub(crate) fn spell(cx: &Context, leaves: &[Typed]) -> String {
    let mut text = String::new();
    for (index, (ty, leaf)) in leaves.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        _ = match (leaf, ty.as_float(cx)) {
            (Datum::Int(value), _) if *ty == Type::I1 => write!(text, "{}", *value != 0),
            (Datum::Int(value), _) => write!(text, "{value}"),
            (&Datum::Float(bits), Some(kind)) => write!(text, "{:?}", kind.bits_to_f64(bits)),
            (Datum::Attr(attr), _) => write!(text, "{}", attr.display(cx)),
            (Datum::Poison, _) => write!(text, "poison"),
            (other, _) => write!(text, "{other:?}"),
        };
    }
    text
}
