//! The TPC-H tables.

pub async fn call(_execution: &mut crate::cluster::Execution, _scale: f64) -> crate::error::Result<u64> {
    Err(crate::error::Error::unsupported("TPC-H"))
}
