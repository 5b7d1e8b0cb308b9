//! The arguments, results, regions and successors of an `Op`.

use unbraid_spec::{
    Arity, Check, Effect, Expr, Function as F, MAX_FIELDS, NATIVE_FOLDER, NATIVE_VERIFIER, Op, Role,
};

use super::Reader;
use super::catalog::op_name;
use super::dump::Record;

const LISTS: [(&str, Role); 4] = [
    ("arguments", Role::Operand),
    ("results", Role::Result),
    ("regions", Role::Region),
    ("successors", Role::Successor),
];

const NATIVE_HOOKS: [(&[&str], &str); 3] = [
    (&["hasVerifier", "hasRegionVerifier"], NATIVE_VERIFIER),
    (&["hasFolder"], NATIVE_FOLDER),
    (&["hasCanonicalizer", "hasCanonicalizeMethod"], "the canonicalizer is C++"),
];

/// The effects that an op declares, each with the field that it is on.
pub(super) type Effects = Vec<(Effect, Option<usize>)>;

impl<'a> Reader<'a> {
    /// An error completes "the record".
    pub(super) fn op(&mut self, record: Record<'a>) -> Result<Op, String> {
        if record.text("opName").is_empty() {
            return Err("has no `opName`".to_owned());
        }
        let mut op = Op {
            name: op_name(record),
            ident: record.class_name().to_owned(),
            summary: record.text("summary").to_owned(),
            syntax: super::syntax(record),
            properties_as_attributes: self.dialect.integer("usePropertiesForAttributes") == Some(0),
            ..Op::default()
        };
        let mut effects = Effects::new();
        for (key, role) in LISTS {
            self.add_fields(&mut op, record, key, role, &mut effects)?;
        }
        self.apply_traits(&mut op, record, effects);
        let hooks = NATIVE_HOOKS.iter().filter(|(keys, _)| keys.iter().any(|key| record.bit(key)));
        op.gaps.splice(..0, hooks.map(|&(_, gap)| gap.to_owned()));
        Ok(op)
    }

    fn add_fields(
        &mut self,
        op: &mut Op,
        record: Record<'a>,
        key: &str,
        role: Role,
        effects: &mut Effects,
    ) -> Result<(), String> {
        let unwrap = |it: Record<'a>| if it.is("OpVariable") { it.child("constraint") } else { Some(it) };
        // The lengths of a list of lists are listed as an argument, and the model keeps them with the list.
        let lengths: Vec<_> =
            record.dag(key).filter_map(|it| unwrap(it.record?)?.raw_text("segmentAttrName")).collect();
        for (position, argument) in record.dag(key).enumerate().filter(|(_, it)| !lengths.contains(&it.name))
        {
            let constraint = argument.record.and_then(unwrap);
            let constraint =
                constraint.ok_or_else(|| format!("has no constraint for item {position} of its `{key}`"))?;
            let mut field = self.field(constraint, role);
            field.name = match argument.name {
                "" if position == 0 && record.dag(key).all(|it| it.name != role.noun()) => {
                    role.noun().to_owned()
                }
                "" => format!("{}{position}", role.noun()),
                name => name.to_owned(),
            };
            while argument.name.is_empty() && op.position(&field.name).is_some() {
                field.name.push('_');
            }
            if field.arity != Arity::Nested {
                field.property.clone_from(&field.name);
            }
            if field.arity == Arity::Nested && role == Role::Result {
                return Err(format!("has a list of lists as its {}", field.describe()));
            }
            if matches!(role, Role::Region | Role::Successor) && op.fields(role).any(|it| it.is_list()) {
                return Err(format!("has its {} after a variadic one", field.describe()));
            }
            if op.fields.len() == MAX_FIELDS {
                return Err(format!("has more than {MAX_FIELDS} parts, which is the limit"));
            }
            if let Some(least) = constraint.integer("minSize").filter(|&least| least > 0) {
                let size = Expr::Field(op.fields.len()).then(F::Size);
                let holds = Expr::call(F::Less, [Expr::Integer(least - 1), size]);
                op.checks.push(Check {
                    holds,
                    message: format!("needs {least} or more values for {}", field.describe()),
                });
            }
            let decorators = argument.record.into_iter().flat_map(|it| it.children("decorators"));
            effects.extend(decorators.filter_map(effect).map(|effect| (effect, Some(op.fields.len()))));
            field.add_to(&mut op.fields);
        }
        Ok(())
    }
}

pub(super) fn effect(record: Record<'_>) -> Option<Effect> {
    Some(match record.text("effect").rsplit_once("MemoryEffects::")?.1 {
        "Read" => Effect::Read,
        "Allocate" => Effect::Allocate,
        "Free" => Effect::Free,
        _ => Effect::Write,
    })
}
