//! A left side as a function, whose arguments are the values that it says nothing about.

use unbraid_ir::builtin::Module;
use unbraid_ir::{
    Attr, BlockPoint, Build, Builder, Edit, InsertPoint, Ir, Op, OpName, OpState, Type, Value, Values,
};
use unbraid_patterns::rules::{Place, Rule, Test};

use super::picks::Picks;
use super::typing::{Typing, Typist};

pub(super) const NAME: &str = "instance";

/// The ops around an instance, since the dialects under test may have none for that.
mod frame {
    use unbraid_ir::interfaces::{FunctionLike, ReturnLike};

    unbraid_ir::dialect! {
        dialect rule;

        #[isolated]
        #[symbol]
        op Func(#[attr] sym_name: str, #[attr] function_type: Type, #[region] body: Region) {
            implements FunctionLike::new("function_type");
            parse = |parser| parser.function();
            print = |printer, op| printer.function(op);
        }

        #[pure]
        #[terminator]
        op Return(values: [Any]) {
            implements ReturnLike::new("values");
            format "attr-dict ($values^ `:` type($values))?";
        }

        #[constant]
        op Constant(#[attr] value: Attr) -> (result: Any) {
            infer type(result) = |cx, value| value.ty(cx);
            format "attr-dict $value";
        }
    }
}

/// A module whose function [`NAME`] returns the results of the op that `body` builds last.
pub(super) fn wrap(
    ir: &mut Ir,
    inputs: &[Type],
    results: &[Type],
    body: &mut dyn FnMut(&mut Builder<'_>, &[Value]) -> Option<Op>,
) -> Option<Op> {
    let module = Module::new(ir);
    let (top, signature) = (InsertPoint::End(module.body(ir)), Type::function(ir, inputs, results));
    let b = &mut Builder::new(ir, top);
    let built = frame::Func::build(b, NAME, signature).ok().and_then(|function| {
        let end = BlockPoint::End(function.body(b));
        let entry = b.create_block(end, inputs);
        b.set_insertion_point(InsertPoint::End(entry));
        let arguments: Values = entry.arguments(b).collect();
        let results: Values = body(b, &arguments)?.results(b).collect();
        frame::Return::build(b, &results).ok()
    });
    if built.is_none() {
        ir.erase_op(module);
    }
    built.map(|_| *module)
}

fn function_of(ir: &Ir, module: Op) -> Option<Op> {
    module.walk(ir).nth(1)
}

pub(super) fn root_of(ir: &Ir, module: Op) -> Option<Op> {
    function_of(ir, module)?.region(ir, 0).entry(ir)?.last_op(ir)?.prev(ir)
}

pub(super) fn spell(ir: &Ir, module: Op) -> String {
    function_of(ir, module).unwrap_or(module).display(ir).to_string().trim_end().to_owned()
}

/// What an operand is.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Any,
    Term(usize),
    /// A constant, for the sake of the tests of its pieces.
    Constant,
}

pub(super) struct Step {
    pub(super) kind: OpName,
    pub(super) operands: Vec<Operand>,
    /// The term that it defines, unless it is the root.
    pub(super) result: Option<usize>,
}

