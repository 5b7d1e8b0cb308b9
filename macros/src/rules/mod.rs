//! Expands `rules!`. The left side of a rule becomes data, and its guard and right side become code.
//!
//! `family` makes a rule for each member of a family, `left` reads a left side and `right` a right side. The
//! output knows `unbraid_patterns::rules::support` as `__rules`.

mod family;
mod left;
mod right;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Ident, Meta, Result, Token};

use self::left::Left;
use self::right::Right;

/// How many rules share a function. The time to compile grows with the square of the closures in one function, and
/// the stack frame of a debug build with the rules in one closure.
const CHUNK: usize = 16;

/// What one rule expands to.
struct Expanded {
    /// The expression for its `Rule`.
    data: TokenStream,
    /// The calls to make on what adding it returns.
    settings: TokenStream,
    /// Its bindings, guard and right side.
    code: TokenStream,
}

/// The names that the closure of a rule has for its arguments.
struct Scope {
    rewriter: Ident,
    found: Ident,
}

/// Expands the path of the patterns crate, the name of a set, perhaps a name for the rewriter, and rules.
pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let (patterns, set): (TokenTree, Ident) = (input.parse()?, input.parse()?);
    let rewriter =
        if input.parse::<Option<Token![,]>>()?.is_some() { input.parse()? } else { hidden("rewriter") };
    input.parse::<Token![;]>()?;
    let scope = Scope { rewriter, found: hidden("found") };
    let (mut rules, mut errors) = (Vec::new(), TokenStream::new());
    while !input.is_empty() {
        let mut tokens = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            tokens.extend([input.parse::<TokenTree>()?]);
        }
        // With the semicolon, an error at the end of a rule has a place.
        input.parse::<Token![;]>()?.to_tokens(&mut tokens);
        let each = |member| (|input: ParseStream<'_>| rule(input, &scope)).parse2(member);
        let members = family::members.parse2(tokens);
        match members.and_then(|all| all.into_iter().map(each).collect::<Result<Vec<_>>>()) {
            Ok(members) => rules.extend(members),
            Err(error) => errors.extend(error.into_compile_error()),
        }
    }
    let additions = add_all(&rules, &set, &scope);
    Ok(quote!({
        #[allow(unused_imports)]
        use #patterns::rules::support as __rules;
        #errors
        #[allow(irrefutable_let_patterns, unused_braces, unused_parens, unused_variables, clippy::redundant_closure_call)]
        let () = { #additions };
    }))
}

/// One closure holds the code of all `rules`, so that they can all use what it captures.
fn add_all(rules: &[Expanded], set: &Ident, Scope { rewriter, found }: &Scope) -> TokenStream {
    let (sides, index) = (hidden("sides"), hidden("index"));
    let (mut arms, mut additions) = (TokenStream::new(), TokenStream::new());
    for (first, chunk) in (0_usize..).step_by(CHUNK).zip(rules.chunks(CHUNK)) {
        let (end, numbers) = (first + chunk.len(), || first..);
        let codes = numbers().zip(chunk).map(|(number, Expanded { code, .. })| quote!(#number => { #code }));
        arms.extend(quote! {
            #first..#end => (|| -> __rules::Result { match #index { #(#codes)* _ => __rules::no_rule() } })(),
        });
        let calls = numbers().zip(chunk).map(|(number, Expanded { data, settings, .. })| {
            quote!(#set.add_rule(#data, #sides(#number)) #settings;)
        });
        additions.extend(quote!((|| { #(#calls)* })();));
    }
    quote! {
        let #sides = #set.__right_sides(move |#rewriter, #found, #index| match #index { #arms _ => __rules::no_rule() });
        #additions
    }
}

fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn rule(input: ParseStream<'_>, scope: &Scope) -> Result<Expanded> {
    let settings =
        input.call(Attribute::parse_outer)?.into_iter().filter_map(|attribute| match attribute.meta {
            Meta::Path(method) => Some(quote!(.#method())),
            Meta::List(syn::MetaList { path: method, tokens, .. }) => Some(quote!(.#method(#tokens))),
            Meta::NameValue(_) => None,
        });
    let name: TokenTree = input.parse()?;
    input.parse::<Token![:]>()?;
    let left = Left::parse(input, scope)?;
    let code: TokenStream = input.fork().parse()?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
    input.parse::<Token![=>]>()?;
    let Right { mut body, generates } = Right::parse(input, scope, left.values())?;
    input.parse::<Token![;]>()?;

    let rewriter = &scope.rewriter;
    let exits = |token: &TokenTree| ["?", "return"].contains(&token.to_string().as_str());
    let is_guarded = guard.is_some() || left.is_guarded || holds(&code, &exits);
    let reads_ir = holds(&code, &|token| matches!(token, TokenTree::Ident(name) if name == rewriter));
    let guarded = is_guarded.then(|| if reads_ir { quote!(.guarded_by_ir()) } else { quote!(.guarded()) });
    if let Some(guard) = guard {
        let reason = format!("the guard `{}` does not hold", spelling(&guard));
        body = quote!(if #guard { #body } else { __rules::decline(#reason) });
    }
    let generating = (!generates.is_empty()).then(|| quote!(.generating(&[#(#generates),*])));
    let (data, bindings) = (left.data(&name), left.bindings());
    Ok(Expanded {
        data: quote!(#data #generating #guarded),
        settings: settings.collect(),
        code: quote!(#bindings #body),
    })
}

/// Whether any token in `tokens`, at any depth, passes `test`.
fn holds(tokens: &TokenStream, test: &dyn Fn(&TokenTree) -> bool) -> bool {
    tokens.clone().into_iter().any(|token| match &token {
        TokenTree::Group(group) => holds(&group.stream(), test),
        _ => test(&token),
    })
}

fn spelling(code: &impl ToTokens) -> String {
    code.to_token_stream().to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Parses all of `input` as a list with commas.
fn list<T>(
    input: ParseStream<'_>,
    mut item: impl FnMut(ParseStream<'_>, usize) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input, items.len())?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}
