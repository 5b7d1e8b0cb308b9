//! A left side: its terms in the order written, and the `let`s that give the guard and the right side their names.

use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Ident, Lit, Pat, Path, Result, Token, Type, braced, bracketed, parenthesized, token};

use super::{Scope, list, spelling};

/// As `Rule::MAX_OPS`.
const MAX_OPS: usize = 12;

/// What a variable stands for.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Value,
    Constant,
    Type,
    Attribute,
    Pieces,
}

impl Sort {
    fn noun(self) -> &'static str {
        match self {
            Self::Value => "a value",
            Self::Constant => "a constant",
            Self::Type => "a type",
            Self::Attribute => "an attribute",
            Self::Pieces => "a list of pieces",
        }
    }
}

struct Term {
    place: TokenStream,
    tests: Vec<TokenStream>,
}

pub(super) struct Left<'a> {
    scope: &'a Scope,
    /// The kind of the root and its number of operands, as arguments of `Rule::new`.
    root: TokenStream,
    /// The calls that give operands other numbers of pieces than one.
    splits: TokenStream,
    terms: Vec<Term>,
    ops: usize,
    /// Each with the term that it first stood at.
    variables: Vec<(Ident, Sort, usize)>,
    bindings: TokenStream,
    /// Whether the bindings can decline.
    pub(super) is_guarded: bool,
}

impl<'a> Left<'a> {
    pub(super) fn parse(input: ParseStream<'_>, scope: &'a Scope) -> Result<Self> {
        let (root, splits, terms, variables, bindings) = Default::default();
        let mut left = Self { scope, root, splits, terms, ops: 0, variables, bindings, is_guarded: false };
        let name = label(input)?;
        let path: Path = input.parse()?;
        if !input.peek(token::Paren) {
            return Err(Error::new_spanned(path, "the left side of a rule is an op, as in `AddI(x, y)`"));
        }
        left.root = left.op(input, &path, None)?;
        if name.is_some() || input.peek(Token![:]) {
            let term = left.add_term(quote!(__rules::Place::Result));
            name.map_or(Ok(()), |name| left.value(&name, term))?;
            left.ty(input, term)?;
        }
        Ok(left)
    }

