//! A pool of two tokens. It is paid first, and then told to swap.
#![no_std]

use soroban_sdk::{contract, contractimpl, contracttype, token, Address, Env};

#[contracttype]
enum Key {
    Other(Address),
    Reserve(Address),
}

#[contract]
pub struct Pair;

#[contractimpl]
impl Pair {
    pub fn __constructor(env: Env, first: Address, second: Address) {
        let storage = env.storage().instance();
        storage.set(&Key::Other(first.clone()), &second);
        storage.set(&Key::Other(second), &first);
    }

    /// Takes whatever it holds of `token` as its reserve, and returns the change.
    pub fn sync(env: Env, token: Address) -> i128 {
        let held = token::Client::new(&env, &token).balance(&env.current_contract_address());
        let before = reserve(&env, &token);
        env.storage().instance().set(&Key::Reserve(token), &held);
        held - before
    }

    pub fn swap(env: Env, token_in: Address, to: Address) -> i128 {
        let storage = env.storage().instance();
        let token_out: Address = storage.get(&Key::Other(token_in.clone())).unwrap();
        let (reserve_in, reserve_out) = (reserve(&env, &token_in), reserve(&env, &token_out));
        let paid = Self::sync(env.clone(), token_in);
        let amount = maths::amount_out(paid, reserve_in, reserve_out);
        token::Client::new(&env, &token_out).transfer(
            &env.current_contract_address(),
            &to,
            &amount,
        );
        storage.set(&Key::Reserve(token_out), &(reserve_out - amount));
        amount
    }
}

fn reserve(env: &Env, token: &Address) -> i128 {
    let key = Key::Reserve(token.clone());
    env.storage().instance().get(&key).unwrap_or(0)
}
