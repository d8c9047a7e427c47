//! Work whose lines are known. Tests find a line by the comment at its end.
#![no_std]

use soroban_sdk::{contract, contractimpl, Env, Vec};

const ROUNDS_EACH: u32 = if cfg!(feature = "twice") { 2 } else { 1 };

#[contract]
pub struct Hot;

#[contractimpl]
impl Hot {
    pub fn churn(rounds: u32) -> u64 {
        let mut state = 1;
        for round in 0..rounds * ROUNDS_EACH {
            state = mix(state);
            state ^= (state >> 7) ^ (state << 9) ^ round as u64; // hot
        }
        state
    }

    pub fn collect(env: Env, count: u32) -> Vec<u32> {
        let mut items = Vec::new(&env);
        for item in 0..count {
            items.push_back(item); // pushes
        }
        items
    }

    pub fn withdraw(amount: u32) -> u32 {
        remainder(10, amount) / 2 // calls remainder
    }
}

#[inline(always)]
fn mix(state: u64) -> u64 {
    state ^ (state >> 3) // mixes
}

#[inline(never)]
fn remainder(balance: u32, amount: u32) -> u32 {
    balance - amount // overflows
}
