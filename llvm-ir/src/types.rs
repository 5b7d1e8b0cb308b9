//! The spelling of types. Each is worked out once, after its parts.
//!
//! A struct or array whose spelling is long is given a number and defined on a line of its own. So the output
//! is proportional to the number of distinct types, however they nest and share.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use unbraid_dialects::llvm::{
    Array, Func, Label, Metadata, PpcFp128, Ptr, Struct, Target, Token, Void, X86Amx,
};
use unbraid_ir::{Attr, Context, FloatKind, Result, Signedness, Type, TypeKind};

use crate::text::{List, Piece, checked_name, quoted, when};

const LONGEST_SPELLING: usize = 1024;
const WIDEST_INTEGER: u32 = 1 << 23;

/// Each float of LLVM, its spelling, and its form in the name of an intrinsic.
const FLOATS: [(FloatKind, &str, &str); 6] = [
    (FloatKind::F32, "float", "f32"),
    (FloatKind::F64, "double", "f64"),
    (FloatKind::F16, "half", "f16"),
    (FloatKind::BF16, "bfloat", "bf16"),
    (FloatKind::F80, "x86_fp80", "f80"),
    (FloatKind::F128, "fp128", "f128"),
];

pub(crate) struct Types<'a> {
    cx: &'a Context,
    spellings: FxHashMap<Type, Rc<str>>,
    /// Those of the structs that are defined.
    names: FxHashSet<Attr>,
    numbered: u32,
    /// The lines that define the named and the numbered types.
    pub(crate) definitions: String,
}

impl<'a> Types<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        let (spellings, names) = Default::default();
        Self { cx, spellings, names, numbered: 0, definitions: String::new() }
    }

    #[inline]
    pub(crate) fn spell(&mut self, ty: Type) -> Result<Rc<str>> {
        match self.spellings.get(&ty) {
            Some(spelling) => Ok(spelling.clone()),
            None => self.learn(ty),
        }
    }

    #[cold]
    fn learn(&mut self, root: Type) -> Result<Rc<str>> {
        let mut pending = vec![root];
        while let Some(&ty) = pending.last() {
            let waiting = pending.len();
            if !self.spellings.contains_key(&ty) {
                let parts = parts(self.cx, ty);
                pending.extend(parts.iter().rev().filter(|part| !self.spellings.contains_key(part)));
                if pending.len() > waiting {
                    continue;
                }
                let spelling = self.compose(ty, &parts)?;
                let spelling = self.abbreviate(ty, spelling)?;
                self.spellings.insert(ty, spelling.into());
            }
            pending.pop();
        }
        Ok(self.spellings[&root].clone())
    }

    /// The whole spelling of a type whose parts have theirs.
    fn compose(&self, ty: Type, parts: &[Type]) -> Result<String> {
        let cx = self.cx;
        let lacking = || format!("LLVM has no type `{}`", ty.display(cx));
        let mut parts = parts.iter().map(|part| &self.spellings[part]);
        Ok(match ty.kind(cx) {
            TypeKind::Integer { width: width @ 1..=WIDEST_INTEGER, signedness: Signedness::Signless } => {
                joined!("i", width)
            }
            TypeKind::Float(kind) => {
                FLOATS.iter().find(|row| row.0 == kind).ok_or_else(lacking)?.1.to_owned()
            }
            TypeKind::Vector { shape: &[length @ 1..=0xFFFF_FFFF], scalable: &[scalable], .. } => {
                joined!("<", when(scalable, "vscale x "), length, " x ", parts.next(), ">")
            }
            _ if let Some(pointer) = ty.cast::<Ptr>(cx) => {
                joined!("ptr", address_space(pointer.address_space(cx)))
            }
            _ if let Some(array) = ty.cast::<Array>(cx) => {
                joined!("[", array.length(cx), " x ", parts.next(), "]")
            }
            _ if let Some(record) = ty.cast::<Struct>(cx) => match record.fields(cx) {
                Some(fields) => {
                    let (packed, pad) = (record.packed(cx), when(!fields.is_empty(), " "));
                    joined!(when(packed, "<"), "{", pad, List(parts), pad, "}", when(packed, ">"))
                }
                None if record.opaque(cx) => "opaque".to_owned(),
                None => return Err(format!("`{}` cannot hold itself", ty.display(cx)).into()),
            },
            _ if let Some(func) = ty.cast::<Func>(cx) => {
                let output = parts.next();
                let inputs = parts.map(|input| &**input).chain(when(func.variadic(cx), "..."));
                joined!(output, " (", List(inputs), ")")
            }
            _ if let Some(target) = ty.cast::<Target>(cx) => {
                let mut text = joined!("target(", quoted(target.name(cx)));
                parts.for_each(|part| put!(text, ", ", part));
                target.integers(cx).iter().for_each(|&number| put!(text, ", ", number));
                text + ")"
            }
            _ => word(cx, ty).ok_or_else(lacking)?.to_owned(),
        })
    }

    /// Defines the type if it has a name or needs a number, and gives what its uses write.
    fn abbreviate(&mut self, ty: Type, spelling: String) -> Result<String> {
        let cx = self.cx;
        let short = match ty.cast::<Struct>(cx).and_then(|record| record.name(cx)) {
            Some(name) if let Some(bytes @ [_, ..]) = name.as_bytes(cx) => {
                if !self.names.insert(name) {
                    return Err(format!("two different structs are called {}", name.display(cx)).into());
                }
                joined!("%", checked_name(bytes)?)
            }
            None if spelling.len() <= LONGEST_SPELLING || ty.is::<Func>(cx) => return Ok(spelling),
            _ => {
                self.numbered += 1;
                joined!("%", self.numbered - 1)
            }
        };
        put!(self.definitions, &short, " = type ", &spelling, "\n");
        Ok(short)
    }
}

