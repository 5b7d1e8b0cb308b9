//! Builders that take maps with their operands and closures for bodies, and accessors for what ops store in parts.

use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{
    AffineExpr, AffineMap, Attr, Block, Build, Context, IntegerSet, Ir, Op, Replacement, Result, Type,
    TypeKind, Value, Values,
};

use super::applied::sites;
use super::{
    Applied, Apply, DelinearizeIndex, DmaStart, For, If, LinearizeIndex, Load, Parallel, Store, Yield, maps,
};
use crate::memref::{AtomicRMWKind, Transfer};
use crate::scf::build::{fill, types_of};
use crate::scf::parallel::trips;
use crate::scf::verify::{branch, hands_on};

/// The value of each result of `map`, for `inputs`: its dimensions and then its symbols.
///
/// The map is [simplified](Applied::simplified) first, and an [`Apply`] is built only for a result that is then
/// neither a constant nor an operand.
#[doc(alias = "makeComposedFoldedAffineApply", alias = "makeComposedFoldedMultiResultAffineApply")]
pub fn apply(b: &mut impl Build, map: &AffineMap, inputs: &[Mixed]) -> Result<MixedList> {
    if inputs.len() != map.inputs() {
        return Err(format!("`{map}` needs {} inputs, not {}", map.inputs(), inputs.len()).into());
    }
    let (dimensions, symbols) = inputs.split_at(map.dimensions());
    let leaves = |list: &[Mixed], leaf: fn(usize) -> AffineExpr| {
        let mut values = (0..).map(leaf);
        let each = |input: &Mixed| input.as_constant().map(AffineExpr::constant).or_else(|| values.next());
        list.iter().filter_map(each).collect::<Vec<_>>()
    };
    let (operands, count) = (mixed::split(inputs).1, mixed::split(dimensions).1.len());
    let (dimensions, symbols) =
        (leaves(dimensions, AffineExpr::dimension), leaves(symbols, AffineExpr::symbol));
    let each = |result: &AffineExpr| {
        let map = AffineMap::new(count, operands.len() - count, [result.replace(&dimensions, &symbols)]);
        let one = Applied::new(map, &operands).simplified(b);
        match one.leaf(&one.map().results()[0]).filter(|&leaf| leaf != Type::DYNAMIC.into()) {
            Some(leaf) => Ok(leaf),
            None => Ok(Apply::build(b, one.map(), one.operands())?.result(b).into()),
        }
    };
    map.results().iter().map(each).collect()
}

impl Load {
    /// Builds a load of the element at `indices`.
    pub fn at(b: &mut impl Build, memref: Value, indices: &Applied) -> Result<Self> {
        Self::build(b, memref, indices.operands(), indices.map())
    }
}

impl Store {
    /// Builds a store to the element at `indices`.
    pub fn at(b: &mut impl Build, value: Value, memref: Value, indices: &Applied) -> Result<Self> {
        Self::build(b, value, memref, indices.operands(), indices.map())
    }
}

fn block_of(ir: &Ir, op: Op) -> Block {
    op.region(ir, 0).entry(ir).expect("the body of this `affine` op has no block yet")
}

/// How many indices lie between two bounds whose results are all constants.
fn count_between(lower: &[AffineExpr], upper: &[AffineExpr], step: i64) -> Option<u64> {
    let numbers =
        |results: &[AffineExpr]| results.iter().map(AffineExpr::as_constant).collect::<Option<Vec<_>>>();
    trips(numbers(lower)?.into_iter().max()?.into(), numbers(upper)?.into_iter().min()?.into(), step.into())
}

/// The accessors of the body panic if the region has no block, which the verifier rules out.
impl For {
    /// Builds a loop. A bound is a number, a value or an [`Applied`]. `body` gets the counter and the carried
    /// values, which start as `inits`, and returns their next values. If it fails, nothing is left behind.
    pub fn over<B: Build, R: Replacement>(
        b: &mut B,
        lower_bound: impl Into<Applied>,
        upper_bound: impl Into<Applied>,
        step: i64,
        inits: &[Value],
        body: impl FnOnce(&mut B, Value, &[Value]) -> Result<R>,
    ) -> Result<Self> {
        let [lower, upper] = [lower_bound.into(), upper_bound.into()].map(|bound| bound.simplified(b));
        b.transaction(|b| {
            let op =
                Self::build(b, lower.operands(), upper.operands(), inits, lower.map(), upper.map(), step)?;
            let types: Vec<Type> = [Type::INDEX].into_iter().chain(types_of(b, inits)).collect();
            fill(b, op.region(b), &types, |b, all| body(b, all[0], &all[1..]), Yield::build)?;
            let end = crate::scf::canonicalize::terminator(b, op.body(b));
            hands_on(b, *op, end, 0, ("result", op.result_types(b))).map(|()| op)
        })
    }

