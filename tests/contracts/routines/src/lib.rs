//! Library code that costs more than it need, each beside a function that does without it.
#![no_std]

use sha2::{Digest, Sha256};
use soroban_sdk::{contract, contractimpl, contracttype, Address, Bytes, Env, IntoVal, Val, U256};

#[contracttype]
pub enum Named {
    Admin,
    Reserve,
    TotalShares,
    Shares(Address),
}

#[contracttype]
#[derive(Clone, Copy)]
pub enum Numbered {
    Admin = 0,
    Reserve = 1,
    TotalShares = 2,
}

#[contract]
pub struct Routines;

#[contractimpl]
impl Routines {
    pub fn named_keys(env: Env) -> u32 {
        let (storage, mut sum) = (env.storage().instance(), 0);
        for key in [Named::Admin, Named::Reserve, Named::TotalShares] {
            storage.set(&key, &1u32); // converts
            sum += storage.get(&key).unwrap_or(0);
        }
        sum
    }

    pub fn numbered_keys(env: Env) -> u32 {
        let (storage, mut sum) = (env.storage().instance(), 0);
        for key in [Numbered::Admin, Numbered::Reserve, Numbered::TotalShares] {
            storage.set(&key, &1u32);
            sum += storage.get(&key).unwrap_or(0);
        }
        sum
    }

    pub fn convert_each_time(env: Env, who: Address) {
        let (storage, key) = (env.storage().temporary(), Named::Shares(who));
        let shares: u32 = storage.get(&key).unwrap_or(0);
        storage.set(&key, &(shares + 1)); // converts again
        storage.extend_ttl(&key, 100, 100);
    }

    pub fn convert_once(env: Env, who: Address) {
        let storage = env.storage().temporary();
        let key: Val = Named::Shares(who).into_val(&env);
        let shares: u32 = storage.get(&key).unwrap_or(0);
        storage.set(&key, &(shares + 1));
        storage.extend_ttl(&key, 100, 100);
    }

    pub fn scale_wide(mut amount: i128, rate: i128, one: i128) -> i128 {
        for _ in 0..40 {
            amount = amount.checked_mul(rate).unwrap() / one; // scales
        }
        amount
    }

    pub fn scale_narrow(mut amount: i128, rate: i128, one: i128) -> i128 {
        for _ in 0..40 {
            amount = match (
                i32::try_from(amount),
                i32::try_from(rate),
                i64::try_from(one),
            ) {
                (Ok(amount), Ok(rate), Ok(one)) => {
                    (i64::from(amount) * i64::from(rate) / one).into()
                }
                _ => scale(amount, rate, one),
            };
        }
        amount
    }

    pub fn hash_in_guest(data: Bytes) -> u32 {
        let data = data.to_buffer::<512>();
        Sha256::digest(data.as_slice())[0].into() // hashes
    }

    pub fn hash_in_host(env: Env, data: Bytes) -> u32 {
        env.crypto().sha256(&data).to_array()[0].into()
    }

    pub fn power_in_guest(base: u32, exponent: u32) -> u32 {
        let power = ethnum::U256::from(base).pow(exponent); // raises
        (power % ethnum::U256::from(1_000_003u32)).as_u32()
    }

    pub fn power_in_host(env: Env, base: u32, exponent: u32) -> u32 {
        let power = U256::from_u32(&env, base).pow(exponent);
        let rest = power.rem_euclid(&U256::from_u32(&env, 1_000_003));
        rest.to_u128().unwrap() as u32
    }
}

#[cold]
#[inline(never)]
fn scale(amount: i128, rate: i128, one: i128) -> i128 {
    amount * rate / one
}
