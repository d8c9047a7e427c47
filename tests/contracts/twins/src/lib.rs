//! Functions so alike that wasm-opt merges them. Tests find a line by the comment at its end.
#![no_std]

use soroban_sdk::{contract, contractimpl, symbol_short, Env};

#[contract]
pub struct Twins;

#[contractimpl]
impl Twins {
    pub fn count(env: Env) {
        count_all(&env);
    }

    // These two are merged as well, and reach no host function that `count_all` does not.
    pub fn count_one(env: Env) {
        let (storage, key) = (env.storage().temporary(), symbol_short!("one"));
        storage.set(&key, &storage.has(&key));
        count_all(&env);
    }

    pub fn count_two(env: Env) {
        let (storage, key) = (env.storage().temporary(), symbol_short!("two"));
        storage.set(&key, &storage.has(&key));
        count_all(&env);
    }
}

#[inline(never)]
fn count_all(env: &Env) {
    count_apple(env);
    count_pear(env);
    count_plum(env);
    count_pear(env);
    count_plum(env);
    count_plum(env);
}

#[inline(never)]
fn count_apple(env: &Env) {
    let (storage, key) = (env.storage().temporary(), symbol_short!("apples"));
    let count: u32 = storage.get(&key).unwrap_or(0); // reads apples
    storage.set(&key, &(count + 1)); // writes apples
}

#[inline(never)]
fn count_pear(env: &Env) {
    let (storage, key) = (env.storage().temporary(), symbol_short!("pears"));
    let count: u32 = storage.get(&key).unwrap_or(0); // reads pears
    storage.set(&key, &(count + 1)); // writes pears
}

#[inline(never)]
fn count_plum(env: &Env) {
    let (storage, key) = (env.storage().temporary(), symbol_short!("plums"));
    let count: u32 = storage.get(&key).unwrap_or(0); // reads plums
    storage.set(&key, &(count + 1)); // writes plums
}
