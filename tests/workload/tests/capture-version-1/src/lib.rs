//! Marks the calls in a contract's tests that `soroprof test` should profile.
//!
//! Under a plain `cargo test` nothing here does anything. Under `soroprof test` it only reads the
//! environment, so a test's result and its snapshots stay the same.

use soroban_sdk::xdr::{DiagnosticEvent, Limits, ScAddress, WriteXdr};
use soroban_sdk::{Address, Env};
use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

/// Names the folder to write to. docs/formats.md describes the files.
const FOLDER_VARIABLE: &str = "SOROPROF_CAPTURE";

thread_local! {
    /// Each test has a thread of its own.
    static PACKAGES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Runs `call`, which should make one call to a contract, and has it profiled under `name`.
///
/// ```ignore
/// let received = soroprof::capture(&env, "swap", || router.swap(&user, &path, &amount));
/// ```
pub fn capture<T>(env: &Env, name: &str, call: impl FnOnce() -> T) -> T {
    let _recorder =
        std::env::var_os(FOLDER_VARIABLE).map(|folder| Recorder::start(env, name, folder.into()));
    call()
}

/// Says which package of the workspace a natively registered contract is, for the rest of the test.
///
/// It is needed only when `soroprof test` cannot tell from the functions that are called. An empty
/// `package` marks a mock, for which no build should be used.
pub fn built_from(contract: &Address, package: &str) {
    if std::env::var_os(FOLDER_VARIABLE).is_some() {
        let line = format!("contract {} {package}", ScAddress::from(contract));
        PACKAGES.with_borrow_mut(|lines| lines.push(line));
    }
}

/// Writes the call down when it is dropped, so that one which panics is kept too.
struct Recorder<'a> {
    env: &'a Env,
    name: &'a str,
    file: PathBuf,
    calls_before: usize,
}

impl<'a> Recorder<'a> {
    fn start(env: &'a Env, name: &'a str, folder: PathBuf) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let file = folder.join(format!("{}-{number}.call", std::process::id()));
        let before = env.to_snapshot();
        report(before.ledger.write_file(file.with_extension("json")));
        Self {
            env,
            name,
            file,
            calls_before: before.auth.0.len(),
        }
    }

    fn text(&self) -> Result<String, Box<dyn std::error::Error>> {
        let mut lines = vec![
            "soroprof-capture 1".to_string(),
            format!("name {}", self.name.replace('\n', " ")),
            format!("test {}", std::thread::current().name().unwrap_or_default()),
            format!(
                "package {}",
                std::env::var("CARGO_PKG_NAME").unwrap_or_default()
            ),
        ];
        // A second panic would abort the tests, and making a snapshot can panic.
        if !std::thread::panicking() {
            let calls = self.env.to_snapshot().auth.0.len() - self.calls_before;
            lines.push(format!("calls {calls}"));
        }
        PACKAGES.with_borrow(|packages| lines.extend_from_slice(packages));
        // The host keeps the events of its last call only. They hold every call's arguments.
        for event in self.env.host().get_events()?.0 {
            let event = DiagnosticEvent {
                in_successful_contract_call: !event.failed_call,
                event: event.event,
            };
            lines.push(format!("event {}", event.to_xdr_base64(Limits::none())?));
        }
        Ok(lines.join("\n") + "\n")
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        report(
            self.text()
                .and_then(|text| Ok(std::fs::write(&self.file, text)?)),
        );
    }
}

/// A failure to capture must not fail the test, nor be hidden with its output.
fn report(result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        use std::io::Write;
        let _ = writeln!(
            std::io::stderr(),
            "soroprof: a call was not captured: {error}"
        );
    }
}
