//! Compiles the protos with protox, so that building needs no `protoc`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=qipan");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).include_imports(true).open_files(protos("qipan/v1")?)?;
    // Taken before the internal package is added, which reflection must not show.
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("commented.binpb"), compiler.encode_file_descriptor_set())?;
    let mut bare = protox::Compiler::new(["."])?;
    bare.include_imports(true).open_files(protos("qipan/v1")?)?;
    fs::write(out.join("public.binpb"), bare.encode_file_descriptor_set())?;
    compiler.open_files(protos("qipan/internal/v1")?)?;
    let generator = tonic_prost_build::configure().btree_map(".").codec_path("crate::codec::LeanCodec");
    generator.compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}

fn protos(folder: &str) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "proto"));
    paths.sort();
    Ok(paths)
}
