//! Tests of the whole product, through its command line and its public API.

mod alphametic;
mod api;
mod cases;
mod command;
mod command_line;
mod data_files;
mod docs;
mod examples;
mod extending;
mod limits;
mod messages;
mod random_linear;
mod random_models;
