//! The call graph.

use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use unbraid_ir::{AttrKind, Ir, Op, SideTable};

use crate::SymbolUses;
use crate::interfaces::{Binding, CallSite, Callable};

/// A direct call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The op that calls.
    pub op: Op,
    /// The function that holds it, if the innermost symbol around it is one.
    pub caller: Option<Op>,
    /// The function that it calls.
    pub callee: Op,
    /// The indices of the operands that it passes.
    pub arguments: Range<usize>,
}

#[derive(Debug)]
struct Function {
    op: Op,
    calls_to: Vec<u32>,
    calls_from: Vec<u32>,
    is_only_called: bool,
}

/// The [functions](Callable) inside an op and the direct calls between them, as they were when it was built.
#[derive(Debug)]
pub struct CallGraph {
    uses: SymbolUses,
    functions: Vec<Function>,
    calls: Vec<Call>,
    /// The index of each function, and of each call.
    functions_by_op: SideTable<Op, u32>,
    calls_by_op: SideTable<Op, u32>,
}

impl CallGraph {
    /// The graph of all that `root` holds, in nested symbol tables too.
    pub fn new(ir: &Ir, root: impl Into<Op>) -> Self {
        let uses = SymbolUses::new(ir, root);
        let (mut functions, mut functions_by_op) = (Vec::new(), SideTable::new());
        for op in uses.symbols() {
            let Some(callable) = Callable::of(ir, op) else { continue };
            let is_only_called = match (callable.binding)(ir, op) {
                Binding::Ordinary => uses.are_complete(ir, op),
                Binding::Internal => true,
                Binding::Replaceable => false,
            };
            functions_by_op.insert(op, functions.len() as u32);
            functions.push(Function { op, calls_to: Vec::new(), calls_from: Vec::new(), is_only_called });
        }
        let (mut calls, mut calls_by_op) = (Vec::new(), SideTable::new());
        for place in uses.all() {
            let Some(&callee) = functions_by_op.get(place.symbol) else { continue };
            let arguments =
                arguments_for(ir, place.user, place.symbol).filter(|_| !calls_by_op.contains(place.user));
            let Some(arguments) = arguments else {
                functions[callee as usize].is_only_called = false;
                continue;
            };
            let (index, caller) = (calls.len() as u32, functions_by_op.get(place.owner));
            functions[callee as usize].calls_to.push(index);
            caller.into_iter().for_each(|&caller| functions[caller as usize].calls_from.push(index));
            calls_by_op.insert(place.user, index);
            calls.push(Call {
                op: place.user,
                caller: caller.map(|_| place.owner),
                callee: place.symbol,
                arguments,
            });
        }
        Self { uses, functions, calls, functions_by_op, calls_by_op }
    }

    /// The references that it was built from.
    pub fn symbol_uses(&self) -> &SymbolUses {
        &self.uses
    }

    /// The functions and declarations, in written order.
    pub fn functions(&self) -> impl Iterator<Item = Op> + '_ {
        self.functions.iter().map(|function| function.op)
    }

    fn function(&self, op: Op) -> Option<&Function> {
        self.functions_by_op.get(op).map(|&index| &self.functions[index as usize])
    }

    /// The call that `op` makes, if it is a direct one.
    #[inline]
    pub fn call(&self, op: Op) -> Option<&Call> {
        self.calls_by_op.get(op).map(|&index| &self.calls[index as usize])
    }

    /// The calls of `function`, in written order.
    pub fn calls_to(&self, function: Op) -> impl Iterator<Item = &Call> {
        self.function(function).into_iter().flat_map(|it| &it.calls_to).map(|&at| &self.calls[at as usize])
    }

    /// The calls that `function` makes, in written order.
    pub fn calls_from(&self, function: Op) -> impl Iterator<Item = &Call> {
        self.function(function).into_iter().flat_map(|it| &it.calls_from).map(|&at| &self.calls[at as usize])
    }

    /// Whether [`calls_to`](Self::calls_to) lists every way to reach `function`: it is not visible from outside,
    /// and nothing takes its address.
    pub fn knows_all_calls(&self, function: Op) -> bool {
        self.function(function).is_some_and(|function| function.is_only_called)
    }

    /// The functions in groups that call each other, each group after those that it calls.
    #[doc(alias = "scc")]
    pub fn bottom_up(&self) -> Vec<Vec<Op>> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.functions.len(), self.calls.len());
        self.functions.iter().for_each(|_| _ = graph.add_node(()));
        let node = |op| self.functions_by_op.get(op).map(|&index| NodeIndex::new(index as usize));
        graph.extend_with_edges(
            self.calls.iter().filter_map(|call| node(call.caller?).zip(node(call.callee))),
        );
        let ops = |group: Vec<NodeIndex>| group.iter().map(|node| self.functions[node.index()].op).collect();
        kosaraju_scc(&graph).into_iter().map(ops).collect()
    }
}

/// The arguments that `op` passes, if it calls a function that has the name of `function`.
fn arguments_for(ir: &Ir, op: Op, function: Op) -> Option<Range<usize>> {
    let (reference, arguments) = CallSite::of(ir, op)?.target(ir, op)?;
    let AttrKind::SymbolRef { root, nested } = reference.kind(ir) else { return None };
    (function.symbol_name(ir) == Some(*nested.last().unwrap_or(&root))).then_some(arguments)
}

/// Whether the operands of `call` at `arguments` have the types that the body of `callee` takes.
pub(crate) fn fits_body(ir: &Ir, call: Op, arguments: Range<usize>, callee: Op) -> bool {
    let types = arguments.map(|index| call.operand(ir, index).ty(ir));
    callee.region(ir, 0).entry(ir).is_some_and(|entry| entry.argument_types(ir).eq(types))
}