    /// The block that runs in each iteration.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(ir, *self)
    }

    /// The counter, as the body sees it.
    pub fn induction_var(self, ir: &Ir) -> Value {
        self.body(ir).argument(ir, 0)
    }

    /// The carried values, as the body sees them.
    #[doc(alias = "getRegionIterArgs")]
    pub fn iter_args(self, ir: &Ir) -> Values {
        self.body(ir).arguments(ir).skip(1).collect()
    }

    /// How many times the body runs, if that is a constant.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        let (lower, upper) = (self.lower_bound_map(ir), self.upper_bound_map(ir));
        if lower == upper && self.lower_bound_operands(ir) == self.upper_bound_operands(ir) {
            return Some(0);
        }
        count_between(lower.results(), upper.results(), self.step(ir))
    }
}

impl If {
    /// Builds the op with both branches, whose results are the values that these return. If one fails or they
    /// disagree, nothing is left behind.
    pub fn with<B: Build, R: Replacement, S: Replacement>(
        b: &mut B,
        condition: &IntegerSet,
        inputs: &[Value],
        then: impl FnOnce(&mut B) -> Result<R>,
        otherwise: impl FnOnce(&mut B) -> Result<S>,
    ) -> Result<Self> {
        b.transaction(|b| {
            let op = Self::build(b, &[], inputs, condition)?;
            let values = fill(b, op.then_region(b), &[], |b, _| then(b), Yield::build)?;
            fill(b, op.else_region(b), &[], |b, _| otherwise(b), Yield::build)?;
            let types = types_of(b, &values);
            b.add_results(op, &types);
            branch::<Yield>(b, *op, op.else_region(b), "`else`").map(|()| op)
        })
    }
}

/// `dense<[..]> : tensor<Nxi32>`.
pub(super) fn groups_attr(cx: &Context, sizes: impl Iterator<Item = usize>) -> Attr {
    let sizes: Vec<Attr> = sizes.map(|size| Attr::integer(cx, Type::I32, size)).collect();
    let ty = TypeKind::Tensor { shape: Some(&[sizes.len() as i64]), element: Type::I32, encoding: None };
    Attr::dense(cx, Type::new(cx, ty), &sizes)
}

pub(super) fn numbers(cx: &Context, numbers: impl Iterator<Item = i64>) -> Vec<Attr> {
    numbers.map(|number| Attr::integer(cx, Type::I64, number)).collect()
}

/// The results of `bounds` in `count` groups, if `groups` has the size of each and none is empty.
fn grouped(ir: &Ir, bounds: &Applied, groups: Attr, count: usize) -> Option<Vec<Applied>> {
    let sizes = groups.elements(ir).filter(|sizes| sizes.len() == count)?;
    let mut rest = bounds.map().results();
    let take = |size: Attr| {
        let size = usize::try_from(size.as_i64(ir)?).ok().filter(|_| size.ty(ir) == Some(Type::I32))?;
        Some(bounds.with_results(rest.split_off(..size).filter(|group| !group.is_empty())?.iter().cloned()))
    };
    sizes.map(take).collect::<Option<_>>().filter(|_| rest.is_empty())
}

