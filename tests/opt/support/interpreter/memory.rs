//! One flat memory for memrefs and for LLVM's pointers. A cell holds a whole datum at its first address.

use std::collections::{BTreeMap, HashMap};

use unbraid::ir::{Ir, Op, Type};

use super::{Datum, field_types, scalar};

/// Stands for a dynamic index among the constant ones of `llvm.getelementptr`.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

#[derive(Default)]
pub(super) struct Memory {
    /// The start and the end of each allocation that has not been freed.
    live: BTreeMap<u128, u128>,
    cells: HashMap<u128, Datum>,
    top: u128,
}

impl Memory {
    pub(super) fn allocate(&mut self, bytes: u128) -> Datum {
        let start = (self.top + 1).next_multiple_of(64);
        self.top = start + bytes;
        self.live.insert(start, self.top);
        Datum::Int(start)
    }

    pub(super) fn free(&mut self, pointer: &Datum) {
        self.live.remove(&pointer.int()).expect("only what is allocated is freed");
    }

    fn cell(&mut self, address: u128, bytes: u128) -> &mut Datum {
        let allocation = self.live.range(..=address).next_back();
        assert!(allocation.is_some_and(|(_, &end)| address + bytes <= end), "an access is out of bounds");
        self.cells.entry(address).or_insert(Datum::Poison)
    }

    /// The results of `op`, if it is one that deals with memory.
    pub(super) fn op(&mut self, ir: &Ir, op: Op, name: &str, operands: &[Datum]) -> Option<Vec<Datum>> {
        let result_type = || op.result(ir).ty(ir);
        let element_type = || op.property(ir, "elem_type").unwrap().as_type(ir).unwrap();
        let result = match name {
            "memref.alloc" | "memref.alloca" => self.memref(ir, result_type(), operands),
            "memref.cast" => operands[0].clone(),
            "memref.dim" => operands[0].fields()[3 + operands[1].int() as usize].clone(),
            "llvm.alloca" => self.allocate(operands[0].int() * size(ir, element_type())),
            "llvm.getelementptr" => element_pointer(ir, op, element_type(), operands),
            "memref.load" | "llvm.load" => {
                let bytes = size(ir, result_type());
                self.cell(address(operands, bytes), bytes).clone()
            }
            "memref.store" | "llvm.store" => {
                let bytes = size(ir, op.operand(ir, 0).ty(ir));
                *self.cell(address(&operands[1..], bytes), bytes) = operands[0].clone();
                return Some(Vec::new());
            }
            "memref.dealloc" => {
                self.free(&operands[0].fields()[0]);
                return Some(Vec::new());
            }
            _ => return None,
        };
        Some(vec![result])
    }

    fn memref(&mut self, ir: &Ir, ty: Type, dynamic_sizes: &[Datum]) -> Datum {
        let mut dynamic = dynamic_sizes.iter().map(Datum::int);
        let extent = |&size: &i64| u128::try_from(size).unwrap_or_else(|_| dynamic.next().unwrap());
        let sizes: Vec<_> = ty.shape(ir).unwrap().iter().map(extent).collect();
        let strides = (1..=sizes.len()).map(|next| sizes[next..].iter().product());
        let start = self.allocate(sizes.iter().product::<u128>() * size(ir, ty.element(ir).unwrap())).int();
        Datum::Fields(
            [start, start, 0].into_iter().chain(sizes.clone()).chain(strides).map(Datum::Int).collect(),
        )
    }
}

/// Where a pointer points, or a memref and its indices.
fn address(operands: &[Datum], element_bytes: u128) -> u128 {
    let (Datum::Fields(memref), indices) = (&operands[0], &operands[1..]) else { return operands[0].int() };
    let strides = &memref[3 + indices.len()..];
    let offset: u128 = indices.iter().zip(strides).map(|(index, stride)| index.int() * stride.int()).sum();
    memref[1].int() + (memref[2].int() + offset) * element_bytes
}

fn element_pointer(ir: &Ir, op: Op, element: Type, operands: &[Datum]) -> Datum {
    let indices = op.property(ir, "rawConstantIndices").unwrap().as_dense_array(ir).unwrap();
    let index = match *indices {
        [DYNAMIC_INDEX] => operands[1].int(),
        [constant] => constant as u128,
        _ => panic!("the interpreter knows only `llvm.getelementptr` with one index"),
    };
    scalar::wrap(operands[0].int().wrapping_add(index.wrapping_mul(size(ir, element))), 64)
}

fn size(ir: &Ir, ty: Type) -> u128 {
    match field_types(ir, ty) {
        Some(fields) => fields.into_iter().map(|field| size(ir, field)).sum(),
        None if ty == Type::F32 => 4,
        None => scalar::width(ir, ty).div_ceil(8).into(),
    }
}
