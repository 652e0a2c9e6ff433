//! A node's identity.

/// Names a node, for locks and leases.
pub(crate) fn random_name() -> String {
    let random = ring::rand::generate::<[u8; 8]>(&ring::rand::SystemRandom::new());
    hex::encode(random.expect("the system has a random generator").expose())
}
