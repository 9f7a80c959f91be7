//! The engine as JavaScript sees it. This converts values and holds no logic.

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
static ALLOCATOR: pooled_allocator::Pooled<talc::wasm::WasmDynamicTalc, { 16 << 20 }> =
    pooled_allocator::Pooled::new(talc::wasm::new_wasm_dynamic_allocator());

/// Growing the memory is slow, and the allocator does it 64 KB at a time. Pages that stay untouched cost nothing.
const FIRST_HEAP_BYTES: usize = 64 << 20;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
    #[cfg(target_arch = "wasm32")]
    crate::base::runtime::heap::count_with(|| ALLOCATOR.allocated());
}
