//! Habits that cost rent, writes and bytes, each beside a function that does without it.
#![no_std]

use soroban_sdk::{
    contract, contractevent, contractimpl, contracttype, symbol_short, token::TokenClient, vec,
    Address, Bytes, Env, Symbol, Vec,
};

const DAY: u32 = 17_280;
const QUOTE: Symbol = symbol_short!("quote");
const RATE: Symbol = symbol_short!("rate");
const OWNER: Symbol = symbol_short!("owner");

#[contracttype]
pub struct Terms {
    pub annual_interest_rate: u32,
    pub late_payment_penalty: u32,
    pub number_of_instalments: u32,
    pub grace_period_in_days: u32,
}

#[contracttype]
pub struct ShortTerms(pub u32, pub u32, pub u32, pub u32);

#[contracttype]
pub enum Key {
    Shares(Address),
}

const TERMS: Terms = Terms {
    annual_interest_rate: 1,
    late_payment_penalty: 2,
    number_of_instalments: 3,
    grace_period_in_days: 4,
};
const SHORT_TERMS: ShortTerms = ShortTerms(1, 2, 3, 4);

#[contractevent]
struct Agreed {
    terms: Vec<Terms>,
}

#[contractevent]
struct Signed {
    terms: Vec<ShortTerms>,
}

#[contractevent]
struct Posted {
    data: Bytes,
}

#[contract]
pub struct Fees;

#[contractimpl]
impl Fees {
    pub fn __constructor(env: Env) {
        env.storage().persistent().set(&RATE, &3u32);
    }

    pub fn quote_for_ever(env: Env) {
        env.storage().persistent().set(&QUOTE, &7u32); // quotes
    }

    pub fn quote_for_now(env: Env) {
        env.storage().temporary().set(&QUOTE, &7u32);
    }

    pub fn pay_through(env: Env, token: Address, from: Address, to: Address) {
        from.require_auth();
        let (token, this) = (
            TokenClient::new(&env, &token),
            env.current_contract_address(),
        );
        token.transfer(&from, &this, &5); // receives
        token.transfer(&this, &to, &5);
    }

    pub fn pay_directly(env: Env, token: Address, from: Address, to: Address) {
        from.require_auth();
        TokenClient::new(&env, &token).transfer(&from, &to, &5);
    }

    pub fn keep(env: Env, days: u32) {
        let storage = env.storage().persistent();
        storage.extend_ttl(&RATE, days * DAY, days * DAY); // extends
    }

    pub fn store_named(env: Env) {
        env.storage().persistent().set(&OWNER, &TERMS); // stores names
    }

    pub fn store_unnamed(env: Env) {
        env.storage().persistent().set(&OWNER, &SHORT_TERMS);
    }

    pub fn store_whole(env: Env, data: Bytes) {
        env.storage().persistent().set(&OWNER, &data); // stores bytes
    }

    pub fn store_hash(env: Env, data: Bytes) {
        let hash = env.crypto().sha256(&data).to_bytes();
        env.storage().persistent().set(&OWNER, &hash);
    }

    pub fn key_named(env: Env) {
        env.storage().persistent().set(&(OWNER, TERMS), &1u32); // keys
    }

    pub fn key_unnamed(env: Env) {
        env.storage().persistent().set(&(OWNER, SHORT_TERMS), &1u32);
    }

    pub fn share_by_variant(env: Env, who: Address) {
        env.storage().persistent().set(&Key::Shares(who), &1i128); // shares
    }

    pub fn share_by_address(env: Env, who: Address) {
        env.storage().persistent().set(&who, &1i128);
    }

    pub fn set_always(env: Env, rate: u32) {
        env.storage().persistent().set(&RATE, &rate); // sets
    }

    pub fn set_if_changed(env: Env, rate: u32) {
        let storage = env.storage().persistent();
        if storage.get(&RATE) != Some(rate) {
            storage.set(&RATE, &rate);
        }
    }

    pub fn count_apart(env: Env, who: Address, count: u32) {
        for name in [
            symbol_short!("sent"),
            symbol_short!("seen"),
            symbol_short!("won"),
        ] {
            env.storage().persistent().set(&(name, &who), &count); // counts
        }
    }

    pub fn count_together(env: Env, who: Address, count: u32) {
        let key = (symbol_short!("all"), who);
        env.storage().persistent().set(&key, &(count, count, count));
    }

    pub fn tell_named(env: Env) {
        let terms = vec![&env, TERMS, TERMS, TERMS];
        Agreed { terms }.publish(&env); // tells
    }

    pub fn tell_unnamed(env: Env) {
        let terms = vec![&env, SHORT_TERMS, SHORT_TERMS, SHORT_TERMS];
        Signed { terms }.publish(&env);
    }

    pub fn tell_and_quote(env: Env, data: Bytes) {
        Posted { data }.publish(&env);
        Self::quote_for_ever(env);
    }

    pub fn take_named(who: Address, terms: Vec<Terms>) -> u32 {
        who.require_auth();
        terms.len()
    }

    pub fn take_unnamed(who: Address, terms: Vec<ShortTerms>) -> u32 {
        who.require_auth();
        terms.len()
    }
}
