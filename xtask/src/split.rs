//! Divides the site's engine into a first part, and a rest that loads when it is first called.
//!
//! No code is lost. Both parts share one memory, and a function that has moved leaves a stub behind, which links the
//! rest and then calls it there. So the list in `on_demand` decides only when a download happens, and never what runs.

use crate::on_demand::can_wait;
use std::collections::{HashMap, HashSet};
use std::error::Error;
use walrus::ir::{Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, FunctionBuilder, FunctionId, FunctionKind, GlobalKind,
    ImportKind, ImportedFunction, Module, RefType, TableId, ValType,
};

/// What the rest calls the first part, in its imports.
const FIRST: &str = "first";
const STUB_TABLE: &str = "stubs";
/// The functions of the first part that the rest calls.
const SHARED_TABLE: &str = "shared";

/// Both arguments are the same module, parsed twice, so an item has the same index in each.
pub fn split(first: &mut Module, rest: &mut Module) -> Result<(), Box<dyn Error>> {
    let (staying, stubbed) = walk(first);
    keep_only_moved(rest, &staying, &stubbed);
    let table = first.tables.add_local(false, stubbed.len() as u64, None, RefType::FUNCREF);
    first.exports.add(STUB_TABLE, table);
    write_stubs(first, &stubbed, table)?;

    share(first, rest);
    walrus::passes::gc::run(first);
    Ok(())
}

/// Offers all that the rest imports. A function gets a place in a table, and its import is renamed to that.
fn share(first: &mut Module, rest: &mut Module) {
    let items: HashMap<_, _> = shareable(first).into_iter().collect();
    let mut functions = Vec::new();
    for import in rest.imports.iter_mut() {
        match items.get(&import.name) {
            Some(&ExportItem::Function(function)) => {
                import.name = functions.len().to_string();
                functions.push(function);
            }
            Some(&item) => drop(first.exports.add(&import.name, item)),
            None => {}
        }
    }
    let table = first.tables.add_local(false, functions.len() as u64, None, RefType::FUNCREF);
    first.exports.add(SHARED_TABLE, table);
    fill(first, table, functions);
}

fn fill(module: &mut Module, table: TableId, functions: Vec<FunctionId>) {
    let at_start = ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(0)) };
    let segment = module.elements.add(at_start, ElementItems::Functions(functions));
    module.tables.get_mut(table).elem_segments.insert(segment);
}

/// Follows calls from every function that can be entered. Returns the indexes of those that it reaches, and of the
/// on-demand ones at which it stops.
fn walk(module: &Module) -> (HashSet<usize>, Vec<usize>) {
    let mut pending = Callees(module.start.into_iter().collect());
    for export in module.exports.iter() {
        if let ExportItem::Function(function) = export.item {
            pending.0.push(function);
        }
    }
    for element in module.elements.iter() {
        if let ElementItems::Functions(functions) = &element.items {
            pending.0.extend(functions);
        }
    }
    let (mut seen, mut staying, mut stubbed) = (HashSet::new(), HashSet::new(), Vec::new());
    while let Some(id) = pending.0.pop() {
        let function = module.funcs.get(id);
        let (true, FunctionKind::Local(body)) = (seen.insert(id), &function.kind) else { continue };
        if can_wait(function.name.as_deref().unwrap_or_default(), body.size()) {
            stubbed.push(id.index());
        } else {
            staying.insert(id.index());
            dfs_in_order(&mut pending, body, body.entry_block());
        }
    }
    stubbed.sort_unstable();
    (staying, stubbed)
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.0.push(*function);
    }
}

/// Every item that the rest might import, with the name under which it would.
fn shareable(module: &Module) -> Vec<(String, ExportItem)> {
    let functions = module.funcs.iter().map(|item| (item.id().index().to_string(), item.id().into()));
    let globals = module.globals.iter().map(|item| (format!("g{}", item.id().index()), item.id().into()));
    let tables = module.tables.iter().map(|item| (format!("t{}", item.id().index()), item.id().into()));
    let memories = module.memories.iter().map(|item| (format!("m{}", item.id().index()), item.id().into()));
    functions.chain(globals).chain(tables).chain(memories).collect()
}

fn functions_at(module: &Module, indexes: &[usize]) -> Vec<FunctionId> {
    let all = module.funcs.iter().map(|function| function.id());
    all.filter(|id| indexes.binary_search(&id.index()).is_ok()).collect()
}

/// Turns all that stays in the first part into imports. Linking then only fills the stubs' table.
fn keep_only_moved(module: &mut Module, staying: &HashSet<usize>, stubbed: &[usize]) {
    module.start = None;
    for export in module.exports.iter().map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
    for import in module.imports.iter().map(|import| import.id()).collect::<Vec<_>>() {
        module.imports.delete(import);
    }
    for element in module.elements.iter().map(|element| element.id()).collect::<Vec<_>>() {
        module.elements.delete(element);
    }
    for data in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        module.data.delete(data);
    }
    for (name, item) in shareable(module) {
        let mut import = |kind: ImportKind| module.imports.add(FIRST, &name, kind);
        match item {
            ExportItem::Function(id) => {
                let function = module.funcs.get_mut(id);
                if staying.contains(&id.index()) || matches!(function.kind, FunctionKind::Import(_)) {
                    let ty = function.ty();
                    function.kind = FunctionKind::Import(ImportedFunction { import: import(id.into()), ty });
                }
            }
            ExportItem::Global(id) => module.globals.get_mut(id).kind = GlobalKind::Import(import(id.into())),
            ExportItem::Table(id) => {
                let table = module.tables.get_mut(id);
                table.import = Some(import(id.into()));
                table.elem_segments.clear();
            }
            ExportItem::Memory(id) => {
                let memory = module.memories.get_mut(id);
                memory.import = Some(import(id.into()));
                memory.data_segments.clear();
            }
            ExportItem::Tag(_) => {}
        }
    }
    let (table, _) =
        module.add_import_table(FIRST, STUB_TABLE, false, stubbed.len() as u64, None, RefType::FUNCREF);
    fill(module, table, functions_at(module, stubbed));
    walrus::passes::gc::run(module);
}

fn write_stubs(module: &mut Module, stubbed: &[usize], table: TableId) -> Result<(), Box<dyn Error>> {
    let link_once = link_once(module)?;
    for (slot, id) in functions_at(module, stubbed).into_iter().enumerate() {
        let ty = module.funcs.get(id).ty();
        let (parameters, results) = (module.types.params(ty).to_vec(), module.types.results(ty).to_vec());
        let arguments: Vec<_> = parameters.iter().map(|&ty| module.locals.add(ty)).collect();
        let mut stub = FunctionBuilder::new(&mut module.types, &parameters, &results);
        let mut body = stub.func_body();
        body.call(link_once);
        for &argument in &arguments {
            body.local_get(argument);
        }
        body.i32_const(slot as i32).call_indirect(ty, table);
        module.funcs.get_mut(id).kind = FunctionKind::Local(stub.local_func(arguments));
    }
    Ok(())
}

/// A function that has JavaScript link the rest, the first time that it is called.
fn link_once(module: &mut Module) -> Result<FunctionId, Box<dyn Error>> {
    let link = module.exports.get_func("requireRest")?;
    let is_linked = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    let mut function = FunctionBuilder::new(&mut module.types, &[], &[]);
    function.func_body().global_get(is_linked).if_else(
        None,
        |_| {},
        |otherwise| {
            otherwise.call(link).i32_const(1).global_set(is_linked);
        },
    );
    Ok(function.finish(Vec::new(), &mut module.funcs))
}
