//! The LLVM dialect, reduced to what Cranelift has.
//!
//! One 1→N conversion splits each struct, array and vector into its scalars, and replaces each op that Cranelift
//! lacks by the row for it in a table. What a row makes is legalized in turn. An op or a type with no row is refused
//! by name before anything changes.

mod aggregates;
mod formulas;
pub(crate) mod frames;
mod memory;
mod term;
mod widen;

use std::cell::{Ref, RefCell};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_conversion::{Conversion, ConversionPatternRewriter, Folding, Legality, Operands};
use unbraid_dialects::llvm;
use unbraid_ir::interfaces::BranchLike;
use unbraid_ir::{
    Attr, Build, Builder, Context, DataLayout, Diagnostic, Edit, Ir, Op, Representation, Result, Type, Value,
};
use unbraid_patterns::Root;
use unbraid_typeconv::{OneToNTypeConverter, TypeConverter};

use self::formulas::Formula;
use self::term::{Emitter, Term};
pub(crate) use self::widen::container;
use crate::scalars::is_half;
use crate::{refusal, translate};

type Rewriter<'a> = ConversionPatternRewriter<'a>;

/// Gives the pieces of an op's result.
type Split = for<'e> fn(&Site<'e>) -> Result<Vec<Term<'e>>>;

/// The op that is being replaced.
struct Site<'e> {
    e: &'e Emitter<'e>,
    converter: &'e TypeConverter,
    op: Op,
    name: &'static str,
    /// The pieces of each operand.
    operands: Vec<Vec<Term<'e>>>,
    /// The types of the pieces of its result.
    results: &'e [Type],
}

impl<'e> Site<'e> {
    fn ir(&self) -> Ref<'e, Builder<'e>> {
        self.e.builder.borrow()
    }

    fn property(&self, name: &str) -> Result<Attr> {
        self.op.property(&self.ir(), name).ok_or_else(|| format!("it has no `{name}`").into())
    }

    fn number(&self, name: &str) -> Result<i64> {
        self.property(name)?.as_i64(self.e.cx).ok_or_else(|| format!("its `{name}` is too large").into())
    }

    fn numbers(&self, name: &str) -> Result<&'e [i64]> {
        self.property(name)?
            .as_dense_array(self.e.cx)
            .ok_or_else(|| format!("its `{name}` is no list").into())
    }

    /// One lane of each operand. A scalar is the same in every lane.
    fn lane(&self, index: usize) -> Vec<Term<'e>> {
        self.operands.iter().filter_map(|pieces| pieces.get(index).or(pieces.first()).copied()).collect()
    }

    /// The result, with a formula for each of its fields.
    fn by_lane(&self, fields: &[Formula]) -> Result<Vec<Term<'e>>> {
        let lanes = (self.results.len() / fields.len()).max(1);
        let piece = |(index, &ty): (usize, &Type)| {
            fields[(index / lanes).min(fields.len() - 1)](self, ty, &self.lane(index % lanes))
        };
        self.results.iter().enumerate().map(piece).collect()
    }
}

