//! Each profile's placement.
