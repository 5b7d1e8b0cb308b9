//! Writing and then reading is the identity on random IR, and no slip in the text causes a panic.

use fastrand::Rng;
use unbraid_ir::builtin::Module;
use unbraid_ir::*;

use crate::support::{new_ir, reprint};

const FLOATS: [FloatKind; 8] = {
    use FloatKind::*;
    [F4E2M1FN, F8E4M3FNUZ, F8E8M0FNU, F16, F32, F64, F80, F128]
};

struct Maker {
    rng: Rng,
    cx: Context,
}

impl Maker {
    fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.usize(..=most)).map(|_| item(self)).collect()
    }

    fn string(&mut self) -> Attr {
        let mut bytes = self
            .list(4, |m| if m.rng.bool() { m.rng.u8(..) } else { m.rng.choice(*b"a\"\\<>{/\n").unwrap() });
        bytes.push(b'z');
        Attr::string(&self.cx, bytes)
    }

    fn scalar_type(&mut self) -> Type {
        let signedness =
            self.rng.choice([Signedness::Signless, Signedness::Signed, Signedness::Unsigned]).unwrap();
        let kind = match self.rng.u8(..5) {
            0 => TypeKind::Index,
            1 | 2 => TypeKind::Float(self.rng.choice(FLOATS).unwrap()),
            _ => TypeKind::Integer {
                width: self.rng.choice([0, 1, 3, 8, 32, 64, 65, 200]).unwrap(),
                signedness,
            },
        };
        Type::new(&self.cx, kind)
    }

    fn number(&mut self, ty: Type) -> Attr {
        let bits = self.rng.u128(..) >> self.rng.u32(..128);
        match ty.as_float(&self.cx) {
            Some(_) if self.rng.bool() => Attr::float(&self.cx, ty, f64::from(self.rng.i16(..)) / 100.0),
            Some(kind) => {
                Attr::new(&self.cx, AttrKind::Float { ty, bits: bits & u128::MAX >> (128 - kind.width()) })
            }
            None => Attr::integer(&self.cx, ty, bits as i128 >> self.rng.u32(..128)),
        }
    }

    fn ty(&mut self, depth: u32) -> Type {
        let (cx, scalar) = (&self.cx.clone(), self.scalar_type());
        let shape = self.list(3, |m| m.rng.choice([0, 1, 7, Type::DYNAMIC]).unwrap());
        match self.rng.u8(..if depth == 0 { 3 } else { 6 }) {
            0 | 1 => scalar,
            2 => Type::memref(cx, &shape, Type::vector(cx, &[2], scalar), None),
            3 => Type::tuple(cx, &self.list(if depth == 1 { 20 } else { 3 }, |m| m.ty(depth - 1))),
            4 => Type::function(cx, &self.list(2, |m| m.ty(depth - 1)), &self.list(2, |m| m.ty(depth - 1))),
            _ => Type::new(
                cx,
                TypeKind::Tensor {
                    shape: Some(&shape),
                    element: scalar,
                    encoding: Some(self.attr(depth - 1)),
                },
            ),
        }
    }

    fn location(&mut self, depth: u32) -> Location {
        let kind = match self.rng.u8(..if depth == 0 { 2 } else { 4 }) {
            0 => LocationKind::Unknown,
            1 => {
                let [line, column, end_line, end_column] = [(); 4].map(|()| self.rng.u32(..3));
                LocationKind::File { file: self.string(), line, column, end_line, end_column }
            }
            2 => LocationKind::Name { name: self.string(), child: self.location(depth - 1) },
            _ => {
                LocationKind::CallSite { callee: self.location(depth - 1), caller: self.location(depth - 1) }
            }
        };
        Location::new(&self.cx, kind)
    }

    fn dictionary(&mut self, depth: u32) -> Attr {
        let entries = self.list(3, |m| NamedAttr { name: m.string(), value: m.attr(depth) });
        Attr::new(&self.cx, AttrKind::Dictionary(&entries))
    }

    fn attr(&mut self, depth: u32) -> Attr {
        let (cx, scalar) = (&self.cx.clone(), self.scalar_type());
        match self.rng.u8(..if depth == 0 { 6 } else { 9 }) {
            0 | 1 => self.number(scalar),
            2 => self.string(),
            3 => Attr::new(
                cx,
                AttrKind::SymbolRef { root: self.string(), nested: &self.list(2, Self::string) },
            ),
            4 => self.location(2).to_attr(cx),
            5 => {
                let shape = if self.rng.u8(..20) == 0 {
                    vec![101]
                } else {
                    self.list(3, |m| m.rng.i64(..3).rem_euclid(3))
                };
                let elements: Vec<_> =
                    (0..shape.iter().product()).map(|_: i64| self.number(scalar)).collect();
                Attr::dense(cx, Type::tensor(cx, &shape, scalar), &elements)
            }
            6 => Attr::from_type(cx, self.ty(depth - 1)),
            7 => Attr::array(cx, &self.list(3, |m| m.attr(depth - 1))),
            _ => self.dictionary(depth - 1),
        }
    }

    /// Fills `region` with blocks of ops that have no operands yet.
    fn fill(&mut self, b: &mut Builder<'_>, region: Region, depth: u32) {
        let blocks = self.list(3, |_| b.create_block(BlockPoint::End(region), &[]));
        for &block in &blocks {
            for (ty, location) in self.list(2, |m| (m.ty(1), m.location(1))) {
                b.add_argument(block, ty, location);
            }
            for _ in 0..self.rng.u8(..3) {
                self.op(b.ir_mut(), block, &blocks, depth);
            }
        }
    }

    fn op(&mut self, ir: &mut Ir, block: Block, targets: &[Block], depth: u32) {
        let (results, properties) = (self.list(3, |m| m.ty(2)), [self.rng.bool().then(|| self.attr(2))]);
        let successors = self.list(targets.len(), |m| *m.rng.choice(targets).unwrap());
        let state = OpState::new(OpName::get(ir, "a.b"))
            .results(&results)
            .properties(&properties)
            .successors(&successors);
        let state =
            state.attributes(Some(self.dictionary(2))).empty_regions(self.rng.usize(..=depth as usize));
        let mut b = Builder::new(ir, InsertPoint::End(block));
        let op = b.create(state);
        b.set_op_location(op, self.location(2));
        for index in 0..op.regions(&b).len() {
            let region = op.region(&b, index);
            self.fill(&mut b, region, depth - 1);
        }
    }
}