#[derive(Clone, Copy)]
enum Rule {
    Split(Split),
    Formulas(&'static [Formula]),
    Widen(&'static widen::Row),
}

static RULES: LazyLock<FxHashMap<&str, Rule>> = LazyLock::new(|| {
    let splits = aggregates::SPLITS.iter().chain(memory::SPLITS).map(|&(names, it)| (names, Rule::Split(it)));
    let formulas = formulas::FORMULAS.iter().map(|&(names, it)| (names, Rule::Formulas(it)));
    let rows = splits.chain(formulas).chain(widen::WIDENINGS.iter().map(|row| (row.0, Rule::Widen(row))));
    rows.flat_map(|(names, rule)| names.split_whitespace().map(move |name| (name, rule))).collect()
});

/// The name by which the tables know `op`.
pub(crate) fn short_name(ir: &Ir, op: Op) -> &'static str {
    op.name(ir).as_static_str().map_or("", |name| name.strip_prefix("llvm.").unwrap_or(name))
}

/// The rule that splits every aggregate into its scalars.
fn converter() -> TypeConverter {
    let parts = |cx: &Context, ty: Type| {
        let whole = ty.representation(cx)?;
        // One part past the limit is enough to have the type refused.
        let count = whole.part_count()?.min(TypeConverter::DEFAULT_PIECE_LIMIT as u64 + 1);
        (0..count as usize).map(|index| whole.part(index)).collect::<Option<Vec<Type>>>()
    };
    const WHOLE: &str = "Cranelift has no aggregates";
    OneToNTypeConverter::new()
        .aggregate_matching(parts, |_, _, _| Err(WHOLE.into()), |_, _, _| Err(WHOLE.into()))
        .into()
}

/// Makes the body of each of `functions` legal. On failure they are left half done.
pub(crate) fn apply(ir: &mut Ir, layout: &DataLayout, functions: &[llvm::Function]) -> Result {
    let (conversion, mut fit) = (conversion(layout.clone()), FxHashSet::default());
    for &function in functions {
        function.walk(ir).try_for_each(|op| check(ir, conversion.converter(), op, &mut fit))?;
        frames::open(ir, layout, function)?;
        conversion
            .apply_full(ir, function)
            .map_err(|report| Diagnostic::from(report).with_note(crate::WAY_OUT))?;
    }
    Ok(())
}

/// Refuses an op that no table has, or one with a type that the machine has not. `fit` holds types that passed.
fn check(ir: &Ir, types: &TypeConverter, op: Op, fit: &mut FxHashSet<Type>) -> Result {
    let name = short_name(ir, op);
    let is_opened = matches!(name, "func" | "call" | "return" | "intr.stacksave" | "intr.stackrestore");
    if !is_opened && !RULES.contains_key(name) && !translate::has_instruction(name) {
        return Err(refusal(ir, op, &format!("`{}`", op.name(ir).as_str(ir))));
    }
    let arguments = op.regions(ir).flat_map(|region| region.blocks(ir)).flat_map(|block| block.arguments(ir));
    let mut waiting: Vec<Type> = op.results(ir).chain(arguments).map(|value| value.ty(ir)).collect();
    while let Some(ty) = waiting.pop() {
        if !fit.insert(ty) {
            continue;
        }
        match ty.representation(ir) {
            _ if types.convert_type(ir, ty).is_err() => {
                return Err(refusal(ir, op, &format!("a value as large as {}", ty.display(ir))));
            }
            Some(Representation::Struct { fields, .. }) => waiting.extend(fields),
            Some(Representation::Array { element, .. } | Representation::Vector { element, .. }) => {
                waiting.push(element)
            }
            Some(Representation::Bits(129..)) => {
                return Err(refusal(ir, op, &format!("integers past 128 bits, such as {}", ty.display(ir))));
            }
            Some(Representation::Bits(1..) | Representation::Pointer(_)) => {}
            _ if is_half(ty) || ty == Type::F32 || ty == Type::F64 => {}
            _ => return Err(refusal(ir, op, &format!("values of type {}", ty.display(ir)))),
        }
    }
    Ok(())
}

fn conversion(layout: DataLayout) -> Conversion {
    let types = Arc::new(converter());
    let mut conversion = Conversion::new(Arc::clone(&types));
    conversion.folding(Folding::Never).atomic(false);
    conversion.unknown_ops(Legality::dynamic(move |ir, op| is_legal(ir, &types, op)));
    conversion
        .pattern_for(Root::Any, "legalize", move |rw, op, operands| replace(rw, &layout, op, operands))
        .bounded_recursion();
    conversion
}

fn is_legal(ir: &Ir, types: &TypeConverter, op: Op) -> bool {
    if let Some(function) = op.cast::<llvm::Function>(ir) {
        let arguments = function.body(ir).blocks(ir).skip(1).flat_map(|block| block.arguments(ir));
        return arguments.into_iter().all(|value| types.is_legal_value(ir, value));
    }
    types.is_legal_op(ir, op) && !needs_rule(ir, op)
}

/// Whether `op` must be replaced even if it works on scalars.
fn needs_rule(ir: &Ir, op: Op) -> bool {
    let name = short_name(ir, op);
    RULES.get(name).is_some_and(|rule| match rule {
        Rule::Split(_) => !matches!(name, "mlir.constant" | "bitcast") && !memory::is_one_access(ir, op),
        Rule::Formulas(_) => true,
        Rule::Widen(row) => widen::applies(ir, op, row),
    })
}

fn replace(rw: &mut Rewriter<'_>, layout: &DataLayout, op: Op, operands: Operands<'_>) -> Result {
    let (cx, converter, name) = (rw.context(), rw.converter(), short_name(rw, op));
    if let Some(function) = op.cast::<llvm::Function>(rw) {
        let blocks: Vec<_> = function.body(rw).blocks(rw).skip(1).collect();
        return blocks.into_iter().try_for_each(|block| rw.convert_block_signature(block));
    }
    if name.starts_with("native.") || op.interface::<BranchLike>(rw).is_some() {
        rw.convert_operands(op)?;
        return rw.convert_results(op);
    }
    let is_scalar = converter.is_legal_op(rw, op);
    let results = op.result_types(rw).next().map(|ty| rw.convert_type(ty)).transpose()?;
    let cursor = *rw.cursor();
    let pieces: Vec<Value> = {
        let e = &Emitter { cx, layout, builder: RefCell::new(Builder::with_cursor(rw.ir_mut(), cursor)) };
        let operands =
            operands.iter().map(|it| it.values().iter().map(|&piece| e.term(piece)).collect()).collect();
        let site = Site { e, converter, op, name, operands, results: results.unwrap_or_default() };
        let terms = match RULES.get(name) {
            Some(Rule::Split(split)) => split(&site),
            Some(Rule::Formulas(fields)) => site.by_lane(fields),
            Some(Rule::Widen(row)) if is_scalar => site.by_lane(&[row.2]),
            _ => site.by_lane(&[|site, ty, x| Ok(site.e.remake(site.op, ty, x))]),
        };
        terms?.iter().map(|term| term.value).collect()
    };
    rw.replace_op_with_multiple(op, results.map(|_| pieces))
}
