//! A signature that the guest checks, beside one that the host does.
#![no_std]

use ed25519_dalek::{Signature, VerifyingKey};
use soroban_sdk::{contract, contractimpl, Bytes, BytesN, Env};

#[contract]
pub struct Curves;

#[contractimpl]
impl Curves {
    pub fn verify_in_guest(key: BytesN<32>, message: Bytes, signature: BytesN<64>) {
        let key = VerifyingKey::from_bytes(&key.to_array()).unwrap();
        let signature = Signature::from_bytes(&signature.to_array());
        let message = message.to_buffer::<64>();
        assert!(key.verify_strict(message.as_slice(), &signature).is_ok()); // verifies
    }

    pub fn verify_in_host(env: Env, key: BytesN<32>, message: Bytes, signature: BytesN<64>) {
        env.crypto().ed25519_verify(&key, &message, &signature);
    }
}
