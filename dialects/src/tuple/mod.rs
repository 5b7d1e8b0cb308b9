//! Making and reading values of the builtin `tuple<...>` type.
//!
//! MLIR has no such ops. They have only the generic form, which `mlir-opt --allow-unregistered-dialect` reads.

mod fold;

use smallvec::SmallVec;
use unbraid_ir::{Build, Context, Ir, OpState, Result, Type, TypedOp, Value, dialect};

use crate::checks::same_types;

dialect! {
    /// The `tuple` dialect.
    dialect tuple {
        register = crate::meaning::aggregates::register_tuple;
    }

    /// Makes a tuple of its operands.
    #[pure]
    op Make(elements: [Any]) -> (result: Tuple) {
        no_build;
        verify = verify_make;
        fold = fold::make;
    }

    /// Reads the element at `index`, which counts from 0.
    #[pure]
    op Get(tuple: Tuple, #[attr] index: u32) -> (result: Any) {
        infer type(result) = |cx, tuple, index| element_type(cx, tuple, index);
        fold = fold::get;
    }
}

impl Make {
    /// Builds the tuple of `elements`, whose types give its type.
    pub fn build(b: &mut impl Build, elements: &[Value]) -> Result<Self> {
        let types: SmallVec<[Type; 8]> = elements.iter().map(|element| element.ty(b)).collect();
        let ty = Type::tuple(b, &types);
        Ok(Self::from_op_unchecked(b.create(OpState::new(Self::op_name()).operands(elements).results(&[ty]))))
    }
}

fn element_type(cx: &Context, tuple: Type, index: u32) -> Result<Type> {
    let Some(elements) = tuple.as_tuple(cx) else {
        return Err(format!("needs a tuple, not `{}`", tuple.display(cx)).into());
    };
    let missing =
        || format!("index {} is out of range for a tuple of {} elements", index as i32, elements.len());
    elements.get(index as usize).copied().ok_or_else(|| missing().into())
}

fn verify_make(ir: &Ir, op: Make) -> Result {
    let elements = op.result(ir).ty(ir).as_tuple(ir).unwrap_or_default();
    same_types(ir, *op, ("operand", op.operand_types(ir)), ("tuple element", elements.iter().copied()))
}
