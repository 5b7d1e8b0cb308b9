//! What the traits of an op say about its structure, its types and its effects.

use rustc_hash::FxHashSet;
use unbraid_spec::{Arity, Check, Class, Effect, Expr, Form, Function as F, Interface, Op, Role, Rule};

use super::catalog::Entity;
use super::cpp::Scope;
use super::dump::Record;
use super::op::{Effects, effect};
use super::{Reader, interfaces};

/// The traits that are one fact of the model.
const FACTS: &[(&str, &str)] = &[
    ("IsTerminator", "terminator"),
    ("IsCommutative", "commutative"),
    ("IsIsolatedFromAbove", "isolated"),
    ("SingleBlock", "single_block"),
    ("NoTerminator", "no_terminator"),
    ("HasOnlyGraphRegion", "graph_regions"),
    ("SymbolTable", "symbol_table"),
    ("SymbolOpInterface", "symbol"),
    ("HasRecursiveMemoryEffects", "recursive_effects"),
    ("Elementwise", "elementwise"),
];

/// The traits that are dealt with together with others, or that claim nothing to check.
const SILENT: &[&str] = &[
    "AffineScope",
    "AlwaysSpeculatableImplTrait",
    "ArgAndResultAttrsOpInterface",
    "AutomaticAllocationScope",
    "CallableOpInterface",
    "ConditionallySpeculatable",
    "ConstantLike",
    "InferTypeOpAdaptor",
    "InferTypeOpInterface",
    "MemRefsNormalizable",
    "MemoryEffectOpInterface",
    "RecursivelySpeculatableImplTrait",
    "SameVariadicOperandSize",
    "SameVariadicResultSize",
    "Scalarizable",
    "Tensorizable",
    "Vectorizable",
];

/// All traits of an op, with lists and base interfaces spread out.
pub(super) struct Traits<'a>(Vec<Record<'a>>);

/// `HasParent` for `HasParent<A, B>::Impl`. A trait that is not C++ goes by its record.
fn name(record: Record<'_>) -> &str {
    let name = record.raw_text("trait").unwrap_or(record.name);
    name.split(['<', ':']).next().unwrap_or(name)
}

impl<'a> Traits<'a> {
    fn of(op: Record<'a>) -> Self {
        let (mut all, mut seen): (Vec<_>, _) = (Vec::new(), FxHashSet::default());
        let mut pending: std::collections::VecDeque<_> = op.children("traits").collect();
        while let Some(next) = pending.pop_front() {
            if seen.insert(next.name) {
                pending.extend(next.children("traits").chain(next.children("baseInterfaces")));
                all.extend(Some(next).filter(|it| !it.is("TraitList")));
            }
        }
        Self(all)
    }

    fn named(&self, wanted: &str) -> impl Iterator<Item = Record<'a>> {
        self.0.iter().copied().filter(move |&record| name(record) == wanted)
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.named(wanted).next().is_some()
    }
}

fn positions(op: &Op, roles: &[Role]) -> Vec<usize> {
    (0..op.fields.len()).filter(|&position| roles.contains(&op.fields[position].role)).collect()
}

/// The types of all values of these fields, as one list.
fn types(positions: &[usize]) -> Expr {
    Expr::call(F::Flatten, positions.iter().map(|&position| Expr::Field(position)))
}

impl<'a> Reader<'a> {
    pub(super) fn apply_traits(&mut self, op: &mut Op, record: Record<'a>, effects: Effects) {
        let (traits, mut native) = (Traits::of(record), Vec::new());
        for &it in &traits.0 {
            if it.is("PredOpTrait") {
                self.predicate_trait(op, it);
            } else if let Some(&(_, fact)) = FACTS.iter().find(|(known, _)| *known == name(it)) {
                op.traits.push(fact);
            } else if !(self.structure(op, record, it)
                || type_trait(op, name(it))
                || SILENT.contains(&name(it)))
            {
                native.push(name(it));
            }
        }
        apply_effects(op, &traits, effects);
        interfaces::apply(op, &traits, &mut native);
        let count = |role| op.fields(role).count();
        let (has_two_operands, has_one_region) = (count(Role::Operand) == 2, count(Role::Region) == 1);
        let is_binary = has_two_operands && op.fields(Role::Operand).all(|field| field.arity == Arity::One);
        op.traits.retain(|&fact| {
            (fact != "commutative" || is_binary) && (fact != "symbol_table" || has_one_region)
        });
        if traits.has("ConstantLike") {
            apply_constant(op, traits.has("InferTypeOpInterface"));
        }
        op.traits.sort_unstable();
        op.traits.dedup();
        let is_named = record.dag("results").all(|result| !result.name.is_empty());
        op.names_results = is_named && op.fields(Role::Result).count() > 1 && !traits.has("OpAsmOpInterface");
        op.default_dialect = self.default_dialect(record, &traits);
        native.sort_unstable();
        native.dedup();
        if !native.is_empty() {
            op.gaps.push(format!("these traits are C++: {}", native.join(", ")));
        }
    }

