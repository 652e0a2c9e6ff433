//! `include_dir!` cannot tell Cargo which files it has read.

fn main() {
    println!("cargo::rerun-if-changed=../../web/pages");
}
