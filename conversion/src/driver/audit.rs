//! What a full conversion checks once every op is legal: that nothing illegal hides where no rule looks.
//!
//! Each type and attribute is searched once, so a fault is reported for the first op that has it.

use rustc_hash::FxHashSet;
use unbraid_ir::builtin::UnrealizedConversionCast;
use unbraid_ir::interfaces::FunctionLike;
use unbraid_ir::{Attr, AttrKind, Diagnostic, Ir, Op, Part, Result, Type, TypeKind, Value};
use unbraid_typeconv::display_types;

use crate::setup::Setup;
use crate::{Legality, Report, reconcile_unrealized_casts};

/// How far into its root an audit goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    All,
    /// To the ops directly inside. What those hold has had an audit of its own.
    Symbols,
}

pub(super) fn audit(ir: &mut Ir, setup: &Setup, root: Op, depth: Depth) -> Result<(), Report> {
    let is_illegal = |rules: &[Legality]| matches!(rules.last(), Some(Legality::Illegal));
    let dialects = setup.target.dialects.iter().filter(|(_, rules)| is_illegal(rules));
    let illegal: Vec<&str> = dialects.map(|(name, _)| name.as_str()).collect();
    if illegal.is_empty() && setup.strict_dialects.is_empty() {
        return Ok(());
    }
    let mut audit = Audit { setup, illegal, searched: FxHashSet::default(), last_type: None, report: None };
    let mut casts = audit.walk(ir, root, depth);
    if !casts.is_empty() && !setup.strict_dialects.is_empty() {
        casts = reconcile_unrealized_casts(ir, root);
        casts.into_iter().for_each(|cast| audit.check_cast(ir, cast));
    }
    audit.report.map_or(Ok(()), Err)
}

/// How much a search minds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rigor {
    /// Types of illegal dialects, unless the converter keeps them.
    Lenient,
    /// Also attributes of illegal dialects.
    Strict,
    /// Also, inside a type attribute, any type that the converter changes.
    Property,
    /// As inside one.
    TypeAttribute,
}

struct Audit<'a> {
    setup: &'a Setup,
    illegal: Vec<&'a str>,
    searched: FxHashSet<(Part, Rigor)>,
    /// Most values have the type of the one before.
    last_type: Option<(Type, bool)>,
    report: Option<Report>,
}

