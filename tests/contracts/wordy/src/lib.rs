//! The lean contract, with long docs and Rust's own stack.
#![no_std]

use soroban_sdk::{contract, contractimpl, Env};

#[contract]
pub struct Wordy;

#[contractimpl]
impl Wordy {
    /// Answers with the number one, which lets a caller see that the contract is deployed and has
    /// not been archived. It reads nothing, writes nothing and asks for nobody's authority, so it
    /// is as cheap as a call to this contract can be.
    ///
    /// A comment of this length is common on the functions of contracts that are in production.
    /// It says what the arguments mean, what is returned, which errors can be raised and which
    /// events are published. All of it goes into the spec, and so into the deployed code.
    ///
    /// The network stores that code as one ledger entry, and decodes the whole entry each time
    /// that any function of the contract is called, whether or not the caller has any use for it.
    pub fn ping() -> u32 {
        1
    }

    pub fn keep_code(env: Env) {
        env.storage().instance().extend_ttl(2_400_000, 2_400_000);
    }
}
