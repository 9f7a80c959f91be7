//! Advice as a document to hand round. [`outline`] says what it has, and [`html`] and [`markdown`] write it down.
//!
//! Blocks hold plain text, and each writer escapes all of it, so a name or a statement is never read as markup.

mod html;
mod markdown;
mod outline;

use super::{
    Advice, AdviceReport, GroupedTable, PlacementGroup, PlacementGroupKind, QueryFinding, QueryTrouble,
};
use crate::base::words::{brief, counted};
use crate::lab::advisor::Agreement;

struct ReportOutline<'a> {
    title: String,
    subtitle: String,
    blocks: Vec<ReportBlock<'a>>,
}

enum ReportBlock<'a> {
    Heading(&'static str),
    Subheading(&'static str),
    /// The recommendation.
    Lead(&'a [String]),
    Paragraph(String),
    List(Vec<String>),
    Warnings(Vec<String>),
    /// Its first row has the headings.
    Table(Vec<Vec<String>>),
    /// Side by side.
    Charts(Vec<BarChart>),
    /// With the number of workers.
    Diagram(&'a [PlacementGroup], usize),
    Query(&'a QueryFinding),
    Code(String),
    /// What few readers need, under a title.
    Folded(String, Vec<ReportBlock<'a>>),
}

struct BarChart {
    title: String,
    bars: Vec<ChartBar>,
}

struct ChartBar {
    label: String,
    text: String,
    /// Its length, from 0 to 1.
    share: f64,
    is_advised: bool,
}

impl Advice {
    pub fn report(&self) -> AdviceReport {
        let outline = outline::outline(self);
        AdviceReport { html: html::write(&outline), markdown: markdown::write(&outline) }
    }
}

impl QueryFinding {
    fn heading(&self) -> String {
        let share = super::words::share(self.share);
        format!("Statement {} · weight {}, {share} of the workload", self.statement + 1, brief(self.weight))
    }

    fn label(&self) -> &'static str {
        match self.trouble {
            QueryTrouble::Refused => "Refused",
            QueryTrouble::Scatters => "Scatters",
            QueryTrouble::MovesRows => "Moves rows",
            QueryTrouble::LacksTenant => "Lacks the tenant",
        }
    }

    /// What becomes of it with its rewrite, and how that was checked.
    fn outcome(&self) -> String {
        let check = match self.same_rows.filter(|_| self.rewrite.is_some()) {
            Some(Agreement::Equal) => " It gave the same result in every draw.",
            Some(Agreement::OpenLimit) => " It gave as many rows but other ones, as its LIMIT allows.",
            Some(_) => " It could not be checked, since the original does not run.",
            None => "",
        };
        format!("{}{check}", self.after)
    }
}

impl PlacementGroup {
    /// Such as "8 tables · 2,400 rows · 32 shards".
    fn size(&self) -> String {
        let rows = counted(self.tables.iter().map(|table| table.rows).sum::<f64>() as u64, "row");
        let shards = (self.kind == PlacementGroupKind::Sharded)
            .then(|| format!(" · {}", counted(self.shards as u64, "shard")));
        format!("{} · {rows}{}", counted(self.tables.len() as u64, "table"), shards.unwrap_or_default())
    }

    /// The tables that belong to `parent`, those of the workload first.
    fn children(&self, parent: Option<&str>) -> Vec<&GroupedTable> {
        let own = self.tables.iter().filter(|table| table.parent.as_deref() == parent);
        super::ordering::sorted_by(own, |table| !table.in_workload)
    }

    /// A table's key, unless the title says it.
    fn key_of(&self, table: &GroupedTable) -> Option<String> {
        let is_told = self.title.strip_suffix(&table.key).is_some_and(|start| start.ends_with(" by "));
        match table.key_is_new {
            true => Some(format!("gains {}", table.key)),
            false => (!table.key.is_empty() && !is_told).then(|| format!("by {}", table.key)),
        }
    }
}
