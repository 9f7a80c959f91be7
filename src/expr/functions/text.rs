pub(super) const FUNCTIONS: &[super::Builtin] = &[];
