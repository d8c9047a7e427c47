#![no_std]
use soroban_sdk::{
    contract, contractclient, contractimpl, symbol_short, Address, BytesN, Env, Error, Symbol,
};

/// So a count shows whether the Wasm or the native code made it.
const STEP: u32 = if cfg!(test) { 1 } else { 100 };
const COUNT: Symbol = symbol_short!("count");
const LABEL: Symbol = symbol_short!("label");

#[contractclient(name = "GiverClient")]
pub trait Giver {
    fn give(env: Env, token: Address, to: Address);
}

#[contract]
pub struct Shelf;

#[contractimpl]
impl Shelf {
    pub fn __constructor(env: Env, owner: Address) {
        owner.require_auth();
        env.storage().instance().set(&COUNT, &STEP);
        env.storage().instance().set(&LABEL, &0_u32);
    }

    pub fn get(env: Env, key: Symbol) -> Option<u32> {
        env.storage().instance().get(&key)
    }

    pub fn add(env: Env, steps: u32) {
        let count = Self::get(env.clone(), COUNT).unwrap();
        env.storage()
            .instance()
            .set(&COUNT, &(count + steps * STEP));
    }

    pub fn collect(env: Env, giver: Address, token: Address) {
        Self::add(env.clone(), 1);
        GiverClient::new(&env, &giver).give(&token, &env.current_contract_address());
    }

    pub fn pass_on(env: Env, other: Address, steps: u32) {
        if steps > 0 {
            ShelfClient::new(&env, &other).add(&steps);
        }
    }

    pub fn refuse(env: Env) -> Result<(), Error> {
        Self::add(env, 1);
        Err(Error::from_contract_error(1))
    }

    pub fn label_natively(env: Env) {
        env.storage().instance().set(&LABEL, &9_u32);
        assert!(cfg!(test));
    }

    pub fn note(env: Env) {
        env.storage().temporary().set(&(), &STEP);
    }

    pub fn noted(env: Env) -> Option<u32> {
        env.storage().temporary().get(&())
    }

    pub fn keep(env: Env) {
        let longest = env.storage().max_ttl();
        env.storage().instance().extend_ttl(longest, longest);
    }

    pub fn draw(env: Env) -> u64 {
        let ticket = env.prng().gen();
        env.storage().persistent().set(&ticket, &());
        ticket
    }

    pub fn redeem(env: Env, ticket: u64) {
        assert!(env.storage().persistent().has(&ticket));
    }

    pub fn upgrade(env: Env, hash: BytesN<32>) {
        env.deployer().update_current_contract_wasm(hash);
    }
}

mod test;
