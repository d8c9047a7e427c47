//! An account with a secp256r1 key. It takes a WebAuthn assertion, or with no authenticator's data a
//! signature of the payload itself.
#![no_std]
use soroban_sdk::{
    auth::Context, contract, contractimpl, contracttype, crypto::Hash, Bytes, BytesN, Env, Vec,
};

const BASE64_URL: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

#[contracttype]
pub struct Assertion {
    pub authenticator_data: Bytes,
    pub client_data_json: Bytes,
    pub signature: BytesN<64>,
}

#[contract]
pub struct Passkey;

#[contractimpl]
impl Passkey {
    pub fn __constructor(env: Env, key: BytesN<65>) {
        env.storage().instance().set(&(), &key);
    }

    pub fn act(env: Env) {
        env.current_contract_address().require_auth();
    }
}

#[contractimpl]
impl soroban_sdk::auth::CustomAccountInterface for Passkey {
    type Signature = Assertion;
    type Error = soroban_sdk::Error;

    #[allow(non_snake_case)]
    fn __check_auth(
        env: Env,
        payload: Hash<32>,
        proof: Assertion,
        _calls: Vec<Context>,
    ) -> Result<(), soroban_sdk::Error> {
        let mut signed = proof.authenticator_data;
        let digest = if signed.is_empty() {
            payload
        } else {
            let start = client_data_start(&env, payload.to_array());
            assert!(proof.client_data_json.slice(..start.len()) == start);
            signed.append(&env.crypto().sha256(&proof.client_data_json).into());
            env.crypto().sha256(&signed)
        };
        let key = env.storage().instance().get(&()).unwrap();
        env.crypto()
            .secp256r1_verify(&key, &digest, &proof.signature);
        Ok(())
    }
}

/// WebAuthn fixes the order of these fields, so that a verifier needs no parser.
fn client_data_start(env: &Env, challenge: [u8; 32]) -> Bytes {
    let mut text = Bytes::from_slice(env, br#"{"type":"webauthn.get","challenge":""#);
    for bit in (0..256).step_by(6) {
        let pair = [
            challenge[bit / 8],
            *challenge.get(bit / 8 + 1).unwrap_or(&0),
        ];
        text.push_back(BASE64_URL[usize::from(u16::from_be_bytes(pair) >> (10 - bit % 8) & 63)]);
    }
    text.push_back(b'"');
    text
}
