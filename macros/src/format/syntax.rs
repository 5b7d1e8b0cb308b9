//! The grammar of formats, which is the same for ops, types and attributes.

use syn::Result;

use super::Source;
use crate::names::is_keyword;

pub(super) struct Node {
    /// Its first byte in the format.
    pub(super) at: usize,
    /// Whether `^` follows it.
    pub(super) is_anchor: bool,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// A keyword or punctuation.
    Literal(String),
    /// `` ` ` ``.
    Space,
    /// Two backticks, which suppress a space.
    NoSpace,
    Newline,
    /// `$name`.
    Variable(String),
    /// `name`, or `name(arguments)`.
    Directive(String, Vec<Node>),
    /// `custom<name>(arguments)`.
    Custom(String, Vec<Node>),
    /// `(then):(otherwise)?`.
    Optional(Vec<Node>, Vec<Node>),
    /// `oilist(clause | clause)`.
    Oilist(Vec<Vec<Node>>),
}

const PUNCTUATION: &[&str] =
    &["->", "...", ":", ",", "=", "<", ">", "(", ")", "{", "}", "[", "]", "?", "+", "-", "*", "|"];

const WITH_ARGUMENTS: &[&str] = &["type", "functional-type", "qualified", "keyword", "ref", "struct"];

impl Node {
    pub(super) fn is_whitespace(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::NoSpace | Kind::Newline)
    }

    /// Its arguments, if it is the directive `name`.
    pub(super) fn directive(&self, name: &str) -> Option<&[Node]> {
        match &self.kind {
            Kind::Directive(found, arguments) if found == name => Some(arguments),
            _ => None,
        }
    }
}

pub(super) fn parse(source: &Source) -> Result<Vec<Node>> {
    let mut reader = Reader { source, at: 0 };
    let nodes = reader.sequence()?;
    match reader.peek() {
        Some(stray) => Err(reader.stray(stray)),
        None => Ok(nodes),
    }
}

struct Reader<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.rest().chars().next()
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !accepts(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn eat(&mut self, expected: char) -> bool {
        let found = self.peek() == Some(expected);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, expected: char, purpose: &str) -> Result<()> {
        if self.eat(expected) {
            return Ok(());
        }
        Err(self.source.error(self.at, format!("expected `{expected}` {purpose}")))
    }

    fn stray(&self, found: char) -> syn::Error {
        self.source.error(self.at, format!("unexpected `{found}`; to print it, put it between backticks"))
    }

    fn name(&mut self, purpose: &str) -> Result<String> {
        match self.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
            "" => Err(self.source.error(self.at, format!("expected a name {purpose}"))),
            name => Ok(name.to_owned()),
        }
    }

    fn sequence(&mut self) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        while !matches!(self.peek(), None | Some(')' | '|')) {
            nodes.push(self.node()?);
        }
        Ok(nodes)
    }

    fn node(&mut self) -> Result<Node> {
        let (first, at) = (self.peek(), self.at);
        let kind = match first {
            _ if self.eat('`') => self.literal(at)?,
            _ if self.eat('$') => Kind::Variable(self.name("after `$`")?),
            _ if self.eat('(') => self.optional()?,
            Some(letter) if letter.is_ascii_alphabetic() => self.directive()?,
            Some(other) => return Err(self.stray(other)),
            None => return Err(self.source.error(at, "the format ends early; add `)`")),
        };
        Ok(Node { at, kind, is_anchor: self.eat('^') })
    }

    fn literal(&mut self, at: usize) -> Result<Kind> {
        let text = self.take_while(|c| c != '`');
        if !self.eat('`') {
            return Err(self.source.error(at, "this literal does not end; add a backtick"));
        }
        Ok(match text {
            "" => Kind::NoSpace,
            " " => Kind::Space,
            "\n" | "\\n" => Kind::Newline,
            _ if is_keyword(text) || PUNCTUATION.contains(&text) => Kind::Literal(text.to_owned()),
            _ => {
                let all = PUNCTUATION.join(" ");
                let message =
                    format!("a literal is one keyword or one of {all}; give each its own backticks");
                return Err(self.source.error(at, message));
            }
        })
    }

    fn optional(&mut self) -> Result<Kind> {
        let then = self.sequence()?;
        self.expect(')', "to close the optional group")?;
        let mut otherwise = Vec::new();
        if self.eat(':') {
            self.expect('(', "to open the group's other branch")?;
            otherwise = self.sequence()?;
            self.expect(')', "to close the group's other branch")?;
        }
        self.expect('?', "after an optional group; to print parentheses, put them between backticks")?;
        Ok(Kind::Optional(then, otherwise))
    }

    fn directive(&mut self) -> Result<Kind> {
        Ok(match self.take_while(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
            "custom" => {
                self.expect('<', "as in `custom<Name>($a)`")?;
                let name = self.name("as in `custom<Name>($a)`")?;
                self.expect('>', "after the name")?;
                Kind::Custom(name, self.arguments()?)
            }
            "oilist" => {
                self.expect('(', "after `oilist`")?;
                let mut clauses = vec![self.sequence()?];
                while self.eat('|') {
                    clauses.push(self.sequence()?);
                }
                self.expect(')', "to close the `oilist`")?;
                Kind::Oilist(clauses)
            }
            name if WITH_ARGUMENTS.contains(&name) => Kind::Directive(name.to_owned(), self.arguments()?),
            name => Kind::Directive(name.to_owned(), Vec::new()),
        })
    }

    fn arguments(&mut self) -> Result<Vec<Node>> {
        self.expect('(', "to open the directive's arguments")?;
        let mut arguments = Vec::new();
        while !self.eat(')') {
            if !arguments.is_empty() {
                self.expect(',', "or `)` after an argument")?;
            }
            arguments.push(self.node()?);
        }
        Ok(arguments)
    }
}
