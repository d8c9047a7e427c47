//! Writes down each top-level call that a test makes. docs/architecture.md describes the records.
//!
//! It is compiled as a child of the SDK's `env` module, in a copy of the SDK that
//! src/workload/tests/hook.cpp has edited to call it. It must build on SDK 21 to 30 with Rust 1.74.

use super::internal::storage::{EntryWithLiveUntil, SnapshotSource};
use super::internal::xdr::{LedgerKey, Limits, ScAddress, ScVal, WriteXdr};
use super::internal::{self, AddressObject, Host, HostError, Symbol, Val, VecObject};
use super::Env;
use crate::testutils::ContractFunctionSet;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::rc::{Rc, Weak};
use std::{fs::File, io::Write, path::PathBuf};

type Field = Vec<u8>;
type Stored = (Rc<LedgerKey>, Option<EntryWithLiveUntil>);

/// An `Env`'s entries, as they were last written down.
struct Ledger {
    host: Weak<dyn Any>,
    number: usize,
    entries: Vec<Stored>,
}

// Each test has a thread of its own.
thread_local! {
    static OUTPUT: RefCell<Option<File>> = RefCell::new(open_output());
    static UNWRITTEN: RefCell<Vec<u8>> = RefCell::default();
    /// The last is that of the `Env` which was last called.
    static LEDGERS: RefCell<Vec<Ledger>> = RefCell::default();
    static LEDGER_COUNT: Cell<usize> = Cell::default();
    static IS_IN_CALL: Cell<bool> = Cell::default();
    static IS_IN_SETUP: Cell<bool> = Cell::default();
}

fn open_output() -> Option<File> {
    let folder = PathBuf::from(std::env::var_os("SOROPROF_CAPTURE")?);
    let thread = std::thread::current();
    let name = format!("{}-{:?}.calls", std::process::id(), thread.id());
    let opened = File::options()
        .append(true)
        .create(true)
        .open(folder.join(name));
    let program = std::env::current_exe().unwrap_or_default();
    let fields = [
        text(std::env::var("CARGO_PKG_NAME").unwrap_or_default()),
        text(program.file_stem().unwrap_or_default().to_string_lossy()),
        text(thread.name().unwrap_or_default()),
    ];
    record("test", fields);
    opened.map_err(complain).ok()
}

/// A failure to capture must not fail the test, nor be hidden with its output.
fn complain(error: std::io::Error) {
    let _ = writeln!(
        std::io::stderr(),
        "soroprof: a call was not captured: {error}"
    );
}

fn text(value: impl ToString) -> Field {
    value.to_string().into_bytes()
}

/// Empty for a value that has no XDR form.
fn xdr(value: Option<&impl WriteXdr>) -> Field {
    let encoded = value.and_then(|it| it.to_xdr(Limits::none()).ok());
    encoded.unwrap_or_default()
}

fn value_of(host: &Host, value: Val) -> Field {
    xdr(host.soroprof_value(value).as_ref())
}

fn record(tag: &str, fields: impl IntoIterator<Item = Field>) {
    let fields: Vec<Field> = std::iter::once(text(tag)).chain(fields).collect();
    UNWRITTEN.with_borrow_mut(|bytes| {
        bytes.extend_from_slice(&(fields.len() as u32).to_be_bytes());
        for field in &fields {
            bytes.extend_from_slice(&(field.len() as u32).to_be_bytes());
            bytes.extend_from_slice(field);
        }
    });
}

fn record_entry(tag: &str, (entry, live_until): &EntryWithLiveUntil) {
    let live_until = live_until.map(text).unwrap_or_default();
    record(tag, [xdr(Some(&**entry)), live_until]);
}

/// Both lists are in the order of their keys. The result is `None` if a key is missing, which only
/// happens when the host rolls back a frame in which a constructor ran.
fn changes<'a>(before: &[Stored], now: &'a [Stored]) -> Option<Vec<&'a Stored>> {
    let mut before = before.iter().peekable();
    let changed = now
        .iter()
        .filter(|(key, value)| match before.next_if(|old| old.0 == *key) {
            Some(old) => old.1 != *value,
            None => value.is_some(),
        })
        .collect();
    before.peek().is_none().then_some(changed)
}

fn record_ledger(host: &Host) {
    let _ = host.with_ledger_info(|info| {
        let numbers = [
            info.protocol_version,
            info.sequence_number,
            info.base_reserve,
            info.min_temp_entry_ttl,
            info.min_persistent_entry_ttl,
            info.max_entry_ttl,
        ];
        let others = [text(info.timestamp), info.network_id.to_vec()];
        record("ledger", numbers.map(text).into_iter().chain(others));
        Ok(())
    });
}

