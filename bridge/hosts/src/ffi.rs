//! What crosses the boundary of a host module. `src/engine/host/module_abi.h` is the same in C++.

use crate::buffers::{List, Slice, Text};

/// Raise this, here and in `module_abi.h`, with any change to these structs or to the log.
pub const INTERFACE_VERSION: u32 = 3;

#[repr(C)]
pub struct Price {
    pub constant: i64,
    pub linear: i64,
}

/// One footprint key.
#[repr(C)]
pub struct Slot<'a> {
    /// Empty when the key has no entry.
    pub entry: Slice<'a, u8>,
    /// Empty for an account or a trustline, which has no TTL.
    pub key_hash: Slice<'a, u8>,
    pub live_until: u32,
    /// Empty unless the key is a contract's code.
    pub code_hash: Slice<'a, u8>,
    pub cached: bool,
    /// Empty, unless `entry` holds a stand-in for the code of that hash. Then it is the real code.
    pub real_code: Slice<'a, u8>,
}

#[repr(C)]
pub struct HostInput<'a> {
    pub cpu_limit: u64,
    pub memory_limit: u64,
    pub cpu_prices: Slice<'a, Price>,
    pub memory_prices: Slice<'a, Price>,
    pub function: Slice<'a, u8>,
    pub resources: Slice<'a, u8>,
    pub restored: Slice<'a, u32>,
    pub source: Slice<'a, u8>,
    pub auth: Slice<'a, Slice<'a, u8>>,
    pub slots: Slice<'a, Slot<'a>>,
    pub seed: Slice<'a, u8>,
    pub sequence: u32,
    pub close_time: u64,
    pub network_id: Slice<'a, u8>,
    pub base_reserve: u32,
    pub min_temporary_ttl: u32,
    pub min_persistent_ttl: u32,
    pub max_ttl: u32,
    /// Whether to install the trace hook and fill `HostOutput::log`.
    pub record: bool,
    /// Whether the log also holds the arguments and results of frames, auth, events and storage.
    pub details: bool,
}

#[repr(C)]
pub struct HostChange {
    pub key: List<u8>,
    pub read_only: bool,
    /// Empty for a read-only key, and for an entry that is gone.
    pub entry: List<u8>,
    pub old_rent_size: u32,
    pub new_rent_size: u32,
    pub old_live_until: u32,
    pub new_live_until: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct HostOutput {
    pub cpu: u64,
    pub memory: u64,
    /// The error in the host's 64-bit form, or 0 on success.
    pub error: u64,
    pub value: List<u8>,
    pub changes: List<HostChange>,
    pub events: List<List<u8>>,
    pub diagnostics: List<List<u8>>,
    pub log: List<u8>,
}

#[repr(C)]
pub struct Parameter {
    pub name: Text,
    pub kind: Text,
}

#[repr(C)]
pub struct HostFunction {
    pub import_module: Text,
    pub import_name: Text,
    pub group: Text,
    pub name: Text,
    pub parameters: List<Parameter>,
    pub result: Text,
}

#[repr(C)]
pub struct CostType {
    pub name: Text,
    pub default_cpu: Price,
    pub default_memory: Price,
}

#[derive(Default)]
#[repr(C)]
pub struct HostInfo {
    pub version: Text,
    pub functions: List<HostFunction>,
    pub cost_types: List<CostType>,
}

#[repr(C)]
pub struct FeeRates {
    pub per_instruction_increment: i64,
    pub per_disk_read_entry: i64,
    pub per_write_entry: i64,
    pub per_disk_read_kb: i64,
    pub per_write_kb: i64,
    pub per_historical_kb: i64,
    pub per_event_kb: i64,
    pub per_transaction_kb: i64,
    pub state_size: i64,
    pub state_target_size: i64,
    pub rent_low: i64,
    pub rent_high: i64,
    pub rent_growth_factor: u32,
    pub persistent_rent_denominator: i64,
    pub temporary_rent_denominator: i64,
}

#[repr(C)]
pub struct FeeResources {
    pub instructions: u32,
    pub disk_read_entries: u32,
    pub write_entries: u32,
    pub disk_read_bytes: u32,
    pub write_bytes: u32,
    pub event_bytes: u32,
    pub transaction_bytes: u32,
}

#[derive(Default)]
#[repr(C)]
pub struct ResourceFee {
    pub non_refundable: i64,
    pub refundable: i64,
}

#[repr(C)]
pub struct RentChange {
    pub persistent: bool,
    pub code: bool,
    pub old_size: u32,
    pub new_size: u32,
    pub old_live_until: u32,
    pub new_live_until: u32,
}
