//! What a pattern is handed for an op's operands. It borrows the driver's memory and not the IR, so it
//! can be held across edits, and it never copies a long list of pieces.

use std::cell::OnceCell;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use unbraid_ir::{Context, Diagnostic, Ir, OperandSource, Replacement, Result, Type, TypedOp, Value, Values};
use unbraid_typeconv::{TypeConverter, display_types};

/// The operands of a `T`, as a struct with a field for each name.
///
/// A single operand is its [`Pieces`], and an optional one an `Option` of those. A variadic one is
/// [`Operands`], and a list of lists a `Vec` of those.
#[doc(alias = "OpAdaptor", alias = "OneToNOpAdaptor")]
pub type Adaptor<'a, T> = <T as TypedOp>::Adaptor<Operands<'a>>;

#[derive(Clone, Copy)]
struct Slot {
    original: Type,
    /// Where its pieces end in `copied`.
    end: u32,
    /// The number of lists in `shared` up to and with its own.
    shared_end: u32,
}

/// The pieces of one op's operands.
#[derive(Default)]
pub(crate) struct OperandBuffer {
    slots: Vec<Slot>,
    pub(crate) copied: Vec<Value>,
    pub(crate) shared: Vec<Arc<[Value]>>,
    /// Whether some operand has more pieces than one, or none.
    is_uneven: bool,
    /// All pieces in one list, and where each operand starts in it. It is needed only if some are shared.
    flat: OnceCell<(Vec<Value>, Vec<usize>)>,
}

impl OperandBuffer {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.copied.clear();
        self.is_uneven = false;
        if !self.shared.is_empty() {
            self.shared.clear();
            self.flat.take();
        }
    }

    /// Ends an operand of type `original`, whose pieces were just added to `copied` or to `shared`.
    #[inline(always)]
    pub(crate) fn end_operand(&mut self, original: Type) {
        self.slots.push(Slot {
            original,
            end: self.copied.len() as u32,
            shared_end: self.shared.len() as u32,
        });
        self.is_uneven |= self.copied.len() != self.slots.len();
    }

    #[inline]
    fn starts(&self, index: usize) -> (usize, u32) {
        index
            .checked_sub(1)
            .map_or((0, 0), |before| (self.slots[before].end as usize, self.slots[before].shared_end))
    }

    #[inline(always)]
    fn pieces(&self, index: usize) -> &[Value] {
        let ((start, shared), slot) = (self.starts(index), self.slots[index]);
        if slot.shared_end == shared {
            &self.copied[start..slot.end as usize]
        } else {
            &self.shared[shared as usize]
        }
    }

    #[inline]
    fn flatten(&self, range: Range<usize>) -> &[Value] {
        let ((start, shared), (end, shared_end)) = (self.starts(range.start), self.starts(range.end));
        if shared == shared_end {
            return &self.copied[start..end];
        }
        let (values, starts) = self.flat.get_or_init(|| {
            let (mut values, mut starts) = (Vec::new(), vec![0]);
            for index in 0..self.slots.len() {
                values.extend_from_slice(self.pieces(index));
                starts.push(values.len());
            }
            (values, starts)
        });
        &values[starts[range.start]..starts[range.end]]
    }
}

/// What all views of one op's operands refer to.
pub(crate) struct Scope<'a> {
    pub(crate) buffer: &'a OperandBuffer,
    pub(crate) cx: &'a Context,
    pub(crate) converter: &'a TypeConverter,
}

/// The values that stand for one operand, or for one of its fields. It dereferences to `[Value]`.
///
/// The errors of its methods say what was there instead, so `?` makes them a pattern's reason to decline.
#[derive(Clone, Copy)]
#[doc(alias = "ValueRange")]
pub struct Pieces<'a> {
    values: &'a [Value],
    original: Type,
    scope: &'a Scope<'a>,
}

impl<'a> Pieces<'a> {
    /// The values.
    #[inline]
    pub fn values(self) -> &'a [Value] {
        self.values
    }

    /// The type of what they stand for.
    #[inline]
    pub fn original_type(self) -> Type {
        self.original
    }

    /// The only piece. It fails if there are more, or none.
    #[inline]
    pub fn one(self) -> Result<Value> {
        self.exactly().map(|[one]| one)
    }

    /// The `N` pieces. It fails if there is another number.
    #[inline]
    pub fn exactly<const N: usize>(self) -> Result<[Value; N]> {
        self.values.try_into().map_err(|_| self.wrong_count(N))
    }

    /// The pieces of one field of an [aggregate](unbraid_typeconv::OneToNTypeConverter), in constant time.
    #[inline]
    pub fn field(self, index: impl TryInto<usize>) -> Result<Self> {
        let (range, original) = self.locate(index.try_into().ok())?;
        Ok(Self { values: &self.values[range], original, ..self })
    }

    /// Where the pieces of one field are among these.
    #[inline]
    pub fn field_range(self, index: impl TryInto<usize>) -> Result<Range<usize>> {
        Ok(self.locate(index.try_into().ok())?.0)
    }

    fn locate(self, index: Option<usize>) -> Result<(Range<usize>, Type)> {
        let fields = self.scope.converter.fields(self.scope.cx, self.original);
        let fields = fields.filter(|fields| fields.converted_types().len() == self.values.len());
        let fields = fields.ok_or_else(|| self.error("is not an aggregate of the type converter"))?;
        let count = fields.original_types().len();
        let index = index.filter(|&index| index < count);
        let index = index.ok_or_else(|| self.error(format_args!("has only {count} fields")))?;
        Ok((fields.range(index), fields.original_types()[index]))
    }

    #[cold]
    fn wrong_count(self, wanted: usize) -> Diagnostic {
        let (count, plural) = (self.values.len(), if self.values.len() == 1 { "" } else { "s" });
        self.error(format_args!("has {count} piece{plural}, but the pattern takes {wanted}"))
    }

    #[cold]
    fn error(self, problem: impl fmt::Display) -> Diagnostic {
        format!("an operand of type `{}` {problem}", display_types(self.scope.cx, [self.original])).into()
    }
}

