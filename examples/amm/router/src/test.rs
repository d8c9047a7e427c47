use super::{pair_wasm, Router, RouterClient, SwapError};
use factory::{Factory, FactoryClient};
use soroban_sdk::testutils::Address as _;
use soroban_sdk::token::{StellarAssetClient, TokenClient};
use soroban_sdk::{Address, Env, Vec};

const RESERVE: i128 = 1_000_000;

/// Three tokens, a pool between each and the next, and a user who holds the first.
fn market(env: &Env) -> (RouterClient<'_>, Vec<Address>, Address) {
    env.mock_all_auths();
    let admin = Address::generate(env);
    let tokens = [(); 3].map(|()| {
        env.register_stellar_asset_contract_v2(admin.clone())
            .address()
    });
    let pair_code = env.deployer().upload_contract_wasm(pair_wasm::WASM);
    let factory = FactoryClient::new(env, &env.register(Factory, (pair_code,)));
    for both in tokens.windows(2) {
        let pair = factory.create(&both[0], &both[1]);
        for token in both {
            StellarAssetClient::new(env, token).mint(&pair, &RESERVE);
            pair_wasm::Client::new(env, &pair).sync(token);
        }
    }
    let user = Address::generate(env);
    StellarAssetClient::new(env, &tokens[0]).mint(&user, &10_000);
    let router = env.register(Router, (factory.address,));
    (
        RouterClient::new(env, &router),
        Vec::from_array(env, tokens),
        user,
    )
}

#[test]
fn swaps_over_two_pools() {
    let env = Env::default();
    let (router, path, user) = market(&env);
    let received = soroprof::capture(&env, "swap", || router.swap(&user, &path, &10_000, &9_000));
    assert_eq!(received, 9_745);
    assert_eq!(
        TokenClient::new(&env, &path.last_unchecked()).balance(&user),
        9_745
    );
}

#[test]
fn refuses_a_poor_price() {
    let env = Env::default();
    let (router, path, user) = market(&env);
    let result = soroprof::capture(&env, "refused swap", || {
        router.try_swap(&user, &path, &10_000, &10_000)
    });
    assert_eq!(result, Err(Ok(SwapError::TooLittle)));
}
