//! Turns running out of memory into an ordinary error of the command, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

/// As the `#[global_allocator]`, it makes running out of memory end the command with status 2.
pub struct Allocator;

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        _ = std::io::stderr().write_all(b"error: out of memory; any output is incomplete\n");
        signal_hook::low_level::exit(2);
    }
    block
}

// SAFETY: each call goes to the system's allocator unchanged, and `checked` allocates nothing.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
