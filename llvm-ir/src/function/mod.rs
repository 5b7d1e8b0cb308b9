//! A function: its signature, and its blocks in order.

mod calls;
mod instructions;
pub(crate) mod intrinsics;
mod locals;
mod memory;

use unbraid_dialects::llvm::{Function, Node};
use unbraid_ir::{Block, Op, Result};

pub(crate) use self::locals::Locals;
use crate::metadata::Scope;
use crate::module::{Tables, alignment, comdat, linking, symbol_name};
use crate::opcodes::{Opcode, Shape, blame};
use crate::text::{List, comma, quoted, when};

/// Dialects whose attributes change what a function is, in ways that only they can write.
const TARGET_DIALECTS: [&str; 2] = ["nvvm.", "rocdl."];

/// Writes the body of one function.
struct Body<'w, 'a> {
    tables: &'w mut Tables<'a>,
    locals: &'w Locals,
    /// The function's debug info, if it has any.
    scope: Option<Scope>,
    out: &'w mut String,
}

pub(crate) fn write(
    tables: &mut Tables<'_>,
    locals: &mut Locals,
    function: Function,
    out: &mut String,
) -> Result {
    let ir = tables.ir;
    let names = function.attributes(ir).and_then(|all| all.as_dictionary(ir)).unwrap_or_default();
    let mut names = names.iter().filter_map(|entry| entry.name.as_str(ir));
    if let Some(name) = names.find(|name| TARGET_DIALECTS.iter().any(|dialect| name.starts_with(dialect))) {
        return Err(format!("the meaning of `{name}` is not known").into());
    }
    let scope = tables.locations.enter(&mut tables.metadata, function);
    let debug_info = scope.map(|scope| (" !dbg ", scope.node));
    if function.body(ir).is_empty(ir) {
        put!(*out, "\ndeclare", debug_info);
        put_hints(tables, function, out)?;
        put_signature(tables, function, out)?;
        put!(*out, "\n");
        return Ok(());
    }
    put!(*out, "\ndefine");
    put_signature(tables, function, out)?;
    if let Some(personality) = function.property_at(ir, Function::PERSONALITY_SLOT) {
        put!(*out, " personality ptr ", &tables.constants.symbol(personality)?);
    }
    put!(*out, debug_info);
    if let Some(count) = function.function_entry_count(ir) {
        put!(*out, " !prof ", tables.metadata.tuple(&joined!("!\"function_entry_count\", i64 ", count)));
    }
    put_hints(tables, function, out)?;
    put!(*out, " {\n");
    locals.survey(tables, function.body(ir))?;
    Body { tables, locals, scope, out }.put_blocks()?;
    put!(*out, "}\n");
    Ok(())
}

fn put_signature(tables: &mut Tables<'_>, function: Function, out: &mut String) -> Result {
    let Tables { ir, types, attributes, .. } = tables;
    let (ir, signature) = (*ir, function.signature(ir));
    let (inputs, has_body) = (signature.inputs(ir), !function.body(ir).is_empty(ir));
    put!(
        *out,
        linking(function.linkage(ir), function.dso_local(ir), function.visibility(ir)),
        function.cconv(ir)
    );
    put!(
        *out,
        attributes.parameter(ir, types, function.res_attrs(ir), 0)?,
        " ",
        &types.spell(signature.output(ir))?
    );
    put!(*out, " @", symbol_name(ir, *function)?, "(");
    for (index, &input) in inputs.iter().enumerate() {
        put!(
            *out,
            comma(index),
            &types.spell(input)?,
            attributes.parameter(ir, types, function.arg_attrs(ir), index)?
        );
        put!(*out, has_body.then_some((" %", index as u64)));
    }
    put!(*out, when(signature.variadic(ir), "...").map(|dots| (comma(inputs.len()), dots)), ")");
    put!(*out, function.unnamed_addr(ir), attributes.of_function(ir, function)?);
    put!(
        *out,
        function.section(ir).map(|name| (" section ", quoted(name))),
        comdat(ir, " ", function.comdat(ir))
    );
    put!(
        *out,
        alignment(" ", function.alignment(ir))?,
        function.garbage_collector(ir).map(|it| (" gc ", quoted(it)))
    );
    Ok(())
}

