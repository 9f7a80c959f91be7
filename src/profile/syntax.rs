//! Each profile's syntax.
