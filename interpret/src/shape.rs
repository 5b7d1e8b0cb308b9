//! A value as a list of scalars, its *leaves*, in the order that a 1→N conversion gives its pieces.
//!
//! That is what lets a value be read as other types: across a cast, and across a changed signature.

use unbraid_ir::interfaces::Stuck;
use unbraid_ir::{Context, Datum, Int, Representation, Type, TypeKind};

/// Limits on one value, which keep a hostile type from using up memory or the stack.
const MAX_LEAVES: usize = 1 << 20;
const MAX_DEPTH: usize = 256;

/// A value and its type.
pub(crate) type Typed = (Type, Datum);

/// The types of the [parts](Datum::Parts) of a `ty`, unless it is a scalar.
pub(crate) fn parts(cx: &Context, ty: Type) -> Result<Option<Vec<Type>>, Stuck> {
    let repeat = |element, count: Option<u64>| {
        let count = count.filter(|&count| count <= MAX_LEAVES as u64).ok_or(Stuck::Unknown)?;
        Ok(Some(vec![element; count as usize]))
    };
    match ty.kind(cx) {
        TypeKind::MemRef { shape, .. } => repeat(Type::INDEX, shape.map(|it| 3 + 2 * it.len() as u64)),
        TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } => {
            repeat(element, ty.element_count(cx).filter(|_| !ty.is_scalable(cx)))
        }
        _ => match ty.representation(cx).ok_or(Stuck::Unknown)? {
            Representation::Struct { fields, .. } => Ok(Some(fields)),
            Representation::Array { element, length } | Representation::Vector { element, length } => {
                repeat(element, Some(length))
            }
            _ => Ok(None),
        },
    }
}

/// Goes through the parts of a value, within the limits.
struct Descent<'a> {
    cx: &'a Context,
    budget: usize,
}

impl Descent<'_> {
    fn parts(&mut self, ty: Type, depth: usize) -> Result<Option<Vec<Type>>, Stuck> {
        self.budget = self.budget.checked_sub(1).filter(|_| depth < MAX_DEPTH).ok_or(Stuck::Unknown)?;
        parts(self.cx, ty)
    }

    fn flatten(&mut self, ty: Type, datum: &Datum, depth: usize, out: &mut Vec<Typed>) -> Result<(), Stuck> {
        let Some(types) = self.parts(ty, depth)? else {
            out.push((ty, datum.clone()));
            return Ok(());
        };
        match datum {
            Datum::Parts(parts) if parts.len() != types.len() => Err(Stuck::Unknown),
            Datum::Attr(_) => Err(Stuck::Unknown),
            _ => (0..types.len()).try_for_each(|at| self.flatten(types[at], datum.part(at), depth + 1, out)),
        }
    }

    fn build(&mut self, ty: Type, depth: usize, leaf: &mut Source<'_>) -> Result<Datum, Stuck> {
        let Some(types) = self.parts(ty, depth)? else { return leaf(ty) };
        types
            .into_iter()
            .map(|part| self.build(part, depth + 1, leaf))
            .collect::<Result<_, _>>()
            .map(Datum::Parts)
    }
}

type Source<'a> = dyn FnMut(Type) -> Result<Datum, Stuck> + 'a;

/// The leaves of `values`.
pub(crate) fn leaves(cx: &Context, values: &[Typed]) -> Result<Vec<Typed>, Stuck> {
    let (mut descent, mut out) = (Descent { cx, budget: 2 * MAX_LEAVES }, Vec::new());
    values.iter().try_for_each(|(ty, datum)| descent.flatten(*ty, datum, 0, &mut out))?;
    Ok(out)
}

/// A value for each of `types`, whose leaves come from `leaf`.
pub(crate) fn build(cx: &Context, types: &[Type], leaf: &mut Source<'_>) -> Result<Vec<Datum>, Stuck> {
    let mut descent = Descent { cx, budget: 2 * MAX_LEAVES };
    types.iter().map(|&ty| descent.build(ty, 0, leaf)).collect()
}

/// The types of the leaves of `types`.
pub(crate) fn leaf_types(cx: &Context, types: &[Type]) -> Result<Vec<Type>, Stuck> {
    let blank: Vec<Typed> = types.iter().map(|&ty| (ty, Datum::Poison)).collect();
    Ok(leaves(cx, &blank)?.into_iter().map(|(ty, _)| ty).collect())
}

