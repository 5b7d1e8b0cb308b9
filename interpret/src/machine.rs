//! The interpreter's loop. Calls and regions wait on stacks of its own, so no program can overflow the thread's.

pub(crate) mod host;

use std::fmt;

use rustc_hash::FxHashMap;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::interfaces::{BranchLike, CallLike, Callee, Evaluate, Execute, Inputs, Step, Storage, Stuck};
use unbraid_ir::{Attr, Block, DataLayout, Datum, Ir, Op, Region, SymbolTable, Traits, Type, Value};

use crate::memory::Memory;
use crate::shape::{self, Typed};
use crate::{Cause, Trap};

/// Something that a run did to the world: it called a function that has no body and no results, or ran an op
/// that no dialect declares and that has no results.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The name of the function or the op.
    pub name: String,
    /// What it was given.
    pub arguments: Vec<(Type, Datum)>,
}

type External<'a> = Box<dyn FnMut(&[Datum]) -> Vec<Datum> + 'a>;

/// Runs the functions of a module that has been verified. Globals and the heap last from one call to the next.
///
/// A function is any symbol with a region. Of those with no body, it supplies `malloc`, `aligned_alloc`,
/// `calloc`, `free` and `abort`. It is also the [`Machine`](unbraid_ir::interfaces::Machine) with which to
/// prepare memory and read it back.
///
/// ```
/// use unbraid_interpret::{Cause, Interpreter};
/// use unbraid_ir::{Context, Ir, text};
///
/// let mut ir = Ir::new(&Context::with_registry(unbraid_dialects::registry()));
/// let module = text::parse(&mut ir, "ratio.mlir", "func.func @ratio(%a: i32, %b: i32) -> i32 {
///     %c = arith.divsi %a, %b : i32
///     return %c : i32
/// }")?;
/// let mut interpreter = Interpreter::new(&ir, module)?;
/// assert_eq!(interpreter.call("ratio", &[84.into(), 2.into()])?, [42.into()]);
/// assert_eq!(interpreter.call("ratio", &[1.into(), 0.into()]).unwrap_err().cause(), Cause::Undefined);
/// # Ok::<(), unbraid_ir::Diagnostic>(())
/// ```
pub struct Interpreter<'a> {
    ir: &'a Ir,
    module: Op,
    layout: DataLayout,
    memory: Memory,
    addresses: FxHashMap<Op, u64>,
    externals: FxHashMap<String, External<'a>>,
    events: Vec<Event>,
    fuel: u64,
    frame: Frame,
    callers: Vec<Frame>,
    current: Current,
}

/// One call of a function.
#[derive(Default)]
struct Frame {
    values: FxHashMap<Value, Datum>,
    slots: Vec<u64>,
    /// The ops that wait for a region, or last of all for a callee, with what they keep meanwhile.
    waiting: Vec<(Op, Option<Region>, Vec<Datum>)>,
}

/// The op that is running.
struct Current {
    op: Op,
    resumed: Option<(Region, Vec<Datum>)>,
    state: Vec<Datum>,
}

/// Where control goes next.
enum Flow {
    Run(Op),
    /// A region has ended with these values.
    Leave(Vec<Typed>),
}

impl<'a> Interpreter<'a> {
    /// The number of ops that a call may run, unless [`fuel`](Self::fuel) says otherwise.
    pub const DEFAULT_FUEL: u64 = 10_000_000;

    /// An interpreter whose memory holds the globals of `module`.
    pub fn new(ir: &'a Ir, module: impl Into<Op>) -> Result<Self, Trap> {
        let module = module.into();
        let mut interpreter = Self {
            ir,
            module,
            layout: DataLayout::of(ir, module).map_err(|error| Trap::new(Cause::Unsupported, error))?,
            memory: Memory::default(),
            addresses: FxHashMap::default(),
            externals: FxHashMap::default(),
            events: Vec::new(),
            fuel: Self::DEFAULT_FUEL,
            frame: Frame::default(),
            callers: Vec::new(),
            current: Current { op: module, resumed: None, state: Vec::new() },
        };
        let is_global = |op: &Op| op.has(ir, Traits::SYMBOL) && op.interface::<Execute>(ir).is_some();
        for global in module.walk(ir).filter(is_global) {
            interpreter.run(Flow::Run(global))?;
        }
        Ok(interpreter)
    }