/// Writes down the entries that have changed since this was last done for that host.
fn record_entries(host: &Host) {
    let Ok(now) = host.get_stored_entries() else {
        return;
    };
    let identity = host.soroprof_identity();
    let mut ledgers = LEDGERS.take();
    ledgers.retain(|it| it.host.strong_count() > 0);
    let known = ledgers.iter().position(|it| it.host.ptr_eq(&identity));
    let (number, changed) = known
        .map(|index| ledgers.remove(index))
        .and_then(|before| Some((before.number, changes(&before.entries, &now)?)))
        .unwrap_or_else(|| {
            let number = LEDGER_COUNT.replace(LEDGER_COUNT.get() + 1);
            (number, now.iter().collect())
        });
    record("env", [text(number)]);
    for (key, value) in changed {
        match value {
            Some(entry) => record_entry("entry", entry),
            None => record("gone", [xdr(Some(&**key))]),
        }
    }
    ledgers.push(Ledger {
        host: identity,
        number,
        entries: now,
    });
    LEDGERS.set(ledgers);
}

fn record_call(host: &Host, contract: AddressObject, function: Field, arguments: VecObject) {
    let mut fields = vec![value_of(host, contract.to_val()), function];
    match host.soroprof_value(arguments.to_val()) {
        Some(ScVal::Vec(Some(values))) => fields.extend(values.iter().map(Some).map(xdr)),
        _ => fields.push(Field::new()),
    }
    record("call", fields);
    if let Some(entries) = host.soroprof_auths() {
        record("auth", entries.iter().map(Some).map(xdr));
    }
}

fn record_keys(tag: &str, footprint: &[(Rc<LedgerKey>, bool)], is_written: bool) {
    let keys = footprint.iter().filter(|it| it.1 == is_written);
    record(tag, keys.map(|it| xdr(Some(&*it.0))));
}

fn record_outcome(host: &Host, value: Val) {
    let footprint = Host::soroprof_footprint(0);
    record("result", [value_of(host, value)]);
    record_keys("read", &footprint, false);
    record_keys("written", &footprint, true);
    for (address, calls) in host.get_authenticated_authorizations().unwrap_or_default() {
        record("authorized", [xdr(Some(&address)), xdr(Some(&calls))]);
    }
}

/// Writes a call's records when it is dropped, so that one which panics is kept too.
struct TopLevelCall(Host);

impl TopLevelCall {
    /// The result is `None` inside another call, and when nothing is being captured.
    fn begin(host: &Host, record_start: impl FnOnce()) -> Option<Self> {
        if IS_IN_SETUP.get() || IS_IN_CALL.get() || OUTPUT.with_borrow(Option::is_none) {
            return None;
        }
        host.soroprof_unmetered(|| {
            record_ledger(host);
            record_entries(host);
            record_start();
        });
        Host::soroprof_forget_accesses();
        IS_IN_CALL.set(true);
        Some(Self(host.clone()))
    }
}

impl Drop for TopLevelCall {
    fn drop(&mut self) {
        IS_IN_CALL.set(false);
        // This tells what the call wrote from what the test goes on to change by itself.
        self.0.soroprof_unmetered(|| record_entries(&self.0));
        OUTPUT.with_borrow_mut(|output| {
            let written = output.as_mut().map(|it| it.write_all(&UNWRITTEN.take()));
            written.unwrap_or(Ok(())).unwrap_or_else(complain);
        });
    }
}

fn watch(
    host: &Host,
    contract: AddressObject,
    function: impl FnOnce() -> Field,
    arguments: VecObject,
    call: impl FnOnce() -> Result<Val, HostError>,
) -> Result<Val, HostError> {
    // Under `as_contract` there is a frame, and no transaction could make that call.
    if host.has_frame().unwrap_or(true) {
        return call();
    }
    let record_start = || record_call(host, contract, function(), arguments);
    let Some(_call) = TopLevelCall::begin(host, record_start) else {
        return call();
    };
    let result = call();
    let value = match &result {
        Ok(value) => *value,
        Err(failure) => failure.error.to_val(),
    };
    host.soroprof_unmetered(|| record_outcome(host, value));
    result
}

fn watch_constructor(host: &Host, contract: ScAddress, arguments: &[Val]) -> Option<Box<dyn Any>> {
    let call = TopLevelCall::begin(host, || {
        let start = [xdr(Some(&ScVal::Address(contract))), text("__constructor")];
        let values = arguments.iter().map(|it| value_of(host, *it));
        record("constructor", start.into_iter().chain(values));
    })?;
    Some(Box::new(call))
}

