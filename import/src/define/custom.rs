//! Hands the arguments of `custom<Name>(..)` to a directive that is written in Rust.

use std::sync::Arc;

use smallvec::SmallVec;
use unbraid_ir::support::{self, OpDirective, Parsed};
use unbraid_ir::text::{OpParser, OpPrinter, UnresolvedOperand};
use unbraid_ir::{Ir, Op, Result, Value};
use unbraid_spec::format::{Custom, Subject};
use unbraid_spec::{self as spec, Arity, Field, Role};

use super::leak;
use super::op::{range, types};
use crate::Argument;
use crate::hooks::Directive;

pub(super) fn call(op: &'static spec::Op, custom: &Custom, directive: Arc<Directive>) -> OpDirective {
    let (custom, directive) = (leak(custom.clone()), leak(directive));
    let own = || custom.arguments.iter().filter(|argument| !argument.is_reference);
    let slots = own().filter_map(|argument| match argument.subject {
        Subject::Field(position) if op.fields[position].role == Role::Attribute => {
            Some(op.fields[position].index)
        }
        _ => None,
    });
    OpDirective::Custom {
        slots: slots.collect::<Vec<_>>().leak(),
        parse: leak(move |parser: &mut OpParser<'_, '_>, parsed: &mut Parsed<'_>| {
            let mut arguments: SmallVec<[_; 2]> =
                custom.arguments.iter().map(|it| so_far(op, parsed, &it.subject)).collect();
            let start = parser.mark();
            (directive.parse)(parser, &mut arguments)?;
            // A directive that starts an optional group says that the group is absent by reading nothing.
            let is_there = parser.mark() != start;
            let mut outputs = custom.arguments.iter().zip(arguments).filter(|(it, _)| !it.is_reference);
            let stored =
                outputs.try_for_each(|(it, argument)| store(op, parsed, &it.subject, argument, is_there));
            stored.map_err(|error| parser.error_at(start, error))
        }),
        print: leak(move |printer: &mut OpPrinter<'_, '_>, ir: &Ir, printed: Op| {
            let arguments: SmallVec<[_; 2]> =
                custom.arguments.iter().map(|it| of_op(op, ir, printed, &it.subject)).collect();
            (directive.print)(printer, printed, &arguments);
        }),
    }
}

/// What has been parsed of `subject`.
fn so_far(op: &spec::Op, parsed: &Parsed<'_>, subject: &'static Subject) -> Argument<UnresolvedOperand> {
    let mut argument = Argument::new();
    match *subject {
        Subject::Text(ref text) => argument.text = text,
        Subject::AttrDict => {}
        Subject::Type(position) => {
            argument.types = parsed.types.get(op.value_group(&op.fields[position])).into()
        }
        Subject::Field(position) => match op.fields[position] {
            Field { role: Role::Attribute, index, .. } => argument.attribute = parsed.properties[index],
            Field { role: Role::Region, index, .. } => argument.regions = parsed.regions.get(index).into(),
            Field { role: Role::Successor, index, .. } => {
                argument.successors = parsed.successors.get(index).into()
            }
            Field { index, .. } => argument.operands = parsed.operands.get(index).into(),
        },
    }
    argument
}

fn store(
    op: &spec::Op,
    parsed: &mut Parsed<'_>,
    subject: &Subject,
    argument: Argument<UnresolvedOperand>,
    is_there: bool,
) -> Result {
    let (Subject::Field(position) | Subject::Type(position)) = *subject else { return Ok(()) };
    let (field, index) = (&op.fields[position], op.fields[position].index);
    let count = match (subject, field.role) {
        (Subject::Type(_), _) => argument.types.len(),
        (_, Role::Attribute) => 1,
        (_, Role::Region) => argument.regions.len().max(1),
        (_, Role::Successor) => argument.successors.len(),
        _ => argument.operands.len(),
    };
    let is_split = !matches!((subject, field.arity), (Subject::Field(_), Arity::Nested))
        || argument.lengths.iter().sum::<usize>() == count;
    if !is_split || !field.is_list() && count > 1 || is_there && field.arity == Arity::One && count == 0 {
        return Err(format!("has the wrong number of items for {}", field.describe()).into());
    }
    match (subject, field.role) {
        (Subject::Type(_), _) => parsed.types.set(op.value_group(field), argument.types),
        (_, Role::Attribute) => parsed.properties[index] = argument.attribute,
        (_, Role::Region) => parsed.regions.set(index, argument.regions),
        (_, Role::Successor) => parsed.successors.set(index, argument.successors),
        _ if field.arity == Arity::Nested => {
            let mut rest = &argument.operands[..];
            let lists = argument.lengths.iter().filter_map(|&length| rest.split_off(..length));
            parsed.set_nested(index, lists.collect::<Vec<_>>());
        }
        _ => parsed.operands.set(index, argument.operands),
    }
    Ok(())
}

fn of_op(spec: &spec::Op, ir: &Ir, op: Op, subject: &'static Subject) -> Argument<Value> {
    let mut argument = Argument::new();
    match *subject {
        Subject::Text(ref text) => argument.text = text,
        Subject::AttrDict => argument.attribute = op.attributes(ir),
        Subject::Type(position) => argument.types = types(ir, op, &spec.fields[position]).collect(),
        Subject::Field(position) => {
            let (field, index) = (&spec.fields[position], spec.fields[position].index);
            match field.role {
                Role::Attribute => argument.attribute = op.property_at(ir, index),
                Role::Region => argument.regions = range(ir, op, field).map(|it| op.region(ir, it)).collect(),
                Role::Successor => {
                    argument.successors = range(ir, op, field).map(|it| op.successor(ir, it)).collect()
                }
                _ => argument.operands = support::group_values(ir, op, index).to_vec(),
            }
            if field.arity == Arity::Nested {
                argument.lengths = op.operand_subranges(ir, index).map(|range| range.len()).collect();
            }
        }
    }
    argument
}
