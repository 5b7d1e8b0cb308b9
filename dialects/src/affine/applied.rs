//! A map with its operands: finding those of an op, and composing them with what defines the operands.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::mixed::Mixed;
use unbraid_ir::{AffineExpr, AffineExprKind, AffineMap, Attr, Edit, Ir, Op, Result, Value, Values};

use super::{Apply, For, Role, role};

/// Composing stops where a map would get more operators and leaves than this, since each step can double them.
const LARGEST: usize = 256;

/// An affine map, with a value for each dimension and then for each symbol.
///
/// A number, a value or a [`Mixed`] converts to the map with that one result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "AffineValueMap")]
pub struct Applied {
    map: AffineMap,
    operands: Values,
}

impl Applied {
    /// `map` of `operands`.
    ///
    /// # Panics
    /// Unless there is an operand for each input.
    #[track_caller]
    pub fn new(map: AffineMap, operands: &[Value]) -> Self {
        assert!(map.inputs() == operands.len(), "`{map}` needs one operand for each dimension and symbol");
        Self { map, operands: operands.into() }
    }

    /// `results`, where each of `dimensions` is one. It panics as [`AffineMap::new`] does.
    #[track_caller]
    pub fn of_dimensions(results: impl IntoIterator<Item = AffineExpr>, dimensions: &[Value]) -> Self {
        Self::new(AffineMap::new(dimensions.len(), 0, results), dimensions)
    }

    /// The map whose results are `dimensions` themselves.
    pub fn identity(dimensions: &[Value]) -> Self {
        Self::new(AffineMap::identity(dimensions.len()), dimensions)
    }

    /// The map.
    pub fn map(&self) -> &AffineMap {
        &self.map
    }

    /// The dimensions, and then the symbols.
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }

    pub(super) fn split(&self) -> (&[Value], &[Value]) {
        self.operands.split_at(self.map.dimensions())
    }

    /// The same operands, for other results.
    pub(super) fn with_results(&self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { map: self.map.with_results(results), operands: self.operands.clone() }
    }

    /// What `expr`, one of the results, is without computing: a constant or an operand.
    pub(super) fn leaf(&self, expr: &AffineExpr) -> Option<Mixed> {
        match expr.kind() {
            AffineExprKind::Constant(number) => Some(number.into()),
            AffineExprKind::Dimension(position) => Some(self.split().0[position].into()),
            AffineExprKind::Symbol(position) => Some(self.split().1[position].into()),
            AffineExprKind::Binary(..) => None,
        }
    }

    /// The results of all `parts` in a row.
    pub(super) fn concat<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let (mut inputs, mut results) = (Inputs::default(), Vec::new());
        parts.into_iter().for_each(|part| results.extend(inputs.adopt(part, |_, is_symbol| is_symbol)));
        inputs.apply(results)
    }

    /// The same results from simpler inputs. Constants and the maps of [`Apply`] ops move into the map, each
    /// operand that is needed stays once, and a dimension becomes a symbol if it can.
    #[must_use]
    #[doc(alias = "fullyComposeAffineMapAndOperands", alias = "canonicalizeMapAndOperands")]
    pub fn simplified(&self, ir: &Ir) -> Self {
        let composed = self.substituted(ir, true);
        let fits = size(&composed.map) <= LARGEST.max(size(&self.map));
        let plain = if fits { composed } else { self.substituted(ir, false) };
        let gathered = plain.map.simplify();
        let is_shorter = size(&gathered) < size(&plain.map);
        if is_shorter || plain.operands != self.operands { Self { map: gathered, ..plain } } else { plain }
            .without_unused()
    }

    fn substituted(&self, ir: &Ir, composes: bool) -> Self {
        let is_fixed = |value| role(ir, value) == Some(Role::Symbol);
        let (mut inputs, mut leaves) =
            (Inputs::default(), vec![AffineExpr::constant(0); self.operands.len()]);
        // Symbols go first, so that those which were symbols keep their numbers.
        let first_symbol = self.map.dimensions();
        for position in (first_symbol..leaves.len()).chain(0..first_symbol) {
            let (value, is_symbol) = (self.operands[position], position >= first_symbol);
            let may_be_symbol =
                |&value: &Value| matches!(role(ir, value), Some(Role::Symbol | Role::Neither));
            let inner = producer::<Apply>(ir, value)
                .filter(|inner| composes && (!is_symbol || inner.operands.iter().all(may_be_symbol)));
            leaves[position] = match (Mixed::Value(value).known(ir), inner) {
                (Some(number), _) => number.into(),
                (_, Some(inner)) => {
                    inputs.adopt(&inner, |it, was| was || is_symbol || is_fixed(it)).swap_remove(0)
                }
                _ => inputs.add(value, is_symbol || is_fixed(value)),
            };
        }
        let (dimensions, symbols) = leaves.split_at(first_symbol);
        inputs.apply(self.map.results().iter().map(|result| result.replace(dimensions, symbols)).collect())
    }

    fn without_unused(&self) -> Self {
        let (mut used, first_symbol) = (vec![false; self.operands.len()], self.map.dimensions());
        for leaf in self.map.leaves() {
            if let Some(position) = leaf.as_dimension().or(leaf.as_symbol().map(|it| first_symbol + it)) {
                used[position] = true;
            }
        }
        if !used.contains(&false) {
            return self.clone();
        }
        let mut inputs = Inputs::default();
        let keep =
            |at: usize| if used[at] { inputs.add(self.operands[at], at >= first_symbol) } else { 0.into() };
        let leaves: Vec<AffineExpr> = (0..used.len()).map(keep).collect();
        let (dimensions, symbols) = leaves.split_at(first_symbol);
        inputs.apply(self.map.results().iter().map(|result| result.replace(dimensions, symbols)).collect())
    }

    /// The map that `value` is a result of, with `T` as the op that says which, if it is safe to take in.
    pub(super) fn behind<T: unbraid_ir::TypedOp>(&self, ir: &Ir, result: &AffineExpr) -> Option<Self> {
        producer::<T>(ir, self.leaf(result)?.as_value()?)
    }

    pub(super) fn is_small(&self) -> bool {
        size(&self.map) <= LARGEST
    }
}

