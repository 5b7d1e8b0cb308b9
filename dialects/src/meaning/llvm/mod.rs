//! The ops of the LLVM dialect. An address is an integer, and `undef` runs as poison.

mod intrinsics;
mod memory;

use unbraid_ir::interfaces::{Evaluate, Execute, Inputs, Step, Stuck};
use unbraid_ir::{Attr, Context, Datum, DialectRegistry, Int, Type};

pub(crate) use self::intrinsics::intrinsic;
use super::aggregates::part;
use super::{Outcome, POISON, SELECT, attach, control, float, integer, nothing};

/// The most parts that an aggregate is given, in a fold and in a run.
const MAX_PARTS: [u64; 2] = [64, 1 << 20];
const MAX_DEPTH: usize = 256;

const VALUES: &[(&str, Evaluate)] = &[
    ("add", integer::ADD),
    ("sub", integer::SUBTRACT),
    ("mul", integer::MULTIPLY),
    ("sdiv", integer::DIVIDE_SIGNED),
    ("udiv", integer::DIVIDE_UNSIGNED),
    ("srem", integer::REMAINDER_SIGNED),
    ("urem", integer::REMAINDER_UNSIGNED),
    ("shl", integer::SHIFT_LEFT),
    ("ashr", integer::SHIFT_RIGHT_SIGNED),
    ("lshr", integer::SHIFT_RIGHT_UNSIGNED),
    ("and", integer::AND),
    ("or", integer::OR),
    ("xor", integer::XOR),
    ("icmp", integer::COMPARE),
    ("intr.smax", integer::MAX_SIGNED),
    ("intr.smin", integer::MIN_SIGNED),
    ("intr.umax", integer::MAX_UNSIGNED),
    ("intr.umin", integer::MIN_UNSIGNED),
    ("sext", integer::RESIZE_SIGNED),
    ("zext ptrtoint inttoptr", integer::RESIZE_UNSIGNED),
    ("trunc", integer::TRUNCATE),
    ("fadd", float::ADD),
    ("fsub", float::SUBTRACT),
    ("fmul", float::MULTIPLY),
    ("fdiv", float::DIVIDE),
    ("frem", float::REMAINDER),
    ("fneg", float::NEGATE),
    ("fcmp", float::COMPARE),
    ("intr.maximum", float::MAXIMUM),
    ("intr.minimum", float::MINIMUM),
    ("intr.maxnum", float::MAX_NUMBER),
    ("intr.minnum", float::MIN_NUMBER),
    ("intr.fabs", Evaluate::elementwise(|x| Ok(Datum::Float(x.bits(0)? & !sign_bit(x)?)))),
    ("intr.sqrt", Evaluate::elementwise(|x| Ok(x.float(x.f64(0)?.sqrt())))),
    ("fpext fptrunc", float::REFORMAT),
    ("sitofp", float::FROM_SIGNED),
    ("uitofp", float::FROM_UNSIGNED),
    ("fptosi", float::TO_SIGNED),
    ("fptoui", float::TO_UNSIGNED),
    #[cfg(not(feature = "vector"))]
    ("bitcast", float::BITCAST),
    #[cfg(feature = "vector")]
    ("bitcast", crate::vector::intrinsics::BITCAST),
    ("select", SELECT),
    ("freeze", Evaluate::new(|x| if x.is_folding() { unfrozen(x) } else { frozen(x, x.get(0)) })),
    ("mlir.poison", POISON),
    ("mlir.undef", Evaluate::new(|x| if x.is_folding() { Err(Stuck::Unknown) } else { Ok(Datum::Poison) })),
    ("mlir.zero", Evaluate::new(|x| frozen(x, &Datum::Poison))),
    ("mlir.constant", Evaluate::new(|x| constant(x, result_type(x), property(x, "value")?))),
    (
        "extractvalue",
        Evaluate::new(|x| {
            path(x, "position")?.iter().try_fold(x.get(0).clone(), |it, &at| part(&it, at as usize))
        }),
    ),
    ("insertvalue", Evaluate::new(|x| inserted(x, path(x, "position")?))),
    ("extractelement", Evaluate::new(|x| part(x.get(0), lane(x, 1)? as usize))),
    ("insertelement", Evaluate::new(|x| inserted(x, &[lane(x, 2)?]))),
    ("shufflevector", Evaluate::new(shuffle)),
];

