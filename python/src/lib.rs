//! `qipan._native`. `qipan/_native.pyi` gives its types and describes it.

mod batch;
mod client;
mod convert;
mod encoding;
mod errors;
mod file;
mod game;
mod games;
mod play;
mod record;
mod state;
mod variant;
mod writer;

use pyo3::prelude::*;

/// A step makes many small allocations, and the system's allocator would map a batch's arrays afresh each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<client::Connection>()?;
    module.add_class::<file::Reader>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<games::Games>()?;
    module.add_class::<record::Record>()?;
    module.add_class::<record::Replay>()?;
    module.add_class::<state::State>()?;
    module.add_class::<writer::Writer>()?;
    module.add_function(wrap_pyfunction!(convert::split_actions, module)?)?;
    module.add_function(wrap_pyfunction!(game::game_ids, module)?)
}
