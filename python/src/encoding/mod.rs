//! Actions as numbers and views as arrays, from what any game declares.

mod numbering;
mod tensor;
mod turn;

pub use numbering::Numbering;
pub use tensor::Tensor;
pub use turn::Turn;
