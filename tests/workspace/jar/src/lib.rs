#![no_std]
use soroban_sdk::{
    contract, contractclient, contracterror, contractimpl, token, Address, Env, Map,
};

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JarError {
    TooLittle = 1,
}

#[contractclient(name = "OracleClient")]
pub trait Oracle {
    fn total(env: Env, who: Address) -> i128;
}

#[contract]
pub struct Jar;

#[contractimpl]
impl Jar {
    pub fn put(env: Env, who: Address, amount: i128) -> i128 {
        who.require_auth();
        let total = Self::total(env.clone(), who.clone()) + amount;
        env.storage().persistent().set(&who, &total); // write
        total
    }

    pub fn take(env: Env, who: Address, amount: i128) -> Result<i128, JarError> {
        if Self::total(env.clone(), who.clone()) < amount {
            return Err(JarError::TooLittle);
        }
        Ok(Self::put(env, who, -amount))
    }

    pub fn total(env: Env, who: Address) -> i128 {
        env.storage().persistent().get(&who).unwrap_or(0)
    }

    /// Pays each address its amount, and returns what is left.
    pub fn pay(env: Env, who: Address, token: Address, amounts: Map<Address, i128>) -> i128 {
        who.require_auth();
        let token = token::Client::new(&env, &token);
        for (to, amount) in amounts {
            token.transfer(&who, &to, &amount);
        }
        token.balance(&who)
    }

    pub fn ask(env: Env, oracle: Address, who: Address) -> i128 {
        OracleClient::new(&env, &oracle).total(&who) + 1
    }

    pub fn keep(env: Env, who: Address, ledgers: u32) {
        env.storage()
            .persistent()
            .extend_ttl(&who, ledgers, ledgers);
    }

    pub fn lend(env: Env, ledgers: u32) {
        env.storage().temporary().set(&0, &0);
        env.storage().temporary().extend_ttl(&0, ledgers, ledgers);
    }

    pub fn is_native() -> bool {
        !cfg!(target_family = "wasm")
    }

    pub fn forgotten() {}
}

mod test;
