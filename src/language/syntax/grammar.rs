//! The parser that pest makes of `grammar/cp.pest`.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/cp.pest"]
pub(super) struct Grammar;
