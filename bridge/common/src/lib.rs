//! What every part of the bridge shares. Its manifest says why it has so many dependencies.

// Checkouts share one target folder, and Cargo tells them apart by file times alone. This variable
// holds a hash of the sources, so reading it rebuilds every part whose sources have changed.
const _: Option<&str> = option_env!("SOROPROF_SOURCES");

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

// With the unwinder linked in, a part needs no shared library but the C library.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
extern "C" {}
