//! Patterns whose left side is data. Write them with [`rules!`](crate::rules!).
//!
//! A [`Rule`] names the values that it looks at, as [`Term`]s, and lists [`Test`]s of each. Because it is data, a
//! frozen set merges all rules for one kind of op into one decision tree, knows how far each looks and which are
//! [hidden](crate::FrozenPatternSet::hidden_rules), and an interpreter can build ops that match it.
//!
//! The types here are for programs that make or read rules at run time. This is `x + 0 → x`:
//!
//! ```
//! use unbraid_dialects::arith::AddI;
//! use unbraid_ir::{Edit, TypedOp};
//! use unbraid_patterns::PatternSet;
//! use unbraid_patterns::rules::{Place, Rule, Test};
//!
//! let terms: [(_, &[_]); 2] = [(Place::operand(0), &[]), (Place::operand(1), &[Test::IntegerIs(0)])];
//! let rule = Rule::new("add-zero", AddI::op_name(), 2, &terms);
//! assert!(PatternSet::new().add_rule(rule, |rw, found| rw.replace_op(found.op(), found.value(0))).local);
//! ```

mod matching;
mod probe;
mod rows;
#[doc(hidden)]
pub mod support;
mod tree;

use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use unbraid_ir::{Context, OpName, Traits, Type, TypeConstraint};

pub use self::matching::Match;
pub(crate) use self::matching::RuleCode;
pub(crate) use self::rows::hidden;
pub(crate) use self::tree::{Hits, Tree};
use crate::{PatternInfo, Root};

/// Adds rules to a [`PatternSet`](crate::PatternSet) or a `Conversion`.
///
/// ```
/// use unbraid_dialects::arith::{AddI, AndI, ExtUI, MulI, OrI, ShLI, SubI};
/// use unbraid_patterns::{PatternSet, rules};
///
/// let mut set = PatternSet::new();
/// rules! { set;
///     "add-zero": AddI(x, #0) => x;
///     "sub-add": SubI(AddI(x, y), y) => x;
///     "mul-shift": MulI(x, #c) if c.is_power_of_two() => ShLI(x, #{c.ilog2()});
///     "narrow": for Op in [AndI, OrI]: Op(ExtUI(a: t), ExtUI(b: t)): wide => ExtUI(wide, Op(a, b));
/// }
/// assert_eq!(set.patterns().len(), 5);
/// ```
///
/// A rule is `"name": left if guard => right;`. The guard may be left out, and may be an `if let`. Starting with
/// `set, rw;` gives the rewriter a name for guards and computed values, which may also use `?`.
///
/// | On the left | Matches |
/// |---|---|
/// | `Op(a, b)` | The first result of such an op. The operands of a commutative one match in either order |
/// | `x`, `_` | Any value. A name that is used twice must be the same both times |
/// | `#0`, `#1.5` | That constant, or a splat of it. Integers are read as signed, so `true` is `#-1` |
/// | `#c`, `#(c: u32)`, `#(c: f64)`, `#(c: Attr)` | An integer as an `Int`, one that fits a Rust type, a float, any constant |
/// | `term: t`, `term: I32` | It names the type, or requires a [`TypeConstraint`] |
/// | `Op(a) { flags, kind: Kind::A }` | What these accessors give, against Rust patterns |
/// | `x @ term`, `one_use(term)` | It also names the value; nothing else uses it |
/// | `[a, b]`, `[all @ ..]` | In a conversion, the pieces of an operand. Without brackets it must have one |
///
/// | On the right | Gives |
/// |---|---|
/// | `Op(a, b)`, `Op(a, b) { flags: f }` | `Op::build(rw, a, b)`, and then `set_flags` |
/// | `#0`, `#c`, `#{c + d}`, `#0: t` | A constant of type `t`, or else that of the last value beside it, or else of the result |
/// | `[a, b]`, `[..all, c]` | The pieces of a result, or a variadic operand |
/// | `(a, b)`, `()` | Several results, or none |
/// | `let s = Op(a), let (x, y) = Op(s), rest` | Names for what is used twice |
/// | Any other expression | Itself |
///
/// `for Op in [A, B]:` or `for (Op, n) in [(A, 1), (B, 2)]:` after the name makes a rule for each item, and several
/// `for`s make one for each combination. `#[benefit(2)]` before a rule calls that method of what adding it returns.
#[macro_export]
#[doc(alias = "DRR", alias = "PDLL", alias = "ISLE")]
macro_rules! rules {
    ($($rules:tt)*) => { $crate::rules::support::expand_rules! { $crate $($rules)* } };
}

