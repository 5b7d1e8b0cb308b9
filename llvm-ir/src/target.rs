//! The lines that open a module: its data layout, its triple and its assembly.

use unbraid_dialects::llvm::{Node, Ptr};
use unbraid_ir::{Attr, Context, DataLayout, Ir, Op, Result, TypeKind};

use crate::text::{Quoted, quoted};

/// The keys of a `dlti.dl_spec` whose value is a number that LLVM leaves out if it is zero, and its letter.
const LETTERS: [(&str, &str); 4] = [
    ("dlti.stack_alignment", "S"),
    ("dlti.program_memory_space", "P"),
    ("dlti.alloca_memory_space", "A"),
    ("dlti.global_memory_space", "G"),
];

/// The string that `module` has under `name`.
pub(crate) fn string<'a>(ir: &'a Ir, module: Op, name: &str) -> Result<Option<&'a [u8]>> {
    let text = |value: Attr| value.as_bytes(ir).ok_or_else(|| format!("`{name}` must be a string").into());
    module.attribute(ir, name).map(text).transpose()
}

/// The strings that `module` lists under `name`.
pub(crate) fn strings<'a>(ir: &'a Ir, module: Op, name: &str) -> Result<Vec<&'a [u8]>> {
    let Some(list) = module.attribute(ir, name) else { return Ok(Vec::new()) };
    let items = Node::of(ir, list).map(|node| node.list(ir, "libs")).or(list.as_array(ir));
    let texts = items.and_then(|items| items.iter().map(|item| item.as_bytes(ir)).collect());
    texts.ok_or_else(|| format!("`{name}` must be a list of strings").into())
}

pub(crate) fn put_header(ir: &Ir, module: Op, out: &mut String) -> Result {
    if let Some(layout) = string(ir, module, "llvm.data_layout")? {
        put!(*out, "target datalayout = ", Quoted(layout), "\n");
    } else if let Some(spec) = module.attribute(ir, "dlti.dl_spec") {
        let mut parts = Vec::new();
        for (key, value) in DataLayout::entries(ir, spec) {
            let unreadable = || format!("`{}` is no layout of `{}`", value.display(ir), key.display(ir));
            parts.extend(layout_part(ir, key, value).ok_or_else(unreadable)?);
        }
        put!(*out, (!parts.is_empty()).then_some(("target datalayout = ", quoted(&parts.join("-")), "\n")));
    }
    put!(*out, string(ir, module, "llvm.target_triple")?.map(|it| ("target triple = ", Quoted(it), "\n")));
    for line in strings(ir, module, "llvm.module_asm")? {
        put!(*out, "module asm ", Quoted(line), "\n");
    }
    Ok(())
}

/// What an entry of a `dlti.dl_spec` adds to LLVM's string, which may be nothing. It is `None` if it is malformed.
fn layout_part(cx: &Context, key: Attr, value: Attr) -> Option<Option<String>> {
    let colons = |numbers: &[i64]| numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(":");
    let sizes = || {
        let sizes = value.elements(cx).filter(|sizes| sizes.len() <= 4)?;
        Some(colons(&sizes.map(|size| size.as_i64(cx)).collect::<Option<Vec<_>>>()?))
    };
    Some(match (key.as_type(cx), key.as_str(cx).unwrap_or_default()) {
        (Some(ty), _) => match ty.kind(cx) {
            TypeKind::Integer { width, .. } => Some(joined!("i", width, ":", &sizes()?)),
            TypeKind::Float(kind) => Some(joined!("f", kind.width(), ":", &sizes()?)),
            _ if let Some(pointer) = ty.cast::<Ptr>(cx) => {
                Some(joined!("p", pointer.address_space(cx), ":", &sizes()?))
            }
            _ => None,
        },
        (_, "dlti.endianness") => Some(if value.as_str(cx)? == "big" { "E" } else { "e" }.to_owned()),
        (_, "dlti.mangling_mode") => Some(joined!("m:", value.as_str(cx)?)),
        (_, "dlti.legal_int_widths") => Some(joined!("n", &colons(value.as_dense_array(cx)?))),
        (_, "dlti.function_pointer_alignment") => {
            let text = value.display(cx).to_string();
            let (bits, dependence) = text.split_once('<')?.1.split_once(',')?;
            let bits = bits.trim().parse::<u64>().ok()?;
            (bits != 0).then(|| joined!(if dependence.contains("true") { "Fn" } else { "Fi" }, bits))
        }
        (_, key) => match LETTERS.iter().find(|(name, _)| *name == key) {
            Some(&(_, letter)) => {
                Some(value.as_i64(cx)?).filter(|&number| number != 0).map(|it| joined!(letter, it))
            }
            None => None,
        },
    })
}
