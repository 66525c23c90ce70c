//! `qipan` under another name, since Cargo builds a binary for a test only if it is in the test's own package.

fn main() -> std::process::ExitCode {
    qipan::main()
}
