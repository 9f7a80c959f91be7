use crate::catalog::{Placement, Table};
use crate::error::{Error, Result};
pub trait Interim {
    fn describe_placement(&self) -> String { String::new() }
    fn placement_clause(&self) -> String { String::new() }
    fn placement_for(&self, _: &Table, _: &[usize]) -> Result<Placement> { Err(Error::unsupported("another key")) }
}
impl Interim for Table {}
impl Interim for crate::database::Database {}
