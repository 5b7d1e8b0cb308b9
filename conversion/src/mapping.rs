//! The value mapping: which pieces stand for which value.
//!
//! It is a set of logs beside the IR, so a rollback truncates them. A piece is not a use, so a later
//! pattern may replace it and leave its handle stale. That is put right when the piece is next read, from
//! an index of the logs that is built only then.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use unbraid_ir::{Block, Edit, Ir, Location, Op, Region, Result, SideTable, Type, Value, Values};

/// A list of more pieces than this is shared with its readers instead of being copied.
const MOST_COPIED: usize = 32;

/// How many times over a value may be converted, through its pieces and theirs.
pub(crate) const MOST_HOPS: usize = 40;

/// Which converter is meant: 0 for the conversion's, or else the id of the pattern that has its own.
pub(crate) type ConverterId = u32;

/// A stored list of pieces.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    /// An index into `pieces`, or for a long list into `shared`.
    start: u32,
    len: u32,
}

/// A value that was replaced with pieces. It is detached if it had uses then, and stale if not.
#[derive(Clone, Copy)]
pub(crate) struct Replaced {
    pub(crate) value: Value,
    pub(crate) pieces: Span,
    pub(crate) converter: ConverterId,
    /// Whether the pieces are known to have the types that the converter gives.
    pub(crate) is_exact: bool,
    /// Whether its op was erased with nothing in its place, so that no use of it may stay.
    pub(crate) is_erased: bool,
    ty: Type,
    location: Location,
}

const _: () = assert!(size_of::<Replaced>() == 32);

/// Detached values that stand for the pieces of a value which has none of these types, or none yet.
pub(crate) struct Request {
    pub(crate) source: Value,
    pub(crate) types: SmallVec<[Type; 4]>,
    pub(crate) placeholders: Span,
    pub(crate) converter: ConverterId,
    pub(crate) near: Block,
    /// The request for the same source before this one.
    previous: Option<u32>,
}

/// A replaced value that is still used, on its way to the mapping of another run.
#[derive(Clone)]
pub(crate) struct Handover {
    record: Replaced,
    pieces: Values,
    /// A block in the same body.
    pub(crate) near: Block,
}

/// What became of a value.
#[derive(Clone, Copy)]
enum Fate {
    Forwarded(Value),
    Replaced(Replaced),
}

struct Shared {
    stored: Arc<[Value]>,
    /// `stored` with no stale handle, as of `epoch`.
    current: Arc<[Value]>,
    epoch: u32,
}

/// Something that is not to be converted again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Settled {
    /// A piece that a rule which applies once gave.
    Value(Value),
    /// A function to whose signature such a rule was applied.
    Signature(Op),
    /// A region that a pattern had made legal.
    Region(Region),
    /// The result of a reduction that cannot be split.
    Reduction(Value),
}

/// A state of the mapping that can be returned to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pieces: u32,
    shared: u32,
    replaced: u32,
    forwarded: u32,
    requests: u32,
    settled: u32,
    refreshes: u32,
}

#[derive(Default)]
pub(crate) struct ValueMapping {
    pieces: Vec<Value>,
    shared: Vec<Shared>,
    pub(crate) replaced: Vec<Replaced>,
    /// Values that gave way to one other value.
    forwarded: Vec<(Value, Value)>,
    pub(crate) requests: Vec<Request>,
    settled_log: Vec<Settled>,

    /// These two may point past the logs, or at another value's record, so a reader checks.
    replaced_at: SideTable<Value, u32>,
    requested_at: SideTable<Value, u32>,
    settled: FxHashSet<Settled>,

    /// Covers the first `indexed.0` of `forwarded` and the first `indexed.1` of `replaced`.
    fates: FxHashMap<Value, Fate>,
    indexed: (usize, usize),
    /// For a replaced value that is stale, the detached one that was made in its place.
    revived: FxHashMap<Value, Value>,

    /// The pieces in shared lists. When one of them goes, `epoch` changes.
    watched: SideTable<Value, ()>,
    epoch: u32,
    refreshes: u32,

    /// [`Self::recycle`] waits for more replaced values than this, so that trying in vain stays linear.
    recycle_after: usize,
}

