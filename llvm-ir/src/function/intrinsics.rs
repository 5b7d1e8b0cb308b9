//! The `llvm.intr.*` ops, as calls of the functions that they stand for.

use smallvec::SmallVec;
use unbraid_dialects::llvm::{ExceptionBehavior, FastMath, RoundingMode, field_type};
use unbraid_ir::{Attr, Op, Result, Type};

use self::Part::{Aligned, Exceptions, Operand, OrPoison, Output, Property, Rounding, Scope, SecondField};
use super::Body;
use crate::module::{Tables, alignment};
use crate::opcodes::liberties;
use crate::text::{List, comma};
use crate::types::mangle;

/// An argument of the call, or where a type in its name comes from.
#[derive(Clone, Copy)]
enum Part {
    Operand(usize),
    /// An operand that has the op's `alignment`.
    Aligned(usize),
    /// An operand that may be left out, and has the type of the result.
    OrPoison(usize),
    /// The number in this property.
    Property(&'static str),
    Rounding,
    Exceptions,
    /// The list of the op's `scope`.
    Scope,
    Output,
    SecondField,
}

pub(crate) struct Signature {
    /// The ops' names after `llvm.intr.`, with spaces between them. One that ends in a dot stands for all that
    /// start so.
    names: &'static str,
    /// The types that follow the name.
    overloads: &'static [Part],
    /// With none, they are the operands.
    arguments: &'static [Part],
}

const fn row(names: &'static str, overloads: &'static [Part], arguments: &'static [Part]) -> Signature {
    Signature { names, overloads, arguments }
}

const A: Part = Operand(0);
const B: Part = Operand(1);
const C: Part = Operand(2);
const VOLATILE: Part = Property("isVolatile");
const LENGTH: Part = Property("len");
const ROWS: Part = Property("rows");
const COLUMNS: Part = Property("columns");

/// Most are overloaded on their first operand, and take just their operands.
static USUAL: Signature = row("", &[A], &[]);

#[rustfmt::skip]
static SIGNATURES: &[Signature] = &[
    row("coro.align coro.size stacksave stepvector vector.interleave2 vp.merge vp.select vscale", &[Output], &[]),
    row("assume coro. debugtrap trap", &[], &[]),
    row("annotation ldexp powi ptr.annotation ptrmask var.annotation vp.store", &[A, B], &[]),
    row(
        "get.active.lane.mask llrint llround lrint lround scmp ucmp vp.fpext vp.fptosi vp.fptoui vp.fptrunc \
         vp.inttoptr vp.load vp.ptrtoint vp.sext vp.sitofp vp.trunc vp.uitofp vp.zext",
        &[Output, A], &[],
    ),
    row("vector.reduce.fadd vector.reduce.fmul vp.reduce.", &[B], &[]),
    row("frexp", &[A, SecondField], &[]),
    row("abs", &[A], &[A, Property("is_int_min_poison")]),
    row("ctlz cttz", &[A], &[A, Property("is_zero_poison")]),
    row("is.fpclass", &[A], &[A, Property("bit")]),
    row("expect.with.probability", &[A], &[A, B, Property("prob")]),
    row("ubsantrap", &[], &[Property("failureKind")]),
    row("experimental.constrained.fpext", &[Output, A], &[A, Exceptions]),
    row("experimental.constrained.", &[Output, A], &[A, Rounding, Exceptions]),
    row("experimental.noalias.scope.decl", &[], &[Scope]),
    row("vector.extract", &[Output, A], &[A, Property("pos")]),
    row("vector.insert", &[A, B], &[A, B, Property("pos")]),
    row("matrix.transpose", &[A], &[A, ROWS, COLUMNS]),
    row("matrix.multiply", &[Output, A, B], &[A, B, Property("lhs_rows"), Property("lhs_columns"), Property("rhs_columns")]),
    row("matrix.column.major.load", &[Output, B], &[A, B, VOLATILE, ROWS, COLUMNS]),
    row("matrix.column.major.store", &[A, C], &[A, B, C, VOLATILE, ROWS, COLUMNS]),
    row("memcpy memmove", &[A, B, C], &[A, B, C, VOLATILE]),
    row("memset", &[A, C], &[A, B, C, VOLATILE]),
    row("memcpy.inline", &[A, B, LENGTH], &[A, B, LENGTH, VOLATILE]),
    row("memset.inline", &[A, LENGTH], &[A, B, LENGTH, VOLATILE]),
    row("masked.gather masked.load", &[Output, A], &[Aligned(0), B, OrPoison(2)]),
    row("masked.scatter masked.store", &[A, B], &[A, Aligned(1), C]),
    row("masked.expandload", &[Output], &[]),
    row("experimental.vp.strided.load", &[Output, A, B], &[]),
    row("experimental.vp.strided.store", &[A, B, C], &[]),
    row("prefetch", &[A], &[A, Property("rw"), Property("hint"), Property("cache")]),
    row("invariant.start", &[A], &[Property("size"), A]),
    row("invariant.end", &[B], &[A, Property("size"), B]),
];

pub(crate) fn signature(name: &str) -> &'static Signature {
    let is_named = |own: &str| own == name || own.ends_with('.') && name.starts_with(own);
    SIGNATURES.iter().find(|signature| signature.names.split(' ').any(is_named)).unwrap_or(&USUAL)
}

