//! `shardlab.compatibility`. A workspace is replayed when it opens, so a corrected answer or a new refusal
//! could change what someone stored. Under this setting the release that stored it has the last word.

use super::Settings;
use crate::base::error::{Error, Result};

const FIRST_RELEASE: u32 = 1;
/// The functions of the first release, but for aggregates and window functions.
const FIRST_FUNCTIONS: &str = "\
    abs acos add_months age any array array_append array_cat array_length array_lower array_position \
    array_prepend array_remove array_to_json array_to_string array_upper ascii asin atan atan2 bit_length \
    btrim cardinality cbrt ceil ceiling char_length character_length characters chr clock_timestamp coalesce \
    concat concat_ws convert_from convert_to cos cosh curdate current_database current_date current_schema \
    current_time current_timestamp current_user currval curtime date date_add date_bin date_format date_part \
    date_sub date_trunc datediff daterange day dayofmonth dayofweek dayofyear decode degrees div encode exp \
    extract factorial family floor format from_unixtime gcd gen_random_uuid generate_series \
    get_shard_id_for_distribution_column greatest grouping hashamp hashbakamp hashbucket hashint2 hashint4 \
    hashint8 hashrow hashtext host hour if ifnull index initcap instr int4range int8range isfinite \
    json_array_elements json_array_elements_text json_array_length json_build_array json_build_object \
    json_each json_each_text json_elements json_elements_text json_extract_path json_extract_path_text \
    json_keys json_object json_object_keys json_row json_typeof json_values json_values_text \
    jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object \
    jsonb_each jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_object jsonb_object_keys \
    jsonb_set jsonb_typeof justify_days justify_hours justify_interval last_day last_insert_id lcase lcm \
    least left length like_escape ln localtime localtimestamp locate log log10 longest_run lower lpad ltrim \
    make_date make_interval make_time make_timestamp make_timestamptz masklen md5 mid minute mod month \
    network nextval now nullif nullifzero num_nonnulls num_nulls numrange nvl octet_length oreplace overlay \
    permute pg_size_pretty pg_typeof pi position pow power quarter quote_ident quote_literal quote_nullable \
    radians rand random random_choice random_city random_email random_first_name random_hot random_last_name \
    random_name random_normal random_null random_words random_zipf regexp_count regexp_like regexp_match \
    regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace reverse right \
    round round_seconds row_to_json rpad rtrim scale second session_user set_config set_masklen setval \
    shard_of sign similar_to_escape sin sinh slice split_part sqrt starts_with statement_timestamp \
    string_to_array string_to_table strpos subscript substr substring substring_index sysdate tan tanh \
    timestampdiff timezone to_char to_date to_days to_hex to_json to_jsonb to_number to_timestamp \
    transaction_timestamp translate trim trim_scale trunc truncate tsrange tstzrange ucase unix_timestamp \
    unnest upper utc_timestamp uuid uuid_generate_v4 uuidv4 version weekday weekofyear width_bucket \
    worker_hash year zeroifnull";

/// `release`, if it is one whose behaviour can be asked for.
pub fn known_release(release: i128) -> Result<u32> {
    if release == i128::from(FIRST_RELEASE) {
        return Ok(FIRST_RELEASE);
    }
    Err(Error::invalid_parameter_value(format!(
        "invalid value for parameter \"shardlab.compatibility\": \"{release}\""
    ))
    .with_hint("Available values: 1, off."))
}

/// `refusal`, for a saved statement that would run today.
pub fn failed_in_first_release(refusal: Error) -> Error {
    refusal
        .with_detail(
            "It failed when this workspace was saved. It fails again, so that the tables stay as they were.",
        )
        .with_hint("Only the replay holds it back. You can run it anew.")
}

/// For what that release lacked.
pub fn unknown_to_first_release() -> Error {
    failed_in_first_release(Error::feature_not_supported("the first release could not run this statement"))
}

impl Settings {
    /// Fails in a replay if the statement uses something that the first release lacked.
    pub fn fail_again_if(&self, is_later: bool) -> Result<()> {
        if self.replays_first_release && is_later { Err(unknown_to_first_release()) } else { Ok(()) }
    }

    /// Fails in a replay if the first release lacked the function. It skipped a default or a check that called one.
    pub fn require_function_in_replay(&self, name: &str) -> Result<()> {
        if !self.replays_first_release || FIRST_FUNCTIONS.split(' ').any(|known| known == name) {
            return Ok(());
        }
        Err(Error::undefined_function(format!("function {name} did not exist in the first release")))
    }

    /// Whether the dialect, placement, rebalancing and generated values are those of the first release.
    pub fn keeps_first_release(&self) -> bool {
        self.compatibility == Some(FIRST_RELEASE)
    }

    /// Whether a rule holds that only PostgreSQL has, and that the first release lacked.
    pub fn has_later_postgres_rules(&self) -> bool {
        let lexing = self.lexing();
        !(self.keeps_first_release() || lexing.mysql_meaning || lexing.teradata_meaning)
    }

    /// Refuses a statement that the first release ran. Where that release is kept, the statement runs instead,
    /// and this returns the notice to give with it.
    pub fn refuse_since_first_release(&self, refusal: Error) -> Result<String> {
        if self.keeps_first_release() {
            return Ok(format!("this runs only under shardlab.compatibility = 1: {}", refusal.message));
        }
        let escape = "SET shardlab.compatibility = 1 runs it as the first release did.";
        let hint = refusal
            .hint
            .as_ref()
            .map_or_else(|| escape.to_owned(), |hint| format!("{}. {escape}", hint.trim_end_matches('.')));
        Err(refusal.with_hint(hint))
    }
}
