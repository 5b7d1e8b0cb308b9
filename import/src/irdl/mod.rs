//! Reads IRDL into the model.
//!
//! Each constraint is a variable: wherever one definition uses it, it stands for the same type or attribute.

#[allow(dead_code, unreachable_pub, reason = "`dialect!` makes builders and public items for every op")]
mod ops;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use unbraid_ir::text::ParseOptions;
use unbraid_ir::{Attr, Context, DialectRegistry, Ir, Op, Result, SymbolTable, Value, verify};
use unbraid_spec::names::is_keyword;
use unbraid_spec::{
    self as spec, Arity, Check, Class, Expr, Field, Function as F, MAX_FIELDS, Name, Role, Syntax,
};

/// How many constraints one may be made of, counting each use, and how deep they may nest.
const MAX_SIZE: usize = 10_000;
const MAX_DEPTH: usize = 64;

pub(crate) fn read(file: &str, bytes: &[u8]) -> Result<Vec<spec::Dialect>> {
    let mut registry = DialectRegistry::new();
    registry.add::<ops::Dialect>();
    let mut ir = Ir::new(&Context::with_registry(registry));
    let module = ParseOptions::default().parse(&mut ir, file, bytes)?;
    verify(&ir, *module)?;
    let definitions = module.walk(&ir).filter_map(|op| op.cast::<ops::Definition>(&ir));
    let dialects = definitions.map(|definition| dialect(&ir, definition)).collect::<Result<Vec<_>>>()?;
    if dialects.is_empty() {
        return Err(format!("`{file}` holds no `irdl.dialect`").into());
    }
    Ok(dialects)
}

fn body(ir: &Ir, op: Op) -> impl Iterator<Item = Op> + use<'_> {
    op.region(ir, 0).blocks(ir).flat_map(move |block| block.ops(ir))
}

fn symbol(ir: &Ir, op: Op) -> Result<String> {
    let name = op
        .symbol_name(ir)
        .and_then(|name| name.as_str(ir))
        .filter(|name| is_keyword(name.trim_start_matches(['!', '#'])));
    name.map(str::to_owned).ok_or_else(|| op.error(ir, "needs a name that is one word"))
}

/// The name of the type or attribute that `op` defines.
fn name_of(ir: &Ir, op: Op) -> Result<Name> {
    let is_type = op.is::<ops::TypeDefinition>(ir);
    match op
        .parent_op(ir)
        .filter(|it| it.is::<ops::Definition>(ir) && (is_type || op.is::<ops::AttributeDefinition>(ir)))
    {
        Some(dialect) => Ok(Name {
            is_type,
            dialect: symbol(ir, dialect)?,
            mnemonic: symbol(ir, op)?.replace(['!', '#'], ""),
        }),
        None => Err(op.error(ir, "is not the definition of a type or an attribute")),
    }
}

fn dialect(ir: &Ir, definition: ops::Definition) -> Result<spec::Dialect> {
    let mut dialect = spec::Dialect { name: symbol(ir, *definition)?, ..spec::Dialect::default() };
    if dialect.name == "builtin" || dialect.name.contains(['.', '!', '#']) {
        return Err(definition.error(ir, "needs a name with no dot, other than `builtin`"));
    }
    for member in body(ir, *definition) {
        let name = if member.is::<ops::Operation>(ir) { None } else { Some(name_of(ir, member)?) };
        let Reader { fields, checks, .. } = Reader::read(ir, member)?;
        let ident = symbol(ir, member)?;
        match name {
            Some(name) => dialect.parametrics.push(spec::Parametric {
                syntax: Syntax::Format(if fields.is_empty() { "" } else { "`<` params `>`" }.to_owned()),
                name,
                ident,
                summary: String::new(),
                fields,
                checks,
                has_alias: false,
                gaps: Vec::new(),
            }),
            None => {
                let name = format!("{}.{ident}", dialect.name);
                let mut op = spec::Op {
                    name,
                    ident,
                    fields,
                    checks,
                    properties_as_attributes: true,
                    ..spec::Op::default()
                };
                op.segments = op.roles_with_several_lists();
                dialect.ops.push(op);
            }
        }
    }
    Ok(dialect)
}

/// A constraint, with its size when it is written out, its depth, and what it says in words.
#[derive(Clone)]
struct Constraint {
    holds: Expr,
    size: usize,
    depth: usize,
    words: String,
}

/// Reads the body of one op, type or attribute.
struct Reader<'i> {
    ir: &'i Ir,
    constraints: FxHashMap<Value, Constraint>,
    fields: Vec<Field>,
    checks: Vec<Check>,
}

