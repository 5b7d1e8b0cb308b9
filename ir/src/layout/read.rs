//! Reading a layout from the attributes of a module. An entry about something else, such as name mangling, is
//! skipped; one about sizes that makes no sense is an error.

use super::{Alignments, DataLayout, Representation, Room};
use crate::text::parse_attribute;
use crate::{Attr, Context, Ir, Op, Result};

const DLTI: &str = "dlti.dl_spec";
const LLVM: &str = "llvm.data_layout";
const MAX_WIDTH: u64 = 1 << 24;

impl DataLayout {
    /// The layout that `op` and the ops around it declare, in `llvm.data_layout` and `dlti.dl_spec`. An inner
    /// op overrides an outer one, and on one op `dlti.dl_spec` does.
    ///
    /// ```
    /// use unbraid_ir::{Context, DataLayout, Ir, text};
    ///
    /// let mut ir = Ir::new(&Context::new());
    /// let source = "module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {}";
    /// let module = text::parse(&mut ir, "small", source)?;
    /// assert_eq!(DataLayout::of(&ir, *module)?.index_width(), 32);
    /// # Ok::<(), unbraid_ir::Diagnostic>(())
    /// ```
    pub fn of(ir: &Ir, op: Op) -> Result<Self> {
        let scopes: Vec<Op> = std::iter::successors(Some(op), |op| op.parent_op(ir)).collect();
        let mut layout = Self::default();
        for &scope in scopes.iter().rev() {
            let blame =
                |name: &'static str| move |cause| scope.error(ir, format!("has a bad `{name}`: {cause}"));
            let text = scope.attribute(ir, LLVM).and_then(|text| text.as_str(ir));
            if let Some(text) = text.filter(|text| !text.is_empty()) {
                layout = Self::from_llvm(text).map_err(blame(LLVM))?;
            }
            if let Some(spec) = scope.attribute(ir, DLTI) {
                layout.read_dlti(ir, spec).map_err(blame(DLTI))?;
            }
        }
        Ok(layout)
    }

    /// The layout that one of LLVM's strings describes, such as `e-p:32:32-i64:64`. An `index` is as wide as the
    /// offset of a pointer.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::from_llvm(text)?)
    }

    fn from_llvm(text: &str) -> Result<Self, String> {
        let mut layout = Self { integers: vec![(8, 1), (16, 2), (32, 4), (64, 4)], ..Self::default() };
        for entry in text.split('-') {
            layout
                .read_llvm_entry(entry)
                .ok_or_else(|| format!("`{entry}` is no size and alignment in bits"))?;
        }
        Ok(layout)
    }

    fn read_llvm_entry(&mut self, entry: &str) -> Option<()> {
        let Some((letter, rest)) = entry.split_at_checked(1) else { return Some(()) };
        // A pointer's properties, such as the `u` of `pu1`, do not bear on its size.
        let fields: Vec<&str> = rest.trim_start_matches(char::is_alphabetic).split(':').collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        match letter {
            "e" | "E" => self.is_big_endian = letter == "E",
            "i" => set(&mut self.integers, room(number(0)?, number(1)?)?),
            "f" => set(&mut self.floats, room(number(0)?, number(1)?)?),
            "v" => set(&mut self.vectors, room(number(0)?, number(1)?)?),
            "p" => {
                let space = if fields[0].is_empty() { 0 } else { number(0)?.try_into().ok()? };
                self.set_pointer(space, room(number(1)?, number(2)?)?);
                if space == 0 {
                    self.index_width = width(number(4).or(number(1))?)?;
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The keys and values of a `#dlti.dl_spec`. A key is a string or a type.
    pub fn entries(cx: &Context, spec: Attr) -> Vec<(Attr, Attr)> {
        // The attribute is read from its text, which is the same whether or not `dlti` is loaded.
        let text = format!("{:.65535}", spec.display(cx));
        let entries = enclosed(&text, "#dlti.dl_spec").map(|entries| split_outside_brackets(entries, ','));
        let read = |entry| {
            let pair = match enclosed(entry, "#dlti.dl_entry") {
                Some(pair) => split_outside_brackets(pair, ','),
                None => split_outside_brackets(entry, '='),
            };
            let [key, value] = pair[..] else { return None };
            Some((parse_attribute(cx, key).ok()?, parse_attribute(cx, value).ok()?))
        };
        entries.into_iter().flatten().filter_map(read).collect()
    }

    fn read_dlti(&mut self, cx: &Context, spec: Attr) -> Result<(), String> {
        Self::entries(cx, spec).into_iter().try_for_each(|(key, value)| {
            let misfit = || format!("`{} = {}` is no size in bits", key.display(cx), value.display(cx));
            self.read_dlti_entry(cx, key, value).ok_or_else(misfit)
        })
    }

    fn read_dlti_entry(&mut self, cx: &Context, key: Attr, value: Attr) -> Option<()> {
        let number = |index: usize| value.elements(cx)?.nth(index)?.as_int(cx)?.to::<u64>();
        if key.as_str(cx) == Some("dlti.endianness") {
            self.is_big_endian = value.as_str(cx)? == "big";
        }
        match key.as_type(cx).and_then(|ty| ty.representation(cx)) {
            Some(Representation::Index) => self.index_width = width(value.as_int(cx)?.to()?)?,
            Some(Representation::Bits(bits)) => set(&mut self.integers, room(bits.into(), number(0)?)?),
            Some(Representation::Float(bits)) => set(&mut self.floats, room(bits.into(), number(0)?)?),
            Some(Representation::Pointer(space)) => self.set_pointer(space, room(number(0)?, number(1)?)?),
            _ => {}
        }
        Some(())
    }

    fn set_pointer(&mut self, space: u32, room: Room) {
        match self.pointers.iter_mut().find(|(own, _)| *own == space) {
            Some((_, known)) => *known = room,
            None => self.pointers.push((space, room)),
        }
    }
}

fn width(bits: u64) -> Option<u32> {
    (1..MAX_WIDTH).contains(&bits).then_some(bits as u32)
}

fn room(bits: u64, alignment_bits: u64) -> Option<Room> {
    let is_whole_bytes = alignment_bits >= 8 && alignment_bits.is_power_of_two();
    is_whole_bytes.then_some(Room { bits: width(bits)?.into(), alignment: alignment_bits / 8 })
}

fn set(table: &mut Alignments, room: Room) {
    match table.binary_search_by_key(&room.bits, |&(bits, _)| bits) {
        Ok(found) => table[found].1 = room.alignment,
        Err(place) => table.insert(place, (room.bits, room.alignment)),
    }
}

/// What stands between the brackets of `name<...>`.
fn enclosed<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.strip_prefix(name)?.trim_start().strip_prefix('<')?.strip_suffix('>')
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quoted) = (0_i64, false);
    let is_cut = |c: char| {
        match c {
            '"' => quoted = !quoted,
            '<' | '[' | '(' | '{' if !quoted => depth += 1,
            '>' | ']' | ')' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == separator && depth == 0 && !quoted
    };
    text.split(is_cut).map(str::trim).collect()
}
