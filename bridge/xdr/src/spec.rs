//! Arguments and results typed by a contract's spec, with stellar-cli's own parser.

use crate::{encode, Fallible, MAX_DEPTH};
use soroban_spec::{reduce::reduce, shaking};
use soroban_spec_tools::{wasm::replace_custom_section, Spec};
use spec_xdr::{Limited, Limits, ReadXdr, ScSpecEntry, ScVal, WriteXdr};

fn limits(bytes: &[u8]) -> Limits {
    Limits {
        depth: MAX_DEPTH,
        len: bytes.len(),
    }
}

pub fn to_json(section: &[u8]) -> Fallible<String> {
    let mut reader = Limited::new(section, limits(section));
    let entries: Vec<_> = ScSpecEntry::read_xdr_iter(&mut reader).collect::<Result<_, _>>()?;
    Ok(serde_json::to_string(&entries)?)
}

fn spec_of(types: &str) -> Fallible<Spec> {
    Ok(Spec::new(&serde_json::from_str::<Vec<ScSpecEntry>>(types)?))
}

pub fn parse_argument(types: &str, kind: &str, text: &str) -> Fallible<Vec<u8>> {
    let value = spec_of(types)?.from_string(text, &serde_json::from_str(kind)?)?;
    Ok(value.to_xdr(Limits::none())?)
}

pub fn print_result(types: &str, kind: &str, value: &[u8]) -> Fallible<String> {
    let value = ScVal::from_xdr(value, limits(value))?;
    let json = spec_of(types)?.xdr_to_json(&value, &serde_json::from_str(kind)?)?;
    Ok(json.to_string())
}

fn read_all<T: stellar_xdr::ReadXdr>(section: &[u8]) -> Fallible<Vec<T>> {
    let mut reader = stellar_xdr::Limited::new(section, crate::limits(section));
    Ok(T::read_xdr_iter(&mut reader).collect::<Result<_, _>>()?)
}

pub fn shake(wasm: &[u8], spec: &[u8], meta: &[u8]) -> Fallible<Vec<u8>> {
    let model = shaking::model_for_meta(&read_all(meta)?);
    if matches!(model, shaking::Model::None) {
        return Ok(wasm.into());
    }
    let mut kept = Vec::new();
    for entry in shaking::filter(read_all(spec)?, &shaking::find_all(wasm), model) {
        if !kept.contains(&entry) {
            kept.push(entry);
        }
    }
    // These SDKs name each type by its whole path.
    if matches!(model, shaking::Model::References) {
        kept = reduce(&kept)?.into_entries().collect();
    }
    let entries: Vec<_> = kept.iter().map(encode).collect::<Fallible<_>>()?;
    Ok(replace_custom_section(
        wasm,
        "contractspecv0",
        &entries.concat(),
    )?)
}