/// Writing.
impl ValueMapping {
    #[inline(always)]
    pub(crate) fn store(&mut self, pieces: &[Value]) -> Span {
        if pieces.len() > MOST_COPIED {
            return self.store_shared(pieces);
        }
        let start = self.pieces.len() as u32;
        self.pieces.extend(pieces.iter().copied());
        Span { start, len: pieces.len() as u32 }
    }

    fn store_shared(&mut self, pieces: &[Value]) -> Span {
        pieces.iter().for_each(|&piece| _ = self.watched.insert(piece, ()));
        let stored = Arc::<[Value]>::from(pieces);
        self.shared.push(Shared { current: Arc::clone(&stored), stored, epoch: self.epoch });
        Span { start: self.shared.len() as u32 - 1, len: pieces.len() as u32 }
    }

    /// Notes that `pieces` stand for `value`, which the caller then detaches or erases.
    #[inline(always)]
    pub(crate) fn replace(
        &mut self,
        ir: &Ir,
        value: Value,
        pieces: Span,
        converter: ConverterId,
        is_exact: bool,
    ) {
        let (ty, location) = (value.ty(ir), value.location(ir));
        self.replaced_at.insert(value, self.replaced.len() as u32);
        self.replaced.push(Replaced { value, pieces, converter, is_exact, is_erased: false, ty, location });
        self.retire(value);
    }

    /// Notes that `value` has to be unused in the end. The caller then detaches it.
    pub(crate) fn erase(&mut self, ir: &Ir, value: Value) {
        self.replace(ir, value, Span { start: 0, len: 0 }, 0, false);
        self.replaced.last_mut().into_iter().for_each(|record| record.is_erased = true);
    }

    /// Notes that `to` took the place of `from`.
    #[inline]
    pub(crate) fn forward(&mut self, from: Value, to: Value) {
        self.forwarded.push((from, to));
        self.retire(from);
        if self.is_settled(Settled::Value(from)) {
            self.settle(Settled::Value(to));
        }
    }

    #[inline]
    fn retire(&mut self, value: Value) {
        if !self.shared.is_empty() && self.watched.contains(value) {
            self.epoch += 1;
        }
    }

    pub(crate) fn settle(&mut self, what: Settled) {
        if self.settled.insert(what) {
            self.settled_log.push(what);
        }
    }

    #[cold]
    pub(crate) fn settle_pieces(&mut self, pieces: Span) {
        Vec::from(self.stored(pieces)).into_iter().for_each(|piece| self.settle(Settled::Value(piece)));
    }

    /// Makes placeholders of `types` for the pieces of `source`.
    pub(crate) fn request(
        &mut self,
        ir: &mut Ir,
        source: Value,
        types: &[Type],
        converter: ConverterId,
        near: Block,
    ) -> Span {
        let location = source.location(ir);
        let values: SmallVec<[Value; 8]> =
            types.iter().map(|&ty| ir.detached_value(near, ty, location)).collect();
        let (placeholders, previous) = (self.store(&values), self.latest_request(source));
        self.requested_at.insert(source, self.requests.len() as u32);
        self.requests.push(Request { source, types: types.into(), placeholders, converter, near, previous });
        placeholders
    }
}

/// Reading.
impl ValueMapping {
    /// The record of `value`, if it is a detached value that was replaced.
    #[inline(always)]
    pub(crate) fn replacement(&self, ir: &Ir, value: Value) -> Option<&Replaced> {
        if !value.is_detached(ir) {
            return None;
        }
        self.replaced.get(*self.replaced_at.get(value)? as usize).filter(|record| record.value == value)
    }

    #[inline(always)]
    pub(crate) fn is_settled(&self, what: Settled) -> bool {
        !self.settled_log.is_empty() && self.settled.contains(&what)
    }

    fn latest_request(&self, source: Value) -> Option<u32> {
        let is_right = |&index: &u32| self.requests.get(index as usize).is_some_and(|r| r.source == source);
        self.requested_at.get(source).copied().filter(is_right)
    }

    /// The placeholders that were made for `source` under `converter`.
    pub(crate) fn requested(&self, source: Value, converter: ConverterId) -> Option<Span> {
        let at = |index: Option<u32>| Some(&self.requests[index? as usize]);
        let mut chain =
            std::iter::successors(at(self.latest_request(source)), |request| at(request.previous));
        chain.find(|request| request.converter == converter).map(|request| request.placeholders)
    }

