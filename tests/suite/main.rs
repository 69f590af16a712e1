//! Tests of the whole product, through its command line and its public API.

mod alphametic;
mod api;
mod batches;
mod blanks;
mod cases;
mod claims;
mod command;
mod command_line;
mod counting;
mod data_files;
mod decimals;
mod docs;
mod drawings;
mod editor;
mod embedding;
mod everyday;
mod examples;
mod extending;
mod fingerprints;
mod flatzinc;
mod genres;
mod hints;
mod language_server;
mod layers;
mod limits;
mod links;
mod making;
mod messages;
mod optimising;
mod parallel;
mod pictures;
mod programs;
mod released;
#[allow(dead_code)]
#[path = "../random/samples/mod.rs"]
mod samples;
mod setters;
mod tables;
mod typed_data;
mod vocabulary;
mod ways;
