//! An account that needs an Ed25519 signature by each of its keys, in the order of the keys.
#![no_std]
use soroban_sdk::{auth::Context, contract, contractimpl, contracttype, BytesN, Env, Vec};

#[contracttype]
pub struct Signed {
    pub public_key: BytesN<32>,
    pub signature: BytesN<64>,
}

#[contract]
pub struct Multisig;

#[contractimpl]
impl Multisig {
    pub fn __constructor(env: Env, keys: Vec<BytesN<32>>) {
        env.storage().instance().set(&(), &keys);
    }

    pub fn act(env: Env) {
        env.current_contract_address().require_auth();
    }

    #[allow(non_snake_case)]
    pub fn __check_auth(env: Env, payload: BytesN<32>, all: Vec<Signed>, _calls: Vec<Context>) {
        let keys: Vec<BytesN<32>> = env.storage().instance().get(&()).unwrap();
        assert!(all.len() == keys.len());
        let mut last = None;
        for each in all {
            assert!(keys.contains(&each.public_key) && last < Some(each.public_key.clone()));
            env.crypto()
                .ed25519_verify(&each.public_key, &payload.clone().into(), &each.signature);
            last = Some(each.public_key);
        }
    }
}
