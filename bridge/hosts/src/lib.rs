//! Runs a call on the official host of its protocol. Bytes and flat structs cross the boundary.

// `per_protocol/` is compiled once for each host, against that host's own types.
#![allow(clippy::duplicate_mod)]

mod callees;
mod log;
mod value_text;

use std::panic::{catch_unwind, AssertUnwindSafe};

#[cxx::bridge(namespace = "soroprof::bridge")]
mod ffi {
    struct Xdr<'a> {
        bytes: &'a [u8],
    }

    struct OwnedXdr {
        bytes: Vec<u8>,
    }

    struct Price {
        constant: i64,
        linear: i64,
    }

    /// One footprint key.
    struct Slot<'a> {
        /// Empty when the key has no entry.
        entry: &'a [u8],
        /// Empty for an account or a trustline, which has no TTL.
        key_hash: &'a [u8],
        live_until: u32,
        /// Empty unless the key is a contract's code.
        code_hash: &'a [u8],
        cached: bool,
    }

    struct HostInput<'a> {
        protocol: u32,
        cpu_limit: u64,
        memory_limit: u64,
        cpu_prices: &'a [Price],
        memory_prices: &'a [Price],
        function: &'a [u8],
        resources: &'a [u8],
        restored: &'a [u32],
        source: &'a [u8],
        auth: &'a [Xdr<'a>],
        slots: &'a [Slot<'a>],
        seed: &'a [u8],
        sequence: u32,
        close_time: u64,
        network_id: &'a [u8],
        base_reserve: u32,
        min_temporary_ttl: u32,
        min_persistent_ttl: u32,
        max_ttl: u32,
        /// Whether to install the trace hook and fill `HostOutput::log`.
        record: bool,
        /// Whether the log also holds the arguments and results of frames, auth, events and storage.
        details: bool,
    }

    struct HostChange {
        key: Vec<u8>,
        read_only: bool,
        /// Empty for a read-only key, and for an entry that is gone.
        entry: Vec<u8>,
        old_rent_size: u32,
        new_rent_size: u32,
        old_live_until: u32,
        new_live_until: u32,
    }

    #[derive(Default)]
    struct HostOutput {
        cpu: u64,
        memory: u64,
        /// The host's text for the error, or empty on success.
        error: String,
        value: Vec<u8>,
        changes: Vec<HostChange>,
        events: Vec<OwnedXdr>,
        diagnostics: Vec<OwnedXdr>,
        log: Vec<u8>,
    }

    struct HostFunction {
        import_module: String,
        import_name: String,
        group: String,
        name: String,
        parameters: Vec<String>,
        result: String,
    }

    struct CostType {
        name: String,
        default_cpu: Price,
        default_memory: Price,
    }

    struct HostInfo {
        version: String,
        functions: Vec<HostFunction>,
        cost_types: Vec<CostType>,
    }

    struct FeeRates {
        per_instruction_increment: i64,
        per_disk_read_entry: i64,
        per_write_entry: i64,
        per_disk_read_kb: i64,
        per_write_kb: i64,
        per_historical_kb: i64,
        per_event_kb: i64,
        per_transaction_kb: i64,
        state_size: i64,
        state_target_size: i64,
        rent_low: i64,
        rent_high: i64,
        rent_growth_factor: u32,
        persistent_rent_denominator: i64,
        temporary_rent_denominator: i64,
    }

    struct FeeResources {
        instructions: u32,
        disk_read_entries: u32,
        write_entries: u32,
        disk_read_bytes: u32,
        write_bytes: u32,
        event_bytes: u32,
        transaction_bytes: u32,
    }

    struct ResourceFee {
        non_refundable: i64,
        refundable: i64,
    }

    struct RentChange {
        persistent: bool,
        code: bool,
        old_size: u32,
        new_size: u32,
        old_live_until: u32,
        new_live_until: u32,
    }

    extern "Rust" {
        fn protocols() -> Vec<u32>;
        fn host_info(protocol: u32) -> Result<HostInfo>;
        fn invoke(input: &HostInput) -> Result<HostOutput>;
        /// The `LedgerEntry` that uploading `wasm` makes, or the older kind with no cost inputs.
        fn code_entry(protocol: u32, wasm: &[u8], hash: &[u8], refined: bool) -> Result<Vec<u8>>;
        fn resource_fee(protocol: u32, of: &FeeResources, rates: &FeeRates) -> Result<ResourceFee>;
        fn rent_fee(protocol: u32, of: &[RentChange], rates: &FeeRates, ledger: u32)
            -> Result<i64>;
    }
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

