#![cfg(test)]
use super::*;
use soroban_sdk::testutils::{Address as _, Ledger};
use soroban_sdk::token::{StellarAssetClient, TokenClient};
use soroban_sdk::vec;

const LEAF: &[u8] = include_bytes!("../../leaf.wasm");

fn shelf(env: &Env) -> ShelfClient<'_> {
    env.mock_all_auths();
    ShelfClient::new(env, &env.register(Shelf, (Address::generate(env),)))
}

#[contract]
struct Donor;

#[contractimpl]
impl Donor {
    pub fn give(env: Env, token: Address, to: Address) {
        TokenClient::new(&env, &token).transfer(&env.current_contract_address(), &to, &5);
    }

    pub fn push(env: Env, shelf: Address) {
        ShelfClient::new(&env, &shelf).add(&1);
    }
}

#[test]
fn adds() {
    let env = Env::default();
    let shelf = shelf(&env);
    shelf.add(&1);
    shelf.get(&COUNT);
}

#[test]
fn edits() {
    let env = Env::default();
    let shelf = shelf(&env);
    shelf.add(&1);
    env.as_contract(&shelf.address, || {
        env.storage().instance().set(&LABEL, &7_u32)
    });
    shelf.get(&LABEL);
    shelf.get(&COUNT);
    env.as_contract(&shelf.address, || env.storage().instance().remove(&LABEL));
    shelf.get(&LABEL);
    shelf.add(&1);
    env.as_contract(&shelf.address, || {
        env.storage().instance().set(&COUNT, &5_u32)
    });
    shelf.get(&COUNT);
}

#[test]
fn has_two_envs() {
    let (first, second) = (Env::default(), Env::default());
    let (one, other) = (shelf(&first), shelf(&second));
    one.add(&1);
    other.get(&COUNT);
    one.get(&COUNT);
}

#[test]
fn has_a_mock() {
    let env = Env::default();
    let shelf = shelf(&env);
    let donor = env.register(Donor, ());
    let asset = env.register_stellar_asset_contract_v2(Address::generate(&env));
    StellarAssetClient::new(&env, &asset.address()).mint(&donor, &20);
    shelf.collect(&donor, &asset.address());
    TokenClient::new(&env, &asset.address()).balance(&donor);
    shelf.get(&COUNT);
    DonorClient::new(&env, &donor).push(&shelf.address);
    shelf.get(&COUNT);
}

#[test]
fn fails() {
    let env = Env::default();
    let shelf = shelf(&env);
    assert!(shelf.try_refuse().is_err());
    shelf.label_natively();
    shelf.get(&LABEL);
    shelf.get(&COUNT);
}

#[test]
fn ages() {
    let env = Env::default();
    let shelf = shelf(&env);
    env.ledger().set_sequence_number(50_000_000);
    shelf.note();
    shelf.noted();
    env.ledger().set_sequence_number(50_000_100);
    assert_eq!(shelf.noted(), None);
}

#[test]
fn keeps() {
    let env = Env::default();
    let shelf = shelf(&env);
    shelf.keep();
    shelf.keep();
    env.ledger().set_sequence_number(100_000);
    shelf.keep();
}

#[test]
fn draws() {
    let env = Env::default();
    let shelf = shelf(&env);
    shelf.redeem(&shelf.draw());
}

#[test]
fn upgrades() {
    let env = Env::default();
    let shelf = shelf(&env);
    shelf.upgrade(&env.deployer().upload_contract_wasm(LEAF));
    let next = symbol_short!("next");
    env.invoke_contract::<u32>(&shelf.address, &next, vec![&env, 1_u32.into()]);
}

#[test]
fn waits() {
    let env = Env::default();
    let (one, other) = (shelf(&env), shelf(&env));
    one.pass_on(&other.address, &0);
    other.get(&COUNT);
}
