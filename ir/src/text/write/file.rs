//! What stands around an op: the definitions of aliases, and the resources that it refers to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::aliases::may_hold_alias;
use super::ops::Writer;
use crate::text::resources::{DIALECT_RESOURCES, EXTERNAL_RESOURCES, Resource};
use crate::{Attr, Op, Part};

/// The blobs of the `dense_resource` attributes that were written.
#[derive(Default)]
pub(super) struct Blobs {
    /// Keys as they were written, and their blobs, in order.
    written: Vec<(Attr, Attr)>,
    /// What each key and blob was written as. Blobs from different files may have had the same key.
    keys: FxHashMap<(Attr, Option<Attr>), Attr>,
    taken: FxHashSet<Attr>,
}

impl Printer<'_> {
    pub(super) fn resource_key(&mut self, key: Attr, blob: Option<Attr>) {
        if let Some(whole) = self.whole {
            let known = whole.blobs.keys.get(&(key, blob)).copied();
            self.needs_order |= known.is_none();
            return self.keyword_or_string(known.unwrap_or(key).as_bytes(self.cx).unwrap_or_default());
        }
        let (cx, blobs) = (self.cx, &mut self.blobs);
        let written = *blobs.keys.entry((key, blob)).or_insert_with(|| {
            let (stem, mut written) = (key.as_bytes(cx).unwrap_or_default(), key);
            let mut suffix = blobs.taken.len();
            while !blobs.taken.insert(written) {
                written = Attr::string(cx, [stem, format!("_{suffix}").as_bytes()].concat());
                suffix += 1;
            }
            blobs.written.extend(blob.map(|blob| (written, blob)));
            written
        });
        self.keyword_or_string(written.as_bytes(cx).unwrap_or_default());
    }
}

impl Writer<'_> {
    /// Writes `root` with all that its text needs.
    pub(super) fn file(&mut self, root: Op) {
        let ir = self.ir;
        let top_level = root.block(ir).is_none();
        // A nested op may use values whose definitions were not named, so only a survey can tell.
        let outer_types =
            || root.walk(ir).flat_map(|op| op.operand_types(ir)).any(|ty| may_hold_alias(ir, Part::Type(ty)));
        if self.names.may_need_aliases || self.style.locations || !top_level && outer_types() {
            self.printer.aliases.start_survey();
            self.op(root);
            self.flush();
            self.printer.aliases.finish_survey(ir, top_level && !self.style.local_scope);
        }
        self.define_aliases(true);
        self.op(root);
        let end = self.printer.out.len();
        self.printer.write("\n");
        if self.style.locations {
            self.define_aliases(false);
        }
        if top_level {
            self.resources(ir.0.foreign_resources.get(root));
        } else if self.printer.out.len() == end + 1 {
            self.printer.out.pop();
        }
    }

    fn define_aliases(&mut self, needed_early: bool) {
        let mut index = 0;
        while self.printer.define_alias(index, needed_early) {
            self.flush_if_full();
            index += 1;
        }
    }

    /// `{-# section: { group: { key: value } } #-}`.
    fn resources(&mut self, foreign: Vec<Resource>) {
        let (cx, blobs) = (self.printer.cx, std::mem::take(&mut self.printer.blobs.written));
        let mut open = None;
        for (key, blob) in blobs {
            self.enter_group(&mut open, DIALECT_RESOURCES, "builtin");
            self.printer.keyword_or_string(key.as_bytes(cx).unwrap_or_default());
            self.printer.write(": ");
            self.printer.hex_string(blob.as_bytes(cx).unwrap_or_default());
            self.flush_if_full();
        }
        for section in [DIALECT_RESOURCES, EXTERNAL_RESOURCES] {
            for Resource { group, key, value, .. } in
                foreign.iter().filter(|resource| resource.section == section)
            {
                self.enter_group(&mut open, section, group);
                write!(self.printer, "{key}: {value}");
            }
        }
        if open.is_some() {
            self.printer.write("\n    }\n  }\n#-}\n");
        }
    }

    /// Writes all that comes before the next key of `group`, given the section and group that are `open`.
    fn enter_group<'g>(&mut self, open: &mut Option<(&'g str, &'g str)>, section: &'g str, group: &'g str) {
        let p = &mut self.printer;
        match open.replace((section, group)) {
            Some(same) if same == (section, group) => p.write(","),
            Some((same, _)) if same == section => write!(p, "\n    }},\n    {group}: {{"),
            Some(_) => write!(p, "\n    }}\n  }},\n  {section}: {{\n    {group}: {{"),
            None => write!(p, "\n{{-#\n  {section}: {{\n    {group}: {{"),
        }
        p.write("\n      ");
    }
}