const IGNORED: Execute = Execute::new(|_, _| nothing());

const CONTROL: &[(&str, Execute)] = &[
    ("cond_br", control::CONDITIONAL_BRANCH),
    ("switch", control::SWITCH),
    ("unreachable", Execute::new(|_, _| Err(Stuck::Undefined("it is reached")))),
    ("call invoke", Execute::new(|_, x| call(x))),
    (
        "intr.assume",
        Execute::new(|_, x| if x.signed(0)? == 0 { Err(Stuck::Undefined("it is false")) } else { nothing() }),
    ),
    (
        "intr.lifetime.start intr.lifetime.end intr.dbg.value intr.dbg.declare intr.stackrestore fence",
        IGNORED,
    ),
    ("intr.stacksave", Execute::new(|_, _| super::one(0))),
];

pub(crate) fn register(registry: &mut DialectRegistry) {
    attach(registry, "llvm", VALUES);
    attach(registry, "llvm", CONTROL);
    attach(registry, "llvm", memory::ROWS);
}

fn result_type(x: &Inputs<'_>) -> Type {
    x.op().result(x.ir()).ty(x.ir())
}

fn property(x: &Inputs<'_>, name: &str) -> Outcome<Attr> {
    x.op().property(x.ir(), name).ok_or(Stuck::Unknown)
}

fn path<'a>(x: &Inputs<'a>, name: &str) -> Outcome<&'a [i64]> {
    property(x, name)?.as_dense_array(x.ir()).ok_or(Stuck::Unknown)
}

fn sign_bit(x: &Inputs<'_>) -> Outcome<u128> {
    Ok(1 << (x.ty(0).as_float(x.ir()).ok_or(Stuck::Unknown)?.width() - 1))
}

fn call(x: &Inputs<'_>) -> Outcome<Step> {
    let operands = &x.all()[x.op().operand_range(x.ir(), 0)];
    Ok(match (property(x, "callee"), operands) {
        (Ok(symbol), _) => Step::Call(Datum::Attr(symbol), operands.to_vec()),
        (_, [address, arguments @ ..]) => Step::Call(address.clone(), arguments.to_vec()),
        (Err(unknown), []) => return Err(unknown),
    })
}

/// Makes aggregates part by part, within the limits.
struct Assembly<'a> {
    cx: &'a Context,
    budget: u64,
}

impl<'a> Assembly<'a> {
    fn new(x: &Inputs<'a>) -> Self {
        Self { cx: x.ir(), budget: MAX_PARTS[usize::from(!x.is_folding())] }
    }

    /// The types of the parts of a `ty`, unless it is a scalar.
    fn parts(&mut self, ty: Type, depth: usize) -> Outcome<Option<Vec<Type>>> {
        let whole = ty.representation(self.cx).ok_or(Stuck::Unknown)?;
        let Some(count) = whole.part_count() else { return Ok(None) };
        self.budget = self.budget.checked_sub(count).filter(|_| depth < MAX_DEPTH).ok_or(Stuck::Unknown)?;
        Ok((0..count as usize).map(|index| whole.part(index)).collect())
    }

    /// `datum`, with zero for each scalar that is poison.
    fn freeze(&mut self, ty: Type, datum: &Datum, depth: usize) -> Outcome {
        let Some(types) = self.parts(ty, depth)? else {
            let zero = if ty.as_float(self.cx).is_some() { Datum::Float(0) } else { 0.into() };
            return Ok(if *datum == Datum::Poison { zero } else { datum.clone() });
        };
        let each =
            types.into_iter().enumerate().map(|(at, ty)| self.freeze(ty, &part(datum, at)?, depth + 1));
        each.collect::<Outcome<_>>().map(Datum::Parts)
    }

