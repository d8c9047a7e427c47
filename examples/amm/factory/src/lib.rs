//! Deploys one pair for each two tokens, and remembers where it is.
#![no_std]

use soroban_sdk::{contract, contractimpl, symbol_short, xdr::ToXdr, Address, BytesN, Env};

#[contract]
pub struct Factory;

#[contractimpl]
impl Factory {
    pub fn __constructor(env: Env, pair_code: BytesN<32>) {
        env.storage()
            .instance()
            .set(&symbol_short!("code"), &pair_code);
    }

    pub fn create(env: Env, first: Address, second: Address) -> Address {
        let code: BytesN<32> = env
            .storage()
            .instance()
            .get(&symbol_short!("code"))
            .unwrap();
        let tokens = (first.clone(), second.clone());
        let salt = env.crypto().sha256(&tokens.clone().to_xdr(&env));
        let pair = env
            .deployer()
            .with_current_contract(salt)
            .deploy_v2(code, tokens.clone());
        env.storage().persistent().set(&tokens, &pair);
        env.storage().persistent().set(&(second, first), &pair);
        pair
    }

    pub fn pair(env: Env, first: Address, second: Address) -> Address {
        env.storage().persistent().get(&(first, second)).unwrap()
    }
}
