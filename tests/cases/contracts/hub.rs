#![no_std]
use soroban_sdk::{contract, contractimpl, token, Address, Env};
#[contract]
pub struct Hub;
#[contractimpl]
impl Hub {
    pub fn pull(env: Env, asset: Address, from: Address) {
        token::Client::new(&env, &asset).transfer(&from, &env.current_contract_address(), &1);
    }
    pub fn now(env: Env) -> u64 {
        env.ledger().timestamp()
    }
}
