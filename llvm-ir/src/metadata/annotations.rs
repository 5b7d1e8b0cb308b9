//! The nodes that inform the optimizer: alias scopes, TBAA, access groups and loops.

use unbraid_dialects::llvm::Node;
use unbraid_ir::Attr;

use super::{Id, Metadata};
use crate::text::{List, Quoted, when};

/// How a field of a loop's annotation is written after its name.
#[derive(Clone, Copy)]
enum Hint {
    /// The name alone, if the field is true.
    Mark,
    /// The name and then `.disable` or `.enable`.
    Switch,
    Truth,
    Negated,
    Number,
    Followup,
}

use Hint::{Followup, Mark, Negated, Number, Switch, Truth};

/// The field of the annotation, the field of that, and LLVM's name after `llvm.`.
#[rustfmt::skip]
const HINTS: [(&str, &str, &str, Hint); 37] = [
    ("disableNonforced", "", "loop.disable_nonforced", Mark),
    ("mustProgress", "", "loop.mustprogress", Mark),
    ("isVectorized", "", "loop.isvectorized", Number),
    ("vectorize", "disable", "loop.vectorize.enable", Negated),
    ("vectorize", "predicateEnable", "loop.vectorize.predicate.enable", Truth),
    ("vectorize", "scalableEnable", "loop.vectorize.scalable.enable", Truth),
    ("vectorize", "width", "loop.vectorize.width", Number),
    ("vectorize", "followupVectorized", "loop.vectorize.followup_vectorized", Followup),
    ("vectorize", "followupEpilogue", "loop.vectorize.followup_epilogue", Followup),
    ("vectorize", "followupAll", "loop.vectorize.followup_all", Followup),
    ("interleave", "count", "loop.interleave.count", Number),
    ("unroll", "disable", "loop.unroll", Switch),
    ("unroll", "count", "loop.unroll.count", Number),
    ("unroll", "runtimeDisable", "loop.unroll.runtime.disable", Truth),
    ("unroll", "full", "loop.unroll.full", Mark),
    ("unroll", "followupUnrolled", "loop.unroll.followup_unrolled", Followup),
    ("unroll", "followupRemainder", "loop.unroll.followup_remainder", Followup),
    ("unroll", "followupAll", "loop.unroll.followup_all", Followup),
    ("unrollAndJam", "disable", "loop.unroll_and_jam", Switch),
    ("unrollAndJam", "count", "loop.unroll_and_jam.count", Number),
    ("unrollAndJam", "followupOuter", "loop.unroll_and_jam.followup_outer", Followup),
    ("unrollAndJam", "followupInner", "loop.unroll_and_jam.followup_inner", Followup),
    ("unrollAndJam", "followupRemainderOuter", "loop.unroll_and_jam.followup_remainder_outer", Followup),
    ("unrollAndJam", "followupRemainderInner", "loop.unroll_and_jam.followup_remainder_inner", Followup),
    ("unrollAndJam", "followupAll", "loop.unroll_and_jam.followup_all", Followup),
    ("licm", "disable", "licm.disable", Mark),
    ("licm", "versioningDisable", "loop.licm_versioning.disable", Mark),
    ("distribute", "disable", "loop.distribute.enable", Negated),
    ("distribute", "followupCoincident", "loop.distribute.followup_coincident", Followup),
    ("distribute", "followupSequential", "loop.distribute.followup_sequential", Followup),
    ("distribute", "followupFallback", "loop.distribute.followup_fallback", Followup),
    ("distribute", "followupAll", "loop.distribute.followup_all", Followup),
    ("pipeline", "disable", "loop.pipeline.disable", Truth),
    ("pipeline", "initiationinterval", "loop.pipeline.initiationinterval", Number),
    ("peeled", "count", "loop.peeled.count", Number),
    ("unswitch", "partialDisable", "loop.unswitch.partial.disable", Mark),
    ("parallelAccesses", "", "loop.parallel_accesses", Followup),
];

impl Metadata<'_> {
    /// Appends the node, whose number is `id`. It is `None` if LLVM has no such metadata.
    pub(super) fn put_annotation(&mut self, id: Id, node: Node, out: &mut String) -> Option<()> {
        let cx = self.cx;
        let text =
            |name| node.get(cx, name).and_then(|text| text.as_bytes(cx)).map(|text| ("!", Quoted(text)));
        match node.kind() {
            "access_group" => put!(*out, "distinct !{}"),
            // One that has no name is told from all others by holding itself.
            "alias_scope" | "alias_scope_domain" | "tbaa_root" => {
                match text("id") {
                    Some(name) => put!(*out, "!{", name),
                    None => put!(*out, "distinct !{", id),
                }
                put!(*out, node.get(cx, "domain").map(|domain| (", ", self.node(domain))));
                put!(*out, text("description").map(|description| (", ", description)), "}");
            }
            "tbaa_type_desc" => {
                put!(*out, "!{", text("id"));
                for &member in node.list(cx, "members") {
                    let member = Node::of(cx, member)?;
                    put!(
                        *out,
                        ", ",
                        self.node(member.get(cx, "typeDesc")?),
                        ", i64 ",
                        member.number(cx, "offset")
                    );
                }
                put!(*out, "}");
            }
            "tbaa_tag" => {
                put!(
                    *out,
                    "!{",
                    self.node(node.get(cx, "base_type")?),
                    ", ",
                    self.node(node.get(cx, "access_type")?)
                );
                put!(
                    *out,
                    ", i64 ",
                    node.number(cx, "offset"),
                    when(node.get(cx, "constant").is_some(), ", i64 1"),
                    "}"
                );
            }
            "mmra_tag" => put!(*out, "!{", text("prefix"), ", ", text("suffix"), "}"),
            "loop_annotation" => self.put_loop(id, node, &[], out),
            _ => return None,
        }
        Some(())
    }

    /// Appends the annotation of a loop that starts and ends at `places`.
    pub(super) fn put_loop(&mut self, id: Id, annotation: Node, places: &[Id], out: &mut String) {
        let cx = self.cx;
        put!(*out, "distinct !{", List([id].iter().chain(places).copied()));
        for (outer, inner, name, hint) in HINTS {
            let value = annotation.get(cx, outer);
            let value =
                if inner.is_empty() { value } else { value.and_then(|it| Node::of(cx, it)?.get(cx, inner)) };
            let items = value.and_then(|value| self.hint(name, hint, value));
            put!(*out, items.map(|items| (", ", self.tuple(&items))));
        }
        put!(*out, "}");
    }

    fn hint(&mut self, name: &str, hint: Hint, value: Attr) -> Option<String> {
        let (truth, mut items) = (value.as_bool() == Some(true), joined!("!\"llvm.", name));
        let bit = |truth: bool| if truth { "\", i1 true" } else { "\", i1 false" };
        match hint {
            Mark => put!(items, when(truth, "\"")?),
            Switch => put!(items, if truth { ".disable\"" } else { ".enable\"" }),
            Truth => put!(items, bit(truth)),
            Negated => put!(items, bit(!truth)),
            Number => put!(items, "\", i32 ", if truth { 1 } else { value.as_i64(self.cx)? }),
            Followup => {
                let alone = [value];
                let nodes = value.as_array(self.cx).unwrap_or(&alone);
                put!(items, "\", ", List(nodes.iter().map(|&node| self.node(node))));
            }
        }
        Some(items)
    }
}
