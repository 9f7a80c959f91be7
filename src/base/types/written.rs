//! A type's name as it was written, which may say more than the engine's type does.

/// The default is that of a column whose type was not written.
#[derive(Clone, Debug, Default)]
pub struct WrittenType {
    pub text: String,
    /// What stands before any parentheses, in lower case.
    pub name: String,
    /// The one number in them, as in `varchar(20)`.
    pub length: Option<u32>,
    /// The two numbers in them, as in `double(8,2)`.
    pub digits: Option<(u16, u16)>,
    pub has_parentheses: bool,
    /// Redshift's and SQL Server's `varchar(max)`.
    pub has_greatest_length: bool,
    pub is_array: bool,
    pub has_schema: bool,
    /// In lower case, without those in parentheses, which may be an enum's labels.
    words: Vec<String>,
}

impl WrittenType {
    pub fn new(text: String) -> Self {
        let lower = text.to_lowercase();
        let (name, rest) = lower.split_once('(').unwrap_or((&lower, ""));
        let inside = rest.split(')').next().unwrap_or_default().trim();
        let outside = format!("{name} {}", rest.rsplit_once(')').map_or("", |(_, after)| after));
        let words = outside.split([' ', '[', ']']).filter(|word| !word.is_empty());
        let digits = inside.split_once(',');
        Self {
            name: name.trim().to_owned(),
            length: inside.parse().ok(),
            digits: digits.and_then(|(all, after)| all.trim().parse().ok().zip(after.trim().parse().ok())),
            has_parentheses: !rest.is_empty(),
            has_greatest_length: inside == "max",
            is_array: outside.contains('['),
            has_schema: name.contains('.'),
            words: words.map(str::to_owned).collect(),
            text,
        }
    }

    pub fn first_word(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// Whether a word after the first is this one, such as `unsigned` or `zone`.
    pub fn says(&self, word: &str) -> bool {
        self.words.iter().skip(1).any(|own| own == word)
    }
}

#[cfg(test)]
mod tests {
    use super::WrittenType;

    #[test]
    fn labels_are_no_part_of_the_name() {
        let labels = WrittenType::new("ENUM('time zone', 'a.b) unsigned', '[')".into());
        assert_eq!(labels.first_word(), "enum");
        assert!(!labels.says("zone") && !labels.says("unsigned") && !labels.is_array && !labels.has_schema);
        let moment = WrittenType::new("timestamp(3) WITH TIME ZONE[]".into());
        assert!(moment.says("zone") && moment.is_array && moment.length == Some(3));
        assert_eq!(WrittenType::new("double(8, 2) unsigned".into()).digits, Some((8, 2)));
    }
}
