//! The engine as JavaScript sees it. This converts values and holds no logic.

mod cluster;
mod designs;
mod job;
mod session;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
