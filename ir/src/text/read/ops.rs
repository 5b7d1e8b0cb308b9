//! Ops: their results and names, the generic form, and making the op once all of it is read.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::errors::{shortened, suggestion};
use super::file::Located;
use super::lines::{Line, Lines};
use super::locations::Trailing;
use super::regions::OpenRegion;
use super::tokens::Lists;
use super::values::Named;
use super::{Mark, OpParser, Parser, Types, UnresolvedOperand, UnresolvedOperands};
use crate::storage::MAX_SLOTS;
use crate::text::scoped::ScopedTable;
use crate::{
    Attr, AttrKind, Block, Diagnostic, Ir, Location, NamedAttr, Op, OpName, OpState, Region, Result, Type,
    Value, Values, Workers,
};

const LOAD_HINT: &str = "or load its dialect with `--load-dialect`";
const GENERIC_HINT: &str = "print the file with `mlir-opt --mlir-print-op-generic`";

/// Few enough to stay in the cache.
const REMEMBERED_SLOTS: usize = 880;

/// How many dropped properties get a warning of their own.
const MAX_WARNINGS: usize = 20;

/// For how many kinds of op the last signature is kept.
const SIGNATURES: usize = 128;

type Signature<'a> = (&'a [Type], &'a [Type]);
type Slots = SmallVec<[Option<Attr>; 16]>;

