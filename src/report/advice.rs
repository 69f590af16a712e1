//! Advice that names a flag is worded otherwise on the playground's page, which has none.

const IS_FOR_PAGE: bool = cfg!(all(feature = "playground", target_family = "wasm"));

/// The words for the command line, or those for the page.
pub(crate) fn either<T>(for_command: T, for_page: T) -> T {
    if IS_FOR_PAGE { for_page } else { for_command }
}

/// What gives a parameter its value, as in "`-D n=8`".
pub(crate) fn setting(name: &str, value: &str) -> String {
    either(format!("`-D {name}={value}`"), format!("`{name} = {value}` among the parameters"))
}
