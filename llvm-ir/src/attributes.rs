//! The attributes of parameters, functions and calls.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::{Call, Function, Node};
use unbraid_ir::{Attr, Context, Ir, Result};

use crate::text::{List, Piece, Quoted, quoted, when};
use crate::types::Types;

/// The attributes of functions that LLVM writes as a bare keyword.
const KEYWORDS: &str = "alwaysinline argmemonly builtin cold convergent coro_elide_safe \
    coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable \
    inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable minsize mustprogress naked nobuiltin \
    nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline \
    nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync \
    nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly \
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory \
    sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculatable ssp sspreq sspstrong strictfp uwtable willreturn \
    writeonly";

/// Properties of a function that are set or not, and what stands for each.
const FUNCTION_FLAGS: [(usize, &str); 15] = [
    (Function::ALWAYS_INLINE_SLOT, "alwaysinline"),
    (Function::CONVERGENT_SLOT, "convergent"),
    (Function::INLINE_HINT_SLOT, "inlinehint"),
    (Function::NO_INLINE_SLOT, "noinline"),
    (Function::NO_UNWIND_SLOT, "nounwind"),
    (Function::OPTIMIZE_NONE_SLOT, "optnone"),
    (Function::WILL_RETURN_SLOT, "willreturn"),
    (Function::ARM_STREAMING_SLOT, r#""aarch64_pstate_sm_enabled""#),
    (Function::ARM_LOCALLY_STREAMING_SLOT, r#""aarch64_pstate_sm_body""#),
    (Function::ARM_STREAMING_COMPATIBLE_SLOT, r#""aarch64_pstate_sm_compatible""#),
    (Function::ARM_NEW_ZA_SLOT, r#""aarch64_new_za""#),
    (Function::ARM_IN_ZA_SLOT, r#""aarch64_in_za""#),
    (Function::ARM_OUT_ZA_SLOT, r#""aarch64_out_za""#),
    (Function::ARM_INOUT_ZA_SLOT, r#""aarch64_inout_za""#),
    (Function::ARM_PRESERVES_ZA_SLOT, r#""aarch64_preserves_za""#),
];

/// Properties of a function that LLVM holds as a string, and the key of each.
const FUNCTION_STRINGS: [(usize, &str); 14] = [
    (Function::DENORMAL_FP_MATH_SLOT, "denormal-fp-math"),
    (Function::DENORMAL_FP_MATH_F32_SLOT, "denormal-fp-math-f32"),
    (Function::FP_CONTRACT_SLOT, "fp-contract"),
    (Function::FRAME_POINTER_SLOT, "frame-pointer"),
    (Function::INSTRUMENT_FUNCTION_ENTRY_SLOT, "instrument-function-entry"),
    (Function::INSTRUMENT_FUNCTION_EXIT_SLOT, "instrument-function-exit"),
    (Function::NO_INFS_FP_MATH_SLOT, "no-infs-fp-math"),
    (Function::NO_NANS_FP_MATH_SLOT, "no-nans-fp-math"),
    (Function::NO_SIGNED_ZEROS_FP_MATH_SLOT, "no-signed-zeros-fp-math"),
    (Function::PREFER_VECTOR_WIDTH_SLOT, "prefer-vector-width"),
    (Function::RECIPROCAL_ESTIMATES_SLOT, "reciprocal-estimates"),
    (Function::TARGET_CPU_SLOT, "target-cpu"),
    (Function::TARGET_FEATURES_SLOT, "target-features"),
    (Function::TUNE_CPU_SLOT, "tune-cpu"),
];

const CALL_FLAGS: [(usize, &str); 6] = [
    (Call::ALWAYS_INLINE_SLOT, "alwaysinline"),
    (Call::CONVERGENT_SLOT, "convergent"),
    (Call::INLINE_HINT_SLOT, "inlinehint"),
    (Call::NO_INLINE_SLOT, "noinline"),
    (Call::NO_UNWIND_SLOT, "nounwind"),
    (Call::WILL_RETURN_SLOT, "willreturn"),
];

/// The kinds of memory besides `other`, as the dialect and LLVM name them, and the place of each one's two bits.
const MEMORIES: [(&str, &str, u32); 5] = [
    ("argMem", "argmem", 0),
    ("inaccessibleMem", "inaccessiblemem", 2),
    ("errnoMem", "errnomem", 4),
    ("targetMem0", "target_mem0", 8),
    ("targetMem1", "target_mem1", 10),
];

/// The number of a set of attributes, written ` #0`. The empty set has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Group(Option<u32>);

impl Piece for Group {
    fn put(self, out: &mut String) {
        put!(*out, self.0.map(|number| (" #", number)));
    }
}

#[derive(Default)]
pub(crate) struct Attributes {
    /// The text of each dictionary of a parameter's attributes, and of each list that passes through.
    texts: FxHashMap<Attr, Rc<str>>,
    groups: FxHashMap<String, u32>,
    /// The lines that define the groups.
    pub(crate) definitions: String,
}

impl Attributes {
    /// The attributes of the parameter at `index`, each after a space. Those that are not LLVM's are skipped.
    #[inline]
    pub(crate) fn parameter(
        &mut self,
        cx: &Context,
        types: &mut Types<'_>,
        dictionaries: Option<&[Attr]>,
        index: usize,
    ) -> Result<Option<&str>> {
        let Some(&dictionary) = dictionaries.and_then(|all| all.get(index)) else { return Ok(None) };
        let text = self.cached(dictionary, |text| {
            for entry in dictionary.as_dictionary(cx).unwrap_or_default() {
                let name = entry.name.as_str(cx).unwrap_or_default();
                if let Some(word) = name.strip_prefix("llvm.").or(when(name == "elementtype", name)) {
                    put_parameter(cx, types, word, entry.value, text)?;
                }
            }
            Ok(())
        });
        text.map(Some)
    }

    fn cached(&mut self, key: Attr, write: impl FnOnce(&mut String) -> Result) -> Result<&str> {
        use std::collections::hash_map::Entry;
        Ok(match self.texts.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut text = String::new();
                write(&mut text)?;
                new.insert(text.into())
            }
        })
    }

    /// The group of these attributes, each of which follows a space.
    pub(crate) fn group(&mut self, text: &str) -> Group {
        if text.is_empty() {
            return Group(None);
        }
        Group(self.groups.get(text).copied().or_else(|| {
            let number = self.groups.len() as u32;
            put!(self.definitions, "attributes #", number, " = {", text, " }\n");
            self.groups.insert(text.to_owned(), number);
            Some(number)
        }))
    }

    pub(crate) fn of_function(&mut self, ir: &Ir, function: Function) -> Result<Group> {
        let node = |slot| Node::of(ir, function.property_at(ir, slot)?);
        let mut text = self.passthrough(ir, function.property_at(ir, Function::PASSTHROUGH_SLOT))?.to_owned();
        for (slot, word) in FUNCTION_FLAGS {
            put!(text, function.property_at(ir, slot).map(|_| (" ", word)));
        }
        put_memory_effects(ir, function.memory_effects(ir), &mut text);
        let tables = node(Function::UWTABLE_KIND_SLOT).and_then(|kind| kind.text(ir, "uwtableKind"));
        put!(text, tables.filter(|&kind| kind != "none").map(|kind| (" uwtable(", kind, ")")));
        if let Some(range) = node(Function::VSCALE_RANGE_SLOT) {
            put!(
                text,
                " vscale_range(",
                range.number(ir, "minRange"),
                ",",
                range.number(ir, "maxRange"),
                ")"
            );
        }
        for (slot, key) in FUNCTION_STRINGS {
            if let Some(value) = function.property_at(ir, slot) {
                put!(text, " ", quoted(key), "=", Quoted(&string_value(ir, value)));
            }
        }
        Ok(self.group(&text))
    }

    pub(crate) fn of_call(&mut self, ir: &Ir, call: Call) -> Group {
        let mut text = String::new();
        for (slot, word) in CALL_FLAGS {
            put!(text, call.property_at(ir, slot).map(|_| (" ", word)));
        }
        put_memory_effects(ir, call.memory_effects(ir), &mut text);
        self.group(&text)
    }

    /// A list of attributes by LLVM's own names: each is a key, or a list of a key and a value.
    pub(crate) fn passthrough(&mut self, cx: &Context, list: Option<Attr>) -> Result<&str> {
        let Some(list) = list else { return Ok("") };
        self.cached(list, |text| {
            list.as_array(cx).unwrap_or_default().iter().try_for_each(|&item| {
                let unreadable = || format!("`{}` is no attribute of LLVM", item.display(cx)).into();
                put_passed(cx, item, text).ok_or_else(unreadable)
            })
        })
    }
}

fn put_parameter(cx: &Context, types: &mut Types<'_>, word: &str, value: Attr, out: &mut String) -> Result {
    let misfit = || format!("`llvm.{word}` cannot have the value `{}`", value.display(cx));
    let number = || value.as_i64(cx).ok_or_else(misfit);
    match word {
        "allocalign" | "allocptr" | "dead_on_return" | "dead_on_unwind" | "immarg" | "inreg" | "nest"
        | "noalias" | "nofree" | "nonnull" | "noundef" | "readnone" | "readonly" | "returned" | "signext"
        | "writable" | "writeonly" | "zeroext" => put!(*out, " ", word),
        "nocapture" => put!(*out, " captures(none)"),
        "align" | "alignstack" | "dereferenceable" | "dereferenceable_or_null" | "nofpclass"
            if number()? == 0 => {}
        "align" => put!(*out, " align ", number()?),
        "alignstack" | "dereferenceable" | "dereferenceable_or_null" | "nofpclass" => {
            put!(*out, " ", word, "(", number()?, ")");
        }
        "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => {
            put!(*out, " ", word, "(", &types.spell(value.as_type(cx).ok_or_else(misfit)?)?, ")");
        }
        "range" => {
            let bound = |name| Node::of(cx, value).and_then(|range| range.get(cx, name)).ok_or_else(misfit);
            let ty = types.spell(bound("lower")?.ty(cx).ok_or_else(misfit)?)?;
            let [lower, upper] =
                [bound("lower")?, bound("upper")?].map(|it| it.as_int(cx).map(|it| it.to_string()));
            put!(*out, " range(", &ty, " ", lower.as_ref(), ", ", upper.as_ref(), ")");
        }
        _ => {}
    }
    Ok(())
}

/// A string or a truth value, or the one field of a node, as the value of a string attribute.
fn string_value(cx: &Context, value: Attr) -> Vec<u8> {
    let value = Node::of(cx, value).map_or(Some(value), |node| Some(node.fields(cx).next()?.1));
    match value.as_slice() {
        [truth] if let Some(truth) = truth.as_bool() => truth.to_string().into_bytes(),
        [list] if let Some(items) = list.as_array(cx) => {
            items.iter().filter_map(|item| item.as_bytes(cx)).collect::<Vec<_>>().join(&b',')
        }
        _ => value.and_then(|text| text.as_bytes(cx)).unwrap_or_default().to_vec(),
    }
}

fn put_memory_effects(cx: &Context, effects: Option<Attr>, out: &mut String) {
    if let Some(effects) = effects.and_then(|effects| Node::of(cx, effects)) {
        put_memory(effects.text(cx, "other"), MEMORIES.map(|(field, ..)| effects.text(cx, field)), out);
    }
}

fn put_memory(other: Option<&str>, accesses: [Option<&str>; 5], out: &mut String) {
    put!(*out, " memory(", other);
    for ((_, memory, _), access) in MEMORIES.into_iter().zip(accesses).filter(|&(_, access)| access != other)
    {
        put!(*out, ", ", memory, ": ", access);
    }
    put!(*out, ")");
}

fn put_passed(cx: &Context, item: Attr, out: &mut String) -> Option<()> {
    let (key, value) = match item.as_array(cx) {
        Some(&[key, value]) => (key.as_bytes(cx)?, value.as_bytes(cx)?),
        _ => (item.as_bytes(cx)?, &[][..]),
    };
    // An attribute with a number has it packed as LLVM does in memory.
    let number = || str::from_utf8(value).ok()?.parse::<u64>().ok();
    let halves = || number().map(|number| ((number >> 32) as u32, number as u32));
    match key {
        b"alignstack" => put!(*out, " alignstack=", number()?),
        b"allocsize" => {
            let (size, count) = halves()?;
            put!(*out, " allocsize(", size, (count != u32::MAX).then_some((",", count)), ")");
        }
        b"allockind" => {
            let (bits, kinds) =
                (number()?, ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"]);
            let kinds: Vec<_> =
                (0..).zip(kinds).filter_map(|(bit, kind)| when(bits >> bit & 1 != 0, kind)).collect();
            put!(*out, " allockind(", quoted(&kinds.join(",")), ")");
        }
        b"memory" => {
            let bits = number()?;
            let access =
                |place: u32| Some(["none", "read", "write", "readwrite"][(bits >> place & 3) as usize]);
            put_memory(access(6), MEMORIES.map(|(.., place)| access(place)), out);
        }
        b"uwtable" if !value.is_empty() => {
            put!(*out, ["", " uwtable(sync)", " uwtable"].get(number()? as usize).copied()?)
        }
        b"vscale_range" => put!(*out, " vscale_range(", List(<[u32; 2]>::from(halves()?)), ")"),
        _ => match KEYWORDS.split(' ').find(|keyword| keyword.as_bytes() == key) {
            Some(keyword) => put!(*out, " ", value.is_empty().then_some(keyword)?),
            None => put!(*out, " ", Quoted(key), (!value.is_empty()).then_some(("=", Quoted(value)))),
        },
    }
    Some(())
}