impl Body<'_, '_> {
    pub(super) fn put_intrinsic(&mut self, op: Op, word: &str, signature: &Signature) -> Result {
        let ir = self.tables.ir;
        if word == "coro.end" && op.is_used(ir) {
            return Err("its result is used, and in LLVM it has none".into());
        }
        let mut name = match word {
            "vastart" | "vaend" | "vacopy" => joined!("llvm.va_", &word[2..]),
            _ => joined!("llvm.", word),
        };
        for &part in signature.overloads {
            put!(name, ".");
            mangle(ir, self.type_of(op, part).ok_or("the type of its result is not LLVM's")?, &mut name);
        }
        let count = if word == "assume" { 1 } else { op.operand_count(ir) };
        let arguments: SmallVec<[Part; 6]> = if signature.arguments.is_empty() {
            (0..count).map(Operand).collect()
        } else {
            signature.arguments.into()
        };

        let list = |name| op.property(ir, name).and_then(|list| list.as_array(ir));
        let flags = op.property(ir, "fastmathFlags").and_then(|flags| flags.cast::<FastMath>(ir));
        put!(*self.out, "call", liberties(ir, op, flags));
        self.put_output(op, list("res_attrs"), None)?;
        put!(*self.out, "@", &name, "(");
        let dictionaries = list("arg_attrs");
        for (index, &part) in arguments.iter().enumerate() {
            put!(*self.out, comma(index));
            self.put_part(op, part, dictionaries)?;
        }
        let is_strict = matches!(arguments.last(), Some(Exceptions));
        put!(*self.out, ")", is_strict.then(|| self.tables.attributes.group(" strictfp")));
        self.put_bundles(op);
        self.put_mark(op.property(ir, "nontemporal").is_some(), "nontemporal", "i32 1");
        op.name(ir).property_slot("access_groups").map_or(Ok(()), |slot| self.put_aliasing(op, slot))?;
        self.declare(op, name, &arguments)
    }

    /// It is `None` for metadata.
    fn type_of(&self, op: Op, part: Part) -> Option<Type> {
        let ir = self.tables.ir;
        match part {
            Operand(index) | Aligned(index) => op.operand_types(ir).nth(index),
            Output | OrPoison(_) => op.result_types(ir).next(),
            SecondField => field_type(ir, op.result_types(ir).next()?, &[1]),
            Property(name) => {
                op.property(ir, name)?.ty(ir).map(|ty| if ty == Type::INDEX { Type::I64 } else { ty })
            }
            Rounding | Exceptions | Scope => None,
        }
    }

    fn put_part(&mut self, op: Op, part: Part, dictionaries: Option<&[Attr]>) -> Result {
        let ty = self.type_of(op, part);
        let (Tables { ir, types, attributes, constants, metadata, .. }, locals) =
            (&mut *self.tables, self.locals);
        let property = |name| op.property(ir, name);
        match part {
            Operand(index) | Aligned(index) | OrPoison(index)
                if let Some(value) = op.operands(ir).nth(index) =>
            {
                let bytes = matches!(part, Aligned(_)).then(|| property("alignment")?.as_i64(ir)).flatten();
                put!(*self.out, locals.ty(value), attributes.parameter(ir, types, dictionaries, index)?);
                put!(*self.out, alignment(" ", bytes.map(|bytes| bytes as u64))?, " ", locals.name(value));
            }
            Property(name) if let Some((value, ty)) = property(name).zip(ty) => {
                constants.literal(value, ty)?.put_typed(ir, types, self.out)?;
            }
            Rounding => {
                let mode = property("roundingmode").and_then(|mode| mode.cast::<RoundingMode>(ir));
                put!(*self.out, "metadata !\"round.", mode.map(RoundingMode::keyword), "\"");
            }
            Exceptions => {
                let behavior =
                    property("fpExceptionBehavior").and_then(|it| it.cast::<ExceptionBehavior>(ir));
                put!(*self.out, "metadata !\"fpexcept.", behavior.map(ExceptionBehavior::keyword), "\"");
            }
            Scope => put!(*self.out, "metadata ", metadata.nodes(property("scope").as_slice())),
            _ => put!(*self.out, locals.ty(op.result(ir)), " poison"),
        }
        Ok(())
    }

    /// Declares the intrinsic, unless that is done. LLVM gives it its attributes.
    fn declare(&mut self, op: Op, name: String, arguments: &[Part]) -> Result {
        let ir = self.tables.ir;
        if self.tables.intrinsics.contains(&name) {
            return Ok(());
        }
        // LLVM declares one that is overloaded on an aggregate as it reads each call.
        if self.tables.symbols.lookup(ir, &name).is_none() && !name.contains(".aggregate") {
            let mut inputs = Vec::new();
            for &part in arguments {
                inputs.push(
                    self.type_of(op, part).map_or(Ok("metadata".into()), |ty| self.tables.types.spell(ty))?,
                );
            }
            let output = self.locals.result(ir, op).map_or("void", |_| self.locals.ty(op.result(ir)));
            put!(self.tables.declarations, "declare ", output, " @", &name, "(", List(&inputs), ")\n");
        }
        self.tables.intrinsics.insert(name);
        Ok(())
    }
}
