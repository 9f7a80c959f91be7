#[derive(Debug, PartialEq)]
pub struct Builtin {
    pub name: &'static str,
    pub reads_clock: bool,
    pub strict: bool,
}
