//! A plan for the arguments of a block.

use std::ops::Range;

use unbraid_ir::{Type, Value, Values};

use crate::OneToNTypeMapping;

/// What becomes of one argument of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputMapping {
    /// Its pieces are the new arguments in this range. If that is empty, the argument is dropped.
    Arguments(Range<usize>),
    /// Its pieces are these values, and no new argument stands for it.
    Values(Values),
}

/// A plan for the arguments of a block: split some, add others, drop or replace the rest.
///
/// New arguments stand in the order of the calls that add them. An original argument that no call
/// mentions is dropped.
///
/// ```
/// use unbraid_ir::Type;
/// use unbraid_typeconv::{InputMapping, SignatureConversion};
///
/// // (none, i128) becomes (index, i64, i64), where the index is new.
/// let mut signature = SignatureConversion::new(2);
/// signature.append_inputs(&[Type::INDEX]).add_inputs(1, &[Type::I64, Type::I64]);
/// assert_eq!(signature.converted_types(), [Type::INDEX, Type::I64, Type::I64]);
/// assert_eq!(signature.inputs()[1], InputMapping::Arguments(1..3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureConversion {
    inputs: Vec<InputMapping>,
    converted: Vec<Type>,
}

impl SignatureConversion {
    /// A plan that drops all of `original_count` arguments.
    pub fn new(original_count: usize) -> Self {
        Self { inputs: vec![InputMapping::Arguments(0..0); original_count], converted: Vec::new() }
    }

    /// Adds arguments that are the pieces of the original one at `index`, which must be in range.
    pub fn add_inputs(&mut self, index: usize, types: &[Type]) -> &mut Self {
        let start = self.converted.len();
        self.inputs[index] = InputMapping::Arguments(start..start + types.len());
        self.append_inputs(types)
    }

    /// Adds arguments that stand for no original one.
    pub fn append_inputs(&mut self, types: &[Type]) -> &mut Self {
        self.converted.extend_from_slice(types);
        self
    }

    /// Makes `values` the pieces of the original argument at `index`, which must be in range.
    #[doc(alias = "remapInput")]
    pub fn replace_input(&mut self, index: usize, values: &[Value]) -> &mut Self {
        self.inputs[index] = InputMapping::Values(values.into());
        self
    }

    /// The types of the new arguments.
    pub fn converted_types(&self) -> &[Type] {
        &self.converted
    }

    /// What becomes of each original argument.
    #[doc(alias = "getInputMapping")]
    pub fn inputs(&self) -> &[InputMapping] {
        &self.inputs
    }
}

/// Each argument becomes its pieces.
impl From<&OneToNTypeMapping> for SignatureConversion {
    fn from(mapping: &OneToNTypeMapping) -> Self {
        let ranges = (0..mapping.original_types().len()).map(|index| mapping.range(index));
        Self {
            inputs: ranges.map(InputMapping::Arguments).collect(),
            converted: mapping.converted_types().into(),
        }
    }
}