type MakeCodeEntry = fn(wasm: &[u8], hash: &[u8], refined: bool) -> Fallible<Vec<u8>>;

/// What each protocol's adapter offers.
struct Adapter {
    protocol: u32,
    info: fn() -> Fallible<ffi::HostInfo>,
    invoke: fn(&ffi::HostInput) -> Fallible<ffi::HostOutput>,
    code_entry: MakeCodeEntry,
    resource_fee: fn(&ffi::FeeResources, &ffi::FeeRates) -> ffi::ResourceFee,
    rent_fee: fn(&[ffi::RentChange], &ffi::FeeRates, u32) -> i64,
}

macro_rules! hosts {
    ($($feature:literal $module:ident: $host:ident, $entries:literal;)*) => {
        $(
            #[cfg(feature = $feature)]
            #[path = "per_protocol"]
            mod $module {
                use $host as env;
                #[path = $entries]
                mod entries;
                mod fees;
                mod hook;
                mod info;
                mod invoke;
                mod module_cache;
                mod unmetered;

                pub const ADAPTER: crate::Adapter = crate::Adapter {
                    protocol: env::meta::INTERFACE_VERSION.protocol,
                    info: info::describe,
                    invoke: invoke::invoke,
                    code_entry: module_cache::code_entry,
                    resource_fee: fees::resource_fee,
                    rent_fee: fees::rent_fee,
                };
            }
        )*
        const ADAPTERS: &[Adapter] = &[$(#[cfg(feature = $feature)] $module::ADAPTER),*];
    };
}

hosts! {
    "p23" p23: host23, "entries_as_lists.rs";
    "p24" p24: host24, "entries_as_lists.rs";
    "p25" p25: host25, "entries_as_lists.rs";
    "p26" p26: host26, "entries_as_lists.rs";
    "p27" p27: host27, "entries_as_lists.rs";
    "p28" p28: host28, "entries_as_pairs.rs";
    "p29" p29: host29, "entries_as_pairs.rs";
    "p30" p30: host30, "entries_as_pairs.rs";
}

fn on_host<T>(protocol: u32, work: impl FnOnce(&Adapter) -> Fallible<T>) -> Fallible<T> {
    let adapter = ADAPTERS
        .iter()
        .find(|adapter| adapter.protocol == protocol)
        .ok_or_else(|| format!("no host for protocol {protocol}"))?;
    catch_unwind(AssertUnwindSafe(|| work(adapter)))
        .unwrap_or_else(|_| Err(format!("the host of protocol {protocol} panicked").into()))
}

fn protocols() -> Vec<u32> {
    ADAPTERS.iter().map(|adapter| adapter.protocol).collect()
}

fn host_info(protocol: u32) -> Fallible<ffi::HostInfo> {
    on_host(protocol, |host| (host.info)())
}

fn invoke(input: &ffi::HostInput) -> Fallible<ffi::HostOutput> {
    on_host(input.protocol, |host| (host.invoke)(input))
}

fn code_entry(protocol: u32, wasm: &[u8], hash: &[u8], refined: bool) -> Fallible<Vec<u8>> {
    on_host(protocol, |host| (host.code_entry)(wasm, hash, refined))
}

fn resource_fee(
    protocol: u32,
    of: &ffi::FeeResources,
    rates: &ffi::FeeRates,
) -> Fallible<ffi::ResourceFee> {
    on_host(protocol, |host| Ok((host.resource_fee)(of, rates)))
}

fn rent_fee(
    protocol: u32,
    of: &[ffi::RentChange],
    rates: &ffi::FeeRates,
    ledger: u32,
) -> Fallible<i64> {
    on_host(protocol, |host| Ok((host.rent_fee)(of, rates, ledger)))
}
