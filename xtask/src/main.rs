//! Writes the JavaScript bindings for a wasm build: `xtask ENGINE.wasm OUT_DIR`.
//!
//! It shares the engine's lockfile, so its wasm-bindgen cannot drift from the engine's.

mod trim;

use std::{env, error::Error};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, out_dir] = arguments.as_slice() else {
        return Err("usage: xtask ENGINE.wasm OUT_DIR".into());
    };
    let mut bindings = Bindgen::new()
        .input_path(input)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    trim::trim_gluesql(bindings.wasm_mut())?;
    bindings.emit(out_dir)?;
    Ok(())
}
