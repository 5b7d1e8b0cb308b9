//! Cancelling placeholders: those of a value that came to have such pieces, and those that repeat others.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use unbraid_ir::{Block, Edit, Type, Value, Values};

use super::Materializer;

/// The first request that survives for each value and list of types.
type Firsts = FxHashMap<(Value, SmallVec<[Type; 4]>), usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Started,
    Survives,
    Cancelled,
}

impl Materializer<'_> {
    /// Returns the indices of the requests that still need a materialization.
    pub(super) fn cancel_requests(&mut self) -> Vec<usize> {
        let mut open: Vec<usize> = (0..self.mapping.requests.len()).collect();
        let (mut firsts, mapping) = (Firsts::default(), &*self.mapping);
        let placeholders = |index: usize| {
            mapping.stored(mapping.requests[index].placeholders).iter().map(move |&it| (it, index))
        };
        let request_of: FxHashMap<Value, usize> = open.iter().copied().flat_map(placeholders).collect();
        let mut states = vec![Progress::Waiting; open.len()];
        // Cancelling the placeholders of one hop can settle those of the next.
        loop {
            let (count, mut stack): (_, Vec<usize>) = (open.len(), open.iter().rev().copied().collect());
            while let Some(index) = stack.pop() {
                self.advance(index, &request_of, &mut states, &mut stack, &mut firsts);
            }
            open.retain(|&index| states[index] != Progress::Cancelled);
            if open.len() == count {
                return open;
            }
            open.iter().for_each(|&index| states[index] = Progress::Waiting);
        }
    }

    /// A request whose pieces are other placeholders goes after their requests, so that each use moves once.
    fn advance(
        &mut self,
        index: usize,
        request_of: &FxHashMap<Value, usize>,
        states: &mut [Progress],
        stack: &mut Vec<usize>,
        firsts: &mut Firsts,
    ) {
        if matches!(states[index], Progress::Cancelled | Progress::Survives) {
            return;
        }
        let values = self.equivalents(index, firsts);
        if std::mem::replace(&mut states[index], Progress::Started) == Progress::Waiting {
            let others = values.iter().flatten().filter_map(|value| request_of.get(value).copied());
            let mut earlier = others.filter(|&other| states[other] == Progress::Waiting).peekable();
            if earlier.peek().is_some() {
                stack.extend(std::iter::once(index).chain(earlier));
                return;
            }
        }
        let is_cancelled = values.is_some_and(|values| self.cancel(index, values));
        states[index] = if is_cancelled { Progress::Cancelled } else { Progress::Survives };
    }

    fn cancel(&mut self, index: usize, values: Vec<Value>) -> bool {
        let mapping = &mut *self.mapping;
        let request = &mapping.requests[index];
        let (placeholders, near) = (Values::from_slice(mapping.stored(request.placeholders)), request.near);
        let mut is_done = true;
        for (placeholder, value) in placeholders.into_iter().zip(values) {
            match mapping.follow(self.ir, value, near) {
                _ if !placeholder.is_live(self.ir) => {}
                // In a graph region a piece can stand for itself, and then it takes an op to define it.
                Ok(value) if value != placeholder => {
                    mapping.forward(placeholder, value);
                    self.ir.replace_all_uses_with(placeholder, value);
                }
                _ => is_done = false,
            }
        }
        is_done
    }

    /// Other values for the placeholders of a request.
    fn equivalents(&mut self, index: usize, firsts: &mut Firsts) -> Option<Vec<Value>> {
        let near = self.live_block_near(index)?;
        let mapping = &mut *self.mapping;
        let (source, types) = (mapping.requests[index].source, mapping.requests[index].types.clone());
        let source = mapping.follow(self.ir, source, near).ok()?;
        if *types == [source.ty(self.ir)] {
            return Some(vec![source]);
        }
        if let Some(&record) = mapping.replacement(self.ir, source)
            && let Ok(Some(pieces)) = mapping.pieces_of_types(self.ir, record.pieces, &types, near)
        {
            return Some(pieces);
        }
        let first = *firsts.entry((source, types)).or_insert(index);
        (first != index).then(|| mapping.stored(mapping.requests[first].placeholders).into())
    }

    /// Points a request whose block was erased at that of one of its users, if it has any.
    fn live_block_near(&mut self, index: usize) -> Option<Block> {
        let (ir, mapping) = (&*self.ir, &mut *self.mapping);
        let request = &mapping.requests[index];
        if !request.near.is_live(ir) {
            let values = mapping.stored(request.placeholders).iter().chain([&request.source]);
            let block_of = |value: &Value| value.block(ir).or_else(|| value.users(ir).next()?.block(ir));
            let found = values.filter(|value| value.is_live(ir)).find_map(block_of);
            mapping.requests[index].near = found.or(self.home.filter(|home| home.is_live(ir)))?;
        }
        Some(mapping.requests[index].near)
    }
}