    /// The pieces as they were stored. Some may be stale.
    #[inline(always)]
    pub(crate) fn stored(&self, span: Span) -> &[Value] {
        let (start, len) = (span.start as usize, span.len as usize);
        if len > MOST_COPIED { &self.shared[start].stored } else { &self.pieces[start..start + len] }
    }

    /// Appends the pieces to `out`.
    #[inline(always)]
    pub(crate) fn load(&mut self, ir: &mut Ir, span: Span, near: Block, out: &mut Vec<Value>) -> Result {
        let (first, mut are_live) = (out.len(), true);
        out.extend(self.stored(span).iter().map(|&piece| {
            are_live &= piece.is_live(ir);
            piece
        }));
        if are_live { Ok(()) } else { self.follow_all(ir, &mut out[first..], near) }
    }

    #[cold]
    fn follow_all(&mut self, ir: &mut Ir, pieces: &mut [Value], near: Block) -> Result {
        pieces.iter_mut().try_for_each(|piece| self.follow(ir, *piece, near).map(|live| *piece = live))
    }

    /// The pieces of a long list, in constant time unless one of them has gone since it was last read.
    #[inline]
    pub(crate) fn share(&mut self, ir: &mut Ir, span: Span, near: Block) -> Result<Option<Arc<[Value]>>> {
        if span.len as usize <= MOST_COPIED {
            return Ok(None);
        }
        if self.shared[span.start as usize].epoch != self.epoch {
            self.refresh(ir, span, near)?;
        }
        Ok(Some(Arc::clone(&self.shared[span.start as usize].current)))
    }

    fn refresh(&mut self, ir: &mut Ir, span: Span, near: Block) -> Result {
        let mut pieces = Vec::new();
        self.load(ir, span, near, &mut pieces)?;
        pieces.iter().for_each(|&piece| _ = self.watched.insert(piece, ()));
        let shared = &mut self.shared[span.start as usize];
        self.refreshes += u32::from(*shared.current != *pieces);
        (shared.current, shared.epoch) = (pieces.into(), self.epoch);
        Ok(())
    }

    /// The pieces, or those of the pieces and so on, if at some depth they have `types`.
    pub(crate) fn pieces_of_types(
        &mut self,
        ir: &mut Ir,
        span: Span,
        types: &[Type],
        near: Block,
    ) -> Result<Option<Vec<Value>>> {
        let mut pieces = Vec::new();
        self.load(ir, span, near, &mut pieces)?;
        for _ in 0..MOST_HOPS {
            if pieces.iter().map(|piece| piece.ty(ir)).eq(types.iter().copied()) {
                return Ok(Some(pieces));
            }
            if pieces.iter().all(|&piece| self.replacement(ir, piece).is_none()) {
                break;
            }
            for piece in std::mem::take(&mut pieces) {
                match self.replacement(ir, piece) {
                    Some(record) => self.load(ir, record.pieces, near, &mut pieces)?,
                    None => pieces.push(piece),
                }
            }
        }
        Ok(None)
    }

    /// `value`, or if it is stale the live value that stands for it.
    #[cold]
    pub(crate) fn follow(&mut self, ir: &mut Ir, mut value: Value, near: Block) -> Result<Value> {
        while !value.is_live(ir) {
            value = match self.fate(value) {
                Some(Fate::Forwarded(to)) => to,
                Some(Fate::Replaced(record)) => self.revive(ir, record, near),
                None => return Err(ERASED.into()),
            };
        }
        Ok(value)
    }

    fn fate(&mut self, value: Value) -> Option<Fate> {
        let forwarded =
            self.forwarded[self.indexed.0..].iter().map(|&(from, to)| (from, Fate::Forwarded(to)));
        let replaced =
            self.replaced[self.indexed.1..].iter().map(|&record| (record.value, Fate::Replaced(record)));
        self.fates.extend(replaced.chain(forwarded));
        self.indexed = (self.forwarded.len(), self.replaced.len());
        self.fates.get(&value).copied()
    }

    /// A detached value with the type and the pieces of one that is stale.
    fn revive(&mut self, ir: &mut Ir, record: Replaced, near: Block) -> Value {
        if let Some(&twin) = self.revived.get(&record.value).filter(|twin| twin.is_live(ir)) {
            return twin;
        }
        let twin = ir.detached_value(near, record.ty, record.location);
        self.replace(ir, twin, record.pieces, record.converter, record.is_exact);
        self.revived.insert(record.value, twin);
        twin
    }
}

