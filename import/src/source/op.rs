//! The declaration of an op.

use unbraid_spec::format::{self, Element, Flavor, OpDirective, Style, Subject, compile_op};
use unbraid_spec::names::is_keyword;
use unbraid_spec::{Arity, Expr, Field, Form, Interface, Op, Role, Rule, Syntax};

use super::names::{Pool, comment, list, literal, plain, with_names};
use super::rules::Context;
use super::{Writer, kinds};

const INTERFACES: &str = "unbraid::ir::interfaces";

fn mnemonic(op: &Op) -> &str {
    op.name.split_once('.').map_or("", |(_, mnemonic)| mnemonic)
}

/// Why `op` cannot be declared.
pub(super) fn obstacle(op: &Op) -> Option<&'static str> {
    let several = op.roles_with_several_lists();
    if !is_keyword(mnemonic(op)) {
        Some("its name is not one word")
    } else if [Role::Operand, Role::Result]
        .iter()
        .any(|role| several.contains(role) != op.segments.contains(role))
    {
        Some("`dialect!` would store the lengths of its lists in another way")
    } else if op.properties_as_attributes && (!several.is_empty() || op.fields(Role::Attribute).count() > 0) {
        Some("`dialect!` would store its attributes as properties")
    } else {
        None
    }
}

/// A declaration that is being put together.
struct Draft {
    /// The op as `dialect!` will see it.
    seen: Op,
    names: Vec<String>,
    /// For each field, whether its kind lacks the short form that a format would use.
    is_full_only: Vec<bool>,
    clauses: Vec<String>,
    notes: Vec<String>,
}

impl Writer<'_> {
    pub(super) fn op(&mut self, op: &Op) -> String {
        if let Some(reason) = obstacle(op) {
            return format!("\n{}", comment("//", &format!("`{}` is not declared: {reason}.", op.name)));
        }
        let mut pool = Pool::default();
        let names = op.fields.iter().map(|field| pool.field(&field.name)).collect();
        let mut draft = Draft {
            seen: op.clone(),
            names,
            is_full_only: Vec::new(),
            clauses: Vec::new(),
            notes: Vec::new(),
        };
        let fields: Vec<_> = (0..op.fields.len())
            .map(|position| (op.fields[position].role, self.field(&mut draft, position)))
            .collect();
        self.types(op, &mut draft);
        draft.clauses.extend(
            op.interfaces
                .iter()
                .filter_map(|it| interface(op, &draft.names, it))
                .map(|it| format!("implements {INTERFACES}::{it};")),
        );
        draft.clauses.extend(op.default_dialect.iter().map(|name| format!("default_dialect = {name:?};")));
        match &op.syntax {
            Syntax::None => {}
            Syntax::Native => {
                draft.notes.push("Its syntax is C++, so it has only the generic form.".to_owned())
            }
            Syntax::Format(text) => {
                if let Err(reason) = self.format(op, text, &mut draft) {
                    draft.notes.extend([
                        format!("It has only the generic form: {reason}. Its format is"),
                        text.clone(),
                    ]);
                }
            }
        }

        let mut item = format!("op {} = {:?}", self.ops[op.name.as_str()], mnemonic(op));
        for (open, is_result) in [("(", false), (" -> (", true)] {
            let part: Vec<_> = fields
                .iter()
                .filter(|it| (it.0 == Role::Result) == is_result)
                .map(|it| it.1.clone())
                .collect();
            if !part.is_empty() {
                item += &list(open, "", &part, ")", item.lines().last().map_or(0, str::len));
            }
        }
        item += &if draft.clauses.is_empty() {
            ";".to_owned()
        } else {
            format!(" {{\n    {}\n}}", draft.clauses.join("\n    "))
        };
        let has_name = op.fields(Role::Attribute).any(|field| field.property == "sym_name");
        let traits: Vec<_> =
            op.traits.iter().filter(|&&it| it != "symbol" || has_name).map(|it| format!("#[{it}]")).collect();
        let traits = if traits.is_empty() { String::new() } else { traits.join(" ") + "\n" };
        let notes: String = draft.notes.iter().map(|note| comment("//", note)).collect();
        format!("\n{notes}{}{traits}{item}\n", comment("///", &op.summary))
    }

    fn field(&mut self, draft: &mut Draft, position: usize) -> String {
        let (field, name) = (&mut draft.seen.fields[position], &draft.names[position]);
        if field.role == Role::Attribute {
            let kind = self.kind(field, false);
            let renamed = (field.property != plain(name)).then(|| format!("name = {:?}", field.property));
            let options: Vec<_> =
                renamed.into_iter().chain(kind.default.iter().map(|it| format!("default = {it}"))).collect();
            let options =
                if options.is_empty() { String::new() } else { format!("({})", options.join(", ")) };
            if kind.ty.starts_with("Option<") {
                (field.arity, field.default) = (Arity::Optional, None);
            }
            draft.is_full_only.push(kind.is_full_only);
            return format!("#[attr{options}] {name}: {}", kind.ty);
        }
        let (marker, ty) = match field.role {
            Role::Region => ("#[region] ", "Region"),
            Role::Successor => ("#[successor] ", "Block"),
            _ => ("", self.constraint(field).0),
        };
        draft.is_full_only.push(self.declared_type(field).is_none());
        match field.arity {
            Arity::One => format!("{marker}{name}: {ty}"),
            Arity::Optional => format!("{name}: Option<{ty}>"),
            Arity::Nested if field.role == Role::Operand => {
                format!("#[segments = {:?}] {name}: [[{ty}]]", field.property)
            }
            _ => format!("{marker}{name}: [{ty}]"),
        }
    }

    /// Adds `same type` and `infer type`, and leaves in the draft only what those say.
    fn types(&self, op: &Op, Draft { seen, names, clauses, .. }: &mut Draft) {
        let is_typed =
            |field: &Field| field.is_value() || field.role == Role::Attribute && field.is_required();
        seen.same_types.retain(|members| members.iter().all(|&member| is_typed(&op.fields[member])));
        for members in &seen.same_types {
            clauses.push(format!(
                "same type({});",
                members.iter().map(|&it| names[it].as_str()).collect::<Vec<_>>().join(", ")
            ));
        }
        for (target, field) in seen.fields.iter_mut().enumerate().filter(|(_, field)| field.is_value()) {
            let only_type = field.only_type.take();
            match self.constraint(&op.fields[target]) {
                (_, true) => field.only_type = Some(Expr::It),
                (_, false) => {
                    seen.rules.extend(only_type.map(|value| Rule { target, inputs: Vec::new(), value }))
                }
            }
        }
        seen.rules.retain(|Rule { target, inputs, value }| {
            let closure = self
                .rule(Context { op, names }, &op.fields[*target], inputs, value)
                .filter(|_| !inputs.contains(target));
            closure
                .map(|closure| clauses.push(format!("infer type({}) = {closure};", names[*target])))
                .is_some()
        });
    }

    /// Adds the format. An error says why it cannot be used.
    fn format(&mut self, op: &Op, text: &str, draft: &mut Draft) -> Result<(), String> {
        let compiled = compile_op(&draft.seen, text, Flavor::Ods).map_err(|error| error.message)?;
        let mut elements = Vec::new();
        compiled.elements.iter().for_each(|element| element.walk(&mut |it| elements.push(it)));
        let (mut notes, mut uses_index_lists) = (Vec::new(), false);
        for element in elements {
            let position = match *element {
                Element::Attribute { field, .. } if !kinds::has_syntax(&op.fields[field].form, false) => {
                    return Err(format!("`dialect!` has no syntax for `{}`", op.fields[field].name));
                }
                Element::Flag(slot)
                    if op.fields(Role::Attribute).any(|it| it.index == slot && it.default.is_some()) =>
                {
                    return Err("`dialect!` has no syntax for a unit property".to_owned());
                }
                Element::Directive(OpDirective::Custom(ref custom)) if !is_index_list(op, custom) => {
                    return Err(format!("`custom<{}>` is C++", custom.name));
                }
                Element::Attribute { field, style: Style::Plain, .. }
                | Element::Directive(OpDirective::StrippedType(field)) => field,
                _ => {
                    uses_index_lists |= matches!(element, Element::Directive(OpDirective::Custom(_)));
                    continue;
                }
            };
            notes.extend(
                draft.is_full_only[position]
                    .then(|| format!("`{}` is read and written only in full.", op.fields[position].name)),
            );
        }
        if let Some(terminator) = &op.implicit_terminator {
            let ident = self
                .ops
                .get(terminator.as_str())
                .ok_or_else(|| format!("`{terminator}` is not declared here"))?;
            draft.clauses.push(format!("implicit_terminator = {ident};"));
        }
        self.uses_index_lists |= uses_index_lists;
        draft.notes.append(&mut notes);
        draft.clauses.push(format!("format {};", literal(&with_names(text, &op.fields, &draft.names))));
        Ok(())
    }
}

