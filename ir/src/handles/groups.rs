//! Where each declared operand and result is in an op's flat lists.

use std::ops::Range;

use smallvec::SmallVec;

use crate::definition::{Arity, Group};
use crate::{Attr, Edit, Ir, Op, Type, Value};

/// Where `group` is among `count` items. Bad sizes give a range that is wrong but in bounds.
#[inline]
pub(crate) fn group_range(
    groups: &[Group],
    sizes: Option<&[i64]>,
    count: usize,
    group: usize,
) -> Range<usize> {
    let (start, len): (usize, usize) = match sizes {
        Some(sizes) => {
            let size = |index: usize| sizes.get(index).map_or(0, |&size| size as u32 as usize);
            ((0..group).map(size).sum(), size(group))
        }
        None => {
            // Without segment sizes, the groups that vary share equally what the others leave.
            let varying = groups.iter().filter(|group| group.arity != Arity::One).count();
            let left = (count + varying).saturating_sub(groups.len());
            let rest = if varying > 1 { left / varying } else { left };
            let size = |group: &Group| if group.arity == Arity::One { 1 } else { rest };
            (groups[..group].iter().map(size).sum(), size(&groups[group]))
        }
    };
    start.min(count)..(start + len).min(count)
}

impl Op {
    #[inline]
    pub(crate) fn segment_sizes(self, ir: &Ir, slot: Option<u8>) -> Option<&[i64]> {
        self.property_at(ir, slot?.into())?.as_dense_array(ir)
    }

    /// The indices of the operands in the declared group at position `group`.
    #[inline]
    #[track_caller]
    pub fn operand_range(self, ir: &Ir, group: usize) -> Range<usize> {
        let def = self.def(ir);
        group_range(def.operands, self.segment_sizes(ir, def.operand_segments), self.operand_count(ir), group)
    }

    /// For a group that is a list of lists, the indices of the operands in each list. Any other group is one list.
    #[track_caller]
    pub fn operand_subranges(self, ir: &Ir, group: usize) -> impl Iterator<Item = Range<usize>> + use<'_> {
        let Range { mut start, end } = self.operand_range(ir, group);
        let sizes = match self.def(ir).operands[group].arity {
            Arity::Nested(slot) => self.segment_sizes(ir, Some(slot)).unwrap_or_default(),
            _ => &[-1],
        };
        sizes.iter().map(move |&size| {
            let stop = (start + size as u32 as usize).min(end);
            std::mem::replace(&mut start, stop)..stop
        })
    }

    /// The indices of the results in the declared group at position `group`.
    #[inline]
    #[track_caller]
    pub fn result_range(self, ir: &Ir, group: usize) -> Range<usize> {
        let def = self.def(ir);
        group_range(def.results, self.segment_sizes(ir, def.result_segments), self.result_count(ir), group)
    }
}

fn sizes_attr(ir: &Ir, ranges: impl Iterator<Item = Range<usize>>, counts: &[u32]) -> Attr {
    let size = |range: Range<usize>| counts[range].iter().map(|&count| i64::from(count)).sum();
    Attr::dense_array(ir, Type::I32, &ranges.map(size).collect::<SmallVec<[i64; 8]>>())
}

fn check_counts(counts: &[u32], before: usize, after: usize) {
    let total: usize = counts.iter().map(|&count| count as usize).sum();
    assert!(
        counts.len() == before && total == after,
        "{} counts that add up to {total} cannot turn {before} values into {after}",
        counts.len()
    );
}

impl Ir {
    pub(crate) fn expand_operand_groups(&mut self, op: Op, values: &[Value], counts: &[u32]) {
        check_counts(counts, op.operand_count(self), values.len());
        let def = op.def(self);
        if counts.iter().any(|&count| count != 1) {
            self.expand_undeclared_sizes(op, "operandSegmentSizes", counts);
            for (group, declared) in def.operands.iter().enumerate() {
                if let Arity::Nested(slot) = declared.arity {
                    let sizes = sizes_attr(self, op.operand_subranges(self, group), counts);
                    self.write_property(op, slot.into(), Some(sizes));
                }
            }
            if let Some(slot) = def.operand_segments {
                let sizes =
                    sizes_attr(self, (0..def.operands.len()).map(|g| op.operand_range(self, g)), counts);
                self.write_property(op, slot.into(), Some(sizes));
            }
        }
        self.write_operands(op, values);
    }

    pub(crate) fn expand_result_groups(&mut self, op: Op, values: &[Value], counts: &[u32]) {
        check_counts(counts, op.result_count(self), values.len());
        let def = op.def(self);
        self.expand_undeclared_sizes(op, "resultSegmentSizes", counts);
        if let Some(slot) = def.result_segments {
            let sizes = sizes_attr(self, (0..def.results.len()).map(|g| op.result_range(self, g)), counts);
            self.write_property(op, slot.into(), Some(sizes));
        }
        self.write_results(op, values);
    }

    /// Keeps the sizes of an unknown op right, if it has some under MLIR's `name` that add up.
    fn expand_undeclared_sizes(&mut self, op: Op, name: &str, counts: &[u32]) {
        if op.name(self).is_known() {
            return;
        }
        let property = op.property(self, name);
        let sizes = property.or(op.attribute(self, name)).and_then(|sizes| sizes.as_dense_array(self));
        let sizes = sizes.unwrap_or_default().iter().map(|&size| size as u32 as usize);
        if counts.is_empty() || sizes.clone().sum::<usize>() != counts.len() {
            return;
        }
        let ranges = sizes.scan(0, |start, size| Some(std::mem::replace(start, *start + size)..*start));
        let sizes = sizes_attr(self, ranges, counts);
        if property.is_none() || self.set_property(op, name, sizes).is_err() {
            self.set_attribute(op, name, sizes);
        }
    }

    /// Replaces list `part` of `group`, which may be empty before or after.
    pub(crate) fn write_operand_group(&mut self, op: Op, group: usize, part: usize, values: &[Value]) {
        let def = op.def(self);
        let range = op.operand_subranges(self, group).nth(part).expect("the operand group has no such list");
        let operands = op.operands(self);
        let (before, after) = (operands.take(range.start), operands.skip(range.end));
        let all: SmallVec<[Value; 8]> = before.chain(values.iter().copied()).chain(after).collect();
        let nested = if let Arity::Nested(slot) = def.operands[group].arity { Some(slot) } else { None };
        for (slot, position) in [(nested, part), (def.operand_segments, group)] {
            if let Some((slot, sizes)) = slot.zip(op.segment_sizes(self, slot)) {
                let mut sizes = SmallVec::<[i64; 8]>::from_slice(sizes);
                sizes[position] += values.len() as i64 - range.len() as i64;
                self.write_property(op, slot.into(), Some(Attr::dense_array(self, Type::I32, &sizes)));
            }
        }
        self.write_operands(op, &all);
    }
}
