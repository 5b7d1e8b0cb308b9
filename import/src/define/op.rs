//! The ops of loaded dialects: their tables and their verifier.

use std::any::Any;
use std::ops::Range;

use unbraid_ir::interfaces::{BranchLike, CallLike, Effect, FunctionLike, MemoryEffects, RegionBranchLike};
use unbraid_ir::interfaces::{ReturnLike, Speculatable, SymbolUser};
use unbraid_ir::support::{self, DialectDef, Group, OpDef};
use unbraid_ir::{Ir, Op, Region, Result, SymbolTable, Traits, Type};
use unbraid_spec::{
    self as spec, Arity, Expr, Field, Interface, OPERAND_SEGMENTS, RESULT_SEGMENTS, Role, Syntax,
};

use super::evaluate::{Accepted, Scope, World};
use super::op_format::{self, Format};
use super::value::Value;
use super::{Linker, leak};
use crate::hooks::OpHooks;

type AnyInterface = &'static (dyn Any + Send + Sync);

/// What the hooks of a loaded op work from. Its definition has it as its first interface.
pub(super) struct Loaded {
    pub(super) spec: &'static spec::Op,
    pub(super) world: &'static World,
    pub(super) hooks: OpHooks,
    pub(super) format: Option<Format>,
    /// The operands, results and regions that have a constraint.
    constrained: Vec<(&'static Field, Accepted)>,
}

impl Loaded {
    #[inline]
    pub(super) fn of(def: &'static OpDef) -> &'static Self {
        def.interfaces[0].downcast_ref().expect("only a loaded op has these hooks")
    }
}

/// The positions of a field's items among the op's operands, results or regions.
#[inline]
pub(super) fn range(ir: &Ir, op: Op, field: &Field) -> Range<usize> {
    match field.role {
        Role::Operand => op.operand_range(ir, field.index),
        Role::Result => op.result_range(ir, field.index),
        Role::Region if field.is_list() => field.index..op.regions(ir).len(),
        Role::Successor if field.is_list() => field.index..op.successors(ir).len(),
        _ => field.index..field.index + 1,
    }
}

/// The types of an operand or a result.
#[inline]
pub(super) fn types<'i>(ir: &'i Ir, op: Op, field: &Field) -> impl Iterator<Item = Type> + use<'i> {
    let is_result = field.role == Role::Result;
    range(ir, op, field)
        .map(move |index| if is_result { op.result_at(ir, index) } else { op.operand(ir, index) }.ty(ir))
}

/// What stands for a field with these items in an expression.
pub(super) fn grouped<'a>(field: &Field, mut items: impl Iterator<Item = Value<'a>>) -> Value<'a> {
    if field.is_list() { items.collect() } else { items.next().unwrap_or(Value::Absent) }
}

fn region_value<'a>(ir: &Ir, region: Region) -> Value<'a> {
    let arguments = region.entry(ir).into_iter().flat_map(|entry| entry.argument_types(ir));
    Value::Region(region.blocks(ir).count(), arguments.map(Value::Type).collect())
}

fn field_value<'a>(ir: &Ir, op: Op, field: &Field) -> Option<Value<'a>> {
    Some(match field.role {
        Role::Operand | Role::Result => grouped(field, types(ir, op, field).map(Value::Type)),
        Role::Region => {
            grouped(field, range(ir, op, field).map(|index| region_value(ir, op.region(ir, index))))
        }
        Role::Attribute => {
            let default = || op.name(ir).def().properties[field.index].default?(ir);
            op.property_at(ir, field.index).or_else(default).map_or(Value::Absent, Value::Attr)
        }
        Role::Successor => return None,
    })
}

fn verify(ir: &Ir, op: Op) -> Result {
    let Loaded { spec, world, hooks, constrained, .. } = Loaded::of(op.name(ir).def());
    for (field, accepted) in constrained {
        let accepts = |value| world.accepts(ir, &field.constraint, &value);
        if field.role == Role::Region {
            if !range(ir, op, field).all(|index| accepts(region_value(ir, op.region(ir, index)))) {
                return Err(format!("{} must be {}", field.describe(), field.expected).into());
            }
        } else if let Some(ty) =
            types(ir, op, field).find(|&ty| !accepted.get_or(ir, ty, || accepts(Value::Type(ty))))
        {
            return Err(format!(
                "{} must be {}, but is `{}`",
                field.describe(),
                field.expected,
                ty.display(ir)
            )
            .into());
        }
    }
    if !spec.checks.is_empty() {
        let fields = |position: usize| field_value(ir, op, &spec.fields[position]);
        let parent = || op.parent_op(ir).map(|parent| parent.name(ir).as_str(ir));
        let mut scope = Scope::new(ir, world, &fields);
        scope.parent = Some(&parent);
        scope.check(&spec.checks)?;
    }
    hooks.verify.as_ref().map_or(Ok(()), |verify| verify(ir, op))
}

/// Only C++ knows where the callee is looked for, so any table around the op will do.
fn verify_reference(ir: &Ir, op: Op, table: SymbolTable) -> Result {
    let references =
        Loaded::of(op.name(ir).def()).spec.interfaces.iter().filter_map(|interface| match interface {
            Interface::SymbolUser { reference } => op.property(ir, reference),
            _ => None,
        });
    let tables =
        || [table].into_iter().chain(op.ancestors(ir).filter_map(|around| SymbolTable::of(ir, around)));
    match { references }.find(|&reference| tables().all(|table| table.resolve(ir, reference).is_none())) {
        Some(reference) => Err(format!("refers to `{}`, which is not defined", reference.display(ir)).into()),
        None => Ok(()),
    }
}

