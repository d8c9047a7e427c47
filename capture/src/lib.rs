//! Gives names to calls in a contract's tests. `soroprof test` profiles every call, and names the
//! others after their test and their function.
//!
//! Under a plain `cargo test` nothing here does anything. Under `soroprof test` it only adds its
//! marks to the record of the test's calls, so a test's result and its snapshots stay the same.

use std::{fmt::Debug, fs::File, io::Write, path::PathBuf};

/// Runs `call`, which should make one call to a contract, and names that call `name`.
///
/// ```ignore
/// let received = soroprof::capture(&env, "swap", || router.swap(&user, &path, &amount));
/// ```
pub fn capture<T>(_env: &impl Sized, name: &str, call: impl FnOnce() -> T) -> T {
    record(|| vec!["mark".into(), name.into()]);
    let _end = EndOfMark;
    call()
}

/// Says which package of the workspace a natively registered contract is, for the rest of the test.
///
/// It is needed only for a contract whose type is in another crate than its build. An empty
/// `package` marks a mock, for which no build should be used.
pub fn built_from(contract: &impl Debug, package: &str) {
    record(|| vec!["built_from".into(), format!("{contract:?}"), package.into()]);
}

/// Ends the mark when it is dropped, so that a call which panics is marked too.
struct EndOfMark;

impl Drop for EndOfMark {
    fn drop(&mut self) {
        record(|| vec!["end".into()]);
    }
}

/// hook/sdk.rs writes to the same file. docs/architecture.md describes it.
fn record(fields: impl FnOnce() -> Vec<String>) {
    let Some(folder) = std::env::var_os("SOROPROF_CAPTURE").map(PathBuf::from) else {
        return;
    };
    let fields = fields();
    let mut bytes = (fields.len() as u32).to_be_bytes().to_vec();
    for field in fields {
        bytes.extend((field.len() as u32).to_be_bytes());
        bytes.extend(field.bytes());
    }
    let thread = std::thread::current().id();
    let path = folder.join(format!("{}-{thread:?}.calls", std::process::id()));
    let file = File::options().append(true).create(true).open(path);
    // A failure to capture must not fail the test, nor be hidden with its output.
    if let Err(error) = file.and_then(|mut file| file.write_all(&bytes)) {
        let _ = writeln!(std::io::stderr(), "soroprof: a mark was lost: {error}");
    }
}
