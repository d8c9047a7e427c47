//! The `ping` of the habits contract, with a small stack, no docs and hardly any other function.
#![no_std]

use soroban_sdk::{contract, contractimpl, Env};

#[contract]
pub struct Lean;

#[contractimpl]
impl Lean {
    pub fn ping() -> u32 {
        1
    }

    pub fn keep_code(env: Env) {
        env.storage().instance().extend_ttl(2_400_000, 2_400_000);
    }
}
