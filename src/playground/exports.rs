//! The functions of the WebAssembly module. They pass bytes through one buffer.

use std::cell::RefCell;

use serde_json::json;

use super::requests::{Memory, reply};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// Empties the buffer, and gives it a length.
#[unsafe(no_mangle)]
extern "C" fn resize(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
extern "C" fn address() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Puts the reply in place of the request. If it traps, the buffer has the words of the panic, or is
/// empty if memory ran out.
#[unsafe(no_mangle)]
extern "C" fn ask() {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into())));
    let request = BUFFER.take();
    let reply = MEMORY.with_borrow_mut(|memory| reply(&request, memory));
    BUFFER
        .set(reply.unwrap_or_else(|error| json!({"error": error.to_string()})).to_string().into());
}