    /// The expression for its `Rule`.
    pub(super) fn data(&self, name: &TokenTree) -> TokenStream {
        let Self { root, splits, .. } = self;
        let terms = self.terms.iter().map(|Term { place, tests }| quote!((#place, &[#(#tests),*])));
        quote!(__rules::Rule::new(#name, #root, &[#(#terms),*]) #splits)
    }

    pub(super) fn bindings(&self) -> &TokenStream {
        &self.bindings
    }

    /// The variables that are values.
    pub(super) fn values(&self) -> Vec<Ident> {
        self.variables
            .iter()
            .filter(|(_, sort, _)| *sort == Sort::Value)
            .map(|(name, ..)| name.clone())
            .collect()
    }

    fn add_term(&mut self, place: TokenStream) -> usize {
        self.terms.push(Term { place, tests: Vec::new() });
        self.terms.len() - 1
    }

    fn test(&mut self, term: usize, test: TokenStream) {
        self.terms[term].tests.push(test);
    }

    /// Lets `name` be `value`, unless it has a meaning already. Then it gives the term where it got that.
    fn bind(&mut self, name: &Ident, sort: Sort, term: usize, value: &TokenStream) -> Result<Option<usize>> {
        if *name == self.scope.rewriter {
            return Err(Error::new(name.span(), format!("`{name}` is the name of the rewriter")));
        }
        match self.variables.iter().find(|(known, ..)| known == name) {
            Some(&(_, known, first)) if known == sort && sort != Sort::Pieces => Ok(Some(first)),
            Some((_, known, _)) => {
                Err(Error::new(name.span(), format!("`{name}` already stands for {}", known.noun())))
            }
            None => {
                self.variables.push((name.clone(), sort, term));
                self.bindings.extend(quote!(let #name = #value;));
                Ok(None)
            }
        }
    }

    /// As `bind`, where the test `same` compares a term with the first of that name.
    fn bind_term(
        &mut self,
        name: &Ident,
        sort: Sort,
        term: usize,
        value: &TokenStream,
        same: TokenStream,
    ) -> Result<()> {
        if let Some(first) = self.bind(name, sort, term, value)?.filter(|&first| first != term) {
            let (earlier, later) = (first.min(term), first.max(term));
            self.test(later, quote!(__rules::Test::#same(#earlier)));
        }
        Ok(())
    }

    fn value(&mut self, name: &Ident, term: usize) -> Result<()> {
        let found = &self.scope.found;
        self.bind_term(name, Sort::Value, term, &quote!(#found.value(#term)), quote!(Same))
    }

    /// Reads the operands and attributes of the op that defines `term`, or of the root. Gives its kind and its
    /// number of operands.
    fn op(&mut self, input: ParseStream<'_>, path: &Path, term: Option<usize>) -> Result<TokenStream> {
        self.ops += 1;
        if self.ops > MAX_OPS {
            return Err(Error::new_spanned(path, format!("a left side can have at most {MAX_OPS} ops")));
        }
        let operands;
        parenthesized!(operands in input);
        let operands = list(&operands, |input, operand| match term {
            Some(term) => self.term(input, quote!(__rules::Place::Inner { term: #term, operand: #operand })),
            None if input.peek(token::Bracket) => self.pieces(input, operand),
            None => self.term(input, quote!(__rules::Place::operand(#operand))),
        })?;
        if input.peek(token::Brace) {
            self.attributes(input, path, term)?;
        }
        let count = Literal::usize_unsuffixed(operands.len());
        Ok(quote!(__rules::kind::<#path, #count>(), #count))
    }

    fn pieces(&mut self, input: ParseStream<'_>, operand: usize) -> Result<()> {
        let Scope { rewriter, found } = self.scope;
        let inner;
        let span = bracketed!(inner in input).span.join();
        let mut rewriter = rewriter.clone();
        rewriter.set_span(rewriter.span().located_at(span));
        self.bindings.extend(quote!(__rules::require_pieces(#rewriter);));
        let count = if inner.peek(Token![..]) || inner.peek2(Token![@]) && inner.peek3(Token![..]) {
            if let Some(name) = label(&inner)? {
                self.bind(&name, Sort::Pieces, 0, &quote!(#found.pieces(#operand)))?;
            }
            inner.parse::<Token![..]>()?;
            quote!(__rules::None)
        } else {
            let place = |piece: usize| quote!(__rules::Place::Operand { operand: #operand, piece: #piece });
            let count = list(&inner, |input, piece| self.term(input, place(piece)))?.len();
            quote!(__rules::Some(#count))
        };
        self.splits.extend(quote!(.with_pieces(#operand, #count)));
        Ok(())
    }

    fn term(&mut self, input: ParseStream<'_>, place: TokenStream) -> Result<()> {
        let term = self.add_term(place);
        self.describe(input, term)
    }

    fn describe(&mut self, input: ParseStream<'_>, term: usize) -> Result<()> {
        if let Some(name) = label(input)? {
            self.value(&name, term)?;
        }
        if input.parse::<Option<Token![#]>>()?.is_some() {
            self.constant(input, term)?;
        } else if input.peek(token::Bracket) {
            return Err(input.error("only an operand of the outermost op has pieces"));
        } else if input.peek(Lit) {
            return Err(input.error("a constant starts with `#`, as in `#0`"));
        } else if input.parse::<Option<Token![_]>>()?.is_none() {
            let path: Path = input.parse()?;
            match (variable(&path), input.peek(token::Paren)) {
                (Some(name), false) => self.value(name, term)?,
                (None, false) => {
                    return Err(Error::new_spanned(path, "an op needs its operands, as in `AddI(_, _)`"));
                }
                (Some(name), true) if name == "one_use" => {
                    let inner;
                    parenthesized!(inner in input);
                    self.describe(&inner, term)?;
                    self.test(term, quote!(__rules::Test::OneUse));
                }
                (_, true) => {
                    let kind = self.op(input, &path, Some(term))?;
                    self.terms[term].tests.insert(0, quote!(__rules::Test::Op(#kind)));
                }
            }
        }
        self.ty(input, term)
    }

    fn constant(&mut self, input: ParseStream<'_>, term: usize) -> Result<()> {
        if input.parse::<Option<Token![_]>>()?.is_some() {
            self.test(term, quote!(__rules::Test::Constant));
            return Ok(());
        }
        if input.peek(Token![-]) || input.peek(Lit) {
            let sign: Option<Token![-]> = input.parse()?;
            let test = match input.parse()? {
                Lit::Int(number) => quote!(__rules::Test::IntegerIs(#sign #number)),
                Lit::Float(number) => quote!(__rules::Test::FloatIs(#sign #number)),
                other => return Err(Error::new(other.span(), "expected a number; `true` is `#-1`")),
            };
            self.test(term, test);
            return Ok(());
        }
        let (name, ty): (Ident, TokenStream) = if input.peek(token::Paren) {
            let inner;
            parenthesized!(inner in input);
            let (name, _, ty): (Ident, Token![:], Type) = (inner.parse()?, inner.parse()?, inner.parse()?);
            self.is_guarded |= !["Int", "Attr", "f64"].contains(&spelling(&ty).as_str());
            (name, quote!(#ty))
        } else {
            (input.parse()?, quote!(__rules::Int))
        };
        let Scope { rewriter, found } = self.scope;
        self.test(term, quote!(<#ty as __rules::FromConstant>::TEST));
        let value = quote!(__rules::read_constant::<#ty>(#rewriter, #found.value(#term))?);
        self.bind_term(&name, Sort::Constant, term, &value, quote!(SameConstant))
    }

    fn ty(&mut self, input: ParseStream<'_>, term: usize) -> Result<()> {
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return Ok(());
        }
        let (path, Scope { rewriter, found }): (Path, _) = (input.parse()?, self.scope);
        let Some(name) = variable(&path) else {
            self.test(term, quote!(__rules::Test::Type(__rules::Constraint::of::<#path>())));
            return Ok(());
        };
        if is_builtin_type(name) {
            let message = format!(
                "`{name}` would name any type; to require one, use `constraints::{}`",
                name.to_string().to_uppercase()
            );
            return Err(Error::new(name.span(), message));
        }
        self.bind_term(
            name,
            Sort::Type,
            term,
            &quote!(__rules::type_of(#rewriter, #found.value(#term))),
            quote!(SameType),
        )
    }

    fn attributes(&mut self, input: ParseStream<'_>, path: &Path, term: Option<usize>) -> Result<()> {
        let Scope { rewriter, found } = self.scope;
        let op = match term {
            Some(term) => quote!(__rules::defining_op(#rewriter, #found.value(#term))?),
            None => quote!(#found.op()),
        };
        let fields;
        braced!(fields in input);
        let field = |input: ParseStream<'_>, _| {
            let field: Ident = input.parse()?;
            let value = quote!(<#path as __rules::TypedOp>::from_op_unchecked(#op).#field(#rewriter));
            let pattern = match input.parse::<Option<Token![:]>>()? {
                Some(_) => Pat::parse_multi(input)?,
                None => syn::parse_quote!(#field),
            };
            self.attribute(&field, &pattern, &value)
        };
        list(&fields, field).map(drop)
    }

    fn attribute(&mut self, field: &Ident, pattern: &Pat, value: &TokenStream) -> Result<()> {
        let reason = format!("`{field}` is not `{}`", spelling(pattern));
        let check = match pattern {
            Pat::Wild(_) => return Ok(()),
            Pat::Ident(syn::PatIdent { ident, subpat: None, .. }) if is_lowercase(ident) => {
                if self.bind(ident, Sort::Attribute, 0, value)?.is_none() {
                    return Ok(());
                }
                quote!(if #ident != #value { return __rules::decline(#reason); })
            }
            _ => {
                let pattern = quote_spanned!(pattern.span().resolved_at(Span::mixed_site())=> (#pattern));
                quote!(let #pattern = #value else { return __rules::decline(#reason) };)
            }
        };
        self.is_guarded = true;
        self.bindings.extend(check);
        Ok(())
    }
}

/// The name in `name @`.
fn label(input: ParseStream<'_>) -> Result<Option<Ident>> {
    if !input.peek(Ident) || !input.peek2(Token![@]) {
        return Ok(None);
    }
    let (name, _): (Ident, Token![@]) = (input.parse()?, input.parse()?);
    Ok(Some(name))
}

fn is_lowercase(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

fn variable(path: &Path) -> Option<&Ident> {
    path.get_ident().filter(|name| is_lowercase(name))
}

fn is_builtin_type(name: &Ident) -> bool {
    ["i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"].iter().any(|ty| name == ty)
}
