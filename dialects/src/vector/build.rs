//! Builders and queries beyond those that the declarations give.

use unbraid_ir::mixed::{self, Mixed, MixedList};
use unbraid_ir::{Build, Context, Ir, OpState, Result, Type, TypedOp, Value};

use super::shape::{scalar, sizes};
use super::{CombiningKind, Extract, Insert, MultiReduction, part_type};
use crate::arith;

fn mixed_list(position: &[impl Into<Mixed> + Copy]) -> MixedList {
    position.iter().map(|&index| index.into()).collect()
}

impl Extract {
    /// Builds the extraction at `position`, whose indices are numbers, values or [`Mixed`].
    pub fn at(b: &mut impl Build, source: Value, position: &[impl Into<Mixed> + Copy]) -> Result<Self> {
        let ((statics, values), ty) =
            (mixed::split(&mixed_list(position)), part_type(b, source.ty(b), position.len()));
        Self::build(b, ty, source, &values, &*statics)
    }

    /// The index for each leading dimension.
    pub fn position(self, ir: &Ir) -> MixedList {
        mixed::join(self.static_position(ir), self.dynamic_position(ir))
    }
}

impl Insert {
    /// Builds the insertion at `position`, whose indices are numbers, values or [`Mixed`].
    pub fn at(
        b: &mut impl Build,
        value: Value,
        dest: Value,
        position: &[impl Into<Mixed> + Copy],
    ) -> Result<Self> {
        let (statics, values) = mixed::split(&mixed_list(position));
        Self::build(b, value, dest, &values, &*statics)
    }

    /// The index for each leading dimension.
    pub fn position(self, ir: &Ir) -> MixedList {
        mixed::join(self.static_position(ir), self.dynamic_position(ir))
    }
}

impl MultiReduction {
    /// Whether each dimension of the source is reduced.
    pub fn reduced(self, ir: &Ir) -> Vec<bool> {
        let mut reduced = vec![false; sizes(ir, self.source(ir).ty(ir)).len()];
        for &dimension in self.reduction_dims(ir) {
            if let Some(flag) = reduced.get_mut(dimension as usize) {
                *flag = true;
            }
        }
        reduced
    }
}

impl CombiningKind {
    /// Whether it can combine scalars of type `element`.
    pub fn applies_to(self, cx: &Context, element: Type) -> bool {
        let is_integer = element == Type::INDEX || element.integer_width(cx).is_some();
        match self {
            Self::Add | Self::Mul => is_integer || element.as_float(cx).is_some(),
            Self::MinNumF | Self::MaxNumF | Self::MinimumF | Self::MaximumF => element.as_float(cx).is_some(),
            _ => is_integer,
        }
    }

    /// Builds the `arith` op that combines two scalars, or two vectors element by element.
    #[doc(alias = "makeArithReduction")]
    pub fn combine(self, b: &mut impl Build, lhs: Value, rhs: Value) -> Result<Value> {
        let ty = lhs.ty(b);
        let element = scalar(b, ty);
        let is_float = element.as_float(b).is_some();
        if !self.applies_to(b, element) || !is_float && !crate::checks::is_integer_or_index(b, element) {
            return Err(format!("no `arith` op combines `{}` with `{self}`", ty.display(b)).into());
        }
        let name = match self {
            Self::Add if is_float => arith::AddF::op_name(),
            Self::Mul if is_float => arith::MulF::op_name(),
            Self::Add => arith::AddI::op_name(),
            Self::Mul => arith::MulI::op_name(),
            Self::MinUI => arith::MinUI::op_name(),
            Self::MinSI => arith::MinSI::op_name(),
            Self::MinNumF => arith::MinNumF::op_name(),
            Self::MaxUI => arith::MaxUI::op_name(),
            Self::MaxSI => arith::MaxSI::op_name(),
            Self::MaxNumF => arith::MaxNumF::op_name(),
            Self::And => arith::AndI::op_name(),
            Self::Or => arith::OrI::op_name(),
            Self::Xor => arith::XOrI::op_name(),
            Self::MinimumF => arith::MinimumF::op_name(),
            Self::MaximumF => arith::MaximumF::op_name(),
        };
        Ok(b.create(OpState::new(name).operands(&[lhs, rhs]).results(&[ty])).result(b))
    }
}
