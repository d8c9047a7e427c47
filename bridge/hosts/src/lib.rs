//! A module that soroprof loads to run calls on the official host of one protocol.

mod buffers;
mod callees;
#[cfg_attr(feature = "entries-as-lists", path = "entries_as_lists.rs")]
#[cfg_attr(not(feature = "entries-as-lists"), path = "entries_as_pairs.rs")]
mod entries;
mod fees;
mod ffi;
mod hook;
mod info;
mod invoke;
mod log;
mod module_cache;
mod unmetered;
mod value_text;
mod words;

#[cfg(feature = "p23")]
use host23 as env;
#[cfg(feature = "p24")]
use host24 as env;
#[cfg(feature = "p25")]
use host25 as env;
#[cfg(feature = "p26")]
use host26 as env;
#[cfg(feature = "p27")]
use host27 as env;
#[cfg(feature = "p28")]
use host28 as env;
#[cfg(feature = "p29")]
use host29 as env;
#[cfg(feature = "p30")]
use host30 as env;

use buffers::{List, Slice, Text};
use soroprof_common::Fallible;
use std::panic::{catch_unwind, AssertUnwindSafe};

const PROTOCOL: u32 = env::meta::INTERFACE_VERSION.protocol;

/// The caller gives it back to `release` when it has read it.
#[repr(C)]
struct Reply<T> {
    release: extern "C" fn(Box<Reply<T>>),
    /// Empty on success.
    failure: Text,
    value: T,
}

fn reply<T: Default>(work: impl FnOnce() -> Fallible<T>) -> Box<Reply<T>> {
    extern "C" fn release<T>(_: Box<Reply<T>>) {}
    let result = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(format!("the host of protocol {PROTOCOL} panicked").into()));
    let (value, failure) = match result {
        Ok(value) => (value, Text::default()),
        Err(failure) => (T::default(), failure.to_string().as_str().into()),
    };
    Box::new(Reply {
        release,
        failure,
        value,
    })
}

#[no_mangle]
extern "C" fn soroprof_interface() -> u32 {
    ffi::INTERFACE_VERSION
}

#[no_mangle]
extern "C" fn soroprof_describe() -> Box<Reply<ffi::HostInfo>> {
    // soroprof reports a panic in its own words. It calls this once, before the rest.
    std::panic::set_hook(Box::new(|_| {}));
    reply(info::describe)
}

#[no_mangle]
extern "C" fn soroprof_invoke(input: &ffi::HostInput) -> Box<Reply<ffi::HostOutput>> {
    reply(|| invoke::invoke(input))
}

#[no_mangle]
extern "C" fn soroprof_code_entry(
    wasm: Slice<u8>,
    hash: Slice<u8>,
    refined: bool,
) -> Box<Reply<List<u8>>> {
    reply(|| Ok(module_cache::code_entry(&wasm, &hash, refined)?.into()))
}

#[no_mangle]
extern "C" fn soroprof_resource_fee(
    of: &ffi::FeeResources,
    rates: &ffi::FeeRates,
) -> Box<Reply<ffi::ResourceFee>> {
    reply(|| Ok(fees::resource_fee(of, rates)))
}

#[no_mangle]
extern "C" fn soroprof_rent_fee(
    of: Slice<ffi::RentChange>,
    rates: &ffi::FeeRates,
    ledger: u32,
) -> Box<Reply<i64>> {
    reply(|| Ok(fees::rent_fee(&of, rates, ledger)))
}

#[no_mangle]
extern "C" fn soroprof_rent_size(
    entry: Slice<u8>,
    cpu_prices: Slice<ffi::Price>,
    memory_prices: Slice<ffi::Price>,
) -> Box<Reply<u32>> {
    reply(|| fees::rent_size(&entry, &cpu_prices, &memory_prices))
}
