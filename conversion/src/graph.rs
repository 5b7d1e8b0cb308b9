//! The legalization graph: an edge leads from each kind of op to its patterns, and from each pattern to
//! the kinds that it declares it makes. It ranks patterns and shows dead ends. It never rules a pattern
//! out, since a declaration says only what may be made.

use std::collections::VecDeque;
use std::fmt::{self, Write};

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use unbraid_ir::{Context, OpName};
use unbraid_patterns::Root;

use crate::pattern::PatternId;
use crate::plan::{Rules, Verdict};
use crate::setup::Setup;

/// The depth of what has no route to legal ops.
const NO_ROUTE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// With [`Verdict::Legal`] if some ops of this kind may be legal.
    Op(OpName, Verdict),
    Pattern(PatternId),
}

struct Node {
    subject: Subject,
    /// The fewest hops to legal ops.
    depth: u32,
}

type Graph = DiGraph<Node, ()>;

/// The graph of all patterns, of the ops that they name, and of `more` ops.
fn build(setup: &Setup, cx: &Context, more: Vec<OpName>) -> Graph {
    let mut graph = Graph::new();
    #[allow(clippy::mutable_key_type, reason = "a name hashes by its address")]
    let mut ops = FxHashMap::default();
    let mut node_of = |graph: &mut Graph, name: OpName| {
        *ops.entry(name).or_insert_with(|| {
            let rules = Rules::new(setup, cx, name);
            let verdict = if rules.may_be_legal() { Verdict::Legal } else { rules.otherwise };
            graph.add_node(Node { subject: Subject::Op(name, verdict), depth: NO_ROUTE })
        })
    };
    more.into_iter().for_each(|name| _ = node_of(&mut graph, name));
    let mut generic = Vec::new();
    for (id, info) in setup.added_patterns() {
        let pattern = graph.add_node(Node { subject: Subject::Pattern(id), depth: NO_ROUTE });
        if let Root::Op(name) = info.root {
            let root = node_of(&mut graph, name);
            graph.add_edge(root, pattern, ());
        } else {
            generic.push((pattern, info.root));
        }
        for &name in &info.generates {
            let made = node_of(&mut graph, name);
            graph.update_edge(pattern, made, ());
        }
    }
    for op in graph.node_indices() {
        if let Subject::Op(name, Verdict::Illegal | Verdict::Unknown) = graph[op].subject {
            let takers = generic.iter().filter(|(_, root)| root.matches(cx, name));
            takers.for_each(|&(pattern, _)| _ = graph.add_edge(op, pattern, ()));
        }
    }
    measure(&mut graph);
    graph
}

/// Sets the depths, breadth first from the legal ops. An op needs one of its patterns to have a route,
/// and a pattern needs all of its ops to, so a cycle gets a depth only through a way out of it.
fn measure(graph: &mut Graph) {
    let mut waiting: Vec<usize> = (graph.node_indices())
        .map(|node| match graph[node].subject {
            Subject::Op(_, verdict) => usize::from(verdict != Verdict::Legal),
            Subject::Pattern(_) => graph.neighbors_directed(node, Outgoing).count(),
        })
        .collect();
    let mut queue = VecDeque::new();
    // An op is as deep as its best pattern, so it goes ahead of the deeper patterns in the queue.
    let enqueue = |queue: &mut VecDeque<_>, graph: &Graph, node: NodeIndex, depth| match graph[node].subject {
        Subject::Op(..) => queue.push_front((node, depth)),
        Subject::Pattern(_) => queue.push_back((node, depth + 1)),
    };
    for node in graph.node_indices().filter(|node| waiting[node.index()] == 0) {
        enqueue(&mut queue, graph, node, 0);
    }
    while let Some((node, depth)) = queue.pop_front() {
        graph[node].depth = depth;
        for user in graph.neighbors_directed(node, Incoming) {
            if waiting[user.index()] == 1 {
                enqueue(&mut queue, graph, user, depth);
            }
            waiting[user.index()] = waiting[user.index()].saturating_sub(1);
        }
    }
}

