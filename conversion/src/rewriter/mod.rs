//! What a conversion pattern edits through, and how it finds the pieces of a value.

mod edit;
mod legality;
mod reduction;
mod rename;
mod replace;
mod signature;
mod structure;
mod undeclared;

use std::any::Any;
use std::fmt;
use std::ops::Deref;

use rustc_hash::FxHashMap;
use unbraid_ir::{Attr, Block, Context, Cursor, Ir, Op, Region, Result, Type, Value, Values};
use unbraid_patterns::Loans;
use unbraid_typeconv::TypeConverter;

use crate::driver::{Driver, Search};
use crate::mapping::{ConverterId, Settled, Span, ValueMapping};
use crate::operands::OperandBuffer;
use crate::pattern::{PatternId, STRUCTURAL};
use crate::plan::Plans;
use crate::setup::Setup;

use self::signature::Expansion;
pub use self::structure::Structure;

/// What a conversion pattern edits through. Besides its own methods it has those of
/// [`Build`](unbraid_ir::Build) and [`Edit`](unbraid_ir::Edit), and it dereferences to the [`Ir`].
///
/// It starts just before the matched op, with that op's location. Edits take effect at once, anywhere in
/// the IR, and are undone if the pattern fails or if an op that it made or changed cannot be made legal.
///
/// Three methods of `Edit` do more here:
///
/// - `replace_op` also takes the pieces of all results in one list, and checks them as
///   [`replace_op_with_multiple`](Self::replace_op_with_multiple) does.
/// - `replace_all_uses_with` takes a value of another type. The users keep the type that they saw.
/// - `erase_op` takes an op whose results are still used, if those users will go too. The conversion
///   fails if one stays, unless the result's type becomes no pieces.
///
/// Replace values only through the rewriter. An edit through `ir_mut` is undone like any other, but the
/// value mapping does not hear of it.
pub struct ConversionPatternRewriter<'a> {
    pub(crate) ir: &'a mut Ir,
    pub(crate) cursor: Cursor,
    pub(crate) setup: &'a Setup,
    pub(crate) cx: &'a Context,
    pub(crate) loans: &'a Loans<'a>,
    pub(crate) state: &'a mut State,
    pub(crate) active: Active<'a>,
    /// Only to be handed back to the driver, by `legalize`.
    pub(crate) search: &'a mut Search,
}

/// What the rewriters of one run share.
pub(crate) struct State {
    pub(crate) plans: Plans,
    pub(crate) mapping: ValueMapping,
    /// The ops that the running pattern changed on purpose.
    pub(crate) touched: Vec<Op>,
    /// The ops with regions that were retyped. They can be verified only once all that they hold is converted.
    pub(crate) retyped: Vec<Op>,
    expansion: Expansion,
    convertible_blocks: FxHashMap<Block, bool>,
    /// The properties of the op that is being renamed.
    slots: Vec<Option<Attr>>,
}

impl State {
    pub(crate) fn new(plans: Plans) -> Self {
        Self {
            plans,
            mapping: ValueMapping::default(),
            touched: Vec::new(),
            retyped: Vec::new(),
            expansion: Expansion::default(),
            convertible_blocks: FxHashMap::default(),
            slots: Vec::new(),
        }
    }

    /// Forgets the IR of a run.
    pub(crate) fn clear(&mut self) {
        self.mapping.clear();
        self.touched.clear();
        self.retyped.clear();
        self.convertible_blocks = FxHashMap::default();
    }
}

/// The pattern that is running.
#[derive(Clone, Copy)]
pub(crate) struct Active<'a> {
    pattern: PatternId,
    converter_id: ConverterId,
    pub(crate) converter: &'a TypeConverter,
}

impl<'a> Active<'a> {
    #[inline]
    pub(crate) fn new(setup: &'a Setup, pattern: PatternId) -> Self {
        match &setup.pattern(pattern).converter {
            Some(converter) => Self { pattern, converter_id: pattern, converter },
            None => Self { pattern, converter_id: 0, converter: &setup.converter },
        }
    }

    /// The same pattern, with the converter for values that flow along edges.
    #[inline]
    fn for_edges(self, setup: &'a Setup) -> Self {
        if self.converter_id == 0 {
            Self { pattern: self.pattern, ..Self::new(setup, STRUCTURAL) }
        } else {
            self
        }
    }

    /// What holds between patterns.
    #[inline]
    pub(crate) fn idle(setup: &'a Setup) -> Self {
        Self { pattern: STRUCTURAL, converter_id: 0, converter: &setup.converter }
    }
}

