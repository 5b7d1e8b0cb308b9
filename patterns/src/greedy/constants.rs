//! One of each constant, at the top of its *home*: the entry block of the nearest region that is or may be
//! isolated, or else of the scope.
//!
//! Patterns may move anything anywhere, so nothing here is trusted without a check that takes constant
//! time. A constant that may have lost its place at the top is put back there before it gets a new user.

use rustc_hash::FxHashMap;
use unbraid_ir::driving::OpView;
use unbraid_ir::{Attr, Block, Ir, Op, Region, SideTable, Traits, Type};

/// The most room that a new pool starts with, going by the one before it.
const MAX_FIRST_CAPACITY: usize = 128;

/// What to do with a constant.
pub(super) enum Placement {
    Stays,
    /// Move it to the top of this block.
    Hoist(Block),
    /// Replace it with `twin`, which first has to go back to the top of `hoist`.
    Merge {
        twin: Op,
        hoist: Option<Block>,
    },
}

/// The kind of op, by its index, with its value and type.
type Key = (u32, Attr, Type);

struct Entry {
    op: Op,
    /// [`Constants::disturbances`] when it was last known to be at the top.
    checked_at: Option<u32>,
}

struct Pool {
    entries: FxHashMap<Key, Entry>,
    /// [`Constants::disturbances`] when it was made.
    made_at: u32,
}

pub(super) struct Constants {
    root: Op,
    pools: Vec<Pool>,
    pool_of_home: SideTable<Region, u32>,
    members: Vec<Op>,
    is_member: SideTable<Op, ()>,
    /// The homes found so far, for every block and region on the way up to them.
    block_homes: SideTable<Block, Region>,
    region_homes: SideTable<Region, Region>,
    /// The last block asked about, with its home and that home's pool.
    last: Option<(Block, Region, usize)>,
    /// How often some op may have got ahead of a member.
    disturbances: u32,
}

fn key(ir: &Ir, op: Op) -> Option<Key> {
    let name = op.name(ir);
    let plain = name.has(Traits::CONSTANT)
        && op.attributes(ir).is_none()
        && op.properties(ir).skip(1).all(|property| property.is_none());
    let value = op.properties(ir).next().filter(|_| plain)??;
    Some((name.index() as u32, value, op.result(ir).ty(ir)))
}

impl Constants {
    pub(super) fn new(root: Op) -> Self {
        Self {
            root,
            pools: Vec::new(),
            pool_of_home: SideTable::new(),
            members: Vec::new(),
            is_member: SideTable::new(),
            block_homes: SideTable::new(),
            region_homes: SideTable::new(),
            last: None,
            disturbances: 0,
        }
    }

    #[inline]
    pub(super) fn holds(&self, op: Op) -> bool {
        self.is_member.contains(op)
    }

    #[inline(always)]
    pub(super) fn is_pooled(&self, op: OpView<'_>) -> bool {
        op.has(Traits::CONSTANT) && self.holds(op.op())
    }

    /// Whether `op` is a member that nothing precedes.
    pub(super) fn is_in_place(&self, ir: &Ir, op: Op) -> bool {
        self.holds(op) && op.prev(ir).is_none()
    }

    /// All that were ever in a pool, oldest first.
    pub(super) fn take_all(&mut self) -> Vec<Op> {
        std::mem::take(&mut self.members)
    }

    /// Decides on the constant `op`. The caller must do as it says.
    #[inline]
    pub(super) fn place(&mut self, ir: &Ir, op: Op) -> Placement {
        let found = op.block(ir).and_then(|block| self.pool_for(ir, block));
        let Some(((top, pool), wanted)) = found.zip(key(ir, op)) else { return Placement::Stays };
        if top.first_op(ir).is_some_and(|first| first.has(ir, Traits::LEADS_BLOCK)) {
            return Placement::Stays;
        }
        let now = self.disturbances;
        let undisturbed = self.pools[pool].made_at == now;
        let entry = self.pools[pool].entries.entry(wanted).or_insert(Entry { op, checked_at: None });
        let twin = entry.op;
        let moved = entry.checked_at.replace(now) != Some(now);
        if twin != op && twin.is_live(ir) && twin.block(ir) == Some(top) && key(ir, twin) == Some(wanted) {
            return Placement::Merge { twin, hoist: (moved && twin.prev(ir).is_some()).then_some(top) };
        }
        entry.op = op;
        // One that was placed stays, or two that are looked at in every round would overtake each other for ever.
        let is_placed = twin == op && !moved;
        let among_members = |prev| is_placed || undisturbed && (self.holds(op) || self.holds(prev));
        let at_top = op.block(ir) == Some(top) && op.prev(ir).is_none_or(among_members);
        self.admit(op);
        if at_top { Placement::Stays } else { Placement::Hoist(top) }
    }

