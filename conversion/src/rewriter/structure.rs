//! Structural conversion, written once against the interfaces.
//!
//! Both ends of an edge change or neither does. A return follows the op that it leaves, and a branch
//! follows the block that it leads to, which changes only if every branch to it will.

use std::ops::Range;

use smallvec::SmallVec;
use unbraid_ir::driving::verify_alone;
use unbraid_ir::interfaces::{
    ARGUMENT_ATTRIBUTES, BranchLike, CallLike, Callee, FunctionLike, RESULT_ATTRIBUTES, ReductionLike,
    RegionBranchLike, ReturnLike, SelectLike, SymbolUser,
};
use unbraid_ir::{
    Attr, Block, Build, Context, Edit, Op, OpName, OpState, Result, Traits, Type, Value, Values,
};
use unbraid_typeconv::{OneToNTypeMapping, SignatureConversion};

use super::ConversionPatternRewriter;
use super::undeclared::as_function;
use crate::mapping::{MOST_HOPS, Settled};
use crate::plan::Verdict;

/// The part that an op plays in control flow, which says how its types are converted in place.
///
/// Operands that steer an op, such as a condition or the bounds of a loop, keep their types, since the
/// op may take no others. [`Retype`](Self::Retype) converts those too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Structure {
    /// A [`FunctionLike`] op: its signature, its entry block, and the attributes of its arguments and results.
    Function,
    /// A [`CallLike`] op: its arguments and results with their attributes, and its callee if that is a value.
    Call,
    /// A [`BranchLike`] op: the blocks that it leads to, and the operands that it passes to them. A block
    /// keeps its signature if any edge into it comes from an op that will not be converted.
    Branch,
    /// A [`RegionBranchLike`] op: the operands that it passes on, its results, and the arguments of its
    /// regions. Those of its first region that come before the passed ones, such as a counter, stay.
    RegionBranch,
    /// A [`ReturnLike`] op: the operands that it hands on, if the op around it is converted in place too.
    Return,
    /// Any op: all its operands and results, and the arguments of its regions and successors, and the
    /// signature of a function. It declines if the op's own verifier would refuse the result.
    Retype,
    /// A [`SelectLike`] op, which becomes one for each piece.
    Select,
    /// A [`ReductionLike`] op: each value that it reduces becomes a reduction for each piece. One whose pieces
    /// are made from each other, as a maximum with its position is, keeps its type.
    Reduction,
}

impl Structure {
    /// The structure that the interfaces of an op imply.
    pub(crate) fn of(cx: &Context, name: OpName) -> Option<Self> {
        let all = [
            (name.interface::<FunctionLike>(cx).is_some(), Self::Function),
            (name.interface::<CallLike>(cx).is_some(), Self::Call),
            (name.interface::<BranchLike>(cx).is_some(), Self::Branch),
            (name.interface::<RegionBranchLike>(cx).is_some(), Self::RegionBranch),
            (name.interface::<ReturnLike>(cx).is_some(), Self::Return),
            (name.interface::<SelectLike>(cx).is_some(), Self::Select),
            (name.interface::<ReductionLike>(cx).is_some(), Self::Reduction),
            (name.has(Traits::CONSTANT) && name.interface::<SymbolUser>(cx).is_some(), Self::Retype),
        ];
        all.into_iter().find_map(|(has, structure)| has.then_some(structure))
    }

    /// This structure, as it applies to ops of kind `name`. A call that no dialect declares passes all operands.
    pub(crate) fn for_kind(self, name: OpName) -> Self {
        if self == Self::Call && !name.is_known() { Self::Retype } else { self }
    }
}

const NO_INTERFACE: &str =
    "the op does not have the interface of this structure; `Structure::Retype` needs none";

type Ranges = SmallVec<[Range<usize>; 2]>;

