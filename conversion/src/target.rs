//! What is legal. This only holds the rules: `plan` reads them once for each kind of op.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use unbraid_ir::{Dialect, Ir, Op, OpName, TypedOp};

pub(crate) type Test = dyn Fn(&Ir, Op) -> Option<bool> + Send + Sync;

/// A rule for whether ops are legal.
#[derive(Clone)]
#[non_exhaustive]
#[doc(alias = "LegalizationAction")]
pub enum Legality {
    /// They are legal, and are offered to no pattern.
    Legal,
    /// They are illegal: the conversion fails if one is left.
    Illegal,
    /// Each is legal if its operands and results keep their types, and otherwise illegal.
    IfTypesLegal,
    /// A test decides for each op. Make one with [`Legality::dynamic`].
    Dynamic(Arc<Test>),
}

impl Legality {
    /// `test` returns `true` for a legal op and `false` for an illegal one. It may return an
    /// `Option<bool>`, where `None` leaves the op to the rule that held before.
    pub fn dynamic<R: Into<Option<bool>>>(test: impl Fn(&Ir, Op) -> R + Send + Sync + 'static) -> Self {
        Self::Dynamic(Arc::new(move |ir, op| test(ir, op).into()))
    }
}

impl fmt::Debug for Legality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Legal => "Legal",
            Self::Illegal => "Illegal",
            Self::IfTypesLegal => "IfTypesLegal",
            Self::Dynamic(_) => "Dynamic",
        })
    }
}

/// Says which ops are legal.
///
/// The rule for an op's name decides, else that for its dialect, else that for unknown ops. A later rule
/// takes the place of an earlier one for the same name. An op that no rule covers has *unknown* legality:
/// it is offered to the patterns, and only a full conversion minds if it stays. `builtin.module` and
/// `builtin.unrealized_conversion_cast` are legal unless a rule for them or their dialect says otherwise.
///
/// A [`Conversion`](crate::Conversion) dereferences to its target.
#[derive(Clone, Debug, Default)]
pub struct ConversionTarget {
    /// Each list is oldest first.
    pub(crate) ops: FxHashMap<String, Vec<Legality>>,
    pub(crate) dialects: FxHashMap<String, Vec<Legality>>,
    pub(crate) unknown: Vec<Legality>,
    pub(crate) recursive: FxHashMap<String, Legality>,
    /// The ops that were named by type, which a context need not have registered.
    pub(crate) declared: Vec<OpName>,
}

impl ConversionTarget {
    /// A target with no rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes ops of kind `T` legal.
    #[doc(alias = "addLegalOp")]
    pub fn legal_op<T: TypedOp>(&mut self) -> &mut Self {
        self.op::<T>(Legality::Legal)
    }

    /// Makes ops of kind `T` illegal.
    #[doc(alias = "addIllegalOp")]
    pub fn illegal_op<T: TypedOp>(&mut self) -> &mut Self {
        self.op::<T>(Legality::Illegal)
    }

    /// Lets `test` decide for each op of kind `T`, as with [`Legality::dynamic`].
    #[doc(alias = "addDynamicallyLegalOp")]
    pub fn legal_op_if<T: TypedOp, R: Into<Option<bool>>>(
        &mut self,
        test: impl Fn(&Ir, T) -> R + Send + Sync + 'static,
    ) -> &mut Self {
        self.op::<T>(Legality::dynamic(move |ir, op| test(ir, T::from_op_unchecked(op))))
    }

    /// Sets the rule for ops of kind `T`.
    #[doc(alias = "setOpAction")]
    pub fn op<T: TypedOp>(&mut self, legality: Legality) -> &mut Self {
        self.declared.push(T::op_name());
        self.op_named(name_of::<T>(), legality)
    }

    /// Sets the rule for the ops called `name`, which no dialect has to declare.
    pub fn op_named(&mut self, name: &str, legality: Legality) -> &mut Self {
        self.ops.entry(name.to_owned()).or_default().push(legality);
        self
    }

    /// Makes the ops of dialect `D` legal.
    #[doc(alias = "addLegalDialect")]
    pub fn legal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.dialect::<D>(Legality::Legal)
    }

    /// Makes the ops of dialect `D` illegal.
    #[doc(alias = "addIllegalDialect")]
    pub fn illegal_dialect<D: Dialect>(&mut self) -> &mut Self {
        self.dialect::<D>(Legality::Illegal)
    }

    /// Sets the rule for the ops of dialect `D`.
    #[doc(alias = "setDialectAction", alias = "addDynamicallyLegalDialect")]
    pub fn dialect<D: Dialect>(&mut self, legality: Legality) -> &mut Self {
        self.declared.extend(D::dialect_name().ops());
        self.dialect_named(D::dialect_name().as_str(), legality)
    }

    /// Sets the rule for the ops of the dialect called `name`, which need not be registered.
    pub fn dialect_named(&mut self, name: &str, legality: Legality) -> &mut Self {
        self.dialects.entry(name.to_owned()).or_default().push(legality);
        self
    }

    /// Sets the rule for the ops that no other rule covers.
    #[doc(alias = "markUnknownOpDynamicallyLegal")]
    pub fn unknown_ops(&mut self, legality: Legality) -> &mut Self {
        self.unknown.push(legality);
        self
    }

    /// Leaves all that is inside a legal op of kind `T` as it is.
    #[doc(alias = "markOpRecursivelyLegal")]
    pub fn recursively_legal_op<T: TypedOp>(&mut self) -> &mut Self {
        self.recursively_legal_op_named(name_of::<T>(), Legality::Legal)
    }

    /// Leaves all that is inside a legal op called `name` as it is, if `when` finds that op legal too.
    pub fn recursively_legal_op_named(&mut self, name: &str, when: Legality) -> &mut Self {
        self.recursive.insert(name.to_owned(), when);
        self
    }
}

pub(crate) fn name_of<T: TypedOp>() -> &'static str {
    T::op_name().as_static_str().expect("a typed op is declared")
}
