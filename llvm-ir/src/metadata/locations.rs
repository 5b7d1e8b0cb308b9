//! Locations as `!DILocation`s.
//!
//! A location is read within a scope. `fused<scope>[...]` changes the scope, and `callsite(a at b)` makes `a` a
//! frame that was inlined at `b`. Of several fused locations, the first that has a position counts.

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_dialects::llvm::{Function, Node};
use unbraid_ir::builtin::Module;
use unbraid_ir::{Attr, Ir, Location, LocationKind, Result};

use super::debug::is_definition;
use super::line_tables::LineTables;
use super::{Id, Metadata};

const MOST_FRAMES: u32 = 1 << 16;

/// A subprogram, or a block of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Scope {
    pub(crate) node: Id,
    /// The name of its file, if it was made up for a line table.
    pub(super) file: Option<Attr>,
}

impl Scope {
    /// A location in this scope that is on no line.
    pub(crate) fn nowhere(self, metadata: &mut Metadata<'_>) -> Id {
        metadata.define(("!DILocation(line: 0, scope: ", self.node, ")"))
    }
}

/// A `!DILocation`, and how many frames it is inlined into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    node: Id,
    depth: u32,
}

/// A location, and what it is read within.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    location: Location,
    scope: Option<Scope>,
    caller: Option<Frame>,
}

/// What is left to do with the frame that was found last, which may be none.
enum Task<'a> {
    Read(Reading),
    Remember(Reading),
    /// The frame is the caller of this callee.
    Enter(Reading),
    OrElse(Option<Frame>),
    /// If there is no frame, try these.
    OrNext(&'a [Location], Reading),
}

pub(crate) struct Locations<'a> {
    ir: &'a Ir,
    line_tables: Option<LineTables<'a>>,
    frames: FxHashMap<Reading, Option<Frame>>,
    tasks: Vec<Task<'a>>,
    loops: FxHashMap<(Attr, bool), Id>,
    /// The subprograms that a function has taken.
    taken: FxHashSet<Id>,
}

impl<'a> Locations<'a> {
    pub(crate) fn new(ir: &'a Ir, module: Module, line_tables: bool) -> Self {
        let (frames, tasks, loops, taken) = Default::default();
        Self {
            ir,
            line_tables: line_tables.then(|| LineTables::new(ir, module)),
            frames,
            tasks,
            loops,
            taken,
        }
    }

    /// The subprogram of `function`, if it has one. A definition describes only the first function that names it,
    /// since wrappers and clones are given the location of their original.
    pub(crate) fn enter(&mut self, metadata: &mut Metadata<'_>, function: Function) -> Option<Scope> {
        let (ir, has_body) = (self.ir, !function.body(self.ir).is_empty(self.ir));
        let subprogram = search(ir, function.location(ir), |kind| match *kind {
            LocationKind::Fused { metadata, .. } => {
                Node::of(ir, metadata?).filter(|it| it.kind() == "di_subprogram")
            }
            _ => None,
        });
        match subprogram {
            Some(subprogram) if is_definition(ir, subprogram) != has_body => None,
            Some(subprogram) => {
                let node = metadata.node(*subprogram);
                (!has_body || self.taken.insert(node)).then_some(Scope { node, file: None })
            }
            None => self.line_tables.as_mut().filter(|_| has_body)?.function(metadata, function),
        }
    }

    /// The `!DILocation` of an op in the function that has `scope`, unless the op has no position.
    pub(crate) fn place(
        &mut self,
        metadata: &mut Metadata<'_>,
        location: Location,
        scope: Scope,
    ) -> Result<Option<Id>> {
        self.read(metadata, Reading { location, scope: Some(scope), caller: None })
    }

    /// The annotation of a loop in the function that has `scope`. The places where it starts and ends are in scopes
    /// of their own, so they are written only if the function's is not made up.
    pub(crate) fn of_loop(
        &mut self,
        metadata: &mut Metadata<'_>,
        annotation: Attr,
        scope: Option<Scope>,
    ) -> Result<Id> {
        let (ir, has_places) = (self.ir, scope.is_some_and(|scope| scope.file.is_none()));
        if let Some(&id) = self.loops.get(&(annotation, has_places)) {
            return Ok(id);
        }
        let node = Node::of(ir, annotation).ok_or("its loop annotation is none")?;
        let ends = ["startLoc", "endLoc"].iter().filter(|_| has_places);
        let mut places = Vec::new();
        for location in ends.filter_map(|name| Location::from_attr(ir, node.get(ir, name)?)) {
            places.extend(self.read(metadata, Reading { location, scope: None, caller: None })?);
        }
        let (id, mut line) = (metadata.reserve(), String::new());
        metadata.put_loop(id, node, &places, &mut line);
        put!(metadata.lines, id, " = ", &line, "\n");
        self.loops.insert((annotation, has_places), id);
        Ok(id)
    }

