//! The text of the rewrite log.
//!
//! A value keeps its name for the whole run, so it can be followed from one entry to the next. A line costs
//! time in the size of its op alone.

use std::fmt::Write;

use unbraid_ir::{Change, Checkpoint, Ir, Op, SideTable, Value};

/// Writes the entries of one run. It is public only for `unbraid-conversion`.
#[derive(Debug, Default)]
pub struct Transcript {
    numbers: SideTable<Value, u32>,
    count: u32,
    /// The op on offer, as it was.
    before: String,
}

impl Transcript {
    /// Notes how `op` looks before it is rewritten.
    #[cold]
    pub fn offer(&mut self, ir: &Ir, op: Op) {
        self.before = self.line(ir, op);
        if let Some(position) = op.location(ir).position(ir) {
            _ = write!(self.before, "  // {position}");
        }
    }

    /// `head`, the op as it was (`-`), and each op that is new (`+`) or has changed (`~`).
    pub fn entry(&mut self, ir: &Ir, since: &Checkpoint, head: &str) -> String {
        let (mut text, mut shown) = (format!("{head}\n- {}", self.before), SideTable::new());
        ir.for_each_change(since, |change| {
            let (sign, op) = match change {
                Change::OpInserted(op) => ('+', op),
                Change::OpModified(op) | Change::OpMoved(op) => ('~', op),
                _ => return,
            };
            if shown.insert(op, ()).is_none() {
                _ = write!(text, "\n{sign} {}", self.line(ir, op));
            }
        });
        text
    }

    fn name(&mut self, value: Value) -> String {
        let number = self.numbers.get_or_insert_with(value, || {
            self.count += 1;
            self.count - 1
        });
        format!("%{number}")
    }

    /// `%2 = name(%0, 7 : i32) <properties> {attributes} : types`, with constant operands spelled out.
    fn line(&mut self, ir: &Ir, op: Op) -> String {
        let operand =
            |value: Value| value.constant(ir).map_or_else(|| self.name(value), |c| c.display(ir).to_string());
        let operands = list("(", op.operands(ir).map(operand), ")");
        let results = list("", op.results(ir).map(|result| self.name(result)), " = ");
        let properties =
            list(" <", op.properties(ir).flatten().map(|attr| attr.display(ir).to_string()), ">");
        let attributes = list(" ", op.attributes(ir).iter().map(|attr| attr.display(ir).to_string()), "");
        let types = list(" : ", op.result_types(ir).map(|ty| ty.display(ir).to_string()), "");
        format!("{results}{}{operands}{properties}{attributes}{types}", op.name(ir).as_str(ir))
    }
}

/// `items` between `open` and `close`, or nothing if there are none.
fn list(open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
}
