//! The expressions of C++, as far as records use them. What stands in parentheses and cannot be read becomes
//! one unknown node, so it does not spoil what is around it.

/// How deep a tree may be.
const MAX_DEPTH: usize = 100;

/// Binary operators, from the loosest to the tightest.
const LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) struct Node<'t> {
    pub(super) text: &'t str,
    pub(super) kind: Kind<'t>,
}

pub(super) enum Kind<'t> {
    Unknown,
    Integer(i64),
    Float(f64),
    String(&'t str),
    Name(Path<'t>),
    /// `path(arguments)` or `path{arguments}`.
    Call(Path<'t>, Vec<Node<'t>>),
    /// `receiver.path(arguments)`.
    Method(Box<Node<'t>>, Path<'t>, Vec<Node<'t>>),
    /// `callee(arguments)`, where the callee is no name.
    Apply(Box<Node<'t>>, Vec<Node<'t>>),
    /// An operator with all its operands. `[]`, `{}` and `?` count as operators.
    Operator(&'static str, Vec<Node<'t>>),
    /// `[..](Type name) { return body; }`.
    Lambda(&'t str, Box<Node<'t>>),
}

pub(super) struct Path<'t> {
    /// Without template arguments.
    pub(super) name: String,
    pub(super) template: &'t str,
}

pub(super) fn parse(text: &str) -> Node<'_> {
    let mut reader = Reader { text, at: 0, depth: 0 };
    let node = reader.expression();
    reader.eat(";");
    node.filter(|_| reader.rest().is_empty()).unwrap_or(Node { text: text.trim(), kind: Kind::Unknown })
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

impl<'t> Reader<'t> {
    /// What is left after any spaces and comments.
    fn rest(&mut self) -> &'t str {
        loop {
            let rest = self.text[self.at..].trim_start();
            let end = [("/*", "*/"), ("//", "\n")].into_iter().find(|(open, _)| rest.starts_with(open));
            let after = end.map_or(rest, |(_, close)| rest.split_once(close).map_or("", |(_, after)| after));
            self.at = self.text.len() - after.len();
            if end.is_none() {
                return rest;
            }
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !accepts(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn node(&self, start: usize, kind: Kind<'t>) -> Node<'t> {
        Node { text: self.text[start..self.at].trim(), kind }
    }

    /// Counts a level of the tree. [`expression`](Self::expression) gives the levels back.
    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())
    }

    fn expression(&mut self) -> Option<Node<'t>> {
        let depth = self.depth;
        let node = self.descend().and_then(|()| self.conditional());
        self.depth = depth;
        node
    }

    fn conditional(&mut self) -> Option<Node<'t>> {
        let (start, condition) = (self.at, self.binary(0)?);
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.expression().filter(|_| self.eat(":"))?;
        let operands = vec![condition, then, self.expression()?];
        Some(self.node(start, Kind::Operator("?", operands)))
    }

    /// Reads operators of `level` and tighter ones.
    fn binary(&mut self, level: usize) -> Option<Node<'t>> {
        let (start, depth) = (self.at, self.depth);
        let mut left = self.unary()?;
        self.depth = depth;
        while let Some((found, operator)) = self.operator().filter(|&(found, _)| found >= level) {
            self.at += operator.len();
            let right = self.binary(found + 1)?;
            let operands = match left.kind {
                Kind::Operator(same @ ("||" | "&&" | "|"), mut operands) if same == operator => {
                    operands.push(right);
                    operands
                }
                _ => self.descend().map(|()| vec![left, right])?,
            };
            left = self.node(start, Kind::Operator(operator, operands));
        }
        self.depth = depth;
        Some(left)
    }

    fn operator(&mut self) -> Option<(usize, &'static str)> {
        let rest = self.rest();
        let mut levels = LEVELS.iter().enumerate();
        levels
            .find_map(|(level, all)| Some((level, *all.iter().find(|&operator| rest.starts_with(operator))?)))
    }

    fn unary(&mut self) -> Option<Node<'t>> {
        let start = self.at;
        if let Some(operator) = ["!", "~", "-", "*"].into_iter().find(|operator| self.eat(operator)) {
            let operand = self.descend().and_then(|()| self.unary())?;
            return Some(self.node(start, Kind::Operator(operator, vec![operand])));
        }
        let mut node = self.primary()?;
        loop {
            let kind = if self.eat(".") || self.eat("->") {
                let path = self.path().filter(|_| self.eat("("))?;
                Kind::Method(Box::new(node), path, self.list(")")?)
            } else if self.eat("(") {
                Kind::Apply(Box::new(node), self.list(")")?)
            } else if self.eat("[") {
                Kind::Operator("[]", vec![node, self.expression().filter(|_| self.eat("]"))?])
            } else {
                return Some(node);
            };
            self.descend()?;
            node = self.node(start, kind);
        }
    }

    fn primary(&mut self) -> Option<Node<'t>> {
        let (first, start) = (self.rest().chars().next()?, self.at);
        let kind = match first {
            '(' => return self.parenthesized(),
            '0'..='9' => self.number()?,
            '"' => {
                let (text, _) = self.rest()[1..].split_once('"').filter(|(text, _)| !text.contains('\\'))?;
                self.at += text.len() + 2;
                Kind::String(text)
            }
            '[' => self.lambda()?,
            _ if self.eat("{") => Kind::Operator("{}", self.list("}")?),
            _ => match self.path()? {
                path if self.eat("(") => Kind::Call(path, self.list(")")?),
                path if self.rest().starts_with('{') => Kind::Call(path, vec![self.primary()?]),
                path => Kind::Name(path),
            },
        };
        Some(self.node(start, kind))
    }

    fn parenthesized(&mut self) -> Option<Node<'t>> {
        let start = self.at;
        self.at += 1;
        if let Some(inner) = self.expression().filter(|_| self.eat(")")) {
            return Some(inner);
        }
        let mut open = 0;
        let end = self.text[start..].find(|c| {
            open += i64::from(c == '(') - i64::from(c == ')');
            open == 0
        })?;
        self.at = start + end + 1;
        Some(Node { text: self.text[start + 1..start + end].trim(), kind: Kind::Unknown })
    }

    fn number(&mut self) -> Option<Kind<'t>> {
        let text = self.take_while(|c| is_word(c) || c == '.');
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let integer = digits.strip_prefix("0x").map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16));
        let float = || text.trim_end_matches('f').parse().ok().map(Kind::Float);
        integer.ok().map(|value| Kind::Integer(value.cast_signed())).or_else(float)
    }

    fn lambda(&mut self) -> Option<Kind<'t>> {
        self.take_while(|c| c != '(');
        let parameters = self.take_while(|c| c != ')' && c != ',');
        let name = parameters.trim_end().rsplit(|c| !is_word(c)).next()?;
        self.take_while(|c| c != '{' && c != ',');
        (self.eat("{") && self.eat("return")).then_some(())?;
        let body = self.expression().filter(|_| self.eat(";") && self.eat("}"))?;
        Some(Kind::Lambda(name, Box::new(body)))
    }

    fn list(&mut self, close: &str) -> Option<Vec<Node<'t>>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            (items.is_empty() || self.eat(",")).then_some(())?;
            items.push(self.expression()?);
        }
        Some(items)
    }

    fn path(&mut self) -> Option<Path<'t>> {
        let mut path =
            Path { name: if self.eat("::") { "::".to_owned() } else { String::new() }, template: "" };
        loop {
            path.name += Some(self.take_while(is_word)).filter(|word| !word.is_empty())?;
            path.template = self.template().unwrap_or(path.template);
            if !self.eat("::") {
                return Some(path);
            }
            path.name += "::";
        }
    }

    /// `<..>`, if it holds only what the name of a type can.
    fn template(&mut self) -> Option<&'t str> {
        let (rest, mut open) = (self.rest().strip_prefix('<')?, 1);
        let end = rest.find(|c: char| {
            open += i64::from(c == '<') - i64::from(c == '>');
            open == 0 || !(is_word(c) || c.is_whitespace() || ":,<>".contains(c))
        });
        let end = end.filter(|_| open == 0)?;
        self.at += end + 2;
        Some(rest[..end].trim())
    }
}
