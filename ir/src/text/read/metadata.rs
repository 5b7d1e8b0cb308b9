//! `dense_resource` and the `{-# ... #-}` sections of a file.
//!
//! An attribute holds its blob, so that it means the same wherever it goes. Blobs are written last, so the
//! first resource makes the reader look ahead for them.

use rustc_hash::FxHashMap;

use super::Parser;
use crate::text::resources::{DIALECT_RESOURCES, EXTERNAL_RESOURCES, Resource};
use crate::{Attr, AttrKind, Result, Type};

#[derive(Default)]
pub(super) struct Metadata {
    /// By key.
    blobs: FxHashMap<Attr, Attr>,
    pub(super) foreign: Vec<Resource>,
    /// The end of each section that was read ahead, by its start.
    read_ahead: Option<FxHashMap<usize, usize>>,
}

impl Parser<'_> {
    pub(super) fn dense_resource(&mut self, known: Option<Type>) -> Result<Attr> {
        self.require_order()?;
        self.expect("<")?;
        let key = self.keyword_or_string("the key of a resource")?;
        self.expect(">")?;
        if known.is_none() {
            self.expect(":")?;
        }
        let (mark, ty) = (self.mark(), known.map_or_else(|| self.ty(), Ok)?);
        if ty.element(self.cx).is_none() {
            return Err(
                self.error_at(mark, format!("a resource needs a shaped type, not `{}`", ty.display(self.cx)))
            );
        }
        if self.metadata.read_ahead.is_none() {
            self.read_sections_ahead()?;
        }
        Ok(Attr::new(
            self.cx,
            AttrKind::DenseResource { ty, key, blob: self.metadata.blobs.get(&key).copied() },
        ))
    }

    fn read_sections_ahead(&mut self) -> Result {
        let (resume, mut offset, mut sections) = (self.last_end, self.last_end, FxHashMap::default());
        while let Some(length) = memchr::memchr3(b'{', b'"', b'/', &self.text[offset..]) {
            let start = offset + length;
            offset = match self.text[start..] {
                [b'"', ..] => self.string_end(start)?,
                [b'/', b'/', ..] => self.line_end(start),
                [b'{', b'-', b'#', ..] => {
                    self.advance_to(start);
                    self.metadata_section()?;
                    sections.insert(start, self.last_end);
                    self.last_end
                }
                _ => start + 1,
            };
        }
        self.metadata.read_ahead = Some(sections);
        self.advance_to(resume);
        Ok(())
    }

    pub(super) fn metadata_section(&mut self) -> Result {
        if let Some(&end) = self.metadata.read_ahead.as_ref().and_then(|sections| sections.get(&self.at)) {
            self.advance_to(end);
            return Ok(());
        }
        self.delimited("{-#", "#-}", |p| {
            let section = [DIALECT_RESOURCES, EXTERNAL_RESOURCES].into_iter().find(|section| p.eat(section));
            let section = section.ok_or_else(|| p.expected("`dialect_resources` or `external_resources`"))?;
            p.expect(":")?;
            p.delimited("{", "}", |p| {
                let group = p.keyword()?;
                p.expect(":")?;
                p.delimited("{", "}", |p| p.resource(section, group))
            })
        })
    }

    fn resource(&mut self, section: &'static str, group: &str) -> Result {
        let (start, key) = (self.at, self.keyword_or_string("the key of a resource")?);
        let written_key = self.slice(start, self.last_end);
        self.expect(":")?;
        let mark = self.mark();
        if (section, group) == (DIALECT_RESOURCES, "builtin") {
            let blob = self.hex_string()?;
            if blob.len() < 4 {
                return Err(self.error_at(mark, "a blob starts with four bytes that give its alignment"));
            }
            self.metadata.blobs.insert(key, Attr::string(self.cx, blob));
            return Ok(());
        }
        if !self.eat("true") && !self.eat("false") {
            self.string_bytes()?;
        }
        let value = self.slice(mark.0, self.last_end).to_owned();
        self.metadata.foreign.push(Resource {
            section,
            group: group.to_owned(),
            key: written_key.to_owned(),
            value,
        });
        Ok(())
    }
}