    fn predicate_trait(&mut self, op: &mut Op, record: Record<'a>) {
        let code = self.predicate_code(record);
        let holds = Scope { fields: &op.fields, subject: "", ..self.scope }.read(&code);
        op.checks.push(Check { holds, message: format!("failed to verify that {}", record.text("summary")) });
        if record.is("AllTypesMatch") {
            let members: Vec<_> = record.texts("values").filter_map(|name| op.position(name)).collect();
            op.same_types.extend(Some(members).filter(|members| members.len() > 1));
        } else if let Some((input, target)) =
            op.position(record.text("lhs")).zip(op.position(record.text("rhs")))
            && op.fields[target].is_value()
        {
            let value = self.scope.read(record.text("transformer")).about(Expr::Field(input).then(F::TypeOf));
            op.rules.push(Rule { target, inputs: vec![input], value });
        }
    }

    /// Applies a trait about segments, regions or the op's place, if `it` is one.
    fn structure(&self, op: &mut Op, record: Record<'a>, it: Record<'a>) -> bool {
        let classes = it.text("trait").split(['<', '>']).nth(1).unwrap_or_default().split(',');
        let mut ops = classes.map(|class| self.op_called(class.trim()));
        match name(it) {
            "AttrSizedOperandSegments" => op.segments.push(Role::Operand),
            "AttrSizedResultSegments" => op.segments.push(Role::Result),
            "SingleBlockImplicitTerminator" => {
                op.traits.push("single_block");
                op.implicit_terminator = ops.next().flatten();
                return op.implicit_terminator.is_some();
            }
            "HasParent" => {
                let Some(parents) = ops.collect::<Option<Vec<_>>>() else { return false };
                let list = Expr::call(F::List, parents.iter().map(|name| Expr::Text(name.as_str().into())));
                let holds = Expr::call(F::Contains, [list, Expr::call(F::ParentName, [])]);
                op.checks.push(Check {
                    holds,
                    message: format!("must be directly inside `{}`", parents.join("` or `")),
                });
            }
            "NoRegionArguments" => {
                let is_bare = Expr::It.then(F::Inputs).then(F::Size).equals(Expr::Integer(0));
                let holds = is_bare.about_each(types(&positions(op, &[Role::Region])));
                op.checks.push(Check { holds, message: "must have no arguments in its regions".to_owned() });
            }
            // Where C++ decides, a graph is the safe guess: it accepts all that a single block does.
            "RegionKindInterface" => {
                let code = record.text("extraClassDeclaration");
                op.traits
                    .extend((code.contains("Graph") || !code.contains("SSACFG")).then_some("graph_regions"));
            }
            _ => return false,
        }
        true
    }

    /// The op of a C++ class. One of another of MLIR's dialects may be in no dump, and is named by convention.
    fn op_called(&self, class: &str) -> Option<String> {
        if let Some(Entity::Op(name)) = self.scope.catalog.find(self.scope.namespace, class) {
            return Some(name.clone());
        }
        match super::cpp::builtin::unqualified(class) {
            "ModuleOp" => Some("builtin.module".to_owned()),
            "func::FuncOp" => Some("func.func".to_owned()),
            "scf::YieldOp" => Some("scf.yield".to_owned()),
            _ => None,
        }
    }

    /// What `getDefaultDialect` returns. Where its body is elsewhere, that is the op's own dialect.
    fn default_dialect(&self, record: Record<'a>, traits: &Traits<'a>) -> Option<String> {
        const METHOD: &str = "getDefaultDialect";
        let mut code =
            ["extraClassDeclaration", "extraClassDefinition"].into_iter().map(|key| record.text(key));
        let after = code.find_map(|code| code.split_once(METHOD)).map(|(_, after)| after);
        let quoted = after.and_then(|after| after.split(';').next()?.split('"').nth(1));
        let mut overridden =
            traits.named("OpAsmOpInterface").flat_map(|it| it.texts("alwaysOverriddenMethods"));
        let is_declared = after.is_some() || overridden.any(|method| method == METHOD);
        is_declared.then(|| quoted.unwrap_or(self.dialect.text("name")).to_owned())
    }
}

