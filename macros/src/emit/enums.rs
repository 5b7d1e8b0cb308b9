//! Enums and sets of flags. Their syntax and storage are those of an `EnumDef`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{allow, docs, table};
use crate::model::{Case, Dialect, Enum, Storage};

pub(super) fn items(dialect: &Dialect, item: &Enum) -> TokenStream {
    let (ident, cases, allow) = (&item.ident, table("CASES", &item.ident), allow());
    let (rust_type, to_number, from_number) = match item.separator {
        None => (plain_enum(item), quote!(self.value()), quote!(Self::from_value(number))),
        Some(_) => (flags(item), quote!(self.bits as i64), quote!(Self::from_bits(number as u64))),
    };
    let keywords: Vec<&str> = item.cases.iter().map(|case| case.keyword.as_str()).collect();
    let expected = match &item.storage {
        Storage::Attr(mnemonic) => format!("a `#{}.{mnemonic}`", dialect.name),
        Storage::Integer(ty) => {
            format!("an {} that stands for `{}`", ty.to_string().to_lowercase(), keywords.join("`, `"))
        }
    };
    let definition = definition(item);
    quote! {
        #rust_type
        #definition

        #allow
        impl __ir::Enumerated for #ident {
            const DEF: &'static __ir::EnumDef = &#cases;
            #[inline]
            fn to_number(self) -> i64 { #to_number }
            #[inline]
            fn from_number(number: i64) -> __ir::Option<Self> { #from_number }
        }

        impl __ir::AttrValue for #ident {
            type Value<'a> = Self;
            const EXPECTED: &'static str = #expected;
            #[inline]
            fn from_attr(cx: &__ir::Context, attr: __ir::Attr) -> __ir::Option<Self> {
                __ir::Enumerated::from_number(#cases.number(cx, attr)?)
            }
            #[inline]
            fn to_attr(cx: &__ir::Context, value: Self) -> __ir::Attr {
                #cases.attr(cx, __ir::Enumerated::to_number(value))
            }
            fn parse(parser: &mut __ir::Parser<'_>) -> __ir::Result<__ir::Attr> { #cases.parse(parser) }
            fn print(printer: &mut __ir::Printer<'_>, attr: __ir::Attr) { #cases.print(printer, attr) }
            fn is_next(parser: &__ir::Parser<'_>) -> bool { #cases.is_next(parser) }
        }

        impl __ir::fmt::Display for #ident {
            fn fmt(&self, f: &mut __ir::fmt::Formatter<'_>) -> __ir::fmt::Result {
                #cases.write(f, __ir::Enumerated::to_number(*self))
            }
        }
    }
}

fn definition(item: &Enum) -> TokenStream {
    let (cases, def, allow) = (table("CASES", &item.ident), table("DEF", &item.ident), allow());
    let entries = item.cases.iter().map(|Case { value, keyword, .. }| quote!((#value, #keyword)));
    let separator = item.separator.as_ref().map_or(quote!(None), |separator| quote!(Some(#separator)));
    let (storage, attribute) = match &item.storage {
        Storage::Integer(ty) => (quote!(Integer(__ir::Type::#ty)), None),
        Storage::Attr(mnemonic) => {
            let attribute = quote! {
                #allow
                static #def: __ir::ParametricDef = __ir::ParametricDef {
                    interfaces: &[],
                    dialect: &__DIALECT,
                    mnemonic: #mnemonic,
                    alias: None,
                    recursive: false,
                    parse: |parser, _| #cases.parse_body(parser),
                    print: |printer, part| #cases.print_body(printer, part),
                };
            };
            (quote!(Attr(&#def)), Some(attribute))
        }
    };
    quote! {
        #attribute
        #allow
        static #cases: __ir::EnumDef =
            __ir::EnumDef { cases: &[#(#entries),*], separator: #separator, storage: __ir::EnumStorage::#storage };
    }
}

fn case_docs(case: &Case) -> TokenStream {
    docs(&case.docs, &format!("`{}`.", case.keyword))
}

fn plain_enum(item: &Enum) -> TokenStream {
    let (ident, allow) = (&item.ident, allow());
    let item_docs = docs(&item.docs, "A choice among keywords.");
    let case_docs = item.cases.iter().map(case_docs);
    let names: Vec<_> = item.cases.iter().map(|case| &case.ident).collect();
    let values: Vec<_> = item.cases.iter().map(|case| case.value).collect();
    let keywords = item.cases.iter().map(|case| &case.keyword);
    quote! {
        #item_docs
        #allow
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum #ident { #(#case_docs #names),* }

        #allow
        impl #ident {
            /// Every case, in declared order.
            pub const ALL: &'static [Self] = &[#(Self::#names),*];

            /// The word that stands for it in text.
            pub const fn keyword(self) -> &'static str {
                match self { #(Self::#names => #keywords),* }
            }

            /// The case that `keyword` stands for.
            pub fn from_keyword(keyword: &str) -> __ir::Option<Self> {
                Self::ALL.iter().copied().find(|case| case.keyword() == keyword)
            }

            /// The number that is stored for it.
            #[inline]
            pub const fn value(self) -> i64 {
                match self { #(Self::#names => #values),* }
            }

            /// The case that is stored as `value`.
            #[inline]
            pub const fn from_value(value: i64) -> __ir::Option<Self> {
                match value { #(#values => Some(Self::#names),)* _ => None }
            }
        }
    }
}

fn flags(item: &Enum) -> TokenStream {
    let (ident, allow) = (&item.ident, allow());
    let item_docs = docs(&item.docs, "A set of flags.");
    let constants = item.cases.iter().filter(|case| case.ident != "NONE").map(|case| {
        let (docs, name, bits) = (case_docs(case), &case.ident, case.value as u64);
        quote!(#docs pub const #name: Self = Self { bits: #bits };)
    });
    let all = item.cases.iter().fold(0, |all, case| all | case.value as u64);
    let name = format!("{ident}({{}})");
    quote! {
        #item_docs
        #allow
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct #ident { bits: u64 }

        #allow
        impl #ident {
            /// The empty set.
            pub const NONE: Self = Self { bits: 0 };
            #(#constants)*

            /// The number that is stored for it.
            #[inline]
            pub const fn bits(self) -> u64 { self.bits }

            /// The set that is stored as `bits`, if each of them is a flag.
            #[inline]
            pub const fn from_bits(bits: u64) -> __ir::Option<Self> {
                if bits & !#all == 0 { Some(Self { bits }) } else { None }
            }

            /// Whether no flag is set.
            #[inline]
            pub const fn is_empty(self) -> bool { self.bits == 0 }

            /// Whether all of `other` are set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool { self.bits & other.bits == other.bits }

            /// This set without the flags of `other`.
            #[inline]
            #[must_use]
            pub const fn without(self, other: Self) -> Self { Self { bits: self.bits & !other.bits } }
        }

        impl __ir::BitOr for #ident {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self { Self { bits: self.bits | other.bits } }
        }

        impl __ir::BitAnd for #ident {
            type Output = Self;
            #[inline]
            fn bitand(self, other: Self) -> Self { Self { bits: self.bits & other.bits } }
        }

        impl __ir::fmt::Debug for #ident {
            fn fmt(&self, f: &mut __ir::fmt::Formatter<'_>) -> __ir::fmt::Result { ::core::write!(f, #name, self) }
        }
    }
}
