//! The host's fee functions.

use crate::env::xdr::{LedgerEntry, Limits, ReadXdr};
use crate::env::{budget::Budget, e2e_invoke, fees};
use crate::{ffi, invoke::cost_params, Fallible};

/// Code pays rent for the memory that its module takes, too.
pub fn rent_size(entry: &[u8], cpu: &[ffi::Price], memory: &[ffi::Price]) -> Fallible<u32> {
    let budget = Budget::try_from_configs(0, 0, cost_params(cpu)?, cost_params(memory)?)?;
    let size = entry.len().try_into()?;
    let entry = LedgerEntry::from_xdr(entry, Limits::len(entry.len()))?;
    Ok(e2e_invoke::entry_size_for_rent(&budget, &entry, size)?)
}

pub fn resource_fee(of: &ffi::FeeResources, rates: &ffi::FeeRates) -> ffi::ResourceFee {
    let (non_refundable, refundable) = fees::compute_transaction_resource_fee(
        &fees::TransactionResources {
            instructions: of.instructions,
            disk_read_entries: of.disk_read_entries,
            write_entries: of.write_entries,
            disk_read_bytes: of.disk_read_bytes,
            write_bytes: of.write_bytes,
            contract_events_size_bytes: of.event_bytes,
            transaction_size_bytes: of.transaction_bytes,
        },
        &fees::FeeConfiguration {
            fee_per_instruction_increment: rates.per_instruction_increment,
            fee_per_disk_read_entry: rates.per_disk_read_entry,
            fee_per_write_entry: rates.per_write_entry,
            fee_per_disk_read_1kb: rates.per_disk_read_kb,
            fee_per_write_1kb: rates.per_write_kb,
            fee_per_historical_1kb: rates.per_historical_kb,
            fee_per_contract_event_1kb: rates.per_event_kb,
            fee_per_transaction_size_1kb: rates.per_transaction_kb,
        },
    );
    ffi::ResourceFee {
        non_refundable,
        refundable,
    }
}

pub fn rent_fee(of: &[ffi::RentChange], rates: &ffi::FeeRates, ledger: u32) -> i64 {
    let fee_per_rent_1kb = fees::compute_rent_write_fee_per_1kb(
        rates.state_size,
        &fees::RentWriteFeeConfiguration {
            state_target_size_bytes: rates.state_target_size,
            rent_fee_1kb_state_size_low: rates.rent_low,
            rent_fee_1kb_state_size_high: rates.rent_high,
            state_size_rent_fee_growth_factor: rates.rent_growth_factor,
        },
    );
    let changes = of.iter().map(|change| fees::LedgerEntryRentChange {
        is_persistent: change.persistent,
        is_code_entry: change.code,
        old_size_bytes: change.old_size,
        new_size_bytes: change.new_size,
        old_live_until_ledger: change.old_live_until,
        new_live_until_ledger: change.new_live_until,
    });
    let configuration = fees::RentFeeConfiguration {
        fee_per_write_1kb: rates.per_write_kb,
        fee_per_rent_1kb,
        fee_per_write_entry: rates.per_write_entry,
        persistent_rent_rate_denominator: rates.persistent_rent_denominator,
        temporary_rent_rate_denominator: rates.temporary_rent_denominator,
    };
    fees::compute_rent_fee(&changes.collect::<Vec<_>>(), &configuration, ledger)
}
