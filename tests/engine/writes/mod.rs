//! Storage, writes, transactions, the plan cache and growing a cluster.

mod applications;
mod article;
mod atomicity;
mod cache;
mod computed_keys;
mod foreign_keys;
mod growth;
mod index_moves;
mod strategies;
