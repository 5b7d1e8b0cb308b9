//! The reader: recursive descent straight over the bytes, with no token objects.
//!
//! [`Parser`] reads all that needs only a context. `Reader` adds ops, and the names of values and blocks.
//! A text that is refused leaves nothing in the IR.

mod affine;
mod ahead;
mod attributes;
mod custom;
mod dialects;
mod elements;
mod errors;
mod file;
mod lines;
mod locations;
mod metadata;
mod numbers;
mod ops;
mod regions;
mod tokens;
mod types;
mod values;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::file::Top;
use self::metadata::Metadata;
use self::ops::Reader;
use super::decode;
use super::numbered::{NameMap, NumberedMap};
use crate::builtin::Module;
use crate::context::source::Source;
use crate::stack::{EXHAUSTED, LEVELS_PER_STACK, Recursive, Stack};
use crate::types::recursive::Bodies;
use crate::{Attr, Context, Ir, Op, Part, Result, Type, TypedOp, Workers};

pub use self::affine::AffineOperands;
pub use self::custom::OpParser;
pub use self::tokens::Mark;
pub use self::values::{Argument, UnresolvedOperand, UnresolvedOperands};

/// An owned list of types, which allocates only past four.
pub type Types = SmallVec<[Type; 4]>;

/// Reads a file into a new top-level module, which is not verified. `name` is for locations and errors.
///
/// Unless the text is one module, its ops are put in one. On failure `ir` holds nothing new.
pub fn parse(ir: &mut Ir, name: &str, text: &str) -> Result<Module> {
    ParseOptions::default().parse(ir, name, text)
}

/// Reads one type.
///
/// ```
/// use unbraid_ir::{Context, Type, text};
///
/// let cx = Context::new();
/// assert_eq!(text::parse_type(&cx, "vector<4xf32>"), Ok(Type::vector(&cx, &[4], Type::F32)));
/// ```
pub fn parse_type(cx: &Context, text: &str) -> Result<Type> {
    parse_alone(cx, "<type>", text, |parser| parser.ty())
}

/// Reads one attribute.
pub fn parse_attribute(cx: &Context, text: &str) -> Result<Attr> {
    parse_alone(cx, "<attribute>", text, |parser| parser.attribute())
}

fn parse_alone<T>(cx: &Context, name: &str, text: &str, read: fn(&mut Parser<'_>) -> Result<T>) -> Result<T> {
    let (source, options) = (cx.0.sources.add(name.to_owned(), text.to_owned(), 1), ParseOptions::default());
    let mut parser = Parser::new(cx, &source, &options);
    let item = read(&mut parser)?;
    if parser.at_end() { Ok(item) } else { Err(parser.expected("nothing more")) }
}

/// How to read a file. Past a limit the file is refused, with an error that names the limit.
///
/// ```
/// use unbraid_ir::{Context, Ir, text::ParseOptions};
///
/// let mut options = ParseOptions::default();
/// options.max_type_depth = 1;
/// let error = options.parse(&mut Ir::new(&Context::new()), "a.mlir", "!t = tuple<tuple<>>").unwrap_err();
/// assert!(error.message().contains("max-type-depth"));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParseOptions {
    /// The number of the text's first line, for a text that is part of a file. The default is 1.
    pub first_line: u32,
    /// How deep regions may nest. The default is 50,000.
    pub max_region_depth: u32,
    /// How deep types, attributes and locations may nest, also through aliases. The default is 12,000.
    pub max_type_depth: u32,
    /// How many digits an integer literal may have. The default is 100,000.
    pub max_integer_digits: usize,
    /// How many bytes the dense elements that are wider than 128 bits may take in all. The default is 256 MiB.
    pub max_wide_element_bytes: usize,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self {
            first_line: 1,
            max_region_depth: 50_000,
            max_type_depth: 12_000,
            max_integer_digits: 100_000,
            max_wide_element_bytes: 256 << 20,
        }
    }
}

