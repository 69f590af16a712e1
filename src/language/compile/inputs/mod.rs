//! From `-D` and data files to the values of parameters.

pub(super) mod allowed;
pub(super) mod convert;
pub(super) mod data_enums;
pub(super) mod data_file;
pub(super) mod defaults;
pub(super) mod domains;
pub(super) mod files;
pub(super) mod parameters;
pub(super) mod spellings;