impl Deref for Pieces<'_> {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.values
    }
}

impl AsRef<[Value]> for Pieces<'_> {
    #[inline]
    fn as_ref(&self) -> &[Value] {
        self.values
    }
}

impl<'a> IntoIterator for Pieces<'a> {
    type Item = Value;
    type IntoIter = std::iter::Copied<std::slice::Iter<'a, Value>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.values.iter().copied()
    }
}

impl Replacement for Pieces<'_> {
    #[inline]
    fn into_values(self, _: &Ir) -> Values {
        Values::from_slice(self.values)
    }
}

impl fmt::Debug for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values.fmt(f)
    }
}

/// The [`Pieces`] of each of a list of operands: all those of an op, or those of a variadic one.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    scope: &'a Scope<'a>,
    start: usize,
    end: usize,
}

impl<'a> Operands<'a> {
    #[inline]
    pub(crate) fn new(scope: &'a Scope<'a>) -> Self {
        Self { scope, start: 0, end: scope.buffer.slots.len() }
    }

    /// The number of operands, before conversion.
    #[inline]
    pub fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether there are no operands.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The pieces of the operand at `index`, which must be in range.
    #[inline]
    pub fn at(self, index: usize) -> Pieces<'a> {
        assert!(index < self.len(), "there is no operand {index}: there are only {}", self.len());
        let (buffer, index) = (self.scope.buffer, self.start + index);
        Pieces { values: buffer.pieces(index), original: buffer.slots[index].original, scope: self.scope }
    }

    /// The pieces of each operand in turn.
    #[inline]
    pub fn iter(self) -> OperandsIter<'a> {
        OperandsIter { operands: self, indices: 0..self.len() }
    }

    /// The pieces of all operands, in one list.
    #[inline]
    #[doc(alias = "flattenValues")]
    pub fn flatten(self) -> &'a [Value] {
        self.scope.buffer.flatten(self.start..self.end)
    }

    /// The only piece of each operand. It fails if one has more, or none.
    #[inline]
    #[doc(alias = "getOneToOneAdaptorOperands")]
    pub fn one_each(self) -> Result<&'a [Value]> {
        let buffer = self.scope.buffer;
        if buffer.is_uneven { self.check_one_each() } else { Ok(&buffer.copied[self.start..self.end]) }
    }

    #[inline(never)]
    fn check_one_each(self) -> Result<&'a [Value]> {
        let buffer = self.scope.buffer;
        match (self.start..self.end).find(|&index| buffer.pieces(index).len() != 1) {
            Some(index) => Err(self.at(index - self.start).wrong_count(1)),
            None => Ok(self.flatten()),
        }
    }
}

impl<'a> OperandSource for Operands<'a> {
    type One = Pieces<'a>;
    type Many = Self;

    #[inline]
    fn one(&self, index: usize) -> Pieces<'a> {
        self.at(index)
    }

    #[inline]
    fn many(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len(), "there are no operands {range:?}");
        Self { scope: self.scope, start: self.start + range.start, end: self.start + range.end }
    }
}

impl<'a> IntoIterator for Operands<'a> {
    type Item = Pieces<'a>;
    type IntoIter = OperandsIter<'a>;

    #[inline]
    fn into_iter(self) -> OperandsIter<'a> {
        self.iter()
    }
}

impl fmt::Debug for Operands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The iterator of [`Operands::iter`].
#[derive(Clone, Debug)]
pub struct OperandsIter<'a> {
    operands: Operands<'a>,
    indices: Range<usize>,
}

impl<'a> Iterator for OperandsIter<'a> {
    type Item = Pieces<'a>;

    #[inline]
    fn next(&mut self) -> Option<Pieces<'a>> {
        self.indices.next().map(|index| self.operands.at(index))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for OperandsIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.indices.next_back().map(|index| self.operands.at(index))
    }
}

impl ExactSizeIterator for OperandsIter<'_> {}
