//! Runs IR, to test what rewrites it.
//!
//! The [`Interpreter`] knows no dialect. An op has a meaning if it implements
//! [`Evaluate`](unbraid_ir::interfaces::Evaluate) or [`Execute`](unbraid_ir::interfaces::Execute), or is a
//! constant, a call, a return or a plain branch. Poison and undefined behaviour are tracked, so a rewrite that
//! adds either is caught even where a processor would give the right answer.
//!
//! [`compare`] runs a function before and after a conversion on random inputs. If the two differ, it gives a
//! small input and the pattern to blame. [`check_rules`] needs no function: it builds what each rule matches.
//!
//! ```
//! use unbraid_dialects::arith::{AddI, OrI};
//! use unbraid_ir::{Context, Edit, Ir, text};
//! use unbraid_patterns::PatternSet;
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = text::parse(&mut ir, "sum.mlir", "func.func @sum(%a: i8, %b: i8) -> i8 {
//!     %c = arith.addi %a, %b : i8
//!     return %c : i8
//! }")?;
//!
//! let mut patterns = PatternSet::new();
//! patterns.add("add-to-or", |rw, op: AddI| {
//!     let or = OrI::build(rw, op.lhs(rw), op.rhs(rw))?;
//!     rw.replace_op(op, or)
//! });
//! let failure = unbraid_interpret::compare(&mut ir, module, "sum", &patterns.freeze()).unwrap_err();
//! assert_eq!(failure.input(), Some(&[1.into(), 1.into()][..]));
//! assert_eq!(failure.pattern(), Some("add-to-or"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#![forbid(unsafe_code)]

mod compare;
mod inputs;
mod machine;
mod memory;
mod observe;
mod rules;
mod shape;
mod transform;
mod trap;

pub use self::compare::{Agreement, Comparison, Failure, compare};
pub use self::machine::{Event, Interpreter};
pub use self::rules::{CheckedRule, RuleCheck, Rules, check_rules};
pub use self::transform::{Rewrite, Transform};
pub use self::trap::{Cause, Trap};
