//! `qipan` under another name, since Cargo builds a binary for a test only if it is in the test's own package. It
//! knows one more game than the real one.

mod fragile;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    fragile::register();
    qipan::main()
}