/// The metadata of an OpenCL kernel.
fn put_hints(tables: &mut Tables<'_>, function: Function, out: &mut String) -> Result {
    let ir = tables.ir;
    if let Some(hint) = function.vec_type_hint(ir).and_then(|hint| Node::of(ir, hint))
        && let Some(ty) = hint.get(ir, "hint").and_then(|ty| ty.as_type(ir))
    {
        let items =
            joined!(&tables.types.spell(ty)?, " undef, i32 ", u32::from(hint.get(ir, "is_signed").is_some()));
        put!(*out, " !vec_type_hint ", tables.metadata.tuple(&items));
    }
    let width = function.intel_reqd_sub_group_size(ir).map(|size| [i64::from(size)]);
    for (name, sizes) in [
        (" !work_group_size_hint ", function.work_group_size_hint(ir)),
        (" !reqd_work_group_size ", function.reqd_work_group_size(ir)),
        (" !intel_reqd_sub_group_size ", width.as_ref().map(|width| &width[..])),
    ] {
        let items = sizes.map(|sizes| joined!(List(sizes.iter().map(|&size| ("i32 ", size)))));
        put!(*out, items.map(|items| (name, tables.metadata.tuple(&items))));
    }
    Ok(())
}

impl Body<'_, '_> {
    fn put_blocks(&mut self) -> Result {
        let (ir, locals) = (self.tables.ir, self.locals);
        for (position, (block, steps)) in locals.blocks().enumerate() {
            if position != 0 {
                put!(*self.out, "\n", locals.label(block), ":\n");
                self.put_phis(block)?;
            }
            for &(op, opcode) in steps {
                self.put_line(op, opcode).map_err(|cause| blame(ir, op, cause))?;
            }
        }
        locals.put_detours(self.out);
        Ok(())
    }

    fn put_phis(&mut self, block: Block) -> Result {
        let Tables { ir, locations, metadata, .. } = self.tables;
        for (index, argument) in block.arguments(ir).enumerate().filter(|_| block.is_used(ir)) {
            self.locals.put_phi(ir, block, index, self.out);
            let place = self
                .scope
                .map(|scope| locations.place(metadata, argument.location(ir), scope))
                .transpose()?;
            put!(*self.out, place.flatten().map(|place| (", !dbg ", place)), "\n");
        }
        Ok(())
    }

    fn put_line(&mut self, op: Op, opcode: Opcode) -> Result {
        let ir = self.tables.ir;
        if let Shape::Record(name) = opcode.shape {
            return self.put_record(op, name);
        }
        put!(*self.out, "  ", self.locals.result(ir, op).map(|result| (result, " = ")));
        self.put_instruction(op, opcode)?;
        let Tables { locations, metadata, .. } = self.tables;
        if let Some(scope) = self.scope {
            // LLVM drops all debug info if a call that it might inline has no location.
            let is_call = matches!(opcode.shape, Shape::Call | Shape::Invoke);
            let place = locations.place(metadata, op.location(ir), scope)?;
            let place = place.or_else(|| is_call.then(|| scope.nowhere(metadata)));
            put!(*self.out, place.map(|place| (", !dbg ", place)));
        }
        if let Some(tags) = op.attribute(ir, "llvm.mmra") {
            put!(
                *self.out,
                ", !mmra ",
                metadata.one_or_list(&tags.as_array(ir).map_or(vec![tags], <[_]>::to_vec))?
            );
        }
        put!(*self.out, "\n");
        Ok(())
    }

    /// A record about a variable or a label. LLVM has none outside the debug info of a function.
    fn put_record(&mut self, op: Op, name: &str) -> Result {
        let Tables { ir, locations, metadata, .. } = self.tables;
        let (Some(scope), Some(subject)) = (self.scope, op.property_at(ir, 0)) else { return Ok(()) };
        let place = locations.place(metadata, op.location(ir), scope)?;
        let place = place.or_else(|| {
            (metadata.subprogram_of(subject) == Some(scope.node)).then(|| scope.nowhere(metadata))
        });
        let Some(place) = place else { return Ok(()) };
        put!(*self.out, "    ", name, "(");
        if let Some(value) = op.operands(ir).next() {
            put!(*self.out, self.locals.typed(value), ", ", metadata.node(subject), ", ");
            metadata.put_expression(op.property_at(ir, 1), self.out);
        } else {
            put!(*self.out, metadata.node(subject));
        }
        put!(*self.out, ", ", place, ")\n");
        Ok(())
    }
}
