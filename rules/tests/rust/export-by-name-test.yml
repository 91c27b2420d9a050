id: export-by-name
valid:
  - pub use store::{Store, open};
  - use super::*;
invalid:
  - pub use store::*;
  - pub(crate) use store::{errors::*, Store};
