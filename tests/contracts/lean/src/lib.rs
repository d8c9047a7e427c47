//! The `ping` of the habits contract, with a small stack, no docs and no other function.
#![no_std]

use soroban_sdk::{contract, contractimpl};

#[contract]
pub struct Lean;

#[contractimpl]
impl Lean {
    pub fn ping() -> u32 {
        1
    }
}