fn parts(cx: &Context, ty: Type) -> SmallVec<[Type; 4]> {
    match ty.kind(cx) {
        TypeKind::Vector { element, .. } => [element][..].into(),
        _ if let Some(array) = ty.cast::<Array>(cx) => [array.element(cx)][..].into(),
        _ if let Some(record) = ty.cast::<Struct>(cx) => record.fields(cx).unwrap_or_default().into(),
        _ if let Some(func) = ty.cast::<Func>(cx) => [&[func.output(cx)], func.inputs(cx)].concat().into(),
        _ if let Some(target) = ty.cast::<Target>(cx) => target.types(cx).into(),
        _ => SmallVec::new(),
    }
}

fn word(cx: &Context, ty: Type) -> Option<&'static str> {
    let words = [
        (ty.is::<Void>(cx), "void"),
        (ty.is::<Token>(cx), "token"),
        (ty.is::<Label>(cx), "label"),
        (ty.is::<Metadata>(cx), "metadata"),
        (ty.is::<PpcFp128>(cx), "ppc_fp128"),
        (ty.is::<X86Amx>(cx), "x86_amx"),
    ];
    words.into_iter().find_map(|(is, word)| is.then_some(word))
}

/// ` addrspace(N)`, unless it is the default one.
pub(crate) fn address_space(space: u32) -> Option<impl Piece> {
    (space != 0).then_some((" addrspace(", space, ")"))
}

/// Appends the form that `ty` has in the name of an overloaded intrinsic. For an aggregate it is a stand-in,
/// which LLVM replaces when it reads the declaration.
pub(crate) fn mangle(cx: &Context, ty: Type, out: &mut String) {
    match ty.kind(cx) {
        TypeKind::Integer { width, .. } => put!(*out, "i", width),
        TypeKind::Float(kind) => put!(*out, FLOATS.iter().find(|row| row.0 == kind).map(|row| row.2)),
        TypeKind::Vector { shape: &[length], scalable: &[scalable], element } => {
            put!(*out, when(scalable, "nx"), "v", length);
            mangle(cx, element, out);
        }
        _ if let Some(pointer) = ty.cast::<Ptr>(cx) => put!(*out, "p", pointer.address_space(cx)),
        _ if ty.is::<PpcFp128>(cx) => put!(*out, "ppcf128"),
        _ => put!(*out, "aggregate"),
    }
}

/// The length of a vector, and whether it is scalable.
pub(crate) fn lanes(cx: &Context, ty: Type) -> Option<(u64, bool)> {
    match ty.kind(cx) {
        TypeKind::Vector { shape: &[length], scalable: &[scalable], .. } => Some((length as u64, scalable)),
        _ => None,
    }
}

/// How many fields or elements a type has. A scalable vector has its least number.
pub(crate) fn part_count(cx: &Context, ty: Type) -> Option<u64> {
    match ty.kind(cx) {
        _ if let Some(array) = ty.cast::<Array>(cx) => Some(array.length(cx)),
        _ if let Some(record) = ty.cast::<Struct>(cx) => Some(record.fields(cx)?.len() as u64),
        _ => Some(lanes(cx, ty)?.0),
    }
}

/// The type of a field or an element.
pub(crate) fn part_type(cx: &Context, ty: Type, index: u64) -> Option<Type> {
    match ty.kind(cx) {
        TypeKind::Vector { element, .. } => Some(element),
        _ if let Some(array) = ty.cast::<Array>(cx) => Some(array.element(cx)),
        _ => ty.cast::<Struct>(cx)?.fields(cx)?.get(index as usize).copied(),
    }
}

/// Whether LLVM lets an instruction with this result have fast-math flags.
pub(crate) fn takes_fast_math(cx: &Context, mut ty: Type) -> bool {
    if let Some(record) = ty.cast::<Struct>(cx).filter(|record| record.name(cx).is_none())
        && let Some([first, rest @ ..]) = record.fields(cx)
        && rest.iter().all(|field| field == first)
    {
        ty = *first;
    } else {
        while let Some(array) = ty.cast::<Array>(cx) {
            ty = array.element(cx);
        }
    }
    let scalar = ty.element_or_self(cx);
    scalar.as_float(cx).is_some() || scalar.is::<PpcFp128>(cx)
}