/// Where a [`Term`] is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Place {
    /// The first result of the root.
    Result,
    /// This `piece` of this `operand` of the root. Outside a conversion, an operand is its only piece.
    Operand { operand: usize, piece: usize },
    /// This `operand` of the op that an earlier `term` has a [`Test::Op`] for.
    Inner { term: usize, operand: usize },
}

impl Place {
    /// The only piece of an operand of the root.
    pub const fn operand(operand: usize) -> Self {
        Self::Operand { operand, piece: 0 }
    }
}

/// What a value must be. A constant may also be a splat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Test {
    /// The first result of an op of this declared kind, with this many operands.
    Op(OpName, usize),
    /// Any constant.
    Constant,
    /// A constant integer.
    Integer,
    /// This integer, read as signed unless its type is unsigned.
    IntegerIs(i64),
    /// A constant float.
    Float,
    /// Exactly this float, with this sign if it is zero.
    FloatIs(f64),
    /// Used once.
    OneUse,
    /// Of a type that this accepts.
    Type(Constraint),
    /// The value of this earlier term.
    Same(usize),
    /// A constant that equals this earlier term.
    SameConstant(usize),
    /// Of the type of this earlier term.
    SameType(usize),
}

impl Test {
    /// The term that it compares with.
    pub fn other(self) -> Option<usize> {
        match self {
            Self::Same(term) | Self::SameConstant(term) | Self::SameType(term) => Some(term),
            _ => None,
        }
    }
}

/// A [`TypeConstraint`] as a value.
#[derive(Clone, Copy)]
pub struct Constraint {
    id: TypeId,
    accepts: fn(&Context, Type) -> bool,
    expected: &'static str,
}

impl Constraint {
    /// The constraint `C`.
    pub fn of<C: TypeConstraint + 'static>() -> Self {
        Self { id: TypeId::of::<C>(), accepts: C::accepts, expected: C::EXPECTED }
    }

    /// Whether `ty` meets it.
    #[inline]
    pub fn accepts(&self, cx: &Context, ty: Type) -> bool {
        (self.accepts)(cx, ty)
    }
}

impl PartialEq for Constraint {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Constraint {}

impl Hash for Constraint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }
}

/// One value on the left side of a rule.
#[derive(Clone, Debug)]
pub struct Term {
    place: Place,
    tests: Vec<Test>,
    /// The number of operands between the root and it.
    depth: usize,
    /// The number of operands of the op that must define it.
    operands: Option<usize>,
    /// The bit of an [`Order`] that swaps those, or 0.
    swap: Order,
}

impl Term {
    /// Where it is found.
    pub fn place(&self) -> Place {
        self.place
    }

    /// What it must be.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// Whether the outcome of `test` can change without the greedy driver offering the root again.
    fn is_far(&self, test: Test) -> bool {
        self.depth > 2 || self.depth != 1 && matches!(test, Test::Op(..) | Test::OneUse)
    }
}

/// One way to read a left side: a bit for each commutative op, which is set if its operands are swapped.
type Order = u16;

/// The left side of a rule, and what is known of its right side.
#[derive(Clone, Debug)]
pub struct Rule {
    name: Cow<'static, str>,
    root: OpName,
    /// How many pieces each operand must have, unless any number will do.
    pieces: Vec<Option<usize>>,
    terms: Vec<Term>,
    swap: Order,
    orders: Order,
    generates: Vec<OpName>,
    is_guarded: bool,
    reads_ir: bool,
}

impl Rule {
    /// The most ops on a left side, with the root.
    pub const MAX_OPS: usize = 12;

