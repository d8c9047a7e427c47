//! Calls the host as stellar-core does.

use crate::env::{
    budget::Budget,
    e2e_invoke::LedgerEntryChange,
    xdr::{
        ContractCostParamEntry, ContractCostParams, ContractEventBody, ContractEventType,
        DiagnosticEvent, ExtensionPoint, Limits, ScVal, WriteXdr,
    },
    LedgerInfo, ModuleCache,
};
use crate::hook::{Recorder, SharedRecorder};
use crate::{buffers::List, entries, ffi, log::Tag, module_cache, Fallible, PROTOCOL};

/// The arguments that every protocol takes in the same form.
pub struct Call<'a> {
    pub input: &'a ffi::HostInput<'a>,
    pub budget: &'a Budget,
    pub ledger: LedgerInfo,
    pub cache: ModuleCache,
    pub recorder: Option<&'a SharedRecorder>,
    pub diagnostics: &'a mut Vec<DiagnosticEvent>,
}

pub fn invoke(input: &ffi::HostInput) -> Fallible<ffi::HostOutput> {
    let budget = Budget::try_from_configs(
        input.cpu_limit,
        input.memory_limit,
        cost_params(&input.cpu_prices)?,
        cost_params(&input.memory_prices)?,
    )?;
    let recorder = input.record.then(|| Recorder::new(&budget, input));
    let mut diagnostics = Vec::new();
    let finished = entries::invoke(Call {
        input,
        budget: &budget,
        ledger: LedgerInfo {
            protocol_version: PROTOCOL,
            sequence_number: input.sequence,
            timestamp: input.close_time,
            network_id: input.network_id.get().try_into()?,
            base_reserve: input.base_reserve,
            min_temp_entry_ttl: input.min_temporary_ttl,
            min_persistent_entry_ttl: input.min_persistent_ttl,
            max_entry_ttl: input.max_ttl,
        },
        cache: module_cache::for_call(input)?,
        recorder: recorder.as_ref(),
        diagnostics: &mut diagnostics,
    })?;

    let mut output = ffi::HostOutput {
        cpu: budget.get_cpu_insns_consumed()?,
        memory: budget.get_mem_bytes_consumed()?,
        ..Default::default()
    };
    if let Some(recorder) = recorder {
        let mut recorder = recorder.borrow_mut();
        recorder.step(Tag::Finish)?;
        output.log = std::mem::take(&mut recorder.log.bytes).into();
    }
    let value = finished.and_then(|done| {
        output.changes = done.ledger_changes.into_iter().map(flatten).collect();
        output.events = done
            .encoded_contract_events
            .into_iter()
            .map(List::from)
            .collect();
        done.encoded_invoke_result
    });
    match value {
        Ok(value) => {
            output.value = value.into();
            diagnostics.retain(is_log);
        }
        Err(failure) => output.error = failure.error.to_val().get_payload(),
    }
    let encode = |event: &DiagnosticEvent| event.to_xdr(Limits::none()).map(List::from);
    output.diagnostics = diagnostics.iter().map(encode).collect::<Result<_, _>>()?;
    Ok(output)
}

fn is_log(DiagnosticEvent { event, .. }: &DiagnosticEvent) -> bool {
    let ContractEventBody::V0(body) = &event.body;
    event.type_ == ContractEventType::Diagnostic
        && matches!(&body.topics[..], [ScVal::Symbol(topic)] if topic.as_slice() == b"log")
}

pub fn cost_params(prices: &[ffi::Price]) -> Fallible<ContractCostParams> {
    let entries = prices.iter().map(|price| ContractCostParamEntry {
        ext: ExtensionPoint::V0,
        const_term: price.constant,
        linear_term: price.linear,
    });
    Ok(ContractCostParams(entries.collect::<Vec<_>>().try_into()?))
}

fn flatten(change: LedgerEntryChange) -> ffi::HostChange {
    let ttl = change.ttl_change.as_ref();
    ffi::HostChange {
        old_live_until: ttl.map_or(0, |ttl| ttl.old_live_until_ledger),
        new_live_until: ttl.map_or(0, |ttl| ttl.new_live_until_ledger),
        key: change.encoded_key.into(),
        read_only: change.read_only,
        entry: change.encoded_new_value.unwrap_or_default().into(),
        old_rent_size: change.old_entry_size_bytes_for_rent,
        new_rent_size: change.new_entry_size_bytes_for_rent,
    }
}
