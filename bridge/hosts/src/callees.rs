//! What the hook must log of each host function, worked out once from the host's description of it.

use crate::info::{Function, FUNCTIONS};

/// The argument whose contents a replay needs.
#[derive(Clone, Copy)]
pub enum Subject {
    None,
    Object(usize),
    Key,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub number: u64,
    /// The host's helpers for its own use are not described, and have none that a replay needs.
    pub parameters: &'static [(&'static str, &'static str)],
    pub subject: Subject,
    pub is_storage: bool,
    pub is_detailed: bool,
}

fn position(function: &Function, names: &[&str]) -> Option<usize> {
    let mut parameters = function.parameters.iter();
    parameters.position(|(name, _)| names.contains(name))
}

fn takes_data_key(function: &Function) -> bool {
    function.parameters.iter().any(|it| it.1 == "StorageType")
}

/// One that is given an object and a place in the guest's memory, and returns nothing, copies it there.
fn writes_memory(function: &Function) -> bool {
    let starts_with_object =
        matches!(function.parameters, [(_, kind), ..] if kind.ends_with("Object"));
    starts_with_object
        && function.result == "Void"
        && position(function, &["lm_pos", "vals_pos"]).is_some()
}

fn subject_of(function: &Function) -> Subject {
    let names_contract = function.group == "ledger" && position(function, &["contract"]) == Some(0);
    if takes_data_key(function) || names_contract {
        Subject::Key
    } else if writes_memory(function) {
        Subject::Object(0)
    } else {
        position(function, &["wasm", "wasm_hash"]).map_or(Subject::None, Subject::Object)
    }
}

impl Callee {
    fn new(name: &str, number: u64) -> Self {
        let function = FUNCTIONS.iter().find(|function| function.name == name);
        Self {
            number,
            parameters: function.map_or(&[], |function| function.parameters),
            subject: function.map_or(Subject::None, subject_of),
            is_storage: function.is_some_and(takes_data_key),
            is_detailed: matches!(
                name,
                "require_auth" | "require_auth_for_args" | "contract_event" | "put_contract_data"
            ),
        }
    }
}

/// By the name's address. A call uses a few dozen, so searching beats hashing.
#[derive(Default)]
pub struct Callees(Vec<(&'static str, Callee)>);

impl Callees {
    /// Also says whether this is the name's first use.
    #[inline]
    pub fn find(&mut self, name: &'static str) -> (Callee, bool) {
        if let Some((_, known)) = self.0.iter().find(|it| std::ptr::eq(it.0, name)) {
            return (*known, false);
        }
        let callee = Callee::new(name, self.0.len() as u64);
        self.0.push((name, callee));
        (callee, true)
    }
}