    fn read(&mut self, metadata: &mut Metadata<'_>, reading: Reading) -> Result<Option<Id>> {
        let mut frame = None;
        self.tasks.push(Task::Read(reading));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Read(reading) if let Some(&known) = self.frames.get(&reading) => frame = known,
                Task::Read(reading) => {
                    self.tasks.push(Task::Remember(reading));
                    frame = self.open(metadata, reading)?;
                }
                Task::Remember(reading) => _ = self.frames.insert(reading, frame),
                Task::Enter(callee) if frame.is_none() => self.tasks.push(Task::Read(callee)),
                Task::Enter(Reading { location, .. }) => {
                    let scope =
                        self.line_tables.as_mut().and_then(|tables| tables.callee(metadata, location));
                    self.tasks.extend([
                        Task::OrElse(frame),
                        Task::Read(Reading { location, scope, caller: frame }),
                    ]);
                }
                Task::OrElse(other) => frame = frame.or(other),
                Task::OrNext(&[location, ref rest @ ..], within) if frame.is_none() => {
                    self.tasks
                        .extend([Task::OrNext(rest, within), Task::Read(Reading { location, ..within })]);
                }
                Task::OrNext(..) => {}
            }
        }
        Ok(frame.map(|frame| frame.node))
    }

    /// The frame of a position. Any other location leaves tasks that find its frame.
    fn open(&mut self, metadata: &mut Metadata<'_>, reading: Reading) -> Result<Option<Frame>> {
        let ir = self.ir;
        let within = |location| Reading { location, ..reading };
        match *reading.location.kind(ir) {
            LocationKind::File { file, line, column, .. } if let Some(scope) = reading.scope => {
                let depth = reading.caller.map_or(0, |caller| caller.depth + 1);
                if depth > MOST_FRAMES {
                    return Err(format!(
                        "its location has more than the limit of {MOST_FRAMES} inlined frames"
                    )
                    .into());
                }
                let scope = self
                    .line_tables
                    .as_mut()
                    .map_or(scope.node, |tables| tables.in_file(metadata, scope, file));
                // LLVM has 16 bits for a column.
                let column = (1..1 << 16).contains(&column).then_some((", column: ", column));
                let caller = reading.caller.map(|caller| (", inlinedAt: ", caller.node));
                let node = metadata.define((
                    ("!DILocation(line: ", line, column),
                    (", scope: ", scope, caller),
                    ")",
                ));
                return Ok(Some(Frame { node, depth }));
            }
            LocationKind::Name { child, .. } => self.tasks.push(Task::Read(within(child))),
            LocationKind::CallSite { callee, caller } => {
                self.tasks.extend([Task::Enter(within(callee)), Task::Read(within(caller))]);
            }
            LocationKind::Fused { ref locations, metadata: tag } => {
                let own = tag
                    .filter(|&tag| is_scope(ir, tag))
                    .map(|tag| Scope { node: metadata.node(tag), file: None });
                // A made-up function can hold another's scope only as an inlined frame.
                let is_foreign =
                    reading.caller.is_none() && reading.scope.is_some_and(|scope| scope.file.is_some());
                let scope = own.filter(|_| !is_foreign).or(reading.scope);
                self.tasks.push(Task::OrNext(locations, Reading { scope, ..reading }));
            }
            _ => {}
        }
        Ok(None)
    }
}

fn is_scope(ir: &Ir, attr: Attr) -> bool {
    Node::of(ir, attr)
        .is_some_and(|it| matches!(it.kind(), "di_subprogram" | "di_lexical_block" | "di_lexical_block_file"))
}

/// The first thing that `pick` finds in `location`, looking at callers and not at what they inlined.
pub(super) fn search<T>(ir: &Ir, location: Location, pick: impl Fn(&LocationKind) -> Option<T>) -> Option<T> {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some(location);
    while let Some(location) = next {
        match location.kind(ir) {
            kind if let Some(found) = pick(kind) => return Some(found),
            _ if !seen.insert(location) => {}
            &LocationKind::Name { child: inner, .. } | &LocationKind::CallSite { caller: inner, .. } => {
                pending.push(inner)
            }
            LocationKind::Fused { locations, .. } => pending.extend(locations.iter().rev()),
            _ => {}
        }
        next = pending.pop();
    }
    None
}
