//! What the tests' own ledgers call: storage of both lifetimes, auth, and ways to run out.
#![no_std]

use soroban_sdk::{contract, contractimpl, Address, Bytes, Env, Symbol, Vec};

#[contract]
pub struct Registry;

#[contractimpl]
impl Registry {
    pub fn put(env: Env, key: Symbol, value: u64) {
        env.storage().persistent().set(&key, &value);
    }

    pub fn get(env: Env, key: Symbol) -> u64 {
        env.storage().persistent().get(&key).unwrap()
    }

    pub fn has(env: Env, key: Symbol) -> bool {
        env.storage().persistent().has(&key)
    }

    pub fn remove(env: Env, key: Symbol) {
        env.storage().persistent().remove(&key);
    }

    pub fn extend(env: Env, key: Symbol, ledgers: u32) {
        env.storage()
            .persistent()
            .extend_ttl(&key, ledgers, ledgers);
    }

    pub fn lend(env: Env, key: Symbol, value: u64) {
        env.storage().temporary().set(&key, &value);
    }

    pub fn borrow(env: Env, key: Symbol) -> u64 {
        env.storage().temporary().get(&key).unwrap()
    }

    pub fn approve(signers: Vec<Address>, _proposal: u32) {
        for signer in signers {
            signer.require_auth();
        }
    }

    /// Makes the host hold this many copies of 4 KiB.
    pub fn hoard(env: Env, copies: u32) {
        for _ in 0..copies {
            Bytes::from_slice(&env, &[7; 4096]);
        }
    }
}
