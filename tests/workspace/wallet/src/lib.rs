#![no_std]
use soroban_sdk::{auth::Context, contract, contractimpl, BytesN, Env, Vec};

#[contract]
pub struct Wallet;

#[contractimpl]
impl Wallet {
    pub fn set_key(env: Env, key: BytesN<32>) {
        env.storage().instance().set(&(), &key);
    }

    #[allow(non_snake_case)]
    pub fn __check_auth(
        env: Env,
        payload: BytesN<32>,
        signature: BytesN<64>,
        _calls: Vec<Context>,
    ) {
        let key = env.storage().instance().get(&()).unwrap();
        env.crypto()
            .ed25519_verify(&key, &payload.into(), &signature);
    }
}
