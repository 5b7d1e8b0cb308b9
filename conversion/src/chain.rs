//! The calls that set a conversion up.
//!
//! A [`Conversion`] and the [`PatternOptions`] of its latest pattern both have them, so they chain in any order.

use std::borrow::Cow;
use std::sync::Arc;

use unbraid_ir::{Attr, Context, Dialect, Ir, Op, OpName, Result, Type, TypedOp};
use unbraid_patterns::rules::{Match, Rule};
use unbraid_patterns::{PatternInfo, PatternSet, Root};

use crate::pattern::{Code, Rename};
use crate::target::name_of;
use crate::{
    Adaptor, Conversion, ConversionPattern, ConversionPatternRewriter, Folding, Legality, Materialization,
    Operands, PatternOptions, Structure,
};

macro_rules! setup_methods {
    () => {
        /// Adds a function or closure over ops of kind `T`. It gets the pieces of each operand under the
        /// operand's name, and rewrites the op or says why not. The edits made before an `Err` are undone.
        pub fn pattern<T: TypedOp>(
            &mut self,
            name: impl Into<Cow<'static, str>>,
            rewrite: impl Fn(&mut ConversionPatternRewriter<'_>, T, Adaptor<'_, T>) -> Result
            + Send
            + Sync
            + 'static,
        ) -> &mut PatternOptions {
            self.pattern_for(Root::op::<T>(), name, move |rewriter, op, operands| {
                let op = T::from_op_unchecked(op);
                rewrite(rewriter, op, op.adapt(rewriter, &operands))
            })
        }

        /// Adds a function or closure over the ops that `root` takes in: those of one name, those with an
        /// interface or with traits, or all. The name of an op that no dialect declares belongs to one context,
        /// and then so does the conversion.
        #[doc(alias = "OpInterfaceConversionPattern", alias = "OpTraitConversionPattern")]
        pub fn pattern_for(
            &mut self,
            root: Root,
            name: impl Into<Cow<'static, str>>,
            rewrite: impl Fn(&mut ConversionPatternRewriter<'_>, Op, Operands<'_>) -> Result
            + Send
            + Sync
            + 'static,
        ) -> &mut PatternOptions {
            self.push(PatternInfo::new(name, root), Code::Convert(Arc::new(rewrite)))
        }

        /// Adds a pattern that turns each `From` into a `To`, where it stands. This is the quickest 1→1
        /// lowering, most of all if a `To` is always legal and [folding](Self::folding) does not come first.
        ///
        /// The op keeps its attributes, successors and regions. Its operands and results are converted, and the
        /// pattern declines unless each is one piece. `properties` fills in the slots of the new kind, which
        /// start empty, or says why the pattern does not apply.
        ///
        /// ```
        /// # use unbraid_conversion::Conversion;
        /// # use unbraid_dialects::{arith, llvm};
        /// # let mut conversion = Conversion::new(unbraid_typeconv::TypeConverter::identity());
        /// conversion.rename::<arith::AndI, llvm::And>("and", |_, _, _| Ok(()));
        /// conversion.rename::<arith::Constant, llvm::Constant>("constant", |ir, op, slots| {
        ///     slots[llvm::Constant::VALUE_SLOT] = Some(op.value(ir));
        ///     Ok(())
        /// });
        /// ```
        #[doc(alias = "OneToOneConvertToLLVMPattern")]
        pub fn rename<From: TypedOp, To: TypedOp>(
            &mut self,
            name: impl Into<Cow<'static, str>>,
            properties: impl Fn(&Ir, From, &mut [Option<Attr>]) -> Result + Send + Sync + 'static,
        ) -> &mut PatternOptions {
            self.rename_named(From::op_name(), To::op_name(), name, move |ir, op, slots| {
                properties(ir, From::from_op_unchecked(op), slots)
            })
        }

        /// As [`rename`](Self::rename), for kinds that are known only at run time.
        pub fn rename_named(
            &mut self,
            from: OpName,
            to: OpName,
            name: impl Into<Cow<'static, str>>,
            properties: impl Fn(&Ir, Op, &mut [Option<Attr>]) -> Result + Send + Sync + 'static,
        ) -> &mut PatternOptions {
            let rename = Rename { to, properties: Arc::new(properties) };
            self.push(PatternInfo::new(name, Root::Op(from)), Code::Rename(rename)).generates_named(to)
        }

        /// Adds a rule, as [`rules!`](unbraid_patterns::rules!) does. Its left side matches the pieces of the
        /// operands, and `right_side` rewrites the op or says why not.
        pub fn add_rule(
            &mut self,
            rule: Rule,
            right_side: impl Fn(&mut ConversionPatternRewriter<'_>, Match<'_>) -> Result + Send + Sync + 'static,
        ) -> &mut PatternOptions {
            let (info, rule) = (rule.info(), Arc::new(rule));
            self.push(info, Code::of_rule(Arc::clone(&rule), Box::new(right_side))).written_as(rule)
        }

        unbraid_patterns::__right_sides!(ConversionPatternRewriter<'_>);

        /// Adds a pattern that is a struct.
        pub fn add_pattern<P: ConversionPattern>(&mut self, pattern: P) -> &mut PatternOptions {
            let pattern = Arc::new(pattern);
            let code = Arc::clone(&pattern);
            let options = self.pattern::<P::Op>(pattern.name(), move |rewriter, op, operands| {
                code.match_and_rewrite(rewriter, op, operands)
            });
            pattern.describe(options);
            options
        }

        /// Adds ordinary rewrite patterns. They see an op's operands with their original types, and the ops
        /// that they make are converted in turn.
        pub fn add_rewrite_patterns(&mut self, patterns: PatternSet) -> &mut Self {
            for pattern in patterns {
                self.push(pattern.info().clone(), Code::Rewrite(pattern)).unchecked();
            }
            self
        }

        /// As [`ConversionTarget::legal_op`](crate::ConversionTarget::legal_op).
        pub fn legal_op<T: TypedOp>(&mut self) -> &mut Self {
            self.setup_mut().target.legal_op::<T>();
            self
        }

        /// As [`ConversionTarget::illegal_op`](crate::ConversionTarget::illegal_op).
        pub fn illegal_op<T: TypedOp>(&mut self) -> &mut Self {
            self.setup_mut().target.illegal_op::<T>();
            self
        }

        /// As [`ConversionTarget::legal_op_if`](crate::ConversionTarget::legal_op_if).
        pub fn legal_op_if<T: TypedOp, R: Into<Option<bool>>>(
            &mut self,
            test: impl Fn(&Ir, T) -> R + Send + Sync + 'static,
        ) -> &mut Self {
            self.setup_mut().target.legal_op_if(test);
            self
        }

        /// As [`ConversionTarget::op`](crate::ConversionTarget::op).
        pub fn op<T: TypedOp>(&mut self, legality: Legality) -> &mut Self {
            self.setup_mut().target.op::<T>(legality);
            self
        }

        /// As [`ConversionTarget::op_named`](crate::ConversionTarget::op_named).
        pub fn op_named(&mut self, name: &str, legality: Legality) -> &mut Self {
            self.setup_mut().target.op_named(name, legality);
            self
        }

        /// As [`ConversionTarget::legal_dialect`](crate::ConversionTarget::legal_dialect).
        pub fn legal_dialect<D: Dialect>(&mut self) -> &mut Self {
            self.setup_mut().target.legal_dialect::<D>();
            self
        }

        /// As [`ConversionTarget::illegal_dialect`](crate::ConversionTarget::illegal_dialect).
        pub fn illegal_dialect<D: Dialect>(&mut self) -> &mut Self {
            self.setup_mut().target.illegal_dialect::<D>();
            self
        }

        /// As [`ConversionTarget::dialect`](crate::ConversionTarget::dialect).
        pub fn dialect<D: Dialect>(&mut self, legality: Legality) -> &mut Self {
            self.setup_mut().target.dialect::<D>(legality);
            self
        }

        /// As [`ConversionTarget::dialect_named`](crate::ConversionTarget::dialect_named).
        pub fn dialect_named(&mut self, name: &str, legality: Legality) -> &mut Self {
            self.setup_mut().target.dialect_named(name, legality);
            self
        }

        /// As [`ConversionTarget::unknown_ops`](crate::ConversionTarget::unknown_ops).
        pub fn unknown_ops(&mut self, legality: Legality) -> &mut Self {
            self.setup_mut().target.unknown_ops(legality);
            self
        }

        /// As [`ConversionTarget::recursively_legal_op`](crate::ConversionTarget::recursively_legal_op).
        pub fn recursively_legal_op<T: TypedOp>(&mut self) -> &mut Self {
            self.setup_mut().target.recursively_legal_op::<T>();
            self
        }

        /// As [`ConversionTarget::recursively_legal_op_named`](crate::ConversionTarget::recursively_legal_op_named).
        pub fn recursively_legal_op_named(&mut self, name: &str, when: Legality) -> &mut Self {
            self.setup_mut().target.recursively_legal_op_named(name, when);
            self
        }

        /// Converts the types of every function, call, branch, region op, reduction, select and return, in place. An op is one of
        /// those if it has the [interface](unbraid_ir::interfaces); [`Structure`] says what happens to each.
        ///
        /// Such an op is illegal until its types are converted. After that the rule for its dialect decides,
        /// and if there is none it is legal. A rule for the op itself comes before all that, so a
        /// [dynamic](crate::Legality::dynamic) one can exempt some ops and return `None` for the others.
        ///
        /// A constant that refers to a symbol, such as `func.constant`, is [retyped](Self::retype).
        #[doc(alias = "populateAnyFunctionOpInterfaceTypeConversionPattern")]
        #[doc(alias = "populateSCFStructuralTypeConversionsAndLegality")]
        pub fn structural(&mut self) -> &mut Self {
            self.setup_mut().is_structural = true;
            self
        }

        /// Converts the types of ops of kind `T` in place, as a `structure`. They are then legal, whatever
        /// the rule for their dialect.
        #[doc(alias = "populateFunctionOpInterfaceTypeConversionPattern")]
        pub fn structural_op<T: TypedOp>(&mut self, structure: Structure) -> &mut Self {
            self.structural_op_named(name_of::<T>(), structure)
        }

        /// As [`structural_op`](Self::structural_op), for the ops called `name`, which no dialect has to declare.
        ///
        /// An op that none declares has no interfaces. It can be a [`Function`](Structure::Function) if it has the
        /// property `function_type`, and a `Call` or a `Return` of all its operands. Any can be
        /// [retyped](Structure::Retype).
        pub fn structural_op_named(&mut self, name: &str, structure: Structure) -> &mut Self {
            self.setup_mut().structures.insert(name.to_owned(), structure);
            self
        }

        /// Converts the types of the operands, results and region arguments of ops of kind `T`, and nothing
        /// else. This is short for [`Structure::Retype`].
        pub fn retype<T: TypedOp>(&mut self) -> &mut Self {
            self.structural_op::<T>(Structure::Retype)
        }

        /// Lets `hook(cx, dictionary, type, piece)` give the attributes of each piece of an argument or result
        /// whose type changes, in a function or a call. By default each piece gets the whole dictionary.
        pub fn split_attributes(
            &mut self,
            hook: impl Fn(&Context, Attr, Type, usize) -> Attr + Send + Sync + 'static,
        ) -> &mut Self {
            self.setup_mut().split_attributes = Some(Arc::new(hook));
            self
        }

        /// Sets when ops are folded.
        pub fn folding(&mut self, folding: Folding) -> &mut Self {
            self.setup_mut().folding = folding;
            self
        }

        /// Sets what joins converted values to unconverted ones.
        pub fn materialization(&mut self, materialization: Materialization) -> &mut Self {
            self.setup_mut().materialization = materialization;
            self
        }

        /// Sets whether a run that fails leaves the IR as it was, which it does by default. A run is quicker
        /// and takes less memory without, but after a failure the IR is then fit only to be dropped.
        ///
        /// A pattern that fails is undone either way.
        #[doc(alias = "allowPatternRollback")]
        pub fn atomic(&mut self, is_atomic: bool) -> &mut Self {
            self.setup_mut().is_atomic = is_atomic;
            self
        }

        /// Sets whether a large module has its symbols converted first, and then each body on its own. The bodies
        /// are shared among the driver's [workers](crate::ConversionDriver::workers), and the result is the same on
        /// any number of threads.
        ///
        /// Outside its function, a pattern may then read the module's symbols and add new ones, and should change
        /// nothing else. It may be undone and run again. A target with recursively legal ops turns this off.
        pub fn by_function(&mut self, on: bool) -> &mut Self {
            self.setup_mut().by_function = on;
            self
        }

        /// Makes a full conversion fail if an op of dialect `D` is left with a type that is not legal, or with an
        /// attribute of an illegal dialect, or if a cast is left that only such ops need.
        pub fn require_legal_types<D: Dialect>(&mut self) -> &mut Self {
            self.setup_mut().strict_dialects.push(D::dialect_name().as_str());
            self
        }

        /// Sets whether each run verifies its result, and names the pattern that made the faulty op. IR that is
        /// partly converted is not valid, so the check comes at the end.
        pub fn verify_each(&mut self, on: bool) -> &mut Self {
            self.setup_mut().verify_each = on;
            self
        }

        /// Sets the most patterns that may be applied one to the output of another, and the most that may wait
        /// for each other in [`legalize`](ConversionPatternRewriter::legalize).
        pub fn hop_limit(&mut self, limit: usize) -> &mut Self {
            self.setup_mut().hop_limit = limit;
            self
        }
    };
}

/// Setting up. Each way to add a pattern returns its options, so `.benefit(2)` after the call ranks it.
impl Conversion {
    setup_methods!();
}

/// Going on with the conversion.
impl PatternOptions {
    setup_methods!();
}