    /// Sets the number of ops that each call may run.
    pub fn fuel(&mut self, ops: u64) -> &mut Self {
        self.fuel = ops;
        self
    }

    /// Supplies the function `name`, which the module declares with no body.
    pub fn external(&mut self, name: &str, body: impl FnMut(&[Datum]) -> Vec<Datum> + 'a) -> &mut Self {
        self.externals.insert(name.to_owned(), Box::new(body));
        self
    }

    /// What the calls so far have done to the world, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Calls the function `name`.
    pub fn call(&mut self, name: &str, arguments: &[Datum]) -> Result<Vec<Datum>, Trap> {
        let entry = entry_of(self.ir, self.module, name)?;
        Ok(self.call_block(entry, arguments)?.into_iter().map(|(_, datum)| datum).collect())
    }

    pub(crate) fn call_block(&mut self, entry: Block, arguments: &[Datum]) -> Result<Vec<Typed>, Trap> {
        let ir = self.ir;
        let (wanted, given) = (entry.argument_count(ir), arguments.len());
        if wanted != given {
            let function = entry.parent_op(ir).unwrap_or(self.module);
            let error = function.error(ir, format!("takes {wanted} arguments, but is given {given}"));
            return Err(Trap::new(Cause::Unsupported, error));
        }
        let fitted = entry.argument_types(ir).zip(arguments).map(|(ty, it)| it.clone().wrapped(ir, ty));
        let start = self.enter(entry, fitted.collect());
        self.run(start.map_err(|stuck| Trap::at(ir, self.module, stuck))?)
    }

    /// Goes on until the outermost region ends.
    fn run(&mut self, mut flow: Flow) -> Result<Vec<Typed>, Trap> {
        let mut fuel = self.fuel;
        let outcome = loop {
            let next = match flow {
                Flow::Leave(values) if self.callers.is_empty() && self.frame.waiting.is_empty() => {
                    break Ok(values);
                }
                _ if fuel == 0 => {
                    let message = format!("is still running after {} ops", self.fuel);
                    break Err(Trap::new(Cause::OutOfFuel, self.current.op.error(self.ir, message)));
                }
                Flow::Leave(values) => self.leave(values),
                Flow::Run(op) => {
                    self.current = Current { op, resumed: None, state: Vec::new() };
                    self.advance()
                }
            };
            fuel -= 1;
            match next {
                Ok(next) => flow = next,
                Err(stuck) => break Err(self.trap(stuck)),
            }
        };
        while self.pop_frame() {}
        self.current.op = self.module;
        outcome
    }

    fn trap(&self, stuck: Stuck) -> Trap {
        let (ir, op) = (self.ir, self.current.op);
        let has_meaning = op.interface::<Evaluate>(ir).is_some() || op.interface::<Execute>(ir).is_some();
        let message = match stuck {
            Stuck::Unknown if op.is::<UnrealizedConversionCast>(ir) => {
                "casts between types that are not made of the same scalars; does each have a `TypeLayout`?"
            }
            Stuck::Unknown if op.interface::<CallLike>(ir).is_some() => {
                "calls a function that has results but no body; `Interpreter::external` can supply it"
            }
            Stuck::Unknown if !has_meaning => "has no meaning; let it implement `Evaluate` or `Execute`",
            _ => return Trap::at(ir, op, stuck),
        };
        Trap::new(Cause::Unsupported, op.error(ir, message))
    }