fn size(map: &AffineMap) -> usize {
    map.results().iter().map(AffineExpr::size).fold(0, usize::saturating_add)
}

/// The map of the `T` that defines `value`. In a graph it may depend on itself, so a chain is followed from its start.
fn producer<T: unbraid_ir::TypedOp>(ir: &Ir, value: Value) -> Option<Applied> {
    let op: Op = value.defined_by::<T>(ir)?.into();
    let is_in_graph = op.parent_region(ir).is_some_and(|region| region.is_graph(ir));
    let may_cycle =
        is_in_graph && op.operands(ir).any(|it| it.defining_op(ir).is_some_and(|it| has_maps(ir, it)));
    maps(ir, op).pop().filter(|inner| !may_cycle && inner.is_small() && !inner.map.results().is_empty())
}

fn has_maps(ir: &Ir, op: Op) -> bool {
    op.interface::<Maps>(ir).is_some()
}

impl From<Mixed> for Applied {
    fn from(index: Mixed) -> Self {
        match index {
            Mixed::Constant(number) => Self::new(AffineMap::constant(number), &[]),
            Mixed::Value(value) => Self::identity(&[value]),
        }
    }
}

impl From<i64> for Applied {
    fn from(number: i64) -> Self {
        Mixed::Constant(number).into()
    }
}

impl From<Value> for Applied {
    fn from(value: Value) -> Self {
        Mixed::Value(value).into()
    }
}

/// The inputs of a map under construction: its dimensions, and its symbols.
#[derive(Default)]
struct Inputs {
    lists: [Values; 2],
    positions: FxHashMap<(Value, bool), usize>,
}

