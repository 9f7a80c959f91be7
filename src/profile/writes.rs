//! Each profile's writes.