    /// A rule for a `root` with this many `operands`. Terms are numbered in the order given.
    ///
    /// # Panics
    /// If a kind of op is not declared, there are over [`MAX_OPS`](Self::MAX_OPS), or a term refers to a later
    /// one or to an operand that is not there.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        root: OpName,
        operands: usize,
        terms: &[(Place, &[Test])],
    ) -> Self {
        Self::named(name.into(), root, operands, terms)
    }

    fn named(name: Cow<'static, str>, root: OpName, operands: usize, given: &[(Place, &[Test])]) -> Self {
        let (mut ops, mut orders) = (0, 1);
        let mut swap_for = |kind: OpName, operands: usize| {
            ops += 1;
            assert!(kind.is_known(), "rule `{name}` names an op that is not declared; use a closure");
            assert!(ops <= Self::MAX_OPS, "rule `{name}` has over {} ops on its left side", Self::MAX_OPS);
            let bit: Order = if kind.has(Traits::COMMUTATIVE) && operands == 2 { orders } else { 0 };
            orders += bit;
            bit
        };
        let (swap, mut terms) = (swap_for(root, operands), Vec::<Term>::with_capacity(given.len()));
        for &(place, tests) in given {
            let depth = match place {
                Place::Result => Some(0),
                Place::Operand { operand, .. } => (operand < operands).then_some(1),
                Place::Inner { term, operand } => terms
                    .get(term)
                    .filter(|outer| Some(operand) < outer.operands)
                    .map(|outer| outer.depth + 1),
            };
            let depth = depth.filter(|_| tests.iter().all(|test| test.other() < Some(terms.len())));
            let Some(depth) = depth else {
                panic!("term {} of rule `{name}` refers to nothing", terms.len())
            };
            let op = tests
                .iter()
                .find_map(|test| if let Test::Op(kind, count) = *test { Some((kind, count)) } else { None });
            let swap = op.map_or(0, |(kind, count)| swap_for(kind, count));
            terms.push(Term {
                place,
                tests: tests.to_vec(),
                depth,
                operands: op.map(|(_, count)| count),
                swap,
            });
        }
        let pieces = vec![Some(1); operands];
        Self {
            name,
            root,
            pieces,
            terms,
            swap,
            orders,
            generates: Vec::new(),
            is_guarded: false,
            reads_ir: false,
        }
    }

    /// Requires `count` pieces of `operand` in the place of one, or with `None` any number.
    #[must_use]
    pub fn with_pieces(mut self, operand: usize, count: Option<usize>) -> Self {
        self.pieces[operand] = count;
        self
    }

    /// Lists the kinds of op that the right side may make.
    #[must_use]
    pub fn generating(mut self, kinds: &[OpName]) -> Self {
        self.generates.extend_from_slice(kinds);
        self
    }

    /// Says that the right side may decline, for what it sees of the terms and their ops.
    #[must_use]
    pub fn guarded(self) -> Self {
        Self { is_guarded: true, ..self }
    }

    /// Says that the right side may decline for what it sees anywhere in the IR.
    #[must_use]
    pub fn guarded_by_ir(self) -> Self {
        Self { reads_ir: true, ..self.guarded() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of op that it rewrites.
    pub fn root(&self) -> OpName {
        self.root
    }

    /// How many pieces each operand of the root must have, unless any number will do.
    pub fn pieces(&self) -> &[Option<usize>] {
        &self.pieces
    }

    /// The values that it looks at.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Its name, its root, what it makes, and whether it is [local](PatternInfo::local()).
    pub fn info(&self) -> PatternInfo {
        let mut info = PatternInfo::new(self.name.clone(), Root::Op(self.root));
        info.generates.clone_from(&self.generates);
        info.local =
            !self.reads_ir && !self.terms.iter().any(|term| term.tests.iter().any(|&it| term.is_far(it)));
        info
    }
}

/// The index of `operand` in the op that `swap` belongs to, when the left side is read in `order`.
#[inline(always)]
fn position(operand: usize, swap: Order, order: Order) -> usize {
    operand ^ usize::from(swap & order != 0)
}
