//! The engine as JavaScript sees it. This converts values and holds no logic.

#[cfg(any(target_arch = "wasm32", test))]
mod allocator;
mod cluster;
mod designs;
mod export;
mod fill;
mod fixes;
mod forms;
mod job;
mod on_demand;
mod result;
mod session;
mod traffic;

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: allocator::Pooled<talc::wasm::WasmDynamicTalc, { 16 << 20 }> =
    allocator::Pooled::new(talc::wasm::new_wasm_dynamic_allocator());

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    #[cfg(target_arch = "wasm32")]
    crate::base::runtime::heap::count_with(|| ALLOCATOR.allocated());
}
