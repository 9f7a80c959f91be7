//! Schemas whose right design is known, and which the advisor once missed.

use super::{advice_with, ddl, placement};
use crate::faces::{Folder, assert_says};
use crate::support::{cluster, run};

/// Nothing here is called like a tenant, and `visits` has two parents that belong to one.
const CLINICS: &str = "
    CREATE TABLE clinics (id int PRIMARY KEY);
    CREATE TABLE doctors (id int PRIMARY KEY, clinic_id int NOT NULL REFERENCES clinics, email text UNIQUE);
    CREATE TABLE patients (id int PRIMARY KEY, clinic_id int NOT NULL REFERENCES clinics);
    CREATE TABLE visits (id int PRIMARY KEY, doctor_id int NOT NULL REFERENCES doctors,
        patient_id int NOT NULL REFERENCES patients);
    CREATE INDEX ON visits (doctor_id); CREATE INDEX ON patients (clinic_id);";

pub fn filled(schema: &str, options: &str) -> String {
    let rows = Folder::new().shardlab(&format!("fill --rows 400 {options} -"), schema).succeeded();
    format!("{schema}{}", rows.stdout)
}

#[test]
fn generated_rows_keep_to_a_tenant_of_any_name_but_not_to_a_shared_list() {
    let crossings = |table: &str| {
        let setup = filled(&CLINICS.replace("clinics", table), &format!("--rows {table}=40"));
        let query = "SELECT 1 FROM visits v, doctors d, patients p
            WHERE d.id = doctor_id AND p.id = patient_id AND d.clinic_id <> p.clinic_id";
        run(&mut cluster(&setup), query).row_count
    };
    assert_eq!(crossings("clinics"), 0);
    assert!(crossings("countries") > 300);
}

#[test]
fn a_table_of_logins_leaves_its_tenant_only_for_a_clear_gain() {
    let setup = filled(CLINICS, "--rows clinics=40 --rows doctors=120");
    let advise = |logins: u32| {
        let workload = format!(
            "-- weight: 50
            SELECT * FROM patients WHERE clinic_id = $1;
            -- weight: 50
            SELECT * FROM visits v JOIN patients p ON p.id = v.patient_id WHERE v.doctor_id = $1;
            -- weight: {logins}
            SELECT * FROM doctors WHERE email = $1;"
        );
        advice_with("--profile citus --shards 8", &setup, &workload)
    };
    let [rare, frequent] = [2, 100].map(advise);
    let placements = ["doctors", "patients", "visits"].map(|table| placement(&rare["designs"][0], table));
    assert_eq!(placements, ["by clinic_id"; 3]);
    assert_says(
        &rare["ruled_out"].to_string(),
        "A design that does not shard doctors by clinic_id carries only",
    );
    assert_says(&rare["designs"][0]["warnings"].to_string(), "At these sizes one machine does better");
    assert_ne!(placement(&frequent["designs"][0], "doctors"), "by clinic_id");
}

#[test]
fn a_foreign_key_to_a_replicated_table_of_tenants_loses_only_its_action() {
    let schema = CLINICS.replace("REFERENCES clinics", "REFERENCES clinics ON UPDATE CASCADE");
    let options = "--profile citus --shards 4 --pin clinics=replicated";
    let workload = "SELECT * FROM patients WHERE clinic_id = $1; SELECT * FROM doctors WHERE clinic_id = $1";
    let advice = advice_with(options, &filled(&schema, "--rows clinics=40"), workload);
    assert_eq!(placement(&advice["designs"][0], "patients"), "by clinic_id");
    assert_says(&advice["designs"][0]["changes"].to_string(), "It loses ON UPDATE CASCADE");
}

#[test]
fn a_large_table_leaves_its_one_node_and_gets_an_index_for_its_other_key() {
    let setup = "CREATE TABLE trades (id int PRIMARY KEY, buyer int, seller int) SINGLE;
        CREATE INDEX ON trades (buyer); CREATE INDEX ON trades (seller);
        INSERT INTO trades SELECT n, n % 500, n % 301 FROM generate_series(1, 1000) n;
        ALTER TABLE trades SET SAMPLE OF 900000000; SET shardlab.profile = polardbx;";
    let workload =
        "-- weight: 6\nSELECT * FROM trades WHERE buyer = ?;\nSELECT id FROM trades WHERE seller = ? LIMIT 9";
    let advice = advice_with("--goal throughput", setup, workload);
    assert_says(placement(&advice["designs"][0], "trades"), "by buyer");
    assert_says(&ddl(&advice["designs"][0]).join(";"), "CREATE GLOBAL INDEX trades_by_seller");
    assert_says(&advice["designs"].to_string(), "trades is whole on one node");
}