const ERASED: &str = "a pattern erased a value that stands for a converted one; replace such a value instead";

/// Handing over.
impl ValueMapping {
    /// All that another run has to know, if that is only the pieces of some values, and those have definitions.
    pub(crate) fn export(&mut self, ir: &mut Ir) -> Option<Vec<Handover>> {
        if !self.requests.is_empty() || !self.settled_log.is_empty() {
            return None;
        }
        let (mut all, mut pieces) = (Vec::new(), Vec::new());
        for index in 0..self.replaced.len() {
            let record = self.replaced[index];
            let Some(user) = record.value.is_live(ir).then(|| record.value.users(ir).next()).flatten() else {
                continue;
            };
            let near = user.block(ir).filter(|_| !record.is_erased)?;
            pieces.clear();
            self.load(ir, record.pieces, near, &mut pieces).ok()?;
            let near = pieces.iter().try_fold(near, |_, piece| piece.block(ir))?;
            all.push(Handover { record, pieces: Values::from_slice(&pieces), near });
        }
        Some(all)
    }

    pub(crate) fn import(&mut self, ir: &Ir, Handover { record, pieces, .. }: &Handover) {
        let pieces = self.store(pieces);
        self.replace(ir, record.value, pieces, record.converter, record.is_exact);
    }
}

/// Undoing.
impl ValueMapping {
    #[inline(always)]
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            pieces: self.pieces.len() as u32,
            shared: self.shared.len() as u32,
            replaced: self.replaced.len() as u32,
            forwarded: self.forwarded.len() as u32,
            requests: self.requests.len() as u32,
            settled: self.settled_log.len() as u32,
            refreshes: self.refreshes,
        }
    }

    pub(crate) fn rollback(&mut self, mark: Mark) {
        let (forwarded, replaced) = (mark.forwarded as usize, mark.replaced as usize);
        let unforwarded = self.forwarded[..self.indexed.0].iter().skip(forwarded).map(|&(from, _)| from);
        let unreplaced = self.replaced[..self.indexed.1].iter().skip(replaced).map(|record| record.value);
        unforwarded.chain(unreplaced).for_each(|value| _ = self.fates.remove(&value));
        self.indexed = (self.indexed.0.min(forwarded), self.indexed.1.min(replaced));

        for request in self.requests.drain(mark.requests as usize..).rev() {
            if let Some(previous) = request.previous {
                self.requested_at.insert(request.source, previous);
            }
        }
        self.settled_log.drain(mark.settled as usize..).for_each(|what| _ = self.settled.remove(&what));
        self.forwarded.truncate(forwarded);
        self.replaced.truncate(replaced);
        self.pieces.truncate(mark.pieces as usize);
        self.shared.truncate(mark.shared as usize);
        // A list that was refreshed since may hold values that no longer exist.
        self.epoch += u32::from(self.refreshes != mark.refreshes);
    }

    /// Erases the replaced values and forgets them, if none is needed any more. That is mostly so between two
    /// functions, and the next one then reuses memory that is still in the cache. No [`Mark`] may be held.
    #[inline(never)]
    pub(crate) fn recycle(&mut self, ir: &mut Ir) {
        if self.replaced.len() <= self.recycle_after || !self.requests.is_empty() {
            return;
        }
        let values = || self.replaced.iter().map(|record| record.value);
        if values().any(|value| value.is_live(ir) && (value.is_used(ir) || !value.is_detached(ir))) {
            self.recycle_after = 2 * self.replaced.len();
            return;
        }
        for value in values() {
            if value.is_live(ir) {
                ir.erase_value(value);
            }
        }
        self.rollback(Mark { settled: self.settled_log.len() as u32, ..Mark::default() });
        self.revived.clear();
        self.recycle_after = 0;
    }

    /// Empties it for another run. It keeps its memory unless that is much.
    pub(crate) fn clear(&mut self) {
        const MOST_KEPT: usize = 1 << 12;
        if self.pieces.len().max(self.replaced.len()).max(self.forwarded.len()) > MOST_KEPT
            || !self.shared.is_empty()
        {
            *self = Self::default();
        } else {
            self.rollback(Mark::default());
            self.revived.clear();
            self.recycle_after = 0;
        }
    }
}
