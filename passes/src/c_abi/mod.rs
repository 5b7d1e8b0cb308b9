//! Passing values as C does: `--lower-c-abi`.
//!
//! LLVM passes a struct field by field, and leaves the C ABI to the front end. This conversion turns each
//! argument into the zero, one or two that a C compiler would use, so that the module can call C and C can call it.
//!
//! ```
//! use unbraid_ir::{Context, Ir, text};
//! use unbraid_passes::c_abi::{CAbi, Target};
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = text::parse(&mut ir, "f.mlir", "llvm.func @draw(!llvm.struct<(f32, f32, i32)>)")?;
//! CAbi::new(Target::X86_64SysV).apply(&mut ir, module)?;
//! assert!(module.display(&ir).to_string().contains("llvm.func @draw(vector<2xf32>, i32)"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

mod aarch64;
mod plan;
mod rewrite;
mod x86_64;

use std::fmt;
use std::sync::Arc;

use unbraid_dialects::llvm::{self, CConv};
use unbraid_ir::{Attr, DataLayout, Ir, Op, Result, SideTable, SymbolTable};
use unbraid_pipeline::{Pass, PassInfo, PassOption, PassState};

use self::plan::{Plan, Signature};

/// `--lower-c-abi`: see [`CAbi`].
pub const LOWER_C_ABI: PassInfo = PassInfo::new("lower-c-abi", "Pass structs by value as C does", |setup| {
    let targets = [("x86-64", Target::X86_64SysV), ("aarch64", Target::AArch64)];
    Ok(Box::new(CAbi::new(setup.choice("target", &targets)?)))
})
.with_options(&[PassOption::new("target", "x86-64", "The ABI: x86-64 or aarch64")]);

/// A calling convention of C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// System V on x86-64, as on Linux and macOS, without AVX.
    #[default]
    X86_64SysV,
    /// AAPCS64, as on Linux.
    AArch64,
}

impl Target {
    /// That of the machine that this runs on, if it is one of these.
    pub fn host() -> Option<Self> {
        match std::env::consts::ARCH {
            "x86_64" if cfg!(unix) => Some(Self::X86_64SysV),
            "aarch64" if cfg!(unix) => Some(Self::AArch64),
            _ => None,
        }
    }
}

type Filter = dyn Fn(&Ir, Op) -> bool + Send + Sync;

/// Rewrites each `llvm.func`, `llvm.call` and `llvm.invoke` that has the C calling convention. Apply it once,
/// after lowering. It is also a [`Pass`].
///
/// An array passes as a struct that holds it. Where the target extends narrow integers, an `i1` is taken to be
/// a `bool` and the others to be signed, unless the function gives them `llvm.zeroext`.
#[derive(Clone, Default)]
#[must_use]
pub struct CAbi {
    target: Target,
    filter: Option<Arc<Filter>>,
}

impl CAbi {
    /// The conversion of every function for `target`.
    pub fn new(target: Target) -> Self {
        Self { target, filter: None }
    }

    /// Converts only what `pick` is true of. It is asked about each function, which its direct calls follow, and
    /// about each call through a pointer.
    pub fn only(self, pick: impl Fn(&Ir, Op) -> bool + Send + Sync + 'static) -> Self {
        Self { filter: Some(Arc::new(pick)), ..self }
    }

    /// Converts `module`. If that fails the IR is as it was.
    pub fn apply(&self, ir: &mut Ir, module: impl Into<Op>) -> Result {
        let module = module.into();
        let (layout, mut plans) = (DataLayout::of(ir, module)?, SideTable::new());
        for op in module.walk(ir) {
            let Some(signature) = self.signature(ir, op) else { continue };
            let plan =
                Plan::new(ir, &layout, self.target, &signature).map_err(|error| op.error(ir, error))?;
            if plan.lowered != Signature::of(ir, op) {
                plans.insert(op, plan);
            }
        }
        rewrite::conversion(layout, plans).apply_partial(ir, module)?;
        Ok(())
    }

    /// The signature of a function or a call that is to be converted. A call has its callee's attributes too.
    fn signature(&self, ir: &Ir, op: Op) -> Option<Signature> {
        let is_call = op.is::<llvm::Call>(ir) || op.is::<llvm::Invoke>(ir);
        if !is_call && !op.is::<llvm::Function>(ir) {
            return None;
        }
        let callee = op
            .property(ir, "callee")
            .and_then(|name| SymbolTable::around(ir, op.block(ir)?)?.resolve(ir, name));
        let subject = callee.unwrap_or(op);
        let convention = subject.property(ir, "CConv").and_then(|it: Attr| it.cast::<CConv>(ir));
        let is_intrinsic =
            subject.symbol_name(ir).and_then(|it| it.as_str(ir)).is_some_and(|it| it.starts_with("llvm."));
        let is_picked = self.filter.as_ref().is_none_or(|pick| pick(ir, subject));
        (convention.is_none_or(|it| it == CConv::C) && !is_intrinsic && is_picked).then(|| {
            let declared = callee.filter(|callee| callee.is::<llvm::Function>(ir));
            declared
                .into_iter()
                .fold(Signature::of(ir, op), |own, it| own.with_passing_of(ir, &Signature::of(ir, it)))
        })
    }
}

impl Pass for CAbi {
    fn run(&self, ir: &mut Ir, op: Op, _: &mut PassState<'_>) -> Result {
        self.apply(ir, op)
    }
}

impl fmt::Debug for CAbi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CAbi").field("target", &self.target).finish_non_exhaustive()
    }
}
