//! What the web page in `editors/playground` asks of the library. It is no part of the Rust API.
//!
//! A request and its reply are JSON, whose types are in the page's `protocol.ts`. Nothing here reads
//! a clock or waits for a stop: the page ends a long call by ending its worker.
//!
//! The page shows a `board` and sends back each `gesture` made on it. What that means is decided in
//! `playing` or in `setting`.

mod board;
mod choices;
mod exports;
mod gesture;
mod playing;
mod project;
mod requests;
mod search;
mod setting;