    /// A `ty` whose scalars come from `scalars`.
    fn nest(&mut self, ty: Type, scalars: &mut dyn Iterator<Item = Datum>, depth: usize) -> Outcome {
        let Some(types) = self.parts(ty, depth)? else {
            return Ok(scalars.next().ok_or(Stuck::Unknown)?.wrapped(self.cx, ty));
        };
        types
            .into_iter()
            .map(|ty| self.nest(ty, scalars, depth + 1))
            .collect::<Outcome<_>>()
            .map(Datum::Parts)
    }
}

fn frozen(x: &Inputs<'_>, datum: &Datum) -> Outcome {
    Assembly::new(x).freeze(result_type(x), datum, 0)
}

/// A number needs no freezing.
fn unfrozen(x: &Inputs<'_>) -> Outcome {
    if let number @ (Datum::Int(_) | Datum::Float(_)) = x.get(0) {
        Ok(number.clone())
    } else {
        Err(Stuck::Unknown)
    }
}

/// The constant `value` as a `ty`, whose nesting an attribute need not follow.
fn constant(x: &Inputs<'_>, ty: Type, value: Attr) -> Outcome {
    let ir = x.ir();
    let datum = Datum::from_attr(ir, value);
    if let Datum::Int(_) | Datum::Float(_) = datum {
        return match (datum, ty.integer_width(ir)) {
            (Datum::Float(bits), Some(_)) => Ok(Int::from(bits).into()),
            (number, _) => Ok(number),
        };
    }
    let (mut scalars, mut waiting) = (Vec::new(), vec![value]);
    while let Some(next) = waiting.pop() {
        match (next.as_bytes(ir), next.as_array(ir), next.elements(ir)) {
            (Some(bytes), ..) => scalars.extend(bytes.iter().map(|&byte| Datum::from(i32::from(byte)))),
            (_, Some(items), _) => waiting.extend(items.iter().rev()),
            (.., Some(each)) if each.len() as u64 <= MAX_PARTS[1] => {
                waiting.extend(each.collect::<Vec<_>>().iter().rev())
            }
            _ => scalars.push(Datum::from_attr(ir, next)),
        }
        if scalars.last().is_some_and(|it| matches!(it, Datum::Attr(_))) {
            return Err(Stuck::Unknown);
        }
    }
    Assembly::new(x).nest(ty, &mut scalars.into_iter(), 0)
}

/// The first operand, with the second at `path`.
fn inserted(x: &Inputs<'_>, path: &[i64]) -> Outcome {
    let (mut assembly, mut levels) = (Assembly::new(x), Vec::new());
    let (mut ty, mut whole) = (result_type(x), x.get(0).clone());
    for (depth, at) in path.iter().map(|&at| at as usize).enumerate() {
        let (types, inner) = (assembly.parts(ty, depth)?.ok_or(Stuck::Unknown)?, part(&whole, at)?);
        ty = *types.get(at).ok_or(Stuck::Unknown)?;
        levels.push((std::mem::replace(&mut whole, inner), types.len(), at));
    }
    Ok(levels
        .iter()
        .rev()
        .fold(x.get(1).clone(), |inner, (whole, count, at)| whole.with_part(*count, *at, inner)))
}

fn lanes(x: &Inputs<'_>) -> Outcome<i64> {
    let ty = x.op().operand(x.ir(), 0).ty(x.ir());
    ty.element_count(x.ir())
        .filter(|_| !ty.is_scalable(x.ir()))
        .map(|count| count as i64)
        .ok_or(Stuck::Unknown)
}

/// The operand at `index`, as a position in the first.
fn lane(x: &Inputs<'_>, index: usize) -> Outcome<i64> {
    let count = lanes(x)?;
    x.unsigned(index)?.to_i64().filter(|&position| position < count).ok_or(Stuck::Poison)
}

fn shuffle(x: &Inputs<'_>) -> Outcome {
    let count = lanes(x)?;
    let pick = |&at: &i64| {
        if at < 0 { Ok(Datum::Poison) } else { part(x.get((at / count) as usize), (at % count) as usize) }
    };
    path(x, "mask")?.iter().map(pick).collect::<Outcome<_>>().map(Datum::Parts)
}
