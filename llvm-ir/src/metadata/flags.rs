//! The flags of a module.

use unbraid_dialects::llvm::Node;
use unbraid_ir::{Attr, FloatKind, Result};

use super::{Id, Metadata};
use crate::constants::{Evaluator, put_float};
use crate::text::{List, Quoted, quoted};

/// How flags with the same key are merged, in the order of LLVM's numbers from 1.
const BEHAVIORS: [&str; 8] =
    ["error", "warning", "require", "override", "append", "append_unique", "max", "min"];

const PROFILE_COUNTS: [(&str, &str); 7] = [
    ("total_count", "TotalCount"),
    ("max_count", "MaxCount"),
    ("max_internal_count", "MaxInternalCount"),
    ("max_function_count", "MaxFunctionCount"),
    ("num_counts", "NumCounts"),
    ("num_functions", "NumFunctions"),
    ("is_partial_profile", "IsPartialProfile"),
];

impl Metadata<'_> {
    /// Writes the module's own `flags`, and those that its debug info needs. Nothing may be mentioned after this.
    pub(crate) fn module_flags(&mut self, symbols: &Evaluator<'_>, flags: &[Node], triple: &[u8]) -> Result {
        let (cx, mut tuples) = (self.cx, Vec::new());
        for flag in flags {
            let behavior =
                (1_u32..).zip(BEHAVIORS).find(|&(_, name)| Some(name) == flag.text(cx, "behavior"));
            let key = flag.get(cx, "key").and_then(|key| key.as_bytes(cx));
            let mut items = joined!("i32 ", behavior.map(|(number, _)| number), ", !", key.map(Quoted), ", ");
            flag.get(cx, "value").map_or(Ok(()), |value| self.put_flag(symbols, value, &mut items))?;
            tuples.push(items);
        }
        self.write_mentioned()?;
        let has_debug_info = !self.units.is_empty()
            || self
                .mentioned
                .iter()
                .any(|&(_, it)| Node::of(cx, it).is_some_and(|it| it.kind().starts_with("di_")));
        let is_windows = triple.split(|&byte| byte == b'-').any(|part| part.starts_with(b"msvc"));
        for (key, value, applies) in [("Debug Info Version", 3_u32, true), ("CodeView", 1, is_windows)] {
            if has_debug_info && applies && flags.iter().all(|flag| flag.text(cx, "key") != Some(key)) {
                tuples.push(joined!("i32 2, !", quoted(key), ", i32 ", value));
            }
        }
        self.list("llvm.module.flags", &tuples);
        Ok(())
    }

    fn put_flag(&mut self, symbols: &Evaluator<'_>, value: Attr, out: &mut String) -> Result {
        let cx = self.cx;
        match () {
            () if let Some(truth) = value.as_bool() => put!(*out, "i32 ", u32::from(truth)),
            () if let Some(number) = value.as_int(cx) => {
                put!(*out, "i", number.signed_width().next_multiple_of(32).max(32), " ", &number.to_string());
            }
            () if let Some(text) = value.as_bytes(cx) => put!(*out, "!", Quoted(text)),
            () if let Some(summary) = Node::of(cx, value) => put!(*out, self.profile_summary(summary)),
            () => {
                let mut entries = Vec::new();
                for entry in
                    value.as_array(cx).unwrap_or_default().iter().filter_map(|&entry| Node::of(cx, entry))
                {
                    let end = |name| {
                        entry.get(cx, name).map_or(Ok("null".to_owned()), |it| {
                            symbols.symbol(it).map(|it| joined!("ptr ", &it))
                        })
                    };
                    entries.push(self.tuple(&joined!(
                        &end("from")?,
                        ", ",
                        &end("to")?,
                        ", i64 ",
                        entry.number(cx, "count")
                    )));
                }
                put!(*out, self.define(("distinct !{", List(entries), "}")));
            }
        }
        Ok(())
    }

    fn profile_summary(&mut self, summary: Node) -> Id {
        let cx = self.cx;
        let mut entries = vec![joined!("!\"ProfileFormat\", !", summary.text(cx, "format").map(quoted))];
        for (field, key) in PROFILE_COUNTS {
            entries.extend(summary.number(cx, field).map(|count| joined!("!", quoted(key), ", i64 ", count)));
        }
        if let Some(ratio) = summary.get(cx, "partial_profile_ratio").and_then(|ratio| ratio.as_f64(cx)) {
            let mut entry = "!\"PartialProfileRatio\", double ".to_owned();
            put_float(Some(FloatKind::F64), ratio.to_bits().into(), &mut entry);
            entries.push(entry);
        }
        let details = summary.list(cx, "detailed_summary").iter().filter_map(|&detail| Node::of(cx, detail));
        let details = details.map(|detail| {
            let numbers = detail.fields(cx).map(|(name, _)| ("i64 ", detail.number(cx, name)));
            self.tuple(&joined!(List(numbers)))
        });
        let details = joined!(List(details));
        entries.push(joined!("!\"DetailedSummary\", ", self.tuple(&details)));
        let all = joined!(List(entries.iter().map(|entry| self.tuple(entry))));
        self.tuple(&all)
    }
}
