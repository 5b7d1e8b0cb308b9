//! Sizes, alignments and offsets. A type says what it is made of, and the layout does the arithmetic, once for
//! each distinct type and without recursion.

mod read;

use rustc_hash::FxHashMap;

use crate::{Context, Type, TypeKind};

/// What a type is in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Representation {
    /// As an integer of this width.
    Bits(u32),
    /// As a float of this width.
    Float(u32),
    /// As an integer of the [index width](DataLayout::index_width).
    Index,
    /// As a pointer into this address space.
    Pointer(u32),
    /// Fields in order.
    Struct {
        /// Their types.
        fields: Vec<Type>,
        /// Whether they follow each other with no padding.
        packed: bool,
    },
    /// Elements in order, each padded to its alignment.
    Array {
        /// Their type.
        element: Type,
        /// How many there are.
        length: u64,
    },
    /// Elements with no padding between them, aligned as a whole.
    Vector {
        /// Their type.
        element: Type,
        /// How many there are.
        length: u64,
    },
}

impl Representation {
    /// The number of fields or elements. A scalar has none.
    pub fn part_count(&self) -> Option<u64> {
        match self {
            Self::Struct { fields, .. } => Some(fields.len() as u64),
            Self::Array { length, .. } | Self::Vector { length, .. } => Some(*length),
            _ => None,
        }
    }

    /// The type of the field or element at `index`.
    pub fn part(&self, index: usize) -> Option<Type> {
        let within = (index as u64) < self.part_count()?;
        self.distinct_parts().get(index).or(self.distinct_parts().first()).copied().filter(|_| within)
    }

    fn distinct_parts(&self) -> &[Type] {
        match self {
            Self::Struct { fields, .. } => fields,
            Self::Array { element, .. } | Self::Vector { element, .. } => std::slice::from_ref(element),
            _ => &[],
        }
    }
}

/// The type can be in memory. A type declares this in `dialect!` with `implements`.
///
/// ```
/// use unbraid_ir::interfaces::TypeLayout;
/// use unbraid_ir::{Context, DataLayout, Representation, Type};
///
/// unbraid_ir::dialect! {
///     dialect toy;
///     type Maybe { payload: Type } {
///         implements TypeLayout::new(|cx, ty| {
///             let payload = ty.cast::<Maybe>(cx)?.payload(cx);
///             Some(Representation::Struct { fields: vec![Type::I1, payload], packed: false })
///         });
///     }
/// }
///
/// let (cx, layout) = (Context::new(), DataLayout::default());
/// let maybe = *Maybe::new(&cx, Type::F64);
/// assert_eq!(layout.size(&cx, maybe), Some(16));
/// assert_eq!(layout.field_offsets(&cx, maybe), Some(vec![0, 8]));
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "DataLayoutTypeInterface")]
pub struct TypeLayout(fn(&Context, Type) -> Option<Representation>);

impl TypeLayout {
    /// A type that `describe` gives the representation of, if it has one.
    pub const fn new(describe: fn(&Context, Type) -> Option<Representation>) -> Self {
        Self(describe)
    }
}

impl Type {
    /// What this type is in memory. Tuples and complex numbers are structs, and a vector of several
    /// dimensions is an array of its rows. A tensor, a memref or a scalable vector has no representation.
    pub fn representation(self, cx: &Context) -> Option<Representation> {
        Some(match self.kind(cx) {
            TypeKind::Integer { width, .. } => Representation::Bits(width),
            TypeKind::Float(kind) => Representation::Float(kind.width()),
            TypeKind::Index => Representation::Index,
            TypeKind::Function { .. } => Representation::Pointer(0),
            TypeKind::Complex(part) => Representation::Struct { fields: vec![part; 2], packed: false },
            TypeKind::Tuple(fields) => Representation::Struct { fields: fields.to_vec(), packed: false },
            TypeKind::Vector { shape, scalable, element } if !scalable.contains(&true) => match *shape {
                [] => Representation::Vector { element, length: 1 },
                [length] => Representation::Vector { element, length: length.try_into().ok()? },
                [rows, ref row @ ..] => Representation::Array {
                    element: Type::vector(cx, row, element),
                    length: rows.try_into().ok()?,
                },
            },
            _ => return self.interface::<TypeLayout>(cx)?.0(cx, self),
        })
    }
}

/// The room that a type takes.
#[derive(Clone, Copy, Debug)]
struct Room {
    bits: u64,
    /// In bytes, a power of two.
    alignment: u64,
}

impl Room {
    fn stored(self) -> u64 {
        self.bits.div_ceil(8)
    }

    fn padded(self) -> Option<u64> {
        self.stored().checked_next_multiple_of(self.alignment)
    }
}

/// For each width in bits, in rising order, its alignment in bytes.
type Alignments = Vec<(u64, u64)>;

/// How a target lays types out in memory. The default is that of x86-64 and AArch64.
///
/// A query gives `None` for a type that has no [representation](Type::representation), or whose size in bits
/// does not fit a `u64`.
#[derive(Clone, Debug)]
pub struct DataLayout {
    index_width: u32,
    is_big_endian: bool,
    /// For each address space that differs from space 0, and for that.
    pointers: Vec<(u32, Room)>,
    integers: Alignments,
    floats: Alignments,
    vectors: Alignments,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            index_width: Type::INDEX_WIDTH,
            is_big_endian: false,
            pointers: vec![(0, Room { bits: 64, alignment: 8 })],
            integers: vec![(8, 1), (16, 2), (32, 4), (64, 8), (128, 16)],
            floats: Vec::new(),
            vectors: Vec::new(),
        }
    }
}

