//! Each profile's costs.
