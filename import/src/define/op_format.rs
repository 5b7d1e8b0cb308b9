//! The assembly formats of loaded ops, and the inference of the types that they leave out.

use std::sync::Arc;

use unbraid_ir::support::{OpDirective, OpFormat, Parsed, Typed};
use unbraid_ir::text::{OpParser, OpPrinter, Types};
use unbraid_ir::{Context, Op, OpName, Result, Type};
use unbraid_spec::format::{self, Flavor, compile_op};
use unbraid_spec::inference::Source;
use unbraid_spec::{self as spec, Arity, Expr, Field, Form, Role, Rule};

use super::elements::{Gap, Table};
use super::evaluate::Scope;
use super::op::{Loaded, grouped};
use super::value::Value;
use super::{Linker, custom, leak};
use crate::hooks::OpHooks;

pub(super) struct Format {
    table: OpFormat,
    /// How each type that is not written is inferred, with its field's position among the values.
    steps: Vec<(&'static Field, usize, Step)>,
    /// The slots that the format writes, and whose defaults are C++.
    needed: Vec<usize>,
    /// Whether a parser gives all operands and results the same type.
    has_one_type: bool,
}

enum Step {
    /// The types of a field, which is at this position among the values.
    Copy(&'static Field, usize),
    Compute(Expr),
    /// The user's function gives all results.
    Ask,
}

fn format_of(name: OpName) -> &'static Format {
    Loaded::of(name.def()).format.as_ref().expect("only an op with a format has these hooks")
}

pub(super) fn parse(parser: &mut OpParser<'_, '_>) -> Result {
    format_of(parser.op_name()).table.parse(parser)
}

pub(super) fn print(printer: &mut OpPrinter<'_, '_>, op: Op) {
    let (ir, format) = (printer.ir(), format_of(op.name(printer.ir())));
    // Types that count as the same may differ in what they know of a shape, which the format would lose.
    let differ = || {
        let mut types = op.operand_types(ir).chain(op.result_types(ir));
        types.next().is_some_and(|first| types.any(|ty| ty != first))
    };
    if format.has_one_type && differ() || format.needed.iter().any(|&slot| op.property_at(ir, slot).is_none())
    {
        return printer.use_generic_form();
    }
    format.table.print(printer, op);
}

fn infer(cx: &Context, parsed: &mut Parsed<'_>) -> Result {
    let loaded = Loaded::of(parsed.def);
    for &(field, group, ref step) in loaded.format.iter().flat_map(|format| &format.steps) {
        match *step {
            Step::Copy(model, from) if model.arity == Arity::One => {
                parsed.fill_types(group, parsed.types.first(from).ok_or_else(|| undetermined(field))?);
            }
            Step::Copy(_, from) => parsed.types.set(group, Types::from_slice(parsed.types.get(from))),
            Step::Compute(_) if field.role == Role::Operand && parsed.operands.get(group).is_empty() => {}
            Step::Compute(Expr::Type(ref text)) => {
                parsed.fill_types(
                    group,
                    loaded.world.constant_type(cx, text).ok_or_else(|| undetermined(field))?,
                );
            }
            Step::Compute(ref rule) => {
                compute(cx, loaded, parsed, field, group, rule).ok_or_else(|| undetermined(field))?
            }
            Step::Ask => ask(cx, loaded, parsed)?,
        }
    }
    Ok(())
}

fn undetermined(field: &Field) -> String {
    format!("has no type for {}: its rule does not apply to what is written", field.describe())
}

fn compute(
    cx: &Context,
    loaded: &Loaded,
    parsed: &mut Parsed<'_>,
    field: &Field,
    group: usize,
    rule: &Expr,
) -> Option<()> {
    let known = |position: usize| {
        let field = &loaded.spec.fields[position];
        if field.is_value() {
            return Some(grouped(
                field,
                parsed.types.get(loaded.spec.value_group(field)).iter().copied().map(Value::Type),
            ));
        }
        let slot = Some(field.index).filter(|_| field.role == Role::Attribute)?;
        Some(
            parsed.properties[slot]
                .or_else(|| parsed.def.properties[slot].default?(cx))
                .map_or(Value::Absent, Value::Attr),
        )
    };
    let value = Scope::new(cx, loaded.world, &known).value(rule, &Value::Absent)?;
    match value.ty(cx) {
        Some(ty) => parsed.fill_types(group, ty),
        None if field.arity == Arity::One => return None,
        None if value == Value::Absent => {}
        None => parsed
            .types
            .set(group, value.items(cx)?.iter().map(|item| item.ty(cx)).collect::<Option<Types>>()?),
    }
    Some(())
}

fn ask(cx: &Context, loaded: &Loaded, parsed: &mut Parsed<'_>) -> Result {
    let Some(hook) = &loaded.hooks.result_types else { return Ok(()) };
    let operands: Vec<Type> =
        (0..parsed.def.operands.len()).flat_map(|group| parsed.types.get(group)).copied().collect();
    let results = hook(cx, &operands, &parsed.properties)?;
    parsed.types.divide(parsed.def.operands.len(), parsed.def.results, &results, "result type")
}

fn typed(typed: format::Typed) -> Typed {
    match typed {
        format::Typed::Group(group) => Typed::Group(group),
        format::Typed::Operands => Typed::Operands,
        format::Typed::Results => Typed::Results,
    }
}

impl Linker<'_> {
    /// `op` with only the rules that can be worked out, and those that stand for the user's function.
    fn computable(&self, op: &spec::Op, hooks: &OpHooks) -> spec::Op {
        let mut op = op.clone();
        op.rules.retain(|rule| self.world.can_compute(&rule.value));
        op.fields.iter_mut().for_each(|field| _ = field.only_type.take_if(|ty| !self.world.can_compute(ty)));
        if hooks.result_types.is_some() {
            let of = |role| (0..op.fields.len()).filter(|&it| op.fields[it].role == role).collect::<Vec<_>>();
            let (inputs, results) = (of(Role::Operand), of(Role::Result));
            op.rules.extend(results.into_iter().map(|target| Rule {
                target,
                inputs: inputs.clone(),
                value: Expr::native(""),
            }));
        }
        op
    }