impl ParseOptions {
    /// As [`parse`], from a `String` or the bytes of a file, which are [decoded](decode) and not copied.
    pub fn parse(&self, ir: &mut Ir, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Module> {
        self.read(ir, name, bytes.into(), Top::Module, None).map(Module::from_op_unchecked)
    }

    /// As [`parse`](Self::parse), with the same result. The functions of a large file are read on the threads
    /// of `workers`.
    pub fn parse_on(
        &self,
        ir: &mut Ir,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        workers: &dyn Workers,
    ) -> Result<Module> {
        self.read(ir, name, bytes.into(), Top::Module, Some(workers)).map(Module::from_op_unchecked)
    }

    /// Reads a file that holds one op of any kind, and puts no module around it.
    pub fn parse_op(&self, ir: &mut Ir, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Op> {
        self.read(ir, name, bytes.into(), Top::OnlyOp, None)
    }

    fn read(
        &self,
        ir: &mut Ir,
        name: &str,
        bytes: Vec<u8>,
        top: Top,
        mut workers: Option<&dyn Workers>,
    ) -> Result<Op> {
        let text = decode(name, bytes)?;
        let cx = ir.context().clone();
        let source = cx.0.sources.add(name.to_owned(), text, self.first_line);
        let mut levels = 0;
        loop {
            let (mut reader, mut outcome) = (Reader::new(Parser::new(&cx, &source, self), ir), None);
            reader.workers = workers.take();
            reader.reserving(levels, &mut |reader| {
                // Without the stack that it asked for, a thread for each sibling is the best to be had.
                reader.parser.may_start_over = reader.parser.stack.left >= levels;
                outcome = Some(reader.file(top));
            });
            match outcome {
                Some(outcome) if outcome.is_ok() || !reader.parser.should_start_over() => return outcome,
                _ => levels = (2 * levels).max(reader.parser.stack.most_held + LEVELS_PER_STACK),
            }
        }
    }
}

/// Reads tokens, types and attributes. A dialect's types and attributes are read with one.
///
/// Spaces and comments between tokens are skipped. A method that fails may have read part of its input, so
/// choose between forms with [`peek`](Self::peek) and [`eat`](Self::eat).
#[doc(alias = "AsmParser")]
pub struct Parser<'a> {
    cx: &'a Context,
    source: &'a Source,
    options: &'a ParseOptions,
    /// The source's text, or as much of it as a hook may see.
    text: &'a [u8],
    /// Where the next token starts.
    at: usize,
    /// Where the last token ended.
    last_end: usize,
    /// How many types and attributes are open.
    depth: u32,
    stack: Stack,
    may_start_over: bool,
    /// Whether it reads [ahead](ahead), and so must decide nothing that depends on the text before.
    is_ahead: bool,
    /// By name, with its `#` or `!`.
    aliases: Arc<NameMap<'a, Part>>,
    distinct: Arc<NumberedMap<u64, Attr>>,
    /// What the spellings of types and dictionaries that were read before stand for.
    remembered: FxHashMap<&'a [u8], Part>,
    bodies: Bodies,
    metadata: Metadata,
    wide_element_bytes: usize,
}

/// Spellings are remembered only this far down, so that no byte is scanned more than a few times.
const REMEMBERED_DEPTH: u32 = 3;
/// Few enough to stay in the cache. Past that all are forgotten, and those that matter soon come back.
const REMEMBERED_COUNT: usize = 3500;

/// A file may start this many threads for depths that it has reached before, and one more for each
/// [`BYTES_PER_THREAD`] that are read.
const FREE_THREADS: usize = 16;
const BYTES_PER_THREAD: usize = 1 << 16;

impl Recursive for Parser<'_> {
    #[inline]
    fn stack(&mut self) -> &mut Stack {
        &mut self.stack
    }
}

impl Recursive for Reader<'_> {
    #[inline]
    fn stack(&mut self) -> &mut Stack {
        &mut self.parser.stack
    }
}

impl<'a> Parser<'a> {
    fn new(cx: &'a Context, source: &'a Source, options: &'a ParseOptions) -> Self {
        Self::starting_at(0, cx, source, options)
    }

    fn starting_at(start: usize, cx: &'a Context, source: &'a Source, options: &'a ParseOptions) -> Self {
        let mut parser = Self {
            cx,
            source,
            options,
            text: source.text.as_bytes(),
            at: 0,
            last_end: 0,
            depth: 0,
            stack: Stack::default(),
            may_start_over: false,
            is_ahead: false,
            aliases: Arc::default(),
            distinct: Arc::default(),
            remembered: FxHashMap::default(),
            bodies: Bodies::default(),
            metadata: Metadata::default(),
            wide_element_bytes: 0,
        };
        parser.advance_to(start);
        parser
    }

    /// The context. The reference does not borrow the parser.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Runs `read` one level further down. All recursion among types and attributes passes through here.
    fn nested<T: Send>(&mut self, read: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        if self.depth >= self.options.max_type_depth {
            return Err(self.too_deep(self.mark()));
        }
        self.depth += 1;
        let item = if self.should_start_over() { None } else { self.descend(read) };
        self.depth -= 1;
        item.unwrap_or_else(|| Err(self.error(EXHAUSTED)))
    }

    /// Whether so many threads were started that it is quicker to read the file again on a larger stack.
    #[inline]
    fn should_start_over(&self) -> bool {
        self.stack.repeats > FREE_THREADS + self.last_end / BYTES_PER_THREAD && self.may_start_over
    }

    /// What the text from here to `end` stood for when it was last read, or else the result of `read`.
    ///
    /// `end` is only a guess: a spelling is remembered if `read` took exactly that text.
    #[inline]
    fn remembering(
        &mut self,
        end: impl FnOnce(&Self) -> Option<usize>,
        read: impl FnOnce(&mut Self) -> Result<Part> + Send,
    ) -> Result<Part> {
        let start = self.at;
        let end = if self.depth < REMEMBERED_DEPTH { end(self) } else { None };
        if let Some(end) = end
            && let Some(&part) = self.remembered.get(&self.text[start..end])
        {
            self.advance_to(end);
            return Ok(part);
        }
        let part = self.nested(read)?;
        if end == Some(self.last_end) {
            if self.remembered.len() >= REMEMBERED_COUNT {
                self.remembered.clear();
            }
            self.remembered.insert(&self.text[start..self.last_end], part);
        }
        Ok(part)
    }
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser")
            .field("file", &self.source.name)
            .field("at", &self.at)
            .finish_non_exhaustive()
    }
}
