//! The text of a node, after its mnemonic.

use smallvec::{SmallVec, smallvec};
use unbraid_ir::text::{Parser, Printer};
use unbraid_ir::{Attr, AttrValue, Result, Type};

use super::field::{Content, Field};
use super::words::ENCODINGS;
use super::{Kind, Node, Slots, table};

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// `<a = 1, b = 2>`, in any order.
    Named,
    /// As `Named`, but nothing at all if no field is set.
    NamedOrBare,
    /// The fields in order, with these texts around them.
    Joined(&'static [&'static str]),
    /// One list, as `<[a, b]>` or `<>`.
    Bracketed,
    /// `<i32, 0, 10>`.
    Range,
}

/// The second number of this operation is written as an encoding.
const CONVERT: &str = "DW_OP_LLVM_convert";

fn kind(mnemonic: &str) -> &'static Kind {
    table::find(mnemonic).expect("only the table's own mnemonics are asked for")
}

/// Reads a node of the kind whose marker is `M`.
pub(crate) fn parse<M: for<'a> AttrValue<Value<'a> = M>>(p: &mut Parser<'_>, mnemonic: &str) -> Result<M> {
    parse_node(p, mnemonic)
        .map(|node| M::from_attr(p.context(), node).expect("the marker is that of the row"))
}

/// Reads a node of a kind, in full or without its name.
pub(crate) fn parse_stripped(p: &mut Parser<'_>, mnemonic: &str) -> Result<Attr> {
    p.stripped_attribute(kind(mnemonic).name(p.context()))
}

fn parse_node(p: &mut Parser<'_>, mnemonic: &str) -> Result<Attr> {
    let (cx, kind) = (p.context(), kind(mnemonic));
    let mut slots: Slots = smallvec![None; kind.fields.len()];
    match kind.layout {
        Layout::NamedOrBare if slots.is_empty() || !p.peek("<") => {}
        Layout::Named | Layout::NamedOrBare => parse_named(p, kind, &mut slots)?,
        Layout::Joined(texts) => parse_joined(p, texts, kind.fields, &mut slots)?,
        Layout::Bracketed => {
            p.expect("<")?;
            if p.peek("[") {
                parse_joined(p, &["[", "]"], kind.fields, &mut slots)?;
            }
            p.expect(">")?;
        }
        Layout::Range => {
            p.expect("<")?;
            let (mark, ty) = (p.mark(), p.ty()?);
            ty.integer_width(cx).ok_or_else(|| p.error_at(mark, "expected an integer type"))?;
            for slot in &mut slots {
                p.expect(",")?;
                *slot = Some(Attr::integer(cx, ty, p.wide_integer()?));
            }
            p.expect(">")?;
        }
    }
    kind.make(cx, &mut slots)
}

fn parse_joined(p: &mut Parser<'_>, texts: &[&str], fields: &[Field], slots: &mut Slots) -> Result {
    for (index, text) in texts.iter().map(|text| text.trim()).enumerate() {
        let (first, second) = text.split_at(if text.contains(['<', '>']) { 1 } else { text.len() });
        [first, second]
            .into_iter()
            .filter(|token| !token.is_empty())
            .try_for_each(|token| p.expect(token))?;
        if let Some(field) = fields.get(index) {
            slots[index] = Some(parse_content(p, field.content)?);
        }
    }
    Ok(())
}

fn parse_named(p: &mut Parser<'_>, kind: &Kind, slots: &mut Slots) -> Result {
    p.expect("<")?;
    let mut more = !p.peek(">");
    while more {
        let (mark, name) = (p.mark(), p.keyword()?);
        let position = kind.position(name).ok_or_else(|| p.error_at(mark, kind.lacks(name)))?;
        p.expect("=")?;
        let content = kind.fields[position].content;
        if slots[position].replace(parse_content(p, content)?).is_some() {
            return Err(p.error_at(mark, format!("`{name}` is given twice")));
        }
        // A list has taken the comma that follows it.
        more = if let Content::List(_) = content { !p.peek(">") } else { p.eat(",") };
    }
    p.expect(">")
}

fn parse_content(p: &mut Parser<'_>, content: Content) -> Result<Attr> {
    let (cx, mut items) = (p.context(), SmallVec::<[Attr; 8]>::new());
    match content {
        Content::Small | Content::Large => {
            p.integer::<u64>().map(|number| Attr::integer(cx, Type::I64, number))
        }
        Content::Signed => p.integer::<i64>().map(|number| Attr::integer(cx, Type::I64, number)),
        Content::Word(_) | Content::FlagSet(_) if !p.peek("\"") => {
            p.keyword().map(|word| Attr::string(cx, word))
        }
        Content::Text | Content::Word(_) | Content::FlagSet(_) => p.string(),
        Content::Bool if p.peek_integer() => p.integer::<u8>().map(|number| Attr::bool(number != 0)),
        Content::Bool | Content::Class(..) | Content::Other(..) => p.attribute(),
        Content::Exact(kind) => parse_stripped(p, kind),
        Content::Operation => parse_operation(p),
        Content::Braced(&item) => {
            p.delimited("{", "}", |p| parse_content(p, item).map(|item| items.push(item)))?;
            Ok(Attr::array(cx, &items))
        }
        Content::List(&item) => {
            let is_next = |p: &Parser<'_>| match item {
                Content::Operation => p.peek_keyword().is_some(),
                _ => ["#", "<", "\""].into_iter().any(|start| p.peek(start)),
            };
            while is_next(p) {
                items.push(parse_content(p, item)?);
                if !p.eat(",") {
                    break;
                }
            }
            Ok(Attr::array(cx, &items))
        }
    }
}