impl Audit<'_> {
    /// Checks all ops but the casts, which it returns.
    fn walk(&mut self, ir: &Ir, root: Op, depth: Depth) -> Vec<Op> {
        let (mut walk, mut casts) = (root.walk(ir), Vec::new());
        while let Some(op) = walk.next() {
            op.prefetch(ir);
            if op.is::<UnrealizedConversionCast>(ir) {
                casts.push(op);
            } else if op.regions(ir).len() != 0
                && self.setup.target.recursive.contains_key(op.name(ir).as_str(ir))
            {
                walk.skip_regions();
            } else if let Err(fault) = self.check_op(ir, op) {
                self.report.get_or_insert_default().add_error(op.error(ir, fault));
            }
            if depth == Depth::Symbols && op != root {
                walk.skip_regions();
            }
        }
        casts
    }

    fn is_strict(&self, ir: &Ir, op: Op) -> bool {
        self.setup.strict_dialects.contains(&op.name(ir).dialect_str(ir))
    }

    fn check_op(&mut self, ir: &Ir, op: Op) -> Result {
        let (is_strict, converter) = (self.is_strict(ir, op), &self.setup.converter);
        let blocks = op.regions(ir).flat_map(|region| region.blocks(ir));
        for value in op.operands(ir).chain(op.results(ir)).chain(blocks.flat_map(|block| block.arguments(ir)))
        {
            match converter.is_legal_value(ir, value) {
                true => self.check_members(ir, value, is_strict)?,
                false if is_strict => return Err(left(ir, Part::Type(value.ty(ir)))),
                // The target lets this op keep its types.
                false => return Ok(()),
            }
        }
        let (of_properties, of_attributes) = match is_strict {
            true => (Rigor::Property, Rigor::Strict),
            false if self.illegal.contains(&op.name(ir).dialect_str(ir)) => return Ok(()),
            false if op.regions(ir).len() != 0 && op.interface::<FunctionLike>(ir).is_some() => return Ok(()),
            false => (Rigor::Lenient, Rigor::Lenient),
        };
        op.properties(ir).flatten().try_for_each(|attr| self.check_attribute(ir, attr, of_properties))?;
        op.attributes(ir).map_or(Ok(()), |attr| self.check_attribute(ir, attr, of_attributes))
    }

    fn check_members(&mut self, ir: &Ir, value: Value, is_strict: bool) -> Result {
        let ty = value.ty(ir);
        if self.illegal.is_empty() || self.last_type.replace((ty, is_strict)) == Some((ty, is_strict)) {
            return Ok(());
        }
        self.search(ir, Part::Type(ty), if is_strict { Rigor::Strict } else { Rigor::Lenient })
    }

    fn check_attribute(&mut self, ir: &Ir, attr: Attr, rigor: Rigor) -> Result {
        match attr.kind(ir) {
            AttrKind::Integer { .. } | AttrKind::Float { .. } | AttrKind::DenseArray { .. } => Ok(()),
            _ => self.search(ir, Part::Attr(attr), rigor),
        }
    }

    fn search(&mut self, ir: &Ir, whole: Part, rigor: Rigor) -> Result {
        if self.searched.contains(&(whole, rigor)) {
            return Ok(());
        }
        let (converter, mut pending) = (&self.setup.converter, vec![(whole, rigor)]);
        while let Some((part, rigor)) = pending.pop() {
            if !self.searched.insert((part, rigor)) {
                continue;
            }
            let is_foreign = dialect_of(ir, part).is_some_and(|dialect| self.illegal.contains(&dialect));
            let is_left = match part {
                Part::Attr(_) => is_foreign && rigor != Rigor::Lenient,
                Part::Type(ty) if is_foreign => !converter.is_legal(ir, ty),
                Part::Type(ty) => {
                    rigor == Rigor::TypeAttribute
                        && converter.convert_type(ir, ty).is_ok_and(|pieces| pieces != [ty])
                }
            };
            if is_left {
                return Err(left(ir, part));
            }
            match part {
                Part::Type(ty) => ty.kind(ir).for_each_part(|inner| pending.push((inner, rigor))),
                Part::Attr(attr) => {
                    let inside = match rigor {
                        Rigor::Property if attr.as_type(ir).is_some() => Rigor::TypeAttribute,
                        Rigor::TypeAttribute => Rigor::Property,
                        same => same,
                    };
                    attr.kind(ir).for_each_part(|inner| pending.push((inner, inside)));
                }
            }
        }
        Ok(())
    }

    /// A cast is needed only next to an op that may keep its types.
    fn check_cast(&mut self, ir: &Ir, cast: Op) {
        let owner = |value: Value| value.defining_op(ir).or_else(|| value.block(ir)?.parent_op(ir));
        let users = cast.results(ir).flat_map(|result| result.users(ir));
        let mut neighbours = cast.operands(ir).filter_map(owner).chain(users);
        if neighbours.any(|op| !op.is::<UnrealizedConversionCast>(ir) && !self.is_strict(ir, op)) {
            return;
        }
        let (from, to) =
            (display_types(ir, cast.operand_types(ir)), display_types(ir, cast.result_types(ir)));
        let fault = cast.error(ir, format!("from ({from}) to ({to}) is left, and nothing can remove it"));
        self.report.get_or_insert_default().add_error(fault);
    }
}

fn dialect_of(ir: &Ir, part: Part) -> Option<&str> {
    match part {
        Part::Type(ty) => match ty.kind(ir) {
            TypeKind::Dialect { name, .. } => Some(name.dialect().as_str()),
            TypeKind::Opaque(body) => Some(body.dialect()),
            _ => None,
        },
        Part::Attr(attr) => match attr.kind(ir) {
            AttrKind::Dialect { name, .. } => Some(name.dialect().as_str()),
            AttrKind::Opaque { body, .. } => Some(body.dialect()),
            _ => None,
        },
    }
}

fn left(ir: &Ir, part: Part) -> Diagnostic {
    match part {
        Part::Type(ty) => format!("is left with the type `{}`, which is not legal", display_types(ir, [ty])),
        Part::Attr(attr) => {
            format!("is left with the attribute `{}`, whose dialect is not legal", attr.display(ir))
        }
    }
    .into()
}
