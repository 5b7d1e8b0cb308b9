//! What the format of an op has read so far. A format may name things in any order, and an op takes them in
//! declared order, so they wait here until the types are inferred.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::definition::{Arity, Group, OpDef};
use crate::support::fields::segments;
use crate::support::types::count;
use crate::text::{OpParser, Types, UnresolvedOperand};
use crate::{Attr, Block, Context, Region, Result, Traits, Type};

/// A list for each declared group, all in one buffer. A list that was never set is empty.
pub struct Lists<T> {
    items: SmallVec<[T; 6]>,
    runs: SmallVec<[Range<u32>; 6]>,
}

impl<T: Copy> Lists<T> {
    fn new() -> Self {
        Self { items: SmallVec::new(), runs: SmallVec::new() }
    }

    pub fn get(&self, group: usize) -> &[T] {
        self.runs.get(group).map_or(&[], |run| &self.items[run.start as usize..run.end as usize])
    }

    pub fn first(&self, group: usize) -> Option<T> {
        self.get(group).first().copied()
    }

    pub fn set(&mut self, group: usize, items: impl IntoIterator<Item = T>) {
        let start = self.items.len() as u32;
        items.into_iter().for_each(|item| self.items.push(item));
        while self.runs.len() <= group {
            self.runs.push(0..0);
        }
        self.runs[group] = start..self.items.len() as u32;
    }

    /// Shares `items` out among `groups`, the first of which is list `first`. Those that vary get equally many.
    pub fn divide(&mut self, first: usize, groups: &[Group], items: &[T], noun: &str) -> Result {
        let fixed = groups.iter().filter(|group| group.arity == Arity::One).count();
        let varying = groups.iter().map(|group| group.arity).find(|&arity| arity != Arity::One);
        let (sharing, left) = (groups.len() - fixed, items.len().saturating_sub(fixed));
        let (bound, limit) = match varying {
            None if items.len() != fixed => ("", fixed),
            Some(_) if items.len() < fixed => ("at least ", fixed),
            Some(Arity::Optional) if left > sharing => ("at most ", groups.len()),
            Some(_) if sharing > 1 && left % sharing != 0 => {
                return Err(
                    format!("cannot share {} equally among {sharing} lists", count(left, noun)).into()
                );
            }
            _ => {
                let mut rest = items.iter().copied();
                for (position, group) in (first..).zip(groups) {
                    let length = if group.arity == Arity::One { 1 } else { left / sharing };
                    self.set(position, rest.by_ref().take(length));
                }
                return Ok(());
            }
        };
        Err(format!("needs {bound}{}, but has {}", count(limit, noun), items.len()).into())
    }

    /// Shares `items` out by `sizes`, the property `name`, which must fit `groups`.
    fn divide_by(
        &mut self,
        first: usize,
        groups: &[Group],
        items: &[T],
        sizes: &[i64],
        name: &str,
    ) -> Result {
        let fits = |(group, &size): (&Group, &i64)| match group.arity {
            Arity::One => size == 1,
            Arity::Optional => size == 0 || size == 1,
            _ => (0..=items.len() as i64).contains(&size),
        };
        let is_right = sizes.len() == groups.len() && groups.iter().zip(sizes).all(fits);
        if !is_right || sizes.iter().sum::<i64>() != items.len() as i64 {
            let (sizes, total) = (count(groups.len(), "size"), items.len());
            return Err(format!("needs `{name}`, with {sizes} that add up to {total}").into());
        }
        let mut rest = items.iter().copied();
        (first..)
            .zip(sizes)
            .for_each(|(position, &size)| self.set(position, rest.by_ref().take(size as usize)));
        Ok(())
    }
}

