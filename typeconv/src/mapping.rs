//! Which pieces belong to which type of a list.

use std::ops::Range;

use unbraid_ir::Type;

/// A list of types, and the pieces that each becomes.
///
/// ```
/// use unbraid_ir::Type;
/// use unbraid_typeconv::OneToNTypeMapping;
///
/// let mut mapping = OneToNTypeMapping::new();
/// mapping.push(Type::NONE, &[]);
/// mapping.push(Type::I128, &[Type::I64, Type::I64]);
/// assert_eq!(mapping.pieces(1), [Type::I64, Type::I64]);
/// assert_eq!(mapping.split(&["low", "high"]).collect::<Vec<_>>(), [&[][..], &["low", "high"]]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OneToNTypeMapping {
    original: Vec<Type>,
    converted: Vec<Type>,
    /// Where the pieces of each original type end in `converted`.
    ends: Vec<usize>,
}

impl OneToNTypeMapping {
    /// The mapping of an empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a last type, which becomes `pieces`.
    pub fn push(&mut self, original: Type, pieces: &[Type]) {
        self.original.push(original);
        self.converted.extend_from_slice(pieces);
        self.ends.push(self.converted.len());
    }

    /// The list before conversion.
    #[inline]
    #[doc(alias = "getOriginalTypes")]
    pub fn original_types(&self) -> &[Type] {
        &self.original
    }

    /// All pieces, in order.
    #[inline]
    #[doc(alias = "getConvertedTypes")]
    pub fn converted_types(&self) -> &[Type] {
        &self.converted
    }

    /// Where the pieces of the original type at `index` are among all pieces. The index must be in range.
    #[inline]
    pub fn range(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    /// The pieces of the original type at `index`, which must be in range.
    #[inline]
    pub fn pieces(&self, index: usize) -> &[Type] {
        &self.converted[self.range(index)]
    }

    /// Cuts `items`, which has one item for each piece, into a list for each original type.
    #[doc(alias = "getConvertedValues")]
    pub fn split<'a, T>(&self, items: &'a [T]) -> impl ExactSizeIterator<Item = &'a [T]> {
        let (given, count) = (items.len(), self.converted.len());
        assert!(given == count, "{given} items cannot stand for {count} pieces");
        (0..self.ends.len()).map(|index| &items[self.range(index)])
    }

    /// Whether every type stays as it is.
    #[doc(alias = "hasNonIdentityConversion")]
    pub fn is_identity(&self) -> bool {
        self.original == self.converted && self.ends.iter().copied().eq(1..=self.ends.len())
    }
}
