//! The grammar of formats, which is the same for ops, types and attributes.

use super::{Error, Result};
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
    /// `"text"`, as an argument of `custom`.
    Text(String),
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

/// How deep groups and directives may nest.
const MAX_DEPTH: usize = 32;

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

pub(super) fn parse(text: &str) -> Result<Vec<Node>> {
    let mut reader = Reader { text, at: 0, depth: 0 };
    let nodes = reader.sequence()?;
    match reader.peek() {
        Some(stray) => Err(reader.stray(stray)),
        None => Ok(nodes),
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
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
        Err(Error::at(self.at, format!("expected `{expected}` {purpose}")))
    }

    fn stray(&self, found: char) -> Error {
        Error::at(self.at, format!("unexpected `{found}`; to print it, put it between backticks"))
    }

    fn name(&mut self, purpose: &str) -> Result<String> {
        match self.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
            "" => Err(Error::at(self.at, format!("expected a name {purpose}"))),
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
        if self.depth == MAX_DEPTH {
            return Err(Error::at(at, format!("a format nests {MAX_DEPTH} levels deep at most")));
        }
        self.depth += 1;
        let kind = match first {
            _ if self.eat('"') => self.text(at)?,
            _ if self.eat('`') => self.literal(at)?,
            _ if self.eat('$') => Kind::Variable(self.name("after `$`")?),
            _ if self.eat('(') => self.optional()?,
            Some(letter) if letter.is_ascii_alphabetic() => self.directive()?,
            Some(other) => return Err(self.stray(other)),
            None => return Err(Error::at(at, "the format ends early; add `)`")),
        };
        self.depth -= 1;
        Ok(Node { at, kind, is_anchor: self.eat('^') })
    }

    fn literal(&mut self, at: usize) -> Result<Kind> {
        let text = self.take_while(|c| c != '`');
        if !self.eat('`') {
            return Err(Error::at(at, "this literal does not end; add a backtick"));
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
                return Err(Error::at(at, message));
            }
        })
    }

    fn text(&mut self, at: usize) -> Result<Kind> {
        let mut text = String::new();
        let mut letters = self.rest().chars();
        while let Some(letter) = letters.next() {
            if letter == '"' {
                self.at = self.text.len() - letters.as_str().len();
                return Ok(Kind::Text(text));
            }
            text.extend(if letter == '\\' { letters.next() } else { Some(letter) });
        }
        Err(Error::at(at, "this string does not end; add a quote"))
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
                let name = self.directive_name()?;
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

    /// In ODS it is the tail of a C++ name, which may have template arguments.
    fn directive_name(&mut self) -> Result<String> {
        if self.eat('"') {
            let name = self.take_while(|c| c != '"').to_owned();
            return self.expect('"', "after the name").map(|()| name);
        }
        self.peek();
        self.name("as in `custom<Name>($a)`")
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
