//! The wasm build's allocator: a pool of small blocks in front of a general one, and a count of the bytes in use.
//!
//! A one-row statement makes some hundreds of small allocations, and a general allocator merges each freed block with its
//! neighbours. Here a freed block just joins the list for its size. The pool is one region of a fixed length, so it never
//! splinters the rest of the heap, and once it is used up the general allocator takes over.

#![allow(unsafe_code, reason = "an allocator cannot do without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{copy_nonoverlapping, null_mut};

/// Every block's size and address is a multiple of this.
const STEP: usize = 16;
const LARGEST_BLOCK: usize = 512;
/// Growing wasm's memory is slow, and the general allocator does it 64 KB at a time. So it is made to grow by this much.
const GROWTH: Layout = Layout::new::<[u8; 64 << 20]>();

/// `POOL_BYTES` are taken from `general` at the first small allocation. Pages that stay untouched cost nothing.
pub struct Pooled<General, const POOL_BYTES: usize> {
    general: General,
    pool: Cell<*mut u8>,
    /// How much of the pool has been cut into blocks.
    cut: Cell<usize>,
    /// For each size, the block that was freed last. A free block starts with the address of the next.
    free: [Cell<*mut u8>; LARGEST_BLOCK / STEP + 1],
    allocated: Cell<usize>,
    /// The count at which the heap grows next.
    grows_at: Cell<usize>,
}

// SAFETY: this target has one thread.
#[cfg(all(target_arch = "wasm32", not(target_feature = "atomics")))]
unsafe impl<General, const POOL_BYTES: usize> Sync for Pooled<General, POOL_BYTES> {}

fn steps(size: usize) -> usize {
    size.div_ceil(STEP)
}

impl<General: GlobalAlloc, const POOL_BYTES: usize> Pooled<General, POOL_BYTES> {
    const POOL: Layout = {
        assert!(POOL_BYTES > 0 && POOL_BYTES < 1 << 30);
        // SAFETY: the size is small enough, and the step is a power of two.
        unsafe { Layout::from_size_align_unchecked(POOL_BYTES, STEP) }
    };

    pub const fn new(general: General) -> Self {
        Self {
            general,
            pool: Cell::new(null_mut()),
            cut: Cell::new(0),
            free: [const { Cell::new(null_mut()) }; _],
            allocated: Cell::new(0),
            grows_at: Cell::new(0),
        }
    }

    /// The bytes that were asked for and are not yet freed.
    pub fn allocated(&self) -> usize {
        self.allocated.get()
    }

    #[inline(always)]
    fn holds(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.pool.get().addr()) < self.cut.get()
    }

    #[inline(always)]
    fn reuse(&self, layout: Layout) -> Option<*mut u8> {
        let list = self.free.get(steps(layout.size())).filter(|_| layout.align() <= STEP)?;
        let block = Some(list.get()).filter(|block| !block.is_null())?;
        // SAFETY: `dealloc` wrote the next block's address there.
        list.set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    fn grow_ahead(&self) {
        if self.allocated.get() < self.grows_at.get() {
            return;
        }
        self.grows_at.set(self.allocated.get().saturating_add(GROWTH.size() / 2));
        // SAFETY: the size is not zero, and the block goes straight back.
        unsafe {
            let room = self.general.alloc(GROWTH);
            if !room.is_null() {
                self.general.dealloc(room, GROWTH);
            }
        }
    }

    fn cut_from_pool(&self, layout: Layout) -> Option<*mut u8> {
        let (start, size) = (self.cut.get(), steps(layout.size()) * STEP);
        if size > LARGEST_BLOCK || layout.align() > STEP || start + size > POOL_BYTES {
            return None;
        }
        if self.pool.get().is_null() {
            // SAFETY: the pool's size is not zero.
            self.pool.set(Some(unsafe { self.general.alloc(Self::POOL) }).filter(|pool| !pool.is_null())?);
        }
        self.cut.set(start + size);
        Some(self.pool.get().wrapping_add(start))
    }
}

// SAFETY: a block of the pool is either handed out or on the one list for its size, and all others are `general`'s.
unsafe impl<General: GlobalAlloc, const POOL_BYTES: usize> GlobalAlloc for Pooled<General, POOL_BYTES> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let pooled = self.reuse(layout).or_else(|| self.cut_from_pool(layout));
        let block = pooled.unwrap_or_else(|| {
            self.grow_ahead();
            // SAFETY: the caller vouches for the layout.
            unsafe { self.general.alloc(layout) }
        });
        if !block.is_null() {
            self.allocated.update(|bytes| bytes + layout.size());
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.allocated.update(|bytes| bytes - layout.size());
        if self.holds(block) {
            // SAFETY: nobody uses the block any more, and it is large enough and aligned for an address.
            unsafe { block.cast::<*mut u8>().write(self.free[steps(layout.size())].replace(block)) }
        } else {
            // SAFETY: what the pool does not hold came from there.
            unsafe { self.general.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if self.holds(block) && steps(new_size) != steps(layout.size()) {
            // SAFETY: the caller vouches for the new size, and each block has room for the smaller of the two.
            return unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !moved.is_null() {
                    copy_nonoverlapping(block, moved, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            };
        }
        // SAFETY: what the pool does not hold came from there.
        let resized =
            if self.holds(block) { block } else { unsafe { self.general.realloc(block, layout, new_size) } };
        if !resized.is_null() {
            self.allocated.update(|bytes| bytes - layout.size() + new_size);
        }
        resized
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::alloc::System;
    use std::slice::from_raw_parts;

    /// The pool is small enough to run out.
    #[test]
    fn blocks_keep_their_bytes_and_the_count_is_exact() {
        let allocator = Pooled::<_, 20_000>::new(System);
        let mut seed = 1_u64;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % limit
        };
        let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
        let mut pooled = 0;
        for turn in 0..20_000 {
            let (size, mark) = (1 + below(2 * LARGEST_BLOCK), turn as u8);
            let old = (live.len() > below(400)).then(|| live.swap_remove(below(live.len())));
            // SAFETY: each block is used within its size, and with the layout that it was given.
            unsafe {
                let (block, layout) = match old {
                    Some((block, layout, mark)) if below(2) == 0 => {
                        assert!(from_raw_parts(block, layout.size()).iter().all(|&byte| byte == mark));
                        allocator.dealloc(block, layout);
                        continue;
                    }
                    Some((block, layout, mark)) => {
                        let moved = allocator.realloc(block, layout, size);
                        assert!(
                            from_raw_parts(moved, layout.size().min(size)).iter().all(|&byte| byte == mark)
                        );
                        (moved, Layout::from_size_align(size, layout.align()).unwrap())
                    }
                    None => {
                        let layout = Layout::from_size_align(size, 1 << below(7)).unwrap();
                        (allocator.alloc(layout), layout)
                    }
                };
                assert_eq!(block.addr() % layout.align(), 0);
                block.write_bytes(mark, size);
                pooled += usize::from(allocator.holds(block));
                live.push((block, layout, mark));
            }
            assert_eq!(allocator.allocated(), live.iter().map(|(_, layout, _)| layout.size()).sum::<usize>());
        }
        assert!(pooled > 1000 && allocator.cut.get() > 20_000 - LARGEST_BLOCK);
    }
}
