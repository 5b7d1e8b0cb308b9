//! Expands `value!`, `folded!` and `build!`: a `let` for each inner builder call, in the order written.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Expr, ExprCall, Ident, Lifetime, Path, Result, Token, parse_quote};

/// Expands the path of the IR crate, the macro's name, the builder and a call.
pub(crate) fn expand(input: ParseStream<'_>) -> Result<TokenStream> {
    let (ir, mode, builder): (TokenTree, Ident, Expr) = (input.parse()?, input.parse()?, input.parse()?);
    input.parse::<Token![,]>()?;
    let mut outermost: Expr = input.parse()?;
    input.parse::<Option<Token![,]>>()?;

    let label = Lifetime::new("'nested", Span::mixed_site());
    let mut nest = Nest { ir, builder, label, folds: mode == "folded", steps: Vec::new() };
    let Some(call) = nest.builder_call(&mut outermost) else {
        let message = "expected a call of an op's name, or one whose first argument is the builder";
        return Err(syn::Error::new_spanned(outermost, message));
    };
    let last = if mode == "build" {
        call
    } else {
        let (ir, value) = (nest.ir.clone(), nest.step(&call));
        quote!(#ir::Result::<#ir::Value>::Ok(#value))
    };
    let Nest { ir, label, steps, .. } = nest;
    Ok(quote!({
        #[allow(unused_imports)]
        use #ir::support::nested::{Built as _, Plain as _};
        #[allow(unused_labels, clippy::question_mark, clippy::needless_borrow)]
        let built = #label: { #(#steps)* #last };
        built
    }))
}

struct Nest {
    ir: TokenTree,
    builder: Expr,
    /// That of the block which a failure leaves.
    label: Lifetime,
    folds: bool,
    steps: Vec<TokenStream>,
}

impl Nest {
    /// If `expr` calls a builder, hoists its arguments and gives the plain call.
    fn builder_call(&mut self, expr: &mut Expr) -> Option<TokenStream> {
        let Expr::Call(ExprCall { func, args, .. }) = expr else { return None };
        let spelling = |expr: &Expr| expr.to_token_stream().to_string();
        let takes_builder = args.first().is_some_and(|first| spelling(first) == spelling(&self.builder));
        if !takes_builder && !matches!(&**func, Expr::Path(path) if names_op(&path.path)) {
            return None;
        }
        args.iter_mut().for_each(|argument| self.hoist(argument));
        let builder = &self.builder;
        Some(if takes_builder { quote!(#func(#args)) } else { quote!(#func::build(#builder, #args)) })
    }

    /// Replaces each builder call in `expr` with the variable of a step.
    fn hoist(&mut self, expr: &mut Expr) {
        if let Some(call) = self.builder_call(expr) {
            let variable = self.step(&call);
            *expr = parse_quote!(#variable);
            return;
        }
        match expr {
            Expr::Reference(reference) => self.hoist(&mut reference.expr),
            Expr::Group(group) => self.hoist(&mut group.expr),
            Expr::Array(array) => array.elems.iter_mut().for_each(|item| self.hoist(item)),
            Expr::Call(call) => call.args.iter_mut().for_each(|argument| self.hoist(argument)),
            _ => {}
        }
    }

    /// Adds a step that makes `call`, and gives the variable that holds its value.
    fn step(&mut self, call: &TokenStream) -> Ident {
        let Self { ir, builder, label, .. } = self;
        let variable = format_ident!("step{}", self.steps.len(), span = Span::mixed_site());
        let [op, wrap, other] = ["op", "wrap", "other"].map(|name| Ident::new(name, Span::mixed_site()));
        let result = if self.folds { quote!(or_fold) } else { quote!(result) };
        self.steps.push(quote! {
            let #variable = #call;
            let #variable = match (&#variable).sorter().sort(#variable) {
                #ir::Result::Ok(#ir::support::nested::Nested::Op(#op, #wrap)) => #wrap(#op.#result(#builder)),
                #ir::Result::Ok(#ir::support::nested::Nested::Other(#other)) => #other,
                #ir::Result::Err(#other) => break #label #ir::Result::Err(#other),
            };
        });
        variable
    }
}

/// Whether `path` is a type's name, alone or after modules, and so neither a function nor a variant.
pub(crate) fn names_op(path: &Path) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
    let is_type = |name: &String| name.starts_with(char::is_uppercase);
    names.next().is_some_and(|last| is_type(&last) && !["Some", "Ok", "Err"].contains(&last.as_str()))
        && !names.any(|name| is_type(&name))
}