impl Parallel {
    /// Builds a loop with a lower bound, an upper bound and a step for each of `dimensions`. `body` gets the
    /// counters, and returns a value for each of `kinds`. If it fails, nothing is left behind.
    pub fn over<B: Build, R: Replacement>(
        b: &mut B,
        dimensions: &[(Applied, Applied, i64)],
        kinds: &[AtomicRMWKind],
        body: impl FnOnce(&mut B, &[Value]) -> Result<R>,
    ) -> Result<Self> {
        let side = |bounds: Vec<&Applied>| {
            let groups = groups_attr(b, bounds.iter().map(|bound| bound.map().results().len()));
            (Applied::concat(bounds).simplified(b), groups)
        };
        let (lower, lower_groups) = side(dimensions.iter().map(|it| &it.0).collect());
        let (upper, upper_groups) = side(dimensions.iter().map(|it| &it.1).collect());
        let steps = numbers(b, dimensions.iter().map(|it| it.2));
        let kinds = numbers(b, kinds.iter().map(|kind| kind.value()));
        let inputs = [lower.operands(), upper.operands()].concat();
        b.transaction(|b| {
            let op = Self::build(
                b,
                &[],
                &kinds,
                lower.map(),
                lower_groups,
                upper.map(),
                upper_groups,
                &steps,
                &inputs,
            )?;
            let values = fill(b, op.region(b), &vec![Type::INDEX; steps.len()], body, Yield::build)?;
            let types = types_of(b, &values);
            b.add_results(op, &types);
            super::verify::reductions(b, op).map(|()| op)
        })
    }

    /// The block that runs for each point. It panics if there is none, which the verifier rules out.
    pub fn body(self, ir: &Ir) -> Block {
        block_of(ir, *self)
    }

    /// The lower bound, the upper bound and the step of each counter, unless the op does not verify.
    pub fn dimensions(self, ir: &Ir) -> Option<Vec<(Applied, Applied, i64)>> {
        let ([lower, upper], steps) = (maps(ir, self).into_inner().ok()?, self.steps(ir));
        let lower = grouped(ir, &lower, self.lower_bounds_groups(ir), steps.len())?;
        let upper = grouped(ir, &upper, self.upper_bounds_groups(ir), steps.len())?;
        lower.into_iter().zip(upper).zip(steps).map(|((a, b), step)| Some((a, b, step.as_i64(ir)?))).collect()
    }

    /// How each result is combined, unless the op does not verify.
    pub fn kinds(self, ir: &Ir) -> Option<Vec<AtomicRMWKind>> {
        self.reductions(ir).iter().map(|kind| kind.cast::<AtomicRMWKind>(ir)).collect()
    }

    /// How many times the body runs, if that is a constant.
    pub fn trip_count(self, ir: &Ir) -> Option<u64> {
        self.dimensions(ir)?.iter().try_fold(1_u64, |total, (lower, upper, step)| {
            total.checked_mul(count_between(lower.map().results(), upper.map().results(), *step)?)
        })
    }
}

/// The entries of a basis for `digits` digits, without that of the first.
fn radices(statics: &[i64], values: Values, digits: usize) -> MixedList {
    mixed::join(statics, values).into_iter().skip(usize::from(statics.len() == digits)).collect()
}

impl DelinearizeIndex {
    /// Builds the op with a digit for each of `basis`.
    pub fn of(b: &mut impl Build, index: Value, basis: &[Mixed]) -> Result<Self> {
        let (statics, values) = mixed::split(basis);
        Self::build(b, &vec![Type::INDEX; basis.len()], index, &values, &statics)
    }

    /// The number of values of each digit but the first.
    #[doc(alias = "getEffectiveBasis")]
    pub fn radices(self, ir: &Ir) -> MixedList {
        radices(self.static_basis(ir), self.dynamic_basis(ir), self.result_count(ir))
    }
}

impl LinearizeIndex {
    /// Builds the op. `basis` may lack the entry of the first digit.
    pub fn of(b: &mut impl Build, digits: &[Value], basis: &[Mixed], disjoint: bool) -> Result<Self> {
        let (statics, values) = mixed::split(basis);
        Self::build_with(b, digits, &values, &statics, disjoint)
    }

    /// The number of values of each digit but the first.
    #[doc(alias = "getEffectiveBasis")]
    pub fn radices(self, ir: &Ir) -> MixedList {
        radices(self.static_basis(ir), self.dynamic_basis(ir), self.operand_range(ir, 0).len())
    }
}

impl DmaStart {
    /// Its operands by name, unless they do not fit. What follows each memref are the operands of its map.
    pub fn transfer(self, ir: &Ir) -> Option<Transfer> {
        let counts: Vec<usize> = sites(ir, *self).map(|site| site.operands.len()).collect();
        let counts = <[usize; 3]>::try_from(counts).ok()?;
        Transfer::read(ir, *self, false, |number, _| counts[number])
    }
}