fn defined_in(ir: &Ir, region: Region) -> impl Iterator<Item = Value> {
    region.blocks(ir).flat_map(|block| block.arguments(ir).chain(block.ops(ir).flat_map(|op| op.results(ir))))
}

/// A module whose ops use any value of any region around them, defined earlier or later.
fn random_module(ir: &mut Ir, seed: u64) -> Module {
    let (mut maker, module) =
        (Maker { rng: Rng::with_seed(seed), cx: ir.context().clone() }, Module::new(ir));
    for _ in 0..3 {
        maker.op(ir, module.body(ir), &[], 2);
    }
    for op in module.walk(ir).collect::<Vec<_>>() {
        let regions = op.ancestors(ir).filter_map(|op| op.parent_region(ir));
        let visible: Vec<Value> = regions.flat_map(|region| defined_in(ir, region)).collect();
        ir.set_operands(op, &maker.list(visible.len().min(3), |m| *m.rng.choice(&visible).unwrap()));
    }
    module
}

/// All that there is to know about `module`, with values and blocks as their positions in it.
fn describe(ir: &Ir, module: Module) -> Vec<String> {
    let regions: Vec<Region> = module.walk(ir).flat_map(|op| op.regions(ir)).collect();
    let blocks: Vec<Block> = regions.iter().flat_map(|region| region.blocks(ir)).collect();
    let values: Vec<Value> = regions.iter().flat_map(|&region| defined_in(ir, region)).collect();
    let block_position = |block| blocks.iter().position(|&other| other == block);
    let ops = module.walk(ir).map(|op| {
        let operands: Vec<_> =
            op.operands(ir).map(|value| values.iter().position(|&other| other == value)).collect();
        let successors: Vec<_> =
            op.block(ir).into_iter().chain(op.successors(ir)).map(block_position).collect();
        let sizes: Vec<_> = op.regions(ir).map(|region| region.blocks(ir).count()).collect();
        let data = (op.undeclared_properties(ir), op.attributes(ir), op.location(ir));
        format!("{operands:?} {successors:?} {sizes:?} {data:?}")
    });
    let values = values.iter().map(|value| {
        format!("{:?}", (value.ty(ir), value.location(ir), value.block(ir).map(block_position)))
    });
    ops.chain(values).collect()
}

#[test]
fn writing_then_reading_is_the_identity() {
    for seed in 0..60 {
        let mut ir = new_ir();
        let module = random_module(&mut ir, seed);
        let written = module.display(&ir).generic(seed % 2 == 0).locations(true).to_string();
        let read =
            text::parse(&mut ir, "written.mlir", &written).unwrap_or_else(|error| panic!("{seed}: {error}"));
        assert!(describe(&ir, read) == describe(&ir, module), "{seed}: {written}");
    }
}

#[test]
fn a_slip_gives_an_error_or_a_text_that_reads_back() {
    const DEBRIS: [&str; 12] = ["", "<", ">", "\"", "\\", "-", "[", "%0", "#loc", "é", "{", "0x"];
    let mut rng = Rng::with_seed(7);
    for seed in 0..20 {
        let mut ir = new_ir();
        let module = random_module(&mut ir, seed);
        let written = module.display(&ir).locations(true).to_string();
        for _ in 0..15 {
            let (mut slipped, start) = (written.clone(), rng.usize(..written.len() - 3));
            slipped.replace_range(start..start + rng.usize(..3), rng.choice(DEBRIS).unwrap());
            match reprint(&slipped) {
                Ok(output) => assert_eq!(reprint(&output).unwrap(), output),
                Err(error) => assert!(error.position().is_some(), "{error}"),
            }
        }
    }
}
