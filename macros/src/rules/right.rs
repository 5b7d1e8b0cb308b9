//! A right side, as a `let` for each op, constant and computed value, and then the replacement.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Error, Expr, Ident, Lit, Path, Result, Token, braced, bracketed, parenthesized, token};

use super::{Scope, list, spelling};
use crate::nest::names_op;

pub(super) struct Right {
    pub(super) body: TokenStream,
    /// The kinds of op that it makes.
    pub(super) generates: Vec<TokenStream>,
}

enum Output {
    Op(Made),
    Constant {
        value: TokenStream,
        ty: Option<Expr>,
    },
    List(Vec<Output>),
    /// `..pieces`, in a list.
    Spread(Expr),
    Rust(Expr),
}

struct Made {
    path: Path,
    arguments: Vec<Output>,
    attributes: Vec<(Ident, Expr)>,
}

impl Output {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if input.parse::<Option<Token![#]>>()?.is_some() {
            return Self::parse_constant(input);
        }
        if input.peek(token::Bracket) {
            let items;
            bracketed!(items in input);
            let item = |input: ParseStream<'_>, _| match input.parse::<Option<Token![..]>>()? {
                Some(_) => input.parse().map(Self::Spread),
                None => Self::parse(input),
            };
            return list(&items, item).map(Self::List);
        }
        let ahead = input.fork();
        if !ahead.parse::<Path>().is_ok_and(|path| names_op(&path) && ahead.peek(token::Paren)) {
            return input.parse().map(Self::Rust);
        }
        let (path, mut attributes) = (input.parse()?, Vec::new());
        let arguments;
        parenthesized!(arguments in input);
        if input.peek(token::Brace) {
            let fields;
            braced!(fields in input);
            attributes = list(&fields, |input, _| {
                let field: Ident = input.parse()?;
                let value = if input.parse::<Option<Token![:]>>()?.is_some() {
                    input.parse()?
                } else {
                    syn::parse_quote!(#field)
                };
                Ok((field, value))
            })?;
        }
        Ok(Self::Op(Made { path, arguments: list(&arguments, |input, _| Self::parse(input))?, attributes }))
    }

    fn parse_constant(input: ParseStream<'_>) -> Result<Self> {
        let value = if input.peek(token::Brace) {
            input.parse::<syn::Block>()?.into_token_stream()
        } else if input.peek(Ident) {
            input.parse::<Ident>()?.into_token_stream()
        } else {
            let sign: Option<Token![-]> = input.parse()?;
            match input
                .parse()
                .map_err(|error| Error::new(error.span(), "expected a number, a name or `{..}`"))?
            {
                Lit::Int(number) => quote!(__rules::identity::<i128>(#sign #number)),
                other => quote!(#sign #other),
            }
        };
        let ty = input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self::Constant { value, ty })
    }
}

/// What a constant takes from where it stands.
#[derive(Clone, Default)]
struct Setting {
    /// The kind of the op that uses it.
    user: Option<TokenStream>,
    /// The last value beside it.
    neighbour: Option<Ident>,
    /// The index of the result that it goes into.
    result: usize,
}

struct Writer<'a> {
    scope: &'a Scope,
    /// The variables that are known to be values.
    values: Vec<Ident>,
    steps: Vec<TokenStream>,
    generates: Vec<TokenStream>,
}