    /// The entry block of the home of `block`, and its pool.
    #[inline]
    fn pool_for(&mut self, ir: &Ir, block: Block) -> Option<(Block, usize)> {
        if self.last.is_none_or(|(last, ..)| last != block) {
            let home = self.home(ir, block)?;
            let pool = self.pool_of_home.get(home).copied().unwrap_or_else(|| self.add_pool(ir, home));
            self.last = Some((block, home, pool as usize));
        }
        let (_, home, pool) = self.last?;
        Some((home.entry(ir)?, pool))
    }

    /// Makes the pool of `home`. The constants that are at its top already are members from the start.
    fn add_pool(&mut self, ir: &Ir, home: Region) -> u32 {
        let ops = home.entry(ir).into_iter().flat_map(|top| top.ops(ir));
        ops.take_while(|op| op.has(ir, Traits::CONSTANT)).for_each(|op| self.admit(op));
        let capacity = self.pools.last().map_or(0, |pool| pool.entries.len().min(MAX_FIRST_CAPACITY));
        let entries = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
        let index = self.pools.len() as u32;
        self.pools.push(Pool { entries, made_at: self.disturbances });
        self.pool_of_home.insert(home, index);
        index
    }

    #[inline]
    fn admit(&mut self, op: Op) {
        if self.is_member.insert(op, ()).is_none() {
            self.members.push(op);
        }
    }

    /// The block around `region`, unless that region is a home.
    fn way_out(&self, ir: &Ir, region: Region) -> Option<Block> {
        let open = |op: &Op| *op != self.root && op.name(ir).is_known() && !op.has(ir, Traits::ISOLATED);
        region.parent_op(ir).filter(open)?.block(ir)
    }

    fn home(&mut self, ir: &Ir, block: Block) -> Option<Region> {
        let (mut path, mut block) = (smallvec::SmallVec::<[_; 8]>::new(), block);
        let home = loop {
            if let Some(&home) = self.block_homes.get(block) {
                break home;
            }
            let region = block.region(ir)?;
            path.push((block, region));
            match self.way_out(ir, region) {
                Some(outer) => block = outer,
                None => break region,
            }
        };
        for (block, region) in path {
            self.block_homes.insert(block, home);
            self.region_homes.insert(region, home);
        }
        Some(home)
    }

    /// `op` was made or moved.
    #[inline(never)]
    pub(super) fn note_placed(&mut self, ir: &Ir, op: Op) {
        let is_member = |op: Op| self.is_pooled(OpView::of(ir, op));
        if is_member(op) || op.next(ir).is_some_and(is_member) {
            self.disturbances += 1;
        }
        if op.regions(ir).len() != 0 {
            self.note_regions_moved(ir, op);
        }
    }

    /// The regions of `op` may have come from elsewhere.
    pub(super) fn note_regions_moved(&mut self, ir: &Ir, op: Op) {
        for region in op.regions(ir) {
            if let Some(&old) = self.region_homes.get(region) {
                let new = self.way_out(ir, region).map_or(Some(region), |outer| self.home(ir, outer));
                self.forget_homes_unless(new == Some(old));
            }
        }
    }

    pub(super) fn note_block_moved(&mut self, ir: &Ir, block: Block) {
        if let Some(old) = self.block_homes.remove(block) {
            let new = self.home(ir, block);
            self.forget_homes_unless(new == Some(old));
        }
    }

    fn forget_homes_unless(&mut self, unchanged: bool) {
        if !unchanged {
            (self.block_homes, self.region_homes, self.last) = (SideTable::new(), SideTable::new(), None);
        }
    }
}
