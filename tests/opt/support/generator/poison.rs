//! Statements that make poison, or would be undefined if they were moved out from under their guard.

use super::{BOOL, Generator, WORD};

impl Generator {
    pub(super) fn risk(&mut self) {
        let [a, amount, other] = [(); 3].map(|()| self.value(&WORD));
        let [zero, width, no] = [self.integer(&WORD, 0), self.integer(&WORD, 64), self.integer(&BOOL, 0)];
        let safe = self.define(&BOOL, format!("arith.cmpi ult, {amount}, {width} : i64"));
        let outer = self.scope.len();
        let shifted = self.binary("arith.shli", &WORD, &a, &amount);
        let test = self.define(&BOOL, format!("arith.cmpi ne, {shifted}, {zero} : i64"));
        // What may be poison is not for others to use.
        self.scope.truncate(outer);
        match self.rng.u32(0..5) {
            0 => self.guarded(&safe, |g| g.guarded(&test, |g| g.observe(&other, &WORD))),
            1 => self.observe_new(&BOOL, format!("arith.select {safe}, {test}, {no} : $")),
            2 => self.observe_new(&WORD, format!("arith.select {safe}, {shifted}, {other} : $")),
            3 => {
                let divides = self.define(&BOOL, format!("arith.cmpi ne, {amount}, {zero} : i64"));
                self.guarded(&divides, |g| g.observe_new(&WORD, format!("arith.divui {a}, {amount} : $")));
            }
            _ => self.promises(a),
        }
    }

    fn guarded(&mut self, condition: &str, body: impl FnOnce(&mut Self)) {
        self.line(format!("scf.if {condition} {{"));
        self.nested(body);
        self.line("}");
    }

    /// Shows a chain of ops that promise not to overflow.
    fn promises(&mut self, mut value: String) {
        let outer = self.scope.len();
        for _ in 0..2 {
            let number = self.pick(&[1, -1, 2, i64::MAX, i64::MIN]);
            let (op, flags) =
                (self.pick(&["addi", "subi", "muli"]), self.pick(&["none", "nsw", "nuw", "nsw, nuw"]));
            let mut operands = [value, self.integer(&WORD, number)];
            self.rng.shuffle(&mut operands);
            value = self.define(&WORD, format!("arith.{op} {} overflow<{flags}> : $", operands.join(", ")));
        }
        self.observe(&value, &WORD);
        self.scope.truncate(outer);
    }
}