impl<'i> Reader<'i> {
    fn read(ir: &'i Ir, definition: Op) -> Result<Self> {
        let mut reader =
            Self { ir, constraints: FxHashMap::default(), fields: Vec::new(), checks: Vec::new() };
        let (mut seen, is_op) = (FxHashSet::default(), definition.is::<ops::Operation>(ir));
        for op in body(ir, definition) {
            let role = match (op.name(ir).as_str(ir), is_op) {
                ("irdl.operands", true) => Role::Operand,
                ("irdl.results", true) => Role::Result,
                ("irdl.regions", true) => Role::Region,
                ("irdl.attributes", true) | ("irdl.parameters", false) => Role::Attribute,
                _ => {
                    let constraint = reader.constraint(op)?;
                    reader.constraints.insert(op.result(ir), constraint);
                    continue;
                }
            };
            if !seen.insert(role.noun()) {
                return Err(op.error(ir, "may occur only once in a definition"));
            }
            reader.add_fields(op, role)?;
        }
        Ok(reader)
    }

    fn operands(&self, op: Op) -> Result<Vec<&Constraint>> {
        let known = op.operands(self.ir).map(|value| self.constraints.get(&value)).collect::<Option<_>>();
        known.ok_or_else(|| op.error(self.ir, "uses a constraint that is not defined before it"))
    }

    fn add_fields(&mut self, op: Op, role: Role) -> Result {
        let ir = self.ir;
        let constraints: Vec<_> = self.operands(op)?.into_iter().cloned().collect();
        let names = op.property_at(ir, 0).and_then(|names| names.as_array(ir)).unwrap_or_default();
        let arities =
            op.property(ir, "variadicity").map(|it| format!("{:#}", it.display(ir))).unwrap_or_default();
        let mut arities = arities
            .split(|c: char| !c.is_alphabetic())
            .filter_map(|word| ops::ARITIES.iter().position(|it| *it == word));
        if names.len() != constraints.len() || self.fields.len() + names.len() > MAX_FIELDS {
            return Err(op.error(ir, format!("needs one name for each constraint, and {MAX_FIELDS} at most")));
        }
        for (name, Constraint { holds, words, .. }) in names.iter().zip(constraints) {
            let name = name.as_str(ir).filter(|name| self.fields.iter().all(|field| field.name != *name));
            let mut field = Field::new(
                name.ok_or_else(|| op.error(ir, "needs names that differ from all others"))?,
                role,
            );
            field.arity = [Arity::One, Arity::Optional, Arity::Variadic][arities.next().unwrap_or_default()];
            let subject = Expr::Field(self.fields.len());
            let holds = if field.arity == Arity::One {
                holds.about(subject)
            } else {
                holds.about_each(Expr::call(F::Flatten, [subject]))
            };
            let described = if op.is::<ops::Parameters>(ir) {
                format!("parameter `{}`", field.name)
            } else {
                field.describe()
            };
            self.checks.push(Check { holds, message: format!("{described} must be {words}") });
            field.add_to(&mut self.fields);
        }
        Ok(())
    }

    fn constraint(&self, op: Op) -> Result<Constraint> {
        let (ir, parts) = (self.ir, self.operands(op)?);
        let size = 1 + parts.iter().map(|part| part.size).sum::<usize>();
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or_default();
        if size > MAX_SIZE || depth > MAX_DEPTH {
            return Err(
                op.error(ir, format!("is past the limit of {MAX_SIZE} constraints, nested {MAX_DEPTH} deep"))
            );
        }
        let (holds, mut words) = self.meaning(op, &parts)?;
        if words.len() > 200 {
            words = format!("{}...", &words[..words.floor_char_boundary(200)]);
        }
        if op.is::<ops::OfRegion>(ir) {
            return Ok(Constraint { holds, size, depth, words });
        }
        if op.result(ir).uses(ir).nth(1).is_some() && !op.is::<ops::Is>(ir) {
            words += " (the same at each use)";
        }
        Ok(Constraint { holds: Expr::Variable(self.constraints.len(), Arc::new(holds)), size, depth, words })
    }

