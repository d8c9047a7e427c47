//! Parsed modules, kept between calls as stellar-core keeps them.

use crate::env::{
    budget::Budget,
    storage::Storage,
    vm::{ParsedModule, VersionedContractCodeCostInputs},
    xdr::{
        ContractCodeEntry, ContractCodeEntryExt, ContractCodeEntryV1, ContractCostParams,
        ExtensionPoint, Hash, LedgerEntry, LedgerEntryData, LedgerEntryExt, Limits, ReadXdr,
        WriteXdr,
    },
    Host, ModuleCache,
};
use crate::{ffi, Fallible, PROTOCOL};
use std::cell::{Cell, RefCell};

/// The VM never frees a module's code, so the cache starts afresh after parsing this much.
const MAX_PARSED_BYTES: usize = 8 << 20;

/// From here on a cached module is priced by its parts, and before by its length.
const FIRST_PROTOCOL_WITH_REFINED_CACHE: u32 = 26;

thread_local! {
    static CACHE: RefCell<Option<ModuleCache>> = const { RefCell::new(None) };
    /// The hashes under which the last call cached a stand-in.
    static STAND_INS: RefCell<Vec<Hash>> = const { RefCell::new(Vec::new()) };
    static PARSED_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// A context for parsing that no call pays for.
fn free_context() -> Fallible<Host> {
    let free = ContractCostParams::default;
    let budget = Budget::try_from_configs(u64::MAX, u64::MAX, free(), free())?;
    Ok(Host::with_storage_and_budget(Storage::default(), budget))
}

/// A cache that holds, of the footprint's code, just the entries marked `cached`.
pub fn for_call(input: &ffi::HostInput) -> Fallible<ModuleCache> {
    let cache = match CACHE.take() {
        Some(cache) if PARSED_BYTES.get() < MAX_PARSED_BYTES => cache,
        _ => {
            PARSED_BYTES.set(0);
            ModuleCache::new(&free_context()?)?
        }
    };
    for hash in STAND_INS.take() {
        cache.remove_module(&hash)?;
    }
    for slot in input.slots.iter().filter(|it| !it.code_hash.is_empty()) {
        let hash = Hash(slot.code_hash.get().try_into()?);
        let stands_in = !slot.real_code.is_empty();
        let is_cached = slot.cached && !slot.entry.is_empty();
        if stands_in || !is_cached {
            cache.remove_module(&hash)?;
        }
        if !is_cached || cache.contains_module(&hash)? {
            continue;
        }
        let entry = LedgerEntry::from_xdr(slot.entry.get(), Limits::len(slot.entry.len()))?;
        if let LedgerEntryData::ContractCode(entry) = entry.data {
            PARSED_BYTES.set(PARSED_BYTES.get() + entry.code.len());
            // Code that does not parse stays a miss, and the call meets the host's own error.
            if stands_in {
                let _ = cache_stand_in(&cache, hash, &entry.code, &slot.real_code);
            } else {
                let _ =
                    cache.parse_and_cache_module_simple(&free_context()?, PROTOCOL, &entry.code);
            }
        }
    }
    CACHE.set(Some(cache.clone()));
    Ok(cache)
}

/// It is instantiated at the price of the real code.
fn cache_stand_in(cache: &ModuleCache, hash: Hash, code: &[u8], real_code: &[u8]) -> Fallible<()> {
    let context = free_context()?;
    let cost_inputs = if PROTOCOL >= FIRST_PROTOCOL_WITH_REFINED_CACHE {
        VersionedContractCodeCostInputs::V1(ParsedModule::extract_refined_contract_cost_inputs(
            &context, real_code,
        )?)
    } else {
        VersionedContractCodeCostInputs::V0 {
            wasm_bytes: real_code.len(),
        }
    };
    cache.parse_and_cache_module(&context, PROTOCOL, &hash, code, cost_inputs)?;
    STAND_INS.with_borrow_mut(|hashes| hashes.push(hash));
    Ok(())
}

pub fn code_entry(wasm: &[u8], hash: &[u8], refined: bool) -> Fallible<Vec<u8>> {
    let ext = if refined {
        ContractCodeEntryExt::V1(ContractCodeEntryV1 {
            ext: ExtensionPoint::V0,
            cost_inputs: ParsedModule::extract_refined_contract_cost_inputs(
                &free_context()?,
                wasm,
            )?,
        })
    } else {
        ContractCodeEntryExt::V0
    };
    let entry = LedgerEntry {
        last_modified_ledger_seq: 0,
        data: LedgerEntryData::ContractCode(ContractCodeEntry {
            ext,
            hash: Hash(hash.try_into()?),
            code: wasm.try_into()?,
        }),
        ext: LedgerEntryExt::V0,
    };
    Ok(entry.to_xdr(Limits::none())?)
}
