//! Computing an op's results from its operands' contents, without editing the IR.

use smallvec::SmallVec;

use super::Datum;
use crate::{Attr, Folded, Int, Ir, Op, Traits, Type, TypeKind, Value};

/// Why an op has no ordinary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stuck {
    /// The result is poison.
    Poison,
    /// The behaviour is undefined, for this reason, such as "it divides by zero".
    Undefined(&'static str),
    /// The result cannot be told from these operands.
    Unknown,
}

/// An op, and the contents of its operands.
///
/// Each accessor fails on poison, so `?` passes poison on.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a> {
    ir: &'a Ir,
    op: Op,
    data: &'a [Datum],
    is_folding: bool,
}

impl<'a> Inputs<'a> {
    /// The operands of `op` while a program runs.
    pub fn new(ir: &'a Ir, op: Op, data: &'a [Datum]) -> Self {
        Self { ir, op, data, is_folding: false }
    }

    /// The IR that the op is in.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// The op.
    #[inline]
    pub fn op(&self) -> Op {
        self.op
    }

    /// The contents of all operands.
    #[inline]
    pub fn all(&self) -> &'a [Datum] {
        self.data
    }

    /// The contents of an operand, which may be poison.
    #[inline]
    pub fn get(&self, index: usize) -> &'a Datum {
        &self.data[index]
    }

    /// Whether the result will stand in the program, and so must hold on every target.
    #[inline]
    pub fn is_folding(&self) -> bool {
        self.is_folding
    }

    /// The type of an operand, or of its elements.
    #[inline]
    pub fn ty(&self, index: usize) -> Type {
        self.op.operand(self.ir, index).ty(self.ir).element_or_self(self.ir)
    }

    /// The type of the first result, or of its elements.
    #[inline]
    pub fn result_type(&self) -> Type {
        self.op.result_at(self.ir, 0).ty(self.ir).element_or_self(self.ir)
    }

    /// The width of an integer operand. An index or an address has 64 bits.
    #[inline]
    pub fn width(&self, index: usize) -> u32 {
        self.ty(index).integer_width(self.ir).unwrap_or(Type::INDEX_WIDTH)
    }

    /// An integer operand, read as signed.
    #[inline]
    pub fn signed(&self, index: usize) -> Result<Int, Stuck> {
        match self.get(index) {
            Datum::Int(value) => Ok(value.clone()),
            other => Err(mismatch(other)),
        }
    }

    /// An integer operand, read as unsigned.
    #[inline]
    pub fn unsigned(&self, index: usize) -> Result<Int, Stuck> {
        Ok(self.signed(index)?.wrap_unsigned(self.width(index)))
    }

    /// The bits of a float operand.
    #[inline]
    pub fn bits(&self, index: usize) -> Result<u128, Stuck> {
        match self.get(index) {
            Datum::Float(bits) => Ok(*bits),
            other => Err(mismatch(other)),
        }
    }

    /// A float operand, unless its format is wider than `f64`.
    pub fn f64(&self, index: usize) -> Result<f64, Stuck> {
        let bits = self.bits(index)?;
        let kind = self.ty(index).as_float(self.ir).filter(|kind| kind.width() <= 64);
        Ok(kind.ok_or(Stuck::Unknown)?.bits_to_f64(bits))
    }

    /// `value`, rounded to the result's float type.
    pub fn float(&self, value: f64) -> Datum {
        let kind = self.result_type().as_float(self.ir);
        kind.map_or_else(|| value.into(), |kind| Datum::Float(kind.bits_from_f64(value)))
    }

    /// Gives poison unless a promise such as `nsw` is `kept`. A fold goes on instead, since any value may
    /// stand for poison.
    #[inline]
    pub fn promise(&self, kept: bool) -> Result<(), Stuck> {
        if kept || self.is_folding { Ok(()) } else { Err(Stuck::Poison) }
    }
}

fn mismatch(found: &Datum) -> Stuck {
    if *found == Datum::Poison { Stuck::Poison } else { Stuck::Unknown }
}

