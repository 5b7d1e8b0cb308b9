//! What the interpreter offers to a program: memory, and the functions that have no body.

use unbraid_ir::interfaces::{Machine, Storage, Stuck};
use unbraid_ir::{Attr, DataLayout, Datum, Op, Region, Type, Value};

use super::{Event, Interpreter};
use crate::shape;

/// An address or a size.
pub(crate) fn address(datum: &Datum) -> Result<u64, Stuck> {
    match datum {
        Datum::Int(value) => value.wrap_unsigned(u64::BITS).to().ok_or(Stuck::Unknown),
        Datum::Poison => Err(Stuck::Poison),
        _ => Err(Stuck::Unknown),
    }
}

impl Interpreter<'_> {
    pub(super) fn call_external(&mut self, name: &str, arguments: Vec<Datum>) -> Result<Vec<Datum>, Stuck> {
        if let Some(body) = self.externals.get_mut(name) {
            return Ok(body(&arguments));
        }
        let (ir, call) = (self.ir, self.current.op);
        let pointer = match (name, &arguments[..]) {
            ("malloc", [bytes]) | ("aligned_alloc", [_, bytes]) => {
                self.allocate(Storage::Heap, address(bytes)?)?
            }
            ("calloc", [count, size]) => {
                let bytes = address(count)?.saturating_mul(address(size)?);
                let pointer = self.allocate(Storage::Heap, bytes)?;
                self.memory.bytes_mut(pointer, bytes)?.fill(Some(0));
                pointer
            }
            ("free", [pointer]) => return self.free(address(pointer)?).map(|()| Vec::new()),
            ("abort", []) => return Err(Stuck::Undefined("it aborts")),
            _ if call.result_count(ir) != 0 => return Err(Stuck::Unknown),
            _ => {
                // An indirect call has its callee first.
                let types =
                    call.operand_types(ir).skip(call.operand_count(ir).saturating_sub(arguments.len()));
                self.events.push(Event { name: name.to_owned(), arguments: types.zip(arguments).collect() });
                return Ok(Vec::new());
            }
        };
        Ok(vec![Datum::from(pointer as i64)])
    }

    fn symbol_address(&mut self, symbol: Op) -> u64 {
        *self.addresses.entry(symbol).or_insert_with(|| self.memory.reserve(Storage::Global(symbol)))
    }
}

impl Machine for Interpreter<'_> {
    fn resumed(&mut self) -> Option<(Region, Vec<Datum>)> {
        self.current.resumed.take()
    }

    fn state(&mut self) -> &mut Vec<Datum> {
        &mut self.current.state
    }

    fn parent_state(&self) -> &[Datum] {
        self.frame.waiting.last().map_or(&[], |(_, _, state)| state)
    }

    fn get(&self, value: Value) -> Result<Datum, Stuck> {
        self.value(value)
    }

    fn layout(&self) -> &DataLayout {
        &self.layout
    }

    fn allocate(&mut self, storage: Storage, bytes: u64) -> Result<u64, Stuck> {
        let address = match storage {
            Storage::Global(symbol) => self.symbol_address(symbol),
            _ => self.memory.reserve(storage),
        };
        if storage == Storage::Stack {
            self.frame.slots.push(address);
        }
        self.memory.fill(address, bytes)
    }

    fn free(&mut self, address: u64) -> Result<(), Stuck> {
        if address == 0 { Ok(()) } else { self.memory.free(address, Storage::Heap) }
    }

    fn load(&self, address: u64, ty: Type) -> Result<Datum, Stuck> {
        self.memory.load(self.ir, &self.layout, address, ty)
    }

    fn store(&mut self, address: u64, ty: Type, datum: &Datum) -> Result<(), Stuck> {
        let mut leaves = shape::leaves(self.ir, &[(ty, datum.clone())])?;
        for (_, leaf) in &mut leaves {
            if let Datum::Attr(symbol) = *leaf {
                *leaf = Datum::from(self.address_of(symbol)? as i64);
            }
        }
        self.memory.store(self.ir, &self.layout, address, ty, &leaves)
    }

    fn copy(&mut self, target: u64, source: u64, bytes: u64) -> Result<(), Stuck> {
        self.memory.copy(target, source, bytes)
    }

    fn are_in_bounds(&self, first: u64, second: u64) -> bool {
        self.memory.are_in_bounds(first, second)
    }

    fn address_of(&mut self, symbol: Attr) -> Result<u64, Stuck> {
        let symbol = self.resolve(symbol)?;
        Ok(self.symbol_address(symbol))
    }
}