/// The fewest hops from each pattern to legal ops, by [`PatternId`].
pub(crate) fn pattern_depths(setup: &Setup, cx: &Context) -> Vec<u32> {
    let mut depths = vec![NO_ROUTE; setup.patterns.len()];
    for node in build(setup, cx, Vec::new()).node_weights() {
        if let Subject::Pattern(id) = node.subject {
            depths[id as usize] = node.depth;
        }
    }
    depths
}

/// Which illegal ops a conversion has no route for, from [`Conversion::coverage`](crate::Conversion::coverage).
///
/// It is judged from what the patterns [declare](crate::PatternOptions::generates). An op that is legal
/// only sometimes counts as legal, and a pattern is taken not to decline.
#[derive(Clone, Debug)]
pub struct Coverage {
    uncovered: Vec<OpName>,
    dot: String,
}

impl Coverage {
    pub(crate) fn new(setup: &Setup, cx: &Context) -> Self {
        let target = &setup.target;
        let named = target.ops.keys().map(|name| OpName::get(cx, name));
        let registered = cx.registry().dialects().flat_map(|dialect| dialect.ops());
        let mut illegal: Vec<_> = target.declared.iter().copied().chain(registered).chain(named).collect();
        illegal.sort_by_key(|name| name.as_str(cx));
        illegal.dedup_by_key(|name| name.as_str(cx));
        illegal.retain(|&name| {
            let rules = Rules::new(setup, cx, name);
            rules.otherwise == Verdict::Illegal && !rules.may_be_legal()
        });

        let graph = build(setup, cx, illegal);
        let dead_ends = graph.node_weights().filter_map(|node| match node.subject {
            Subject::Op(name, Verdict::Illegal) if node.depth == NO_ROUTE => Some(name),
            _ => None,
        });
        let mut uncovered: Vec<_> = dead_ends.collect();
        uncovered.sort_by_key(|name| name.as_str(cx));
        Self { uncovered, dot: fmt::from_fn(|f| write_dot(f, &graph, setup, cx)).to_string() }
    }

    /// The illegal kinds of op that have no route to legal ones, sorted by name.
    pub fn uncovered(&self) -> &[OpName] {
        &self.uncovered
    }

    /// The graph in Graphviz's DOT language. Ops are boxes, legal ones green, and patterns are ellipses.
    /// Whatever has no route to legal ops is red, and an op where a route ends is filled.
    pub fn dot(&self) -> &str {
        &self.dot
    }
}

fn write_dot(f: &mut fmt::Formatter<'_>, graph: &Graph, setup: &Setup, cx: &Context) -> fmt::Result {
    writeln!(f, "digraph legalization {{\n  rankdir=LR;")?;
    for index in graph.node_indices() {
        let (label, shape) = match graph[index].subject {
            Subject::Op(name, _) => (name.as_str(cx), "box"),
            Subject::Pattern(id) => (&*setup.pattern(id).info.name, "ellipse"),
        };
        let style = match graph[index].depth {
            0 => ", color=darkgreen",
            NO_ROUTE if graph.neighbors(index).next().is_none() => {
                ", color=red, style=filled, fillcolor=pink"
            }
            NO_ROUTE => ", color=red",
            _ => "",
        };
        write!(f, "  n{} [label=\"", index.index())?;
        label.chars().try_for_each(|c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '&' => f.write_str("&amp;"),
            _ if c.is_control() => write!(f, "\\\\{:02X}", u32::from(c)),
            _ => f.write_char(c),
        })?;
        writeln!(f, "\", shape={shape}{style}];")?;
    }
    for edge in graph.raw_edges() {
        writeln!(f, "  n{} -> n{};", edge.source().index(), edge.target().index())?;
    }
    writeln!(f, "}}")
}