    pub(super) fn op_format(
        &self,
        op: &'static spec::Op,
        text: &str,
        hooks: &OpHooks,
    ) -> Result<Format, Gap> {
        let computable = self.computable(op, hooks);
        let compiled = compile_op(&computable, text, Flavor::Ods).map_err(super::unusable)?;
        let table = Table {
            linker: self,
            fields: &op.fields,
            directive: &|directive| self.op_directive(op, directive),
        };
        let step = |&(target, source): &(usize, Source)| {
            let step = match source {
                Source::OnlyType => {
                    Step::Compute(computable.fields[target].only_type.clone().unwrap_or(Expr::native("")))
                }
                Source::SameAs(model) | Source::SameListAs(model) => match &op.fields[model] {
                    field if field.is_value() => Step::Copy(field, op.value_group(field)),
                    _ => Step::Compute(Expr::Field(model).then(spec::Function::TypeOf)),
                },
                Source::Rule(rule) if matches!(computable.rules[rule].value, Expr::Native(_)) => Step::Ask,
                Source::Rule(rule) => Step::Compute(computable.rules[rule].value.clone()),
            };
            (&op.fields[target], op.value_group(&op.fields[target]), step)
        };
        let needed = compiled.elements.iter().filter_map(|element| match *element {
            format::Element::Attribute { field, .. } => Some(&op.fields[field]),
            _ => None,
        });
        let needed =
            needed.filter(|field| field.default.as_ref().is_some_and(|it| !self.world.can_compute(it)));
        let values = || (0..op.fields.len()).filter(|&position| op.fields[position].is_value());
        let is_whole = |members: &Vec<usize>| values().all(|value| members.contains(&value));
        Ok(Format {
            has_one_type: !compiled.steps.is_empty() && op.same_types.iter().any(is_whole),
            steps: compiled.steps.iter().map(step).collect(),
            needed: needed.map(|field| field.index).collect(),
            table: OpFormat {
                elements: table.elements(&compiled.elements)?,
                elided: compiled.elided.iter().map(|name| &*name.clone().leak()).collect::<Vec<_>>().leak(),
                may_skip_attributes: compiled.may_skip_attributes,
                has_prop_dict: compiled.has_prop_dict,
                implicit_terminator: op
                    .implicit_terminator
                    .as_deref()
                    .map(|it| leak(move |cx: &Context| OpName::get(cx, it)) as _),
                looked_up: compiled.looked_up.clone().leak(),
                infer,
            },
        })
    }

    fn op_directive(
        &self,
        op: &'static spec::Op,
        directive: &format::OpDirective,
    ) -> Result<OpDirective, Gap> {
        use format::OpDirective as Source;
        Ok(match *directive {
            Source::Operand(index) => OpDirective::Operand(index),
            Source::Operands => OpDirective::Operands,
            Source::Region(index) => OpDirective::Region(index),
            Source::Regions => OpDirective::Regions,
            Source::Successor(index) => OpDirective::Successor(index),
            Source::Successors => OpDirective::Successors,
            Source::Types(of) => OpDirective::Types(typed(of)),
            Source::StrippedType(position) => {
                match (&op.fields[position].form, op.value_group(&op.fields[position])) {
                    (Form::Stripped(name), group) if name.is_type => {
                        OpDirective::StrippedType(group, self.stripped(name))
                    }
                    (_, group) => OpDirective::Types(Typed::Group(group)),
                }
            }
            Source::FunctionalType(inputs, results) => {
                OpDirective::FunctionalType(typed(inputs), typed(results))
            }
            Source::AttrDict { with_keyword } => OpDirective::AttrDict { with_keyword },
            Source::PropDict => OpDirective::PropDict,
            Source::Custom(ref written) => {
                let supplied = self.hooks.directives.get(&written.name).cloned();
                let found = supplied.or_else(|| crate::directives::of_op(op, written).map(Arc::new));
                custom::call(op, written, found.ok_or_else(|| format!("`custom<{}>` is C++", written.name))?)
            }
        })
    }
}
