//! Each profile's planning.