/// Applies a trait that relates the types of operands and results, if `name` is one.
fn type_trait(op: &mut Op, name: &str) -> bool {
    let with_results = name.contains("Result");
    let members = positions(op, if with_results { &[Role::Operand, Role::Result] } else { &[Role::Operand] });
    let all = || types(&members);
    let (holds, what) = match name {
        "SameOperandsAndResultType" | "SameTypeOperands" => {
            let is_fixed = members.len() > 1 && members.iter().all(|&it| op.fields[it].arity == Arity::One);
            let equal = if is_fixed {
                Expr::call(F::Equal, members.iter().map(|&it| Expr::Field(it)))
            } else {
                all().then(F::Equal)
            };
            let compatible = Expr::all([all().then(F::SameElements), all().then(F::CompatibleShapes)]);
            equate(op, members);
            (if with_results { Expr::any([equal, compatible]) } else { equal }, "type")
        }
        "SameOperandsElementType" | "SameOperandsAndResultElementType" => {
            (all().then(F::SameElements), "element type")
        }
        "SameOperandsShape" | "SameOperandsAndResultShape" => (all().then(F::CompatibleShapes), "shape"),
        "SameOperandsAndResultRank" => (all().then(F::SameRanks), "rank"),
        "ResultsAreFloatLike" => {
            let holds = Expr::It
                .then(F::ElementOrSelf)
                .is(Class::FloatType)
                .about_each(types(&positions(op, &[Role::Result])));
            op.checks.push(Check { holds, message: "requires floating-point results".to_owned() });
            return true;
        }
        "FirstAttrDerivedResultType" => {
            let (attributes, results) = (positions(op, &[Role::Attribute]), positions(op, &[Role::Result]));
            let rule = |(&input, &target)| Rule {
                target,
                inputs: vec![input],
                value: Expr::Field(input).then(F::TypeOf),
            };
            op.rules.extend(attributes.first().zip(results.first()).map(rule));
            return true;
        }
        _ => return false,
    };
    let whose = if with_results { "operands and results" } else { "operands" };
    op.checks.push(Check { holds, message: format!("requires the same {what} for all {whose}") });
    true
}

/// Lets each of `members` give its type to the others. A list gives that of its first value.
fn equate(op: &mut Op, members: Vec<usize>) {
    let (singles, lists): (Vec<usize>, Vec<_>) =
        members.iter().partition(|&&it| op.fields[it].arity == Arity::One);
    let Some(&target) = singles.first().filter(|_| members.len() > 1) else { return };
    let first_of = |list| Expr::call(F::Item, [types(&[list]), Expr::Integer(0)]);
    op.rules.extend(lists.into_iter().map(|list| Rule { target, inputs: vec![list], value: first_of(list) }));
    op.same_types.push(members);
}

/// An op is a constant of the model only if its one attribute is the value of its one result, type and all.
fn apply_constant(op: &mut Op, infers_type: bool) {
    let [value, result] = &op.fields[..] else { return };
    if (value.role, result.role, result.arity) != (Role::Attribute, Role::Result, Arity::One)
        || !value.is_required()
    {
        return;
    }
    let own_type = Expr::Field(0).then(F::TypeOf);
    let is_typed_alike = !op.same_types.is_empty() || op.rules.iter().any(|rule| rule.value == own_type);
    if is_typed_alike && op.traits.contains(&"pure") {
        op.traits.push("constant");
    } else if infers_type && result.only_type.is_none() && matches!(value.form, Form::Stripped(_)) {
        op.rules.push(Rule { target: 1, inputs: vec![0], value: own_type });
    }
}

fn apply_effects(op: &mut Op, traits: &Traits<'_>, mut effects: Effects) {
    let declared: Vec<_> = traits.named("MemoryEffectOpInterface").collect();
    if declared.iter().any(|it| !it.is("SideEffectsTraitBase")) {
        op.traits.retain(|&fact| fact != "recursive_effects");
        return op.gaps.push("the effects are C++, so it may do anything".to_owned());
    }
    effects.extend(
        declared.iter().flat_map(|it| it.children("effects")).filter_map(effect).map(|it| (it, None)),
    );
    let is_speculatable = traits.has("AlwaysSpeculatableImplTrait");
    if op.traits.contains(&"recursive_effects") {
        let is_total = effects.is_empty() && traits.has("RecursivelySpeculatableImplTrait");
        op.interfaces.extend(is_total.then_some(Interface::Speculatable));
    } else if effects.is_empty() && !declared.is_empty() {
        op.traits.push(if is_speculatable { "pure" } else { "no_effects" });
    }
    let value = |on: Option<usize>| on.map(|position| &op.fields[position]).filter(|field| field.is_value());
    // An allocation may be dropped only if it is that of an unused result.
    let is_lasting = |&(effect, on): &(Effect, _)| {
        effect == Effect::Allocate && value(on).is_none_or(|it| it.role != Role::Result)
    };
    if effects.iter().any(is_lasting) {
        effects.push((Effect::Write, None));
    }
    let placed = effects.iter().map(|&(effect, on)| Some((effect, value(on)?.name.clone())));
    let placed = placed.collect::<Option<Vec<_>>>().filter(|placed| !placed.is_empty());
    op.interfaces.extend(placed.map(Interface::Effects));
    op.traits.extend(effects.iter().map(|(effect, _)| effect.as_trait()));
}