/// Converting.
impl ConversionPatternRewriter<'_> {
    /// Converts the types of `op` in place, as a `structure`, which takes them one hop. A call that is
    /// also a branch has its edges converted too.
    pub fn convert_structure(&mut self, op: impl Into<Op>, structure: Structure) -> Result {
        let op = op.into();
        self.as_structure(structure, |this| this.convert_as(op, structure))
    }

    /// Runs `work` with the converter that `structure` uses.
    #[inline]
    pub(crate) fn as_structure<R>(&mut self, structure: Structure, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.active;
        if structure != Structure::Retype {
            self.active = outer.for_edges(self.setup);
        }
        let result = work(self);
        self.active = outer;
        result
    }

    fn convert_as(&mut self, op: Op, structure: Structure) -> Result {
        match structure {
            Structure::Function => self.convert_function(op),
            Structure::Call => self.convert_call(op),
            Structure::Branch => self.convert_branch(op, *op.interface(self).ok_or(NO_INTERFACE)?),
            Structure::RegionBranch => {
                let passed = op.interface::<RegionBranchLike>(self).ok_or(NO_INTERFACE)?.forwarded(self, op);
                self.convert_entries(op, Some(passed.len()))?;
                self.convert_operand_ranges(op, &[passed])?;
                self.convert_results(op)
            }
            Structure::Return => {
                let passed = self.returned(op).ok_or(NO_INTERFACE)?;
                self.check_undeclared(op)?;
                if self.leaves_converted_op(op) { self.convert_operand_ranges(op, &[passed]) } else { Ok(()) }
            }
            Structure::Retype => self.retype_whole(op),
            Structure::Select => self.split_select(op),
            Structure::Reduction => self.split_reductions(op, *op.interface(self).ok_or(NO_INTERFACE)?),
        }
    }

    /// The operands that a terminator hands on.
    fn returned(&self, op: Op) -> Option<Range<usize>> {
        let declared = op.interface::<ReturnLike>(self).map(|it| it.forwarded(self, op));
        declared.or_else(|| (!op.name(self).is_known()).then(|| 0..op.operand_count(self)))
    }

    fn retype_whole(&mut self, op: Op) -> Result {
        self.check_undeclared(op)?;
        if as_function(self, op).is_some() {
            self.convert_function(op)?;
        }
        self.convert_entries(op, None)?;
        self.convert_successors(op)?;
        self.retype_op(op)
    }

    /// Checks an op that has been retyped for the last time.
    pub(crate) fn check_retyped(&mut self, op: Op) -> Result {
        if op.regions(self).len() != 0 {
            self.state.retyped.push(op);
        } else if self.has_legal_types(op) {
            verify_alone(self, op).map_err(|fault| fault.with_prefix("with its types converted, "))?;
        }
        Ok(())
    }

    fn split_select(&mut self, op: Op) -> Result {
        let [yes, no] = op.interface::<SelectLike>(self).ok_or(NO_INTERFACE)?.choices(self, op);
        let (mut operands, mut results): (Values, _) = (op.operands(self).collect(), Values::new());
        let properties: SmallVec<[_; 2]> = op.properties(self).collect();
        let select = OpState::new(op.name(self)).properties(&properties).attributes(op.attributes(self));
        let choices = (self.remapped(&[operands[yes]])?, self.remapped(&[operands[no]])?);
        for (first, second) in choices.0.into_iter().zip(choices.1) {
            (operands[yes], operands[no]) = (first, second);
            let types = [first.ty(self)];
            let piece = self.create(select.operands(&operands).results(&types));
            verify_alone(self, piece).map_err(|fault| fault.with_prefix("for one of its pieces, "))?;
            results.push(piece.result(self));
        }
        self.replace_op(op, results)
    }

    fn convert_function(&mut self, op: Op) -> Result {
        let function = as_function(self, op).ok_or(NO_INTERFACE)?;
        let signature = function.signature(self, op).and_then(|ty| ty.as_function(self.cx));
        let (inputs, results) = signature.ok_or("its signature is not a function type")?;
        let (new_inputs, new_results) =
            (self.convert_signature(op, inputs)?, self.convert_signature(op, results)?);
        if let Some(entry) = function.body(self, op).entry(self) {
            self.apply_signature_conversion(entry, &SignatureConversion::from(&new_inputs))?;
        }
        for (property, mapping) in [(ARGUMENT_ATTRIBUTES, &new_inputs), (RESULT_ATTRIBUTES, &new_results)] {
            let changes = |index| {
                let (ty, pieces) = (mapping.original_types()[index], mapping.pieces(index));
                (pieces != [ty]).then_some((ty, pieces.len()))
            };
            if let Some(dictionaries) = op.property(self, property) {
                self.split_attributes(
                    op,
                    property,
                    dictionaries,
                    (0..mapping.original_types().len()).map(changes),
                )?;
            }
        }
        if inputs.iter().chain(results).any(|&ty| self.active.converter.applies_once(self.cx, ty)) {
            self.state.mapping.settle(Settled::Signature(op));
        }
        let signature = Type::function(self.cx, new_inputs.converted_types(), new_results.converted_types());
        function.set_signature(self, op, signature)
    }

    fn convert_signature(&self, op: Op, types: &[Type]) -> Result<OneToNTypeMapping> {
        if !self.state.mapping.is_settled(Settled::Signature(op)) {
            return self.active.converter.convert_types(self.cx, types);
        }
        let mut mapping = OneToNTypeMapping::new();
        for ty in types {
            let stays = self.keeps_signature_type(op, *ty);
            mapping.push(*ty, if stays { std::slice::from_ref(ty) } else { self.convert_type(*ty)? });
        }
        Ok(mapping)
    }

    fn convert_call(&mut self, op: Op) -> Result {
        let call = *op.interface::<CallLike>(self).ok_or(NO_INTERFACE)?;
        let arguments = call.arguments(self, op);
        let callee = self.callee_index(op, call, &arguments);
        let mut select = |index| arguments.contains(&index) || Some(index) == callee;
        self.convert_some_operands(op, &mut select, &mut |this, counts| {
            let Some(dictionaries) = op.property(this, ARGUMENT_ATTRIBUTES) else { return Ok(()) };
            let changes =
                this.changes(arguments.clone().map(|index| (op.operand(this, index), counts[index])));
            this.split_attributes(op, ARGUMENT_ATTRIBUTES, dictionaries, changes)
        })?;
        self.convert_some_results(op, |_| true, &mut |this, counts| {
            let Some(dictionaries) = op.property(this, RESULT_ATTRIBUTES) else { return Ok(()) };
            let changes = this.changes(op.results(this).zip(counts.iter().copied()));
            this.split_attributes(op, RESULT_ATTRIBUTES, dictionaries, changes)
        })?;
        if callee.is_some() && !self.fits_callee(op, call) {
            return Err("the type of its callee is not converted as its arguments and results are".into());
        }
        self.as_branch(op).map_or(Ok(()), |branch| self.convert_branch(op, branch))
    }

    fn fits_callee(&self, op: Op, call: CallLike) -> bool {
        let Some(Callee::Value(callee)) = call.callee(self, op) else { return true };
        callee.ty(self).as_function(self).is_none_or(|(inputs, results)| {
            call.arguments(self, op).map(|index| op.operand(self, index).ty(self)).eq(inputs.iter().copied())
                && op.result_types(self).eq(results.iter().copied())
        })
    }

    /// For each value and the number of its pieces, its type and that number if it changes.
    fn changes(&self, values: impl Iterator<Item = (Value, u32)>) -> Vec<Option<(Type, usize)>> {
        values
            .map(|(value, count)| (!self.keeps_type(value)).then_some((value.ty(self), count as usize)))
            .collect()
    }

    /// Sets `property` to one dictionary for each piece. `changes` is as [`Self::changes`] gives it.
    fn split_attributes(
        &mut self,
        op: Op,
        property: &str,
        dictionaries: Attr,
        changes: impl IntoIterator<Item = Option<(Type, usize)>>,
    ) -> Result {
        let Some(old) = dictionaries.as_array(self.cx) else { return Ok(()) };
        let mut new = Vec::with_capacity(old.len());
        for (&dictionary, change) in old.iter().zip(changes) {
            match (change, &self.setup.split_attributes) {
                (None, _) => new.push(dictionary),
                (Some((_, count)), None) => new.extend(std::iter::repeat_n(dictionary, count)),
                (Some((ty, count)), Some(hook)) => {
                    new.extend((0..count).map(|piece| hook(self.cx, dictionary, ty, piece)))
                }
            }
        }
        if new == old {
            return Ok(());
        }
        let has_any = new.iter().any(|&dictionary| dictionary != Attr::EMPTY_DICTIONARY);
        self.set_property(op, property, has_any.then(|| Attr::array(self.cx, &new)))
    }

    fn convert_branch(&mut self, op: Op, branch: BranchLike) -> Result {
        self.convert_successors(op)?;
        self.follow_successors(op, branch)
    }

    /// Makes `op` pass what its successors take.
    pub(crate) fn follow_successors(&mut self, op: Op, branch: BranchLike) -> Result {
        let edges = op.successors(self).zip(branch.ranges(self, op));
        let stale: Ranges =
            edges.filter(|(block, range)| !self.fits(op, range, *block)).map(|(_, range)| range).collect();
        self.convert_operand_ranges(op, &stale)
    }

    fn convert_successors(&mut self, op: Op) -> Result {
        (0..op.successors(self).len())
            .try_for_each(|index| self.convert_block_if_possible(op.successor(self, index)))
    }

    /// Converts the arguments of a block that nothing leads to, if its region's entry has been converted and
    /// no op that stays uses them.
    pub(crate) fn convert_dead_block(&mut self, block: Block) -> Result {
        let entry = block.region(self).and_then(|region| region.entry(self));
        let is_free = |argument: Value| {
            self.keeps_type(argument)
                || !argument.is_used(self) && self.convert_type(argument.ty(self)).is_ok()
        };
        if !block.is_used(self)
            && entry.is_some_and(|entry| self.all_keep_types(entry.arguments(self)))
            && block.arguments(self).all(is_free)
        {
            self.convert_block_if_possible(block)?;
        }
        Ok(())
    }

    /// Converts the arguments of `block` all the way, unless an edge into it will not be converted.
    pub(crate) fn convert_block_if_possible(&mut self, block: Block) -> Result {
        if !self.should_convert_block(block) {
            return Ok(());
        }
        for _ in 0..MOST_HOPS {
            self.convert_block_signature(block)?;
            if self.all_keep_types(block.arguments(self)) {
                return Ok(());
            }
        }
        Err(format!("the arguments of a block still change after the limit of {MOST_HOPS} conversions")
            .into())
    }

    fn convert_operand_ranges(&mut self, op: Op, ranges: &[Range<usize>]) -> Result {
        let mut ranges: Ranges = ranges.into();
        ranges.sort_unstable_by_key(|range| std::cmp::Reverse(range.start));
        let mut select = |index| {
            while ranges.last().is_some_and(|range| range.end <= index) {
                ranges.pop();
            }
            ranges.last().is_some_and(|range| range.contains(&index))
        };
        self.convert_some_operands(op, &mut select, &mut |_, _| Ok(()))
    }

    fn convert_entries(&mut self, op: Op, passed: Option<usize>) -> Result {
        let entries: SmallVec<[_; 2]> = self.entries(op, passed).collect();
        entries.into_iter().try_for_each(|(block, range)| self.convert_arguments(block, range))
    }
}