/// The ops of a left side, each before those that define its operands.
pub(super) struct Outline<'a> {
    pub(super) rule: &'a Rule,
    pub(super) ops: Vec<Step>,
    /// For each term that is no piece, its op and the index of its operand, or `None` for the result.
    places: Vec<Option<(usize, Option<usize>)>>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(rule: &'a Rule) -> Self {
        let step = |kind, count, result| Step { kind, operands: vec![Operand::Any; count], result };
        let mut outline =
            Self { rule, ops: vec![step(rule.root(), rule.pieces().len(), None)], places: Vec::new() };
        for (index, term) in rule.terms().iter().enumerate() {
            let place = match term.place() {
                Place::Result => Some((0, None)),
                Place::Operand { operand, .. } if rule.pieces()[operand] == Some(1) => {
                    Some((0, Some(operand)))
                }
                Place::Operand { operand, .. } if term.tests().iter().any(is_constant) => {
                    outline.ops[0].operands[operand] = Operand::Constant;
                    None
                }
                Place::Inner { term, operand } => outline.op_of(term).map(|op| (op, Some(operand))),
                _ => None,
            };
            outline.places.push(place);
            let Some((op, Some(operand))) = place else { continue };
            outline.ops[op].operands[operand] = Operand::Term(index);
            if let Some(&Test::Op(kind, count)) =
                term.tests().iter().find(|test| matches!(test, Test::Op(..)))
            {
                outline.ops.push(step(kind, count, Some(index)));
            }
        }
        outline
    }

    fn op_of(&self, term: usize) -> Option<usize> {
        self.ops.iter().position(|op| op.result == Some(term))
    }

    /// The type of `term`, if `typing` goes as far as its op.
    pub(super) fn type_of(&self, typing: &Typing, term: usize) -> Option<Type> {
        let (op, operand) = self.places[term]?;
        let signature = typing.get(op)?;
        operand.map_or(signature.results.first(), |operand| signature.operands.get(operand)).copied()
    }

    /// The type of each operand, in order, that nothing is said about.
    pub(super) fn argument_types(&self, typing: &Typing) -> Vec<Type> {
        self.free_operands().map(|(op, operand)| typing[op].operands[operand]).collect()
    }

    fn free_operands(&self) -> impl Iterator<Item = (usize, usize)> {
        let says_something = |test: &Test| is_constant(test) || matches!(test, Test::Op(..) | Test::Same(_));
        let is_free = move |operand: Operand| match operand {
            Operand::Any => true,
            Operand::Term(term) => !self.rule.terms()[term].tests().iter().any(says_something),
            Operand::Constant => false,
        };
        self.ops.iter().enumerate().flat_map(move |(op, step)| {
            (0..step.operands.len())
                .filter(move |&index| is_free(step.operands[index]))
                .map(move |index| (op, index))
        })
    }

    /// The module for one instance, unless its constants cannot be made.
    pub(super) fn build(
        &self,
        ir: &mut Ir,
        typist: &mut Typist,
        typing: &Typing,
        picks: &mut Picks<'_>,
    ) -> Option<Op> {
        wrap(ir, &self.argument_types(typing), &typing[0].results, &mut |b, arguments| {
            let arguments = self.free_operands().zip(arguments.iter().copied()).collect();
            let values = vec![None; self.places.len()];
            Instance { outline: self, typist, typing, picks, arguments, values }.op(b, 0)
        })
    }
}

fn is_constant(test: &Test) -> bool {
    matches!(test, Test::Constant | Test::Integer | Test::IntegerIs(_) | Test::Float | Test::FloatIs(_))
}

struct Instance<'a, 'r> {
    outline: &'a Outline<'a>,
    typist: &'a mut Typist,
    typing: &'a Typing,
    picks: &'a mut Picks<'r>,
    arguments: Vec<((usize, usize), Value)>,
    /// Those of the terms that are built.
    values: Vec<Option<Value>>,
}

impl Instance<'_, '_> {
    /// Recurses once for each op of the left side.
    fn op(&mut self, b: &mut Builder<'_>, index: usize) -> Option<Op> {
        let (step, typing) = (&self.outline.ops[index], self.typing);
        let operands: Values =
            (0..step.operands.len()).map(|operand| self.operand(b, index, operand)).collect::<Option<_>>()?;
        let examples = self.typist.examples(b, step.kind);
        let properties: Vec<_> = examples
            .iter()
            .map(|all| all.get(self.picks.index(all.len().max(1))).copied().flatten())
            .collect();
        Some(
            b.create(
                OpState::new(step.kind)
                    .operands(&operands)
                    .results(&typing[index].results)
                    .properties(&properties),
            ),
        )
    }

    fn operand(&mut self, b: &mut Builder<'_>, op: usize, index: usize) -> Option<Value> {
        let (outline, ty) = (self.outline, self.typing[op].operands[index]);
        let argument =
            self.arguments.iter().find(|(place, _)| *place == (op, index)).map(|&(_, value)| value);
        let Operand::Term(term) = outline.ops[op].operands[index] else {
            return argument.or_else(|| self.constant(b, ty, &[]));
        };
        let tests = outline.rule.terms()[term].tests();
        let twin = tests
            .iter()
            .filter(|test| !matches!(test, Test::SameType(_)))
            .find_map(|test| self.values[test.other()?]);
        self.values[term] = argument.or(twin).or_else(|| match outline.op_of(term) {
            Some(inner) => self.op(b, inner)?.results(b).next(),
            None => self.constant(b, ty, tests),
        });
        self.values[term]
    }

    fn constant(&mut self, b: &mut Builder<'_>, ty: Type, tests: &[Test]) -> Option<Value> {
        let scalar = ty.element_or_self(b);
        let given = tests.iter().find_map(|test| match *test {
            Test::IntegerIs(value) => Some(Attr::integer(b, scalar, value)),
            Test::FloatIs(value) => Some(Attr::float(b, scalar, value)),
            _ => None,
        });
        let value = given.or_else(|| self.picks.scalar(b, scalar, false)?.to_attr(b, scalar))?;
        let value =
            if scalar == ty { value } else { ty.static_shape(b).map(|_| Attr::splat(b, ty, value))? };
        let mut dialects = self.outline.ops.iter().filter_map(|op| op.kind.dialect());
        let own = dialects.find_map(|dialect| dialect.materialize_constant(b, value, ty));
        own.or_else(|| Some(frame::Constant::build(b, value).ok()?.result(b)))
    }
}