type Compute = fn(&Inputs<'_>) -> Result<Datum, Stuck>;

/// The op computes its results from its operands alone. This gives it constant folding, constant propagation
/// and a meaning in the interpreter.
///
/// An integer result is wrapped to its type. Several results are given as [`Datum::Parts`].
///
/// ```
/// use unbraid_ir::interfaces::Evaluate;
/// use unbraid_ir::{Context, Datum, DialectRegistry, Ir, text};
///
/// unbraid_ir::dialect! {
///     dialect toy;
///     #[pure]
///     op Twice(input: I8) -> (result: I8) {
///         implements Evaluate::elementwise(|x| Ok((x.signed(0)? << 1).into()));
///         fold = |ir, op| op.fold_constants(ir);
///     }
/// }
///
/// let mut registry = DialectRegistry::new();
/// registry.add::<Dialect>();
/// let mut ir = Ir::new(&Context::with_registry(registry));
/// let module = text::parse(&mut ir, "twice", r#"%x = "toy.twice"(%x) : (i8) -> i8"#)?;
/// let twice = module.body(&ir).first_op(&ir).unwrap();
/// assert_eq!(twice.evaluate(&ir, &[100.into()]), Ok((-56).into()));
/// assert_eq!(twice.evaluate(&ir, &[Datum::Poison]), Ok(Datum::Poison));
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Evaluate {
    compute: Compute,
    is_elementwise: bool,
}

impl Evaluate {
    /// An op that `compute` gives the meaning of, from its whole operands.
    pub const fn new(compute: Compute) -> Self {
        Self { compute, is_elementwise: false }
    }

    /// An op that `compute` gives the meaning of for scalars, and which does the same to each element of
    /// vectors and tensors.
    pub const fn elementwise(compute: Compute) -> Self {
        Self { compute, is_elementwise: true }
    }

    /// The result for `inputs`. Poison comes as [`Datum::Poison`].
    pub fn apply(self, inputs: &Inputs<'_>) -> Result<Datum, Stuck> {
        let Inputs { ir, op, data, .. } = *inputs;
        let length = |datum: &Datum| if let Datum::Parts(parts) = datum { Some(parts.len()) } else { None };
        let is_shaped = || {
            op.result_types(ir)
                .next()
                .is_some_and(|ty| ty.element(ir).is_some() && !matches!(ty.kind(ir), TypeKind::MemRef { .. }))
        };
        let Some(count) = data.iter().find_map(length).filter(|_| self.is_elementwise && is_shaped()) else {
            return self.once(inputs);
        };
        if data.iter().any(|it| matches!(it, Datum::Attr(_)) || length(it).is_some_and(|own| own != count)) {
            return Err(Stuck::Unknown);
        }
        let element = |index| {
            let row: SmallVec<[Datum; 3]> = data.iter().map(|datum| datum.part(index).clone()).collect();
            self.once(&Inputs { data: &row, ..*inputs })
        };
        let elements = (0..count).map(element).collect::<Result<Vec<_>, _>>()?;
        Ok(match op.result_count(ir) {
            1 => Datum::parts(elements),
            results => Datum::parts(
                (0..results).map(|result| Datum::parts(elements.iter().map(|row| row.part(result).clone()))),
            ),
        })
    }

    fn once(self, inputs: &Inputs<'_>) -> Result<Datum, Stuck> {
        let Inputs { ir, op, .. } = *inputs;
        let datum = match (self.compute)(inputs) {
            Err(Stuck::Poison) => Datum::Poison,
            outcome => outcome?,
        };
        let wrapped = |(index, ty)| datum.part(index).clone().wrapped(ir, ty);
        match (op.result_count(ir), &datum) {
            (1, _) => Ok(datum.wrapped(ir, op.result(ir).ty(ir))),
            (count, Datum::Parts(parts)) if parts.len() != count => Err(Stuck::Unknown),
            _ => Ok(Datum::parts(op.result_types(ir).enumerate().map(wrapped))),
        }
    }
}

impl Op {
    /// The result of this op if its operands held `operands`, on every target. Several results come as
    /// [`Datum::Parts`]. It asks the op's [`Evaluate`], or else reads a constant.
    pub fn evaluate(self, ir: &Ir, operands: &[Datum]) -> Result<Datum, Stuck> {
        match self.interface::<Evaluate>(ir) {
            _ if operands.len() != self.operand_count(ir) => Err(Stuck::Unknown),
            Some(meaning) => meaning.apply(&Inputs { ir, op: self, data: operands, is_folding: true }),
            None if self.has(ir, Traits::CONSTANT) => {
                self.property_at(ir, 0).map(|value| Datum::from_attr(ir, value)).ok_or(Stuck::Unknown)
            }
            None => Err(Stuck::Unknown),
        }
    }

    /// What this op folds to by its [`Evaluate`], if all its operands are constants. It suits a `fold` hook.
    pub fn fold_constants(self, ir: &Ir) -> Option<Folded> {
        let mut data = SmallVec::<[Datum; 3]>::new();
        for operand in self.operands(ir) {
            data.push(operand.datum(ir)?);
        }
        let result = self.evaluate(ir, &data).ok()?;
        // Only a dialect knows how to spell poison, so it can be passed on but not made.
        let poison = || self.operand(ir, data.iter().position(|it| *it == Datum::Poison)?).constant(ir);
        let constant = |datum: &Datum, ty| -> Option<Attr> {
            if *datum == Datum::Poison { poison() } else { datum.to_attr(ir, ty) }
        };
        if self.result_count(ir) == 1 {
            return constant(&result, self.result(ir).ty(ir)).map(Folded::Constant);
        }
        let each = |(index, ty)| constant(result.part(index), ty).map(Folded::Constant);
        self.result_types(ir).enumerate().map(each).collect::<Option<_>>().map(Folded::Results)
    }
}

impl Value {
    /// What this value holds, if an op with no operands defines it and can be [evaluated](Op::evaluate).
    #[inline]
    pub fn datum(self, ir: &Ir) -> Option<Datum> {
        if let Some((ty, small)) = self.constant(ir).and_then(Attr::inline_integer)
            && ty == self.ty(ir)
        {
            return Some(small.into());
        }
        let op = self.defining_op(ir).filter(|op| op.operand_count(ir) == 0 && op.result_count(ir) == 1)?;
        op.evaluate(ir, &[]).ok()
    }
}