pub struct Parsed<'a> {
    cx: &'a Context,
    pub def: &'static OpDef,
    pub operands: Lists<UnresolvedOperand>,
    /// Those of the declared operands, and then those of the results.
    pub types: Lists<Type>,
    pub regions: Lists<Region>,
    pub successors: Lists<Block>,
    pub properties: SmallVec<[Option<Attr>; 8]>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(cx: &'a Context, def: &'static OpDef) -> Self {
        Self {
            cx,
            def,
            operands: Lists::new(),
            types: Lists::new(),
            regions: Lists::new(),
            successors: Lists::new(),
            properties: smallvec![None; def.properties.len()],
        }
    }

    /// Gives each value of an operand, or a single result, the type `ty`.
    pub fn fill_types(&mut self, group: usize, ty: Type) {
        let count = if group < self.def.operands.len() { self.operands.get(group).len() } else { 1 };
        self.types.set(group, std::iter::repeat_n(ty, count));
    }

    /// Sets an operand that is a list of lists.
    pub fn set_nested<L: AsRef<[UnresolvedOperand]>>(&mut self, group: usize, lists: impl AsRef<[L]>) {
        let lists = lists.as_ref().iter().map(L::as_ref);
        if let Arity::Nested(slot) = self.def.operands[group].arity {
            self.properties[usize::from(slot)] = Some(segments(self.cx, lists.clone().map(<[_]>::len)));
        }
        self.operands.set(group, lists.flatten().copied());
    }

    /// Shares out all operands, and the types of all results, by the segment sizes that were written.
    pub(super) fn divide_by_segments(
        &mut self,
        operands: Option<&[UnresolvedOperand]>,
        results: Option<&[Type]>,
    ) -> Result {
        let (cx, def) = (self.cx, self.def);
        let sizes = |slot: Option<u8>| self.properties[usize::from(slot?)]?.as_dense_array(cx);
        if let Some(operands) = operands {
            let sizes = sizes(def.operand_segments).unwrap_or_default();
            self.operands.divide_by(0, def.operands, operands, sizes, "operandSegmentSizes")?;
        }
        if let Some(types) = results {
            let sizes = sizes(def.result_segments).unwrap_or_default();
            self.types.divide_by(def.operands.len(), def.results, types, sizes, "resultSegmentSizes")?;
        }
        Ok(())
    }

    /// Gives the values of an operand the types that they were defined with.
    pub(super) fn look_up_types(&mut self, parser: &OpParser<'_, '_>, group: usize) -> Result {
        let types = self.operands.get(group).iter().map(|&operand| {
            parser.defined_type(operand).ok_or_else(|| {
                let name = parser.name_of(operand);
                format!("does not write the type of `%{name}`; define that first, or use the generic form")
            })
        });
        let types = types.collect::<Result<Types, _>>()?;
        self.types.set(group, types);
        Ok(())
    }

    /// Shares out the types of `type(operands)`, now that the operands are counted.
    pub(super) fn set_operand_types(&mut self, types: &[Type]) -> Result {
        let groups = 0..self.def.operands.len();
        let total = groups.clone().map(|group| self.operands.get(group).len()).sum();
        if types.len() != total {
            return Err(format!("has {}, but {}", count(total, "operand"), count(types.len(), "type")).into());
        }
        let mut rest = types.iter().copied();
        groups.for_each(|group| self.types.set(group, rest.by_ref().take(self.operands.get(group).len())));
        Ok(())
    }

    /// Takes in the properties that `attr-dict` has set.
    pub(super) fn merge_properties(&mut self, parser: &OpParser<'_, '_>) -> Result {
        for (slot, written) in self.properties.iter_mut().enumerate() {
            match (*written, parser.property_at(slot)) {
                (Some(first), Some(second)) if first != second => {
                    return Err(format!("has two values for `{}`", self.def.properties[slot].name).into());
                }
                (first, second) => *written = first.or(second),
            }
        }
        Ok(())
    }

    /// Checks that each operand has as many types as values.
    pub(super) fn check_counts(&self) -> Result {
        for (position, group) in self.def.operands.iter().enumerate() {
            let (values, types) = (self.operands.get(position).len(), self.types.get(position).len());
            if values != types {
                let (values, types) = (count(values, "value"), count(types, "type"));
                return Err(format!("has {values} for operand `{}`, but {types}", group.name).into());
            }
        }
        Ok(())
    }

    /// Hands everything to the parser, in declared order.
    pub(super) fn finish(&mut self, parser: &mut OpParser<'_, '_>) -> Result {
        let (def, operands) = (self.def, 0..self.def.operands.len());
        let results = operands.end..operands.end + def.results.len();
        for group in operands.clone() {
            parser.add_operands(self.operands.get(group), self.types.get(group))?;
            if let Arity::Nested(slot) = def.operands[group].arity {
                self.properties[usize::from(slot)]
                    .get_or_insert_with(|| segments(self.cx, std::iter::empty()));
            }
        }
        results.clone().for_each(|group| parser.add_results(self.types.get(group)));
        for (slot, groups) in [(def.operand_segments, operands), (def.result_segments, results)] {
            if let Some(slot) = slot {
                let lengths = groups.map(|group| self.types.get(group).len());
                self.properties[usize::from(slot)] = Some(segments(self.cx, lengths));
            }
        }
        for (slot, (definition, &attr)) in def.properties.iter().zip(&self.properties).enumerate() {
            parser.set_property_at(slot, super::unless_default(self.cx, definition, attr));
        }
        for group in 0..def.successors.len() {
            self.successors.get(group).iter().for_each(|&block| parser.add_successor(block));
        }
        for (position, group) in def.regions.iter().enumerate() {
            for &region in self.regions.get(position) {
                // `{}` is an empty block, where an op has one block and needs nothing in it.
                if def.traits.contains(Traits::SINGLE_BLOCK | Traits::NO_TERMINATOR) {
                    parser.ensure_block(region);
                }
                parser.add_region(region);
            }
            if group.arity == Arity::One && self.regions.get(position).is_empty() {
                let absent = parser.empty_region();
                parser.add_region(absent);
            }
        }
        Ok(())
    }
}
