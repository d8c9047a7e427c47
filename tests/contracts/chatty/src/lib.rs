//! As many host calls as a budget can hold, for the benchmark.
#![no_std]

use soroban_sdk::{contract, contractimpl, Env};

#[contract]
pub struct Chatty;

#[contractimpl]
impl Chatty {
    pub fn ask(env: Env, times: u32) {
        for _ in 0..times {
            env.ledger().sequence();
        }
    }
}
