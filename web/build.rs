//! `include_dir` does not notice when a file is added, so this tells Cargo to watch the folder.

fn main() {
    println!("cargo::rerun-if-changed=static");
}
