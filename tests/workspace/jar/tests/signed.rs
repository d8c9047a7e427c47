// This runs on soroban-sdk 21 too.
#![allow(deprecated, clippy::unnecessary_fallible_conversions)]
use ed25519_dalek::{Signer, SigningKey};
use jar::{Jar, JarClient};
use soroban_sdk::xdr::{self, Limits, ScVal, WriteXdr};
use soroban_sdk::{vec, Address, Bytes, BytesN, Env, Error};
use wallet::{Wallet, WalletClient};

fn signed_put(
    env: &Env,
    key: &SigningKey,
    jar: &Address,
    wallet: &Address,
) -> xdr::SorobanAuthorizationEntry {
    let (nonce, signature_expiration_ledger) = (1, 100);
    let args = std::vec![ScVal::Address(wallet.try_into().unwrap()), 5_i128.into()];
    let invocation = xdr::SorobanAuthorizedInvocation {
        function: xdr::SorobanAuthorizedFunction::ContractFn(xdr::InvokeContractArgs {
            contract_address: jar.try_into().unwrap(),
            function_name: "put".try_into().unwrap(),
            args: args.try_into().unwrap(),
        }),
        sub_invocations: Default::default(),
    };
    let preimage =
        xdr::HashIdPreimage::SorobanAuthorization(xdr::HashIdPreimageSorobanAuthorization {
            network_id: env.ledger().network_id().to_array().into(),
            nonce,
            signature_expiration_ledger,
            invocation: invocation.clone(),
        });
    let bytes = Bytes::from_slice(env, &preimage.to_xdr(Limits::none()).unwrap());
    let signature = key.sign(&env.crypto().sha256(&bytes).to_array()).to_vec();
    xdr::SorobanAuthorizationEntry {
        credentials: xdr::SorobanCredentials::Address(xdr::SorobanAddressCredentials {
            address: wallet.try_into().unwrap(),
            nonce,
            signature_expiration_ledger,
            signature: ScVal::Bytes(signature.try_into().unwrap()),
        }),
        root_invocation: invocation,
    }
}

#[test]
fn signs_once() {
    let env = Env::default();
    let key = SigningKey::from_bytes(&[7; 32]);
    let wallet = env.register_contract(None, Wallet);
    WalletClient::new(&env, &wallet)
        .set_key(&BytesN::from_array(&env, key.verifying_key().as_bytes()));
    let jar = JarClient::new(&env, &env.register_contract(None, Jar));
    let auths = [signed_put(&env, &key, &jar.address, &wallet)];
    assert_eq!(jar.set_auths(&auths).put(&wallet, &5), 5);
    assert!(jar.set_auths(&auths).try_put(&wallet, &5).is_err());

    let payload = BytesN::from_array(&env, &[1; 32]);
    let signature = BytesN::from_array(&env, &key.sign(&[1; 32]).to_bytes()).to_val();
    env.try_invoke_contract_check_auth::<Error>(&wallet, &payload, signature, &vec![&env])
        .unwrap();
}
