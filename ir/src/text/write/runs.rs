//! Writing the functions of a large module side by side, with the bytes that one writer would give.
//!
//! The module's ops are cut into *runs*. Three things tie a run to the others, and each is settled beforehand or
//! noticed: the generic form numbers values across the file, so they are counted first; aliases are numbered by
//! first use, so runs list their uses for one survey; and a run that meets a `distinct` id or a resource for the
//! first time is written again, in order.

use std::io;
use std::sync::{Mutex, PoisonError};

use super::Printer;
use super::aliases::may_hold_alias;
use super::display::Style;
use super::names::{Counters, Names, may_need_alias};
use super::ops::Writer;
use crate::workers::{map, runs};
use crate::{Ir, Op, Part, Workers};

pub(super) struct Runs<'a> {
    workers: &'a dyn Workers,
    runs: Vec<Run<'a>>,
    pub(super) may_need_aliases: bool,
}

#[derive(Clone, Copy)]
struct Run<'a> {
    ops: &'a [Op],
    /// The numbers that its names start from.
    first: Counters,
}

impl<'a> Runs<'a> {
    /// Cuts up `items`, which define no values and use none of each other's.
    pub(super) fn new(ir: &Ir, items: &'a [Op], generic: bool, workers: &'a dyn Workers) -> Self {
        let cut = runs(workers, items);
        let facts = map(workers, cut.clone(), |ops| measure(ir, ops));
        let (mut runs, mut first) = (Vec::new(), Counters::default());
        // MLIR numbers the last region first.
        for (ops, &(counts, _)) in cut.into_iter().zip(&facts).rev() {
            runs.push(Run { ops, first });
            if generic {
                first.add(counts);
            }
        }
        runs.reverse();
        Self { workers, runs, may_need_aliases: facts.iter().any(|&(_, needed)| needed) }
    }
}

/// How many numbers `ops` take in generic form, and whether they may need an alias.
fn measure(ir: &Ir, ops: &[Op]) -> (Counters, bool) {
    let (mut counts, mut needed) = (Counters::default(), false);
    for op in ops.iter().flat_map(|op| op.walk(ir)) {
        op.prefetch(ir);
        counts.count(ir, op);
        let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
        let mut arguments = blocks.flat_map(|block| block.argument_types(ir));
        needed = needed || may_need_alias(ir, op) || arguments.any(|ty| may_hold_alias(ir, Part::Type(ty)));
    }
    (counts, needed)
}

/// What the writer of a run takes from that of the file.
#[derive(Clone, Copy)]
struct Setting<'a> {
    whole: &'a Printer<'a>,
    ir: &'a Ir,
    style: Style,
    indent: usize,
    default_dialect: &'static str,
}

impl<'a> Setting<'a> {
    /// Writes `run` into `buffer`, or surveys it if the file is being surveyed.
    fn write(self, run: Run<'_>, buffer: Vec<u8>) -> Printer<'a> {
        let Self { whole, ir, style, indent, default_dialect } = self;
        let mut printer = Printer { out: buffer, whole: Some(whole), ..Printer::new(ir, usize::MAX) };
        if whole.aliases.is_surveying() {
            printer.aliases.start_survey();
            printer.aliases.listed = Some(Vec::new());
        }
        let names = Names::new(ir, run.ops, run.first, style.generic, true);
        let mut writer = Writer { indent, default_dialect, ..Writer::new(printer, ir, style, names) };
        writer.with_room_for_regions(&mut |writer| writer.lines(run.ops.iter().copied()));
        writer.printer
    }
}

/// Hands the texts of runs to the sink in order, as soon as they are there.
struct Conveyor<'s, 'a> {
    sink: Option<&'s mut (dyn io::Write + Send + 'a)>,
    outcome: io::Result<()>,
    /// The texts that wait for an earlier one.
    texts: Vec<Option<Vec<u8>>>,
    /// The first run that the sink has not had.
    next: usize,
    /// Buffers to write into again, whose pages the system need not supply.
    spare: Vec<Vec<u8>>,
}

impl Conveyor<'_, '_> {
    /// An empty buffer, unless the sink wants no more.
    fn buffer(&mut self) -> Option<Vec<u8>> {
        self.outcome.is_ok().then(|| self.spare.pop().unwrap_or_default())
    }

    fn put(&mut self, position: usize, text: Vec<u8>) {
        self.texts[position] = Some(text);
        while let Some(sink) = self.sink.as_mut().filter(|_| self.outcome.is_ok())
            && let Some(mut text) = self.texts.get_mut(self.next).and_then(Option::take)
        {
            self.outcome = sink.write_all(&text);
            self.next += 1;
            text.clear();
            self.spare.push(text);
        }
    }
}

impl Writer<'_> {
    /// What [`Self::lines`] does for all the ops of `runs`.
    #[inline(never)]
    pub(super) fn runs(&mut self, runs: &Runs<'_>) {
        if self.printer.aliases.is_surveying() { self.survey_runs(runs) } else { self.write_runs(runs) }
    }

    fn survey_runs(&mut self, runs: &Runs<'_>) {
        let Self { ir, style, indent, default_dialect, .. } = *self;
        let setting = Setting { whole: &self.printer, ir, style, indent, default_dialect };
        let lists = map(runs.workers, runs.runs.clone(), |run| setting.write(run, Vec::new()).aliases.listed);
        for (part, deferring) in lists.into_iter().flatten().flatten() {
            self.printer.aliases.deferring = deferring;
            self.printer.survey(part);
        }
        self.printer.aliases.deferring = false;
    }

    fn write_runs(&mut self, runs: &Runs<'_>) {
        self.flush();
        let Self { ir, style, indent, default_dialect, .. } = *self;
        let setting = Setting { whole: &self.printer, ir, style, indent, default_dialect };
        let (outcome, texts) = (std::mem::replace(&mut self.outcome, Ok(())), vec![None; runs.runs.len()]);
        let conveyor = Mutex::new(Conveyor {
            sink: self.sink.as_deref_mut(),
            outcome,
            texts,
            next: 0,
            spare: Vec::new(),
        });
        let lock = || conveyor.lock().unwrap_or_else(PoisonError::into_inner);
        map(runs.workers, runs.runs.iter().enumerate().collect(), |(position, &run)| {
            let Some(buffer) = lock().buffer() else { return };
            let printer = setting.write(run, buffer);
            if !printer.needs_order && !printer.is_exhausted {
                lock().put(position, printer.out);
            }
        });
        let Conveyor { outcome, texts, next, .. } =
            conveyor.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.outcome = outcome;
        for (&run, text) in runs.runs.iter().zip(texts).skip(next) {
            match text {
                _ if self.outcome.is_err() => break,
                Some(text) => self.printer.out.extend_from_slice(&text),
                None => self.write_in_order(run),
            }
            self.flush_if_full();
        }
    }

    fn write_in_order(&mut self, run: Run<'_>) {
        let names = Names::new(self.ir, run.ops, run.first, self.style.generic, true);
        let outer = (std::mem::replace(&mut self.names, names), self.runs.take());
        self.with_room_for_regions(&mut |writer| writer.lines(run.ops.iter().copied()));
        (self.names, self.runs) = outer;
    }
}