impl DataLayout {
    /// The number of bits in an `index`.
    pub fn index_width(&self) -> u32 {
        self.index_width
    }

    /// This layout with another width of `index`.
    pub fn with_index_width(self, index_width: u32) -> Self {
        Self { index_width, ..self }
    }

    /// The number of bits in a pointer into an address space.
    pub fn pointer_width(&self, space: u32) -> u32 {
        self.pointer(space).bits as u32
    }

    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.is_big_endian
    }

    /// The bytes from one element of an array of `ty` to the next, as C's `sizeof` gives.
    #[doc(alias = "getTypeAllocSize")]
    pub fn size(&self, cx: &Context, ty: Type) -> Option<u64> {
        self.room(cx, ty, &mut FxHashMap::default())?.padded()
    }

    /// The bytes that a store of `ty` may write: 3 for an `i24`, whose [size](Self::size) is 4.
    pub fn store_size(&self, cx: &Context, ty: Type) -> Option<u64> {
        Some(self.room(cx, ty, &mut FxHashMap::default())?.stored())
    }

    /// The number of bytes that the address of a `ty` must be a multiple of.
    #[doc(alias = "getTypeABIAlignment")]
    pub fn alignment(&self, cx: &Context, ty: Type) -> Option<u64> {
        Some(self.room(cx, ty, &mut FxHashMap::default())?.alignment)
    }

    /// Where each field of a struct starts, in bytes.
    pub fn field_offsets(&self, cx: &Context, ty: Type) -> Option<Vec<u64>> {
        let Representation::Struct { fields, packed } = ty.representation(cx)? else { return None };
        let (mut known, mut offsets) = (FxHashMap::default(), Vec::with_capacity(fields.len()));
        let rooms = fields.iter().map(|&field| self.room(cx, field, &mut known));
        place(rooms, packed, |offset| offsets.push(offset))?;
        Some(offsets)
    }

    fn pointer(&self, space: u32) -> Room {
        self.pointers.iter().find(|&&(own, _)| own == space).unwrap_or(&self.pointers[0]).1
    }

    /// `known` holds `None` for a type that waits for its parts, so one that contains itself has no room.
    fn room(&self, cx: &Context, ty: Type, known: &mut FxHashMap<Type, Option<Room>>) -> Option<Room> {
        let whole = ty.representation(cx)?;
        if whole.part_count().is_none() {
            return self.combine(&whole, known);
        }
        let mut waiting = vec![(ty, whole, 0)];
        while let Some((current, representation, next)) = waiting.last_mut() {
            if let Some(&part) = representation.distinct_parts().get(*next) {
                *next += 1;
                if let std::collections::hash_map::Entry::Vacant(entry) = known.entry(part) {
                    entry.insert(None);
                    waiting.push((part, part.representation(cx)?, 0));
                }
            } else {
                let room = self.combine(representation, known)?;
                known.insert(*current, Some(room));
                waiting.pop();
            }
        }
        known[&ty]
    }

    fn combine(
        &self,
        representation: &Representation,
        known: &FxHashMap<Type, Option<Room>>,
    ) -> Option<Room> {
        match *representation {
            Representation::Bits(width) => self.integer(width.into()),
            Representation::Index => self.integer(self.index_width.into()),
            Representation::Float(width) => naturally_aligned(&self.floats, width.into()),
            Representation::Pointer(space) => Some(self.pointer(space)),
            Representation::Struct { ref fields, packed } => {
                place(fields.iter().map(|field| known[field]), packed, |_| {})
            }
            Representation::Array { element, length } => {
                let room = known[&element]?;
                Some(Room { bits: room.padded()?.checked_mul(length)?.checked_mul(8)?, ..room })
            }
            Representation::Vector { element, length } => {
                naturally_aligned(&self.vectors, known[&element]?.bits.checked_mul(length)?)
            }
        }
    }

    /// An integer is aligned as the next wider one that is listed, or else as the widest.
    fn integer(&self, bits: u64) -> Option<Room> {
        let &(_, alignment) =
            self.integers.iter().find(|&&(width, _)| width >= bits).or(self.integers.last())?;
        Some(Room { bits, alignment })
    }
}

fn naturally_aligned(listed: &Alignments, bits: u64) -> Option<Room> {
    let listed = listed.iter().find(|&&(width, _)| width == bits).map(|&(_, alignment)| alignment);
    Some(Room { bits, alignment: listed.or(bits.div_ceil(8).checked_next_power_of_two())? })
}

/// The room of a struct of `fields`. Each one's offset goes to `found`.
fn place(
    fields: impl Iterator<Item = Option<Room>>,
    packed: bool,
    mut found: impl FnMut(u64),
) -> Option<Room> {
    let (mut end, mut alignment) = (0_u64, 1);
    for field in fields {
        let own = if packed { 1 } else { field?.alignment };
        let offset = end.checked_next_multiple_of(own)?;
        found(offset);
        (end, alignment) = (offset.checked_add(field?.padded()?)?, alignment.max(own));
    }
    Some(Room { bits: end.checked_next_multiple_of(alignment)?.checked_mul(8)?, alignment })
}