impl Right {
    pub(super) fn parse(input: ParseStream<'_>, scope: &Scope, values: Vec<Ident>) -> Result<Self> {
        let mut writer = Writer { scope, values, steps: Vec::new(), generates: Vec::new() };
        while input.parse::<Option<Token![let]>>()?.is_some() {
            writer.name(input)?;
            input.parse::<Token![,]>()?;
        }
        let last = writer.replacement(input)?;
        let Writer { steps, generates, .. } = writer;
        Ok(Self { body: quote!(#(#steps)* #last), generates })
    }
}

impl Writer<'_> {
    /// Adds a step that works out `value`, and gives the variable that holds it.
    fn step(&mut self, value: &impl ToTokens) -> Ident {
        let variable = format_ident!("step{}", self.steps.len(), span = Span::mixed_site());
        self.steps.push(quote!(let #variable = #value;));
        variable
    }

    /// Reads what follows a `let`.
    fn name(&mut self, input: ParseStream<'_>) -> Result<()> {
        if !input.peek(token::Paren) {
            let (name, _): (Ident, Token![=]) = (input.parse()?, input.parse()?);
            let output = Output::parse(input)?;
            let (is_value, value) = (self.is_value(&output), self.write(&output, &Setting::default()));
            self.steps.push(quote!(let #name = #value;));
            self.values.retain(|known| *known != name);
            self.values.extend(is_value.then_some(name));
            return Ok(());
        }
        let names;
        let span = parenthesized!(names in input).span.join();
        let names: Vec<Ident> = list(&names, |input, _| input.call(syn::ext::IdentExt::parse_any))?;
        input.parse::<Token![=]>()?;
        let Output::Op(made) = Output::parse(input)? else {
            return Err(Error::new(span, "only the results of an op can be named together"));
        };
        let (op, rewriter) = (self.build(&made, 0), &self.scope.rewriter);
        self.steps.push(quote!(let [#(#names),*] = __rules::results(#rewriter, *#op)?;));
        self.values.extend(names);
        Ok(())
    }

    fn replacement(&mut self, input: ParseStream<'_>) -> Result<TokenStream> {
        let Scope { rewriter, found } = self.scope;
        let replace = |with: &dyn ToTokens| quote!(__rules::replace(#rewriter, #found, #with));
        if !input.peek(token::Paren) {
            return Ok(replace(&match Output::parse(input)? {
                Output::Op(made) => self.build(&made, 0),
                other => self.write(&other, &Setting::default()),
            }));
        }
        let results;
        parenthesized!(results in input);
        let results = list(&results, |input, _| Output::parse(input))?;
        let are_pieces = results.iter().any(|result| matches!(result, Output::List(_)));
        let mut written = Vec::new();
        for (result, output) in results.iter().enumerate() {
            let value = self.write(output, &Setting { result, ..Setting::default() });
            written.push(match output {
                Output::List(_) => quote!(&#value[..]),
                _ if are_pieces => quote!(&[#value][..]),
                _ => quote!(#value),
            });
        }
        Ok(if are_pieces {
            quote!(#rewriter.replace_op_with_multiple(#found.op(), [#(#written),*]))
        } else {
            replace(&quote!(__rules::Values::from_slice(&[#(#written),*])))
        })
    }

    fn is_value(&self, output: &Output) -> bool {
        match output {
            Output::Op(_) | Output::Constant { .. } => true,
            Output::Rust(Expr::Path(path)) => {
                path.path.get_ident().is_some_and(|name| self.values.contains(name))
            }
            _ => false,
        }
    }

    /// Adds the steps for `output`, and gives the variable that holds it.
    fn write(&mut self, output: &Output, setting: &Setting) -> Ident {
        let Scope { rewriter, found } = self.scope;
        match output {
            Output::Rust(Expr::Path(path)) if self.is_value(output) => path.path.segments[0].ident.clone(),
            Output::Rust(expr) | Output::Spread(expr) => self.step(expr),
            Output::Op(made) => {
                let op = self.build(made, setting.result);
                self.step(&quote!(__rules::result(#rewriter, *#op)))
            }
            Output::Constant { value, ty } => {
                let Setting { user, neighbour, result } = setting;
                let ty = match (ty, neighbour) {
                    (Some(ty), _) => self.step(ty),
                    (None, Some(neighbour)) => self.step(&quote!(__rules::type_of(#rewriter, #neighbour))),
                    (None, None) => self.step(&quote!(__rules::result_type(#rewriter, #found, #result)?)),
                };
                let value = self.step(&quote!(&#value));
                let user = user.as_ref().or(self.generates.last());
                let user = user.map_or_else(|| quote!(__rules::None), |user| quote!(__rules::Some(#user)));
                self.step(&quote!(__rules::constant(#rewriter, #found, #user, #value, #ty)?))
            }
            Output::List(items) => {
                let list = Ident::new("list", Span::mixed_site());
                let additions =
                    self.write_all(items, setting.clone()).into_iter().zip(items).map(|(value, item)| {
                        match item {
                            Output::Spread(_) => quote!(#list.extend_from_slice(&#value);),
                            _ => quote!(#list.push(#value);),
                        }
                    });
                let mutable = (!items.is_empty()).then(|| quote!(mut));
                self.step(&quote!({ let #mutable #list = __rules::Values::new(); #(#additions)* #list }))
            }
        }
    }

    /// As `write` for each. Constants with no type come last, since they take it from the others.
    fn write_all(&mut self, outputs: &[Output], mut setting: Setting) -> Vec<Ident> {
        let mut early = Vec::new();
        for output in outputs {
            let value =
                (!matches!(output, Output::Constant { ty: None, .. })).then(|| self.write(output, &setting));
            setting.neighbour = value.clone().filter(|_| self.is_value(output)).or(setting.neighbour);
            early.push(value);
        }
        early
            .into_iter()
            .zip(outputs)
            .map(|(value, output)| value.unwrap_or_else(|| self.write(output, &setting)))
            .collect()
    }

    /// Gives the variable that holds the typed op.
    fn build(&mut self, Made { path, arguments, attributes }: &Made, result: usize) -> Ident {
        let (rewriter, kind) = (&self.scope.rewriter, quote!(<#path as __rules::TypedOp>::op_name()));
        let values = self.write_all(arguments, Setting { user: Some(kind.clone()), neighbour: None, result });
        let values = values.iter().zip(arguments).map(|(value, argument)| match argument {
            Output::List(_) => quote!(&#value[..]),
            _ => quote!(#value),
        });
        if !self.generates.iter().any(|known| spelling(known) == spelling(&kind)) {
            self.generates.push(kind);
        }
        // With the place of the op's name, a wrong number of arguments is reported there.
        let span = path.segments.last().map_or_else(Span::call_site, |last| last.ident.span());
        let call = quote::quote_spanned!(span=> #path::build(#rewriter, #(#values),*));
        let op = self.step(&quote!(#call?));
        for (field, value) in attributes {
            let (setter, value) = (format_ident!("set_{field}", span = field.span()), self.step(value));
            self.steps.push(quote!(#op.#setter(#rewriter, #value);));
        }
        op
    }
}