fn invoke(
    env: &Env,
    contract: AddressObject,
    function: Symbol,
    arguments: VecObject,
    how: fn(&Host, AddressObject, Symbol, VecObject) -> Result<Val, HostError>,
) -> Result<Val, Infallible> {
    let host = env.host();
    let name = || match host.soroprof_value(function.to_val()) {
        Some(ScVal::Symbol(name)) => name.0.to_vec(),
        _ => Field::new(),
    };
    let call = || how(host, contract, function, arguments);
    internal::reject_err(host, watch(host, contract, name, arguments, call))
}

pub(super) fn call(
    env: &Env,
    contract: AddressObject,
    function: Symbol,
    arguments: VecObject,
) -> Result<Val, Infallible> {
    invoke(env, contract, function, arguments, internal::Env::call)
}

pub(super) fn try_call(
    env: &Env,
    contract: AddressObject,
    function: Symbol,
    arguments: VecObject,
) -> Result<Val, Infallible> {
    invoke(env, contract, function, arguments, internal::Env::try_call)
}

pub(super) trait CheckAuth {
    fn watch_check_auth(&self, _: AddressObject, _: VecObject) -> Result<Val, HostError>;
}

impl CheckAuth for Host {
    fn watch_check_auth(&self, account: AddressObject, args: VecObject) -> Result<Val, HostError> {
        let call = || self.call_account_contract_check_auth(account, args);
        watch(self, account, || text("__check_auth"), args, call)
    }
}

/// While this lives, calls are the SDK's own and not the test's.
pub(super) struct Setup;

impl Setup {
    pub(super) fn begin() -> Self {
        IS_IN_SETUP.set(true);
        Self
    }
}

impl Drop for Setup {
    fn drop(&mut self) {
        IS_IN_SETUP.set(false);
    }
}

/// A native contract. Its type says which crate it is from, and its answers can stand in for it.
pub(super) struct Native<T>(pub(super) T);

/// Writes a `native` record when it is dropped.
struct NativeCall {
    /// The first is the result, or the error that was raised. A plain panic has neither.
    fields: Vec<Field>,
    host: Host,
    accesses_before: usize,
}

impl Drop for NativeCall {
    fn drop(&mut self) {
        let host = &self.host;
        if let Some(error) = host
            .soroprof_raised_error()
            .filter(|_| std::thread::panicking())
        {
            self.fields[0] = host.soroprof_unmetered(|| value_of(host, error));
        }
        record("native", std::mem::take(&mut self.fields));
        let footprint = Host::soroprof_footprint(self.accesses_before);
        record_keys("native_wrote", &footprint, true);
    }
}

impl<T: ContractFunctionSet> ContractFunctionSet for Native<T> {
    fn call(&self, function: &str, env: Env, arguments: &[Val]) -> Option<Val> {
        if !IS_IN_CALL.get() {
            return self.0.call(function, env, arguments);
        }
        let host = env.host().clone();
        let encode = |value: &Val| host.soroprof_unmetered(|| value_of(&host, *value));
        let contract = host.soroprof_unmetered(|| host.soroprof_current_contract());
        let fields = vec![
            Field::new(),
            xdr(contract.as_ref()),
            text(std::any::type_name::<T>()),
            text(function),
        ];
        let mut call = NativeCall {
            fields,
            host: host.clone(),
            accesses_before: Host::soroprof_access_count(),
        };
        call.fields.extend(arguments.iter().map(encode));
        let result = self.0.call(function, env, arguments);
        call.fields[0] = result.as_ref().map(encode).unwrap_or_default();
        result
    }
}

/// An `Env` that starts from a snapshot holds an entry only once a call has asked for it.
struct Source(Rc<dyn SnapshotSource>);

impl SnapshotSource for Source {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<EntryWithLiveUntil>, HostError> {
        let found = self.0.get(key)?;
        // The host also asks for entries that it holds, which the test may have changed since.
        let holds = |ledger: &Ledger| ledger.entries.iter().any(|it| it.0 == *key);
        let is_held = || LEDGERS.with_borrow(|all| all.last().is_some_and(holds));
        if let Some(entry) = found.as_ref().filter(|_| IS_IN_CALL.get() && !is_held()) {
            record_entry("fetched", entry);
        }
        Ok(found)
    }
}

/// Every `Env` calls this as it is made.
pub(super) fn source(inner: Rc<dyn SnapshotSource>) -> Rc<dyn SnapshotSource> {
    Host::soroprof_watch_constructors(watch_constructor);
    Rc::new(Source(inner))
}