/// The bits in a scalar. An index and an address have 64.
pub(crate) fn width(cx: &Context, ty: Type) -> u32 {
    match ty.representation(cx) {
        Some(Representation::Bits(width) | Representation::Float(width)) => width,
        _ => Type::INDEX_WIDTH,
    }
}

/// The bits of a scalar, as a number that is not negative.
pub(crate) fn to_bits(cx: &Context, ty: Type, datum: &Datum) -> Result<Int, Stuck> {
    match datum {
        Datum::Int(value) => Ok(value.wrap_unsigned(width(cx, ty))),
        Datum::Float(bits) => Ok(Int::from(*bits)),
        Datum::Poison => Err(Stuck::Poison),
        _ => Err(Stuck::Unknown),
    }
}

/// The scalar that has the low `bits`.
pub(crate) fn from_bits(cx: &Context, ty: Type, bits: &Int) -> Datum {
    let bits = bits.wrap_unsigned(width(cx, ty));
    match ty.representation(cx) {
        Some(Representation::Float(_)) => Datum::Float(bits.to().unwrap_or_default()),
        _ => Datum::Int(bits).wrapped(cx, ty),
    }
}

/// `values` as values of `types`. If both have as many leaves, each is extended or cut to fit. Otherwise a wide
/// leaf stands for several narrow ones, the low bits first.
pub(crate) fn reinterpret(cx: &Context, values: &[Typed], types: &[Type]) -> Result<Vec<Datum>, Stuck> {
    if values.iter().map(|(ty, _)| ty).eq(types) {
        return Ok(values.iter().map(|(_, datum)| datum.clone()).collect());
    }
    let given = leaves(cx, values)?;
    if given.len() == leaf_types(cx, types)?.len() {
        let mut given = given.into_iter();
        return build(cx, types, &mut |to| resize(cx, given.next().ok_or(Stuck::Unknown)?, to));
    }
    let mut stream = Bits { cx, leaves: given.into_iter(), held: None };
    let data = build(cx, types, &mut |to| stream.take(to))?;
    if stream.held.is_some() || stream.leaves.len() != 0 { Err(Stuck::Unknown) } else { Ok(data) }
}

fn resize(cx: &Context, (from, datum): Typed, to: Type) -> Result<Datum, Stuck> {
    let is_float = |ty| matches!(Type::representation(ty, cx), Some(Representation::Float(_)));
    Ok(match datum {
        Datum::Int(value) if !is_float(to) && width(cx, from) > 1 => Datum::Int(value).wrapped(cx, to),
        Datum::Float(bits) if let (Some(from), Some(to)) = (from.as_float(cx), to.as_float(cx)) => {
            Datum::Float(if from == to { bits } else { to.bits_from_f64(from.bits_to_f64(bits)) })
        }
        Datum::Int(_) | Datum::Float(_) => from_bits(cx, to, &to_bits(cx, from, &datum)?),
        other => other,
    })
}

/// Leaves as a stream of bits.
struct Bits<'a> {
    cx: &'a Context,
    leaves: std::vec::IntoIter<Typed>,
    /// What is left of a leaf, which is `None` for poison, and its width.
    held: Option<(Option<Int>, u32)>,
}

impl Bits<'_> {
    fn take(&mut self, ty: Type) -> Result<Datum, Stuck> {
        let (wanted, mut have, mut bits) = (width(self.cx, ty), 0, Some(Int::ZERO));
        while have < wanted {
            let (next, count) = match self.held.take() {
                Some(held) => held,
                None => match self.leaves.next().ok_or(Stuck::Unknown)? {
                    (_, symbol @ Datum::Attr(_)) if have == 0 => return Ok(symbol),
                    (from, datum) => (to_bits(self.cx, from, &datum).ok(), width(self.cx, from)),
                },
            };
            let used = count.min(wanted - have);
            bits = bits.zip(next.clone()).map(|(low, high)| low | high << have);
            self.held = (used < count).then(|| (next.map(|rest| rest >> used), count - used));
            have += used;
        }
        Ok(bits.map_or(Datum::Poison, |bits| from_bits(self.cx, ty, &bits)))
    }
}
