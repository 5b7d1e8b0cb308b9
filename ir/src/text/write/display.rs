//! The entry points of the writer. None of them panics on IR that does not verify.

use std::{fmt, io};

use super::Printer;
use super::names::{Counters, Names};
use super::ops::Writer;
use super::runs::Runs;
use crate::stack::EXHAUSTED;
use crate::{Attr, Context, Ir, Op, Part, Type, Workers, verify, verify_on};

/// How many bytes of a type, an attribute or an op a message gets.
const MESSAGE_ROOM: usize = 400;

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub(super) generic: bool,
    pub(super) locations: bool,
    pub(super) summary: bool,
    pub(super) local_scope: bool,
    pub(super) element_limit: Option<u64>,
    assume_verified: bool,
}

/// An op as text, from [`Op::display`].
///
/// A top-level op is a whole file, with aliases and resources, and ends with a line break. Any other op is
/// written without a look at the ops around it, and calls the values that they define `%outer0` and so on.
///
/// ```
/// use unbraid_ir::{Context, Ir, text};
///
/// let mut ir = Ir::new(&Context::new());
/// let module = text::parse(&mut ir, "a.mlir", "module @m {}")?;
/// assert_eq!(
///     module.display(&ir).generic(true).locations(true).to_string(),
///     "\"builtin.module\"() <{sym_name = \"m\"}> ({\n^bb0:\n}) : () -> () loc(#loc)\n#loc = loc(\"a.mlir\":1:1)\n"
/// );
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
#[doc(alias = "OpPrintingFlags")]
pub struct OpDisplay<'a> {
    ir: &'a Ir,
    op: Op,
    style: Style,
    workers: Option<&'a dyn Workers>,
}

impl<'a> OpDisplay<'a> {
    /// Whether to write every op in generic form. If the op does not verify, that is done anyway.
    pub fn generic(mut self, on: bool) -> Self {
        self.style.generic = on;
        self
    }

    /// Whether to write locations.
    pub fn locations(mut self, on: bool) -> Self {
        self.style.locations = on;
        self
    }

    /// Whether to skip the verification that decides if custom syntax is safe to use. The hooks of an op that
    /// would not verify may then panic.
    pub fn assume_verified(mut self, on: bool) -> Self {
        self.style.assume_verified = on;
        self
    }

    /// Whether to write one short line for a message: the generic form, with `{...}` for each region. Its
    /// cost does not depend on the IR around or inside the op.
    pub fn summary(mut self, on: bool) -> Self {
        self.style.summary = on;
        self
    }

    /// Whether to write maps, locations and the like where they are used, and not through aliases. A part whose
    /// repeats could make the text exponentially long still gets one.
    #[doc(alias = "useLocalScope")]
    pub fn local_scope(mut self, on: bool) -> Self {
        self.style.local_scope = on;
        self
    }

    /// Writes `dense_resource<__elided__>` for elements that are more than `count` and not all the same.
    #[doc(alias = "elideLargeElementsAttrs")]
    pub fn elide_elements_above(mut self, count: u64) -> Self {
        self.style.element_limit = Some(count);
        self
    }

    /// Writes the functions of a [large](Op::is_large) module on the threads of `workers`. The text is the same.
    pub fn workers(mut self, workers: &'a dyn Workers) -> Self {
        self.workers = Some(workers);
        self
    }

    /// Writes the text in large pieces, so `out` needs no buffer, and stops at the first error.
    ///
    /// Deep nesting continues on other threads, hence `Send`. [`io::Stdout`] is `Send`, but its lock is not.
    pub fn write_to(self, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
        self.write(Some(out)).1
    }

    /// The text that no sink has taken, and whether all was written.
    fn write(self, sink: Option<&mut (dyn io::Write + Send)>) -> (Vec<u8>, io::Result<()>) {
        let Self { ir, op, mut style, workers } = self;
        let is_valid =
            || workers.map_or_else(|| verify(ir, op), |workers| verify_on(ir, op, workers)).is_ok();
        let may_split = workers.is_some() && !style.summary && op.result_count(ir) == 0;
        let items = (may_split && op.block(ir).is_none()).then(|| op.items(ir)).flatten();
        // Only valid IR is sure to suit its hooks, and to use no value of one function in another.
        let is_trusted =
            (items.is_some() || !style.generic && !style.summary) && (style.assume_verified || is_valid());
        style.generic |= !is_trusted;
        let items = items.filter(|_| is_trusted);
        let runs = items
            .as_deref()
            .zip(workers)
            .map(|(items, workers)| Runs::new(ir, items, style.generic, workers));

        let mut names =
            Names::new(ir, &[op], Counters::default(), style.generic, !style.summary && runs.is_none());
        names.may_need_aliases |= runs.as_ref().is_some_and(|runs| runs.may_need_aliases);
        let printer = Printer::new(ir, if style.summary { MESSAGE_ROOM } else { usize::MAX });
        let sink = sink.map(|sink| sink as _);
        let mut writer = Writer { sink, runs: runs.as_ref(), ..Writer::new(printer, ir, style, names) };
        writer
            .with_room_for_regions(&mut |writer| if style.summary { writer.op(op) } else { writer.file(op) });
        if writer.printer.is_exhausted {
            writer.outcome = Err(io::Error::other(EXHAUSTED));
        }
        writer.printer.cut_short();
        writer.flush();
        (writer.printer.out, writer.outcome)
    }
}

impl fmt::Display for OpDisplay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, outcome) = self.write(None);
        f.write_str(&String::from_utf8_lossy(&text))?;
        outcome.or_else(|error| write!(f, "<<cut short: {error}>>"))
    }
}

impl Printer<'_> {
    fn cut_short(&mut self) {
        if self.is_full() {
            let is_start = |end: &usize| self.out[*end] & 0xC0 != 0x80;
            self.out.truncate((0..=self.room).rfind(is_start).unwrap_or(0));
            self.write("...");
        }
    }
}

fn display_part(cx: &Context, part: Part) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let mut printer =
            Printer::new(cx, f.precision().unwrap_or(if f.alternate() { usize::MAX } else { MESSAGE_ROOM }));
        printer.spell(part);
        printer.cut_short();
        f.pad(&String::from_utf8_lossy(&printer.out))
    })
}

impl Op {
    /// This op as text, with all that is inside it.
    #[doc(alias = "print", alias = "dump")]
    pub fn display(self, ir: &Ir) -> OpDisplay<'_> {
        OpDisplay { ir, op: self, style: Style::default(), workers: None }
    }
}

impl Type {
    /// This type as text for a message, cut short after a few hundred bytes.
    ///
    /// `{:#}` writes all of it. With no aliases to share its parts, that may be exponentially long.
    /// `{:.N}` cuts it short after about N bytes.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<'_> {
        display_part(cx, Part::Type(self))
    }
}

impl Attr {
    /// This attribute as text for a message, as [`Type::display`] writes a type.
    pub fn display(self, cx: &Context) -> impl fmt::Display + use<'_> {
        display_part(cx, Part::Attr(self))
    }
}

impl fmt::Debug for OpDisplay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpDisplay").field("op", &self.op).finish_non_exhaustive()
    }
}
