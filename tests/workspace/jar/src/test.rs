#![cfg(test)]
// These tests run on soroban-sdk 21 too.
#![allow(deprecated)]
use super::{Jar, JarClient, JarError};
use soroban_sdk::testutils::{Address as _, MockAuth, MockAuthInvoke};
use soroban_sdk::token::StellarAssetClient;
use soroban_sdk::{contract, contractimpl, map, Address, Env, IntoVal};

fn jar(env: &Env) -> (JarClient<'_>, Address) {
    env.mock_all_auths();
    (
        JarClient::new(env, &env.register_contract(None, Jar)),
        Address::generate(env),
    )
}

#[test]
fn puts_and_takes() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    assert_eq!(jar.put(&user, &5), 5);
    assert_eq!(jar.put(&user, &7), 12);
    assert_eq!(jar.take(&user, &2), 10);
    assert_eq!(jar.try_take(&user, &11), Err(Ok(JarError::TooLittle)));
    // The budget goes into the test's snapshot, where a capture that touched it would show.
    let used = (
        env.budget().cpu_instruction_cost(),
        env.budget().memory_bytes_cost(),
    );
    env.as_contract(&jar.address, || {
        env.storage().persistent().set(&user, &100_i128);
        env.storage().instance().set(&0, &used);
    });
    assert_eq!(jar.total(&user), 100);
}

#[test]
#[should_panic(expected = "Error(Contract, #1)")]
fn panics_when_empty() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    jar.take(&user, &1);
}

#[test]
fn needs_auth() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    env.set_auths(&[]);
    let invoke = MockAuthInvoke {
        contract: &jar.address,
        fn_name: "put",
        args: (&user, 5_i128).into_val(&env),
        sub_invokes: &[],
    };
    let auths = [MockAuth {
        address: &user,
        invoke: &invoke,
    }];
    assert_eq!(jar.mock_auths(&auths).put(&user, &5), 5);
    assert!(jar.mock_auths(&auths).try_put(&user, &6).is_err());
    assert!(jar.try_put(&user, &5).is_err());
}

#[test]
fn pays() {
    let env = Env::default();
    let (jar, other) = jar(&env);
    let user = Address::generate(&env);
    let token = env
        .register_stellar_asset_contract_v2(other.clone())
        .address();
    StellarAssetClient::new(&env, &token).mint(&user, &100);
    let amounts = map![&env, (other, 10), (user.clone(), 20)];
    assert_eq!(jar.pay(&user, &token, &amounts), 90);
}

/// It is in the jar's crate, and has a function that the jar has too.
#[contract]
struct Lookalike;

#[contractimpl]
impl Lookalike {
    pub fn total(_who: Address) -> i128 {
        0
    }
}

#[test]
fn asks_a_mock_and_a_jar() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    let mock = env.register_contract(None, Lookalike);
    assert_eq!(jar.ask(&mock, &user), 1);
    assert_eq!(jar.ask(&env.register_contract(None, Jar), &user), 1);
    assert_eq!(LookalikeClient::new(&env, &mock).total(&user), 0);
}

#[test]
fn extends() {
    let env = Env::default();
    let (jar, user) = jar(&env);
    jar.put(&user, &5);
    jar.keep(&user, &100_000);
    jar.keep(&user, &3_000_000);
    jar.lend(&5_000_000);
}

#[test]
fn resumes_from_a_snapshot() {
    let first = Env::default();
    let (jar, user) = self::jar(&first);
    first.as_contract(&jar.address, || {
        first.storage().persistent().set(&user, &5_i128)
    });
    let env = Env::from_ledger_snapshot(first.to_ledger_snapshot());
    let (jar, user) = self::jar(&env);
    assert_eq!(jar.put(&user, &1), 6);
    assert_eq!(jar.total(&user), 6);
}

#[test]
fn is_native() {
    let env = Env::default();
    assert!(jar(&env).0.is_native());
}
