//! What can be told of an op that no dialect declares. It has no interfaces, but MLIR's ops name some properties
//! alike. Where those do not say enough, converting it is declined.

use unbraid_ir::interfaces::{ARGUMENT_ATTRIBUTES, FunctionLike, RESULT_ATTRIBUTES};
use unbraid_ir::{Ir, NamedAttr, Op, Result};

use super::ConversionPatternRewriter;

const FUNCTION_TYPE: &str = "function_type";

/// The sizes that editing an op keeps right.
const KEPT_SIZES: [&str; 2] = ["operandSegmentSizes", "resultSegmentSizes"];

/// How `op` is a function, if it is one.
pub(super) fn as_function(ir: &Ir, op: Op) -> Option<FunctionLike> {
    if let Some(&function) = op.interface::<FunctionLike>(ir) {
        return Some(function);
    }
    let function = FunctionLike::new(FUNCTION_TYPE);
    let has_signature = || function.signature(ir, op).is_some_and(|ty| ty.as_function(ir).is_some());
    (!op.name(ir).is_known() && op.regions(ir).len() != 0 && has_signature()).then_some(function)
}

impl ConversionPatternRewriter<'_> {
    /// Checks that converting the values of `op` leaves none of its properties and attributes out of date.
    pub(super) fn check_undeclared(&self, op: Op) -> Result {
        if op.name(self).is_known() {
            return Ok(());
        }
        let converter = self.active.converter;
        let signature = op.attribute(self, FUNCTION_TYPE).and_then(|ty| ty.as_type(self));
        if signature.is_some_and(|ty| !converter.is_legal_signature(self, ty)) {
            return Err(format!("its `{FUNCTION_TYPE}` is not a property, so it cannot be converted").into());
        }
        let is_split = |value| converter.convert_value(self, value).is_ok_and(|pieces| pieces.len() != 1);
        if !op.operands(self).chain(op.results(self)).any(is_split) {
            return Ok(());
        }
        let dictionaries = [op.undeclared_properties(self), op.attributes(self)].into_iter().flatten();
        let entries = dictionaries.filter_map(|all| all.as_dictionary(self)).flatten();
        match entries.filter_map(|entry: &NamedAttr| entry.name.as_str(self)).find(|name| counts_values(name))
        {
            Some(name) => {
                Err(format!("no dialect declares the op, so its `{name}` cannot be updated").into())
            }
            None => Ok(()),
        }
    }
}

fn counts_values(name: &str) -> bool {
    let is_sizes = name.to_ascii_lowercase().contains("segment") && !KEPT_SIZES.contains(&name);
    is_sizes || [ARGUMENT_ATTRIBUTES, RESULT_ATTRIBUTES, "op_bundle_sizes"].contains(&name)
}