impl<'a> ConversionPatternRewriter<'a> {
    /// The context. Neither it nor what is read through it borrows the rewriter.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// The pattern's type converter. It does not borrow the rewriter.
    #[inline]
    #[doc(alias = "getTypeConverter")]
    pub fn converter(&self) -> &'a TypeConverter {
        self.active.converter
    }

    /// The `T` that the driver was [lent](crate::ConversionDriver::lend), such as an analysis. The reference does
    /// not borrow the rewriter. An analysis does not follow the edits that are made after it.
    pub fn borrowed<T: Any>(&self) -> Result<&'a T> {
        self.loans.get()
    }

    /// The pieces that `ty` becomes. They do not borrow the rewriter.
    #[inline]
    pub fn convert_type(&self, ty: Type) -> Result<&'a [Type]> {
        self.active.converter.convert_type(self.cx, ty)
    }

    /// The one type that `ty` becomes. It fails if there are more, or none.
    #[inline]
    pub fn convert_to_one(&self, ty: Type) -> Result<Type> {
        self.active.converter.convert_to_one(self.cx, ty)
    }

    /// The pieces of `values`, in one list, as they would be handed to a pattern whose operands they are.
    #[doc(alias = "getRemappedValue", alias = "getRemappedValues")]
    pub fn remapped(&mut self, values: &[Value]) -> Result<Values> {
        let mut pieces = Vec::with_capacity(values.len());
        for &value in values {
            let near = value.block(self).unwrap_or_else(|| self.cursor.point.block(self));
            self.append_pieces(value, near, &mut pieces)?;
        }
        Ok(pieces.into())
    }

    /// Makes `op` legal now, instead of when its turn comes. The ops inside it keep their turn.
    ///
    /// If that fails nothing has changed, and the error says why. The insertion point stays, so move it
    /// first if it is at `op`.
    pub fn legalize(&mut self, op: impl Into<Op>) -> Result {
        Driver::legalize_op_for(self, op.into())
    }

    /// Makes all ops in `region` legal now, at any depth. If that fails nothing has changed, and the
    /// error says why.
    ///
    /// The ops that this makes count as made by the calling pattern too, so each is checked once more for
    /// every pattern that is waiting here.
    pub fn legalize_region(&mut self, region: Region) -> Result {
        Driver::legalize_region_for(self, region)
    }

    /// Whether `value` needs no conversion.
    #[inline(always)]
    pub(crate) fn keeps_type(&self, value: Value) -> bool {
        let is_detached = value.is_detached(self.ir);
        if self.active.converter.is_legal_value(self.ir, value) {
            !is_detached || !self.has_exact_pieces(value)
        } else {
            self.state.mapping.is_settled(Settled::Value(value)) && !self.has_exact_pieces(value)
        }
    }

    #[inline(never)]
    fn has_exact_pieces(&self, value: Value) -> bool {
        self.exact_pieces(value).is_some()
    }

    #[inline(always)]
    pub(crate) fn all_keep_types(&self, values: impl Iterator<Item = Value>) -> bool {
        for value in values {
            if !self.keeps_type(value) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn exact_pieces(&self, value: Value) -> Option<Span> {
        let record = self.state.mapping.replacement(self.ir, value)?;
        (record.is_exact && record.converter == self.active.converter_id).then_some(record.pieces)
    }

    /// The pieces of `value`, or `None` if it is its own only piece.
    #[inline(always)]
    fn find_pieces(&mut self, value: Value, near: Block) -> Result<Option<Span>> {
        match self.exact_pieces(value) {
            None if !self.keeps_type(value) => self.find_or_request(value, near).map(Some),
            pieces => Ok(pieces),
        }
    }

    #[inline(never)]
    fn find_or_request(&mut self, value: Value, near: Block) -> Result<Span> {
        let types = &*self.active.converter.convert_value(self.ir, value)?;
        let (mapping, converter) = (&mut self.state.mapping, self.active.converter_id);
        if let Some(placeholders) = mapping.requested(value, converter) {
            return Ok(placeholders);
        }
        if let Some(&record) = mapping.replacement(self.ir, value)
            && let Some(pieces) = mapping.pieces_of_types(self.ir, record.pieces, types, near)?
        {
            return Ok(mapping.store(&pieces));
        }
        let placeholders = mapping.request(self.ir, value, types, converter, near);
        self.settle_if_final(value.ty(self.ir), placeholders);
        Ok(placeholders)
    }

    /// Keeps a rule that applies once from being applied to the `pieces` that it gave for a `ty`.
    #[inline(always)]
    fn settle_if_final(&mut self, ty: Type, pieces: Span) {
        if self.active.converter.applies_once(self.cx, ty) {
            self.state.mapping.settle_pieces(pieces);
        }
    }

    /// Appends the pieces of `value` to `out`, and says whether they are other than the value itself.
    #[inline(always)]
    fn append_pieces(&mut self, value: Value, near: Block, out: &mut Vec<Value>) -> Result<bool> {
        let pieces = self.find_pieces(value, near)?;
        match pieces {
            Some(pieces) => self.state.mapping.load(self.ir, pieces, near, out)?,
            None => out.push(value),
        }
        Ok(pieces.is_some())
    }

    /// Puts the pieces of the operands of `op` into `buffer`.
    #[inline(always)]
    pub(crate) fn gather_operands(&mut self, op: Op, buffer: &mut OperandBuffer) -> Result {
        buffer.clear();
        for (index, value) in op.operands(self.ir).enumerate() {
            let ty = value.ty(self.ir);
            if !self.keeps_type(value) {
                return self.gather_operands_from(index, op, buffer);
            }
            buffer.copied.push(value);
            buffer.end_operand(ty);
        }
        Ok(())
    }

    #[inline(never)]
    fn gather_operands_from(&mut self, first: usize, op: Op, buffer: &mut OperandBuffer) -> Result {
        let Some(near) = op.block(self.ir) else {
            return Err("a top-level op cannot have operands to convert".into());
        };
        for index in first..op.operand_count(self.ir) {
            let value = op.operand(self.ir, index);
            let ty = value.ty(self.ir);
            match self.find_pieces(value, near)? {
                None => buffer.copied.push(value),
                Some(pieces) => match self.state.mapping.share(self.ir, pieces, near)? {
                    Some(shared) => buffer.shared.push(shared),
                    None => self.state.mapping.load(self.ir, pieces, near, &mut buffer.copied)?,
                },
            }
            buffer.end_operand(ty);
        }
        Ok(())
    }
}

impl Deref for ConversionPatternRewriter<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl fmt::Debug for ConversionPatternRewriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConversionPatternRewriter")
            .field("pattern", &self.setup.pattern(self.active.pattern).info.name)
            .field("cursor", &self.cursor)
            .finish_non_exhaustive()
    }
}