fn parse_operation(p: &mut Parser<'_>) -> Result<Attr> {
    let cx = p.context();
    let mut parts: SmallVec<[Attr; 4]> = smallvec![Attr::string(cx, p.keyword()?)];
    if p.peek("(") {
        p.delimited("(", ")", |p| {
            let encoding = p.peek_keyword().and_then(|word| word.strip_prefix(ENCODINGS.prefix));
            let number = match encoding
                .and_then(|word| ENCODINGS.iter().take(STANDARD_ENCODINGS).position(|it| it == word))
            {
                Some(position) => p.keyword().map(|_| position as u64 + 1)?,
                None => p.integer::<u64>()?,
            };
            parts.push(Attr::integer(cx, Type::I64, number));
            Ok(())
        })?;
    }
    Ok(Attr::array(cx, &parts))
}

/// The first encodings are numbered from 1, in order.
const STANDARD_ENCODINGS: usize = 18;

pub(crate) fn print(p: &mut Printer<'_>, attr: Attr) {
    let cx = p.context();
    let Some(node) = Node::of(cx, attr) else { return };
    let fields = node.kind.fields.iter().zip(node.slots(cx));
    let set = fields.clone().filter_map(|(field, &slot)| Some((field, slot?)));
    let is_empty = set.clone().next().is_none();
    let texts: &[&str] = match node.kind.layout {
        Layout::NamedOrBare if is_empty => return,
        Layout::Bracketed if is_empty => return p.write("<>"),
        Layout::Bracketed => &["<[", "]>"],
        Layout::Joined(texts) => texts,
        Layout::Named | Layout::NamedOrBare => {
            p.write("<");
            p.comma_separated(set, |p, (field, value)| {
                p.write(field.name);
                p.write(" = ");
                print_content(p, field.content, value);
            });
            return p.write(">");
        }
        Layout::Range => {
            p.write("<");
            p.types(set.clone().next().and_then(|(_, lower)| lower.ty(cx)));
            set.filter_map(|(_, bound)| bound.as_int(cx)).for_each(|bound| write!(p, ", {bound}"));
            return p.write(">");
        }
    };
    p.write(texts[0]);
    for ((field, slot), text) in fields.zip(&texts[1..]) {
        slot.iter().for_each(|&value| print_content(p, field.content, value));
        p.write(text);
    }
}

fn print_content(p: &mut Printer<'_>, content: Content, value: Attr) {
    let cx = p.context();
    let number = |value: Attr| value.as_i64(cx).unwrap_or_default();
    match content {
        Content::Small | Content::Large => p.integer(number(value) as u64),
        Content::Signed => p.integer(number(value)),
        Content::Word(_) | Content::FlagSet(_) => match value.as_str(cx).unwrap_or_default() {
            word if word.contains(['|', '-']) => p.string(word),
            word => p.write(word),
        },
        Content::Exact(_) => p.stripped_attribute(value),
        Content::Text | Content::Bool | Content::Class(..) | Content::Other(..) => p.attribute(value),
        Content::Braced(item) => {
            p.write("{");
            print_content(p, Content::List(item), value);
            p.write("}");
        }
        Content::List(&item) => {
            p.comma_separated(value.as_array(cx).unwrap_or_default(), |p, &value| {
                print_content(p, item, value)
            });
        }
        Content::Operation => {
            let Some((word, numbers)) = value.as_array(cx).and_then(<[_]>::split_first) else { return };
            let word = word.as_str(cx).unwrap_or_default();
            p.write(word);
            for (index, &value) in numbers.iter().enumerate() {
                p.write(if index == 0 { "(" } else { ", " });
                let position = (number(value) as usize).wrapping_sub(1);
                match ENCODINGS
                    .iter()
                    .take(STANDARD_ENCODINGS)
                    .nth(position)
                    .filter(|_| word == CONVERT && index == 1)
                {
                    Some(encoding) => write!(p, "{}{encoding}", ENCODINGS.prefix),
                    None => p.integer(number(value) as u64),
                }
            }
            p.write(if numbers.is_empty() { "" } else { ")" });
        }
    }
}
