//! A frame's arguments reach the hook only as text, such as `U32(5), Vec(obj#3)`. This turns each
//! back into the 64 bits that it stands for.

const SMALL_TYPES: [&str; 11] = [
    "U32",
    "I32",
    "U64",
    "I64",
    "Timepoint",
    "Duration",
    "U128",
    "I128",
    "U256",
    "I256",
    "Symbol",
];
const FIRST_SMALL_TAG: u64 = 4;

const OBJECT_TYPES: [&str; 16] = [
    "U64",
    "I64",
    "Timepoint",
    "Duration",
    "U128",
    "I128",
    "U256",
    "I256",
    "Bytes",
    "String",
    "Symbol",
    "Vec",
    "Map",
    "Address",
    "MuxedAddress",
    "ExecutableTag",
];
const FIRST_OBJECT_TAG: u64 = 64;
pub const SYMBOL_OBJECT_TAG: u64 = 74;

const ERROR_TAG: u64 = 3;
const ERROR_TYPES: [&str; 10] = [
    "Contract", "WasmVm", "Context", "Storage", "Object", "Crypto", "Events", "Budget", "Value",
    "Auth",
];
const ERROR_CODES: [&str; 10] = [
    "ArithDomain",
    "IndexBounds",
    "InvalidInput",
    "MissingValue",
    "ExistingValue",
    "ExceededLimit",
    "InvalidAction",
    "InternalError",
    "UnexpectedType",
    "UnexpectedSize",
];
const SYMBOL_ALPHABET: &str = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// `None` for text that is no value.
fn parse(text: &str) -> Option<u64> {
    let Some((kind, body)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
        return match text {
            "False" => Some(0),
            "True" => Some(1),
            "Void" => Some(2),
            _ => None,
        };
    };
    if let Some(handle) = body.strip_prefix("obj#") {
        return Some(integer(handle)? << 32 | (FIRST_OBJECT_TAG + position(&OBJECT_TYPES, kind)?));
    }
    if kind == "Error" {
        let (kind, code) = body.split_once(", ")?;
        let (kind, code) = (named(&ERROR_TYPES, kind)?, named(&ERROR_CODES, code)?);
        return Some(code << 32 | kind << 8 | ERROR_TAG);
    }
    let tag = FIRST_SMALL_TAG + position(&SMALL_TYPES, kind)?;
    let bits = match kind {
        "U32" | "I32" => integer(body)? << 32,
        "Symbol" => symbol(body)? << 8,
        _ => integer(body)? << 8,
    };
    Some(bits | tag)
}

/// The values of a list such as `U32(1), Error(Contract, #2)`.
pub fn parse_list(text: &str) -> Vec<u64> {
    let mut inside = false;
    text.split(|letter| {
        inside = letter == '(' || (inside && letter != ')');
        letter == ',' && !inside
    })
    .filter_map(|item| parse(item.trim()))
    .collect()
}

fn integer(text: &str) -> Option<u64> {
    match text.strip_prefix('-') {
        Some(magnitude) => magnitude.parse().ok().map(u64::wrapping_neg),
        None => text.parse().ok(),
    }
}

fn position(names: &[&str], name: &str) -> Option<u64> {
    names
        .iter()
        .position(|known| *known == name)
        .map(|index| index as u64)
}

fn named(names: &[&str], text: &str) -> Option<u64> {
    text.strip_prefix('#')
        .map_or_else(|| position(names, text), integer)
}

fn symbol(text: &str) -> Option<u64> {
    text.chars().try_fold(0, |bits: u64, letter| {
        Some(bits << 6 | (SYMBOL_ALPHABET.find(letter)? as u64 + 1))
    })
}
