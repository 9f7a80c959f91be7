//! What applications call their tenants, and the tables that only look like one.

pub const TENANT_NOUNS: [&str; 14] = [
    "tenant",
    "organization",
    "organisation",
    "org",
    "account",
    "company",
    "firm",
    "workspace",
    "team",
    "community",
    "merchant",
    "shop",
    "store",
    "warehouse",
];
/// Many tables may refer to one of these, and two rows that belong together still differ in it.
pub const PERSON_NOUNS: &str =
    "user member author person employee staff actor player profile seller supplier vendor";
/// The same holds of these.
pub const LIST_NOUNS: &str = "country nation region state province city address location airport currency language \
    locale unit date calendar category type kind status role tag label brand plan product item";
