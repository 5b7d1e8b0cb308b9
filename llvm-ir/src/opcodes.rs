//! What each op of the dialect is in LLVM IR, and the flags that follow an opcode.

use rustc_hash::FxHashMap;
use unbraid_dialects::llvm::{self, CConv, FastMath, Intrinsic, NoWrap, Overflow};
use unbraid_ir::{Diagnostic, Dialect as _, Ir, Op, OpName, Result, Type};

use crate::function::intrinsics::{self, Signature};
use crate::text::{Piece, when};
use crate::types::{lanes, takes_fast_math};

/// How an op inside a function is written.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// It has no line: its uses spell its value.
    Constant,
    /// `add i32 %0, %1`
    Binary(Flag),
    /// `trunc i32 %0 to i8`
    Cast(Flag),
    /// `select i1 %0, i8 %1, i8 %2`
    Listed(Flag),
    ICmp,
    FCmp,
    ExtractValue,
    InsertValue,
    ShuffleVector,
    GetElementPtr,
    Alloca,
    Load,
    Store,
    AtomicRmw,
    CmpXchg,
    Fence,
    VaArg,
    Call,
    Invoke,
    CallIntrinsic,
    InlineAsm,
    Intrinsic(&'static Signature),
    LandingPad,
    Return,
    Br,
    CondBr,
    Switch,
    IndirectBr,
    BlockTag,
    /// `#dbg_value(...)`, by its name.
    Record(&'static str),
}

/// What an op's first property holds.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Plain,
    Wrapping,
    Liberties,
    /// This keyword, if the property is set.
    Keyword(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Opcode {
    /// What follows `llvm.` in the op's name, which is LLVM's name for most.
    pub(crate) word: &'static str,
    pub(crate) shape: Shape,
}

fn shape(word: &str) -> Option<Shape> {
    use Flag::{Keyword, Liberties, Plain, Wrapping};
    use Shape::*;
    Some(match word {
        "mlir.constant"
        | "mlir.undef"
        | "mlir.poison"
        | "mlir.zero"
        | "mlir.none"
        | "mlir.addressof"
        | "dso_local_equivalent"
        | "blockaddress" => Constant,
        "and" | "xor" | "srem" | "urem" => Binary(Plain),
        "add" | "sub" | "mul" | "shl" => Binary(Wrapping),
        "sdiv" | "udiv" | "ashr" | "lshr" => Binary(Keyword(" exact")),
        "or" => Binary(Keyword(" disjoint")),
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => Binary(Liberties),
        "sext" | "sitofp" | "fptosi" | "fptoui" | "fpext" | "fptrunc" | "ptrtoint" | "inttoptr"
        | "bitcast" | "addrspacecast" => Cast(Plain),
        "zext" | "uitofp" => Cast(Keyword(" nneg")),
        "trunc" => Cast(Wrapping),
        "freeze" | "extractelement" | "insertelement" | "resume" | "unreachable" => Listed(Plain),
        "fneg" | "select" => Listed(Liberties),
        "icmp" => ICmp,
        "fcmp" => FCmp,
        "extractvalue" => ExtractValue,
        "insertvalue" => InsertValue,
        "shufflevector" => ShuffleVector,
        "getelementptr" => GetElementPtr,
        "alloca" => Alloca,
        "load" => Load,
        "store" => Store,
        "atomicrmw" => AtomicRmw,
        "cmpxchg" => CmpXchg,
        "fence" => Fence,
        "va_arg" => VaArg,
        "call" => Call,
        "invoke" => Invoke,
        "call_intrinsic" => CallIntrinsic,
        "inline_asm" => InlineAsm,
        "landingpad" => LandingPad,
        "return" => Return,
        "br" => Br,
        "cond_br" => CondBr,
        "switch" => Switch,
        "indirectbr" => IndirectBr,
        "blocktag" => BlockTag,
        "intr.dbg.value" => Record("#dbg_value"),
        "intr.dbg.declare" => Record("#dbg_declare"),
        "intr.dbg.label" => Record("#dbg_label"),
        _ => Intrinsic(intrinsics::signature(word.strip_prefix("intr.")?)),
    })
}

/// The opcodes of the kinds of op that have been met.
#[derive(Default)]
pub(crate) struct Opcodes(FxHashMap<OpName, Opcode>);

impl Opcodes {
    #[inline]
    pub(crate) fn of(&mut self, ir: &Ir, op: Op) -> Result<Opcode> {
        known_properties(ir, op)?;
        let name = op.name(ir);
        if let Some(&opcode) = self.0.get(&name) {
            return Ok(opcode);
        }
        let own = name.as_static_str().filter(|_| name.dialect() == Some(llvm::Dialect::dialect_name()));
        let word = own.and_then(|name| name.strip_prefix("llvm.")).ok_or_else(|| foreign(ir, op))?;
        let shape = shape(word).ok_or("it must stand directly in a module")?;
        let word = Intrinsic::of(ir, op).map_or(word, Intrinsic::name);
        Ok(*self.0.entry(name).or_insert(Opcode { word, shape }))
    }
}

/// Why an op that the dialect does not declare cannot be written.
#[cold]
pub(crate) fn foreign(ir: &Ir, op: Op) -> Diagnostic {
    if op.name(ir).dialect_str(ir) == "llvm" {
        return "the `llvm` dialect does not declare it".into();
    }
    Diagnostic::new("it is not in the `llvm` dialect").with_note("lower it first, as `--lower-to-llvm` does")
}

#[inline]
pub(crate) fn known_properties(ir: &Ir, op: Op) -> Result {
    match op.undeclared_properties(ir).filter(|_| op.name(ir).is_known()) {
        Some(others) => Err(format!("the meaning of `{}` is not known", others.display(ir)).into()),
        None => Ok(()),
    }
}

/// Says that `op` is at fault, unless an op inside it already is.
#[cold]
pub(crate) fn blame(ir: &Ir, op: Op, cause: Diagnostic) -> Diagnostic {
    const FAULT: &str = "cannot be written as LLVM IR: ";
    if cause.message().contains(FAULT) { cause } else { op.error(ir, cause.with_prefix(FAULT)) }
}

impl Flag {
    /// Appends the flags of `op`, each after a space.
    #[inline]
    pub(crate) fn put(self, ir: &Ir, op: Op, out: &mut String) {
        let property = || op.property_at(ir, 0);
        match self {
            Self::Plain => {}
            Self::Keyword(keyword) => put!(*out, when(property().is_some(), keyword)),
            Self::Wrapping => put!(*out, property().and_then(|flags| flags.cast::<Overflow>(ir))),
            Self::Liberties => {
                put!(*out, liberties(ir, op, property().and_then(|it| it.cast::<FastMath>(ir))))
            }
        }
    }
}

/// The fast-math flags, if LLVM lets the result of `op` have them.
pub(crate) fn liberties(ir: &Ir, op: Op, flags: Option<FastMath>) -> Option<FastMath> {
    flags.filter(|flags| !flags.is_empty() && op.result_types(ir).any(|ty| takes_fast_math(ir, ty)))
}

impl Piece for Overflow {
    fn put(self, out: &mut String) {
        put!(*out, when(self.contains(Self::NUW), " nuw"), when(self.contains(Self::NSW), " nsw"));
    }
}

impl Piece for NoWrap {
    fn put(self, out: &mut String) {
        let signed =
            when(self.contains(Self::INBOUNDS), " inbounds").or(when(self.contains(Self::NUSW), " nusw"));
        put!(*out, signed, when(self.contains(Self::NUW), " nuw"));
    }
}

impl Piece for FastMath {
    fn put(self, out: &mut String) {
        if self == Self::FAST {
            return put!(*out, " fast");
        }
        let words = [" nnan", " ninf", " nsz", " arcp", " contract", " afn", " reassoc"];
        (0..).zip(words).for_each(|(bit, word)| put!(*out, when(self.bits() >> bit & 1 != 0, word)));
    }
}

/// The dialect's keywords for most conventions are not LLVM's, which also reads their numbers.
impl Piece for CConv {
    fn put(self, out: &mut String) {
        match self {
            Self::C => {}
            Self::Fast | Self::Cold | Self::Tail | Self::Swift | Self::PreserveMost | Self::PreserveAll => {
                put!(*out, " ", self.keyword());
            }
            _ => put!(*out, " cc ", self.value()),
        }
    }
}

/// The opcode of a cast, which has passed a verifier that is less strict than LLVM's.
pub(crate) fn cast_word(ir: &Ir, word: &'static str, from: Type, to: Type) -> Result<&'static str> {
    if from == to {
        return Ok("bitcast");
    }
    let width = |ty: Type| ty.element_or_self(ir).bit_width(ir).map(u64::from);
    let size = |ty: Type| {
        let (length, scalable) = lanes(ir, ty).unwrap_or((1, false));
        width(ty).map(|width| (width.saturating_mul(length), scalable))
    };
    let is_valid = match (word, width(from).zip(width(to))) {
        ("bitcast", Some(_)) => size(from) == size(to),
        _ if lanes(ir, from) != lanes(ir, to) => false,
        ("trunc" | "fptrunc", Some((from, to))) => from > to,
        ("fpext", Some((from, to))) => from < to,
        _ => true,
    };
    if is_valid {
        return Ok(word);
    }
    Err(format!("LLVM has no `{word}` from `{}` to `{}`", from.display(ir), to.display(ir)).into())
}