pub(super) struct Reader<'a> {
    pub(super) parser: Parser<'a>,
    pub(super) ir: &'a mut Ir,
    pub(super) region: OpenRegion<'a>,
    pub(super) values: ScopedTable<Named>,
    /// For each name and result number that awaits its definition, its value for now and its first use.
    pub(super) stand_ins: FxHashMap<(&'a [u8], u32), (Value, UnresolvedOperand)>,
    /// The regions that no op holds yet, outermost first.
    pub(super) detached: Vec<Region>,
    /// What awaits a location, and where the alias for it is written.
    pub(super) deferred: Vec<(Located, Mark)>,
    /// They are emitted if the file is accepted.
    pub(super) warnings: Vec<Diagnostic>,
    /// The threads that may read [ahead](super::ahead), until they have had their chance.
    pub(super) workers: Option<&'a dyn Workers>,
    pub(super) lines: Lines,
    /// Quoted names, and bare ones that need no default dialect.
    op_names: FxHashMap<&'a [u8], OpName>,
    /// The slots that the text of some properties filled for an op of some kind.
    slots: FxHashMap<(OpName, &'a [u8]), Slots>,
    /// The last signature of each kind of op, with its text and the line break after that.
    signatures: Box<[(&'a [u8], Signature<'a>); SIGNATURES]>,
}

/// An op that is being read.
pub(super) struct Pending {
    /// What stands before the `=`.
    pub(super) result_names: UnresolvedOperands,
    pub(super) name: OpName,
    pub(super) mark: Mark,
    pub(super) operands: Values,
    pub(super) results: Types,
    /// As many slots as have been needed.
    pub(super) properties: Slots,
    pub(super) attributes: Option<Attr>,
    pub(super) successors: SmallVec<[Block; 2]>,
    pub(super) regions: SmallVec<[Region; 2]>,
    /// Whether its text alone decides what it is, so that its [line](super::lines) may be kept.
    pub(super) is_repeatable: bool,
}

impl Pending {
    #[inline]
    pub(super) fn slot(&mut self, slot: usize) -> &mut Option<Attr> {
        if self.properties.len() <= slot {
            self.properties.resize(slot + 1, None);
        }
        &mut self.properties[slot]
    }

    /// The slot of the property `name`, if the op declares it.
    #[inline]
    pub(super) fn named_slot(&mut self, name: &[u8]) -> Option<&mut Option<Attr>> {
        let mut declared = self.name.def().properties.iter();
        declared.position(|property| property.name.as_bytes() == name).map(|slot| self.slot(slot))
    }
}

impl<'a> Lists<'a> for Reader<'a> {
    #[inline(always)]
    fn tokens(&mut self) -> &mut Parser<'a> {
        &mut self.parser
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(parser: Parser<'a>, ir: &'a mut Ir) -> Self {
        let arena = ir.body_arena();
        let top = ir.insert_detached_region(arena);
        Self::within(parser, ir, OpenRegion::new(top, arena, "builtin", 0))
    }

    /// A reader of ops for the detached `region`.
    pub(super) fn within(parser: Parser<'a>, ir: &'a mut Ir, region: OpenRegion<'a>) -> Self {
        let top = region.handle;
        Self {
            parser,
            ir,
            region,
            values: ScopedTable::new(),
            stand_ins: FxHashMap::default(),
            detached: vec![top],
            deferred: Vec::new(),
            warnings: Vec::new(),
            workers: None,
            lines: Lines::default(),
            op_names: FxHashMap::default(),
            slots: FxHashMap::default(),
            signatures: Box::new([Default::default(); _]),
        }
    }

    /// Reads an op, or several, and puts it at the end of `block`.
    pub(super) fn op(&mut self, block: Block) -> Result {
        if self.workers.is_some() && self.read_ahead(block) {
            return Ok(());
        }
        let mut names = UnresolvedOperands::new();
        if self.parser.byte() == b'%' {
            self.result_names(&mut names)?;
        }
        let line = self.lines.scan(&self.parser);
        let repeated = line.map_or(Ok(None), |line| self.repeat(line, block))?;
        let op = repeated.map_or_else(|| self.new_op(&names, line, block), Ok)?;
        self.name_results(op, &names)
    }

    /// Reads an op from its name on.
    #[inline(never)]
    fn new_op(&mut self, names: &[UnresolvedOperand], line: Option<Line>, block: Block) -> Result<Op> {
        let warned = self.warnings.len();
        let (mark, generic, outer_regions) =
            (self.parser.mark(), self.parser.byte() == b'"', self.detached.len());
        let mut pending = Pending {
            result_names: UnresolvedOperands::from_slice(names),
            name: if generic { self.quoted_op_name()? } else { self.bare_op_name()? },
            mark,
            operands: Values::new(),
            results: Types::new(),
            properties: SmallVec::new(),
            attributes: None,
            successors: SmallVec::new(),
            regions: SmallVec::new(),
            is_repeatable: generic,
        };
        if generic { self.generic_form(&mut pending) } else { OpParser::run(self, &mut pending) }?;
        let end = self.parser.last_end;
        let op = self.create(&mut pending, block)?;
        let is_plain = pending.is_repeatable && pending.regions.is_empty() && pending.successors.is_empty();
        let is_whole = end == self.parser.last_end && warned == self.warnings.len();
        if let Some(line) = line.filter(|line| is_plain && is_whole && line.end == end) {
            self.keep_line(line, &pending);
        }
        self.discard_detached(outer_regions);
        Ok(op)
    }

    #[inline]
    fn result_names(&mut self, names: &mut UnresolvedOperands) -> Result {
        self.parser.comma_separated(|p| {
            let mut name = p.value_name()?;
            name.number = if p.eat(":") { p.integer()? } else { 1 };
            if name.number == 0 {
                return Err(p.error_at(Mark(name.start), "a name must stand for at least one result"));
            }
            names.push(name);
            Ok(())
        })?;
        self.parser.expect("=")
    }

    #[inline]
    fn name_results(&mut self, op: Op, names: &[UnresolvedOperand]) -> Result {
        let Some(first) = names.first() else { return Ok(()) };
        let (count, named) =
            (op.result_count(self.ir), names.iter().map(|name| name.number as usize).sum::<usize>());
        if count != named {
            let name = shortened(op.name(self.ir).as_str(self.ir));
            let message =
                format!("`{name}` has {count} results here, but the names before `=` stand for {named}");
            return Err(self.parser.error_at(Mark(first.start), message));
        }
        let mut index = 0;
        for &name in names {
            self.define(name, op.result_at(self.ir, index), name.number)?;
            index += name.number as usize;
        }
        Ok(())
    }

    fn quoted_op_name(&mut self) -> Result<OpName> {
        let (mark, p) = (self.parser.mark(), &mut self.parser);
        let end = p.string_end(mark.0)?;
        let written = &p.text[mark.0..end];
        if let Some(&name) = self.op_names.get(written) {
            p.advance_to(end);
            return Ok(name);
        }
        let bytes = p.string_bytes()?;
        let text = str::from_utf8(&bytes).ok().filter(|text| !text.is_empty() && !text.contains('\0'));
        let text = text.ok_or_else(|| p.error_at(mark, "the name of an op must be text, and not empty"))?;
        let name = OpName::get(p.cx, text);
        if !name.is_known()
            && text.split_once('.').is_some_and(|(dialect, _)| p.cx.registry().is_closed(dialect))
        {
            return Err(self.unknown_op(mark, text));
        }
        self.op_names.insert(written, name);
        Ok(name)
    }

    #[inline]
    fn bare_op_name(&mut self) -> Result<OpName> {
        let word = self.parser.peek_keyword().ok_or_else(|| self.parser.expected("an op"))?;
        let name = match self.op_names.get(word.as_bytes()) {
            Some(&name) => name,
            None => self.find_bare_op_name(word)?,
        };
        self.parser.advance_to(self.parser.at + word.len());
        Ok(name)
    }

    fn find_bare_op_name(&mut self, word: &'a str) -> Result<OpName> {
        let (registry, default) = (self.parser.cx.registry(), self.region.default_dialect);
        let found = if word.contains('.') {
            registry.op(word).inspect(|&name| _ = self.op_names.insert(word.as_bytes(), name))
        } else {
            let mut full = SmallVec::<[u8; 64]>::from_slice(default.as_bytes());
            full.push(b'.');
            full.extend_from_slice(word.as_bytes());
            str::from_utf8(&full).ok().and_then(|full| registry.op(full))
        };
        found.ok_or_else(|| self.unknown_op(self.parser.mark(), word))
    }

    #[cold]
    fn unknown_op(&self, mark: Mark, word: &str) -> Diagnostic {
        let registry = self.parser.cx.registry();
        let all = || registry.dialects().flat_map(|dialect| dialect.ops()).map(|op| op.def().name);
        let short = |name: &'static str| name.strip_prefix(self.region.default_dialect)?.strip_prefix('.');
        let unprefixed = all().filter(|name| name.split_once('.').is_some_and(|(_, rest)| rest == word));
        let hint = match unprefixed.map(|name| format!("`{name}`")).collect::<Vec<_>>()[..] {
            [] => suggestion(word, all().chain(all().filter_map(short))),
            ref names => format!("; did you mean {}?", names.join(" or ")),
        };
        let (dialect, word) =
            (word.split('.').next().and_then(|name| registry.dialect(name)), shortened(word));
        let message = match dialect {
            Some(dialect) if registry.is_closed(dialect.as_str()) => {
                format!("the dialect `{}` has no op `{word}`{hint}", dialect.as_str())
            }
            _ if hint.is_empty() => format!(
                "unknown op `{word}`, which can be read only in generic form; {GENERIC_HINT}, {LOAD_HINT}"
            ),
            _ => format!(
                "unknown op `{word}`{hint} If not, it needs the generic form: {GENERIC_HINT}, {LOAD_HINT}"
            ),
        };
        self.parser.unknown(mark, message)
    }

    #[cold]
    pub(super) fn no_custom_form(&self, op: &Pending) -> Diagnostic {
        let message = format!("`{}` can be read only in generic form; {GENERIC_HINT}", op.name.def().name);
        self.parser.error_at(op.mark, message)
    }

    /// `(operands) [successors] <properties> (regions) {attributes} : type`.
    fn generic_form(&mut self, op: &mut Pending) -> Result {
        let mut operands = UnresolvedOperands::new();
        self.parser.delimited("(", ")", |p| p.operand().map(|operand| operands.push(operand)))?;
        if self.parser.peek("[") {
            self.delimited("[", "]", |r| r.successor().map(|block| op.successors.push(block)))?;
        }
        if self.parser.eat("<") {
            self.properties(op)?;
            self.parser.expect(">")?;
        }
        if self.parser.peek("(") {
            let default_dialect = op.name.def().default_dialect.unwrap_or(self.region.default_dialect);
            self.delimited("(", ")", |r| {
                r.region(op.name, default_dialect, &[]).map(|region| op.regions.push(region))
            })?;
        }
        if self.parser.peek("{") {
            self.attributes(op)?;
        }
        self.parser.expect(":")?;
        let (mark, (inputs, results)) = (self.parser.mark(), self.signature(op.name)?);
        results.iter().for_each(|&ty| op.results.push(ty));
        let def = op.name.def();
        if let Some(slot) = def.operand_segments.filter(|_| operands.is_empty()) {
            let zeros = || Attr::dense_array(self.parser.cx, Type::I32, &vec![0; def.operands.len()]);
            op.slot(slot.into()).get_or_insert_with(zeros);
        }
        self.add_operands(op, mark, &operands, inputs)
    }

    /// The type of an op of kind `name`. More often than not it is spelled as that of the last such op.
    #[inline]
    fn signature(&mut self, name: OpName) -> Result<Signature<'a>> {
        let (start, p) = (self.parser.at, &mut self.parser);
        let (line, signature) = &mut self.signatures[name.index() % SIGNATURES];
        if !line.is_empty() && p.text[start..].starts_with(line) {
            p.advance_to(start + line.len() - 1);
        } else {
            *signature = p.function_type()?;
            *line = if p.byte_at(p.last_end) == b'\n' { &p.text[start..=p.last_end] } else { &[] };
        }
        Ok(*signature)
    }

    #[inline]
    pub(super) fn add_operands(
        &mut self,
        op: &mut Pending,
        mark: Mark,
        operands: &[UnresolvedOperand],
        types: &[Type],
    ) -> Result {
        if operands.len() != types.len() {
            let message =
                format!("there are {} operands, but {} types for them", operands.len(), types.len());
            return Err(self.parser.error_at(mark, message));
        }
        operands
            .iter()
            .zip(types)
            .try_for_each(|(&operand, &ty)| self.resolve(operand, ty).map(|value| op.operands.push(value)))
    }

    #[inline(never)]
    fn properties(&mut self, op: &mut Pending) -> Result {
        let (mark, p) = (self.parser.mark(), &mut self.parser);
        let is_dictionary = p.peek("{");
        let guess = is_dictionary.then(|| p.dictionary_end()).flatten().map(|end| &p.text[mark.0..end]);
        if let Some(text) = guess
            && let Some(slots) = self.slots.get(&(op.name, text))
        {
            op.properties.extend(slots.iter().copied());
            p.advance_to(mark.0 + text.len());
            return Ok(());
        }
        let rest = if is_dictionary { p.nested(|p| p.new_dictionary(Some(op))) } else { p.attribute() }?;
        let warned = self.warnings.len();
        self.place_properties(op, mark, rest)?;
        let is_whole = self.warnings.len() == warned;
        if let Some(text) = guess.filter(|text| is_whole && mark.0 + text.len() == self.parser.last_end) {
            if self.slots.len() >= REMEMBERED_SLOTS {
                self.slots.clear();
            }
            self.slots.insert((op.name, text), Slots::from_slice(&op.properties));
        }
        Ok(())
    }

    fn place_properties(&mut self, op: &mut Pending, mark: Mark, mut rest: Attr) -> Result {
        let (cx, def) = (self.parser.cx, op.name.def());
        if op.name.is_known() {
            if rest.as_dictionary(cx).is_none() {
                return Err(self
                    .parser
                    .error_at(mark, format!("the properties of `{}` are a dictionary", def.name)));
            }
            rest = self.fill_slots(op, mark, rest)?;
            if rest == Attr::EMPTY_DICTIONARY {
                return Ok(());
            }
        }
        if let Some(slot) = def.undeclared_slot() {
            *op.slot(slot) = Some(rest);
            return Ok(());
        }
        // MLIR drops the others, and files rely on that. One that is nearly a declared name is a slip.
        for entry in rest.as_dictionary(cx).unwrap_or_default() {
            let name = String::from_utf8_lossy(entry.name.as_bytes(cx).unwrap_or_default());
            let hint = suggestion(&name, def.properties.iter().map(|property| property.name));
            let message = format!("`{}` has no property `{}`", def.name, shortened(&name));
            if !hint.is_empty() {
                return Err(self.parser.error_at(mark, message + &hint));
            }
            let warning = match self.warnings.len() {
                ..MAX_WARNINGS => Diagnostic::warning(message + ", so it is dropped")
                    .with_note("to keep it, write it in the op's attribute dictionary `{...}`"),
                MAX_WARNINGS => {
                    Diagnostic::warning(message + ", so it is dropped, like any others from here on")
                }
                _ => continue,
            };
            self.warnings.push(self.parser.error_at(mark, warning));
        }
        Ok(())
    }

    /// `{...}`, whose declared names are properties.
    #[inline(never)]
    pub(super) fn attributes(&mut self, op: &mut Pending) -> Result {
        let (cx, mark, written) = (self.parser.cx, self.parser.mark(), self.parser.dictionary()?);
        let rest = self.fill_slots(op, mark, written)?;
        op.attributes = Some(op.attributes.map_or(rest, |earlier| {
            let both = [earlier, rest].map(|dictionary| dictionary.as_dictionary(cx).unwrap_or_default());
            Attr::new(cx, AttrKind::Dictionary(&both.concat()))
        }));
        Ok(())
    }

    /// Moves the declared entries of `dictionary` to their slots, and returns a dictionary of the others.
    fn fill_slots(&self, op: &mut Pending, mark: Mark, dictionary: Attr) -> Result<Attr> {
        let cx = self.parser.cx;
        if op.name.def().properties.is_empty() {
            return Ok(dictionary);
        }
        let (entries, mut rest) =
            (dictionary.as_dictionary(cx).unwrap_or_default(), SmallVec::<[NamedAttr; 8]>::new());
        for &entry in entries {
            let name: &[u8] = match entry.name.as_bytes(cx).unwrap_or_default() {
                b"operand_segment_sizes" => b"operandSegmentSizes",
                b"result_segment_sizes" => b"resultSegmentSizes",
                name => name,
            };
            let Some(slot) = op.named_slot(name) else {
                rest.push(entry);
                continue;
            };
            if slot.replace(entry.value).is_some_and(|earlier| earlier != entry.value) {
                let name = String::from_utf8_lossy(name);
                return Err(self.parser.error_at(mark, format!("`{name}` is given twice")));
            }
        }
        Ok(match rest.len() {
            0 => Attr::EMPTY_DICTIONARY,
            count if count == entries.len() => dictionary,
            _ => Attr::new(cx, AttrKind::Dictionary(&rest)),
        })
    }

    /// Reads the location of an op that is otherwise complete, and makes the op.
    #[inline(never)]
    fn create(&mut self, pending: &mut Pending, block: Block) -> Result<Op> {
        // A definition inside the op has taken the place of an operand's stand-in.
        if !pending.regions.is_empty() && !pending.operands.iter().all(|operand| operand.is_live(self.ir)) {
            return Err(self.parser.error_at(pending.mark, "an operand of this op is defined inside the op"));
        }
        if pending.name.def().slot_count() > MAX_SLOTS {
            let message =
                format!("`{}` declares more properties than the limit of 254", pending.name.def().name);
            return Err(self.parser.error_at(pending.mark, message));
        }
        let trailing = self.parser.trailing_location(pending.mark)?;
        for (slot, declared) in pending.properties.iter_mut().zip(pending.name.def().properties) {
            slot.take_if(|attr| {
                declared.default.is_some_and(|default| default(self.parser.cx) == Some(*attr))
            });
        }
        let state = OpState::new(pending.name)
            .operands(&pending.operands)
            .results(&pending.results)
            .properties(&pending.properties)
            .attributes(pending.attributes)
            .successors(&pending.successors)
            .regions(&pending.regions);
        let location = if let Trailing::Known(location) = trailing { location } else { Location::UNKNOWN };
        let op = self.ir.insert_op(&state, location, Some(block), block.data(self.ir).last);
        if let Trailing::Deferred(alias) = trailing {
            self.deferred.push((Located::Op(op), alias));
        }
        Ok(op)
    }
}