/// Asking whether there is anything to convert.
impl ConversionPatternRewriter<'_> {
    /// Whether [`Self::convert_structure`] would leave `op` as it is. It would not if the interface is missing.
    pub(crate) fn is_structure_converted(&mut self, op: Op, structure: Structure) -> bool {
        self.as_structure(structure, |this| this.is_converted_as(op, structure))
    }

    fn is_converted_as(&mut self, op: Op, structure: Structure) -> bool {
        let ir = &*self.ir;
        match structure {
            Structure::Function => self.is_signature_converted(op).unwrap_or(false),
            Structure::Call => {
                let Some(&call) = op.interface::<CallLike>(ir) else { return false };
                if !self.results_keep_types(op) {
                    return false;
                }
                let arguments = call.arguments(ir, op);
                self.callee_index(op, call, &arguments)
                    .is_none_or(|index| self.keeps_type(op.operand(ir, index)))
                    && self.operands_keep_types(op, arguments)
                    && self.as_branch(op).is_none_or(|branch| self.is_branch_converted(op, branch))
            }
            Structure::Branch => {
                op.interface(ir).copied().is_some_and(|branch| self.is_branch_converted(op, branch))
            }
            Structure::RegionBranch => op.interface::<RegionBranchLike>(ir).is_some_and(|branch| {
                let passed = branch.forwarded(ir, op);
                self.results_keep_types(op)
                    && self.entries_keep_types(op, Some(passed.len()))
                    && self.operands_keep_types(op, passed)
            }),
            Structure::Return => {
                let Some(passed) = self.returned(op) else { return false };
                self.operands_keep_types(op, passed) || !self.leaves_converted_op(op)
            }
            Structure::Retype => {
                self.has_legal_types(op)
                    && self.entries_keep_types(op, None)
                    && self.is_signature_converted(op).unwrap_or(true)
            }
            Structure::Select => self.results_keep_types(op),
            Structure::Reduction => self.are_reductions_converted(op),
        }
    }

    /// `None` if `op` is no function.
    fn is_signature_converted(&self, op: Op) -> Option<bool> {
        let signature = as_function(self, op)?.signature(self, op).and_then(|ty| ty.as_function(self));
        let (inputs, results) = signature.unwrap_or_default();
        Some(inputs.iter().chain(results).all(|&ty| self.keeps_signature_type(op, ty)))
    }

    /// Whether all operands and results of `op` keep their types.
    pub(crate) fn has_legal_types(&self, op: Op) -> bool {
        self.results_keep_types(op) && self.all_keep_types(op.operands(self))
    }

    #[inline]
    fn results_keep_types(&self, op: Op) -> bool {
        self.all_keep_types(op.results(self))
    }

    #[inline]
    fn operands_keep_types(&self, op: Op, indices: Range<usize>) -> bool {
        if indices.len() == op.operand_count(self) {
            self.all_keep_types(op.operands(self))
        } else {
            self.all_keep_types(indices.map(|index| op.operand(self, index)))
        }
    }

    fn entries_keep_types(&self, op: Op, passed: Option<usize>) -> bool {
        (self.entries(op, passed))
            .all(|(block, mut range)| range.all(|index| self.keeps_type(block.argument(self, index))))
    }

    fn keeps_signature_type(&self, function: Op, ty: Type) -> bool {
        let converter = self.active.converter;
        converter.is_legal(self.cx, ty)
            || self.state.mapping.is_settled(Settled::Signature(function))
                && converter.applies_once(self.cx, ty)
    }

    /// The entry block of each region, and its arguments to convert: of the first region only the last
    /// `passed`, if that is given.
    fn entries(&self, op: Op, passed: Option<usize>) -> impl Iterator<Item = (Block, Range<usize>)> {
        op.regions(self).enumerate().filter_map(move |(position, region)| {
            let block = region.entry(self)?;
            let count = block.argument_count(self);
            Some((
                block,
                passed.filter(|_| position == 0).map_or(0, |passed| count.saturating_sub(passed))..count,
            ))
        })
    }

    #[inline]
    fn callee_index(&self, op: Op, call: CallLike, arguments: &Range<usize>) -> Option<usize> {
        if arguments.len() == op.operand_count(self) {
            return None;
        }
        let Callee::Value(callee) = call.callee(self, op)? else { return None };
        (0..arguments.start)
            .chain(arguments.end..op.operand_count(self))
            .find(|&index| op.operand(self, index) == callee)
    }

    #[inline]
    fn as_branch(&self, op: Op) -> Option<BranchLike> {
        if op.successors(self).len() == 0 { None } else { op.interface(self).copied() }
    }

    fn is_branch_converted(&mut self, op: Op, branch: BranchLike) -> bool {
        op.successors(self).zip(branch.ranges(self, op)).all(|(block, range)| self.fits(op, &range, block))
            && (0..op.successors(self).len())
                .all(|index| !self.should_convert_block(op.successor(self, index)))
    }

    /// Whether the operands of `op` in `range` have the types of the arguments of `block`.
    fn fits(&self, op: Op, range: &Range<usize>, block: Block) -> bool {
        range.clone().map(|index| op.operand(self, index).ty(self)).eq(block.argument_types(self))
    }

    fn should_convert_block(&mut self, block: Block) -> bool {
        if self.all_keep_types(block.arguments(self)) {
            return false;
        }
        // The answer is remembered, or a block would look at all its edges for each of them.
        if let Some(&can) = self.state.convertible_blocks.get(&block) {
            return can;
        }
        let branches: SmallVec<[Op; 4]> = block.uses(self).map(|edge| edge.op).collect();
        let can = !block.is_entry(self) && branches.iter().all(|&branch| self.will_follow_block(branch));
        if branches.len() > branches.inline_size() {
            self.state.convertible_blocks.insert(block, can);
        }
        can
    }

    /// Whether `op` will be made to pass what its successors take.
    fn will_follow_block(&mut self, op: Op) -> bool {
        let plan = self.plan_of(op);
        let plan = &self.state.plans[plan];
        match plan.rules.structure {
            Some(_) if self.first_answer(op, &plan.rules.overrides) == Some(true) => false,
            Some(Structure::Branch | Structure::Call) => op.interface::<BranchLike>(self).is_some(),
            Some(structure) => structure == Structure::Retype,
            None if plan.rules.otherwise == Verdict::Legal && plan.rules.tests.is_empty() => false,
            None => plan.has_specific_pattern(self.setup),
        }
    }

    fn leaves_converted_op(&mut self, op: Op) -> bool {
        let Some(parent) = op.parent_op(self) else { return false };
        let plan = self.plan_of(parent);
        let rules = &self.state.plans[plan].rules;
        match rules.structure {
            // The parent had its turn, so if it may be exempt its types show whether it was.
            Some(structure @ (Structure::Function | Structure::RegionBranch | Structure::Retype)) => {
                rules.overrides.is_empty() || self.is_structure_converted(parent, structure)
            }
            _ => false,
        }
    }
}