impl Inputs {
    fn add(&mut self, value: Value, is_symbol: bool) -> AffineExpr {
        let list = &mut self.lists[usize::from(is_symbol)];
        let position = *self.positions.entry((value, is_symbol)).or_insert_with(|| {
            list.push(value);
            list.len() - 1
        });
        if is_symbol { AffineExpr::symbol(position) } else { AffineExpr::dimension(position) }
    }

    /// The results of `other`, over these inputs. `is_symbol` gets each operand, and whether it was one.
    fn adopt(&mut self, other: &Applied, is_symbol: impl Fn(Value, bool) -> bool) -> Vec<AffineExpr> {
        let first_symbol = other.map.dimensions();
        let add =
            |(position, &value): (usize, &Value)| self.add(value, is_symbol(value, position >= first_symbol));
        let leaves: Vec<AffineExpr> = other.operands.iter().enumerate().map(add).collect();
        let (dimensions, symbols) = leaves.split_at(first_symbol);
        other.map.results().iter().map(|result| result.replace(dimensions, symbols)).collect()
    }

    fn apply(self, results: Vec<AffineExpr>) -> Applied {
        let [dimensions, symbols] = self.lists;
        let map = AffineMap::new(dimensions.len(), symbols.len(), results);
        Applied { map, operands: dimensions.into_iter().chain(symbols).collect() }
    }
}

/// Where an op has its maps: the name of each, and how many other operands come just before its own.
#[derive(Clone, Copy)]
pub(super) struct Maps(pub(super) &'static [(&'static str, usize)]);

/// One map of an op, or the left sides of its set.
pub(super) struct Site<'a> {
    pub(super) name: &'static str,
    pub(super) map: &'a AffineMap,
    pub(super) operands: Range<usize>,
}

/// The maps of `op`, as far as they are there and have their operands.
pub(super) fn sites(ir: &Ir, op: Op) -> impl Iterator<Item = Site<'_>> {
    let mut end = 0;
    op.interface::<Maps>(ir).map_or(&[][..], |maps| maps.0).iter().map_while(move |&(name, skipped)| {
        let attr = op.property(ir, name).or_else(|| op.attribute(ir, name))?;
        let set = || attr.as_integer_set(ir).filter(|_| name == "condition").map(|set| set.map());
        let (map, start) = (attr.as_affine_map(ir).or_else(set)?, end + skipped);
        end = start + map.inputs();
        (end <= op.operand_count(ir)).then_some(Site { name, map, operands: start..end })
    })
}

/// The maps of an op of this dialect with their operands, in the order of those. For [`If`](super::If) it is the
/// left sides of the constraints.
pub fn maps(ir: &Ir, op: impl Into<Op>) -> SmallVec<[Applied; 2]> {
    let op = op.into();
    let operands = |range: Range<usize>| range.map(|index| op.operand(ir, index)).collect();
    sites(ir, op).map(|site| Applied { map: site.map.clone(), operands: operands(site.operands) }).collect()
}

/// Gives `op` other [`maps`].
pub(super) fn set_maps(editor: &mut impl Edit, op: Op, new: &[Applied]) -> Result {
    let ir = editor.ir_mut();
    let old: SmallVec<[_; 3]> = sites(ir, op).map(|site| (site.name, site.operands)).collect();
    let mut operands: Vec<Value> = op.operands(ir).collect();
    for (group, ((name, range), new)) in old.into_iter().zip(new).enumerate().rev() {
        let property = op.property(ir, name);
        let attr = match property.and_then(|attr| attr.as_integer_set(ir)) {
            Some(set) => Attr::integer_set(ir, &set.with_map(new.map.clone())),
            None => Attr::affine_map(ir, &new.map),
        };
        match property {
            Some(_) => ir.set_property(op, name, attr)?,
            None => ir.set_attribute(op, name, attr),
        }
        if op.is::<For>(ir) {
            ir.set_operand_group(op, group, 0, &new.operands);
        } else {
            operands.splice(range, new.operands.iter().copied());
            ir.set_operands(op, &operands);
        }
    }
    Ok(())
}