    /// Ends the current call, and says whether there is a caller to go back to.
    fn pop_frame(&mut self) -> bool {
        let caller = self.callers.pop();
        let has_caller = caller.is_some();
        for slot in std::mem::replace(&mut self.frame, caller.unwrap_or_default()).slots {
            self.memory.free(slot, Storage::Stack).expect("only a return frees a slot");
        }
        has_caller
    }

    fn leave(&mut self, values: Vec<Typed>) -> Result<Flow, Stuck> {
        if self.frame.waiting.is_empty() {
            self.pop_frame();
        }
        let (op, region, state) = self.frame.waiting.pop().expect("an op waits for each region and callee");
        let data = values.into_iter().map(|(_, datum)| datum).collect();
        self.current = Current { op, resumed: None, state };
        match region {
            Some(region) => {
                self.current.resumed = Some((region, data));
                self.advance()
            }
            None => self.finish(data),
        }
    }

    /// Starts or resumes the current op.
    fn advance(&mut self) -> Result<Flow, Stuck> {
        let (ir, op) = (self.ir, self.current.op);
        let data = op.operands(ir).map(|value| self.value(value)).collect::<Result<Vec<_>, _>>()?;
        let step = if let Some(meaning) = op.interface::<Execute>(ir) {
            meaning.step(self, &Inputs::new(ir, op, &data))?
        } else if let Some(meaning) = op.interface::<Evaluate>(ir) {
            let result = meaning.apply(&Inputs::new(ir, op, &data))?;
            Step::Done(match op.result_count(ir) {
                1 => vec![result],
                count => (0..count).map(|index| result.part(index).clone()).collect(),
            })
        } else if op.successors(ir).len() == 0 && is_terminator(ir, op) {
            return Ok(Flow::Leave(op.operand_types(ir).zip(data).collect()));
        } else {
            self.plain_step(&data)?
        };
        self.take(step, &data)
    }

    /// The meaning of an op that states none, as far as its traits and interfaces tell.
    fn plain_step(&mut self, data: &[Datum]) -> Result<Step, Stuck> {
        let (ir, op) = (self.ir, self.current.op);
        let typed = || op.operand_types(ir).zip(data.iter().cloned()).collect::<Vec<_>>();
        if let Some(call) = op.interface::<CallLike>(ir) {
            let callee = match call.callee(ir, op).ok_or(Stuck::Unknown)? {
                Callee::Symbol(symbol) => Datum::Attr(symbol),
                Callee::Value(value) => self.value(value)?,
            };
            Ok(Step::Call(callee, data[call.arguments(ir, op)].to_vec()))
        } else if op.successors(ir).len() == 1 {
            Ok(Step::Branch(0))
        } else if op.is::<UnrealizedConversionCast>(ir) {
            shape::reinterpret(ir, &typed(), &op.result_types(ir).collect::<Vec<_>>()).map(Step::Done)
        } else if !op.name(ir).is_known()
            && op.result_count(ir) + op.regions(ir).len() + op.successors(ir).len() == 0
        {
            self.events.push(Event { name: op.name(ir).as_str(ir).to_owned(), arguments: typed() });
            Ok(Step::Done(Vec::new()))
        } else {
            Ok(Step::Done(vec![op.evaluate(ir, data)?]))
        }
    }

    fn take(&mut self, step: Step, data: &[Datum]) -> Result<Flow, Stuck> {
        let (ir, op) = (self.ir, self.current.op);
        match step {
            Step::Done(results) => self.finish(results),
            Step::Branch(index) => {
                let block = op.successors(ir).nth(index).ok_or(Stuck::Unknown)?;
                let passed = op.interface::<BranchLike>(ir).and_then(|it| it.ranges(ir, op).nth(index));
                self.enter(
                    block,
                    data[passed.unwrap_or(0..block.argument_count(ir).min(data.len()))].to_vec(),
                )
            }
            Step::Enter(region, arguments) => {
                self.frame.waiting.push((op, Some(region), std::mem::take(&mut self.current.state)));
                region.entry(ir).map_or(Ok(Flow::Leave(Vec::new())), |entry| self.enter(entry, arguments))
            }
            Step::Call(callee, arguments) => self.invoke(&callee, arguments),
            _ => Err(Stuck::Unknown),
        }
    }

