//! Writes the JavaScript bindings for a wasm build: `xtask ENGINE.wasm OUT_DIR`.
//!
//! It shares the engine's lockfile, so its wasm-bindgen cannot drift from the engine's.

mod on_demand;
mod split;

use std::{env, error::Error, fs, path::Path};
use walrus::ModuleConfig;
use wasm_bindgen_cli_support::Bindgen;
use wasm_encoder::{CustomSection, Section};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, out_dir] = arguments.as_slice() else {
        return Err("usage: xtask ENGINE.wasm OUT_DIR".into());
    };
    Bindgen::new()
        .input_path(input)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(out_dir)?;

    // The split needs the functions' names. So does a profiler, but no download should carry them.
    let keeps_names = env::var_os("SHARDLAB_PROFILING").is_some();
    let out_dir = Path::new(out_dir);
    let named = fs::read(out_dir.join("engine_bg.wasm"))?;
    let parse = || {
        ModuleConfig::new().generate_name_section(keeps_names).generate_producers_section(false).parse(&named)
    };
    let (mut first, mut rest) = (parse()?, parse()?);
    split::split(&mut first, &mut rest)?;
    parse()?.emit_wasm_file(out_dir.join("engine_bg.wasm"))?;
    let (mut bytes, rest) = (first.emit_wasm(), rest.emit_wasm());
    fs::write(out_dir.join("engine_first.wasm"), &bytes)?;
    fs::write(out_dir.join("engine_rest.wasm"), &rest)?;
    // The npm library's engine is one file, since that is what its users copy and their bundlers find.
    CustomSection { name: "rest".into(), data: rest.into() }.append_to(&mut bytes);
    fs::write(out_dir.join("engine_packed.wasm"), bytes)?;
    Ok(())
}