/// As MLIR does, an op with several results names each for its field.
fn result_name(ir: &Ir, op: Op, index: usize, name: &mut String) {
    let mut results = Loaded::of(op.name(ir).def()).spec.fields(Role::Result);
    let starting = results.find(|field| range(ir, op, field).next() == Some(index));
    name.push_str(starting.map_or("", |field| &field.name));
}

fn interface(interface: &'static Interface) -> AnyInterface {
    let effect = |(effect, on): &'static (spec::Effect, String)| match effect {
        spec::Effect::Read => (Effect::Read, on.as_str()),
        spec::Effect::Write => (Effect::Write, on.as_str()),
        spec::Effect::Allocate => (Effect::Allocate, on.as_str()),
        spec::Effect::Free => (Effect::Free, on.as_str()),
    };
    match interface {
        Interface::Function { signature } => leak(FunctionLike::new(signature)),
        Interface::Call { callee, arguments } => leak(CallLike::new(callee, arguments)),
        Interface::Branch { forwarded } => {
            leak(BranchLike::new(forwarded.iter().map(String::as_str).collect::<Vec<_>>().leak()))
        }
        Interface::RegionBranch { forwarded } => {
            leak(forwarded.as_deref().map_or(RegionBranchLike::new(), RegionBranchLike::forwarding))
        }
        Interface::Return { forwarded } => leak(ReturnLike::new(forwarded)),
        Interface::SymbolUser { .. } => leak(SymbolUser::new(verify_reference)),
        Interface::Effects(effects) => {
            leak(MemoryEffects::on(effects.iter().map(effect).collect::<Vec<_>>().leak()))
        }
        Interface::Speculatable => leak(Speculatable::ALWAYS),
    }
}

fn groups(op: &'static spec::Op, role: Role) -> &'static [Group] {
    let group = |field: &'static Field| {
        let arity = match (field.arity, op.length_slot(&field.property)) {
            (Arity::One, _) => support::Arity::One,
            (Arity::Optional, _) => support::Arity::Optional,
            (Arity::Nested, Some(slot)) => support::Arity::Nested(slot as u8),
            _ => support::Arity::Variadic,
        };
        Group { name: &field.name, arity }
    };
    op.fields(role).map(group).collect::<Vec<_>>().leak()
}

impl Linker<'_> {
    /// Defines `op`, and says what it lacks.
    pub(super) fn define(
        &self,
        dialect: &'static DialectDef,
        op: &'static spec::Op,
    ) -> (&'static OpDef, Vec<String>) {
        let hooks = self.hooks.ops.get(&op.name).cloned().unwrap_or_default();
        let format = match &op.syntax {
            _ if hooks.syntax.is_some() => Ok(None),
            Syntax::None => Ok(None),
            Syntax::Native => Err("the syntax is C++".to_owned()),
            Syntax::Format(text) => self.op_format(op, text, &hooks).map(Some),
        };
        let mut gaps = Vec::from_iter(format.as_ref().err().map(|gap| format!("generic form only: {gap}")));
        gaps.extend(self.unchecked(&op.fields, &op.checks));
        gaps.extend(op.gaps.iter().filter(|gap| !hooks.fills(gap)).cloned());

        let format = format.ok().flatten();
        let syntax = hooks.syntax.or(format.as_ref().map(|_| (op_format::parse as _, op_format::print as _)));
        let is_constrained = |field: &&Field| {
            (field.is_value() || field.role == Role::Region) && field.constraint != Expr::Bool(true)
        };
        let constrained =
            op.fields.iter().filter(is_constrained).map(|field| (field, Accepted::default())).collect();
        let loaded: &'static Loaded =
            leak(Loaded { spec: op, world: self.world, hooks, format, constrained });
        let supplied = loaded.hooks.interfaces.iter().rev().map(|interface| &**interface);
        let interfaces =
            [loaded as AnyInterface].into_iter().chain(supplied).chain(op.interfaces.iter().map(interface));
        let lengths =
            op.length_properties().into_iter().map(|name| support::property::<[i32]>(name, true, None));
        let properties = op.fields(Role::Attribute).map(|field| self.property(field)).chain(lengths);
        let traits =
            op.traits.iter().filter_map(|name| Traits::named(name)).fold(loaded.hooks.traits, Traits::union);
        let def = OpDef {
            traits,
            operands: groups(op, Role::Operand),
            results: groups(op, Role::Result),
            regions: groups(op, Role::Region),
            successors: groups(op, Role::Successor),
            properties: properties.collect::<Vec<_>>().leak(),
            properties_as_attributes: op.properties_as_attributes,
            operand_segments: op.length_slot(OPERAND_SEGMENTS).map(|slot| slot as u8),
            result_segments: op.length_slot(RESULT_SEGMENTS).map(|slot| slot as u8),
            interfaces: interfaces.collect::<Vec<_>>().leak(),
            verify: Some(verify),
            fold: loaded.hooks.fold,
            parse: syntax.map(|(parse, _)| parse),
            print: syntax.map(|(_, print)| print),
            result_name: op.names_results.then_some(result_name),
            default_dialect: op.default_dialect.as_deref(),
            ..OpDef::new(&op.name, dialect)
        };
        (leak(def), gaps)
    }
}