/// Whether it is the plain `DynamicIndexList`, which ships with the IR.
fn is_index_list(op: &Op, custom: &format::Custom) -> bool {
    let field = |it: &format::Argument| {
        if let Subject::Field(at) = it.subject {
            Some(&op.fields[at]).filter(|_| !it.is_reference)
        } else {
            None
        }
    };
    let [Some(values), Some(statics)] = custom.arguments.iter().map(field).collect::<Vec<_>>()[..] else {
        return false;
    };
    let is_dense =
        matches!(&statics.form, Form::Dense(element) if *element == Expr::ty("i64")) && statics.is_required();
    custom.name == "DynamicIndexList"
        && values.role == Role::Operand
        && values.arity == Arity::Variadic
        && is_dense
}

fn interface(op: &Op, names: &[String], interface: &Interface) -> Option<String> {
    // An interface knows an operand by its Rust name, and an attribute by its property.
    let name = |old: &String| match op.position(old).filter(|&position| op.fields[position].is_value()) {
        Some(position) => format!("{:?}", plain(&names[position])),
        None => format!("{old:?}"),
    };
    Some(match interface {
        Interface::Function { signature } => format!("FunctionLike::new({})", name(signature)),
        Interface::Call { callee, arguments } => {
            format!("CallLike::new({}, {})", name(callee), name(arguments))
        }
        Interface::Branch { forwarded } => {
            format!("BranchLike::new(&[{}])", forwarded.iter().map(name).collect::<Vec<_>>().join(", "))
        }
        Interface::RegionBranch { forwarded: None } => "RegionBranchLike::new()".to_owned(),
        Interface::RegionBranch { forwarded: Some(list) } => {
            format!("RegionBranchLike::forwarding({})", name(list))
        }
        Interface::Return { forwarded } => format!("ReturnLike::new({})", name(forwarded)),
        Interface::Speculatable => "Speculatable::ALWAYS".to_owned(),
        Interface::Effects(effects) => {
            let effects: Vec<_> = effects
                .iter()
                .map(|(effect, on)| format!("({INTERFACES}::Effect::{effect:?}, {})", name(on)))
                .collect();
            format!("MemoryEffects::on(&[{}])", effects.join(", "))
        }
        Interface::SymbolUser { .. } => return None,
    })
}