    fn invoke(&mut self, callee: &Datum, arguments: Vec<Datum>) -> Result<Flow, Stuck> {
        let ir = self.ir;
        let function = match callee {
            Datum::Attr(symbol) => Some(self.resolve(*symbol)?),
            address => self.memory.symbol_at(host::address(address)?),
        };
        let function = function.filter(|function| function.regions(ir).len() != 0);
        let function = function.ok_or(Stuck::Undefined("it calls what is no function"))?;
        let Some(entry) = function.region(ir, 0).entry(ir) else {
            let name = function.symbol_name(ir).and_then(|name| name.as_str(ir)).unwrap_or_default();
            let results = self.call_external(name, arguments)?;
            return self.finish(results);
        };
        self.frame.waiting.push((self.current.op, None, Vec::new()));
        self.callers.push(std::mem::take(&mut self.frame));
        self.enter(entry, arguments)
    }

    fn enter(&mut self, block: Block, arguments: Vec<Datum>) -> Result<Flow, Stuck> {
        if block.argument_count(self.ir) != arguments.len() {
            return Err(Stuck::Undefined("it passes the wrong number of arguments"));
        }
        self.frame.values.extend(block.arguments(self.ir).zip(arguments));
        Ok(block.first_op(self.ir).map_or(Flow::Leave(Vec::new()), Flow::Run))
    }

    fn finish(&mut self, results: Vec<Datum>) -> Result<Flow, Stuck> {
        let (ir, op) = (self.ir, self.current.op);
        if op.result_count(ir) != results.len() {
            return Err(Stuck::Undefined("it gets the wrong number of results"));
        }
        self.frame.values.extend(op.results(ir).zip(results));
        if op.successors(ir).len() != 0 {
            let data = op.operands(ir).map(|value| self.value(value)).collect::<Result<Vec<_>, _>>()?;
            return self.take(Step::Branch(0), &data);
        }
        // A global runs by itself.
        Ok(op.next(ir).filter(|_| !op.has(ir, Traits::SYMBOL)).map_or(Flow::Leave(Vec::new()), Flow::Run))
    }

    fn value(&self, value: Value) -> Result<Datum, Stuck> {
        self.frame
            .values
            .get(&value)
            .cloned()
            .ok_or(Stuck::Undefined("it uses a value that is not yet defined"))
    }

    fn resolve(&self, symbol: Attr) -> Result<Op, Stuck> {
        let (ir, op) = (self.ir, self.current.op);
        let table = SymbolTable::of(ir, op).or_else(|| SymbolTable::around(ir, op.block(ir)?));
        table.and_then(|table| table.resolve(ir, symbol)).ok_or(Stuck::Unknown)
    }
}

/// An op that no dialect declares is taken to end its block if it stands last.
fn is_terminator(ir: &Ir, op: Op) -> bool {
    op.has(ir, Traits::TERMINATOR) || !op.name(ir).is_known() && op.next(ir).is_none()
}

/// The first block of the function `name`.
pub(crate) fn entry_of(ir: &Ir, module: Op, name: &str) -> Result<Block, Trap> {
    let function = SymbolTable::of(ir, module).and_then(|table| table.lookup(ir, name));
    function.and_then(|function| function.regions(ir).next()?.entry(ir)).ok_or_else(|| {
        let message = format!("has no function `{}` with a body", name.escape_debug());
        Trap::new(Cause::Unsupported, module.error(ir, message))
    })
}

impl fmt::Debug for Interpreter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interpreter").field("events", &self.events).finish_non_exhaustive()
    }
}
