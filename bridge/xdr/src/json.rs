//! XDR to and from its JSON form, for the few types that need it: each one is slow to compile.

use crate::{decode, encode, Fallible};

macro_rules! convertible {
    (both: $($both:ident),*; to_json: $($out:ident),*; from_json: $($into:ident),*) => {
        pub fn from_xdr(kind: &str, bytes: &[u8]) -> Fallible<String> {
            Ok(match kind {
                $(stringify!($both) => serde_json::to_string(&decode::<stellar_xdr::$both>(bytes)?)?,)*
                $(stringify!($out) => serde_json::to_string(&decode::<stellar_xdr::$out>(bytes)?)?,)*
                _ => return Err(format!("{kind} has no JSON form here").into()),
            })
        }

        pub fn to_xdr(kind: &str, text: &str) -> Fallible<Vec<u8>> {
            match kind {
                $(stringify!($both) => encode(&serde_json::from_str::<stellar_xdr::$both>(text)?),)*
                $(stringify!($into) => encode(&serde_json::from_str::<stellar_xdr::$into>(text)?),)*
                _ => Err(format!("{kind} has no JSON form here").into()),
            }
        }
    };
}

convertible! {
    both: ScVal, ScAddress, AccountId, LedgerKey, LedgerEntry, HostFunction,
        SorobanAuthorizationEntry, DiagnosticEvent, SignerKey;
    to_json: ContractEvent;
    from_json: HashIdPreimage, TransactionEnvelope, TransactionResult, TransactionMeta
}
