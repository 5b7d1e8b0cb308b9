//! MLIR's LLVM dialect, with a verifier that refuses what MLIR's does.
//!
//! Core ops have a handle each. The intrinsics are a table, reached by name through [`Intrinsic`], and so are
//! the attributes with named fields, such as debug info, through [`Node`].
//!
//! The dialect is open, for the sake of other versions of LLVM: an op, type or attribute that is not declared
//! passes through as an unknown one. An op with a property that is not declared keeps it, and prints in generic form.
//!
//! ```
//! use unbraid_dialects::llvm;
//! use unbraid_ir::builtin::Module;
//! use unbraid_ir::{Build, Builder, Context, InsertPoint, Ir, Type};
//!
//! let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
//! let module = Module::new(&mut ir);
//! let start = InsertPoint::End(module.body(&ir));
//! let b = &mut Builder::new(&mut ir, start);
//!
//! let signature = llvm::Func::of(b, &[Type::I32], Some(Type::I32));
//! let entry = llvm::Function::build(b, "twice", signature)?.add_entry_block(b);
//! b.set_insertion_point(InsertPoint::End(entry));
//! let x = entry.argument(b, 0);
//! let sum = llvm::Add::build(b, x, x)?.result(b);
//! llvm::Return::build(b, Some(sum))?;
//!
//! assert!(module.display(&ir).to_string().contains("%0 = llvm.add %arg0, %arg0 : i32"));
//! # Ok::<(), unbraid_ir::Diagnostic>(())
//! ```

#[macro_use]
mod declare;

mod build;
mod calls;
mod canonicalize;
mod constraints;
mod effects;
pub(crate) mod fold;
mod intrinsics;
mod layout;
#[macro_use]
mod nodes;
mod symbols;
mod syntax;
mod types;
mod verify;

use unbraid_ir::interfaces::{BranchLike, SymbolUser};

pub use self::build::GepIndex;
pub use self::constraints::is_compatible;
use self::constraints::{
    Aggregate, AnyVector, BoolLike, Comparable, Compatible, FloatLike, IntLike, Loadable, NonAggregate,
    Primitive, PtrLike,
};
pub use self::intrinsics::{Intrinsic, intrinsic};
pub use self::nodes::{Expression, Node, NodeBuilder};
use self::syntax::{
    parse_block_address, parse_block_tag, parse_dereferenceable, parse_gep_indices, print_block_address,
    print_block_tag, print_dereferenceable, print_gep_indices,
};
use self::types::bool_like;
pub use self::types::field_type;

vocabulary! {
    [nodes arithmetic values memory symbols control finish]

    /// The `llvm` dialect.
    #[open]
    dialect llvm {
        register = |registry| {
            crate::meaning::llvm::register(registry);
            canonicalize::register(registry);
            #[cfg(feature = "transforms")]
            crate::middle_end::register_llvm(registry);
        };
        materialize_constant = fold::materialize;
        tables = &[&intrinsics::TABLE];
    }
}