    fn meaning(&self, op: Op, parts: &[&Constraint]) -> Result<(Expr, String)> {
        let ir = self.ir;
        let each = || parts.iter().map(|part| part.holds.clone());
        let list =
            |separator| parts.iter().map(|part| part.words.as_str()).collect::<Vec<_>>().join(separator);
        Ok(
            match (
                op.name(ir).as_str(ir),
                op.name(ir).is_known().then(|| op.properties(ir).flatten().next()).flatten(),
            ) {
                ("irdl.any", _) => (Expr::Bool(true), "anything".to_owned()),
                ("irdl.any_of", _) => (Expr::any(each()), list(" or ")),
                ("irdl.all_of", _) => (Expr::all(each()), list(" and ")),
                ("irdl.c_pred", Some(code)) => {
                    (Expr::native(code.as_str(ir).unwrap_or_default()), "what C++ accepts".to_owned())
                }
                ("irdl.is", Some(expected)) => {
                    let text = format!("{:#}", expected.display(ir));
                    (Expr::It.equals(Expr::Attr(text.as_str().into())), format!("`{text}`"))
                }
                ("irdl.base", Some(base)) => match base.as_str(ir) {
                    Some(name) => (
                        named_base(name)
                            .ok_or_else(|| op.error(ir, format!("names `{name}`, which is not known")))?,
                        format!("a `{name}`"),
                    ),
                    None => self.referenced(op, base).map(|(name, _)| {
                        (Expr::It.is(Class::Declared(name.clone())), format!("a `{name}`"))
                    })?,
                },
                ("irdl.parametric", Some(base)) => {
                    let (name, count) = self.referenced(op, base)?;
                    if count != parts.len() {
                        return Err(op.error(
                            ir,
                            format!("gives {} parameters to `{name}`, which has {count}", parts.len()),
                        ));
                    }
                    let parameters = each()
                        .enumerate()
                        .map(|(at, it)| it.about(Expr::Parameter(name.clone(), at, Arc::new(Expr::It))));
                    (
                        Expr::all([Expr::It.is(Class::Declared(name.clone()))].into_iter().chain(parameters)),
                        format!("a `{name}` of {}", list(", ")),
                    )
                }
                _ => region(
                    ir,
                    op.cast(ir).ok_or_else(|| op.error(ir, "cannot stand in this definition"))?,
                    parts,
                ),
            },
        )
    }

    /// The type or attribute that a symbol names, and how many parameters it has.
    fn referenced(&self, op: Op, reference: Attr) -> Result<(Arc<Name>, usize)> {
        let ir = self.ir;
        let found = op.ancestors(ir).find_map(|around| SymbolTable::of(ir, around)?.resolve(ir, reference));
        let found = found.ok_or_else(|| {
            op.error(ir, format!("refers to `{}`, which is not defined", reference.display(ir)))
        })?;
        let name = Arc::new(name_of(ir, found)?);
        Ok((
            name,
            body(ir, found).find(|it| it.is::<ops::Parameters>(ir)).map_or(0, |it| it.operand_count(ir)),
        ))
    }
}

fn region(ir: &Ir, op: ops::OfRegion, arguments: &[&Constraint]) -> (Expr, String) {
    let (mut parts, mut words, inputs) = (Vec::new(), "a region".to_owned(), Expr::It.then(F::Inputs));
    if let Some(blocks) = op.blocks(ir) {
        parts.push(Expr::It.then(F::Size).equals(Expr::Integer(blocks.into())));
        words += &format!(" of size {blocks}");
    }
    if op.has_arguments(ir) {
        parts.push(inputs.clone().then(F::Size).equals(Expr::Integer(arguments.len() as i64)));
        let item = |at| Expr::call(F::Item, [inputs.clone(), Expr::Integer(at)]);
        parts.extend((0..).zip(arguments).map(|(at, it)| it.holds.clone().about(item(at))));
        words += &format!(
            " with the arguments ({})",
            arguments.iter().map(|it| it.words.as_str()).collect::<Vec<_>>().join(", ")
        );
    }
    (Expr::all(parts), words)
}

/// The test for a name such as `!builtin.integer`.
fn named_base(name: &str) -> Option<Expr> {
    let (dialect, mnemonic) = name.strip_prefix(['!', '#'])?.split_once('.')?;
    let is_type = name.starts_with('!');
    if dialect != "builtin" {
        let name = Name { is_type, dialect: dialect.to_owned(), mnemonic: mnemonic.to_owned() };
        return Some(Expr::It.is(Class::Declared(Arc::new(name))));
    }
    let class = match (mnemonic, is_type) {
        (_, true) if unbraid_ir::FloatKind::from_spelling(mnemonic).is_some() => {
            return Some(Expr::It.equals(Expr::ty(mnemonic)));
        }
        ("tensor", true) => "RankedTensor".to_owned(),
        ("memref", true) => "MemRef".to_owned(),
        ("unranked_memref", true) => "UnrankedMemRef".to_owned(),
        ("dense_int_or_fp_elements", false) => "DenseElements".to_owned(),
        _ => spec::names::camel_case(mnemonic),
    };
    crate::ods::builtin_test(&format!("{class}{}", if is_type { "Type" } else { "Attr" }))
}
